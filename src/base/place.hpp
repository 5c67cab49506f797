#pragma once
#include <cstdint>
#include <span>
#include <string>

#include "base/dtype.hpp"

namespace weft {

// "[2, 3]"
std::string list_text(std::span<const int64_t> values);

// "[0, 255]", for `cat`.
void append(std::string& text, Interval range);

// Where a row-major offset lies in an array: " at [2, 3]", or nothing for a scalar.
std::string place_text(std::span<const int64_t> extents, int64_t offset);

}  // namespace weft
