#pragma once
#include <cstddef>
#include <span>
#include <unordered_map>

#include "base/function_ref.hpp"
#include "emit/json.hpp"
#include "mosaic/kernel/builder.hpp"

namespace weft::mosaic {

constexpr std::string_view module_file = "stablehlo.mlir";

// A reshape is put off until the tensor is used, so that several in a row come to one or none.
struct Tensor {
  std::string name;
  DType dtype = DType::i32;
  Extents shape;
  Extents named_shape;  // the shape of what `name` stands for
};
using Tensors = std::vector<Tensor>;

inline Tensor reshaped(Tensor x, Extents shape) {
  x.shape = std::move(shape);
  return x;
}

// Writes the StableHLO module that calls the kernels. An operation that would change nothing, or
// has been written before, adds nothing.
class Hlo {
 public:
  // If it is `donated` to a result, XLA may write that result over it.
  Tensor argument(const ArrayType& type, std::optional<size_t> donated = {});
  Tensor constant(DType dtype, const Extents& shape, std::span<const std::byte> elements);
  Tensor filled(DType dtype, const Extents& shape, int64_t value);
  // The i32 `offset` plus the sum of steps[axis] * position[axis].
  Tensor positions(const Extents& shape, const Extents& steps, int64_t offset);

  // add, subtract, multiply, maximum or minimum
  Tensor apply(std::string_view operation, const Tensor& a, const Tensor& b);
  Tensor clamp(const Tensor& x, Interval range);
  Tensor convert(const Tensor& x, DType dtype);
  Tensor largest(const Tensor& x);  // of all its elements and 0

  Tensor transpose(const Tensor& x, const Extents& axes);
  Tensor reverse(const Tensor& x, size_t axis);
  // Along one axis. Positions outside of x give 0.
  Tensor range(const Tensor& x, size_t axis, int64_t start, int64_t count, int64_t step);
  // As the language's. An index outside of x is clamped.
  Tensor take(const Tensor& x, size_t axis, const Tensor& index);
  // The part of x of this shape, and x with a part replaced. Starts are i32 scalars.
  Tensor part(const Tensor& x, const Tensors& starts, const Extents& shape);
  Tensor update(const Tensor& x, const Tensors& starts, const Tensor& part);

  Tensors call(const Kernel& kernel, const Tensors& operands);
  // `body` gets the number of the step and what is carried, and gives what is carried on.
  Tensors loop(int64_t steps, Tensors inits,
               FunctionRef<Tensors(const Tensor&, const Tensors&)> body);

  std::string finish(const Tensors& results);

 private:
  Tensor fresh(DType dtype, const Extents& shape);
  Tensor operation(std::string_view name, const Tensors& operands, std::string_view attributes,
                   DType dtype, const Extents& shape);
  std::string names(const Tensors& tensors);
  void line(std::string_view text);
  std::string block_header(Tensors& arguments);

  std::string arguments_;
  std::string text_;
  std::string indent_ = "    ";
  size_t count_ = 0;
  std::unordered_map<std::string, Tensor> written_;
  std::vector<const std::string*> order_;  // its keys, oldest first: a region forgets its own
};

std::string file_of(const Kernel& kernel);
emitting::Json manifest_entry(const Kernel& kernel);

}  // namespace weft::mosaic
