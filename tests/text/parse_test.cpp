#include "text/parse.hpp"

#include <doctest/doctest.h>

#include "support/evaluation.hpp"
#include "text/print.hpp"
#include "text/source.hpp"

namespace weft::test {
namespace {

std::string value(std::string_view expression) { return shown(cat("output y = ", expression)); }

std::string replaced(std::string_view text, char old, std::string_view replacement) {
  std::string result;
  for (const char c : text) result += c == old ? replacement : std::string_view(&c, 1);
  return result;
}

std::string bytes_of(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_CASE("operators have Python's precedence") {
  CHECK(value("-2 ** 2") == "i64 -4");
  CHECK(value("2 ** 3 ** 2") == "i64 512");
  CHECK(value("2 ** -1 * 3") == "f64 1.5");
  CHECK(value("-7 // 2 - 1 - +1") == "i64 -6");
  CHECK(value("1 + 2 << 1 + 1 >> 1") == "i64 6");
  CHECK(value("8 | 6 ^ 3 & ~1 + 1") == "i64 13");
  CHECK(value("5 & 3 == 9 & 3") == "bool 1");
  CHECK(value("(1 < 2) == (2 < 3)") == "bool 1");
  CHECK(value("-arange(3)[1:][-1]") == "i64 -2");
}

TEST_CASE("numbers are read as Python writes them") {
  CHECK(value("i64([1_000, 0x1e+1, 0o17, 0B1_01, 0x_f, 00])") == "i64[6] 1000 31 15 5 15 0");
  CHECK(value("f64([.5, 5., 1E3, 1_0.0_1e-0_2, 007.5])") == "f64[5] 0.5 5 1000 0.1001 7.5");
  CHECK(value("f64([1e999, 1e-999, 5e-324, -0.0])") == "f64[4] inf 0 5e-324 -0");
  CHECK(value("-9223372036854775808") == "i64 -9223372036854775808");
  for (const char* text : {"1_", "1__0", "1_.5", "0x", "0b2", "1e", "1.2.3", "2x", "1j", "1.0f"}) {
    CHECK_HOLDS(refusal(cat("y = ", text)), "is not a number");
  }
  CHECK_HOLDS(refusal("y = 007"), "leading zero");
  CHECK_HOLDS(refusal("y = 9223372036854775808"), "does not fit i64");
}

TEST_CASE("a program reads the same however it was saved") {
  const std::string plain =
      "def f(α):\n    b = α + 1\n\n    return b # 漢字 😀\noutput y = f(arange(2))\n";
  const std::u16string wide =
      u"def f(α):\r\n    b = α + 1\n\n    return b # 漢字 😀\noutput y = f(arange(2))";
  for (const std::string& variant :
       {replaced(plain, '\n', "\r\n"), replaced(plain, '\n', "\r"), replaced(plain, '\n', " \t\n"),
        replaced(plain, ' ', "\t"), replaced(plain, '+', "+ \\\n"), replaced(plain, '#', "# \xe9"),
        "\xef\xbb\xbf" + plain, bytes_of(u'\ufeff' + wide, false), bytes_of(u'\ufeff' + wide, true),
        bytes_of(wide, false), bytes_of(wide, true)}) {
    CHECK(print(parse(variant)) == print(parse(plain)));
  }
  CHECK(decode_source(bytes_of(u"\ufeffé漢😀", false)) == "é漢😀");
}

TEST_CASE("a function sees outer names as they are at the call, and no caller's") {
  CHECK(shown("def f(a): return a + k\nk = 1\nk = 2\noutput y = f(10)") == "i64 12");
  CHECK(shown("k = 1\ndef f(): return k\ndef g(k): return f()\noutput y = g(5)") == "i64 1");
  CHECK(shown("k = 1\ndef f():\n  k = k + 1\n  return k\noutput y = f() + k") == "i64 3");
  CHECK(shown("def f(k):\n  def g(a):\n    return a * k\n  return g(2)\noutput y = f(4)") ==
        "i64 8");
  CHECK(shown("def f(a, b): return a - b, a\noutput y = f(b=1, a=5,)[0]") == "i64 4");
  CHECK(shown("def f(a): return a * 3\ndef twice(g, a): return g(g(a))\noutput y = twice(f, 1)") ==
        "i64 9");
}

TEST_CASE("a value hides no function, and statement words are names too") {
  CHECK(shown("sum = sum(arange(4))\noutput y = sum + sum(arange(3))") == "i64 9");
  CHECK(shown("def f(a): return a + 1\nf = f(1)\noutput y = f(f)") == "i64 3");
  CHECK(shown("(state, input) = 1, 2\nstate, input = input, state\noutput output = state") ==
        "i64 2");
}

TEST_CASE("outputs and reported names have their last values, and an update names the state") {
  const Graph graph =
      parse("state u: f32\noutput y = u\ny = -y\noutput y\nu = u * u\nupdate u = u");
  REQUIRE(graph.outputs.size() == 1);
  CHECK(graph[graph.outputs[0].node].op == Op::negate);
  CHECK(graph[*graph.declarations[0].update].op == Op::multiply);
  REQUIRE(graph.names.size() == 2);
  CHECK(graph.names[0].node == graph.declarations[0].update);
}

TEST_CASE("a habit from NumPy, or a slip, is told what to write") {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"y = np.exp(x)", "write exp without `np.`"},
      {"y = np.concatenate([x, x])", "write concat("},
      {"y = x.T", "transpose(x)"},
      {"y = x.sum()", "write sum(x)"},
      {"y = x.shape[0]", "size(x, axis)"},
      {"y = x > 0 and x < 1", "write &"},
      {"y = not x", "write ~"},
      {"y = 1 if x else 2", "where(p, a, b)"},
      {"y = float32(x)", "write f32"},
      {"input z: np.float64[3]", "write f64"},
      {"y = matmul(x, x)", "write a @ b"},
      {"x += 1", "write x = x + y"},
      {"x[0] **= 2", "write x = x ** y"},
      {"import numpy as np", "no imports"},
      {"for i in range(3):", "no loops"},
      {"print(x)", "write output"},
      {"y = np.linalg.norm(x)", "write sqrt(sum(x * x))"},
      {"y = x.std()", "write sqrt(mean("},
      {"y = sort(x)", "nothing sorts"},
      {"y = arange(1, 5)", "write start + step * arange(n)"},
      {"y = reshape(x, 3, 1)", "in one list"},
      {"y = transpose(x, 0, 1)", "in its new order"},
      {"y = F.softmax(x)", "write softmax without `F.`"},
      {"y = x.view(-1)", "write reshape(x, shape)"},
      {"y = asinh(x)", "write sign(x) * log("},
      {"y = fmax(x, x)", "write maximum"},
      {"y = sum(x, dim=0)", "write axis="},
      {"y = clip(x, min=0)", "write lo="},
      {"y = x * (x > 0)", "cast the bool with f32(...)"},
      {"y = (x > 0) * x", "cast the bool with f32(...)"},
      {"y = max(x[0], 0)", "maximum(a, b) compares two"},
      {"x[i32(x)] = 1", "put(table, index, rows)"},
      {"param k = 0.5", "name a constant as in `k = 0.5`"},
      {"input a, b: f32", "one name a line"},
      {"@jit", "no decorators"},
      {"// a comment", "starts with #"},
      {"input z: f32(3)", "square brackets"},
      {"input z: f32[2 * M]", "with `dim M`"},
      {"y = velocty", "did you mean `velocity`?"},
      {"y = sqtr(x)", "did you mean `sqrt`?"},
      {"y = sum(x, keepdim=True)", "did you mean `keepdims`?"},
      {"ouput y = x", "did you mean `output`?"},
      {"y = x − 1", "`−` (U+2212)"},
      {"y = x\u00a0", "U+00A0"},
  };
  for (const auto& [line, advice] : cases) {
    CHECK_HOLDS(refusal(cat("input x: f32[3]\nvelocity = x\n", line)), advice);
  }
}

TEST_CASE("each broken statement is refused at its place") {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"weft 2\n$", "1:6: this program is in format version 2"},
      {"a = 1\nweft 1", "2:1: the format version must be the first"},
      {"a = (1,\n[2", "2:1: this `[` is never closed"},
      {"a = (1]", "1:7: this `]` cannot close the `(`"},
      {"a = 1)", "1:6: this `)` closes nothing"},
      {"a = 1 +", "1:8: expected a value, not the end of the line"},
      {"a = f32([1, +])", "1:14: expected a value"},
      {"a = 1 2", "1:7: expected an operator"},
      {"a = b = 1", "1:7: "},
      {"a = 'x", "1:5: this quote is never closed"},
      {"a = arange(3)[]", "1:15: expected a value"},
      {"a = arange(3)[:::]", "1:17: expected an operator"},
      {"a = sum(axis=0, 1)", "1:17: an argument without a name"},
      {"a = sum(1, x=2)", "is given `x` twice"},
      {"a = roll(1, 2)", "roll(x, by, axis) needs its argument `axis`"},
      {"a = exp(1, 2)", "exp(x) cannot take 2 arguments"},
      {"a = 1\n  b = 2", "2:3: unexpected indent"},
      {"a, b = 1, 2, 3", "2 names need 2 values"},
      {"a = arange(3)\na[0][0] = 1", "2:5: a region has one pair"},
      {"True = 1", "reserved"},
      {"return 1", "outside a function"},
      {"def f(a):\n  b = a\nc = 1", "1:5: the body of `f`"},
      {"def f(a):\n  b = a\n   return b", "3:4: this line's indent differs"},
      {"def f(a, a): return a", "two parameters"},
      {"def f(a):\n  output a\n  return a", "cannot be inside a function"},
      {"def f(a): return f\nb = f(1)", "`f` is a function"},
      {"def f(a): return g(a)\ndef g(a): return f(a)\nb = f(1)", "`f` calls itself"},
      {"def f(a): return a / 0\n\nb = f(1)", "(in `f`, reached from line 3)"},
      {"dim N, N", "1:8: `N` is declared twice"},
      {"input x: f32 in [0, 1]", "only integers have a range"},
      {"input x: u8 in [0, 256]", "does not fit u8"},
      {"input x: u8 in [3, 2]", "is empty"},
      {"input x: u8 in [3]", "two constant integers"},
      {"input x: f32[1.5]", "an extent must be an integer"},
      {"input x: f32\nupdate x = x", "only a state"},
      {"state u: f32[2]\nupdate u = u[:1]", "the extents 2 and 1 differ"},
      {"state u: f32\noutput u", "2:8: `u` is a state"},
      {"output y", "1:8: unknown name `y`"},
  };
  for (const auto& [source, message] : cases) CHECK_HOLDS(refusal(source), message);
}

TEST_CASE("an error shows its line, with a caret under its character") {
  auto formatted = [](std::string_view source) {
    try {
      parse(source);
    } catch (const Error& error) {
      return format_error(error, "a.weft", source);
    }
    return std::string();
  };
  CHECK(formatted("αβ = 1\r\ny =\tαβ + zz\r\n") ==
        "a.weft:2:10: unknown name `zz`\n    y =\tαβ + zz\n       \t     ^");
  const std::string far =
      formatted(cat("y = ", std::string(9000, ' '), "zz", std::string(9000, ' ')));
  CHECK(far.size() < 400);
  CHECK(far.find("zz ") - far.find('\n') == far.find('^') - far.rfind('\n'));
  CHECK(format_error({ErrorCode::argument, {}, "bad"}, "a.weft", "y = 1") == "a.weft: bad");
}

}  // namespace
}  // namespace weft::test
