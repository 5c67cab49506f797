#include "cpu/simd/expand.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace weft::simd {
namespace {

using micro::Code;
using micro::Op;
using micro::Type;
using micro::Value;

// For each operation, whether it depends on a carry.
std::vector<bool> find_carried(const micro::Routine& routine) {
  std::vector<bool> carried(routine.ops.size());
  for (size_t i = 0; i < carried.size(); ++i) {
    carried[i] = routine.ops[i].code == Code::carry;
    for (const Value operand : routine.ops[i].operands) {
      if (operand != Value::none && carried[index_of(operand)]) carried[i] = true;
    }
  }
  return carried;
}

std::optional<micro::Fold> fold_of(Code code) {
  switch (code) {
    case Code::add: return micro::Fold::sum;
    case Code::multiply: return micro::Fold::product;
    case Code::maximum: return micro::Fold::maximum;
    case Code::minimum: return micro::Fold::minimum;
    default: return std::nullopt;
  }
}

// The action of an operation that is a single step on any operands.
std::optional<Action> action_of(Code code, bool real) {
  switch (code) {
    case Code::add: return real ? Action::add : Action::integer_add;
    case Code::subtract: return real ? Action::subtract : Action::integer_subtract;
    case Code::multiply: return real ? Action::multiply : Action::integer_multiply;
    case Code::minimum: return real ? Action::minimum : Action::integer_minimum;
    case Code::maximum: return real ? Action::maximum : Action::integer_maximum;
    case Code::equal: return real ? Action::equal : Action::integer_equal;
    case Code::not_equal: return real ? Action::not_equal : Action::integer_not_equal;
    case Code::less: return real ? Action::less : Action::integer_less;
    case Code::less_equal: return real ? Action::less_equal : Action::integer_less_equal;
    case Code::divide: return Action::divide;
    case Code::sqrt: return Action::sqrt;
    case Code::fma: return Action::fma;
    case Code::bit_and: return Action::bit_and;
    case Code::bit_or: return Action::bit_or;
    case Code::bit_xor: return Action::bit_xor;
    default: return std::nullopt;
  }
}

Type lane_type(Type type) { return type == Type::mask ? Type::i32 : type; }

class Expander {
 public:
  Expander(const micro::Routine& routine, Layout layout)
      : routine_(routine),
        layout_(layout),
        values_(routine.ops.size()),
        carries_(routine.ports.size()) {
    nodes_.reserve(routine.ops.size() + routine.ops.size() / 2);
  }

  std::vector<Node> run() {
    count_uses();
    if (layout_ == Layout::packed) find_scans();
    for (size_t i = 0; i < values_.size(); ++i) {
      const Op& op = routine_.ops[i];
      if (values_[i].scan_of != Value::none) {
        values_[i].node = scan(op, values_[i].scan_of);
      } else {
        values_[i].node = has_port(op.code) ? access(op) : compute(op);
      }
    }
    close_carries();
    return std::move(nodes_);
  }

 private:
  struct Expanded {
    NodeId node = no_node;
    NodeId other_width = no_node;  // of a mask
    uint32_t uses = 0;
    Value scan_of = Value::none;  // the carry that it alone folds into
  };

  struct Carry {
    NodeId node = no_node;
    const Op* next = nullptr;
    bool scanned = false;
  };

  void count_uses() {
    for (const Op& op : routine_.ops) {
      for (const Value operand : op.operands) {
        if (operand != Value::none) ++values_[index_of(operand)].uses;
      }
      if (op.code == Code::next) carries_[op.port].next = &op;
    }
  }

  // A carry that only folds in what depends on no carry can stay in a register for a whole chunk.
  void find_scans() {
    const std::vector<bool> carried = find_carried(routine_);
    for (uint32_t port = 0; port < carries_.size(); ++port) {
      if (carries_[port].next == nullptr) continue;
      const uint32_t total = index_of(carries_[port].next->operands[0]);
      const Op& op = routine_.ops[total];
      for (size_t side = 0; side < 2 && fold_of(op.code); ++side) {
        const uint32_t carry = index_of(op.operands[side]);
        if (routine_.ops[carry].code != Code::carry || routine_.ops[carry].port != port) continue;
        if (values_[carry].uses != 1 || carried[index_of(op.operands[1 - side])]) continue;
        values_[total].scan_of = op.operands[side];
        carries_[port].scanned = true;
      }
    }
  }

  NodeId add(Node node) {
    for (const NodeId operand : node.operands) {
      if (operand == no_node) continue;
      const bool carry = nodes_[operand].kind == Kind::carry_in;
      node.section = std::max(node.section, carry ? Section::after : nodes_[operand].section);
    }
    nodes_.push_back(node);
    return static_cast<NodeId>(nodes_.size() - 1);
  }

  NodeId step(Action action, Type type, NodeId a, NodeId b = no_node, NodeId c = no_node) {
    return add({Kind::chain, type, {a, b, c}, action});
  }

  template <typename Detail>
  NodeId loop(Kind kind, Type type, Detail detail, NodeId a, NodeId b = no_node) {
    return add({kind, type, {a, b, no_node}, Action::copy, static_cast<uint8_t>(detail)});
  }

  NodeId constant(Type type, int64_t bits) {
    if (!is_wide(type)) bits = static_cast<uint32_t>(bits);
    const auto [place, fresh] = constants_[is_wide(type) ? 1 : 0].try_emplace(bits);
    if (fresh) place->second = add({.type = type, .home = Home::constant, .immediate = bits});
    return place->second;
  }

  NodeId step_by(Action action, Type type, NodeId a, int64_t bits) {
    return step(action, type, a, constant(type, bits));
  }

  // A mask is as wide as whatever made it, so it may have to be converted.
  NodeId operand(const Op& op, size_t which, Type reader) {
    if (op.operands[which] == Value::none) return no_node;
    const uint32_t index = index_of(op.operands[which]);
    Expanded& value = values_[index];
    if (routine_.ops[index].type != Type::mask) return value.node;
    const bool wide = is_wide(reader);
    if (is_wide(nodes_[value.node].type) == wide) return value.node;
    if (value.other_width == no_node) {
      value.other_width = loop(Kind::convert, wide ? Type::i64 : Type::i32,
                               wide ? Type::i32 : Type::i64, value.node);
    }
    return value.other_width;
  }

  NodeId first_operand(const Op& op) const { return values_[index_of(op.operands[0])].node; }
  Type first_type(const Op& op) const { return routine_.ops[index_of(op.operands[0])].type; }

  NodeId compute(const Op& op) {
    if (op.code == Code::constant) {
      return constant(lane_type(op.type), op.type == Type::mask ? -op.immediate : op.immediate);
    }
    const Type type = op.type == Type::mask ? nodes_[first_operand(op)].type : op.type;
    const NodeId a = operand(op, 0, type);
    const NodeId b = operand(op, 1, type);
    const NodeId c = operand(op, 2, type);
    if (const auto action = action_of(op.code, is_float(first_type(op)))) {
      return step(*action, type, a, b, c);
    }
    const int64_t sign = is_wide(type) ? INT64_MIN : INT32_MIN;
    const auto negative = [&] {
      return step(Action::integer_subtract, type, constant(type, 0), a);
    };
    switch (op.code) {
      case Code::negate:
        return is_float(type) ? step_by(Action::bit_xor, type, a, sign) : negative();
      case Code::abs:
        if (is_float(type)) return step_by(Action::bit_and, type, a, ~sign);
        return step(Action::integer_maximum, type, negative(), a);
      case Code::lesser: return step(Action::select, type, step(Action::less, type, a, b), a, b);
      case Code::greater: return step(Action::select, type, step(Action::less, type, b, a), a, b);
      case Code::select: return step(Action::select, type, a, b, c);
      case Code::bit_not: return step_by(Action::bit_xor, type, a, -1);
      case Code::round_f16: return decode(DType::f16, encode(DType::f16, a));
      case Code::round_bf16: return decode(DType::bf16, encode(DType::bf16, a));
      case Code::shift_left: return shift(op, Action::shift_left, a, b);
      case Code::shift_right: return shift(op, Action::shift_right, a, b);
      case Code::shift_right_logical: return shift(op, Action::shift_right_logical, a, b);
      case Code::function: return loop(Kind::function, type, op.detail, a, b);
      case Code::convert: return loop(Kind::convert, type, first_type(op), a);
      case Code::bitcast: return a;
      default: return loop(Kind::map, type, op.code, a, b);
    }
  }

  NodeId shift(const Op& op, Action action, NodeId a, NodeId count) {
    if (nodes_[count].section < Section::body) return step(action, op.type, a, count);
    return loop(Kind::map, op.type, op.code, a, count);
  }

  // From an element's bits to its value.
  NodeId decode(DType dtype, NodeId bits) {
    const auto extend = [&](int spare) {
      const NodeId high = step_by(Action::shift_left, Type::i32, bits, spare);
      return step_by(Action::shift_right, Type::i32, high, spare);
    };
    switch (dtype) {
      case DType::boolean: return step_by(Action::integer_not_equal, Type::i32, bits, 0);
      case DType::i8: return extend(24);
      case DType::i16: return extend(16);
      case DType::f16: return loop(Kind::from_f16, Type::f32, 0, bits);
      case DType::bf16: return step_by(Action::shift_left, Type::f32, bits, 16);
      default: return bits;
    }
  }

  NodeId encode(DType dtype, NodeId value) {
    if (dtype == DType::boolean) return step_by(Action::bit_and, Type::i32, value, 1);
    return is_half(dtype) ? loop(Kind::to_half, Type::i32, dtype, value) : value;
  }

  // The bits that an operation's first operand puts in its port.
  NodeId encoded_operand(const Op& op) {
    return encode(routine_.ports[op.port].dtype, operand(op, 0, Type::i32));
  }

  Node at_port(Kind kind, const Op& op, Home home, NodeId a = no_node, NodeId b = no_node) const {
    return {.kind = kind,
            .type = lane_type(op.type),
            .operands = {a, b, no_node},
            .detail = op.detail,
            .home = home,
            .section = Section::body,
            .port = op.port,
            .immediate = op.immediate};
  }

  bool in_place(const micro::Port& port) const {
    return layout_ == Layout::direct && port.step == 1 && byte_size(port.dtype) >= 4;
  }

  NodeId read(Kind kind, const Op& op, NodeId a = no_node, NodeId b = no_node) {
    const micro::Port& port = routine_.ports[op.port];
    const Home home = kind == Kind::load && in_place(port) ? Home::input : Home::buffer;
    Node node = at_port(kind, op, home, a, b);
    if (port.step == 0 && layout_ != Layout::packed) node.section = Section::per_row;
    if (port.step == 0 && port.row_step == 0) node.section = Section::per_call;
    if (op.code == Code::gather) node.detail = static_cast<uint8_t>(first_type(op));
    return kind == Kind::coordinate ? add(node) : decode(port.dtype, add(node));
  }

  NodeId store(const Op& op) {
    const NodeId bits = encoded_operand(op);
    const micro::Port& port = routine_.ports[op.port];
    if (!in_place(port) || port.streaming) return add(at_port(Kind::store, op, Home::none, bits));
    Node& source = nodes_[bits];
    const bool only_reader = values_[index_of(op.operands[0])].uses == 1 && !aliased(op);
    if (only_reader && source.section == Section::body && source.kind >= Kind::map &&
        source.kind <= Kind::from_f16) {
      source.home = Home::output;
      source.port = op.port;
      source.immediate = op.immediate;
      return bits;
    }
    Node copy = at_port(Kind::chain, op, Home::output, bits);
    copy.type = source.type;
    return add(copy);
  }

  // Whether the first operand shares its node with another value.
  bool aliased(const Op& op) const {
    return routine_.ops[index_of(op.operands[0])].code == Code::bitcast;
  }

  NodeId access(const Op& op) {
    switch (op.code) {
      case Code::coordinate: return read(Kind::coordinate, op);
      case Code::load: {
        const NodeId mask = operand(op, 0, op.type);
        return read(mask == no_node ? Kind::load : Kind::masked_load, op, mask);
      }
      case Code::gather: {
        const NodeId mask = operand(op, 1, op.type);
        const Kind kind = mask == no_node ? Kind::gather : Kind::masked_gather;
        return read(kind, op, first_operand(op), mask);
      }
      case Code::store: return store(op);
      case Code::fold: {
        const bool by_rows = routine_.fold_axis == micro::FoldAxis::rows;
        const Kind kind = by_rows ? Kind::fold_rows : Kind::fold_columns;
        return add(at_port(kind, op, Home::state, first_operand(op)));
      }
      case Code::raise: {
        Node node = at_port(Kind::raise, op, Home::none, first_operand(op));
        node.type = nodes_[node.operands[0]].type;
        return add(node);
      }
      case Code::carry: return open_carry(op);
      default: return no_node;  // `next` waits for close_carries
    }
  }

  // A carry rests at its port between chunks, as it does between calls.
  NodeId open_carry(const Op& op) {
    add(at_port(Kind::seed, op, Home::none, encoded_operand(op)));
    if (layout_ != Layout::packed) return read(Kind::load, op);
    Carry& carry = carries_[op.port];
    if (carry.scanned) return no_node;
    carry.node = add(at_port(Kind::carry_in, op, Home::buffer));
    return decode(routine_.ports[op.port].dtype, carry.node);
  }

  NodeId scan(const Op& op, Value carry) {
    const Value other = op.operands[op.operands[0] == carry ? 1 : 0];
    Node node = at_port(Kind::scan, routine_.ops[index_of(carry)], Home::buffer,
                        values_[index_of(other)].node);
    node.detail = static_cast<uint8_t>(*fold_of(op.code));
    return add(node);
  }

  void close_carries() {
    std::vector<Node> closing;
    for (const Carry& carry : carries_) {
      if (carry.next == nullptr || carry.scanned) continue;
      const Op& op = *carry.next;
      NodeId bits = encoded_operand(op);
      if (layout_ == Layout::packed) {
        closing.push_back(at_port(Kind::chain, op, Home::next_row, bits, carry.node));
        closing.push_back(at_port(Kind::carry_out, op, Home::none, carry.node));
        continue;
      }
      // It may be another carry, which is about to be overwritten.
      if (nodes_[bits].home == Home::input) bits = step(Action::copy, op.type, bits);
      closing.push_back(at_port(Kind::store, op, Home::none, bits));
      closing.back().last = true;
    }
    for (const Node& node : closing) add(node);
    if (layout_ == Layout::packed && !closing.empty()) mark_serial();
  }

  void mark_serial() {
    for (size_t i = nodes_.size(); i-- > 0;) {
      if (nodes_[i].home == Home::next_row) nodes_[i].section = Section::serial;
      if (nodes_[i].section != Section::serial) continue;
      for (const NodeId operand : nodes_[i].operands) {
        if (operand != no_node && nodes_[operand].section == Section::after) {
          nodes_[operand].section = Section::serial;
        }
      }
    }
  }

  const micro::Routine& routine_;
  Layout layout_;
  std::vector<Expanded> values_;
  std::vector<Carry> carries_;                                    // by port
  std::array<std::unordered_map<int64_t, NodeId>, 2> constants_;  // narrow and wide
  std::vector<Node> nodes_;
};

}  // namespace

bool can_pack(const micro::Routine& routine) {
  const std::vector<bool> carried = find_carried(routine);
  std::vector<int> unmatched(routine.ports.size());
  for (const Op& op : routine.ops) {
    if (op.code == Code::next) --unmatched[op.port];
    if (op.code != Code::carry) continue;
    ++unmatched[op.port];
    // Carries are seeded before any row of a packed chunk has run.
    if (carried[index_of(op.operands[0])]) return false;
  }
  return std::all_of(unmatched.begin(), unmatched.end(), [](int count) { return count == 0; });
}

std::vector<Node> expand(const micro::Routine& routine, Layout layout) {
  return Expander(routine, layout).run();
}

}  // namespace weft::simd
