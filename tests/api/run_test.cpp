#include <cstring>

#include "api/host.hpp"

using namespace host;

namespace {

constexpr std::string_view reverse = "dim N\ninput x: f32[N]\noutput y = x[::-1] + 1\n";
constexpr std::string_view counting = R"(dim N
input by: i32
state count: i32[N] in [0, 10]
output before = count + 0
update count = count + by
)";

}  // namespace

TEST_CASE("an instance follows its inputs from size to size") {
  for (const int64_t cached : {0, 1, 16}) {
    const Instance instance = start(reverse, {{WEFT_OPTION_PLAN_CACHE, cached}});
    for (const size_t size : {3, 0, 100, 3}) {
      Floats x(size, 1);
      Floats y(size);
      MUST(run(instance, {view(x)}, {view(y)}));
      CHECK(y == Floats(size, 2));
    }
  }
}

TEST_CASE("a wrong array is named, and the next call works") {
  const Instance instance = start(reverse);
  Floats x{1, 2};
  Floats y(2);
  Floats longer(3);
  Ints whole(2);
  weft_array unsized = view(x);
  unsized.size = 0;
  auto refused = [&](Arrays inputs, Arrays outputs, std::string_view why, int64_t steps = 1) {
    REFUSED(run(instance, inputs, outputs, steps), WEFT_ERROR_ARGUMENT, why);
    y = {0, 0};
    MUST(run(instance, {view(x)}, {view(y)}));
    CHECK(y == Floats{3, 2});
  };
  refused({}, {view(y)}, "1 input, but 0");
  refused({view(x)}, {view(y), view(y)}, "1 output, but 2");
  refused({view(whole)}, {view(y)}, "input x is f32, but the array is i32");
  refused({view(x.data(), {1, 2})}, {view(y)}, "[1, 2]");
  refused({view(x)}, {view(longer)}, "output y has the shape [2], but the array has [3]");
  refused({view(x.data(), {-1})}, {view(y)}, "negative");
  refused({view<float>(nullptr, {2})}, {view(y)}, "no data");
  refused({unsized}, {view(y)}, "size field");
  refused({strided(view(x), {INT64_MIN})}, {view(y)}, "stride");
  refused({view(x)}, {strided(view(y), {0})}, "overlap");
  refused({view(x)}, {view(y)}, "1 step", 0);
}

TEST_CASE("arrays may have any strides and alignment") {
  const Instance instance = start("input x: f32[2, 3]\noutput y = x * 2\n");
  Floats x{1, 2, 3, 4, 5, 6};
  Floats y(13, -1);
  MUST(run(instance, {strided(view(&x[1], {2, 3}), {-4, 8})},
           {strided(view(&y[1], {2, 3}), {24, 8})}));
  CHECK(y == Floats{-1, 4, -1, 8, -1, 12, -1, 2, -1, 6, -1, 10, -1});

  std::vector<char> bytes(25);
  weft_array unaligned = view<float>(nullptr, {2, 3});
  unaligned.data = &bytes[1];
  MUST(run(instance, {strided(view(x.data(), {2, 3}), {0, 4})}, {unaligned}));
  std::memcpy(x.data(), &bytes[1], 24);
  CHECK(x == Floats{2, 4, 6, 2, 4, 6});
}

TEST_CASE("an output may overlap an input") {
  const Instance instance = start(reverse);
  Floats x(1001);
  for (size_t k = 0; k < x.size(); ++k) x[k] = static_cast<float>(k);
  MUST(run(instance, {view(x.data(), {1000})}, {view(&x[1], {1000})}, 2));
  for (size_t k = 1; k < x.size(); ++k) REQUIRE(x[k] == static_cast<float>(1001 - k));
}

TEST_CASE("arrays may move from one run to the next, into an overlap and out of it") {
  const Instance instance = start(reverse);
  for (size_t from = 0; from < 8; ++from) {
    for (size_t to = 0; to < 8; ++to) {
      Floats all{0, 10, 20, 30, 40, 50, 60, 70, 80, 90};
      Floats expected = all;
      for (size_t k = 0; k < 3; ++k) expected[to + k] = all[from + 2 - k] + 1;
      MUST(run(instance, {view(&all[from], {3})}, {view(&all[to], {3})}));
      REQUIRE(all == expected);
    }
  }
}

TEST_CASE("outputs may interleave, but not overlap") {
  const Instance instance = start("input x: f32[2]\noutput a = x + 1\noutput b = x + 2\n");
  Floats x{10, 20};
  Floats both(4);
  MUST(run(instance, {view(x)},
           {strided(view(both.data(), {2}), {8}), strided(view(&both[1], {2}), {8})}));
  CHECK(both == Floats{11, 12, 21, 22});
  REFUSED(run(instance, {view(x)}, {view(both.data(), {2}), view(&both[1], {2})}),
          WEFT_ERROR_ARGUMENT, "output a overlaps output b");
}

TEST_CASE("a borrowed state may be an input, but not an output") {
  const Instance instance =
      start("input x: f32[2]\nstate s: f32[2]\noutput y = -s\nupdate s = s + x[::-1]\n");
  Floats initial{1, 2};
  MUST(set_state(instance, 0, view(initial)));
  weft_array borrowed;
  MUST(weft_instance_borrow_state(instance.get(), 0, &borrowed));
  REFUSED(run(instance, {view(initial)}, {borrowed}), WEFT_ERROR_ARGUMENT, "overlaps state s");
  MUST(run(instance, {borrowed}, {}, 3));
  CHECK(state_of<float>(instance) == Floats{7, 5});
}

TEST_CASE("steps advance the states, and a fault keeps the last that was completed") {
  for (const int engine : {WEFT_ENGINE_BEST, WEFT_ENGINE_REFERENCE}) {
    const Instance instance = start(counting, {{WEFT_OPTION_ENGINE, engine}});
    Ints count{0, 1};
    int32_t by = 2;
    MUST(set_state(instance, 0, view(count)));
    MUST(run(instance, {view(&by, {})}, {view(count)}, 3));
    CHECK(count == Ints{4, 5});
    REFUSED(run(instance, {view(&by, {})}, {}, 5), WEFT_ERROR_FAULT, "test.weft:5:", "11 at [1]");
    CHECK(state_of<int32_t>(instance) == Ints{8, 9});
    CHECK(weft_instance_steps(instance.get()) == 4);
  }
}

TEST_CASE("states that copy each other hold what the reference's do, through faults too") {
  const char* const computed = "update a = a * 3 + take(b, at)\n";
  const char* const put = "update a = put(a, at, c[0] + 7)\n";
  for (const char* head : {computed, put, "update a = c\n", ""}) {
    for (const char* rest : {"update b = a\nupdate c = b\n", "update b = a\nupdate c = a\n",
                             "update b = c\nupdate c = b\n", "update b = b\nupdate c = a\n"}) {
      const std::string text =
          std::string(
              "input at: i32\nstate a: i32[2]\nstate b: i32[2] in [0, 99]\nstate c: i32[2]\n") +
          head + rest;
      CAPTURE(text);
      auto history = [&](int engine) {
        const Instance instance = start(text, {{WEFT_OPTION_ENGINE, engine}});
        std::vector<Ints> seen{{1, 2}, {3, 4}, {5, 6}};
        for (size_t i = 0; i < 3; ++i) MUST(set_state(instance, i, view(seen[i])));
        for (int32_t at : {0, 1, 2, 1, 0, 1, 0}) {
          seen.push_back({code_of(run(instance, {view(&at, {})}, {}))});
          for (size_t i = 0; i < 3; ++i) seen.push_back(state_of<int32_t>(instance, i));
        }
        return seen;
      };
      CHECK(history(WEFT_ENGINE_BEST) == history(WEFT_ENGINE_REFERENCE));
    }
  }
}

TEST_CASE("an index fault gives the position, the index and the extent, and undoes a put") {
  const Instance instance = start(R"(input at: i32[2]
state table: i32[4]
update table = put(table, at, i32([7, 8]))
)");
  Ints at{1, 4};
  REFUSED(run(instance, {view(at)}, {}), WEFT_ERROR_FAULT, "test.weft:3:16", "index 4 at [1]",
          "extent of 4");
  CHECK(state_of<int32_t>(instance) == Ints{0, 0, 0, 0});
  at[1] = -1;
  MUST(run(instance, {view(at)}, {}));
  CHECK(state_of<int32_t>(instance) == Ints{0, 7, 0, 8});
}

TEST_CASE("a state holds on to its sizes only once it has a value") {
  const Instance instance = start("dim N\ninput x: f32[N]\nstate s: f32[N]\nupdate s = s + x\n");
  Floats two{1, 2};
  Floats three{1, 2, 3};
  const int64_t five = 5;
  MUST(weft_instance_set_shape(instance.get(), WEFT_INPUT, 0, &five, 1));
  MUST(weft_instance_prepare(instance.get()));
  MUST(run(instance, {view(two)}, {}));
  REFUSED(run(instance, {view(three)}, {}), WEFT_ERROR_ARGUMENT, "2", "3");
  MUST(run(instance, {view(two)}, {}));
  CHECK(state_of<float>(instance) == Floats{2, 4});
  MUST(set_state(instance, 0, view(three)));
  MUST(run(instance, {view(three)}, {}));
  CHECK(state_of<float>(instance) == Floats{2, 4, 6});
  MUST(weft_instance_reset(instance.get()));
  MUST(run(instance, {view(two)}, {}));
  CHECK(state_of<float>(instance) == two);
}

TEST_CASE("a region of a state can be written, even from the state itself") {
  const Instance instance = start("state s: i32[2, 3]\nupdate s = s + 1\n");
  MUST(run(instance, {}, {}));
  Ints column{5, 6};
  const weft_array value = view(column.data(), {2, 1});
  std::vector<int64_t> origin{0, 2};
  MUST(weft_instance_write_state(instance.get(), 0, origin.data(), &value));
  CHECK(state_of<int32_t>(instance) == Ints{1, 1, 5, 1, 1, 6});
  origin[0] = 1;
  REFUSED(weft_instance_write_state(instance.get(), 0, origin.data(), &value), WEFT_ERROR_ARGUMENT,
          "[2, 1] at [1, 2]");

  weft_array own;
  MUST(weft_instance_borrow_state(instance.get(), 0, &own));
  own.data = static_cast<int32_t*>(own.data) + 5;
  MUST(set_state(instance, 0, strided(own, {-12, -4})));
  Ints columns(6);
  const weft_array transposed = strided(view(columns.data(), {2, 3}), {4, 8});
  MUST(weft_instance_get_state(instance.get(), 0, &transposed));
  CHECK(columns == Ints{6, 5, 1, 1, 1, 1});
}

TEST_CASE("declared ranges hold for inputs, for states and for a state's first zeros") {
  const Instance instance =
      start("input x: i32[2] in [-3, 3]\nstate s: i32[2] in [1, 9]\noutput y = x + s\n");
  Ints x{-3, 3};
  Ints y(2);
  Ints s{1, 10};
  MUST(weft_instance_prepare(instance.get()));
  REFUSED(run(instance, {view(x)}, {view(y)}), WEFT_ERROR_FAULT, "state s has 0", "[1, 9]");
  REFUSED(set_state(instance, 0, view(s)), WEFT_ERROR_FAULT, "state s has 10 at [1]");
  CHECK(state_of<int32_t>(instance) == Ints{0, 0});
  s[1] = 9;
  MUST(set_state(instance, 0, view(s)));
  MUST(run(instance, {view(x)}, {view(y)}));
  CHECK(y == Ints{-2, 12});
  x[0] = -4;
  REFUSED(run(instance, {view(x)}, {view(y)}), WEFT_ERROR_FAULT, "test.weft:1:", "-4 at [0]");
}

TEST_CASE("a boolean state holds only 0 and 1") {
  const Instance instance = start("state s: bool[3]\noutput y = s[0]\n");
  std::vector<uint8_t> flags{0, 2, 255};
  weft_array array = view(flags);
  array.dtype = WEFT_BOOL;
  MUST(set_state(instance, 0, array));
  CHECK(state_of<uint8_t>(instance) == std::vector<uint8_t>{0, 1, 1});
}
