#include "cpu/native/interleave.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>
#include <tuple>

#include "cpu/native/permute.hpp"

namespace weft::native {
namespace {

using micro::Code;

static_assert(micro::longest_permuted_step <= 32, "a group's members are the bits of a uint32_t");

int stride_of(int64_t step) { return static_cast<int>(std::abs(step)); }

int largest_factor(int number) {
  int factor = 1;
  while (number > 1) {
    for (factor = 2; number % factor != 0;) ++factor;
    number /= factor;
  }
  return factor;
}

// For each member of a group.
int permutes_for(int stride, int members) {
  int each = 0;
  for (int rest = stride; rest > 1; rest /= largest_factor(rest)) each += largest_factor(rest) - 1;
  return std::min(stride - 1, each * stride / members);
}

}  // namespace

Interleaver::Interleaver(Vectors& vectors, const micro::Routine& routine)
    : vectors_(vectors), transfer_(vectors) {
  group_strided(routine);
  pair_gathers(routine);
}

void Interleaver::group_strided(const micro::Routine& routine) {
  // Past this, moving each lane by itself takes fewer instructions.
  const int most_permutes = vectors_.evex ? vectors_.lanes * 3 / 4 : vectors_.lanes / 2;
  std::vector<std::tuple<uint32_t, Code, int64_t, uint32_t>> accesses;
  for (uint32_t index = 0; index < routine.ops.size(); ++index) {
    const micro::Op& op = routine.ops[index];
    if (op.code != Code::store && (op.code != Code::load || op.operands[0] != micro::Value::none)) {
      continue;
    }
    const int64_t step = routine.ports[op.port].step;
    if (step == 0 || step == 1 || std::abs(step) > micro::longest_permuted_step) continue;
    accesses.emplace_back(op.port, op.code, op.immediate, index);
  }
  if (accesses.empty()) return;
  std::sort(accesses.begin(), accesses.end());
  members_.resize(routine.ops.size());
  for (size_t first = 0, end = 0; first < accesses.size(); first = end) {
    const auto [port, code, start, unused] = accesses[first];
    const int stride = stride_of(routine.ports[port].step);
    uint32_t offsets = 0;
    for (; end < accesses.size(); ++end) {
      const auto [other_port, other_code, position, index] = accesses[end];
      if (other_port != port || other_code != code || position - start >= stride) break;
      members_[index].offset = static_cast<int>(position - start);
      offsets |= 1U << members_[index].offset;
    }
    if (permutes_for(stride, std::popcount(offsets)) > most_permutes) continue;
    if (std::popcount(offsets) < stride && !transfer_.can_mask(routine.ports[port].dtype)) continue;
    for (size_t which = first; which < end; ++which) {
      members_[std::get<3>(accesses[which])].group = static_cast<int>(offsets_.size());
    }
    offsets_.push_back(offsets);
  }
}

void Interleaver::pair_gathers(const micro::Routine& routine) {
  // By port and immediate, and by the index as another value plus a constant.
  std::map<std::tuple<uint32_t, int64_t, micro::Value, int64_t>, uint32_t> gathers;
  for (uint32_t index = 0; index < routine.ops.size(); ++index) {
    const micro::Op& op = routine.ops[index];
    if (op.code != Code::gather || op.operands[1] != micro::Value::none) continue;
    const micro::Port& port = routine.ports[op.port];
    if (port.reach == 0 || vectors_.lanes * byte_size(port.dtype) < 16) continue;
    micro::Value base = op.operands[0];
    int64_t offset = 0;
    if (const micro::Op& sum = routine.ops[index_of(base)]; sum.code == Code::add) {
      const micro::Op& term = routine.ops[index_of(sum.operands[1])];
      if (term.code == Code::constant && term.immediate >= 0 && term.immediate < INT32_MAX)
        std::tie(base, offset) = std::pair(sum.operands[0], term.immediate);
    }
    gathers.emplace(std::tuple(op.port, op.immediate, base, offset), index);
  }
  if (gathers.size() > 1) members_.resize(routine.ops.size());
  for (auto [key, index] : gathers) {
    const auto [port, immediate, base, offset] = key;
    const auto next = gathers.find({port, immediate, base, offset + 1});
    if (next == gathers.end() || handles(index)) continue;
    members_[index] = {static_cast<int>(offsets_.size()), 0};
    members_[next->second] = {static_cast<int>(offsets_.size()), 1};
    offsets_.push_back(0b11);
  }
}

void Interleaver::restart() { held_.clear(); }

Reg& Interleaver::held(const Member& member, int copy, Part part) {
  return held_[{member.group, copy, part.modulus, part.residue, part.number, part.in_final_lanes}];
}

// One of the contiguous vectors that a group spans, masked to the elements that its members name.
Place Interleaver::chunk(const Member& member, const Place& place, int number) {
  const int lanes = vectors_.lanes;
  const int stride = stride_of(place.step);
  const int64_t lowest = std::min<int64_t>(place.step * (lanes - 1), 0) - member.offset;
  uint32_t named = 0;
  for (int lane = 0; lane < lanes; ++lane) {
    named |= (offsets_[member.group] >> (number * lanes + lane) % stride & 1) << lane;
  }
  return {
      place.dtype,
      vectors_.listing.displaced(place.memory, (lowest + number * lanes) * byte_size(place.dtype)),
      1, std::popcount(named) < lanes ? vectors_.mask_constant(named) : Reg{}, place.streaming};
}

Reg Interleaver::split(const Member& member, int copy, const Place& place, Part part) {
  Reg& known = held(member, copy, part);
  if (known) return known;
  if (part.modulus == 1) return known = transfer_.read_packed(chunk(member, place, part.number));
  const int factor = largest_factor(part.modulus);
  const int coarser = part.modulus / factor;
  std::vector<Reg> chunks;
  for (int which = 0; which < factor; ++which) {
    chunks.push_back(split(member, copy, place,
                           {coarser, part.residue % coarser, part.number * factor + which}));
  }
  const int lanes = vectors_.lanes;
  const bool reverses = part.modulus == -place.step;
  Sources sources;
  for (int lane = 0; lane < lanes; ++lane) {
    const int position = (reverses ? lanes - 1 - lane : lane) * factor + part.residue / coarser;
    sources[lane] = {position / lanes, position % lanes};
  }
  return known = permute(vectors_, byte_size(place.dtype), chunks, sources);
}

// Nothing, if no member has an element in the part.
Reg Interleaver::join(const Member& member, int copy, const Place& place, Part part) {
  Reg& known = held(member, copy, part);
  const int stride = stride_of(place.step);
  if (known || part.modulus == stride) return known;
  int factor = 2;
  while (stride / part.modulus % factor != 0) ++factor;
  const int lanes = vectors_.lanes;
  const int size = byte_size(place.dtype);
  const bool reverses = part.modulus * factor == -place.step;
  auto lane_of = [&](int element) { return reverses ? lanes - 1 - element : element; };
  // An odd factor sends a vector's elements to different lanes. So with AVX2, which permutes one
  // vector at a time, each is permuted once and the results are only blends.
  const bool blends = !vectors_.evex && factor % 2 == 1 && size * lanes == 32;
  std::vector<Reg> chunks;
  std::array<int, micro::longest_permuted_step> places{};
  for (int which = 0; which < factor; ++which) {
    Part source{part.modulus * factor, part.residue + which * part.modulus, part.number / factor};
    Reg finer = join(member, copy, place, source);
    if (finer && blends) {
      source.in_final_lanes = true;
      Sources moves;
      for (int element = 0; element < lanes; ++element)
        moves[(element * factor + which) % lanes] = {0, lane_of(element)};
      Reg& moved = held(member, copy, source);
      if (!moved) moved = permute(vectors_, size, {&finer, 1}, moves);
      finer = moved;
    }
    places[which] = finer ? static_cast<int>(chunks.size()) : -1;
    if (finer) chunks.push_back(finer);
  }
  if (chunks.empty()) return {};
  Sources sources;
  for (int lane = 0; lane < lanes; ++lane) {
    const int position = part.number * lanes + lane;
    sources[lane] = {places[position % factor], blends ? lane : lane_of(position / factor % lanes)};
  }
  return known = permute(vectors_, size, chunks, sources);
}

Reg Interleaver::reversed(DType dtype, Reg packed) {
  Sources sources;
  for (int lane = 0; lane < vectors_.lanes; ++lane) sources[lane] = {0, vectors_.lanes - 1 - lane};
  return permute(vectors_, byte_size(dtype), {&packed, 1}, sources);
}

Pixels Interleaver::pixels(const Member& member, Place place) {
  place.memory = vectors_.listing.displaced(place.memory, -member.offset);
  return {vectors_, place, offsets_[member.group]};
}

Reg Interleaver::load(uint32_t op, int copy, const Place& place) {
  const Member& member = members_[op];
  if (Pixels::suit(vectors_, place)) {
    Pixels group = pixels(member, place);
    Reg& spread = held(member, copy, {1, 0, 0});
    if (!spread) spread = group.load();
    return group.take(spread, member.offset);
  }
  const Reg packed = split(member, copy, place, {stride_of(place.step), member.offset, 0});
  return transfer_.unpack(place.dtype, place.step == -1 ? reversed(place.dtype, packed) : packed);
}

Reg Interleaver::gather(uint32_t op, int copy, Place place, Reg index) {
  const Member& member = members_[op];
  if (!held(member, copy, {1, 0, 0})) {
    place.memory =
        vectors_.listing.displaced(place.memory, int64_t{-member.offset} * byte_size(place.dtype));
    const std::array<Reg, 2> pairs = transfer_.gather_by_lanes(place, index, 2);
    for (int number = 0; number < 2; ++number) held(member, copy, {1, 0, number}) = pairs[number];
  }
  place.step = 2;  // the pairs now lie side by side, whatever the port's own step
  return transfer_.unpack(place.dtype, split(member, copy, place, {2, member.offset, 0}));
}

void Interleaver::store(uint32_t op, int copy, const Place& place, Reg value) {
  const Member& member = members_[op];
  const int stride = stride_of(place.step);
  const bool as_pixels = Pixels::suit(vectors_, place);
  const Reg packed = as_pixels ? pixels(member, place).put(value, member.offset)
                               : transfer_.pack(place.dtype, value);
  held(member, copy, {stride, member.offset, 0}) =
      place.step == -1 ? reversed(place.dtype, packed) : packed;
  for (int offset = 0; offset < stride; ++offset) {
    if ((offsets_[member.group] >> offset & 1) != 0 && !held(member, copy, {stride, offset, 0}))
      return;
  }
  if (as_pixels) {
    Reg all;
    for (int offset = 0; offset < stride; ++offset) {
      const Reg channel = held(member, copy, {stride, offset, 0});
      if (channel) all = all ? vectors_.instruction(Mnemonic::vorps, all, channel) : channel;
    }
    return pixels(member, place).store(all);
  }
  for (int number = 0; number < stride; ++number) {
    transfer_.write_packed(chunk(member, place, number), join(member, copy, place, {1, 0, number}));
  }
}

}  // namespace weft::native
