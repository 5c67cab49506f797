#pragma once
#include "tape/flow.hpp"

namespace weft::tape {

// Takes out of the flow each update that only copies another state, as a leapfrog scheme's does, if
// that state's old memory is free once the run is done. Returns the chains that this leaves.
std::vector<Handover> take_handovers(Flow& flow, const Graph& graph);

}  // namespace weft::tape
