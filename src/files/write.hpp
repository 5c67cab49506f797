#pragma once
#include "files/array.hpp"

namespace weft::files {

// Saves all of the arrays or none: in one file if `path` ends in .npz or .safetensors, and
// otherwise as `path/NAME.npy`. A path that ends in .npy takes exactly one array.
void save_arrays(const std::string& path, std::span<const ArrayView> arrays);

// Whether the path ends in .npy, .npz or .safetensors, in either case.
bool names_array_file(const std::string& path);

// The file in a folder that holds the array of this name. A '/' or a '%' is written as in a URL.
std::string npy_name(std::string_view array_name);

// Throws where `save_arrays` is sure to fail for this many arrays. For use before long work.
void expect_savable(const std::string& path, size_t array_count);

}  // namespace weft::files
