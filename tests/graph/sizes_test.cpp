#include "graph/sizes.hpp"

#include <doctest/doctest.h>

#include <map>

#include "support/evaluation.hpp"
#include "text/parse.hpp"

namespace weft::test {
namespace {

// The dims, or why they cannot be bound. The shapes are those of the first declarations.
std::string bound(std::string_view source, const std::vector<Extents>& shapes,
                  const std::map<std::string, int64_t>& dims = {}) {
  const Graph graph = parse(source);
  std::vector<NamedSize> sizes;
  for (const std::string& dim : graph.dims) sizes.push_back({dim, Size::dim(sizes.size())});
  sizes.insert(sizes.end(), graph.named_sizes.begin(), graph.named_sizes.end());
  std::string text;
  const std::string refused = refusal_of([&] {
    DimSolver solver(graph);
    for (const NamedSize& size : sizes) {
      if (dims.contains(size.name)) solver.add(GivenDim{&size, dims.at(size.name)});
    }
    for (size_t index = 0; index < shapes.size(); ++index)
      solver.add(GivenShape{index, shapes[index]});
    for (const int64_t value : solver.all_dims()) text += cat(value, ';');
  });
  return refused == "accepted" ? text : refused;
}

TEST_CASE("dims are solved from extents that are linear in them, in any order") {
  CHECK(bound("dim Y, H\ninput x: f32[Y + 4, 4 * H]", {{9, 12}}) == "5;3;");
  CHECK(bound("dim H, D\ninput x: f32[H * D]\ninput y: f32[H]", {{12}, {3}}) == "3;4;");
  CHECK(bound("dim T\ninput x: f32[(T + 1) // 2]\ninput y: f32[T]", {{3}, {5}}) == "5;");
  CHECK(bound("dim N\ninput x: f32[10 - N]", {{0}}) == "10;");
}

TEST_CASE("the last fact may determine a whole chain of dims") {
  constexpr int count = 1000;
  std::string source = "dim D0\n";
  for (int i = 1; i <= count; ++i)
    source += cat("dim D", i, "\ninput x", i, ": f32[D", i - 1, " + D", i, "]\n");
  std::vector<Extents> shapes(count, {5});
  shapes.push_back({2});
  CHECK(bound(cat(source, "input last: f32[D", count, "]"), shapes).starts_with("2;3;2;3;"));
}

TEST_CASE("a long chain of slices that count back from their own size stays simple and exact") {
  for (const int64_t back : {2, 7}) {
    std::string source = "dim N\ninput x: f32[N]\n";
    for (int i = 0; i < 30; ++i) source += cat("x = x[:size(x, 0) - ", back, "]\n");
    const Graph graph = parse(source + "output x");
    for (int64_t length = 0; length < 250; ++length) {
      int64_t left = length;
      for (int i = 0; i < 30; ++i)
        left = left >= back ? left - back : std::max<int64_t>(2 * left - back, 0);
      CHECK(graph[graph.outputs[0].node].shape[0].evaluate({&length, 1}) == left);
    }
  }
}

TEST_CASE("a size given by name is accepted if it agrees") {
  const char* source = "dim H\ndim C = 4 * H, D = 8\ninput x: f32[C]";
  CHECK(bound(source, {}, {{"C", 12}}) == "3;");
  CHECK(bound(source, {{12}}, {{"C", 12}, {"H", 3}, {"D", 8}}) == "3;");
  CHECK(bound(source, {}, {{"H", 3}, {"C", 13}}) ==
        "C is given as 13, but is 4 * H, and H is 3 from the given H");
  CHECK(bound(source, {{12}}, {{"D", 9}}) == "D is given as 9, but is 8");
  CHECK(bound(source, {}, {{"H", -1}}) == "H cannot be -1");
}

TEST_CASE("a contradiction names both sides, and what is missing is named") {
  const char* source = "dim N, K\ninput x: f32[N]\ninput y: f32[2 * N, 3]";
  CHECK(bound(source, {{4}, {10, 3}}) ==
        "3:7: y has shape [10, 3], but is declared f32[2 * N, 3], and N is 4 from the shape of x");
  CHECK_HOLDS(bound(source, {{4, 1}}), "x has shape [4, 1], but is declared f32[N]");
  CHECK_HOLDS(bound(source, {{4}, {8, 3}}), "no array's shape determines K;");
  CHECK_HOLDS(bound("dim H\ninput x: f32[4 * H]", {{13}}), "no H fits");
  CHECK_HOLDS(bound("dim Y\ninput x: f32[Y + 4]", {{3}}), "no Y fits");
  CHECK_HOLDS(bound("dim T\ninput x: f32[T // 2]", {{3}}), "determines T");
  CHECK_HOLDS(bound("dim H, D\ninput x: f32[H * D, H]", {{0, 0}}), "determines D");
}

TEST_CASE("checking sizes gives the position and the values") {
  CHECK(refusal("dim N, M\ninput a: f32[N]\ninput b: f32[M]\noutput y = a + b", {3, 4}) ==
        "4:14: cannot compute f32[N] + f32[M]: the extents 3 and 4 differ, with N = 3, M = 4");
  CHECK_HOLDS(refusal("dim N\ninput a: f32[N - 2]", {1}),
              "2:7: cannot declare a: an extent must be at least 0, not -1");
  CHECK_HOLDS(refusal("dim N\ninput a: f32[N, N]", {int64_t{1} << 40}), "more than the limit");
  CHECK_HOLDS(refusal("dim N\ninput a: f32[0, N, N]", {int64_t{1} << 40}), "more than the limit");
  CHECK_HOLDS(refusal("dim N\noutput y = roll(arange(2), N * N, 0)", {int64_t{1} << 40}),
              "overflows");
  CHECK_HOLDS(refusal("dim N\noutput y = reshape(arange(N), [2, -1])", {7}), "its 7 elements");
}

}  // namespace
}  // namespace weft::test
