#include "reference/faults.hpp"

#include <string>

#include "base/place.hpp"

namespace weft::reference {
namespace {

std::optional<int64_t> first_outside(const Array& array, Interval range) {
  const int64_t count = array.count();
  for (int64_t offset = 0; offset < count; ++offset) {
    if (!range.contains(array.integer(offset))) return offset;
  }
  return std::nullopt;
}

int64_t indexed_extent(const Graph& graph, DimValues dims, const Node& node) {
  if (node.op == Op::put || node.op == Op::segment_sum) return node.shape[0].evaluate(dims);
  return graph[node.operands[0]].shape[node.get<Along>().axis].evaluate(dims);
}

const char* indexed_name(Op op) {
  switch (op) {
    case Op::take: return "take";
    case Op::take_along_axis: return "take_along_axis";
    case Op::put: return "put";
    default: return "segment_sum";
  }
}

}  // namespace

std::optional<Error> index_fault(const Graph& graph, DimValues dims, const Node& node,
                                 const Array& indices) {
  const int64_t extent = indexed_extent(graph, dims, node);
  const std::optional<int64_t> offset = first_outside(indices, {-extent, extent - 1});
  if (!offset) return std::nullopt;
  return Error(
      ErrorCode::fault, node.position,
      cat(indexed_name(node.op), ": index ", indices.integer(*offset),
          place_text(indices.extents, *offset), " is out of range for an extent of ", extent));
}

std::optional<Error> update_fault(const Declaration& state, const Array& next) {
  const Interval range = state.range.value();
  const std::optional<int64_t> offset = first_outside(next, range);
  if (!offset) return std::nullopt;
  return Error(ErrorCode::fault, state.update_position,
               cat("the update of ", state.name, " has ", next.integer(*offset),
                   place_text(next.extents, *offset), ", outside its declared range ", range));
}

std::vector<bool> deciding_nodes(const Graph& graph) {
  std::vector<NodeId> found;
  for (const Node& node : graph.nodes) {
    if (is_indexed(node.op)) found.push_back(node.operands[1]);
    if (node.op == Op::cond) found.push_back(node.operands[0]);
  }
  for (const Declaration& declaration : graph.declarations) {
    if (declaration.range && declaration.update) found.push_back(*declaration.update);
  }
  std::vector<bool> deciding(graph.nodes.size());
  while (!found.empty()) {
    const NodeId id = found.back();
    found.pop_back();
    if (deciding[index_of(id)]) continue;
    deciding[index_of(id)] = true;
    const Node& node = graph[id];
    found.insert(found.end(), node.operands.begin(), node.operands.end());
    if (node.op == Op::sweep_carry) {
      const auto [sweep, index] = node.get<SweepPart>();
      found.push_back(graph[sweep].nexts[index]);
    }
  }
  return deciding;
}

}  // namespace weft::reference
