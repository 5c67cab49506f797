#include "cpu/plan.hpp"

#include <algorithm>

#include "cpu/report.hpp"
#include "cpu/workspace.hpp"
#include "tape/build.hpp"

namespace weft::cpu {
namespace {

tape::Target target_for(const Options& options) {
  const Machine machine = this_machine(options.isa);
  return {.threads = options.threads,
          .l1_bytes = machine.l1_bytes,
          .l2_bytes = machine.l2_bytes,
          .l3_bytes = machine.l3_bytes,
          .tile_limit = options.tile_limit,
          .hands_over = options.hands_over};
}

// Runs the fixed groups, and packs what contractions read of them and of the params.
void precompute(Executable& executable, std::span<const std::byte* const> params,
                Precomputed& precomputed, Workers& workers) {
  const tape::Tape& tape = executable.tape;
  executable.fixed = allocate_block(precomputed.allocator, tape.fixed_bytes);
  auto contracts = [](const GroupPlan& group) {
    return std::any_of(group.kernels.begin(), group.kernels.end(), [](const auto& kernel) {
      return std::holds_alternative<ContractionPlan>(kernel);
    });
  };
  if (executable.first_run_step == 0 &&
      std::none_of(executable.groups.begin(), executable.groups.end(), contracts)) {
    return;
  }
  Workspace workspace(executable, precomputed.allocator);
  for (const auto [buffer, slot] : executable.slot_buffers) {
    if (slot < params.size()) workspace.set_origin(buffer, params[slot]);
  }
  const std::atomic<bool> never = false;
  workspace.run(0, executable.first_run_step, workers, never, {});
  for (GroupPlan& group : executable.groups) {
    for (GroupPlan::KernelPlan& kernel : group.kernels) {
      auto* contraction = std::get_if<ContractionPlan>(&kernel);
      if (contraction == nullptr || group.group.root().when.fixed) continue;
      contraction->pack(tape, workspace.origins(), precomputed, workers);
    }
  }
}

}  // namespace

void WorkspaceDeleter::operator()(Workspace* workspace) const noexcept { delete workspace; }

Plan::Plan(const Graph& graph, DimValues dims, const Options& options,
           std::span<const std::byte* const> params,
           const std::shared_ptr<Precomputed>& precomputed, Workers& workers)
    : executable_(std::make_unique<Executable>(
          tape::build(graph, dims, params, target_for(options), options.fuse), options)) {
  if (!params.empty()) precompute(*executable_, params, *precomputed, workers);
}

Plan::~Plan() = default;

bool Plan::updates_in_place(size_t declaration) const {
  const std::vector<size_t>& in_place = executable_->tape.in_place;
  return std::find(in_place.begin(), in_place.end(), declaration) != in_place.end();
}

std::span<const tape::Handover> Plan::handovers() const { return executable_->tape.handovers; }

int64_t Plan::workspace_bytes() const { return executable_->workspace_bytes(); }

OwnedWorkspace Plan::make_workspace(const std::shared_ptr<Allocator>& allocator) const {
  return OwnedWorkspace(new Workspace(*executable_, allocator));
}

Outcome Plan::run(std::span<std::byte* const> slots, Workspace& workspace, Workers& workers,
                  const std::atomic<bool>& cancel, std::span<double> group_seconds) const {
  for (const auto [buffer, slot] : executable_->slot_buffers)
    workspace.set_origin(buffer, slots[slot]);
  return workspace.run(executable_->first_run_step, executable_->steps.size(), workers, cancel,
                       group_seconds);
}

Report Plan::report() const { return report_of(*executable_); }

}  // namespace weft::cpu
