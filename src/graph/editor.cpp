#include "graph/editor.hpp"

#include <algorithm>
#include <utility>

#include "graph/elements.hpp"

namespace weft {

NodeId Editor::image(NodeId old) const {
  const auto found = images_.find(old);
  ensure(found != images_.end(), "a node that is read has been kept");
  return found->second;
}

// Sweeps must nest in the order of their ids, so a parent is made first.
SweepId Editor::image(SweepId id) {
  std::vector<SweepId> missing;
  for (SweepId at = id; !sweeps_.contains(at); at = source_[at].parent) missing.push_back(at);
  for (auto at = missing.rbegin(); at != missing.rend(); ++at) {
    const Sweep& sweep = source_[*at];
    sweeps_[*at] = static_cast<SweepId>(graph.sweeps.size());
    graph.sweeps.push_back({sweep.axis, sweep.reverse, 0, sweeps_.at(sweep.parent)});
  }
  return sweeps_.at(id);
}

void Editor::begin_unrolled_step(SweepId id) {
  for (auto at = sweeps_.upper_bound(id); at != sweeps_.end();) {
    at = outermost_of(source_, at->first) == id ? sweeps_.erase(at) : std::next(at);
  }
  sweeps_[id] = SweepId::none;
}

NodeId Editor::append(Node node) {
  const auto id = static_cast<NodeId>(graph.nodes.size());
  if (const auto* part = std::get_if<SweepPart>(&node.attributes)) {
    Sweep& sweep = graph.sweeps[static_cast<size_t>(part->sweep)];
    if (node.op == Op::sweep_result) {
      sweep.length = node.shape[sweep.axis];
      sweep.nexts.assign(node.operands.begin() + std::ssize(sweep.carries), node.operands.end());
      sweep.results.push_back(id);
      node.scope = sweep.parent;
    } else {
      (node.op == Op::sweep_carry ? sweep.carries : sweep.slices).push_back(id);
      node.scope = part->sweep;
    }
  }
  graph.nodes.push_back(std::move(node));
  return id;
}

NodeId Editor::copy(Node node, std::optional<NodeId> first) {
  for (size_t i = 0; i < node.operands.size(); ++i) {
    node.operands[i] = i == 0 && first ? *first : image(node.operands[i]);
  }
  node.scope = image(node.scope);
  if (auto* part = std::get_if<SweepPart>(&node.attributes)) part->sweep = image(part->sweep);
  return append(std::move(node));
}

NodeId Editor::add(Op op, DType dtype, Shape shape, std::vector<NodeId> operands,
                   Attributes attributes) {
  if (shape.size() > max_rank) {
    fail(ErrorCode::program, position, "rewriting this needs a rank above ", max_rank);
  }
  SweepId scope = SweepId::none;
  for (const NodeId operand : operands) scope = inner_of(scope, graph[operand].scope);
  return append(
      {op, dtype, std::move(shape), std::move(operands), std::move(attributes), position, scope});
}

NodeId Editor::declare(std::string name, Role role, DType dtype, Shape shape,
                       std::optional<Interval> range) {
  const Declared declared{static_cast<uint32_t>(graph.declarations.size())};
  const NodeId id = add(Op::declared, dtype, std::move(shape), {}, declared);
  graph.declarations.push_back({std::move(name), role, id, range});
  return id;
}

NodeId Editor::constant(DType dtype, const Value& known) {
  auto bytes = std::make_shared<std::vector<std::byte>>();
  append_element(*bytes, known, dtype);
  return add(Op::constant, dtype, {}, {}, Constant{std::move(bytes)});
}

NodeId Editor::integer(const Size& value) {
  return value.constant() ? constant(DType::i64, Value::integer(value))
                          : add(Op::size, DType::i64, {}, {}, SizeValue{value});
}

NodeId Editor::map(Op op, std::vector<NodeId> operands) {
  Shape shape;
  for (const NodeId operand : operands) {
    const Shape& own = graph[operand].shape;
    if (own.size() > shape.size()) shape.insert(shape.begin(), own.size() - shape.size(), 1);
    auto extent = shape.end() - std::ssize(own);
    for (const Size& each : own) {
      if (each != 1) *extent = each;
      ++extent;
    }
  }
  const DType result = is_test(op) ? DType::boolean : dtype(operands.back());
  return add(op, result, std::move(shape), std::move(operands));
}

NodeId Editor::fold(Op op, NodeId x, int axis) {
  return add(op, dtype(x), without_axis(shape(x), axis), {x}, Along{axis});
}

NodeId Editor::sweep(Op op, NodeId init, NodeId x, int axis) {
  const SweepPart part{static_cast<SweepId>(graph.sweeps.size()), 0};
  graph.sweeps.push_back({axis, false, 0, inner_of(graph[init].scope, graph[x].scope)});
  const Shape row = without_axis(shape(x), axis);
  const NodeId carry = add(Op::sweep_carry, dtype(x), row, {broadcast(init, row)}, part);
  const NodeId next = map(op, {carry, add(Op::sweep_slice, dtype(x), row, {x}, part)});
  return add(Op::sweep_result, dtype(x), shape(x), {carry, next}, part);
}

NodeId Editor::cast(NodeId x, DType dtype) {
  return dtype == graph[x].dtype ? x : add(Op::cast, dtype, shape(x), {x});
}

NodeId Editor::reshape(NodeId x, Shape shape) {
  return shape == graph[x].shape ? x : add(Op::reshape, dtype(x), std::move(shape), {x});
}

NodeId Editor::broadcast(NodeId x, Shape shape) {
  return shape == graph[x].shape ? x : add(Op::broadcast, dtype(x), std::move(shape), {x});
}

NodeId Editor::transpose(NodeId x, std::vector<int> axes) {
  if (std::is_sorted(axes.begin(), axes.end())) return x;
  Shape turned;
  for (const int axis : axes) turned.push_back(graph[x].shape[axis]);
  return add(Op::transpose, dtype(x), std::move(turned), {x}, Permutation{std::move(axes)});
}

NodeId Editor::move_axis(NodeId x, int from, int to) {
  return transpose(x, axes_moving(rank(x), from, to));
}

NodeId Editor::slice(NodeId x, int axis, const Size& start, const Size& count, int64_t step) {
  Shape box = shape(x);
  if (start == 0 && count == box[axis] && step == 1) return x;
  Slice slice{Shape(box.size(), 0), Shape(box.size(), 1)};
  slice.starts[axis] = start;
  slice.steps[axis] = step;
  box[axis] = count;
  return add(Op::slice, dtype(x), std::move(box), {x}, std::move(slice));
}

NodeId Editor::pad_with_zeros(NodeId x, int axis, const Size& before, const Size& after) {
  if (before == 0 && after == 0) return x;
  Shape padded = shape(x);
  Pad pad{PadMode::constant, Shape(padded.size(), 0)};
  pad.before[axis] = before;
  padded[axis] = padded[axis] + before + after;
  return add(Op::pad, dtype(x), std::move(padded), {x, number(dtype(x), 0)}, std::move(pad));
}

NodeId Editor::concat(std::vector<NodeId> parts, int axis) {
  const NodeId first = parts[0];
  std::erase_if(parts, [&](NodeId part) { return graph[part].shape[axis] == 0; });
  if (parts.size() <= 1) return parts.empty() ? first : parts[0];
  Size total = 0;
  for (const NodeId part : parts) total = total + graph[part].shape[axis];
  return add(Op::concat, dtype(first), with_extent(shape(first), axis, total), std::move(parts),
             Along{axis});
}

NodeId Editor::windows(NodeId x, int axis, const Size& count, int64_t size, int64_t stride) {
  Shape cut = shape(x);
  cut[axis] = count;
  cut.emplace_back(size);
  return add(Op::windows, dtype(x), std::move(cut), {x}, Windows{axis, stride, 1});
}

NodeId Editor::diagonal(NodeId x, int kept, int dropped) {
  return add(Op::diagonal, dtype(x), without_axis(shape(x), dropped), {x}, Diagonal{kept, dropped});
}

void Editor::keep_requirements() {
  graph.requirements = source_.requirements;
  graph.named_sizes = source_.named_sizes;
  graph.deferred = source_.deferred;
  auto move_value = [this](Value& value) {
    if (value.has_node()) value = Value::deferred(value.kind(), image(value.node()));
  };
  for (Call& call : graph.deferred) {
    std::for_each(call.arguments.begin(), call.arguments.end(), move_value);
    move_value(call.result);
  }
}

Graph Editor::finish() {
  graph.dims = source_.dims;
  graph.declarations = source_.declarations;
  for (Declaration& declaration : graph.declarations) {
    declaration.node = image(declaration.node);
    if (declaration.update) declaration.update = image(*declaration.update);
  }
  graph.outputs = source_.outputs;
  for (NamedValue& output : graph.outputs) output.node = image(output.node);
  for (const NamedValue& named : source_.names) {
    if (has_image(named.node)) graph.names.push_back({named.name, image(named.node)});
  }
  return std::move(graph);
}

}  // namespace weft
