#pragma once
#include <map>

#include "cuda/module.hpp"
#include "cuda/source.hpp"
#include "tape/tape.hpp"

namespace weft::cuda {

// The module that is being written, and what its kernels share.
struct Assembly {
  Assembly(Module& module, tape::Tape& tape);

  // A buffer at the end of the workspace, which nothing else overlaps.
  tape::BufferId add_workspace(DType dtype, int64_t count, std::string label);

  Module& module;
  tape::Tape& tape;
  bool checks_ranges = false;  // if so, a kernel returns at once when a check has failed
  std::set<tape::BufferId> constants;
  size_t kernel_count = 0;
  Table<tape::LoopId, tape::BufferId> loop_guards;
  std::map<tape::BufferId, tape::LoopId> cursor_loops;
};

// The bytes of the status word. Only kernels without barriers write the second, so a block with
// barriers reads one value of it in every thread.
constexpr int64_t fault_byte = 0;
constexpr int64_t range_byte = 1;

// One place of a mixed-radix number.
struct Digit {
  std::string name;
  int64_t count;
  int64_t scale = 1;
};

// Writes one kernel. Its parameters are whatever its body asks for.
class KernelWriter {
 public:
  KernelWriter(Assembly& assembly, std::string_view kind, tape::Schedule when);

  // The name of a pointer to the buffer's first element.
  std::string pointer(tape::BufferId buffer, bool writes = false);
  // The name of a pointer to the bytes of the status word.
  std::string status(bool writes = false);
  // Notes that an `Index` must hold this much.
  void reach(double magnitude);
  // Defines each digit of an unsigned number, times its scale. The slowest comes first.
  void unflatten(std::string_view number, std::span<const Digit> digits);
  // Starts a kernel without barriers, that has a thread for each value of the digits.
  void spread(std::span<const Digit> digits);

  Launch finish(std::string summary);

  const Settings& settings() const { return assembly_.module.settings; }
  const tape::Tape& tape() const { return assembly_.tape; }
  Library& library() { return assembly_.module.library; }

  Source code{1};
  Launch launch;

 private:
  std::string argument(Argument wanted, bool writes);
  std::string in_workspace(tape::BufferId id, bool writes);
  std::string cursor(tape::BufferId id, bool writes);
  std::string local(tape::BufferId id, bool writes, const std::string& value);

  Assembly& assembly_;
  Source prologue_{1};
  std::map<std::string, size_t> arguments_;
  std::set<std::string> locals_;
  double reach_ = 0;
};

// "3 x 40", or "1" for no extents.
std::string box_text(std::span<const int64_t> extents);

}  // namespace weft::cuda
