#include <algorithm>

#include "base/place.hpp"
#include "mosaic/kernel/operations.hpp"

namespace weft::mosaic {
namespace {

Type with_shape(Type type, Extents shape) {
  type.shape = std::move(shape);
  return type;
}

}  // namespace

void check_axis(const Type& type, int64_t axis, std::string_view what) {
  require(axis >= 0 && axis < std::ssize(type.shape), what, ": ", type, " has no axis ", axis);
}

void check_region(const Builder& b, Value x, const Values& starts, const Extents& shape,
                  const Extents& strides, std::string_view what) {
  const Type type = b[x];
  const size_t rank = type.shape.size();
  for (const size_t given : {starts.size(), shape.size(), strides.size()}) {
    require(given == rank, what, " of ", type, " needs ", rank, " axes, not ", given);
  }
  check_shape(shape);
  for (size_t axis = 0; axis < rank; ++axis) {
    b.expect_index(starts[axis], "a start");
    require(strides[axis] >= 1 && strides[axis] <= INT32_MAX, what, " cannot have a stride of ",
            strides[axis]);
    const int64_t first = b.integer_of(starts[axis]).value_or(0);
    const int64_t last = first + (shape[axis] - 1) * strides[axis];
    require(first >= 0 && last < type.shape[axis], what, " reaches position ",
            first < 0 ? first : last, " along axis ", axis, " of ", type);
  }
}

Value iota(Builder& b, const Extents& shape, int64_t axis) {
  check_axis({DType::i32, shape}, axis, "iota");
  if (shape.size() == 1) return reshape(b, iota(b, {1, shape[0]}, 1), shape);
  return b.pure("tpu.iota", {}, {DType::i32, shape},
                cat("dimensions = ", array_text("i32", {axis})));
}

Value mask(Builder& b, const Extents& shape, int64_t axis, Value start, Value stop) {
  for (const Value bound : {start, stop}) b.expect_index(bound, "the bound of a mask");
  const Value at = iota(b, shape, axis);
  return map(b, Operation::bit_and,
             {map(b, Operation::less_equal, {start, at}), map(b, Operation::less, {at, stop})});
}

Value broadcast(Builder& b, Value x, const Extents& shape) {
  const Type type = b.data_type(x, "broadcast");
  if (type.shape == shape) return x;
  const bool fits = type.shape.size() <= shape.size() &&
                    std::equal(type.shape.rbegin(), type.shape.rend(), shape.rbegin(),
                               [](int64_t from, int64_t to) { return from == 1 || from == to; });
  require(fits, "cannot broadcast ", type, " to ", list_text(shape));
  return b.pure("vector.broadcast", {x}, {type.dtype, shape});
}

Value reshape(Builder& b, Value x, const Extents& shape) {
  const Type type = b[x];
  if (type.shape == shape) return x;
  check_shape(shape);
  require(element_count(shape) == element_count(type.shape), "cannot reshape ", type, " to ",
          list_text(shape));
  if (type.is_ref()) {
    require(type.element == Element::data && type.shape.size() > 1 && shape.size() > 1,
            "a ref that is reshaped holds data and has two axes or more, before and after");
    return b.pure("tpu.memref_reshape", {x}, with_shape(type, shape));
  }
  if (type.shape.empty()) return broadcast(b, x, shape);
  if (!shape.empty()) return b.pure("vector.shape_cast", {x}, {type.dtype, shape});
  // Only 32 bits can leave a vector.
  const DType wide = wide_dtype(type.dtype);
  const Value scalar =
      b.pure("vector.extract", {cast(b, x, wide)}, {wide},
             cat("static_position = ", array_text("i64", Extents(type.shape.size(), 0))));
  return cast(b, scalar, type.dtype);
}

Value squeeze(Builder& b, Value x, int64_t axis) {
  Type type = b[x];
  check_axis(type, axis, "squeeze");
  require(type.shape[axis] == 1, "cannot squeeze axis ", axis, " of ", type);
  type.shape.erase(type.shape.begin() + axis);
  if (!type.is_ref()) return reshape(b, x, type.shape);
  require(!type.shape.empty() || type.element != Element::data, "a ref needs at least one axis");
  return b.pure("tpu.memref_squeeze", {x}, type);
}

Value bitcast(Builder& b, Value x, DType dtype) {
  const Type from = b[x];
  if (from.dtype == dtype && from.element == Element::data) return x;
  require(from.element == Element::data && from.dtype != DType::boolean && dtype != DType::boolean,
          "cannot bitcast ", from, " to ", name_of(dtype));
  Type to = from;
  to.dtype = dtype;
  if (byte_size(from.dtype) != byte_size(dtype)) {
    const size_t rank = from.shape.size();
    require(rank > 1 && from.shape[rank - 2] * byte_size(from.dtype) % byte_size(dtype) == 0,
            "cannot bitcast ", from, " to ", name_of(dtype),
            ": the axis before the last must hold whole elements of it");
    to.shape[rank - 2] = from.shape[rank - 2] * byte_size(from.dtype) / byte_size(dtype);
  }
  return b.pure(from.is_ref()      ? "tpu.memref_bitcast"
                : from.is_scalar() ? "arith.bitcast"
                                   : "tpu.bitcast",
                {x}, to);
}

Value slice(Builder& b, Value x, const Values& starts, const Extents& shape) {
  const Type type = b[x];
  const Extents ones(type.shape.size(), 1);
  check_region(b, x, starts, shape, ones, "a slice");
  if (shape == type.shape) return x;
  if (type.is_ref()) {
    Values operands = starts;
    operands.insert(operands.begin(), x);
    return b.pure("tpu.memref_slice", operands, with_shape(type, shape),
                  cat("operandSegmentSizes = ", array_text("i32", {1, std::ssize(starts), 0})));
  }
  Extents offsets;
  for (const Value start : starts) {
    const std::optional<int64_t> offset = b.integer_of(start);
    require(offset.has_value(),
            "a slice of a vector needs constant starts; load from a ref instead");
    offsets.push_back(offset.value_or(0));
  }
  return b.pure("vector.extract_strided_slice", {x}, {type.dtype, shape},
                cat("offsets = ", list_text(offsets), ", sizes = ", list_text(shape),
                    ", strides = ", list_text(ones)));
}

Value slice_along(Builder& b, Value x, size_t axis, int64_t start, int64_t count) {
  Extents shape = b[x].shape;
  Values starts(shape.size(), b.integer(0));
  starts[axis] = b.integer(start);
  shape[axis] = count;
  return slice(b, x, starts, shape);
}

Value transpose(Builder& b, Value x, const Extents& axes) {
  const Type type = b.data_type(x, "transpose");
  Extents in_order(type.shape.size());
  for (int64_t axis = 0; axis < std::ssize(in_order); ++axis) in_order[axis] = axis;
  require(std::is_permutation(axes.begin(), axes.end(), in_order.begin(), in_order.end()),
          list_text(axes), " is not an order of the axes of ", type);
  if (axes == in_order) return x;
  Extents shape;
  for (const int64_t axis : axes) shape.push_back(type.shape[axis]);
  return b.pure("tpu.transpose", {x}, {type.dtype, shape},
                cat("permutation = ", array_text("i64", axes)));
}

Value concat(Builder& b, const Values& parts, int64_t axis) {
  require(!parts.empty(), "concat needs at least one part");
  Type joined = b.data_type(parts[0], "concat");
  check_axis(joined, axis, "concat");
  if (parts.size() == 1) return parts[0];
  int64_t total = 0;
  for (const Value part : parts) {
    const Type type = b[part];
    if (axis < std::ssize(type.shape)) total += joined.shape[axis] = type.shape[axis];
    require(type == joined, "cannot concat ", b[parts[0]], " and ", type, " along axis ", axis);
  }
  joined.shape[axis] = total;
  return b.pure("tpu.concatenate", parts, joined, cat("dimension = ", axis, " : i32"));
}

Value repeat(Builder& b, Value x, int64_t times, int64_t axis) {
  constexpr int64_t most = 1 << 16;  // each copy is an operand
  require(times >= 1 && times <= most, "a vector is repeated from 1 to ", most, " times, not ",
          times);
  return concat(b, Values(times, x), axis);
}

Value rotate(Builder& b, Value x, Value by, int64_t axis) {
  const Type type = b.data_type(x, "rotate");
  check_axis(type, axis, "rotate");
  b.expect_index(by, "the amount of a rotation");
  require(b.integer_of(by).value_or(0) >= 0, "the amount of a rotation cannot be negative");
  const DType wide = wide_dtype(type.dtype);
  const Value turned = b.pure("tpu.dynamic_rotate", {cast(b, x, wide), by}, {wide, type.shape},
                              cat("dimension = ", axis, " : si32"));
  return cast(b, turned, type.dtype);
}

}  // namespace weft::mosaic
