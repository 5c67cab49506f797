// What hosts keep from one release to the next. The other suites show that these bits are right,
// and this one that they have not changed. Never alter an entry: add one.
#include "runtime/stream_program.hpp"
#include "stream/pieces.hpp"

namespace weft::test {
namespace {

struct Released {
  std::string_view body;
  uint64_t results;  // digests
  uint64_t saved;
};

constexpr int64_t released_length = 2300;  // past two leaves of any fold
constexpr int64_t released_pushed = 1111;

constexpr std::string_view released_head = R"(dim T
input x: f32[T, 6]
input d: f64[T]
input k: i32[T] in [0, 3]
param w: f32[6, 6]
def rounded(a):
    p = abs(a) * 9 + 0.001
    return stack([exp(9 * a), expm1(a), exp2(9 * a), log(p), log1p(p), log2(p), log10(p), sin(99 * a),
                  cos(99 * a), tan(9 * a), asin(a), acos(a), atan(9 * a), atan2(a, p - 2),
                  sinh(9 * a), cosh(9 * a), tanh(3 * a), erf(3 * a), sigmoid(9 * a), p ** a])
)";

constexpr Released released[] = {
    {"output a = rounded(x[:, 0])\noutput b = rounded(d)", 0xfe0d57cf1133f188, 0x5c294710e8a3aab9},
    {"output a = sum(d)\noutput b = mean(x, 0)\noutput c = sum(x)\noutput e = prod(1 + d / 99)",
     0x7c9e6730b0466dcc, 0xfa61c7e5c8d93713},
    {"output a = transpose(x) @ x\noutput b = d @ d\noutput c = softmax(x @ w)", 0xa058f3a6ba3724c2,
     0x82afade1cdde279c},
    {"output a = argmax(d)\noutput b = min(x, 0)\noutput c = segment_sum(x, k, 4)",
     0x5882e57bd97389c6, 0x0fe6669f303bdf83},
    {"output a = f32(cumsum(bf16(x), 0))\noutput b = sum(f16(x), 1)", 0x2bc1f950426c1a4a,
     0x010c15e34d539ff2},
    {"output a = sum(windows(pad(d, [[40, 3]], \"reflect\"), 40, 0, stride=3), 1)",
     0x6739644092d96003, 0x8ce17238be473da2},
    {"output a = shift(d, -5, 0, fill=2) - d[0] + f64(arange(T) < T - 2)", 0x37eeb1102f27fb0a,
     0x2a8b6317327d005f},
    {"output a = concat([w, reshape(x[:T // 4 * 4], [-1, 4, 6])[:, 1], w])", 0x69e7c1a116385f10,
     0x7e2ddc09077d44b1},
    {"output a = take(d, arange(2 * T) // 2)\noutput b = x[-1]", 0x725251bbe994b761,
     0xc4ddf87c2a8adc25},
    {"def step(h, row):\n    return tanh(h @ w + row)\noutput a = sweep(step, [0], [x], 0)",
     0x86d3c956280ece7c, 0x22daa602f05c77bb},
    {"gap = arange(T)[:, None] - arange(T)\n"
     "output a = softmax(where((gap >= -3) & (gap < 20), x @ transpose(x @ w), -inf)) @ x",
     0x91e5956efae7b897, 0xd5158bfa0a09726a},
};

}  // namespace

TEST_CASE("results and saved streams have the bits that were released") {
  int64_t engine = WEFT_ENGINE_BEST;
  SUBCASE("on the best engine") {}
  SUBCASE("on the reference") { engine = WEFT_ENGINE_REFERENCE; }
  for (const Released& entry : released) {
    CAPTURE(std::string(entry.body));
    const host::Program program = bound_program(cat(released_head, entry.body, "\n"),
                                                host::context_with({{WEFT_OPTION_ENGINE, engine}}));
    Random random(1);
    const DataList inputs =
        random_parts(program, WEFT_INPUT, released_length, random).value_or(DataList());
    uint64_t results = 0;
    for (const Data& output : whole_run(program, inputs)) {
      results = runtime::mix_bytes(results, output.bytes);
    }
    CHECK(results == entry.results);

    DataList pieces;
    for (const Data& input : inputs) pieces.push_back(positions_of(input, 0, 0, released_pushed));
    const Stream stream = stream_of(program);
    const std::vector<weft_array> arrays = arrays_for(pieces);
    MUST(weft_stream_push(stream.get(), arrays.data(), arrays.size()));
    CHECK(runtime::mix_bytes(0, saved(stream)) == entry.saved);
  }
}

}  // namespace weft::test
