#include "base/place.hpp"

#include <vector>

#include "base/error.hpp"

namespace weft {

std::string list_text(std::span<const int64_t> values) {
  std::string text;
  for (const int64_t value : values) text += cat(text.empty() ? "" : ", ", value);
  return cat("[", text, "]");
}

void append(std::string& text, Interval range) { text += cat('[', range.lo, ", ", range.hi, ']'); }

std::string place_text(std::span<const int64_t> extents, int64_t offset) {
  if (extents.empty()) return "";
  std::vector<int64_t> index(extents.size());
  for (size_t axis = extents.size(); axis-- > 0;) {
    index[axis] = offset % extents[axis];
    offset /= extents[axis];
  }
  return " at " + list_text(index);
}

}  // namespace weft
