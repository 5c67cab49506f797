#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>

#include "cli/commands.hpp"
#include "cli/failure.hpp"

namespace weft::cli {
namespace {

constexpr std::array commands = {
    Command{"run", "Run a program, and write or print its outputs and final states",
            takes_output | takes_steps, run_command},
    Command{"stream", "Feed a program its inputs in pieces along a dim, with the results of run",
            takes_output | takes_pulse, stream_command},
    Command{"check", "Parse and type a program, and print its signature", 0, check_command},
    Command{"print", "Print a program as the compiler holds it", 0, print_command},
    Command{"explain", "Print the plan: kernels, fusion, bytes moved and workspace",
            takes_json | takes_dot | takes_target, explain_command},
    Command{"time", "Time compilation and the steady run, with a profile", takes_json,
            time_command},
    Command{"ranges", "Print the proven range of each integer, and where a wrap is possible",
            takes_json | takes_states, ranges_command},
    Command{"emit", "Write kernels and a manifest for another device", takes_folder | takes_target,
            emit_command},
    Command{"import", "Write an ONNX model as a program, with its params beside it",
            takes_program_file, import_command},
};

void dispatch(std::span<const char* const> words) {
  Options options;
  if (const Command* command = parse_command_line(words, commands, options)) command->run(options);
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) {
    throw Failure(std::string("weft: cannot write to standard output: ") + std::strerror(errno));
  }
}

}  // namespace
}  // namespace weft::cli

int main(int count, char** words) {
  try {
    weft::cli::dispatch({words, static_cast<size_t>(count)});
    return 0;
  } catch (const weft::cli::UsageError& error) {
    std::fprintf(stderr, "weft: %s\nRun `weft --help` or `weft COMMAND --help`.\n", error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    std::fputs("weft: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return 1;
}
