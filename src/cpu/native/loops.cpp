#include "cpu/native/loops.hpp"

#include <algorithm>
#include <bit>

#include "base/fold_order.hpp"
#include "base/function_ref.hpp"
#include "cpu/native/body.hpp"

namespace weft::native {
namespace {

using enum Mnemonic;
using micro::Call;
using micro::FoldAxis;
using Step = FunctionRef<void()>;
using GroupStep = FunctionRef<void(const Group&)>;

// Some of a row's columns. They are never none.
struct Range {
  Reg begin;  // absent for column 0
  Reg end;
  int64_t most;
};

class Loops {
 public:
  Loops(Listing& listing, const micro::Routine& routine)
      : listing_(listing),
        routine_(routine),
        layout_(lay_out(routine, listing.evex)),
        call_(listing.emit({.mnemonic = argument, .out = listing.general()})),
        vectors_(listing, layout_.lanes),
        cursor_(listing, routine, field(offsetof(Call, bases))),
        folds_(vectors_, cursor_, routine, layout_),
        body_(vectors_, cursor_, folds_, routine, layout_) {}

  void emit() {
    body_.hoist(layout_.once, {});
    if (!layout_.per_column.empty())
      unrolled_vectors([&](const Group& group) { body_.hoist(layout_.per_column, group); });
    const Range all{{}, field(offsetof(Call, columns)), routine_.max_columns};
    if (layout_.rows_inside) {
      vectors_of(all, [&](const Group& group) { down_columns(group); });
    } else if (routine_.fold_axis == FoldAxis::rows) {
      pieces_of(all, strip_columns, [&](const Range& strip) { along_rows(strip); });
    } else {
      along_rows(all);
    }
    if (layout_.unrolled != 0 || !listing_.evex) listing_.drop_unused();
  }

 private:
  Reg field(size_t offset) {
    return listing_.read(at_register(call_, static_cast<int32_t>(offset)));
  }

  void rewind() {
    cursor_.rewind();
    if (!layout_.carries.empty()) body_.start_carries(field(offsetof(Call, resume)));
  }

  void down_columns(const Group& group) {
    body_.hoist(layout_.outer, group);
    rewind();
    body_.hold_carries(group);
    rows([&] { folds_.begin(group); }, [&] { body_.run_inner(group); },
         [&] { folds_.finish_rows(group); });
    body_.release_carries(group);
  }

  void along_rows(const Range& range) {
    rewind();
    rows([&] { plain_vectors_of(range, [&](const Group& group) { folds_.begin(group); }); },
         [&] { row(range); },
         [&] { plain_vectors_of(range, [&](const Group& group) { folds_.finish_rows(group); }); });
  }

  void row(const Range& range) {
    auto run_inner = [&](const Group& group) { body_.run_inner(group); };
    cursor_.set_column({});
    body_.hoist(layout_.outer, {});
    if (routine_.fold_axis != FoldAxis::columns) {
      vectors_of(range, run_inner);
    } else {
      pieces_of(range, lane_leaf, [&](const Range& leaf) {
        constexpr int leaf_bits = std::countr_zero(uint64_t{lane_leaf});
        folds_.begin({});
        vectors_of(leaf, run_inner);
        folds_.finish_columns(leaf.begin ? listing_.update(sar_constant, leaf.begin, leaf_bits)
                                         : Reg{});
      });
    }
    body_.end_row();
  }

  // The first and last steps are around each leaf of a row fold.
  void rows(Step begin_leaf, Step each_row, Step finish_leaf) {
    auto repeat = [&](Reg count) {
      const Label head = listing_.label();
      listing_.bind(head);
      each_row();
      cursor_.next_row();
      listing_.increase(count, -1);
      listing_.jump(jne, head);
    };
    const Reg left = field(offsetof(Call, rows));
    if (routine_.fold_axis != FoldAxis::rows) return repeat(left);
    const Label head = listing_.label();
    listing_.bind(head);
    begin_leaf();
    repeat(listing_.smaller(listing_.number(serial_leaf), left));
    cursor_.set_column(cursor_.column());
    finish_leaf();
    cursor_.next_row_leaf();
    listing_.increase(left, -serial_leaf);
    listing_.jump(jg, head);
  }

  void pieces_of(const Range& all, int32_t size, FunctionRef<void(const Range&)> each) {
    if (all.most <= size) return each(all);
    const Reg begin = listing_.number(0);
    const Label head = listing_.label();
    listing_.bind(head);
    each({begin, listing_.smaller(listing_.address(at_register(begin, size)), all.end), size});
    listing_.increase(begin, size);
    listing_.compare(begin, all.end);
    listing_.jump(jl, head);
  }

  Reg start_of(const Range& range) {
    const Reg column = range.begin ? listing_.copy(range.begin) : listing_.number(0);
    cursor_.set_column(column);
    return column;
  }

  // Takes `span` whole vectors at a time while they last. Returns the start of a trip.
  Label whole_vectors(const Range& range, int span, GroupStep each) {
    const Reg column = cursor_.column();
    const int width = span * layout_.lanes;
    const Reg last = listing_.address(at_register(range.end, -width));
    const Label head = listing_.label();
    const Label exit = listing_.label();
    listing_.compare(column, last);
    listing_.jump(jg, exit);
    listing_.bind(head);
    cursor_.set_column(column);
    const int copies = std::min(span, layout_.copies);
    for (int first = 0; first < span; first += copies) each({first, copies});
    folds_.turn(span);
    listing_.increase(column, width);
    if (range.most >= 2 * width) {
      listing_.compare(column, last);
      listing_.jump(jle, head);
    }
    listing_.bind(exit);
    cursor_.set_column(column);
    return head;
  }

  // Goes to `done` if there are none.
  Reg columns_left(const Range& range, Label done) {
    const Reg count = listing_.update(sub, range.end, cursor_.column());
    listing_.jump(je, done);
    return count;
  }

  void plain_vectors_of(const Range& range, GroupStep each) {
    const Label done = listing_.label();
    start_of(range);
    whole_vectors(range, 1, each);
    each({.mask = vectors_.first_lanes(columns_left(range, done))});
    listing_.bind(done);
  }

  // The columns before the first streaming store is aligned, or no register if none can be.
  Reg misaligned_columns() {
    if (!layout_.streams || layout_.rows_inside || !layout_.folds.empty()) return {};
    const int lanes = layout_.lanes * (narrows() ? layout_.narrowing.parts() : 1);
    for (const micro::Op& op : routine_.ops) {
      if (op.code != micro::Code::store) continue;
      const micro::Port& port = routine_.ports[op.port];
      if (!port.streaming || port.step != 1) continue;
      const unsigned size = byte_size(port.dtype);
      const Reg gap = listing_.update(neg, listing_.address(cursor_.place(op, 0).memory), 0);
      const Reg count = listing_.update(sar_constant, gap, std::countr_zero(size));
      return listing_.update(and_constant, count, lanes - 1);
    }
    return {};
  }

  bool narrows() const { return layout_.narrowing.bytes != 0; }

  // Points may be repeated, so a last whole trip can overlap the one before.
  void overlap(const Range& range, int width, Label trip, Label too_few) {
    listing_.compare(range.end, width);
    listing_.jump(jl, too_few);
    listing_.move(cursor_.column(), listing_.address(at_register(range.end, -width)));
    listing_.jump(jmp, trip);
  }

  void unrolled_vectors(GroupStep each) {
    const auto columns = static_cast<int>(routine_.max_columns);
    const int whole = columns / layout_.lanes;
    cursor_.set_column({});
    for (int first = 0; first < whole; first += layout_.copies)
      each({first, std::min(layout_.copies, whole - first)});
    if (const int rest = columns % layout_.lanes; rest != 0)
      each({whole, 1, vectors_.mask_constant((1U << rest) - 1)});
  }

  // Interleaved vectors, then single ones, then one under a mask. That one also serves, first, to
  // align a streaming store.
  void vectors_of(const Range& range, GroupStep each) {
    const int lanes = layout_.lanes;
    if (range.most == 1) return each({});
    if (layout_.unrolled != 0) return unrolled_vectors(each);
    if (range.most < lanes) {
      cursor_.set_column({});
      return each({.mask = vectors_.first_lanes(range.end)});
    }
    const Label restart = listing_.label();
    const Label singles = listing_.label();
    const Label partial = listing_.label();
    const Label done = listing_.label();
    const Reg column = start_of(range);
    listing_.bind(restart);
    Reg head_count = misaligned_columns();
    if (head_count) {
      head_count = listing_.smaller(listing_.smaller(head_count, listing_.number(lanes)),
                                    listing_.update(sub, range.end, column));
      listing_.compare(head_count, 0);
      listing_.jump(jne, partial);
    }
    const bool repeats = !head_count && layout_.folds.empty() && layout_.nexts.empty();
    if (layout_.span > 1 && range.most >= layout_.span * lanes) {
      const Label trip = whole_vectors(range, layout_.span, each);
      if (repeats && narrows()) {
        columns_left(range, done);
        overlap(range, layout_.span * lanes, trip, singles);
      }
    }
    listing_.bind(singles);
    const Label single = whole_vectors(range, 1, each);
    Reg count = columns_left(range, done);
    if (head_count) {
      listing_.assign(head_count, count);
      count = head_count;
    } else if (repeats && range.most > lanes) {
      overlap(range, lanes, single, partial);
    }
    listing_.bind(partial);
    each({.mask = vectors_.first_lanes(count)});
    if (head_count) {
      listing_.emit({.mnemonic = add, .out = column, .tied = column, .second = count});
      listing_.compare(column, range.end);
      listing_.jump(jl, restart);
    }
    listing_.bind(done);
  }

  Listing& listing_;
  const micro::Routine& routine_;
  const Layout layout_;
  const Reg call_;
  Vectors vectors_;
  Cursor cursor_;
  Folds folds_;
  Body body_;
};

}  // namespace

Listing emit_loops(const micro::Routine& routine, bool evex) {
  Listing listing(evex);
  Loops(listing, routine).emit();
  return listing;
}

}  // namespace weft::native
