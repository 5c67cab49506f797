#include "stream/homes.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace weft::stream {
namespace {

// The reasons for which a value may be behind the stream, as sorted numbers.
using Waits = std::vector<size_t>;

// A value with more reasons stands for them all, so that a wide sum does not keep a set of each
// size.
constexpr size_t most_waits = 64;

// In place of the one stage that reads a value.
constexpr auto many_readers = static_cast<HomeId>(UINT32_MAX - 1);

bool is_early_slice(const Motion& motion) { return motion.reading && motion.phase == Phase::early; }

bool is_remade(const Node& node, const Motion& motion) {
  if (motion.tallies || motion.joins || motion.rows > 1 || is_early_slice(motion)) return false;
  const bool is_view = node.op >= Op::slice && node.op <= Op::windows;
  if (node.op == Op::declared) return motion.axis == no_axis;
  return motion.phase != Phase::moving || node.scope != SweepId::none || is_view || motion.is_index;
}

class HomeFinder {
 public:
  HomeFinder(const Graph& graph, const Table<NodeId, Motion>& motions)
      : graph_(graph),
        motions_(motions),
        waits_(motions.size(), intern({})),
        own_waits_(waits_),
        readers_(motions.size(), HomeId::none),
        queued_(motions.size(), false) {
    homes_.of = readers_;
    for (const NodeId id : motions.ids()) homes_.is_remade.add(is_remade(graph[id], motions[id]));
  }

  Homes run() {
    for (const NodeId id : motions_.ids()) find_waits(id);
    for (const NamedValue& output : graph_.outputs) queue(output.node);
    for (const NodeId id : motions_.ids_backward()) place(id);
    return std::move(homes_);
  }

 private:
  const Waits* intern(Waits waits) {
    return &home_for_.try_emplace(std::move(waits), HomeId::none).first->first;
  }

  const Waits* joined(const Waits* a, const Waits* b) {
    if (a == b || b->empty()) return a;
    if (a->empty()) return b;
    Waits both;
    std::set_union(a->begin(), a->end(), b->begin(), b->end(), std::back_inserter(both));
    return intern(std::move(both));
  }

  void find_waits(NodeId id) {
    const Node& node = graph_[id];
    const Motion& motion = motions_[id];
    const size_t own = 2 * index_of(id);
    const Waits* waits = waits_[id];
    if (motion.reading || motion.joins) {
      waits = intern({own});
    } else {
      for (const NodeId need : needs_of(graph_, id)) waits = joined(waits, waits_[need]);
      if (motion.opens > 0) waits = joined(waits, intern({own}));
      if (motion.limit || (node.op == Op::declared && motion.axis != no_axis)) {
        // The inputs arrive together, and so does whatever has only their length to wait for.
        const Size length = motion.limit.value_or(motion.length);
        waits = joined(waits, intern({first_of_length_.try_emplace(length, own).first->second}));
      }
    }
    // A sweep's results share a stage, so none may seem to be ready before the others.
    if (waits->size() > most_waits && node.op != Op::sweep_result) waits = intern({own});
    own_waits_[id] = waits;
    waits_[id] = motion.rows > 1 ? intern({own + 1}) : waits;
  }

  HomeId own_home(NodeId id) {
    if (is_early_slice(motions_[id])) return homes_.all.add({{2 * index_of(id), 1}});
    const Waits& waits = *own_waits_[id];
    HomeId& home = home_for_[waits];
    if (home == HomeId::none) home = homes_.all.add({{waits.back(), 1 + waits.size()}});
    return home;
  }

  void queue(NodeId id) { queued_[id] = motions_[id].axis != no_axis; }

  static HomeId both(HomeId a, HomeId b) {
    return a == HomeId::none || a == b ? b : b == HomeId::none ? a : many_readers;
  }

  void place(NodeId id) {
    const Node& node = graph_[id];
    const Motion& motion = motions_[id];
    if (node.op == Op::declared) return;
    HomeId reader = readers_[id];
    if (!motion.joins && !homes_.is_remade[id]) {
      reader = homes_.of[id] != HomeId::none ? homes_.of[id] : settle(id);
    } else if (!motion.joins && queued_[id]) {
      move_in(id, own_home(id));
      reader = both(reader, homes_.of[id]);
    }
    for (const NodeId need : needs_of(graph_, id)) {
      if (motion.reading || motion.joins) {
        queue(need);
      } else {
        readers_[need] = both(readers_[need], reader);
      }
    }
  }

  HomeId settle(NodeId id) {
    const Node& node = graph_[id];
    const std::vector<NodeId> together =
        node.op == Op::sweep_result ? graph_[node.get<SweepPart>().sweep].results : std::vector{id};
    const bool stands_alone = motions_[id].phase != Phase::moving || motions_[id].rows > 1;
    HomeId home = stands_alone ? many_readers : HomeId::none;
    for (const NodeId each : together) {
      home = both(home, queued_[each] ? many_readers : readers_[each]);
    }
    if (home == many_readers || home == HomeId::none) home = own_home(id);
    for (const NodeId each : together) move_in(each, home);
    return home;
  }

  void move_in(NodeId id, HomeId home) {
    homes_.of[id] = home;
    homes_.all[home].nodes.push_back(id);
  }

  const Graph& graph_;
  const Table<NodeId, Motion>& motions_;
  std::map<Waits, HomeId> home_for_;
  std::map<Size, size_t, FormOrder> first_of_length_;
  Table<NodeId, const Waits*> waits_;      // as its readers see them
  Table<NodeId, const Waits*> own_waits_;  // of the stage that would make it
  Table<NodeId, HomeId> readers_;
  Table<NodeId, bool> queued_;
  Homes homes_;
};

}  // namespace

Homes find_homes(const Graph& graph, const Table<NodeId, Motion>& motions) {
  return HomeFinder(graph, motions).run();
}

}  // namespace weft::stream
