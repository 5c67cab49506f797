#include "cpu/staging.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/fold_order.hpp"
#include "cpu/matmul/method.hpp"
#include "cpu/transpose.hpp"

namespace weft::cpu {
namespace {

constexpr int64_t block_rows = 2 * serial_leaf;
constexpr int64_t block_row_bytes = 256;  // four vectors, so a scan keeps its carries in registers
constexpr int64_t least_rows = 16;
constexpr int64_t least_columns = 4;
constexpr int64_t longest_interleaved_step = 8;  // the engines permute these as they load
constexpr size_t most_copies = 8;

// For each port, the routine's only access to it, if that is an unmasked load or store, or null.
std::vector<const micro::Op*> only_accesses(const micro::Routine& routine) {
  std::vector<const micro::Op*> found(routine.ports.size());
  std::vector<bool> seen(routine.ports.size());
  for (const micro::Op& op : routine.ops) {
    if (!has_port(op.code)) continue;
    const bool plain = op.code == micro::Code::store ||
                       (op.code == micro::Code::load && op.operands[0] == micro::Value::none);
    found[op.port] = plain && !seen[op.port] ? &op : nullptr;
    seen[op.port] = true;
  }
  return found;
}

}  // namespace

bool Staging::suits(int64_t step, int64_t row_step) {
  return std::abs(row_step) == 1 && std::abs(step) > longest_interleaved_step;
}

Staging::Staging(micro::Routine& routine, int64_t rows, int64_t offset, const Machine& machine)
    : end_(offset) {
  if (rows < least_rows || routine.max_columns < least_columns ||
      routine.fold_axis == micro::FoldAxis::columns) {
    return;
  }
  const std::vector<const micro::Op*> accesses = only_accesses(routine);
  int64_t widest = 4;
  for (size_t which = 0; which < routine.ports.size() && copies_.size() < most_copies; ++which) {
    const micro::Port& port = routine.ports[which];
    const micro::Op* access = accesses[which];
    if (access == nullptr || !suits(port.step, port.row_step)) continue;
    const int64_t size = byte_size(port.dtype);
    copies_.push_back({which, access->code == micro::Code::store, size, access->immediate * size});
    widest = std::max(widest, size);
  }
  if (copies_.empty()) return;

  block_columns_ = block_row_bytes / widest;
  routine.max_columns = std::min(routine.max_columns, block_columns_);
  ports_ = routine.ports;
  steps_.resize(ports_.size());
  for (const micro::Op& op : routine.ops) {
    if (!has_port(op.code) || op.code == micro::Code::carry || op.code == micro::Code::next ||
        op.code == micro::Code::raise) {
      continue;
    }
    const micro::Port& port = ports_[op.port];
    const int64_t unit = op.code == micro::Code::coordinate ? 1 : byte_size(port.dtype);
    const int64_t count = op.code == micro::Code::fold ? block_rows / serial_leaf : block_rows;
    steps_[op.port] = {block_columns_ * port.step * unit, count * port.row_step * unit};
  }
  routine.prefetches.clear();
  for (Copy& copy : copies_) {
    micro::Port& port = routine.ports[copy.port];
    copy.pitch = block_columns_ * copy.size;
    copy.offset = std::exchange(end_, end_ + block_rows * copy.pitch);
    for (int64_t line = 0; line < (copy.writes ? block_rows : block_columns_); ++line) {
      copy.lines.push_back(line * (copy.writes ? copy.pitch : port.step * copy.size));
    }
    const DType dtype = copy.size == 8 ? DType::f64 : DType::f32;
    copy.kernels = matmul::choose_method({dtype}, {dtype}, dtype, 1, 1, machine).kernels;
    port = {port.dtype, 1, port.row_step * block_columns_};
  }
}

// `array` and `block` are the corners with the lowest row address.
void Staging::move(const Copy& copy, intptr_t array, intptr_t block, int64_t rows,
                   int64_t columns) const {
  auto* const outside = reinterpret_cast<std::byte*>(array + copy.immediate);
  auto* const inside = reinterpret_cast<std::byte*>(block);
  if (copy.size < 4) {
    const Lines far{outside, ports_[copy.port].step * copy.size};
    const Lines near{inside, copy.pitch};
    return copy.writes ? transpose_narrow(copy.size, near, far, rows, columns)
                       : transpose_narrow(copy.size, far, near, columns, rows);
  }
  if (!copy.writes) {
    copy.kernels->transpose_rows({outside, copy.lines.data(), columns}, rows, 0,
                                 {inside, copy.pitch});
    return;
  }
  // The kernel writes whole vectors.
  const int64_t step = ports_[copy.port].step * copy.size;
  const int64_t whole = rows - rows % copy.kernels->lanes;
  copy.kernels->transpose_rows({inside, copy.lines.data(), whole}, columns, 0, {outside, step});
  for (int64_t column = 0; column < columns && whole < rows; ++column) {
    for (int64_t row = whole; row < rows; ++row) {
      std::byte* to = outside + column * step + row * copy.size;
      const std::byte* from = inside + row * copy.pitch + column * copy.size;
      copy.size == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, 8);
    }
  }
}

void Staging::run(const micro::Compiled& compiled, const micro::Call& call, intptr_t* bases,
                  intptr_t carries) const {
  for (int64_t across = 0; across * block_columns_ < call.columns; ++across) {
    const int64_t columns = std::min(block_columns_, call.columns - across * block_columns_);
    for (int64_t down = 0; down * block_rows < call.rows; ++down) {
      const int64_t rows = std::min(block_rows, call.rows - down * block_rows);
      auto base = [&](size_t port) {
        return call.bases[port] + across * steps_[port].column + down * steps_[port].row;
      };
      // Where the rows go backward, so do those of the copy.
      auto lead = [&](const Copy& copy) { return ports_[copy.port].row_step < 0 ? rows - 1 : 0; };
      auto transpose = [&](const Copy& copy) {
        move(copy, base(copy.port) - lead(copy) * copy.size, carries + copy.offset, rows, columns);
      };
      for (size_t port = 0; port < steps_.size(); ++port) bases[port] = base(port);
      for (const Copy& copy : copies_) {
        bases[copy.port] = carries + copy.offset + lead(copy) * copy.pitch - copy.immediate;
        if (!copy.writes) transpose(copy);
      }
      compiled({bases, rows, columns, down, call.scratch});
      for (const Copy& copy : copies_) {
        if (copy.writes) transpose(copy);
      }
    }
  }
}

}  // namespace weft::cpu
