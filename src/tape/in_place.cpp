#include "tape/in_place.hpp"

namespace weft::tape {

void put_in_place(Tape& tape, const Graph& graph) {
  struct Last {
    size_t put = SIZE_MAX;  // the group that makes the buffer by a put, in every run
    size_t read = 0;
  };
  Table<BufferId, Last> last(tape.buffers.size());
  for (size_t group = 0; group < tape.groups.size(); ++group) {
    for (const Member& member : tape.groups[group].members) {
      const Kernel& kernel = member.kernel;
      const bool puts = kernel.kind == KernelKind::put && kernel.when == Schedule{};
      for (const Access& access : kernel.accesses) {
        if (access.buffer == BufferId::none) continue;
        if (access.writes && puts) last[access.buffer].put = group;
        // A put reads its index and rows while it writes, which is after it has read its table.
        const bool early = puts && &access == kernel.accesses.data();
        if (!access.writes) last[access.buffer].read = 2 * group + (early ? 0 : 1);
      }
      if (kernel.when.guard != BufferId::none) last[kernel.when.guard].read = 2 * group + 1;
    }
  }

  std::vector<bool> is_given(graph.declarations.size());
  for (const Handover& handover : tape.handovers) is_given[handover.head] = true;

  for (const BufferId update : tape.buffers.ids()) {
    const size_t slot = tape.buffers[update].slot;
    if (tape.buffers[update].storage != Storage::slot || slot < next_slot(graph, 0) ||
        slot >= output_slot(graph, 0)) {
      continue;
    }
    const size_t state = slot - next_slot(graph, 0);
    if (is_given[state]) continue;
    std::vector<BufferId> chain;
    BufferId table = update;
    while (last[table].put != SIZE_MAX &&
           (table == update || tape.buffers[table].storage == Storage::slab)) {
      const size_t put = last[table].put;
      const BufferId source = tape.groups[put].root().accesses[0].buffer;
      if (last[source].read != 2 * put) break;
      chain.push_back(std::exchange(table, source));
    }
    if (tape.buffers[table].storage != Storage::slot ||
        tape.buffers[table].slot != value_slot(state))
      continue;
    for (const BufferId each : chain) {
      tape.buffers[each].storage = Storage::slot;
      tape.buffers[each].slot = value_slot(state);
    }
    tape.in_place.push_back(state);
  }
}

}  // namespace weft::tape
