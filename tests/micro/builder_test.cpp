#include "micro/builder.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>
#include <vector>

#include "math/lane.hpp"
#include "micro/scalar.hpp"

namespace weft::micro {
namespace {

template <typename Number>
constexpr Type type_for = std::is_integral_v<Number> ? (sizeof(Number) == 4 ? Type::i32 : Type::i64)
                          : sizeof(Number) == 4      ? Type::f32
                                                     : Type::f64;

template <typename Number>
uint64_t bits_of(Number number) {
  return std::bit_cast<math::Word<Number>>(number);
}

// The same bits, or both NaN.
template <typename Number>
bool same(uint64_t a, uint64_t b) {
  auto is_nan = [](uint64_t bits) {
    return std::isnan(std::bit_cast<Number>(static_cast<math::Word<Number>>(bits)));
  };
  return a == b || (is_nan(a) && is_nan(b));
}

template <typename Number>
std::vector<Number> edges() {
  using Limits = std::numeric_limits<Number>;
  std::vector<Number> values = {0, 1, -1, 2, -2, 3, -7, 8, 1 << 30};
  values.insert(values.end(), {Limits::lowest(), Limits::min(), Limits::max()});
  if constexpr (std::is_floating_point_v<Number>) {
    values.insert(values.end(), {-0.0, 0.5, -0.25, Limits::denorm_min(), 3 * Limits::denorm_min(),
                                 Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  }
  return values;
}

template <typename Number>
std::vector<Code> binary_codes() {
  using enum Code;
  std::vector codes = {add, subtract, multiply, minimum, maximum, floor_divide, remainder};
  if constexpr (std::is_integral_v<Number>) {
    codes.insert(codes.end(), {bit_and, bit_or, bit_xor});
  } else {
    codes.insert(codes.end(), {divide, lesser, greater});
  }
  return codes;
}

// Loads one value, and stores `code` of it and a constant.
std::vector<Op> with_constant(Code code, Type type, uint64_t bits, bool constant_first) {
  Builder builder;
  const Value x = builder.add({.code = Code::load, .type = type});
  const Value k = builder.constant(type, bits);
  const Value y = constant_first ? builder.apply(code, k, x) : builder.apply(code, x, k);
  builder.add(
      {.code = Code::store, .type = type, .port = 1, .operands = {y, Value::none, Value::none}});
  return builder.finish();
}

uint64_t stored_by(const std::vector<Op>& ops, uint64_t loaded) {
  std::vector<uint64_t> values;
  auto at = [&](Value value) { return value == Value::none ? 0 : values[index_of(value)]; };
  for (const Op& op : ops) {
    const auto [a, b, c] = op.operands;
    if (op.code == Code::store) {
      values.push_back(at(a));
    } else {
      values.push_back(op.code == Code::load ? loaded : apply(op, op.type, at(a), at(b), at(c)));
    }
  }
  return values.back();
}

TEST_CASE_TEMPLATE("a rewrite for a constant operand keeps every bit", Number, int32_t, int64_t,
                   float, double) {
  constexpr Type type = type_for<Number>;
  for (const Code code : binary_codes<Number>()) {
    const Op plain{.code = code, .type = type};
    for (const Number k : edges<Number>()) {
      const std::vector<Op> left = with_constant(code, type, bits_of(k), true);
      const std::vector<Op> right = with_constant(code, type, bits_of(k), false);
      for (const Number x : edges<Number>()) {
        INFO("code ", static_cast<int>(code), " of ", x, " and the constant ", k);
        REQUIRE(same<Number>(stored_by(left, bits_of(x)),
                             apply(plain, type, bits_of(k), bits_of(x), 0)));
        REQUIRE(same<Number>(stored_by(right, bits_of(x)),
                             apply(plain, type, bits_of(x), bits_of(k), 0)));
      }
    }
  }
}

TEST_CASE("a power of two needs no division") {
  auto last_step = [](Code code, auto k) {
    return with_constant(code, type_for<decltype(k)>, bits_of(k), false).end()[-2].code;
  };
  CHECK(last_step(Code::floor_divide, 8) == Code::shift_right);
  CHECK(last_step(Code::remainder, 8) == Code::bit_and);
  CHECK(last_step(Code::divide, -4.0F) == Code::multiply);
  CHECK(last_step(Code::divide, 3.0F) == Code::divide);
}

}  // namespace
}  // namespace weft::micro
