#include "text/lexer.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "text/source.hpp"

namespace weft {
namespace {

using Kind = Token::Kind;

constexpr size_t tab_width = 8;

// The language has a use for the first six. The rest are Python's, and get a message.
constexpr std::array<std::string_view, 16> reserved_words = {
    "def", "return", "in",   "True", "False", "None",  "and",    "or",
    "not", "if",     "elif", "else", "for",   "while", "lambda", "import"};

bool is_reserved(std::string_view word) {
  return word.size() > 1 &&
         std::find(reserved_words.begin(), reserved_words.end(), word) != reserved_words.end();
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word(char c) { return is_digit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z'); }

struct Character {
  uint32_t point;
  size_t length;  // 0 where the bytes are not UTF-8
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return {lead, 1};
  if (length == 1 || length > 4 || length > text.size()) return {lead, 0};
  uint32_t point = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if (!continues_character(text[i])) return {lead, 0};
    point = point << 6 | (text[i] & 0x3fU);
  }
  return {point, length};
}

// Any script, less the blocks of spaces, punctuation and signs that pass for ASCII when pasted.
bool is_wide_letter(uint32_t point) {
  constexpr std::array<Interval, 8> signs = {{{0, 0xb4},
                                              {0xb6, 0xbf},
                                              {0xd7, 0xd7},
                                              {0xf7, 0xf7},
                                              {0x2000, 0x206f},
                                              {0x2190, 0x2bff},
                                              {0x3000, 0x3004},
                                              {0xfe00, 0xffff}}};
  return std::none_of(signs.begin(), signs.end(),
                      [point](Interval s) { return s.contains(point); });
}

[[noreturn]] void refuse_character(std::string_view text, Position position) {
  const Character character = first_character(text);
  if (character.length == 0) fail(ErrorCode::program, position, "the text is not UTF-8 or UTF-16");
  std::string code;
  for (uint32_t rest = character.point; rest != 0 || code.size() < 4; rest >>= 4) {
    code.insert(code.begin(), "0123456789ABCDEF"[rest & 15]);
  }
  const bool shows = character.point > ' ' && (character.point < 0x7f || character.point > 0xa0);
  fail(ErrorCode::program, position, "the character ",
       shows ? cat('`', text.substr(0, character.length), "` (U+", code, ')') : cat("U+", code),
       " has no meaning here", character.length > 1 ? "; retype it in ASCII" : "");
}

}  // namespace

size_t name_character_length(std::string_view text) {
  if (text.empty()) return 0;
  if (is_word(text[0])) return 1;
  const Character character = first_character(text);
  return is_wide_letter(character.point) ? character.length : 0;
}

bool is_name(std::string_view text) {
  if (text.empty() || is_digit(text[0]) || is_reserved(text)) return false;
  while (const size_t length = name_character_length(text)) text.remove_prefix(length);
  return text.empty();
}

Position Lexer::position() const {
  return {line_, static_cast<uint32_t>(at_ - column_origin_ + 1)};
}

char Lexer::peek(size_t ahead) const {
  return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\n';
}

void Lexer::start_line() {
  column_origin_ = ++at_;
  ++line_;
}

// False where no token follows in this statement, or in the source.
bool Lexer::skip_space(bool in_statement) {
  while (at_ < source_.size()) {
    const char c = source_[at_];
    if (c == ' ' || c == '\t' || c == '\f') {
      ++at_;
    } else if (c == '#') {
      at_ = std::min(source_.find('\n', at_), source_.size());
    } else if (c == '\\' && peek(1) == '\n') {
      ++at_;
      start_line();
    } else if (c != '\n') {
      return true;
    } else if (in_statement && open_.empty()) {
      return false;
    } else {
      start_line();
    }
  }
  return false;
}

bool Lexer::read(Line& line) {
  line.tokens.clear();
  tables_.clear();
  if (!skip_space(false)) return false;
  line.indent = 0;
  for (const char c : source_.substr(column_origin_, at_ - column_origin_)) {
    line.indent += c == '\t' ? tab_width - line.indent % tab_width : c == ' ';
  }
  Position end;
  do {
    const std::optional<Token> table = read_table(line.tokens);
    line.tokens.push_back(table ? *table : next_token());
    if (line.tokens.back().kind == Kind::symbol) {
      match_bracket(line.tokens.back());
      count_operation(line.tokens);
    }
    end = position();
  } while (skip_space(true));
  if (!open_.empty()) {
    fail(ErrorCode::program, open_.back().position, "this `", open_.back().text,
         "` is never closed");
  }
  line.tokens.push_back({Kind::end, {}, end});
  return true;
}

Token Lexer::next_token() {
  const size_t start = at_;
  const Position from = position();
  const Kind kind = scan();
  return {kind, source_.substr(start, at_ - start), from};
}

Kind Lexer::scan() {
  const size_t start = at_;
  const char c = peek();
  if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
    scan_number();
    return Kind::number;
  }
  if (c == '"' || c == '\'') {
    scan_text();
    return Kind::text;
  }
  scan_name();
  if (at_ > start)
    return is_reserved(source_.substr(start, at_ - start)) ? Kind::reserved : Kind::name;
  scan_symbol();
  return Kind::symbol;
}

void Lexer::scan_name() {
  while (const size_t length = name_character_length(source_.substr(at_))) {
    at_ += length;
    column_origin_ += length - 1;
  }
}

// Takes everything that could be meant as part of the number, and leaves judging it for later.
void Lexer::scan_number() {
  const bool hexadecimal = peek() == '0' && (peek(1) | ' ') == 'x';
  while (is_word(peek()) || peek() == '.') {
    const bool signed_exponent = (peek() | ' ') == 'e' && (peek(1) == '+' || peek(1) == '-');
    at_ += signed_exponent && !hexadecimal ? 2 : 1;
  }
}

void Lexer::scan_text() {
  const Position start = position();
  const char quote = peek();
  if (peek(1) == quote && peek(2) == quote) {
    fail(ErrorCode::program, start, "there are no docstrings; start each line of a comment with #");
  }
  for (++at_; peek() != quote; ++at_) {
    if (peek() == '\n') fail(ErrorCode::program, start, "this quote is never closed");
    column_origin_ += continues_character(peek());
  }
  ++at_;
}

void Lexer::scan_symbol() {
  constexpr std::string_view operators = "+-*/%@&|^<>=!";
  constexpr std::string_view doubled = "*/<>&|";
  constexpr std::string_view marks = "()[],:.~;{}";
  const char c = peek();
  if (operators.find(c) != std::string_view::npos) {
    at_ += peek(1) == c && doubled.find(c) != std::string_view::npos ? 2 : 1;
    if (peek() == '=' || (c == '-' && peek() == '>')) ++at_;
  } else if (marks.find(c) != std::string_view::npos) {
    at_ += c == '.' && peek(1) == '.' && peek(2) == '.' ? 3 : 1;
  } else {
    refuse_character(source_.substr(at_), position());
  }
}

// A text that spells too many operations is refused before it is held whole, or any are built.
void Lexer::count_operation(std::span<const Token> tokens) {
  const Token& symbol = tokens.back();
  if (tokens.size() < 2 || symbol.is(",") || symbol.is(":") || symbol.is("=") || symbol.is(")") ||
      symbol.is("]")) {
    return;
  }
  const Token& before = tokens[tokens.size() - 2];
  const bool follows_value = before.kind == Kind::name || before.kind == Kind::number ||
                             before.kind == Kind::table || before.is(")") || before.is("]");
  const bool negates = symbol.is("~") || (symbol.is("-") && !is_digit(peek()) && peek() != '.');
  if ((follows_value || negates) && ++operations_ > limits_.operations) {
    fail(ErrorCode::limit, symbol.position, "the program has more than the limit of ",
         limits_.operations, " operations");
  }
}

void Lexer::match_bracket(const Token& token) {
  const char c = token.text[0];
  if (c == '(' || c == '[') {
    if (static_cast<int64_t>(open_.size()) >= limits_.nesting) {
      fail(ErrorCode::limit, token.position, "brackets nest deeper than the limit of ",
           limits_.nesting);
    }
    open_.push_back(token);
  } else if (c == ')' || c == ']') {
    if (open_.empty()) fail(ErrorCode::program, token.position, "this `", c, "` closes nothing");
    if (open_.back().is("(") != (c == ')')) {
      fail(ErrorCode::program, token.position, "this `", c, "` cannot close the `",
           open_.back().text, "` on line ", open_.back().position.line);
    }
    open_.pop_back();
  }
}

}  // namespace weft
