#include "math/element.hpp"

#include <cmath>
#include <cstring>

#include "base/error.hpp"
#include "math/half.hpp"

namespace weft::math {
namespace {

template <typename Element>
Element load(const std::byte* address) {
  Element element;
  std::memcpy(&element, address, sizeof element);
  return element;
}

template <typename Element>
void store(std::byte* address, Element element) {
  std::memcpy(address, &element, sizeof element);
}

template <typename Number>
void write_float(DType dtype, std::byte* element, Number value) {
  switch (dtype) {
    case DType::f16: return store(element, to_f16(value));
    case DType::bf16: return store(element, to_bf16(value));
    case DType::f32: return store(element, static_cast<float>(value));
    default: return store(element, static_cast<double>(value));
  }
}

int64_t saturate(double value, Interval range) {
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(range.lo)) return range.lo;
  if (value >= static_cast<double>(range.hi)) return range.hi;
  return static_cast<int64_t>(value);
}

}  // namespace

int64_t read_integer(DType dtype, const std::byte* element) {
  switch (dtype) {
    case DType::boolean: return load<uint8_t>(element) != 0 ? 1 : 0;
    case DType::u8: return load<uint8_t>(element);
    case DType::i8: return load<int8_t>(element);
    case DType::i16: return load<int16_t>(element);
    case DType::i32: return load<int32_t>(element);
    case DType::i64: return load<int64_t>(element);
    default: internal_error("a float was read as an integer");
  }
}

double read_real(DType dtype, const std::byte* element) {
  switch (dtype) {
    case DType::f16: return from_f16(load<uint16_t>(element));
    case DType::bf16: return from_bf16(load<uint16_t>(element));
    case DType::f32: return load<float>(element);
    case DType::f64: return load<double>(element);
    default: internal_error("an integer was read as a float");
  }
}

void write_cast(DType dtype, std::byte* element, int64_t value) {
  switch (dtype) {
    case DType::boolean: return store(element, static_cast<uint8_t>(value != 0));
    case DType::u8:
    case DType::i8: return store(element, static_cast<uint8_t>(value));
    case DType::i16: return store(element, static_cast<int16_t>(value));
    case DType::i32: return store(element, static_cast<int32_t>(value));
    case DType::i64: return store(element, value);
    default: return write_float(dtype, element, value);
  }
}

void write_cast(DType dtype, std::byte* element, double value) {
  if (is_float(dtype)) {
    write_float(dtype, element, value);
  } else if (dtype == DType::boolean) {
    write_cast(dtype, element, int64_t{value != 0});
  } else {
    write_cast(dtype, element, saturate(value, full_range(dtype)));
  }
}

}  // namespace weft::math
