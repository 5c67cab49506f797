#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "cpu/native/mnemonics.hpp"

// x86-64 instructions over as many registers as they like, until allocate.hpp gives them real ones.
namespace weft::native {

enum class Bank : uint8_t { general, vector, mask };
constexpr int bank_count = 3;

// The low `bytes` of a register. No bytes means no register.
struct Reg {
  uint32_t id : 22;
  Bank bank : 2;
  uint8_t bytes;

  constexpr Reg() : Reg(0, Bank::general, 0) {}
  constexpr Reg(uint32_t id, Bank bank, int bytes) : id(id), bank(bank), bytes(bytes) {}

  explicit operator bool() const { return bytes != 0; }
  Reg low(int count) const { return {id, bank, count}; }
};

// What an address counts from: its base register, the call's scratch, or the routine's constants.
enum class Area : uint8_t { none, base, scratch, pool };

struct Memory {
  Area area = Area::none;
  uint8_t scale = 1;
  uint8_t bytes = 0;  // where the instruction does not imply it
  bool broadcast = false;
  int32_t displacement = 0;
  Reg base;
  Reg index;
};

inline Memory at_register(Reg base, int32_t displacement = 0) {
  return {.area = Area::base, .displacement = displacement, .base = base};
}
inline Memory at_scratch(int32_t offset) { return {.area = Area::scratch, .displacement = offset}; }

struct Instruction {
  Mnemonic mnemonic;
  bool zeroing = false;  // masked lanes become 0
  Reg out;
  Reg tied;  // an input that x86 overwrites with `out`; the allocator copies it if it lives on
  Reg first;
  Reg second;  // `memory` may take its place
  Reg mask;
  Memory memory;
  int64_t immediate = 0;

  std::array<Reg*, 6> inputs() {
    return {&tied, &first, &second, &mask, &memory.base, &memory.index};
  }
};

// A register before allocation. A constant has no defining instruction: it rests in the pool.
struct Virtual {
  Bank bank;
  uint8_t bytes;
  uint8_t splat = 0;  // the pool holds one lane of this size, not the whole vector
  int32_t pool_offset = -1;
  int32_t deferred = -1;
};

enum class Label : uint32_t {};

class Listing {
 public:
  explicit Listing(bool evex) : evex(evex) {}

  Reg fresh(Bank bank, int bytes);
  Reg general() { return fresh(Bank::general, 8); }
  Reg splat(uint64_t bits, int lane_bytes, int bytes);
  Reg constant(Bank bank, const void* data, int bytes);
  int32_t add_to_pool(std::span<const std::byte> data, int alignment);  // returns its offset
  const Virtual& operator[](Reg reg) const { return virtuals[reg.id]; }
  // The bits in each lane, or null where the register is not from `splat`.
  const std::byte* splat_bits(Reg reg) const;

  int32_t reserve_scratch(int bytes);
  Memory sink();  // where masked lanes are stored
  Memory call_out_frame();

  // Returns `out`.
  Reg emit(Instruction instruction);
  // Gives a variable a new value. Nothing else may read `value` afterwards.
  void move(Reg variable, Reg value);
  void assign(Reg variable, Reg value);
  Reg copy(Reg value);

  // Takes back the last instruction if it made `value`, so that its one user, in the same block,
  // can absorb it: a load as a memory operand, for one. A user that does not, emits it. It may
  // be an instruction that has itself absorbed another, so it may have a mask.
  void defer(Reg value);
  const Instruction* deferred(Reg value) const;

  // Removes what makes a vector or mask that nothing reads.
  void drop_unused();

  Label label() { return Label{label_count++}; }
  void bind(Label label) { jump(Mnemonic::label, label); }
  void jump(Mnemonic mnemonic, Label label);

  // Arithmetic on general registers, with constants of any size.
  Reg number(int64_t value);
  Reg read(Memory memory);
  Reg address(Memory memory);
  Reg update(Mnemonic mnemonic, Reg a, Reg b);
  Reg update(Mnemonic mnemonic, Reg a, int32_t b);
  Reg times(Reg a, int64_t b);
  void increase(Reg variable, int64_t amount);
  void compare(Reg a, Reg b) { emit({.mnemonic = Mnemonic::cmp, .first = a, .second = b}); }
  void compare(Reg a, int32_t b);
  Reg smaller(Reg a, Reg b);
  Memory displaced(Memory memory, int64_t bytes);

  bool evex;  // AVX-512, else AVX2
  std::vector<Instruction> instructions;
  std::vector<Virtual> virtuals;
  std::vector<std::byte> pool;
  uint32_t label_count = 0;
  int32_t scratch_bytes = 0;

 private:
  Reg pooled(Virtual kind, const void* data, int size);
  bool is_last(Reg value) const;
  void absorb_load(Instruction& instruction) const;

  std::vector<Instruction> deferred_;
  std::unordered_multimap<uint64_t, Reg> constants_;
  int32_t sink_ = -1;
  int32_t call_out_frame_ = -1;
};

// Addresses wrap, as they do in the machine: under a mask they may lie anywhere.
constexpr int64_t wrapping_product(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}
constexpr int64_t wrapping_sum(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}
constexpr bool fits_32_bits(int64_t value) { return value == static_cast<int32_t>(value); }

}  // namespace weft::native
