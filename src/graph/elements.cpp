#include "graph/elements.hpp"

#include "math/element.hpp"

namespace weft {

void append_element(std::vector<std::byte>& bytes, const Value& known, DType dtype) {
  const size_t start = bytes.size();
  bytes.resize(start + byte_size(dtype));
  if (known.is(Value::Kind::real)) {
    math::write_cast(dtype, &bytes[start], known.as_real());
  } else {
    math::write_cast(dtype, &bytes[start], known.as_size().offset());
  }
}

Value element_at(const std::byte* data, DType dtype) {
  if (is_float(dtype)) return Value::real(math::read_real(dtype, data));
  const int64_t element = math::read_integer(dtype, data);
  return dtype == DType::boolean ? Value::boolean(element != 0) : Value::integer(element);
}

}  // namespace weft
