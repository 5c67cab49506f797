#include "text/hints.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/dtype.hpp"
#include "base/error.hpp"
#include "graph/operation.hpp"

namespace weft {
namespace {

struct Habit {
  std::string_view words;  // with a space round each. `f()` is f with too many arguments.
  std::string_view advice;
};

constexpr auto habits = std::to_array<Habit>({
    {" and && logical_and ", "write &, with brackets round comparisons: (a < b) & (b < c)"},
    {" or || logical_or ", "write |, with brackets round comparisons: (a < b) | (b < c)"},
    {" not ! logical_not ", "write ~, with brackets round a comparison: ~(a < b)"},
    {" if elif else select ", "choose with where(p, a, b) or cond(p, a, b)"},
    {" for while scan ", "there are no loops: use whole-array operations, or sweep(...)"},
    {" lambda ", "name the function with def"},
    {" import from ", "there are no imports: every function is built in"},
    {" print ", "write output NAME = ... to see a value"},
    {" ; ", "write one statement a line"},
    {" { } ", "a function's body is marked by its indent"},
    {" @ ", "there are no decorators"},
    {" -> ", "a function has no type annotations"},
    {" = ", "a comparison is written ==, and a statement assigns once"},
    {" true ", "write True"},
    {" false ", "write False"},
    {" newaxis ", "write None, as in x[:, None]"},
    {" Inf infinity ", "write inf"},
    {" NaN ", "write nan"},
    {" float16 half ", "write f16"},
    {" bfloat16 ", "write bf16"},
    {" float32 single ", "write f32"},
    {" float64 double ", "write f64"},
    {" float ", "write f32 or f64, and inf or nan without a cast"},
    {" uint8 ", "write u8"},
    {" int8 ", "write i8"},
    {" int16 ", "write i16"},
    {" int32 ", "write i32"},
    {" int64 long ", "write i64"},
    {" int ", "write i32 or i64"},
    {" bool_ boolean ", "write bool"},
    {" u16 u32 u64 uint16 uint32 uint64 ", "the integers are u8, i8, i16, i32 and i64"},
    {" astype dtype to ", "a dtype's name casts, as in f32(x)"},
    {" array asarray tensor ", "write a constant as f32([1, 2, 3])"},
    {" zeros ones full empty zeros_like ones_like full_like ",
     "write broadcast_to(f32(0), [N, M]), with the value and the shape that you want"},
    {" range ", "write arange(n)"},
    {" linspace ", "write start + (stop - start) * f32(arange(n)) / (n - 1)"},
    {" meshgrid ", "broadcast, as in a[:, None] + b"},
    {" len shape numel ", "write size(x, axis)"},
    {" T mT t swapaxes moveaxis permute ", "write transpose(x) or transpose(x, axes)"},
    {" flatten ravel ", "write reshape(x, [-1])"},
    {" view ", "write reshape(x, shape)"},
    {" split chunk ", "slice, as in x[:n] and x[n:]"},
    {" squeeze expand_dims unsqueeze ", "index, as in x[:, 0] or x[:, None]"},
    {" flip ", "write x[::-1]"},
    {" diff ", "write x[1:] - x[:-1]"},
    {" copy clone contiguous detach ", "values never change, so b = a is a copy"},
    {" concatenate cat hstack vstack ", "write concat([a, b], axis)"},
    {" dot mm bmm ", "write a @ b"},
    {" outer tensordot ", R"(write einsum, as in einsum("i,j->ij", a, b))"},
    {" power square ", "write a ** b"},
    {" mod ", "write a % b"},
    {" sub ", "write a - b"},
    {" mul ", "write a * b"},
    {" div true_divide ", "write a / b"},
    {" neg negative ", "write -x"},
    {" reciprocal ", "write 1 / x"},
    {" ln ", "write log"},
    {" fmax ", "write maximum, which passes a NaN on"},
    {" fmin ", "write minimum, which passes a NaN on"},
    {" absolute fabs ", "write abs"},
    {" rint ", "write round"},
    {" clamp ", "write clip"},
    {" relu ", "write maximum(x, 0)"},
    {" gelu ", "write 0.5 * x * (1 + erf(x / sqrt(2)))"},
    {" silu ", "write x * sigmoid(x)"},
    {" softplus ", "write maximum(x, 0) + log1p(exp(-abs(x)))"},
    {" logsumexp ", "write max(x) + log(sum(exp(x - max(x))))"},
    {" log_softmax ", "write x - max(x) - log(sum(exp(x - max(x))))"},
    {" erfc ", "write 1 - erf(x), which loses the far tail"},
    {" asinh arcsinh ", "write sign(x) * log(abs(x) + sqrt(x * x + 1))"},
    {" acosh arccosh ", "write log(x + sqrt(x * x - 1))"},
    {" atanh arctanh ", "write (log1p(x) - log1p(-x)) / 2"},
    {" expit ", "write sigmoid"},
    {" arcsin ", "write asin"},
    {" arccos ", "write acos"},
    {" arctan ", "write atan"},
    {" arctan2 ", "write atan2"},
    {" amax ", "write max"},
    {" amin ", "write min"},
    {" gather ", "write take(table, index, axis) or take_along_axis(x, index, axis)"},
    {" at scatter ", "write x[0, 1:] = y, or put(table, index, rows)"},
    {" bincount scatter_add index_add ", "write segment_sum(x, ids, n)"},
    {" one_hot ", "write f32(i64(ids)[..., None] == arange(n))"},
    {" masked_fill ", "write where(mask, value, x)"},
    {" nan_to_num nansum nanmean nanmax nanmin ", "replace each NaN, as in where(isnan(x), 0, x)"},
    {" logical_xor ", "write a ^ b"},
    {" count_nonzero ", "write sum(i32(x != 0))"},
    {" isfinite ", "write ~(isnan(x) | isinf(x))"},
    {" var ", "write mean((x - mean(x)) ** 2)"},
    {" std ", "write sqrt(mean((x - mean(x)) ** 2))"},
    {" norm ", "write sqrt(sum(x * x))"},
    {" hypot ", "write sqrt(a * a + b * b)"},
    {" cbrt ", "write sign(x) * abs(x) ** (1 / 3)"},
    {" e ", "write exp(1)"},
    {" eye identity ", "write f32(arange(n)[:, None] == arange(n))"},
    {" tril triu ", "mask with where(arange(n)[:, None] >= arange(n), x, 0), or with <="},
    {" tile repeat ", "write broadcast_to on a new axis, and then reshape"},
    {" convolve correlate ", "write windows(x, size(k, 0), 0) @ k, with k[::-1] to convolve"},
    {" conv1d conv2d sliding_window_view unfold ",
     "write windows(x, size, axis), and an einsum over it to convolve"},
    {" sort argsort median unique nonzero ", "nothing sorts, and no shape depends on data"},
    {" rand randn normal uniform ", "nothing is random: declare an input"},
    {" // ", "a comment starts with #"},
    {" arange() ", "write start + step * arange(n)"},
    {" reshape() ", "put the numbers in one list, as in [2, 3]"},
    {" transpose() ", "put every axis in one list, in its new order, as in [1, 0, 2]"},
    {" round() ", "scale it, as in round(x * 100) / 100"},
});

// NumPy's and PyTorch's names for a parameter, and the language's.
constexpr auto parameter_habits = std::to_array<Habit>({
    {" dim dims ", "axis"},
    {" shift shifts ", "by"},
    {" min a_min ", "lo"},
    {" max a_max ", "hi"},
    {" constant_values value ", "fill"},
    {" pad_width ", "widths"},
    {" newshape ", "shape"},
    {" indices ", "index"},
});

bool lists(std::string_view words, std::string_view word) {
  return words.find(cat(' ', word, ' ')) != std::string_view::npos;
}

// Counts insertions, removals, changes and swaps of neighbours. Case is free.
size_t edit_distance(std::string_view a, std::string_view b) {
  auto same = [](char x, char y) { return (x | ' ') == (y | ' '); };
  const size_t width = b.size() + 1;
  std::vector<size_t> costs((a.size() + 1) * width);
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& cost = costs[i * width + j];
      cost = i + j;
      if (i == 0 || j == 0) continue;
      cost = std::min({costs[(i - 1) * width + j] + 1, costs[i * width + j - 1] + 1,
                       costs[(i - 1) * width + j - 1] + !same(a[i - 1], b[j - 1])});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        cost = std::min(cost, costs[(i - 2) * width + j - 2] + 1);
      }
    }
  }
  return costs.back();
}

}  // namespace

std::string habit_hint(std::string_view word) {
  for (const Habit& habit : habits) {
    if (lists(habit.words, word)) return cat("; ", habit.advice);
  }
  for (const OperationInfo& info : all_operations()) {
    if (info.symbol.empty()) continue;
    const bool binary = info.family == Family::binary;
    if (word == info.name)
      return cat("; write ", binary ? "a " : "", info.symbol, binary ? " b" : "x");
    if (binary && word == cat(info.symbol, '=') && word != "<=" && word != ">=") {
      return cat("; write x = x ", info.symbol, " y");
    }
  }
  return {};
}

std::string attribute_hint(std::string_view owner, std::string_view attribute) {
  const bool of_module = lists(" np numpy jnp jax lax math torch F nn tf cp mx scipy ", owner);
  const bool is_constant = attribute == "pi" || attribute == "inf" || attribute == "nan";
  const OperationInfo* function = function_named(attribute);
  if (of_module && (function != nullptr || is_constant || dtype_named(attribute))) {
    return cat("; write ", attribute, " without `", owner, ".`");
  }
  if (function == nullptr) return habit_hint(attribute);
  return cat("; write ", attribute, '(', owner.empty() ? "x" : owner,
             function->required > 1 ? ", ...)" : ")");
}

std::string name_hint(std::string_view name, std::span<const std::string_view> candidates) {
  constexpr size_t longest = 64;
  std::string_view best;
  size_t least = name.size() / 3 + 1;
  for (const std::string_view candidate : candidates) {
    if (name.size() > longest || candidate.size() > longest) continue;
    const size_t distance = edit_distance(name, candidate);
    if (distance < least) {
      least = distance;
      best = candidate;
    }
  }
  // One letter, such as T, is more likely the user's own than NumPy's.
  std::string habit = name.size() > 1 ? habit_hint(name) : "";
  return !habit.empty() || best.empty() ? habit : cat("; did you mean `", best, "`?");
}

std::string parameter_hint(std::string_view keyword, std::span<const std::string_view> parameters) {
  for (const Habit& habit : parameter_habits) {
    if (lists(habit.words, keyword) && std::ranges::count(parameters, habit.advice) > 0) {
      return cat("; write ", habit.advice, '=');
    }
  }
  return name_hint(keyword, parameters);
}

}  // namespace weft
