#pragma once
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "graph/value.hpp"

namespace weft {

struct Token {
  enum class Kind : uint8_t { name, reserved, number, table, text, symbol, end };

  Kind kind;
  std::string_view text;  // a text's includes its quotes
  Position position;
  const Value* list = nullptr;  // of a table: a long list of plain numbers, or of rows of them

  bool is(std::string_view spelling) const { return text == spelling; }
};

// One statement. Its brackets are matched, and its last token is an `end`.
struct Line {
  size_t indent = 0;
  std::vector<Token> tokens;
};

// Cuts decoded source into statements.
class Lexer {
 public:
  Lexer(std::string_view source, const Limits& limits) : source_(source), limits_(limits) {}

  // False at the end of the source.
  bool read(Line& line);

 private:
  Position position() const;
  char peek(size_t ahead = 0) const;
  void start_line();
  bool skip_space(bool in_statement);
  Token next_token();
  Token::Kind scan();
  void scan_name();
  void scan_number();
  void scan_text();
  void scan_symbol();
  std::optional<Token> read_table(std::span<const Token> before);
  bool read_rows(Value::Packed& table, size_t axis);
  bool read_element(Value::Packed& table);
  void count_operation(std::span<const Token> tokens);
  void match_bracket(const Token& token);

  std::string_view source_;
  const Limits& limits_;
  size_t at_ = 0;
  uint32_t line_ = 1;
  size_t column_origin_ = 0;  // where the line would start if each character were one byte
  std::vector<Token> open_;
  std::deque<Value> tables_;  // of the statement in hand
  int64_t operations_ = 0;
};

// Whether the lexer would read this as one name.
bool is_name(std::string_view text);

// The bytes that the first character takes if it can be part of a name, and otherwise 0.
size_t name_character_length(std::string_view text);

// Reads a number as Python writes it. `negated` lets the least i64 be written.
Value number_value(const Token& token, bool negated);

}  // namespace weft
