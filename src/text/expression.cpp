#include "text/expression.hpp"

#include <array>
#include <optional>

#include "text/hints.hpp"

namespace weft {
namespace {

using Code = Instruction::Code;
using O = Operation;

// Python's. The higher binds the tighter.
constexpr int comparison_precedence = 1;
constexpr int unary_precedence = 8;
constexpr int power_precedence = 9;

struct Infix {
  Operation operation;
  int precedence;
};

constexpr auto infixes = std::to_array<Infix>({
    {O::multiply, 7},
    {O::divide, 7},
    {O::floor_divide, 7},
    {O::remainder, 7},
    {O::matmul, 7},
    {O::add, 6},
    {O::subtract, 6},
    {O::shift_left, 5},
    {O::shift_right, 5},
    {O::bit_and, 4},
    {O::bit_xor, 3},
    {O::bit_or, 2},
    {O::pow, power_precedence},
    {O::equal, comparison_precedence},
    {O::not_equal, comparison_precedence},
    {O::less, comparison_precedence},
    {O::less_equal, comparison_precedence},
    {O::greater, comparison_precedence},
    {O::greater_equal, comparison_precedence},
});

bool closes(const Token& token) { return token.is(")") || token.is("]"); }

std::optional<Infix> infix_of(const Token& token) {
  if (token.kind != Token::Kind::symbol) return std::nullopt;
  for (const Infix& infix : infixes) {
    if (token.is(info_of(infix.operation).symbol)) return infix;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_attribute(const Token* dot) {
  const std::string_view owner = dot[-1].kind == Token::Kind::name ? dot[-1].text : "";
  // As in np.linalg.norm, the last name says what is meant.
  const Token* last = dot + 1;
  while (last->kind == Token::Kind::name && last[1].is(".")) last += 2;
  fail(ErrorCode::program, dot->position, "there are no attributes or methods",
       attribute_hint(owner, last->text));
}

}  // namespace

void refuse_token(const Token& token, std::string_view wanted) {
  constexpr size_t shown = 40;
  const bool ended = token.kind == Token::Kind::end;
  fail(ErrorCode::program, token.position, "expected ", wanted, ", not ",
       ended ? "the end of the line"
             : cat('`', token.text.substr(0, token.kind == Token::Kind::table ? 1 : shown), '`'),
       ended || token.kind == Token::Kind::name ? "" : habit_hint(token.text));
}

const Token* ExpressionReader::read(const Token* first, bool commas) {
  token_ = first;
  brackets_.push_back({Bracket::Kind::bare, first, 0});
  for (bool wants_operand = true;;) {
    Bracket& bracket = brackets_.back();
    const bool is_bare = bracket.kind == Bracket::Kind::bare;
    if (wants_operand) {
      if (is_bare && token_->kind == Token::Kind::end && bracket.had_comma && pending_.empty())
        break;
      wants_operand = !read_operand();
    } else if (closes(*token_) && !is_bare) {
      finish_item();
      close();
    } else if (token_->is(",") && (commas || !is_bare)) {
      finish_item();
      bracket.had_comma = wants_operand = true;
      ++token_;
    } else if (token_->is("[")) {
      open(Bracket::Kind::subscript);
      wants_operand = true;
    } else if (token_->is(":") && bracket.kind == Bracket::Kind::subscript && bracket.colons < 2) {
      finish_operators(0);
      ++bracket.colons;
      ++token_;
      wants_operand = true;
    } else if (const std::optional<Infix> infix = infix_of(*token_)) {
      read_operator({infix->operation, infix->precedence, token_->position});
      wants_operand = true;
    } else if (token_->is(".")) {
      refuse_attribute(token_);
    } else if (is_bare) {
      finish_item();
      break;
    } else {
      refuse_token(*token_, "an operator, a comma or a closing bracket");
    }
  }
  const Bracket& bare = brackets_.back();
  if (bare.had_comma) script_.emit(Code::list, first->position, Symbol::none, bare.items);
  brackets_.clear();
  return token_;
}

// True once a whole operand is read, and false after a prefix or an opening bracket.
bool ExpressionReader::read_operand() {
  Bracket& bracket = brackets_.back();
  const Token& token = *token_;
  const bool starts_item = pending_.size() == bracket.floor && bracket.keyword == nullptr;
  if (starts_item && bracket.kind == Bracket::Kind::subscript &&
      (token.is(":") || (bracket.colons > 0 && (token.is(",") || token.is("]"))))) {
    script_.emit_constant({}, token.position);
    return true;
  }
  const bool may_be_empty = bracket.kind != Bracket::Kind::subscript || bracket.had_comma;
  if (starts_item && closes(token) && may_be_empty && !token_[-1].is("+")) {
    close();
    return true;
  }
  if (token.kind == Token::Kind::name && token_[1].is("(")) {
    open(Bracket::Kind::call);
    ++token_;
  } else if (token.kind == Token::Kind::name && token_[1].is("=") && starts_item &&
             bracket.kind == Bracket::Kind::call) {
    bracket.keyword = token_;
    token_ += 2;
  } else if (token.kind != Token::Kind::symbol || token.is("...")) {
    read_atom();
    return true;
  } else if (token.is("(") || token.is("[")) {
    open(token.is("(") ? Bracket::Kind::group : Bracket::Kind::list);
  } else if (token.is("-") || token.is("~")) {
    pending_.push_back({token.is("-") ? O::negate : O::invert, unary_precedence, token.position});
    ++token_;
  } else if (token.is("+")) {
    ++token_;
  } else {
    refuse_token(token, "a value");
  }
  return false;
}

void ExpressionReader::read_atom() {
  const Token& token = *token_;
  if (token.kind == Token::Kind::name) {
    script_.emit(Code::load, token.position, script_.intern(token.text));
  } else if (token.kind == Token::Kind::number) {
    read_number();
  } else if (token.kind == Token::Kind::table) {
    script_.emit_constant(*token.list, token.position);
  } else if (token.kind == Token::Kind::text) {
    script_.emit_constant(Value::text(token.text.substr(1, token.text.size() - 2)), token.position);
  } else if (token.is("True") || token.is("False")) {
    script_.emit_constant(Value::boolean(token.is("True")), token.position);
  } else if (token.is("None") || token.is("...")) {
    script_.emit_constant(token.is("None") ? Value() : Value::ellipsis(), token.position);
  } else {
    refuse_token(token, "a value");
  }
  ++token_;
}

// A minus sign joins the number, so that a long list of numbers costs no operations.
void ExpressionReader::read_number() {
  const bool negated = pending_.size() > brackets_.back().floor &&
                       pending_.back().operation == O::negate && !token_[1].is("**");
  if (negated) pending_.pop_back();
  script_.emit_constant(number_value(*token_, negated), token_->position);
}

void ExpressionReader::read_operator(const Pending& pending) {
  finish_operators(pending.precedence + 1);
  if (pending.precedence == comparison_precedence && pending_.size() > brackets_.back().floor) {
    fail(ErrorCode::program, pending.position, "comparisons do not chain; write (a < b) & (b < c)");
  }
  if (pending.precedence != power_precedence) finish_operators(pending.precedence);
  pending_.push_back(pending);
  ++token_;
}

void ExpressionReader::open(Bracket::Kind kind) {
  brackets_.push_back({kind, token_++, pending_.size()});
}

// Emits the waiting operators that bind at least this tightly.
void ExpressionReader::finish_operators(int precedence) {
  while (pending_.size() > brackets_.back().floor && pending_.back().precedence >= precedence) {
    script_.emit(Code::operate, pending_.back().position, Symbol::none,
                 static_cast<size_t>(pending_.back().operation));
    pending_.pop_back();
  }
}

void ExpressionReader::finish_item() {
  finish_operators(0);
  Bracket& bracket = brackets_.back();
  if (bracket.colons == 1) script_.emit_constant({}, token_->position);
  if (bracket.colons > 0) script_.emit(Code::range, token_->position, Symbol::none);
  if (bracket.keyword != nullptr) {
    script_.emit(Code::keyword, bracket.keyword->position, script_.intern(bracket.keyword->text));
    bracket.had_keyword = true;
  } else if (bracket.had_keyword) {
    fail(ErrorCode::program, token_[-1].position, "an argument without a name follows one with");
  }
  ++bracket.items;
  bracket.colons = 0;
  bracket.keyword = nullptr;
}

void ExpressionReader::close() {
  const Bracket& bracket = brackets_.back();
  const Position position = bracket.opener->position;
  if (bracket.kind == Bracket::Kind::call) {
    script_.emit(Code::call, position, script_.intern(bracket.opener->text), bracket.items);
  } else if (bracket.kind != Bracket::Kind::group || bracket.had_comma || bracket.items == 0) {
    script_.emit(Code::list, position, Symbol::none, bracket.items);
  }
  if (bracket.kind == Bracket::Kind::subscript) {
    script_.emit(Code::operate, position, Symbol::none, static_cast<size_t>(O::index));
  }
  brackets_.pop_back();
  ++token_;
}

}  // namespace weft
