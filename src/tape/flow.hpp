#pragma once
#include <unordered_map>

#include "tape/tape.hpp"

// The flow: a program at known sizes, in the few kinds of term that fusion understands. Every view
// of the language is an affine `view`, or a `concat` of them: a roll joins two slices, a shift a
// slice and a fill. A fault is data, which an `alarm` watches.
namespace weft::tape {

enum class TermId : uint32_t { none = UINT32_MAX };

enum class Kind : uint8_t {
  array,        // already in buffer `home`, once its operand (a loop, if any) has run
  splat,        // `value` everywhere, as the bits of a micro constant. Every empty term is one.
  iota,         // rank 1
  map,          // `op` of operands that broadcast. `exact`: no integer wraps.
  view,         // the operand at `index`
  merge,        // the operand, in memory, with axis i standing for the next `index[i].offset` axes
  concat,       // along `axis`
  gather,       // table[point, index[point]]. The index is clamped, or `exact`: proven in range.
  fold,         // one result for each leaf along `axis`, by `op`. `lanes`: see base/fold_order.hpp.
  carry,        // the operand at the start of scan number `value`, and then its next value `axis`
  scan,         // scan number `value` along `axis`. Operands: the next values.
  part,         // next value number `value` of the scan that is its operand
  contract,     // operands over the result's axes and then the summed ones
  put,          // table, index, rows
  segment_sum,  // x, ids
  loop,         // loop number `value`. Operands: its inits, its swept arrays, its next values.
  alarm,        // raises the status if its operand is true anywhere
};

// When a term is needed.
struct Context {
  bool fixed = false;
  LoopId loop = LoopId::none;
  TermId guard = TermId::none;

  friend bool operator==(const Context&, const Context&) = default;
};

struct Term {
  Kind kind;
  DType dtype;
  Extents extents;
  std::vector<TermId> operands;
  Op op = Op::declared;
  int axis = 0;
  bool reverse = false;
  bool lanes = false;
  bool exact = false;
  int64_t value = 0;
  IndexMap index;
  Extents ends;  // of a concat: for each piece, the index past it

  // Set by the flow.
  Context context;
  bool recurrent = false;          // depends on a carry, so it lives inside its scan
  BufferId home = BufferId::none;  // where it must be stored
  Interval range;                  // of an integer or boolean
  Position position;
};

// A `whole` fold has one leaf, however long its axis. That is for a device that folds in an order
// of its own, and so does not promise the same bits.
enum class Folds : uint8_t { in_leaves, whole };

// Builds terms in dependency order, each value once.
class Flow {
 public:
  Flow();

  const Term& operator[](TermId id) const { return terms[id]; }

  TermId add(Term term);
  // Each of these returns the simplest term for the job, which may be of another kind.
  TermId array(Buffer buffer, TermId after = TermId::none);
  TermId splat(DType dtype, int64_t bits, Extents extents = {});
  TermId number(DType dtype, double value, Extents extents = {});
  TermId iota(DType dtype, int64_t extent);
  TermId map(Op op, std::vector<TermId> operands, bool exact = false);
  TermId cast(DType dtype, TermId x);
  TermId view(TermId x, Extents extents, IndexMap index);
  TermId broadcast(TermId x, const Extents& extents);
  TermId slice(TermId x, int axis, int64_t start, int64_t count, int64_t step = 1);
  TermId reshape(TermId x, const Extents& extents);
  TermId concat(std::vector<TermId> pieces, int axis);
  // Removes `axis`. `op` is add, multiply, maximum or minimum.
  TermId fold(Op op, TermId x, int axis);
  void alarm(TermId condition);

  // Makes a term that holds `x` and is computed into `buffer`, which is dense.
  TermId store(TermId x, BufferId buffer);
  // Records that every element of `x` lies in `range`.
  void bound(TermId x, Interval range);

  Table<TermId, Term> terms;
  std::vector<TermId> roots;
  Table<BufferId, Buffer> buffers;
  Table<LoopId, Loop> loops;
  std::unordered_map<TermId, std::string> names;
  BufferId status;

  // What the next terms get.
  Context context;
  Position position;
  Folds folds = Folds::in_leaves;
  // A value that is the same in each run is computed ahead if it has at most this many elements.
  int64_t fixed_limit = int64_t{1} << 18;
  // A CPU keeps what it stores in tiles. Its vectors may lie along any axis, so it unrolls more of
  // the short ones.
  bool on_cpu = false;

 private:
  TermId append(Term term);
  TermId map_to(DType dtype, Op op, std::vector<TermId> operands, bool exact);
  TermId fold_overlaps_once(Op op, TermId x, int axis);
  TermId merge(TermId x, const std::vector<int>& spans);
  TermId merge_view(const Term& view, const std::vector<int>& spans, const Extents& extents);

  std::unordered_multimap<uint64_t, TermId> numbered_;
};

// What a fold or scan by `op` starts from.
TermId identity_of(Flow& flow, Op op, DType dtype);

// What `x` is a reshape of: the term whose elements, row-major, are the same.
TermId dense_source(const Flow& flow, TermId x);

// The index of a broadcast operand at the index `at` of the result.
IndexMap broadcast_index(const Extents& operand, const IndexMap& at);

// Whether the cast keeps every value of its operand.
bool is_exact_cast(const Flow& flow, const Term& term);

}  // namespace weft::tape
