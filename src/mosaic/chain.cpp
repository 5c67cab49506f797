#include "mosaic/chain.hpp"

#include <algorithm>
#include <map>

#include "base/place.hpp"
#include "mosaic/rows.hpp"
#include "mosaic/scatter.hpp"
#include "mosaic/tile.hpp"

namespace weft::mosaic {
namespace {

using tape::BufferId;
using tape::LoopId;
using tape::Storage;

// A step of a grid for each shorter row would take longer than XLA's own gather.
constexpr int64_t shortest_row = 64;

std::string summary_of(const Plan& plan) {
  std::string work;
  for (const Member& member : plan.members) {
    const tape::Kernel& kernel = member.kernel();
    const std::string_view kind = kernel.kind == tape::KernelKind::contraction ? "matmul"
                                  : kernel.scan                                ? "scan"
                                  : kernel.fold                                ? "fold"
                                                                               : "map";
    Layout axes;
    for (int axis = 0; axis < std::ssize(member.space); ++axis) axes.push_back(axis);
    const Extents tile = plan.shape(member, axes);
    work += cat(work.empty() ? "" : "; ", kind, ' ', list_text(member.space),
                tile == member.space ? "" : cat(" by ", list_text(tile)));
  }
  return work;
}

class ChainWriter {
 public:
  ChainWriter(const emitting::Request& request, const Settings& settings)
      : request_(request),
        settings_(settings),
        steps_(lower(request, settings.chip)),
        tensors_(steps_.buffers.size()) {
    for (Group& group : form_groups(steps_, settings.vmem_budget, request.fuse))
      bodies_[group.last->kernel.when.loop].push_back(std::move(group));
    for (const BufferId id : steps_.buffers.ids()) {
      if (steps_.buffers[id].storage == Storage::slot)
        slots_.try_emplace(steps_.buffers[id].slot, id);
    }
  }

  Chain run() {
    for (emitting::HostArray& array : emitting::host_arrays(request_.graph, request_.dims)) {
      const bool given = array.slot < next_slot(request_.graph, 0);
      (given ? chain_.arguments : chain_.results).push_back(std::move(array));
    }
    declare_sources();
    write_groups(LoopId::none);
    Tensors results;
    for (const emitting::HostArray& array : chain_.results) results.push_back(result(array));
    if (fault_) results.push_back(hlo_.convert(*fault_, DType::boolean));
    chain_.may_fault = fault_.has_value();
    chain_.module = hlo_.finish(results);
    return std::move(chain_);
  }

 private:
  // ---- The host's arrays

  Tensor held(Tensor x) {
    if (x.dtype == DType::i64) x = hlo_.clamp(x, full_range(DType::i32));
    return hlo_.convert(x, held_dtype(x.dtype));
  }

  // Ahead of any loop, so that every body sees them.
  void declare_sources() {
    Tensors arguments;
    size_t updates = 0;  // they lead the results, in the same order
    for (const emitting::HostArray& array : chain_.arguments) {
      std::optional<size_t> next;
      if (request_.graph.declarations[arguments.size()].update) next = updates++;
      arguments.push_back(hlo_.argument({array.dtype, array.extents}, next));
    }
    for (const Step& step : steps_.steps) {
      for (const tape::Access& access : step.kernel.accesses) {
        if (access.buffer == BufferId::none || tensors_[access.buffer]) continue;
        const tape::Buffer& buffer = steps_.buffers[access.buffer];
        if (buffer.storage == Storage::status) fault_ = hlo_.filled(DType::i32, {}, 0);
        if (buffer.storage == Storage::constant) {
          set(access.buffer, held(hlo_.constant(buffer.dtype, buffer.extents, *buffer.data.bytes)));
        } else if (buffer.storage == Storage::slot && buffer.slot < arguments.size()) {
          set(access.buffer, held(arguments[buffer.slot]));
        }
      }
    }
  }

  Tensor result(const emitting::HostArray& array) {
    if (array.bytes() == 0) return hlo_.filled(array.dtype, array.extents, 0);
    return hlo_.convert(reshaped(get(slots_.at(array.slot)), array.extents), array.dtype);
  }

  // ---- Buffers

  // Zeros, for a buffer that is about to be written in pieces.
  Tensor get(BufferId id) {
    const tape::Buffer& buffer = steps_.buffers[id];
    const std::optional<Tensor>& known = tensors_[id];
    return known ? *known : hlo_.filled(held_dtype(buffer.dtype), buffer.extents, 0);
  }

  void set(BufferId id, const Tensor& x) { tensors_[id] = reshaped(x, steps_.buffers[id].extents); }

  Tensors scalars(const Extents& numbers) {
    Tensors tensors;
    for (const int64_t number : numbers) tensors.push_back(hlo_.filled(DType::i32, {}, number));
    return tensors;
  }

  void receive(const Array& array, Tensor x) {
    const BufferId id = array.view.buffer;
    const tape::Buffer& buffer = steps_.buffers[id];
    if (buffer.storage == Storage::status && fault_) {
      fault_ = hlo_.apply("maximum", *fault_, hlo_.largest(x));
      return;
    }
    x = hlo_.convert(x, held_dtype(buffer.dtype));
    std::erase(x.shape, 1);
    x = reshaped(hlo_.transpose(x, array.order), array.piece);
    set(id, array.piece == buffer.extents ? x : hlo_.update(get(id), scalars(array.starts), x));
  }

  // ---- Kernels

  // The operands are reshaped to what the kernel declares.
  Tensors call(const Step& step, std::string summary, Tensors operands,
               FunctionRef<void(Builder&)> write) {
    std::string label;
    for (const tape::Access& access : step.kernel.accesses) {
      if (access.writes && label.empty()) label = steps_.buffers[access.buffer].label;
    }
    Builder builder(emitting::plain_word(cat("kernel_", chain_.kernels.size(), '_',
                                             label.empty() ? "check" : label)),
                    settings_.chip);
    builder.set_vmem_budget(settings_.vmem_budget);
    try {
      write(builder);
      chain_.kernels.push_back(builder.finish());
    } catch (Error& error) {
      error.position = step.position;
      throw;
    }
    chain_.summaries.push_back(std::move(summary));
    const Kernel& kernel = chain_.kernels.back();
    for (size_t i = 0; i < operands.size(); ++i) operands[i].shape = kernel.operands[i].shape;
    return hlo_.call(kernel, operands);
  }

  void count_workspace(const View& view) {
    if (steps_.buffers[view.buffer].storage == Storage::slot) return;
    chain_.workspace_bytes += element_count(view.shape) * byte_size(view.dtype);
  }

  void write_tiled(const Step& last, const Plan& plan) {
    Tensors operands;
    std::vector<const Array*> written;
    for (const Window& window : windows_of(plan)) {
      const Array& array = plan.arrays[window.array];
      if (array.written) {
        written.push_back(&array);
        count_workspace(array.view);
      } else {
        operands.push_back(prepare(hlo_, get(array.view.buffer), array.view));
      }
    }
    const Tensors results = call(last, summary_of(plan), operands, [&](Builder& builder) {
      write_kernel(builder, plan, steps_, settings_.fast);
    });
    for (size_t i = 0; i < results.size(); ++i) receive(*written[i], results[i]);
  }

  void gather_rows(const Step& step, const Gather& gather) {
    Tensor table = prepare(hlo_, get(gather.table.buffer), gather.table);
    Tensor index = hlo_.clamp(get(gather.index), {0, table.shape[0] - 1});
    if (gather.shared > 0) {
      const auto first = table.shape.begin() + 1;
      const auto stop = first + static_cast<ptrdiff_t>(gather.shared);
      const int64_t stride = element_count({first, stop});
      table.shape.erase(first, stop);
      table.shape[0] *= stride;
      if (table.shape[0] > INT32_MAX) {
        fail(ErrorCode::unsupported, step.position, "this table is too large for a TPU's indices");
      }
      index = hlo_.apply("multiply", index, hlo_.filled(DType::i32, index.shape, stride));
      index = hlo_.apply("add", index, hlo_.positions(index.shape, gather.within, 0));
    }
    count_workspace({gather.result, table.dtype, steps_.buffers[gather.result].extents});
    const int64_t count = element_count(index.shape);
    const ArrayType type{table.dtype, table.shape};
    if (element_count(table.shape) / table.shape[0] < shortest_row ||
        !can_move_rows(count, type, settings_.vmem_budget)) {
      set(gather.result, hlo_.take(table, 0, index));
      return;
    }
    const Tensors rows = call(step, cat("gather of ", count, " rows"), {index, table},
                              [&](Builder& builder) { write_gather(builder, count, type); });
    set(gather.result, rows[0]);
  }

  void scatter_rows(const Step& step) {
    const std::vector<tape::Access>& accesses = step.kernel.accesses;
    const bool adds = step.kernel.kind == tape::KernelKind::segment_sum;
    auto widened = [&](size_t access) {
      const Tensor x = get(accesses[access].buffer);
      return hlo_.convert(x, wide_dtype(x.dtype));
    };
    Tensors operands{widened(1), widened(adds ? 0 : 2)};
    if (!adds) operands.push_back(widened(0));
    const tape::Buffer& result = steps_.buffers[accesses.back().buffer];
    const int64_t rows = step.kernel.row_count;
    const Scatter scatter{held_dtype(result.dtype), element_count(operands[0].shape), rows,
                          element_count(result.extents) / rows, adds};
    count_workspace({accesses.back().buffer, scatter.dtype, result.extents});
    const Tensors table =
        call(step, cat(adds ? "sum of " : "put of ", scatter.count, " rows into ", rows), operands,
             [&](Builder& builder) { write_scatter(builder, scatter, settings_.vmem_budget); });
    set(accesses.back().buffer, hlo_.convert(table[0], scatter.dtype));
  }

  void put_rows(const Step& step) {
    auto buffer = [&](size_t access) { return step.kernel.accesses[access].buffer; };
    const Tensor index = hlo_.convert(get(buffer(1)), DType::i32);
    const int64_t count = element_count(index.shape);
    const ArrayType type{get(buffer(0)).dtype, steps_.buffers[buffer(3)].extents};
    if (!can_move_rows(count, type, settings_.vmem_budget)) {
      scatter_rows(step);
      return;
    }
    count_workspace({buffer(3), type.dtype, type.shape});
    const Tensors table =
        call(step, cat("put of ", count, " rows"), {index, get(buffer(2)), get(buffer(0))},
             [&](Builder& builder) { write_put(builder, count, type); });
    set(buffer(3), table[0]);
  }

  // ---- Sweeps that are more than elementwise

  // One step. What is carried is each carry's rows, then its value if it has one, then the fault.
  Tensors write_step(LoopId id, const Tensor& step, const Tensors& carried) {
    const tape::Loop& loop = steps_.loops[id];
    const Tensor row =
        loop.reverse ? hlo_.apply("subtract", scalars({loop.length - 1})[0], step) : step;
    auto at_row = [&](const Tensor& rows) {
      Tensors starts = scalars(Extents(rows.shape.size(), 0));
      starts[0] = row;
      return starts;
    };
    auto stacked = [&](BufferId cursor, int64_t count) {
      Extents shape = steps_.buffers[cursor].extents;
      shape.insert(shape.begin(), count);
      return shape;
    };
    for (const tape::Loop::Slice& slice : loop.slices) {
      const Tensor rows = reshaped(get(slice.rows), stacked(slice.current, loop.length));
      set(slice.current, hlo_.part(rows, at_row(rows), stacked(slice.current, 1)));
    }
    auto value = carried.begin() + std::ssize(loop.carries);
    for (const tape::Loop::Carry& carry : loop.carries) {
      if (carry.current != BufferId::none) set(carry.current, *value++);
    }
    if (fault_) fault_ = carried.back();
    write_groups(id);

    Tensors next;
    for (const tape::Loop::Carry& carry : loop.carries) {
      const Tensor& rows = carried[next.size()];
      Extents one = rows.shape;
      one[0] = 1;
      next.push_back(hlo_.update(rows, at_row(rows), reshaped(get(carry.next), one)));
    }
    for (const tape::Loop::Carry& carry : loop.carries) {
      if (carry.current == BufferId::none) continue;
      next.push_back(reshaped(get(carry.next), carried[next.size()].shape));
    }
    if (fault_) next.push_back(*fault_);
    return next;
  }

  void write_loop(LoopId id) {
    const tape::Loop& loop = steps_.loops[id];
    Tensors inits;
    for (const tape::Loop::Carry& carry : loop.carries) inits.push_back(get(carry.rows));
    for (const tape::Loop::Carry& carry : loop.carries) {
      if (carry.current == BufferId::none) continue;
      inits.push_back(reshaped(get(carry.init), steps_.buffers[carry.current].extents));
    }
    if (fault_) inits.push_back(*fault_);
    const Tensors results = hlo_.loop(
        loop.length, inits,
        [&](const Tensor& step, const Tensors& carried) { return write_step(id, step, carried); });
    for (size_t i = 0; i < loop.carries.size(); ++i) set(loop.carries[i].rows, results[i]);
    if (fault_) fault_ = results.back();
  }

  void write_groups(LoopId loop) {
    for (const Group& group : bodies_[loop]) {
      const Step& last = *group.last;
      if (group.plan) {
        write_tiled(last, *group.plan);
      } else if (last.gather) {
        gather_rows(last, *last.gather);
      } else if (last.kernel.kind == tape::KernelKind::put) {
        put_rows(last);
      } else if (last.kernel.kind == tape::KernelKind::segment_sum) {
        scatter_rows(last);
      } else {
        write_loop(last.kernel.closes);
      }
    }
  }

  const emitting::Request& request_;
  const Settings& settings_;
  Steps steps_;
  std::map<LoopId, std::vector<Group>> bodies_;  // and at `none`, what is in no loop
  std::map<size_t, BufferId> slots_;
  Table<BufferId, std::optional<Tensor>> tensors_;
  std::optional<Tensor> fault_;  // an i32 scalar
  Hlo hlo_;
  Chain chain_;
};

}  // namespace

Chain write_chain(const emitting::Request& request, const Settings& settings) {
  return ChainWriter(request, settings).run();
}

}  // namespace weft::mosaic
