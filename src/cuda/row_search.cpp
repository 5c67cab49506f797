#include "cuda/row_search.hpp"

#include <algorithm>

#include "cuda/grouping.hpp"
#include "cuda/row_cost.hpp"

namespace weft::cuda {
namespace {

using namespace tape;

constexpr int64_t partial_unroll = 4;
constexpr int64_t most_rows_of_warps = 8;  // a block gains nothing from more

// The forced value, or the powers of two from `least` up to the first that reaches `enough`.
std::vector<int64_t> doublings(std::optional<int64_t> forced, int64_t least, int64_t enough) {
  std::vector<int64_t> values{forced.value_or(least)};
  while (!forced && values.back() < enough) values.push_back(2 * values.back());
  return values;
}

class Searcher {
 public:
  Searcher(const Tape& tape, const Group& group, std::span<const BufferId> own,
           const Settings& settings)
      : tape_(tape), group_(group), own_(own), settings_(settings), forced_(settings.forced) {
    const size_t axes = row_axes(group).value();
    std::vector<Port> ports;
    for (const Member& member : group.members) {
      const Kernel& kernel = member.kernel;
      if (kernel.box.size() == axes) continue;
      columns_ = std::max(columns_, kernel.box.back());
      row_count_ = element_count(kernel.box) / kernel.box.back();
      const std::vector<Port> all = ports_of(tape, kernel);
      for (size_t i = 0; i < all.size(); ++i) {
        if (!kernel.accesses[i].per_leaf) ports.push_back(all[i]);
      }
    }
    leaves_ = ceil_div(columns_, lane_leaf);
    width_ = step_width(columns_);
    widest_ = std::min(width_, widest_pack(ports, static_cast<int>(axes)));
  }

  RowSearch run() {
    const bool splits = group_.members.size() == 1 && leaves_ > 1;
    for (const int64_t pack : doublings(forced_.pack, 1, widest_)) {
      if (!splits || forced_.split != 1) {
        for (const int64_t warps : doublings(forced_.warps, 1,
                                             forced_.lanes.value_or(warp_size) < warp_size
                                                 ? 1
                                                 : std::min(leaves_, most_threads / warp_size))) {
          try_teams({.warps = warps, .pack = pack});
        }
      }
      if (splits && forced_.split.value_or(forced_.warps.value_or(1)) == 1) {
        try_teams({.warps = forced_.warps.value_or(1), .pack = pack, .split = true});
      }
    }
    std::stable_sort(scores_.begin(), scores_.end(), [](const RowScore& a, const RowScore& b) {
      return std::pair(!a.rejected.empty(), a.cycles) < std::pair(!b.rejected.empty(), b.cycles);
    });
    if (!scores_[0].rejected.empty()) {
      fail(ErrorCode::argument, {}, "no plan for ", row_count_, " rows of ", columns_,
           " agrees with the options: ", choice_text(scores_[0].choice), " is rejected (",
           scores_[0].rejected, ')');
    }
    return std::move(scores_);
  }

 private:
  void try_teams(RowChoice choice) {
    const int64_t crew = std::max<int64_t>(width_ / choice.pack, 1);
    // A forced count of rows may fill a warp only with teams wider than their rows need.
    const bool whole_warps = leaves_ > 1 || choice.warps > 1;
    const int64_t enough =
        forced_.rows ? warp_size : std::min(warp_size, ceil_div(columns_, choice.pack));
    for (const int64_t lanes : doublings(forced_.lanes, whole_warps ? warp_size : crew, enough)) {
      choice.lanes = lanes;
      const int64_t fewest = warp_size / lanes;
      const int64_t units = row_count_ * (choice.split ? leaves_ : 1);
      const int64_t steps = ceil_div(std::min(columns_, lane_leaf), lanes * choice.pack);
      for (const int64_t rows :
           doublings(forced_.rows, fewest, std::min(units, fewest * most_rows_of_warps))) {
        choice.rows = rows;
        try_choice(choice, forced_.unroll.value_or(0));
        // Unrolled in part it has no stripes, so some plan always has registers enough.
        if (!forced_.unroll &&
            (steps > partial_unroll || scores_.back().registers > most_registers)) {
          try_choice(choice, partial_unroll);
        }
      }
    }
  }

  void try_choice(RowChoice choice, int64_t unroll) {
    choice.unroll = unroll;
    std::string why = misfit(choice);
    scores_.push_back(why.empty() ? score_rows(lay_rows(tape_, group_, own_, choice), settings_)
                                  : RowScore{choice, std::move(why)});
  }

  std::string misfit(const RowChoice& choice) const {
    const int64_t threads = choice.threads();
    if (threads > most_threads) return cat(threads, " threads, over ", most_threads);
    if (threads % warp_size != 0) return cat(threads, " threads are not whole warps");
    if (choice.pack > widest_) return cat("these rows allow packs of at most ", widest_);
    if (choice.lanes * choice.pack < width_) return cat("a team must span ", width_, " elements");
    if (choice.warps > 1 && choice.lanes < warp_size)
      return "teams that share a row are whole warps";
    if (choice.warps > 1 && choice.split) return "a leaf that is split off has one team";
    return "";
  }

  const Tape& tape_;
  const Group& group_;
  std::span<const BufferId> own_;
  const Settings& settings_;
  const Forced& forced_;
  int64_t row_count_ = 1;
  int64_t columns_ = 0;  // the most of any member
  int64_t leaves_ = 0;
  int64_t width_ = 0;
  int64_t widest_ = 0;  // pack
  RowSearch scores_;
};

}  // namespace

RowSearch search_rows(const Tape& tape, const Group& group, std::span<const BufferId> own,
                      const Settings& settings) {
  return Searcher(tape, group, own, settings).run();
}

std::string choice_text(const RowChoice& choice) {
  return cat("warps=", choice.warps, " lanes=", choice.lanes, " rows=", choice.rows,
             " pack=", choice.pack, " unroll=", choice.unroll, " split=", choice.split ? 1 : 0);
}

}  // namespace weft::cuda
