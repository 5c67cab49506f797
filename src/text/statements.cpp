#include <algorithm>
#include <optional>

#include "text/expression.hpp"
#include "text/hints.hpp"
#include "text/script.hpp"

namespace weft {
namespace {

using Code = Instruction::Code;
using Kind = Token::Kind;

constexpr int64_t format_version = 1;

// Loading and storing names is cheap beside building a node, but it is not free.
constexpr int64_t instructions_per_operation = 16;

class StatementReader {
 public:
  StatementReader(std::string_view source, const Limits& limits)
      : lexer_(source, limits), limits_(limits) {}

  Script read() {
    for (bool first = true; lexer_.read(line_); first = false) {
      token_ = line_.tokens.data();
      if (first) margin_ = line_.indent;
      check_indent();
      read_statement(first);
      if (token_->kind != Kind::end) refuse_token(*token_, "an operator or the end of the line");
    }
    if (!bodies_.empty()) refuse_unfinished();
    return std::move(script_);
  }

 private:
  // A function whose `return` is still to come.
  struct Body {
    size_t function;
    Position position;
    size_t outer_indent;
    std::optional<size_t> indent;
    int64_t instructions = 0;
  };

  template <typename... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    fail(ErrorCode::program, token_->position, parts...);
  }

  [[noreturn]] void refuse_unfinished() const {
    const Symbol name = script_.functions[bodies_.back().function].name;
    fail(ErrorCode::program, bodies_.back().position, "the body of `",
         script_.names[index_of(name)], "` must be indented, and must end with a return");
  }

  void check_indent() {
    if (bodies_.empty()) {
      if (line_.indent == margin_) return;
      reject("unexpected indent: only a function's body is indented, and it ends at its return");
    }
    Body& body = bodies_.back();
    if (line_.indent <= body.outer_indent) refuse_unfinished();
    if (!body.indent) body.indent = line_.indent;
    if (body.indent != line_.indent)
      reject("this line's indent differs from its body's first line's");
  }

  bool accept(std::string_view spelling) {
    if (!token_->is(spelling)) return false;
    ++token_;
    return true;
  }

  void expect(std::string_view spelling) {
    if (!accept(spelling)) refuse_token(*token_, cat('`', spelling, '`'));
  }

  const Token& name() {
    if (token_->kind == Kind::reserved)
      reject('`', token_->text, "` is reserved, so it is no name");
    if (token_->kind != Kind::name) refuse_token(*token_, "a name");
    return *token_++;
  }

  void emit(Code code, const Token& named, size_t number = 0) {
    script_.emit(code, named.position, script_.intern(named.text), number);
  }

  void expression(bool commas = true) { token_ = expressions_.read(token_, commas); }

  void read_statement(bool first) {
    const Token& word = *token_;
    if (word.is("weft") && token_[1].kind == Kind::number) return read_version(first);
    if (word.is("def") && !read_definition()) return;
    const size_t start = script_.code.size();
    const bool returns = token_->is("return");
    if (returns) {
      if (bodies_.empty()) reject("return is outside a function; write output NAME = ...");
      ++token_;
      expression();
      script_.emit(Code::give, word.position, Symbol::none);
    } else if (token_ == &word && word.kind == Kind::name &&
               (token_[1].kind == Kind::name || token_[1].kind == Kind::reserved)) {
      read_keyword_statement();
    } else {
      read_assignment();
    }
    if (!bodies_.empty()) {
      add_to_body(start);
      add_swept_functions();
    }
    if (returns) close_body();
  }

  void read_version(bool first) {
    if (!first) reject("the format version must be the first statement");
    const Value version = number_value(*++token_, false);
    if (!version.is(Value::Kind::integer) || version.as_size() != format_version) {
      reject("this program is in format version ", token_->text, ", and this Weft reads version ",
             format_version);
    }
    ++token_;
  }

  // These words are not reserved: one starts a statement only where a name follows it.
  void read_keyword_statement() {
    const Token& word = *token_;
    constexpr std::array<std::string_view, 6> words = {"input", "param",  "state",
                                                       "dim",   "output", "update"};
    const auto found = std::find(words.begin(), words.end(), word.text);
    if (found == words.end()) {
      reject('`', word.text, "` does not start a statement", name_hint(word.text, words));
    }
    if (!bodies_.empty()) reject('`', word.text, "` cannot be inside a function");
    ++token_;
    if (word.is("dim")) {
      read_dims();
    } else if (word.is("output")) {
      read_output();
    } else if (word.is("update")) {
      const Token& state = name();
      if (token_->is("[")) reject("a state is updated whole: assign the region, then update it");
      expect("=");
      expression();
      emit(Code::update, state);
    } else {
      read_declaration(word.is("input")   ? Role::input
                       : word.is("param") ? Role::param
                                          : Role::state);
    }
  }

  void read_dims() {
    do {
      const Token& dim = name();
      const bool is_defined = accept("=");
      if (is_defined) expression(false);
      emit(is_defined ? Code::name_size : Code::dim, dim);
    } while (accept(",") && token_->kind != Kind::end);
  }

  void read_declaration(Role role) {
    const Token& declared = name();
    if (token_->is(",")) reject("declare one name a line, each with its type");
    if (token_->is("=")) {
      reject("a declaration takes a type, as in `", declared.text,
             ": f32`, and no value; name a constant as in `", declared.text, " = 0.5`");
    }
    if (!accept(":")) refuse_token(*token_, cat("a type, as in `", declared.text, ": f32[N]`"));
    const std::optional<DType> dtype = dtype_named(token_->text);
    if (!dtype) {
      const std::string hint = token_[0].kind == Kind::name && token_[1].is(".")
                                   ? habit_hint(token_[2].text)
                                   : habit_hint(token_->text);
      reject("expected a dtype", token_->text.empty() ? "" : cat(", not `", token_->text, '`'),
             hint.empty() ? "; they are bool u8 i8 i16 i32 i64 f16 bf16 f32 f64" : hint);
    }
    script_.emit_constant(Value::dtype(*dtype), token_++->position);
    if (token_->is("(")) reject("the extents go in square brackets, as in f32[N, M]");
    read_list_if(token_->is("["), Value::list({}));
    read_list_if(accept("in"), {});
    if (token_->is("=")) reject("a declaration takes no value: the host gives it");
    emit(Code::declare, declared, static_cast<size_t>(role));
  }

  void read_list_if(bool present, Value otherwise) {
    if (!present) return script_.emit_constant(std::move(otherwise), token_->position);
    if (!token_->is("[")) refuse_token(*token_, "`[`");
    expression(false);
  }

  void read_output() {
    const std::vector<const Token*> names = read_names();
    if (token_->kind != Kind::end) {
      if (!accept("=")) refuse_token(*token_, "`=`, as in `output y = ...`");
      read_values(names, names.size() > 1);
    }
    for (const Token* output : names) emit(Code::output, *output);
  }

  std::vector<const Token*> read_names() {
    std::vector<const Token*> names = {&name()};
    while (accept(",") && token_->kind == Kind::name) names.push_back(token_++);
    return names;
  }

  void read_values(const std::vector<const Token*>& names, bool unpacks) {
    expression();
    if (unpacks) emit(Code::unpack, *names[0], names.size());
    for (const Token* target : names) emit(Code::store, *target);
  }

  // Whether an `=` follows, outside all brackets.
  bool assigns() const {
    int depth = 0;
    for (const Token* token = token_; token->kind != Kind::end; ++token) {
      if (token->kind != Kind::symbol) continue;
      if (depth == 0 && token->is("=")) return true;
      depth += (token->is("(") || token->is("[")) - (token->is(")") || token->is("]"));
    }
    return false;
  }

  void read_assignment() {
    const Token& first = *token_;
    if (first.kind == Kind::reserved && token_[1].is("=")) name();
    if (first.kind == Kind::reserved) refuse_token(first, "a statement");
    if (!assigns()) {
      expression();
      if (token_->kind != Kind::end) refuse_token(*token_, "`=`");
      fail(ErrorCode::program, first.position, "this value is never used",
           first.is("print") ? habit_hint("print") : "; name it, as in y = ... or output y = ...");
    }
    if (first.kind == Kind::name && token_[1].is("[")) return read_region();
    const bool bracketed = accept("(");
    const std::vector<const Token*> names = read_names();
    const bool unpacks = names.size() > 1 || token_[-1].is(",");
    if (bracketed) expect(")");
    if (token_->is(":")) reject("only input, param and state declare a type");
    expect("=");
    read_values(names, unpacks);
  }

  // The target reads as an index expression, whose last instruction gives way to the assignment.
  void read_region() {
    const Token& target = *token_;
    const Position bracket = token_[1].position;
    expression(false);
    const Instruction index = script_.code.back();
    if (index.position.line != bracket.line || index.position.column != bracket.column) {
      fail(ErrorCode::program, index.position, "a region has one pair of brackets, as in a[0, 1:]");
    }
    script_.code.pop_back();
    expect("=");
    expression();
    script_.emit(Code::operate, bracket, Symbol::none, static_cast<size_t>(Operation::assign));
    emit(Code::store, target);
  }

  // True where the body follows on the same line.
  bool read_definition() {
    if (static_cast<int64_t>(bodies_.size()) >= limits_.nesting) {
      fail(ErrorCode::limit, token_->position, "functions nest deeper than the limit of ",
           limits_.nesting);
    }
    ++token_;
    const Token& defined = name();
    Definition function{script_.intern(defined.text)};
    expect("(");
    while (!accept(")")) {
      function.parameters.push_back(script_.intern(name().text));
      if (!function.slots.try_emplace(function.parameters.back(), function.slots.size()).second) {
        fail(ErrorCode::program, token_[-1].position, "two parameters are named `", token_[-1].text,
             '`');
      }
      if (token_->is("=") || token_->is(":")) reject("a parameter has no default and no type");
      if (!token_->is(")")) expect(",");
    }
    expect(":");
    emit(Code::define, defined, script_.functions.size());
    if (!bodies_.empty()) add_to_body(script_.code.size() - 1);
    function.begin = script_.code.size();
    bodies_.push_back({script_.functions.size(), defined.position, line_.indent});
    script_.functions.push_back(std::move(function));
    return token_->kind != Kind::end;
  }

  // Notes the local names, the calls and the cost of the code from `start` on.
  void add_to_body(size_t start) {
    Definition& function = script_.functions[bodies_.back().function];
    for (const Instruction& instruction : std::span(script_.code).subspan(start)) {
      const Code code = instruction.code;
      if (code == Code::store || code == Code::define) {
        function.slots.try_emplace(instruction.symbol, function.slots.size());
      }
      if (code == Code::call) function.callees.push_back(instruction.symbol);
      function.cost += code == Code::call || code == Code::operate;
      ++bodies_.back().instructions;
    }
  }

  // A sweep calls its first argument.
  void add_swept_functions() {
    std::vector<Symbol>& callees = script_.functions[bodies_.back().function].callees;
    for (const Token* token = line_.tokens.data(); token != token_; ++token) {
      if (token->is("sweep") && token[1].is("(") && token[2].kind == Kind::name) {
        callees.push_back(script_.intern(token[2].text));
      }
    }
  }

  void close_body() {
    Definition& function = script_.functions[bodies_.back().function];
    function.end = script_.code.size();
    function.cost += bodies_.back().instructions / instructions_per_operation;
    bodies_.pop_back();
  }

  Lexer lexer_;
  const Limits& limits_;
  Script script_;
  ExpressionReader expressions_{script_};
  Line line_;
  const Token* token_ = nullptr;
  size_t margin_ = 0;  // the indent of the whole program, as in a host's string literal
  std::vector<Body> bodies_;
};

}  // namespace

Script read_script(std::string_view source, const Limits& limits) {
  return StatementReader(source, limits).read();
}

}  // namespace weft
