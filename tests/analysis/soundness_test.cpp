// Random programs run on the reference evaluator, with every value held to its interval.
#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>

#include "analysis/ranges.hpp"
#include "base/place.hpp"
#include "graph/sizes.hpp"
#include "reference/evaluate.hpp"
#include "reference/primitives.hpp"
#include "support/random.hpp"
#include "support/routines.hpp"
#include "text/parse.hpp"

namespace weft {
namespace {

using reference::Array;
using test::Random;

// Every value is T[N, N], so that a rule which confuses two axes shows. In a form, $a, $b and $c
// are values, $k and $m constants, $s a small count, $x an axis, $y another choice of axis, $o a
// comparison, $T the program's dtype, $U any integer dtype and $F any float dtype.
// clang-format off
const std::vector<std::string> maps = {
    "$a + $b", "$a - $b", "$a * $b", "$a // $b", "$a % $b", "$a + $k", "$a * $k", "$a // $k",
    "$a % $k", "$k - $a", "$a & $b", "$a | $b", "$a ^ $b", "$a & $k", "$a | $k", "~$a", "-$a",
    "$a << $b", "$a >> $b", "$a << $s", "$a >> $s", "abs($a)", "sign($a)", "$a * $a",
    "($a - $b) * ($a - $c)", "$a * transpose($a)", "roll($a, 1, $x) * roll($a, 1, $y)",
    "$a - $a // $k * $m", "$a + (($b - $a) >> $s)", "$k * $a - ($a << $s)", "-$a + $T($U($a) + 1)",
    "minimum($a, $b)", "maximum($a, $k)", "clip($a, $k, $m)", "$T($U($a))", "$T($U($a) * $U($a))",
    "$T($a $o $b)", "$T(bool($a))", "$T(($a $o $k) ^ ($b $o $m))", "$T(clip((i64($a) * 5931) >> $s, 0, 127))",
    "where($a $o $k, $a, $m)", "where($a $o $b, $a - $b, $b - $a)", "where($a $o $k, $a + 1, -$a)",
    "where(($a $o $k) & ($a $o $m), $a * 2, $a)", "where(~(($a $o $k) | ($b $o $a)), $b, $a)",
    "where(abs($a) $o $k, $a, $k)", "where($U($a) $o 5, $a, 5)", "where($a[0] $o $k, $a, $k)",
    "where($a $o $k, transpose($a), $k)", "cond($a[0, 0] $o $k, $a[0, 0], $b)",
    "$T(clip($F($a) * 0.37, 1.5, 100.25))", "$T(round($F($a) / $F($b)))", "$T(abs($F($a) - $F($b)))",
    "$T(clip(real, 2.5, 90))", "$T(tanh(real) * 100)", "$T(floor(sqrt($F($a))))", "$T($F($a) % 7)",
    "$T(sigmoid($F(real)) * 127)", "$T(softmax(real) * 120)", "$T(exp(-abs(real)) * 99)",
};
const std::vector<std::string> arrays = {
    "$T(arange(N)) + $a", "shift($a, 1, $x, $k)", "pad($a, [[1, 0], [0, 0]], fill=$k)[:-1]",
    "concat([$a[:1], $b[1:]])", "take($a, i64($b[0]) % N, $x)", "put($a, i64($b[0, 0]) % N, $c[0])",
    "segment_sum($a, i64($b[0]) % N, N)", "sum($a, $x)", "sum($a)", "prod($a, $x)", "max($a, $x)",
    "$T(argmax($a, $x))", "$T(argmin($a))", "$T(any($a $o $k, $x))", "$T(all($a[:0] $o $k))",
    "cumsum($a, $x)", "cumprod($a, $x)", "cummin($a, $x)", "sum($a[:0], 0)", "$a @ $b", "$T(N) * $a",
    "$a @ w", "transpose(w) @ $a", "$a[0] @ w", "$a @ (w - $k)", "$a[:, 1:] @ w[:0:-1]",
    "$T($U($a) @ $U(w))", "sum($a * w[0])", "sum($a * transpose(w), $x)", "$a @ reshape(w[::-1], [N, N])",
    "$a @ broadcast_to(w[:, 0, None], [N, N])", "$a[:, :2] @ transpose(windows(reshape(w, [-1]), 2, 0, 2, 3)[:N])",
    "sum(w[:, :1] * $a, $x)", "sweep(step, [$a[0]], [$b], $x)", "sweep(step, [$k], [$b], 0, reverse=True)",
};
const std::vector<std::string> means = {
    "sum($a * $b, $x) // sum($a, $y)", "sum($a * $b) // maximum(sum($a), $k)",
    "($a @ $b) // sum($a, $x, keepdims=True)", "($a @ $b) // maximum(sum($a, $x), 1)",
    "($a @ $b) // maximum(sum($a, $x), 1)[:, None]", "sum($a[0] * $b, $x) // sum($a[0])",
    "sum($a[:, 0, None] * $b, $x) // (sum($a[:, 0, None], $y) + $k)", "sum($b * transpose($a), $x) // sum($a, $y)",
    "(sum($a * $b, $x) + sum($a, $y) // $s) // sum($a, $x)", "sum($a * $b, $x) // sum($c, $x)",
    "sum($a[:, :1] * $b, $x) // sum($a[:, :1], $y)", "sum($a[:1] * $b) // sum($a[:1])",
    "sum($a * $b, $x) // where(sum($a, $x) $o $k, $m, sum($a, $x))",
    "$T(sum($U($a) * $U($b), $x)) // sum($a, $x)",
};
const std::vector<std::string> steps = {
    "$a + $b", "$a - $b", "minimum($a + $b, $k)", "where($b $o $k, $a + 1, $m)", "($a * 3 + $b) >> 2",
    "where($a $o $k, $a + 1, 0)", "($a + 1) % $k", "maximum($a, $b)", "$a * $b", "roll($a, 1, 0) + $k",
    "$a + (($b - $a) >> $s)", "$a - $a // $k + $b",
};
// clang-format on

class Writer {
 public:
  explicit Writer(Random& random)
      : random_(random),
        dtype_(
            random.pick({DType::u8, DType::i8, DType::i16, DType::i32, DType::i32, DType::i64})) {}

  std::string program() {
    std::string text = "dim N\ninput real: f32[N, N]\n";
    for (const char* name : {"input p", "input q", "input r", "param w"}) {
      const int64_t a = number();
      const int64_t b = number();
      text += cat(name, ": ", name_of(dtype_), "[N, N]");
      text += random_.one_in(8) ? "\n" : cat(" in [", std::min(a, b), ", ", std::max(a, b), "]\n");
    }
    text += fill("state s: $T[N, N]\nstate t: $T[N, N]\n", "", "");
    text += "def step(c, x):\n    return " + fill(random_.pick(steps), "c", "x") + "\n";
    for (int i = 0; i < 7; ++i) {
      const std::string form = random_.pick(*random_.pick({&maps, &maps, &arrays, &means}));
      text += cat('v', i, " = broadcast_to(", fill(form, value(), value()), ", [N, N])\n");
      values_.push_back(cat('v', i));
    }
    text += "update s = " + fill(random_.pick(steps), "s", value()) + "\n";
    return text + "update t = " + fill(random_.pick({"$b", "put($a, 1, $b[0])"}), "t", value()) +
           "\n";
  }

 private:
  std::string value() { return random_.pick(values_); }

  int64_t number() {
    const Interval all = full_range(dtype_);
    if (random_.one_in(10)) return random_.one_in(2) ? all.lo + random_.between(0, 1) : all.hi;
    const int64_t size = random_.pick({2, 2, 6, 6, 20, 127, 40000});
    return std::clamp(random_.between(random_.one_in(2) ? 0 : -size, size), all.lo, all.hi);
  }

  std::string fill(const std::string& form, const std::string& a, const std::string& b) {
    const std::string keys = "abckmsxyTUF";
    const std::string words[] = {a,
                                 b,
                                 value(),
                                 cat('(', number(), ')'),
                                 cat('(', number(), ')'),
                                 cat(random_.between(0, 9)),
                                 cat(random_.between(0, 1)),
                                 cat(random_.between(0, 1)),
                                 cat(name_of(dtype_)),
                                 random_.pick({"u8", "i8", "i16", "i32", "i64"}),
                                 random_.pick({"f16", "bf16", "f32", "f64"})};
    std::string text;
    for (size_t i = 0; i < form.size(); ++i) {
      if (form[i] != '$') {
        text += form[i];
      } else if (form[++i] == 'o') {
        text += random_.pick({"<", "<=", ">", ">=", "==", "!="});
      } else {
        text += words[keys.find(form[i])];
      }
    }
    return text;
  }

  Random& random_;
  DType dtype_;
  std::vector<std::string> values_ = {"p", "q", "r", "p", "q", "r", "w", "s", "t"};
};

// Runs a graph in which every value outside the sweeps is an output.
class Machine {
 public:
  Machine(Graph graph, int64_t size) : graph_(std::move(graph)), dims_{size} {
    check_sizes(graph_, dims_);
    for (const Node& node : graph_.nodes) {
      values_.push_back(allocate(node));
      if (node.scope == SweepId::none) graph_.outputs.push_back({"", NodeId(values_.size() - 1)});
    }
    for (const Declaration& declaration : graph_.declarations) {
      declared_.push_back(allocate(graph_[declaration.node]));
      next_.push_back(allocate(graph_[declaration.node]));
      for (int64_t i = 0; i < declared_.back().count(); ++i) declared_.back().set(i, int64_t{0});
    }
  }

  void fill(Role role, Random& random) {
    for (size_t d = 0; d < declared_.size(); ++d) {
      if (graph_.declarations[d].role != role) continue;
      const Array& array = declared_[d];
      const auto [lo, hi] = graph_.declarations[d].range.value_or(full_range(array.dtype));
      const uint64_t width = static_cast<uint64_t>(hi) - static_cast<uint64_t>(lo);
      const int64_t style = random.between(0, 4);
      for (int64_t i = 0; i < array.count(); ++i) {
        const int64_t choice = style < 2 ? style : random.between(0, 2 * style - 3);
        const uint64_t inside = lo + random.bits() % std::max<uint64_t>(width, 1);
        if (is_float(array.dtype)) {
          array.set(i, random.pick<double>({random.real() * 200, 0, HUGE_VAL, -HUGE_VAL, NAN}));
        } else {
          array.set(i, choice == 0 ? lo : choice == 1 ? hi : static_cast<int64_t>(inside));
        }
      }
    }
  }

  Ranges analyze(bool knows_size, bool knows_values, States states) const {
    std::vector<const std::byte*> data;
    for (const Array& array : declared_) data.push_back(knows_values ? array.data : nullptr);
    return analyze_ranges(graph_, DimValues(dims_).first(knows_size ? 1 : 0), data, states);
  }

  void run() {
    std::vector<std::byte*> slots;
    for (const Array& array : declared_) slots.push_back(array.data);
    for (const Array& array : next_) slots.push_back(array.data);
    for (const NamedValue& output : graph_.outputs) slots.push_back(value(output.node).data);
    reference::run(graph_, dims_, slots, allocator_, std::atomic<bool>(false));
    for (size_t d = 0; d < declared_.size(); ++d) {
      if (graph_.declarations[d].update) std::swap(declared_[d], next_[d]);
    }
  }

  // The first claim that the last run refutes, or nothing.
  std::string refutation(const Ranges& ranges) const {
    for (const NamedValue& output : graph_.outputs) {
      const Node& node = graph_[output.node];
      if (is_float(node.dtype)) continue;
      const NodeRange& range = ranges[output.node];
      const std::optional<Array> exact = unwrapped(node);
      for (int64_t i = 0; i < value(output.node).count(); ++i) {
        const int64_t found = value(output.node).integer(i);
        const int64_t meant = exact ? exact->integer(i) : found;
        if (range.value.contains(found) && (range.may_wrap || found == meant) &&
            (!exact || !range.accumulator || range.accumulator->contains(meant))) {
          continue;
        }
        return cat(node.position.line, ':', node.position.column, " is ", found, " for ", meant,
                   " but proven in ", range.value);
      }
    }
    return "";
  }

 private:
  const Array& value(NodeId id) const { return values_[index_of(id)]; }

  Array allocate(const Node& node, std::optional<DType> dtype = std::nullopt) const {
    return Array::allocate(dtype.value_or(node.dtype), evaluate(node.shape, dims_), allocator_);
  }

  // The node computed in 64 bits from its operands, where that is exact.
  std::optional<Array> unwrapped(const Node& node) const {
    const bool multiplies =
        node.op == Op::contract || node.op == Op::prod || node.op == Op::cumprod;
    const bool folds = multiplies || node.op == Op::sum || node.op == Op::cumsum;
    if (!folds && (!is_map(node.op) || node.op == Op::invert)) return std::nullopt;
    if (!is_integer(node.dtype) || byte_size(node.dtype) > (multiplies ? 2 : 4))
      return std::nullopt;
    std::vector<Array> operands;
    for (const NodeId id : node.operands) {
      if (is_float(graph_[id].dtype)) return std::nullopt;
      operands.push_back(allocate(graph_[id], DType::i64));
      for (int64_t i = 0; i < value(id).count(); ++i) operands.back().set(i, value(id).integer(i));
    }
    Array result = allocate(node, DType::i64);
    if (result.count() == 0) return std::nullopt;
    if (node.op == Op::contract) {
      reference::compute_contraction(node.get<Contraction>(), operands[0], operands[1], result);
    } else if (folds) {
      reference::compute_fold(node, operands[0], result);
    } else {
      reference::compute_map(node.op, operands, result);
    }
    return result;
  }

  Graph graph_;
  std::vector<int64_t> dims_;
  std::shared_ptr<Allocator> allocator_ = default_allocator();
  std::vector<Array> values_;
  std::vector<Array> declared_;
  std::vector<Array> next_;
};

TEST_CASE("every computed value lies in its interval, and wraps only where that is reported") {
  const test::SeedRange seeds = test::seeds_to_try(1500);
  for (uint64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Random random(seed);
    const std::string text = Writer(random).program();
    INFO("seed ", seed, "\n", text);
    Machine machine(parse(text), 3);
    machine.fill(Role::param, random);
    if (random.one_in(4)) machine.fill(Role::state, random);
    const bool host_sets_states = random.one_in(4);
    const States states = host_sets_states ? States::anything : States::from_start;
    const Ranges bound = machine.analyze(true, true, states);
    const Ranges unbound = machine.analyze(random.one_in(2), false, States::anything);
    for (int run = 0; run < 8; ++run) {
      if (run < 2 || random.one_in(2)) machine.fill(Role::input, random);
      if (host_sets_states) machine.fill(Role::state, random);
      machine.run();
      REQUIRE(machine.refutation(bound) == "");
      REQUIRE(machine.refutation(unbound) == "");
    }
  }
}

}  // namespace
}  // namespace weft
