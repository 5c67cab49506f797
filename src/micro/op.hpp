#pragma once
#include <array>
#include <cstdint>

// Micro-operations: the straight-line, single-assignment code that a kernel runs at each point.
namespace weft::micro {

// What a value is held in. Narrower integers live in i32, extended; f16 and bf16 live in f32.
enum class Type : uint8_t { mask, i32, i64, f32, f64 };

constexpr bool is_float(Type type) { return type == Type::f32 || type == Type::f64; }
constexpr bool is_wide(Type type) { return type == Type::i64 || type == Type::f64; }

// The position of an operation in its list.
enum class Value : uint32_t { none = UINT32_MAX };

constexpr uint32_t index_of(Value value) { return static_cast<uint32_t>(value); }

// Operands are a, b and c. Integers wrap, floats are IEEE 754 rounded to nearest even, and nothing
// traps, whatever a lane holds. "Unspecified" results never reach a store.
// clang-format off
enum class Code : uint8_t {
  constant,  // `immediate` holds the bits, in its low half for 32-bit types; 0 or 1 for a mask

  // Operations on a port (routine.hpp).
  coordinate,  // i32 or i64: the port's position plus `immediate`
  load,        // the element at the port's position; where the optional mask a is false, 0, unread
  gather,      // as `load` with the mask in b, a further a elements on (i32 or i64)
  store,       // writes a, of the Type that holds the dtype. Integers truncate; halves round.
  fold,        // folds a into the port; `detail` is a Fold
  carry,       // what `next` gave this port at the row before, or else a (see Call::resume)
  next,        // gives a to the port's `carry` at the next row
  raise,       // writes the byte 1 at the port's base if the mask a is true anywhere

  // Integers and floats.
  add, subtract, multiply, negate, abs,
  minimum, maximum,         // on floats, NaN if either is, and -0 is below +0
  floor_divide, remainder,  // the language's // and %, zero divisors included

  // Floats.
  divide, sqrt,
  fma,                    // a * b + c, rounded once
  lesser, greater,        // a < b ? a : b, and a > b ? a : b
  floor, ceil, round, trunc,
  round_f16, round_bf16,  // f32 to the nearest value of that dtype, still as f32
  function,               // `detail` is a Function (math/function.hpp) of a, or of a and b

  // Bits: integers and floats, and masks for the first four.
  bit_and, bit_or, bit_xor, bit_not,
  // Integers. A count b outside [0, bits) gives an unspecified result.
  shift_left, shift_right, shift_right_logical,

  equal, not_equal, less, less_equal,  // masks from integers or floats; with a NaN only not_equal
  select,                              // a ? b : c, of any type

  // Between any two of i32, i64, f32 and f64. To an integer it wraps an integer and truncates a
  // float, unspecified where that does not fit. To a float it rounds once.
  convert,
  bitcast,  // between i32 and f32, or i64 and f64

  // Only after expansion (expand.hpp).
  lookup,  // entry a % `detail` of the static table at the address `immediate`; a is as wide
  // Where the mask a is true, which it seldom is, the Code `immediate` with this `detail` of b and
  // c. Elsewhere unspecified.
  rare,
};
// clang-format on

enum class Fold : uint8_t { sum, product, maximum, minimum };  // never of masks

// The `detail` of a masked load that passes far outside its array. Processors are very slow over a
// vector on a page that is not mapped, even if they read none of it.
constexpr uint8_t load_strays = 1;

struct Op {
  Code code;
  Type type;  // of the result; of operand a where there is none
  uint8_t detail = 0;
  uint32_t port = 0;
  std::array<Value, 3> operands = {Value::none, Value::none, Value::none};
  int64_t immediate = 0;  // on a port: elements added to its position

  friend bool operator==(const Op&, const Op&) = default;
};

constexpr bool has_port(Code code) { return code >= Code::coordinate && code <= Code::raise; }
constexpr bool has_effect(Code code) {
  return code == Code::store || code == Code::fold || code == Code::next || code == Code::raise;
}

}  // namespace weft::micro
