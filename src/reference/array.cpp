#include "reference/array.hpp"

#include <cstring>
#include <utility>

namespace weft::reference {

Array Array::allocate(DType dtype, Extents extents, const std::shared_ptr<Allocator>& allocator) {
  Array array{dtype, std::move(extents)};
  array.owner = allocate_block(allocator, array.bytes());
  array.data = static_cast<std::byte*>(array.owner.get());
  return array;
}

int64_t Array::offset_of(const Index& index) const {
  int64_t offset = 0;
  for (int axis = 0; axis < rank(); ++axis) offset = offset * extents[axis] + index[axis];
  return offset;
}

void Array::copy(int64_t offset, const Array& source, int64_t source_offset) const {
  if (dtype == DType::boolean) return set(offset, source.integer(source_offset));
  std::memcpy(element(offset), source.element(source_offset), byte_size(dtype));
}

void for_each_index(std::span<const int64_t> extents,
                    FunctionRef<void(const Index&, int64_t)> visit) {
  const int64_t count = element_count(extents);
  Index index{};
  for (int64_t offset = 0; offset < count; ++offset) {
    visit(index, offset);
    for (size_t axis = extents.size(); axis-- > 0;) {
      if (++index[axis] < extents[axis]) break;
      index[axis] = 0;
    }
  }
}

}  // namespace weft::reference
