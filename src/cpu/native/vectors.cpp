// Constants, masks and the operations that are one instruction, or a few. The rest of the class is
// in sequences.cpp.
#include "cpu/native/vectors.hpp"

#include <bit>
#include <cstring>

#include "base/error.hpp"

namespace weft::native {
namespace {

using enum Mnemonic;
using micro::Code;
using micro::Type;

uint64_t sign_bit(Type type) { return uint64_t{1} << (8 * lane_bytes(type) - 1); }

// Its form for 32-bit lanes.
Mnemonic mnemonic_of(Code code, bool real) {
  switch (code) {
    case Code::add: return real ? vaddps : vpaddd;
    case Code::subtract: return real ? vsubps : vpsubd;
    case Code::multiply: return real ? vmulps : vpmulld;
    case Code::divide: return vdivps;
    case Code::lesser: return vminps;
    case Code::greater: return vmaxps;
    case Code::minimum: return vpminsd;
    case Code::maximum: return vpmaxsd;
    case Code::bit_and: return vandps;
    case Code::bit_or: return vorps;
    case Code::bit_xor: return vxorps;
    default: internal_error("the native engine is given only legal operations");
  }
}

}  // namespace

int predicate_of(Code code, bool real, bool swapped) {
  switch (code) {
    case Code::equal: return 0;
    case Code::not_equal: return 4;
    case Code::less: return swapped ? (real ? 0x1e : 6) : (real ? 0x11 : 1);
    default: return swapped ? (real ? 0x1d : 5) : (real ? 0x12 : 2);
  }
}

Reg Vectors::instruction(Mnemonic mnemonic, Reg first, Reg second, int immediate) {
  return resized(mnemonic, first.bytes, first, second, immediate);
}

Reg Vectors::resized(Mnemonic mnemonic, int bytes, Reg first, Reg second, int immediate) {
  const Bank bank = bytes == 2 ? Bank::mask : Bank::vector;
  return listing.emit({.mnemonic = mnemonic,
                       .out = listing.fresh(bank, bytes),
                       .first = first,
                       .second = second,
                       .immediate = immediate});
}

Reg Vectors::splat(uint64_t bits, int element_bytes, int bytes) {
  return listing.splat(bits, element_bytes, evex && lanes > 4 ? 64 : 32).low(bytes);
}

Reg Vectors::constant(Type type, uint64_t bits) {
  if (type == Type::mask) return mask_constant(bits != 0 ? ~0U : 0);
  return splat(bits, lane_bytes(type), bytes(type));
}

uint64_t Vectors::bits_of(Reg constant) const {
  uint64_t bits = 0;
  std::memcpy(&bits, listing.splat_bits(constant), listing[constant].splat);
  return bits;
}

Reg Vectors::mask_constant(uint32_t lane_bits) {
  const auto bits = static_cast<uint16_t>(lane_bits & every_lane());
  if (evex) return listing.constant(Bank::mask, &bits, 2);
  std::array<int32_t, 8> words{};
  for (int word = 0; word < 8; ++word) words[word] = -(bits >> word * lanes / 8 & 1);
  return listing.constant(Bank::vector, words.data(), 32);
}

std::optional<uint32_t> Vectors::known_bits(Reg mask) const {
  if (!mask || listing[mask].pool_offset < 0) return std::nullopt;
  const std::byte* const data = &listing.pool[listing[mask].pool_offset];
  uint32_t bits = 0;
  for (int lane = 0; lane < lanes; ++lane) {
    const std::byte held = evex ? data[lane / 8] >> lane % 8 : data[lane * 32 / lanes];
    bits |= (std::to_integer<uint32_t>(held) & 1) << lane;
  }
  return bits;
}

Reg Vectors::constant(Type type, std::span<const uint64_t> values) {
  std::array<std::byte, 64> data{};
  uint32_t bits = 0;
  for (size_t lane = 0; lane < values.size(); ++lane) {
    std::memcpy(&data[lane * lane_bytes(type)], &values[lane], lane_bytes(type));
    bits |= (values[lane] & 1) << lane;
  }
  if (type == Type::mask) return mask_constant(bits);
  return listing.constant(Bank::vector, data.data(), bytes(type));
}

Reg Vectors::ramp(Type type, int64_t start, int64_t step) {
  if (step == 0) return constant(type, start);
  std::array<uint64_t, 16> values{};
  for (int lane = 0; lane < lanes; ++lane)
    values[lane] = wrapping_sum(start, wrapping_product(lane, step));
  return constant(type, std::span(values).first(lanes));
}

Reg Vectors::apply(const micro::Op& op, Type operand_type, Reg a, Reg b, Reg c) {
  switch (op.code) {
    case Code::constant: return constant(op.type, op.immediate);
    case Code::bitcast: return a;
    case Code::convert: return convert(op.type, operand_type, a);
    case Code::select: return select(op.type, a, b, c);
    case Code::fma: return fused_multiply_add(op.type, a, b, c);
    case Code::rare: return call_out(op, a, b, c);
    case Code::equal:
    case Code::not_equal:
    case Code::less:
    case Code::less_equal: return compare(op.code, operand_type, a, b);
    default: return b ? binary(op.code, op.type, a, b) : unary(op.code, op.type, a);
  }
}

Reg Vectors::invert(Type type, Reg a) {
  return binary(Code::bit_xor, type, a, constant(type, ~uint64_t{0}));
}

Reg Vectors::unary(Code code, Type type, Reg a) {
  const int wide = is_wide(type) ? 1 : 0;
  auto round = [&](int mode) {
    constexpr int quietly = 8;
    return resized((evex ? vrndscaleps : vroundps) + wide, a.bytes, {}, a, mode | quietly);
  };
  switch (code) {
    case Code::negate:
      if (is_float(type)) return binary(Code::bit_xor, type, a, constant(type, sign_bit(type)));
      return binary(Code::subtract, type, constant(type, 0), a);
    case Code::abs: {
      if (is_float(type)) return binary(Code::bit_and, type, a, constant(type, sign_bit(type) - 1));
      if (evex || type == Type::i32) return resized(vpabsd + wide, a.bytes, {}, a);
      const Reg sign = negative_lanes(type, a);
      return binary(Code::subtract, type, binary(Code::bit_xor, type, a, sign), sign);
    }
    case Code::sqrt: return resized(vsqrtps + wide, a.bytes, {}, a);
    case Code::round: return round(0);
    case Code::floor: return round(1);
    case Code::ceil: return round(2);
    case Code::trunc: return round(3);
    case Code::round_f16:
      return resized(vcvtph2ps, a.bytes, {}, resized(vcvtps2ph, 2 * lanes, a, {}));
    case Code::round_bf16:
      return binary(Code::bit_and, type, round_to_bf16(a), constant(type, 0xffff0000));
    case Code::bit_not: return invert(type, a);
    default: internal_error("the native engine is given only legal operations");
  }
}

Reg Vectors::binary(Code code, Type type, Reg a, Reg b) {
  if (type == Type::mask && evex) {
    return instruction(code == Code::bit_and ? kandw : code == Code::bit_or ? korw : kxorw, a, b);
  }
  if (type == Type::mask && narrow_mask(a) && narrow_mask(b))
    return widen_mask(binary(code, Type::i32, narrow_mask(a), narrow_mask(b)));
  const bool lacking = type == Type::i64 && !evex;
  switch (code) {
    case Code::shift_left:
    case Code::shift_right:
    case Code::shift_right_logical:
      if (listing.splat_bits(b) == nullptr) return variable_shift(code, type, a, b);
      return shift(code, type, a, static_cast<int>(bits_of(b) % (uint64_t{8} * lane_bytes(type))));
    case Code::floor_divide: return divide_by_constant(type, a, bits_of(b));
    case Code::multiply:
      if (lacking) return multiply_i64(a, b);
      break;
    case Code::minimum:
    case Code::maximum:
      if (is_float(type)) return float_extreme(code, type, a, b);
      if (!lacking) break;
      if (const Reg below = compare(Code::less, type, a, b); code == Code::minimum) {
        return select(type, below, a, b);
      } else {
        return select(type, below, b, a);
      }
    default: break;
  }
  return instruction(mnemonic_of(code, is_float(type)) + (is_wide(type) ? 1 : 0), a, b);
}

Reg Vectors::shift(Code code, Type type, Reg a, int count) {
  if (code == Code::shift_right && type == Type::i64 && !evex) {
    return variable_shift(code, type, a, constant(type, count));
  }
  const Mnemonic base = code == Code::shift_left    ? vpslld
                        : code == Code::shift_right ? vpsrad
                                                    : vpsrld;
  return instruction(base + (is_wide(type) ? 1 : 0), a, {}, count);
}

Reg Vectors::variable_shift(Code code, Type type, Reg a, Reg count) {
  if (code == Code::shift_right && type == Type::i64 && !evex) {
    const Reg sign = negative_lanes(type, a);
    const Reg shifted = instruction(vpsrlvq, binary(Code::bit_xor, type, a, sign), count);
    return binary(Code::bit_xor, type, shifted, sign);
  }
  const Mnemonic base = code == Code::shift_left    ? vpsllvd
                        : code == Code::shift_right ? vpsravd
                                                    : vpsrlvd;
  return instruction(base + (is_wide(type) ? 1 : 0), a, count);
}

// All ones where a lane is negative.
Reg Vectors::negative_lanes(Type type, Reg a) {
  if (type == Type::i64 && !evex) return instruction(vpcmpgtq, constant(type, 0), a);
  return shift(Code::shift_right, type, a, 8 * lane_bytes(type) - 1);
}

Reg Vectors::fused_multiply_add(Type type, Reg a, Reg b, Reg c) {
  auto strip_negation = [&](Reg& operand) {
    const Instruction* source = listing.deferred(operand);
    if (source == nullptr || source->mnemonic != (is_wide(type) ? vxorpd : vxorps) ||
        source->mask || !source->second || source->second.id != constant(type, sign_bit(type)).id) {
      return false;
    }
    operand = source->first;
    return true;
  };
  const bool minus_product = strip_negation(a) != strip_negation(b);
  const Mnemonic base = strip_negation(c) ? (minus_product ? vfnmsub231ps : vfmsub231ps)
                                          : (minus_product ? vfnmadd231ps : vfmadd231ps);
  return listing.emit({.mnemonic = base + (is_wide(type) ? 1 : 0),
                       .out = fresh(type),
                       .tied = c,
                       .first = a,
                       .second = b});
}

Reg Vectors::compare(Code code, Type type, Reg a, Reg b) {
  const int wide = is_wide(type) ? 1 : 0;
  if (evex || is_float(type)) {
    const bool swapped = listing.splat_bits(a) != nullptr;  // only the second may be in memory
    if (swapped) std::swap(a, b);
    const int predicate = predicate_of(code, is_float(type), swapped);
    if (evex)
      return resized((is_float(type) ? vcmpps_mask : vpcmpd_mask) + wide, 2, a, b, predicate);
    a = instruction(vcmpps + wide, a, b, predicate);
  } else {
    if (code == Code::less) std::swap(a, b);
    const bool equality = code == Code::equal || code == Code::not_equal;
    a = instruction((equality ? vpcmpeqd : vpcmpgtd) + wide, a, b);
    if (code == Code::not_equal || code == Code::less_equal) a = invert(type, a);
  }
  return a.bytes == 32 ? a : widen_mask(a);
}

Reg Vectors::widen_mask(Reg narrow) {
  const Reg mask = resized(vpmovsxdq, 32, {}, narrow);
  narrow_masks_[mask.id] = narrow;
  return mask;
}

Reg Vectors::narrow_mask(Reg mask) const {
  const auto found = narrow_masks_.find(mask.id);
  return found != narrow_masks_.end() ? found->second : Reg{};
}

Reg Vectors::select(Type type, Reg mask, Reg a, Reg b) {
  if (const auto bits = known_bits(mask); bits == 0U || bits == every_lane())
    return bits == 0U ? b : a;
  if (type == Type::mask) {
    const Reg others = instruction(evex ? kandnw : vandnps, mask, b);
    return binary(Code::bit_or, type, both(mask, a), others);
  }
  const int wide = is_wide(type) ? 1 : 0;
  auto is_zero = [&](Reg reg) { return listing.splat_bits(reg) != nullptr && bits_of(reg) == 0; };
  if (!evex) {
    if (const auto bits = known_bits(mask)) {
      int words = 0;
      for (int word = 0; word < lanes << wide; ++word)
        words |= (*bits >> (word >> wide) & 1) << word;
      return resized(vpblendd, bytes(type), b, a, words);
    }
    mask = mask_for(lane_bytes(type), mask);
    if (is_zero(b)) return instruction(vandps, mask, a);
    if (is_zero(a)) return instruction(vandnps, mask, b);
    return listing.emit(
        {.mnemonic = vblendvps, .out = fresh(type), .first = b, .second = a, .mask = mask});
  }
  const Instruction* source = listing.deferred(a);
  if (source == nullptr || source->mask ||
      !has(source->mnemonic, wide != 0 ? broadcasts_8 : broadcasts_4)) {
    return listing.emit(
        {.mnemonic = vblendmps + wide, .out = fresh(type), .first = b, .second = a, .mask = mask});
  }
  Instruction masked = *source;
  masked.out = fresh(type);
  masked.mask = mask;
  masked.zeroing = is_zero(b);
  if (!masked.zeroing) masked.tied = b;
  return listing.emit(masked);
}

Reg Vectors::convert(Type to, Type from, Reg a) {
  a = a.low(bytes(from));
  const int wide = is_wide(to) ? 1 : 0;
  auto by = [&](Mnemonic mnemonic) { return resized(mnemonic, bytes(to), {}, a); };
  if (to == from) return a;
  if (is_float(to) && is_float(from)) return by(vcvtpd2ps + wide);
  if (from == Type::i32) return by(to == Type::i64 ? vpmovsxdq : vcvtdq2ps + wide);
  if (from == Type::i64 && to == Type::i32) {
    if (evex) return resized(vpmovqd, bytes(to), a, {});
    constexpr std::array<int32_t, 8> low_halves = {0, 2, 4, 6, 0, 2, 4, 6};
    return instruction(vpermps, listing.constant(Bank::vector, low_halves.data(), 32), a).low(16);
  }
  if (from == Type::i64) return evex ? by(vcvtqq2ps + wide) : convert_from_i64(to, a);
  if (to == Type::i64 && !evex) return convert_to_i64(convert(Type::f64, from, a));
  return by((from == Type::f32 ? vcvttps2dq : vcvttpd2dq) + wide);
}

Reg Vectors::both(Reg a, Reg b) {
  const auto a_bits = known_bits(a);
  const auto b_bits = known_bits(b);
  if (a_bits && b_bits) return mask_constant(*a_bits & *b_bits);
  return a && b ? binary(Code::bit_and, Type::mask, a, b) : a ? a : b;
}

Reg Vectors::first_lanes(Reg count) {
  if (evex) {
    const Reg bits = listing.emit({.mnemonic = bzhi,
                                   .out = listing.general(),
                                   .first = count,
                                   .second = listing.number(0xffff)});
    return resized(kmovw_from_general, 2, bits, {});
  }
  const Type type = lanes == 4 ? Type::i64 : Type::i32;
  return compare(Code::less, type, ramp(type, 0, 1), broadcast(type, count));
}

Reg Vectors::lane_bits(Reg mask) {
  if (const Reg narrow = narrow_mask(mask)) mask = narrow;
  const Mnemonic mnemonic = evex                      ? kmovw_to_general
                            : mask.bytes == 8 * lanes ? vmovmskpd
                                                      : vmovmskps;
  return listing.emit({.mnemonic = mnemonic, .out = listing.general(), .first = mask});
}

Reg Vectors::mask_for(int element_bytes, Reg mask) {
  if (evex || element_bytes * lanes == 32) return mask;
  if (const auto bits = known_bits(mask)) {
    std::array<uint64_t, 4> values{};
    for (int lane = 0; lane < 4; ++lane) values[lane] = 0 - uint64_t{*bits >> lane & 1};
    return constant(Type::i32, values);
  }
  const Reg narrow = narrow_mask(mask);
  return narrow ? narrow : convert(Type::i32, Type::i64, mask);
}

Reg Vectors::broadcast(Type type, Reg general) {
  const int wide = is_wide(type) ? 1 : 0;
  if (evex) return resized(vpbroadcastd_general + wide, bytes(type), general, {});
  return resized(vpbroadcastd + wide, bytes(type), {},
                 resized(vmovq_from_general, 16, general, {}));
}

Reg Vectors::first_lane(Type type, Reg a) {
  const Reg bits =
      listing.emit({.mnemonic = vmovq_to_general, .out = listing.general(), .first = a.low(16)});
  if (is_wide(type)) return bits;
  return listing.emit({.mnemonic = movsxd, .out = listing.general(), .second = bits.low(4)});
}

Reg Vectors::part(Reg a, int which) {
  return which == 0 ? a.low(16) : resized(evex ? vextractf32x4 : vextractf128, 16, a, {}, which);
}

Reg Vectors::spread(Type type, Reg a) {
  if (type == Type::mask) return evex ? instruction(kunpckbw, a, a) : a;
  return resized(vpbroadcastd, bytes(type), {}, a.low(16));
}

Reg Vectors::fold_lanes(Code code, Type type, Reg a) {
  for (int half = a.bytes / 2; half >= lane_bytes(type); half /= 2) {
    constexpr int swap_pairs = 0x4e;
    constexpr int swap_neighbours = 0xb1;
    const Reg other =
        half == 32   ? instruction(vshuff64x2, a, a, swap_pairs)
        : half == 16 ? resized(vpermpd_fixed, a.bytes, {}, a, swap_pairs)
                     : resized(vpermilps, a.bytes, {}, a, half == 8 ? swap_pairs : swap_neighbours);
    a = binary(code, type, a, other);
  }
  return a;
}

}  // namespace weft::native
