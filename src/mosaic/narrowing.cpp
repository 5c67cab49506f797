#include "mosaic/narrowing.hpp"

#include <algorithm>

#include "analysis/ranges.hpp"
#include "base/place.hpp"
#include "tape/estimate.hpp"
#include "tape/lower.hpp"

namespace weft::mosaic {
namespace {

constexpr Interval narrow = full_range(DType::i32);
// Leaves room for the offsets that are added to a position.
constexpr int64_t longest_axis = int64_t{1} << 30;

// Whether the node could do with this operand saturated. `exact` says that its own result could
// not.
bool tolerates(const Node& node, size_t operand, bool exact, const Ranges& ranges) {
  switch (node.op) {
    case Op::take:
    case Op::take_along_axis:
    case Op::put: return operand == 1 || !exact;
    case Op::segment_sum: return operand == 1;
    case Op::cast: return node.dtype == DType::boolean;
    case Op::equal:
    case Op::not_equal:
    case Op::less:
    case Op::less_equal:
      return Interval{narrow.lo + 1, narrow.hi - 1}.contains(
          ranges[node.operands[1 - operand]].value);
    case Op::minimum:
    case Op::maximum: return !exact;
    default: return node.op >= Op::slice && node.op <= Op::concat && !exact;
  }
}

// The graph with a range on each declaration that may be saturated.
Graph with_saturation(Graph graph, const Ranges& ranges) {
  std::vector<bool> exact(graph.nodes.size());
  for (const NamedValue& output : graph.outputs) exact[index_of(output.node)] = true;
  for (const Declaration& declared : graph.declarations) {
    if (declared.update) exact[index_of(*declared.update)] = true;
  }
  for (size_t id = graph.nodes.size(); id-- > 0;) {
    const Node& node = graph.nodes[id];
    const bool result_is_exact = exact[id] && !narrow.contains(ranges.nodes[id].value);
    for (size_t i = 0; i < node.operands.size(); ++i) {
      if (!tolerates(node, i, result_is_exact, ranges)) exact[index_of(node.operands[i])] = true;
    }
  }
  for (Declaration& declared : graph.declarations) {
    if (graph[declared.node].dtype == DType::i64 && !declared.range && !declared.update &&
        !exact[index_of(declared.node)]) {
      declared.range = narrow;
    }
  }
  return graph;
}

void check_term(const tape::Term& term, const Chip& chip) {
  auto refuse = [&](const auto&... why) { fail(ErrorCode::unsupported, term.position, why...); };
  if (term.dtype == DType::f64 || term.dtype == DType::f16) {
    refuse("a TPU has no ", name_of(term.dtype), "; use ",
           term.dtype == DType::f64 ? "f32" : "bf16 or f32");
  }
  if (term.dtype == DType::i64 && !narrow.contains(term.range)) {
    // Ranges are not kept for the terms inside an operation, such as a fold or a carry.
    refuse(
        "a TPU has no i64, and this value may ",
        term.range == full_range(DType::i64) ? "need 64 bits" : cat("be anywhere in ", term.range),
        "; use i32, or declare ranges that keep it within 32 bits");
  }
  if (term.kind == tape::Kind::contract && !is_float(term.dtype) && !chip.multiplies_integers) {
    refuse("a ", chip.name, " multiplies only matrices of floats");
  }
  for (const int64_t extent : term.extents) {
    if (extent > longest_axis) refuse("an axis of ", extent, " is too long for a TPU's indices");
  }
}

}  // namespace

tape::Flow narrow_flow(const Graph& graph, DimValues dims, const Chip& chip) {
  const Graph saturated = with_saturation(graph, analyze_ranges(graph, dims, {}, States::anything));
  tape::Flow flow = tape::lower(
      saturated, dims, analyze_ranges(saturated, dims, {}, States::anything), tape::Folds::whole);
  const auto estimates = tape::estimate(flow);
  for (const tape::TermId id : flow.terms.ids()) {
    if (estimates[id].live) check_term(flow[id], chip);
  }
  return flow;
}

}  // namespace weft::mosaic
