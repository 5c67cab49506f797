#include <array>
#include <cmath>

#include "base/division.hpp"
#include "math/scalar.hpp"
#include "reference/arithmetic.hpp"
#include "reference/primitives.hpp"

namespace weft::reference {
namespace {

int64_t on_integers(Op op, DType dtype, int64_t a, int64_t b) {
  const bool shifts_out = b < 0 || b >= 8 * byte_size(dtype);
  switch (op) {
    case Op::negate: return subtract<int64_t>(0, a);
    case Op::invert: return dtype == DType::boolean ? 1 - a : ~a;
    case Op::abs: return a < 0 ? subtract<int64_t>(0, a) : a;
    case Op::floor_divide: return b == 0 || b == -1 ? multiply(a, b) : floor_div(a, b);
    case Op::remainder: return b == 0 ? 0 : floor_mod(a, b);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left: return shifts_out ? 0 : a << b;
    case Op::shift_right: return a >> (shifts_out ? 63 : b);
    default: internal_error("a map that integers do not have");
  }
}

template <typename Real>
Real on_floats(Op op, Real a, Real b) {
  if (is_rounded_math(op)) return math::apply(function_of(op), a, b);
  switch (op) {
    case Op::negate: return -a;
    case Op::abs: return std::fabs(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::floor: return std::floor(a);
    case Op::ceil: return std::ceil(a);
    case Op::round: return std::nearbyint(a);
    case Op::trunc: return std::trunc(a);
    case Op::isnan: return std::isnan(a) ? 1 : 0;
    case Op::isinf: return std::isinf(a) ? 1 : 0;
    case Op::divide: return a / b;
    case Op::floor_divide: return math::floor_divide(a, b);
    case Op::remainder: return math::remainder(a, b);
    default: internal_error("a map that floats do not have");
  }
}

// Storing the answer converts it to the node's dtype, which is all that a cast does.
template <typename Number>
Number on_numbers(Op op, DType dtype, Number a, Number b, Number c) {
  switch (op) {
    case Op::cast: return a;
    case Op::sign: return a > 0 ? 1 : a < 0 ? -1 : a == 0 ? 0 : a;
    case Op::add: return add(a, b);
    case Op::subtract: return subtract(a, b);
    case Op::multiply: return multiply(a, b);
    case Op::fma: return multiply_add(a, b, c);
    case Op::minimum: return lesser(a, b);
    case Op::maximum: return greater(a, b);
    case Op::equal: return a == b ? 1 : 0;
    case Op::not_equal: return a != b ? 1 : 0;
    case Op::less: return a < b ? 1 : 0;
    case Op::less_equal: return a <= b ? 1 : 0;
    default: break;
  }
  if constexpr (std::is_integral_v<Number>) {
    return on_integers(op, dtype, a, b);
  } else {
    return on_floats(op, a, b);
  }
}

void choose(Operands operands, const Array& result) {
  for_each_index(result.extents, [&](const Index& index, int64_t offset) {
    const bool first =
        operands[0].integer(broadcast_offset(operands[0], index, result.rank())) != 0;
    const Array& side = operands[first ? 1 : 2];
    result.copy(offset, side, broadcast_offset(side, index, result.rank()));
  });
}

}  // namespace

void compute_map(Op op, Operands operands, const Array& result) {
  if (op == Op::where) return choose(operands, result);
  const DType dtype = operands[0].dtype;
  with_number(dtype, [&]<typename Number>(Number) {
    for_each_index(result.extents, [&](const Index& index, int64_t offset) {
      std::array<Number, 3> values{};
      for (size_t k = 0; k < operands.size(); ++k) {
        values[k] = operands[k].get<Number>(broadcast_offset(operands[k], index, result.rank()));
      }
      result.set(offset, on_numbers(op, dtype, values[0], values[1], values[2]));
    });
  });
}

}  // namespace weft::reference
