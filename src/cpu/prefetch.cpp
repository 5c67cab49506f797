#include "cpu/prefetch.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/memory.hpp"
#include "tape/estimate.hpp"

namespace weft::cpu {
namespace {

// On Zen 4, heat3d and wave2d take a quarter less time with this lead than with none; half of it
// gains less.
constexpr int64_t longest_lead = 4096;
// What is on its way must fit the first cache. With 19 streams, a lattice Boltzmann step takes a
// quarter less time at 256 bytes each than at 4096.
constexpr int64_t all_leads = 8192;
constexpr int64_t shortest_lead = 256;
constexpr int64_t longest_prefetched_row = 16 << 10;
constexpr double largest_errand = 256 << 10;  // bytes of one buffer
constexpr int64_t longest_prefetched_step = 8;
// A tap this few bytes behind another finds its lines in a cache. Asking for them too crowds out
// the leader's prefetches: on Zen 5, heat3d takes a quarter longer.
constexpr int64_t farthest_follower = 1 << 20;
constexpr size_t most_leaders = 64;
constexpr size_t most_with_stores = 24;  // chemistry, with 48, takes 6% less time without theirs

// How many elements on from a point the routine will be, `lead_bytes` later.
int64_t lead_along(const micro::Port& port, int64_t columns, int64_t lead_bytes) {
  const int64_t size = byte_size(port.dtype);
  const int64_t row = columns * port.step;
  const bool rows_follow = port.row_step >= 0 && port.row_step <= row + row / 8;
  if (rows_follow || row * size > longest_prefetched_row) return lead_bytes / size;
  return port.row_step * tape::ceil_div(lead_bytes, row * size);
}

// Whether a tap reads mostly the lines that one so many bytes ahead has read. The next plane of a
// stencil does; the next of several fields, or the rows that a stride skips, do not.
bool follows(const Walk& walk, int64_t bytes) {
  if (bytes > farthest_follower) return false;
  for (const auto& [stride, count] : walk) {
    const int64_t steps = floor_div(2 * bytes + stride, 2 * stride);
    bytes -= std::clamp(steps, -count / 2, count / 2) * stride;
  }
  return std::abs(bytes) < static_cast<int64_t>(cache_line);
}

struct Tap {
  uint32_t port;
  int64_t position;
  bool stores;

  auto operator<=>(const Tap&) const = default;
};

// The taps that are the first to reach their lines.
std::vector<Tap> find_leaders(const micro::Routine& routine, std::span<const Walk> walks) {
  std::set<Tap, std::greater<>> taps;
  for (const micro::Op& op : routine.ops) {
    const bool stores = op.code == micro::Code::store;
    if ((stores || op.code == micro::Code::load) && !walks[op.port].empty() &&
        is_worth_prefetching(routine.ports[op.port], routine.max_columns)) {
      taps.insert({op.port, op.immediate, stores});
    }
  }
  std::vector<Tap> leaders;
  std::vector<Tap> lasts;  // behind each leader
  for (const Tap& tap : taps) {
    const int64_t size = byte_size(routine.ports[tap.port].dtype);
    const auto last = std::find_if(lasts.begin(), lasts.end(), [&](const Tap& ahead) {
      return ahead.port == tap.port &&
             follows(walks[tap.port], (ahead.position - tap.position) * size);
    });
    if (last != lasts.end()) {
      *last = tap;
    } else if (leaders.size() < most_leaders) {
      leaders.push_back(tap);
      lasts.push_back(tap);
    }
  }
  return leaders;
}

double work_of(const tape::Member& member, const Extents& tile) {
  double cost = 0;
  for (const micro::Op& op : member.kernel.ops) cost += tape::cost_of(op);
  return cost * tape::volume(member.window(tile));
}

// Whether the points of one, in any tile, are nearly those of the other.
bool walk_alike(const tape::Member& a, const tape::Member& b, const Extents& tile) {
  auto same_slope = [](const tape::Reach& x, const tape::Reach& y) {
    return x.axis == y.axis && x.scale == y.scale && x.divisor == y.divisor;
  };
  const Extents one = a.window(tile);
  const Extents other = b.window(tile);
  auto near = [](int64_t x, int64_t y) { return 2 * std::min(x, y) > std::max(x, y); };
  return std::equal(one.begin(), one.end(), other.begin(), other.end(), near) &&
         std::equal(a.reaches.begin(), a.reaches.end(), b.reaches.begin(), same_slope);
}

// In elements, or 0 if the access stays where it is.
int64_t step_to_next_tile(const tape::Buffer& buffer, const tape::Group& group,
                          const tape::Member& member, const tape::Access& access) {
  for (size_t axis = group.tile.size(); axis-- > 0;) {
    if (group.tile[axis] == group.root().box[axis]) continue;
    const tape::Reach& reach = member.reaches[axis];
    if (reach.axis < 0) break;
    return element_offset(buffer, access).steps[reach.axis] *
           (group.tile[axis] * reach.scale / reach.divisor);
  }
  return 0;
}

struct Stream {
  size_t member;
  const tape::Access* access;  // the one with the most points, and then the furthest on
};

// The first use of each distant buffer.
std::map<tape::BufferId, Stream> find_streams(const tape::Tape& tape, const tape::Group& group) {
  std::map<tape::BufferId, Stream> streams;
  for (size_t member = 0; member < group.members.size(); ++member) {
    for (const tape::Access& access : group.members[member].kernel.accesses) {
      if (access.buffer == tape::BufferId::none || !tape.buffers[access.buffer].distant) continue;
      auto rank = [&](const tape::Access& each) {
        return std::pair(tape::volume(each.domain),
                         element_offset(tape.buffers[each.buffer], each).offset);
      };
      Stream& known = streams.try_emplace(access.buffer, Stream{member, &access}).first->second;
      if (known.member == member && rank(access) > rank(*known.access)) known.access = &access;
    }
  }
  return streams;
}

}  // namespace

std::vector<Lookahead> plan_lookaheads(const tape::Tape& tape, const tape::Group& group) {
  const auto& members = group.members;
  std::vector<Lookahead> all(members.size());
  std::vector<double> work;
  for (const tape::Member& member : members) work.push_back(work_of(member, group.tile));
  std::vector<double> loads(members.size(), 1);  // one more than the streams that each one moves
  const auto streams = find_streams(tape, group);
  for (const auto& [buffer, stream] : streams)
    loads[stream.member] += stream.access->writes ? 1 : 0;

  for (const auto& [id, stream] : streams) {
    all[stream.member].own.push_back(id);
    const tape::Buffer& buffer = tape.buffers[id];
    const tape::Member& owner = members[stream.member];
    const int64_t step = step_to_next_tile(buffer, group, owner, *stream.access);
    const double bytes = tape::volume(owner.window(group.tile)) * byte_size(buffer.dtype);
    const bool gathers = stream.access->domain.size() > owner.kernel.box.size();
    if (stream.access->writes || gathers || step == 0 || bytes > largest_errand) continue;
    size_t best = stream.member;
    for (size_t other = 0; other < members.size(); ++other) {
      if (work[other] / loads[other] > work[best] / loads[best] &&
          walk_alike(owner, members[other], group.tile)) {
        best = other;
      }
    }
    loads[best] += 1;
    if (best != stream.member)
      all[best].errands.push_back({stream.access, best > stream.member ? step : 0});
  }
  return all;
}

bool is_worth_prefetching(const micro::Port& port, int64_t columns) {
  return !port.streaming && port.step >= 1 && port.step <= longest_prefetched_step && columns > 1;
}

void prefetch_along(micro::Routine& routine, std::span<const Walk> walks) {
  std::vector<Tap> leaders = find_leaders(routine, walks);
  if (leaders.size() > most_with_stores) std::erase_if(leaders, [](Tap tap) { return tap.stores; });
  for (const Tap& tap : leaders) {
    const int64_t share = tape::round_up(all_leads / std::ssize(leaders), cache_line);
    const int64_t lead = lead_along(routine.ports[tap.port], routine.max_columns,
                                    std::clamp(share, shortest_lead, longest_lead));
    routine.prefetches.push_back({tap.port, tap.position + lead});
  }
}

}  // namespace weft::cpu
