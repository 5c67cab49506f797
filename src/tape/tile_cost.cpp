#include "tape/tile_cost.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "tape/estimate.hpp"
#include "tape/specialise.hpp"

namespace weft::tape {
namespace {

// Times on one core, in nanoseconds, from the workloads in bench/ on an AVX-512 machine. Only their
// ratios matter.
constexpr double instruction_ns = 0.15;  // on a vector of `vector_bytes`
constexpr double vector_bytes = 64;
constexpr double scatter_ns = 1;
constexpr double call_ns = 50;  // finding a kernel's window and calling it
constexpr double contraction_call_ns = 150;
// What a call of a contraction costs in ragged register tiles and in reading its columns again.
constexpr double contraction_extra_rows = 2;
constexpr double transposed_slowdown = 1.5;
constexpr double lanes_in_flight = 24;  // with fewer, each step waits for the one before
constexpr double row_ns = 2;
constexpr double stream_ns = 40;      // until prefetches get ahead of a tile in an array
constexpr double run_ns = 10;         // for each further run of memory
constexpr double dispatch_ns = 4000;  // waking the workers, and waiting for the last
constexpr double l1_byte_ns = 0.004;
constexpr double l2_byte_ns = 0.007;
constexpr double l3_byte_ns = 0.02;
constexpr double memory_byte_ns = 0.045;
constexpr double pack_byte_ns = 0.03;

// Workspace past the last cache also costs page faults, and memory that the host may not have. At
// this price, a square of scores is never worth holding whole.
constexpr double hoarded_byte_ns = 0.5;

constexpr double long_tile_surcharge = 0.1;  // for each doubling past `longest_tile_ns`

constexpr double least_cut_volume = 1024;  // points; a smaller box is mostly border

constexpr int64_t vector_unit = 16;
// Multiples of the register tiles of src/cpu/matmul.
constexpr int64_t contraction_column_unit = 64;
constexpr int64_t contraction_row_unit = 6;

double byte_ns(double working_set, const Target& target) {
  if (working_set <= 0.7 * static_cast<double>(target.l1_bytes)) return l1_byte_ns;
  const double held = 0.5 * static_cast<double>(target.l2_bytes) / working_set;
  if (held >= 1) return l2_byte_ns;
  const double shared = 0.5 * static_cast<double>(target.l3_bytes) / target.threads;
  return working_set <= shared ? std::lerp(l3_byte_ns, l2_byte_ns, held) : memory_byte_ns;
}

bool same_steps(const Access& a, const Access& b) {
  return std::equal(a.subscripts.begin(), a.subscripts.end(), b.subscripts.begin(),
                    b.subscripts.end(), [](const Subscript& x, const Subscript& y) {
                      return x.axes == y.axes && x.at.steps == y.at.steps;
                    });
}

void add_stream(Profile& profile, const Kernel& kernel, const Access& access) {
  Box origin = access.domain;
  std::fill_n(origin.begin(), kernel.box.size(), Interval{});
  Profile::Stream stream{access.buffer, &access};
  for (size_t i = 0; i < access.subscripts.size(); ++i) {
    stream.offsets[i] = access.subscripts[i].at.range(origin);
  }
  // Accesses to one buffer are made together, so its streams are at the end.
  for (auto known = profile.streams.rbegin();
       known != profile.streams.rend() && known->buffer == access.buffer; ++known) {
    if (!same_steps(*known->access, access)) continue;
    for (size_t i = 0; i < access.subscripts.size(); ++i) {
      known->offsets[i] = hull(known->offsets[i], stream.offsets[i]);
    }
    ++known->taps;
    return;
  }
  profile.streams.push_back(stream);
}

double point_ns(std::span<const micro::Op> ops) {
  double instructions = 0;
  double lane_bytes = 4;
  for (const micro::Op& op : ops) {
    instructions += cost_of(op);
    if (is_wide(op.type)) lane_bytes = 8;
  }
  return instructions * instruction_ns * lane_bytes / vector_bytes;
}

// Most of a stencil's operations choose between pieces, and only its borders run those.
double mean_point_ns(const Kernel& kernel) {
  auto is_test = [&](const micro::Op& op) { return tested_index(kernel, op).has_value(); };
  if (volume(kernel.box) < least_cut_volume ||
      std::none_of(kernel.ops.begin(), kernel.ops.end(), is_test))
    return point_ns(kernel.ops);
  Box middle;
  for (const int64_t extent : kernel.box) middle.push_back({extent / 2, extent / 2});
  const double inside = point_ns(specialise(kernel, middle, [](micro::Op&, micro::Builder&) {}));
  const double border = std::min(1.0, vector_lanes / static_cast<double>(kernel.box.back()));
  return std::lerp(inside, point_ns(kernel.ops), border);
}

double point_ns(const Kernel& kernel, const Table<BufferId, Buffer>& buffers) {
  if (kernel.kind == KernelKind::points) return mean_point_ns(kernel);
  if (kernel.kind == KernelKind::loop) return 0;
  const double inner = volume(kernel.accesses[0].domain) / volume(kernel.box);
  const double bytes = byte_size(buffers[kernel.accesses[0].buffer].dtype);
  const double vector_ns = inner * instruction_ns * bytes / vector_bytes;
  return kernel.kind == KernelKind::contraction ? vector_ns : scatter_ns + 3 * vector_ns;
}

// A scan or a fold with little beside it may take its vectors across a leading axis.
double slowdown(const Kernel& kernel, const Extents& window) {
  const double idle = idle_lanes(kernel.box, kernel.scan, kernel.fold);
  const int leading = longest_leading_axis(kernel.box, kernel.scan, kernel.fold);
  if (leading < 0) return idle;
  return std::min(idle,
                  transposed_slowdown + lanes_in_flight / static_cast<double>(window[leading]));
}

struct Footprint {
  double bytes = 0;
  double runs = 0;  // separate stretches of memory
};

Footprint footprint_of(const Profile::Stream& stream, const Buffer& buffer, const Kernel& kernel,
                       const Extents& window) {
  double elements = 1;
  double runs = 1;
  bool contiguous = true;
  size_t axis = buffer.extents.size();
  for (size_t i = stream.access->subscripts.size(); i-- > 0;) {
    const Subscript& subscript = stream.access->subscripts[i];
    int64_t extent = 1;
    for (int covered = 0; covered < subscript.axes; ++covered) extent *= buffer.extents[--axis];
    std::array<std::pair<int64_t, int64_t>, max_axes> walks;  // each a step and a count
    size_t count = 0;
    for (size_t each = 0; each < window.size(); ++each) {
      if (subscript.at.steps[each] == 0) continue;
      int64_t points = window[each];
      if (stream.access->per_leaf && kernel.fold && static_cast<int>(each) == kernel.fold->axis) {
        points = ceil_div(points, kernel.fold->leaf());
      }
      walks[count++] = {std::abs(subscript.at.steps[each]), points};
    }
    std::sort(walks.begin(), walks.begin() + count);
    // A reshaped array's subscript leaves gaps, between rows that are long enough to skip.
    int64_t width = length(stream.offsets[i]);
    double pieces = 1;
    for (const auto& [step, points] : std::span(walks).first(count)) {
      if (step <= width + vector_unit && pieces == 1) {
        width += step * (points - 1);
      } else {
        pieces *= static_cast<double>(points);
      }
    }
    const double touched =
        std::min(static_cast<double>(width) * pieces, static_cast<double>(extent));
    elements *= touched;
    runs *= contiguous ? pieces : touched;
    contiguous = contiguous && width >= extent;
  }
  return {elements * byte_size(buffer.dtype), runs};
}

bool moves_along(const Access& access, size_t axis) {
  return std::any_of(access.subscripts.begin(), access.subscripts.end(),
                     [&](const Subscript& subscript) { return subscript.at.steps[axis] != 0; });
}

// The axes of a contraction that belong only to the operand without the last one.
uint32_t row_axes(const Kernel& kernel) {
  const size_t columns =
      kernel.box.empty() || moves_along(kernel.accesses[1], kernel.box.size() - 1) ? 1 : 0;
  uint32_t axes = 0;
  for (size_t axis = 0; axis < kernel.box.size(); ++axis) {
    if (kernel.box[axis] > 1 && !moves_along(kernel.accesses[columns], axis)) axes |= 1U << axis;
  }
  return axes;
}

// One call takes the innermost row axis that the window cuts, and the whole ones after it.
double rows_in_a_call(const Kernel& kernel, uint32_t axes, const Extents& window) {
  double rows = 1;
  for (size_t axis = window.size(); axis-- > 0;) {
    if ((axes >> axis & 1) == 0) continue;
    rows *= static_cast<double>(window[axis]);
    if (window[axis] < kernel.box[axis]) break;
  }
  return rows;
}

class Model {
 public:
  Model(const Candidate& group, const Table<BufferId, Buffer>& buffers, const Target& target)
      : group_(group), buffers_(buffers), target_(target), box_(group.parts[0].member->kernel.box) {
    std::unordered_map<BufferId, size_t> places;
    for (const Candidate::Part& part : group.parts) {
      for (const Profile::Stream& stream : part.profile->streams) {
        const auto [place, fresh] = places.try_emplace(stream.buffer, uses_.size());
        if (fresh) uses_.push_back({stream.buffer});
        slots_.push_back(place->second);
      }
    }
    for (const BufferId buffer : group.internal) {
      const auto place = places.find(buffer);
      if (place != places.end()) uses_[place->second].internal = true;
    }
  }

  Tiling time(const Extents& tile) {
    double tiles = 1;
    double filled = 1;  // ragged tiles count for their share
    for (size_t axis = 0; axis < tile.size(); ++axis) {
      tiles *= static_cast<double>(ceil_div(box_[axis], tile[axis]));
      filled *= static_cast<double>(box_[axis]) / static_cast<double>(tile[axis]);
    }
    for (Use& use : uses_) use = {use.buffer, use.internal};
    double each = 0;
    double serial = 0;
    const size_t* slot = slots_.data();
    for (const Candidate::Part& part : group_.parts) {
      serial += tiles * part.profile->tile_ns;
      each += arithmetic(part, part.member->window(tile), slot);
    }
    each += traffic(filled);
    if (each > longest_tile_ns) each *= 1 + long_tile_surcharge * std::log2(each / longest_tile_ns);
    serial += filled * each;

    const double threads = std::min<double>(target_.threads, tiles);
    const double rounds = std::ceil(tiles / threads);
    // Half a tile stands for threads that start late or run slowly.
    const double parallel =
        std::max(serial / threads, rounds * serial / tiles) + 0.25 * serial / tiles + dispatch_ns;
    const bool use_threads = threads > 1 && parallel < serial;
    return {tile, use_threads, use_threads ? parallel : serial};
  }

 private:
  // What one tile does with one buffer.
  struct Use {
    BufferId buffer;
    bool internal = false;
    Footprint largest;
    double touched = 0;     // bytes, over all kernels and taps
    bool resident = false;  // it counts in the working set: a contraction streams its own operands
  };

  double arithmetic(const Candidate::Part& part, const Extents& window, const size_t*& slot) {
    const Kernel& kernel = part.member->kernel;
    const bool contracts = kernel.kind == KernelKind::contraction;
    double ns = volume(window) * part.profile->point_ns * slowdown(kernel, window);
    if (contracts)
      ns *= 1 + contraction_extra_rows / rows_in_a_call(kernel, part.profile->row_axes, window);
    if (!window.empty() && window.back() < kernel.box.back()) {
      const auto columns = static_cast<double>(window.back());
      ns *= static_cast<double>(round_up(window.back(), vector_unit)) / columns;
      ns += volume(window) / columns * row_ns;
    }
    for (const Profile::Stream& stream : part.profile->streams) {
      const Buffer& buffer = buffers_[stream.buffer];
      const Footprint footprint = footprint_of(stream, buffer, kernel, window);
      Use& use = uses_[*slot++];
      if (footprint.bytes > use.largest.bytes) use.largest = footprint;
      use.touched += footprint.bytes * std::min(stream.taps, 2);
      use.resident = use.resident || !contracts || use.internal;
      if (contracts && !stream.access->writes && !buffer.same_in_each_run()) {
        ns += footprint.bytes * pack_byte_ns / 2;  // one of the two operands is packed
      }
    }
    return ns;
  }

  double traffic(double tiles) const {
    double working_set = 0;
    for (const Use& use : uses_) working_set += use.resident ? use.largest.bytes : 0;
    const double near = byte_ns(working_set, target_);
    auto hoarding = [&](double bytes) {
      const auto cache = static_cast<double>(target_.l3_bytes);
      return bytes > cache ? (1 - cache / bytes) * hoarded_byte_ns : 0;
    };
    double ns = 0;
    for (const Use& use : uses_) {
      const Buffer& buffer = buffers_[use.buffer];
      if (use.internal) {
        ns += use.touched * near + use.largest.bytes * hoarding(working_set * target_.threads);
        continue;
      }
      // Other arrays share the cache, and what several tiles read comes again from nearer.
      const double whole = volume(buffer.extents) * byte_size(buffer.dtype);
      const double fresh = std::min(use.largest.bytes, whole / tiles);
      const double far = byte_ns(3 * whole, target_);
      const double again = std::min(byte_ns(whole + working_set, target_), l3_byte_ns);
      ns += fresh * far + (use.largest.bytes - fresh) * again;
      if (buffer.storage == Storage::slab) ns += fresh * hoarding(whole);
      const bool waits = far > l2_byte_ns && use.resident;
      ns += waits ? stream_ns + (use.largest.runs - 1) * run_ns : use.largest.runs * row_ns;
      // Even a single pass pays for a tile past the cache, which leaves no room to fuse more.
      ns += (use.touched - use.largest.bytes) * near;
      if (use.resident) ns += use.largest.bytes * std::max(near - l2_byte_ns, 0.0) / 4;
    }
    return ns;
  }

  const Candidate& group_;
  const Table<BufferId, Buffer>& buffers_;
  const Target& target_;
  const Extents& box_;
  std::vector<Use> uses_;
  std::vector<size_t> slots_;  // for each stream of each part, its place in `uses_`
};

// The multiple that keeps vectors and register tiles full along an axis of the root.
int64_t preferred_unit(const Candidate& group, size_t axis) {
  int64_t unit = 1;
  for (const Candidate::Part& part : group.parts) {
    const Kernel& kernel = part.member->kernel;
    const int reached = part.member->reaches[axis].axis;
    if (reached < 0) continue;
    // Whole rows of an array that is read reshaped.
    if (const int64_t rows = part.member->reaches[axis].divisor; rows > 1) return rows;
    const auto after = static_cast<int>(kernel.box.size()) - 1 - reached;
    if (kernel.kind == KernelKind::contraction && after == 0) {
      unit = std::max(unit, contraction_column_unit);
    } else if (part.profile->row_axes == 1U << reached) {
      unit = std::max(unit, contraction_row_unit);
    } else if ((&part == group.parts.data() && after == 0 && reached > 0) ||
               (idle_lanes(kernel.box, kernel.scan, kernel.fold) > 1 &&
                kernel.box[reached] > 2 * vector_unit &&
                reached == longest_leading_axis(kernel.box, kernel.scan, kernel.fold))) {
      unit = std::max(unit, vector_unit);
    }
  }
  // One long axis, tiled: whole cache lines, so that threads do not share one.
  const Extents& box = group.parts[0].member->kernel.box;
  return box.size() == 1 && box[0] > 64 * vector_unit ? std::max(unit, vector_unit) : unit;
}

}  // namespace

Profile profile_of(const Kernel& kernel, const Table<BufferId, Buffer>& buffers) {
  Profile profile{
      .point_ns = point_ns(kernel, buffers),
      .tile_ns = kernel.kind == KernelKind::contraction ? contraction_call_ns : call_ns};
  if (kernel.kind == KernelKind::contraction) profile.row_axes = row_axes(kernel);
  std::vector<const Access*> accesses;
  for (const Access& access : kernel.accesses) {
    if (access.buffer == BufferId::none) continue;
    // A table is read at random whatever the tile, and a border is too little to count.
    const bool gathers =
        kernel.kind == KernelKind::points && access.domain.size() > kernel.box.size();
    const bool scatters = kernel.kind == KernelKind::segment_sum && access.writes;
    const bool border = 4 * volume(access.domain) < volume(kernel.box);
    if (border) profile.tile_ns = 3 * call_ns;
    if (!gathers && !scatters && !border) accesses.push_back(&access);
  }
  std::stable_sort(accesses.begin(), accesses.end(),
                   [](const Access* a, const Access* b) { return a->buffer < b->buffer; });
  for (const Access* access : accesses) add_stream(profile, kernel, *access);
  return profile;
}

Tiling best_tiling(const Candidate& group, const Table<BufferId, Buffer>& buffers,
                   const Target& target) {
  const Extents& box = group.parts[0].member->kernel.box;
  Extents tile = box;
  if (target.tile_limit != 0) {
    for (size_t axis = 0; axis < box.size(); ++axis) {
      tile[axis] = std::min(box[axis], round_up(target.tile_limit, group.units[axis]));
    }
    return {tile, target.threads > 1, 0};
  }

  Extents units = group.units;
  for (size_t axis = 0; axis < box.size(); ++axis) {
    if (units[axis] == 1) units[axis] = preferred_unit(group, axis);
  }
  // Doubles the number of tiles along whichever axis is then fastest, and keeps the best on the
  // way.
  Model model(group, buffers, target);
  Tiling best = model.time(tile);
  Extents counts(box.size(), 1);
  while (best.ns > dispatch_ns / 4) {
    std::optional<Tiling> step;
    size_t stepped = 0;
    for (size_t axis = 0; axis < box.size(); ++axis) {
      Extents smaller = tile;
      smaller[axis] = round_up(ceil_div(box[axis], 2 * counts[axis]), units[axis]);
      if (smaller[axis] >= tile[axis]) continue;
      if (Tiling tried = model.time(smaller); !step || tried.ns < step->ns) {
        step = std::move(tried);
        stepped = axis;
      }
    }
    if (!step || step->ns > 4 * best.ns) break;
    counts[stepped] *= 2;
    tile = step->tile;
    if (step->ns < best.ns) best = std::move(*step);
  }
  return best;
}

}  // namespace weft::tape
