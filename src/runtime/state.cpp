#include "runtime/state.hpp"

#include <algorithm>
#include <cstring>

#include "base/place.hpp"
#include "runtime/declared_range.hpp"
#include "runtime/overlap.hpp"

namespace weft::runtime {
namespace {

weft_array moved_to(weft_array array, void* data) {
  array.data = data;
  return array;
}

}  // namespace

State::State(const Definition& definition, const Part& part, std::span<std::byte*> slots)
    : settings_(&definition.settings()),
      part_(&part),
      value_(&slots[part.slot]),
      next_(&slots[next_slot(definition.graph(), part.slot)]) {}

bool State::has_extents(std::span<const int64_t> extents) const {
  return exists() &&
         std::equal(extents.begin(), extents.end(), layout_.shape, layout_.shape + layout_.rank);
}

weft_array State::array() const { return moved_to(layout_, *value_); }

weft_array State::spare_array() const { return moved_to(layout_, *next_ ? *next_ : *value_); }

void State::clear() noexcept {
  *value_ = *next_ = nullptr;
  first_.reset();
  second_.reset();
}

void State::make_zero(std::span<const int64_t> extents) {
  const weft_array layout = dense_array(nullptr, part_->dtype, extents);
  const size_t bytes = byte_count(layout);
  Block block = allocate_block(settings_->allocator, bytes);
  if (!settings_->allocator->gives_zeros(bytes)) std::memset(block.get(), 0, bytes);
  clear();
  first_ = std::move(block);
  *value_ = first_.get();
  layout_ = layout;
  checked_ = !part_->range || part_->range->contains(0);
}

void State::replace(const weft_array& value) {
  Block block = checked_copy(value);
  clear();
  first_ = std::move(block);
  *value_ = first_.get();
  layout_ = dense_array(nullptr, part_->dtype, extents_of(value));
  checked_ = true;
}

void State::write(std::span<const int64_t> origin, const weft_array& value) {
  bool fits = value.rank == layout_.rank;
  for (int axis = 0; fits && axis < value.rank; ++axis) {
    fits = origin[axis] >= 0 && origin[axis] <= layout_.shape[axis] - value.shape[axis];
  }
  if (!fits) {
    fail(ErrorCode::argument, {}, "a region of ", list_text(extents_of(value)), " at ",
         list_text(origin), " does not fit in ", part_->subject(), ", whose shape is ",
         list_text(extents_of(layout_)));
  }
  if (byte_count(value) == 0) return;

  weft_array region = with_strides(array());
  for (int axis = 0; axis < value.rank; ++axis) {
    region.data = data_of(region) + origin[axis] * region.strides[axis];
    region.shape[axis] = value.shape[axis];
  }
  if (part_->range || part_->dtype == DType::boolean || may_overlap(value, region)) {
    const Block copy = checked_copy(value);
    copy_array(dense_array(copy.get(), part_->dtype, extents_of(value)), region);
  } else {
    copy_array(value, region);
  }
}

void State::keep_spare(bool wanted) {
  Block& spare = spare_block();
  if (!wanted) spare.reset();
  if (wanted && !spare) spare = allocate_block(settings_->allocator, byte_count(layout_));
  *next_ = spare.get();
}

void State::hand_spare_to(State& taker) noexcept {
  spare_block().swap(taker.value_block());
  std::swap(*next_, *taker.value_);
}

void State::enforce_range() {
  if (!checked_) runtime::enforce_range(*part_, array(), *settings_->workers);
  checked_ = true;
}

Block State::checked_copy(const weft_array& value) const {
  const size_t bytes = byte_count(value);
  Block block = allocate_block(settings_->allocator, bytes);
  const weft_array copy = dense_array(block.get(), part_->dtype, extents_of(value));
  copy_array(value, copy);
  runtime::enforce_range(*part_, copy, *settings_->workers);
  if (part_->dtype == DType::boolean) {
    for (std::byte& flag : std::span(block.get(), bytes)) flag = std::min(flag, std::byte{1});
  }
  return block;
}

}  // namespace weft::runtime
