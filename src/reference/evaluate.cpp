#include "reference/evaluate.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "reference/faults.hpp"
#include "reference/lifetimes.hpp"
#include "reference/primitives.hpp"

namespace weft::reference {
namespace {

// What is known of a node. In a sweep's body, it is of the present position.
struct Result {
  bool finished = false;
  bool faulty = false;  // it needs an index that is out of range, and so has no elements
  Array array;
};

// A sweep that has begun and not ended.
struct Progress {
  int64_t steps = 0;            // completed
  std::vector<Result> carries;  // going into the present step
  std::vector<Result> stacks;
};

// Visits the elements of `part`, which is `whole` at one position of `axis`, with both offsets.
void for_each_in_slice(const Array& whole, int axis, int64_t position, const Array& part,
                       FunctionRef<void(int64_t, int64_t)> visit) {
  for_each_index(part.extents, [&](Index index, int64_t in_part) {
    for (int k = part.rank(); k > axis; --k) index[k] = index[k - 1];
    index[axis] = position;
    visit(whole.offset_of(index), in_part);
  });
}

// Works on demand, so that only what is needed is computed and can fault. A fault does not stop it,
// since an earlier operation may yet fault too; it only spreads to what depends on it.
class Evaluator {
 public:
  // Only the `wanted` nodes get elements. The rest are only looked at for faults.
  Evaluator(const Graph& graph, DimValues dims, std::span<std::byte* const> slots,
            const std::shared_ptr<Allocator>& allocator, const std::atomic<bool>& cancel,
            std::vector<bool> wanted)
      : graph_(graph),
        dims_(dims),
        slots_(slots),
        allocator_(allocator),
        cancel_(cancel),
        wanted_(std::move(wanted)),
        lifetimes_(graph),
        results_(graph.nodes.size()),
        progress_(graph.sweeps.size()),
        bodies_(graph.sweeps.size()) {
    for (size_t index = 0; index < graph.nodes.size(); ++index) {
      const SweepId scope = graph.nodes[index].scope;
      if (scope != SweepId::none) bodies_[static_cast<size_t>(scope)].push_back(NodeId(index));
    }
  }

  void evaluate_all() {
    for (const NamedValue& output : graph_.outputs) demand(output.node);
    for (const Declaration& declaration : graph_.declarations) {
      if (!declaration.update) continue;
      demand(*declaration.update);
      const Result& next = result(*declaration.update);
      if (declaration.range && !next.faulty) {
        note(*declaration.update, update_fault(declaration, next.array));
      }
    }
    if (fault_) throw Error(*fault_);
  }

  void write(NodeId id, std::byte* destination) {
    const Array& array = result(id).array;
    if (array.bytes() > 0) std::memcpy(destination, array.data, array.bytes());
  }

 private:
  Result& result(NodeId id) { return results_[index_of(id)]; }

  // Returns whether there is a fault.
  bool note(NodeId id, std::optional<Error> fault) {
    if (!fault) return false;
    if (!fault_ || id < faulted_) {
      fault_ = std::move(fault);
      faulted_ = id;
    }
    return true;
  }

  void demand(NodeId root) {
    pending_.push_back(root);
    while (!pending_.empty()) {
      if (cancel_.load(std::memory_order_relaxed)) {
        fail(ErrorCode::cancelled, {}, "the run was cancelled");
      }
      const NodeId id = pending_.back();
      if (result(id).finished) {
        pending_.pop_back();
      } else {
        advance(id);
      }
    }
  }

  // Whether all of these are finished. Those that are not are put before the node in hand.
  bool ready(std::span<const NodeId> nodes) {
    const size_t before = pending_.size();
    for (size_t k = nodes.size(); k-- > 0;) {
      if (!result(nodes[k]).finished) pending_.push_back(nodes[k]);
    }
    return pending_.size() == before;
  }

  // Finishes the node, or asks for what it needs next.
  void advance(NodeId id) {
    const Node& node = graph_[id];
    if (node.op == Op::sweep_result) return advance_sweep(node.get<SweepPart>().sweep);
    const std::span<const NodeId> operands = node.operands;
    if (node.op == Op::cond) {
      if (!ready(operands.first(1))) return;
      const Result& condition = result(operands[0]);
      const size_t chosen = condition.faulty ? 0 : condition.array.integer(0) != 0 ? 1 : 2;
      if (!ready(operands.subspan(chosen, 1))) return;
      result(id) = result(operands[chosen]);
    } else {
      if (!ready(operands)) return;
      result(id) = compute(id);
    }
    drop(lifetimes_.last_read_by(id));
  }

  void drop(const std::vector<NodeId>& nodes) {
    for (const NodeId id : nodes) result(id).array = {};
  }

  Array allocate(const Node& node) const {
    return Array::allocate(node.dtype, evaluate(node.shape, dims_), allocator_);
  }

  Result compute(NodeId id) {
    const Node& node = graph_[id];
    if (node.op == Op::sweep_carry) {
      const auto [sweep, index] = node.get<SweepPart>();
      const Progress& progress = progress_[static_cast<size_t>(sweep)];
      return progress.steps == 0 ? result(node.operands[0]) : progress.carries[index];
    }
    std::vector<Array> operands;
    for (const NodeId operand : node.operands) {
      if (result(operand).faulty) return {.finished = true, .faulty = true};
      operands.push_back(result(operand).array);
    }
    if (is_indexed(node.op) && note(id, index_fault(graph_, dims_, node, operands[1]))) {
      return {.finished = true, .faulty = true};
    }
    if (!wanted_[index_of(id)]) return {.finished = true};
    if (node.op == Op::declared && node.dtype != DType::boolean) {
      return {.finished = true,
              .array = borrow(node, slots_[value_slot(node.get<Declared>().index)])};
    }
    Array array = allocate(node);
    if (array.count() > 0) fill(node, operands, array);
    return {.finished = true, .array = std::move(array)};
  }

  Array borrow(const Node& node, const std::byte* data) const {
    return {node.dtype, evaluate(node.shape, dims_), const_cast<std::byte*>(data)};
  }

  void fill(const Node& node, Operands operands, const Array& array) {
    if (is_map(node.op)) return compute_map(node.op, operands, array);
    if (is_indexed(node.op)) return compute_indexed(node, operands, array);
    if (is_reduction(node.op) || is_scan(node.op) || node.op == Op::softmax) {
      return compute_fold(node, operands[0], array);
    }
    switch (node.op) {
      case Op::declared:
        return copy_all(borrow(node, slots_[value_slot(node.get<Declared>().index)]), array);
      case Op::constant: return copy_all(borrow(node, node.get<Constant>().bytes->data()), array);
      case Op::size: return array.set(0, node.get<SizeValue>().value.evaluate(dims_));
      case Op::iota:
        return for_each_index(array.extents, [&](const Index&, int64_t at) { array.set(at, at); });
      case Op::contract:
        return compute_contraction(node.get<Contraction>(), operands[0], operands[1], array);
      case Op::sweep_slice: {
        const SweepId sweep = node.get<SweepPart>().sweep;
        return for_each_in_slice(
            operands[0], graph_[sweep].axis, position(sweep), array,
            [&](int64_t in_whole, int64_t in_part) { array.copy(in_part, operands[0], in_whole); });
      }
      default: return compute_view(node, dims_, operands, array);
    }
  }

  // Makes every true boolean a 1.
  static void copy_all(const Array& from, const Array& to) {
    for_each_index(to.extents, [&](const Index&, int64_t at) { to.copy(at, from, at); });
  }

  int64_t position(SweepId id) const {
    const int64_t steps = progress_[static_cast<size_t>(id)].steps;
    return graph_[id].reverse ? graph_[id].length.evaluate(dims_) - 1 - steps : steps;
  }

  // Takes one step of the sweep, or ends it, or asks for what the step needs.
  void advance_sweep(SweepId id) {
    const Sweep& sweep = graph_[id];
    Progress& progress = progress_[static_cast<size_t>(id)];
    if (!ready(sweep.carries)) return;
    if (progress.stacks.empty()) begin(sweep, progress);
    const bool ended = progress.steps == sweep.length.evaluate(dims_);
    if (!ended && !ready(sweep.nexts)) return;
    if (ended) {
      for (size_t k = 0; k < sweep.results.size(); ++k) {
        result(sweep.results[k]) = progress.stacks[k];
      }
      progress = {};
      drop(lifetimes_.last_read_by(sweep.results[0]));
    } else {
      take_step(sweep, position(id), progress);
    }
    for (const NodeId node : bodies_[static_cast<size_t>(id)]) result(node) = {};
  }

  void begin(const Sweep& sweep, Progress& progress) {
    const bool faulty = any_faulty(sweep.carries);
    for (const NodeId id : sweep.results) {
      progress.stacks.push_back(
          {true, faulty, wanted_[index_of(id)] ? allocate(graph_[id]) : Array{}});
    }
  }

  void take_step(const Sweep& sweep, int64_t position, Progress& progress) {
    const bool faulty = any_faulty(sweep.nexts);
    progress.carries.clear();
    for (size_t k = 0; k < sweep.nexts.size(); ++k) {
      const Array& next = progress.carries.emplace_back(result(sweep.nexts[k])).array;
      Result& stack = progress.stacks[k];
      stack.faulty = stack.faulty || faulty;
      if (stack.faulty || !wanted_[index_of(sweep.results[k])]) continue;
      for_each_in_slice(stack.array, sweep.axis, position, next,
                        [&](int64_t to, int64_t from) { stack.array.copy(to, next, from); });
    }
    ++progress.steps;
  }

  bool any_faulty(std::span<const NodeId> nodes) {
    return std::any_of(nodes.begin(), nodes.end(), [&](NodeId id) { return result(id).faulty; });
  }

  const Graph& graph_;
  DimValues dims_;
  std::span<std::byte* const> slots_;
  const std::shared_ptr<Allocator>& allocator_;
  const std::atomic<bool>& cancel_;
  std::vector<bool> wanted_;
  Lifetimes lifetimes_;
  std::vector<Result> results_;
  std::vector<Progress> progress_;
  std::vector<std::vector<NodeId>> bodies_;
  std::vector<NodeId> pending_;  // each waits for those after it
  std::optional<Error> fault_;
  NodeId faulted_{};
};

}  // namespace

void run(const Graph& graph, DimValues dims, std::span<std::byte* const> slots,
         const std::shared_ptr<Allocator>& allocator, const std::atomic<bool>& cancel) {
  Evaluator evaluator(graph, dims, slots, allocator, cancel,
                      std::vector<bool>(graph.nodes.size(), true));
  evaluator.evaluate_all();
  for (size_t k = 0; k < graph.outputs.size(); ++k) {
    evaluator.write(graph.outputs[k].node, slots[output_slot(graph, k)]);
  }
  for (size_t k = 0; k < graph.declarations.size(); ++k) {
    const std::optional<NodeId>& update = graph.declarations[k].update;
    if (update) evaluator.write(*update, slots[next_slot(graph, k)]);
  }
}

void check_faults(const Graph& graph, DimValues dims, std::span<std::byte* const> slots,
                  const std::shared_ptr<Allocator>& allocator, const std::atomic<bool>& cancel) {
  Evaluator(graph, dims, slots, allocator, cancel, deciding_nodes(graph)).evaluate_all();
}

}  // namespace weft::reference
