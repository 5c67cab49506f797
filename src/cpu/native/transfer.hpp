#pragma once
#include "base/dtype.hpp"
#include "cpu/native/vectors.hpp"

namespace weft::native {

// Where a vector's elements are: lane i is `i * step` elements from `memory`. The lanes outside the
// mask, if there is one, are not touched.
struct Place {
  DType dtype;
  Memory memory;
  int64_t step = 1;
  Reg mask;
  bool streaming = false;
};

// Moves vectors between registers and arrays.
class Transfer {
 public:
  explicit Transfer(Vectors& vectors) : vectors_(vectors), listing_(vectors.listing) {}

  Reg load(const Place& place);
  // The same place, but a vector with no active lane has an address that is mapped.
  Place tethered(Place place);
  Reg gather(const Place& place, Reg index);
  // Whether a table of this many elements is small enough for `look_up`, which permutes all of it.
  bool holds(DType dtype, int64_t elements) const;
  Reg look_up(const Place& table, int64_t elements, Reg index);
  // Each lane reads `count` neighbouring elements, one or two. They fill as many packed vectors.
  std::array<Reg, 2> gather_by_lanes(const Place& place, Reg index, int count);
  // With a step of 0, it stores lane 0 alone.
  void store(const Place& place, Reg value);

  // A packed vector has its elements side by side, as a contiguous array does.
  bool can_mask(DType dtype) const { return vectors_.evex || byte_size(dtype) >= 4; }
  Reg read_packed(const Place& place);
  void write_packed(const Place& place, Reg packed);
  Reg unpack(DType dtype, Reg packed);
  Reg pack(DType dtype, Reg value);

 private:
  class LaneAddresses;

  Reg load_one(const Place& place);
  Reg truncate(int element_bytes, Reg value);
  Reg gather_in_hardware(const Place& place, Reg index);
  Reg look_up_words(const Place& table, int bytes, Reg index);
  void store_lane(int size, const Memory& memory, Reg packed, int lane);
  void write_pieces(const Place& place, Reg packed, uint32_t lane_bits);
  void scatter_by_lanes(const Place& place, Reg packed);
  Reg address_of_zero();

  Vectors& vectors_;
  Listing& listing_;
};

}  // namespace weft::native
