#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

#include "base/fold_order.hpp"
#include "math/function.hpp"
#include "support/interpreter.hpp"
#include "support/routines.hpp"

namespace weft::test {
namespace {

using micro::Code;
using micro::FoldAxis;
using micro::Op;
using micro::Port;
using micro::Type;
using micro::Value;

constexpr Value none = Value::none;
constexpr int64_t far = int64_t{5} << 32;  // elements

uint64_t bits_of(Type type, double number) {
  switch (type) {
    case Type::f32: return std::bit_cast<uint32_t>(static_cast<float>(number));
    case Type::f64: return std::bit_cast<uint64_t>(number);
    case Type::i32: return static_cast<uint32_t>(static_cast<int32_t>(number));
    default: return static_cast<uint64_t>(static_cast<int64_t>(number));
  }
}

template <typename Real>
double edge_of(Random& random) {
  using Limits = std::numeric_limits<Real>;
  const double magnitude = random.pick<double>({0,
                                                0,
                                                1,
                                                0.5,
                                                1.5,
                                                2.5,
                                                0.49999997,
                                                Limits::infinity(),
                                                Limits::quiet_NaN(),
                                                Limits::max(),
                                                Limits::min(),
                                                Limits::denorm_min(),
                                                0x1p23 - 0.5,
                                                0x1p23 + 1,
                                                0x1p31,
                                                0x1p52 - 0.5,
                                                0x1p52 + 1,
                                                0x1p63,
                                                65504,
                                                65519.99,
                                                65520,
                                                0x1p-14,
                                                0x1p-25,
                                                0x3p-25,
                                                1 + 0x1p-8,
                                                1 + 0x3p-8,
                                                1 + 0x1p-11,
                                                1 + 0x3p-11,
                                                1e22,
                                                89,
                                                710});
  return random.one_in(2) ? magnitude : -magnitude;
}

DType dtype_of(Type type) {
  constexpr std::array dtypes = {DType::boolean, DType::i32, DType::i64, DType::f32, DType::f64};
  return dtypes.at(static_cast<size_t>(type));
}

Type twin_of(Type type) {
  constexpr std::array twins = {Type::mask, Type::f32, Type::f64, Type::i32, Type::i64};
  return twins.at(static_cast<size_t>(type));
}

class RoutineGenerator {
 public:
  explicit RoutineGenerator(uint64_t seed) : random_(seed) {}

  Trial generate() {
    choose_extents();
    if (random_.one_in(3)) choose_narrow_theme();
    if (random_.one_in(3)) choose_whole_rows();
    for (int64_t i = narrow() ? 0 : random_.pick({1, 1, 2, 4, 6}); i > 0; --i) {
      types_.push_back(random_.pick({Type::i32, Type::i64, Type::f32, Type::f64}));
    }
    const int64_t carry_count = random_.one_in(4) ? random_.pick({1, 1, 2, 3, 20}) : 0;
    std::vector<Value> carries;
    for (int64_t i = 0; i < carry_count; ++i) carries.push_back(carry());
    const bool large = trial_.rows * trial_.columns > 1000;
    for (int64_t i = random_.between(1, large ? 8 : random_.pick({3, 12, 50})); i > 0; --i) step();
    if (!large && random_.one_in(6)) crowd();
    for (const Value value : carries) next(value);
    consume_unused();
    if (random_.one_in(4)) add_prefetches();
    if (random_.one_in(8)) move_ports_far();
    return std::move(trial_);
  }

 private:
  void choose_extents() {
    micro::Routine& routine = trial_.routine;
    routine.fold_axis =
        random_.pick({FoldAxis::none, FoldAxis::none, FoldAxis::columns, FoldAxis::rows});
    trial_.columns = random_.pick<int64_t>(
        {1, random_.between(2, 4), random_.between(1, 17), random_.between(1, 70),
         random_.between(1, 70), random_.pick({8, 16, 32, 64, 128}), random_.between(70, 600)});
    if (random_.one_in(routine.fold_axis == FoldAxis::columns ? 5 : 25)) {
      trial_.columns = random_.pick({1, 1, 2}) * lane_leaf + random_.pick({0, 1, 7, 33, 100});
    }
    const int64_t most_rows = std::clamp<int64_t>(600 / trial_.columns, 2, 300);
    trial_.rows =
        random_.between(1, random_.one_in(2) ? most_rows : std::min<int64_t>(most_rows, 4));
    if (routine.fold_axis == FoldAxis::rows && trial_.columns < 200 && random_.one_in(3)) {
      trial_.rows = random_.pick({1, 1, 2}) * serial_leaf + random_.pick({0, 1, 5});
    }
    if (random_.one_in(2)) routine.max_columns = trial_.columns + random_.pick({0, 0, 3});
    trial_.gather_reach = random_.pick({1, 8, 13, 40, 64, 256, 300, 600});
  }

  // Mostly contiguous bytes or shorts, and small constants, which an engine may keep in narrow
  // lanes.
  void choose_narrow_theme() {
    types_ = {Type::i32, Type::i32, Type::i32, random_.pick({Type::i32, Type::f32})};
    for (int64_t i = random_.pick({1, 1, 2}); i > 0; --i) {
      narrow_dtypes_.push_back(random_.pick({DType::u8, DType::u8, DType::i8, DType::i16}));
    }
    if (trial_.columns >= 64) return;
    trial_.columns = random_.pick<int64_t>({32, 64, random_.between(32, 260), 130});
    trial_.rows = std::min<int64_t>(trial_.rows, 3);
    trial_.routine.max_columns = random_.pick({trial_.columns, INT64_MAX});
  }

  void choose_whole_rows() {
    trial_.routine.whole_rows = true;
    trial_.routine.max_columns = trial_.columns;
    one_row_ = random_.one_in(2) && trial_.routine.fold_axis != FoldAxis::rows;
    if (one_row_) trial_.rows = 1;
  }

  uint32_t coordinate_port(Port port, int64_t start) {
    if (trial_.routine.whole_rows && !random_.one_in(4)) port.start = start;
    return add_port(port);
  }

  bool narrow() const { return !narrow_dtypes_.empty(); }
  bool mostly_narrow() { return narrow() && !random_.one_in(12); }

  const Op& op_of(Value value) const { return trial_.routine.ops[index_of(value)]; }

  Value emit(const Op& op) {
    const auto key = std::tuple(op.code, op.type, op.detail, op.port, op.operands, op.immediate);
    const auto [place, fresh] = known_.emplace(key, static_cast<Value>(used_.size()));
    if (!fresh) return place->second;
    for (const Value operand : op.operands) {
      if (operand != none) used_[index_of(operand)] = true;
    }
    trial_.routine.ops.push_back(op);
    used_.push_back(has_effect(op.code));
    return place->second;
  }

  Value emit(Code code, Type type, Value a, Value b = none, Value c = none) {
    return emit({code, type, 0, 0, {a, b, c}});
  }

  Value constant_bits(Type type, uint64_t bits) {
    return emit({.code = Code::constant, .type = type, .immediate = static_cast<int64_t>(bits)});
  }
  Value constant(Type type, double number) { return constant_bits(type, bits_of(type, number)); }

  // Offers a value, which must be wholly specified, to later operations.
  Value keep(Value value) {
    pools_[op_of(value).type].push_back(value);
    return value;
  }

  Type number_type() { return random_.pick(types_); }
  Type any_type() { return random_.one_in(6) ? Type::mask : number_type(); }
  Type integer_type() { return narrow() ? Type::i32 : random_.pick({Type::i32, Type::i64}); }

  DType any_dtype(Type type) {
    if (type == Type::i32 && mostly_narrow()) return random_.pick(narrow_dtypes_);
    if (type == Type::i32 && random_.one_in(2))
      return random_.pick({DType::u8, DType::i8, DType::i16});
    if (type == Type::f32 && random_.one_in(3)) return random_.pick({DType::f16, DType::bf16});
    return dtype_of(type);
  }

  uint32_t add_port(Port port) {
    if (one_row_) port.row_step = 0;
    trial_.routine.ports.push_back(port);
    return static_cast<uint32_t>(trial_.routine.ports.size() - 1);
  }

  int64_t small_step() { return random_.between(-9, 16); }

  Port input_port(DType dtype) {
    const int64_t large = trial_.columns > 200 ? 5 : random_.pick<int64_t>({67, small_step()});
    const auto step = mostly_narrow()
                          ? random_.pick<int64_t>({0, 1, 1, 1, 1, 1, 1})
                          : random_.pick<int64_t>({0, 1, 1, 1, 1, 1, -1, 2, 3, 4, -2, large});
    const int64_t dense = step * trial_.columns;
    return {dtype, step, random_.pick<int64_t>({0, 1, dense, dense, -dense, dense + 5, 3})};
  }

  // Each of `rows` by `columns` points gets `share` places of its own, at immediates [0, share).
  Port output_port(DType dtype, int64_t rows, int64_t columns, int64_t share) {
    Port port = {dtype,
                 mostly_narrow() ? share : share * random_.pick({1, 1, 1, 1, 1, -1, 2, 3, 4})};
    port.row_step =
        (std::abs(port.step) * columns + random_.pick({0, 0, 1, 16})) * random_.pick({1, 1, -1});
    if (random_.one_in(8)) port = {dtype, share * rows + random_.between(0, 2), share};
    if (columns == 1 && random_.one_in(2)) port = {dtype, 0, share};
    if (rows == 1 && random_.one_in(2)) port.row_step = 0;
    return port;
  }

  Value load(Type type, Value mask) {
    Port port = input_port(any_dtype(type));
    // Offsets that do not fit 32 bits.
    if (trial_.rows <= 3 && trial_.columns <= 17 && random_.one_in(10)) {
      (random_.one_in(2) ? port.step : port.row_step) =
          random_.pick({1, -1}) * ((int64_t{1} << 28) + 1);
    }
    Op op = {Code::load, type, 0, add_port(port), {mask, none, none}};
    if (mask != none && random_.one_in(3)) op.detail = micro::load_strays;
    for (int64_t i = random_.pick({0, 0, 0, 1, 2}); i > 0; --i) {
      op.immediate = random_.between(-3, 3);
      keep(emit(op));
    }
    op.immediate = random_.pick({0, 0, 1, -40});
    return emit(op);
  }

  Value within(Value index, int64_t count) {
    const Type type = op_of(index).type;
    const Value above = emit(Code::less_equal, Type::mask, constant(type, 0), index);
    const Value below =
        emit(Code::less, Type::mask, index, constant(type, static_cast<double>(count)));
    return emit(Code::bit_and, Type::mask, above, below);
  }

  Value windowed_load(Type type) {
    const Port port = input_port(any_dtype(type));
    const uint32_t coordinate =
        coordinate_port({DType::i64, port.step, port.row_step}, random_.between(-9, 9));
    const Trial::Window window = {add_port(port), coordinate,
                                  random_.between(1, 2 * trial_.columns)};
    trial_.windows.push_back(window);
    auto tap = [&](int64_t immediate) {
      const Value position =
          emit({Code::coordinate, integer_type(), 0, coordinate, {none, none, none}, immediate});
      return emit({Code::load,
                   type,
                   0,
                   window.port,
                   {within(position, window.elements), none, none},
                   immediate});
    };
    if (random_.one_in(3)) keep(tap(random_.between(-trial_.columns, trial_.columns)));
    return tap(random_.between(-2, 2));
  }

  Value gather(Type type) {
    const Type index_type = integer_type();
    const int64_t reach = trial_.gather_reach;
    const DType dtype = any_dtype(type);
    Port layout = random_.one_in(2) ? Port{dtype} : input_port(dtype);
    if (!random_.one_in(4)) layout.reach = static_cast<int32_t>(reach);
    Op op{Code::gather,
          type,
          0,
          add_port(layout),
          {operand(index_type), none, none},
          random_.pick({0, 0, -5})};
    auto number = [&](int64_t value) { return constant(index_type, static_cast<double>(value)); };
    if (random_.one_in(3)) {
      op.operands[1] = within(op.operands[0], reach);
      return emit(op);
    }
    const int64_t neighbours = std::min(reach - 1, random_.pick<int64_t>({0, 1, 1, 3}));
    const Value first =
        emit(Code::remainder, index_type, op.operands[0], number(reach - neighbours));
    for (int64_t offset = neighbours; offset > 0; --offset) {
      op.operands[0] = emit(Code::add, index_type, first, number(offset));
      keep(emit(op));
    }
    op.operands[0] = first;
    return emit(op);
  }

  Value small_constant() {
    const auto edge = random_.pick<int64_t>({-32768, -128, 0, 127, 255, 32767, 65535});
    const auto number = random_.pick<int64_t>({edge, edge, edge + random_.pick({-1, 1}),
                                               random_.between(-9, 9), random_.between(0, 200)});
    return constant(Type::i32, static_cast<double>(number));
  }

  Value source(Type type) {
    if (type == Type::i32 && mostly_narrow())
      return random_.one_in(4) ? small_constant() : load(type, none);
    if (random_.one_in(4)) return constant_bits(type, random_bits(random_, type, 3));
    if (type == Type::mask || is_float(type) || !random_.one_in(4)) return load(type, none);
    const uint32_t port =
        coordinate_port(input_port(DType::i64), random_.pick({0, -7, INT32_MAX - 9}));
    return emit({Code::coordinate, type, 0, port, {none, none, none}, random_.between(-2, 2)});
  }

  Value operand(Type type) {
    const std::vector<Value>& pool = pools_[type];
    if (pool.empty() || random_.one_in(4)) return keep(source(type));
    return random_.one_in(2) ? pool.back() : random_.pick(pool);
  }

  // An operand whose bits may be looked at: a NaN's are free.
  Value bits_operand(Type type) {
    const Value value = operand(type);
    if (!is_float(type)) return value;
    const Value ordered = emit(Code::equal, Type::mask, value, value);
    return emit(Code::select, type, ordered, value, constant(type, 3));
  }

  // Where rows are whole, an engine may know it for each vector before the call.
  Value column_test() {
    const uint32_t port = coordinate_port({DType::i64, 1, 0}, 0);
    const Value column = emit({Code::coordinate, Type::i32, 0, port});
    const Value limit =
        constant(Type::i32, static_cast<double>(random_.between(0, trial_.columns)));
    return random_.one_in(2) ? emit(Code::less, Type::mask, column, limit)
                             : emit(Code::less_equal, Type::mask, limit, column);
  }

  // A nest of negations and choices, each with one user, which may take over its instruction.
  Value absorbable(Type type) {
    Value value = random_.one_in(3) ? load(type, none) : operand(type);
    for (int64_t i = random_.between(0, 3); i > 0; --i) {
      if (random_.one_in(3)) {
        value = emit(Code::negate, type, value);
        continue;
      }
      const Value mask = random_.one_in(2) ? column_test() : operand(Type::mask);
      const Value otherwise = random_.one_in(2) ? constant(type, 0) : operand(type);
      value = emit(Code::select, type, mask, value, otherwise);
    }
    return value;
  }

  Value division(Type type) {
    const Code code = random_.pick({Code::floor_divide, Code::remainder});
    if (random_.one_in(2)) return binary(code, type);
    const Value a = operand(type);
    return emit(code, type, a, constant(type, static_cast<double>(random_.between(-3, 300))));
  }

  Value shift(Type type) {
    const Code code =
        random_.pick({Code::shift_left, Code::shift_right, Code::shift_right_logical});
    const int64_t width = is_wide(type) ? 64 : 32;
    const Value a = operand(type);
    if (random_.one_in(2)) {
      return emit(code, type, a,
                  constant_bits(type, static_cast<uint64_t>(random_.between(0, width - 1))));
    }
    const Value count = operand(type);
    const Value shifted = emit(code, type, a, count);
    return emit(Code::select, type, within(count, width), shifted, a);
  }

  Value convert(Type type) {
    Type from = random_.pick({Type::i32, Type::i64, Type::f32, Type::f64});
    if (from == type || narrow()) from = twin_of(type);
    const Value a = operand(from);
    const Value converted = emit(Code::convert, type, a);
    if (is_float(type) || !is_float(from)) return converted;
    const Value limit = constant(from, is_wide(type) ? 0x1p63 : 0x1p31);
    const Value fits = emit(Code::less, Type::mask, emit(Code::abs, from, a), limit);
    return emit(Code::select, type, fits, converted, constant(type, 1));
  }

  Value binary(Code code, Type type) {
    const Value a = operand(type);
    return emit(code, type, a, operand(type));
  }

  Value bitwise(Type type) {
    const Value a = bits_operand(type);
    if (random_.one_in(4)) return emit(Code::bit_not, type, a);
    const Value b = bits_operand(type);
    return emit(random_.pick({Code::bit_and, Code::bit_or, Code::bit_xor}), type, a, b);
  }

  Value float_operation(Type type) {
    const Value a = operand(type);
    switch (random_.between(0, 5)) {
      case 0: return binary(random_.pick({Code::divide, Code::lesser, Code::greater}), type);
      case 1: return emit({Code::fma, type, 0, 0, {a, absorbable(type), absorbable(type)}});
      case 2: {
        const auto function = static_cast<Function>(random_.between(0, function_count - 1));
        const Value b = arity(function) == 2 ? operand(type) : none;
        return emit({Code::function, type, static_cast<uint8_t>(function), 0, {a, b, none}});
      }
      case 3:
        if (type == Type::f32)
          return emit(random_.pick({Code::round_f16, Code::round_bf16}), type, a);
        return emit(Code::sqrt, type, a);
      default:
        return emit(random_.pick({Code::sqrt, Code::floor, Code::ceil, Code::round, Code::trunc}),
                    type, a);
    }
  }

  Value comparison(Type type) {
    const Code code = random_.pick({Code::equal, Code::not_equal, Code::less, Code::less_equal});
    return emit({code, Type::mask, 0, 0, {operand(type), operand(type), none}});
  }

  // Values that only the next operation reads are what an engine can fuse.
  Value expression(Type type, int depth) {
    if (depth == 0 || random_.one_in(4)) return operand(type);
    const Code code = random_.pick({Code::add, Code::subtract, Code::multiply});
    return emit(
        {code, type, 0, 0, {expression(type, depth - 1), expression(type, depth - 1), none}});
  }

  // What programs on narrow dtypes become: wrapping, saturating, scaling and counting.
  Value narrow_operation() {
    constexpr Type type = Type::i32;
    auto with = [&](Code code, Value a, int64_t b) {
      return emit(code, type, a, constant(type, static_cast<double>(b)));
    };
    const auto right =
        random_.pick({Code::shift_right, Code::shift_right, Code::shift_right_logical});
    switch (random_.between(0, 7)) {
      case 0: return with(Code::bit_and, expression(type, 2), random_.pick({255, 255, 15, 65535}));
      case 1: {
        const int spare = random_.pick({24, 16, 24, 16, 27, 19});
        return with(right, with(Code::shift_left, expression(type, 2), spare), spare);
      }
      case 2: {
        const Interval ends = full_range(random_.pick(narrow_dtypes_));
        Value value = binary(random_.pick({Code::add, Code::subtract}), type);
        if (!random_.one_in(4))
          value = with(Code::maximum, value, ends.lo + random_.pick({0, 0, 9, -1}));
        return random_.one_in(4)
                   ? value
                   : with(Code::minimum, value, ends.hi - random_.pick({0, 0, 9, -1}));
      }
      case 3: return with(right, binary(Code::multiply, type), random_.between(0, 20));
      case 4:
        return with(random_.pick({Code::shift_left, right}), operand(type), random_.between(0, 17));
      case 5:
        return emit({Code::select,
                     type,
                     0,
                     0,
                     {operand(Type::mask), constant(type, 1), constant(type, 0)}});
      case 6: return comparison(type);
      default: return binary(Code::multiply, type);
    }
  }

  Value operation() {
    if (narrow() && random_.one_in(2)) return narrow_operation();
    const Type type = number_type();
    switch (random_.between(0, 16)) {
      case 0: return emit(random_.pick({Code::negate, Code::abs}), type, operand(type));
      case 1: return binary(random_.pick({Code::minimum, Code::maximum}), type);
      case 2: return division(type);
      case 3: return bitwise(any_type());
      case 4: return comparison(type);
      case 5: {
        const Type chosen = any_type();
        const Value mask = random_.one_in(2) ? comparison(type) : operand(Type::mask);
        return emit({Code::select, chosen, 0, 0, {mask, operand(chosen), operand(chosen)}});
      }
      case 6: return convert(type);
      case 7: return emit(Code::bitcast, type, bits_operand(twin_of(type)));
      case 8: {
        const Type loaded = any_type();
        return random_.one_in(3) ? load(loaded, operand(Type::mask)) : windowed_load(loaded);
      }
      case 9: return gather(any_type());
      case 10:
      case 11:
      case 12: return is_float(type) ? float_operation(type) : shift(type);
      case 13: return absorbable(type);
      default: return expression(type, 3);
    }
  }

  void step() {
    const Value value = keep(operation());
    if (random_.one_in(6)) consume(value);
  }

  // More live values than any machine has registers, in whatever order the operations are put: the
  // second pass over them starts from the end of the first.
  void crowd() {
    const Type type = any_type();
    const Code code = is_float(type) ? Code::subtract : Code::bit_xor;
    std::vector<Value> values;
    for (int64_t i = random_.between(9, 40); i > 0; --i) {
      values.push_back(type == Type::mask ? comparison(number_type())
                                          : binary(Code::multiply, type));
    }
    Value total = operand(type);
    for (const Value value : values) total = emit(code, type, total, value);
    consume(total);
    for (const Value value : values) {
      total = emit(type == Type::mask ? Code::bit_xor : Code::add, type, value, total);
    }
  }

  Value carry() {
    const Type type = any_type();
    const uint32_t port = add_port({dtype_of(type), 1, 0});
    return keep(emit({Code::carry, type, 0, port, {operand(type), none, none}}));
  }

  void next(Value carried) {
    const Op op = op_of(carried);
    Value value = operand(op.type);
    if (op.type != Type::mask && !random_.one_in(3)) {
      const Code code = random_.pick({Code::add, Code::multiply, Code::maximum, Code::minimum});
      const Value scaled =
          random_.one_in(3) ? emit(Code::multiply, op.type, carried, operand(op.type)) : carried;
      value = emit(code, op.type, scaled, value);
      if (!random_.one_in(4)) consume(value);
    }
    emit({Code::next, op.type, 0, op.port, {value, none, none}});
  }

  void fold(Value value) {
    const Type type = op_of(value).type;
    const bool by_rows = trial_.routine.fold_axis == FoldAxis::rows;
    const int64_t rows = by_rows ? (trial_.rows - 1) / serial_leaf + 1 : trial_.rows;
    const int64_t columns = by_rows ? trial_.columns : (trial_.columns - 1) / lane_leaf + 1;
    const int64_t share = random_.pick({1, 1, 2});
    const DType dtype = random_.one_in(2) ? dtype_of(type) : any_dtype(type);
    const uint32_t port = add_port(output_port(dtype, rows, columns, share));
    const auto kind = static_cast<uint8_t>(random_.pick({0, 0, 1, 2, 3}));
    emit({Code::fold, type, kind, port, {value, none, none}, share - 1});
    folded_ = true;
  }

  void consume(Value value) {
    const Type type = op_of(value).type;
    if (type == Type::mask && random_.one_in(3)) {
      emit({Code::raise, type, 0, add_port({DType::u8}), {value, none, none}});
    } else if (type != Type::mask && trial_.routine.fold_axis != FoldAxis::none &&
               !random_.one_in(3)) {
      fold(value);
    } else {
      const int64_t share = mostly_narrow() ? 1 : random_.pick({1, 1, 1, 1, 1, 1, 1, 2, 3, 4});
      Port layout = output_port(any_dtype(type), trial_.rows, trial_.columns, share);
      layout.streaming = random_.one_in(4);
      const uint32_t port = add_port(layout);
      for (int64_t i = 0; i < share; ++i) {
        emit({Code::store, type, 0, port, {i == 0 ? value : operand(type), none, none}, i});
      }
    }
  }

  void consume_unused() {
    for (size_t i = 0; i < used_.size(); ++i) {
      if (!used_[i]) consume(static_cast<Value>(i));
    }
    if (!folded_) trial_.routine.fold_axis = FoldAxis::none;
  }

  // A hint may lie anywhere, and may be all that its port is for.
  void add_prefetches() {
    micro::Routine& routine = trial_.routine;
    auto hint = [&](uint32_t port) {
      routine.prefetches.push_back({port, random_.pick<int64_t>({-5000, 0, 1024, far})});
    };
    for (const Op& op : routine.ops) {
      if ((op.code == Code::load || op.code == Code::store) && random_.one_in(2)) hint(op.port);
    }
    hint(add_port({DType::f32, random_.between(1, 8), 3000}));
  }

  // Displacements that do not fit 32 bits, or that only begin by fitting.
  void move_ports_far() {
    std::vector<int64_t> moves;
    for (const Port& port : trial_.routine.ports) {
      const int64_t edge = (int64_t{1} << 31) / byte_size(port.dtype);
      moves.push_back(random_.pick<int64_t>({0, far, -far, edge - 20, -edge}));
    }
    for (const Trial::Window& window : trial_.windows) moves[window.port] = 0;
    for (Op& op : trial_.routine.ops) {
      if (op.code >= Code::load && op.code <= Code::fold) op.immediate += moves[op.port];
    }
  }

  Random random_;
  Trial trial_;
  std::vector<Type> types_;  // few, so that results feed each other
  std::vector<DType> narrow_dtypes_;
  std::map<Type, std::vector<Value>> pools_;
  std::map<std::tuple<Code, Type, uint8_t, uint32_t, std::array<Value, 3>, int64_t>, Value> known_;
  std::vector<bool> used_;
  bool folded_ = false;
  bool one_row_ = false;
};

}  // namespace

uint64_t random_bits(Random& random, Type type, uint64_t edge_rarity) {
  if (type == Type::mask) return random.bits() & 1;
  if (!random.one_in(edge_rarity)) {
    return bits_of(type, random.real() * (is_float(type) ? 3 : 40));
  }
  const uint64_t all = is_wide(type) ? UINT64_MAX : UINT32_MAX;
  if (random.one_in(3)) return random.bits() & all;
  if (is_float(type)) {
    return bits_of(type, type == Type::f32 ? edge_of<float>(random) : edge_of<double>(random));
  }
  // The last rounds wrongly to f32 by way of f64.
  return all & random.pick<uint64_t>({0, 1, all, all / 2, all / 2 + 1, 127, 128, 255, 32768,
                                      0x1000001, 0x80000000, 0xffffffff, 0x1000001000000001});
}

Trial random_trial(uint64_t seed) { return RoutineGenerator(seed).generate(); }

}  // namespace weft::test
