"""-i, --dim, --cast and --random."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from oracle.language import DTYPES

SCALE = ("dim N", "input x: f32[N]", "param k: f32", "state s: f32[N]", "output y = k * x + s")


@pytest.mark.parametrize(
    ("dtype", "text", "value"),
    [
        ("f64", "0.1", 0.1),
        ("f32", "-1E3", -1000),
        ("f32", "2", 2),
        ("f16", ".1", 0.1),
        ("f32", "-inf", -np.inf),
        ("i64", "9_007_199_254_740_993", 2**53 + 1),
        ("i8", "-128", -128),
        ("i8", "-0x8_0", -128),
        ("f32", "0b101", 5),
        ("bool", "True", True),
    ],
)
def test_a_number_takes_the_declared_dtype(weft, dtype, text, value):
    y = weft.results(weft.identity(dtype, ()), "-i", f"x={text}")["y"]
    assert_array_equal(y, np.array(value, DTYPES[dtype]), strict=True)


@pytest.mark.parametrize(("dtype", "text"), [("i32", "0.5"), ("u8", "256"), ("bool", "2")])
def test_a_number_that_the_dtype_cannot_hold_is_refused(weft, dtype, text):
    message = weft.refusal(weft.identity(dtype, ()), "-i", f"x={text}")
    assert f"x={text}: input x: {dtype} needs" in message


def test_a_number_fills_an_array(weft):
    results = weft.results(weft.program(*SCALE), "--dim", "N=3", "-i", "x=2", "-i", "k=4", "-is=1")
    assert results["y"].tolist() == [9, 9, 9]


def test_a_name_overrides_a_container_in_either_order(weft):
    np.savez("in.npz", x=np.float32([1, 2]), k=np.float32(2))
    program = weft.program(*SCALE)
    assert weft.results(program, "-i", "in.npz", "-i", "k=3")["y"].tolist() == [3, 6]
    assert weft.results("-i", "k=3", "-i", "in.npz", program)["y"].tolist() == [3, 6]
    assert "twice" in weft.refusal(program, "-i", "k=3", "-i", "k=4", status=2)


@pytest.mark.parametrize("out", ["out", "out.npz", "out.safetensors"])
def test_results_start_the_next_run_in_place(weft, out):
    program = weft.program("state n: i32", "update n = n + 1", "output before = n")
    weft("run", program, "--steps", 3, "-o", out)
    assert weft("run", program, "-i", out, "--steps", 2, "-o", out).stderr == ""
    assert weft.results(program, "-i", out) == {"before": 5, "n": 6}


def test_a_name_takes_its_own_array_or_the_only_one(weft):
    program = weft.identity("i64", ())
    np.savez("one.npz", 1)
    np.savez("two.npz", a=0, x=2)
    np.savez("neither.npz", a=0, b=0)
    Path("folder").mkdir()
    np.save("folder/x.npy", 3)
    for value, source in enumerate(["one.npz", "two.npz", "folder"], 1):
        assert weft.results(program, "-i", f"x={source}") == {"y": value}
    assert "'a' and 1 more, but no array named 'x'" in weft.refusal(program, "-i", "x=neither.npz")


def test_a_dash_is_standard_input(weft):
    program = weft.identity("i64", ())
    assert weft("run", "-", "-i", "x=1", input=Path(program).read_text()).stdout == "y: i64 = 1\n"
    np.savez("in.npz", x=2)
    for word in ("-", "x=-"):
        with open("in.npz", "rb") as file:
            assert weft("run", program, "-i", word, stdin=file).stdout == "y: i64 = 2\n"


def test_what_is_missing_or_unknown_is_named(weft):
    program = weft.program(*SCALE)
    message = weft.refusal(program)
    assert "input x: f32[N]" in message and "param k: f32" in message
    assert "'z'; the program takes k, s, x" in weft.refusal(program, "-i", "z=1")
    assert "gone.npz: cannot read" in weft.refusal(program, "-i", "gone.npz")
    assert "'0,5' is not a number" in weft.refusal(program, "-i", "k=0,5")
    assert "--dim N=" in weft.refusal(program, "-i", "x=1", "-i", "k=1")


def test_sizes_must_agree(weft):
    np.savez("in.npz", x=np.zeros(17, "f4"), k=np.float32(1))
    np.save("s.npy", np.zeros(19, "f4"))
    given = weft.program(*SCALE), "-i", "in.npz"
    assert weft.results(*given, "--dim", "N=17")["y"].shape == (17,)
    for clash in (["--dim", "N=19"], ["-i", "s=s.npy"]):
        message = weft.refusal(*given, *clash)
        assert "17" in message and "19" in message


def test_another_dtype_is_refused_with_both_named(weft):
    np.save("x.npy", np.zeros(2))
    message = weft.refusal(weft.identity("f32", (2,)), "-i", "x=x.npy")
    assert all(word in message for word in ("x.npy", "f64[2]", "f32[2]", "--cast"))


@pytest.mark.parametrize(
    ("given", "dtype"),
    [
        (np.float64([0.1, -2]), "f32"),
        (np.int64([-7, 2**31 - 1]), "i32"),
        (np.uint16([0, 65535]), "f32"),
        (np.uint32([1, 2**32 - 1]), "i64"),
        (np.uint64([1, 2**63 - 1]), "i64"),
        (np.array([True, False]), "f16"),
    ],
)
def test_cast_converts(weft, given, dtype):
    np.save("x.npy", given)
    y = weft.results(weft.identity(dtype, (2,)), "-i", "x=x.npy", "--cast")["y"]
    assert_array_equal(y, given.astype(DTYPES[dtype]), strict=True)


@pytest.mark.parametrize("given", [np.int64(2**31), np.uint64(2**64 - 1)])
def test_cast_does_not_wrap(weft, given):
    np.save("x.npy", given)
    message = weft.refusal(weft.identity("i32", ()), "-i", "x=x.npy", "--cast")
    assert f"{given} does not fit in i32" in message


def test_random_data_follows_the_seed_and_the_declarations(weft):
    floats = ["f16", "bf16", "f32", "f64"]
    program = weft.program(
        "dim N, C",
        *(f"input a_{d}: {d}[N]\noutput {d}_out = f64(a_{d})" for d in floats),
        "param ranged: i32[N] in [-3, 2]",
        "input index: i64[N]",
        "state table: f32[C]",
        "output r = ranged",
        "output picked = take(table, index)",
    )
    first, again, other = (
        weft.results(program, "--dim", "N=1000,C=5", "--random", seed) for seed in (1, 1, 2)
    )
    for name, array in first.items():
        assert_array_equal(array, again[name])
        assert not np.array_equal(array, other[name])
    for x in (first[f"{d}_out"] for d in floats):
        assert x.min() > 0 and x.max() <= 1 and abs(x.mean() - 0.5) < 0.05
    assert set(first["r"]) == set(range(-3, 3))
    assert set(first["picked"]) == set(first["table"])


def test_random_leaves_what_was_given_and_says_what_sizes_it_assumes(weft):
    done = weft("run", weft.program(*SCALE), "--random", 0, "-i", "s=7", "-i", "k=0", "-o", "out")
    assert "--dim N=64" in done.stderr
    assert np.load("out/y.npy").tolist() == [7] * 64
