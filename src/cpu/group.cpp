#include "cpu/group.hpp"

#include <algorithm>

namespace weft::cpu {

using namespace tape;

GroupPlan::GroupPlan(const Tape& tape, const Group& group, const Machine& machine,
                     Routines& routines, ThreadNeeds& needs)
    : group(group), tile_count(group.tile_count()), scratch_(find_scratch(tape, group)) {
  needs.tile_scratch_bytes = std::max(needs.tile_scratch_bytes, group.scratch_bytes);
  needs.windows = std::max(needs.windows, scratch_.size());
  const auto lookaheads = plan_lookaheads(tape, group);
  for (const Member& member : group.members) {
    const Kernel& kernel = member.kernel;
    for (const Access& access : kernel.accesses) {
      streams = streams || (access.writes && tape.buffers[access.buffer].streaming);
    }
    KernelPlan& plan = kernels.emplace_back();
    if (kernel.kind == KernelKind::points) {
      const auto& points = plan.emplace<PointsPlan>(plan_points(
          tape, group, member, scratch_, lookaheads[kernels.size() - 1], machine, routines));
      needs.carry_bytes = std::max(needs.carry_bytes, points.carry_bytes);
      needs.ports = std::max(needs.ports, points.most_ports);
    } else if (kernel.kind == KernelKind::contraction) {
      const auto bytes =
          plan.emplace<ContractionPlan>(tape, kernel, scratch_, machine).scratch_bytes();
      needs.engine_scratch_bytes =
          std::max(needs.engine_scratch_bytes, static_cast<int64_t>(bytes));
    } else if (kernel.kind == KernelKind::put) {
      plan.emplace<PutPlan>(tape, kernel);
    } else if (kernel.kind == KernelKind::segment_sum) {
      const auto& sum = plan.emplace<SegmentSumPlan>(tape, group, scratch_);
      needs.partial_bytes = std::max(needs.partial_bytes, sum.partial_bytes());
      if (group.parallel && !sum.has_small_result()) {
        needs.tile_scratch_bytes = std::max(needs.tile_scratch_bytes, 2 * group.scratch_bytes);
      }
    }

    // A cyclic reach that would meet itself is the whole axis.
    const Extents window = member.window(group.tile);
    std::vector<Narrowed>& narrowed = narrowed_.emplace_back();
    for (size_t axis = 0; axis < member.reaches.size(); ++axis) {
      const Reach& reach = member.reaches[axis];
      if (reach.axis >= 0 && (!reach.cyclic || window[reach.axis] < kernel.box[reach.axis])) {
        narrowed.push_back({axis, reach});
      }
    }
  }
}

Bounds GroupPlan::tile_at(int64_t index) const {
  const Extents& box = group.root().box;
  Bounds tile;
  for (size_t axis = box.size(); axis-- > 0;) {
    const int64_t width = group.tile[axis];
    int64_t start = 0;
    if (width < box[axis]) {
      const int64_t count = (box[axis] + width - 1) / width;
      start = index % count * width;
      index /= count;
    }
    tile[axis] = {start, std::min(start + width, box[axis]) - 1};
  }
  return tile;
}

uint32_t GroupPlan::member_box(size_t member, const Bounds& tile, Bounds& box) const {
  const Extents& extents = group.members[member].kernel.box;
  for (size_t axis = 0; axis < extents.size(); ++axis) box[axis] = {0, extents[axis] - 1};
  uint32_t wrapped = 0;
  for (const auto& [tile_axis, reach] : narrowed_[member]) {
    const int64_t extent = extents[reach.axis];
    const Interval needed = reach.of(tile[tile_axis]);
    if (!reach.cyclic) {
      box[reach.axis] = intersect(needed, box[reach.axis]);
      continue;
    }
    const int64_t turns = floor_div(needed.lo, extent) * extent;
    box[reach.axis] = {needed.lo - turns, needed.hi - turns};
    if (box[reach.axis].hi >= extent) wrapped |= 1U << reach.axis;
  }
  return wrapped;
}

void GroupPlan::run_tile(const Bounds& tile, std::span<const micro::Compiled> compiled,
                         const Frame& frame) const {
  for_each_box(tile, frame, [&](const KernelPlan& kernel, std::span<const Interval> box) {
    if (const auto* points = std::get_if<PointsPlan>(&kernel)) {
      run_points(*points, compiled, box, frame);
    } else if (const auto* contraction = std::get_if<ContractionPlan>(&kernel)) {
      contraction->run(box, frame);
    }
  });
}

}  // namespace weft::cpu
