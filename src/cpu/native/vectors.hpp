#pragma once
#include <optional>
#include <unordered_map>

#include "cpu/native/listing.hpp"
#include "micro/op.hpp"

namespace weft::native {

constexpr int lane_bytes(micro::Type type) { return micro::is_wide(type) ? 8 : 4; }

// The immediate of a comparison, or of the same one with its operands `swapped`.
int predicate_of(micro::Code code, bool real, bool swapped);

// Chooses the instructions for operations on vectors of 4, 8 or 16 lanes.
//
// With AVX-512 a mask is a mask register whose bits past the lanes are 0. With AVX2 it is a whole
// 32-byte vector, whatever the type that it came from.
class Vectors {
 public:
  Vectors(Listing& listing, int lanes) : listing(listing), lanes(lanes), evex(listing.evex) {}

  int bytes(micro::Type type) const { return lanes * lane_bytes(type); }
  Reg fresh(micro::Type type) { return listing.fresh(Bank::vector, bytes(type)); }  // not a mask
  Reg constant(micro::Type type, uint64_t bits);
  Reg mask_constant(uint32_t lane_bits);
  std::optional<uint32_t> known_bits(Reg mask) const;  // of a constant
  uint32_t every_lane() const { return (1U << lanes) - 1; }
  // The lanes past the last of `values` hold 0.
  Reg constant(micro::Type type, std::span<const uint64_t> values);
  // Lane i holds start + i * step.
  Reg ramp(micro::Type type, int64_t start, int64_t step);

  // An operation without a port or a table. `operand_type` is that of a.
  Reg apply(const micro::Op& op, micro::Type operand_type, Reg a, Reg b, Reg c);
  Reg binary(micro::Code code, micro::Type type, Reg a, Reg b);
  Reg shift(micro::Code code, micro::Type type, Reg a, int count);
  Reg compare(micro::Code code, micro::Type type, Reg a, Reg b);
  Reg select(micro::Type type, Reg mask, Reg a, Reg b);
  Reg convert(micro::Type to, micro::Type from, Reg a);
  // The nearest bf16 in the high half of each lane, over whatever the rounding left.
  Reg round_to_bf16(Reg a);

  Reg both(Reg a, Reg b);  // of two masks, either of which may be absent
  Reg first_lanes(Reg count);
  Reg lane_bits(Reg mask);                    // in a general register
  Reg mask_for(int element_bytes, Reg mask);  // as an instruction on such elements takes it

  Reg broadcast(micro::Type type, Reg general);
  Reg first_lane(micro::Type type, Reg a);  // an integer, extended into a general register
  Reg part(Reg a, int which);               // 16 bytes of it
  // A value of equal lanes that was computed on half as many.
  Reg spread(micro::Type type, Reg a);
  // Lane 0 of the result folds all the lanes by halves.
  Reg fold_lanes(micro::Code code, micro::Type type, Reg a);

  // One instruction, whose result is as large as `first`, or as `bytes`.
  Reg instruction(Mnemonic mnemonic, Reg first, Reg second, int immediate = 0);
  Reg resized(Mnemonic mnemonic, int bytes, Reg first, Reg second, int immediate = 0);

  Listing& listing;
  const int lanes;
  const bool evex;

 private:
  Reg splat(uint64_t bits, int element_bytes, int bytes);
  Reg unary(micro::Code code, micro::Type type, Reg a);
  Reg invert(micro::Type type, Reg a);
  Reg fused_multiply_add(micro::Type type, Reg a, Reg b, Reg c);
  Reg float_extreme(micro::Code code, micro::Type type, Reg a, Reg b);
  Reg variable_shift(micro::Code code, micro::Type type, Reg a, Reg count);
  Reg negative_lanes(micro::Type type, Reg a);
  Reg multiply_i64(Reg a, Reg b);
  Reg multiply_high(micro::Type type, Reg a, uint64_t factor);
  Reg divide_by_constant(micro::Type type, Reg a, uint64_t divisor);
  Reg convert_from_i64(micro::Type to, Reg a);
  Reg convert_to_i64(Reg a);
  Reg widen_mask(Reg narrow);
  Reg narrow_mask(Reg mask) const;
  Reg call_out(const micro::Op& op, Reg mask, Reg a, Reg b);
  uint64_t bits_of(Reg constant) const;

  // With AVX2, the masks that were widened from 16 bytes, and what they were before. A user that
  // takes that leaves the widening unused.
  std::unordered_map<uint32_t, Reg> narrow_masks_;
};

}  // namespace weft::native
