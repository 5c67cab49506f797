#include "graph/value.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <utility>

#include "base/error.hpp"

namespace weft {
namespace {

// Enough to pass on a constant of the highest rank, and few enough to free lists by recursion.
constexpr int max_list_depth = 2 * max_rank;

}  // namespace

struct Value::Block {
  Packed packed;
  mutable std::mutex unpacking;
};

struct Value::Contents {
  std::string text;
  mutable std::vector<Value> items;

  // A packed list is the row with this number among those at this depth.
  std::shared_ptr<const Block> block;
  size_t axis = 0;
  size_t number = 0;
};

void Value::Packed::add(const Value& known) {
  kinds.push_back(known.kind_);
  bits.push_back(known.size_.offset());
}

Value Value::real(double value) { return {Kind::real, std::bit_cast<int64_t>(value)}; }

Value Value::deferred(Kind kind, NodeId node) {
  Value value(kind, 0);
  value.has_node_ = true;
  value.node_ = node;
  return value;
}

Value Value::text(std::string_view text) {
  Value value(Kind::text, 0);
  value.contents_ = std::make_shared<const Contents>(Contents{std::string(text), {}});
  return value;
}

Value Value::list(std::vector<Value> items) {
  Value value(Kind::list, 0);
  for (const Value& item : items) value.depth_ = std::max(value.depth_, item.depth_);
  if (++value.depth_ > max_list_depth) {
    fail(ErrorCode::program, {}, "lists nest more than ", max_list_depth,
         " deep, and no array has a rank above ", max_rank);
  }
  value.contents_ = std::make_shared<const Contents>(Contents{{}, std::move(items)});
  return value;
}

Value Value::packed_list(Packed packed) {
  auto block = std::make_shared<Block>();
  block->packed = std::move(packed);
  return row(std::move(block), 0, 0);
}

Value Value::row(std::shared_ptr<const Block> block, size_t axis, size_t number) {
  Value value(Kind::list, 0);
  value.depth_ = static_cast<uint16_t>(block->packed.extents.size() - axis);
  value.contents_ = std::make_shared<const Contents>(
      Contents{.block = std::move(block), .axis = axis, .number = number});
  return value;
}

Value Value::integers(std::span<const Size> sizes) {
  std::vector<Value> items;
  items.reserve(sizes.size());
  for (const Size& size : sizes) items.push_back(integer(size));
  return list(std::move(items));
}

Value Value::range(Value start, Value stop, Value step) {
  Value value = list({std::move(start), std::move(stop), std::move(step)});
  value.kind_ = Kind::range;
  return value;
}

double Value::as_real() const {
  return is(Kind::real) ? std::bit_cast<double>(size_.offset())
                        : static_cast<double>(size_.offset());
}

std::string_view Value::as_text() const {
  return contents_ ? std::string_view(contents_->text) : std::string_view();
}

std::span<const Value> Value::items() const {
  if (!contents_) return {};
  if (contents_->block) {
    const std::lock_guard lock(contents_->block->unpacking);
    std::vector<Value>& items = contents_->items;
    items.reserve(item_count());
    while (items.size() < item_count()) items.push_back(item(items.size()));
  }
  return contents_->items;
}

size_t Value::item_count() const {
  if (!contents_) return 0;
  return contents_->block ? contents_->block->packed.extents[contents_->axis]
                          : contents_->items.size();
}

Value Value::item(size_t index) const {
  if (!contents_->block) return contents_->items[index];
  const size_t number = contents_->number * item_count() + index;
  if (depth_ > 1) return row(contents_->block, contents_->axis + 1, number);
  const Packed& packed = contents_->block->packed;
  return {packed.kinds[number], packed.bits[number]};
}

}  // namespace weft
