#include "cpu/native/realign.hpp"

#include <bit>

#include "cpu/native/permute.hpp"

namespace weft::native {

using namespace micro;

Realigner::Realigner(Vectors& vectors, Cursor& cursor, const Routine& routine, const Layout& layout)
    : vectors_(vectors), cursor_(cursor), routine_(routine) {
  if (!vectors.evex || layout.unrolled == 0 || has_rows(routine)) return;
  for (uint32_t index = 0; index < routine.ops.size(); ++index) {
    const Op& op = routine.ops[index];
    if (op.code != Code::load) continue;
    const Port& port = routine.ports[op.port];
    const Value mask = op.operands[0];
    if (port.step != 1 || byte_size(port.dtype) < 4) continue;
    if (mask != Value::none && layout.known[index_of(mask)].empty()) continue;
    for (int64_t column = 0; column < routine.max_columns; ++column) {
      if (mask != Value::none && layout.known[index_of(mask)][column] == 0) continue;
      named_[op.port].insert(op.immediate + column);
      handled_.insert(index);
    }
  }
  std::erase_if(handled_, [&](uint32_t index) {
    const Op& op = routine.ops[index];
    return (op.immediate - *named_[op.port].begin()) % vectors.lanes == 0;
  });
}

Reg Realigner::chunk(uint32_t port, int64_t start) {
  Reg& held = chunks_[{port, start}];
  if (held) return held;
  uint32_t named = 0;
  for (int lane = 0; lane < vectors_.lanes; ++lane) {
    named |= uint32_t{named_[port].contains(start + lane)} << lane;
  }
  Place place = cursor_.place({.code = Code::load, .port = port, .immediate = start}, 0);
  if (std::popcount(named) < vectors_.lanes) place.mask = vectors_.mask_constant(named);
  return held = Transfer(vectors_).read_packed(place);
}

Reg Realigner::load(const Op& op, int vector, uint32_t lane_bits) {
  const int lanes = vectors_.lanes;
  const int64_t origin = *named_[op.port].begin();
  std::vector<Reg> chunks;
  Sources sources;
  for (int lane = 0; lane < lanes; ++lane) {
    if ((lane_bits >> lane & 1) == 0) continue;
    const int64_t position = op.immediate + int64_t{vector} * lanes + lane;
    const auto offset = static_cast<int>((position - origin) % lanes);
    const Reg holder = chunk(op.port, position - offset);
    if (chunks.empty() || chunks.back().id != holder.id) chunks.push_back(holder);
    sources[lane] = {static_cast<int>(chunks.size()) - 1, offset};
  }
  return permute(vectors_, byte_size(routine_.ports[op.port].dtype), chunks, sources);
}

}  // namespace weft::native
