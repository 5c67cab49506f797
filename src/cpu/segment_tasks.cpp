#include "cpu/segment_tasks.hpp"

#include <algorithm>
#include <thread>

#include "tape/estimate.hpp"

namespace weft::cpu {
namespace {

// With fewer, computing a row costs less than handing the result from core to core.
constexpr int64_t least_operations_for_turns = 8;
// About a tile's time. Yielding sooner would give the core away for far longer than the wait.
constexpr int spins_before_yielding = 1 << 16;

// The tiles that have been begun and not yet added.
struct Queue {
  static constexpr int64_t length = 128;
  struct Entry {
    std::atomic<int64_t> tile = -1;  // set once `rows` is ready
    SegmentSumPlan::Rows rows;
  };

  Entry& at(int64_t tile) { return entries[tile % length]; }
  bool is_ready(int64_t tile) { return at(tile).tile.load(std::memory_order_acquire) == tile; }

  std::atomic<int> first_task = -1;
  std::atomic<int64_t> claimed = 0;
  std::atomic<int64_t> added = 0;
  std::array<Entry, length> entries;
};

class Summation {
 public:
  Summation(const GroupPlan& group, std::span<const micro::Compiled> compiled,
            std::span<const Frame> frames, Workers& workers, const std::atomic<bool>& cancel)
      : group_(group),
        sum_(std::get<SegmentSumPlan>(group.kernels.back())),
        compiled_(compiled),
        frames_(frames),
        workers_(workers),
        cancel_(cancel),
        tasks_(group.group.parallel ? static_cast<int>(frames.size()) : 1),
        result_(sum_.result(frames[0].origins)),
        whole_(sum_.share_of_results(0, 1)) {}

  void run() {
    if (tasks_ == 1) return add(0, whole_, result_);
    if (sum_.partial_bytes() > 0) return add_partials();
    if (sum_.knows_ids_ahead() && add_as_sorted()) return;
    int64_t operations = 0;
    for (const tape::Member& member : group_.group.members) {
      for (const micro::Op& op : member.kernel.ops) operations += tape::cost_of(op);
    }
    if (operations >= least_operations_for_turns || (operations > 0 && sum_.has_small_result())) {
      return add_in_turns();
    }
    // Narrow rows cost as much to skip as to add.
    if (!sum_.has_wide_rows()) return add(0, whole_, result_);
    if (!sum_.tiles_may_repeat()) return add_in_turns();
    workers_.parallel_for(
        tasks_, [&](int task) { add(task, sum_.share_of_results(task, tasks_), result_); });
  }

 private:
  bool stopped() const {
    return cancel_.load(std::memory_order_relaxed) || unsorted_.load(std::memory_order_relaxed);
  }

  SegmentSumPlan::Rows compute(const Bounds& tile, const Frame& frame) const {
    group_.run_tile(tile, compiled_, frame);
    return sum_.rows(frame, tile[0]);
  }

  void add(int task, SegmentSumPlan::Share share, intptr_t into, bool expect_sorted = false) {
    sum_.clear(into, share.results);
    const int64_t width = group_.group.tile[0];
    for (int64_t start = share.inputs.lo; start <= share.inputs.hi && !stopped(); start += width) {
      const Bounds tile{Interval{start, std::min(start + width - 1, share.inputs.hi)}};
      if (!sum_.add(compute(tile, frames_[task]), into, share.results) && expect_sorted)
        unsorted_ = true;
    }
    if (group_.streams) micro::finish_streaming();
  }

  void add_partials() {
    workers_.parallel_for(tasks_, [&](int task) {
      add(task, sum_.share_of_inputs(task, tasks_), task == 0 ? result_ : frames_[task].partial);
    });
    for (int task = 1; task < tasks_; ++task) sum_.merge(result_, frames_[task].partial);
  }

  // Sortedness costs nothing to check on the way: no task may meet a row that is not its own.
  bool add_as_sorted() {
    workers_.parallel_for(tasks_, [&](int task) {
      add(task, sum_.share(frames_[0].origins, task, tasks_), result_, true);
    });
    return !unsorted_.exchange(false);
  }

  void add_in_turns() {
    sum_.clear(result_, whole_.results);
    Queue queue;
    workers_.parallel_for(tasks_, [&](int task) { take_turns(task, queue); });
  }

  // Tasks compute tiles side by side, which are added in order. A small result goes to each tile's
  // task in turn. A large one stays in the cache of the first task to start, which adds every tile,
  // and the others compute their next while their last one waits. A task waits only for those that
  // have started, so this ends however few run at once.
  void take_turns(int task, Queue& queue) const {
    const bool roams = sum_.has_small_result();
    int adder = -1;
    if (roams || queue.first_task.compare_exchange_strong(adder, task)) adder = task;
    std::array<int64_t, 2> held{-1, -1};  // the tile in each half of this task's scratch
    size_t half = 0;
    for (int64_t spins = 0; !stopped(); ++spins) {
      const int64_t next = queue.added.load(std::memory_order_acquire);
      int64_t fresh = queue.claimed.load(std::memory_order_relaxed);
      const int64_t last_duty = roams ? held[0] : adder == task ? group_.tile_count - 1 : -1;
      if (fresh == group_.tile_count && next > last_duty) return;
      if (next <= last_duty && (!roams || next == last_duty) && queue.is_ready(next)) {
        sum_.add(queue.at(next).rows, result_, whole_.results);
        queue.added.store(next + 1, std::memory_order_release);
        spins = 0;
      } else if (held[half] < next && fresh < std::min(group_.tile_count, next + Queue::length) &&
                 queue.claimed.compare_exchange_weak(fresh, fresh + 1)) {
        Frame frame = frames_[task];
        frame.tile_scratch += static_cast<intptr_t>(half) * group_.group.scratch_bytes;
        queue.at(fresh).rows = compute(group_.tile_at(fresh), frame);
        if (group_.streams) micro::finish_streaming();
        queue.at(fresh).tile.store(fresh, std::memory_order_release);
        held[half] = fresh;
        half = roams ? 0 : 1 - half;
        spins = 0;
      } else if (spins > spins_before_yielding) {
        std::this_thread::yield();
      }
    }
  }

  const GroupPlan& group_;
  const SegmentSumPlan& sum_;
  std::span<const micro::Compiled> compiled_;
  std::span<const Frame> frames_;
  Workers& workers_;
  const std::atomic<bool>& cancel_;
  int tasks_;
  intptr_t result_;
  SegmentSumPlan::Share whole_;
  std::atomic<bool> unsorted_ = false;
};

}  // namespace

void sum_segments(const GroupPlan& group, std::span<const micro::Compiled> compiled,
                  std::span<const Frame> frames, Workers& workers,
                  const std::atomic<bool>& cancel) {
  Summation(group, compiled, frames, workers, cancel).run();
}

}  // namespace weft::cpu
