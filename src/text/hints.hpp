#pragma once
#include <span>
#include <string>
#include <string_view>

// What to write instead. Each gives "; " and the advice, or nothing.
namespace weft {

// For a name or a token from Python or NumPy that the language lacks: `float32`, `and`, `+=`.
std::string habit_hint(std::string_view word);

// For `owner.attribute`. The owner is empty where it is not a plain name.
std::string attribute_hint(std::string_view owner, std::string_view attribute);

// The habit's hint if there is one, and otherwise the candidate that `name` may be a slip for.
std::string name_hint(std::string_view name, std::span<const std::string_view> candidates);

// For an argument's name that is none of the function's `parameters`.
std::string parameter_hint(std::string_view keyword, std::span<const std::string_view> parameters);

}  // namespace weft
