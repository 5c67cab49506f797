#pragma once
#include "base/function_ref.hpp"
#include "micro/builder.hpp"
#include "tape/tape.hpp"

namespace weft::tape {

// If the operation tests a coordinate against a constant: it is true where `index` is negative.
std::optional<Affine> tested_index(const Kernel& kernel, const micro::Op& op);

// The kernel's micro-program, with the tests that `box` decides taken out. `move_port` may change
// each operation on a port, whose operands are by then the builder's.
std::vector<micro::Op> specialise(const Kernel& kernel, const Box& box,
                                  FunctionRef<void(micro::Op&, micro::Builder&)> move_port);

}  // namespace weft::tape
