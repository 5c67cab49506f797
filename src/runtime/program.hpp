#pragma once
#include <memory>
#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "runtime/definition.hpp"
#include "runtime/plan_cache.hpp"
#include "runtime/stream_program.hpp"

namespace weft::runtime {

// A definition, the values of its params, and the plans made from both. Threads may share it.
class Program {
 public:
  // Leaves the params unbound, if there are any.
  explicit Program(std::shared_ptr<const Definition> definition);

  // Copies the params, except for those of `other` itself, which it shares.
  Program(const Program& other, std::span<const weft_array> params);

  // Has `load` write each param in its place. They have constant shapes, and no declared ranges.
  Program(std::shared_ptr<const Definition> definition,
          FunctionRef<void(size_t index, std::span<std::byte> into)> load);

  const Definition& definition() const { return *definition_; }
  bool is_bound() const { return params_.size() == definition_->parts(WEFT_PARAM).size(); }
  void require_bound() const;

  // Plain arrays, in order, or none while they are unbound.
  std::span<const weft_array> params() const { return params_; }
  std::span<const std::byte* const> param_values() const { return values_; }  // by declaration

  // The sizes have been checked. The plan must not outlive the program. Null for the reference
  // engine, which has none. Whoever runs it follows its handovers.
  SharedPlan plan(DimValues dims) const;

  // As `plan`, for a graph made from the program's, and kept in no cache.
  SharedPlan compile(const Graph& graph, DimValues dims, std::span<const std::byte* const> params,
                     bool hands_over = false) const;

  std::shared_ptr<const StreamProgram> streamed(std::vector<int64_t> dims, uint32_t along) const {
    return streamed_.find_or_make(*this, std::move(dims), along);
  }

 private:
  void add_param(std::shared_ptr<std::byte> block, std::span<const int64_t> extents);

  std::shared_ptr<const Definition> definition_;
  std::vector<std::shared_ptr<std::byte>> blocks_;
  std::vector<weft_array> params_;
  std::vector<const std::byte*> values_;  // by declaration
  std::shared_ptr<cpu::Precomputed> precomputed_;
  mutable PlanCache plans_;
  mutable StreamPrograms streamed_;
};

}  // namespace weft::runtime
