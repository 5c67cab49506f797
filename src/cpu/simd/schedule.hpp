#pragma once
#include <array>
#include <cstddef>
#include <vector>

#include "base/memory.hpp"
#include "cpu/simd/expand.hpp"

namespace weft::simd {

// A port that is read or written where it lies.
struct DirectPort {
  uint32_t port;
  int64_t element_bytes;
  int64_t row_step;
};

struct alignas(cache_line) Line {
  std::array<std::byte, cache_line> bytes;
};

// A routine's instructions for one layout. The scratch starts with the table of bases.
struct Schedule {
  Layout layout = Layout::direct;
  std::array<std::vector<Instruction>, 5> sections;
  std::vector<Step> steps;  // instructions point here, so a schedule may be moved but not copied
  std::vector<Line> constants;
  std::vector<DirectPort> direct_ports;
  int64_t points = 0;  // in a chunk: a power of two. Buffers have `buffer_slack` more.
  size_t scratch_bytes = 0;

  const std::vector<Instruction>& operator[](Section section) const {
    return sections[static_cast<size_t>(section)];
  }
};

// Points: room for the lanes of a fold, a row's short remainder, and an overrun vector.
constexpr int64_t buffer_slack = 48;

// Expands the routine, forms chains, and gives values buffers by their liveness.
Schedule make_schedule(const micro::Routine& routine, Layout layout, const Target& target);

}  // namespace weft::simd
