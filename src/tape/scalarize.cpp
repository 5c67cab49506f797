#include "tape/scalarize.hpp"

#include <cmath>

#include "math/function.hpp"

namespace weft::tape {
namespace {

using micro::Builder;
using micro::Code;
using micro::Type;
using micro::Value;

// Operations that are one micro-operation, and then `settle`.
std::optional<Code> direct_code(Op op) {
  switch (op) {
    case Op::negate: return Code::negate;
    case Op::invert: return Code::bit_not;
    case Op::abs: return Code::abs;
    case Op::sqrt: return Code::sqrt;
    case Op::floor: return Code::floor;
    case Op::ceil: return Code::ceil;
    case Op::round: return Code::round;
    case Op::trunc: return Code::trunc;
    case Op::add: return Code::add;
    case Op::subtract: return Code::subtract;
    case Op::multiply: return Code::multiply;
    case Op::divide: return Code::divide;
    case Op::floor_divide: return Code::floor_divide;
    case Op::remainder: return Code::remainder;
    case Op::minimum: return Code::minimum;
    case Op::maximum: return Code::maximum;
    case Op::bit_and: return Code::bit_and;
    case Op::bit_or: return Code::bit_or;
    case Op::bit_xor: return Code::bit_xor;
    case Op::equal: return Code::equal;
    case Op::not_equal: return Code::not_equal;
    case Op::less: return Code::less;
    case Op::less_equal: return Code::less_equal;
    case Op::fma: return Code::fma;
    case Op::where: return Code::select;
    default: return std::nullopt;
  }
}

// Whether the result is always a value of the operands' dtype.
bool stays_settled(Op op, DType dtype) {
  switch (op) {
    case Op::minimum:
    case Op::maximum:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::where:
    case Op::floor:
    case Op::ceil:
    case Op::round:
    case Op::trunc: return true;
    case Op::negate:
    case Op::abs: return is_float(dtype);
    default: return false;
  }
}

Value like(Builder& builder, Value model, double value) {
  const Type type = builder.type_of(model);
  return is_float(type) ? builder.real(type, value)
                        : builder.integer(type, static_cast<int64_t>(value));
}

// To f32, rounding to odd: a second rounding to a half float then equals a single one.
Value narrow_to_odd(Builder& b, Value wide) {
  const Value near = b.convert(Type::f32, wide);
  const Value back = b.convert(Type::f64, near);
  const Value bits = b.bitcast(near);
  const Value one = b.integer(Type::i32, 1);
  const Value beyond = b.apply(Code::less, b.apply(Code::abs, wide), b.apply(Code::abs, back));
  const Value toward_zero = b.apply(Code::select, beyond, b.apply(Code::subtract, bits, one), bits);
  return b.bitcast(b.apply(Code::select, b.apply(Code::not_equal, wide, back),
                           b.apply(Code::bit_or, toward_zero, one), bits));
}

// To f64. Past 2^53 the low bits collapse into one sticky bit, so that nothing rounds here.
Value widen_sticky(Builder& b, Value x) {
  if (b.type_of(x) == Type::i32) return b.convert(Type::f64, x);
  const Value low = b.integer(Type::i64, 0x7ff);
  const Value carried = b.apply(Code::add, b.apply(Code::bit_and, x, low), low);
  const Value sticky =
      b.apply(Code::bit_and, b.apply(Code::bit_or, x, carried), b.integer(Type::i64, ~0x7ff));
  const Value plain = b.convert(Type::f64, x);
  const Value small = b.apply(Code::less, b.apply(Code::abs, plain), b.real(Type::f64, 0x1p53));
  return b.apply(Code::select, small, plain, b.convert(Type::f64, sticky));
}

Value saturate(Builder& b, DType to, Value x) {
  const Interval limits = full_range(to);
  const Type type = lane_type(to);
  const Value raised = b.apply(Code::greater, x, like(b, x, static_cast<double>(limits.lo)));
  Value result;
  if (byte_size(to) < (b.type_of(x) == Type::f64 ? 8 : 4)) {  // the float holds the upper limit
    const Value top = like(b, x, static_cast<double>(limits.hi));
    result = b.convert(type, b.apply(Code::lesser, raised, top));
  } else {
    const Value fits = b.apply(Code::less, x, like(b, x, -static_cast<double>(limits.lo)));
    result = b.apply(Code::select, fits, b.convert(type, raised), b.integer(type, limits.hi));
  }
  if (limits.lo == 0) return result;  // `greater` made a NaN the lower limit
  return b.apply(Code::select, b.apply(Code::equal, x, x), result, b.integer(type, 0));
}

Value cast(Builder& b, const Term& from, DType to, Value x) {
  const Type type = lane_type(to);
  if (from.dtype == to) return x;
  if (to == DType::boolean) return b.apply(Code::not_equal, x, like(b, x, 0));
  if (from.dtype == DType::boolean) {
    return is_float(to) ? b.apply(Code::select, x, b.real(type, 1), b.real(type, 0))
                        : b.apply(Code::select, x, b.integer(type, 1), b.integer(type, 0));
  }
  if (is_integer(to)) {
    if (is_float(from.dtype)) return saturate(b, to, x);
    const Value moved = b.convert(type, x);
    return full_range(to).contains(from.range) ? moved : settle(b, to, moved);
  }
  if (!is_half(to)) return b.convert(type, x);
  const bool fits_f32 = is_float(from.dtype) ? from.dtype != DType::f64
                                             : Interval{-(1 << 24), 1 << 24}.contains(from.range);
  if (fits_f32) return settle(b, to, b.convert(type, x));
  return settle(b, to, narrow_to_odd(b, is_float(from.dtype) ? x : widen_sticky(b, x)));
}

Value shift(Builder& b, const Term& map, Interval counts, Value x, Value count) {
  const Type type = b.type_of(x);
  const Code code = map.op == Op::shift_left ? Code::shift_left : Code::shift_right;
  const int bits = 8 * byte_size(map.dtype);
  const Value zero = b.integer(type, 0);
  const Value last = b.integer(type, bits - 1);
  Value result = b.apply(code, x, b.apply(Code::bit_and, count, last));
  if (Interval{0, bits - 1}.contains(counts)) {
    result = b.apply(code, x, count);
  } else {
    const Value inside = b.apply(Code::equal, b.apply(Code::bit_and, count, last), count);
    const Value all_out = b.integer(type, is_wide(type) ? 63 : 31);
    const Value outside = code == Code::shift_left ? zero : b.apply(code, x, all_out);
    result = b.apply(Code::select, inside, result, outside);
  }
  return code == Code::shift_left && !map.exact ? settle(b, map.dtype, result) : result;
}

Value sign(Builder& b, Value x) {
  const Value zero = like(b, x, 0);
  const Value one = like(b, x, 1);
  const Value minus_one = like(b, x, -1);
  if (!is_float(b.type_of(x))) {
    return b.apply(Code::minimum, b.apply(Code::maximum, x, minus_one), one);
  }
  const Value rest = b.apply(Code::select, b.apply(Code::less, x, zero), minus_one,
                             b.apply(Code::add, x, zero));  // +0 for either zero, and NaN
  return b.apply(Code::select, b.apply(Code::less, zero, x), one, rest);
}

// x // divisor as a multiply and a shift, where x's range leaves room for the product.
std::optional<Value> divide_small(Builder& b, Value x, Interval range, int64_t divisor) {
  const int64_t room = is_wide(b.type_of(x)) ? INT64_MAX : INT32_MAX;
  if (range.lo < 0 || range.hi > INT32_MAX || divisor < 3 || divisor > INT32_MAX ||
      (divisor & (divisor - 1)) == 0) {
    return std::nullopt;
  }
  for (int bits = 1; bits < 62; ++bits) {
    const int64_t unit = int64_t{1} << bits;
    const int64_t factor = ceil_div(unit, divisor);
    if (factor > room / std::max<int64_t>(range.hi, 1)) break;
    if ((factor * divisor - unit) * range.hi >= unit) continue;  // the error could reach a quotient
    const Type type = b.type_of(x);
    return b.apply(Code::shift_right, b.apply(Code::multiply, x, b.integer(type, factor)),
                   b.integer(type, bits));
  }
  return std::nullopt;
}

// The cases that are not one micro-operation.
std::optional<Value> composite(Builder& b, const Flow& flow, const Term& map, Value x, Value y,
                               Value z) {
  const Term& first = flow[map.operands[0]];
  const bool on_masks = first.dtype == DType::boolean;
  switch (map.op) {
    case Op::cast: return cast(b, first, map.dtype, x);
    case Op::sign: return sign(b, x);
    case Op::invert:
      if (map.dtype == DType::u8) return b.apply(Code::bit_xor, x, like(b, x, UINT8_MAX));
      break;
    case Op::isnan: return b.apply(Code::not_equal, x, x);
    case Op::isinf:
      if (!is_float(first.dtype)) return b.integer(Type::mask, 0);
      return b.apply(Code::equal, b.apply(Code::abs, x), like(b, x, INFINITY));
    case Op::shift_left:
    case Op::shift_right: return shift(b, map, flow[map.operands[1]].range, x, y);
    case Op::not_equal:
      if (on_masks) return b.apply(Code::bit_xor, x, y);
      break;
    case Op::equal:
      if (on_masks) return b.apply(Code::bit_not, b.apply(Code::bit_xor, x, y));
      break;
    case Op::floor:
    case Op::ceil:
    case Op::round:
    case Op::trunc:
      if (!is_float(map.dtype)) return x;
      break;
    case Op::fma:
      if (is_float(map.dtype)) break;
      return settle(b, map.dtype, b.apply(Code::add, b.apply(Code::multiply, x, y), z));
    case Op::floor_divide:
    case Op::remainder: {
      const auto divisor = b.integer_of(y);
      const auto quotient = divisor ? divide_small(b, x, first.range, *divisor) : std::nullopt;
      if (!quotient || map.op == Op::floor_divide) return quotient;
      return b.apply(Code::subtract, x, b.apply(Code::multiply, *quotient, y));
    }
    default: break;
  }
  return std::nullopt;
}

}  // namespace

Type lane_type(DType dtype) {
  if (dtype == DType::boolean) return Type::mask;
  if (is_float(dtype)) return dtype == DType::f64 ? Type::f64 : Type::f32;
  return dtype == DType::i64 ? Type::i64 : Type::i32;
}

Value settle(Builder& builder, DType dtype, Value value) {
  switch (dtype) {
    case DType::u8: return builder.apply(Code::bit_and, value, builder.integer(Type::i32, 0xff));
    case DType::i8:
    case DType::i16: {
      const Value spare = builder.integer(Type::i32, 32 - 8 * byte_size(dtype));
      return builder.apply(Code::shift_right, builder.apply(Code::shift_left, value, spare), spare);
    }
    case DType::f16: return builder.apply(Code::round_f16, value);
    case DType::bf16: return builder.apply(Code::round_bf16, value);
    default: return value;
  }
}

Value unsettled(const Builder& builder, DType dtype, Value value) {
  auto with_constant = [&](Value candidate, Code code, int64_t constant) {
    const micro::Op& op = builder[candidate];
    return op.code == code && builder.integer_of(op.operands[1]) == constant;
  };
  const micro::Op& op = builder[value];
  const int spare = 32 - 8 * byte_size(dtype);
  if ((dtype == DType::f16 && op.code == Code::round_f16) ||
      (dtype == DType::bf16 && op.code == Code::round_bf16) ||
      (dtype == DType::u8 && with_constant(value, Code::bit_and, 0xff))) {
    return op.operands[0];
  }
  if (is_integer(dtype) && spare > 0 && with_constant(value, Code::shift_right, spare) &&
      with_constant(op.operands[0], Code::shift_left, spare)) {
    return builder[op.operands[0]].operands[0];
  }
  return value;
}

Value scalarize(Builder& builder, const Flow& flow, const Term& map,
                std::span<const Value> operands) {
  const Value x = operands[0];
  const Value y = operands.size() > 1 ? operands[1] : Value::none;
  const Value z = operands.size() > 2 ? operands[2] : Value::none;
  if (is_rounded_math(map.op)) {
    const auto function = static_cast<uint8_t>(function_of(map.op));
    const Value result = builder.add({Code::function, builder.type_of(x), function, 0, {x, y, z}});
    return settle(builder, map.dtype, result);
  }
  if (const auto result = composite(builder, flow, map, x, y, z)) return *result;
  const auto code = direct_code(map.op);
  ensure(code.has_value(), "every map has micro-operations");
  const Value result = builder.apply(code.value_or(Code::constant), x, y, z);
  const bool settled = stays_settled(map.op, map.dtype) || (map.exact && is_integer(map.dtype));
  return settled ? result : settle(builder, map.dtype, result);
}

}  // namespace weft::tape
