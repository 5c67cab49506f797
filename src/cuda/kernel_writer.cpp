#include "cuda/kernel_writer.hpp"

#include <algorithm>

#include "cuda/spelling.hpp"

namespace weft::cuda {
namespace {

using namespace tape;

constexpr int64_t spread_block = 256;
constexpr int64_t workspace_alignment = 64;
constexpr size_t most_arguments = 4095;  // 32764 bytes of pointers
// Past these, the buffers of the workspace share one pointer, and so are not restricted.
constexpr size_t most_own_arguments = 256;
// Leaves room for an index to run past its end by a block's worth of work.
constexpr double most_narrow_index = INT32_MAX - (1 << 20);

std::string buffer_name(const Tape& tape, BufferId id) {
  return emitting::plain_word(cat('t', static_cast<size_t>(id),
                                  tape.buffers[id].label.empty() ? "" : "_",
                                  tape.buffers[id].label));
}

}  // namespace

Assembly::Assembly(Module& module, Tape& tape)
    : module(module), tape(tape), loop_guards(tape.loops.size(), BufferId::none) {
  for (const Group& group : tape.groups) {
    const LoopId id = group.root().closes;
    if (id == LoopId::none) continue;
    loop_guards[id] = group.root().when.guard;
    for (const Loop::Slice& slice : tape.loops[id].slices) cursor_loops[slice.current] = id;
    for (const Loop::Carry& carry : tape.loops[id].carries)
      cursor_loops[carry.current] = cursor_loops[carry.next] = id;
  }
}

BufferId Assembly::add_workspace(DType dtype, int64_t count, std::string label) {
  const int64_t bytes = count * byte_size(dtype);
  const int64_t offset = module.workspace_bytes - tape.fixed_bytes;
  module.workspace_bytes += round_up(bytes, workspace_alignment);
  return tape.buffers.add({.dtype = dtype,
                           .extents = {count},
                           .dense = true,
                           .label = std::move(label),
                           .strides = {1},
                           .offset = offset,
                           .bytes = bytes});
}

KernelWriter::KernelWriter(Assembly& assembly, std::string_view kind, Schedule when)
    : assembly_(assembly) {
  launch.kind = kind;
  if (assembly.checks_ranges) {
    prologue_.line("if (", status(), '[', range_byte, "]) return;");
  }
  // A loop that is skipped leaves the guards inside it unset, so the outermost comes first.
  std::vector<BufferId> guards{when.guard};
  for (LoopId loop = when.loop; loop != LoopId::none; loop = tape().loops[loop].parent) {
    if (assembly.loop_guards[loop] != guards.back()) guards.push_back(assembly.loop_guards[loop]);
  }
  for (auto guard = guards.rbegin(); guard != guards.rend(); ++guard) {
    if (*guard != BufferId::none) prologue_.line("if (!*", pointer(*guard), ") return;");
  }
}

std::string KernelWriter::argument(Argument wanted, bool writes) {
  const auto [found, fresh] = arguments_.try_emplace(wanted.name, launch.arguments.size());
  if (fresh) launch.arguments.push_back(std::move(wanted));
  Argument& known = launch.arguments[found->second];
  (writes ? known.written : known.read) = true;
  return known.name;
}

std::string KernelWriter::status(bool writes) {
  return argument({Argument::Kind::status, "status", DType::u8}, writes);
}

std::string KernelWriter::local(BufferId id, bool writes, const std::string& value) {
  std::string name = buffer_name(tape(), id) + (writes ? "_out" : "");
  if (locals_.insert(name).second) {
    prologue_.line(writes ? "" : "const ", spelled(tape().buffers[id].dtype), "* const ", name,
                   " = ", value, ';');
  }
  return name;
}

std::string KernelWriter::pointer(BufferId id, bool writes) {
  const Buffer& buffer = tape().buffers[id];
  Module& module = assembly_.module;
  reach(static_cast<double>(buffer.bytes) / byte_size(buffer.dtype));
  switch (buffer.storage) {
    case Storage::slot: {
      const auto array = std::partition_point(
          module.arrays.begin(), module.arrays.end(),
          [&](const emitting::HostArray& each) { return each.slot < buffer.slot; });
      return argument({Argument::Kind::array, array->identifier, buffer.dtype}, writes);
    }
    case Storage::constant: {
      const std::string name = cat(settings().name, "_constant", static_cast<size_t>(id));
      if (assembly_.constants.insert(id).second) {
        module.constants += array_definition(name, *buffer.data.bytes, byte_size(buffer.dtype));
      }
      return local(id, false, cat("(const ", spelled(buffer.dtype), "*)", name));
    }
    case Storage::cursor: return local(id, writes, cursor(id, writes));
    case Storage::status: return status(writes);
    default: return in_workspace(id, writes);
  }
}

std::string KernelWriter::in_workspace(BufferId id, bool writes) {
  const Buffer& buffer = tape().buffers[id];
  ensure(buffer.storage != Storage::scratch, "what stays inside a kernel has no pointer");
  const int64_t place = (buffer.storage == Storage::fixed ? 0 : tape().fixed_bytes) + buffer.offset;
  std::string name = buffer_name(tape(), id);
  if (arguments_.size() < most_own_arguments || arguments_.contains(name))
    return argument({Argument::Kind::workspace, std::move(name), buffer.dtype, place}, writes);
  const std::string start =
      argument({Argument::Kind::workspace, "whole_workspace", DType::u8}, writes);
  return local(
      id, writes,
      cat('(', writes ? "" : "const ", spelled(buffer.dtype), "*)(", start, " + ", place, ')'));
}

// Where a cursor points at the present step of its loop.
std::string KernelWriter::cursor(BufferId id, bool writes) {
  const Buffer& buffer = tape().buffers[id];
  const LoopId number = assembly_.cursor_loops.at(id);
  const Loop& loop = tape().loops[number];
  const std::string step = cat("step", static_cast<size_t>(number));
  auto row = [&](BufferId rows, const std::string& done) {
    argument({Argument::Kind::step, step, DType::i64, static_cast<int64_t>(number)}, false);
    return cat(pointer(rows, writes), " + ",
               loop.reverse ? cat('(', loop.length - 1, " - ", done, ')') : done, " * ",
               buffer.bytes / byte_size(buffer.dtype));
  };
  for (const Loop::Slice& slice : loop.slices) {
    if (slice.current == id) return row(slice.rows, step);
  }
  for (const Loop::Carry& carry : loop.carries) {
    if (carry.next == id) return row(carry.rows, step);
    if (carry.current != id) continue;
    const std::string init = pointer(carry.init);
    return cat(step, " == 0 ? ", init, " : ", row(carry.rows, cat('(', step, " - 1)")));
  }
  internal_error("a cursor belongs to a loop");
}

void KernelWriter::reach(double magnitude) { reach_ = std::max(reach_, magnitude); }

void KernelWriter::unflatten(std::string_view number, std::span<const Digit> digits) {
  int64_t below = 1;
  for (const Digit& digit : digits) below *= digit.count;
  const int64_t all = below;
  reach(static_cast<double>(all));
  for (const Digit& digit : digits) {
    const bool slowest = below == all;
    below /= digit.count;
    reach(static_cast<double>(digit.count * digit.scale));
    const std::string value =
        cat(number, below == 1 ? "" : cat(" / ", below), slowest ? "" : cat(" % ", digit.count),
            digit.scale == 1 ? "" : cat(" * ", digit.scale));
    code.line("[[maybe_unused]] const Index ", digit.name, " = ", digit.count == 1 ? "0" : value,
              ';');
  }
}

void KernelWriter::spread(std::span<const Digit> digits) {
  int64_t threads = 1;
  for (const Digit& digit : digits) threads *= digit.count;
  launch.block = std::min(spread_block, round_up(threads, warp_size));
  launch.grid = ceil_div(threads, launch.block);
  code.line("const Count thread = (Count)blockIdx.x * ", launch.block, " + threadIdx.x;");
  if (threads % launch.block != 0) code.line("if (thread >= ", threads, ") return;");
  unflatten("thread", digits);
}

Launch KernelWriter::finish(std::string summary) {
  if (launch.grid > INT32_MAX) {
    fail(ErrorCode::unsupported, {}, "a CUDA grid has at most ", INT32_MAX,
         " blocks, and this needs ", launch.grid, ": ", summary);
  }
  if (launch.arguments.size() > most_arguments) {
    fail(ErrorCode::unsupported, {}, "a CUDA kernel takes at most ", most_arguments,
         " arrays, and this needs ", launch.arguments.size(), ": ", summary);
  }
  launch.kernel = cat(settings().name, '_', assembly_.kernel_count++, '_', launch.kind);
  launch.summary = std::move(summary);
  launch.wide = settings().wide || reach_ > most_narrow_index;
  std::string parameters;
  for (const Argument& argument : launch.arguments) {
    // A compiler may move what is restricted across a barrier.
    const bool alone = argument.read != argument.written && argument.kind != Argument::Kind::status;
    const std::string type = argument.kind == Argument::Kind::step
                                 ? "i64 "
                                 : cat(argument.written ? "" : "const ", spelled(argument.dtype),
                                       alone ? "* __restrict__ " : "* ");
    add_item(parameters, cat("\n    ", type, argument.name), ",");
  }
  launch.definition =
      cat("// ", launch.summary, "\nextern \"C\" __global__ void __launch_bounds__(", launch.block,
          ") ", launch.kernel, '(', parameters,
          ") {\n  using Index [[maybe_unused]] = ", launch.wide ? "i64" : "int",
          ";\n  using Count = ", launch.wide ? "u64" : "unsigned", ";\n", prologue_.text(),
          code.text(), "}\n");
  return std::move(launch);
}

std::string box_text(std::span<const int64_t> extents) {
  std::string text;
  for (const int64_t extent : extents) add_item(text, cat(extent), " x ");
  return text.empty() ? "1" : text;
}

}  // namespace weft::cuda
