#include "mosaic/kernel/ir.hpp"

#include <array>

#include "base/error.hpp"
#include "base/place.hpp"

namespace weft::mosaic {

void append(std::string& text, const Type& type) {
  constexpr std::array places{"", " in VMEM", " in SMEM", " in HBM", " in ANY", ""};
  text += type.element == Element::dma_semaphore ? "DMA semaphore"
          : type.element == Element::semaphore   ? "semaphore"
                                                 : name_of(type.dtype);
  if (!type.shape.empty()) text += list_text(type.shape);
  text += places[static_cast<size_t>(type.space)];
}

std::string element_text(const Type& type) {
  switch (type.element) {
    case Element::index: return "index";
    case Element::dma_semaphore: return "!tpu.dma_semaphore";
    case Element::semaphore: return "!tpu.semaphore";
    case Element::data: break;
  }
  if (type.dtype == DType::boolean) return "i1";
  return std::string(name_of(type.dtype == DType::u8 ? DType::i8 : type.dtype));
}

std::string register_text(const Type& type) {
  const std::string element = element_text(type);
  return type.shape.empty() ? element : shaped_text("vector", type.shape, element);
}

std::string hex_text(uint32_t bits, int digits) {
  std::string text;
  while (digits-- > 0) text += "0123456789ABCDEF"[bits >> 4 * digits & 15];
  return text;
}

std::string array_text(std::string_view element, const Extents& numbers) {
  std::string text;
  for (const int64_t number : numbers) add_item(text, cat(number));
  return cat("array<", element, text.empty() ? "" : ": ", text, '>');
}

std::string shaped_text(std::string_view kind, const Extents& shape, std::string_view element) {
  std::string text = cat(kind, '<');
  for (const int64_t extent : shape) text += cat(extent, 'x');
  return cat(text, element, '>');
}

}  // namespace weft::mosaic
