#pragma once
#include <string>

#include "analysis/ranges.hpp"
#include "base/place.hpp"

namespace weft {

// A named value, or one operation.
//
// A name answers for the operations of its own expression, back to other names: it has their
// accumulators and their wraps. A state answers for its update.
struct RangeEntry {
  std::string name;  // empty for an operation
  std::string operation;
  Position position;
  DType dtype;
  NodeRange range;
  Position wrap_position;  // of the first operation that may wrap
};

// The integer and boolean names in the program's order, then each operation that computes one.
std::vector<RangeEntry> list_ranges(const Graph& graph, const Ranges& ranges);

// The width of the narrowest integer that holds the range: unsigned unless it goes below 0.
int bits_needed(Interval range);

// Says why an operation may wrap.
std::string wrap_message(const Graph& graph, const Ranges& ranges, NodeId id);

// Throws ErrorCode::program at the first operation that may wrap.
void refuse_wraps(const Graph& graph, const Ranges& ranges);

}  // namespace weft
