#include "base/size.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/division.hpp"
#include "base/error.hpp"
#include "base/size_form.hpp"

namespace weft {

struct Size::Terms {
  std::vector<Term> list;
};

namespace {

using Term = Size::Term;

// These bound the time and the stack that any one operation on sizes can take.
constexpr int max_weight = 4096;
constexpr int max_depth = 32;

[[noreturn]] void overflow() { fail(ErrorCode::program, {}, "an integer overflows 64 bits"); }

[[noreturn]] void too_involved() {
  fail(ErrorCode::limit, {}, "an expression of dims has grown too involved to keep; ",
       "give some of its dims a value, as in `dim N = 8`");
}

int64_t checked_sum(int64_t a, int64_t b) {
  int64_t result = 0;
  if (__builtin_add_overflow(a, b, &result)) overflow();
  return result;
}

int64_t checked_difference(int64_t a, int64_t b) {
  int64_t result = 0;
  if (__builtin_sub_overflow(a, b, &result)) overflow();
  return result;
}

int64_t checked_product(int64_t a, int64_t b) {
  int64_t result = 0;
  if (__builtin_mul_overflow(a, b, &result)) overflow();
  return result;
}

template <typename Number>
int order(Number a, Number b) {
  return a < b ? -1 : a > b;
}

int compare(const AtomPointer& a, const AtomPointer& b) {
  if (a == b) return 0;
  if (a->kind != b->kind) return order(a->kind, b->kind);
  if (a->kind == Atom::Kind::dim) return order(a->dim, b->dim);
  if (a->factors.size() != b->factors.size()) return order(a->factors.size(), b->factors.size());
  for (size_t i = 0; i < a->factors.size(); ++i) {
    if (const int result = compare(a->factors[i], b->factors[i])) return result;
  }
  const int result = compare_forms(a->a, b->a);
  return result != 0 ? result : compare_forms(a->b, b->b);
}

bool precedes(const AtomPointer& a, const AtomPointer& b) { return compare(a, b) < 0; }

std::span<const AtomPointer> factors_of(const AtomPointer& atom) {
  return atom->kind == Atom::Kind::product ? std::span(atom->factors) : std::span(&atom, 1);
}

AtomPointer product_of(std::vector<AtomPointer> factors) {
  if (factors.size() == 1) return factors[0];
  const bool never_negative = std::all_of(factors.begin(), factors.end(),
                                          [](const auto& atom) { return atom->never_negative; });
  return make_atom({.kind = Atom::Kind::product,
                    .never_negative = never_negative,
                    .factors = std::move(factors)});
}

// Sorts the terms and joins those that are alike.
Size collect(int64_t offset, std::vector<Term> terms) {
  std::sort(terms.begin(), terms.end(),
            [](const Term& a, const Term& b) { return precedes(a.atom, b.atom); });
  std::vector<Term> joined;
  for (Term& term : terms) {
    if (joined.empty() || compare(joined.back().atom, term.atom) != 0) {
      joined.push_back(std::move(term));
    } else {
      joined.back().coefficient = checked_sum(joined.back().coefficient, term.coefficient);
    }
  }
  return {offset, std::move(joined)};
}

Size merge(const Size& a, const Size& b, int64_t (*combine)(int64_t, int64_t)) {
  std::span<const Term> left = a.terms();
  std::span<const Term> right = b.terms();
  std::vector<Term> terms;
  while (!left.empty() || !right.empty()) {
    const int side = left.empty() ? 1 : right.empty() ? -1 : compare(left[0].atom, right[0].atom);
    const int64_t coefficient =
        combine(side <= 0 ? left[0].coefficient : 0, side >= 0 ? right[0].coefficient : 0);
    if (coefficient != 0) terms.push_back({coefficient, (side <= 0 ? left : right)[0].atom});
    if (side <= 0) left = left.subspan(1);
    if (side >= 0) right = right.subspan(1);
  }
  return {combine(a.offset(), b.offset()), std::move(terms)};
}

// A size and its atoms have to fit 64 bits, but a dividend does not. The normal form of `-a // c`
// is `(c - 1) * a // c - a`, so with a large c, a small size has large parts.
using Wide = __int128_t;

int64_t narrowed(Wide value) {
  if (value < INT64_MIN || value > INT64_MAX) overflow();
  return static_cast<int64_t>(value);
}

int64_t value_of(const Atom& atom, DimValues dims);

Wide value_of(const Size& size, DimValues dims) {
  Wide total = size.offset();
  for (const Term& term : size.terms()) {
    const Wide part = Wide{term.coefficient} * value_of(*term.atom, dims);
    if (__builtin_add_overflow(total, part, &total)) overflow();
  }
  return total;
}

int64_t value_of(const Atom& atom, DimValues dims) {
  switch (atom.kind) {
    case Atom::Kind::dim:
      ensure(atom.dim < dims.size(), "each dim is bound");
      return dims[atom.dim];
    case Atom::Kind::quotient: {
      const Wide dividend = value_of(atom.a, dims);
      const int64_t divisor = atom.b.evaluate(dims);
      if (divisor == -1) return floor_quotient(narrowed(dividend), divisor);
      return divisor == 0 ? 0 : narrowed(floor_div<Wide>(dividend, divisor));
    }
    case Atom::Kind::positive: return narrowed(std::max<Wide>(value_of(atom.a, dims), 0));
    case Atom::Kind::product: break;
  }
  int64_t product = 1;
  bool overflowed = false;
  for (const AtomPointer& factor : atom.factors) {
    const int64_t value = value_of(*factor, dims);
    if (value == 0) return 0;
    overflowed |= __builtin_mul_overflow(product, value, &product);
  }
  if (overflowed) overflow();
  return product;
}

void gather_dims(const Size& size, std::vector<uint32_t>& dims) {
  for (const Term& term : size.terms()) {
    for (const AtomPointer& factor : factors_of(term.atom)) {
      if (factor->kind == Atom::Kind::dim) dims.push_back(factor->dim);
      gather_dims(factor->a, dims);
      gather_dims(factor->b, dims);
    }
  }
}

using Names = std::span<const std::string>;

std::string operand_text(const Size& size, Names names) {
  const std::string text = size.text(names);
  return text.find_first_of(" -") == std::string::npos ? text : cat('(', text, ')');
}

// A quotient needs brackets unless it is `alone` in its term, with no minus sign before it.
std::string atom_text(const AtomPointer& atom, bool alone, Names names) {
  switch (atom->kind) {
    case Atom::Kind::dim: return names[atom->dim];
    case Atom::Kind::positive: return cat("maximum(", atom->a.text(names), ", 0)");
    case Atom::Kind::quotient:
      return cat(alone ? "" : "(", operand_text(atom->a, names), " // ",
                 operand_text(atom->b, names), alone ? "" : ")");
    case Atom::Kind::product: break;
  }
  std::string text;
  for (const AtomPointer& factor : atom->factors) {
    text += cat(text.empty() ? "" : " * ", atom_text(factor, false, names));
  }
  return text;
}

// `atom` is null for the offset.
void append_term(std::string& text, int64_t coefficient, const AtomPointer& atom, Names names) {
  const bool first = text.empty();
  const bool minus = coefficient < 0 && coefficient != INT64_MIN;
  const int64_t shown = minus ? -coefficient : coefficient;
  text += first ? (minus ? "-" : "") : (minus ? " - " : " + ");
  if (!atom || shown != 1) text += cat(shown, atom ? " * " : "");
  if (atom) text += atom_text(atom, shown == 1 && !(first && minus), names);
}

}  // namespace

AtomPointer make_atom(Atom atom) {
  auto include = [&atom](const Atom& part) {
    atom.weight += part.weight;
    atom.depth = std::max(atom.depth, part.depth + 1);
  };
  for (const Term& term : atom.a.terms()) include(*term.atom);
  for (const Term& term : atom.b.terms()) include(*term.atom);
  for (const AtomPointer& factor : atom.factors) include(*factor);
  if (atom.weight > max_weight || atom.depth > max_depth) too_involved();
  return std::make_shared<const Atom>(std::move(atom));
}

int64_t floor_quotient(int64_t a, int64_t b) {
  if (b == 0) return 0;
  if (b == -1) return checked_difference(0, a);
  return floor_div(a, b);
}

Size::Size(int64_t offset, std::vector<Term> terms) : constant_(offset) {
  std::erase_if(terms, [](const Term& term) { return term.coefficient == 0; });
  int64_t weight = 0;
  for (const Term& term : terms) weight += term.atom->weight;
  if (weight > max_weight) too_involved();
  if (!terms.empty()) terms_ = std::make_shared<const Terms>(Terms{std::move(terms)});
}

Size Size::dim(uint32_t index) {
  return {0, {{1, make_atom({.kind = Atom::Kind::dim, .dim = index})}}};
}

std::span<const Term> Size::terms() const {
  return terms_ ? std::span<const Term>(terms_->list) : std::span<const Term>();
}

int64_t Size::evaluate(DimValues dims) const { return narrowed(value_of(*this, dims)); }

std::string Size::text(Names dim_names) const {
  std::string text;
  for (const bool positive : {true, false}) {
    for (const Term& term : terms()) {
      if ((term.coefficient > 0) == positive) {
        append_term(text, term.coefficient, term.atom, dim_names);
      }
    }
  }
  if (constant_ != 0 || text.empty()) append_term(text, constant_, nullptr, dim_names);
  return text;
}

std::vector<uint32_t> Size::dims() const {
  std::vector<uint32_t> found;
  gather_dims(*this, found);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

bool Size::is_linear_in(uint32_t dim) const {
  std::vector<uint32_t> hidden;
  for (const Term& term : terms()) {
    int degree = 0;
    for (const AtomPointer& factor : factors_of(term.atom)) {
      degree += factor->kind == Atom::Kind::dim && factor->dim == dim;
      gather_dims(factor->a, hidden);
      gather_dims(factor->b, hidden);
    }
    if (degree > 1) return false;
  }
  return std::find(hidden.begin(), hidden.end(), dim) == hidden.end();
}

Size operator+(const Size& a, const Size& b) {
  if (a.terms_ && b.terms_) return merge(a, b, checked_sum);
  Size sum = a.terms_ ? a : b;
  sum.constant_ = checked_sum(a.constant_, b.constant_);
  return sum;
}

Size operator-(const Size& a, const Size& b) {
  if (b.terms_) return merge(a, b, checked_difference);
  Size difference = a;
  difference.constant_ = checked_difference(a.constant_, b.constant_);
  return difference;
}

Size operator*(const Size& a, const Size& b) {
  const int64_t offset = checked_product(a.constant_, b.constant_);
  if (!a.terms_ && !b.terms_) return offset;
  if (a.constant() == 1) return b;
  if (b.constant() == 1) return a;
  if (a.terms().size() * b.terms().size() > max_weight) too_involved();
  std::vector<Term> terms;
  for (const Term& left : a.terms()) {
    terms.push_back({checked_product(left.coefficient, b.constant_), left.atom});
  }
  for (const Term& right : b.terms()) {
    terms.push_back({checked_product(a.constant_, right.coefficient), right.atom});
    for (const Term& left : a.terms()) {
      const auto first = factors_of(left.atom);
      const auto second = factors_of(right.atom);
      std::vector<AtomPointer> factors;
      std::merge(first.begin(), first.end(), second.begin(), second.end(),
                 std::back_inserter(factors), precedes);
      terms.push_back(
          {checked_product(left.coefficient, right.coefficient), product_of(std::move(factors))});
    }
  }
  return a.terms_ && b.terms_ ? collect(offset, std::move(terms)) : Size(offset, std::move(terms));
}

bool operator==(const Size& a, const Size& b) {
  return a.constant_ == b.constant_ && (a.terms_ == b.terms_ || compare_forms(a, b) == 0);
}

int compare_forms(const Size& a, const Size& b) {
  const std::span<const Term> left = a.terms();
  const std::span<const Term> right = b.terms();
  if (left.size() != right.size()) return order(left.size(), right.size());
  for (size_t i = 0; i < left.size(); ++i) {
    if (const int result = compare(left[i].atom, right[i].atom)) return result;
    if (const int result = order(left[i].coefficient, right[i].coefficient)) return result;
  }
  return order(a.offset(), b.offset());
}

std::optional<Size> exact_quotient(const Size& a, const Size& b) {
  if (a == b) return 1;
  if (b.terms().size() != 1 || b.offset() != 0 || a.offset() != 0) return std::nullopt;
  const Term& divisor = b.terms()[0];
  const auto removed = factors_of(divisor.atom);
  int64_t offset = 0;
  std::vector<Term> terms;
  for (const Term& term : a.terms()) {
    const auto factors = factors_of(term.atom);
    std::vector<AtomPointer> left;
    std::set_difference(factors.begin(), factors.end(), removed.begin(), removed.end(),
                        std::back_inserter(left), precedes);
    const int64_t coefficient = floor_quotient(term.coefficient, divisor.coefficient);
    if (left.size() + removed.size() != factors.size() ||
        term.coefficient % divisor.coefficient != 0) {
      return std::nullopt;
    }
    if (left.empty()) {
      offset = coefficient;
    } else {
      terms.push_back({coefficient, product_of(std::move(left))});
    }
  }
  return collect(offset, std::move(terms));
}

Shape with_extent(Shape shape, int axis, Size extent) {
  shape[axis] = std::move(extent);
  return shape;
}

Shape without_axis(Shape shape, int axis) {
  shape.erase(shape.begin() + axis);
  return shape;
}

Size volume_of(std::span<const Size> shape, size_t begin, size_t end) {
  Size product = 1;
  for (size_t axis = begin; axis < std::min(end, shape.size()); ++axis) {
    product = product * shape[axis];
  }
  return product;
}

Extents evaluate(const Shape& shape, DimValues dims) {
  Extents extents;
  extents.reserve(shape.size());
  for (const Size& size : shape) extents.push_back(size.evaluate(dims));
  return extents;
}

int64_t element_count(std::span<const int64_t> extents) {
  if (std::find(extents.begin(), extents.end(), 0) != extents.end()) return 0;
  int64_t count = 1;
  for (const int64_t extent : extents) {
    if (__builtin_mul_overflow(count, extent, &count)) {
      fail(ErrorCode::limit, {}, "the product of an array's extents overflows 64 bits");
    }
  }
  return count;
}

}  // namespace weft
