#pragma once
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "graph/sizes.hpp"
#include "runtime/definition.hpp"

namespace weft::runtime {

// What an instance has been told of its sizes, and what follows from that. Each fact is checked by
// itself at once, but against the others only when something is asked, so that a host can go from
// one set of sizes to another a fact at a time.
class Sizing {
 public:
  explicit Sizing(const Definition& definition);

  void set_dim(std::string_view name, std::optional<int64_t> value);
  void check_shape(const Part& part, std::span<const int64_t> extents) const;
  void set_shape(const Part& part, std::span<const int64_t> extents) noexcept;
  void forget_shape(const Part& part) noexcept;

  // As `set_shape`, for a shape that follows from the rest.
  void keep_shape(const Part& part, std::span<const int64_t> extents) noexcept;

  bool has_shape(const Part& part, std::span<const int64_t> extents) const;

  std::optional<int64_t> dim(std::string_view name);
  Extents extents(const Part& part);

  // Every dim, checked against the program's requirements. Allocates only after a change.
  DimValues dims();

  // Those that follow so far, which are checked if they are all.
  std::vector<std::optional<int64_t>> known_dims();

  // Every dim, unchecked, with 0 for this one, which need not be known.
  std::vector<int64_t> dims_beside(std::optional<uint32_t> free) const;

 private:
  struct KnownShape {
    std::optional<size_t> rank;
    std::array<int64_t, max_rank> extents{};
  };

  std::optional<int64_t> value_of(const Size& size);
  DimSolver solve() const;
  void forget_solution() noexcept;

  const Definition* definition_;
  std::vector<GivenDim> named_;
  std::vector<KnownShape> shapes_;    // by declaration
  std::optional<DimSolver> partial_;  // what follows from those, while some dim is unknown
  std::optional<std::vector<int64_t>> dims_;
};

}  // namespace weft::runtime
