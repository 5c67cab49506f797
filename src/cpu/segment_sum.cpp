#include "cpu/segment_sum.hpp"

#include <algorithm>
#include <cstring>

#include "base/memory.hpp"
#include "cpu/scatter.hpp"

namespace weft::cpu {
namespace {

using namespace tape;

// Partial sums stay in a core's cache, and clearing and merging them costs little beside adding.
constexpr int64_t largest_partial = int64_t{1} << 19;
constexpr int64_t least_rows_per_partial = 8;
constexpr int64_t cheaply_handed_bytes = 16 << 10;

struct Addition {
  intptr_t x;
  intptr_t ids;
  intptr_t result;
  Interval inputs;
  Interval results;
  int64_t result_count;
  int64_t width;
};

template <typename Element, size_t Bytes>
void add_vector(Element* sum, const Element* row) {
  using Vector [[gnu::vector_size(Bytes)]] = Element;
  Vector a;
  Vector b;
  std::memcpy(&a, sum, Bytes);
  std::memcpy(&b, row, Bytes);
  a += b;
  std::memcpy(sum, &a, Bytes);
}

template <typename Element>
[[gnu::always_inline]] inline void add_row(Element* sum, const Element* row, int64_t width) {
  constexpr int64_t lanes = 16 / sizeof(Element);
  int64_t column = 0;
#pragma GCC unroll 4
  for (; column + lanes <= width; column += lanes)
    add_vector<Element, 16>(sum + column, row + column);
  if (lanes > 2 && column + lanes / 2 <= width) {
    add_vector<Element, 8>(sum + column, row + column);
    column += lanes / 2;
  }
  for (; column < width; ++column) sum[column] += row[column];
}

// A `Width` of 0 is not a constant.
template <typename Element, typename Id, int64_t Width>
bool add_rows(const Addition job) {
  const auto* x = reinterpret_cast<const Element*>(job.x);
  const auto* ids = reinterpret_cast<const Id*>(job.ids);
  auto* result = reinterpret_cast<Element*>(job.result);
  const int64_t width = Width != 0 ? Width : job.width;
  auto is_owned = [&](int64_t id) {
    return static_cast<uint64_t>(id) - job.results.lo < static_cast<uint64_t>(length(job.results));
  };
  bool all = true;
#pragma GCC unroll 4
  for (int64_t i = job.inputs.lo; i <= job.inputs.hi; ++i) {
    int64_t id = ids[i];
    if (!is_owned(id)) [[unlikely]] {
      if (id < 0) id += job.result_count;
      if (!is_owned(id)) {
        all = false;
        continue;
      }
    }
    add_row(result + id * width, x + i * width, width);
  }
  return all;
}

template <typename Element, typename Id>
bool add_rows(const Addition& job) {
  if constexpr (std::is_floating_point_v<Element>) {
    switch (job.width) {
      case 2: return add_rows<Element, Id, 2>(job);
      case 3: return add_rows<Element, Id, 3>(job);
      case 4: return add_rows<Element, Id, 4>(job);
      case 8: return add_rows<Element, Id, 8>(job);
      case 16: return add_rows<Element, Id, 16>(job);
      default: break;
    }
  }
  return job.width == 1 ? add_rows<Element, Id, 1>(job) : add_rows<Element, Id, 0>(job);
}

template <typename Element>
bool add_rows(const Addition& job, DType ids) {
  return ids == DType::u8    ? add_rows<Element, uint8_t>(job)
         : ids == DType::i32 ? add_rows<Element, int32_t>(job)
                             : add_rows<Element, int64_t>(job);
}

bool add_rows(const Addition& job, DType dtype, DType ids) {
  switch (dtype) {  // unsigned, so that sums wrap
    case DType::f32: return add_rows<float>(job, ids);
    case DType::f64: return add_rows<double>(job, ids);
    case DType::i16: return add_rows<uint16_t>(job, ids);
    case DType::i32: return add_rows<uint32_t>(job, ids);
    case DType::i64: return add_rows<uint64_t>(job, ids);
    default: return add_rows<uint8_t>(job, ids);
  }
}

}  // namespace

SegmentSumPlan::SegmentSumPlan(const Tape& tape, const Group& group,
                               std::span<const Scratch> scratch)
    : x_(locate(tape, scratch, group.root().accesses[0])),
      ids_(locate(tape, scratch, group.root().accesses[1])),
      result_(buffer_of(group.root(), 2)),
      index_dtype_(buffer_at(tape, group.root(), 1).dtype),
      dtype_(buffer_at(tape, group.root(), 2).dtype),
      input_count_(group.root().box[0]),
      result_count_(group.root().row_count),
      width_(element_count(buffer_at(tape, group.root(), 2).extents) / result_count_) {
  for (const Member& member : group.members) {
    for (const Access& access : member.kernel.accesses) {
      if (!access.writes || &member.kernel == &group.root()) continue;
      if (access.buffer == ids_.buffer) knows_ids_ahead_ = false;
      const Storage storage = tape.buffers[access.buffer].storage;
      if (storage != Storage::scratch && storage != Storage::status) tiles_may_repeat_ = false;
    }
  }
}

SegmentSumPlan::Share SegmentSumPlan::share(const intptr_t* origins, int task, int tasks) const {
  const Indices ids{origins[static_cast<size_t>(ids_.buffer)], index_dtype_};
  int64_t input = 0;
  int64_t result = 0;
  Share share{};
  for (int each = 0; each <= task; ++each) {
    share = {{input, 0}, {result, 0}};
    // The end of the run of equal ids, found by bisection as if they were sorted.
    int64_t low = std::max(input, part_of(input_count_, each, tasks).hi);
    input = input_count_;
    while (low + 1 < input) {
      const int64_t middle = low + (input - low) / 2;
      (ids[middle] <= ids[low] ? low : input) = middle;
    }
    result = input == input_count_ ? result_count_ : std::clamp(ids[input], result, result_count_);
    share.inputs.hi = input - 1;
    share.results.hi = result - 1;
  }
  return share;
}

SegmentSumPlan::Share SegmentSumPlan::share_of_results(int task, int tasks) const {
  return {{0, input_count_ - 1}, part_of(result_count_, task, tasks)};
}

bool SegmentSumPlan::has_small_result() const { return result_bytes() <= cheaply_handed_bytes; }

bool SegmentSumPlan::has_wide_rows() const {
  return width_ * byte_size(dtype_) >= static_cast<int64_t>(2 * cache_line);
}

int64_t SegmentSumPlan::partial_bytes() const {
  const int64_t bytes = result_bytes();
  const bool small =
      bytes <= largest_partial && least_rows_per_partial * result_count_ <= input_count_;
  return small && is_integer(dtype_) ? bytes : 0;
}

SegmentSumPlan::Share SegmentSumPlan::share_of_inputs(int task, int tasks) const {
  return {part_of(input_count_, task, tasks), {0, result_count_ - 1}};
}

void SegmentSumPlan::merge(intptr_t into, intptr_t partial) const {
  constexpr uint8_t only_row = 0;
  add_rows({partial,
            reinterpret_cast<intptr_t>(&only_row),
            into,
            {0, 0},
            {0, 0},
            1,
            result_count_ * width_},
           dtype_, DType::u8);
}

void SegmentSumPlan::clear(intptr_t into, Interval results) const {
  const int64_t row_bytes = width_ * byte_size(dtype_);
  std::memset(bytes_at(into) + results.lo * row_bytes, 0, length(results) * row_bytes);
}

SegmentSumPlan::Rows SegmentSumPlan::rows(const Frame& frame, Interval inputs) const {
  return {inputs, x_.origin(frame, {&inputs, 1}), ids_.origin(frame, {&inputs, 1})};
}

bool SegmentSumPlan::add(const Rows& rows, intptr_t into, Interval results) const {
  return add_rows({rows.x, rows.ids, into, rows.inputs, results, result_count_, width_}, dtype_,
                  index_dtype_);
}

}  // namespace weft::cpu
