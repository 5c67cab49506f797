"""Rewrites the marked parts of the performance page, and its chart, from measured figures."""

import argparse
import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

PAGE = Path(__file__).resolve().parents[2] / "docs" / "performance.md"
CALL_COST = "small_ode"  # which stays out of the means

# A program's figures from weft-bench, with those of `with_ratios`. What was not measured is NaN.
Row = dict[str, Any]

# The heading and the format of each column, by key.
COLUMNS = {
    "native_ms": ("Weft ms", "{:.3g}"),
    "simd_ms": ("`simd` ms", "{:.3g}"),
    "baseline_ms": ("{baseline} ms", "{:.3g}"),
    "over_baseline": ("Time over {baseline}", "{:.2f}"),
    "xla_ms": ("XLA ms", "{:.3g}"),
    "inductor_ms": ("Inductor ms", "{:.3g}"),
    "speedup": ("Speed over the faster", "{:.2f}"),
    "share": ("Of limit", "{:.0%} {limit}"),
    "scaling": ("Scaling", "{:.2f}"),
    "compile_ms": ("Compile ms", "{:.2f}"),
    "xla_compile_ms": ("XLA compile ms", "{:.0f}"),
    "workspace_mb": ("Workspace MB", "{:.2f}"),
}


def number(value: float | None) -> float:
    return math.nan if value is None else value


def with_ratios(program: Row, peers: dict[str, dict[str, float]]) -> Row:
    def peer(name: str, key: str = "run_ms") -> float:
        return number(peers.get(name, {}).get(key))

    row: Row = {key: number(value) for key, value in program.items()}
    times = [time for time in (peer("xla"), peer("inductor")) if not math.isnan(time)]
    return row | {
        "over_baseline": row["native_ms"] / row["baseline_ms"],
        "over_shortcut": row["native_ms"] / row["shortcut_ms"],
        "simd_over_native": row["simd_ms"] / row["native_ms"],
        "scaling": row["one_thread_ms"] / row["native_ms"],
        "workspace_mb": row["workspace_bytes"] / 2**20,
        "xla_ms": peer("xla"),
        "inductor_ms": peer("inductor"),
        "xla_compile_ms": peer("xla", "compile_ms"),
        "speedup": min(times, default=math.nan) / peer("weft"),
    }


def measured(rows: Iterable[Row], key: str) -> list[Row]:
    return [row for row in rows if not math.isnan(row[key])]


def table(rows: list[Row], baseline: str) -> list[str]:
    def cell(row: Row, key: str) -> str:
        return "" if math.isnan(row[key]) else COLUMNS[key][1].format(row[key], limit=row["limit"])

    keys = [key for key in COLUMNS if measured(rows, key)]
    lines = [
        ["Program", *(COLUMNS[key][0].format(baseline=baseline) for key in keys)],
        ["---", *["---:"] * len(keys)],
        *([row["name"], *(cell(row, key) for key in keys)] for row in rows),
    ]
    return [f"| {' | '.join(line)} |" for line in lines]


def summary(rows: list[Row], baseline: str) -> Iterable[str]:
    for key, label, worst_of in (
        ("over_baseline", f"Time over {baseline}", max),
        ("speedup", "Speed over the faster of XLA and Inductor", min),
        ("simd_over_native", "Time of `simd` over `native`", max),
    ):
        ratios = {row["name"]: row[key] for row in measured(rows, key) if row["name"] != CALL_COST}
        if len(ratios) > 1:
            worst = worst_of(ratios, key=ratios.__getitem__)
            yield (
                f"- {label}: geometric mean {geometric_mean(ratios.values()):.2f} of "
                f"{len(ratios)} programs; worst {ratios[worst]:.2f} ({worst})."
            )
    for row in measured(rows, "over_shortcut"):
        yield f"- {row['name']}: {row['over_shortcut']:.2f} times the time of C with its shortcut."
    for row in measured(rows, "stream_ms"):
        yield (
            f"- {row['name']}, streamed {row['pulse']:.0f} positions a push: "
            f"{row['stream_ms'] / row['native_ms']:.2f} times the time of the whole run. "
            f"The median push takes {row['push_median_ms']:.3g} ms, and the 99th percentile "
            f"{row['push_p99_ms']:.3g} ms."
        )


def section(rows: list[Row], baseline: str) -> str:
    if not rows:
        return "Not measured."
    return "\n".join([*table(rows, baseline), "", *summary(rows, baseline)]).strip()


def machine(figures: Row) -> str:
    first = figures["programs"][0]
    rates = {dtype: figures[f"{dtype}_gop_s"] for dtype in ("f32", "f64", "i8")}
    peaks = [f"{rate:.0f} ({dtype})" for dtype, rate in rates.items() if rate]  # i8 needs VNNI
    return (
        f"Measured on {figures['threads']} threads of {figures['processor']}, with the "
        f"`{first['engine']}` engine on `{first['isa']}`, and {figures['blas']}.\n"
        f"The limits were {figures['copy_gb_s']:.0f} GB/s for a copy, and "
        f"{', '.join(peaks[:-1])} and {peaks[-1]} billion operations a second."
    )


def chart(rows: list[Row]) -> str:
    """A bar for each way to run each program, as long as its speed over the fastest way's."""
    ways = {
        "native_ms": ("Weft", "#0072b2"),
        "baseline_ms": ("C by hand", "#777777"),
        "xla_ms": ("XLA", "#e69f00"),
        "inductor_ms": ("Inductor", "#cc79a7"),
    }
    keys = [key for key in ways if measured(rows, key)]
    left, top, span, bar = 140, 56, 500, 10
    pitch = bar * (len(keys) + 1)
    width, height = left + span + 70, top + pitch * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{left}" y="18">Speed as a share of the fastest: longer is better</text>',
    ]
    for place, key in enumerate(keys):
        x, (label, colour) = left + 100 * place, ways[key]
        parts += [
            f'<rect x="{x}" y="30" width="{bar}" height="{bar}" fill="{colour}"/>',
            f'<text x="{x + 14}" y="39">{label}</text>',
        ]
    for line, row in enumerate(rows):
        times, y = {key: row[key] for key in keys if not math.isnan(row[key])}, top + pitch * line
        middle = y + bar * len(times) // 2 + 4
        parts.append(f'<text x="{left - 8}" y="{middle}" text-anchor="end">{row["name"]}</text>')
        for key, time in times.items():
            length = span * min(times.values()) / time
            parts += [
                f'<rect x="{left}" y="{y}" width="{length:.0f}" height="{bar - 1}" '
                f'fill="{ways[key][1]}"/>',
                f'<text x="{left + length + 4:.0f}" y="{y + 8}" font-size="9">{time:.3g} ms</text>',
            ]
            y += bar
    return "\n".join([*parts, "</svg>\n"])


def replace_part(page: str, name: str, text: str) -> str:
    pattern = re.compile(f"(<!-- begin {name} -->\n).*?(<!-- end {name} -->)", re.DOTALL)
    page, found = pattern.subn(lambda marks: f"{marks[1]}{text}\n\n{marks[2]}", page)
    if found != 1:
        raise SystemExit(f"the page must have one part marked '{name}'")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="from weft-bench --json")
    parser.add_argument("peers", type=Path, nargs="?", help="from peers.py --json")
    parser.add_argument("--page", type=Path, default=PAGE, help="the chart goes beside it")
    options = parser.parse_args()
    figures = json.loads(options.figures.read_text("utf-8"))
    peers = json.loads(options.peers.read_text("utf-8")) if options.peers else {}
    groups: dict[str, list[Row]] = {"numeric": [], "models": [], "matmul": [], "programs": []}
    for program in figures["programs"]:
        groups[program["group"]].append(with_ratios(program, peers.get(program["name"], {})))

    page = replace_part(options.page.read_text("utf-8"), "machine", machine(figures))
    for name, rows in groups.items():
        page = replace_part(page, name, section(rows, "OpenBLAS" if name == "matmul" else "C"))
    options.page.write_text(page, "utf-8")
    options.page.with_suffix(".svg").write_text(chart(groups["numeric"]), "utf-8")


if __name__ == "__main__":
    main()
