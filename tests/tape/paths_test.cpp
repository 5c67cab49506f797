// The driver's paths that random programs are too small to reach often.
#include <doctest/doctest.h>

#include "tape/each_engine.hpp"

namespace weft::test {
namespace {

TEST_CASE("transposed ports give the reference's bits through staging") {
  uint64_t seed = 0;
  for (const char* dtype : {"f32", "f64", "i32", "i16", "u8"}) {
    for (const auto& [rows, columns] : {std::pair(16, 16), {67, 131}, {130, 37}}) {
      check_on_each_engine(
          {++seed,
           {cat("input x: ", dtype, "[", rows, ", ", columns, "]"),
            cat("input t: ", dtype, "[", columns, ", ", rows, "]"),
            "output added = x + transpose(t)", "output flipped = transpose(x[:, :0:-1]) - t[1:]",
            cat("output forward = cumsum(x + ", dtype, "(arange(", columns, ")), 1)"),
            "output backward = cummax(t, 1, reverse=True)",
            "output folded = sum(transpose(t[1:]) * x[:, 1:], 0)"}});
    }
  }
}

TEST_CASE("short rows give the same bits when vectors lie across them") {
  uint64_t seed = 0;
  for (const char* dtype : {"u8", "i16", "f32", "f64"}) {
    for (const int width : {2, 3, 4, 6, 7, 9, 10, 15, 16, 24, 32}) {
      check_on_each_engine(
          {++seed,
           {cat("input x: ", dtype, "[75, ", width, "]"),
            "output centred = x - sum(x * x, 1, keepdims=True)", "output best = argmax(x, 1)",
            "output backward = x[::-1] * max(x, 1, keepdims=True)", "output first = x * x[:, :1]",
            "output ends = stack([x[:, -1], x[::-1, 0], x[:, 1]], 1)[::-1]"}});
    }
  }
}

TEST_CASE("all pairs of two lists give the same bits along either") {
  uint64_t seed = 0;
  for (const char* dtype : {"f32", "f64", "i32"}) {
    for (const auto& [others, width] : {std::pair(9, 3), {32, 17}, {70, 32}}) {
      check_on_each_engine(
          {++seed,
           {cat("input a: ", dtype, "[83, ", width, "]"),
            cat(seed % 2 == 0 ? "param" : "input", " b: ", dtype, "[", others, ", ", width, "]"),
            "d = a[:, None, :] - b", "near = argmin(sum(d * d, 2), 1)", "output near",
            "output pull = sum(d[:, :, :3] * max(abs(d), 2, keepdims=True), 1)"}});
    }
  }
}

TEST_CASE("a histogram gives the same sums when its tiles compute the ids") {
  uint64_t seed = 0;
  for (const char* dtype : {"f32", "f64", "i32", "u8"}) {
    for (const int width : {1, 2, 3, 7, 16, 21}) {
      check_on_each_engine({++seed,
                            {cat("input x: ", dtype, "[500, ", width, "]"), "input key: i32[500]",
                             "output sums = segment_sum(x, key % 5 - 2, 3)", "ids = key & 3",
                             "output ids", "output squares = segment_sum(x * x, ids, 4)"}});
    }
  }
}

TEST_CASE("tables give the same elements when they are permuted, paired or chosen between") {
  uint64_t seed = 0;
  for (const char* dtype : {"u8", "i16", "f32", "f64"}) {
    for (const int64_t size : {5, 50, 256, 700}) {
      check_on_each_engine(
          {++seed,
           {cat("input t: ", dtype, "[", size, "]"), "input i: i32[83]", "input j: i32[83]",
            cat("cell = clip(i, 0, ", size - 2, ")"),
            "output slope = take(t, cell + 1) - take(t, cell)",
            "output upwind = where(i % 3 == 0, take(t, i), where(j % 2 == 0, take(t, j), take(t, "
            "-j)))",
            "output part = take(t[1:4], j % 3) + take(t[::2], j // 2)",
            "output moved = where(i > j, shift(take(t, i // 2), 1, 0), take(t, j // 3))"},
           {{"i", {{0, size - 1}}}, {"j", {{0, size - 1}}}}});
    }
  }
}

TEST_CASE("a choice that is decided in one vector leaves its operand to the others") {
  check_on_each_engine(
      {1,
       {"input x: f32[3, 33]", "input y: f32[3, 7]", "input z: f32[3, 33]", "kept = x",
        "kept[:, :-1] = 3", "output joined = concat([y, shift(kept, -2, 1), z], 1)"}});
}

TEST_CASE("neighbours are gathered in order from rows that run backward") {
  check_on_each_engine(
      {1,
       {"input x: f32[40, 2]", "input i: i32[40, 1]", "t = x[::-1]", "j = clip(i, 0, 0)",
        "output y = take_along_axis(t, j + 1, 1) - take_along_axis(t, j, 1)"}});
}

TEST_CASE("a short row gives the same bits when it is shifted in registers") {
  uint64_t seed = 0;
  for (const char* dtype : {"f32", "f64", "i32"}) {
    for (const int64_t size : {3, 8, 21, 40, 64}) {
      check_on_each_engine({++seed,
                            {cat("input x: ", dtype, "[", size, "]"),
                             "y = (roll(x, -1, 0) - roll(x, 2, 0)) * shift(x, 9, 0, fill=3)",
                             "output z = roll(y, 1, 0) + y * roll(y, -17, 0)"}});
    }
  }
}

TEST_CASE("borders give the same bits where their masked loads pass far outside the array") {
  check_on_each_engine({1,
                        {"input x: f32[70, 150]", "e = exp(x)", "d = roll(e, -1, 0) - e",
                         "output y = roll(x, 2, 0) - roll(x, -3, 0) * shift(x, 2, 0)",
                         "output z = d - roll(d, 1, 0) + roll(e, 1, 0)"}});
}

TEST_CASE("segments are added in the order of their rows, whatever the ids") {
  uint64_t seed = 0;
  for (const char* ids : {"u8", "i16", "i32", "i64"}) {
    for (const bool sorted : {false, true}) {
      check_on_each_engine(
          {++seed,
           {"input x: f32[900]", "input wide: f32[900, 33]", cat("input i: ", ids, "[900]"),
            "output computed = segment_sum(x * x - 1, i, 40)",
            "output dear = segment_sum((x * x - 1) * (x + 2) / (x - 3), i, 40)",
            "output spread = segment_sum((x * x - 1) * (x + 2) / (x - 3), i32(i) * 99, 5000)",
            "output pairs = segment_sum(i16(wide[:, :2] * 9), i, 40)",
            "output rows = segment_sum(wide, i64(i), 40)",
            "output counts = segment_sum(broadcast_to(i32(1), [900]), i, 40)"},
           {{"i", {{0, 39}, sorted}}}});
    }
  }
}

TEST_CASE("wide rows that are also a result are summed into many segments") {
  check_on_each_engine({1,
                        {"input x: f32[400, 40]", "input i: i32[400] in [0, 149]", "y = x + x",
                         "output y", "output sums = segment_sum(y, i, 150)"},
                        {{"i", {{0, 149}}}}});
}

TEST_CASE("arrays past the core's caches give the same bits with prefetching") {
  const Sample sample(
      {1,
       {"input x: f32[700, 600]", "input y: f32[700, 600]", "e = (x + y) * (x - y) / (x * x + 1)",
        "output z = roll(e, 1, 0) * shift(e, 1, 1) + roll(e, -1, 0) - y"}});
  CHECK(run_plan(sample, {.threads = 2}) == "");
}

}  // namespace
}  // namespace weft::test
