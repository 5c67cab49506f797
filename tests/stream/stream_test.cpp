#include <cmath>

#include "stream/pieces.hpp"
#include "stream/trend.hpp"

namespace weft::test {
namespace {

using host::Floats;

constexpr std::string_view signal = "dim T\ninput x: f32[T]\n";

Stream stream_for(const std::string& body) { return stream_of(cat(signal, body)); }

weft_error* refusal_of(const std::string& body) {
  weft_stream* stream = nullptr;
  weft_error* error = weft_stream_new(host::start(cat(signal, body)).get(), "T", &stream);
  weft_stream_free(stream);
  return error;
}

// How many positions are ready after each push of one.
std::vector<int64_t> arrivals(const std::string& body, int pushes) {
  const Stream stream = stream_for(body);
  std::vector<int64_t> counts;
  for (int push = 0; push < pushes; ++push) {
    MUST(push_floats(stream, {1}));
    counts.push_back(weft_stream_ready(stream.get(), 0));
  }
  return counts;
}

std::vector<int64_t> timing_for(const std::string& body) {
  std::vector<int64_t> timing(3);
  MUST(weft_stream_timing(stream_for(body).get(), 0, timing.data(), &timing[1], &timing[2]));
  return timing;
}

using Counts = std::vector<int64_t>;

}  // namespace

TEST_CASE("a centred maximum is right under every cut") {
  const Stream stream = stream_for("output y = max(windows(pad(x, [[1, 1]], fill=-inf), 3, 0), 1)");
  for (int cuts = 0; cuts < 32; ++cuts) {
    Floats piece;
    for (int position = 0; position < 5; ++position) {
      if ((cuts >> position & 1) != 0) MUST(push_floats(stream, std::exchange(piece, {})));
      piece.push_back(static_cast<float>(-1 - position));
    }
    MUST(push_floats(stream, piece));
    MUST(weft_stream_flush(stream.get()));
    CHECK(take_floats(stream) == Floats{-1, -1, -2, -3, -4});
    MUST(weft_stream_reset(stream.get()));
  }
}

TEST_CASE("a position comes out as soon as it is determined") {
  CHECK(arrivals("output y = cumsum(shift(x, 2, 0), 0)", 3) == Counts{1, 2, 3});
  CHECK(arrivals("output y = pad(x, [[2, 1]])", 2) == Counts{3, 4});
  CHECK(arrivals("output y = sum(windows(x, 3, 0, stride=2), 1)", 6) == Counts{0, 0, 1, 1, 2, 2});
  CHECK(arrivals("output y = x[1::3]", 5) == Counts{0, 1, 1, 1, 2});
  CHECK(arrivals("output y = reshape(stack([x, x], 1), [2 * T])", 2) == Counts{2, 4});
  CHECK(arrivals("output y = take(x, arange(2 * T) // 2)", 2) == Counts{2, 4});
  CHECK(arrivals("output y = take(x, minimum(arange(T) + 2, T - 1))", 4) == Counts{0, 0, 1, 2});
  CHECK(arrivals("output y = x - x[2]", 4) == Counts{0, 0, 3, 4});
  CHECK(arrivals("output y = where(arange(T) < T - 2, x, 0)", 4) == Counts{0, 0, 1, 2});
  CHECK(arrivals("output y = x * 2\noutput z = shift(y, -9, 0) + y", 2) == Counts{1, 2});
  CHECK(arrivals("chunk = arange(T) // 16\nnear = chunk[:, None] == chunk\n"
                 "output y = softmax(where(near, x[:, None] * x, -inf)) @ x",
                 16)
            .back() == 16);
}

TEST_CASE("the pulse, the rate and the delay are the least that hold") {
  CHECK(timing_for("output y = x") == Counts{1, 1, 0});
  CHECK(timing_for("output y = shift(x, -3, 0)") == Counts{1, 1, 3});
  CHECK(timing_for("output y = sum(windows(x, 400, 0, stride=160), 1)") == Counts{160, 1, 399});
  CHECK(timing_for("output y = x[::2]\noutput z = x[::3]") == Counts{6, 3, 0});
  CHECK(timing_for("output y = x - x[7]") == Counts{1, 1, 7});
  CHECK(timing_for("output y = sum(x)") == Counts{1, 0, 0});
}

TEST_CASE("where a slow size settles is found without trying each length") {
  constexpr int64_t leaf = int64_t{1} << 40;
  const Size leaves = floor_divide(Size::dim(0) + (leaf - 7), leaf);
  stream::Trends trends;
  CHECK(trends[maximum(leaves - 1, 0)].settles == 7);
  CHECK(trends[maximum(3 - leaves, 0)].settles == 2 * leaf + 7);
}

TEST_CASE("a long delay is found without trying each length") {
  CHECK(timing_for("output y = x - x[1 << 40]") == Counts{1, 1, int64_t{1} << 40});
}

TEST_CASE("a sum may wait for any number of different things") {
  std::string body = "output y = x";
  for (int tap = 1; tap <= 150; ++tap) {
    body += cat("\ny = y + shift(x, ", 100 - tap, ", 0)");
    if (tap % 40 == 0) body += cat("\noutput y", tap, " = y");
  }
  const Stream stream = stream_for(body);
  MUST(push_floats(stream, Floats(300, 1)));
  Counts ready;
  for (size_t output = 0; output < 4; ++output)
    ready.push_back(weft_stream_ready(stream.get(), output));
  CHECK(ready == Counts{250, 300, 300, 280});
}

TEST_CASE("what cannot stream is refused at its operation, with the reason") {
  const weft_code code = WEFT_ERROR_PROGRAM;
  REFUSED(refusal_of("output y = cumsum(x, 0, reverse=True)"), code,
          "test.weft:3:12: ", "cannot stream along T", "reverse scan", "whole future");
  REFUSED(refusal_of("a = x * 2\noutput y = roll(a, 1, 0)"), code, ":4:", "roll");
  REFUSED(refusal_of("top = max(x)\noutput y = x / top"), code,
          ":4:", "only at the end, from line 3");
  REFUSED(refusal_of("output y = x / T"), code, ":3:", "only at the end");
  REFUSED(refusal_of("output y = x - x[-1]"), code, ":3:", "only at the end");
  REFUSED(refusal_of("output y = T - arange(T)"), code, ":3:", "final length");
  REFUSED(refusal_of("output y = where(arange(T) < T // 2, x, 0)"), code, ":3:", "whole future");
  REFUSED(refusal_of("output y = softmax(x)"), code, ":3:", "softmax");
  REFUSED(refusal_of("output y = x[::-1]"), code, ":3:", "backward");
  REFUSED(refusal_of("output y = x[:T // 2]"), code, ":3:", "unbounded past");
  REFUSED(refusal_of("output y = x[T // 2]"), code, ":3:", "unbounded past");
  REFUSED(refusal_of("output y = concat([x, x])"), code, ":3:", "concat");
  REFUSED(refusal_of("output y = pad(x, [[1, 0]], mode=\"wrap\")"), code, ":3:", "wraps");
  REFUSED(refusal_of("output y = take(x, i32(x))"), code, ":3:", "gather");
  REFUSED(refusal_of("output y = sum(x[:, None] * x, 1)"), code, ":3:", "f32[T, T]", "band");
  REFUSED(refusal_of("output y = reshape(x, [2, -1])"), code, ":3:", "reshape");
  REFUSED(
      refusal_of("def f(c, v):\n    return c + v\noutput y = sweep(f, [0], [x], 0, reverse=True)"),
      code, ":5:", "reverse sweep");
  REFUSED(refusal_of("state s: f32\noutput y = x + s\nupdate s = s + 1"), code, ":5:", "update");
  REFUSED(refusal_of("output y = take(x, arange(T) - 1)"), code, ":3:", "gather");
  REFUSED(refusal_of("output y = take(x, arange(T) + 1)"), code, ":3:", "gather");
  REFUSED(refusal_of("output y = take(x, arange(T) // 2)"), code, ":3:", "gather");
}

TEST_CASE("a distance longer than any stream is refused") {
  for (const char* value : {"x[9223372036854775807]", "x[-9223372036854775807]", "x[::1 << 62]"}) {
    REFUSED(refusal_of(cat("output y = ", value)), WEFT_ERROR_LIMIT, ":3:", "positions away");
  }
}

TEST_CASE("inputs without the dim may change between pushes, and states keep their values") {
  const host::Instance instance = host::start(
      "dim T, B\ninput x: f32[T]\ninput gain: f32[B]\nstate base: f32\n"
      "output y = x * gain[0] + base");
  weft_stream* none = nullptr;
  REFUSED(weft_stream_new(instance.get(), "T", &none), WEFT_ERROR_ARGUMENT, "nothing gives B");
  REFUSED(weft_stream_new(instance.get(), "N", &none), WEFT_ERROR_ARGUMENT, "N", "T, B");
  MUST(weft_instance_set_dim(instance.get(), "B", 1));
  float base = 100;
  MUST(host::set_state(instance, 0, host::view(&base, {})));
  const auto stream = host::make<Stream>(weft_stream_new, instance.get(), "T");
  REFUSED(weft_stream_flush(stream.get()), WEFT_ERROR_ARGUMENT, "gain", "push first");
  Floats x{1, 2};
  for (float gain : {2.0F, 10.0F}) {
    const std::vector<weft_array> inputs{host::view(x), host::view(&gain, {1})};
    MUST(weft_stream_push(stream.get(), inputs.data(), 2));
  }
  CHECK(take_floats(stream) == Floats{102, 104, 110, 120});
}

TEST_CASE("inputs may arrive at several rates, and ahead of the dim") {
  const Stream stream = stream_of(
      "dim T\ninput wide: f32[2 * T + 1]\ninput slow: f32[(T + 1) // 2]\n"
      "output y = wide[1::4] + slow");
  auto push = [&](int64_t positions, Floats wide, Floats slow) {
    CHECK(weft_stream_intake(stream.get(), 0, positions) == wide.size());
    CHECK(weft_stream_intake(stream.get(), 1, positions) == slow.size());
    const std::vector<weft_array> inputs{host::view(wide), host::view(slow)};
    MUST(weft_stream_push(stream.get(), inputs.data(), 2));
  };
  push(1, {0, 1, 2}, {10});
  push(1, {3, 4}, {});
  push(1, {5, 6}, {20});
  CHECK(take_floats(stream) == Floats{11, 25});
}

TEST_CASE("a table that is sliced to the length streams until it runs out") {
  const Stream stream = stream_for("output y = x + f32([1, 2, 3])[:T]");
  MUST(push_floats(stream, {10, 20, 30}));
  CHECK(take_floats(stream) == Floats{11, 22, 33});
  REFUSED(push_floats(stream, {40}), WEFT_ERROR_FAULT, ":3:", "3");
}

TEST_CASE("a state that has the dim fixes the stream's length") {
  const host::Instance instance = host::start(cat(signal, "state s: f32[T]\noutput y = x + s"));
  Floats values{1, 2, 3};
  MUST(host::set_state(instance, 0, host::view(values)));
  const auto stream = host::make<Stream>(weft_stream_new, instance.get(), "T");
  MUST(push_floats(stream, {10, 20}));
  REFUSED(weft_stream_flush(stream.get()), WEFT_ERROR_ARGUMENT, "2 positions", "state s is for 3");
  MUST(push_floats(stream, {30}));
  MUST(weft_stream_flush(stream.get()));
  CHECK(take_floats(stream) == Floats{11, 22, 33});
}

TEST_CASE("a program that makes its own signal is told how far to advance") {
  const Stream stream = stream_of("dim T\noutput y = cumsum(f32(arange(T)), 0)");
  REFUSED(weft_stream_push(stream.get(), nullptr, 0), WEFT_ERROR_ARGUMENT, "advance");
  REFUSED(weft_stream_advance(stream.get(), -1, nullptr, 0), WEFT_ERROR_ARGUMENT, "-1");
  MUST(weft_stream_advance(stream.get(), 2, nullptr, 0));
  MUST(weft_stream_advance(stream.get(), 3, nullptr, 0));
  CHECK(take_floats(stream) == Floats{0, 1, 3, 6, 10});
}

TEST_CASE("the place of an extreme is the first of equals, or the first NaN") {
  const Stream stream = stream_for("output y = f32(stack([argmax(x), argmin(x)]))");
  auto places = [&](const Floats& x) {
    MUST(weft_stream_reset(stream.get()));
    for (const float value : x) MUST(push_floats(stream, {value}));
    MUST(weft_stream_flush(stream.get()));
    return take_floats(stream);
  };
  CHECK(places({-INFINITY, -INFINITY}) == Floats{0, 0});
  CHECK(places({1, -0.0F, 3, 0, 3}) == Floats{2, 1});
  CHECK(places({1, NAN, 5, NAN}) == Floats{1, 1});
}

TEST_CASE("a refused push or flush changes nothing, and a fault lasts until a reset") {
  const Stream stream = stream_of(
      "dim T\ninput at: i32[T] in [0, 9]\noutput y = reshape(take(f32([5, 6]), at), [-1, 2])");
  auto push = [&](host::Ints at) {
    const weft_array array = host::view(at);
    return weft_stream_push(stream.get(), &array, 1);
  };
  MUST(push({1}));
  REFUSED(push({0, 10}), WEFT_ERROR_FAULT, "declared range");
  REFUSED(push_floats(stream, {1}), WEFT_ERROR_ARGUMENT, "i32", "f32");
  REFUSED(weft_stream_push(stream.get(), nullptr, 0), WEFT_ERROR_ARGUMENT, "1 input");
  REFUSED(weft_stream_flush(stream.get()), WEFT_ERROR_ARGUMENT, ":3:", "T = 1");
  MUST(push({0}));
  Floats room(4);
  const weft_array too_long = host::view(room.data(), {2, 2});
  REFUSED(weft_stream_take(stream.get(), 0, &too_long), WEFT_ERROR_ARGUMENT, "1 positions ready");
  CHECK(take_floats(stream) == Floats{6, 5});

  REFUSED(push({0, 7}), WEFT_ERROR_FAULT, ":3:", "index 7", "starts at position");
  size_t length = 0;
  REFUSED(push({0}), WEFT_ERROR_ARGUMENT, "failed");
  REFUSED(weft_stream_save(stream.get(), nullptr, 0, &length), WEFT_ERROR_ARGUMENT, "failed");
  MUST(weft_stream_reset(stream.get()));
  MUST(push({0, 1}));
  MUST(weft_stream_flush(stream.get()));
  REFUSED(push({0}), WEFT_ERROR_ARGUMENT, "flushed");
  CHECK(take_floats(stream) == Floats{5, 6});
  CHECK(weft_stream_ready(stream.get(), 1) == -1);
  CHECK(weft_stream_yield(stream.get(), 0, -2) == -1);
  CHECK(weft_stream_position(nullptr) == -1);
}

TEST_CASE("what a stream keeps does not grow with its length") {
  const Stream stream =
      stream_for("output y = cumsum(x + shift(x, 100, 0), 0)[::7]\noutput last = x[-5:]");
  const Floats piece(70'000, 1);
  std::vector<size_t> sizes;
  for (int push = 0; push < 3; ++push) {
    MUST(push_floats(stream, piece));
    CHECK(take_floats(stream).size() == 10'000);
    sizes.push_back(saved(stream).size());
  }
  CHECK(sizes == std::vector(3, sizes[0]));
  CHECK(sizes[0] < 1000);
}

}  // namespace weft::test
