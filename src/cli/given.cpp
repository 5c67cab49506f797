#include "cli/given.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <cstring>

#include "cli/convert.hpp"
#include "cli/element.hpp"
#include "files/bytes.hpp"
#include "files/input_file.hpp"
#include "files/read.hpp"
#include "files/write.hpp"

namespace weft::cli {
namespace {

using files::StoredArray;

// A pipe is held in memory whole, and a device may never end. Larger data belongs in a file.
constexpr size_t max_piped_bytes = size_t{1} << 30;

template <typename Number, typename... Base>
std::optional<Number> parse_whole(std::string_view text, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// An integer that starts with 0x, 0o or 0b, in decimal. Other text stays as it is.
std::string in_decimal(const std::string& text) {
  const size_t zero = text.starts_with('-') ? 1 : 0;
  if (text.size() < zero + 3 || text[zero] != '0') return text;
  const int letter = text[zero + 1] | ' ';
  const int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
  const auto value = base == 0 ? std::nullopt : parse_whole<uint64_t>(text.substr(zero + 2), base);
  return value ? text.substr(0, zero) + std::to_string(*value) : text;
}

std::optional<Given> parse_number(const Part& part, std::string text, const std::string& origin) {
  if (text == "True" || text == "true") text = "1";
  if (text == "False" || text == "false") text = "0";
  if (text.starts_with('+')) text.erase(0, 1);
  std::erase(text, '_');
  text = in_decimal(text);
  const std::optional<double> real = parse_whole<double>(text);
  if (!real) return std::nullopt;
  const files::Element element = element_of(part.dtype);
  if (is_float(element)) return Given{origin, *real};

  const std::optional<int64_t> integer = parse_whole<int64_t>(text);
  const Range range = full_range(element);
  if (integer && range.lo <= *integer && *integer <= range.hi) return Given{origin, *integer};
  throw Failure(origin + ": " + text_of(part) + " needs " +
                (part.dtype == WEFT_BOOL ? "True or False"
                                         : "an integer from " + std::to_string(range.lo) + " to " +
                                               std::to_string(range.hi)));
}

mode_t file_kind(const std::string& path) {
  if (path == files::standard_input) return S_IFIFO;
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

// An ONNX TensorProto, which only its file's name gives away.
Given decode_tensor(const std::string& path, files::Bytes file) {
  weft_array array{.size = sizeof(weft_array)};
  auto read = [&](size_t room) {
    const Error error(weft_onnx_read_tensor(file.data(), file.size(), &array, room));
    if (error) throw Failure(path + ": " + weft_error_message(error.get()));
  };
  read(0);
  const auto elements = std::make_shared<std::vector<std::byte>>(byte_count(type_of(array)));
  array.data = elements->data();
  read(elements->size());
  return {path, StoredArray{.type = type_of(array), .stored = *elements}, elements};
}

using DataFile = std::shared_ptr<const files::InputFile>;

DataFile open_data(const std::string& path) {
  return std::make_shared<const files::InputFile>(path, max_piped_bytes);
}

std::vector<Given> list_file(const std::string& path, const DataFile& file,
                             const files::NameFilter& wanted) {
  if (path.ends_with(".pb")) return {decode_tensor(path, file->bytes())};
  std::vector<Given> listed;
  try {
    for (StoredArray& array : files::list_arrays(file->bytes(), wanted)) {
      std::string origin = array.name.empty() ? path : path + ": " + files::excerpt(array.name);
      listed.push_back({std::move(origin), std::move(array), file});
    }
  } catch (const files::Error& error) {
    throw Failure(path + ": " + error.what());
  }
  return listed;
}

// Such as "'a' and 2 more". Empty if there are none.
std::string first_of(const std::vector<std::string>& names) {
  std::string text = names.empty() ? "" : files::excerpt(names.front());
  if (names.size() > 1) text += " and " + std::to_string(names.size() - 1) + " more";
  return text;
}

class Finder {
 public:
  Finder(const weft_program* program, bool cast) : program_(program), cast_(cast) {
    for (const Part& part : parts_of(program, {WEFT_INPUT, WEFT_PARAM, WEFT_STATE})) {
      parts_.emplace(part.name, part);
    }
  }

  void add(const std::string& text) {
    // A model's names may have a '=' of their own.
    for (size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1)) {
      const auto part = parts_.find(text.substr(0, at));
      if (part != parts_.end()) return add_named(part->second, text.substr(at + 1));
    }
    const size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    if (file_kind(text) == S_IFDIR) {
      add_folder(text);
    } else if (equals == std::string::npos || file_kind(text) != 0) {
      add_container(text);
    } else {
      throw Failure("-i " + text + ": there is no input, param or state '" + name + "'; " +
                    names());
    }
  }

  GivenByName finish() {
    for (const auto& [name, given] : given_) expect_dtype(parts_.at(name), given);
    return std::move(given_);
  }

 private:
  void add_named(const Part& part, const std::string& value) {
    const std::string origin = std::string("-i ") + part.name + "=" + value;
    if (value.empty()) throw UsageError(origin + " needs a file or a number after the '='");
    std::optional<Given> given = parse_number(part, value, origin);
    if (!given && file_kind(value) == 0 && errno == ENOENT) {
      throw Failure(origin + ": '" + value + "' is not a number, and there is no such file");
    }
    if (!given) {
      const bool is_folder = file_kind(value) == S_IFDIR;
      given = member(part, is_folder ? value + "/" + files::npy_name(part.name) : value);
    }
    given->by_name = true;
    keep(part.name, std::move(*given));
  }

  // The array of that name, or else the file's only one: `np.savez(path, x)` calls it arr_0.
  static Given member(const Part& part, const std::string& path) {
    const auto file = open_data(path);
    std::vector<std::string> others;
    auto listed = list_file(path, file, [&](std::string_view name) {
      if (name != part.name) others.emplace_back(name);
      return name == part.name;
    });
    if (listed.empty() && others.size() == 1) {
      listed = list_file(path, file, [](std::string_view) { return true; });
    }
    if (listed.empty()) {
      throw Failure(path + ": it holds " + (others.empty() ? "" : first_of(others) + ", but ") +
                    "no array named '" + part.name + "'");
    }
    return std::move(listed.front());
  }

  void add_folder(const std::string& folder) {
    bool any = false;
    for (const auto& [name, part] : parts_) {
      const std::string path = folder + "/" + files::npy_name(name);
      if (file_kind(path) == 0) continue;
      keep(name, member(part, path));
      any = true;
    }
    if (!any) throw Failure(folder + ": it holds no NAME.npy that is of use; " + names());
  }

  void add_container(const std::string& path) {
    // Outputs are passed over in silence, so that one run's results can start the next.
    std::vector<std::string> unused;
    bool has_members = false;
    std::vector<Given> listed = list_file(path, open_data(path), [&](std::string_view view) {
      has_members = true;
      if (parts_.contains(view)) return true;
      const std::string name(view);
      if (weft_program_find(program_, WEFT_OUTPUT, name.c_str()) < 0) unused.push_back(name);
      return false;
    });
    const std::string others = first_of(unused);
    // What `weft import` writes for a model without weights is as good as any other such file.
    const bool is_void = !has_members && weft_program_count(program_, WEFT_PARAM) == 0;
    if (listed.empty() && !is_void) {
      throw Failure(path + ": it holds " + (others.empty() ? "" : others + ", but ") +
                    "nothing that is of use; " + names());
    }
    if (!others.empty()) {
      std::fprintf(stderr, "%s: note: the program has no use for %s\n", path.c_str(),
                   others.c_str());
    }
    for (Given& given : listed) {
      const std::string& held = std::get<StoredArray>(given.value).name;
      const std::string name = held.empty() ? name_from_path(path) : held;
      keep(name, std::move(given));
    }
  }

  std::string name_from_path(const std::string& path) const {
    std::string stem = path.substr(path.rfind('/') + 1);
    stem = stem.substr(0, stem.rfind('.'));
    if (parts_.contains(stem)) return stem;
    throw UsageError("that file holds no name, so write -i NAME=" + path + "; " + names());
  }

  void keep(const std::string& name, Given given) {
    if (const auto earlier = given_.find(name); earlier != given_.end()) {
      if (earlier->second.by_name == given.by_name) {
        throw UsageError("'" + name + "' is given twice: by " + earlier->second.origin +
                         " and by " + given.origin);
      }
      if (earlier->second.by_name) return;
    }
    given_.insert_or_assign(name, std::move(given));
  }

  void expect_dtype(const Part& part, const Given& given) const {
    const auto* array = std::get_if<StoredArray>(&given.value);
    if (cast_ || !array || array->type.element == element_of(part.dtype)) return;
    throw Failure(given.origin + ": it holds " + text_of(array->type) +
                  ", but the program declares " + text_of(part) + "; pass --cast to convert it");
  }

  std::string names() const {
    constexpr size_t most_columns = 200;
    std::string list;
    for (const auto& [name, part] : parts_) {
      if (list.size() > most_columns) return "the program takes " + list + " and more";
      list += (list.empty() ? "" : ", ") + name;
    }
    return "the program takes " + (list.empty() ? "none" : list);
  }

  const weft_program* program_;
  bool cast_;
  std::map<std::string, Part, std::less<>> parts_;
  GivenByName given_;
};

void load(const weft_context* context, const StoredArray& array, const weft_array& into) {
  if (array.type.element == element_of(into.dtype)) return read_elements(array, elements_of(into));
  const size_t bytes = byte_count(array.type);
  const auto memory = make<Memory>(weft_memory_new, context, std::max<size_t>(bytes, 1));
  const std::span elements(static_cast<std::byte*>(memory.get()), bytes);
  read_elements(array, elements);
  convert(context, array.type.element, elements, into);
}

template <typename Number>
void load(const weft_context* context, Number number, const weft_array& into) {
  const auto element = std::is_integral_v<Number> ? files::Element::i64 : files::Element::f64;
  uint64_t bits = 0;
  weft_array one;
  weft_array_init(&one, &bits, into.dtype, nullptr, 0);
  convert(context, element, std::as_writable_bytes(std::span(&number, 1)), one);

  const std::span<std::byte> elements = elements_of(into);
  const size_t width = weft_dtype_size(into.dtype);
  for (size_t at = 0; at < elements.size(); at += width) std::memcpy(&elements[at], &bits, width);
}

}  // namespace

GivenByName find_given(const weft_program* program, std::span<const std::string> inputs,
                       bool cast) {
  Finder finder(program, cast);
  for (const std::string& text : inputs) finder.add(text);
  return finder.finish();
}

void load_given(const weft_context* context, const Given& given, const weft_array& into) {
  try {
    std::visit([&](const auto& value) { load(context, value, into); }, given.value);
  } catch (const files::Error& error) {
    throw Failure(given.origin + ": " + error.what());
  }
}

}  // namespace weft::cli
