#include "mosaic/kernel/builder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/place.hpp"
#include "math/half.hpp"

namespace weft::mosaic {
namespace {

constexpr size_t deepest_body = 64;  // keeps the walks over bodies, here and in MLIR, shallow
constexpr size_t max_axes = size_t{2} * max_rank;
constexpr double most_elements = 0x1p40;

bool is_word_letter(char letter) {
  return letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9');
}

std::string listed(const std::vector<Type>& types) {
  std::string text;
  for (const Type& type : types) add_item(text, cat(type));
  return text.empty() ? "nothing" : text;
}

}  // namespace

void check_dtype(DType dtype) {
  require(byte_size(dtype) < 8 && dtype != DType::f16, "a TPU has no ", name_of(dtype));
}

void check_shape(const Extents& shape) {
  require(shape.size() <= max_axes, "a shape has at most ", max_axes, " axes");
  double count = 1;
  for (const int64_t extent : shape) {
    count *= static_cast<double>(extent);
    if (extent < 1 || extent > INT32_MAX || count > most_elements) {
      require(false, "the shape ", list_text(shape), " is ", extent < 1 ? "empty" : "too large");
    }
  }
}

Builder::Builder(std::string_view name, const Chip& chip)
    : name_(name), chip_(chip), vmem_budget_(chip.default_budget()) {
  require_mlir();
  const bool is_identifier = !name.empty() && (name[0] < '0' || name[0] > '9') &&
                             std::all_of(name.begin(), name.end(), is_word_letter);
  if (!is_identifier || name.starts_with("transform_") || name == "stablehlo") {
    fail(ErrorCode::argument, {},
         "a kernel's name is a C identifier, other than stablehlo and those that start with "
         "transform_");
  }
  open(Part::kernel, {}, {}, {});
}

void Builder::set_vmem_budget(int64_t bytes) {
  if (bytes < 1 || bytes > chip_.vmem_bytes) {
    fail(ErrorCode::argument, {}, "a budget of ", bytes, " bytes is not within the ",
         chip_.vmem_bytes, " of VMEM that a ", chip_.name, " has");
  }
  vmem_budget_ = bytes;
}

Value Builder::new_value(Type type, uint32_t body) {
  check_dtype(type.dtype);
  check_shape(type.shape);
  facts_.add({body});
  return types_.add(std::move(type));
}

void Builder::use(const Values& values) {
  for (const Value value : values) {
    Facts& facts = facts_[value];
    require(is_open_[facts.body], "a value is used after the end of the body that made it");
    require(!facts.replaced, "an array that has a window is reached only through that");
    facts.used = true;
  }
}

Value Builder::pure(std::string_view name, Values operands, Type result, std::string attributes) {
  use(operands);
  std::string key = cat(name, ' ', result, element_text(result), ' ', attributes);
  for (const Value operand : operands) key += cat(' ', static_cast<uint32_t>(operand));
  Value& known = numbered_.try_emplace(std::move(key), Value::none).first->second;
  if (known != Value::none && is_open_[facts_[known].body]) return known;
  const bool read_only = result.is_ref() && !operands.empty() && is_read_only(operands[0]);
  known = effect(name, std::move(operands), std::move(attributes), std::move(result));
  bodies_.back().block.instructions.back().pure = true;
  facts_[known].read_only = read_only;
  return known;
}

Value Builder::effect(std::string_view name, Values operands, std::string attributes,
                      std::optional<Type> result) {
  use(operands);
  Instruction instruction{std::string(name), std::move(operands), std::move(attributes)};
  const Value value = result ? new_value(std::move(*result), bodies_.back().number) : Value::none;
  if (result) instruction.results = {value};
  bodies_.back().block.instructions.push_back(std::move(instruction));
  return value;
}

Value Builder::constant_bits(DType dtype, uint32_t bits) {
  if (!is_float(dtype)) return constant(dtype, static_cast<int32_t>(bits));
  return pure("arith.constant", {}, {dtype},
              cat("value = 0x", hex_text(bits, 2 * byte_size(dtype)), " : ", name_of(dtype)));
}

Value Builder::constant(DType dtype, double value) {
  check_dtype(dtype);
  if (dtype == DType::bf16) return constant_bits(dtype, math::to_bf16(value));
  if (dtype == DType::f32) {
    return constant_bits(dtype, std::bit_cast<uint32_t>(static_cast<float>(value)));
  }
  const Interval range = full_range(dtype);
  require(value >= static_cast<double>(range.lo) && value <= static_cast<double>(range.hi) &&
              value == std::trunc(value),
          "the constant ", value, " does not fit ", name_of(dtype));
  const auto whole = static_cast<int64_t>(value);
  const Value made =
      pure("arith.constant", {}, {dtype}, cat("value = ", whole, " : ", element_text({dtype})));
  facts_[made].integer = whole;
  return made;
}

void Builder::expect_index(Value value, std::string_view what) const {
  require(types_[value] == Type{DType::i32}, what, " must be an i32 scalar, not ", types_[value]);
}

void Builder::expect_condition(Value value, std::string_view what) const {
  require(types_[value] == Type{DType::boolean}, what, " must be a bool scalar, not ",
          types_[value]);
}

Type Builder::data_type(Value value, std::string_view what) const {
  require(!types_[value].is_ref(), what, " takes scalars and vectors, not the ref ", types_[value]);
  return types_[value];
}

std::vector<Type> Builder::types_of(const Values& values, std::string_view what) const {
  std::vector<Type> types;
  types.reserve(values.size());
  for (const Value value : values) types.push_back(data_type(value, what));
  return types;
}

Values Builder::open(Part part, Instruction owner, const std::vector<Type>& arguments,
                     std::vector<Type> yields) {
  if (bodies_.size() > deepest_body) {
    fail(ErrorCode::limit, {}, "bodies nest more than ", deepest_body, " deep");
  }
  use(owner.operands);
  const auto number = static_cast<uint32_t>(is_open_.size());
  is_open_.push_back(true);
  Block block;
  for (const Type& type : arguments) block.arguments.push_back(new_value(type, number));
  bodies_.push_back({part, number, std::move(owner), std::move(block), std::move(yields)});
  return bodies_.back().block.arguments;
}

Builder::Body Builder::close(std::string_view terminator, const Values& values) {
  require(bodies_.back().traces == 0, "a trace is still open at the end of its body");
  effect(terminator, values);
  Body body = std::move(bodies_.back());
  bodies_.pop_back();
  is_open_[body.number] = false;
  body.owner.regions.push_back(std::move(body.block));
  return body;
}

Values Builder::begin_for(Value start, Value stop, Value step, const Values& inits) {
  Instruction loop{"scf.for", {start, stop, step}};
  for (const Value bound : loop.operands) expect_index(bound, "a loop's start, stop or step");
  require(integer_of(step).value_or(1) > 0, "a loop's step must be positive");
  loop.operands.insert(loop.operands.end(), inits.begin(), inits.end());
  const std::vector<Type> carried = types_of(inits, "a loop");
  std::vector<Type> arguments = carried;
  arguments.insert(arguments.begin(), Type{DType::i32});
  return open(Part::loop, std::move(loop), arguments, carried);
}

Values Builder::begin_while(const Values& inits) {
  const std::vector<Type> carried = types_of(inits, "a loop");
  return open(Part::condition, {"scf.while", inits}, carried, carried);
}

Values Builder::begin_do(Value condition) {
  require(bodies_.back().part == Part::condition, "`do` must follow the condition of a `while`");
  expect_condition(condition, "the condition of a `while`");
  Values operands = bodies_.back().block.arguments;
  const std::vector<Type> carried = types_of(operands, "a loop");
  operands.insert(operands.begin(), condition);
  return open(Part::loop, close("scf.condition", operands).owner, carried, carried);
}

void Builder::begin_if(Value condition) {
  expect_condition(condition, "the condition of an `if`");
  open(Part::first_branch, {"scf.if", {condition}}, {}, {});
}

void Builder::begin_else(const Values& values) {
  require(bodies_.back().part == Part::first_branch, "`else` must follow an `if`");
  const std::vector<Type> given = types_of(values, "a branch");
  open(Part::second_branch, close("scf.yield", values).owner, {}, given);
}

Values Builder::end(const Values& values) {
  require(bodies_.back().part != Part::kernel, "there is no body to end");
  require(bodies_.back().part != Part::condition, "a `while` needs its `do`");
  if (bodies_.back().part == Part::first_branch) {
    require(values.empty(), "an `if` that gives values needs an `else`");
    begin_else({});
  }
  const std::vector<Type> given = types_of(values, "a body");
  const std::vector<Type>& wanted = bodies_.back().yields;
  require(given == wanted, "this body must end with ", listed(wanted), ", not ", listed(given));
  Instruction owner = close("scf.yield", values).owner;
  for (const Type& type : given) owner.results.push_back(new_value(type, bodies_.back().number));
  return bodies_.back().block.instructions.emplace_back(std::move(owner)).results;
}

void Builder::trace_start(std::string_view label) {
  std::string escaped;
  for (const char letter : label) escaped += cat('\\', hex_text(static_cast<uint8_t>(letter), 2));
  effect("tpu.trace_start", {}, cat("level = 10 : i32, message = \"", escaped, '"'));
  ++bodies_.back().traces;
}

void Builder::trace_stop() {
  require(bodies_.back().traces-- > 0, "no trace is open in this body");
  effect("tpu.trace_stop", {});
}

}  // namespace weft::mosaic
