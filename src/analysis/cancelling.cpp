#include "analysis/cancelling.hpp"

#include <array>

namespace weft::analysis {
namespace {

constexpr int linear_depth = 4;

// Factors and divisors up to this leave room for an i64 in their products.
constexpr int largest_shift = 20;
constexpr Bounds small_factors{-(Wide{1} << largest_shift), Wide{1} << largest_shift};

// The operands of which the node is a linear function, up to rounding down.
std::span<const NodeId> linear_operands(const Facts& facts, NodeId id) {
  const Node& node = facts.graph[id];
  const std::span<const NodeId> operands = node.operands;
  auto is_number = [&](size_t side, Bounds within) {
    return facts[operands[side]].is_point() && within.contains(facts[operands[side]]);
  };
  if (facts.may_wrap(id)) return {};
  switch (node.op) {
    case Op::add:
    case Op::subtract:
    case Op::negate: return operands;
    case Op::cast: return operands.first(facts.is_exact_cast(id) ? 1 : 0);
    case Op::multiply:
      if (is_number(0, small_factors)) return operands.last(1);
      return operands.first(is_number(1, small_factors) ? 1 : 0);
    case Op::floor_divide: return operands.first(is_number(1, {1, small_factors.hi}) ? 1 : 0);
    case Op::shift_left:
    case Op::shift_right: {
      const int most = std::min(largest_shift, 8 * byte_size(node.dtype) - 1);
      return operands.first(is_number(1, {0, most}) ? 1 : 0);
    }
    default: return {};
  }
}

// The values that a node follows, itself among them.
struct Followed {
  std::array<NodeId, size_t{2} << linear_depth> nodes;
  size_t count = 0;

  void add(const Facts& facts, NodeId id, int depth) {
    if (facts[id].is_point()) return;
    nodes[count++] = id;
    if (depth == 0) return;
    for (const NodeId operand : linear_operands(facts, id)) add(facts, operand, depth - 1);
  }
  std::span<const NodeId> all() const { return std::span(nodes).first(count); }
};

// Each element, times `scale`, is `slope` times that of the shared value, plus something in `rest`.
struct Line {
  Wide scale;
  Wide slope;
  Bounds rest;

  Line times(Wide factor) const { return {scale, slope * factor, rest * Bounds{factor, factor}}; }
  Line over(Wide divisor) const {
    return {scale * divisor, slope, rest - Bounds{0, (divisor - 1) * scale}};
  }
  Line plus(const Line& other) const {
    const Line mine = times(other.scale);
    const Line theirs = other.times(scale);
    return {scale * other.scale, mine.slope + theirs.slope, mine.rest + theirs.rest};
  }
  bool is_small() const {
    return scale <= small_factors.hi && small_factors.contains({slope, slope}) && rest.is_finite();
  }
};

struct LineFinder {
  const Facts& facts;
  NodeId shared;

  Line of(NodeId id, int depth) const {
    if (id == shared) return {1, 1, zero};
    const Line unrelated{1, 0, facts[id]};
    const std::span<const NodeId> operands = linear_operands(facts, id);
    if (depth == 0 || operands.empty()) return unrelated;
    const Line line = from_operands(facts.graph[id], operands[0], depth - 1);
    return line.slope != 0 && line.is_small() ? line : unrelated;
  }

  Line from_operands(const Node& node, NodeId first, int depth) const {
    const Line line = of(first, depth);
    const NodeId other = first == node.operands[0] ? node.operands.back() : node.operands[0];
    const Wide number = facts[other].lo;
    switch (node.op) {
      case Op::add: return line.plus(of(other, depth));
      case Op::subtract: return line.plus(of(other, depth).times(-1));
      case Op::negate: return line.times(-1);
      case Op::multiply: return line.times(number);
      case Op::floor_divide: return line.over(number);
      case Op::shift_left: return line.times(Wide{1} << number);
      case Op::shift_right: return line.over(Wide{1} << number);
      default: return line;
    }
  }
};

}  // namespace

std::optional<Bounds> cancelled_sum(const Facts& facts, const Node& node) {
  Followed left;
  Followed right;
  right.add(facts, node.operands[1], linear_depth);
  if (right.count > 0) left.add(facts, node.operands[0], linear_depth);
  std::optional<NodeId> shared;
  for (const NodeId id : left.all()) {
    if (std::count(right.all().begin(), right.all().end(), id) != 0) {
      shared = std::max(shared.value_or(id), id);
    }
  }
  if (!shared) return std::nullopt;
  const Line line = LineFinder{facts, *shared}.from_operands(node, node.operands[0], linear_depth);
  const Bounds scaled = facts[*shared] * Bounds{line.slope, line.slope} + line.rest;
  if (!scaled.is_finite()) return std::nullopt;
  const Bounds scale{line.scale, line.scale};
  return Bounds{-quotient(-scaled, scale).hi, quotient(scaled, scale).hi};
}

}  // namespace weft::analysis
