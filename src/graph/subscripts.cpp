// `x[...]`, read and assigned.
#include <algorithm>
#include <utility>

#include "graph/rules.hpp"

namespace weft::rules {
namespace {

using Kind = Value::Kind;

// Beyond any extent, so a bound or a step can be held to it and then cannot overflow.
constexpr int64_t far = int64_t{1} << 60;

// What subscripts choose: a box of the array's rank, and the shape that it is seen in.
struct Region {
  Slice slice;
  Shape box;
  Shape shape;

  void add(Size start, Size step, Size count) {
    slice.starts.push_back(std::move(start));
    slice.steps.push_back(std::move(step));
    box.push_back(std::move(count));
  }
};

// Counts a negative index from the end, also where its sign depends on the sizes.
Size from_start(const Size& index, const Size& extent) {
  if (index.never_negative()) return index;
  if ((-1 - index).never_negative()) return index + extent;
  // `extent - 1` is negative only where the extent is 0.
  if (index + 1 == extent) return index;
  // So near the end, the index is negative only for an extent below `back`.
  if (const int64_t back = (extent - index).constant().value_or(0); back > 0 && back < INT32_MAX) {
    return index + minimum(extent, maximum(0 - index, 0) * back);
  }
  return index + extent * minimum(maximum(0 - index, 0), 1);
}

Size range_part(const Draft& draft, const Value& value) {
  Size size = size_argument(draft, value, "each part of a slice");
  return size.constant() ? std::clamp(size.offset(), -far, far) : size;
}

// A bound, held on one side only: to at least the edge if `lower`, else to at most. Leaving the
// other side free keeps the count simple.
Size bound(const Draft& draft, const Value& value, const Size& extent, bool lower,
           const Size& edge) {
  if (value.is(Kind::none)) return edge;
  const Size given = range_part(draft, value);
  if (given == (lower ? -far : far)) return edge;
  const Size index = from_start(given, extent);
  return lower ? maximum(index, edge) : minimum(index, edge);
}

void add_range(Draft& draft, Region& region, const Value& range, const Size& extent) {
  const Value& start = range.items()[0];
  const Value& stop = range.items()[1];
  const Size step = range.items()[2].is(Kind::none) ? 1 : range_part(draft, range.items()[2]);
  if (step == 0) refuse("a slice's step cannot be 0");
  const bool backwards = step != 1 && (0 - step).never_negative();
  const Size stride = backwards ? 0 - step : step;
  draft.require_at_least(1, stride, "the length of a step that involves dims");

  const Size lo = backwards ? -1 : 0;
  const Size hi = backwards ? extent - 1 : extent;
  if (start.is(Kind::none) && stop.is(Kind::none) && stride == 1) {
    region.add(backwards ? hi : lo, step, extent);
    return;
  }
  const Size first = bound(draft, start, extent, !backwards, backwards ? hi : lo);
  const Size last = bound(draft, stop, extent, backwards, backwards ? lo : hi);
  const Size span = backwards ? first - last : last - first;
  region.add(backwards ? maximum(first, lo) : minimum(first, hi), step,
             maximum(draft.quotient(span - 1, stride) + 1, 0));
}

void add_index(Draft& draft, Region& region, const Value& value, const Size& extent) {
  if (value.is(Kind::array) || value.is(Kind::list)) {
    refuse("an index must be constant; take(x, index, axis) gathers by an array, ",
           "put(table, index, rows) writes by one, and where(p, a, b) chooses by a mask");
  }
  const Size index = size_argument(draft, value, "an index");
  auto message = [&] {
    return cat("index ", index.text(draft.graph.dims), " is out of range for axis ",
               region.box.size(), ", of extent {1}");
  };
  const Size held = range_part(draft, value);
  draft.require(Requirement::Kind::at_most, held + 1, extent, message);
  draft.require(Requirement::Kind::at_most, 0 - held, extent, message);
  region.add(from_start(index, extent), 1, 1);
}

Region region_of(Draft& draft, NodeId x, const Value& subscripts) {
  const std::span<const Value> items = as_list(subscripts);
  const Shape extents = draft.shape(x);
  size_t indices = 0;
  size_t ellipses = 0;
  for (const Value& item : items) {
    ellipses += item.is(Kind::ellipsis);
    indices += !item.is(Kind::ellipsis) && !item.is(Kind::none);
  }
  if (ellipses > 1) refuse("only one ... is allowed");
  if (indices > extents.size()) refuse(indices, " indices are too many for rank ", extents.size());

  Region region;
  auto add_whole_axes = [&](size_t count) {
    for (size_t i = 0; i < count; ++i) {
      region.add(0, 1, extents[region.box.size()]);
      region.shape.push_back(region.box.back());
    }
  };
  for (const Value& item : items) {
    if (item.is(Kind::none)) {
      region.shape.emplace_back(1);
    } else if (item.is(Kind::ellipsis)) {
      add_whole_axes(extents.size() - indices);
    } else if (item.is(Kind::range)) {
      add_range(draft, region, item, extents[region.box.size()]);
      region.shape.push_back(region.box.back());
    } else {
      add_index(draft, region, item, extents[region.box.size()]);
    }
  }
  add_whole_axes(extents.size() - region.box.size());
  return region;
}

NodeId add_slice(Draft& draft, NodeId x, Slice slice, Shape box) {
  const bool whole = box == draft.graph[x].shape &&
                     std::all_of(slice.starts.begin(), slice.starts.end(),
                                 [](const Size& start) { return start == 0; }) &&
                     std::all_of(slice.steps.begin(), slice.steps.end(),
                                 [](const Size& step) { return step == 1; });
  return whole ? x : draft.add(Op::slice, draft.dtype(x), std::move(box), {x}, std::move(slice));
}

// Puts round `inner`, which fills the region, the parts of `x` before and after it on one axis.
NodeId widen_region(Draft& draft, NodeId x, Region& region, NodeId inner, int axis) {
  const Size start = region.slice.starts[axis];
  const Size end = start + region.box[axis];
  const Size extent = draft.extent(x, axis);
  std::vector<NodeId> parts;
  auto add_side = [&](const Size& from, const Size& count) {
    region.slice.starts[axis] = from;
    region.box[axis] = count;
    if (count != 0) parts.push_back(add_slice(draft, x, region.slice, region.box));
  };
  add_side(0, start);
  parts.push_back(inner);
  add_side(end, extent - end);
  region.slice.starts[axis] = 0;
  region.box[axis] = extent;
  if (parts.size() == 1) return inner;
  return draft.add(Op::concat, draft.dtype(x), region.box, std::move(parts), Along{axis});
}

}  // namespace

NodeId index_call(Draft& draft, const Call& call) {
  const NodeId x = array_argument(draft, call.arguments[0]);
  Region region = region_of(draft, x, call.arguments[1]);
  const NodeId box = add_slice(draft, x, std::move(region.slice), std::move(region.box));
  return reshape(draft, box, std::move(region.shape));
}

NodeId assign_call(Draft& draft, const Call& call) {
  const NodeId x = array_argument(draft, call.arguments[0]);
  Region region = region_of(draft, x, call.arguments[1]);
  for (const Size& step : region.slice.steps) {
    if (step != 1) refuse("an assigned slice must have step 1");
  }
  NodeId value = beside(draft, call.arguments[2], draft.dtype(x));
  Shape own = draft.shape(value);
  while (own.size() > region.shape.size() && own[0] == 1) own.erase(own.begin());
  value = broadcast(draft, reshape(draft, value, std::move(own)), region.shape);
  value = reshape(draft, value, region.box);
  for (int axis = draft.rank(x) - 1; axis >= 0; --axis) {
    value = widen_region(draft, x, region, value, axis);
  }
  return value;
}

}  // namespace weft::rules
