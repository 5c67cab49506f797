#include "files/write.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "files/npy.hpp"
#include "files/npz.hpp"
#include "files/safetensors.hpp"
#include "files/transaction.hpp"

namespace weft::files {
namespace {

using Writer = void (*)(std::span<const ArrayView>, const Sink&);

void write_only_array(std::span<const ArrayView> arrays, const Sink& sink) {
  write_npy(arrays.front(), sink);
}

// From the last dot on, in lower case. Empty if there is none.
std::string ending_of(const std::string& path) {
  std::string ending = path.substr(std::min(path.rfind('.'), path.size()));
  for (char& letter : ending) {
    if ('A' <= letter && letter <= 'Z') letter |= ' ';
  }
  return ending;
}

// Null for a folder.
Writer writer_for(const std::string& path) {
  const std::string ending = ending_of(path);
  if (ending == ".npy") return write_only_array;
  if (ending == ".npz") return write_npz;
  if (ending == ".safetensors") return write_safetensors;
  return nullptr;
}

// Whoever names a new out.csv does not mean a folder, as they would by run.1.
bool names_other_format(const std::string& path) {
  constexpr auto endings = std::to_array<std::string_view>(
      {".bin", ".csv", ".gz",  ".h5", ".hdf5", ".jpg", ".json", ".mat", ".nc",  ".onnx", ".parquet",
       ".pb",  ".pkl", ".png", ".pt", ".pth",  ".raw", ".tsv",  ".txt", ".wav", ".zip"});
  return std::ranges::count(endings, ending_of(path)) > 0 && access(path.c_str(), F_OK) != 0;
}

}  // namespace

bool names_array_file(const std::string& path) { return writer_for(path) != nullptr; }

std::string npy_name(std::string_view array_name) {
  std::string name;
  for (const char letter : array_name) {
    name += letter == '/' ? "%2F" : letter == '%' ? "%25" : std::string(1, letter);
  }
  return name + ".npy";
}

void expect_savable(const std::string& path, size_t array_count) {
  const Writer writer = writer_for(path);
  if (writer == write_only_array && array_count != 1) {
    throw Error(path + ": a .npy file holds one array, and there are " +
                std::to_string(array_count) + "; name a folder, a .npz or a .safetensors file");
  }
  if (names_other_format(path)) {
    throw Error(path + ": " + ending_of(path) + " is never written; name a .npy, .npz or " +
                ".safetensors file, or end a folder's name with /");
  }
  expect_writable_folder(writer ? folder_of(path) : path);
}

void save_arrays(const std::string& path, std::span<const ArrayView> arrays) {
  expect_savable(path, arrays.size());
  Transaction transaction;
  if (const Writer writer = writer_for(path)) {
    transaction.make_folder(folder_of(path));
    transaction.write(path, [&](const Sink& sink) { writer(arrays, sink); });
  } else {
    transaction.make_folder(path);
    for (const ArrayView& array : arrays) {
      transaction.write(path + "/" + npy_name(array.name),
                        [&](const Sink& sink) { write_npy(array, sink); });
    }
  }
  transaction.commit();
}

}  // namespace weft::files
