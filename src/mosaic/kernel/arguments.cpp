// A kernel's arguments, and its signature in the form that Pallas writes.
#include <algorithm>
#include <bit>

#include "base/place.hpp"
#include "mosaic/kernel/builder.hpp"

namespace weft::mosaic {
namespace {

void check_block(const Type& array, const Extents& block) {
  const size_t rank = block.size();
  if (rank == 1) {
    const int64_t least = lanes * 4 / byte_size(array.dtype);
    require(block == array.shape || block[0] % (sublanes * lanes) == 0 ||
                (block[0] >= least && std::has_single_bit(static_cast<uint64_t>(block[0]))),
            "a block of ", array, " must be all of it, a multiple of ", sublanes * lanes,
            " or a power of two from ", least, ", not ", block[0]);
    return;
  }
  for (const size_t axis : {rank - 2, rank - 1}) {
    const int64_t unit = tiling_of(DType::f32, axis, rank);
    require(block[axis] == array.shape[axis] || block[axis] % unit == 0, "the block ",
            list_text(block), " of ", array, " has ", block[axis], " along axis ", axis,
            ", which must be a multiple of ", unit, " or all ", array.shape[axis]);
  }
}

// Drops the pure instructions that nothing needs. MLIR cannot, for those of the tpu dialect.
void prune(Block& block, Table<Value, bool>& needed) {
  std::vector<Instruction> kept;
  for (size_t i = block.instructions.size(); i-- > 0;) {
    Instruction& instruction = block.instructions[i];
    if (instruction.pure && !needed[instruction.results[0]]) continue;
    for (const Value operand : instruction.operands) needed[operand] = true;
    for (Block& region : instruction.regions) prune(region, needed);
    kept.push_back(std::move(instruction));
  }
  block.instructions.assign(std::make_move_iterator(kept.rbegin()),
                            std::make_move_iterator(kept.rend()));
}

}  // namespace

Value Builder::grid(int64_t extent, bool parallel) {
  require(extent >= 1 && extent <= INT32_MAX, "a grid cannot have ", extent, " steps on an axis");
  grid_.push_back({new_value({DType::i32}, 0), extent, parallel});
  return grid_.back().index;
}

Value Builder::ref(Role role, const Type& type) {
  if (type.element == Element::data) {
    require(type.dtype != DType::boolean, "memory holds no bool; use i32");
    require(type.space != Space::smem || byte_size(type.dtype) == 4,
            "SMEM holds only i32 and f32, not ", name_of(type.dtype));
    require(!type.shape.empty(), "a ref needs at least one axis");
    require(role != Role::prefetch || type.space == Space::smem,
            "a prefetched array must be in SMEM, not ", type);
    require(role != Role::scratch || type.space == Space::smem || type.space == Space::vmem,
            "scratch must be in VMEM or SMEM, not ", type);
  }
  const Value value = new_value(type, 0);
  facts_[value].read_only = role == Role::input || role == Role::prefetch;
  arguments_.push_back({role, value, value});
  return value;
}

Value Builder::semaphores(Semaphore kind, const Extents& shape) {
  const Type type{DType::i32, shape, Space::semaphores,
                  kind == Semaphore::dma ? Element::dma_semaphore : Element::semaphore};
  if (kind != Semaphore::barrier) return ref(Role::scratch, type);
  require(shape.empty(), "a kernel has only one barrier, so it takes no shape");
  has_barrier_ = true;
  return pure("tpu.sem_barrier", {}, type);
}

Builder::Argument& Builder::argument_of(Value value, std::string_view what) {
  const auto found = std::find_if(arguments_.begin(), arguments_.end(), [&](const Argument& each) {
    return (each.array == value || each.ref == value) &&
           (each.role == Role::input || each.role == Role::output);
  });
  require(found != arguments_.end(), what, " needs an input or an output as it was declared");
  return *found;
}

// The instructions that lead to `index`, as the body of a function.
Block Builder::index_map(const Values& index) {
  Table<Value, bool> needed(types_.size(), false);
  for (const Value each : index) {
    expect_index(each, "a window's index");
    require(facts_[each].body == 0, "a window's index must be made outside of loops and branches");
    needed[each] = true;
  }
  constexpr std::string_view rule =
      "a window's index may depend only on grid indices, constants and prefetched scalars";
  Block map;
  map.instructions.push_back({"func.return", index});
  const std::vector<Instruction>& all = bodies_[0].block.instructions;
  for (auto each = all.rbegin(); each != all.rend(); ++each) {
    auto is_needed = [&](Value result) { return static_cast<bool>(needed[result]); };
    if (std::none_of(each->results.begin(), each->results.end(), is_needed)) continue;
    require(
        each->pure && (types_[each->results[0]].is_ref() || types_[each->results[0]].is_scalar()),
        rule);
    for (const Value operand : each->operands) needed[operand] = true;
    map.instructions.push_back(*each);
  }
  for (const Argument& argument : arguments_) {
    require(!needed[argument.ref] || argument.role == Role::prefetch, rule);
  }
  std::reverse(map.instructions.begin(), map.instructions.end());
  return map;
}

Value Builder::window(Value array, const Extents& block, const Values& index, Pipeline pipeline,
                      const Extents& padding) {
  Argument& argument = argument_of(array, "a window");
  Type type = types_[array];
  const size_t rank = type.shape.size();
  require(!argument.index_map, "an array can have only one window");
  require(!facts_[array].used, "an array must get its window before it is used");
  require(type.space == Space::vmem || type.space == Space::smem, "the array ", type,
          " cannot have a window; copy from it by DMA");
  require(block.size() == rank && index.size() == rank, "a window of ", type, " needs ", rank,
          " axes, not ", block.size());
  require(pipeline != Pipeline::revisited || argument.role == Role::output,
          "only an output is revisited");
  check_shape(block);
  check_block(type, block);
  for (const int64_t amount : padding) {
    require(amount >= 0 && amount <= INT32_MAX, "a window cannot have a padding of ", amount);
  }
  argument.index_map = index_map(index);
  for (size_t axis = 0; axis < rank; ++axis) {
    const int64_t at = integer_of(index[axis]).value_or(0);
    const int64_t first = padding.empty() ? at * block[axis] : at - padding[axis];
    require(at >= 0 && first < type.shape[axis], "the index ", at,
            " puts a window outside of axis ", axis, " of ", type);
  }
  const bool whole = block == type.shape && padding.empty() && type.space == Space::vmem;
  argument.pipeline = whole ? Pipeline::synchronous : pipeline;
  argument.padding = padding;
  type.shape = block;
  argument.ref = new_value(type, 0);
  facts_[argument.ref].read_only = facts_[array].read_only;
  facts_[array].replaced = true;
  return argument.ref;
}

void Builder::alias(Value input, Value output) {
  const Argument& from = argument_of(input, "an alias");
  Argument& to = argument_of(output, "an alias");
  require(from.role == Role::input && to.role == Role::output,
          "an alias goes from an input to an output");
  const Type& a = types_[from.array];
  const Type& b = types_[to.array];
  require(a.dtype == b.dtype && a.shape == b.shape, "the output ", b, " cannot take over ", a);
  for (const Argument& each : arguments_) {
    require(each.aliased != from.array && to.aliased == Value::none, "an array has only one alias");
  }
  to.aliased = from.array;
}

// The argument's entry in `window_params`. Adds its index map to `functions`.
std::string Builder::window_params(const Argument& argument, size_t number,
                                   std::vector<Definition>& functions) {
  if (!argument.index_map) return "{}";
  const std::string name = cat("transform_", number);
  Definition& map =
      functions.emplace_back(Definition{cat("sym_name = \"", name, '"'), *argument.index_map});
  for (const GridAxis& axis : grid_) map.body.arguments.push_back(axis.index);
  for (const Argument& each : arguments_) {
    if (each.role == Role::prefetch) map.body.arguments.push_back(each.ref);
  }
  std::string params = cat("transform_indices = @", name,
                           ", window_bounds = ", array_text("i64", types_[argument.ref].shape));
  if (argument.pipeline != Pipeline::automatic) {
    const bool doubled = argument.pipeline == Pipeline::double_buffered;
    params += cat(", pipeline_mode = #tpu.pipeline_mode<",
                  doubled ? "double_buffered" : "synchronous", '>');
  }
  if (argument.pipeline == Pipeline::revisited) params += ", revisit_mode = #tpu.revisit_mode<any>";
  if (const Extents& padding = argument.padding; !padding.empty()) {
    const auto middle = padding.begin() + std::ssize(padding) / 2;
    params += cat(", window_kind = #tpu.element_window<", list_text({padding.begin(), middle}),
                  ", ", list_text({middle, padding.end()}), ">");
  }
  return cat('{', params, '}');
}

void Builder::count_memory(Kernel& kernel) const {
  double vmem = 0;
  double smem = 0;
  for (const Argument& argument : arguments_) {
    const Type& type = types_[argument.ref];
    const bool doubled = argument.index_map && type != types_[argument.array] &&
                         (argument.pipeline == Pipeline::automatic ||
                          argument.pipeline == Pipeline::double_buffered);
    const double copies = doubled ? 2 : 1;
    if (type.space == Space::vmem) vmem += copies * tiled_bytes(type.dtype, type.shape);
    if (type.space == Space::smem) {
      smem += copies * static_cast<double>(element_count(type.shape) * byte_size(type.dtype));
    }
  }
  if (vmem > static_cast<double>(vmem_budget_)) {
    fail(ErrorCode::limit, {}, "the windows and scratch of ", name_, " take ",
         static_cast<int64_t>(vmem),
         " bytes of VMEM, with double buffers and padding to whole registers, and the budget is ",
         vmem_budget_);
  }
  if (smem > static_cast<double>(smem_bytes)) {
    fail(ErrorCode::limit, {}, "the scalars of ", name_, " take ", static_cast<int64_t>(smem),
         " bytes of SMEM, and there are ", smem_bytes);
  }
  kernel.vmem_bytes = static_cast<int64_t>(vmem);
}

// Puts the arguments in the order of the signature, and tells `kernel` of them.
void Builder::order_arguments(Kernel& kernel) {
  auto place = [](const Argument& each) {
    return std::pair(each.role != Role::prefetch, each.role);
  };
  std::stable_sort(arguments_.begin(), arguments_.end(),
                   [&](const Argument& a, const Argument& b) { return place(a) < place(b); });
  for (Argument& argument : arguments_) {
    if (argument.role == Role::scratch) break;
    for (int64_t operand = 0; operand < std::ssize(kernel.operands); ++operand) {
      if (arguments_[operand].array != argument.aliased) continue;
      kernel.aliases.push_back({operand, std::ssize(kernel.results)});
    }
    const Type type = types_[argument.array];
    auto& arrays = argument.role == Role::output ? kernel.results : kernel.operands;
    arrays.push_back({type.dtype, type.shape});

    require(!argument.index_map || !grid_.empty(), "a kernel with windows needs a grid");
    // On a grid, even an array that every step sees whole has a window.
    if (!grid_.empty() && !argument.index_map && argument.role != Role::prefetch &&
        (type.space == Space::vmem || type.space == Space::smem)) {
      argument.index_map = index_map(Values(type.shape.size(), integer(0)));
      if (type.space == Space::vmem) argument.pipeline = Pipeline::synchronous;
    }
  }
  require(!kernel.results.empty(), "a kernel needs an output");
}

// The kernel's own function, and then its index maps.
std::vector<Definition> Builder::functions(const Extents& grid) {
  std::vector<Definition> all(1);
  Block body = std::move(close("func.return", {}).owner.regions[0]);
  Table<Value, bool> needed(types_.size(), false);
  prune(body, needed);

  std::string semantics;
  for (const GridAxis& axis : grid_) {
    body.arguments.push_back(axis.index);
    add_item(semantics,
             cat("#tpu.dimension_semantics<", axis.parallel ? "parallel" : "arbitrary", '>'));
  }
  std::string windows;
  size_t prefetched = 0;
  size_t scratch = 0;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    body.arguments.push_back(arguments_[i].ref);
    switch (arguments_[i].role) {
      case Role::prefetch: ++prefetched; break;
      case Role::scratch: ++scratch; break;
      default: add_item(windows, window_params(arguments_[i], i - prefetched, all));
    }
  }
  std::string attributes =
      cat("sym_name = \"", name_, "\", dimension_semantics = [", semantics,
          "], scalar_prefetch = ", prefetched, " : i64, scratch_operands = ", scratch,
          " : i64, tpu.core_type = #tpu.core_type<tc>");
  if (!grid.empty()) {
    attributes +=
        cat(", iteration_bounds = ", array_text("i64", grid), ", window_params = [", windows, ']');
  }
  all[0] = {std::move(attributes), std::move(body)};
  return all;
}

Kernel Builder::finish() {
  require(bodies_.size() == 1, "a loop or a branch has not been ended");
  Kernel kernel{.name = name_, .vmem_budget = vmem_budget_, .communicates = communicates_};
  if (has_barrier_) kernel.collective_id = collective_id_;
  for (const GridAxis& axis : grid_) kernel.grid.push_back(axis.extent);
  order_arguments(kernel);
  count_memory(kernel);
  kernel.text = print_module(functions(kernel.grid), types_);
  return kernel;
}

}  // namespace weft::mosaic
