#pragma once
#include <cstddef>
#include <cstdint>

#include "base/dtype.hpp"

// One element of any dtype in memory, which need not be aligned.
namespace weft::math {

// Exact. `read_integer` reads an integer or a boolean, and `read_real` any float.
int64_t read_integer(DType dtype, const std::byte* element);
double read_real(DType dtype, const std::byte* element);

// These convert to any dtype as a cast does: they wrap, saturate, or round once.
void write_cast(DType dtype, std::byte* element, int64_t value);
void write_cast(DType dtype, std::byte* element, double value);

}  // namespace weft::math
