#include "cli/options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>

#include "cli/failure.hpp"

namespace weft::cli {
namespace {

// Decimal only: CLI11 would read 010 as eight.
int64_t parse_integer(const std::string& option, const std::string& text, int64_t least) {
  int64_t value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || end != last || value < least) {
    throw UsageError(option + " needs a whole number, " + std::to_string(least) +
                     " or more, and got '" + text + "'");
  }
  return value;
}

// An option that calls `use` for each time that it is given.
void add(CLI::App& app, const std::string& name, const std::string& value, const std::string& help,
         const std::function<void(const std::string&)>& use) {
  const CLI::callback_t each = [use](const CLI::results_t& results) {
    for (const std::string& result : results) use(result);
    return true;
  };
  app.add_option(name, each, help)->type_name(value)->take_all();
}

struct Choice {
  std::string name;
  int64_t value;
};

void add_choice(CLI::App& app, Options& options, const std::string& name, weft_option option,
                const std::vector<Choice>& choices, const std::string& help) {
  std::string all;
  for (const Choice& choice : choices) all += (all.empty() ? "" : "|") + choice.name;
  add(app, name, all, help, [=, &options](const std::string& text) {
    for (const Choice& choice : choices) {
      if (choice.name == text) return options.settings.push_back({option, choice.value});
    }
    throw UsageError(name + " needs one of " + all + ", and got '" + text + "'");
  });
}

void add_dims(Options& options, const std::string& list) {
  for (size_t start = 0; start <= list.size();) {
    const std::string text = list.substr(start, list.find(',', start) - start);
    start += text.size() + 1;
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw UsageError("--dim needs NAME=N, and got '" + text + "'");
    }
    const std::string name = text.substr(0, equals);
    const int64_t value = parse_integer("--dim " + name, text.substr(equals + 1), 0);
    for (const Dim& dim : options.dims) {
      if (dim.name == name && dim.value != value) {
        throw UsageError("--dim gives " + name + " two values");
      }
    }
    options.dims.push_back({name, value});
  }
}

void add_data_options(CLI::App& app, Options& options) {
  add(app, "-i,--input", "NAME=FILE.npy|NAME=FILE.pb|NAME=NUMBER|FILE.npz|FILE.safetensors|FOLDER",
      "An input, param or initial state; a container gives all that it holds",
      [&](const std::string& text) { options.inputs.push_back(text); });
  add(app, "--dim", "NAME=N", "A size", [&](const std::string& text) { add_dims(options, text); });
  add(app, "--random", "SEED", "Make up whatever was not given",
      [&](const std::string& text) { options.seed = parse_integer("--random", text, 0); });
  app.add_flag_callback(
      "--cast", [&] { options.cast = true; }, "Convert arrays to their declared dtypes");
}

void add_engine_options(CLI::App& app, Options& options) {
  add(app, "--threads", "N", "Default: the cores that this process may use",
      [&](const std::string& text) {
        options.settings.push_back({WEFT_OPTION_THREADS, parse_integer("--threads", text, 1)});
      });
  add_choice(app, options, "--engine", WEFT_OPTION_ENGINE,
             {{"native", WEFT_ENGINE_NATIVE},
              {"simd", WEFT_ENGINE_SIMD},
              {"reference", WEFT_ENGINE_REFERENCE}},
             "Default: the fastest that works here");
  add_choice(app, options, "--isa", WEFT_OPTION_ISA,
             {{"avx512", WEFT_ISA_AVX512},
              {"avx2", WEFT_ISA_AVX2},
              {"neon", WEFT_ISA_NEON},
              {"generic", WEFT_ISA_GENERIC}},
             "A ceiling on the instruction set");
  app.add_flag_callback(
      "--no-fuse", [&] { options.settings.push_back({WEFT_OPTION_FUSE, 0}); },
      "Give each operation a kernel of its own");
  app.add_flag_callback(
      "--strict", [&] { options.settings.push_back({WEFT_OPTION_STRICT, 1}); },
      "Refuse to run or report on a program in which an integer may wrap");
  app.add_flag_callback(
      "--no-blockify", [&] { options.settings.push_back({WEFT_OPTION_BLOCKIFY, 0}); },
      "Compute the whole square under a banded mask");
}

void add_output(CLI::App& app, Options& options, const std::string& value,
                const std::string& help) {
  add(app, "-o,--output", value, help, [&](const std::string& text) {
    if (text.empty()) throw UsageError("-o needs a path");
    if (text == "-") throw UsageError("-o needs a path: no file is written to standard output");
    if (!options.output.empty() && options.output != text) {
      throw UsageError("-o gives two paths, '" + options.output + "' and '" + text + "'");
    }
    options.output = text;
  });
}

void add_target_options(CLI::App& app, Options& options) {
  add(app, "--target", "cuda|mosaic", "The device", [&](const std::string& text) {
    if (text != "cuda" && text != "mosaic") {
      throw UsageError("--target needs one of cuda|mosaic, and got '" + text + "'");
    }
    options.target = text;
  });
  add(app, "--set", "NAME=VALUE", "An option of the target, such as arch=sm_90",
      [&](const std::string& text) {
        const size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos) {
          throw UsageError("--set needs NAME=VALUE, and got '" + text + "'");
        }
        options.target_options.push_back({text.substr(0, equals), text.substr(equals + 1)});
      });
  app.add_flag_callback(
      "--fast", [&] { options.target_options.push_back({"fast", "1"}); },
      "Give up the CPU's bits for speed; short for --set fast=1");
}

void add_format(CLI::App& app, Options& options, const std::string& name, weft_format format,
                const std::string& help) {
  auto choose = [&options, format] {
    if (options.format != WEFT_FORMAT_TEXT) throw UsageError("choose one of --json and --dot");
    options.format = format;
  };
  app.add_flag_callback(name, choose, help);
}

void add_command(CLI::App& parent, const Command& command, Options& options) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  const CLI::callback_t set_program = [&](const CLI::results_t& results) {
    options.program = results.front();
    return true;
  };
  app.add_option("PROG", set_program, "A .weft or .onnx file")->required();
  if (command.takes & takes_output) {
    add_output(app, options, "FOLDER|FILE.npy|FILE.npz|FILE.safetensors",
               "Where results go; without it they are printed, abridged");
  }
  if (command.takes & takes_folder) add_output(app, options, "FOLDER", "Where the files go");
  if (command.takes & takes_program_file) {
    add_output(app, options, "FILE.weft", "Where the program goes");
  }
  if (command.takes & takes_target) add_target_options(app, options);
  if (command.takes & takes_steps) {
    add(app, "--steps", "N", "How many times to run; default 1",
        [&](const std::string& text) { options.steps = parse_integer("--steps", text, 1); });
  }
  if (command.takes & takes_pulse) {
    add(app, "--along", "DIM", "The dim to stream along",
        [&](const std::string& text) { options.along = text; });
    add(app, "--pulse", "N", "How many positions each push has",
        [&](const std::string& text) { options.pulse = parse_integer("--pulse", text, 1); });
  }
  if (command.takes & takes_json)
    add_format(app, options, "--json", WEFT_FORMAT_JSON, "Print JSON");
  if (command.takes & takes_dot) {
    add_format(app, options, "--dot", WEFT_FORMAT_DOT, "Print a Graphviz graph");
  }
  if (command.takes & takes_states) {
    app.add_flag_callback(
        "--any-states", [&] { options.states = WEFT_STATES_ANY; },
        "Let a state without a declared range hold anything");
  }
  add_data_options(app, options);
  add_engine_options(app, options);
}

// CLI11 would list them backwards.
[[noreturn]] void refuse_extras(const std::string& command,
                                const std::vector<std::string>& extras) {
  const auto option =
      std::ranges::find_if(extras, [](const std::string& word) { return word.starts_with('-'); });
  if (option != extras.end()) throw UsageError(command + " has no option " + *option);
  throw UsageError(command + " takes one program, and '" + extras.front() +
                   "' is left over; each array needs its own -i, and each size its own --dim");
}

}  // namespace

const Command* parse_command_line(std::span<const char* const> words,
                                  std::span<const Command> commands, Options& options) {
  CLI::App app("Weft compiles and runs array programs.", "weft");
  app.set_version_flag("--version", std::string("weft ") + weft_version());
  app.require_subcommand(1);
  std::string names;
  const Command* chosen = nullptr;
  for (const Command& command : commands) {
    add_command(app, command, options);
    names += (names.empty() ? "" : ", ") + std::string(command.name);
    if (words.size() > 1 && words[1] == std::string_view(command.name)) chosen = &command;
  }
  const std::string no_command = "start with a command: one of " + names;
  std::vector<const char*> line(words.begin(), words.end());
  if (line.size() > 1 && line[1] == std::string_view("help")) {
    line.erase(line.begin() + 1);
    line.push_back("--help");
  }
  try {
    app.parse(static_cast<int>(line.size()), line.data());
  } catch (const CLI::CallForVersion& version) {
    std::puts(version.what());
    return nullptr;
  } catch (const CLI::Success&) {
    std::fputs(app.help().c_str(), stdout);
    return nullptr;
  } catch (const CLI::ExtrasError&) {
    if (chosen) refuse_extras(chosen->name, app.remaining(true));
  } catch (const CLI::ParseError& error) {
    if (chosen) throw UsageError(error.what());
  }
  if (chosen) return chosen;
  throw UsageError(words.size() > 1
                       ? "unknown command '" + std::string(words[1]) + "'; " + no_command
                       : no_command);
}

}  // namespace weft::cli
