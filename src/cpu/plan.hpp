#pragma once
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/machine.hpp"
#include "base/memory.hpp"
#include "base/workers.hpp"
#include "graph/graph.hpp"
#include "tape/tape.hpp"

namespace weft::cpu {

enum class Engine : uint8_t { simd, native };

struct Options {
  Engine engine = Engine::native;  // falls back to simd; the description says why
  Isa isa = Isa::avx512;           // a ceiling
  bool fuse = true;
  int threads = 1;
  int64_t tile_limit = 0;   // for tests; not 0: tile wherever it is legal, at most this wide
  bool hands_over = false;  // the caller follows `Plan::handovers`
};

// What has been computed from one set of params, for all of its plans to share. Threads may too.
class Precomputed;
std::shared_ptr<Precomputed> make_precomputed(std::shared_ptr<Allocator> allocator);

enum class Outcome : uint8_t {
  done,
  fault,  // an index, or an update with a declared range, was out of range; no more is known
  cancelled,
};

struct KernelReport {
  std::string kind;   // "loop", "contraction", "scatter" or "sweep"
  std::string label;  // the names or positions of what it writes
  Extents box;
  std::vector<std::string> absorbed;  // such as "3 views" and "1 scan"
  std::string stopped;                // why its results go to memory
  std::string engine;
  int64_t operations = 0;  // micro-operations at each point
  int64_t bytes_read = 0;
  int64_t bytes_written = 0;
  std::vector<size_t> producers;  // kernels whose results it reads, counted across all groups
};

struct GroupReport {
  std::vector<KernelReport> kernels;
  Extents tile;  // over the box of the last kernel
  int64_t tiles = 1;
  int threads = 1;
  int64_t scratch_bytes = 0;  // for each thread
  std::string stopped;        // why it did not join the group that reads it
  bool per_params = false;    // runs once for a set of params, and not in each run
};

struct Report {
  std::string engine;  // "native" or "simd"
  std::string note;    // why the engine is not the one that was asked for
  Isa isa = Isa::generic;
  int64_t workspace_bytes = 0;
  std::vector<GroupReport> groups;
};

// The memory and bookkeeping of one run at a time.
class Workspace;
struct WorkspaceDeleter {
  void operator()(Workspace* workspace) const noexcept;
};
using OwnedWorkspace = std::unique_ptr<Workspace, WorkspaceDeleter>;

struct Executable;

// A program made ready for one set of sizes. Immutable: threads may share it. All of its functions
// expect the default floating-point mode.
class Plan {
 public:
  // The sizes meet the graph's requirements. `params` has a pointer for each declaration, of which
  // only the params' are read, and those outlive the plan; if it is empty, the plan can only
  // report.
  Plan(const Graph& graph, DimValues dims, const Options& options,
       std::span<const std::byte* const> params, const std::shared_ptr<Precomputed>& precomputed,
       Workers& workers);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  // Whether a run writes this state's update over its value. Its next slot is then not used.
  bool updates_in_place(size_t declaration) const;
  // Nor is a taker's.
  std::span<const tape::Handover> handovers() const;

  int64_t workspace_bytes() const;
  OwnedWorkspace make_workspace(const std::shared_ptr<Allocator>& allocator) const;

  // Takes the slots of graph.hpp. What is written overlaps no other slot, and declared ranges hold.
  // Never allocates. Unless it is done, the states are as they were and what it writes is
  // unspecified. `group_seconds`, if not empty, gains each group's time.
  Outcome run(std::span<std::byte* const> slots, Workspace& workspace, Workers& workers,
              const std::atomic<bool>& cancel, std::span<double> group_seconds = {}) const;

  Report report() const;

 private:
  std::unique_ptr<Executable> executable_;
};

}  // namespace weft::cpu
