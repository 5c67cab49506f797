#include "runtime/program.hpp"

#include <utility>

#include "graph/sizes.hpp"
#include "runtime/declared_range.hpp"

namespace weft::runtime {
namespace {

Isa isa_ceiling(int64_t isa) {
  switch (isa) {
    case WEFT_ISA_GENERIC: return Isa::generic;
    case WEFT_ISA_NEON: return Isa::neon;
    case WEFT_ISA_AVX2: return Isa::avx2;
    default: return Isa::avx512;
  }
}

cpu::Options options_from(const Settings& settings, bool hands_over) {
  return {.engine = settings.engine == WEFT_ENGINE_SIMD ? cpu::Engine::simd : cpu::Engine::native,
          .isa = isa_ceiling(settings.isa),
          .fuse = settings.fuse != 0,
          .threads = settings.workers->count(),
          .hands_over = hands_over};
}

}  // namespace

Program::Program(std::shared_ptr<const Definition> definition)
    : definition_(std::move(definition)),
      // One to spare, since a plan takes an empty list to mean unbound params.
      values_(definition_->graph().declarations.size() + 1),
      precomputed_(cpu::make_precomputed(definition_->settings().allocator)),
      plans_(definition_->settings().plan_cache) {}

Program::Program(const Program& other, std::span<const weft_array> params)
    : Program(other.definition_) {
  definition_->check_count(WEFT_PARAM, params.size());
  const std::span<const Part> parts = definition_->parts(WEFT_PARAM);
  DimSolver solver(definition_->graph());
  for (size_t index = 0; index < params.size(); ++index) {
    parts[index].check(params[index]);
    solver.add(GivenShape{parts[index].slot, extents_of(params[index])});
  }

  const Settings& settings = definition_->settings();
  for (size_t index = 0; index < params.size(); ++index) {
    const weft_array& given = params[index];
    const bool is_own = other.is_bound() && given.data == other.params_[index].data &&
                        is_plain(given) && byte_count(given) == byte_count(other.params_[index]);
    add_param(is_own ? other.blocks_[index] : allocate_block(settings.allocator, byte_count(given)),
              extents_of(given));
    if (!is_own) copy_array(given, params_.back());
    enforce_range(parts[index], params_.back(), *settings.workers);
  }
}

void Program::require_bound() const {
  if (is_bound()) return;
  fail(ErrorCode::argument, {}, definition_->part(WEFT_PARAM, 0).subject(),
       " has no value: bind the program's params first");
}

Program::Program(std::shared_ptr<const Definition> definition,
                 FunctionRef<void(size_t, std::span<std::byte>)> load)
    : Program(std::move(definition)) {
  for (const Part& part : definition_->parts(WEFT_PARAM)) {
    const Extents extents = evaluate(part.shape, {});
    const auto bytes = static_cast<size_t>(element_count(extents) * byte_size(part.dtype));
    add_param(allocate_block(definition_->settings().allocator, bytes), extents);
    load(params_.size() - 1, {blocks_.back().get(), bytes});
  }
}

void Program::add_param(std::shared_ptr<std::byte> block, std::span<const int64_t> extents) {
  const Part& part = definition_->part(WEFT_PARAM, params_.size());
  values_[part.slot] = block.get();
  params_.push_back(dense_array(block.get(), part.dtype, extents));
  blocks_.push_back(std::move(block));
}

SharedPlan Program::plan(DimValues dims) const {
  return plans_.find_or_compile(dims, [&] {
    return compile(definition_->graph(), dims,
                   param_values().first(is_bound() ? values_.size() : 0), true);
  });
}

SharedPlan Program::compile(const Graph& graph, DimValues dims,
                            std::span<const std::byte* const> params, bool hands_over) const {
  const Settings& settings = definition_->settings();
  if (settings.engine == WEFT_ENGINE_REFERENCE) return nullptr;
  return std::make_shared<cpu::Plan>(graph, dims, options_from(settings, hands_over), params,
                                     precomputed_, *settings.workers);
}

}  // namespace weft::runtime
