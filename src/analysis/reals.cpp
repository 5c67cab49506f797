#include "analysis/reals.hpp"

#include <array>

#include "graph/elements.hpp"
#include "math/element.hpp"

namespace weft::analysis {
namespace {

// Above 1 by more than the error of any rounded function.
constexpr double about_one = 1 + 0x1p-18;

template <typename Number>
double rounded(Number value, DType dtype) {
  std::array<std::byte, sizeof(double)> element{};
  math::write_cast(dtype, element.data(), value);
  return math::read_real(dtype, element.data());
}

template <typename Function>
Reals at_ends(Reals x, Function function) {
  return {function(x.lo), function(x.hi), x.may_be_nan};
}

Reals hull(Reals a, Reals b) {
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi), a.may_be_nan || b.may_be_nan};
}

// In f64, whose rounding does not show in an f32 result.
Reals of_arithmetic(Op op, Reals a, Reals b) {
  if (!std::isfinite(a.hi - a.lo) || !std::isfinite(b.hi - b.lo)) return {};
  if (op == Op::divide && b.lo <= 0 && b.hi >= 0) return {};
  auto at = [op](double x, double y) {
    return op == Op::add ? x + y : op == Op::subtract ? x - y : op == Op::multiply ? x * y : x / y;
  };
  const auto [lo, hi] =
      std::minmax({at(a.lo, b.lo), at(a.lo, b.hi), at(a.hi, b.lo), at(a.hi, b.hi)});
  return {lo, hi, a.may_be_nan || b.may_be_nan};
}

Reals of_map(Op op, Reals a, Reals b) {
  const bool may_be_nan = a.may_be_nan || b.may_be_nan;
  switch (op) {
    case Op::negate: return {-a.hi, -a.lo, may_be_nan};
    case Op::abs: return {std::max({a.lo, -a.hi, 0.0}), std::max(a.hi, -a.lo), may_be_nan};
    case Op::sign: return {-1, 1, may_be_nan};
    case Op::sqrt:
      a.may_be_nan = may_be_nan || a.lo < 0;
      return at_ends(a, [](double x) { return std::sqrt(std::max(x, 0.0)); });
    case Op::floor: return at_ends(a, [](double x) { return std::floor(x); });
    case Op::ceil: return at_ends(a, [](double x) { return std::ceil(x); });
    case Op::round: return at_ends(a, [](double x) { return std::nearbyint(x); });
    case Op::trunc: return at_ends(a, [](double x) { return std::trunc(x); });
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide: return of_arithmetic(op, a, b);
    case Op::remainder: return b.lo > 0 ? Reals{0, b.hi} : Reals{};
    case Op::minimum: return {std::min(a.lo, b.lo), std::min(a.hi, b.hi), may_be_nan};
    case Op::maximum: return {std::max(a.lo, b.lo), std::max(a.hi, b.hi), may_be_nan};
    case Op::sin:
    case Op::cos:
    case Op::tanh:
    case Op::erf: return {-about_one, about_one};
    case Op::sigmoid:
    case Op::softmax: return {0, about_one};
    case Op::exp:
    case Op::exp2: return {0, a.hi <= 0 ? about_one : HUGE_VAL};
    default: return {};
  }
}

}  // namespace

Reals reals_of_constant(const Node& node) {
  Reals reals{HUGE_VAL, -HUGE_VAL, false};
  for (size_t at = 0; at < count_elements(node); ++at) {
    const double value = element_of(node, at).as_real();
    reals =
        hull(reals, std::isnan(value) ? Reals{HUGE_VAL, -HUGE_VAL} : Reals{value, value, false});
  }
  return reals.lo <= reals.hi ? reals : Reals{};
}

double rounded_to(double value, DType dtype) { return rounded(value, dtype); }

Reals reals_of(const Facts& facts, const Node& node) {
  auto of = [&](NodeId id) { return facts.reals[index_of(id)]; };
  if (node.op == Op::constant) return reals_of_constant(node);
  if (node.op == Op::cast) {
    const NodeId x = node.operands[0];
    if (is_float(facts.graph[x].dtype)) {
      return at_ends(of(x), [&](double end) { return rounded(end, node.dtype); });
    }
    const Interval range = facts.nodes[index_of(x)].value;
    return {rounded(range.lo, node.dtype), rounded(range.hi, node.dtype), false};
  }
  if ((is_map(node.op) && node.op != Op::where) || node.op == Op::softmax) {
    const DType computed = node.dtype == DType::f64 ? DType::f64 : DType::f32;
    return at_ends(of_map(node.op, of(node.operands[0]), of(node.operands.back())),
                   [&](double end) { return rounded(rounded(end, computed), node.dtype); });
  }
  const auto [sources, step] = sources_of(facts.graph, node);
  if (sources.empty()) return {};
  Reals reals = of(sources[0]);
  for (size_t i = step; i < sources.size(); i += step) reals = hull(reals, of(sources[i]));
  return reals;
}

Interval cast_to_integer(Reals reals, DType dtype) {
  if (dtype == DType::boolean) return {0, 1};
  auto truncated = [](double end) { return static_cast<Wide>(std::clamp(end, -0x1p64, 0x1p64)); };
  const Bounds bounds = saturated({truncated(reals.lo), truncated(reals.hi)}, dtype);
  return saturated(reals.may_be_nan ? hull(bounds, zero) : bounds, dtype);
}

}  // namespace weft::analysis
