#include "cpu/native/transfer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace weft::native {
namespace {

using enum Mnemonic;
using micro::Code;
using micro::Type;

// In bytes. Past this, permuting takes as many instructions as loading lane by lane.
constexpr int largest_permuted_table = 512;

int log_size(DType dtype) { return std::countr_zero(static_cast<unsigned>(byte_size(dtype))); }

Type type_of(DType dtype) {
  if (dtype == DType::boolean) return Type::mask;
  return byte_size(dtype) == 8 ? Type::i64 : Type::i32;  // only the width matters here
}

// The address, or `otherwise` if none of the `wanted` lanes is among the `active`.
Memory unless_masked(Listing& listing, Memory memory, Reg active, int32_t wanted, Reg otherwise) {
  const Reg address = listing.address(memory);
  listing.emit({.mnemonic = test_constant, .first = active, .immediate = wanted});
  return at_register(listing.update(cmove, address, otherwise));
}

}  // namespace

// The address of each lane in turn. A masked lane gets a harmless one, so nothing branches.
class Transfer::LaneAddresses {
 public:
  LaneAddresses(Vectors& vectors, const Place& place, Reg harmless, Reg index = {})
      : vectors_(vectors),
        listing_(vectors.listing),
        place_(place),
        start_(place.memory.index ? at_register(listing_.address(place.memory)) : place.memory),
        active_(place.mask ? vectors.lane_bits(place.mask) : Reg{}),
        harmless_(harmless),
        index_(index) {}

  // Call it for each lane in order.
  Memory of(int lane) {
    const int size = byte_size(place_.dtype);
    Memory memory = listing_.displaced(start_, wrapping_product(place_.step, lane * size));
    if (index_) {
      memory.index = index_of(lane);
      memory.scale = size;
    }
    return active_ ? unless_masked(listing_, memory, active_, 1 << lane, harmless_) : memory;
  }

 private:
  // Extracting is quicker than storing the vector and loading its lanes.
  Reg index_of(int lane) {
    const int size = index_.bytes / vectors_.lanes;
    const int offset = lane * size;
    if (offset % 8 != 0) return listing_.update(sar_constant, pair_, 32);
    if (offset % 16 == 0) part_ = vectors_.part(index_, offset / 16);
    pair_ = listing_.emit({.mnemonic = offset % 16 == 0 ? vmovq_to_general : vpextrq,
                           .out = listing_.general(),
                           .first = part_,
                           .immediate = 1});
    if (size == 8) return pair_;
    return listing_.emit({.mnemonic = movsxd, .out = listing_.general(), .second = pair_.low(4)});
  }

  Vectors& vectors_;
  Listing& listing_;
  const Place& place_;
  Memory start_;
  Reg active_;
  Reg harmless_;
  Reg index_;
  Reg part_;  // the 16 bytes of `index_` that are being read
  Reg pair_;  // and the 8
};

Reg Transfer::address_of_zero() {
  const Reg zero = listing_.splat(0, 8, 32);
  return listing_.address({.area = Area::pool, .displacement = listing_[zero].pool_offset});
}

Reg Transfer::load(const Place& place) {
  if (place.step == 0) return load_one(place);
  if (place.step != 1 || (place.mask && !can_mask(place.dtype))) return gather(place, {});
  const Reg packed = read_packed(place);
  if (byte_size(place.dtype) < 4) listing_.defer(packed);
  return unpack(place.dtype, packed);
}

Place Transfer::tethered(Place place) {
  if (!place.mask || place.step != 1 || !can_mask(place.dtype)) return place;
  place.memory = unless_masked(listing_, place.memory, vectors_.lane_bits(place.mask), 0xffff,
                               address_of_zero());
  return place;
}

Reg Transfer::load_one(const Place& place) {
  Memory memory = place.memory;
  if (place.mask && vectors_.known_bits(place.mask).value_or(0) == 0) {
    memory =
        unless_masked(listing_, memory, vectors_.lane_bits(place.mask), 0xffff, address_of_zero());
  }
  const Reg packed = listing_.fresh(Bank::vector, vectors_.lanes * byte_size(place.dtype));
  listing_.emit(
      {.mnemonic = vpbroadcastb + log_size(place.dtype), .out = packed, .memory = memory});
  const Reg value = unpack(place.dtype, packed);
  const Type type = type_of(place.dtype);
  return place.mask ? vectors_.select(type, place.mask, value, vectors_.constant(type, 0)) : value;
}

Reg Transfer::gather(const Place& place, Reg index) {
  // On Zen 5 the hardware's gather loses to scalar loads only where their addresses cost nothing.
  const bool short_step = fits_32_bits(place.step) && fits_32_bits(place.step * vectors_.lanes);
  const bool in_hardware = vectors_.evex && byte_size(place.dtype) >= 4 &&
                           (index ? place.step == 0 : place.mask && short_step);
  if (!in_hardware) return unpack(place.dtype, gather_by_lanes(place, index, 1)[0]);
  return gather_in_hardware(place, index ? index : vectors_.ramp(Type::i32, 0, place.step));
}

Reg Transfer::gather_in_hardware(const Place& place, Reg index) {
  const Type type = type_of(place.dtype);
  const bool wide_index = index.bytes == vectors_.bytes(Type::i64);
  Memory memory = place.memory.index ? at_register(listing_.address(place.memory)) : place.memory;
  memory.index = index;
  memory.scale = byte_size(place.dtype);
  // The instruction clears its mask, and its result must not share the index's register.
  const Reg zero = listing_.copy(vectors_.constant(type, 0));
  return listing_.emit(
      {.mnemonic = (wide_index ? vgatherqps : vgatherdps) + (is_wide(type) ? 1 : 0),
       .out = vectors_.fresh(type),
       .tied = zero,
       .mask = listing_.copy(place.mask ? place.mask : vectors_.constant(Type::mask, 1)),
       .memory = memory});
}

std::array<Reg, 2> Transfer::gather_by_lanes(const Place& place, Reg index, int count) {
  LaneAddresses addresses(vectors_, place, place.mask ? address_of_zero() : Reg{}, index);
  const int size = count * byte_size(place.dtype);
  const int total = vectors_.lanes * byte_size(place.dtype);
  const Mnemonic load = size == 16 ? vmovups : vmovss + size / 8;
  const Mnemonic insert = vpinsrb + (log_size(place.dtype) + count - 1);
  std::array<Reg, 8> parts;  // of 16 bytes
  for (int lane = 0; lane < vectors_.lanes; ++lane) {
    Reg& part = parts[lane * size / 16];
    const bool starts = !part && size >= 4;
    if (!part && !starts) part = vectors_.constant(Type::i32, 0).low(16);
    part = listing_.emit({.mnemonic = starts ? load : insert,
                          .out = listing_.fresh(Bank::vector, 16),
                          .first = part,
                          .memory = addresses.of(lane),
                          .immediate = lane % (16 / size)});
  }
  if (total <= 16) return {parts[0].low(total), parts[1]};
  for (int bytes = 32; bytes <= total; bytes *= 2) {
    const Mnemonic join = bytes == 64 ? vinsertf64x4 : vectors_.evex ? vinsertf32x4 : vinsertf128;
    for (size_t which = 0; std::cmp_less(which, count * total / bytes); ++which)
      parts[which] =
          vectors_.instruction(join, parts[2 * which].low(bytes), parts[2 * which + 1], 1);
  }
  return {parts[0], parts[1]};
}

bool Transfer::holds(DType dtype, int64_t elements) const {
  return vectors_.evex && elements > 0 && elements <= largest_permuted_table / byte_size(dtype);
}

Reg Transfer::look_up(const Place& table, int64_t elements, Reg index) {
  const int size = byte_size(table.dtype);
  const Type type = size == 8 ? Type::i64 : Type::i32;
  const int bytes = static_cast<int>(elements) * size;
  index = vectors_.convert(type, index.bytes == 8 * vectors_.lanes ? Type::i64 : Type::i32, index);
  if (size >= 4) return look_up_words(table, bytes, index);
  const int log = log_size(table.dtype);
  const Reg words =
      look_up_words(table, bytes, vectors_.shift(Code::shift_right, type, index, 2 - log));
  const Reg count =
      vectors_.binary(Code::bit_and, type, vectors_.shift(Code::shift_left, type, index, 3 + log),
                      vectors_.constant(type, 31));
  return unpack(table.dtype,
                truncate(size, vectors_.binary(Code::shift_right_logical, type, words, count)));
}

// An instruction picks from 128 bytes. Comparisons choose between such picks.
Reg Transfer::look_up_words(const Place& table, int bytes, Reg index) {
  const Type type = byte_size(table.dtype) == 8 ? Type::i64 : Type::i32;
  const int wide = is_wide(type) ? 1 : 0;
  auto chunk = [&](int start) {
    Instruction load{.mnemonic = vmovups,
                     .out = listing_.fresh(Bank::vector, 64),
                     .memory = listing_.displaced(table.memory, start)};
    if (bytes - start < 64) {
      const uint64_t named = (uint64_t{1} << (bytes - start)) - 1;
      load.mnemonic = vmovdqu8;
      load.zeroing = true;
      load.mask = listing_.constant(Bank::mask, &named, sizeof named);
    }
    return listing_.emit(load);
  };
  Reg result;
  for (int start = 0; start < bytes; start += 128) {
    const Reg lower = chunk(start);
    Reg picked;
    if (bytes - start <= 64) {
      picked = vectors_.instruction(vpermps + wide, index.low(64), lower);
    } else {
      const Reg upper = chunk(start + 64);
      listing_.defer(upper);
      picked = listing_.emit({.mnemonic = vpermt2ps + wide,
                              .out = listing_.fresh(Bank::vector, 64),
                              .tied = lower,
                              .first = index.low(64),
                              .second = upper});
    }
    picked = picked.low(index.bytes);
    if (start == 0) {
      result = picked;
      continue;
    }
    const Reg first = vectors_.constant(type, start / lane_bytes(type));
    result =
        vectors_.select(type, vectors_.compare(Code::less, type, index, first), result, picked);
  }
  return result;
}

void Transfer::store(const Place& place, Reg value) {
  const Reg packed = pack(place.dtype, value);
  if (place.step == 0) {
    store_lane(byte_size(place.dtype), place.memory, packed, 0);
  } else if (place.step == 1 &&
             (!place.mask || can_mask(place.dtype) || vectors_.known_bits(place.mask))) {
    write_packed(place, packed);
  } else {
    scatter_by_lanes(place, packed);
  }
}

void Transfer::store_lane(int size, const Memory& memory, Reg packed, int lane) {
  const Mnemonic mnemonic = size == 16 ? vmovups_store
                            : lane == 0 && size >= 4
                                ? vmovss_store + size / 8
                                : vpextrb_store + std::countr_zero(unsigned(size));
  listing_.emit(
      {.mnemonic = mnemonic, .first = packed.low(16), .memory = memory, .immediate = lane});
}

void Transfer::scatter_by_lanes(const Place& place, Reg packed) {
  const int part_lanes = 16 / byte_size(place.dtype);
  LaneAddresses addresses(vectors_, place, place.mask ? listing_.address(listing_.sink()) : Reg{});
  Reg part;
  for (int lane = 0; lane < vectors_.lanes; ++lane) {
    if (lane % part_lanes == 0) part = vectors_.part(packed, lane / part_lanes);
    store_lane(byte_size(place.dtype), addresses.of(lane), part, lane % part_lanes);
  }
}

Reg Transfer::read_packed(const Place& place) {
  const int size = byte_size(place.dtype);
  const Reg out = listing_.fresh(Bank::vector, vectors_.lanes * size);
  Instruction load{.mnemonic = out.bytes < 16 ? vmovss + out.bytes / 8 : vmovups,
                   .out = out,
                   .memory = place.memory};
  if (place.mask) {
    load.mnemonic = vectors_.evex ? vmovdqu8 + log_size(place.dtype) : vmaskmovps + size / 8;
    load.mask = vectors_.mask_for(size, place.mask);
    load.zeroing = vectors_.evex;
  }
  return listing_.emit(load);
}

// Each store is the largest that names only active lanes, and lies within an aligned part.
void Transfer::write_pieces(const Place& place, Reg packed, uint32_t lane_bits) {
  const int size = byte_size(place.dtype);
  auto is_whole = [&](int start, int bytes) {
    const uint32_t wanted = ((1U << bytes / size) - 1) << start / size;
    return start % bytes == 0 && (lane_bits & wanted) == wanted;
  };
  std::array<Reg, 2> parts;
  for (int start = 0, bytes = 0; start < packed.bytes; start += bytes) {
    for (bytes = 16; bytes > size && !is_whole(start, bytes);) bytes /= 2;
    if (!is_whole(start, bytes)) continue;
    Reg& part = parts[start / 16];
    if (!part) part = vectors_.part(packed, start / 16);
    store_lane(bytes, listing_.displaced(place.memory, start), part, start % 16 / bytes);
  }
}

void Transfer::write_packed(const Place& place, Reg packed) {
  // AVX2's masked store takes up to 19 cycles on Zen 3, and has no form for 8 or 16 bits.
  if (const auto bits = vectors_.known_bits(place.mask); bits && !vectors_.evex)
    return write_pieces(place, packed, *bits);
  const int size = byte_size(place.dtype);
  Instruction store{.mnemonic = packed.bytes < 16 ? vmovss_store + packed.bytes / 8 : vmovups_store,
                    .first = packed,
                    .memory = place.memory};
  if (place.mask) {
    store.mnemonic =
        vectors_.evex ? vmovdqu8_store + log_size(place.dtype) : vmaskmovps_store + size / 8;
    store.mask = vectors_.mask_for(size, place.mask);
  } else if (place.streaming && packed.bytes >= 16) {
    store.mnemonic = stream;
    store.memory = at_register(listing_.address(place.memory));
  }
  listing_.emit(store);
}

Reg Transfer::unpack(DType dtype, Reg packed) {
  auto by = [&](Mnemonic mnemonic) {
    return vectors_.resized(mnemonic, 4 * vectors_.lanes, {}, packed);
  };
  switch (dtype) {
    case DType::boolean: {
      if (!vectors_.evex) {
        const Type type = vectors_.lanes == 4 ? Type::i64 : Type::i32;
        const Reg bytes = vectors_.resized(is_wide(type) ? vpmovzxbq : vpmovzxbd, 32, {}, packed);
        return vectors_.compare(Code::less, type, vectors_.constant(type, 0), bytes);
      }
      std::array<uint8_t, 16> tested{};
      std::fill_n(tested.begin(), vectors_.lanes, 0xff);
      return vectors_.resized(vptestmb, 2, listing_.constant(Bank::vector, tested.data(), 16),
                              packed.low(16));
    }
    case DType::u8: return by(vpmovzxbd);
    case DType::i8: return by(vpmovsxbd);
    case DType::i16: return by(vpmovsxwd);
    case DType::f16: return by(vcvtph2ps);
    case DType::bf16: return vectors_.shift(Code::shift_left, Type::i32, by(vpmovzxwd), 16);
    default: return packed;
  }
}

Reg Transfer::pack(DType dtype, Reg value) {
  const int lanes = vectors_.lanes;
  switch (dtype) {
    case DType::boolean:
      if (vectors_.evex) {
        return listing_.emit({.mnemonic = vmovdqu8,
                              .zeroing = true,
                              .out = listing_.fresh(Bank::vector, lanes),
                              .second = vectors_.constant(Type::i32, 0x01010101).low(16),
                              .mask = value});
      }
      return truncate(1, vectors_.select(Type::i32, value, vectors_.constant(Type::i32, 1),
                                         vectors_.constant(Type::i32, 0)));
    case DType::u8:
    case DType::i8: return truncate(1, value);
    case DType::i16: return truncate(2, value);
    case DType::f16: return vectors_.resized(vcvtps2ph, 2 * lanes, value, {});
    case DType::bf16:
      return truncate(2, vectors_.shift(Code::shift_right_logical, Type::i32,
                                        vectors_.round_to_bf16(value), 16));
    default: return value;
  }
}

// The low bytes of each 32-bit lane, packed.
Reg Transfer::truncate(int element_bytes, Reg value) {
  const int total = vectors_.lanes * element_bytes;
  if (vectors_.evex)
    return vectors_.resized(element_bytes == 1 ? vpmovdb : vpmovdw, total, value, {});
  // Each half of the register packs its own lanes where they belong, and clears the rest.
  std::array<int8_t, 32> sources{};
  sources.fill(-1);
  for (int byte = 0; byte < total; ++byte) {
    const int from = byte / element_bytes * 4 + byte % element_bytes;
    sources[from / 16 * 16 + byte] = static_cast<int8_t>(from % 16);
  }
  const Reg halves = vectors_.instruction(
      vpshufb, value, listing_.constant(Bank::vector, sources.data(), value.bytes));
  if (value.bytes == 16) return halves.low(total);
  const Reg upper = vectors_.part(halves, 1);
  return vectors_.instruction(vorps, halves.low(16), upper).low(total);
}

}  // namespace weft::native
