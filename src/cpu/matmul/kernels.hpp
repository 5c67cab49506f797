#pragma once
#include <cstddef>
#include <cstdint>

#include "base/dtype.hpp"

// What each instruction set offers to matmul.cpp. Only plain data and function pointers cross this
// line, so no function is compiled for two instruction sets under one name.
//
// A word is what one lane consumes in one step: a float, or as many integers along k as fill it.
// The row operand is broadcast a word at a time, and the column operand is read as vectors. All
// offsets and steps are in bytes.
namespace weft::matmul {

enum class Arithmetic : uint8_t {
  f32,
  f32_by_f16,  // columns stay narrow in memory
  f32_by_bf16,
  f64,
  u8_by_i8,  // rows by columns, four to a word; needs VNNI
  i8_by_u8,
  i16,  // two to a word, into 32-bit lanes
  i32,
  i64,
};

constexpr int tile_rows = 6;
constexpr int max_tile_vectors = 4;
constexpr int max_vector_bytes = 64;

// One chain of multiply-adds for each element of a register tile.
struct Tile {
  const std::byte* a;  // word w of row r is at a + a_rows[r] + a_words[w]
  const int64_t* a_rows;
  const int64_t* a_words;
  const std::byte* b;  // the columns' words w lie side by side at b + w * b_step
  int64_t b_step;
  int64_t b_ahead;         // how far from the words being read to prefetch
  const std::byte* later;  // word w asks memory for the line at later + w * later_step
  int64_t later_step;
  std::byte* c;  // row r lies at c + c_rows[r]
  const int64_t* c_rows;
  uint32_t starts[tile_rows];  // what each row's chains start from; byte arithmetic only
  int64_t words;
  int64_t last_lanes;  // how many columns the last vector has
  bool accumulate;     // add to c
};

struct Lines {
  const std::byte* data;
  const int64_t* offsets;
  int64_t count;
};

// `length` elements, `stride` apart.
struct Run {
  int64_t length;
  int64_t stride;
};

// Dense lines, `step` apart.
struct Target {
  std::byte* data;
  int64_t step;
};

using MultiplyTile = void (*)(const Tile& tile);

// Converts one run of each line.
using Gather = void (*)(Lines from, Run run, Target to);

// Turns dense lines into a panel: for each word along k, that word of every column, with `flip`
// xored in. Fills up the last vector.
using Arrange = void (*)(Lines from, int64_t length, uint32_t flip, Target to);

// Writes one run of each line of the result, or adds to it.
using Scatter = void (*)(Target from, std::byte* to, const int64_t* offsets, int64_t count, Run run,
                         bool accumulate);

struct Kernels {
  int lanes;
  int tile_vectors;
  MultiplyTile tiles[tile_rows][max_tile_vectors];  // by rows - 1 and vectors - 1

  // Floats only: tiles of one vector that read no more than `last_lanes` columns.
  MultiplyTile edges[tile_rows];

  // Bytes only: sets the starts that undo a flip of the columns' sign bits.
  void (*undo_flip)(Tile& tile, int64_t rows, bool dense);

  Arrange transpose_rows;  // lines are rows or columns, of `length` words
  Arrange transpose_columns;
  Arrange interleave;  // lines are values of k, of `length` columns; null if a word has one
};

struct KernelSet {
  const Kernels* (*kernels)(Arithmetic arithmetic);  // null where the set lacks it
  Gather (*gather)(DType from, DType to);
  Scatter (*scatter)(DType lane, DType result);
};

namespace generic {
extern const KernelSet kernel_set;
}
namespace neon {
extern const KernelSet kernel_set;
}
namespace avx2 {
extern const KernelSet kernel_set;
}
namespace avx512 {
extern const KernelSet kernel_set;
}
namespace vnni {
extern const KernelSet kernel_set;  // integer dot products only
}

}  // namespace weft::matmul
