#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/limits.hpp"
#include "base/table.hpp"
#include "graph/graph.hpp"

namespace weft {

// The shape of the array that the host gave for a declaration.
struct GivenShape {
  size_t declaration;
  std::span<const int64_t> extents;
};

// A size that the host gave by name: a dim, or a named size such as `dim C = 4 * H`.
struct GivenDim {
  const NamedSize* named;
  int64_t value;
};

// Finds the dims that the host's facts determine, a fact at a time. An extent is solved for a dim
// when it is linear in it and has no other that is unknown: `Y + 4`, `H * D`.
class DimSolver {
 public:
  explicit DimSolver(const Graph& graph);

  // These throw ErrorCode::argument for a wrong rank or a contradiction, naming both sides. The
  // solver is then fit only to be destroyed.
  void add(const GivenDim& given);
  void add(const GivenShape& given);

  bool is_complete() const { return unknown_ == 0; }

  // Nothing where it has a dim that is unknown.
  std::optional<int64_t> value_of(const Size& size) const;

  // In the order of `Graph::dims`. The second throws where one is unknown.
  std::vector<std::optional<int64_t>> known_dims() const;
  std::vector<int64_t> all_dims() const;

 private:
  enum class FactId : uint32_t { none = UINT32_MAX };

  // One thing that the host said about the dims.
  struct Equation {
    Size size;
    int64_t value;
    std::string_view name;
    const Declaration* declaration = nullptr;  // null for a dim given by name
    Extents extents;                           // all that were given for the declaration
    std::vector<uint32_t> dims = size.dims();
  };

  void add(Equation equation);
  std::optional<uint32_t> settle(FactId id);
  [[noreturn]] void contradict(const Equation& equation) const;

  const Graph* graph_;
  Table<FactId, Equation> equations_;
  std::vector<int64_t> values_;  // 0 where unknown
  std::vector<FactId> origins_;  // none where unknown
  size_t unknown_;
  std::unordered_map<uint32_t, std::vector<FactId>> waiting_;  // for each unknown dim
};

// Throws, with the position and the values, where a requirement fails, an extent is negative, or a
// value has too many elements. After it, every Size in the graph evaluates without overflow. It
// takes time in step with the graph, so call it once for each set of dims.
void check_sizes(const Graph& graph, DimValues dims, const Limits& limits = {});

}  // namespace weft
