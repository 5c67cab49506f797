#pragma once
#include <span>

#include "micro/routine.hpp"
#include "tape/tape.hpp"

// What routines ask the cache for, so that memory keeps working while they compute.
namespace weft::cpu {

// Another member's access, whose elements a member fetches at its own points.
struct Errand {
  const tape::Access* access;
  int64_t lead;  // in elements: to the next tile, if the other member has already run
};

struct Lookahead {
  std::vector<tape::BufferId> own;  // distant buffers that it is the first to use
  std::vector<Errand> errands;
};

// For each member. Errands spread the group's traffic over its members as their arithmetic is.
std::vector<Lookahead> plan_lookaheads(const tape::Tape& tape, const tape::Group& group);

// How a port passes over its array: a stride in bytes and a count for each axis, the longest stride
// first.
using Walk = std::vector<std::pair<int64_t, int64_t>>;

// Adds hints for what the routine itself will soon need of each port whose walk is not empty.
void prefetch_along(micro::Routine& routine, std::span<const Walk> walks);

bool is_worth_prefetching(const micro::Port& port, int64_t columns);

}  // namespace weft::cpu
