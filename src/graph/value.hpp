#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/dtype.hpp"
#include "base/size.hpp"

namespace weft {

enum class NodeId : uint32_t {};

// What an operation of the language takes or gives. Cheap to copy.
//
// Booleans, integers and reals are literals: they have no dtype until they meet an array. One that
// involves dims and is no Size, such as `sqrt(D)`, is deferred: a scalar node of bool, i64 or f64.
class Value {
 public:
  enum class Kind : uint8_t {
    none,
    boolean,
    integer,
    real,
    array,
    dtype,
    text,
    list,
    range,  // `start:stop:step`, each an integer or none
    ellipsis,
  };

  // Nested lists of one length at each depth, of literals that have no dim, in 9 bytes for each.
  struct Packed {
    Extents extents;
    std::vector<Kind> kinds;  // row-major
    std::vector<int64_t> bits;

    void add(const Value& known);
  };

  Value() = default;
  static Value boolean(bool value) { return {Kind::boolean, int64_t{value}}; }
  static Value integer(Size value) { return {Kind::integer, std::move(value)}; }
  static Value real(double value);
  static Value array(NodeId node) { return deferred(Kind::array, node); }
  static Value deferred(Kind kind, NodeId node);
  static Value dtype(DType dtype) { return {Kind::dtype, static_cast<int64_t>(dtype)}; }
  static Value text(std::string_view text);
  static Value list(std::vector<Value> items);
  static Value packed_list(Packed packed);
  static Value integers(std::span<const Size> sizes);  // a list
  static Value range(Value start, Value stop, Value step);
  static Value ellipsis() { return {Kind::ellipsis, 0}; }

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_literal() const { return kind_ >= Kind::boolean && kind_ <= Kind::real; }
  bool has_node() const { return has_node_; }  // an array or a deferred literal
  bool is_known() const { return is_literal() && !has_node_ && size_.constant(); }  // has no dim

  NodeId node() const { return node_; }
  const Size& as_size() const { return size_; }  // of an integer or a boolean without a node
  double as_real() const;                        // of any known literal
  DType as_dtype() const { return static_cast<DType>(size_.constant().value_or(0)); }
  std::string_view as_text() const;

  // Of a list or a range. A packed list is unpacked by `items`, and not by the other two.
  std::span<const Value> items() const;
  size_t item_count() const;
  Value item(size_t index) const;

 private:
  struct Contents;
  struct Block;
  static Value row(std::shared_ptr<const Block> block, size_t axis, size_t number);
  Value(Kind kind, Size size) : kind_(kind), size_(std::move(size)) {}

  Kind kind_ = Kind::none;
  bool has_node_ = false;
  uint16_t depth_ = 0;  // of lists within lists
  NodeId node_{};
  Size size_;  // also a real's bits
  std::shared_ptr<const Contents> contents_;
};

}  // namespace weft
