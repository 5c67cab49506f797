#include <algorithm>
#include <cmath>
#include <map>

#include "base/hash.hpp"
#include "cpu/points.hpp"
#include "cpu/regions.hpp"
#include "micro/merge_gathers.hpp"
#include "tape/estimate.hpp"
#include "tape/specialise.hpp"

namespace weft::cpu {
namespace {

using namespace tape;
using micro::Code;
using micro::Value;

constexpr int64_t farthest_shared = int64_t{1} << 30;  // bytes between accesses of one port
constexpr int64_t least_stray_bytes = 512;             // any nearer seldom leaves the array's pages
constexpr double call_instructions = 40;
constexpr double row_instructions = 6;
constexpr int64_t longest_whole_row = 256;  // an engine gains nothing from knowing a longer one

// A port of the kernel, before any region has chosen its axes.
struct SharedPort {
  PortPlan plan;
  DType dtype = DType::i64;
  bool streaming = false;
  bool distant = false;
  int64_t choice_stride = 0;  // of a gather's index, in elements
  int32_t reach = 0;
  bool wide_index = false;

  int64_t unit() const { return plan.kind == PortPlan::Kind::memory ? byte_size(dtype) : 1; }
};

int64_t step_along(const Level& level, const SharedPort& port) {
  return level.axis < 0 ? 0 : port.plan.strides[level.last] / port.unit();
}

// Instructions for one vector of a port that steps this many elements between lanes, and has this
// many accesses to share its permutes.
double access_cost(int64_t step, int64_t accesses) {
  if (step >= -1 && step <= 1) return step == -1 ? 2 : static_cast<double>(step);
  if (step > 0 && step <= micro::longest_permuted_step && accesses >= step)
    return 2 + std::log2(static_cast<double>(step));
  return step > 0 && step <= 8 ? 2 * static_cast<double>(step) : 24;
}

// The axes of a member that every tile covers from end to end.
std::vector<bool> whole_axes(const Group& group, const Member& member) {
  const Extents& box = member.kernel.box;
  const Extents window = member.window(group.tile);
  std::vector<bool> whole(box.size(), true);
  for (size_t axis = 0; axis < member.reaches.size(); ++axis) {
    const Reach& reach = member.reaches[axis];
    if (reach.axis < 0 || (reach.cyclic && window[reach.axis] == box[reach.axis])) continue;
    const int64_t extent = group.root().box[axis];
    // Threads split a segment_sum where its ids change, whatever the tile.
    if (group.tile[axis] < extent || group.root().kind == KernelKind::segment_sum ||
        !reach.of({0, extent - 1}).contains(Interval{0, box[reach.axis] - 1})) {
      whole[reach.axis] = false;
    }
  }
  return whole;
}

class Planner {
 public:
  Planner(const Tape& tape, const Group& group, const Member& member,
          std::span<const Scratch> scratch, const Lookahead& lookahead)
      : tape_(tape),
        kernel_(member.kernel),
        window_(member.window(group.tile)),
        whole_(whole_axes(group, member)) {
    uses_.reserve(kernel_.accesses.size());
    for (const Access& access : kernel_.accesses) {
      uses_.push_back(share(access, scratch));
      ports_[uses_.back().port].distant =
          std::count(lookahead.own.begin(), lookahead.own.end(), access.buffer) != 0;
    }
    for (const Errand& errand : lookahead.errands) {
      errands_.push_back(share(*errand.access, scratch));
      errands_.back().displacement += errand.lead;
    }
  }

  PointsPlan run(const Machine& machine, Routines& routines) {
    PointsPlan plan{.fold = kernel_.fold, .rows_backward = kernel_.scan && kernel_.scan->reverse};
    std::optional<std::vector<micro::Op>> general;
    for (Region& region : cut_regions(kernel_, widest_element())) {
      if (region.general && !general) general = ops_within(whole_box(kernel_.box));
      micro::Routine routine{region.general ? *general : ops_within(region.box)};
      RegionPlan& planned = plan.regions.emplace_back(RegionPlan{std::move(region.box)});
      std::vector<const SharedPort*> ports = renumber_ports(routine.ops);
      choose_levels(planned, ports, routine.ops);
      add_errands(planned, ports, routine);
      const int64_t carry_bytes = describe_ports(planned, ports, routine);
      Staging staging(routine, most_points(planned, planned.rows), carry_bytes, machine);
      plan.carry_bytes = std::max(plan.carry_bytes, staging.end());
      if (!staging.empty()) planned.staging = std::move(staging);
      plan.most_ports = std::max(plan.most_ports, (planned.staging ? 2 : 1) * ports.size());
      std::vector<Walk> walks(ports.size());
      for (size_t port = 0; port < ports.size(); ++port) {
        const bool copied = routine.ports[port].step != step_along(planned.columns, *ports[port]);
        if (ports[port]->distant && !copied) walks[port] = walk_of(*ports[port]);
      }
      prefetch_along(routine, walks);
      if (!planned.staging) describe_whole_rows(planned, region.general, routine);
      planned.routine = routines.add(std::move(routine));
    }
    return plan;
  }

 private:
  struct Use {
    uint32_t port;
    int64_t displacement = 0;  // in elements
  };

  int widest_element() const {
    int bytes = 1;
    for (const SharedPort& port : ports_) bytes = std::max(bytes, static_cast<int>(port.unit()));
    return bytes;
  }

  // Accesses that walk a buffer in step share a port, and so a register.
  Use share(const Access& access, std::span<const Scratch> scratch) {
    SharedPort port;
    Affine at;
    if (access.buffer != BufferId::none) {
      const Buffer& buffer = tape_.buffers[access.buffer];
      at = element_offset(buffer, access);
      port.plan.locator = locate(tape_, scratch, access);
      port.plan.per_leaf = access.per_leaf;
      port.dtype = buffer.dtype;
      port.streaming = access.writes && buffer.streaming;
      port.choice_stride = at.steps[kernel_.box.size()];
      port.wide_index = buffer.bytes / byte_size(buffer.dtype) > INT32_MAX;
      if (access.domain.size() > kernel_.box.size() && port.choice_stride > 0 && !port.wide_index)
        port.reach = static_cast<int32_t>(access.domain.back().hi * port.choice_stride + 1);
    } else if (access.subscripts.empty()) {
      port.plan.kind = PortPlan::Kind::carry;
    } else {
      port.plan.kind = PortPlan::Kind::coordinate;
      at = access.subscripts[0].at;
    }
    for (size_t axis = 0; axis < kernel_.box.size(); ++axis) {
      port.plan.strides[axis] = at.steps[axis] * port.unit();
    }
    const auto fresh = static_cast<uint32_t>(ports_.size());
    if (access.buffer != BufferId::none && port.plan.locator.cycles.empty()) {
      const auto [known, added] =
          known_.try_emplace({access.buffer, access.writes, port.reach, at.steps}, fresh);
      const int64_t distance =
          added ? 0 : port.plan.locator.offset - ports_[known->second].plan.locator.offset;
      if (!added && std::abs(distance) < farthest_shared)
        return {known->second, distance / port.unit()};
    }
    ports_.push_back(std::move(port));
    return {fresh};
  }

  bool strays(const Access& access, const Box& box) const {
    const Buffer& buffer = tape_.buffers[access.buffer];
    if (buffer.storage == Storage::scratch) return false;
    const Interval reached = element_offset(buffer, access).range(box);
    const int64_t size = byte_size(buffer.dtype);
    return std::max(-reached.lo, reached.hi - buffer.bytes / size) >= least_stray_bytes / size;
  }

  std::vector<micro::Op> ops_within(const Box& box) const {
    return micro::merge_gathers(
        specialise(kernel_, box, [&](micro::Op& op, micro::Builder& builder) {
          if (op.code == Code::load && op.operands[0] != Value::none &&
              strays(kernel_.accesses[op.port], box)) {
            op.detail = micro::load_strays;
          }
          op.immediate += uses_[op.port].displacement;
          op.port = uses_[op.port].port;
          if (op.code != Code::gather) return;
          const SharedPort& port = ports_[op.port];
          Value& index = op.operands[0];
          if (port.wide_index) index = builder.convert(micro::Type::i64, index);
          index = builder.apply(Code::multiply, index,
                                builder.integer(builder.type_of(index), port.choice_stride));
        }));
  }

  std::vector<const SharedPort*> renumber_ports(std::vector<micro::Op>& ops) const {
    std::vector<const SharedPort*> used;
    std::vector<uint32_t> moved(ports_.size(), UINT32_MAX);
    for (micro::Op& op : ops) {
      if (!has_port(op.code)) continue;
      if (moved[op.port] == UINT32_MAX) {
        moved[op.port] = static_cast<uint32_t>(used.size());
        used.push_back(&ports_[op.port]);
      }
      op.port = moved[op.port];
    }
    return used;
  }

  bool is_serial(int axis) const {
    return (kernel_.scan && kernel_.scan->axis == axis) ||
           (kernel_.fold && kernel_.fold->axis == axis);
  }

  int64_t most_points(const RegionPlan& region, const Level& level) const {
    if (level.axis < 0) return 1;
    return std::min(length(region.box[level.axis]), window_[level.axis]) * level.inner;
  }

  std::vector<Level> merged_levels(const RegionPlan& region,
                                   std::span<const SharedPort* const> ports) const {
    std::vector<Level> levels;
    for (int axis = 0; axis < static_cast<int>(region.box.size()); ++axis) {
      const int64_t count = length(region.box[axis]);
      if (count == 1 && !is_serial(axis)) continue;
      const bool merges =
          !levels.empty() && !is_serial(axis) && !is_serial(levels.back().axis) && whole_[axis] &&
          std::all_of(ports.begin(), ports.end(), [&](const SharedPort* port) {
            return port->plan.strides[levels.back().last] == port->plan.strides[axis] * count;
          });
      if (merges) {
        levels.back().last = axis;
        levels.back().inner *= count;
      } else {
        levels.push_back({axis, axis});
      }
    }
    return levels;
  }

  // Instructions for each point, if vectors lie along `columns`.
  double cost_along(const RegionPlan& region, const Level& columns,
                    std::span<const SharedPort* const> ports,
                    std::span<const micro::Op> ops) const {
    double instructions = 0;
    int64_t lanes = 16;
    std::vector<int64_t> accesses(ports.size());
    for (const micro::Op& op : ops) {
      if (has_port(op.code)) ++accesses[op.port];
    }
    for (const micro::Op& op : ops) {
      if (is_wide(op.type)) lanes = 8;
      if (op.code != Code::load && op.code != Code::store && op.code != Code::fold) {
        instructions += cost_of(op);
        continue;
      }
      const SharedPort& port = *ports[op.port];
      const double cost =
          columns.axis < 0 ? 1 : access_cost(step_along(columns, port), accesses[op.port]);
      instructions += op.code == Code::fold ? 1 : op.code == Code::store ? 2 * cost : cost;
    }
    const int64_t count = most_points(region, columns);
    return (static_cast<double>(ceil_div(count, lanes)) * instructions + row_instructions) /
           static_cast<double>(count);
  }

  void choose_levels(RegionPlan& region, std::span<const SharedPort* const> ports,
                     std::span<const micro::Op> ops) const {
    region.outer = merged_levels(region, ports);
    auto take = [&](FunctionRef<double(const Level&)> cost) {
      auto best = region.outer.end();
      double least = cost({});
      for (auto level = region.outer.begin(); level != region.outer.end(); ++level) {
        if (const double tried = cost(*level); tried <= least) {  // ties go to the inner one
          best = level;
          least = tried;
        }
      }
      if (best == region.outer.end()) return Level{};
      const Level taken = *best;
      region.outer.erase(best);
      return taken;
    };
    auto serial = [&](const Level& level) { return is_serial(level.axis) ? 0.0 : 1.0; };
    const bool along_columns = kernel_.fold && kernel_.fold->lanes;
    const bool along_rows = !along_columns && (kernel_.fold || kernel_.scan);
    if (along_rows) region.rows = take(serial);
    region.columns = along_columns ? take(serial) : take([&](const Level& level) {
      return cost_along(region, level, ports, ops);
    });
    if (along_rows) return;
    // The innermost level keeps to memory order; another is worth it only to make calls long
    // enough, or to let a port be staged.
    const auto columns = static_cast<double>(most_points(region, region.columns));
    region.rows = take([&](const Level& level) {
      const double vectors =
          columns * static_cast<double>(most_points(region, level)) / vector_lanes;
      const auto transposed =
          std::count_if(ports.begin(), ports.end(), [&](const SharedPort* port) {
            return Staging::suits(step_along(region.columns, *port), step_along(level, *port));
          });
      return std::max(1.0, call_instructions / vectors) - static_cast<double>(transposed);
    });
  }

  Walk walk_of(const SharedPort& port) const {
    Walk walk;
    for (size_t axis = 0; axis < kernel_.box.size(); ++axis) {
      if (const int64_t stride = port.plan.strides[axis]; stride != 0)
        walk.emplace_back(std::abs(stride), kernel_.box[axis]);
    }
    std::sort(walk.rbegin(), walk.rend());
    return walk;
  }

  // These only hint, so they have no say in the levels.
  void add_errands(const RegionPlan& region, std::vector<const SharedPort*>& ports,
                   micro::Routine& routine) const {
    for (const Use& errand : errands_) {
      const SharedPort* port = &ports_[errand.port];
      if (!is_worth_prefetching({port->dtype, step_along(region.columns, *port)},
                                most_points(region, region.columns)))
        continue;
      const auto place =
          static_cast<uint32_t>(std::find(ports.begin(), ports.end(), port) - ports.begin());
      if (place == ports.size()) ports.push_back(port);
      routine.prefetches.push_back({place, errand.displacement});
    }
  }

  // Returns the bytes that the carries need.
  int64_t describe_ports(RegionPlan& region, std::span<const SharedPort* const> ports,
                         micro::Routine& routine) const {
    routine.max_columns = most_points(region, region.columns);
    if (kernel_.fold) {
      routine.fold_axis = kernel_.fold->lanes ? micro::FoldAxis::columns : micro::FoldAxis::rows;
    }
    const int64_t row_sign = kernel_.scan && kernel_.scan->reverse ? -1 : 1;
    int64_t carry_bytes = 0;
    for (const SharedPort* shared : ports) {
      PortPlan& plan = region.ports.emplace_back(shared->plan);
      micro::Port port{shared->dtype, step_along(region.columns, *shared),
                       row_sign * step_along(region.rows, *shared), shared->streaming,
                       shared->reach};
      if (plan.kind == PortPlan::Kind::carry || region.columns.axis < 0) port.step = 1;
      if (plan.kind == PortPlan::Kind::carry) {
        plan.locator.offset = carry_bytes;
        carry_bytes += (ceil_div(routine.max_columns * 8, 64) | 1) * 64;
      }
      routine.ports.push_back(port);
    }
    for (const micro::Op& op : routine.ops) {
      constexpr std::array dtypes{DType::boolean, DType::i32, DType::i64, DType::f32, DType::f64};
      if (op.code == Code::carry || op.code == Code::next) {
        routine.ports[op.port].dtype = dtypes[static_cast<size_t>(op.type)];
      }
    }
    return carry_bytes;
  }

  void describe_whole_rows(const RegionPlan& region, bool general, micro::Routine& routine) const {
    const Level& columns = region.columns;
    if (columns.axis < 0 || !whole_[columns.axis] || routine.max_columns > longest_whole_row)
      return;
    routine.whole_rows = true;
    // Borders that share a routine would each need their own.
    if (general && length(region.box[columns.axis]) < kernel_.box[columns.axis]) return;
    for (size_t port = 0; port < region.ports.size(); ++port) {
      const PortPlan& plan = region.ports[port];
      bool known = plan.kind == PortPlan::Kind::coordinate;
      int64_t start = 0;
      for (int axis = 0; known && axis < std::ssize(region.box); ++axis) {
        known = plan.strides[axis] == 0 || (axis >= columns.axis && axis <= columns.last);
        start += plan.strides[axis] * region.box[axis].lo;
      }
      if (known) routine.ports[port].start = start;
    }
  }

  const Tape& tape_;
  const Kernel& kernel_;
  Extents window_;
  std::vector<bool> whole_;
  std::vector<SharedPort> ports_;
  std::vector<Use> uses_;  // for each access
  std::vector<Use> errands_;
  std::map<std::tuple<BufferId, bool, int32_t, std::array<int64_t, max_axes>>, uint32_t> known_;
};

}  // namespace

size_t Routines::add(micro::Routine routine) {
  auto hash = static_cast<uint64_t>(routine.max_columns);
  for (const micro::Op& op : routine.ops) {
    hash = mix(hash, static_cast<uint64_t>(op.immediate) * 64 + static_cast<uint64_t>(op.code));
  }
  for (const micro::Port& port : routine.ports) {
    for (const int64_t field :
         {port.step, port.row_step, int64_t{port.reach}, port.start.value_or(0)}) {
      hash = mix(hash, static_cast<uint64_t>(field));
    }
  }
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    if (all[at->second] == routine) return at->second;
  }
  all.push_back(std::move(routine));
  return by_hash_.emplace(hash, all.size() - 1)->second;
}

PointsPlan plan_points(const Tape& tape, const Group& group, const Member& member,
                       std::span<const Scratch> scratch, const Lookahead& lookahead,
                       const Machine& machine, Routines& routines) {
  return Planner(tape, group, member, scratch, lookahead).run(machine, routines);
}

}  // namespace weft::cpu
