#pragma once
#include <cstdint>

#include "math/function.hpp"

namespace weft {

// The primitives. The builder lowers the rest of the language onto these: `clip`, `mean`, `stack`,
// `>`, `@`, region assignment, small integer powers, and so on. Each comment gives the operands,
// and after the semicolon the node's attributes (graph.hpp).
// clang-format off
enum class Op : uint8_t {
  declared,  // none; Declared
  constant,  // none; Constant
  size,      // none; SizeValue. An i64 scalar.
  iota,      // none. i64, rank 1.

  // Maps. Operands broadcast as in NumPy, and share one dtype, except the condition of `where`.
  // An extent stretches if it is 1 once the sizes are bound, here and wherever a node broadcasts.
  // On f16 and bf16 a map computes in f32 and rounds.
  cast,
  negate, invert, abs, sign, sqrt, floor, ceil, round, trunc, isnan, isinf,
  add, subtract, multiply, divide, floor_divide, remainder, minimum, maximum,
  bit_and, bit_or, bit_xor, shift_left, shift_right,
  equal, not_equal, less, less_equal,
  fma, where,
  exp, expm1, exp2, log, log1p, log2, log10, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh,
  erf, sigmoid, atan2, pow,

  // Views.
  slice,      // x; Slice. Keeps the rank: out[i] = x[start + step * i] on each axis.
  transpose,  // x; Permutation
  diagonal,   // x; Diagonal
  broadcast,  // x
  reshape,    // x
  roll,       // x; Move
  shift,      // x, scalar fill; Move
  pad,        // x, and a scalar fill in constant mode; Pad
  windows,    // x; Windows. The new last axis has the window's size.
  concat,     // one or more; Along

  // Indexed.
  take,             // table, index; Along
  take_along_axis,  // x, index; Along. The other axes broadcast.
  put,              // table, index, rows of exactly the shape index + table[1:]
  segment_sum,      // x, ids of rank 1. Never f16 or bf16.

  // Folds remove one axis, in the order of base/fold_order.hpp. Never f16 or bf16.
  sum, prod, max, min, any, all, argmax, argmin,  // x; Along
  cumsum, cumprod, cummax, cummin,                // x; Along
  contract,                                       // a, b; Contraction

  // x; Along. Never f16 or bf16. Exactly: top = max(x), or 0 where that is -inf; e = exp(x - top);
  // total = sum(e), or 1 where that is 0; e * (1 / total).
  softmax,

  cond,  // scalar condition, a, b. The sides have the node's shape.

  // A sweep's body is the nodes that depend on its carries or slices (see Sweep).
  sweep_carry,   // the init, of the carry's shape; SweepPart
  sweep_slice,   // the swept array; SweepPart
  sweep_result,  // every carry, then every next value; SweepPart
};
// clang-format on

constexpr bool is_map(Op op) { return op >= Op::cast && op <= Op::pow; }
constexpr bool is_comparison(Op op) { return op >= Op::equal && op <= Op::less_equal; }
constexpr bool is_test(Op op) { return is_comparison(op) || op == Op::isnan || op == Op::isinf; }
constexpr bool is_rounded_math(Op op) { return op >= Op::exp && op <= Op::pow; }
constexpr bool is_reduction(Op op) { return op >= Op::sum && op <= Op::argmin; }
constexpr bool is_scan(Op op) { return op >= Op::cumsum && op <= Op::cummin; }

// Of rounded math, which both enums list in one order.
constexpr Function function_of(Op op) {
  return static_cast<Function>(static_cast<int>(op) - static_cast<int>(Op::exp));
}
static_assert(function_of(Op::pow) == Function::pow);

}  // namespace weft
