#include "runtime/sizing.hpp"

#include <algorithm>

namespace weft::runtime {

Sizing::Sizing(const Definition& definition)
    : definition_(&definition), shapes_(definition.graph().declarations.size()) {}

void Sizing::set_dim(std::string_view name, std::optional<int64_t> value) {
  const GivenDim given{&definition_->size_named(name), value.value_or(0)};
  const auto earlier = std::find_if(named_.begin(), named_.end(),
                                    [&](const GivenDim& dim) { return dim.named == given.named; }) -
                       named_.begin();
  const bool is_new = earlier == std::ssize(named_);
  if (value) {
    DimSolver(definition_->graph()).add(given);
    named_.push_back(given);
  }
  if (!is_new) named_.erase(named_.begin() + earlier);

  // A host may ask for each dim in turn, and set those that are unknown.
  std::optional<DimSolver> partial = std::move(partial_);
  forget_solution();
  if (!partial || !value || !is_new) return;
  try {
    partial->add(given);
    partial_ = std::move(partial);
  } catch (const Error&) {  // It is found again when something is asked.
    return;
  }
}

void Sizing::check_shape(const Part& part, std::span<const int64_t> extents) const {
  DimSolver(definition_->graph()).add(GivenShape{part.slot, extents});
}

void Sizing::set_shape(const Part& part, std::span<const int64_t> extents) noexcept {
  keep_shape(part, extents);
  forget_solution();
}

void Sizing::forget_shape(const Part& part) noexcept {
  shapes_[part.slot].rank.reset();
  forget_solution();
}

void Sizing::forget_solution() noexcept {
  partial_.reset();
  dims_.reset();
}

void Sizing::keep_shape(const Part& part, std::span<const int64_t> extents) noexcept {
  KnownShape& shape = shapes_[part.slot];
  shape.rank = extents.size();
  std::copy(extents.begin(), extents.end(), shape.extents.begin());
}

bool Sizing::has_shape(const Part& part, std::span<const int64_t> extents) const {
  const KnownShape& shape = shapes_[part.slot];
  return shape.rank == extents.size() &&
         std::equal(extents.begin(), extents.end(), shape.extents.begin());
}

std::optional<int64_t> Sizing::dim(std::string_view name) {
  return value_of(definition_->size_named(name).size);
}

Extents Sizing::extents(const Part& part) {
  if (part.role != WEFT_OUTPUT && shapes_[part.slot].rank) {
    const KnownShape& shape = shapes_[part.slot];
    return {shape.extents.begin(), shape.extents.begin() + *shape.rank};
  }
  Extents extents;
  for (const Size& size : part.shape) {
    const std::optional<int64_t> extent = value_of(size);
    if (!extent) {
      fail(ErrorCode::argument, {}, part.subject(), " is ", part.type, ", and nothing gives ",
           size.text(definition_->graph().dims), "; set it by name");
    }
    extents.push_back(*extent);
  }
  checked_extents(extents.data(), static_cast<int32_t>(extents.size()), part.subject());
  return extents;
}

DimValues Sizing::dims() {
  if (!dims_) {
    std::vector<int64_t> dims = solve().all_dims();
    check_sizes(definition_->graph(), dims, definition_->settings().limits);
    dims_ = std::move(dims);
    partial_.reset();
  }
  return *dims_;
}

std::vector<std::optional<int64_t>> Sizing::known_dims() {
  const DimSolver solver = solve();
  if (solver.is_complete()) dims();
  return solver.known_dims();
}

std::vector<int64_t> Sizing::dims_beside(std::optional<uint32_t> free) const {
  const Graph& graph = definition_->graph();
  auto known = solve().known_dims();
  if (free) known[*free] = 0;
  std::vector<int64_t> dims;
  for (const std::optional<int64_t>& value : known) {
    if (!value) {
      fail(ErrorCode::argument, {}, "nothing gives ", graph.dims[dims.size()], "; set it by name");
    }
    dims.push_back(*value);
  }
  return dims;
}

std::optional<int64_t> Sizing::value_of(const Size& size) {
  if (dims_) return size.evaluate(*dims_);
  if (!partial_) partial_ = solve();
  return partial_->is_complete() ? size.evaluate(dims()) : partial_->value_of(size);
}

DimSolver Sizing::solve() const {
  DimSolver solver(definition_->graph());
  for (const GivenDim& dim : named_) solver.add(dim);
  for (size_t declaration = 0; declaration < shapes_.size(); ++declaration) {
    const KnownShape& shape = shapes_[declaration];
    if (shape.rank)
      solver.add(GivenShape{declaration, std::span(shape.extents).first(*shape.rank)});
  }
  return solver;
}

}  // namespace weft::runtime
