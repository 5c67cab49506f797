#include <doctest/doctest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cstdio>
#include <set>

#include "cpu/native/engine.hpp"
#include "cpu/native/layout.hpp"
#include "cpu/native/narrowing.hpp"
#include "cpu/plan.hpp"
#include "math/function.hpp"
#include "micro/builder.hpp"
#include "runtime/threads.hpp"
#include "support/interpreter.hpp"
#include "support/routines.hpp"
#include "text/parse.hpp"

namespace weft::test {
namespace {

using micro::Code;
using micro::Fold;
using micro::FoldAxis;
using micro::Routine;
using micro::Type;
using micro::Value;

std::vector<Isa> native_isas() {
  std::vector<Isa> isas;
  for (const Isa isa : {Isa::avx2, Isa::avx512}) {
    if (native::Engine(isa).unavailable().empty()) isas.push_back(isa);
  }
  return isas;
}

const bool no_engine = native_isas().empty();

micro::Compiled compile(native::Engine& engine, const Routine& routine) {
  const auto compiled = engine.compile({&routine, 1}).at(0);
  REQUIRE(compiled);
  return *compiled;
}

// Writes a routine over dense arrays, and holds the engine to the interpreter on it.
class Sketch : public micro::Builder {
 public:
  Sketch(int64_t rows, int64_t columns) : trial{.rows = rows, .columns = columns} {}

  uint32_t port(DType dtype, int64_t step = 1, bool streaming = false) {
    trial.routine.ports.push_back({dtype, step, step * trial.columns, streaming});
    return static_cast<uint32_t>(trial.routine.ports.size() - 1);
  }
  Value load(uint32_t from, int64_t immediate = 0) {
    const Type type = test::type_of(trial.routine.ports[from].dtype);
    return add({.code = Code::load, .type = type, .port = from, .immediate = immediate});
  }
  Value input(DType dtype) { return load(port(dtype)); }
  void store(uint32_t to, Value value, int64_t immediate = 0) {
    add({Code::store, type_of(value), 0, to, {value, Value::none, Value::none}, immediate});
  }
  void output(DType dtype, Value value) { store(port(dtype), value); }
  void fold(Fold kind, DType dtype, Value value) {
    add({Code::fold,
         type_of(value),
         static_cast<uint8_t>(kind),
         port(dtype),
         {value, Value::none, Value::none}});
  }

  const Routine& routine() {
    trial.routine.ops = finish();
    return trial.routine;
  }

  void check(uint64_t seeds = 1) {
    routine();
    for (const Isa isa : native_isas()) {
      INFO("instruction set ", std::string(name_of(isa)));
      native::Engine engine(isa);
      for (uint64_t seed = 0; seed < seeds; ++seed) {
        CHECK(check_trial(trial, seed,
                          [&](const Routine& given) { return compile(engine, given); }) == "");
      }
    }
  }

  Trial trial;
};

Routine copy_routine() {
  Sketch sketch(1, 1);
  sketch.output(DType::f32, sketch.input(DType::f32));
  return sketch.routine();
}

void add_narrow_work(Sketch& sketch, DType dtype, bool multiplies) {
  sketch.trial.routine.fold_axis = FoldAxis::columns;
  auto with = [&](Code code, Value a, int64_t b) {
    return sketch.apply(code, a, sketch.integer(Type::i32, b));
  };
  const Value a = sketch.input(dtype);
  const Value b = sketch.input(dtype);
  const Interval ends = full_range(dtype);
  for (const Code code : {Code::add, Code::subtract}) {
    const Value exact = sketch.apply(code, a, b);
    for (const int64_t margin : {0, 5}) {
      const Value raised = with(Code::maximum, exact, ends.lo + margin);
      sketch.output(dtype, with(Code::minimum, raised, ends.hi - margin));
    }
    const Value wrapped = with(Code::shift_right, with(Code::shift_left, exact, 24), 24);
    sketch.output(DType::boolean, with(Code::less, wrapped, 3));
  }
  for (const Fold kind : {Fold::sum, Fold::maximum, Fold::minimum})
    sketch.fold(kind, DType::i32, a);
  for (const int64_t count : {1, 3, 7, 8, 15, 16, 20}) {
    const Value source = multiplies ? sketch.apply(Code::multiply, a, b) : a;
    sketch.output(dtype, with(Code::shift_right, source, count));
    sketch.output(dtype, with(Code::shift_left, source, count));
  }
  if (multiplies) sketch.fold(Fold::sum, DType::i32, sketch.apply(Code::multiply, b, b));
}

TEST_SUITE("native" * doctest::skip(no_engine)) {
  TEST_CASE("native code gives the interpreter's bits on random routines") {
    for (const Isa isa : native_isas()) {
      INFO("instruction set ", std::string(name_of(isa)));
      native::Engine engine(isa);
      CHECK(check_random_routines(
                1500, [&](const Routine& routine) { return compile(engine, routine); }) == "");
    }
  }

  TEST_CASE("every inlined function gives the scalar function's bits") {
    for (const DType dtype : {DType::f32, DType::f64}) {
      for (uint8_t function = 0; function < function_count; ++function) {
        Sketch sketch(2, 150);
        const Value a = sketch.input(dtype);
        const Value b = arity(Function{function}) == 2 ? sketch.input(dtype) : Value::none;
        sketch.output(
            dtype, sketch.add({Code::function, type_of(dtype), function, 0, {a, b, Value::none}}));
        sketch.check(2);
      }
    }
  }

  TEST_CASE(
      "functions that share an index, or an operand for a whole row, read the right entries") {
    for (const DType dtype : {DType::f32, DType::f64}) {
      for (const int64_t step : {0, 1}) {
        Sketch sketch(3, 41);
        const uint32_t from = sketch.port(dtype);
        sketch.trial.routine.ports[from].step = step;
        const Value a = sketch.load(from);
        for (const Function function :
             {Function::exp, Function::expm1, Function::log, Function::log2, Function::erf}) {
          sketch.output(dtype, sketch.add({Code::function,
                                           type_of(dtype),
                                           static_cast<uint8_t>(function),
                                           0,
                                           {a, Value::none, Value::none}}));
        }
        sketch.check(2);
      }
    }
  }

  TEST_CASE("a mask from 4-byte lanes serves lanes of both sizes") {
    Sketch sketch(2, 43);
    const Value a = sketch.input(DType::i32);
    const Value b = sketch.input(DType::f32);
    const Value c = sketch.input(DType::f64);
    const Value first = sketch.apply(Code::less, a, sketch.input(DType::i32));
    const Value second = sketch.apply(Code::less, b, sketch.input(DType::f32));
    const Value wide = sketch.apply(Code::less, c, sketch.input(DType::f64));
    for (const Value mask :
         {sketch.apply(Code::bit_and, first, second), sketch.apply(Code::bit_xor, first, second),
          sketch.apply(Code::bit_or, second, wide)}) {
      sketch.output(DType::boolean, mask);
      sketch.output(DType::i32, sketch.apply(Code::select, mask, a, sketch.integer(Type::i32, 7)));
      sketch.output(DType::f64, sketch.apply(Code::select, mask, c, sketch.real(Type::f64, 7)));
    }
    sketch.check(2);
  }

  TEST_CASE("a row of any known length is stored to its end and no further") {
    for (const DType dtype : {DType::boolean, DType::u8, DType::f16, DType::f32, DType::f64}) {
      for (int64_t columns = 2; columns <= 17; ++columns) {
        Sketch sketch(2, columns);
        sketch.trial.routine.whole_rows = true;
        sketch.trial.routine.max_columns = columns;
        sketch.output(dtype, sketch.input(dtype));
        sketch.check();
      }
    }
  }

  TEST_CASE("floor division and remainder are exact by variables and by constants") {
    for (const DType dtype : {DType::i32, DType::i64, DType::f32, DType::f64}) {
      Sketch sketch(2, 200);
      const Type type = type_of(dtype);
      const Value a = sketch.input(dtype);
      const Value scrambled = sketch.apply(Code::multiply, a, sketch.input(dtype));
      std::vector<Value> divisors = {sketch.input(dtype)};
      const int64_t greatest = type == Type::i32 ? INT32_MAX : INT64_MAX;
      for (const int64_t b : {int64_t{-1}, int64_t{0}, int64_t{3}, int64_t{7}, int64_t{-10},
                              int64_t{641}, greatest / 2 + 2, greatest}) {
        divisors.push_back(is_float(type) ? sketch.real(type, static_cast<double>(b) / 10)
                                          : sketch.integer(type, b));
      }
      for (const Value b : divisors) {
        for (const Value dividend : {a, scrambled}) {
          sketch.output(dtype, sketch.apply(Code::floor_divide, dividend, b));
          sketch.output(dtype, sketch.apply(Code::remainder, dividend, b));
        }
      }
      sketch.check(3);
    }
  }

  TEST_CASE("narrow lanes saturate, scale, wrap and fold as i32 lanes do") {
    using Form = native::Narrowing::Form;
    std::set<std::pair<int, Form>> seen;
    for (const DType dtype : {DType::u8, DType::i8, DType::i16}) {
      for (const bool multiplies : {false, true}) {
        Sketch sketch(2, 203);
        add_narrow_work(sketch, dtype, multiplies);
        sketch.check(2);
        std::vector<bool> varying;
        for (const micro::Op& op : sketch.routine().ops)
          varying.push_back(op.code != Code::constant);
        const auto chosen = native::choose_narrowing(sketch.routine(), varying, 16, true);
        CHECK(chosen.bytes == (multiplies ? 2 : byte_size(dtype)));
        for (const auto& choice : chosen.choices) seen.emplace(chosen.bytes, choice.form);
      }
    }
    CHECK(seen.size() == 12);  // seven forms, of which bytes lack the two with products
  }

  TEST_CASE("an i64 just past a tie of f32 rounds once") {
    Sketch sketch(1, 300);
    auto with = [&](Code code, Value a, int64_t b) {
      return sketch.apply(code, a, sketch.integer(Type::i64, b));
    };
    const Value nudge = with(Code::subtract, with(Code::bit_and, sketch.input(DType::i64), 3), 1);
    for (const int64_t tie :
         {(int64_t{1} << 60) + (int64_t{1} << 36), -(int64_t{1} << 53) - (int64_t{3} << 29)}) {
      sketch.output(DType::f32, sketch.convert(Type::f32, with(Code::add, nudge, tie)));
    }
    sketch.check();
  }

  TEST_CASE("a negation in only some lanes is not taken for the sign of a product") {
    for (const DType dtype : {DType::f32, DType::f64}) {
      Sketch sketch(2, 40);
      sketch.trial.routine.whole_rows = true;
      sketch.trial.routine.max_columns = 40;
      const uint32_t position = sketch.port(DType::i64);
      sketch.trial.routine.ports[position] = {.step = 1, .start = 0};
      const Value column = sketch.add({Code::coordinate, Type::i32, 0, position});
      const Value early = sketch.apply(Code::less, column, sketch.integer(Type::i32, 35));
      const Value x = sketch.input(dtype);
      const Value y = sketch.input(dtype);
      const Value chosen = sketch.input(DType::boolean);
      const Value negated = sketch.apply(Code::select, chosen, sketch.apply(Code::negate, x),
                                         sketch.real(type_of(dtype), 0));
      sketch.output(dtype,
                    sketch.apply(Code::fma, sketch.apply(Code::select, early, negated, y), x, y));
      sketch.check();
    }
  }

  TEST_CASE("interleaved elements are moved for every step, size and share of the places") {
    for (const DType dtype : {DType::boolean, DType::u8, DType::i16, DType::f32, DType::f64}) {
      for (const int64_t step : {-6, -3, -1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 32, 33}) {
        Sketch sketch(std::abs(step) < 10 ? 2 : 1, 37);
        const int64_t stride = std::abs(step);
        for (const int64_t count : {stride, (stride + 1) / 2}) {
          const uint32_t from = sketch.port(dtype, step);
          const uint32_t to = sketch.port(dtype, step);
          for (int64_t i = 0; i < count; ++i) sketch.store(to, sketch.load(from, i), count - 1 - i);
        }
        sketch.check();
      }
    }
  }

  TEST_CASE("streaming stores write the same bytes at any alignment") {
    for (const DType dtype : {DType::u8, DType::bf16, DType::f32, DType::f64}) {
      Sketch sketch(5, 203);
      const Value value = sketch.input(dtype);
      sketch.store(sketch.port(dtype, 1, true), value);
      sketch.store(sketch.port(dtype, 1, true), value);
      sketch.check(4);
    }
  }

  TEST_CASE("stores do not stream if a trip would leave many lines half written") {
    auto streams = [](DType stored, int outputs) {
      Sketch sketch(2, 203);
      Value value = sketch.input(DType::f64);
      // So long a body is not interleaved, and its doubles make a vector eight lanes.
      for (int i = 0; i < 500; ++i) value = sketch.apply(Code::add, value, value);
      sketch.output(DType::f64, value);
      for (int i = 0; i < outputs; ++i)
        sketch.store(sketch.port(stored, 1, true), sketch.input(stored));
      sketch.check();
      return native::lay_out(sketch.routine(), true).streams;
    };
    CHECK(streams(DType::f32, 8));
    CHECK(!streams(DType::f32, 9));
    CHECK(streams(DType::f64, 9));
  }

  TEST_CASE("prefetching the rows past a tile of a wide array does no harm") {
    Sketch sketch(3, 70);
    sketch.trial.routine.max_columns = 70;
    const uint32_t from = sketch.port(DType::f64);
    const uint32_t to = sketch.port(DType::f64);
    sketch.trial.routine.ports[from].row_step = 3000;
    sketch.trial.routine.ports[to].row_step = -3000;
    sketch.trial.routine.prefetches = {{from, 9000}, {to, -9000}};
    sketch.store(to, sketch.apply(Code::add, sketch.load(from, -3001), sketch.load(from, 1)));
    sketch.check();
  }

  TEST_CASE("folds keep their order over many leaves and strips") {
    for (const FoldAxis axis : {FoldAxis::rows, FoldAxis::columns}) {
      Sketch sketch(axis == FoldAxis::rows ? 35 : 2, 2083);
      sketch.trial.routine.fold_axis = axis;
      const Value value = sketch.input(DType::f32);
      sketch.fold(Fold::sum, DType::f32, value);
      sketch.fold(Fold::maximum, DType::f16, value);
      sketch.check();
    }
  }

  TEST_CASE("more values, masks and ports than there are registers are spilled") {
    Sketch sketch(2, 45);
    std::vector<Value> values;
    std::vector<Value> masks;
    for (int i = 0; i < 50; ++i) values.push_back(sketch.input(DType::f64));
    for (int i = 0; i < 50; ++i)
      masks.push_back(sketch.apply(Code::less, values[i], values[49 - i]));
    Value total = values[0];
    for (int i = 0; i < 100; ++i) {
      const int which = i < 50 ? i : 99 - i;
      const Value more = sketch.apply(Code::add, total, values[which]);
      total = sketch.apply(Code::select, masks[which], more, total);
      sketch.output(DType::f64, total);
    }
    sketch.check();
  }

  TEST_CASE("a chain of 100,000 operations is compiled, and one of 300,000 is declined" *
            doctest::test_suite("large")) {
    Sketch sketch(1, 3);
    const Value step = sketch.input(DType::i32);
    Value value = step;
    auto extend = [&](int count) {
      for (int i = 0; i < count; ++i) {
        value = sketch.apply(i % 2 == 0 ? Code::add : Code::bit_xor, value, step);
      }
      sketch.output(DType::i32, value);
    };
    extend(100'000);
    const Routine chain = sketch.routine();
    const Trial trial = sketch.trial;
    extend(200'000);
    native::Engine engine(native_isas().back());
    const auto compiled = engine.compile(std::array{sketch.routine(), chain});
    CHECK_FALSE(compiled.at(0));
    REQUIRE(compiled.at(1));
    CHECK(check_trial(trial, 0, [&](const Routine&) { return *compiled[1]; }) == "");
  }

  TEST_CASE("code is executable and cannot be written") {
    native::Engine engine(native_isas().back());
    const auto entry = std::bit_cast<uintptr_t>(compile(engine, copy_routine()).entry);
    std::FILE* maps = std::fopen("/proc/self/maps", "r");
    REQUIRE(maps != nullptr);
    std::string found;
    uintptr_t begin = 0;
    uintptr_t end = 0;
    std::array<char, 5> rights{};
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    while (std::fscanf(maps, "%lx-%lx %4s%*[^\n]", &begin, &end, rights.data()) == 3) {
      if (begin <= entry && entry < end) found = rights.data();
    }
    std::fclose(maps);
    CHECK(found == "r-xp");
  }

  TEST_CASE("where executable memory is refused, simd takes over and the plan says why") {
    constexpr int cannot_filter = 77;
    const Graph graph = parse("input x: f32[3]\noutput y = x * x + 1\n");
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
      // The child forbids itself any mprotect that asks for PROT_EXEC.
      std::array<sock_filter, 6> rules = {{
          BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
          BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
          BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      }};
      const sock_fprog filter = {rules.size(), rules.data()};
      if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
          prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) {
        _exit(cannot_filter);
      }
      std::array<float, 3> x = {1, 2, 3};
      std::array<float, 3> y{};
      std::vector<std::byte*> slots(slot_count(graph));
      slots[value_slot(0)] = reinterpret_cast<std::byte*>(x.data());
      slots[output_slot(graph, 0)] = reinterpret_cast<std::byte*>(y.data());
      const auto workers = runtime::serial_workers(1);
      const cpu::Plan plan(graph, {}, {}, slots, cpu::make_precomputed(default_allocator()),
                           *workers);
      plan.run(slots, *plan.make_workspace(default_allocator()), *workers, false);
      const cpu::Report report = plan.report();
      const bool said =
          report.engine == "simd" && report.note == "the host refuses executable memory";
      _exit(said && y == std::array<float, 3>{2, 5, 10} ? 0 : 1);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    REQUIRE(WIFEXITED(status));
    if (WEXITSTATUS(status) == cannot_filter) {
      MESSAGE("not tested: this host has no seccomp filters");
    } else {
      CHECK(WEXITSTATUS(status) == 0);
    }
  }
}

TEST_CASE("without AVX2 the native engine declines, and says why") {
  native::Engine engine(Isa::generic);
  const Routine routine = copy_routine();
  CHECK_FALSE(engine.compile({&routine, 1}).at(0));
  CHECK_FALSE(engine.unavailable().empty());
}

}  // namespace
}  // namespace weft::test
