// What plans cost, counted. No check depends on the sizes of this machine's caches.
#include <doctest/doctest.h>

#include "runtime/threads.hpp"
#include "tape/plan_run.hpp"
#include "text/parse.hpp"

namespace weft::test {
namespace {

struct Costs {
  int64_t kernels = 0;
  int64_t groups = 0;
  int64_t threaded_groups = 0;
  int64_t operations = 0;
  int64_t bytes_written = 0;
  int64_t workspace = 0;
};

// Of each run. A dim is named for its value.
Costs costs_of(const std::string& text, bool fuse = true) {
  const Graph graph = parse(text);
  const auto workers = runtime::serial_workers(1);
  const cpu::Report report =
      cpu::Plan(graph, dim_values(graph), {.fuse = fuse, .threads = 2, .hands_over = true}, {}, {},
                *workers)
          .report();
  Costs costs{.workspace = report.workspace_bytes};
  for (const cpu::GroupReport& group : report.groups) {
    if (group.per_params) continue;
    ++costs.groups;
    costs.threaded_groups += group.threads > 1 ? 1 : 0;
    for (const cpu::KernelReport& kernel : group.kernels) {
      ++costs.kernels;
      costs.operations += kernel.operations;
      costs.bytes_written += kernel.bytes_written;
    }
  }
  return costs;
}

constexpr int64_t megabyte = 1 << 20;
constexpr const char* large = "input x: f32[8192, 8192]\n";
constexpr int64_t large_bytes = 256 * megabyte;

TEST_CASE("views and maps of an input are one kernel that stores only its results") {
  const std::string text = cat(large,
                               "a = roll(x, 1, 0) * shift(x, -2, 1) + transpose(x)[::-1]\n"
                               "output y = exp(a) + pad(x[1:-1], [[1, 1], [0, 0]], \"edge\")\n"
                               "output z = a - x[3]\n");
  const Costs fused = costs_of(text);
  CHECK(fused.kernels == 1);
  CHECK(fused.bytes_written == 2 * large_bytes);
  CHECK(fused.workspace < megabyte);
  CHECK(costs_of(text, false).kernels > 4);
}

TEST_CASE("repeated, dead and constant work leaves no operations") {
  const int64_t plain = costs_of(cat(large, "e = exp(x)\noutput y = e * e * 6\n")).operations;
  CHECK(costs_of(cat(large, "dead = sin(x)\noutput y = exp(x) * exp(x) * (f32(2) * f32(3))\n"))
            .operations == plain);
}

TEST_CASE("the work of a box filter grows with its side") {
  auto operations = [](int side) {
    return costs_of(cat(large, "output y = sum(windows(windows(x, ", side, ", 0), ", side,
                        ", 1), [2, 3])\n"))
        .operations;
  };
  CHECK(operations(30) < 3 * operations(15));
}

TEST_CASE("a deep product of windows needs less memory than its input") {
  const Costs costs =
      costs_of("input x: f32[100000000]\nw = windows(x, 64, 0)\noutput y = transpose(w) @ w\n");
  CHECK(costs.workspace < 100 * megabyte);
}

TEST_CASE("a deep product of params is no part of a run") {
  const Costs costs = costs_of(
      "param w: f32[5000, 40]\ninput x: f32[100, 40]\noutput y = x @ (transpose(w) @ w)\n");
  CHECK(costs.kernels == 1);
}

TEST_CASE("an iteration keeps only two of its steps") {
  const Costs costs = costs_of(cat(large,
                                   "def relax(u, t):\n    return roll(u, 1, 0) + x\n"
                                   "output y = sweep(relax, [x], [arange(1000)], 0)[-1]\n"));
  CHECK(costs.workspace < 3 * large_bytes);
}

TEST_CASE("a ragged reshape of blocks takes one block at a time") {
  const Costs costs = costs_of(
      "input q: f32[256, 512, 64]\n"
      "blocks = softmax(q @ transpose(q, [0, 2, 1])) @ q\n"
      "output y = reshape(blocks, [-1, 64])[:-1]\n");
  CHECK(costs.workspace < 12 * megabyte);
}

TEST_CASE("short rows, small products and near centres are one kernel") {
  for (const char* body : {
           "output y = softmax(p, 1)\n",
           "output y = maximum(p @ c[:, :3], 0)\n",
           "output y = argmin(sum((p[:, None, :] - c) ** 2, 2), 1)\n",
       }) {
    CAPTURE(std::string(body));
    CHECK(costs_of(cat("input p: f32[100000, 12]\ninput c: f32[12, 12]\n", body)).kernels == 1);
  }
}

TEST_CASE("what is computed for a tile never reaches memory") {
  for (const char* body : {
           "e = exp(x)\noutput y = roll(e, 1, 0) + roll(e, -1, 0) + roll(e, 1, 1) + e\n",
           "e = exp(x)\nd = roll(e, -1, 0) - e\noutput y = d - roll(d, 1, 0) + roll(e, 1, 0)\n",
           "e = exp(x - max(x, 1, keepdims=True))\noutput y = e / sum(e, 1, keepdims=True)\n",
           "c = reshape(x, [64, -1])\noutput y = cumsum(cumsum(c, 0) * c, 0, reverse=True)\n",
           "param w: f32[8192, 8192]\noutput y = maximum(x @ w, 0) + x\n",
       }) {
    CAPTURE(std::string(body));
    const Costs costs = costs_of(cat(large, body));
    CHECK(costs.groups == 1);
    CHECK(costs.threaded_groups == 1);
    CHECK(costs.bytes_written == large_bytes);
    CHECK(costs.workspace < large_bytes / 8);
  }
}

TEST_CASE("a cheap value is computed again on both sides of a reduction over the slow axis") {
  const Costs costs = costs_of(cat(large, "c = x - mean(x, 0)\noutput y = c / sum(c * c, 0)\n"));
  CHECK(costs.workspace < large_bytes / 8);
}

TEST_CASE("a sparse gather from a computed table computes only what it picks") {
  const Costs costs = costs_of(cat(large, "input i: i32[8192, 1]\n",
                                   "output y = take_along_axis(exp(x) * 2 - x[0], i, 1)\n"));
  CHECK(costs.bytes_written < megabyte);
  CHECK(costs.workspace < megabyte);
}

TEST_CASE("a histogram of bytes keeps neither its ones nor wider ids") {
  const Costs costs = costs_of(
      "input b: u8[50000000]\n"
      "output n = segment_sum(broadcast_to(i32(1), [50000000]), i32(b), 256)\n");
  CHECK(costs.bytes_written == 256 * 4);
}

TEST_CASE("a put into a state writes only its rows") {
  const Costs costs = costs_of(
      "state cache: f32[65536, 256]\ninput row: f32[256]\ninput at: i32\n"
      "update cache = put(cache, at, row)\n");
  CHECK(costs.bytes_written < 2048);
}

TEST_CASE("states that take each other's old values are not copied") {
  const Costs costs = costs_of(
      "state a: f32[8192, 8192]\nstate b: f32[8192, 8192]\nstate c: f32[8192, 8192]\n"
      "update a = 2 * a - b + c\nupdate b = a\nupdate c = b\n");
  CHECK(costs.bytes_written == large_bytes);
}

TEST_CASE("a convolution copies no windows") {
  const Costs costs = costs_of(
      "input x: f32[64, 514, 514]\nparam w: f32[64, 64, 3, 3]\n"
      "output y = einsum(\"ocij,chwij->ohw\", w, windows(windows(x, 3, 1), 3, 2))\n");
  CHECK(costs.bytes_written == 64 * megabyte);
  CHECK(costs.workspace < 8 * megabyte);
}

TEST_CASE("a proven index is not checked") {
  const char* use = "input t: f32[100]\noutput y = take(t, i)\n";
  CHECK(costs_of(cat("input i: i64[1000] in [0, 99]\n", use)).operations <
        costs_of(cat("input i: i64[1000] in [0, 100]\n", use)).operations);
}

TEST_CASE("an integer intermediate is stored as narrowly as its range allows") {
  const Costs costs = costs_of("input x: i32[1000] in [0, 99]\noutput y = (x + 1) * x\n", false);
  CHECK(costs.bytes_written == 1000 * (1 + 4));
}

TEST_CASE("arrays that are dead share their memory") {
  std::string text = "input x: f32[1000000]\na = x\n";
  for (int step = 0; step < 20; ++step) text += "a = a * a\n";
  CHECK(costs_of(text + "output a\n", false).workspace < 9'000'000);
}

TEST_CASE("small work stays on the calling thread") {
  CHECK(costs_of("input x: f32[1000]\noutput y = exp(x) + sum(x)\n").threaded_groups == 0);
}

TEST_CASE("a plan does not grow with its extents") {
  auto at = [](int64_t n) {
    return costs_of(cat("input x: f32[", n, ", ", n, "]\n",
                        "output y = roll(x, 1, 0) + shift(x, 1, 1) * x[::-1]\n"));
  };
  CHECK(at(1 << 20).kernels == at(1 << 10).kernels);
  CHECK(at(1 << 20).operations <= at(1 << 10).operations);
}

}  // namespace
}  // namespace weft::test
