// The operations of Vectors for which an instruction set has no instruction.
#include <bit>

#include "cpu/native/call_out.hpp"
#include "cpu/native/vectors.hpp"

namespace weft::native {
namespace {

using enum Mnemonic;
using micro::Code;
using micro::Type;

constexpr uint64_t low_half = 0xffffffff;

constexpr uint64_t bits_of_real(double value) { return std::bit_cast<uint64_t>(value); }

}  // namespace

Reg Vectors::float_extreme(Code code, Type type, Reg a, Reg b) {
  const int wide = is_wide(type) ? 1 : 0;
  if (evex) {
    // vrange orders the zeros, but drops a NaN.
    constexpr int ordered = 7;
    constexpr int keep_sign = 4;
    const Reg numbers = resized(vcmpps_mask + wide, 2, a, b, ordered);
    return listing.emit({.mnemonic = vrangeps + wide,
                         .out = fresh(type),
                         .tied = constant(type, ~uint64_t{0}),
                         .first = a,
                         .second = b,
                         .mask = numbers,
                         .immediate = keep_sign | (code == Code::maximum ? 1 : 0)});
  }
  // The two orders disagree only on zeros of two signs and on NaNs, where `or` gives -0 and NaN.
  const Code pick = code == Code::maximum ? Code::greater : Code::lesser;
  const Reg one_way = binary(pick, type, a, b);
  const Reg other_way = binary(pick, type, b, a);
  const Reg either = binary(Code::bit_or, type, one_way, other_way);
  if (code == Code::minimum) return either;
  return binary(Code::subtract, type, either, binary(Code::bit_xor, type, one_way, other_way));
}

Reg Vectors::round_to_bf16(Reg a) {
  constexpr Type type = Type::i32;
  const Reg odd =
      binary(Code::bit_and, type, shift(Code::shift_right_logical, type, a, 16), constant(type, 1));
  const Reg rounded =
      binary(Code::add, type, binary(Code::add, type, a, constant(type, 0x7fff)), odd);
  listing.defer(rounded);
  return select(type, compare(Code::equal, Type::f32, a, a), rounded, constant(type, 0x7fc00000));
}

Reg Vectors::multiply_i64(Reg a, Reg b) {
  auto high = [&](Reg x) { return instruction(vpsrlq, x, {}, 32); };
  const Reg one_cross = instruction(vpmuludq, high(a), b);
  const Reg crosses = instruction(vpaddq, one_cross, instruction(vpmuludq, a, high(b)));
  const Reg shifted = instruction(vpsllq, crosses, {}, 32);
  return instruction(vpaddq, shifted, instruction(vpmuludq, a, b));
}

// The high half of an unsigned product.
Reg Vectors::multiply_high(Type type, Reg a, uint64_t factor) {
  auto number = [&](uint64_t bits) { return splat(bits, 8, a.bytes); };
  auto high = [&](Reg x) { return instruction(vpsrlq, x, {}, 32); };
  const Reg upper = high(a);
  const Reg low_low = high(instruction(vpmuludq, a, number(factor)));
  const Reg high_low = instruction(vpmuludq, upper, number(factor));
  if (type == Type::i32) {
    return instruction(vorpd, low_low, instruction(vandpd, high_low, number(~low_half)));
  }
  const Reg middle = instruction(vpaddq, high_low, low_low);
  const Reg low_high = instruction(vpmuludq, a, number(factor >> 32));
  const Reg carry =
      high(instruction(vpaddq, low_high, instruction(vandpd, middle, number(low_half))));
  const Reg carries = instruction(vpaddq, high(middle), carry);
  return instruction(vpaddq, instruction(vpmuludq, upper, number(factor >> 32)), carries);
}

// Granlund and Montgomery's method. For a negative a, a // d is ~(~a // d).
Reg Vectors::divide_by_constant(Type type, Reg a, uint64_t divisor) {
  const int scale = static_cast<int>(std::bit_width(divisor)) - 1;
  const __uint128_t power = __uint128_t{1} << (8 * lane_bytes(type) + scale);
  const Reg sign = negative_lanes(type, a);
  const Reg product = multiply_high(type, binary(Code::bit_xor, type, a, sign),
                                    static_cast<uint64_t>(power / divisor) + 1);
  return binary(Code::bit_xor, type, shift(Code::shift_right_logical, type, product, scale), sign);
}

// Each half of the integer is put in the significand of a float, and their sum rounds once.
Reg Vectors::convert_from_i64(Type to, Reg a) {
  constexpr Type type = Type::i64;
  auto with = [&](Code code, Reg x, uint64_t bits) {
    return binary(code, type, x, constant(type, bits));
  };
  if (to == Type::f32) {
    // Where f64 would round, round to odd first, so that only the step to f32 counts.
    constexpr uint64_t lost = 0x7ff;
    const Reg sticky = with(Code::add, with(Code::bit_and, a, lost), lost);
    const Reg odd = with(Code::bit_and, binary(Code::bit_or, type, a, sticky), ~lost);
    const Reg excess = shift(Code::shift_right_logical, type, with(Code::add, a, 1ULL << 53), 54);
    a = select(type, compare(Code::equal, type, excess, constant(type, 0)), a, odd);
  }
  const Reg low = instruction(vpblendd, a, constant(type, bits_of_real(0x1p52)), 0xaa);
  const Reg high = with(Code::bit_xor, shift(Code::shift_right_logical, type, a, 32),
                        bits_of_real(0x1p84 + 0x1p63));
  const Reg bias = constant(type, bits_of_real(0x1p84 + 0x1p63 + 0x1p52));
  const Reg sum = binary(Code::add, Type::f64, binary(Code::subtract, Type::f64, high, bias), low);
  return convert(to, Type::f64, sum);
}

// From f64: each half of the result is read from the low bits of a sum with a large constant.
Reg Vectors::convert_to_i64(Reg a) {
  constexpr Type type = Type::f64;
  auto number = [&](double value) { return constant(type, bits_of_real(value)); };
  const Reg whole = unary(Code::trunc, type, a);
  const Reg high = unary(Code::floor, type, binary(Code::multiply, type, whole, number(0x1p-32)));
  const Reg low = fused_multiply_add(type, high, number(-0x1p32), whole);
  const Reg high_bits =
      shift(Code::shift_left, Type::i64, binary(Code::add, type, high, number(0x1.8p52)), 32);
  return instruction(vpblendd, binary(Code::add, type, low, number(0x1.8p52)), high_bits, 0xaa);
}

Reg Vectors::call_out(const micro::Op& op, Reg mask, Reg a, Reg b) {
  const CallOut request{static_cast<Code>(op.immediate), op.type, op.detail};
  return listing.emit({.mnemonic = Mnemonic::call_out,
                       .out = fresh(op.type),
                       .first = a,
                       .second = b,
                       .mask = lane_bits(mask),
                       .memory = listing.call_out_frame(),
                       .immediate = std::bit_cast<int32_t>(request)});
}

}  // namespace weft::native
