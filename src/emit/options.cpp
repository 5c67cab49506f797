#include "emit/options.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/quote.hpp"
#include "emit/text.hpp"

namespace weft::emitting {
namespace {

template <typename Words>
std::string listed(const Words& words) {
  std::string list;
  for (const auto& word : words) add_item(list, word);
  return list;
}

}  // namespace

void Options::set(std::string_view name, std::string_view value) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.name == name; });
  entries_.push_back({std::string(name), std::string(value)});
}

std::optional<std::string> Options::text(std::string_view name) {
  if (std::find(asked_.begin(), asked_.end(), name) == asked_.end()) asked_.emplace_back(name);
  for (const Entry& entry : entries_) {
    if (entry.name == name) return entry.value;
  }
  return std::nullopt;
}

std::optional<int64_t> Options::integer(std::string_view name, int64_t least, int64_t most) {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  int64_t value = 0;
  const char* last = given->data() + given->size();
  const auto [end, error] = std::from_chars(given->data(), last, value);
  if (error != std::errc() || end != last || value < least || value > most) {
    fail(ErrorCode::argument, {}, "the option ", name, " needs a whole number from ", least, " to ",
         most, ", and got ", in_quotes(*given));
  }
  return value;
}

bool Options::flag(std::string_view name) { return integer(name, 0, 1).value_or(0) != 0; }

size_t Options::choice(std::string_view name, std::span<const std::string_view> choices) {
  const std::optional<std::string> given = text(name);
  if (!given) return 0;
  const auto found = std::find(choices.begin(), choices.end(), *given);
  if (found == choices.end()) {
    fail(ErrorCode::argument, {}, "the option ", name, " needs one of ", listed(choices),
         ", and got ", in_quotes(*given));
  }
  return found - choices.begin();
}

void Options::refuse_unasked(std::string_view target) const {
  for (const Entry& entry : entries_) {
    if (std::find(asked_.begin(), asked_.end(), entry.name) != asked_.end()) continue;
    fail(ErrorCode::argument, {}, "the target ", target, " has no option ", in_quotes(entry.name),
         "; it has ", asked_.empty() ? "none" : listed(asked_));
  }
}

}  // namespace weft::emitting
