#pragma once
#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/ranges.hpp"
#include "emit/target.hpp"
#include "runtime/ports.hpp"
#include "runtime/program.hpp"
#include "runtime/sizing.hpp"
#include "runtime/state.hpp"

namespace weft::runtime {

// The functions are those of `weft_instance` in weft.h, which has their contracts. All expect the
// default floating-point mode.
class Instance {
 public:
  explicit Instance(std::shared_ptr<const Program> program);

  const Definition& definition() const { return program_->definition(); }
  const std::shared_ptr<const Program>& program() const { return program_; }

  void set_dim(std::string_view name, std::optional<int64_t> value);
  std::optional<int64_t> dim(std::string_view name) { return sizing_.dim(name); }
  std::vector<int64_t> dims_beside(std::optional<uint32_t> dim) const {
    return sizing_.dims_beside(dim);
  }
  void set_shape(const Part& part, std::span<const int64_t> extents);
  weft_array shape(const Part& part);

  void prepare();

  // Inline, so that a steady call of a tiny program costs little more than its plan.
  void run(Arrays inputs, Arrays outputs, int64_t steps) {
    if (steps < 1) fail_steps(steps);
    if (stage_ != Stage::connected || !ports_.are_connected(inputs, outputs)) [[unlikely]] {
      connect(inputs, outputs);
    }
    ports_.bring_in();
    for (int64_t count = 0; count < steps; ++count) step();
    ports_.send_out();
  }

  void cancel() { cancel_ = true; }
  void clear_cancel() { cancel_ = false; }
  int64_t steps() const { return steps_.load(std::memory_order_relaxed); }

  void set_state(size_t index, const weft_array& value);
  void get_state(size_t index, const weft_array& destination);
  void write_state(size_t index, const int64_t* origin, const weft_array& value);
  weft_array borrow_state(size_t index) { return sized_state(index).array(); }
  void reset();

  // These hold for any value of `free_dim`, even if the instance knows one.
  Ranges ranges(States states, Arrays params, std::optional<uint32_t> free_dim = std::nullopt);
  void prove_if_strict(std::optional<uint32_t> free_dim = std::nullopt);

  std::string explain(weft_format format);
  emitting::Request emit_request();  // with no options yet; good until the sizes change
  void set_profiling(bool on);
  std::string profile(weft_format format) const;

 private:
  enum class Stage : uint8_t {
    unprepared,  // the sizes or the states' memory may have changed
    prepared,    // the plan, the workspace and the states suit the sizes
    connected,   // and every slot is filled, as for the last run
  };

  void step() {
    cpu::Outcome outcome = cpu::Outcome::cancelled;
    if (!cancel_.load(std::memory_order_relaxed)) [[likely]] {
      outcome = plan_ ? plan_->run(slots_, *workspace_, *workers_, cancel_, group_seconds())
                      : ask_reference(true);
    }
    if (outcome != cpu::Outcome::done) [[unlikely]] {
      throw_failure(outcome);
    }
    for (State* state : swapped_) state->swap();
    for (const auto& [head, taker] : handovers_) head->hand_spare_to(*taker);
    steps_.store(steps() + 1, std::memory_order_relaxed);
    profiled_steps_ += profiling_ ? 1 : 0;
    if (!has_stepped_) [[unlikely]] {
      keep_updated_shapes();
    }
  }

  std::span<double> group_seconds() { return profiling_ ? seconds_ : std::span<double>(); }
  [[noreturn]] static void fail_steps(int64_t steps);
  void connect(Arrays inputs, Arrays outputs);
  void take_shapes(Arrays inputs);
  void change_sizes(DimValues dims);
  void arrange_states();
  void clear_profile();
  void doubt_proof(const State& state);
  cpu::Outcome ask_reference(bool run);
  [[noreturn]] void throw_failure(cpu::Outcome outcome);
  void keep_updated_shapes() noexcept;
  bool is_updated(const State& state) const;
  State& state_at(size_t index);
  State& sized_state(size_t index);

  std::shared_ptr<const Program> program_;
  Workers* workers_;
  Sizing sizing_;
  std::vector<std::byte*> slots_;
  std::vector<State> states_;
  Stage stage_ = Stage::unprepared;

  // All of one set of sizes, or of none.
  std::optional<std::vector<int64_t>> dims_;
  SharedPlan plan_;
  cpu::OwnedWorkspace workspace_;
  Ports ports_;

  std::vector<State*> swapped_;
  std::vector<std::pair<State*, State*>> handovers_;
  bool has_stepped_ = false;  // since it was last prepared
  std::atomic<bool> cancel_ = false;
  std::atomic<int64_t> steps_ = 0;

  bool profiling_ = false;
  int64_t profiled_steps_ = 0;
  std::vector<double> seconds_;  // of each group
};

}  // namespace weft::runtime
