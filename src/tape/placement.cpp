#include "tape/placement.hpp"

#include <algorithm>

#include "base/function_ref.hpp"
#include "tape/constants.hpp"
#include "tape/inlining.hpp"
#include "tape/sites.hpp"

namespace weft::tape {
namespace {

constexpr int64_t most_unrolled = 32;  // copies of a kernel's work
constexpr size_t siblings_tried = 8;   // recent kernels, and terms upstream, in search of a kernel
// Off a CPU each fold of a kernel takes registers, and each store an argument or a window.
constexpr size_t most_folds = 32;
constexpr size_t most_stores = 128;

// The kernel that would compute a term: its box, and the term's index in each unrolled copy.
struct Outline {
  Extents box;
  std::vector<IndexMap> copies;
  std::optional<Scan> scan;
  std::optional<Folding> fold;
  Context context;
  bool final = false;  // what it writes is needed whole, so it cannot be recomputed in a halo
};

Outline outline_of(const Extents& extents, uint32_t unrolled, Context context) {
  Outline outline{.copies = {IndexMap(extents.size())}, .context = context};
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] == 1) continue;
    const auto count = static_cast<int64_t>(outline.copies.size());
    if ((unrolled >> axis & 1) == 0 || count * extents[axis] > most_unrolled) {
      for (IndexMap& copy : outline.copies) copy[axis] = Affine::of_axis(outline.box.size());
      outline.box.push_back(extents[axis]);
      continue;
    }
    for (int64_t i = count; i < count * extents[axis]; ++i) {
      IndexMap copy = outline.copies[i % count];
      copy[axis].offset = i / count;
      outline.copies.push_back(std::move(copy));
    }
  }
  return outline;
}

DType narrowest(const Term& term) {
  if (!is_integer(term.dtype)) return term.dtype;
  for (const DType dtype : {DType::u8, DType::i8, DType::i16, DType::i32}) {
    if (byte_size(dtype) < byte_size(term.dtype) && full_range(dtype).contains(term.range))
      return dtype;
  }
  return term.dtype;
}

// Walks the flow backward. When it reaches a term, every reader has asked for its sites, so it can
// choose between computing the term at each of them and storing it once.
class Placer {
 public:
  Placer(Flow& flow, bool fuse)
      : flow_(flow), fuse_(fuse), estimates_(estimate(flow)), demands_(flow.terms.size()) {
    out_.terms = Table<TermId, Placed>(flow.terms.size());
  }

  Placement run() {
    for (const TermId id : flow_.terms.ids_backward()) {
      if (estimates_[id].live) visit(id);
    }
    return std::move(out_);
  }

 private:
  // What kernels need of a term in memory, other than through sites.
  struct Demand {
    int64_t reader = -1;  // the earliest to run
    bool dense = false;
  };

  // What a kernel has taken on so far.
  struct Duties {
    bool final;
    size_t stores = 0;
    size_t folds = 0;
  };

  void visit(TermId id) {
    const Term& term = flow_[id];
    switch (term.kind) {
      case Kind::array: place_array(id); return;
      case Kind::merge:
        for_each_site(id, [&](SiteId site) { require(term.operands[0], kernel_of(site), true); });
        load_sites(id, BufferId::none);
        return;
      case Kind::part: parts_[term.operands[0]].push_back(id); return;
      case Kind::scan: place_scan(id); return;
      case Kind::contract:
      case Kind::put:
      case Kind::segment_sum:
      case Kind::loop: place_whole(id); return;
      default: break;
    }
    if (term.kind == Kind::splat && demands_[id].reader >= 0 && !demands_[id].dense) {
      out_.terms[id].buffer = flow_.buffers.add({.dtype = term.dtype,
                                                 .storage = Storage::constant,
                                                 .data = element_of(term.dtype, term.value)});
      return;
    }
    const std::string_view keep = reason_to_store(flow_, id, estimates_[id], out_, fuse_);
    const bool needed = term.home != BufferId::none || demands_[id].reader >= 0;
    if (needed || !keep.empty()) place_stored(id, keep);
    for_each_site(id, [&](SiteId site) {
      if (!out_.sites[site].loaded) expand(id, site);
    });
  }

  // The sites of the kernel that copies an array to planes are the only ones that are not `loaded`.
  void place_array(TermId id) {
    const Term& term = flow_[id];
    if (!fuse_ || demands_[id].reader >= 0 || !wants_planes(flow_, id, out_)) {
      return load_sites(id, term.home);
    }
    const bool fixed =
        term.context.fixed && volume(term.extents) <= static_cast<double>(flow_.fixed_limit);
    Outline outline = outline_of(term.extents, 1U << (term.extents.size() - 1), {.fixed = fixed});
    const KernelId kernel = new_kernel(outline);
    out_.drafts[kernel].kernel.stopped = "its readers want a plane for each column";
    load_sites(id, flow_.buffers.add({.dtype = term.dtype,
                                      .extents = term.extents,
                                      .label = flow_.buffers[term.home].label}));
    for (IndexMap& copy : outline.copies) {
      const SiteId site = sites_.request(id, sites_.frame(kernel, copy), out_.drafts[kernel].whole);
      add_sink(id, {micro::Code::store, site, std::move(copy)});
    }
  }

  // Gives a term a kernel and a buffer. Without a reason to `keep` it, its readers still compute
  // it.
  void place_stored(TermId id, std::string_view keep) {
    const Term& term = flow_[id];
    const bool folds = term.kind == Kind::fold && !estimates_[id].inlinable;
    const TermId computed = folds || term.kind == Kind::alarm ? term.operands[0] : id;
    uint32_t unrolled = estimates_[computed].unrolled;
    if (folds) unrolled &= ~(1U << term.axis);
    Outline outline = outline_of(flow_[computed].extents, unrolled, term.context);
    outline.final = folds || term.home != BufferId::none;
    if (folds) outline.fold = Folding{outline.copies[0][term.axis].only_axis(), term.lanes};
    if (has_many_pieces(flow_, term, outline.copies[0], whole_box(outline.box))) {
      place_pieces(id, keep);
      return;
    }

    const std::array<TermId, 1> stored{id};
    const KernelId kernel =
        choose_kernel(id, keep.empty() ? std::span<const TermId>{} : stored, outline);
    const BufferId buffer = buffer_for(id, !folds);
    if (!keep.empty()) load_sites(id, buffer);
    note_stop(kernel, id, keep);
    const micro::Code code = folds                      ? micro::Code::fold
                             : term.kind == Kind::alarm ? micro::Code::raise
                                                        : micro::Code::store;
    for (IndexMap& copy : outline.copies) {
      const SiteId site =
          sites_.request(computed, sites_.frame(kernel, copy), out_.drafts[kernel].whole);
      out_.sites[site].loaded = false;
      add_sink(id, {code, site, std::move(copy)});
    }
  }

  // A concat of many pieces: each is stored into its own part of the buffer.
  void place_pieces(TermId id, std::string_view keep) {
    const Term& term = flow_[id];
    load_sites(id, buffer_for(id, true));
    KernelId kernel = KernelId::none;
    int64_t start = 0;
    for (const TermId piece : term.operands) {
      Outline outline = outline_of(flow_[piece].extents, 0, term.context);
      outline.final = true;
      if (kernel == KernelId::none || out_.drafts[kernel].kernel.box != outline.box ||
          is_full(kernel, outline)) {
        kernel = new_kernel(outline);
        note_stop(kernel, id, keep);
      }
      IndexMap& at = outline.copies[0];
      const SiteId site =
          sites_.request(piece, sites_.frame(kernel, at), out_.drafts[kernel].whole);
      at[term.axis].offset = start;
      start += flow_[piece].extents[term.axis];
      add_sink(id, {micro::Code::store, site, std::move(at)});
    }
  }

  void place_scan(TermId id) {
    const Term& scan = flow_[id];
    const std::vector<TermId>& parts = parts_[id];
    Outline outline = outline_of(scan.extents, 0, scan.context);
    outline.scan = Scan{outline.copies[0][scan.axis].only_axis(), scan.reverse};
    for (const TermId part : parts)
      outline.final = outline.final || flow_[part].home != BufferId::none;
    const KernelId kernel = choose_kernel(id, parts, outline);
    const FrameId own = sites_.frame(kernel, outline.copies[0]);
    const DomainId whole = out_.drafts[kernel].whole;
    for (size_t i = 0; i < scan.operands.size(); ++i) {
      const SiteId next = sites_.request(scan.operands[i], own, whole);
      add_sink(id, {micro::Code::next, next, {}, static_cast<int64_t>(i)});
    }
    for (const TermId part : parts) {
      bool stored = flow_[part].home != BufferId::none || demands_[part].reader >= 0;
      for_each_site(part, [&](SiteId site) { stored = stored || out_.sites[site].frame != own; });
      const SiteId site = sites_.request(part, own, whole);
      if (stored) {
        load_sites(part, buffer_for(part, true));
        note_stop(kernel, part, "a scan that its readers cannot follow in step");
        add_sink(part, {micro::Code::store, site, outline.copies[0]});
      }
      out_.sites[site].loaded = false;
      out_.sites[site].first_link = static_cast<uint32_t>(out_.links.size());
      out_.sites[site].link_count = 1;
      out_.links.push_back({out_.terms[id].sinks[flow_[part].value].site});
    }
  }

  void place_whole(TermId id) {
    const Term& term = flow_[id];
    const KernelId kernel = new_kernel({.context = term.context});
    out_.terms[id].kernel = kernel;
    out_.drafts[kernel].kernel.kind = term.kind == Kind::contract ? KernelKind::contraction
                                      : term.kind == Kind::put    ? KernelKind::put
                                      : term.kind == Kind::loop   ? KernelKind::loop
                                                                  : KernelKind::segment_sum;
    if (term.kind != Kind::loop) {
      if (term.kind != Kind::contract) demands_[id].dense = true;
      load_sites(id, buffer_for(id, false));
    }
    note_stop(kernel, id, "a kernel of its own kind");
    for (const TermId operand : term.operands) {
      if (term.kind == Kind::contract) {
        require_address(operand, kernel);
      } else {
        require(dense_source(flow_, operand), kernel, true);
      }
    }
  }

  // The kernel that will compute `id`. It runs before every kernel that loads one of `stored`, or
  // else is the first of them, if that one needs them only at its own point.
  KernelId choose_kernel(TermId id, std::span<const TermId> stored, const Outline& outline) {
    int64_t lowest = demands_[id].reader + 1;
    int64_t reader = -1;
    for (const TermId each : stored) {
      lowest = std::max(lowest, demands_[each].reader + 1);
      for_each_site(each, [&](SiteId site) {
        const Frame& at = out_.frames[out_.sites[site].frame];
        const bool in_step =
            !outline.fold &&
            std::find(outline.copies.begin(), outline.copies.end(), at.at) != outline.copies.end();
        reader = std::max(reader, static_cast<int64_t>(at.kernel));
        lowest = std::max(lowest, static_cast<int64_t>(at.kernel) + (in_step ? 0 : 1));
      });
    }
    if (!fuse_) return new_kernel(outline);
    if (reader == lowest && try_join(static_cast<KernelId>(reader), outline)) {
      return static_cast<KernelId>(reader);
    }
    for (const KernelId sibling : siblings_of(id)) {
      const bool alike = duties_[sibling].final == outline.final || flow_[id].kind == Kind::alarm;
      if (static_cast<int64_t>(sibling) >= std::max(lowest, reader + 1) && alike &&
          try_join(sibling, outline)) {
        return sibling;
      }
    }
    return new_kernel(outline);
  }

  // Kernels that already compute the term or something near it, and then the most recent ones.
  std::vector<KernelId> siblings_of(TermId id) const {
    std::vector<KernelId> kernels;
    std::vector<TermId> near{id};
    for (size_t i = 0; i < near.size(); ++i) {
      const SiteId site = out_.terms[near[i]].sites;
      if (site != SiteId::none && flow_[near[i]].kind != Kind::splat)
        kernels.push_back(kernel_of(site));
      for (const TermId operand : flow_[near[i]].operands) {
        if (near.size() < 2 * siblings_tried) near.push_back(operand);
      }
    }
    for (size_t i = 1; i <= std::min(siblings_tried, out_.drafts.size()); ++i) {
      kernels.push_back(static_cast<KernelId>(out_.drafts.size() - i));
    }
    return kernels;
  }

  bool try_join(KernelId id, const Outline& outline) {
    Draft& draft = out_.drafts[id];
    Kernel& kernel = draft.kernel;
    if (kernel.kind != KernelKind::points || kernel.box != outline.box ||
        draft.context != outline.context || is_full(id, outline)) {
      return false;
    }
    const auto scan = kernel.scan ? kernel.scan : outline.scan;
    const auto fold = kernel.fold ? kernel.fold : outline.fold;
    if ((outline.scan && outline.scan != scan) || (outline.fold && outline.fold != fold))
      return false;
    if (scan && fold && (fold->lanes || scan->reverse || fold->axis != scan->axis)) return false;
    // Work that vectorises well stays out of a kernel that does not.
    const double waste = idle_lanes(kernel.box, scan, fold);
    if (waste != idle_lanes(kernel.box, kernel.scan, kernel.fold) ||
        waste != idle_lanes(kernel.box, outline.scan, outline.fold)) {
      return false;
    }
    kernel.scan = scan;
    kernel.fold = fold;
    return true;
  }

  bool is_full(KernelId id, const Outline& outline) const {
    const size_t more = outline.copies.size();
    return !flow_.on_cpu && (outline.fold ? duties_[id].folds + more > most_folds
                                          : duties_[id].stores + more > most_stores);
  }

  void add_sink(TermId id, Sink sink) {
    Duties& duties = duties_[kernel_of(sink.site)];
    if (sink.code == micro::Code::store) ++duties.stores;
    if (sink.code == micro::Code::fold) ++duties.folds;
    out_.terms[id].sinks.push_back(std::move(sink));
  }

  KernelId new_kernel(const Outline& outline) {
    const KernelId id =
        out_.drafts.add({Kernel{.box = outline.box, .scan = outline.scan, .fold = outline.fold},
                         outline.context, out_.domains.add(whole_box(outline.box))});
    duties_.add({outline.final});
    if (outline.context.guard != TermId::none) {
      require(dense_source(flow_, outline.context.guard), id, true);
    }
    return id;
  }

  void note_stop(KernelId id, TermId term, std::string_view keep) {
    std::string_view& stopped = out_.drafts[id].kernel.stopped;
    if (!stopped.empty() || flow_[term].kind == Kind::alarm) return;
    stopped = flow_[term].home != BufferId::none ? "a result"
              : keep.empty()                     ? "its reader needs it in memory"
                                                 : keep;
  }

  BufferId buffer_for(TermId id, bool may_narrow) {
    const Term& term = flow_[id];
    if (term.home != BufferId::none) return out_.terms[id].buffer = term.home;
    const auto name = flow_.names.find(id);
    const bool dense = demands_[id].dense;
    return out_.terms[id].buffer = flow_.buffers.add(
               {.dtype = may_narrow && !dense ? narrowest(term) : term.dtype,
                .extents = term.extents,
                .dense = dense,
                .label = name != flow_.names.end()
                             ? name->second
                             : cat("@", term.position.line, ":", term.position.column)});
  }

  void load_sites(TermId id, BufferId buffer) {
    out_.terms[id].buffer = buffer;
    for_each_site(id, [&](SiteId site) { out_.sites[site].loaded = true; });
  }

  void require(TermId id, KernelId reader, bool dense) {
    demands_[id].reader = std::max(demands_[id].reader, static_cast<int64_t>(reader));
    demands_[id].dense = demands_[id].dense || dense;
  }

  void require_address(TermId id, KernelId reader) {
    const Address address = address_of(flow_, id, IndexMap(flow_[id].extents.size()));
    const bool merged = std::any_of(address.subscripts.begin(), address.subscripts.end(),
                                    [](const Subscript& subscript) { return subscript.axes > 1; });
    require(address.base, reader, merged);
  }

  // Asks for the operand sites that computing `id` at `site` needs.
  void expand(TermId id, SiteId site) {
    const Term& term = flow_[id];
    const FrameId own = out_.sites[site].frame;
    const DomainId domain = out_.sites[site].domain;
    const KernelId kernel = out_.frames[own].kernel;
    const auto first_link = static_cast<uint32_t>(out_.links.size());
    auto link = [&](TermId operand, FrameId at) {
      out_.links.push_back({sites_.request(operand, at, domain)});
    };
    if (term.kind == Kind::view) {
      link(term.operands[0], sites_.frame(kernel, compose(term.index, out_.frames[own].at)));
    } else if (term.kind == Kind::concat) {
      for (const Piece& piece : pieces_at(flow_, term, out_.frames[own].at, out_.domains[domain])) {
        const DomainId part =
            piece.domain == out_.domains[domain] ? domain : out_.domains.add(piece.domain);
        out_.links.push_back(
            {sites_.request(piece.term, sites_.frame(kernel, piece.at), part), piece.end});
      }
    } else if (term.kind == Kind::fold) {
      IndexMap at = out_.frames[own].at;
      for (int64_t i = 0; i < flow_[term.operands[0]].extents[term.axis]; ++i) {
        at[term.axis] = {i};
        link(term.operands[0], sites_.frame(kernel, at));
      }
    } else {
      if (term.kind == Kind::gather) require_address(term.operands[0], kernel);
      for (size_t i = term.kind == Kind::gather ? 1 : 0; i < term.operands.size(); ++i) {
        const Extents& extents = flow_[term.operands[i]].extents;
        link(term.operands[i],
             extents == term.extents
                 ? own
                 : sites_.frame(kernel, broadcast_index(extents, out_.frames[own].at)));
      }
    }
    out_.sites[site].first_link = first_link;
    out_.sites[site].link_count = static_cast<uint32_t>(out_.links.size()) - first_link;
  }

  void for_each_site(TermId id, FunctionRef<void(SiteId)> act) const {
    for (SiteId at = out_.terms[id].sites; at != SiteId::none; at = out_.sites[at].next) act(at);
  }
  KernelId kernel_of(SiteId site) const { return out_.frames[out_.sites[site].frame].kernel; }

  Flow& flow_;
  bool fuse_;
  Table<TermId, Estimate> estimates_;
  Table<TermId, Demand> demands_;
  Table<KernelId, Duties> duties_;
  std::unordered_map<TermId, std::vector<TermId>> parts_;
  Placement out_;
  Sites sites_{flow_, out_};
};

}  // namespace

Placement place(Flow& flow, bool fuse) { return Placer(flow, fuse).run(); }

Address address_of(const Flow& flow, TermId x, IndexMap at) {
  for (;; x = flow[x].operands[0]) {
    const Term& term = flow[x];
    if (term.kind == Kind::view) {
      at = compose(term.index, at);
    } else if (!is_exact_cast(flow, term) ||
               byte_size(flow[term.operands[0]].dtype) >= byte_size(term.dtype)) {
      break;
    }
  }
  const Term& term = flow[x];
  const bool merged = term.kind == Kind::merge;
  Address address{merged ? term.operands[0] : x};
  for (size_t axis = 0; axis < at.size(); ++axis) {
    address.subscripts.push_back(
        {at[axis], merged ? static_cast<int>(term.index[axis].offset) : 1});
  }
  return address;
}

}  // namespace weft::tape
