#include "analysis/ranges.hpp"

#include <doctest/doctest.h>

#include <string>

#include "base/place.hpp"
#include "text/parse.hpp"

namespace weft {
namespace {

struct Given {
  std::vector<std::optional<int64_t>> dims;
  std::vector<const void*> values;
  States states = States::from_start;
};

NodeRange range_of_y(const std::string& program, const Given& given = {}) {
  const Graph graph = parse(program);
  std::vector<const std::byte*> values(graph.declarations.size());
  for (size_t i = 0; i < given.values.size(); ++i) {
    values[i] = static_cast<const std::byte*>(given.values[i]);
  }
  return analyze_ranges(graph, given.dims, values, given.states)[graph.outputs.at(0).node];
}

std::string y(const std::string& program, const Given& given = {}) {
  const NodeRange range = range_of_y(program, given);
  return cat(range.value) + (range.may_wrap ? " wraps" : "");
}

// Of x in [-10, 100] and u in [3, 7].
std::string of(const std::string& expression) {
  return y(
      "input x: i32[4] in [-10, 100]\ninput u: i32[4] in [3, 7]\ninput f: f32[4]\n"
      "output y = " +
      expression);
}

const std::string any_i32 = "[-2147483648, 2147483647]";

TEST_CASE("u8 times i8 fits 32 bits up to 66311 terms") {
  const std::string declarations =
      "dim K\ninput a: u8[2, K]\nparam b: i8[K, 2] in [-127, 127]\noutput y = ";
  for (const char* product : {"i32(a) @ i32(b)", "i32(a[0]) @ i32(b)"}) {
    CHECK(y(declarations + product, {{66311}}) == "[-2147481735, 2147481735]");
    CHECK(y(declarations + product, {{66312}}) == any_i32 + " wraps");
    CHECK(y(declarations + product) == any_i32 + " wraps");
    CHECK(cat(*range_of_y(declarations + product, {{66312}}).accumulator) ==
          "[-2147514120, 2147514120]");
  }
}

TEST_CASE("maps are bounded tightly") {
  CHECK(of("x // u") == "[-4, 33]");
  CHECK(of("x // (u - 5)") == "[-100, 100]");
  CHECK(of("x % u") == "[0, 6]");
  CHECK(of("(u + 20) % 10") == "[3, 7]");
  CHECK(of("x >> 2") == "[-3, 25]");
  CHECK(of("x << u") == "[-1280, 12800]");
  CHECK(of("x << 25") == any_i32 + " wraps");
  CHECK(of("x - x") == "[0, 0]");
  CHECK(of("x - (x >> 3 << 3)") == "[0, 7]");
  CHECK(of("3 * x + u - x // 2") == "[-22, 257]");
  CHECK(of("x & 15") == "[0, 15]");
  CHECK(of("u | 8") == "[8, 15]");
  CHECK(of("i8(x)") == "[-10, 100]");
  CHECK(of("u8(x)") == "[0, 255] wraps");
  CHECK(of("u8(-u)") == "[249, 253] wraps");
  CHECK(of("i8(clip((i64(x) * 5931) >> 10, 0, 127))") == "[0, 127]");
  CHECK(of("x * x") == "[0, 10000]");
  CHECK(of("i64(x - u) * i64(x - u)") == "[0, 9409]");
  CHECK(of("x * roll(x, 1, 0)") == "[-1000, 10000]");
}

TEST_CASE("terms too large to hold do not cancel") {
  const Interval difference =
      range_of_y("input x: i64\noutput y = ((x >> 20) + 2 ** 62) - ((x >> 20) + (2 ** 62 - 5))")
          .value;
  CHECK(difference.contains(5));
}

TEST_CASE("gathers, positions and folds") {
  CHECK(of("take(u, x)") == "[3, 7]");
  CHECK(of("put(u, 1, 50)") == "[3, 50]");
  CHECK(of("shift(u, 1, 0, -2)") == "[-2, 7]");
  CHECK(of("argmax(f)") == "[0, 3]");
  CHECK(of("sum(u)") == "[12, 28]");
  CHECK(of("cumsum(u, 0)") == "[3, 28]");
  CHECK(of("prod(u)") == "[81, 2401]");
  CHECK(of("segment_sum(u, x, 2)") == "[0, 28]");
  CHECK(y("dim N, M\ninput x: f32[N, M]\noutput y = arange(2 * N + 1)", {{5, std::nullopt}}) ==
        "[0, 10]");
}

TEST_CASE("where uses its condition") {
  CHECK(of("where(x < 0, -x, x)") == "[0, 100]");
  CHECK(of("where(x < 50, x + 1, 0)") == "[-9, 50]");
  CHECK(of("where((x >= 0) & (x < u), x, 0)") == "[0, 6]");
  CHECK(of("where((x < 0) | (x > 9), 0, x)") == "[0, 9]");
  CHECK(of("where(x > u, x - u, u - x)") == "[0, 97]");
  CHECK(of("where(abs(x) < 5, x, 0)") == "[-4, 4]");
  CHECK(of("where(u == 3, 4, u)") == "[4, 7]");
  CHECK(of("where(u > 0, u, x)") == "[3, 7]");
  CHECK(of("where(x > 0, x[::-1], 0)") == "[-10, 100]");
}

TEST_CASE("a cast of a float is bounded by its clip, and NaN gives 0") {
  CHECK(of("i32(clip(round(f * 3), -127, 127))") == "[-127, 127]");
  CHECK(of("i32(clip(f, 2.5, 9.5))") == "[0, 9]");
  CHECK(of("i32(f32(u) * 1.5)") == "[4, 10]");
  CHECK(of("i32(tanh(f) * 127)") == "[-127, 127]");
  CHECK(of("i8(f)") == "[-128, 127]");
}

TEST_CASE("a weighted mean stays within its values and 0, however it is spelled") {
  auto mean = [](const std::string& expression, const char* weights = "[0, 255]") {
    return y(cat("input w: i32[8, 8] in ", weights, "\ninput v: i32[8, 8] in [-100, -20]\n",
                 "total = sum(w, 1, keepdims=True)\noutput y = ", expression));
  };
  for (const char* spelling : {
           "sum(w * v) // sum(w)",
           "sum(v * w, 1) // sum(w, 1)",
           "(w @ v) // total",
           "(w @ v) // maximum(total, 1)",
           "(w @ v) // maximum(sum(w, 1), 1)[:, None]",
           "(w @ v) // where(total == 0, 1, total)",
           "(w @ v) // (total + 1)",
           "(w @ v + total // 2) // total",
           "sum(w[:, :, None] * v, 1) // total",
           "einsum(\"hl,lh->h\", w, v) // sum(w, -1)",
           "(i64(w[0]) @ i64(v)) // sum(i64(w[0]))",
       }) {
    CAPTURE(spelling);
    CHECK(mean(spelling) == "[-100, 0]");
  }
  CHECK(mean("(w @ v) // total", "[1, 255]") == "[-100, -20]");
  CHECK(mean("(w @ v) // sum(w, 1)") == "[-204000, 0]");
  CHECK(mean("(w @ v) // total", "[-1, 255]") == "[-204000, 204000]");
  CHECK(mean("(w @ v) // total", "[0, 9000000]") == any_i32);
}

TEST_CASE("bound weights bound a product column by column") {
  const int8_t weights[] = {100, -3, -100, 4, 1, 5};  // [3, 2]
  auto product = [&](const std::string& expression) {
    return y("param w: i8[3, 2]\ninput x: u8[2, 3] in [0, 10]\noutput y = " + expression,
             {{}, {weights}});
  };
  CHECK(product("i32(x) @ i32(w)") == "[-1000, 1010]");
  CHECK(product("i32(x[0]) @ i32(w)") == "[-1000, 1010]");
  CHECK(product("transpose(i32(w)) @ transpose(i32(x))") == "[-1000, 1010]");
  CHECK(product("i32(x) @ i32(w[:, 1:])") == "[-30, 90]");
  CHECK(product("i32(x) @ (i32(w[:, 1:]) - 4)") == "[-70, 10]");
  CHECK(product("sum(i32(x) * reshape(i32(w), [2, 3]))") == "[-1030, 1100]");
  CHECK(product("i32(x) @ i32(u8(w))") == "[0, 7650]");
}

TEST_CASE("states reach a fixed point, and only what diverges is given up") {
  auto state = [](const std::string& next, const Given& given = {}) {
    return y(
        "state s: i32[4]\nstate n: i32[4]\ninput x: i32[4] in [-5, 200]\n"
        "update n = n + 1\noutput y = s + 0\nupdate s = " +
            next,
        given);
  };
  CHECK(state("s + 1") == any_i32);
  CHECK(state("minimum(s + 1, 1000)") == "[0, 1000]");
  CHECK(state("minimum(s + 1, 2147483000)") == "[0, 2147483000]");
  CHECK(state("where(s < 99, s + 1, 0)") == "[0, 99]");
  CHECK(state("where(s == 99, 0, s + 1)") == "[0, 99]");
  CHECK(state("where(s + 1 != 100, s + 1, 0)") == "[0, 99]");
  CHECK(state("s + ((abs(x) - s) >> 3)") == "[0, 200]");
  CHECK(state("(s + 1) % 10") == "[0, 9]");
  CHECK(state("clip(n, -3, 300)") == "[-3, 300]");
  CHECK(state("(s + x) >> 1") == "[-5, 200]");
  CHECK(state("put(s, n[0], x[0])") == "[-5, 200]");
  CHECK(state("put(s, 0, minimum(max(s) + 1, 100))") == "[0, 100]");
  CHECK(state("x", {.states = States::anything}) == any_i32);
  const int32_t start[] = {0, 900, 0, 0};
  CHECK(state("x", {.values = {start}}) == "[-5, 900]");
  CHECK(y("state s: i32 in [-4, 9]\nupdate s = s + 1\noutput y = s + 0",
          {.states = States::anything}) == "[-4, 9]");
}

TEST_CASE("a carry that counts is bounded by the length of its sweep") {
  const std::string program = R"(
dim N
input x: i32[N] in [0, 255]
def step(total, peak, x):
    return total + x, maximum(peak, minimum(total, x))
totals, peaks = sweep(step, [0, 0], [x], 0)
)";
  CHECK(y(program + "output totals", {{1000}}) == "[0, 255000]");
  CHECK(y(program + "output totals") == any_i32);
  CHECK(y(program + "output peaks") == "[0, 255]");
}

TEST_CASE("a long ring of states, and a long cycle through one") {
  std::string ring = "input x: i32 in [0, 9]\n";
  for (int i = 0; i < 150; ++i) ring += cat("state s", i, ": i32\n");
  for (int i = 1; i < 150; ++i) ring += cat("update s", i, " = s", i - 1, '\n');
  CHECK(y(ring + "update s0 = maximum(s149, x)\noutput y = s149 + 0") == "[0, 9]");

  std::string chain = "state s: i32\nv = s\n";
  for (int i = 0; i < 20000; ++i) chain += "v = -v\n";
  CHECK(y(chain + "update s = (v + 1) % 3\noutput v") == "[0, 2]");
}

}  // namespace
}  // namespace weft
