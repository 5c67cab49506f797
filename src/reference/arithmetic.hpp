#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "math/scalar.hpp"

// What maps and folds share, on int64_t, float and double. Integers wrap.
namespace weft::reference {

template <typename Number>
using Wrapping = std::conditional_t<std::is_integral_v<Number>, uint64_t, Number>;

template <typename Number>
Number add(Number a, Number b) {
  return static_cast<Number>(Wrapping<Number>(a) + Wrapping<Number>(b));
}

template <typename Number>
Number subtract(Number a, Number b) {
  return static_cast<Number>(Wrapping<Number>(a) - Wrapping<Number>(b));
}

template <typename Number>
Number multiply(Number a, Number b) {
  return static_cast<Number>(Wrapping<Number>(a) * Wrapping<Number>(b));
}

template <typename Number>
Number multiply_add(Number a, Number b, Number c) {
  if constexpr (std::is_integral_v<Number>) {
    return add(multiply(a, b), c);
  } else {
    return std::fma(a, b, c);
  }
}

template <typename Number>
Number lesser(Number a, Number b) {
  if constexpr (std::is_integral_v<Number>) {
    return std::min(a, b);
  } else {
    return math::minimum(a, b);
  }
}

template <typename Number>
Number greater(Number a, Number b) {
  if constexpr (std::is_integral_v<Number>) {
    return std::max(a, b);
  } else {
    return math::maximum(a, b);
  }
}

}  // namespace weft::reference
