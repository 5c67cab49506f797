#include "cuda/compile.hpp"

#include <algorithm>

#include "cuda/contraction.hpp"
#include "cuda/grouping.hpp"
#include "cuda/points.hpp"
#include "cuda/row_search.hpp"
#include "cuda/rows.hpp"
#include "cuda/scatter.hpp"
#include "cuda/whole_arrays.hpp"
#include "tape/build.hpp"
#include "tape/layout.hpp"

namespace weft::cuda {
namespace {

using namespace tape;

struct PlannedRows {
  RowSearch search;
  RowPlan plan;
};

// Plans each row program, and takes out of the workspace what stays inside a launch.
std::map<size_t, PlannedRows> plan_groups(Tape& tape, const Settings& settings) {
  std::map<size_t, PlannedRows> planned;
  const std::vector<std::vector<BufferId>> own = private_buffers(tape);
  std::vector<BufferId> unstored;
  for (size_t index = 0; index < tape.groups.size(); ++index) {
    const Group& group = tape.groups[index];
    if (row_axes(group)) {
      RowSearch search = search_rows(tape, group, own[index], settings);
      RowPlan plan = lay_rows(tape, group, own[index], search[0].choice);
      unstored.insert(unstored.end(), plan.unstored.begin(), plan.unstored.end());
      planned[index] = {std::move(search), std::move(plan)};
    } else if (group.members.size() > 1) {
      const BufferId product = group.members[0].kernel.accesses.back().buffer;
      if (std::find(own[index].begin(), own[index].end(), product) != own[index].end())
        unstored.push_back(product);
    }
  }
  for (const BufferId buffer : unstored) tape.buffers[buffer].storage = Storage::scratch;
  lay_out(tape, {});
  return planned;
}

void append_launches(std::vector<Step>& steps, std::vector<Launch> launches) {
  for (Launch& launch : launches) steps.push_back({std::move(launch)});
}

class Sequencer {
 public:
  Sequencer(Module& module, Tape& tape, std::map<size_t, PlannedRows> planned)
      : module_(module), tape_(tape), assembly_(module, tape), planned_(std::move(planned)) {}

  void run(const Graph& graph) {
    check_ranges(graph);
    std::vector<size_t> starts;  // for each group, how many steps stood before it
    for (size_t index = 0; index < tape_.groups.size(); ++index) {
      const Kernel& root = tape_.groups[index].root();
      std::vector<Step>& steps = root.when.fixed ? module_.prepare : module_.run;
      starts.push_back(steps.size());
      if (root.kind != KernelKind::loop) {
        append_launches(steps, launches_of_group(index));
        continue;
      }
      const Loop& loop = tape_.loops[root.closes];
      const auto first = steps.begin() + static_cast<ptrdiff_t>(starts[loop.first_group]);
      Step repeat{std::nullopt,
                  root.closes,
                  loop.length,
                  {std::move_iterator(first), std::move_iterator(steps.end())}};
      steps.erase(first, steps.end());
      steps.push_back(std::move(repeat));
    }
    std::reverse(undos_.begin(), undos_.end());
    if (may_fault()) append_launches(module_.run, std::move(undos_));
  }

 private:
  // Proofs rely on the declared ranges, so no other kernel may see data that lies outside them.
  void check_ranges(const Graph& graph) {
    const BufferId status = tape_.buffers.add(
        {.dtype = DType::boolean, .storage = Storage::status, .offset = range_byte});
    for (size_t i = 0; i < graph.declarations.size(); ++i) {
      const emitting::HostArray& array = module_.arrays[i];
      const Interval all = full_range(array.dtype);
      const Interval range = intersect(graph.declarations[i].range.value_or(all), all);
      if (range == all || array.bytes() == 0) continue;
      const BufferId buffer = tape_.buffers.add({.dtype = array.dtype,
                                                 .extents = array.extents,
                                                 .storage = Storage::slot,
                                                 .slot = array.slot,
                                                 .strides = dense_strides(array.extents),
                                                 .bytes = array.bytes()});
      (graph.declarations[i].role == Role::param ? module_.prepare : module_.run)
          .push_back(
              {write_points(assembly_, range_kernel(tape_, buffer, range, status), "check")});
      assembly_.checks_ranges = true;
    }
  }

  std::vector<Launch> launches_of_group(size_t index) {
    const Group& group = tape_.groups[index];
    const Kernel& first = group.members[0].kernel;
    if (const auto rows = planned_.find(index); rows != planned_.end()) {
      Launch launch = write_rows(assembly_, rows->second.plan);
      launch.search = std::move(rows->second.search);
      return {std::move(launch)};
    }
    switch (first.kind) {
      case KernelKind::contraction: return {write_contraction(assembly_, group)};
      case KernelKind::segment_sum: return write_segment_sum(assembly_, first);
      case KernelKind::put: {
        PutLaunches put = write_put(assembly_, first);
        if (put.undo) undos_.push_back(std::move(*put.undo));
        return std::move(put.launches);
      }
      default: return {write_points(assembly_, first)};
    }
  }

  bool may_fault() const {
    for (const Launch* launch : launches_of(module_)) {
      for (const Argument& argument : launch->arguments) {
        if (argument.kind == Argument::Kind::status && argument.written && launch->kind != "check")
          return true;
      }
    }
    return false;
  }

  Module& module_;
  Tape& tape_;
  Assembly assembly_;
  std::map<size_t, PlannedRows> planned_;
  std::vector<Launch> undos_;
};

}  // namespace

Module compile(emitting::Request& request) {
  const Graph& graph = request.graph;
  const Settings settings = read_settings(request.options);
  Tape tape =
      build(graph, request.dims, {}, {.on_cpu = false}, request.fuse,
            [&](std::vector<Kernel> kernels, Table<BufferId, Buffer>& buffers) {
              return form_launch_groups(std::move(kernels), buffers, settings, request.fuse);
            });
  std::map<size_t, PlannedRows> planned = plan_groups(tape, settings);

  Module module{settings, Library(settings.fast), emitting::manifest_dims(graph, request.dims),
                emitting::host_arrays(graph, request.dims)};
  for (const size_t state : tape.in_place) {
    module.in_place.push_back(value_slot(state));
    std::erase_if(module.arrays, [&](const emitting::HostArray& array) {
      return array.slot == next_slot(graph, state);
    });
  }
  module.workspace_bytes = tape.fixed_bytes + tape.slab_bytes;
  Sequencer(module, tape, std::move(planned)).run(graph);
  if (module.workspace_bytes > request.limits.workspace_bytes) {
    fail(ErrorCode::limit, {}, "the workspace would take ", module.workspace_bytes,
         " bytes, and the limit is ", request.limits.workspace_bytes);
  }
  return module;
}

}  // namespace weft::cuda
