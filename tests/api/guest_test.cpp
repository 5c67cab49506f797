// Ways in which a library can harm its host's threads.
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <functional>
#include <thread>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "api/wide.hpp"

using namespace host;

namespace {

// As a host whose threads round upwards might.
void spawning_for(void* calls, int32_t count, weft_task task, void* closure) {
  ++*static_cast<int*>(calls);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int32_t index = 0; index < count; ++index) {
    threads.emplace_back([=] {
      std::fesetround(FE_UPWARD);
      task(closure, index);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

void on_small_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{256} << 10);
  auto call = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  REQUIRE(pthread_create(&thread, &attributes, call, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

constexpr int chain_length = 300'000;

// Of `x: i32[4]`, where `link` gives each value from the last.
Program chain_of(const std::function<weft_value(weft_builder*, weft_value, int)>& link) {
  const auto builder = make<Builder>(weft_builder_new, context_with().get());
  weft_builder* b = builder.get();
  const weft_value four = weft_int(b, 4);
  weft_value chain = weft_declare(b, WEFT_INPUT, "x", WEFT_I32, &four, 1, nullptr);
  for (int k = 0; k < chain_length; ++k) chain = link(b, chain, k);
  weft_output(b, "y", chain);
  return make<Program>(weft_builder_finish, b);
}

Ints result_of_chain(const Program& program) {
  Ints x{1, 2, 3, 4};
  Ints y(4);
  MUST(run(instance_of(program), {view(x)}, {view(y)}));
  return y;
}

}  // namespace

TEST_CASE("the host's floating-point mode neither matters nor changes") {
  for (const int rounding : {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO}) {
    for (const int engine : {WEFT_ENGINE_BEST, WEFT_ENGINE_SIMD, WEFT_ENGINE_REFERENCE}) {
      std::fenv_t saved;
      std::fegetenv(&saved);
      std::feclearexcept(FE_ALL_EXCEPT);
      std::fesetround(rounding);
#if defined(__x86_64__)
      constexpr unsigned flush_subnormals = 0x8040;
      _mm_setcsr(_mm_getcsr() | flush_subnormals);
      feenableexcept(FE_ALL_EXCEPT);
      const unsigned control = _mm_getcsr();
#endif
      const bool right =
          runs_wide(start(wide, {{WEFT_OPTION_THREADS, 3}, {WEFT_OPTION_ENGINE, engine}}));
      bool kept = std::fetestexcept(FE_ALL_EXCEPT) == 0 && std::fegetround() == rounding;
#if defined(__x86_64__)
      kept = kept && _mm_getcsr() == control;
#endif
      std::fesetenv(&saved);
      CHECK(right);
      CHECK(kept);
    }
  }
}

TEST_CASE("parallel work can go to the host's threads") {
  const Context context = context_with({{WEFT_OPTION_THREADS, 3}});
  int calls = 0;
  MUST(weft_context_set_parallel_for(context.get(), spawning_for, &calls));
  CHECK(runs_wide(instance_of(parse(wide, context))));
  CHECK(calls > 0);
}

TEST_CASE("eight threads share a program and its params, each with its instance") {
  constexpr int64_t depth = 64;
  const Program unbound = parse(
      "dim N\nparam w: f32[64, 64]\ninput x: f32[N, 64]\nstate total: f32\n"
      "product = x @ (w + w)\noutput y = max(product, 1)\nupdate total = total + sum(product)\n",
      context_with({{WEFT_OPTION_PLAN_CACHE, 2}, {WEFT_OPTION_THREADS, 3}}));
  Floats w(depth * depth, 0.5F);
  const weft_array param = view(w.data(), {depth, depth});
  const auto program = make<Program>(weft_program_bind, unbound.get(), &param, size_t{1});
  std::atomic<int> right = 0;
  std::array<std::thread, 8> threads;
  for (size_t number = 0; number < threads.size(); ++number) {
    threads[number] = std::thread([&, number] {
      const Instance instance = instance_of(program);
      const auto own = static_cast<float>(number);
      float total = 0;
      for (size_t round = 0; round < 3; ++round) {
        const auto rows = static_cast<int64_t>(128 + (number + round) % 3);
        Floats x(rows * depth, own);
        Floats y(rows);
        MUST(run(instance, {view(x.data(), {rows, depth})}, {view(y)}));
        total += own * static_cast<float>(rows * depth * depth);
        if (y == Floats(rows, own * depth) && state_of<float>(instance)[0] == total) ++right;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right == 24);
}

TEST_CASE("threads add unsorted segments in the order of one") {
  Floats x(60'000);
  for (size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(i % 977) / 7;
  auto sums = [&](int64_t threads) {
    Floats few(50);
    Floats many(5000);
    const Instance instance = start(
        "dim N\ninput x: f32[N]\nids = arange(N) * 7919 % 5000\n"
        "output few = segment_sum(sin(x), ids // 100, 50)\n"
        "output many = segment_sum(cos(x), ids, 5000)\n",
        {{WEFT_OPTION_THREADS, threads}});
    MUST(run(instance, {view(x)}, {view(few), view(many)}));
    return std::pair(few, many);
  };
  CHECK(sums(3) == sums(1));
}

TEST_CASE("threads share a context's workers") {
  const Context context = context_with({{WEFT_OPTION_THREADS, 3}});
  std::atomic<int> right = 0;
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([&] { right += runs_wide(instance_of(parse(wide, context))) ? 1 : 0; });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right == 4);
}

TEST_CASE("another thread can cancel a run, which leaves whole steps") {
  for (const int engine : {WEFT_ENGINE_BEST, WEFT_ENGINE_REFERENCE}) {
    const Instance instance =
        start("state n: i64[300]\nupdate n = n + 1\n", {{WEFT_OPTION_ENGINE, engine}});
    std::thread canceller([&] {
      while (weft_instance_steps(instance.get()) < 10) std::this_thread::yield();
      weft_instance_cancel(instance.get());
    });
    REFUSED(run(instance, {}, {}, INT64_MAX), WEFT_ERROR_CANCELLED, "cancelled");
    canceller.join();
    MUST(run(instance, {}, {}));
    CHECK(state_of<int64_t>(instance) ==
          std::vector<int64_t>(300, weft_instance_steps(instance.get())));
  }
}

TEST_CASE("a cancellation waits for the next run, unless it is withdrawn") {
  const Instance instance = start("state n: i64\nupdate n = n + 1\n");
  weft_instance_cancel(instance.get());
  REFUSED(run(instance, {}, {}), WEFT_ERROR_CANCELLED, "cancelled");
  weft_instance_cancel(instance.get());
  weft_instance_clear_cancel(instance.get());
  MUST(run(instance, {}, {}));
}

TEST_CASE("a single step that would take minutes can be cancelled" * doctest::test_suite("large")) {
  const std::string pairs =
      "state s: f32\ni = f32(arange(4000000)) + s\npairs = tanh(i[:, None] * i[None, :])\n";
  for (const std::string& text : {
           pairs + "update s = sum(pairs)\n",
           pairs + "update s = sum(pairs @ i)\n",
           std::string("state s: f32\nupdate s = sum(tanh(f32(arange(100000000000)) + s))\n"),
           std::string("state s: f32\ni = f32(arange(4000000))\n"
                       "def step(c, x):\n    return sum(tanh(i * c + x))\n"
                       "update s = sweep(step, [s], [i], 0)[-1]\n"),
       }) {
    CAPTURE(text);
    for (const int threads : {1, 2}) {
      const Instance instance = start(text, {{WEFT_OPTION_THREADS, threads}});
      MUST(weft_instance_prepare(instance.get()));
      std::thread canceller([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        weft_instance_cancel(instance.get());
      });
      REFUSED(run(instance, {}, {}), WEFT_ERROR_CANCELLED, "cancelled");
      canceller.join();
      CHECK(state_of<float>(instance) == Floats{0});
    }
  }
}

TEST_CASE("300,000 chained operations need only a small stack" * doctest::test_suite("large")) {
  on_small_stack([] {
    const Program program = chain_of([](weft_builder* b, weft_value last, int k) {
      return weft_binary(b, k % 2 == 0 ? WEFT_MULTIPLY : WEFT_ADD, last, weft_int(b, 3));
    });
    Ints expected{1, 2, 3, 4};
    for (int32_t& value : expected) {
      for (int k = 0; k < chain_length; k += 2) value = int32_t(uint32_t(value) * 3 + 3);
    }
    CHECK(result_of_chain(program) == expected);
    CHECK(result_of_chain(parse(make<Text>(weft_program_print, program.get()).get())) == expected);
  });
}

TEST_CASE("so does a chain with views and reductions in it" * doctest::test_suite("large")) {
  on_small_stack([] {
    const Program program = chain_of([](weft_builder* b, weft_value last, int k) {
      if (k % 100 == 0) {
        return weft_binary(b, WEFT_XOR, last, weft_reduce(b, WEFT_MIN, last, nullptr, 0, 0));
      }
      return k % 2 == 0 ? weft_binary(b, WEFT_ADD, last, weft_int(b, k))
                        : weft_roll(b, last, weft_int(b, 1), 0);
    });
    Ints expected{1, 2, 3, 4};
    for (int k = 0; k < chain_length; ++k) {
      const int32_t least = *std::min_element(expected.begin(), expected.end());
      if (k % 2 == 1) std::rotate(expected.begin(), expected.end() - 1, expected.end());
      for (int32_t& value : expected) {
        if (k % 2 == 0) value = k % 100 == 0 ? value ^ least : int32_t(uint32_t(value) + k);
      }
    }
    CHECK(result_of_chain(program) == expected);
  });
}
