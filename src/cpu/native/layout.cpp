#include "cpu/native/layout.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <set>

#include "base/fold_order.hpp"
#include "base/memory.hpp"
#include "cpu/native/schedule.hpp"
#include "micro/scalar.hpp"

namespace weft::native {
namespace {

using namespace micro;

constexpr int most_copies = 4;
// Operations in one trip of a loop. A longer body has parallelism enough of its own, and more
// copies would only cost time to emit.
constexpr int trip_budget = 400;
// An unrolled row takes about as much code as the main, single and masked loops that it replaces.
constexpr int unrolled_budget = 1000;
constexpr int most_unrolled = 16;
// In cycles. The processor runs ahead of a shorter chain, into the next trip.
constexpr int longest_hidden_chain = 64;
// Lines that streaming stores may leave half written before they reach memory in pieces.
constexpr int most_open_lines = 8;

void find_facts(const Routine& routine, Layout& layout) {
  layout.facts.resize(routine.ops.size());
  for (size_t index = 0; index < routine.ops.size(); ++index) {
    const Op& op = routine.ops[index];
    Layout::Facts& facts = layout.facts[index];
    if (op.code >= Code::store && op.code <= Code::next) {
      facts.by_row = true;
      facts.by_column = routine.max_columns > 1;
    } else if (has_port(op.code) && op.code != Code::raise) {
      facts.by_row = routine.ports[op.port].row_step != 0;
      facts.by_column = routine.ports[op.port].step != 0;
    }
    for (const Value operand : op.operands) {
      if (operand == Value::none) continue;
      facts.by_row |= layout.facts[index_of(operand)].by_row;
      facts.by_column |= layout.facts[index_of(operand)].by_column;
    }
  }
  for (uint32_t index = routine.ops.size(); index-- > 0;) {
    const Op& op = routine.ops[index];
    if (layout.facts[index].uses == 0 && !has_effect(op.code)) continue;
    for (const Value operand : op.operands) {
      if (operand == Value::none) continue;
      ++layout.facts[index_of(operand)].uses;
      layout.facts[index_of(operand)].user = index;
    }
  }
}

// A wide value that is the same in every lane does not halve the lanes.
int choose_lanes(const Routine& routine, const Layout& layout, bool evex) {
  int lanes = evex ? 16 : 8;
  for (size_t index = 0; index < routine.ops.size(); ++index) {
    if (layout.facts[index].by_column && is_wide(routine.ops[index].type)) lanes = evex ? 8 : 4;
  }
  while (lanes > 4 && routine.max_columns <= lanes / 2) lanes /= 2;
  return lanes;
}

// Those of which so many columns fill less than a line. With no columns, that is all of them.
int count_streams(const Routine& routine, int columns = 0) {
  std::set<std::pair<uint32_t, int64_t>> streams;  // the elements of one step share their lines
  for (const Op& op : routine.ops) {
    if (op.code != Code::store) continue;
    const Port& port = routine.ports[op.port];
    const int in_line = static_cast<int>(cache_line) / byte_size(port.dtype);
    // Less than a line would reach memory in pieces.
    if (port.streaming && routine.max_columns >= in_line && columns < in_line)
      streams.emplace(op.port, op.immediate / std::max<int64_t>(1, std::abs(port.step)));
  }
  return static_cast<int>(streams.size());
}

// What the roots need among the `inner` operations. A carry in a register needs nothing.
std::vector<bool> needed_by(const Routine& routine, const std::vector<bool>& inner,
                            bool (*is_root)(Code), bool through_carries) {
  std::vector<bool> needed(inner.size());
  for (size_t index = inner.size(); index-- > 0;) {
    const Op& op = routine.ops[index];
    needed[index] = inner[index] && (needed[index] || is_root(op.code));
    if (!needed[index] || (op.code == Code::carry && !through_carries)) continue;
    for (const Value operand : op.operands) {
      if (operand != Value::none) needed[index_of(operand)] = true;
    }
  }
  return needed;
}

// Roughly in instructions. An access that is neither contiguous nor uniform may go lane by lane.
int64_t cost_of(const Routine& routine, const Layout& layout, const std::vector<bool>& chosen) {
  int64_t cost = 0;
  for (size_t index = 0; index < chosen.size(); ++index) {
    if (!chosen[index]) continue;
    const Op& op = routine.ops[index];
    const bool moves = op.code == Code::load || op.code == Code::store;
    const int64_t step = moves ? routine.ports[op.port].step : 0;
    cost += op.code == Code::gather || (step != 0 && step != 1) ? 2 * layout.lanes : 1;
  }
  return cost;
}

// Roughly in cycles: the longest chain of operations that each wait for the one before.
int64_t latency_of(const Routine& routine, const Layout& layout) {
  std::vector<int64_t> ready(routine.ops.size());
  int64_t longest = 0;
  for (const uint32_t index : layout.inner) {
    const Op& op = routine.ops[index];
    for (const Value operand : op.operands) {
      if (operand != Value::none) ready[index] = std::max(ready[index], ready[index_of(operand)]);
    }
    const bool slow = op.code == Code::divide || op.code == Code::sqrt || op.code == Code::lookup;
    ready[index] += slow ? 12 : is_float(op.type) && !has_port(op.code) ? 3 : 1;
    longest = std::max(longest, ready[index]);
  }
  return longest;
}

// With 16 registers few bodies fit twice, but spills often cost less than what copies save: waiting
// on one long chain, or coming back for the second half of a line that has since been evicted.
int copies_despite_spills(const Routine& routine, const Layout& layout, int64_t cost) {
  if (cost > 2 * trip_budget) return 1;
  const int64_t latency = latency_of(routine, layout);
  if (latency >= longest_hidden_chain && 4 * latency >= cost && cost <= trip_budget)
    return most_copies;
  const bool permutes = std::any_of(routine.ports.begin(), routine.ports.end(),
                                    [](const Port& port) { return std::abs(port.step) > 1; });
  return permutes ? 1 : 2;
}

void choose_copies(const Routine& routine, const Schedule& order, int64_t cost, bool evex,
                   Layout& layout) {
  int registers = evex ? 30 : 14;
  int per_copy = std::max(1, order.values + (evex ? 0 : order.masks));
  int ordered_vectors = 1;
  for (const uint32_t index : layout.folds) {
    const Op& fold = routine.ops[index];
    if (routine.fold_axis == FoldAxis::columns && is_ordered(fold)) {
      ordered_vectors = column_accumulators(routine, fold, layout);
      registers -= ordered_vectors;
    } else if (routine.fold_axis == FoldAxis::columns || layout.rows_inside) {
      ++per_copy;
    }
  }
  if (layout.rows_inside) per_copy += static_cast<int>(layout.carries.size());
  const int64_t affordable = trip_budget / std::max<int64_t>(1, cost);
  auto copies = std::min<int64_t>({most_copies, registers / per_copy, affordable});
  if (!evex && !layout.rows_inside && layout.unrolled == 0)
    copies = std::max<int64_t>(copies, copies_despite_spills(routine, layout, cost));
  copies = std::min(copies, routine.max_columns / layout.lanes);
  if (evex && order.masks > 0) copies = std::min<int64_t>(copies, 8 / order.masks);
  layout.copies = static_cast<int>(std::max<int64_t>(copies, 1));
  if (!layout.rows_inside)
    layout.copies = static_cast<int>(std::bit_floor(unsigned(layout.copies)));
  if (layout.narrowing.bytes != 0)
    layout.copies = std::max(layout.copies, layout.narrowing.parts());
  // A trip that meets each accumulator once needs no moves between them.
  layout.span = std::max(layout.copies, ordered_vectors <= affordable ? ordered_vectors : 1);
}

int count_unrolled(const Routine& routine, const Layout& layout, int64_t cost) {
  const int64_t columns = routine.max_columns;
  if (!routine.whole_rows || layout.streams || columns == 1 ||
      columns > int64_t{most_unrolled} * layout.lanes)
    return 0;
  const int vectors = (static_cast<int>(columns) + layout.lanes - 1) / layout.lanes;
  return vectors <= 2 || vectors * cost <= unrolled_budget ? vectors : 0;
}

// What follows from constants and from coordinates with a known start, such as the tests of a roll.
void find_known(const Routine& routine, Layout& layout) {
  layout.known.resize(routine.ops.size());
  for (size_t index = 0; index < routine.ops.size(); ++index) {
    const Op& op = routine.ops[index];
    std::vector<uint64_t>& values = layout.known[index];
    if (op.code == Code::coordinate) {
      const Port& port = routine.ports[op.port];
      if (!port.start || port.row_step != 0) continue;
      for (int64_t column = 0; column < routine.max_columns; ++column) {
        const auto position =
            static_cast<uint64_t>(*port.start + op.immediate + column * port.step);
        values.push_back(is_wide(op.type) ? position : position & UINT32_MAX);
      }
      continue;
    }
    auto is_known = [&](Value operand) {
      return operand == Value::none || !layout.known[index_of(operand)].empty();
    };
    if (has_port(op.code) || is_float(op.type) ||
        !std::all_of(op.operands.begin(), op.operands.end(), is_known))
      continue;
    const Type type =
        op.code == Code::constant ? op.type : routine.ops[index_of(op.operands[0])].type;
    for (int64_t column = 0; column < routine.max_columns; ++column) {
      auto at = [&](int which) {
        return op.operands[which] == Value::none
                   ? 0
                   : layout.known[index_of(op.operands[which])][column];
      };
      values.push_back(apply(op, type, at(0), at(1), at(2)));
    }
  }
}

// Takes from `inner` what is the same in every row, apart from loads that cost nothing where they
// are.
void hoist_per_column(const Routine& routine, Layout& layout, std::vector<bool>& inner) {
  std::vector<bool> hoisted(inner.size());
  for (size_t index = inner.size(); index-- > 0;) {
    const Op& op = routine.ops[index];
    const bool plain = op.code == Code::load && routine.ports[op.port].step == 1;
    hoisted[index] = inner[index] && !layout.facts[index].by_row && (hoisted[index] || !plain);
    if (!hoisted[index]) continue;
    inner[index] = false;
    for (const Value operand : op.operands) {
      if (operand != Value::none) hoisted[index_of(operand)] = true;
    }
  }
  layout.per_column = schedule(routine.ops, hoisted).order;
}

}  // namespace

bool has_rows(const Routine& routine) {
  return std::any_of(routine.ports.begin(), routine.ports.end(),
                     [](const Port& port) { return port.row_step != 0; });
}

int column_accumulators(const Routine& routine, const Op& fold, const Layout& layout) {
  if (!is_ordered(fold)) return std::min(layout.copies, 2);
  const auto lanes =
      std::bit_ceil(static_cast<uint64_t>(std::min(fold_lanes, routine.max_columns)));
  return std::max(1, static_cast<int>(lanes) / layout.lanes);
}

Layout lay_out(const Routine& routine, bool evex) {
  Layout layout;
  find_facts(routine, layout);
  layout.lanes = choose_lanes(routine, layout, evex);
  for (uint32_t index = 0; index < routine.ops.size(); ++index) {
    const Op& op = routine.ops[index];
    if (op.code == Code::fold) layout.folds.push_back(index);
    if (op.code == Code::carry && layout.facts[index].uses > 0) layout.carries.push_back(index);
    if (op.code == Code::next) layout.nexts.push_back(index);
  }
  layout.streams = count_streams(routine) > 0;
  const bool has_state = !layout.folds.empty() || !layout.nexts.empty();
  layout.rows_inside = routine.fold_axis != FoldAxis::columns &&
                       routine.max_columns <= layout.lanes * (has_state ? most_copies : 1);

  std::vector<bool> inner(routine.ops.size());
  for (uint32_t index = 0; index < routine.ops.size(); ++index) {
    const Layout::Facts& facts = layout.facts[index];
    if (facts.uses == 0 && !has_effect(routine.ops[index].code)) continue;
    inner[index] = layout.rows_inside ? facts.by_row : facts.by_column;
    if (!inner[index])
      (facts.by_row || facts.by_column ? layout.outer : layout.once).push_back(index);
  }
  if (layout.rows_inside && !layout.carries.empty()) {
    const auto seeds =
        needed_by(routine, inner, [](Code code) { return code == Code::carry; }, true);
    for (uint32_t index = 0; index < seeds.size(); ++index) {
      if (seeds[index]) layout.seeds.push_back(index);
    }
    inner = needed_by(routine, inner, has_effect, false);
  }
  const int64_t cost = cost_of(routine, layout, inner);
  if (!layout.rows_inside && cost <= int64_t{most_copies} * trip_budget)
    layout.narrowing = choose_narrowing(routine, inner, layout.lanes, evex);
  layout.unrolled = count_unrolled(routine, layout, cost);
  if (layout.unrolled != 0) {
    find_known(routine, layout);
    if (!layout.rows_inside && layout.narrowing.bytes == 0 && has_rows(routine))
      hoist_per_column(routine, layout, inner);
  }
  for (size_t index = 0; index < inner.size(); ++index) layout.facts[index].hoisted = !inner[index];
  Schedule order = schedule(routine.ops, inner);
  layout.inner = std::move(order.order);
  choose_copies(routine, order, cost_of(routine, layout, inner), evex, layout);
  if (layout.streams && count_streams(routine, layout.lanes * layout.copies) > most_open_lines)
    layout.streams = false;
  return layout;
}

}  // namespace weft::native
