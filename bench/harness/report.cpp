#include "bench/harness/report.hpp"

#include "files/json.hpp"

namespace weft::bench {
namespace {

// It measures the cost of a call, and so stays out of the means.
constexpr std::string_view call_cost_workload = "small_ode";

std::string number(const char* format, double value, const char* missing = "-") {
  char text[32];
  std::snprintf(text, sizeof text, format, value);
  return std::isfinite(value) ? text : missing;
}

void print_ratio(std::FILE* out, const char* label, std::span<const Figures> group,
                 double Figures::* time, double Figures::* over) {
  double logarithms = 0, largest = 0;
  const char* largest_name = nullptr;
  int count = 0;
  for (const Figures& figures : group) {
    const double ratio = figures.*time / figures.*over;
    if (std::isnan(ratio) || figures.name == call_cost_workload) continue;
    logarithms += std::log(ratio);
    ++count;
    if (ratio <= largest) continue;
    largest = ratio;
    largest_name = figures.name.c_str();
  }
  if (count < 2) return;
  std::fprintf(out, "  %s: geometric mean %.2f of %d, at most %.2f (%s)\n", label,
               std::exp(logarithms / count), count, largest, largest_name);
}

double push_quantile(const Figures& figures, double share) {
  const std::vector<double>& sorted = figures.push_ms;
  return sorted.empty() ? NAN
                        : sorted[static_cast<size_t>(share * static_cast<double>(sorted.size()))];
}

const char* baseline_name(const Figures& figures) {
  return figures.group == matmul_group ? "OpenBLAS" : "C";
}

void print_member(std::FILE* out, const char* name, double value) {
  std::fprintf(out, ", \"%s\": %s", name, number("%.6g", value, "null").c_str());
}

void print_member(std::FILE* out, const char* name, std::string_view value) {
  std::fprintf(out, ", \"%s\": %s", name, files::json_string(value).c_str());
}

}  // namespace

void print_machine(std::FILE* out, const Setting& setting) {
  const Limits& limits = setting.limits;
  std::fprintf(out, "Weft %s on %s, %d threads; %s\n", weft_version(), processor_name().c_str(),
               setting.threads, setting.blas.description.c_str());
  std::fprintf(out, "Limits: copy %.1f GB/s; f32 %.0f, f64 %.0f", limits.bytes, limits.f32,
               limits.f64);
  if (limits.i8 > 0) std::fprintf(out, ", i8 %.0f", limits.i8);
  std::fputs(" Gop/s\n", out);
}

void print_heading(std::FILE* out, const Figures& first) {
  const std::string title = std::string(first.group) + " (" + first.isa + ")";
  std::fprintf(out,
               "\n%-20s %6s ms   simd ms %8s ms   ratio   of limit scaling compile ms   work KB\n",
               title.c_str(), first.engine.c_str(), baseline_name(first));
}

void print_row(std::FILE* out, const Figures& f) {
  std::fprintf(
      out, "%-20s %9.4g %9s %11s %7s %5s %-4s %7.2f %10.2f %9.0f\n", f.name.c_str(), f.native_ms,
      number("%.4g", f.simd_ms).c_str(), number("%.4g", f.baseline_ms).c_str(),
      number("%.2f", f.native_ms / f.baseline_ms).c_str(), number("%.0f%%", 100 * f.share).c_str(),
      f.limit, f.one_thread_ms / f.native_ms, f.compile_ms, f.workspace_bytes / 1024);
  std::fflush(out);
}

void print_summary(std::FILE* out, std::span<const Figures> group) {
  const std::string over_baseline = std::string("time over ") + baseline_name(group[0]);
  print_ratio(out, over_baseline.c_str(), group, &Figures::native_ms, &Figures::baseline_ms);
  print_ratio(out, "simd over native", group, &Figures::simd_ms, &Figures::native_ms);
  for (const Figures& f : group) {
    if (f.name == call_cost_workload) {
      std::fprintf(out, "  %s, not in the means: %.0f ns a call, and %.0f ns in C\n",
                   f.name.c_str(), f.native_ms * 1e6, f.baseline_ms * 1e6);
    }
    if (!std::isnan(f.stream_ms)) {
      std::fprintf(out,
                   "  %s streamed %.0f positions a push: %.2f times the whole run; median push "
                   "%.3g ms, 99th percentile %.3g ms\n",
                   f.name.c_str(), f.pulse, f.stream_ms / f.native_ms, push_quantile(f, 0.5),
                   push_quantile(f, 0.99));
    }
    if (!std::isnan(f.shortcut_ms)) {
      std::fprintf(out, "  %s in C with cheaper formulas: %.4g ms, ratio %.2f\n", f.name.c_str(),
                   f.shortcut_ms, f.native_ms / f.shortcut_ms);
    }
  }
}

void print_json(std::FILE* out, const Setting& setting, std::span<const Figures> all) {
  std::fprintf(out, "{\"threads\": %d", setting.threads);
  print_member(out, "processor", processor_name());
  print_member(out, "blas", setting.blas.description);
  print_member(out, "copy_gb_s", setting.limits.bytes);
  print_member(out, "f32_gop_s", setting.limits.f32);
  print_member(out, "f64_gop_s", setting.limits.f64);
  print_member(out, "i8_gop_s", setting.limits.i8);
  std::fputs(", \"programs\": [", out);
  for (const Figures& f : all) {
    std::fprintf(out, "%s\n{\"name\": \"%s\"", &f == all.data() ? "" : ",", f.name.c_str());
    print_member(out, "group", f.group);
    print_member(out, "engine", f.engine);
    print_member(out, "isa", f.isa);
    print_member(out, "native_ms", f.native_ms);
    print_member(out, "simd_ms", f.simd_ms);
    print_member(out, "one_thread_ms", f.one_thread_ms);
    print_member(out, "baseline_ms", f.baseline_ms);
    print_member(out, "shortcut_ms", f.shortcut_ms);
    print_member(out, "stream_ms", f.stream_ms);
    print_member(out, "pulse", f.pulse);
    print_member(out, "push_median_ms", push_quantile(f, 0.5));
    print_member(out, "push_p99_ms", push_quantile(f, 0.99));
    print_member(out, "compile_ms", f.compile_ms);
    print_member(out, "workspace_bytes", f.workspace_bytes);
    print_member(out, "limit", f.limit);
    print_member(out, "share", f.share);
    std::fputc('}', out);
  }
  std::fputs("\n]}\n", out);
}

}  // namespace weft::bench
