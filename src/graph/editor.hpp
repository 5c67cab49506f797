#pragma once
#include <map>
#include <unordered_map>
#include <vector>

#include "base/table.hpp"
#include "graph/graph.hpp"

namespace weft {

// Makes a graph out of another, whose nodes the caller copies, replaces or drops in their order.
// It trusts the caller's types, and adds no requirement. Adding a node moves the others, so shapes
// are handed out by value.
class Editor {
 public:
  explicit Editor(const Graph& source) : source_(source) {}

  // An image is what stands for a node of the source.
  void keep(NodeId old) { replace(old, copy(source_[old])); }
  void replace(NodeId old, NodeId made) { images_[old] = made; }
  bool has_image(NodeId old) const { return images_.contains(old); }
  NodeId image(NodeId old) const;

  // Adds a node of the source, perhaps altered, with the images of its operands, or with `first` in
  // place of the first. A sweep comes along with its parts, which must all be copied.
  NodeId copy(Node node, std::optional<NodeId> first = std::nullopt);

  // Copies of this outermost sweep's body are from now on in no sweep, and bring new inner ones.
  void begin_unrolled_step(SweepId id);

  DType dtype(NodeId id) const { return graph[id].dtype; }
  Shape shape(NodeId id) const { return graph[id].shape; }
  int rank(NodeId id) const { return static_cast<int>(graph[id].shape.size()); }

  NodeId add(Op op, DType dtype, Shape shape, std::vector<NodeId> operands,
             Attributes attributes = {});
  NodeId declare(std::string name, Role role, DType dtype, Shape shape,
                 std::optional<Interval> range = std::nullopt);
  NodeId constant(DType dtype, const Value& known);
  NodeId number(DType dtype, double value) { return constant(dtype, Value::real(value)); }
  NodeId integer(const Size& value);  // an i64
  NodeId iota(const Size& count) { return add(Op::iota, DType::i64, {count}, {}); }
  NodeId map(Op op, std::vector<NodeId> operands);
  NodeId fold(Op op, NodeId x, int axis);

  // A forward sweep whose body is this map of the carry and the slice.
  NodeId sweep(Op op, NodeId init, NodeId x, int axis);

  // These add no node where they would change nothing.
  NodeId cast(NodeId x, DType dtype);
  NodeId reshape(NodeId x, Shape shape);
  NodeId broadcast(NodeId x, Shape shape);
  NodeId transpose(NodeId x, std::vector<int> axes);
  NodeId move_axis(NodeId x, int from, int to);
  NodeId slice(NodeId x, int axis, const Size& start, const Size& count, int64_t step = 1);
  NodeId pad_with_zeros(NodeId x, int axis, const Size& before, const Size& after);
  NodeId concat(std::vector<NodeId> parts, int axis);  // of those that are not empty

  NodeId windows(NodeId x, int axis, const Size& count, int64_t size, int64_t stride);
  NodeId diagonal(NodeId x, int kept, int dropped);

  // Takes over all that the source asks of its sizes. The nodes of its deferred literals must have
  // images.
  void keep_requirements();

  // With the source's dims, declarations and outputs, which must have images, and those of its
  // names that do.
  Graph finish();

  Graph graph;
  Position position;  // of the nodes that are added

 private:
  SweepId image(SweepId id);
  NodeId append(Node node);

  const Graph& source_;
  // Sparse, since a stream copies each of its many stages out of one source.
  std::unordered_map<NodeId, NodeId> images_;
  std::map<SweepId, SweepId> sweeps_{{SweepId::none, SweepId::none}};
};

}  // namespace weft
