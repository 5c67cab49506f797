// Reductions, scans and softmax.
#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "graph/rules.hpp"

namespace weft::rules {
namespace {

using Kind = Value::Kind;

bool finds_place(Op op) { return op == Op::argmax || op == Op::argmin; }

// The last comes first.
std::vector<int> folded_axes(const Draft& draft, const Value& value, int rank, Op op) {
  std::vector<int> axes;
  if (value.is(Kind::none)) {
    axes.resize(rank);
    std::iota(axes.rbegin(), axes.rend(), 0);
    return axes;
  }
  if (finds_place(op) && value.is(Kind::list)) refuse("that takes one axis or none");
  for (const Value& item : as_list(value)) {
    const int axis = axis_argument(draft, item, rank);
    if (std::count(axes.begin(), axes.end(), axis) != 0) refuse("axis ", axis, " is given twice");
    axes.push_back(axis);
  }
  std::sort(axes.begin(), axes.end(), std::greater());
  return axes;
}

}  // namespace

NodeId add_fold(Draft& draft, Op op, NodeId x, int axis) {
  Shape shape = draft.shape(x);
  shape.erase(shape.begin() + axis);
  const DType dtype = finds_place(op) ? DType::i64 : draft.dtype(x);
  return draft.add(op, dtype, std::move(shape), {x}, Along{axis});
}

NodeId reduction_call(Draft& draft, const Call& call) {
  const OperationInfo& info = info_of(call.operation);
  const Op op = info.primitive;
  const Value& second = call.arguments[1];
  const Value& first = call.arguments[0];
  const bool has_no_axis =
      first.is_literal() || (first.is(Kind::array) && draft.rank(draft.use(first)) == 0);
  if ((op == Op::max || op == Op::min) &&
      (second.is(Kind::array) || second.is(Kind::real) || (second.is_literal() && has_no_axis))) {
    refuse("that reduces one array; ", info.name, "imum(a, b) compares two");
  }
  const NodeId x = array_argument(draft, first, info.domain);
  const std::vector<int> axes = folded_axes(draft, second, draft.rank(x), op);
  const bool keeps = flag_argument(draft, call.arguments[2], "keepdims");

  Shape kept = draft.shape(x);
  Shape folded;
  for (const int axis : axes) {
    folded.push_back(std::exchange(kept[axis], 1));
    if (op == Op::max || op == Op::min || finds_place(op)) {
      draft.require(Requirement::Kind::not_equal, folded.back(), 0, [&] {
        return cat("axis ", axis, " is empty, and there is no ", info.name, " of nothing");
      });
    }
  }

  NodeId result = widened(draft, x);
  if (finds_place(op) && axes.size() != 1) {
    result = add_fold(draft, op, reshape(draft, result, {volume_of(folded)}), 0);
  } else {
    for (const int axis : axes) result = add_fold(draft, op, result, axis);
  }
  if (call.operation == Operation::mean) {
    const NodeId count = beside(draft, Value::integer(volume_of(folded)), draft.dtype(result));
    result = add_map(draft, Op::divide, {result, count});
  }
  if (!finds_place(op)) result = cast(draft, result, draft.dtype(x));
  return keeps ? reshape(draft, result, std::move(kept)) : result;
}

NodeId along_call(Draft& draft, const Call& call) {
  const OperationInfo& info = info_of(call.operation);
  const NodeId x = array_argument(draft, call.arguments[0], info.domain);
  const Along along = info.family == Family::scan
                          ? Along{axis_argument(draft, call.arguments[1], draft.rank(x)),
                                  flag_argument(draft, call.arguments[2], "reverse")}
                          : Along{axis_argument(draft, call.arguments[1], draft.rank(x), -1)};
  const NodeId wide = widened(draft, x);
  const NodeId result = draft.add(info.primitive, draft.dtype(wide), draft.shape(x), {wide}, along);
  return cast(draft, result, draft.dtype(x));
}

}  // namespace weft::rules
