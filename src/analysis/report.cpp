#include "analysis/report.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "analysis/facts.hpp"
#include "graph/operation.hpp"

namespace weft {
namespace {

std::string operation_name(Op op) {
  if (op == Op::declared) return "declaration";
  if (op == Op::sweep_carry) return "carry";
  if (op == Op::contract) return "contraction";
  for (const OperationInfo& info : all_operations()) {
    if (info.primitive == op && info.operation != Operation::assign) return std::string(info.name);
  }
  return op == Op::constant ? "constant" : "view";
}

// What a value takes over from the operations under it.
struct Inherited {
  std::optional<Interval> accumulator;
  std::optional<NodeId> wrap;

  void add(const Inherited& other) {
    if (other.wrap) wrap = std::min(wrap.value_or(*other.wrap), *other.wrap);
    if (!other.accumulator) return;
    const Interval mine = accumulator.value_or(*other.accumulator);
    accumulator = {std::min(mine.lo, other.accumulator->lo),
                   std::max(mine.hi, other.accumulator->hi)};
  }
};

// A name that is bound again stands for its last value.
std::vector<NamedValue> last_values(const Graph& graph) {
  std::vector<NamedValue> names;
  std::unordered_map<std::string_view, size_t> places;
  auto add = [&](const std::string& name, NodeId node) {
    const auto [place, is_new] = places.emplace(name, names.size());
    if (is_new) names.push_back({name, node});
    names[place->second].node = node;
  };
  for (const Declaration& declaration : graph.declarations) add(declaration.name, declaration.node);
  for (const NamedValue& value : graph.names) add(value.name, value.node);
  for (const NamedValue& value : graph.outputs) add(value.name, value.node);
  return names;
}

std::vector<Inherited> inherit(const Graph& graph, const Ranges& ranges,
                               std::span<const NamedValue> names) {
  std::vector<bool> is_named(graph.nodes.size());
  for (const NamedValue& value : names) is_named[index_of(value.node)] = true;
  std::vector<Inherited> inherited(graph.nodes.size());
  auto take = [&](Inherited& into, NodeId from) {
    if (!is_named[index_of(from)]) into.add(inherited[index_of(from)]);
  };
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    inherited[i].accumulator = ranges.nodes[i].accumulator;
    if (ranges.nodes[i].may_wrap) inherited[i].wrap = static_cast<NodeId>(i);
    const std::span<const NodeId> operands =
        node.op == Op::sweep_result ? analysis::sources_of(graph, node).operands : node.operands;
    for (const NodeId operand : operands) take(inherited[i], operand);
  }
  for (const Declaration& state : graph.declarations) {
    if (!state.update || graph[*state.update].op == Op::declared) continue;
    inherited[index_of(state.node)].add(inherited[index_of(*state.update)]);
  }
  return inherited;
}

}  // namespace

std::vector<RangeEntry> list_ranges(const Graph& graph, const Ranges& ranges) {
  const std::vector<NamedValue> names = last_values(graph);
  const std::vector<Inherited> inherited = inherit(graph, ranges, names);
  std::vector<RangeEntry> entries;
  for (const auto& [name, id] : names) {
    const Node& node = graph[id];
    if (is_float(node.dtype)) continue;
    const auto& [accumulator, wrap] = inherited[index_of(id)];
    entries.push_back({name, operation_name(node.op), node.position, node.dtype,
                       NodeRange{ranges[id].value, accumulator, wrap.has_value()},
                       wrap ? graph[*wrap].position : Position{}});
  }
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    if (is_float(node.dtype) || node.op == Op::constant) continue;
    entries.push_back({"", operation_name(node.op), node.position, node.dtype, ranges.nodes[i],
                       ranges.nodes[i].may_wrap ? node.position : Position{}});
  }
  return entries;
}

int bits_needed(Interval range) {
  const int64_t largest = std::max({range.hi, ~range.lo, int64_t{0}});
  const auto width = static_cast<int>(std::bit_width(static_cast<uint64_t>(largest)));
  return std::max(width + (range.lo < 0 ? 1 : 0), 1);
}

std::string wrap_message(const Graph& graph, const Ranges& ranges, NodeId id) {
  const Node& node = graph[id];
  const std::string text =
      cat("this ", operation_name(node.op), " may wrap in ", name_of(node.dtype));
  if (const std::optional<Interval>& partial = ranges[id].accumulator) {
    if (partial->lo == INT64_MIN || partial->hi == INT64_MAX) {
      return text + ": nothing bounds its partial results within 64 bits";
    }
    return cat(text, ": its partial results lie in ", *partial);
  }
  const Interval first = ranges[node.operands[0]].value;
  if (node.operands.size() == 1) return cat(text, ": its operand lies in ", first);
  return cat(text, ": its operands lie in ", first, " and ", ranges[node.operands[1]].value);
}

void refuse_wraps(const Graph& graph, const Ranges& ranges) {
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    if (!ranges.nodes[i].may_wrap) continue;
    fail(ErrorCode::program, graph.nodes[i].position,
         wrap_message(graph, ranges, static_cast<NodeId>(i)));
  }
}

}  // namespace weft
