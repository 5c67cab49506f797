#include <algorithm>

#include "base/division.hpp"
#include "reference/primitives.hpp"

namespace weft::reference {
namespace {

bool is_inside(const Array& x, const Index& index) {
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (index[axis] < 0 || index[axis] >= x.extents[axis]) return false;
  }
  return true;
}

// `source` turns an index of the result into one of the first operand. Where that lies outside, the
// element is the second operand.
void copy_from(Operands operands, const Array& result, FunctionRef<Index(Index)> source) {
  const Array& x = operands[0];
  for_each_index(result.extents, [&](const Index& index, int64_t offset) {
    const Index from = source(index);
    if (is_inside(x, from)) return result.copy(offset, x, x.offset_of(from));
    ensure(operands.size() == 2, "a view without a fill stays inside its operand");
    result.copy(offset, operands[1], 0);
  });
}

void slice(const Slice& slice, DimValues dims, Operands operands, const Array& result) {
  const Extents starts = evaluate(slice.starts, dims);
  const Extents steps = evaluate(slice.steps, dims);
  copy_from(operands, result, [&](Index index) {
    for (int axis = 0; axis < result.rank(); ++axis) {
      index[axis] = starts[axis] + steps[axis] * index[axis];
    }
    return index;
  });
}

void transpose(const Permutation& permutation, Operands operands, const Array& result) {
  copy_from(operands, result, [&](Index index) {
    Index from{};
    for (int axis = 0; axis < result.rank(); ++axis) from[permutation.axes[axis]] = index[axis];
    return from;
  });
}

void diagonal(const Diagonal& diagonal, Operands operands, const Array& result) {
  copy_from(operands, result, [&](Index index) {
    for (int axis = result.rank(); axis > diagonal.dropped; --axis) index[axis] = index[axis - 1];
    index[diagonal.dropped] = index[diagonal.kept];
    return index;
  });
}

void roll_or_shift(const Node& node, DimValues dims, Operands operands, const Array& result) {
  const int axis = node.get<Move>().axis;
  const int64_t extent = result.extents[axis];
  const int64_t by = node.get<Move>().by.evaluate(dims);
  copy_from(operands, result, [&](Index index) {
    index[axis] = node.op == Op::roll ? floor_mod(index[axis] - by % extent, extent)
                                      : index[axis] - std::clamp(by, -extent, extent);
    return index;
  });
}

int64_t padded_position(PadMode mode, int64_t position, int64_t extent) {
  switch (mode) {
    case PadMode::edge: return std::clamp<int64_t>(position, 0, extent - 1);
    case PadMode::wrap: return floor_mod(position, extent);
    case PadMode::reflect: {
      if (extent == 1) return 0;
      const int64_t period = 2 * (extent - 1);
      const int64_t phase = floor_mod(position, period);
      return phase < extent ? phase : period - phase;
    }
    default: return position;
  }
}

void pad(const Pad& pad, DimValues dims, Operands operands, const Array& result) {
  const Extents before = evaluate(pad.before, dims);
  copy_from(operands, result, [&](Index index) {
    for (int axis = 0; axis < result.rank(); ++axis) {
      index[axis] =
          padded_position(pad.mode, index[axis] - before[axis], operands[0].extents[axis]);
    }
    return index;
  });
}

void windows(const Windows& windows, DimValues dims, Operands operands, const Array& result) {
  const int64_t stride = windows.stride.evaluate(dims);
  const int64_t dilation = windows.dilation.evaluate(dims);
  copy_from(operands, result, [&](Index index) {
    index[windows.axis] = index[windows.axis] * stride + index[result.rank() - 1] * dilation;
    return index;
  });
}

void concat(int axis, Operands parts, const Array& result) {
  int64_t start = 0;
  for (const Array& part : parts) {
    for_each_index(part.extents, [&](Index index, int64_t offset) {
      index[axis] += start;
      result.copy(result.offset_of(index), part, offset);
    });
    start += part.extents[axis];
  }
}

}  // namespace

void compute_view(const Node& node, DimValues dims, Operands operands, const Array& result) {
  const Array& x = operands[0];
  switch (node.op) {
    case Op::slice: return slice(node.get<Slice>(), dims, operands, result);
    case Op::transpose: return transpose(node.get<Permutation>(), operands, result);
    case Op::diagonal: return diagonal(node.get<Diagonal>(), operands, result);
    case Op::roll:
    case Op::shift: return roll_or_shift(node, dims, operands, result);
    case Op::pad: return pad(node.get<Pad>(), dims, operands, result);
    case Op::windows: return windows(node.get<Windows>(), dims, operands, result);
    case Op::concat: return concat(node.get<Along>().axis, operands, result);
    case Op::broadcast:
      return for_each_index(result.extents, [&](const Index& index, int64_t offset) {
        result.copy(offset, x, broadcast_offset(x, index, result.rank()));
      });
    case Op::reshape:
      return for_each_index(result.extents,
                            [&](const Index&, int64_t offset) { result.copy(offset, x, offset); });
    default: internal_error("not a view");
  }
}

}  // namespace weft::reference
