#include "cpu/native/listing.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "base/error.hpp"
#include "cpu/native/call_out.hpp"

namespace weft::native {
namespace {

using enum Mnemonic;

constexpr size_t most_registers = size_t{1} << 22;  // what Reg::id holds
constexpr int32_t most_scratch = 1 << 30;

template <typename Integer>
Integer round_up(Integer value, int unit) {
  return (value + unit - 1) / unit * unit;
}

bool is_plain_load(const Instruction* instruction) {
  return instruction != nullptr && instruction->memory.area != Area::none && !instruction->mask &&
         (instruction->mnemonic == vmovups || instruction->mnemonic == vmovss ||
          instruction->mnemonic == vmovsd);
}

}  // namespace

Reg Listing::fresh(Bank bank, int bytes) {
  if (virtuals.size() >= most_registers) fail(ErrorCode::limit, {}, "too many registers");
  const Reg reg(static_cast<uint32_t>(virtuals.size()), bank, bytes);
  const int held = bank == Bank::vector ? std::max(bytes, 16) : bank == Bank::general ? 8 : bytes;
  virtuals.push_back({bank, static_cast<uint8_t>(held)});
  return reg;
}

int32_t Listing::add_to_pool(std::span<const std::byte> data, int alignment) {
  const size_t offset = round_up(pool.size(), alignment);
  pool.resize(offset + data.size());
  std::memcpy(&pool[offset], data.data(), data.size());
  return static_cast<int32_t>(offset);
}

Reg Listing::pooled(Virtual kind, const void* data, int size) {
  const uint64_t hash =
      std::hash<std::string_view>{}({static_cast<const char*>(data), size_t(size)});
  for (auto [entry, end] = constants_.equal_range(hash); entry != end; ++entry) {
    const Virtual& known = (*this)[entry->second];
    if (known.bank == kind.bank && known.bytes == kind.bytes && known.splat == kind.splat &&
        std::memcmp(&pool[known.pool_offset], data, size) == 0) {
      return entry->second;
    }
  }
  // AVX2 has no broadcast operands, so its pool holds whole vectors.
  const int stored = kind.splat != 0 && !evex ? kind.bytes : size;
  const std::span bytes(static_cast<const std::byte*>(data), size);
  kind.pool_offset = add_to_pool(bytes, stored);
  for (int done = size; done < stored; done += size) add_to_pool(bytes, 1);
  const Reg reg = fresh(kind.bank, kind.bytes);
  virtuals.back() = kind;
  constants_.emplace(hash, reg);
  return reg;
}

Reg Listing::splat(uint64_t bits, int lane_bytes, int bytes) {
  return pooled({Bank::vector, static_cast<uint8_t>(bytes), static_cast<uint8_t>(lane_bytes)},
                &bits, lane_bytes);
}

Reg Listing::constant(Bank bank, const void* data, int bytes) {
  return pooled({bank, static_cast<uint8_t>(bytes)}, data, bytes);
}

const std::byte* Listing::splat_bits(Reg reg) const {
  return (*this)[reg].splat != 0 ? &pool[(*this)[reg].pool_offset] : nullptr;
}

int32_t Listing::reserve_scratch(int bytes) {
  if (scratch_bytes > most_scratch) fail(ErrorCode::limit, {}, "too much scratch");
  const int32_t offset = round_up(scratch_bytes, std::min(bytes, 64));
  scratch_bytes = offset + bytes;
  return offset;
}

Memory Listing::sink() {
  if (sink_ < 0) sink_ = reserve_scratch(8);
  return at_scratch(sink_);
}

Memory Listing::call_out_frame() {
  if (call_out_frame_ < 0) call_out_frame_ = reserve_scratch(sizeof(CallOutFrame));
  return at_scratch(call_out_frame_);
}

void Listing::absorb_load(Instruction& instruction) const {
  if (!instruction.second || has(instruction.mnemonic, registers_only | fused)) return;
  if (has(instruction.mnemonic, commutes) && !is_plain_load(deferred(instruction.second)) &&
      is_plain_load(deferred(instruction.first))) {
    std::swap(instruction.first, instruction.second);
  }
  const Instruction* load = deferred(instruction.second);
  if (!is_plain_load(load) || load->out.bytes < instruction.second.bytes) return;
  instruction.memory = load->memory;
  instruction.memory.bytes = instruction.second.bytes;
  instruction.second = {};
}

Reg Listing::emit(Instruction instruction) {
  absorb_load(instruction);
  for (const Reg* input : instruction.inputs()) {
    if (const Instruction* waiting = deferred(*input)) {
      // Its own inputs were emitted when it first was.
      instructions.push_back(*waiting);
      virtuals[input->id].deferred = -1;
    }
  }
  instructions.push_back(instruction);
  return instruction.out;
}

bool Listing::is_last(Reg value) const {
  const Instruction& last = instructions.back();
  return last.out && last.out.id == value.id && !last.tied;
}

void Listing::move(Reg variable, Reg value) {
  if (is_last(value)) {
    instructions.back().out = variable;
  } else {
    assign(variable, value);
  }
}

void Listing::assign(Reg variable, Reg value) {
  emit({.mnemonic = Mnemonic::copy, .out = variable, .tied = value});
}

Reg Listing::copy(Reg value) {
  const Reg out = fresh(value.bank, value.bytes);
  assign(out, value);
  return out;
}

void Listing::defer(Reg value) {
  if (!is_last(value)) return;
  virtuals[value.id].deferred = static_cast<int32_t>(deferred_.size());
  deferred_.push_back(instructions.back());
  instructions.pop_back();
}

const Instruction* Listing::deferred(Reg value) const {
  return value && (*this)[value].deferred >= 0 ? &deferred_[(*this)[value].deferred] : nullptr;
}

void Listing::drop_unused() {
  std::vector<uint32_t> reads(virtuals.size());
  for (Instruction& instruction : instructions) {
    for (const Reg* input : instruction.inputs()) reads[input->id] += *input ? 1 : 0;
  }
  auto is_unused = [&](const Instruction& instruction) {
    return instruction.out.bank != Bank::general && reads[instruction.out.id] == 0;
  };
  for (size_t position = instructions.size(); position-- > 0;) {
    if (!is_unused(instructions[position])) continue;
    for (const Reg* input : instructions[position].inputs()) reads[input->id] -= *input ? 1 : 0;
  }
  std::erase_if(instructions, is_unused);
}

void Listing::jump(Mnemonic mnemonic, Label label) {
  emit({.mnemonic = mnemonic, .immediate = static_cast<int64_t>(label)});
}

Reg Listing::number(int64_t value) {
  return emit({.mnemonic = mov_constant, .out = general(), .immediate = value});
}

Reg Listing::read(Memory memory) {
  return emit({.mnemonic = mov, .out = general(), .memory = memory});
}

Reg Listing::address(Memory memory) {
  return emit({.mnemonic = lea, .out = general(), .memory = memory});
}

Reg Listing::update(Mnemonic mnemonic, Reg a, Reg b) {
  return emit({.mnemonic = mnemonic, .out = general(), .tied = a, .second = b});
}

Reg Listing::update(Mnemonic mnemonic, Reg a, int32_t b) {
  return emit({.mnemonic = mnemonic, .out = general(), .tied = a, .immediate = b});
}

Reg Listing::times(Reg a, int64_t b) {
  if (!fits_32_bits(b)) return update(imul, number(b), a);
  return emit({.mnemonic = imul_constant, .out = general(), .second = a, .immediate = b});
}

void Listing::increase(Reg variable, int64_t amount) {
  if (fits_32_bits(amount)) {
    emit({.mnemonic = add_constant, .out = variable, .tied = variable, .immediate = amount});
  } else {
    emit({.mnemonic = add, .out = variable, .tied = variable, .second = number(amount)});
  }
}

void Listing::compare(Reg a, int32_t b) {
  emit({.mnemonic = cmp_constant, .second = a, .immediate = b});
}

Reg Listing::smaller(Reg a, Reg b) {
  compare(a, b);
  return update(cmovg, a, b);
}

Memory Listing::displaced(Memory memory, int64_t bytes) {
  const int64_t total = wrapping_sum(memory.displacement, bytes);
  if (fits_32_bits(total)) {
    memory.displacement = static_cast<int32_t>(total);
  } else {
    memory.base = update(add, number(total), memory.base);
    memory.displacement = 0;
  }
  return memory;
}

}  // namespace weft::native
