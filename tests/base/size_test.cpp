#include "base/size.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "support/random.hpp"

namespace weft {
namespace {

const std::array<std::string, 2> names = {"N", "M"};

// A size, with its value at each pair of dims below `reach`, computed without it.
constexpr int64_t reach = 9;
struct Sample {
  Size size;
  std::array<int64_t, reach * reach> values{};
};

int64_t floored(int64_t a, int64_t b) {
  if (b == 0) return 0;
  return (a - ((a % b) + b) % b) / b;
}

Sample random_sample(test::Random& random, int depth) {
  Sample sample;
  if (depth == 0 || random.one_in(5)) {
    const int64_t kind = random.between(0, 3);
    const int64_t constant = random.between(-4, 6);
    sample.size = kind < 2 ? Size::dim(kind) : Size(constant);
    for (int64_t i = 0; i < reach * reach; ++i) {
      sample.values[i] = kind == 0 ? i / reach : kind == 1 ? i % reach : constant;
    }
    return sample;
  }
  const Sample a = random_sample(random, depth - 1);
  const Sample b = random_sample(random, random.one_in(2) ? 0 : depth - 1);
  const int64_t kind = random.between(0, 5);
  sample.size = kind == 0   ? a.size + b.size
                : kind == 1 ? a.size - b.size
                : kind == 2 ? a.size * b.size
                : kind == 3 ? floor_divide(a.size, b.size)
                : kind == 4 ? minimum(a.size, b.size)
                            : maximum(a.size, b.size);
  for (int64_t i = 0; i < reach * reach; ++i) {
    const int64_t x = a.values[i];
    const int64_t y = b.values[i];
    sample.values[i] =
        std::array{x + y, x - y, x * y, floored(x, y), std::min(x, y), std::max(x, y)}[kind];
  }
  return sample;
}

TEST_CASE("a simplified size keeps its value, and what is proven of it is true") {
  int proofs = 0;
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    test::Random random(seed);
    const Sample sample = random_sample(random, 4);
    INFO("seed ", seed, ": ", sample.size.text(names));
    auto values = sample.values;
    for (int64_t i = 0; i < reach * reach; ++i) {
      values[i] = sample.size.evaluate(std::array{i / reach, i % reach});
    }
    REQUIRE(values == sample.values);
    if (!sample.size.never_negative()) continue;
    ++proofs;
    REQUIRE(*std::min_element(values.begin(), values.end()) >= 0);
  }
  CHECK(proofs > 1000);
}

TEST_CASE("sizes that are written differently meet in one form") {
  const Size n = Size::dim(0);
  const Size m = Size::dim(1);
  CHECK((n + m) * (n - m) == n * n - m * m);
  CHECK((n - n).constant() == 0);
  CHECK(floor_divide(4 * n + 6, 2) == 2 * n + 3);
  CHECK(floor_divide(floor_divide(n, 2), 3) == floor_divide(n, 6));
  CHECK(n - minimum(n, 1) == maximum(n - 1, 0));
  CHECK(minimum(n, m) == minimum(m, n));
  CHECK(minimum(minimum(n, 5), 3) == minimum(n, 3));
  CHECK(maximum(n + 4 - 2, 0) == n + 2);
  CHECK(floor_divide(n * m, m) != n);
  CHECK(exact_quotient(6 * n * m + 2 * m, 2 * m) == 3 * n + 1);
  CHECK(!exact_quotient(3 * n * m, 2 * m));
}

TEST_CASE("a long chain of trims and strides stays one short form") {
  Size size = Size::dim(0);
  for (int i = 0; i < 1000; ++i) size = maximum(size - 2, 0);
  CHECK(size.text(names) == "maximum(N - 2000, 0)");
  size = Size::dim(0);
  for (int i = 0; i < 10; ++i) size = maximum(floor_divide(size - 3, 2) + 1, 0);
  CHECK(size.text(names) == "maximum((N + 1) // 1024 - 1, 0)");
}

TEST_CASE("the text of a size has the brackets that Python needs") {
  const Size n = Size::dim(0);
  const Size m = Size::dim(1);
  CHECK((4 * m - n + 1).text(names) == "4 * M - N + 1");
  CHECK((0 - floor_divide(n, 2)).text(names) == "-(N // 2)");
  CHECK((3 * floor_divide(n + 1, 2)).text(names) == "3 * ((N + 1) // 2)");
  CHECK(floor_divide(n, 2 * m).text(names) == "N // (2 * M)");
}

TEST_CASE("a size knows its dims, and in which it is linear") {
  const Size size = Size::dim(2) * Size::dim(0) + floor_divide(Size::dim(1), 2);
  CHECK(size.dims() == std::vector<uint32_t>{0, 1, 2});
  CHECK(size.is_linear_in(0));
  CHECK(!size.is_linear_in(1));
  CHECK(!(size * Size::dim(0)).is_linear_in(0));
}

TEST_CASE("a small size is evaluated though its normal form has a huge dividend") {
  const Size size = floor_divide(5 - Size::dim(0), int64_t{1} << 60);
  CHECK(size.evaluate(std::array<int64_t, 1>{5}) == 0);
  CHECK(size.evaluate(std::array<int64_t, 1>{16}) == -1);
  CHECK(size.evaluate(std::array<int64_t, 1>{INT64_MAX}) == -8);
}

TEST_CASE("overflow and runaway growth throw") {
  const Size n = Size::dim(0);
  CHECK_THROWS_AS(Size(INT64_MAX) + 1, Error);
  CHECK_THROWS_AS(floor_divide(Size(INT64_MIN), -1), Error);
  CHECK_THROWS_AS((n * n).evaluate(std::array{int64_t{1} << 32}), Error);
  CHECK_THROWS_AS(element_count(Extents{int64_t{1} << 32, int64_t{1} << 32}), Error);
  CHECK(element_count(Extents{INT64_MAX, INT64_MAX, 0}) == 0);
  auto grow = [&] {
    Size size = n;
    for (int i = 0; i < 100; ++i) size = floor_divide(size, Size::dim(1));
  };
  CHECK_THROWS_AS(grow(), Error);
}

}  // namespace
}  // namespace weft
