#include "stream/trend.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace weft::stream {
namespace {

// Trying a size at this many lengths takes some milliseconds.
constexpr int64_t most_tries = int64_t{1} << 17;

// Covers the rounding of the bounds, which are sums of a few fractions.
constexpr double bound_slack = 1e-6;

__int128_t wide_gcd(__int128_t a, __int128_t b) {
  while (b != 0) a = std::exchange(b, a % b);
  return a < 0 ? -a : a;
}

int64_t saturated(__int128_t value) {
  return static_cast<int64_t>(std::min<__int128_t>(value, never));
}

std::optional<Trend> line_of(const Size& form);

std::optional<Trend> line_of(const Atom& atom) {
  if (atom.kind == Atom::Kind::dim) return Trend{.slope = {1, 1}};
  if (atom.kind == Atom::Kind::product) return std::nullopt;
  std::optional<Trend> line = line_of(atom.a);
  if (!line) return line;
  if (atom.kind == Atom::Kind::positive) {
    if (line->slope.rise != 0) return std::nullopt;
    return Trend{.period = line->period, .high = std::max(line->high, 0.0)};
  }
  if (!atom.b.constant()) return std::nullopt;
  const int64_t divisor = atom.b.offset();
  const auto real = static_cast<double>(divisor);
  const Slope slope = Slope::of(line->slope.rise, __int128_t{line->slope.run} * divisor);
  return Trend{.slope = slope,
               .period = common_period(line->period, slope.run),
               .low = (line->low - real + 1) / real,
               .high = line->high / real};
}

// Of a form whose only maxima are of bounded sizes.
std::optional<Trend> line_of(const Size& form) {
  const auto offset = static_cast<double>(form.offset());
  Trend sum{.form = form, .low = offset, .high = offset};
  for (const Size::Term& term : form.terms()) {
    const std::optional<Trend> part = line_of(*term.atom);
    if (!part) return part;
    const Slope scaled =
        Slope::of(__int128_t{part->slope.rise} * term.coefficient, part->slope.run);
    sum.slope =
        Slope::of(__int128_t{sum.slope.rise} * scaled.run + __int128_t{scaled.rise} * sum.slope.run,
                  __int128_t{sum.slope.run} * scaled.run);
    sum.period = common_period(sum.period, part->period);
    const auto factor = static_cast<double>(term.coefficient);
    sum.low += factor * (factor > 0 ? part->low : part->high);
    sum.high += factor * (factor > 0 ? part->high : part->low);
  }
  return sum;
}

// Sums of bounds are loose, and hide that a form is constant. One period shows the truth.
void tighten(Trend& trend) {
  if (trend.period > most_tries) return;
  trend.low = INFINITY;
  trend.high = -INFINITY;
  for (int64_t length = 0; length < trend.period; ++length) {
    const double off = static_cast<double>(value_at(trend.form, length)) -
                       trend.slope.value() * static_cast<double>(length);
    trend.low = std::min(trend.low, off);
    trend.high = std::max(trend.high, off);
  }
  if (trend.slope.rise != 0 || trend.low != trend.high) return;
  trend.form = value_at(trend.form, 0);
  trend.period = 1;
}

// Whether each term plainly never falls.
bool has_rising_terms(const Size& size) {
  return std::all_of(size.terms().begin(), size.terms().end(), [](const Size::Term& term) {
    const Atom& atom = *term.atom;
    return term.coefficient > 0 && atom.kind != Atom::Kind::product && atom.b.constant() &&
           has_rising_terms(atom.a);
  });
}

// A length from which a form with a slope stays on that side of 0. The bounds give one that may be
// a whole step late, which for a slow size is more lengths than can be tried, so it is bisected.
int64_t crossing_of(const Trend& trend) {
  const double gap = trend.grows() ? -trend.low : trend.high;
  const double estimate = std::ceil(gap / std::abs(trend.slope.value())) + 1;
  auto crossed = static_cast<int64_t>(std::clamp(estimate, 0.0, double{longest}));
  const Size rising = trend.grows() ? trend.form : 0 - trend.form;
  if (!has_rising_terms(rising)) return crossed;
  for (int64_t before = -1; crossed - before > 1;) {
    const int64_t middle = std::midpoint(before, crossed);
    (value_at(rising, middle) >= 0 ? crossed : before) = middle;
  }
  return crossed;
}

Size replace_atom(const AtomPointer& atom,
                  FunctionRef<std::optional<Size>(const AtomPointer&)> replace) {
  if (std::optional<Size> size = replace(atom)) return *size;
  switch (atom->kind) {
    case Atom::Kind::dim: return Size::dim(atom->dim);
    case Atom::Kind::positive: return maximum(replace_atoms(atom->a, replace), 0);
    case Atom::Kind::quotient:
      return floor_divide(replace_atoms(atom->a, replace), replace_atoms(atom->b, replace));
    case Atom::Kind::product: break;
  }
  Size product = 1;
  for (const AtomPointer& factor : atom->factors) product = product * replace_atom(factor, replace);
  return product;
}

}  // namespace

Slope Slope::of(__int128_t rise, __int128_t run) {
  const __int128_t factor = wide_gcd(rise, run);
  rise /= factor;
  run /= factor;
  if (run > INT64_MAX || rise > INT64_MAX || rise < -INT64_MAX) {
    fail(ErrorCode::limit, {}, "the rates of its values are too far apart");
  }
  return {static_cast<int64_t>(rise), static_cast<int64_t>(run)};
}

int64_t common_period(int64_t a, int64_t b) {
  return a == never || b == never ? never : saturated(__int128_t{a} / std::gcd(a, b) * b);
}

Size replace_atoms(const Size& size, FunctionRef<std::optional<Size>(const AtomPointer&)> replace) {
  Size sum = size.offset();
  for (const Size::Term& term : size.terms()) {
    sum = sum + replace_atom(term.atom, replace) * term.coefficient;
  }
  return sum;
}

const Trend* Trends::find(const Size& size) {
  auto found = trends_.find(size);
  if (found == trends_.end()) found = trends_.emplace(size, analyze(size)).first;
  const std::optional<Trend>& trend = found->second;
  return trend ? &*trend : nullptr;
}

const Trend& Trends::operator[](const Size& size) {
  const Trend* trend = find(size);
  if (trend == nullptr) fail(ErrorCode::program, {}, "a size here does not grow in step with it");
  return *trend;
}

// A maximum ends up as one of its sides, unless they stay close.
std::optional<Size> Trends::settle(const AtomPointer& atom, int64_t& settles) {
  const Trend* inner = atom->kind == Atom::Kind::positive ? find(atom->a) : nullptr;
  if (inner == nullptr) return std::nullopt;
  settles = std::max(settles, inner->settles);
  const int64_t rise = inner->slope.rise;
  if (rise == 0) {
    if (inner->high < 1 - bound_slack) return 0;
    return inner->low > bound_slack - 1 ? inner->form : maximum(inner->form, 0);
  }
  settles = std::max(settles, crossing_of(*inner));
  return rise > 0 ? inner->form : Size(0);
}

Count Trends::count(const Size& size) {
  Count made(size);
  made.plain_from = 0;
  made.plain = replace_atoms(size, [&](const AtomPointer& atom) -> std::optional<Size> {
    if (atom->kind != Atom::Kind::product) return std::nullopt;
    return replace_atom(atom,
                        [&](const AtomPointer& part) { return settle(part, made.plain_from); });
  });
  return made;
}

std::optional<Trend> Trends::analyze(const Size& size) {
  int64_t settles = 0;
  std::optional<Trend> trend =
      line_of(replace_atoms(size, [&](const AtomPointer& atom) { return settle(atom, settles); }));
  if (!trend) return trend;
  tighten(*trend);
  const Count exact = count(size);
  const int64_t earliest = std::max<int64_t>(settles - most_tries, 0);
  while (settles > earliest && exact.at(settles - 1) == value_at(trend->form, settles - 1)) {
    --settles;
  }
  trend->settles = settles;
  return trend;
}

std::optional<int64_t> Trends::rises_from(const Size& size) {
  if (has_rising_terms(size)) return 0;
  const auto [known, fresh] = rises_.try_emplace(size);
  if (!fresh) return known->second;
  const Trend& trend = (*this)[size];
  if (!has_rising_terms(trend.form)) {
    if (trend.period > 16 * most_tries) return std::nullopt;
    for (int64_t length = 0; length < trend.period; ++length) {
      if (value_at(trend.form, length + 1) < value_at(trend.form, length)) return std::nullopt;
    }
  }
  const Count exact = count(size);
  int64_t from = trend.settles;
  const int64_t earliest = std::max<int64_t>(from - most_tries, 0);
  while (from > earliest && exact.at(from - 1) <= exact.at(from)) --from;
  return known->second = from;
}

}  // namespace weft::stream
