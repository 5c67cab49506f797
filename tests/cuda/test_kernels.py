"""Each kind of kernel, at the sizes and on the data that take its less usual paths."""

import numpy as np
import pytest
from cuda_emulation import ASCENDING, ORDERS, Emulator, check_bits
from cuda_samples import (
    FAULT,
    OUT_OF_RANGE,
    ROOT,
    ROW_PROGRAMS,
    Step,
    emit,
    explain,
    sample_of,
    write_program,
)
from oracle.language import DTYPES


class Trials:
    def __init__(self, folder):
        self.folder, self.all = folder, []

    def add(self, text, *plans, given=None):
        """Returns the summaries of the first plan's launches."""
        path = write_program(text, self.folder)
        sample = sample_of(path, self.folder, given=given)
        plans = plans or [{}]
        self.all += [(emit(path, {}, self.folder, **plan), sample, ORDERS) for plan in plans]
        return [launch["summary"] for launch in explain(path, {}, **plans[0])["launches"]]

    def check(self):
        check_bits(self.all, self.folder)


@pytest.fixture
def trials(tmp_path):
    return Trials(tmp_path)


def test_contractions(trials):
    tiles = [{"tile": tile} for tile in (1, 2, 8)]
    (summary,) = trials.add(
        "input a: f32[37, 530]\ninput b: f32[530, 131]\ninput c: f32[131]\n"
        "output y = tanh(a @ b + c)",
        *tiles,
    )
    assert "with its epilogue" in summary
    trials.add(
        "input a: f64[3, 20, 5, 60]\ninput b: f64[9, 60, 3, 5]\n"
        'output y = einsum("hikl,jlhk->jhi", a, b[::-1])\noutput z = y * 2',
        {},
        {"tile": 4, "wide": 1},
    )
    trials.add("input a: bf16[2, 300]\ninput b: bf16[300, 150]\noutput y = a @ b", *tiles)
    trials.add("input a: i64[150, 9]\ninput b: i64[9, 2]\noutput y = (a << 40) @ b", *tiles)
    # Each product underflows to -0, which the padding of a tile must not turn into +0.
    trials.add(
        "input a: f32[9, 17]\ninput b: f32[17, 9]\noutput y = a @ b",
        given={"a": np.full((9, 17), -1e-30, np.float32), "b": np.full((17, 9), 1e-30, np.float32)},
    )
    for a in ("i8", "u8"):
        for b in ("i8", "u8"):
            text = f"input a: {a}[19, 70]\ninput b: {b}[70, 21]\noutput y = i32(a) @ i32(b)"
            assert "dp4a" in trials.add(text, {"tile": 2})[0]
    trials.check()


def test_stencils_in_packs(trials):
    for dtype, shape in (("f32", "5, 64"), ("f64", "5, 7"), ("u8", "3, 48"), ("f16", "1, 101")):
        trials.add(
            f"input x: {dtype}[{shape}]\n"
            "output y = roll(x, 1, 1) + shift(x, -3, 1) + shift(roll(x, -17, 1), 1, 0)\n"
            "output w = x + x[:, ::-1]\n"
            "output z = cumsum(x, 0, reverse=True)[:, 1:]",
            {"pack": 2},
            {"pack": 16},
        )
    trials.add(
        "input x: f32[70, 12]\noutput y = sum(cumsum(x, 0), 0)\noutput z = prod(x, 0)", {"pack": 4}
    )
    trials.check()


def test_rows_of_every_length(trials):
    softmax = "output y = softmax(x) * sum(x, -1, keepdims=True)"
    trials.add(
        f"input x: f32[3, 5, 11]\n{softmax}", {}, {"pack": 4}, {"lanes": 32, "pack": 2, "rows": 3}
    )
    trials.add(
        f"input x: f64[5, 2100]\n{softmax}", {"lanes": 16, "pack": 2}, {"warps": 5, "wide": 1}
    )
    trials.add(
        "input x: i8[3, 1200]\noutput y = argmax(x, 1)\noutput z = any(x > 126, 1)", {"pack": 16}
    )
    # What fits neither registers nor shared memory, and more leaves than the tape unrolls.
    assert len(trials.add(f"input x: f32[2, 13000]\n{softmax}", {"warps": 2}, {})) == 1
    assert len(trials.add(f"input x: f32[2, 40000]\n{softmax}", {}, {"split": 0})) > 1
    # Values of a row that other threads computed.
    summaries = trials.add(
        "input x: f32[5, 300]\ninput i: i32[5, 300] in [0, 299]\n"
        "e = exp(x - max(x, 1, keepdims=True))\n"
        "output y = (take_along_axis(e, i, 1) + roll(e, 1, 1)) / sum(e, 1, keepdims=True)",
        {},
        {"pack": 4},
    )
    assert len(summaries) == 2  # with the check of i
    trials.check()


def test_more_folds_than_a_thread_has_registers(trials):
    def total(count, axis):
        return "output y = " + " + ".join(f"sum(x + {i}, {axis})" for i in range(count))

    (summary,) = trials.add(f"input x: f64[3, 40]\n{total(70, 1)}")
    assert "in 4 passes" in summary
    # The last kernel reads more buffers than it has arguments.
    trials.add(f"input x: f32[33, 2]\n{total(270, 0)}")
    assert "whole_workspace" in trials.all[-1][0].source
    trials.check()


def test_a_roll_of_a_roll_reads_both_ends_of_a_long_axis(trials):
    trials.add(
        "input x: f32[51, 60]\nf = exp(x) * roll(x, -1, 0)\ng = f + roll(f, -1, 1)\n"
        "output y = g - roll(g, 1, 1) + roll(g, 1, 0)",
        {},
        {"pack": 4},
    )
    trials.check()


@pytest.mark.parametrize("order", ["sorted", "unsorted"])
def test_scatters_keep_their_order(order, trials):
    ids = np.random.default_rng(1).integers(-20, 20, 900).astype(np.int32)
    given = {"ids": np.sort(ids % 20) if order == "sorted" else ids}
    for dtype in ("f32", "f16", "i16", "i64"):
        trials.add(
            f"input x: {dtype}[900, 3]\ninput ids: i32[900]\nstate t: {dtype}[20, 3]\n"
            "output sums = segment_sum(x, ids, 20)\noutput copy = put(sums, ids, x)\n"
            "update t = put(t, ids, x)",
            {},
            {"lists": 0},
            given=given,
        )
    trials.check()


def test_a_fault_leaves_the_states_as_they_were(tmp_path):
    path = write_program(
        "input place: i32[3] in [-9, 9]\ninput row: f32[5]\nparam pick: i32 in [0, 4]\n"
        "state table: f32[4, 5]\nstate count: i32 in [0, 2]\n"
        "update table = put(put(table, place, row), place[0], -row)\nupdate count = count + 1\n"
        "output y = take(row, pick)",
        tmp_path,
    )
    valid = {"place": np.int32([1, 3, 1]), "pick": np.int32(4), "count": np.int32(0)}
    sample = sample_of(path, tmp_path, given=valid)
    emitted = emit(path, {}, tmp_path)
    assert [each["name"] for each in emitted.manifest["buffers"] if each.get("in_place")] == [
        "table"
    ]
    with Emulator([emitted], tmp_path) as emulator:
        assert not emulator.failure(emitted, sample, ASCENDING)
        good = sample.given
        for name, value, status in [
            ("place", [1, 4, 1], FAULT),
            ("count", 2, FAULT),
            ("place", [1, 10**9, 1], OUT_OF_RANGE),
            ("pick", 10**9, OUT_OF_RANGE),
            ("count", -1, OUT_OF_RANGE),
        ]:
            sample.given = good | {name: np.int32(value).tobytes()}
            sample.steps = [
                Step({("state", s): sample.given[s] for s in ("table", "count")}, status)
            ]
            for order in ORDERS:
                assert not emulator.failure(emitted, sample, order), (name, value)


def test_a_band_keeps_attention_linear(tmp_path):
    path = ROOT / "bench/workloads/banded_attention.weft"
    short, long = (explain(path, {"T": length})["workspace_bytes"] for length in (4096, 8192))
    assert long < 2.1 * short


def test_fast_results_are_close_but_not_the_same(tmp_path):
    samples = [sample_of(path, tmp_path, {"R": 5, "C": 1537}) for path in ROW_PROGRAMS]
    samples.append(sample_of(ROOT / "bench/workloads/mlp.weft", tmp_path, {"C": 300}))
    programs = [emit(each.path, each.dims, tmp_path, "--fast", pack=4) for each in samples]
    same = []
    with Emulator(programs, tmp_path) as emulator:
        for emitted, sample in zip(programs, samples, strict=True):
            _, arrays = next(emulator.steps(emitted, sample.given, ASCENDING))
            ((key, data),) = sample.steps[0].arrays.items()
            got, want = arrays[key], np.frombuffer(data, arrays[key].dtype)
            same.append(got.tobytes() == data)
            # A few ulps of the largest result, or one where the result is stored narrow.
            error = 2**-7 if got.dtype == DTYPES["bf16"] else 2**-19
            got, want = got.astype(float), want.astype(float)
            assert np.abs(got - want).max() <= error * np.abs(want).max(), emitted.label
    assert not all(same)
