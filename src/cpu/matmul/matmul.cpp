#include "cpu/matmul/matmul.hpp"

#include <bit>

#include "base/memory.hpp"
#include "cpu/matmul/plan.hpp"

namespace weft::matmul {
namespace {

constexpr int64_t most_chunk_rows = 3 * max_vector_bytes / 4;

// Hides the second cache's latency; anything from 8 to 24 measured alike.
constexpr int64_t prefetched_words = 8;
// The processor finds the rest of a row by itself.
constexpr int64_t prefetched_row_bytes = 256;

// The arguments of one call, as the tiles see them.
struct Call {
  const std::byte* rows;
  const std::byte* columns;
  std::byte* c;
  std::byte* scratch;
  bool rows_are_packed;
  bool columns_are_packed;
  bool columns_in_place;
};

struct Block {
  Range rows;
  Range columns;
  Range k;
  Range words;  // k again
};

struct Panels {
  const std::byte* data;
  int64_t panel_step;
  int64_t word_step;
};

// What tiles ask of memory while they work. Between them, a few rows of tiles fetch the next block
// of each panel: a part for each row, and a line of it for each word.
struct Lookahead {
  const std::byte* next_block = nullptr;
  int64_t panel_step = 0;
  int64_t part_step = 0;
  int64_t word_step = 0;
  int64_t parts = 0;
  int64_t part = 0;        // of the present row of tiles
  int64_t row_stride = 0;  // not 0: the starts of the next rows are fetched too
};

// The first part of `range`, of at most `most` elements.
Range front(Range range, int64_t most) {
  return {range.begin, std::min(range.begin + most, range.end)};
}

class TiledMultiplier final : public Multiplier {
 public:
  explicit TiledMultiplier(Plan plan)
      : plan_(std::move(plan)),
        kernels_(*plan_.method.kernels),
        lane_shift_(std::countr_zero(static_cast<unsigned>(kernels_.lanes))),
        word_shift_(std::countr_zero(static_cast<unsigned>(plan_.method.word_elements))),
        lane_bytes_(byte_size(plan_.method.lane)) {}

  int64_t m_granule() const override { return plan_.swapped ? plan_.panel_columns : tile_rows; }
  int64_t n_granule() const override {
    return plan_.swapped ? plan_.chunk_rows : plan_.panel_columns;
  }
  size_t scratch_bytes() const override { return plan_.scratch_bytes; }

  // A range that starts inside a vector reads past its end.
  size_t packed_bytes() const override {
    const int64_t lines = round_up(b().lines().extent(), n_granule());
    return lines * plan_.words * b().word_bytes() + max_vector_bytes;
  }

  uint32_t layout() const override {
    const Method& method = plan_.method;
    const DType element = plan_.swapped ? method.row_element : method.column_element;
    const bool flipped = !plan_.swapped && method.flips_columns;
    return static_cast<uint32_t>(n_granule()) << 8 | static_cast<uint32_t>(element) << 1 |
           static_cast<uint32_t>(flipped);
  }

  void pack(const std::byte* data, Range n, std::byte* packed) const override {
    const int64_t width = n_granule();
    const int64_t step = width * b().word_bytes();
    for (int64_t first = n.begin; first < n.end; first += width) {
      std::byte* panel = packed + first / width * plan_.words * step;
      for (int64_t k = 0; k < plan_.depth; k += plan_.block_depth) {
        b().to_panel(data, front({first, n.end}, width), front({k, plan_.depth}, plan_.block_depth),
                     {panel + (k >> word_shift_) * step, step});
      }
    }
  }

  void multiply(const std::byte* a, const std::byte* b, bool b_is_packed, std::byte* c, Range m,
                Range n, std::byte* scratch) const override {
    if (plan_.is_small && (b_is_packed ? n.begin == 0 : size_of(m) <= plan_.most_rows_in_place)) {
      multiply_small(a, b, b_is_packed, c, m, n);
      return;
    }
    const bool swapped = plan_.swapped;
    const bool columns_are_packed = b_is_packed && !swapped;
    const Range rows = swapped ? n : m;
    const bool in_place = !columns_are_packed && size_of(rows) <= plan_.most_rows_in_place;
    multiply_all({swapped ? b : a, swapped ? a : b, c, scratch, b_is_packed && swapped,
                  columns_are_packed, in_place},
                 rows, swapped ? m : n);
  }

 private:
  const Operand& b() const { return plan_.swapped ? plan_.rows : plan_.columns; }

  // The loops over blocks and chunks would cost as much as the tiles of a tiny problem.
  void multiply_small(const std::byte* a, const std::byte* b, bool b_is_packed, std::byte* c,
                      Range m, Range n) const {
    const int64_t word = plan_.columns.word_bytes();
    const int64_t step = plan_.panel_columns * word;
    const Panels panels =
        b_is_packed ? Panels{b, plan_.words * step, step}
                    : Panels{b + n.begin * word, step, plan_.columns.depth().innermost().stride};
    Tile tile{.a = a,
              .a_rows = plan_.rows.lines().table() + m.begin,
              .a_words = plan_.row_words.table(),
              .b_step = panels.word_step,
              .c = c + n.begin * lane_bytes_,
              .c_rows = plan_.c_rows.table() + m.begin,
              .words = plan_.words};
    Lookahead none;
    multiply_chunk(tile, panels, none, size_of(m), size_of(n), false, !b_is_packed);
  }

  // How many columns to take at once, from `first`.
  int64_t block_width(const Call& call, int64_t first, int64_t rows) const {
    if (call.columns_are_packed) {
      const int64_t inside = first == 0 ? 0 : first % plan_.panel_columns;
      return inside == 0 ? plan_.block_columns : plan_.panel_columns - inside;
    }
    // A panel that few rows pass over is best used while it is still in the first cache.
    const bool few_rows = !call.columns_in_place && rows <= int64_t{2} * tile_rows;
    return few_rows ? plan_.panel_columns : plan_.block_columns;
  }

  void multiply_all(const Call& call, Range rows, Range columns) const {
    Block block{};
    for (int64_t column = columns.begin; column < columns.end; column = block.columns.end) {
      block.columns = front({column, columns.end}, block_width(call, column, size_of(rows)));
      for (int64_t row = rows.begin; row < rows.end; row = block.rows.end) {
        block.rows = front({row, rows.end}, plan_.block_rows);
        for (int64_t k = 0; k < plan_.depth; k = block.k.end) {
          block.k = front({k, plan_.depth}, plan_.block_depth);
          block.words = {k >> word_shift_, ((block.k.end - 1) >> word_shift_) + 1};
          multiply_block(call, block);
          if (plan_.method.widens_each_block) scatter(call, block, k > 0);
        }
        if (plan_.scatter != nullptr && !plan_.method.widens_each_block)
          scatter(call, block, false);
      }
    }
  }

  Panels find_panels(const Call& call, const Block& block) const {
    const Operand& columns = plan_.columns;
    const int64_t width = plan_.panel_columns;
    const int64_t step = width * columns.word_bytes();
    if (call.columns_in_place) {
      return {call.columns + columns.lines().offset_of(block.columns.begin) +
                  columns.depth().offset_of(block.k.begin),
              step, columns.depth().innermost().stride};
    }
    if (call.columns_are_packed) {
      const int64_t first = block.columns.begin;
      const int64_t panel = first == 0 ? 0 : first / width;
      return {call.columns + (panel * plan_.words + block.words.begin) * step +
                  (first - panel * width) * columns.word_bytes(),
              plan_.words * step, step};
    }
    const Panels panels{call.scratch, size_of(block.words) * step, step};
    std::byte* to = call.scratch;
    for (int64_t first = block.columns.begin; first < block.columns.end; first += width) {
      columns.to_panel(call.columns, front({first, block.columns.end}, width), block.k, {to, step});
      to += panels.panel_step;
    }
    return panels;
  }

  // The last rows fetch: what came sooner would compete with this block for the cache.
  Lookahead find_lookahead(const Call& call, const Block& block, const Panels& panels) const {
    const Operand& columns = plan_.columns;
    const int64_t words = size_of(block.words);
    const int64_t line = cache_line;
    Lookahead ahead;
    if (call.columns_are_packed) {
      ahead = {panels.data + words * panels.word_step, panels.panel_step, words * line, line};
    } else if (!call.columns_in_place && columns.is_panel() && block.k.end < plan_.depth) {
      ahead = {call.columns + columns.lines().offset_of(block.columns.begin) +
                   columns.depth().offset_of(block.k.end),
               panels.word_step, line, columns.depth().innermost().stride};
    }
    if (ahead.next_block != nullptr) ahead.parts = divide_up(panels.word_step, line);
    ahead.part = std::min<int64_t>(ahead.parts - divide_up(size_of(block.rows), tile_rows), 0);
    if (!call.rows_are_packed && plan_.row_source == RowSource::in_place &&
        plan_.row_words.is_dense(lane_bytes_) && words == most_block_words) {
      ahead.row_stride = plan_.rows.lines().innermost().stride;
    }
    return ahead;
  }

  // Points the tile at a chunk of rows that are not read in place, copying them if need be.
  void find_copied_rows(const Call& call, const Block& block, Range chunk, Tile& tile) const {
    const int64_t step = plan_.chunk_rows * plan_.rows.word_bytes();
    std::byte* copy = call.scratch + plan_.rows_at;
    const bool as_lines = !call.rows_are_packed && plan_.row_source == RowSource::lines;
    tile.a = copy;
    tile.a_rows = (as_lines ? plan_.copied_rows : plan_.packed_rows).table();
    tile.a_words = (as_lines ? plan_.copied_words : plan_.packed_words).table();
    if (call.rows_are_packed) {
      tile.a =
          call.rows + (chunk.begin / plan_.chunk_rows * plan_.words + block.words.begin) * step;
      tile.a_rows += chunk.begin % plan_.chunk_rows;
    } else if (as_lines) {
      plan_.rows.to_lines(call.rows, chunk, block.k, {copy, plan_.copied_rows.innermost().stride});
    } else {
      plan_.rows.to_panel(call.rows, chunk, block.k, {copy, step});
    }
  }

  void multiply_block(const Call& call, const Block& block) const {
    int64_t spare_words[most_block_words];
    int64_t spare_rows[most_chunk_rows];
    int64_t spare_c_rows[most_chunk_rows];
    const Panels panels = find_panels(call, block);
    const bool in_place = !call.rows_are_packed && plan_.row_source == RowSource::in_place;
    const Offsets words = in_place ? plan_.row_words.locate(block.words, spare_words) : Offsets{};
    const bool dense = in_place ? plan_.row_words.is_dense(lane_bytes_)
                                : !call.rows_are_packed && plan_.row_source == RowSource::lines;
    Tile tile;
    std::fill_n(tile.starts, tile_rows, 0);
    tile.b_step = panels.word_step;
    tile.b_ahead = call.columns_in_place ? panels.panel_step : prefetched_words * panels.word_step;
    tile.words = size_of(block.words);
    tile.accumulate = block.k.begin > 0 && !plan_.method.widens_each_block;

    Lookahead ahead = find_lookahead(call, block, panels);
    Range chunk{};
    for (int64_t row = block.rows.begin; row < block.rows.end; row = chunk.end) {
      const int64_t inside = call.rows_are_packed ? row % plan_.chunk_rows : 0;
      chunk = front({row, block.rows.end}, plan_.chunk_rows - inside);
      // A last chunk of a row or two would have too few chains in flight.
      const int64_t left = block.rows.end - chunk.end;
      if (in_place && left > 0 && left < tile_rows / 2 && size_of(chunk) > tile_rows)
        chunk.end -= tile_rows;
      if (in_place) {
        const Offsets rows = plan_.rows.lines().locate(chunk, spare_rows);
        tile.a = call.rows + rows.base + words.base;
        tile.a_rows = rows.table;
        tile.a_words = words.table;
      } else {
        find_copied_rows(call, block, chunk, tile);
      }
      if (plan_.scatter == nullptr) {
        const Offsets rows = plan_.c_rows.locate(chunk, spare_c_rows);
        tile.c = call.c + rows.base + block.columns.begin * lane_bytes_;
        tile.c_rows = rows.table;
      } else {
        tile.c = call.scratch + plan_.stage_at + (row - block.rows.begin) * plan_.stage_step;
        tile.c_rows = plan_.stage_rows.table();
      }
      multiply_chunk(tile, panels, ahead, size_of(chunk), size_of(block.columns), dense,
                     call.columns_in_place);
    }
  }

  void multiply_chunk(Tile& tile, const Panels& panels, Lookahead& ahead, int64_t rows,
                      int64_t columns, bool dense_rows, bool exact_reads) const {
    std::byte* const c = tile.c;
    while (rows > 0) {
      // Two tiles of four rows or so keep more chains in flight than a full one and a sliver.
      const int64_t height = rows <= tile_rows ? rows : rows <= 8 ? 4 : tile_rows;
      if (plan_.method.flips_columns) kernels_.undo_flip(tile, height, dense_rows);
      if (ahead.row_stride != 0) fetch_rows(tile, height, ahead.row_stride);
      const bool fetches = ahead.part >= 0 && ahead.part < ahead.parts;
      tile.later = fetches ? ahead.next_block + ahead.part * ahead.part_step : panels.data;
      tile.later_step = fetches ? ahead.word_step : 0;
      const std::byte* panel = panels.data;
      for (int64_t column = 0; column < columns; column += plan_.panel_columns) {
        tile.b = panel;
        tile.c = c + column * lane_bytes_;
        multiply_tile(tile, height, std::min(plan_.panel_columns, columns - column), exact_reads);
        panel += panels.panel_step;
        if (fetches) tile.later += ahead.panel_step;
      }
      ++ahead.part;
      tile.a_rows += height;
      tile.c_rows += height;
      rows -= height;
    }
  }

  static void fetch_rows(const Tile& tile, int64_t skipped, int64_t stride) {
    const std::byte* row = tile.a + tile.a_rows[0] + tile.a_words[0] + skipped * stride;
    for (int r = 0; r < tile_rows; ++r, row += stride) {
      for (int64_t at = 0; at < prefetched_row_bytes; at += cache_line)
        __builtin_prefetch(row + at, 0, 2);
    }
  }

  void multiply_tile(Tile& tile, int64_t height, int64_t width, bool exact_reads) const {
    const int64_t whole = width >> lane_shift_;
    const int64_t rest = width - (whole << lane_shift_);
    if (rest != 0 && !exact_reads) {
      tile.last_lanes = rest;
      kernels_.tiles[height - 1][whole](tile);
      return;
    }
    if (whole != 0) {
      tile.last_lanes = kernels_.lanes;
      kernels_.tiles[height - 1][whole - 1](tile);
    }
    if (rest != 0) {
      tile.b += (width - rest) * plan_.columns.word_bytes();
      tile.c += (width - rest) * lane_bytes_;
      tile.last_lanes = rest;
      kernels_.edges[height - 1](tile);
    }
  }

  void scatter(const Call& call, const Block& block, bool accumulate) const {
    int64_t spare[most_chunk_rows];
    std::byte* stage = call.scratch + plan_.stage_at;
    for (int64_t row = block.rows.begin; row < block.rows.end; row += most_chunk_rows) {
      const Range chunk = front({row, block.rows.end}, most_chunk_rows);
      const Offsets rows = plan_.c_rows.locate(chunk, spare);
      std::byte* from = stage + (row - block.rows.begin) * plan_.stage_step;
      plan_.c_columns.for_each_run(block.columns, [&](int64_t before, int64_t offset, Run run) {
        plan_.scatter({from + before * lane_bytes_, plan_.stage_step}, call.c + rows.base + offset,
                      rows.table, size_of(chunk), run, accumulate);
      });
    }
  }

  Plan plan_;
  const Kernels& kernels_;
  int lane_shift_;
  int word_shift_;
  int64_t lane_bytes_;
};

}  // namespace

std::unique_ptr<Multiplier> make_multiplier(const Problem& problem, const Machine& machine) {
  return std::make_unique<TiledMultiplier>(make_plan(problem, machine));
}

}  // namespace weft::matmul
