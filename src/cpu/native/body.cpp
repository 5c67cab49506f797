#include "cpu/native/body.hpp"

#include <algorithm>

#include "base/memory.hpp"

namespace weft::native {

using namespace micro;

Body::Body(Vectors& vectors, Cursor& cursor, Folds& folds, const Routine& routine,
           const Layout& layout)
    : vectors_(vectors),
      halved_(vectors.listing, std::min(vectors.lanes, vectors.evex ? 8 : 4)),
      narrow_(vectors, std::max(layout.narrowing.bytes, 1)),
      listing_(vectors.listing),
      cursor_(cursor),
      folds_(folds),
      interleaver_(vectors, routine),
      realigner_(vectors, cursor, routine, layout),
      lookups_(vectors.listing, routine, layout),
      routine_(routine),
      layout_(layout),
      slots_(std::max(layout.copies, layout.unrolled)),
      values_(routine.ops.size() * slots_),
      narrow_values_(layout.narrowing.choices.size() * slots_) {}

void Body::hoist(std::span<const uint32_t> order, const Group& group) {
  cursor_.set_column(cursor_.column());
  interleaver_.restart();
  realigner_.restart();
  lookups_.restart();
  origins_.clear();
  first_slot_ = layout_.unrolled != 0 ? group.first : 0;
  for (const uint32_t index : order) run(index, group);
}

void Body::run_inner(const Group& group) {
  hoist({}, group);
  for (const Prefetch& hint : routine_.prefetches) prefetch(hint, group);
  const bool narrows = layout_.narrowing.bytes != 0 && group.count % layout_.narrowing.parts() == 0;
  for (const uint32_t index : layout_.inner) {
    narrows ? run_in_both_widths(index, group) : run(index, group);
  }
  // Every carry has been read by now.
  for (const uint32_t index : layout_.nexts) run(index, group);
}

void Body::prefetch(const Prefetch& hint, const Group& group) {
  const Port& port = routine_.ports[hint.port];
  const Op load{.code = Code::load, .port = hint.port, .immediate = hint.immediate};
  const int64_t step_bytes = port.step * byte_size(port.dtype);
  const int64_t vector_bytes = vectors_.lanes * step_bytes;
  const int64_t start = group.first * vector_bytes;
  const int64_t gap = std::max<int64_t>(cache_line, step_bytes);  // no line between lanes is wanted
  for (int64_t at = (start + gap - 1) / gap * gap; at < start + group.count * vector_bytes;
       at += gap) {
    const Memory memory = listing_.displaced(place(load, group, 0).memory, at - start);
    listing_.emit({.mnemonic = Mnemonic::prefetcht0, .memory = memory});
  }
}

Reg Body::operand(const Op& op, int which, int copy) {
  return op.operands[which] == Value::none ? Reg{} : value(index_of(op.operands[which]), copy);
}

// Whether the only user of a value, in the same block, may take its instruction over.
bool Body::is_absorbed(uint32_t index) const {
  const Layout::Facts& facts = layout_.facts[index];
  if (facts.uses != 1 || !facts.by_column || facts.hoisted) return false;
  const Code code = routine_.ops[index].code;
  const Op& user = routine_.ops[facts.user];
  return code == Code::load || (code == Code::negate && user.code == Code::fma) ||
         (user.code == Code::select && user.operands[1] == Value{index} && !has_port(code));
}

void Body::run(uint32_t index, const Group& group) {
  const Op& op = routine_.ops[index];
  if (layout_.facts[index].by_column) {
    for (int copy = 0; copy < group.count; ++copy) {
      const size_t earlier = listing_.virtuals.size();
      const Reg result = value(index, copy) = evaluate(vectors_, index, group, copy);
      // An operation may give back one of its operands, which has other users.
      if (is_absorbed(index) && static_cast<size_t>(result.id) >= earlier) listing_.defer(result);
    }
    return;
  }
  const bool from_wide = !has_port(op.code) && op.operands[0] != Value::none &&
                         is_wide(routine_.ops[index_of(op.operands[0])].type);
  Reg result = evaluate(is_wide(op.type) || from_wide ? halved_ : vectors_, index, {}, 0);
  if (from_wide && !is_wide(op.type) && halved_.lanes < vectors_.lanes) {
    result = vectors_.spread(op.type, result);
  }
  std::fill_n(&value(index, 0), slots_ - first_slot_, result);
  if (layout_.narrowing.bytes == 0 || !layout_.narrowing.choices[index].wanted_narrow) return;
  std::fill_n(&narrow_value(index, 0), slots_ - first_slot_,
              narrow_.from_uniform(op.type, layout_.narrowing.choices[index].range, result));
}

void Body::run_in_both_widths(uint32_t index, const Group& group) {
  const Op& op = routine_.ops[index];
  const Narrowing::Choice& choice = layout_.narrowing.choices[index];
  const int parts = layout_.narrowing.parts();
  const bool narrow = choice.form != Narrowing::Form::usual;
  const bool usual = narrow ? op.code == Code::load && choice.wanted_usual
                            : choice.wanted_usual || choice.wanted_narrow || has_effect(op.code);
  if (usual) run(index, group);
  for (int copy = 0; copy < group.count; copy += parts) {
    Reg& whole = narrow_value(index, copy);
    if (narrow) {
      whole = evaluate_narrow(index, group, copy);
    } else if (choice.wanted_narrow) {
      whole = narrow_.from_parts(op.type, choice.range, {&value(index, copy), size_t(parts)});
    }
    for (int part = 0; part < parts && choice.wanted_usual && !usual; ++part) {
      value(index, copy + part) = narrow_.part(op.type, choice.range, whole, part);
    }
  }
}

Reg Body::evaluate_narrow(uint32_t index, const Group& group, int copy) {
  const Op& op = routine_.ops[index];
  const Narrowing::Choice& choice = layout_.narrowing.choices[index];
  auto source = [&](int which) {
    const Value operand = choice.operands[which];
    return operand == Value::none ? Reg{} : narrow_value(index_of(operand), copy);
  };
  switch (op.code) {
    case Code::load: {
      Place from = place(op, group, copy);
      from.mask = source(0);
      const Reg loaded = narrow_.load(from);
      if (is_absorbed(index)) listing_.defer(loaded);
      return loaded;
    }
    case Code::store: narrow_.store(place(op, group, copy), source(0)); return {};
    case Code::fold:
      folds_.add(index, group, copy,
                 narrow_.fold(static_cast<Fold>(op.detail), choice, source(0), source(1)));
      return {};
    default: return narrow_.apply(op, choice, source(0), source(1), source(2));
  }
}

Place Body::place(const Op& op, const Group& group, int copy, Reg offset) {
  Place place = cursor_.place(op, (group.first + copy) * vectors_.lanes, offset);
  place.mask = group.mask;
  place.streaming = layout_.streams && op.code == Code::store && routine_.ports[op.port].streaming;
  return place;
}

Reg Body::evaluate(Vectors& vectors, uint32_t index, const Group& group, int copy) {
  const Op& op = routine_.ops[index];
  if (layout_.unrolled != 0 && layout_.facts[index].by_column && !layout_.known[index].empty()) {
    const auto rest =
        std::span(layout_.known[index]).subspan(size_t(group.first + copy) * vectors.lanes);
    return vectors.constant(op.type, rest.first(std::min<size_t>(rest.size(), vectors.lanes)));
  }
  Reg a = operand(op, 0, copy);
  switch (op.code) {
    case Code::coordinate: return coordinate(vectors, op, group.first + copy);
    case Code::load: return load(vectors, index, group, copy);
    case Code::gather: return gather(vectors, index, group, copy);
    case Code::lookup: return lookups_.read(vectors, index, copy, a);
    case Code::carry: return carry(vectors, op, group, copy);
    case Code::store:
    case Code::next: store(vectors, index, group, copy); return {};
    case Code::fold: folds_.add(index, group, copy, a); return {};
    case Code::raise: {
      Memory flag = cursor_.base(op.port);
      flag.bytes = 1;
      const Reg lanes = vectors.lane_bits(vectors.both(a, group.mask));
      return listing_.emit({.mnemonic = Mnemonic::raise, .mask = lanes, .memory = flag});
    }
    case Code::rare: a = vectors.both(a, group.mask); break;
    default: break;
  }
  const Type operand_type = a ? routine_.ops[index_of(op.operands[0])].type : op.type;
  return vectors.apply(op, operand_type, a, operand(op, 1, copy), operand(op, 2, copy));
}

Reg Body::coordinate(Vectors& vectors, const Op& op, int vector) {
  Reg& origin = origins_[uint64_t{op.port} << 8 | static_cast<uint8_t>(op.type)];
  if (!origin) origin = vectors.broadcast(op.type, cursor_.position(op.port));
  const int64_t step = routine_.ports[op.port].step;
  if (step == 0 && op.immediate == 0) return origin;
  const int64_t start = wrapping_sum(op.immediate, wrapping_product(step, vector * vectors.lanes));
  return vectors.binary(Code::add, op.type, origin, vectors.ramp(op.type, start, step));
}

Reg Body::load(Vectors& vectors, uint32_t index, const Group& group, int copy) {
  const Op& op = routine_.ops[index];
  Place from = place(op, group, copy);
  from.mask = vectors.both(from.mask, operand(op, 0, copy));
  const auto lane_bits = from.mask ? vectors.known_bits(from.mask) : vectors.every_lane();
  if (lane_bits == 0U) return vectors.constant(op.type, 0);
  if (lane_bits == vectors.every_lane()) from.mask = {};
  if (!from.mask && interleaver_.handles(index)) return interleaver_.load(index, copy, from);
  if (!lane_bits && op.detail == load_strays) from = Transfer(vectors).tethered(from);
  if (!lane_bits || !realigner_.handles(index)) return Transfer(vectors).load(from);
  const Reg moved = realigner_.load(op, group.first + copy, *lane_bits);
  return from.mask ? vectors.select(op.type, from.mask, moved, vectors.constant(op.type, 0))
                   : moved;
}

Reg Body::gather(Vectors& vectors, uint32_t index, const Group& group, int copy) {
  const Op& op = routine_.ops[index];
  const Port& port = routine_.ports[op.port];
  const Type index_type = routine_.ops[index_of(op.operands[0])].type;
  const Reg indices = operand(op, 0, copy);
  const Reg mask = operand(op, 1, copy);
  // With one index for a whole row, it is a load from another place.
  const bool uniform = !layout_.facts[index_of(op.operands[0])].by_column;
  Place from = place(op, group, copy, uniform ? vectors.first_lane(index_type, indices) : Reg{});
  from.mask = vectors.both(from.mask, mask);
  Transfer transfer(vectors);
  if (uniform) return transfer.load(from);
  if (!mask && port.step == 0 && transfer.holds(port.dtype, port.reach))
    return transfer.look_up(from, port.reach, indices);
  if (!from.mask && interleaver_.handles(index))
    return interleaver_.gather(index, copy, from, indices);
  return transfer.gather(from, indices);
}

Reg Body::carry(Vectors& vectors, const Op& op, const Group& group, int copy) {
  if (!starting_) return listing_.copy(held_.at(op.port)[copy]);
  const Reg rested = Transfer(vectors).load(place(op, group, copy));
  return vectors.select(op.type, starting_, operand(op, 0, copy), rested);
}

void Body::store(Vectors& vectors, uint32_t index, const Group& group, int copy) {
  const Op& op = routine_.ops[index];
  const Reg stored = operand(op, 0, copy);
  if (op.code == Code::next && layout_.rows_inside) {
    return listing_.assign(held_.at(op.port)[copy], stored);
  }
  const Place to = place(op, group, copy);
  if (!to.mask && interleaver_.handles(index)) return interleaver_.store(index, copy, to, stored);
  Transfer(vectors).store(to, stored);
}

void Body::start_carries(Reg resume) {
  if (layout_.carries.empty()) return;
  const Reg all = listing_.number(vectors_.lanes);
  const Reg none = listing_.number(0);
  listing_.compare(resume, 0);
  starting_ = vectors_.first_lanes(listing_.update(Mnemonic::cmove, none, all));
}

void Body::end_row() {
  if (starting_) listing_.assign(starting_, vectors_.constant(Type::mask, 0));
}

void Body::hold_carries(const Group& group) {
  hoist(layout_.seeds, group);
  starting_ = {};
  held_.clear();
  for (const uint32_t index : layout_.carries) {
    std::vector<Reg>& held = held_[routine_.ops[index].port];
    for (int copy = 0; copy < group.count; ++copy)
      held.push_back(listing_.copy(value(index, copy)));
  }
  // A `next` that no carry reads still leaves its last value in the port.
  for (const uint32_t index : layout_.nexts) {
    const Op& op = routine_.ops[index];
    std::vector<Reg>& held = held_[op.port];
    while (std::ssize(held) < group.count)
      held.push_back(listing_.copy(vectors_.constant(op.type, 0)));
  }
}

void Body::release_carries(const Group& group) {
  for (const uint32_t index : layout_.nexts) {
    const Op& op = routine_.ops[index];
    for (int copy = 0; copy < group.count; ++copy) {
      Transfer(vectors_).store(place(op, group, copy), held_.at(op.port)[copy]);
    }
  }
}

}  // namespace weft::native
