#include "mosaic/hlo.hpp"

#include <algorithm>
#include <utility>

#include "base/place.hpp"
#include "base/quote.hpp"

namespace weft::mosaic {
namespace {

using emitting::Json;

std::string type_text(DType dtype, const Extents& shape) {
  return shaped_text("tensor", shape, dtype == DType::u8 ? "ui8" : element_text({dtype}));
}

std::string types_text(const Tensors& tensors) {
  std::string text;
  for (const Tensor& each : tensors) add_item(text, type_text(each.dtype, each.shape));
  return text;
}

std::string names_text(const Tensors& tensors) {
  std::string text;
  for (const Tensor& each : tensors) add_item(text, each.name);
  return text;
}

Extents counting(size_t first, size_t stop) {
  Extents numbers;
  for (size_t each = first; each < stop; ++each) numbers.push_back(static_cast<int64_t>(each));
  return numbers;
}

// `amount` along one axis, and `otherwise` along the rest.
std::string along(Extents otherwise, size_t axis, int64_t amount) {
  otherwise[axis] = amount;
  return array_text("i64", otherwise);
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view three = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < three.size(); ++i) {
      bits |= uint32_t{static_cast<uint8_t>(three[i])} << (16 - 8 * i);
    }
    for (size_t i = 0; i < 4; ++i)
      text += i > three.size() ? '=' : digits[bits >> (18 - 6 * i) & 63];
  }
  return text;
}

std::string backend_config(const Kernel& kernel) {
  std::string config = cat(R"({"custom_call_config": {"body": ")", base64(kernel.text.serialized),
                           R"(", "serialization_format": 1, "needs_layout_passes": true)");
  if (kernel.communicates) config += R"(, "has_communication": true)";
  if (kernel.collective_id) config += cat(R"(, "collective_id": )", *kernel.collective_id);
  config += cat(R"(}, "scoped_memory_configs": [{"memory_space": 1, "offset": 0, "size": )",
                kernel.vmem_budget, "}]}");
  return in_quotes(config);
}

std::string row_major_layouts(const std::vector<ArrayType>& arrays) {
  std::string text;
  for (const ArrayType& array : arrays) {
    Extents order = counting(0, array.shape.size());
    std::reverse(order.begin(), order.end());
    add_item(text, cat("dense<", list_text(order), "> : tensor<", order.size(), "xindex>"));
  }
  return text;
}

Json arrays_json(const std::vector<ArrayType>& arrays) {
  Json list = Json::array();
  for (const ArrayType& array : arrays) {
    list.add(Json::object({{"dtype", name_of(array.dtype)}, {"shape", array.shape}}));
  }
  return list;
}

}  // namespace

std::string file_of(const Kernel& kernel) { return kernel.name + ".mlir"; }

Json manifest_entry(const Kernel& kernel) {
  Json aliases = Json::array();
  for (const Alias& alias : kernel.aliases) aliases.add(Extents{alias.operand, alias.result});
  Json entry = Json::object({{"name", kernel.name},
                             {"file", file_of(kernel)},
                             {"grid", kernel.grid},
                             {"operands", arrays_json(kernel.operands)},
                             {"results", arrays_json(kernel.results)},
                             {"aliases", aliases},
                             {"vmem_bytes", kernel.vmem_bytes},
                             {"vmem_limit_bytes", kernel.vmem_budget}});
  if (kernel.collective_id) entry.set("collective_id", *kernel.collective_id);
  return entry;
}

Tensor Hlo::fresh(DType dtype, const Extents& shape) {
  return {cat('%', count_++), dtype, shape, shape};
}

void Hlo::line(std::string_view text) { text_ += cat(indent_, text, '\n'); }

// Writes the reshapes that were put off.
std::string Hlo::names(const Tensors& tensors) {
  Tensors ready = tensors;
  for (Tensor& x : ready) {
    if (x.shape != x.named_shape) {
      x = operation("reshape", {reshaped(x, x.named_shape)}, "", x.dtype, x.shape);
    }
  }
  return names_text(ready);
}

Tensor Hlo::operation(std::string_view name, const Tensors& operands, std::string_view attributes,
                      DType dtype, const Extents& shape) {
  std::string text = cat("\"stablehlo.", name, "\"(", names(operands), ')');
  if (!attributes.empty()) text += cat(" {", attributes, '}');
  text += cat(" : (", types_text(operands), ") -> ", type_text(dtype, shape));
  const auto [known, is_new] = written_.try_emplace(text);
  if (is_new) {
    order_.push_back(&known->first);
    known->second = fresh(dtype, shape);
    line(cat(known->second.name, " = ", text));
  }
  return known->second;
}

Tensor Hlo::argument(const ArrayType& type, std::optional<size_t> donated) {
  const Tensor x = fresh(type.dtype, type.shape);
  add_item(arguments_, cat(x.name, ": ", type_text(type.dtype, type.shape),
                           donated ? cat(" {tf.aliasing_output = ", *donated, " : i32}") : ""));
  return x;
}

Tensor Hlo::constant(DType dtype, const Extents& shape, std::span<const std::byte> elements) {
  // MLIR's bytes for i1 have changed between versions.
  if (dtype == DType::boolean) return convert(constant(DType::u8, shape, elements), dtype);
  std::string digits;
  for (const std::byte each : elements) digits += hex_text(static_cast<uint8_t>(each), 2);
  return operation("constant", {},
                   cat("value = dense<\"0x", digits, "\"> : ", type_text(dtype, shape)), dtype,
                   shape);
}

Tensor Hlo::filled(DType dtype, const Extents& shape, int64_t value) {
  const std::string number = cat(value, is_float(dtype) ? ".0" : "");
  return operation("constant", {}, cat("value = dense<", number, "> : ", type_text(dtype, shape)),
                   dtype, shape);
}

Tensor Hlo::positions(const Extents& shape, const Extents& steps, int64_t offset) {
  Tensor sum = filled(DType::i32, shape, offset);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (steps[axis] == 0) continue;
    const Tensor at =
        operation("iota", {}, cat("iota_dimension = ", axis, " : i64"), DType::i32, shape);
    sum = apply("add", sum, apply("multiply", at, filled(DType::i32, shape, steps[axis])));
  }
  return sum;
}

Tensor Hlo::apply(std::string_view name, const Tensor& a, const Tensor& b) {
  return operation(name, {a, b}, "", a.dtype, a.shape);
}

Tensor Hlo::clamp(const Tensor& x, Interval range) {
  return operation("clamp", {filled(x.dtype, {}, range.lo), x, filled(x.dtype, {}, range.hi)}, "",
                   x.dtype, x.shape);
}

Tensor Hlo::convert(const Tensor& x, DType dtype) {
  return x.dtype == dtype ? x : operation("convert", {x}, "", dtype, x.shape);
}

Tensor Hlo::largest(const Tensor& x) {
  const Tensor zero = filled(x.dtype, {}, 0);
  const std::string operand = names({x});
  const Tensor result = fresh(x.dtype, {});
  line(cat(
      result.name, " = stablehlo.reduce(", operand, " init: ", zero.name,
      ") applies stablehlo.maximum across dimensions = ", list_text(counting(0, x.shape.size())),
      " : (", types_text({x, zero}), ") -> ", types_text({result})));
  return result;
}

Tensor Hlo::transpose(const Tensor& x, const Extents& axes) {
  if (std::is_sorted(axes.begin(), axes.end())) return x;
  Extents shape;
  for (const int64_t axis : axes) shape.push_back(x.shape[axis]);
  return operation("transpose", {x}, cat("permutation = ", array_text("i64", axes)), x.dtype,
                   shape);
}

Tensor Hlo::reverse(const Tensor& x, size_t axis) {
  return operation("reverse", {x}, cat("dimensions = array<i64: ", axis, '>'), x.dtype, x.shape);
}

Tensor Hlo::range(const Tensor& x, size_t axis, int64_t start, int64_t count, int64_t step) {
  const Extents zeros(x.shape.size(), 0);
  const int64_t stop = start + (count - 1) * step + 1;
  const int64_t before = std::max<int64_t>(-start, 0);
  const int64_t after = std::max<int64_t>(stop - x.shape[axis], 0);
  Tensor whole = x;
  Extents shape = x.shape;
  if (before + after > 0) {
    shape[axis] += before + after;
    whole = operation("pad", {x, filled(x.dtype, {}, 0)},
                      cat("edge_padding_low = ", along(zeros, axis, before),
                          ", edge_padding_high = ", along(zeros, axis, after),
                          ", interior_padding = ", array_text("i64", zeros)),
                      x.dtype, shape);
  }
  if (std::exchange(shape[axis], count) == count) return whole;
  return operation("slice", {whole},
                   cat("start_indices = ", along(zeros, axis, start + before),
                       ", limit_indices = ", along(shape, axis, stop + before),
                       ", strides = ", along(Extents(shape.size(), 1), axis, step)),
                   x.dtype, shape);
}

Tensor Hlo::take(const Tensor& x, size_t axis, const Tensor& index) {
  Extents shape = x.shape;
  const auto at = shape.erase(shape.begin() + static_cast<ptrdiff_t>(axis));
  shape.insert(at, index.shape.begin(), index.shape.end());
  Extents kept = counting(0, axis);
  for (const int64_t each : counting(axis + index.shape.size(), shape.size())) kept.push_back(each);
  return operation("gather", {x, index},
                   cat("dimension_numbers = #stablehlo.gather<offset_dims = ", list_text(kept),
                       ", collapsed_slice_dims = [", axis, "], start_index_map = [", axis,
                       "], index_vector_dim = ", index.shape.size(),
                       ">, slice_sizes = ", along(x.shape, axis, 1)),
                   x.dtype, shape);
}

Tensor Hlo::part(const Tensor& x, const Tensors& starts, const Extents& shape) {
  Tensors operands = starts;
  operands.insert(operands.begin(), x);
  return operation("dynamic_slice", operands, cat("slice_sizes = ", array_text("i64", shape)),
                   x.dtype, shape);
}

Tensor Hlo::update(const Tensor& x, const Tensors& starts, const Tensor& part) {
  Tensors operands = starts;
  operands.insert(operands.begin(), {x, part});
  return operation("dynamic_update_slice", operands, "", x.dtype, x.shape);
}

Tensors Hlo::call(const Kernel& kernel, const Tensors& operands) {
  const std::string given = names(operands);
  Tensors results;
  for (const ArrayType& each : kernel.results) results.push_back(fresh(each.dtype, each.shape));
  std::string aliases;
  for (const Alias& alias : kernel.aliases) {
    add_item(aliases, cat("#stablehlo.output_operand_alias<output_tuple_indices = [",
                          results.size() > 1 ? cat(alias.result) : "",
                          "], operand_index = ", alias.operand, ", operand_tuple_indices = []>"));
  }
  line(cat(names_text(results), " = stablehlo.custom_call @tpu_custom_call(", given,
           ") {kernel_name = \"", kernel.name, "\", operand_layouts = [",
           row_major_layouts(kernel.operands), "], result_layouts = [",
           row_major_layouts(kernel.results), "], output_operand_aliases = [", aliases,
           "], backend_config = ", backend_config(kernel), "} : (", types_text(operands), ") -> (",
           types_text(results), ')'));
  return results;
}

// Gives the arguments new names.
std::string Hlo::block_header(Tensors& arguments) {
  std::string text;
  for (Tensor& each : arguments) {
    each = fresh(each.dtype, each.shape);
    add_item(text, cat(each.name, ": ", type_text(each.dtype, each.shape)));
  }
  return cat("^bb0(", text, "):");
}

Tensors Hlo::loop(int64_t steps, Tensors inits,
                  FunctionRef<Tensors(const Tensor&, const Tensors&)> body) {
  inits.insert(inits.begin(), filled(DType::i32, {}, 0));
  const std::string given = names(inits);
  const std::string types = types_text(inits);
  Tensors results = inits;
  for (Tensor& each : results) each = fresh(each.dtype, each.shape);
  line(cat(names_text(results), " = \"stablehlo.while\"(", given, ") ({"));

  auto region = [&](FunctionRef<Tensors(const Tensors&)> write) {
    Tensors arguments = inits;
    line(block_header(arguments));
    const size_t outside = order_.size();
    indent_ += "  ";
    const Tensors yielded = write(arguments);
    line(cat("stablehlo.return ", names(yielded), " : ", types_text(yielded)));
    indent_.resize(indent_.size() - 2);
    for (; order_.size() > outside; order_.pop_back())
      written_.erase(written_.find(*order_.back()));
  };
  region([&](const Tensors& carried) -> Tensors {
    return {operation("compare", {carried[0], filled(DType::i32, {}, steps)},
                      "comparison_direction = #stablehlo<comparison_direction LT>", DType::boolean,
                      {})};
  });
  line("}, {");
  region([&](const Tensors& carried) {
    Tensors next = body(carried[0], {carried.begin() + 1, carried.end()});
    next.insert(next.begin(), apply("add", carried[0], filled(DType::i32, {}, 1)));
    return next;
  });
  line(cat("}) : (", types, ") -> (", types, ')'));
  return {results.begin() + 1, results.end()};
}

std::string Hlo::finish(const Tensors& results) {
  const std::string types = types_text(results);
  line(cat("return ", names(results), results.empty() ? "" : " : ", types));
  return cat("module @weft {\n  func.func public @main(", arguments_, ") -> (", types, ") {\n",
             text_, "  }\n}\n");
}

}  // namespace weft::mosaic
