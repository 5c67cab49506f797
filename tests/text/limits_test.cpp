#include "base/limits.hpp"

#include <doctest/doctest.h>
#include <pthread.h>

#include "support/evaluation.hpp"
#include "text/parse.hpp"
#include "text/print.hpp"
#include "text/script.hpp"

namespace weft::test {
namespace {

std::string repeated(std::string_view part, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part;
  return text;
}

// Parses, prints and frees the program on a 256 KiB stack, and gives the count of its nodes.
size_t nodes_on_small_stack(const std::string& source) {
  size_t nodes = 0;
  std::string refused;
  auto work = [&] {
    refused = refusal_of([&] {
      const Graph graph = parse(source);
      if (print(graph).starts_with("weft 1")) nodes = graph.nodes.size();
    });
  };
  auto start = [](void* task) -> void* {
    (*static_cast<decltype(work)*>(task))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstacksize(&attributes, size_t{256} << 10) == 0);
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, start, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  CHECK(refused == "accepted");
  return nodes;
}

std::string past_limit(const std::string& source, const Limits& limits = {}) {
  try {
    parse(source, limits);
  } catch (const Error& error) {
    CHECK(error.code == ErrorCode::limit);
    return error.message;
  }
  return "accepted";
}

TEST_CASE("no kind of length or depth needs a deep stack") {
  const std::string x = "dim N\ninput x: f32[N]\n";
  CHECK(nodes_on_small_stack(x + repeated("x = x * x\n", 300'000) + "output x") == 300'001);
  for (const char* link : {" + x", " ** x", "[1:]"}) {
    CHECK(nodes_on_small_stack(x + "output y = x" + repeated(link, 20'000)) == 20'001);
  }
  CHECK(nodes_on_small_stack(x + "output y = " + repeated("-", 20'000) + "x") == 20'001);
  CHECK(nodes_on_small_stack(x + "y = " + repeated("abs(", 1000) + "x" + repeated(")", 1000)) ==
        1001);

  std::string calls = x + "def f0(a): return a\n";
  for (int i = 1; i < 1000; ++i) calls += cat("def f", i, "(a): return -f", i - 1, "(a)\n");
  CHECK(nodes_on_small_stack(calls + "output y = f999(x)") == 1000);
}

TEST_CASE("functions that double at each level are refused before they are inlined") {
  for (const char* half : {"g%(a, b)", "sweep(g%, [a], [b[None]], 0)[0]"}) {
    // Were g0 ever reached, its unknown name would be the error.
    std::string source = "def g0(a, b): return unknown\n";
    for (int level = 80; level > 0; --level) {
      std::string call = half;
      call.replace(call.find('%'), 1, cat(level - 1));
      source += cat("def g", level, "(a, b): return ", call, " + ", call, '\n');
    }
    CHECK_HOLDS(past_limit(source + "y = g80(f32(1), f32(1))"),
                "inlining `g80` would pass the limit");
  }
}

TEST_CASE("each limit refuses what passes it, and nothing less") {
  CHECK(past_limit("y = 1", {.source_bytes = 5}) == "accepted");
  CHECK_HOLDS(past_limit("y = 12", {.source_bytes = 5}), "has 6 bytes, and the limit is 5");
  CHECK(past_limit("y = ((1))", {.nesting = 2}) == "accepted");
  CHECK_HOLDS(past_limit("y = " + repeated("(", 100'000)), "brackets nest deeper");
  CHECK_HOLDS(past_limit("def f(): return 1\ndef g(): return f()\ny = g()", {.nesting = 1}),
              "calls nest deeper");
  CHECK(past_limit("y = -arange(2) + 1", {.operations = 3}) == "accepted");
  CHECK_HOLDS(past_limit("y = -arange(2) + 1", {.operations = 2}), "limit of 2 operations");
  CHECK(past_limit("input x: u8[3, 4]", {.elements = 12}) == "accepted");
  CHECK_HOLDS(past_limit("input x: u8[3, 4]", {.elements = 11}), "limit of 11 elements");
  CHECK_HOLDS(past_limit("input x: u8[1 << 32, 1 << 32]"), "elements");
}

TEST_CASE("a text that spells too many operations is refused before its end is read") {
  for (const char* link : {"+x", "[0]", "\ny=abs(x)", "\ny=-x", "\ny=~x"}) {
    CHECK_HOLDS(past_limit("y = x" + repeated(link, 11) + "$", {.operations = 10}),
                "limit of 10 operations");
  }
  CHECK(past_limit("y = f32([" + repeated("-1, -.5, ", 16) + "])", {.operations = 3}) ==
        "accepted");
}

TEST_CASE("a message that quotes something vast keeps its ends, in whole characters") {
  const std::string message = refusal("y = " + repeated("漢", 100'000));
  CHECK(message.size() < 3000);
  CHECK_HOLDS(message, "unknown name `漢");
  CHECK_HOLDS(message, "漢 ... 漢");
  CHECK(message.ends_with("漢`"));
}

TEST_CASE("a long list of numbers is one instruction, and means what it would number by number") {
  const std::string row = "[1, -2.5, # two\n True, 0x10, - 9223372036854775808, -.0, 1e999,], ";
  const std::string rows = repeated(row, 20);
  CHECK(read_script("y = [" + rows + "]", {}).code.size() == 2);
  for (const char* use : {"f32(t)", "i64(t)", "bool(t[3])", "f64([t, t])", "f32(t[-1][1])"}) {
    // A plus sign keeps a list from being packed.
    auto printed = [&](const char* sign) {
      return print(parse(cat("t = [", rows, sign, row, "]\noutput y = ", use)));
    };
    CHECK(printed("") == printed("+"));
  }
}

TEST_CASE("a long list that is not a plain table is read as any other") {
  const std::string pairs = repeated("[1, 2],\n", 50);
  for (const char* last : {"[1]", "[1, 2, 3]", "3", "[[1], [2]]", "[]"}) {
    CHECK_HOLDS(refusal(cat("y = f32([", pairs, last, "])")), "must have one length");
  }
  CHECK(refusal("y = f32([" + pairs + "[-2 ** 2, pi]])") == "accepted");
  CHECK_HOLDS(refusal("y = f32([" + pairs + "[1, 2]]) + z"), "51:12: unknown name `z`");
  CHECK_HOLDS(refusal("y = f32([" + pairs + "[1, z]])"), "51:5: unknown name `z`");
  CHECK_HOLDS(refusal("y = f32([" + pairs + "[1, 2x]])"), "51:5: `2x` is not a number");
  CHECK_HOLDS(refusal("y = [" + pairs), "1:5: this `[` is never closed");
  CHECK_HOLDS(past_limit("y = [" + pairs + "]", {.nesting = 1}), "brackets nest deeper");
}

TEST_CASE("lists that share their rows cannot describe a huge constant") {
  CHECK_HOLDS(
      past_limit("a = 1\n" + repeated("a = [" + repeated("a, ", 50) + "]\n", 7) + "y = u8(a)"),
      "operations");
  CHECK_HOLDS(refusal("a = 1\n" + repeated("a = [a, a]\n", 100)), "lists nest more than");
}

}  // namespace
}  // namespace weft::test
