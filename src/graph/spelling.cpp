#include "graph/spelling.hpp"

#include <cmath>

namespace weft {
namespace {

using Kind = Value::Kind;

constexpr size_t message_room = 120;

void write_real(std::string& text, double value, bool by_name) {
  if (std::isnan(value)) {
    text += by_name ? "nan" : "1e999 - 1e999";
  } else if (std::isinf(value)) {
    text += cat(value < 0 ? "-" : "", by_name ? "inf" : "1e999");
  } else {
    const size_t start = text.size();
    append_real(text, value);
    if (text.find_first_of(".e", start) == std::string::npos) text += ".0";
  }
}

void write_operand(std::string& text, const Spelling& spelling, const Value& value) {
  const size_t start = text.size();
  spelling.write(text, value);
  if (value.is_literal() && !value.has_node() &&
      (text[start] == '-' || text.find(' ', start) != std::string::npos)) {
    text.insert(start, "(");
    text += ')';
  }
}

void write_each(std::string& text, const Spelling& spelling, size_t count,
                FunctionRef<Value(size_t)> item) {
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) text += ", ";
    if (text.size() > spelling.room) {
      text += "...";
      return;
    }
    spelling.write(text, item(i));
  }
}

void write_function(std::string& text, const Spelling& spelling, const Call& call) {
  const OperationInfo& info = info_of(call.operation);
  text += cat(info.name, '(');
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Value& argument = call.arguments[i];
    if (i >= info.required && argument.is(Kind::none)) continue;
    if (i > 0) text += ", ";
    if (i >= info.required) text += cat(info.parameters[i], '=');
    if (call.operation == Operation::einsum && i == 1 && argument.is(Kind::list)) {
      spelling.write_items(text, argument.items());
    } else {
      spelling.write(text, argument);
    }
  }
  text += ')';
}

std::string node_description(const Graph& graph, const Value& value) {
  if (index_of(value.node()) >= graph.nodes.size()) return "?";
  if (value.is(Kind::array)) {
    return type_text(graph, graph[value.node()].dtype, graph[value.node()].shape);
  }
  return value.is(Kind::real) ? "<float>" : value.is(Kind::integer) ? "<integer>" : "<bool>";
}

}  // namespace

std::string type_text(std::span<const std::string> dims, DType dtype, const Shape& shape) {
  std::string text(name_of(dtype));
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    text += cat(axis == 0 ? "[" : ", ", shape[axis].text(dims));
  }
  return shape.empty() ? text : text + ']';
}

void Spelling::write(std::string& text, const Value& value) const {
  if (value.has_node()) {
    text += node(value);
    return;
  }
  switch (value.kind()) {
    case Kind::boolean: text += value.as_size() == 0 ? "False" : "True"; break;
    case Kind::integer: text += value.as_size().text(dims); break;
    case Kind::real: write_real(text, value.as_real(), inf_and_nan_are_free); break;
    case Kind::dtype: text += name_of(value.as_dtype()); break;
    case Kind::text: text += cat('"', value.as_text().substr(0, room), '"'); break;
    case Kind::ellipsis: text += "..."; break;
    case Kind::list:
      text += '[';
      write_each(text, *this, value.item_count(), [&](size_t i) { return value.item(i); });
      text += ']';
      break;
    case Kind::range:
      for (size_t i = 0; i < 3; ++i) {
        const Value& part = value.items()[i];
        if (i == 1 || (i == 2 && !part.is(Kind::none))) text += ':';
        if (!part.is(Kind::none)) write(text, part);
      }
      break;
    default: text += "None";
  }
}

void Spelling::write_items(std::string& text, std::span<const Value> items) const {
  write_each(text, *this, items.size(), [&](size_t i) { return items[i]; });
}

void Spelling::write_subscripts(std::string& text, const Value& subscripts) const {
  if (!subscripts.is(Kind::list)) {
    write(text, Value::list({subscripts}));
  } else if (subscripts.items().empty()) {
    text += "[...]";
  } else {
    write(text, subscripts);
  }
}

void Spelling::write_call(std::string& text, const Call& call) const {
  const OperationInfo& info = info_of(call.operation);
  const std::vector<Value>& arguments = call.arguments;
  if (!info.symbol.empty()) {
    if (info.family == Family::binary) write_operand(text, *this, arguments[0]);
    text += info.family == Family::binary ? cat(' ', info.symbol, ' ') : cat(info.symbol);
    write_operand(text, *this, arguments.back());
  } else if (call.operation == Operation::cast) {
    write(text, arguments[1]);
    text += '(';
    write(text, arguments[0]);
    text += ')';
  } else if (info.is_function()) {
    write_function(text, *this, call);
  } else {
    write_operand(text, *this, arguments[0]);
    write_subscripts(text, arguments[1]);
    if (call.operation == Operation::assign) {
      text += " = ";
      write(text, arguments[2]);
    }
  }
}

std::string describe(const Graph& graph, const Value& value) {
  auto node = [&graph](const Value& part) { return node_description(graph, part); };
  std::string text;
  Spelling{graph.dims, node, message_room}.write(text, value);
  return text;
}

std::string describe(const Graph& graph, const Call& call) {
  auto node = [&graph](const Value& part) { return node_description(graph, part); };
  std::string text;
  Spelling{graph.dims, node, message_room}.write_call(text, call);
  return text;
}

std::string fill_in(std::string message, std::string_view left, std::string_view right) {
  // From the end, where the builder's own words are: a host's names may hold anything.
  const size_t first = message.rfind("{0}");
  if (first != std::string::npos) message.replace(first, 3, left);
  const size_t second = message.rfind("{1}");
  if (second != std::string::npos) message.replace(second, 3, right);
  return message;
}

}  // namespace weft
