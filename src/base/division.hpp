#pragma once
#include <cstdint>
#include <type_traits>

// Division of signed integers that rounds down. The divisor is never 0.
namespace weft {

// The quotient must fit, as that of the least value and -1 does not.
template <typename Integer = int64_t>
constexpr Integer floor_div(std::type_identity_t<Integer> a, std::type_identity_t<Integer> b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

// Has the sign of b.
constexpr int64_t floor_mod(int64_t a, int64_t b) {
  if (b == -1) return 0;  // `%` would overflow on the least value
  const int64_t rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

}  // namespace weft
