#include "tape/handover.hpp"

#include <map>

namespace weft::tape {
namespace {

// The slot of the array that a term is, or is stored to.
std::optional<size_t> slot_of(const Flow& flow, TermId id) {
  const BufferId home = flow[id].home;
  if (home == BufferId::none || flow.buffers[home].storage != Storage::slot) return std::nullopt;
  return flow.buffers[home].slot;
}

// The declaration whose value a term copies.
std::optional<size_t> copied_by(const Flow& flow, const Graph& graph, const Term& term) {
  if (term.kind != Kind::map || term.op != Op::cast) return std::nullopt;
  const TermId source = dense_source(flow, term.operands[0]);
  const auto slot = slot_of(flow, source);
  return slot && *slot < next_slot(graph, 0) && flow[source].dtype == term.dtype ? slot
                                                                                 : std::nullopt;
}

}  // namespace

std::vector<Handover> take_handovers(Flow& flow, const Graph& graph) {
  struct Copy {
    size_t taker;
    TermId root;
  };
  std::map<size_t, Copy> copies;  // the first of each state
  std::vector<size_t> computed;
  for (const TermId root : flow.roots) {
    const auto slot = slot_of(flow, root);
    if (!slot || *slot < next_slot(graph, 0) || *slot >= output_slot(graph, 0)) continue;
    const size_t state = *slot - next_slot(graph, 0);
    const auto giver = copied_by(flow, graph, flow[root]);
    if (!giver || !copies.try_emplace(*giver, Copy{state, root}).second) computed.push_back(state);
  }

  std::vector<Handover> handovers;
  for (const size_t head : computed) {
    for (auto at = copies.find(head); at != copies.end(); at = copies.find(at->second.taker)) {
      handovers.push_back({head, at->second.taker});
      flow.terms[at->second.root].home = BufferId::none;
      std::erase(flow.roots, at->second.root);
    }
  }
  return handovers;
}

}  // namespace weft::tape
