// Reads a long list of numbers as one token, and packs it: a token, an instruction and a value for
// each number would take thirty times the memory. Any other list is left to the expression reader.
#include <utility>

#include "text/lexer.hpp"

namespace weft {
namespace {

// Shorter lists are mostly shapes and axes, which would be unpacked at once.
constexpr size_t least_packed = 64;

}  // namespace

std::optional<Token> Lexer::read_table(std::span<const Token> before) {
  if (peek() != '[' || before.empty()) return std::nullopt;
  const Token& last = before.back();
  if (!last.is("(") && !last.is("[") && !last.is(",") && !last.is("=")) return std::nullopt;

  const size_t start = at_;
  const size_t origin = column_origin_;
  const Position from = position();
  Value::Packed table;
  if (read_rows(table, 0) && table.bits.size() >= least_packed) {
    return Token{Token::Kind::table, source_.substr(start, at_ - start), from,
                 &tables_.emplace_back(Value::packed_list(std::move(table)))};
  }
  at_ = start;
  column_origin_ = origin;
  line_ = from.line;
  return std::nullopt;
}

// The first number settles the rank, and the first row at each depth its extent.
bool Lexer::read_rows(Value::Packed& table, size_t axis) {
  if (axis == max_rank || std::cmp_greater_equal(open_.size() + axis, limits_.nesting))
    return false;
  if (table.bits.empty()) table.extents.push_back(0);
  if (axis == table.extents.size()) return false;
  int64_t count = 0;
  for (++at_; skip_space(false) && peek() != ']'; ++count) {
    const bool is_plain = peek() == '[' ? read_rows(table, axis + 1)
                                        : axis + 1 == table.extents.size() && read_element(table);
    if (!is_plain || !skip_space(false) || (peek() != ',' && peek() != ']')) return false;
    at_ += peek() == ',';
  }
  if (peek() != ']' || count == 0) return false;
  ++at_;
  if (table.extents[axis] == 0) table.extents[axis] = count;
  return table.extents[axis] == count;
}

bool Lexer::read_element(Value::Packed& table) {
  const bool negated = peek() == '-';
  at_ += negated;
  if (!skip_space(false)) return false;
  const Token token = next_token();
  if (token.kind == Token::Kind::number) {
    table.add(number_value(token, negated));
  } else if (!negated && (token.is("True") || token.is("False"))) {
    table.add(Value::boolean(token.is("True")));
  } else {
    return false;
  }
  return true;
}

}  // namespace weft
