// The flow's terms that only move elements.
#include <algorithm>

#include "tape/flow.hpp"

namespace weft::tape {
namespace {

Extents without_ones(Extents extents) {
  std::erase(extents, 1);
  return extents;
}

}  // namespace

TermId Flow::view(TermId x, Extents extents, IndexMap index) {
  const Term& source = terms[x];
  if (source.kind == Kind::splat) return splat(source.dtype, source.value, std::move(extents));
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] > 1) continue;
    for (Affine& each : index) each.steps[axis] = 0;
  }
  if (source.kind == Kind::view) {
    index = compose(source.index, index);
    x = source.operands[0];
  }
  if (extents == terms[x].extents && index == identity_map(extents)) return x;
  return add({.kind = Kind::view,
              .dtype = terms[x].dtype,
              .extents = std::move(extents),
              .operands = {x},
              .index = std::move(index)});
}

TermId Flow::broadcast(TermId x, const Extents& extents) {
  return view(x, extents, broadcast_index(terms[x].extents, identity_map(extents)));
}

TermId Flow::slice(TermId x, int axis, int64_t start, int64_t count, int64_t step) {
  Extents extents = terms[x].extents;
  if (count == 0) start = 0;
  IndexMap index = identity_map(extents);
  extents[axis] = count;
  index[axis] = Affine::of_axis(axis, step, start);
  return view(x, std::move(extents), std::move(index));
}

// Splitting an axis is affine. So a reshape merges the axes that it must, and then splits.
TermId Flow::reshape(TermId x, const Extents& extents) {
  if (terms[x].kind == Kind::splat) return splat(terms[x].dtype, terms[x].value, extents);
  const Extents from = without_ones(terms[x].extents);
  IndexMap squeezed(terms[x].extents.size());
  for (size_t axis = 0, kept = 0; axis < squeezed.size(); ++axis) {
    if (terms[x].extents[axis] != 1) squeezed[axis] = Affine::of_axis(kept++);
  }

  // Each run of source axes holds as many elements as a run of result axes.
  std::vector<int> spans;
  IndexMap split;
  for (size_t source = 0, result = 0; source < from.size();) {
    int64_t have = from[source++];
    int64_t want = 1;
    spans.push_back(1);
    split.emplace_back();
    while (have != want) {
      if (have < want) {
        have *= from[source++];
        ++spans.back();
        continue;
      }
      Affine index = Affine::of_axis(result);
      index.add(split.back(), extents[result]);
      split.back() = index;
      want *= extents[result++];
    }
  }
  return view(merge(view(x, from, std::move(squeezed)), spans), extents, std::move(split));
}

TermId Flow::merge(TermId x, const std::vector<int>& spans) {
  if (spans.size() == terms[x].extents.size()) return x;
  Term term{.kind = Kind::merge, .dtype = terms[x].dtype, .operands = {x}};
  auto extent = terms[x].extents.begin();
  for (const int span : spans) {
    term.extents.push_back(1);
    for (int i = 0; i < span; ++i) term.extents.back() *= *extent++;
    term.index.push_back({span});
  }
  if (terms[x].kind == Kind::view) {
    const TermId moved = merge_view(Term(terms[x]), spans, term.extents);
    if (moved != TermId::none) return moved;
  }
  if (terms[x].kind == Kind::merge) {
    auto inner = terms[x].index.begin();
    for (Affine& span : term.index) {
      int64_t total = 0;
      for (int64_t i = 0; i < span.offset; ++i) total += (inner++)->offset;
      span.offset = total;
    }
    term.operands = terms[x].operands;
  }
  return add(std::move(term));
}

// A merge of a view needs no copy if the merged axes are evenly spaced in the view's operand, once
// some of the operand's own axes are merged. Merges as few of those as it can.
TermId Flow::merge_view(const Term& view, const std::vector<int>& spans, const Extents& extents) {
  const Extents base = terms[view.operands[0]].extents;
  std::vector<bool> joins_next(base.size());
  IndexMap last_of_span(view.extents.size());  // a merged index steps as its last axis does
  for (size_t span = 0, axis = 0; span < spans.size(); axis += spans[span++]) {
    last_of_span[axis + spans[span] - 1] = Affine::of_axis(span);
    if (spans[span] == 1) continue;
    size_t first = base.size();
    size_t last = 0;
    for (size_t each = 0; each < base.size(); ++each) {
      const auto* steps = view.index[each].steps.data() + axis;
      if (std::all_of(steps, steps + spans[span], [](int64_t step) { return step == 0; })) continue;
      first = std::min(first, each);
      last = each;
    }
    for (size_t each = first; each < last; ++each) joins_next[each] = true;
  }

  std::vector<int> base_spans;
  IndexMap index;
  for (size_t each = 0; each < base.size(); ++each) {
    Affine flat = view.index[each];
    if (each > 0 && joins_next[each - 1]) {
      flat.add(index.back(), base[each]);
      index.back() = flat;
      ++base_spans.back();
    } else {
      index.push_back(flat);
      base_spans.push_back(1);
    }
  }
  for (const Affine& flat : index) {
    for (size_t span = 0, axis = 0; span < spans.size(); axis += spans[span++]) {
      for (size_t inner = axis + 1; inner < axis + spans[span]; ++inner) {
        if (flat.steps[inner - 1] != flat.steps[inner] * view.extents[inner]) return TermId::none;
      }
    }
  }
  return this->view(merge(view.operands[0], base_spans), extents, compose(index, last_of_span));
}

TermId Flow::concat(std::vector<TermId> pieces, int axis) {
  const TermId any = pieces[0];
  Term term{.kind = Kind::concat, .dtype = terms[any].dtype, .extents = terms[any].extents};
  std::erase_if(pieces, [&](TermId piece) { return terms[piece].extents[axis] == 0; });
  if (pieces.size() <= 1) return pieces.empty() ? any : pieces[0];
  term.axis = axis;
  term.extents[axis] = 0;
  for (const TermId piece : pieces) {
    term.extents[axis] += terms[piece].extents[axis];
    term.ends.push_back(term.extents[axis]);
  }
  term.operands = std::move(pieces);
  return add(std::move(term));
}

}  // namespace weft::tape
