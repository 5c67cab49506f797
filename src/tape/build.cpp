#include "tape/build.hpp"

#include <algorithm>

#include "tape/emit.hpp"
#include "tape/grouping.hpp"
#include "tape/handover.hpp"
#include "tape/in_place.hpp"
#include "tape/layout.hpp"
#include "tape/lower.hpp"

namespace weft::tape {
namespace {

// Moves the kernels that run once ahead of the rest, and keeps what the rest read of them.
void hoist_fixed(std::vector<Kernel>& kernels, Table<BufferId, Buffer>& buffers) {
  std::stable_partition(kernels.begin(), kernels.end(),
                        [](const Kernel& kernel) { return kernel.when.fixed; });
  Table<BufferId, bool> fixed(buffers.size(), false);
  auto keep = [&](BufferId buffer) {
    if (buffer != BufferId::none && fixed[buffer]) buffers[buffer].storage = Storage::fixed;
  };
  for (const Kernel& kernel : kernels) {
    for (const Access& access : kernel.accesses) {
      if (!kernel.when.fixed) {
        keep(access.buffer);
      } else if (access.writes) {
        fixed[access.buffer] = true;
      }
    }
    keep(kernel.when.guard);
  }
}

void find_loop_starts(Tape& tape) {
  for (size_t group = tape.groups.size(); group-- > 0;) {
    const Kernel& root = tape.groups[group].root();
    for (LoopId loop = root.closes != LoopId::none ? root.closes : root.when.loop;
         loop != LoopId::none; loop = tape.loops[loop].parent) {
      tape.loops[loop].first_group = group;
    }
  }
}

}  // namespace

Tape build(const Graph& graph, DimValues dims, std::span<const std::byte* const> params,
           const Target& target, bool fuse) {
  return build(graph, dims, params, target, fuse,
               [&](std::vector<Kernel> kernels, Table<BufferId, Buffer>& buffers) {
                 return form_groups(std::move(kernels), buffers, target, fuse);
               });
}

Tape build(const Graph& graph, DimValues dims, std::span<const std::byte* const> params,
           const Target& target, bool fuse, Grouping grouping) {
  Flow flow = lower(graph, dims, analyze_ranges(graph, dims, params, States::anything),
                    Folds::in_leaves, target.on_cpu);
  auto handovers = target.hands_over ? take_handovers(flow, graph) : std::vector<Handover>();
  std::vector<Kernel> kernels = emit(flow, place(flow, fuse));
  Tape tape{.buffers = std::move(flow.buffers),
            .loops = std::move(flow.loops),
            .handovers = std::move(handovers)};
  hoist_fixed(kernels, tape.buffers);
  tape.groups = grouping(std::move(kernels), tape.buffers);
  find_loop_starts(tape);
  put_in_place(tape, graph);
  lay_out(tape, target);
  return tape;
}

}  // namespace weft::tape
