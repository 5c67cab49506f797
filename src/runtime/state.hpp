#pragma once
#include <span>
#include <utility>

#include "runtime/definition.hpp"

namespace weft::runtime {

// The memory of one state. It keeps the state's two slots, which tell which buffer is current. Each
// function that throws has changed nothing.
class State {
 public:
  State(const Definition& definition, const Part& part, std::span<std::byte*> slots);

  const Part& part() const { return *part_; }
  bool exists() const { return *value_ != nullptr; }
  bool has_extents(std::span<const int64_t> extents) const;
  weft_array array() const;
  weft_array spare_array() const;

  void clear() noexcept;
  void make_zero(std::span<const int64_t> extents);

  // `value` has been checked against the part. The first takes on its shape, in new memory.
  void replace(const weft_array& value);
  void write(std::span<const int64_t> origin, const weft_array& value);

  // A run that does not update in place writes to the spare, and then the two change places.
  void keep_spare(bool wanted);
  void swap() noexcept { std::swap(*value_, *next_); }
  // The spare becomes the value of a state of as many bytes, whose value becomes the spare.
  void hand_spare_to(State& taker) noexcept;

  // Zeros are let in unchecked, since the host may yet replace them. A run must call this first.
  void enforce_range();

 private:
  Block& value_block() { return *value_ == first_.get() ? first_ : second_; }
  Block& spare_block() { return *value_ == first_.get() ? second_ : first_; }
  Block checked_copy(const weft_array& value) const;

  const Settings* settings_;
  const Part* part_;
  std::byte** value_;
  std::byte** next_;
  weft_array layout_{};
  Block first_;
  Block second_;
  bool checked_ = true;
};

}  // namespace weft::runtime
