#pragma once
#include <string>
#include <vector>

#include "base/dtype.hpp"
#include "base/size.hpp"
#include "base/table.hpp"
#include "emit/text.hpp"

// A Mosaic module as plain data. The builder records one, so that arguments may come in any order
// and index maps can be cut out of the body. Only mlir.cpp turns it into MLIR.
namespace weft::mosaic {

enum class Value : uint32_t { none = UINT32_MAX };
using Values = std::vector<Value>;

// The numbers of the first four memories are those of the C API.
enum class Space : uint8_t { registers, vmem, smem, hbm, any, semaphores };

enum class Element : uint8_t { data, index, dma_semaphore, semaphore };

struct Type {
  DType dtype = DType::i32;  // of data
  Extents shape;
  Space space = Space::registers;
  Element element = Element::data;

  bool is_ref() const { return space != Space::registers; }
  bool is_scalar() const { return !is_ref() && shape.empty(); }
  friend bool operator==(const Type&, const Type&) = default;
};

// For messages: "f32[8, 128] in VMEM".
void append(std::string& text, const Type& type);

// As MLIR spells them. A type in registers: "vector<8x128xf32>". A list: "8, 128".
std::string element_text(const Type& type);
std::string register_text(const Type& type);
std::string array_text(std::string_view element, const Extents& numbers);
std::string shaped_text(std::string_view kind, const Extents& shape, std::string_view element);
std::string hex_text(uint32_t bits, int digits);

struct Instruction;

struct Block {
  Values arguments;
  std::vector<Instruction> instructions;
};

struct Instruction {
  std::string name;
  Values operands;
  std::string attributes;  // a dictionary without its braces
  Values results;
  std::vector<Block> regions;
  bool pure = false;  // it may be merged with its like, moved or dropped
};

struct Definition {
  std::string attributes;  // with its name, and without its type
  Block body;
};

struct ModuleText {
  std::string plain;
  std::string serialized;  // the versioned form that tpu_custom_call takes
};

// Throws if the library was built without MLIR.
void require_mlir();

// Builds the module in MLIR, verifies it, canonicalises it and prints it.
ModuleText print_module(const std::vector<Definition>& functions, const Table<Value, Type>& types);

}  // namespace weft::mosaic
