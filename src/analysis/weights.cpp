#include "analysis/weights.hpp"

#include <cstring>
#include <numeric>

#include "analysis/sums.hpp"

namespace weft::analysis {
namespace {

constexpr int most_views = 10;

// Broadcasts and windows may multiply the elements to be read by this much.
constexpr int64_t most_rereads = 64;

// With weights of 32 bits, so many fit an i64.
constexpr int64_t most_weights = INT32_MAX;

struct Axis {
  int64_t extent;
  int64_t stride;
};

// Known elements, seen through views, with `addend` added to each.
struct Stored {
  const std::byte* data;
  DType dtype;
  int64_t count;  // in memory
  std::vector<Axis> axes;
  int64_t offset = 0;
  Wide addend = 0;
};

template <typename Element>
int64_t read(const std::byte* data, int64_t offset) {
  Element element;
  std::memcpy(&element, data + offset * int64_t{sizeof element}, sizeof element);
  return element;
}

template <typename Body>
void with_element(DType dtype, Body body) {
  switch (dtype) {
    case DType::i8: return body(int8_t{});
    case DType::i16: return body(int16_t{});
    case DType::i32: return body(int32_t{});
    case DType::i64: return body(int64_t{});
    default: return body(uint8_t{});
  }
}

std::optional<int64_t> known(Bounds bounds) {
  return bounds.is_point() ? std::optional(static_cast<int64_t>(bounds.lo)) : std::nullopt;
}

// The axes of a dense array of this node's shape, if it is known to have elements.
std::optional<std::vector<Axis>> dense_axes(const Facts& facts, const Node& node) {
  std::vector<Axis> axes(node.shape.size());
  int64_t stride = 1;
  for (size_t axis = axes.size(); axis-- > 0;) {
    const int64_t extent = known(facts.extent(node.shape[axis])).value_or(0);
    axes[axis] = {extent, stride};
    if (extent == 0 || __builtin_mul_overflow(stride, extent, &stride)) return std::nullopt;
  }
  return axes;
}

int64_t count_of(const std::vector<Axis>& axes) {
  int64_t count = 1;
  for (const Axis& axis : axes) count *= axis.extent;
  return count;
}

std::optional<Stored> memory_of(const Facts& facts, const Node& node) {
  const std::byte* data = nullptr;
  if (node.op == Op::constant) {
    data = node.get<Constant>().bytes->data();
  } else if (!facts.values.empty()) {
    data = facts.values[node.get<Declared>().index];
  }
  auto axes = data != nullptr ? dense_axes(facts, node) : std::nullopt;
  if (!axes) return std::nullopt;
  return Stored{data, node.dtype, count_of(*axes), std::move(*axes)};
}

// Gives `to` the strides of a reshape of `from`, unless that needs a copy.
bool reshape_strides(std::vector<Axis> from, std::vector<Axis>& to) {
  std::erase_if(from, [](Axis axis) { return axis.extent == 1; });
  Axis run{1, 0};
  for (size_t axis = to.size(); axis-- > 0;) {
    for (; run.extent % to[axis].extent != 0; from.pop_back()) {
      if (from.empty()) return false;
      if (run.extent == 1) run.stride = from.back().stride;
      if (from.back().stride != run.stride * run.extent) return false;
      run.extent *= from.back().extent;
    }
    to[axis].stride = run.stride;
    run = {run.extent / to[axis].extent, run.stride * to[axis].extent};
  }
  return true;
}

// While some dim is unknown, nothing has checked that the program's indices suit the others.
bool stays_inside(const Stored& stored) {
  Bounds offsets{stored.offset, stored.offset};
  for (const auto [extent, stride] : stored.axes) {
    offsets = offsets + Bounds{0, extent - 1} * Bounds{stride, stride};
  }
  return Bounds{0, stored.count - 1}.contains(offsets);
}

// Moves `stored` from a view's operand to the view.
bool apply_view(const Facts& facts, const Node& node, Stored& stored) {
  std::optional<std::vector<Axis>> axes = dense_axes(facts, node);
  if (!axes) return false;
  const std::vector<Axis>& from = stored.axes;
  bool is_known = true;
  auto times = [&](const Size& size, size_t axis) {
    const std::optional<int64_t> value = known(facts.size(size));
    is_known = is_known && value && *value >= -from[axis].extent && *value <= from[axis].extent;
    return is_known ? *value * from[axis].stride : 0;
  };
  for (size_t i = 0; i < axes->size() && node.op != Op::reshape; ++i) {
    int64_t& stride = (*axes)[i].stride;
    if (const auto* slice = std::get_if<Slice>(&node.attributes)) {
      stored.offset += times(slice->starts[i], i);
      stride = times(slice->steps[i], i);
    } else if (const auto* windows = std::get_if<Windows>(&node.attributes)) {
      const auto along = static_cast<size_t>(windows->axis);
      stride = i == from.size() ? times(windows->dilation, along)
                                : times(i == along ? windows->stride : 1, i);
    } else if (node.op == Op::transpose) {
      stride = from[node.get<Permutation>().axes[i]].stride;
    } else {
      const size_t added = axes->size() - from.size();
      stride = i < added || from[i - added].extent == 1 ? 0 : from[i - added].stride;
    }
  }
  if (node.op == Op::reshape) is_known = reshape_strides(from, *axes);
  stored.axes = std::move(*axes);
  return is_known && stays_inside(stored);
}

// Whether the node is one number in every run, as a zero point is.
bool is_fixed_number(const Facts& facts, NodeId id) {
  if (facts.is_exact_cast(id)) id = facts.graph[id].operands[0];
  const Node& node = facts.graph[id];
  const bool is_param = node.op == Op::declared &&
                        facts.graph.declarations[node.get<Declared>().index].role == Role::param;
  return (node.op == Op::constant || is_param) && node.shape.empty() && facts[id].is_point();
}

std::optional<Stored> stored_of(const Facts& facts, NodeId id, int depth) {
  const Node& node = facts.graph[id];
  if (node.op == Op::constant || node.op == Op::declared) {
    const bool changes = node.op == Op::declared &&
                         facts.graph.declarations[node.get<Declared>().index].role != Role::param;
    return changes || node.dtype == DType::boolean ? std::nullopt : memory_of(facts, node);
  }
  const bool is_view = node.op == Op::slice || node.op == Op::transpose || node.op == Op::reshape ||
                       node.op == Op::broadcast || node.op == Op::windows;
  const bool offsets = (node.op == Op::add || node.op == Op::subtract) && !facts.may_wrap(id) &&
                       is_fixed_number(facts, node.operands[1]);
  if (depth == 0 || !(is_view || offsets || facts.is_exact_cast(id))) return std::nullopt;
  std::optional<Stored> stored = stored_of(facts, node.operands[0], depth - 1);
  if (!stored || (is_view && !apply_view(facts, node, *stored))) return std::nullopt;
  if (offsets) stored->addend += facts[node.operands[1]].lo * (node.op == Op::add ? 1 : -1);
  return stored;
}

struct Walk {
  int64_t extent;
  int64_t stride;
  int64_t column_stride;
};

// Visits the weights in the order of memory.
template <typename Element>
void add_weights(const Stored& stored, std::span<const Walk> walks, int64_t offset,
                 Column* columns) {
  const auto [extent, stride, column_stride] = walks[0];
  if (walks.size() > 1) {
    for (int64_t i = 0; i < extent; ++i) {
      add_weights<Element>(stored, walks.subspan(1), offset + i * stride,
                           columns + i * column_stride);
    }
    return;
  }
  auto add = [data = stored.data, addend = static_cast<uint64_t>(stored.addend)](Column& column,
                                                                                 int64_t at) {
    const auto weight = static_cast<int64_t>(read<Element>(data, at) + addend);
    const int64_t negative = weight & weight >> 63;  // a branch on the sign could not be predicted
    column.positive += weight - negative;
    column.negative += negative;
  };
  if (column_stride != 0) {
    for (int64_t i = 0; i < extent; ++i) add(columns[i * column_stride], offset + i * stride);
    return;
  }
  Column column = *columns;
  for (int64_t i = 0; i < extent; ++i) add(column, offset + i * stride);
  *columns = column;
}

// Empty where the factor is not known.
std::vector<Column> find_columns(const Facts& facts, const Terms& factor) {
  if (!facts[factor.node].fits(DType::i32) || !has_each_summed_index(facts, factor)) return {};
  const std::optional<Stored> stored = stored_of(facts, factor.node, most_views);
  if (!stored || count_of(stored->axes) > most_weights ||
      count_of(stored->axes) / most_rereads > stored->count) {
    return {};
  }
  std::vector<Walk> walks;
  int64_t count = 1;
  for (size_t axis = stored->axes.size(); axis-- > 0;) {
    const auto [extent, stride] = stored->axes[axis];
    const bool is_kept = !is_summed(factor.labels[axis]);
    if (extent > 1) walks.push_back({extent, stride, is_kept ? count : 0});
    if (is_kept) count *= extent;
  }
  if (walks.empty()) return {};
  std::sort(walks.begin(), walks.end(),
            [](const Walk& a, const Walk& b) { return std::abs(a.stride) > std::abs(b.stride); });
  std::vector<Column> columns(count);
  with_element(stored->dtype, [&]<typename Element>(Element) {
    add_weights<Element>(*stored, walks, stored->offset, columns.data());
  });
  return columns;
}

Bounds weighted(const std::vector<Column>& columns, Bounds x) {
  Bounds sums{unbounded * 2, -unbounded * 2};
  for (const auto [positive, negative] : columns) {
    sums = hull(sums, {positive * x.lo + negative * x.hi, positive * x.hi + negative * x.lo});
  }
  return overlap(sums, {-unbounded, unbounded});
}

}  // namespace

std::optional<Bounds> known_elements(const Facts& facts, const Node& node) {
  const std::optional<Stored> stored = memory_of(facts, node);
  if (!stored) return std::nullopt;
  Interval range{INT64_MAX, INT64_MIN};
  with_element(node.dtype, [&]<typename Element>(Element) {
    for (int64_t i = 0; i < stored->count; ++i) {
      const int64_t element = read<Element>(stored->data, i);
      range = {std::min(range.lo, element), std::max(range.hi, element)};
    }
  });
  return saturated(range, node.dtype);
}

std::optional<SumBounds> column_bounds(Facts& facts, NodeId sum) {
  const auto factors = as_products(facts, sum);
  if (!factors) return std::nullopt;
  for (const int i : {1, 0}) {
    const uint64_t key = 2 * index_of(sum) + i;
    auto found = facts.columns.find(key);
    if (found == facts.columns.end()) {
      std::vector<Column> columns = find_columns(facts, (*factors)[i]);
      if (columns.empty()) continue;
      found = facts.columns.emplace(key, std::move(columns)).first;
    }
    const Bounds x = facts[(*factors)[1 - i].node];
    const Bounds partial = weighted(found->second, hull(x, zero));
    if (partial.is_finite()) return SumBounds{weighted(found->second, x), partial};
  }
  return std::nullopt;
}

}  // namespace weft::analysis
