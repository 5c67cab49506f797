#pragma once
#include "cpu/addressing.hpp"

namespace weft::cpu {

// Each row of a result of floats is summed in the order of x.
class SegmentSumPlan {
 public:
  SegmentSumPlan(const tape::Tape& tape, const tape::Group& group,
                 std::span<const Scratch> scratch);

  // Otherwise the group's own tiles compute them.
  bool knows_ids_ahead() const { return knows_ids_ahead_; }
  // Whether they write only a thread's own memory, so that several tasks may compute the same one.
  bool tiles_may_repeat() const { return tiles_may_repeat_; }
  // Whether the result moves from core to core more cheaply than a tile's rows do. If not, each
  // thread needs scratch for two tiles.
  bool has_small_result() const;

  // The rows of x and of the result that one of `tasks` owns, if the ids are sorted. Each task's
  // parts start where the last one's end, whatever the ids are.
  struct Share {
    Interval inputs;
    Interval results;
  };
  Share share(const intptr_t* origins, int task, int tasks) const;
  // The same for any ids: every task reads them all.
  Share share_of_results(int task, int tasks) const;
  bool has_wide_rows() const;

  // Integers have no order, so where the result is small each task may sum a part of x into memory
  // of its own. This is its size, or 0.
  int64_t partial_bytes() const;
  Share share_of_inputs(int task, int tasks) const;
  void merge(intptr_t into, intptr_t partial) const;

  intptr_t result(const intptr_t* origins) const { return origins[result_]; }
  void clear(intptr_t into, Interval results) const;

  // Some rows of x, and where row 0 of x and of the ids would be.
  struct Rows {
    Interval inputs;
    intptr_t x;
    intptr_t ids;
  };
  Rows rows(const Frame& frame, Interval inputs) const;  // of the tile that the frame has just run
  // Adds those that go to `results`, and returns whether all of them did.
  bool add(const Rows& rows, intptr_t into, Interval results) const;

 private:
  int64_t result_bytes() const { return result_count_ * width_ * byte_size(dtype_); }

  Locator x_;
  Locator ids_;
  bool knows_ids_ahead_ = true;
  bool tiles_may_repeat_ = true;
  size_t result_;
  DType index_dtype_;
  DType dtype_;
  int64_t input_count_;
  int64_t result_count_;
  int64_t width_;
};

}  // namespace weft::cpu
