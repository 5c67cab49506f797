#include "stream/progress.hpp"

#include <algorithm>
#include <numeric>

namespace weft::stream {
namespace {

// The delay may be found only by trying each length of a pulse.
constexpr int64_t longest_pulse = int64_t{1} << 24;

int64_t count_at(const Count& count, int64_t length) {
  return std::max<int64_t>(count.at(length), 0);
}

int64_t reach(const Stage& stage, const Progress& progress) {
  const int64_t length = progress.length;
  if (progress.has_ended) return count_at(stage.length, length);
  if (length < stage.opens) return 0;
  int64_t count = stage.runs_once ? 1 : never;
  for (const Count& limit : stage.limits) count = std::min(count, count_at(limit, length));
  for (const Source& source : stage.sources) {
    const auto* tap = std::get_if<Tap>(&source);
    if (tap == nullptr) continue;
    const int64_t spare = progress.ends[tap->queue] - tap->offset.at(length) - tap->span.at(length);
    if (spare < 0) return 0;
    if (tap->step != 0) count = std::min(count, spare / tap->step + 1);
  }
  return count;
}

int64_t reach(const Network& network, const Splice& splice, const Progress& progress) {
  if (progress.has_ended) return count_at(network.queues[splice.result].length, progress.length);
  if (progress.length < splice.opens) return 0;
  int64_t count = 0;
  for (const QueueId part : std::span(splice.parts).first(splice.growing)) {
    count += progress.ends[part];
    if (progress.ends[part] < network.queues[part].length.at(progress.length)) return count;
  }
  return count + progress.ends[splice.parts[splice.growing]];
}

int64_t oldest_for(const Stage& stage, const Tap& tap, int64_t done, const Progress& progress) {
  if (stage.runs_once && done > 0) return never;
  if (tap.history)
    return progress.length < tap.settles ? 0 : progress.ends[tap.queue] - *tap.history;
  return progress.length < stage.opens ? 0 : tap.offset.at(progress.length) + tap.step * done;
}

// The greatest `length - due(length)` in [begin, end), or `known` if that is more. What is due
// never falls, so its value at `begin` bounds the whole span.
int64_t longest_delay(int64_t begin, int64_t end, int64_t known,
                      FunctionRef<int64_t(int64_t)> due) {
  if (begin == end) return known;
  const int64_t bound = end - 1 - due(begin);
  if (bound <= known) return known;
  if (begin + 1 == end) return bound;
  const int64_t middle = std::midpoint(begin, end);
  return longest_delay(begin, middle, longest_delay(middle, end, known, due), due);
}

}  // namespace

void advance(const Network& network, int64_t length, bool has_ended, Progress& progress) {
  progress.length = length;
  progress.has_ended = has_ended;
  for (const Port& input : network.declarations) {
    if (input.axis >= 0)
      progress.ends[input.queue] = count_at(network.queues[input.queue].length, length);
  }
  for (size_t index = 0; index < network.steps.size(); ++index) {
    int64_t& done = progress.done[index];
    if (const auto* splice = std::get_if<Splice>(&network.steps[index])) {
      progress.ends[splice->result] = done = reach(network, *splice, progress);
      continue;
    }
    const auto& stage = std::get<Stage>(network.steps[index]);
    done = reach(stage, progress);
    for (const Store& store : stage.stores) {
      progress.ends[store.queue] = done == 0 ? 0 : done * store.rows.at(length);
    }
  }
}

void find_oldest(const Network& network, const Progress& progress,
                 Table<QueueId, int64_t>& oldest) {
  std::copy(progress.ends.begin(), progress.ends.end(), oldest.begin());
  if (progress.has_ended) return;
  auto keep = [&](QueueId queue, int64_t row) {
    oldest[queue] = std::clamp<int64_t>(row, 0, oldest[queue]);
  };
  for (size_t index = 0; index < network.steps.size(); ++index) {
    int64_t done = progress.done[index];
    if (const auto* splice = std::get_if<Splice>(&network.steps[index])) {
      for (const QueueId part : splice->parts) {
        keep(part, done);
        done -= progress.ends[part];
      }
      continue;
    }
    const auto& stage = std::get<Stage>(network.steps[index]);
    for (const Source& source : stage.sources) {
      const auto* tap = std::get_if<Tap>(&source);
      if (tap != nullptr) keep(tap->queue, oldest_for(stage, *tap, done, progress));
    }
  }
}

Timing timing_of(const Network& network, const Port& output) {
  if (network.pulse > longest_pulse) {
    fail(ErrorCode::limit, {}, "the outputs keep no pattern within ", longest_pulse, " positions");
  }
  if (output.axis < 0) return {};
  const int64_t rise = output.slope.rise;
  const int64_t run = output.slope.run;
  Progress progress(network);
  auto due = [&](int64_t length) {
    advance(network, length, false, progress);
    return static_cast<int64_t>(__int128_t{progress.ends[output.queue]} * run / rise);
  };
  const int64_t steady = longest_delay(steady_length, steady_length + network.pulse, 0, due);
  return {network.pulse / run * rise, longest_delay(0, network.start_up, steady, due)};
}

}  // namespace weft::stream
