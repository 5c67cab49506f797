#include "cuda/row_plan.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "cuda/grouping.hpp"

namespace weft::cuda {
namespace {

using namespace tape;
using micro::Code;

// Registers of a thread for stripes, between any two members: two rows of a full leaf of f32.
constexpr int64_t stripe_budget = 64;
constexpr int64_t value_budget = 32;  // and for values of which a row has one

// Decides where each value of a row lives: in registers, or else in shared or global memory.
class Router {
 public:
  Router(const Tape& tape, std::span<const BufferId> own, RowPlan& plan)
      : tape_(tape), own_(own), plan_(plan), column_(plan.packing().axis) {}

  void run() {
    for (size_t member = 0; member < plan_.members.size(); ++member) find_repeats(member);
    keep_within_budget();
    auto uses = uses_by_buffer();
    for (const BufferId buffer : own_) place_private(buffer, uses[buffer]);
    place_barriers();
  }

 private:
  using Key = std::tuple<BufferId, int64_t, std::array<int64_t, max_axes>, int64_t>;

  // Holds for now whatever could be held, and routes later loads of the same elements to it.
  void find_repeats(size_t index) {
    RowMember& member = plan_.members[index];
    const RowChoice& choice = plan_.choice;
    for (const micro::Op& op : member.kernel->ops) {
      if (op.code != Code::load && op.code != Code::store && op.code != Code::fold) continue;
      const Port& port = member.ports[op.port];
      Affine at = port.at;
      if (op.code == Code::fold) {
        if (member.leaves > 1 || choice.warps > 1) continue;  // only its own team has the result
        at.steps[column_] = 0;
      }
      const bool striped = at.steps[column_] != 0;
      if (striped && (choice.unroll != 0 || choice.split)) continue;
      const bool loads = op.code == Code::load;
      const Key key{port.buffer, at.offset, at.steps, striped ? member.columns : 0};
      if (const auto found = known_.find(key); found != known_.end()) {
        if (held_[found->second].member == index) continue;
        member.routes[op.port].held = found->second;
        held_[found->second].last_member = index;
      } else if (!loads || (at.steps[column_] == 1 && op.operands[0] == micro::Value::none)) {
        member.routes[op.port].held = known_[key] = static_cast<int>(held_.size());
        held_.push_back({index, op.port, striped, loads});
      }
    }
  }

  // What was computed comes before what could be loaded again.
  void keep_within_budget() {
    // After each member.
    std::vector<int64_t> for_stripes(plan_.members.size());
    std::vector<int64_t> for_values(plan_.members.size());
    std::vector<int> kept(held_.size(), -1);
    for (const bool loaded : {false, true}) {
      for (size_t i = 0; i < held_.size(); ++i) {
        const Held& held = held_[i];
        if (held.loaded != loaded || held.last_member == 0) continue;
        std::vector<int64_t>& used = held.striped ? for_stripes : for_values;
        const int64_t budget = held.striped ? stripe_budget : value_budget;
        const std::span life(&used[held.member], held.last_member - held.member);
        const int64_t registers = plan_.registers_of(held);
        if (*std::max_element(life.begin(), life.end()) + registers > budget) continue;
        for (int64_t& each : life) each += registers;
        kept[i] = static_cast<int>(plan_.held.size());
        plan_.held.push_back(held);
      }
    }
    for (size_t index = 0; index < plan_.members.size(); ++index) {
      for (Route& route : plan_.members[index].routes) {
        if (route.held >= 0) route.held = kept[route.held];
        if (route.held >= 0) route.in_memory = plan_.held[route.held].member == index;
      }
    }
  }

  struct Use {
    const Access* access;
    Port* port;
    Route* route;
  };

  std::map<BufferId, std::vector<Use>> uses_by_buffer() const {
    std::map<BufferId, std::vector<Use>> uses;
    for (RowMember& member : plan_.members) {
      for (size_t i = 0; i < member.ports.size(); ++i) {
        uses[member.ports[i].buffer].push_back(
            {&member.kernel->accesses[i], &member.ports[i], &member.routes[i]});
      }
    }
    return uses;
  }

  void place_private(BufferId id, const std::vector<Use>& uses) {
    if (std::none_of(uses.begin(), uses.end(),
                     [](const Use& use) { return !use.access->writes && use.route->in_memory; })) {
      for (const Use& use : uses) use.route->in_memory = false;
      plan_.unstored.push_back(id);
      return;
    }
    // A row's part of the buffer: the axes that the row does not index.
    Extents part = tape_.buffers[id].extents;
    const std::vector<Subscript>& written = uses[0].access->subscripts;
    auto is_row = [&](size_t axis) {
      const int own = written[axis].at.only_axis();
      return own >= 0 && own < column_;
    };
    for (size_t axis = 0; axis < part.size(); ++axis) part[axis] = is_row(axis) ? 1 : part[axis];
    const int64_t bytes =
        round_up(element_count(part) * byte_size(tape_.buffers[id].dtype), pack_bytes);
    // So much that the rows of one warp always fit.
    const int64_t room = most_shared_bytes / (warp_size / plan_.choice.lanes);
    if (plan_.shared_row_bytes + bytes > room) return;
    const Extents strides = dense_strides(part);
    for (const Use& use : uses) {
      Affine at;
      for (size_t axis = 0; axis < part.size(); ++axis) {
        if (!is_row(axis)) at.add(use.access->subscripts[axis].at, strides[axis]);
      }
      const size_t axes = use.port->choice == 0 ? max_axes : use.access->domain.size() - 1;
      if (axes < max_axes) use.port->choice = std::exchange(at.steps[axes], 0);
      use.port->at = at;
      use.port->size = element_count(part);
      use.route->shared = static_cast<int>(plan_.shared.size());
    }
    plan_.shared.push_back({id, plan_.shared_row_bytes});
    plan_.shared_row_bytes += bytes;
    plan_.unstored.push_back(id);
  }

  void place_barriers() {
    std::set<BufferId> written;  // since the last barrier
    for (RowMember& member : plan_.members) {
      const std::vector<Access>& accesses = member.kernel->accesses;
      for (size_t i = 0; i < accesses.size(); ++i) {
        if (!accesses[i].writes && member.routes[i].in_memory &&
            written.contains(accesses[i].buffer))
          member.barrier = true;
      }
      if (member.barrier) written.clear();
      for (const Access& access : accesses) {
        if (access.writes) written.insert(access.buffer);
      }
    }
  }

  const Tape& tape_;
  std::span<const BufferId> own_;
  RowPlan& plan_;
  int column_;
  std::vector<Held> held_;
  std::map<Key, int> known_;
};

}  // namespace

int64_t step_width(int64_t columns) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::min(columns, fold_lanes))));
}

int64_t RowPlan::units() const {
  return element_count(row_extents) * (choice.split ? members[0].leaves : 1);
}

FoldMethod RowPlan::method(const micro::Op& fold, bool fast) const {
  const auto kind = static_cast<micro::Fold>(fold.detail);
  const bool ordered =
      is_float(fold.type) && (kind == micro::Fold::sum || kind == micro::Fold::product);
  return !ordered || fast ? FoldMethod::freely
         : crews() == 1   ? FoldMethod::by_halves
                          : FoldMethod::by_relay;
}

// A compiler may give each element of a narrow pack a register of its own.
int64_t RowPlan::registers_of(const Held& values) const {
  const RowMember& member = members[values.member];
  const int64_t each = byte_size(member.ports[values.port].dtype) == 8 ? 2 : 1;
  return each * (values.striped ? member.rounds * member.steps * choice.pack : 1);
}

RowPlan lay_rows(const Tape& tape, const Group& group, std::span<const BufferId> own,
                 RowChoice choice) {
  const size_t axes = row_axes(group).value();
  RowPlan plan{choice, group.root().box};
  plan.row_extents.resize(axes);
  for (const Member& member : group.members) {
    const Kernel& kernel = member.kernel;
    const int64_t columns = kernel.box.size() > axes ? kernel.box.back() : 0;
    plan.members.push_back({&kernel, ports_of(tape, kernel),
                            std::vector<Route>(kernel.accesses.size()), columns,
                            ceil_div(columns, lane_leaf)});
    plan.width = std::max(plan.width, step_width(columns));
  }
  for (RowMember& member : plan.members) {
    member.rounds = choice.split ? 1 : ceil_div(member.leaves, choice.warps);
    member.steps = ceil_div(std::min(member.columns, lane_leaf), plan.width * plan.crews());
  }
  Router(tape, own, plan).run();
  return plan;
}

}  // namespace weft::cuda
