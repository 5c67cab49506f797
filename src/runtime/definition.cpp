#include "runtime/definition.hpp"

#include <algorithm>
#include <utility>

namespace weft::runtime {
namespace {

Part make_part(const Graph& graph, weft_role role, const std::string& name, NodeId id,
               size_t slot) {
  const Node& node = graph[id];
  return {.role = role,
          .name = name,
          .type = type_text(graph, node.dtype, node.shape),
          .dtype = node.dtype,
          .shape = node.shape,
          .position = node.position,
          .slot = slot};
}

weft_role public_role(Role role) {
  switch (role) {
    case Role::input: return WEFT_INPUT;
    case Role::param: return WEFT_PARAM;
    default: return WEFT_STATE;
  }
}

std::string count_text(std::span<const Part> parts, weft_role role) {
  return cat(parts.size(), ' ', role_name(role), parts.size() == 1 ? "" : "s");
}

}  // namespace

std::string_view role_name(weft_role role) {
  switch (role) {
    case WEFT_INPUT: return "input";
    case WEFT_PARAM: return "param";
    case WEFT_STATE: return "state";
    case WEFT_OUTPUT: return "output";
    case WEFT_DIM: return "dim";
    default: fail(ErrorCode::argument, {}, "there is no role ", role);
  }
}

void Part::check(const weft_array& array) const {
  const Subject about = subject();
  check_array(array, about);
  check_dtype(array, dtype, about);
}

Definition::Definition(Settings settings, Graph graph, Origin origin)
    : settings_(std::move(settings)), graph_(std::move(graph)), origin_(std::move(origin)) {
  if (settings_.blockify != 0) banded_ = blockify(graph_);
  for (size_t index = 0; index < graph_.declarations.size(); ++index) {
    const Declaration& declaration = graph_.declarations[index];
    const weft_role role = public_role(declaration.role);
    parts_[role].push_back(
        make_part(graph_, role, declaration.name, declaration.node, value_slot(index)));
    parts_[role].back().range = declaration.range;
  }
  for (size_t index = 0; index < graph_.outputs.size(); ++index) {
    const NamedValue& output = graph_.outputs[index];
    parts_[WEFT_OUTPUT].push_back(
        make_part(graph_, WEFT_OUTPUT, output.name, output.node, output_slot(graph_, index)));
  }
  for (const std::string& name : graph_.dims) parts_[WEFT_DIM].push_back({.name = name});
  for (uint32_t dim = 0; dim < graph_.dims.size(); ++dim) {
    sizes_[graph_.dims[dim]] = {graph_.dims[dim], Size::dim(dim)};
  }
  for (const NamedSize& named : graph_.named_sizes) sizes_[named.name] = named;
}

std::span<const Part> Definition::parts(weft_role role) const {
  if (role < WEFT_INPUT || role > WEFT_DIM) return {};
  return parts_[role];
}

const Part& Definition::part(weft_role role, size_t index) const {
  if (index < parts(role).size()) return parts_[role][index];
  fail(ErrorCode::argument, {}, "there is no ", role_name(role), " number ", index,
       ": the program has ", count_text(parts(role), role));
}

uint32_t Definition::dim_number(std::string_view name) const {
  std::string known;
  for (uint32_t dim = 0; dim < graph_.dims.size(); ++dim) {
    if (graph_.dims[dim] == name) return dim;
    known += cat(dim == 0 ? "" : ", ", graph_.dims[dim]);
  }
  fail(ErrorCode::argument, {}, "the program has no dim named ", name,
       " that is bound at run time; it has ", known.empty() ? "none" : known);
}

const NamedSize& Definition::size_named(std::string_view name) const {
  const auto found = sizes_.find(name);
  if (found != sizes_.end()) return found->second;
  std::string known;
  for (const auto& [each, size] : sizes_) known += cat(known.empty() ? "" : ", ", each);
  fail(ErrorCode::argument, {}, "the program has no dim named ", name, "; it has ",
       known.empty() ? "none" : known);
}

const Part* Definition::holder_of(uint32_t dim) const {
  for (const weft_role role : {WEFT_PARAM, WEFT_STATE}) {
    for (const Part& part : parts_[role]) {
      for (const Size& extent : part.shape) {
        const std::vector<uint32_t> dims = extent.dims();
        if (std::binary_search(dims.begin(), dims.end(), dim)) return &part;
      }
    }
  }
  return nullptr;
}

void Definition::check_count(weft_role role, size_t count) const {
  if (count == parts(role).size()) return;
  fail(ErrorCode::argument, {}, "the program has ", count_text(parts(role), role), ", but ", count,
       count == 1 ? " was" : " were", " given");
}

}  // namespace weft::runtime
