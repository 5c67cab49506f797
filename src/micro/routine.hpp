#pragma once
#include <cstddef>
#include <optional>
#include <vector>

#include "base/dtype.hpp"
#include "micro/op.hpp"

// A routine is what a CPU engine runs: micro-operations over a block of rows and columns, in which
// every access has fixed strides. Vectors lie along a row.
namespace weft::micro {

// At row r and column j, a port's position is r * row_step + j * step elements from the base that
// the call gives it. Either step may be zero or negative. A boolean port loads and stores masks.
// Under a mask, positions that are not read may lie outside any array.
//
// No load or gather reads what a store of the same call writes, and no two points store to the same
// place, so only `carry` orders the work.
struct Port {
  DType dtype = DType::i64;
  int64_t step = 0;
  int64_t row_step = 0;
  // Stores that nothing reads soon. They bypass the cache where alignment allows.
  bool streaming = false;
  // Not 0: a gather without a mask has an index in [0, reach), and may read any of those elements.
  int32_t reach = 0;
  std::optional<int64_t> start;  // of a coordinate, if every call gives it this position

  friend bool operator==(const Port&, const Port&) = default;
};

// Up to this step, accesses to neighbouring elements may share whole vectors, by permuting them.
constexpr int64_t longest_permuted_step = 32;

// Where a routine's folds go, with the leaves of base/fold_order.hpp. A fold writes one result for
// each leaf, whole or ragged, as `store` would, and never reads its port.
enum class FoldAxis : uint8_t {
  none,
  columns,  // lane leaves: row r, leaf l goes to r * row_step + l * step
  rows,     // serial leaves: leaf l, column j goes to l * row_step + j * step
};

// A hint that the element `immediate` past a port's position is needed soon. It may lie anywhere.
struct Prefetch {
  uint32_t port;
  int64_t immediate;

  friend bool operator==(const Prefetch&, const Prefetch&) = default;
};

// The port of a `carry` and its `next` has the dtype of their type (boolean for a mask), a step of
// 1 and no row step. It is one row of memory where the carry rests between calls.
struct Routine {
  std::vector<Op> ops;  // operands first; no dead code or repeats
  std::vector<Port> ports;
  FoldAxis fold_axis = FoldAxis::none;
  int64_t max_columns = INT64_MAX;  // no call has more; an engine may specialise on it
  std::vector<Prefetch> prefetches;
  bool whole_rows = false;  // no call has fewer than `max_columns`

  friend bool operator==(const Routine&, const Routine&) = default;
};

struct Call {
  // For each port, an address; for the port of a `coordinate`, the position itself.
  const intptr_t* bases;
  int64_t rows;        // at least 1
  int64_t columns;     // at least 1
  int64_t resume;      // not 0: at row 0 each `carry` takes what its port holds
  std::byte* scratch;  // the thread's own, aligned to 64, of the size that the engine asked for
};

// Other threads may not see streaming stores until the thread that made them has called this. It
// waits for memory, so it is for the end of a task and not of each call.
inline void finish_streaming() {
#if defined(__x86_64__)
  __builtin_ia32_sfence();
#endif
}

// A routine that an engine has made ready. Calling it never allocates or throws, needs little
// stack, and touches no byte beyond those that its operations may read or write. Threads may share
// it.
struct Compiled {
  void (*entry)(const Call* call, const void* data) = nullptr;
  const void* data = nullptr;
  size_t scratch_bytes = 0;

  void operator()(const Call& call) const { entry(&call, data); }
};

}  // namespace weft::micro
