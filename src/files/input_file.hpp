#pragma once
#include "files/array.hpp"

namespace weft::files {

// The path that stands for it.
constexpr std::string_view standard_input = "-";

// The bytes of a file: mapped where it can be, and otherwise, as for a pipe, read to its end.
class InputFile {
 public:
  // Reading stops with an error after `max_unmapped_bytes`, since a device or pipe may never end.
  InputFile(const std::string& path, size_t max_unmapped_bytes);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  Bytes bytes() const { return mapped_.empty() ? Bytes(copied_) : Bytes(mapped_); }

 private:
  std::span<std::byte> mapped_;
  std::vector<std::byte> copied_;
};

}  // namespace weft::files
