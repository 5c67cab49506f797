#include "tape/grouping.hpp"

#include <algorithm>
#include <unordered_set>

#include "tape/footprint.hpp"

namespace weft::tape {
namespace {

// These two keep the search linear in the kernels and their accesses.
constexpr size_t most_members = 32;
constexpr size_t most_weighed = size_t{1} << 16;  // streams, over all the tries to join one group

constexpr double negligible_ns = 500;  // below this, tiles have nothing to gain
// A small kernel gains nothing by joining, but lets the large ones before it follow.
constexpr double join_tolerance = 1.02;
// Where those write more than the caches hold, even a step in the cost must not keep them out.
constexpr double hoarding_tolerance = 1.25;
// A segment_sum with so many rows to each result is a histogram, whose ids are seldom sorted.
constexpr int64_t least_rows_per_bin = 64;

// Works from the last kernel to the first. Each may join the first group that reads its results:
// it then runs later than before, but still ahead of every reader.
class Grouper {
 public:
  Grouper(std::vector<Kernel> kernels, Table<BufferId, Buffer>& buffers, const Target& target)
      : buffers_(buffers), target_(target), traffic_(buffers.size()) {
    members_.reserve(kernels.size());
    profiles_.reserve(kernels.size());
    for (Kernel& kernel : kernels) {
      const size_t index = members_.size();
      members_.push_back({std::move(kernel)});
      profiles_.push_back(profile_of(members_.back().kernel, buffers));
      for (const Access& access : members_.back().kernel.accesses) {
        if (!access.writes) continue;
        Traffic& traffic = traffic_[access.buffer];
        traffic.shared_writer =
            traffic.writer != SIZE_MAX && (traffic.shared_writer || traffic.writer != index);
        traffic.writer = index;
      }
    }
  }

  std::vector<Group> run(bool fuse) {
    for (size_t index = members_.size(); index-- > 0;) {
      Member& member = members_[index];
      Open alone = start(index);
      const size_t reader = first_reader(member.kernel);
      if (reader != SIZE_MAX) {
        alone.stopped = fuse ? try_join(index, reader, alone.tiling.ns) : "fusion is off";
      }
      const bool joined = reader != SIZE_MAX && alone.stopped.empty();
      if (!joined) groups_.push_back(std::move(alone));
      note_reads(member, joined ? reader : groups_.size() - 1);
    }
    std::vector<Group> groups;
    groups.reserve(groups_.size());
    for (size_t i = groups_.size(); i-- > 0;) {
      Open& open = groups_[i];
      Group& group = groups.emplace_back(
          Group{{}, std::move(open.tiling.tile), open.tiling.parallel, 0, open.stopped});
      for (size_t part = open.candidate.parts.size(); part-- > 0;) {
        group.members.push_back(
            std::move(members_[open.candidate.parts[part].member - members_.data()]));
      }
      for (const BufferId buffer : open.candidate.internal)
        buffers_[buffer].storage = Storage::scratch;
    }
    return groups;
  }

 private:
  struct Open {
    Candidate candidate;
    Tiling tiling;
    std::string_view stopped;
    size_t weighed = 0;
  };
  struct Reading {
    size_t group;
    const Member* member;
    const Access* access;  // null for a guard
  };
  struct Traffic {
    size_t writer = SIZE_MAX;
    bool shared_writer = false;
    std::vector<Reading> readings;
  };

  Open start(size_t index) {
    Member& member = members_[index];
    const Kernel& kernel = member.kernel;
    Open open{{{{&member, &profiles_[index]}}, {}, Extents(kernel.box.size(), 1)}};
    for (size_t axis = 0; axis < kernel.box.size(); ++axis) {
      member.reaches.push_back({static_cast<int>(axis)});
    }
    if (kernel.fold) open.candidate.units[kernel.fold->axis] = kernel.fold->leaf();
    if (kernel.scan) open.candidate.units[kernel.scan->axis] = kernel.box[kernel.scan->axis];
    open.tiling = best_tiling(open.candidate, buffers_, target_);
    return open;
  }

  void note_reads(const Member& member, size_t group) {
    for (const Access& access : member.kernel.accesses) {
      if (access.buffer == BufferId::none || access.writes) continue;
      traffic_[access.buffer].readings.push_back({group, &member, &access});
    }
    if (member.kernel.when.guard != BufferId::none) {
      traffic_[member.kernel.when.guard].readings.push_back({group, &member, nullptr});
    }
  }

  size_t first_reader(const Kernel& kernel) const {
    size_t first = SIZE_MAX;
    for (const Access& access : kernel.accesses) {
      if (!access.writes) continue;
      for (const Reading& reading : traffic_[access.buffer].readings) {
        first = first == SIZE_MAX ? reading.group : std::max(first, reading.group);
      }
    }
    return first;
  }

  std::string_view obstacle(const Kernel& kernel, size_t group) const {
    const Candidate& candidate = groups_[group].candidate;
    const Kernel& root = candidate.parts[0].member->kernel;
    if (kernel.kind != KernelKind::points && kernel.kind != KernelKind::contraction) {
      return "it writes its rows in no known order";
    }
    if (root.kind == KernelKind::put || root.kind == KernelKind::loop)
      return "its reader needs all of it";
    if (kernel.when != root.when) return "its reader runs at another time";
    if (candidate.parts.size() == most_members || groups_[group].weighed > most_weighed) {
      return "its reader's group is full";
    }
    for (const Access& store : kernel.accesses) {
      if (!store.writes) continue;
      if (root.kind == KernelKind::segment_sum && store.buffer == root.accesses[1].buffer &&
          root.box[0] < least_rows_per_bin * root.row_count) {
        return "threads split a segment_sum by its ids";
      }
      bool whole = !traffic_[store.buffer].shared_writer;
      for (size_t axis = 0; axis < store.subscripts.size() && !store.per_leaf; ++axis) {
        const int own = store.subscripts[axis].at.only_axis();
        whole = whole && (own < 0 || kernel.box[own] == buffers_[store.buffer].extents[axis]);
      }
      if (!whole && !store.subscripts.empty()) return "it writes only a piece of an array";
    }
    return "";
  }

  // Whether the buffer would stay inside the group.
  bool is_internal(BufferId buffer, size_t group) const {
    const std::vector<Reading>& readings = traffic_[buffer].readings;
    return buffers_[buffer].storage == Storage::slab && !readings.empty() &&
           std::all_of(readings.begin(), readings.end(),
                       [&](const Reading& reading) { return reading.group == group; });
  }

  // The time to compute the intermediates, larger than the last cache, that the group reads from
  // earlier ones.
  double hoarded_ns(const Candidate& candidate) const {
    const std::unordered_set<BufferId> internal(candidate.internal.begin(),
                                                candidate.internal.end());
    double ns = 0;
    for (const Candidate::Part& part : candidate.parts) {
      for (const Profile::Stream& stream : part.profile->streams) {
        const Buffer& buffer = buffers_[stream.buffer];
        const double bytes = volume(buffer.extents) * byte_size(buffer.dtype);
        if (!stream.access->writes && buffer.storage == Storage::slab &&
            bytes > static_cast<double>(target_.l3_bytes) && !internal.contains(stream.buffer)) {
          const size_t writer = traffic_[stream.buffer].writer;
          ns += volume(members_[writer].kernel.box) * profiles_[writer].point_ns;
        }
      }
    }
    return ns;
  }

  static double most_tiles(const Candidate& candidate) {
    double tiles = volume(candidate.parts[0].member->kernel.box);
    for (const int64_t unit : candidate.units) tiles /= static_cast<double>(unit);
    return tiles;
  }

  // What the group's reads need of the kernel, along one tiled axis.
  Reach needed(const Kernel& kernel, size_t group, size_t axis) const {
    std::optional<Reach> all;
    std::vector<Read> reads;
    BufferId last = BufferId::none;
    for (const Access& store : kernel.accesses) {
      if (!store.writes || std::exchange(last, store.buffer) == store.buffer) continue;
      reads.clear();
      for (const Reading& reading : traffic_[store.buffer].readings) {
        if (reading.group != group) continue;
        reads.push_back({&reading.member->kernel, reading.access, reading.member->reaches[axis]});
      }
      if (reads.empty()) continue;
      const Reach one = writer_reach(kernel, store, buffer_reach(buffers_[store.buffer], reads));
      all = all ? hull(*all, one) : one;
    }
    return all.value_or(Reach{});
  }

  // Finds the member's reaches, and narrows the candidate's tiles to those that it allows.
  void reach_into(Candidate& candidate, Member& member, size_t group) const {
    const Kernel& kernel = member.kernel;
    bool leaves_group = false;  // such a buffer is written once, so tiles must not overlap in it
    bool raises = false;        // a check must see every point
    for (const Access& store : kernel.accesses) {
      if (!store.writes) continue;
      if (buffers_[store.buffer].storage == Storage::status) {
        raises = true;
      } else if (!is_internal(store.buffer, group)) {
        leaves_group = true;
      } else if (candidate.internal.empty() || candidate.internal.back() != store.buffer) {
        candidate.internal.push_back(store.buffer);
      }
    }
    const Extents& tiled = candidate.parts[0].member->kernel.box;
    member.reaches.clear();
    for (size_t axis = 0; axis < tiled.size(); ++axis) {
      int64_t& unit = candidate.units[axis];
      Reach reach = unit >= tiled[axis] ? Reach{} : needed(kernel, group, axis);
      if (leaves_group || raises) reach = covering(reach, kernel.box, tiled[axis]);
      const bool exact = partitions(reach, kernel.box, tiled[axis]);
      auto same_axis = [&](const Reach& other) { return other.axis == reach.axis; };
      if (std::any_of(member.reaches.begin(), member.reaches.end(), same_axis)) reach = {};
      if (kernel.fold && reach.axis == kernel.fold->axis) {
        // A tile may hold whole leaves, but those of a segment_sum start anywhere.
        if (exact && candidate.parts[0].member->kernel.kind != KernelKind::segment_sum) {
          unit = std::max(unit, kernel.fold->leaf());
        } else {
          reach = {};
        }
      }
      if (leaves_group && (!exact || reach.axis < 0)) {
        unit = tiled[axis];
        reach = {};
      }
      reach.on_grid = candidate.parts[0].member->kernel.kind != KernelKind::segment_sum;
      member.reaches.push_back(reach);
    }
  }

  // Returns why not, or nothing if it has joined.
  std::string_view try_join(size_t index, size_t group, double alone_ns) {
    Member& member = members_[index];
    Open& open = groups_[group];
    if (const auto why = obstacle(member.kernel, group); !why.empty()) return why;
    const bool forced = target_.tile_limit != 0;
    if (!forced && alone_ns + open.tiling.ns < negligible_ns)
      return "too small for tiles to matter";

    const std::vector<Reach> own = member.reaches;
    Candidate joined = open.candidate;
    reach_into(joined, member, group);
    joined.parts.push_back({&member, &profiles_[index]});
    for (const Candidate::Part& part : joined.parts) open.weighed += part.profile->streams.size();
    const bool follows = std::any_of(member.reaches.begin(), member.reaches.end(),
                                     [](const Reach& reach) { return reach.axis >= 0; });
    const double hoarded = hoarded_ns(joined);
    if (follows && hoarded > longest_tile_ns * most_tiles(joined)) {
      member.reaches = own;
      return "its producer could not follow it into tiles so large";
    }
    if (follows) {
      Tiling tiling = best_tiling(joined, buffers_, target_);
      const double tolerance =
          hoarded > 0 || hoarded_ns(open.candidate) > 0 ? hoarding_tolerance : join_tolerance;
      if (forced || tiling.ns <= (alone_ns + open.tiling.ns) * tolerance) {
        open.candidate = std::move(joined);
        open.tiling = std::move(tiling);
        return "";
      }
    }
    member.reaches = own;
    return follows
               ? "sharing tiles would cost more than the traffic that it saves"
               : "each tile of its reader needs all of it, or more than its own share of a result";
  }

  Table<BufferId, Buffer>& buffers_;
  const Target& target_;
  std::vector<Member> members_;
  std::vector<Profile> profiles_;
  Table<BufferId, Traffic> traffic_;
  std::vector<Open> groups_;  // the last to run comes first
};

}  // namespace

std::vector<Group> form_groups(std::vector<Kernel> kernels, Table<BufferId, Buffer>& buffers,
                               const Target& target, bool fuse) {
  return Grouper(std::move(kernels), buffers, target).run(fuse);
}

}  // namespace weft::tape
