#pragma once
#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "graph/graph.hpp"
#include "passes/blockify.hpp"
#include "runtime/context.hpp"
#include "runtime/host_array.hpp"

namespace weft::runtime {

// "input", "dim". Throws for what is not a role.
std::string_view role_name(weft_role role);

// An entry of a program's signature. A dim has only a role and a name.
struct Part {
  weft_role role = WEFT_DIM;
  std::string name;
  std::string type;  // as text
  DType dtype = DType::i64;
  Shape shape;
  std::optional<Interval> range;
  Position position;
  size_t slot = 0;  // a declaration's is also its index

  Subject subject() const { return {role_name(role), name}; }

  // Throws unless `array` makes sense and has the part's dtype.
  void check(const weft_array& array) const;
};

// Where a program came from, for its errors. Either may be empty.
struct Origin {
  std::string file_name;
  std::string source;
};

// All of a program but the values of its params. Immutable.
class Definition {
 public:
  Definition(Settings settings, Graph graph, Origin origin);

  const Settings& settings() const { return settings_; }
  const Origin& origin() const { return origin_; }

  // What every engine, stream and emitter works on, and what the host wrote, whose ranges are
  // given.
  const Graph& graph() const { return banded_.graph ? *banded_.graph : graph_; }
  const Graph& written_graph() const { return graph_; }
  const BandedForm& banded() const { return banded_; }

  // Empty for what is not a role.
  std::span<const Part> parts(weft_role role) const;

  // Throw unless there is such a part, or unless `count` is how many there are.
  const Part& part(weft_role role, size_t index) const;
  void check_count(weft_role role, size_t count) const;

  // Throws unless a dim of this name is bound at run time.
  uint32_t dim_number(std::string_view name) const;

  // A dim, or a size that the program names. Throws unless there is one.
  const NamedSize& size_named(std::string_view name) const;

  // A param or a state whose shape involves the dim, or null.
  const Part* holder_of(uint32_t dim) const;

 private:
  Settings settings_;
  Graph graph_;
  BandedForm banded_;
  Origin origin_;
  std::array<std::vector<Part>, WEFT_DIM + 1> parts_;
  std::map<std::string, NamedSize, std::less<>> sizes_;
};

}  // namespace weft::runtime
