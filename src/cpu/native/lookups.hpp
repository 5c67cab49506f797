#pragma once
#include <array>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "cpu/native/layout.hpp"
#include "cpu/native/vectors.hpp"

namespace weft::native {

// Reads the constant tables of the math functions.
//
// A table is permuted in registers, except that AVX2 would need two or four permutes for 8-byte
// entries. There, two tables with the same index are laid side by side, and each lane loads its
// row.
class Lookups {
 public:
  Lookups(Listing& listing, const micro::Routine& routine, const Layout& layout);

  // Begins a new set of vectors, numbered by `copy`.
  void restart();
  Reg read(Vectors& vectors, uint32_t op, int copy, Reg index);

 private:
  // Where the row of each lane is, from the start of a table.
  struct Rows {
    Reg pool;
    std::array<Reg, 4> offsets;
  };

  Reg load_rows(Vectors& vectors, uint32_t op, int copy, Reg index);
  const Rows& rows_of(Vectors& vectors, Reg index, int entries);
  int32_t side_by_side(const micro::Op& left, const micro::Op& right);

  Listing& listing_;
  const micro::Routine& routine_;
  std::map<uint32_t, uint32_t> partners_;                  // from the one that runs first
  std::map<std::pair<int64_t, int64_t>, int32_t> pooled_;  // by the addresses of the two tables
  std::map<std::pair<uint32_t, int>, Rows> rows_;          // by the index's register, and entries
  std::map<std::pair<uint32_t, int>, Reg> loaded_;         // by operation and copy
  int32_t slot_ = -1;                                      // takes an index to general registers
};

}  // namespace weft::native
