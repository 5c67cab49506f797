#include "cuda/body.hpp"

#include <cmath>

#include "cuda/spelling.hpp"

namespace weft::cuda {

using micro::Code;
using micro::Value;

Body::Body(KernelWriter& writer, const tape::Kernel& kernel, std::span<const Port> ports,
           Packing packing, Extents box)
    : writer_(writer),
      code_(writer.code),
      kernel_(kernel),
      ports_(ports),
      packing_(packing),
      box_(std::move(box)),
      extent_(packing.axis < 0 ? 1 : box_[packing.axis]),
      varying_(varying_ops(kernel, ports, packing.axis)) {
  for (const int64_t each : box_) writer.reach(static_cast<double>(each));
  for (const micro::Op& op : kernel.ops) {
    if (!has_port(op.code)) continue;
    const tape::Affine& at = ports[op.port].at;
    double reach = std::abs(static_cast<double>(at.offset) + static_cast<double>(op.immediate));
    for (size_t axis = 0; axis < box_.size(); ++axis) {
      reach += std::abs(static_cast<double>(at.steps[axis]) * static_cast<double>(box_[axis] - 1));
    }
    writer.reach(reach);
  }
}

std::string Body::count() const {
  if (extent_ % packing_.width == 0) return cat(packing_.width);
  return cat("(int)minimum((Index)", packing_.width, ", (Index)", extent_, " - ",
             coordinate(packing_.axis), ')');
}

std::string Body::pack_call(std::string_view function, const Port& port) {
  const bool proven = proven_alignment(port, packing_) == packing_.width;
  return cat(function, '<', packing_.width, proven ? ", true>(" : ", false>(", port.pointer, " + (",
             spelled(port.at), "), ");
}

std::string Body::load_pack(const Port& port) {
  return cat(pack_call("load_pack", port), count(), ')');
}

Transfer Body::transfer(const micro::Op& op) const {
  if (!has_port(op.code)) return Transfer::single;
  const Port& port = ports_[op.port];
  const bool in_memory = op.code == Code::load ? port.held.empty() : !port.pointer.empty();
  return in_memory ? transfer_of(op, port, packing_, varying_) : Transfer::single;
}

// The taps of a stencil share these. A mask may leave an element unused, but never unloaded.
std::string Body::aligned_pack(const Port& port, int64_t offset) {
  tape::Affine at = port.at;
  at.offset = offset;
  const int64_t width = packing_.width;
  tape::Box packs = tape::whole_box(box_);
  packs[packing_.axis].hi = tape::round_up(extent_, width) - 1;
  const std::string load =
      Interval{0, port.size - 1}.contains(at.range(packs))
          ? cat("load_pack<", width, ", true>(", port.pointer, " + (", spelled(at), "), ", width,
                ')')
          : cat("load_inside<", width, ", ", port.size, ">(", port.pointer, ", ", spelled(at), ')');
  const auto [found, fresh] =
      aligned_packs_.try_emplace(load, cat("aligned", aligned_packs_.size()));
  if (fresh) code_.line("const auto ", found->second, " = ", load, ';');
  return found->second;
}

void Body::start_pack(const micro::Op& op) {
  writer_.library().need(packs_section);
  const Port& port = ports_[op.port];
  const int64_t width = packing_.width;
  if (op.code == Code::load && transfer(op) == Transfer::proven) {
    const int64_t start = floor_div(port.at.offset, width) * width;
    const int64_t shift = port.at.offset - start;
    const std::string low = aligned_pack(port, start);
    const std::string element = cat(".at[(p + ", shift, ") % ", width, ']');
    elements_[op.port] = shift == 0 ? low + ".at[p]"
                                    : cat("(p < ", width - shift, " ? ", low, element, " : ",
                                          aligned_pack(port, start + width), element, ')');
    return;
  }
  const std::string type = cat("Pack<", spelled(port.dtype), ", ", width, '>');
  const std::string mask = operand(op, 0);
  code_.line(type, " pack", op.port, " = ",
             op.code == Code::store ? "{}"
             : mask.empty()         ? load_pack(port)
                                    : cat(mask, " ? ", load_pack(port), " : ", type, "{}"),
             ';');
  elements_[op.port] = cat("pack", op.port, ".at[p]");
}

void Body::write_invariants() {
  for (size_t i = 0; i < kernel_.ops.size(); ++i) {
    if (!varying_[i]) write_op(i);
  }
}

void Body::open_points() {
  if (packing_.axis >= 0) code_.open_unrolled("p", packing_.width);
  if (extent_ % packing_.width == 0) return;
  code_.line("if (", coordinate(packing_.axis), " + p >= ", extent_, ") continue;");
}

void Body::close_points() {
  if (packing_.axis >= 0) code_.close();
}

void Body::write_serial_folds() {
  open_points();
  for (const micro::Op& op : kernel_.ops) {
    if (op.code != Code::fold) continue;
    const Port& port = ports_[op.port];
    code_.line(port.pointer, '[', place_of(op), "] = ", narrowed(port.dtype, port.held), ';');
  }
  close_points();
}

void Body::write_pack() {
  for (const micro::Op& op : kernel_.ops) {
    if (transfer(op) != Transfer::single) start_pack(op);
  }
  open_points();
  for (const bool carries : {false, true}) {  // a `next` may stand before the `carry` of its port
    for (size_t i = 0; i < kernel_.ops.size(); ++i) {
      if (varying_[i] && (kernel_.ops[i].code == Code::next) == carries) write_op(i);
    }
  }
  close_points();
  for (const micro::Op& op : kernel_.ops) {
    if (op.code != Code::store || transfer(op) == Transfer::single) continue;
    code_.line(pack_call("store_pack", ports_[op.port]), "pack", op.port, ", ", count(), ");");
  }
}

std::string Body::operand(const micro::Op& op, size_t which) const {
  if (op.operands[which] == Value::none) return "";
  const uint32_t index = index_of(op.operands[which]);
  const micro::Op& source = kernel_.ops[index];
  return source.code == Code::constant ? literal(source.type, source.immediate) : cat('v', index);
}

std::string Body::place_of(const micro::Op& op) const {
  const Port& port = ports_[op.port];
  tape::Affine at = port.at;
  at.offset += op.immediate;
  const int64_t step = packing_.width == 1 ? 0 : packing_.step(port);
  return spelled(at) + (step == 0 ? "" : step == 1 ? " + p" : cat(" + (Index)p * ", step));
}

void Body::write_op(size_t index) {
  const micro::Op& op = kernel_.ops[index];
  if (has_effect(op.code)) {
    write_effect(op);
  } else if (op.code != Code::constant) {
    code_.line("const ", spelled(op.type), " v", index, " = ", value_of(op), ';');
  }
}

std::string Body::value_of(const micro::Op& op) {
  const Operands operands{operand(op, 0), operand(op, 1), operand(op, 2)};
  if (!has_port(op.code)) {
    return writer_.library().expression(op, kernel_.ops[index_of(op.operands[0])].type, operands);
  }
  const Port& port = ports_[op.port];
  if (op.code == Code::coordinate) return place_of(op);
  if (op.code == Code::carry) return cat("first ? ", operands[0], " : ", port.held);

  const bool gathers = op.code == Code::gather;
  const std::string choice = gathers ? cat(" + (Index)", operands[0], " * ", port.choice) : "";
  const std::string value =
      widened(port.dtype, elements_.contains(op.port) ? elements_[op.port]
                          : port.held.empty() ? cat(port.pointer, '[', place_of(op), choice, ']')
                                              : port.held);
  const std::string& mask = operands[gathers ? 1 : 0];
  return mask.empty() ? value : cat(mask, " ? ", value, " : ", literal(op.type, 0));
}

void Body::write_effect(const micro::Op& op) {
  const Port& port = ports_[op.port];
  const std::string value = operand(op, 0);
  if (op.code == Code::raise) {
    code_.line("if (", value, ") ", port.pointer, '[', port.at.offset, "] = 1;");
  } else if (op.code == Code::next || port.collects) {
    code_.line(port.held, " = ", value, ';');
  } else if (op.code == Code::fold) {
    code_.line(port.held, " = ", combiner(static_cast<micro::Fold>(op.detail)), '(', port.held,
               ", ", value, ");");
  } else {
    const std::string element = narrowed(port.dtype, value);
    if (!port.held.empty()) code_.line(port.held, " = ", element, ';');
    if (elements_.contains(op.port)) {
      code_.line(elements_[op.port], " = ", element, ';');
    } else if (!port.pointer.empty()) {
      code_.line(port.condition.empty() ? "" : cat("if (", port.condition, ") "), port.pointer, '[',
                 place_of(op), "] = ", element, ';');
    }
  }
}

void bind_to_memory(KernelWriter& writer, const tape::Kernel& kernel, std::span<Port> ports) {
  for (size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].buffer == tape::BufferId::none || !ports[i].held.empty()) continue;
    ports[i].pointer = writer.pointer(ports[i].buffer, kernel.accesses[i].writes);
  }
}

std::string repeated(const std::string& item, int64_t count) {
  std::string items;
  for (int64_t i = 0; i < count; ++i) add_item(items, item);
  return cat('{', items, '}');
}

}  // namespace weft::cuda
