#include "mosaic/target.hpp"

#include "base/place.hpp"
#include "base/quote.hpp"
#include "mosaic/chain.hpp"

namespace weft::mosaic {
namespace {

using emitting::File;
using emitting::Json;

Settings settings_of(emitting::Options& options) {
  require_mlir();
  const Chip& chip = chip_named(options.text("chip").value_or(std::string(chips[0].name)));
  const Settings settings{
      chip, options.integer("vmem", 1, chip.vmem_bytes).value_or(chip.default_budget()),
      options.flag("fast")};
  options.refuse_unasked("mosaic");
  return settings;
}

Json new_manifest(const Chip& chip) {
  return Json::object({{"target", "mosaic"}, {"chip", chip.name}, {"module", module_file}});
}

std::vector<File> all_files(Json manifest, std::string module, std::span<const Kernel> kernels) {
  std::vector<File> files;
  Json entries = Json::array();
  for (const Kernel& kernel : kernels) {
    files.push_back({file_of(kernel), kernel.text.plain});
    entries.add(manifest_entry(kernel));
  }
  manifest.set("kernels", std::move(entries));
  files.push_back({std::string(module_file), std::move(module)});
  files.push_back({"manifest.json", manifest.print()});
  return files;
}

Json listed(const std::vector<emitting::HostArray>& arrays) {
  Json list = Json::array();
  for (const emitting::HostArray& array : arrays) list.add(emitting::manifest_entry(array));
  return list;
}

std::vector<File> emit(emitting::Request& request) {
  const Settings settings = settings_of(request.options);
  Chain chain = write_chain(request, settings);
  if (chain.may_fault) chain.results.push_back({0, "fault", "", "fault", DType::boolean, {}});
  Json manifest = new_manifest(settings.chip);
  manifest.set("dims", emitting::manifest_dims(request.graph, request.dims));
  manifest.set("arguments", listed(chain.arguments));
  manifest.set("results", listed(chain.results));
  return all_files(std::move(manifest), std::move(chain.module), chain.kernels);
}

std::string explain(emitting::Request& request, emitting::Format format) {
  const Settings settings = settings_of(request.options);
  const Chain chain = write_chain(request, settings);
  std::string text = cat("kernels for a ", settings.chip.name, ": ", chain.kernels.size(),
                         "\nworkspace: at most ", chain.workspace_bytes, " bytes\n");
  Json groups = Json::array();
  for (size_t i = 0; i < chain.kernels.size(); ++i) {
    const Kernel& kernel = chain.kernels[i];
    text += cat('\n', kernel.name, ": grid ", list_text(kernel.grid), ", ", kernel.vmem_bytes,
                " bytes of windows and scratch\n  ", chain.summaries[i], '\n');
    Json entry = manifest_entry(kernel);
    entry.set("work", chain.summaries[i]);
    groups.add(std::move(entry));
  }
  if (format == emitting::Format::text) return text;
  return Json::object({{"chip", settings.chip.name},
                       {"kernels", std::ssize(chain.kernels)},
                       {"workspace_bytes", chain.workspace_bytes},
                       {"groups", groups}})
      .print();
}

}  // namespace

emitting::Target target() { return {"mosaic", emit, explain}; }

const Chip& chip_named(std::string_view name) {
  std::string names;
  for (const Chip& chip : chips) {
    if (chip.name == name) return chip;
    add_item(names, chip.name);
  }
  fail(ErrorCode::argument, {}, "there is no chip ", in_quotes(name), "; there is ", names);
}

std::vector<File> files_of(const Kernel& kernel, const Chip& chip) {
  Hlo hlo;
  Tensors operands;
  for (const ArrayType& operand : kernel.operands) operands.push_back(hlo.argument(operand));
  return all_files(new_manifest(chip), hlo.finish(hlo.call(kernel, operands)), {&kernel, 1});
}

}  // namespace weft::mosaic
