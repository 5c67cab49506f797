#include <cstdio>
#include <cstring>

#include "cli/commands.hpp"
#include "cli/model.hpp"
#include "cli/progress.hpp"
#include "files/bytes.hpp"
#include "files/safetensors.hpp"
#include "files/transaction.hpp"

namespace weft::cli {
namespace {

std::string params_path_for(const std::string& path) {
  const size_t dot = path.rfind('.');
  const bool has_ending = dot != std::string::npos && path.find('/', dot) == std::string::npos;
  return (has_ending ? path.substr(0, dot) : path) + ".safetensors";
}

void note_new_names(const weft_program* model, const weft_program* printed) {
  for (const Part& part : parts_of(model, {WEFT_DIM, WEFT_INPUT, WEFT_OUTPUT})) {
    const char* name = weft_program_name(printed, part.role, part.index);
    if (std::strcmp(name, part.name) == 0) continue;
    std::fprintf(stderr, "weft: note: the %s %s is now '%s'\n", name_of_role(part.role),
                 files::excerpt(part.name).c_str(), name);
  }
}

}  // namespace

void import_command(const Options& options) {
  const std::string& path = options.output;
  const std::string params_path = params_path_for(path);
  if (!is_model(options.program)) throw UsageError("import takes a .onnx file");
  if (path.empty() || path.ends_with('/') || path == params_path || is_model(path)) {
    throw UsageError("import needs -o FILE.weft");
  }
  files::expect_writable_folder(files::folder_of(path));
  const Job job = open_job(options);
  const Text text = make<Text>(weft_program_print, job.program.get());
  const std::string_view source = text.get();

  // The text has its own spelling of the model's names.
  const auto printed = make<Program>(weft_program_parse, job.context.get(), path.c_str(),
                                     source.data(), source.size());
  std::vector<files::ArrayView> params;
  for (const Part& part : parts_of(printed.get(), {WEFT_PARAM})) {
    const weft_array value = held_param(job, part);
    params.push_back({part.name, type_of(value), elements_of(value)});
  }

  const Progress progress("writing");
  files::Transaction transaction;
  transaction.make_folder(files::folder_of(path));
  transaction.write(path, [&](const files::Sink& sink) { sink(files::bytes_of(source)); });
  transaction.write(params_path,
                    [&](const files::Sink& sink) { files::write_safetensors(params, sink); });
  transaction.commit();
  note_new_names(job.program.get(), printed.get());
}

}  // namespace weft::cli
