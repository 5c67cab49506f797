#include "cpu/native/lookups.hpp"

#include <bit>
#include <cstring>

namespace weft::native {
namespace {

using enum Mnemonic;
using micro::Code;
using micro::Type;

constexpr int row_bytes = 16;

bool loads_rows(const Listing& listing, const micro::Op& op) {
  return op.code == Code::lookup && is_wide(op.type) && !listing.evex;
}

// AVX2 permutes eight words at once; each further bit of the index chooses between two halves.
Reg pick_words(Vectors& vectors, std::span<const uint32_t> table, Reg index) {
  Listing& listing = vectors.listing;
  if (table.size() <= 8) {
    return vectors.instruction(vpermps, index, listing.constant(Bank::vector, table.data(), 32));
  }
  const size_t half = table.size() / 2;
  const Reg lower = pick_words(vectors, table.first(half), index);
  const Reg upper = pick_words(vectors, table.last(half), index);
  const Reg choice = vectors.instruction(vpslld, index, {}, 31 - std::countr_zero(half));
  return listing.emit({.mnemonic = vblendvps,
                       .out = listing.fresh(Bank::vector, 32),
                       .first = lower,
                       .second = upper,
                       .mask = choice});
}

Reg permute_table(Vectors& vectors, const micro::Op& op, Reg index) {
  Listing& listing = vectors.listing;
  const int wide = is_wide(op.type) ? 1 : 0;
  const size_t size = size_t{op.detail} * lane_bytes(op.type);
  std::array<uint32_t, 32> words{};
  for (size_t done = 0; done < sizeof words; done += size) {
    std::memcpy(&words[done / 4], reinterpret_cast<const void*>(op.immediate), size);
  }
  if (!vectors.evex) {
    return pick_words(vectors, std::span(words).first(op.detail), index.low(32)).low(index.bytes);
  }
  const Reg lower = listing.constant(Bank::vector, words.data(), 64);
  if (size <= 64) return vectors.instruction(vpermps + wide, index.low(64), lower).low(index.bytes);
  const Reg entries = listing.emit({.mnemonic = vpermt2ps + wide,
                                    .out = listing.fresh(Bank::vector, 64),
                                    .tied = lower,
                                    .first = index.low(64),
                                    .second = listing.constant(Bank::vector, &words[16], 64)});
  return entries.low(index.bytes);
}

}  // namespace

Lookups::Lookups(Listing& listing, const micro::Routine& routine, const Layout& layout)
    : listing_(listing), routine_(routine) {
  std::map<std::pair<micro::Value, int>, uint32_t> single;  // by index and entries
  for (const uint32_t index : layout.inner) {
    const micro::Op& op = routine.ops[index];
    if (!loads_rows(listing, op)) continue;
    const auto [earlier, is_first] = single.try_emplace({op.operands[0], op.detail}, index);
    if (is_first) continue;
    partners_[earlier->second] = index;
    single.erase(earlier);
  }
}

void Lookups::restart() {
  rows_.clear();
  loaded_.clear();
}

Reg Lookups::read(Vectors& vectors, uint32_t op, int copy, Reg index) {
  if (!loads_rows(listing_, routine_.ops[op]))
    return permute_table(vectors, routine_.ops[op], index);
  const auto known = loaded_.find({op, copy});
  return known != loaded_.end() ? known->second : load_rows(vectors, op, copy, index);
}

Reg Lookups::load_rows(Vectors& vectors, uint32_t op, int copy, Reg index) {
  const auto partner = partners_.find(op);
  const bool paired = partner != partners_.end();
  const int32_t table = side_by_side(routine_.ops[op], routine_.ops[paired ? partner->second : op]);
  const Rows& rows = rows_of(vectors, index, routine_.ops[op].detail);
  auto row = [&](int lane) {
    Memory memory = at_register(rows.pool, table);
    memory.index = rows.offsets[lane];
    return memory;
  };
  auto two_rows = [&](int lane) {
    const Reg lower = listing_.emit(
        {.mnemonic = vmovups, .out = listing_.fresh(Bank::vector, 16), .memory = row(lane)});
    return listing_.emit({.mnemonic = vinsertf128,
                          .out = listing_.fresh(Bank::vector, 32),
                          .first = lower.low(32),
                          .memory = row(lane + 2),
                          .immediate = 1});
  };
  const Reg even = two_rows(0);
  const Reg odd = two_rows(1);
  if (paired) loaded_[{partner->second, copy}] = vectors.instruction(vunpckhpd, even, odd);
  return vectors.instruction(vunpcklpd, even, odd);
}

const Lookups::Rows& Lookups::rows_of(Vectors& vectors, Reg index, int entries) {
  Rows& rows = rows_[{uint32_t{index.id}, entries}];
  if (rows.pool) return rows;
  constexpr Type type = Type::i64;
  const Reg entry = vectors.binary(Code::bit_and, type, index, vectors.constant(type, entries - 1));
  const Reg offsets =
      vectors.shift(Code::shift_left, type, entry, std::countr_zero(unsigned{row_bytes}));
  if (slot_ < 0) slot_ = listing_.reserve_scratch(32);
  listing_.emit({.mnemonic = vmovups_store, .first = offsets, .memory = at_scratch(slot_)});
  for (int lane = 0; lane < 4; ++lane)
    rows.offsets[lane] = listing_.read(at_scratch(slot_ + 8 * lane));
  rows.pool = listing_.address({.area = Area::pool});
  return rows;
}

int32_t Lookups::side_by_side(const micro::Op& left, const micro::Op& right) {
  const auto [known, is_new] = pooled_.try_emplace({left.immediate, right.immediate});
  if (!is_new) return known->second;
  std::vector<double> rows;
  for (int entry = 0; entry < left.detail; ++entry) {
    for (const int64_t table : {left.immediate, right.immediate})
      rows.push_back(reinterpret_cast<const double*>(table)[entry]);
  }
  return known->second = listing_.add_to_pool(std::as_bytes(std::span(rows)), row_bytes);
}

}  // namespace weft::native
