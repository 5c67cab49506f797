#include "graph/sizes.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>

#include "base/place.hpp"
#include "graph/arithmetic.hpp"
#include "graph/draft.hpp"
#include "graph/spelling.hpp"

namespace weft {
namespace {

// Nothing where it overflows.
std::optional<int64_t> try_evaluate(const Size& size, DimValues dims) {
  try {
    return size.evaluate(dims);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void check(const Requirement& requirement, DimValues dims) {
  const int64_t left = requirement.left.evaluate(dims);
  const int64_t right = requirement.right.evaluate(dims);
  using Kind = Requirement::Kind;
  const bool holds = requirement.kind == Kind::at_most     ? left <= right
                     : requirement.kind == Kind::not_equal ? left != right
                     : requirement.kind == Kind::equal     ? left == right
                                                           : left == right || left == 1;
  if (!holds) refuse(fill_in(requirement.message, cat(left), cat(right)));
}

void check(const Node& node, DimValues dims, const Limits& limits) {
  std::array<int64_t, max_rank> extents{};
  for (size_t axis = 0; axis < node.shape.size(); ++axis) {
    extents[axis] = node.shape[axis].evaluate(dims);
  }
  check_extents(std::span(extents).first(node.shape.size()), limits);

  // Evaluating is enough: it throws on overflow.
  if (const auto* size = std::get_if<SizeValue>(&node.attributes)) size->value.evaluate(dims);
  if (const auto* move = std::get_if<Move>(&node.attributes)) move->by.evaluate(dims);
  if (const auto* pad = std::get_if<Pad>(&node.attributes)) evaluate(pad->before, dims);
  if (const auto* slice = std::get_if<Slice>(&node.attributes)) {
    evaluate(slice->starts, dims);
    evaluate(slice->steps, dims);
  }
  if (const auto* windows = std::get_if<Windows>(&node.attributes)) {
    windows->stride.evaluate(dims);
    windows->dilation.evaluate(dims);
  }
}

// Folds the call, with the known values of the earlier ones.
void check(const Graph& graph, Call call, DimValues dims,
           std::unordered_map<NodeId, Value>& known) {
  for (Value& argument : call.arguments) {
    if (argument.has_node()) {
      argument = known.at(argument.node());
    } else if (argument.is(Value::Kind::integer)) {
      argument = Value::integer(argument.as_size().evaluate(dims));
    }
  }
  if (call.operation == Operation::cast) {
    check_fit(call.arguments[0].as_size().offset(), call.arguments[1].as_dtype());
    return;
  }
  try {
    const Value result = fold(call.operation, call.arguments);
    const bool is_real = call.result.is(Value::Kind::real);
    if (result.is(Value::Kind::real) && !is_real) {
      refuse("the exponent of an integer is negative; write the base as a float");
    }
    known.emplace(call.result.node(), is_real ? Value::real(result.as_real()) : result);
  } catch (const Error& error) {
    refuse("cannot compute ", describe(graph, call), ": ", error.message);
  }
}

}  // namespace

DimSolver::DimSolver(const Graph& graph)
    : graph_(&graph),
      values_(graph.dims.size()),
      origins_(graph.dims.size(), FactId::none),
      unknown_(graph.dims.size()) {}

void DimSolver::add(const GivenDim& given) {
  Equation equation{given.named->size, given.value, given.named->name};
  const bool is_dim = equation.dims.size() == 1 && graph_->dims[equation.dims[0]] == equation.name;
  if (is_dim && given.value < 0) {
    fail(ErrorCode::argument, {}, equation.name, " cannot be ", given.value);
  }
  add(std::move(equation));
}

void DimSolver::add(const GivenShape& given) {
  const Declaration& declaration = graph_->declarations.at(given.declaration);
  const Shape& shape = (*graph_)[declaration.node].shape;
  const Extents extents(given.extents.begin(), given.extents.end());
  auto negative = [](int64_t extent) { return extent < 0; };
  if (shape.size() != extents.size() || std::any_of(extents.begin(), extents.end(), negative)) {
    contradict({0, 0, declaration.name, &declaration, extents});
  }
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    add(Equation{shape[axis], extents[axis], declaration.name, &declaration, extents});
  }
}

void DimSolver::add(Equation equation) {
  std::vector<FactId> open{equations_.add(std::move(equation))};
  for (const uint32_t dim : equations_[open[0]].dims) {
    if (origins_[dim] == FactId::none) waiting_[dim].push_back(open[0]);
  }
  for (size_t next = 0; next < open.size(); ++next) {
    if (const std::optional<uint32_t> solved = settle(open[next])) {
      const auto woken = waiting_.extract(*solved);
      open.insert(open.end(), woken.mapped().begin(), woken.mapped().end());
    }
  }
}

// Checks the equation or solves it, if enough is known for either. Gives the dim that it solved.
std::optional<uint32_t> DimSolver::settle(FactId id) {
  const Equation& equation = equations_[id];
  std::optional<uint32_t> unknown;
  for (const uint32_t dim : equation.dims) {
    if (origins_[dim] != FactId::none) continue;
    if (unknown || !equation.size.is_linear_in(dim)) return std::nullopt;
    unknown = dim;
  }
  const std::optional<int64_t> base = try_evaluate(equation.size, values_);
  if (!base || (!unknown && *base != equation.value)) contradict(equation);
  if (!unknown) return std::nullopt;
  values_[*unknown] = 1;
  const __int128_t slope = __int128_t{try_evaluate(equation.size, values_).value_or(*base)} - *base;
  values_[*unknown] = 0;
  const __int128_t gap = __int128_t{equation.value} - *base;
  if (slope == 0) return std::nullopt;
  if (gap % slope != 0 || gap / slope < 0 || gap / slope > INT64_MAX) contradict(equation);
  values_[*unknown] = static_cast<int64_t>(gap / slope);
  origins_[*unknown] = id;
  --unknown_;
  return unknown;
}

void DimSolver::contradict(const Equation& equation) const {
  const Graph& graph = *graph_;
  std::string message;
  Position position;
  if (equation.declaration != nullptr) {
    const Node& node = graph[equation.declaration->node];
    position = node.position;
    message = cat(equation.name, " has shape ", list_text(equation.extents), ", but is declared ",
                  type_text(graph, node.dtype, node.shape));
  } else {
    message = cat(equation.name, " is given as ", equation.value, ", but is ",
                  equation.size.text(graph.dims));
  }
  for (const uint32_t dim : equation.dims) {
    if (origins_[dim] == FactId::none) {
      message += cat(", and no ", graph.dims[dim], " fits");
      continue;
    }
    const Equation& origin = equations_[origins_[dim]];
    message += cat(", and ", graph.dims[dim], " is ", values_[dim],
                   origin.declaration != nullptr ? " from the shape of " : " from the given ",
                   origin.name);
  }
  fail(ErrorCode::argument, position, message);
}

std::optional<int64_t> DimSolver::value_of(const Size& size) const {
  for (const uint32_t dim : size.dims()) {
    if (origins_[dim] == FactId::none) return std::nullopt;
  }
  return size.evaluate(values_);
}

std::vector<std::optional<int64_t>> DimSolver::known_dims() const {
  std::vector<std::optional<int64_t>> known(values_.size());
  for (size_t dim = 0; dim < known.size(); ++dim) {
    if (origins_[dim] != FactId::none) known[dim] = values_[dim];
  }
  return known;
}

std::vector<int64_t> DimSolver::all_dims() const {
  if (is_complete()) return values_;
  std::string missing;
  for (size_t dim = 0; dim < values_.size(); ++dim) {
    if (origins_[dim] == FactId::none)
      missing += cat(missing.empty() ? "" : ", ", graph_->dims[dim]);
  }
  fail(ErrorCode::argument, {}, "no array's shape determines ", missing,
       "; give each such dim by name");
}

void check_sizes(const Graph& graph, DimValues dims, const Limits& limits) {
  ensure(dims.size() == graph.dims.size(), "each dim is bound");
  Position position;
  try {
    for (const Requirement& requirement : graph.requirements) {
      position = requirement.position;
      check(requirement, dims);
    }
    std::unordered_map<NodeId, Value> known;
    for (const Call& call : graph.deferred) {
      position = call.position;
      check(graph, call, dims, known);
    }
    for (const Node& node : graph.nodes) {
      position = node.position;
      check(node, dims, limits);
    }
  } catch (const Error& error) {
    std::string message = error.message;
    for (size_t dim = 0; dim < dims.size(); ++dim) {
      message += cat(dim == 0 ? ", with " : ", ", graph.dims[dim], " = ", dims[dim]);
    }
    fail(error.code == ErrorCode::program ? ErrorCode::argument : error.code, position, message);
  }
}

}  // namespace weft
