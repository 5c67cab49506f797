#include "files/input_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "files/descriptor.hpp"

namespace weft::files {

InputFile::InputFile(const std::string& path, size_t max_unmapped_bytes) {
  const Descriptor file(path == standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                               : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (file.number() < 0 || fstat(file.number(), &status) != 0) fail_to("read", path);

  if (S_ISREG(status.st_mode) && status.st_size > 0) {
    const auto size = static_cast<size_t>(status.st_size);
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start != MAP_FAILED) {
      mapped_ = {static_cast<std::byte*>(start), size};
      return;
    }
    if (errno == ENOMEM) fail_to("read", path);
  }

  std::vector<std::byte> piece(1 << 16);
  while (const ssize_t count = read(file.number(), piece.data(), piece.size())) {
    if (count < 0) fail_to("read", path);
    copied_.insert(copied_.end(), piece.begin(), piece.begin() + count);
    if (copied_.size() > max_unmapped_bytes) {
      throw Error(path + ": it is not a regular file, and has not ended after " +
                  std::to_string(max_unmapped_bytes) + " bytes");
    }
  }
}

InputFile::~InputFile() {
  if (!mapped_.empty()) munmap(mapped_.data(), mapped_.size());
}

}  // namespace weft::files
