#pragma once
#include <map>
#include <set>

#include "cpu/native/cursor.hpp"
#include "cpu/native/layout.hpp"

namespace weft::native {

// A routine over one short row is likely to read what was written a moment ago. A load that spans
// two such stores waits for both to reach the cache, whereas one that matches a store takes its
// value at once. So the row is loaded in the vectors that wrote it, and shifted in registers.
// That needs AVX-512: with AVX2, the shifts take longer than the waits.
class Realigner {
 public:
  Realigner(Vectors& vectors, Cursor& cursor, const micro::Routine& routine, const Layout& layout);

  bool handles(uint32_t op) const { return handled_.contains(op); }
  void restart() { chunks_.clear(); }
  // The lanes outside `lane_bits` hold anything.
  Reg load(const micro::Op& op, int vector, uint32_t lane_bits);

 private:
  Reg chunk(uint32_t port, int64_t start);

  Vectors& vectors_;
  Cursor& cursor_;
  const micro::Routine& routine_;
  std::set<uint32_t> handled_;
  std::map<uint32_t, std::set<int64_t>> named_;  // by port, the positions that some load reads
  std::map<std::pair<uint32_t, int64_t>, Reg> chunks_;
};

}  // namespace weft::native
