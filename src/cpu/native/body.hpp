#pragma once
#include <span>
#include <unordered_map>
#include <vector>

#include "cpu/native/folds.hpp"
#include "cpu/native/interleave.hpp"
#include "cpu/native/lookups.hpp"
#include "cpu/native/narrow_vectors.hpp"
#include "cpu/native/realign.hpp"

namespace weft::native {

// Emits a routine's operations for a group of vectors, one operation after another.
class Body {
 public:
  Body(Vectors& vectors, Cursor& cursor, Folds& folds, const micro::Routine& routine,
       const Layout& layout);

  // Operations whose values a later block will use.
  void hoist(std::span<const uint32_t> order, const Group& group);
  void run_inner(const Group& group);

  // At row 0, given the general register of Call::resume. With rows inside, `hold_carries` follows,
  // and `release_carries` after the last row. Otherwise `end_row` follows each row.
  void start_carries(Reg resume);
  void end_row();
  void hold_carries(const Group& group);
  void release_carries(const Group& group);

 private:
  size_t slot(uint32_t op, int copy) const { return size_t{op} * slots_ + first_slot_ + copy; }
  Reg& value(uint32_t op, int copy) { return values_[slot(op, copy)]; }
  Reg& narrow_value(uint32_t op, int copy) { return narrow_values_[slot(op, copy)]; }
  Reg operand(const micro::Op& op, int which, int copy);
  void run(uint32_t index, const Group& group);
  void run_in_both_widths(uint32_t index, const Group& group);
  Reg evaluate_narrow(uint32_t index, const Group& group, int copy);
  void prefetch(const micro::Prefetch& hint, const Group& group);
  bool is_absorbed(uint32_t index) const;
  Reg evaluate(Vectors& vectors, uint32_t index, const Group& group, int copy);
  Place place(const micro::Op& op, const Group& group, int copy, Reg offset = {});
  Reg coordinate(Vectors& vectors, const micro::Op& op, int vector);
  Reg load(Vectors& vectors, uint32_t index, const Group& group, int copy);
  Reg gather(Vectors& vectors, uint32_t index, const Group& group, int copy);
  Reg carry(Vectors& vectors, const micro::Op& op, const Group& group, int copy);
  void store(Vectors& vectors, uint32_t index, const Group& group, int copy);

  Vectors& vectors_;
  Vectors halved_;  // for wide values that are the same in every lane, if `vectors_` has no room
  NarrowVectors narrow_;
  Listing& listing_;
  Cursor& cursor_;
  Folds& folds_;
  Interleaver interleaver_;
  Realigner realigner_;
  Lookups lookups_;
  const micro::Routine& routine_;
  const Layout& layout_;
  int slots_;  // values of each operation: one for each copy, or for each vector of an unrolled row
  int first_slot_ = 0;
  std::vector<Reg> values_;
  std::vector<Reg> narrow_values_;             // each at the first of the copies that it stands for
  std::unordered_map<uint64_t, Reg> origins_;  // of coordinates, by port and type
  std::unordered_map<uint32_t, std::vector<Reg>> held_;  // carries in registers, by port
  Reg starting_;  // a mask that is true while carries take their first values
};

}  // namespace weft::native
