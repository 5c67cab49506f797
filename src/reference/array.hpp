#pragma once
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "base/dtype.hpp"
#include "base/function_ref.hpp"
#include "base/memory.hpp"
#include "base/size.hpp"
#include "math/element.hpp"

namespace weft::reference {

using Index = std::array<int64_t, max_rank>;

// Dense and row-major. Copies share their elements, which are written once, by their maker.
struct Array {
  DType dtype = DType::boolean;
  Extents extents;
  std::byte* data = nullptr;
  std::shared_ptr<void> owner;  // null where the elements are borrowed

  static Array allocate(DType dtype, Extents extents, const std::shared_ptr<Allocator>& allocator);

  int rank() const { return static_cast<int>(extents.size()); }
  int64_t count() const { return element_count(extents); }
  size_t bytes() const { return static_cast<size_t>(count()) * byte_size(dtype); }
  int64_t offset_of(const Index& index) const;
  std::byte* element(int64_t offset) const { return data + offset * byte_size(dtype); }

  int64_t integer(int64_t offset) const { return math::read_integer(dtype, element(offset)); }
  double real(int64_t offset) const { return math::read_real(dtype, element(offset)); }
  void set(int64_t offset, int64_t value) const { math::write_cast(dtype, element(offset), value); }
  void set(int64_t offset, double value) const { math::write_cast(dtype, element(offset), value); }

  // Copies an element of the same dtype.
  void copy(int64_t offset, const Array& source, int64_t source_offset) const;

  template <typename Number>
  Number get(int64_t offset) const {
    if constexpr (std::is_integral_v<Number>) {
      return integer(offset);
    } else {
      return static_cast<Number>(real(offset));
    }
  }
};

// Calls `body` with a zero of the type that `dtype` computes in. Integers compute in 64 bits and
// wrap when they are stored, and 16-bit floats compute in float and round when they are.
template <typename Body>
void with_number(DType dtype, const Body& body) {
  if (dtype == DType::f64) {
    body(double{});
  } else if (is_float(dtype)) {
    body(float{});
  } else {
    body(int64_t{});
  }
}

// Visits every index in row-major order, with its offset.
void for_each_index(std::span<const int64_t> extents,
                    FunctionRef<void(const Index&, int64_t)> visit);

}  // namespace weft::reference
