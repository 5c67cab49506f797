#include "cli/job.hpp"

#include <cstdio>

#include "cli/model.hpp"
#include "cli/progress.hpp"
#include "cli/stopwatch.hpp"
#include "files/bytes.hpp"
#include "files/input_file.hpp"
#include "files/write.hpp"

namespace weft::cli {
namespace {

constexpr int64_t assumed_dim = 64;

void parse_program(Job& job, const std::string& path) {
  if (files::names_array_file(path)) {
    throw UsageError("'" + path + "' is data, and no program; write weft COMMAND PROG -i " + path);
  }
  int64_t most_bytes = 0;
  check(weft_context_get(job.context.get(), WEFT_LIMIT_SOURCE_BYTES, &most_bytes));
  const files::InputFile file(path, most_bytes);
  const std::string_view text = file.bytes().empty() ? "" : files::as_text(file.bytes());

  const Progress progress("parsing");
  const Stopwatch stopwatch;
  job.program =
      make<Program>(weft_program_parse, job.context.get(), path.c_str(), text.data(), text.size());
  job.parse_ms = stopwatch.ms();
}

}  // namespace

Job open_job(const Options& options) {
  Job job;
  job.context = make<Context>(weft_context_new);
  for (const Setting& setting : options.settings) {
    const Error error(weft_context_set(job.context.get(), setting.option, setting.value));
    if (weft_error_code(error.get()) == WEFT_ERROR_ARGUMENT) {
      throw UsageError(weft_error_message(error.get()));
    }
    if (error) throw Failure(std::string("weft: ") + weft_error_message(error.get()));
  }
  job.dims = options.dims;
  if (is_model(options.program)) {
    open_model(job, options);
  } else {
    parse_program(job, options.program);
    job.given = find_given(job.program.get(), options.inputs, options.cast);
  }
  // The program keeps its settings. Those that convert its data are not to be held to them.
  check(weft_context_set(job.context.get(), WEFT_OPTION_STRICT, 0));
  return job;
}

weft_array held_param(const Job& job, const Part& param) {
  weft_array array{.size = sizeof(weft_array)};
  check(weft_program_borrow_param(job.program.get(), param.index, &array));
  return array;
}

void assume_missing_dims(Job& job) {
  const Instance instance = new_sized_instance(job, job.program.get());
  std::string assumed;
  for (const Part& dim : parts_of(job.program.get(), {WEFT_DIM})) {
    if (dim_value(instance.get(), dim)) continue;
    check(weft_instance_set_dim(instance.get(), dim.name, assumed_dim));
    job.dims.push_back({dim.name, assumed_dim});
    assumed += std::string(" --dim ") + dim.name + "=" + std::to_string(assumed_dim);
  }
  if (!assumed.empty()) std::fprintf(stderr, "weft: note: assuming%s\n", assumed.c_str());
}

Instance new_sized_instance(const Job& job, const weft_program* program) {
  auto instance = make<Instance>(weft_instance_new, program);
  for (const Dim& dim : job.dims) {
    check(weft_instance_set_dim(instance.get(), dim.name.c_str(), dim.value));
  }
  const bool params_bound = job.holds_params || program != job.program.get();
  for (const Part& part : parts_of(program, {WEFT_INPUT, WEFT_PARAM, WEFT_STATE})) {
    const auto given = job.given.find(part.name);
    if (given == job.given.end() || (part.role == WEFT_PARAM && params_bound)) continue;
    if (const auto* array = std::get_if<files::StoredArray>(&given->second.value)) {
      const std::vector<int64_t>& shape = array->type.shape;
      check(weft_instance_set_shape(instance.get(), part.role, part.index, shape.data(),
                                    static_cast<int32_t>(shape.size())));
    }
  }
  return instance;
}

std::optional<int64_t> dim_value(weft_instance* instance, const Part& dim) {
  int64_t value = 0;
  check(weft_instance_get_dim(instance, dim.name, &value));
  return value < 0 ? std::nullopt : std::optional(value);
}

weft_array shape_of(weft_instance* instance, const Part& part) {
  weft_array array{.size = sizeof(weft_array)};
  check(weft_instance_get_shape(instance, part.role, part.index, &array));
  return array;
}

}  // namespace weft::cli
