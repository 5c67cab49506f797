// How literals, and nested lists of them, become arrays.
#include <utility>

#include "graph/arithmetic.hpp"
#include "graph/elements.hpp"
#include "graph/rules.hpp"
#include "graph/spelling.hpp"

namespace weft::rules {
namespace {

using Kind = Value::Kind;

// Lists that hold the same list many times can describe far more than their text.
constexpr int64_t elements_per_operation = 16;

// As a cast does it: nothing has to fit.
NodeId convert(Draft& draft, const Value& value, DType dtype) {
  if (value.has_node()) {
    const NodeId node = cast(draft, draft.use(value), dtype);
    // The printer names nodes, so one node is never both a literal and an array.
    const bool is_shared = value.is_literal() && node == value.node();
    return is_shared ? draft.add(Op::reshape, dtype, {}, {node}) : node;
  }
  if (value.is(Kind::list)) {
    refuse("a list is no array; write a constant as f32([...]), or join arrays with stack([...])");
  }
  if (!value.is_literal()) refuse(describe(draft.graph, value), " is neither array nor number");
  if (!value.is_known()) {
    return cast(draft, draft.add(Op::size, DType::i64, {}, {}, SizeValue{value.as_size()}), dtype);
  }
  std::vector<std::byte> bytes;
  append_element(bytes, value, dtype);
  return add_constant(draft, dtype, {}, std::move(bytes));
}

void require_fit(Draft& draft, const Value& value, DType dtype) {
  if (value.is_known()) {
    check_fit(value.as_size().offset(), dtype);
  } else if (value.has_node()) {
    draft.graph.deferred.push_back(
        {Operation::cast, draft.position, {value, Value::dtype(dtype)}, {}});
  } else {
    const Interval range = full_range(dtype);
    draft.require(Requirement::Kind::at_most, range.lo, value.as_size(),
                  [&] { return cat("the literal {1} does not fit ", name_of(dtype)); });
    draft.require(Requirement::Kind::at_most, value.as_size(), range.hi,
                  [&] { return cat("the literal {0} does not fit ", name_of(dtype)); });
  }
}

void visit_elements(const Value& value, std::span<const int64_t> extents,
                    FunctionRef<void(const Value&)> visit) {
  if (value.is(Kind::list) == extents.empty() ||
      (!extents.empty() && static_cast<int64_t>(value.item_count()) != extents[0])) {
    refuse("the rows of a constant must have one length");
  }
  if (extents.empty()) {
    if (!value.is_literal()) refuse("a constant holds only literals; stack([...]) joins arrays");
    visit(value);
  }
  for (size_t i = 0; i < value.item_count(); ++i) {
    visit_elements(value.item(i), extents.subspan(1), visit);
  }
}

NodeId list_constant(Draft& draft, const Value& list, DType dtype) {
  Extents extents;
  for (Value row = list; row.is(Kind::list); row = extents.back() == 0 ? Value() : row.item(0)) {
    extents.push_back(static_cast<int64_t>(row.item_count()));
  }
  check_extents(extents, draft.limits);
  const int64_t leaves = element_count(std::span(extents).first(extents.size() - 1)) *
                         std::max<int64_t>(extents.back(), 1);
  draft.charge(leaves / elements_per_operation);
  Shape shape(extents.begin(), extents.end());

  std::vector<std::byte> bytes;
  bytes.reserve(element_count(extents) * byte_size(dtype));
  bool known = true;
  visit_elements(list, extents, [&](const Value& element) {
    known = known && element.is_known();
    if (known) append_element(bytes, element, dtype);
  });
  if (known) return add_constant(draft, dtype, std::move(shape), std::move(bytes));

  draft.charge(leaves);
  std::vector<NodeId> parts;
  visit_elements(list, extents, [&](const Value& element) {
    parts.push_back(reshape(draft, convert(draft, element, dtype), {1}));
  });
  const NodeId flat = draft.add(Op::concat, dtype, {leaves}, std::move(parts), Along{0});
  return reshape(draft, flat, std::move(shape));
}

}  // namespace

NodeId add_constant(Draft& draft, DType dtype, Shape shape, std::vector<std::byte> bytes) {
  return draft.add(Op::constant, dtype, std::move(shape), {},
                   Constant{std::make_shared<const std::vector<std::byte>>(std::move(bytes))});
}

NodeId beside(Draft& draft, const Value& value, DType dtype) {
  if (value.is(Kind::array)) {
    const DType own = draft.dtype(draft.use(value));
    if (own == dtype) return value.node();
    if (own == DType::boolean || dtype == DType::boolean) {
      refuse("the dtypes differ; cast the bool with ", name_of(own == DType::boolean ? dtype : own),
             "(...), or choose with where(p, a, b)");
    }
    refuse("the dtypes differ; cast one with ", name_of(dtype), "(...) or the other with ",
           name_of(own), "(...)");
  }
  if (value.is(Kind::real) && !is_float(dtype)) {
    refuse("a float literal cannot take the dtype ", name_of(dtype),
           "; cast the array with f32(...) or f64(...)");
  }
  if (value.is(Kind::integer) && dtype < DType::i64) require_fit(draft, value, dtype);
  return convert(draft, value, dtype);
}

NodeId cast_call(Draft& draft, const Call& call) {
  const Value& x = call.arguments[0];
  if (!call.arguments[1].is(Kind::dtype)) refuse("a cast needs a dtype");
  const DType dtype = call.arguments[1].as_dtype();
  return x.is(Kind::list) ? list_constant(draft, x, dtype) : convert(draft, x, dtype);
}

}  // namespace weft::rules
