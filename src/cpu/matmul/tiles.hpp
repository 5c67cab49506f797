#pragma once
#include "cpu/matmul/kernels.hpp"
#include "cpu/matmul/vectors.hpp"

// The register tile, written once for every arithmetic and instruction set.
namespace weft::matmul::WEFT_MATMUL_ISA {

// An arithmetic names how columns are stored, what a word is made of, and one step of the chain.
template <typename Storage>
struct Products {
  using Columns = Storage;
  using Element = typename Storage::Value;
  using Sums = Vector<Element>;

  [[gnu::always_inline]] static Sums step(Sums row, Sums columns, Sums sums) {
    return multiply_add(row, columns, sums);
  }
};

struct PairProducts {
  using Columns = Plain<uint32_t>;
  using Element = uint16_t;
  using Sums = Words;

  [[gnu::always_inline]] static Sums step(Sums row, Sums columns, Sums sums) {
    return dot_pairs(row, columns, sums);
  }
};

#if defined(WEFT_MATMUL_VNNI)
template <bool rows_are_signed>
struct QuadProducts {
  using Columns = Plain<uint32_t>;
  using Element = uint8_t;
  using Sums = Words;

  [[gnu::always_inline]] static Sums step(Sums row, Sums columns, Sums sums) {
    return rows_are_signed ? dot_quads(columns, row, sums) : dot_quads(row, columns, sums);
  }
};
#endif

// Shorter chains end before a prefetch of c would arrive.
constexpr int64_t words_worth_a_prefetch = 64;

// Kept out of line: it is rare, and long where there are no masked stores.
template <typename Sums>
[[gnu::noinline]] void finish_partly(std::byte* c, Sums sums, int64_t lanes, bool accumulate) {
  if (accumulate) sums = load_first<Sums>(c, lanes) + sums;
  store_first(c, sums, lanes);
}

template <typename Sums, int rows, int vectors>
[[gnu::always_inline]] inline void finish_tile(const Tile& tile, Sums (&sums)[rows][vectors]) {
  constexpr int64_t last = (vectors - 1) * int64_t{vector_bytes};
  const int64_t lanes = tile.last_lanes;
  const bool accumulate = tile.accumulate;
  std::byte* c[rows];
#pragma GCC unroll 8
  for (int r = 0; r < rows; ++r) c[r] = tile.c + tile.c_rows[r];
  if (accumulate) {
#pragma GCC unroll 8
    for (int r = 0; r < rows; ++r) {
#pragma GCC unroll 8
      for (int64_t v = 0; v < vectors - 1; ++v) sums[r][v] += load<Sums>(c[r] + v * vector_bytes);
    }
  }
#pragma GCC unroll 8
  for (int r = 0; r < rows; ++r) {
#pragma GCC unroll 8
    for (int64_t v = 0; v < vectors - 1; ++v) store(c[r] + v * vector_bytes, sums[r][v]);
  }
  if (lanes < lanes_of<Sums>) {
#pragma GCC unroll 8
    for (int r = 0; r < rows; ++r) {
      Sums sum = sums[r][vectors - 1];
      if constexpr (has_masks) {
        store_first(c[r] + last, accumulate ? sum + load_first<Sums>(c[r] + last, lanes) : sum,
                    lanes);
      } else {
        finish_partly(c[r] + last, sum, lanes, accumulate);
      }
    }
    return;
  }
  if (accumulate) {
#pragma GCC unroll 8
    for (int r = 0; r < rows; ++r) sums[r][vectors - 1] += load<Sums>(c[r] + last);
  }
#pragma GCC unroll 8
  for (int r = 0; r < rows; ++r) store(c[r] + last, sums[r][vectors - 1]);
}

template <typename Math, int rows, int vectors, bool is_edge = false>
void multiply_tile(const Tile& tile) {
  using Sums = typename Math::Sums;
  using Stored = Vector<typename Math::Columns::Stored, lanes_of<Sums>>;
  Sums sums[rows][vectors];
  const std::byte* a[rows];
#pragma GCC unroll 8
  for (int r = 0; r < rows; ++r) {
    a[r] = tile.a + tile.a_rows[r];
    Sums start{};
    if constexpr (sizeof(typename Math::Element) == 1) start += tile.starts[r];
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) sums[r][v] = start;
  }
  if (tile.words >= words_worth_a_prefetch) {
    for (int r = 0; r < rows; ++r) {
#pragma GCC unroll 8
      for (int64_t at = 0; at < int64_t{vectors} * vector_bytes; at += 64) {
        __builtin_prefetch(tile.c + tile.c_rows[r] + at, 1);
      }
    }
  }

  const std::byte* b = tile.b;
  const std::byte* later = tile.later;
  const int64_t later_step = tile.later_step;
  const int64_t* word = tile.a_words;
  const int64_t* const end = word + tile.words;
  do {
    Sums columns[vectors];
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) {
      columns[v] = Math::Columns::decode(is_edge ? load_first<Stored>(b, tile.last_lanes)
                                                 : load<Stored>(b + v * sizeof(Stored)));
    }
#pragma GCC unroll 8
    for (int r = 0; r < rows; ++r) {
      const Sums row = broadcast<Sums>(a[r] + *word);
#pragma GCC unroll 8
      for (int v = 0; v < vectors; ++v) sums[r][v] = Math::step(row, columns[v], sums[r][v]);
    }
    const std::byte* ahead = b + tile.b_ahead;
    asm("" : "+r"(ahead));  // or GCC spends a register on each line's offset, and spills others
#pragma GCC unroll 8
    for (size_t at = 0; at < vectors * sizeof(Stored); at += 64) __builtin_prefetch(ahead + at);
    __builtin_prefetch(later, 0, 2);
    later += later_step;
    b += tile.b_step;
  } while (++word != end);
#pragma GCC unroll 8
  for (int r = 0; r < rows; ++r) {
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) sums[r][v] = opaque(sums[r][v]);
  }
  finish_tile(tile, sums);
}

template <typename V>
[[gnu::always_inline]] inline uint32_t sum_of_lanes(V lanes) {
  if constexpr (lanes_of<V> == 1) {
    return lanes[0];
  } else {
    struct Halves {
      Vector<uint32_t, lanes_of<V> / 2> low, high;
    };
    const auto halves = bits_as<Halves>(lanes);
    return sum_of_lanes(halves.low + halves.high);
  }
}

// Flipping a byte's sign bit adds what 0x80 means in its new type, so a row's chain gains its
// product with a column of 0x80. `dense` says that each row's words lie side by side.
template <typename Math>
void undo_flip(Tile& tile, int64_t rows, bool dense) {
  constexpr int64_t lanes = lanes_of<Words>;
  const Words flips = Words{} + 0x80808080U;
  const std::byte* a[tile_rows];
  Words sums[tile_rows] = {};
#pragma GCC unroll 8
  for (int r = 0; r < tile_rows; ++r) a[r] = tile.a + tile.a_rows[least(r, rows - 1)];
  auto add = [&](int64_t w, auto read) {
#pragma GCC unroll 8
    for (int r = 0; r < tile_rows; ++r)
      sums[r] = Math::step(read(a[r] + tile.a_words[w]), flips, sums[r]);
  };
  int64_t w = 0;
  for (; dense && w + lanes <= tile.words; w += lanes) {
    add(w, [](const std::byte* at) { return load<Words>(at); });
  }
  for (; w < tile.words; ++w) add(w, [](const std::byte* at) { return Words{load<uint32_t>(at)}; });
#pragma GCC unroll 8
  for (int r = 0; r < tile_rows; ++r) tile.starts[r] = 0 - sum_of_lanes(opaque(sums[r]));
}

}  // namespace weft::matmul::WEFT_MATMUL_ISA
