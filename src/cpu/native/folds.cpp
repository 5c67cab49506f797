#include "cpu/native/folds.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace weft::native {
namespace {

using namespace micro;

template <typename Number, typename Word>
uint64_t identity_as(Fold fold) {
  using Limits = std::numeric_limits<Number>;
  constexpr Number greatest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  constexpr Number least = Limits::has_infinity ? -greatest : Limits::min();
  constexpr std::array<Number, 4> identities = {-Number{0}, 1, least, greatest};
  return std::bit_cast<Word>(identities[static_cast<size_t>(fold)]);
}

uint64_t identity_of(Fold fold, Type type) {
  switch (type) {
    case Type::i32: return identity_as<int32_t, uint32_t>(fold);
    case Type::i64: return identity_as<int64_t, uint64_t>(fold);
    case Type::f32: return identity_as<float, uint32_t>(fold);
    default: return identity_as<double, uint64_t>(fold);
  }
}

}  // namespace

Folds::Folds(Vectors& vectors, Cursor& cursor, const Routine& routine, const Layout& layout)
    : vectors_(vectors),
      listing_(vectors.listing),
      cursor_(cursor),
      routine_(routine),
      layout_(layout) {
  constexpr std::array<Code, 4> codes = {Code::add, Code::multiply, Code::maximum, Code::minimum};
  for (const uint32_t index : layout.folds) {
    const Op& op = routine.ops[index];
    // AVX2 has no maximum of 64-bit integers.
    const bool keyed = routine.fold_axis == FoldAxis::columns && !is_ordered(op) &&
                       (vectors.evex || !is_wide(op.type));
    const Type type = !keyed ? op.type : is_wide(op.type) ? Type::i64 : Type::i32;
    const Reg identity = vectors.constant(type, identity_of(static_cast<Fold>(op.detail), type));
    State& state = states_.emplace_back(State{&op, codes[op.detail], type, identity});
    if (routine.fold_axis == FoldAxis::rows && !layout.rows_inside) {
      // The spare vector holds a ragged end, and keeps strips out of each other's cache sets.
      const int64_t columns = std::min(routine.max_columns, strip_columns) + vectors.lanes;
      state.strip = listing_.reserve_scratch(static_cast<int>(columns) * lane_bytes(op.type));
    }
  }
}

Place Folds::in_strip(const State& state, int vector) {
  const Type type = state.type;
  Memory memory = at_scratch(state.strip + vector * vectors_.bytes(type));
  memory.scale = lane_bytes(type);
  memory.index = cursor_.column();
  if (routine_.max_columns > strip_columns) {
    memory.index = listing_.update(Mnemonic::and_constant, memory.index, strip_columns - 1);
  }
  return {is_wide(type) ? DType::i64 : DType::i32, memory};
}

// The exact maximum of floats has a long latency, so a fold takes that of integer keys. A key is
// in the order of its float, with -0 below +0, and is offset so that NaNs of either sign wrap round
// to the winning end.
Reg Folds::order_magnitudes(Type type, Reg bits) {
  const Reg sign = vectors_.shift(Code::shift_right, type, bits, 8 * lane_bytes(type) - 1);
  return vectors_.binary(Code::bit_xor, type, bits,
                         vectors_.shift(Code::shift_right_logical, type, sign, 1));
}

Reg Folds::key_offset(const State& state) {
  const uint64_t nans = (uint64_t{1} << (is_wide(state.type) ? 52 : 23)) - 1;
  return vectors_.constant(state.type, state.code == Code::minimum ? nans : 0 - nans);
}

void Folds::begin(const Group& group) {
  for (State& state : states_) {
    const int count = routine_.fold_axis == FoldAxis::columns
                          ? column_accumulators(routine_, *state.op, layout_)
                          : group.count;
    state.accumulators.clear();
    for (int which = 0; which < count; ++which) {
      if (state.strip >= 0) {
        Transfer(vectors_).store(in_strip(state, group.first + which), state.identity);
      } else {
        state.accumulators.push_back(listing_.copy(state.identity));
      }
    }
  }
}

void Folds::add(uint32_t op, const Group& group, int copy, Reg value) {
  const auto& folds = layout_.folds;
  const State& state = states_[std::lower_bound(folds.begin(), folds.end(), op) - folds.begin()];
  const Type type = state.type;
  if (state.strip >= 0) {
    const Place place = in_strip(state, group.first + copy);
    Transfer transfer(vectors_);
    return transfer.store(place, vectors_.binary(state.code, type, transfer.load(place), value));
  }
  if (type != state.op->type) {
    value = vectors_.binary(Code::add, type, order_magnitudes(type, value), key_offset(state));
  }
  const bool by_columns = routine_.fold_axis == FoldAxis::columns;
  if (group.mask && by_columns) value = vectors_.select(type, group.mask, value, state.identity);
  const std::vector<Reg>& sums = state.accumulators;
  const Reg sum = by_columns ? sums[(group.first + copy) % sums.size()] : sums[copy];
  listing_.move(sum, vectors_.binary(state.code, type, sum, value));
}

// The next vector must meet the next accumulator. Folding by halves pairs the same lanes however
// far they have been turned, so they are never turned back.
void Folds::turn(int vectors) {
  if (routine_.fold_axis != FoldAxis::columns) return;
  for (const State& state : states_) {
    const std::vector<Reg>& sums = state.accumulators;
    const size_t by = vectors % sums.size();
    if (by == 0 || !is_ordered(*state.op)) continue;
    std::vector<Reg> sources(sums.begin() + static_cast<ptrdiff_t>(by), sums.end());
    for (size_t which = 0; which < by; ++which) sources.push_back(listing_.copy(sums[which]));
    for (size_t which = 0; which < sums.size(); ++which)
      listing_.assign(sums[which], sources[which]);
  }
}

void Folds::finish_rows(const Group& group) {
  Transfer transfer(vectors_);
  for (const State& state : states_) {
    for (int copy = 0; copy < group.count; ++copy) {
      const int vector = group.first + copy;
      const Reg sum =
          state.strip >= 0 ? transfer.load(in_strip(state, vector)) : state.accumulators[copy];
      Place place = cursor_.place(*state.op, vector * vectors_.lanes);
      place.mask = group.mask;
      transfer.store(place, sum);
    }
  }
}

void Folds::finish_columns(Reg leaf) {
  cursor_.set_column(leaf);
  for (const State& state : states_) {
    const Type type = state.type;
    std::vector<Reg> sums = state.accumulators;
    for (size_t half = sums.size() / 2; half > 0; half /= 2) {
      for (size_t which = 0; which < half; ++which) {
        sums[which] = vectors_.binary(state.code, type, sums[which], sums[which + half]);
      }
    }
    Reg result = vectors_.fold_lanes(state.code, type, sums[0]);
    if (type != state.op->type) {
      result =
          order_magnitudes(type, vectors_.binary(Code::subtract, type, result, key_offset(state)));
    }
    Place place = cursor_.place(*state.op, 0);
    place.step = 0;
    Transfer(vectors_).store(place, result);
  }
}

}  // namespace weft::native
