#include "runtime/instance.hpp"

#include <algorithm>
#include <utility>

#include "reference/evaluate.hpp"
#include "runtime/explain.hpp"

namespace weft::runtime {

Instance::Instance(std::shared_ptr<const Program> program)
    : program_(std::move(program)),
      workers_(definition().settings().workers.get()),
      sizing_(definition()),
      slots_(slot_count(definition().graph())) {
  for (size_t index = 0; index < program_->params().size(); ++index) {
    const Part& part = definition().part(WEFT_PARAM, index);
    const weft_array& param = program_->params()[index];
    sizing_.set_shape(part, extents_of(param));
    slots_[part.slot] = data_of(param);
  }
  for (const Part& part : definition().parts(WEFT_STATE)) {
    states_.emplace_back(definition(), part, slots_);
  }
}

void Instance::set_dim(std::string_view name, std::optional<int64_t> value) {
  sizing_.set_dim(name, value);
  stage_ = Stage::unprepared;
}

void Instance::set_shape(const Part& part, std::span<const int64_t> extents) {
  if (part.role == WEFT_OUTPUT || part.role == WEFT_DIM) {
    fail(ErrorCode::argument, {}, "the shape of ", part.subject(), " cannot be set");
  }
  if (sizing_.has_shape(part, extents)) return;
  if (part.role == WEFT_PARAM && program_->is_bound()) {
    fail(ErrorCode::argument, {}, part.subject(), " is bound, so its shape cannot change");
  }
  sizing_.check_shape(part, extents);
  sizing_.set_shape(part, extents);
  stage_ = Stage::unprepared;
  for (State& state : states_) {
    if (&state.part() == &part && !state.has_extents(extents)) state.clear();
  }
}

weft_array Instance::shape(const Part& part) {
  if (part.role == WEFT_DIM) fail(ErrorCode::argument, {}, part.subject(), " has no shape");
  return dense_array(nullptr, part.dtype, sizing_.extents(part));
}

void Instance::prepare() {
  if (stage_ != Stage::unprepared) return;
  const DimValues dims = sizing_.dims();
  if (!program_->is_bound()) {
    program_->plan(dims);
    return;
  }
  prove_if_strict();
  if (!dims_ || !std::equal(dims.begin(), dims.end(), dims_->begin())) change_sizes(dims);
  arrange_states();
  has_stepped_ = false;
  stage_ = Stage::prepared;
}

// Gives the states the memory that the plan expects, and notes how it moves after each step.
void Instance::arrange_states() {
  std::vector<State*> by_slot(slots_.size());
  for (State& state : states_) by_slot[state.part().slot] = &state;
  std::vector<bool> takes(slots_.size());
  handovers_.clear();
  for (const auto [head, taker] : plan_ ? plan_->handovers() : std::span<const tape::Handover>()) {
    handovers_.emplace_back(by_slot[head], by_slot[taker]);
    takes[taker] = true;
  }
  swapped_.clear();
  for (size_t index = 0; index < states_.size(); ++index) {
    State& state = sized_state(index);
    const size_t slot = state.part().slot;
    const bool swaps =
        is_updated(state) && !takes[slot] && !(plan_ && plan_->updates_in_place(slot));
    state.keep_spare(swaps);
    if (swaps) swapped_.push_back(&state);
  }
}

void Instance::change_sizes(DimValues dims) {
  const Settings& settings = definition().settings();
  SharedPlan plan = program_->plan(dims);
  if (plan && plan->workspace_bytes() > settings.limits.workspace_bytes) {
    fail(ErrorCode::limit, {}, "a run needs ", plan->workspace_bytes(),
         " bytes of workspace, and the limit is ", settings.limits.workspace_bytes);
  }
  dims_.reset();
  workspace_.reset();
  seconds_.clear();
  profiled_steps_ = 0;
  ports_ = Ports(definition(), dims);
  plan_ = std::move(plan);
  if (plan_) workspace_ = plan_->make_workspace(settings.allocator);
  if (profiling_) clear_profile();
  dims_.emplace(dims.begin(), dims.end());
}

void Instance::fail_steps(int64_t steps) {
  fail(ErrorCode::argument, {}, "a run has at least 1 step, not ", steps);
}

void Instance::connect(Arrays inputs, Arrays outputs) {
  if (stage_ == Stage::connected && ports_.follow(inputs, outputs, slots_)) return;
  program_->require_bound();
  definition().check_count(WEFT_INPUT, inputs.size());
  if (!outputs.empty()) definition().check_count(WEFT_OUTPUT, outputs.size());
  take_shapes(inputs);
  prepare();
  stage_ = Stage::prepared;
  for (State& state : states_) state.enforce_range();
  ports_.connect(inputs, outputs, states_, slots_);
  stage_ = Stage::connected;
}

// Shapes that do not agree with the other sizes leave no trace.
void Instance::take_shapes(Arrays inputs) {
  const std::span<const Part> parts = definition().parts(WEFT_INPUT);
  bool known = true;
  for (size_t index = 0; index < inputs.size(); ++index) {
    parts[index].check(inputs[index]);
    known = known && sizing_.has_shape(parts[index], extents_of(inputs[index]));
  }
  if (known) return;
  Sizing changed = sizing_;
  for (size_t index = 0; index < inputs.size(); ++index) {
    changed.set_shape(parts[index], extents_of(inputs[index]));
  }
  changed.dims();
  sizing_ = std::move(changed);
  stage_ = Stage::unprepared;
}

cpu::Outcome Instance::ask_reference(bool run) {
  try {
    (run ? reference::run : reference::check_faults)(definition().graph(), dims_.value(), slots_,
                                                     definition().settings().allocator, cancel_);
    return cpu::Outcome::done;
  } catch (const Error& error) {
    if (error.code == ErrorCode::cancelled) return cpu::Outcome::cancelled;
    if (error.code != ErrorCode::memory || run) throw;
    fail(ErrorCode::fault, {},
         "an index or an update is out of range, and there is too little memory to find which");
  }
}

// A plan knows only that it met a fault. The reference then finds the first, and throws it.
void Instance::throw_failure(cpu::Outcome outcome) {
  if (outcome == cpu::Outcome::fault) outcome = ask_reference(false);
  ensure(outcome == cpu::Outcome::cancelled, "a plan faults only where the reference does");
  cancel_ = false;
  fail(ErrorCode::cancelled, {}, "the run was cancelled");
}

// A state that is still zero follows the sizes. One that has been updated holds on to them.
void Instance::keep_updated_shapes() noexcept {
  for (const State& state : states_) {
    const weft_array array = state.array();
    if (is_updated(state)) sizing_.keep_shape(state.part(), extents_of(array));
  }
  has_stepped_ = true;
}

bool Instance::is_updated(const State& state) const {
  return definition().graph().declarations[state.part().slot].update.has_value();
}

State& Instance::state_at(size_t index) {
  definition().part(WEFT_STATE, index);
  return states_[index];
}

State& Instance::sized_state(size_t index) {
  State& state = state_at(index);
  if (stage_ != Stage::unprepared) return state;
  const Extents extents = sizing_.extents(state.part());
  if (!state.has_extents(extents)) state.make_zero(extents);
  return state;
}

void Instance::set_state(size_t index, const weft_array& value) {
  State& state = state_at(index);
  state.part().check(value);
  doubt_proof(state);
  const std::span<const int64_t> extents = extents_of(value);
  if (state.has_extents(extents)) {
    constexpr std::array<int64_t, max_rank> origin{};
    state.write(origin, value);
  } else {
    sizing_.check_shape(state.part(), extents);
    state.replace(value);
    stage_ = Stage::unprepared;
  }
  if (stage_ == Stage::unprepared) {
    sizing_.set_shape(state.part(), extents);
  } else {
    sizing_.keep_shape(state.part(), extents);
  }
}

void Instance::get_state(size_t index, const weft_array& destination) {
  const Part& part = state_at(index).part();
  part.check(destination);
  const weft_array value = sized_state(index).array();
  check_extents(destination, extents_of(value), part.subject());
  if (may_overlap_itself(destination) || may_overlap(value, destination)) {
    fail(ErrorCode::argument, {}, "the array for ", part.subject(),
         " overlaps itself or the state");
  }
  copy_array(value, destination);
}

void Instance::write_state(size_t index, const int64_t* origin, const weft_array& value) {
  state_at(index).part().check(value);
  if (origin == nullptr && value.rank > 0) fail(ErrorCode::argument, {}, "the origin is null");
  State& state = sized_state(index);
  doubt_proof(state);
  state.write({origin, static_cast<size_t>(value.rank)}, value);
  const weft_array whole = state.array();
  sizing_.keep_shape(state.part(), extents_of(whole));
}

void Instance::reset() {
  for (State& state : states_) {
    state.clear();
    sizing_.forget_shape(state.part());
  }
  for (const Part& input : definition().parts(WEFT_INPUT)) sizing_.forget_shape(input);
  stage_ = Stage::unprepared;
  steps_ = 0;
}

std::string Instance::explain(weft_format format) {
  const DimValues dims = sizing_.dims();
  const SharedPlan plan = stage_ == Stage::unprepared ? program_->plan(dims) : plan_;
  const cpu::Report report =
      plan ? plan->report()
           : cpu::Report{.engine = "reference", .note = "one operation at a time, with no kernels"};
  return explain_plan(
      {report, definition().graph().dims, dims, workers_->count(), definition().banded().sections},
      format);
}

void Instance::set_profiling(bool on) {
  if (on) clear_profile();
  profiling_ = on;
}

void Instance::clear_profile() {
  seconds_.assign(plan_ ? plan_->report().groups.size() : 0, 0);
  profiled_steps_ = 0;
}

std::string Instance::profile(weft_format format) const {
  const bool timed = plan_ && profiled_steps_ > 0;
  return explain_profile(timed ? plan_->report() : cpu::Report{}, seconds_, profiled_steps_,
                         format);
}

}  // namespace weft::runtime
