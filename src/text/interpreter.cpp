// Runs a script against a builder. Functions are inlined by running their code at each call.
#include <algorithm>
#include <array>
#include <utility>

#include "graph/builder.hpp"
#include "text/hints.hpp"
#include "text/scopes.hpp"
#include "text/script.hpp"

namespace weft {
namespace {

using Code = Instruction::Code;

struct Item {
  Binding binding;
  Symbol keyword = Symbol::none;
};

class Interpreter {
 public:
  Interpreter(const Script& script, const Limits& limits)
      : script_(script), builder_(limits), scopes_(script, limits) {}

  Graph run() {
    try {
      while (next_ < script_.code.size()) {
        const Instruction& instruction = script_.code[next_++];
        move_to(instruction.position);
        execute(instruction);
      }
      finish_names();
    } catch (Error& error) {
      locate(error);
      throw;
    }
    return builder_.finish();
  }

 private:
  template <typename... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    fail(ErrorCode::program, position_, parts...);
  }

  void locate(Error& error) const {
    if (error.position.line == 0) error.position = position_;
    const std::vector<Frame>& frames = scopes_.frames();
    if (frames.empty()) return;
    error.message += cat(" (in `", name(frames.back().closure.definition->name),
                         "`, reached from line ", frames.front().caller.line, ')');
  }

  void move_to(Position position) {
    position_ = position;
    builder_.at(position);
  }

  std::string_view name(Symbol symbol) const { return script_.names[index_of(symbol)]; }

  void push(Value value) { stack_.push_back({{std::move(value), {}}}); }

  Value value_of(Binding& binding) const {
    if (binding.value) return std::move(*binding.value);
    reject('`', name(binding.function.definition->name),
           "` is a function; call it, or give it to sweep");
  }

  Value pop() {
    Value value = value_of(stack_.back().binding);
    stack_.pop_back();
    return value;
  }

  std::vector<Value> pop(size_t count) {
    std::vector<Value> values(count);
    while (count > 0) values[--count] = pop();
    return values;
  }

  void execute(const Instruction& instruction) {
    const Symbol symbol = instruction.symbol;
    const uint32_t number = instruction.number;
    switch (instruction.code) {
      case Code::constant: return push(script_.constants[number]);
      case Code::load: return load(symbol);
      case Code::store:
        scopes_.bind(symbol, std::move(stack_.back().binding));
        return stack_.pop_back();
      case Code::list: return push(Value::list(pop(number)));
      case Code::unpack: return unpack(number);
      case Code::range: {
        const std::vector<Value> parts = pop(3);
        return push(Value::range(parts[0], parts[1], parts[2]));
      }
      case Code::operate: return operate(static_cast<Operation>(number));
      case Code::keyword: stack_.back().keyword = symbol; return;
      case Code::call: return call(symbol, number);
      case Code::define:
        next_ = script_.functions[number].end;
        return scopes_.bind(symbol, {{}, {&script_.functions[number], scopes_.frames().size()}});
      case Code::give: return give();
      case Code::dim: return scopes_.bind(symbol, {Value::integer(builder_.dim(name(symbol))), {}});
      case Code::name_size: {
        Value size = pop();
        builder_.name_size(name(symbol), builder_.size_from(size, "a dim"));
        return scopes_.bind(symbol, {std::move(size), {}});
      }
      case Code::declare: return declare(symbol, static_cast<Role>(number));
      case Code::output: return outputs_.push_back(&instruction);
      case Code::update: return update(symbol);
    }
  }

  [[noreturn]] void refuse_name(Symbol symbol) const {
    const std::string_view text = name(symbol);
    if (dtype_named(text)) reject('`', text, "` is a dtype; cast with ", text, "(x)");
    if (function_named(text) != nullptr) {
      reject('`', text, "` is built in, so it can only be called; wrap it in a def to pass it on");
    }
    std::vector<std::string_view> candidates = scopes_.visible_names(false);
    candidates.insert(candidates.end(), {"inf", "nan", "pi"});
    const std::string hint = name_hint(text, candidates);
    reject(
        "unknown name `", text, '`',
        hint.empty() && in_declaration() ? cat("; declare it first, with `dim ", text, '`') : hint);
  }

  bool in_declaration() const {
    for (const Instruction& instruction : std::span(script_.code).subspan(next_)) {
      if (instruction.position.line != position_.line) return false;
      if (instruction.code == Code::declare) return true;
    }
    return false;
  }

  [[noreturn]] void refuse_function(Symbol symbol) const {
    if (scopes_.find(symbol).value) {
      reject('`', name(symbol), "` is no function; an index goes in square brackets");
    }
    std::vector<std::string_view> candidates = scopes_.visible_names(true);
    for (const OperationInfo& info : all_operations()) {
      if (info.is_function()) candidates.push_back(info.name);
    }
    reject("unknown function `", name(symbol), '`', name_hint(name(symbol), candidates));
  }

  void load(Symbol symbol) {
    Binding binding = scopes_.find(symbol);
    if (!binding.value && binding.function.definition == nullptr) refuse_name(symbol);
    stack_.push_back({std::move(binding)});
  }

  void unpack(size_t count) {
    const Value list = pop();
    if (!list.is(Value::Kind::list) || list.items().size() != count) {
      reject(count, " names need ", count, " values, not ", builder_.describe(list));
    }
    while (count > 0) push(list.items()[--count]);
  }

  void operate(Operation operation) {
    const size_t count = info_of(operation).required;
    std::array<Value, 3> operands;
    for (size_t i = count; i > 0; --i) operands[i - 1] = pop();
    if (operation == Operation::index && operands[0].is(Value::Kind::list)) {
      return push(item_of(operands[0].items(), operands[1].items()));
    }
    push(builder_.call(operation, std::span(operands).first(count)));
  }

  // One of the several values that a function gave.
  Value item_of(std::span<const Value> items, std::span<const Value> subscripts) const {
    const auto count = static_cast<int64_t>(items.size());
    if (subscripts.size() != 1 || !subscripts[0].is(Value::Kind::integer) ||
        !subscripts[0].is_known()) {
      reject("a list takes one constant index; write f32([...]) for an array");
    }
    const int64_t index = subscripts[0].as_size().offset();
    if (index < -count || index >= count) {
      reject("index ", index, " is out of range for a list of ", count);
    }
    return items[index < 0 ? index + count : index];
  }

  // Pops a call's arguments, and puts them in the order of the parameters.
  std::vector<Binding> match(std::string_view function, size_t count,
                             std::span<const std::string_view> parameters, size_t required) {
    auto signature = [&] {
      std::string text = cat(function, '(');
      for (size_t i = 0; i < parameters.size(); ++i) text += cat(i == 0 ? "" : ", ", parameters[i]);
      return text + ')';
    };
    auto is_given = [](const Binding& bound) { return bound.value || bound.function.definition; };
    std::vector<Binding> bound(parameters.size());
    for (size_t i = 0; i < count; ++i) {
      Item& item = stack_[stack_.size() - count + i];
      size_t slot = i;
      if (item.keyword != Symbol::none) {
        const std::string_view keyword = name(item.keyword);
        slot = std::find(parameters.begin(), parameters.end(), keyword) - parameters.begin();
        if (slot == parameters.size()) {
          reject(signature(), " has no parameter `", keyword, '`',
                 parameter_hint(keyword, parameters));
        }
        if (is_given(bound[slot])) reject(signature(), " is given `", keyword, "` twice");
      }
      if (slot >= parameters.size()) {
        reject(signature(), " cannot take ", count, " arguments", habit_hint(cat(function, "()")));
      }
      bound[slot] = std::move(item.binding);
    }
    for (size_t slot = 0; slot < bound.size(); ++slot) {
      if (is_given(bound[slot])) continue;
      if (slot < required) reject(signature(), " needs its argument `", parameters[slot], '`');
      bound[slot].value.emplace();
    }
    stack_.resize(stack_.size() - count);
    return bound;
  }

  void call(Symbol symbol, size_t count) {
    const std::string_view text = name(symbol);
    if (const Closure closure = scopes_.find(symbol).function; closure.definition != nullptr) {
      std::vector<std::string_view> parameters;
      for (const Symbol each : closure.definition->parameters) parameters.push_back(name(each));
      return enter(closure, match(text, count, parameters, parameters.size()), false);
    }
    if (const std::optional<DType> dtype = dtype_named(text)) {
      const auto parameters = std::span(info_of(Operation::cast).parameters).first(1);
      const Value x = value_of(match(text, count, parameters, 1)[0]);
      return push(builder_.call(Operation::cast, {x, Value::dtype(*dtype)}));
    }
    const OperationInfo* info = function_named(text);
    if (info == nullptr) refuse_function(symbol);
    if (info->operation == Operation::einsum && count > 1 &&
        stack_.back().keyword == Symbol::none) {
      push(Value::list(pop(count - 1)));
      count = 2;
    }
    std::vector<Binding> bound =
        match(text, count, std::span(info->parameters).first(info->arity()), info->required);
    if (info->operation == Operation::sweep) return sweep(bound);
    std::array<Value, max_arguments> arguments;
    for (size_t i = 0; i < bound.size(); ++i) arguments[i] = value_of(bound[i]);
    push(builder_.call(info->operation, std::span(arguments).first(bound.size())));
  }

  void sweep(std::span<Binding> arguments) {
    const Closure step = arguments[0].function;
    const Value inits = value_of(arguments[1]);
    const Value arrays = value_of(arguments[2]);
    const Value axis = value_of(arguments[3]);
    const Value reverse = value_of(arguments[4]);
    if (step.definition == nullptr || !inits.is(Value::Kind::list) ||
        !arrays.is(Value::Kind::list) || !axis.is(Value::Kind::integer) || !axis.is_known() ||
        !(reverse.is(Value::Kind::none) ||
          (reverse.is(Value::Kind::boolean) && reverse.is_known()))) {
      reject("write sweep(f, [init, ...], [x, ...], axis, reverse=False), where f is a def, ",
             "and axis and reverse are constants");
    }
    const size_t count = inits.items().size() + arrays.items().size();
    if (step.definition->parameters.size() != count) {
      reject('`', name(step.definition->name), "` must take ", count,
             " parameters, one for each init and then each array, not ",
             step.definition->parameters.size());
    }
    std::vector<Binding> parameters;
    for (Value& value : builder_.begin_sweep(inits.items(), arrays.items(), axis.as_size().offset(),
                                             reverse.as_size() != 0)) {
      parameters.push_back({std::move(value), {}});
    }
    enter(step, std::move(parameters), true);
  }

  void enter(Closure closure, std::vector<Binding> arguments, bool is_sweep) {
    scopes_.enter({closure, next_, position_, is_sweep, std::move(arguments)});
    next_ = closure.definition->begin;
  }

  void give() {
    Value result = pop();
    const bool is_sweep = scopes_.frames().back().is_sweep;
    next_ = scopes_.frames().back().resume;
    move_to(scopes_.frames().back().caller);
    scopes_.leave();
    if (!is_sweep) return push(std::move(result));
    std::vector<Value> results =
        builder_.end_sweep(result.is(Value::Kind::list) ? result.items() : std::span(&result, 1));
    push(results.size() == 1 ? results[0] : Value::list(std::move(results)));
  }

  void declare(Symbol symbol, Role role) {
    const std::vector<Value> parts = pop(3);
    if (!parts[1].is(Value::Kind::list))
      reject("the extents go in one pair of brackets, as in f32[N, M]");
    Shape shape;
    for (const Value& extent : parts[1].items()) {
      shape.push_back(builder_.size_from(extent, "an extent"));
    }
    std::optional<Interval> range;
    if (!parts[2].is(Value::Kind::none)) {
      const std::span<const Value> bounds = parts[2].items();
      auto is_constant = [](const Value& bound) {
        return bound.is(Value::Kind::integer) && bound.is_known();
      };
      if (bounds.size() != 2 || !is_constant(bounds[0]) || !is_constant(bounds[1])) {
        reject("a range is two constant integers, as in `in [0, 255]`");
      }
      range = {bounds[0].as_size().offset(), bounds[1].as_size().offset()};
    }
    const Value value =
        builder_.declare(name(symbol), role, parts[0].as_dtype(), std::move(shape), range);
    declared_.emplace(symbol, value);
    scopes_.bind(symbol, {value, {}});
  }

  // The name means the declaration, even if it has been bound again.
  void update(Symbol symbol) {
    const auto found = declared_.find(symbol);
    if (found == declared_.end()) {
      std::vector<std::string_view> states;
      for (const Declaration& declaration : builder_.graph().declarations) {
        if (declaration.role == Role::state) states.emplace_back(declaration.name);
      }
      reject("no state is named `", name(symbol), '`', name_hint(name(symbol), states));
    }
    builder_.update(found->second, pop());
  }

  void finish_names() {
    std::vector<bool> done(script_.names.size());
    for (const Instruction* output : outputs_) {
      move_to(output->position);
      if (done[index_of(output->symbol)]) continue;
      done[index_of(output->symbol)] = true;
      load(output->symbol);
      builder_.output(name(output->symbol), pop());
    }
    for (size_t index = 0; index < script_.names.size(); ++index) {
      const std::optional<Value>& value = scopes_.global(static_cast<Symbol>(index));
      if (value) builder_.name_value(script_.names[index], *value);
    }
  }

  const Script& script_;
  Builder builder_;
  Scopes scopes_;
  size_t next_ = 0;
  Position position_;
  std::vector<Item> stack_;
  std::unordered_map<Symbol, Value> declared_;
  std::vector<const Instruction*> outputs_;
};

}  // namespace

Graph run_script(const Script& script, const Limits& limits) {
  return Interpreter(script, limits).run();
}

}  // namespace weft
