#include "tape/specialise.hpp"

#include <algorithm>

namespace weft::tape {

std::optional<Affine> tested_index(const Kernel& kernel, const micro::Op& op) {
  if (op.code != micro::Code::less) return std::nullopt;
  const micro::Op& left = kernel.ops[index_of(op.operands[0])];
  const micro::Op& right = kernel.ops[index_of(op.operands[1])];
  if (left.code != micro::Code::coordinate || right.code != micro::Code::constant)
    return std::nullopt;
  const int64_t bound =
      is_wide(right.type) ? right.immediate : static_cast<int32_t>(right.immediate);
  Affine index = kernel.accesses[left.port].subscripts[0].at;
  index.offset = left.immediate;
  // A program's own test may compare with anything; one that is decided everywhere stays so.
  const Interval range = index.range(whole_box(kernel.box));
  index.offset -= std::clamp(bound, range.lo, range.hi + 1);
  return index;
}

std::vector<micro::Op> specialise(const Kernel& kernel, const Box& box,
                                  FunctionRef<void(micro::Op&, micro::Builder&)> move_port) {
  micro::Builder builder;
  std::vector<micro::Value> values;
  values.reserve(kernel.ops.size());
  for (micro::Op op : kernel.ops) {
    if (const auto test = tested_index(kernel, op)) {
      if (const Interval range = test->range(box); range.hi < 0 || range.lo >= 0) {
        values.push_back(builder.integer(micro::Type::mask, range.hi < 0 ? 1 : 0));
        continue;
      }
    }
    for (micro::Value& operand : op.operands) {
      if (operand != micro::Value::none) operand = values[index_of(operand)];
    }
    if (has_port(op.code)) move_port(op, builder);
    values.push_back(builder.add(op));
  }
  return builder.finish();
}

}  // namespace weft::tape
