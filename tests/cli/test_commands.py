"""What each command prints, and its exit status."""

import json
import os
import pty
import re
import select
from pathlib import Path

import numpy as np
import pytest

HEAT = (
    "dim H, W",
    "input rate: f64",
    "param mask: i8[W] in [0, 1]",
    "state u: f64[H, W]",
    "update u = u + rate * f64(mask) * (roll(u, 1, 0) - u)",
    "output top = u[0]",
)
SIZES = "--dim", "H=32", "--dim", "W=48"


def test_version_and_help(weft):
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", weft("--version").stdout)
    assert "explain" in weft("--help").stdout
    assert "--steps" in weft("run", "--help").stdout
    assert weft("help").stdout == weft("--help").stdout
    assert weft("help", "run").stdout == weft("run", "--help").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "start with a command"),
        ("p.weft", "unknown command 'p.weft'"),
        ("run", "PROG"),
        ("run p.weft --fast", "--fast"),
        ("run p.weft --steps 0", "--steps"),
        ("run p.weft --threads many", "many"),
        ("run p.weft --engine gpu", "native|simd|reference"),
        ("run p.weft --dim H", "NAME=N"),
        ("run p.weft --dim H=-1", "-1"),
        ("run p.weft --dim H=1 --dim H=2", "two values"),
        ("run p.weft -i rate=", "rate="),
        ("check p.weft --steps 2", "check has no option --steps"),
        ("run p.weft -i a.npy b.npy", "'b.npy' is left over"),
        ("run u.npy", "PROG -i u.npy"),
        ("run p.weft -o a -o b", "two paths"),
        ("run p.weft -o -", "standard output"),
        ("run p.weft --threads 100000", "100000"),
        ("emit p.weft -o out --target gpu", "cuda|mosaic"),
        ("import m.onnx -o folder/", "-o FILE.weft"),
        ("explain p.weft --json --dot", "one of"),
    ],
)
def test_bad_usage_has_status_two(weft, words, cause):
    weft.program(*HEAT)
    done = weft(*words.split(), status=2)
    assert cause in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("name", ["run", "check", "print", "explain", "time"])
def test_a_bad_program_is_reported_with_its_position_and_line(weft, name):
    program = weft.program("input a: f32", "input b: f64", "output c = a + b")
    first, line, caret = weft(name, program, status=1).stderr.splitlines()
    assert re.match(r"p\.weft:3:\d+: .*f32.*f64", first)
    assert (line.strip(), caret.strip()) == ("output c = a + b", "^")
    assert "gone.weft: cannot read" in weft(name, "gone.weft", status=1).stderr


@pytest.mark.parametrize("line", ["", "output = 1"])
def test_a_program_without_results_is_not_run(weft, line):
    assert "no output and no state" in weft.refusal(weft.program(line))


def test_check_prints_the_signature(weft):
    lines = weft("check", weft.program(*HEAT)).stdout.splitlines()
    assert lines == [*HEAT[:4], "output top: f64[W]"]
    assert "output top: f64[W]  # f64[48]" in weft("check", "p.weft", *SIZES).stdout


def test_a_printed_program_gives_the_same_results(weft):
    Path("again.weft").write_text(weft("print", weft.program(*HEAT)).stdout)
    first, again = (weft.results(p, *SIZES, "--random", 3) for p in ("p.weft", "again.weft"))
    np.testing.assert_equal(again, first)


def test_run_prints_small_results_whole_and_large_ones_abridged(weft):
    program = weft.program(
        "output a = f32([[0.1, 2], [nan, -inf]])",
        "output b = arange(1000)",
        "output c = f16(0.333)",
        "output d = arange(2) > 0",
        "output e = arange(0)",
    )
    assert weft("run", program).stdout.splitlines() == [
        "a: f32[2, 2] =",
        "[[0.1, 2],",
        " [nan, -inf]]",
        "b: i64[1000] = [0, 1, 2, ..., 997, 998, 999]",
        "c: f16 = 0.33301",
        "d: bool[2] = [False, True]",
        "e: i64[0] = []",
    ]


def test_explain_needs_only_sizes_or_arrays(weft):
    program = weft.program(*HEAT)
    np.save("u.npy", np.zeros((32, 48)))
    plan = json.loads(weft("explain", program, *SIZES, "--json").stdout)
    assert plan == json.loads(weft("explain", program, "-i", "u=u.npy", "--json").stdout)
    unfused = json.loads(weft("explain", program, *SIZES, "--json", "--no-fuse").stdout)
    assert 1 <= plan["kernels"] < unfused["kernels"]
    assert unfused["workspace_bytes"] >= 32 * 48 * 8
    assert weft("explain", program, *SIZES, "--dot").stdout.startswith("digraph")
    assert "--dim H=64 --dim W=64" in weft("explain", program).stderr


def test_engine_options_reach_the_library(weft):
    options = "--engine", "simd", "--isa", "generic", "--threads", 3, "--no-blockify"
    plan = json.loads(weft("explain", weft.program(*HEAT), *SIZES, *options, "--json").stdout)
    assert (plan["engine"], plan["isa"], plan["threads"]) == ("simd", "generic", 3)


def test_time_reports_compilation_the_run_and_a_profile(weft):
    times = json.loads(weft("time", weft.program(*HEAT), *SIZES, "--random", 0, "--json").stdout)
    assert times["compile_ms"] >= times["plan_ms"] > 0
    assert 0 < times["run_ms"] <= times["median_ms"]
    assert times["profile"]["steps"] == times["calls_per_batch"]
    assert times["profile"]["groups"]


def test_time_keeps_a_program_within_the_steps_that_it_can_take(weft):
    program = weft.program("state i: i64", "update i = i + 1", "output y = take(arange(3), i)")
    assert re.search(r"^run .* batches of [123];", weft("time", program).stdout, re.MULTILINE)


def test_a_long_run_shows_progress_on_a_terminal(weft):
    program = weft.program("state n: i64", "update n = n + 1")
    ours, theirs = pty.openpty()
    with weft.start("run", program, "--steps", 10**15, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"left" not in shown and select.select([ours], [], [], 60)[0]:
            shown += os.read(ours, 1000)
        process.kill()
    os.close(ours)
    assert re.search(rb"\rrunning \[-+\] \d+/1000000000000000, \d+ h left", shown)
