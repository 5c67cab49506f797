#include "cli/data.hpp"

#include <algorithm>

#include "cli/progress.hpp"
#include "cli/random.hpp"

namespace weft::cli {
namespace {

void expect_all_given(const Job& job) {
  std::string missing;
  std::string advice = "Pass -i NAME=FILE.npy, or --random SEED.";
  for (const Part& part : parts_of(job.program.get(), {WEFT_INPUT, WEFT_PARAM})) {
    if (job.given.contains(part.name) || (part.role == WEFT_PARAM && job.holds_params)) continue;
    missing += "weft: nothing gives " + text_of(part) + "\n";
    if (part.role == WEFT_PARAM) {
      advice =
          "Pass -i NAME=FILE.npy, -i FILE.safetensors for all that it holds, or --random SEED.";
    }
  }
  if (!missing.empty()) throw Failure(missing + advice);
}

std::vector<weft_array> shapes_of(const Job& job, weft_instance* instance,
                                  std::span<const Part> parts) {
  std::string advice;
  for (const Part& dim : parts_of(job.program.get(), {WEFT_DIM})) {
    if (!dim_value(instance, dim)) advice += std::string(" --dim ") + dim.name + "=...";
  }
  std::vector<weft_array> shapes;
  try {
    for (const Part& part : parts) shapes.push_back(shape_of(instance, part));
  } catch (const Failure& failure) {
    if (advice.empty()) throw;
    throw Failure(failure.what() + ("\nPass" + advice));
  }
  return shapes;
}

// Below this, an integer is an index into anything that the signature speaks of.
int64_t least_extent(const Job& job, weft_instance* instance, std::span<const weft_array> shapes) {
  int64_t least = INT64_MAX;
  for (const Part& dim : parts_of(job.program.get(), {WEFT_DIM})) {
    const int64_t value = dim_value(instance, dim).value_or(0);
    if (value > 0) least = std::min(least, value);
  }
  for (const weft_array& array : shapes) {
    for (int64_t extent : std::span(array.shape, array.rank)) {
      if (extent > 1) least = std::min(least, extent);
    }
  }
  return least == INT64_MAX ? 2 : least;
}

// Bytes are taken to be data, and wider integers with no declared range to be indices.
Range random_range(const Job& job, const Part& part, int64_t index_limit) {
  Range range = full_range(element_of(part.dtype));
  if (weft_program_declared_range(job.program.get(), part.role, part.index, &range.lo, &range.hi) ||
      weft_dtype_size(part.dtype) == 1) {
    return range;
  }
  return {0, std::min(range.hi, index_limit - 1)};
}

Array new_part(const Job& job, const Part& part, const weft_array& shape) {
  try {
    return new_array(job.context.get(), shape);
  } catch (const Failure& failure) {
    const auto given = job.given.find(part.name);
    throw Failure((given == job.given.end() ? "weft" : given->second.origin) + ": " +
                  failure.what() + " for " + text_of(part));
  }
}

Arrays& arrays_for(Data& data, weft_role role) {
  switch (role) {
    case WEFT_INPUT: return data.inputs;
    case WEFT_PARAM: return data.params;
    case WEFT_STATE: return data.states;
    default: return data.outputs;
  }
}

}  // namespace

Data load_data(Job& job, std::optional<int64_t> seed) {
  if (parts_of(job.program.get(), {WEFT_OUTPUT, WEFT_STATE}).empty()) {
    throw Failure("weft: the program has no output and no state; write output NAME = ...");
  }
  if (seed) {
    assume_missing_dims(job);
  } else {
    expect_all_given(job);
  }
  const weft_context* context = job.context.get();
  const Instance sizer = new_sized_instance(job, job.program.get());
  const auto parts = parts_of(job.program.get(), {WEFT_INPUT, WEFT_PARAM, WEFT_STATE, WEFT_OUTPUT});
  const std::vector<weft_array> shapes = shapes_of(job, sizer.get(), parts);
  const int64_t index_limit = least_extent(job, sizer.get(), shapes);

  const Progress progress("reading");
  Data data;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    const auto given = job.given.find(part.name);
    Array array{shapes[i]};
    if (part.role == WEFT_OUTPUT) {
      array = new_part(job, part, shapes[i]);
    } else if (given != job.given.end()) {
      array = new_part(job, part, shapes[i]);
      load_given(context, given->second, array.view);
    } else if (part.role == WEFT_PARAM && job.holds_params) {
      array.view = held_param(job, part);
    } else if (seed) {
      array = new_part(job, part, shapes[i]);
      fill_random(array.view, *seed, part.name, random_range(job, part, index_limit));
    }
    arrays_for(data, part.role).add(std::move(array));
  }
  return data;
}

Program bind_params(const Job& job, const Data& data) {
  const std::vector<weft_array>& params = data.params.views;
  return make<Program>(weft_program_bind, job.program.get(), params.data(), params.size());
}

Instance new_prepared_instance(const Job& job, const weft_program* bound) {
  Instance instance = new_sized_instance(job, bound);
  check(weft_instance_prepare(instance.get()));
  return instance;
}

void set_states(weft_instance* instance, const Data& data) {
  for (size_t index = 0; index < data.states.views.size(); ++index) {
    const weft_array& state = data.states.views[index];
    if (state.data) check(weft_instance_set_state(instance, index, &state));
  }
}

weft_error* run_steps(weft_instance* instance, const Data& data, int64_t steps) {
  return weft_instance_run(instance, data.inputs.views.data(), data.inputs.views.size(),
                           data.outputs.views.data(), data.outputs.views.size(), steps);
}

}  // namespace weft::cli
