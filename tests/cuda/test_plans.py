"""What the planner chooses, refuses and reports."""

import re

import pytest
from cuda_samples import (
    ROOT,
    ROW_PROGRAMS,
    ROW_SHAPES,
    emit,
    explain,
    target_words,
    weft,
    write_program,
)

SOFTMAX = ROOT / "tests/cuda/programs/softmax.weft"
SUM = ROOT / "tests/cuda/programs/sum.weft"


def only_launch(path, rows, columns, /, **options):
    (launch,) = explain(path, {"R": rows, "C": columns}, **options)["launches"]
    return launch


def chosen(*arguments, **options):
    return only_launch(*arguments, **options)["candidates"][0]


@pytest.mark.parametrize("path", ROW_PROGRAMS, ids=lambda path: path.stem)
def test_a_row_program_is_one_kernel_with_no_workspace(path):
    for rows, columns in [*ROW_SHAPES, (4096, 1024), (100000, 16), (1024, 8192)]:
        plan = explain(path, {"R": rows, "C": columns})
        assert (plan["kernels"], plan["workspace_bytes"]) == (1, 0), (rows, columns)


def test_rows_that_share_a_mask_are_one_kernel(tmp_path):
    text = "input x: f32[4, 99, 99]\nt = arange(99)\n"
    text += "output y = softmax(where(t[:, None] // 3 >= t // 5, x, -inf))"
    plan = explain(write_program(text, tmp_path), {})
    assert [launch["kind"] for launch in plan["launches"]].count("rows") == 1
    assert plan["workspace_bytes"] < 99 * 99 * 4


def test_the_cheapest_legal_candidate_wins():
    for arch in ("sm_80", "sm_86", "sm_89", "sm_90"):
        candidates = only_launch(SOFTMAX, 4096, 8192, arch=arch)["candidates"]
        legal = [each for each in candidates if "rejected" not in each]
        assert candidates[0]["cycles"] == min(each["cycles"] for each in legal)
        for each in legal:
            threads = each["options"]["warps"] * each["options"]["lanes"] * each["options"]["rows"]
            assert threads <= 1024 and threads * each["registers"] <= 65536
            assert each["shared"] <= 48 << 10
        reasons = " ".join(each.get("rejected", "") for each in candidates)
        assert all(limit in reasons for limit in ("threads", "shared memory", "registers"))


def test_plans_follow_the_shape():
    assert chosen(SOFTMAX, 3, 8192)["options"]["warps"] == 8
    short = chosen(SOFTMAX, 100000, 32)["options"]
    assert short["lanes"] < 32 and short["rows"] * short["lanes"] > 32
    assert chosen(SOFTMAX, 4096, 1024)["stripes"] == 2
    for path in ROW_PROGRAMS:
        assert chosen(path, 65536, 256)["vector_bytes"] == 16, path


def test_a_few_very_long_rows_are_split_over_blocks():
    first, second = explain(SUM, {"R": 2, "C": 1000000})["launches"]
    assert first["candidates"][0]["options"]["split"] == 1 and first["grid"] >= 108
    assert second["kind"] == "rows"
    assert only_launch(SUM, 2, 1000000, split=0)["grid"] <= 2


def test_many_folds_or_results_do_not_overfill_a_kernel(tmp_path):
    text = "input x: f32[1000]\noutput y = " + " + ".join(f"sum(x + {i})" for i in range(300))
    (launch,) = explain(write_program(text, tmp_path), {})["launches"]
    assert launch["candidates"][0]["registers"] <= 255
    text = "input x: f32[1000]\n" + "".join(f"output y{i} = x + {i}\n" for i in range(300))
    assert explain(write_program(text, tmp_path), {})["kernels"] == 3


def test_any_choice_can_be_forced():
    options = {"warps": 3, "lanes": 32, "rows": 5, "pack": 1, "unroll": 2, "split": 0}
    launch = only_launch(SUM, 37, 5000, **options)
    assert [each["options"] for each in launch["candidates"]] == [options]
    assert (launch["grid"], launch["block"]) == (8, 480)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"warps": 8, "rows": 8}, "2048 threads, over 1024"),
        ({"pack": 8}, "packs of at most 4"),
        ({"pack": 3}, "pack needs a power of two"),
        ({"lanes": 8, "pack": 4, "rows": 3}, "not whole warps"),
        ({"arch": "sm_35"}, "one of sm_80"),
        ({"wraps": 2}, 'no option "wraps"'),
        ({"name": "a;b"}, "name needs a letter"),
        ({"name": "../a"}, "name needs a letter"),
        ({"name": "9"}, "name needs a letter"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, message, tmp_path):
    with pytest.raises(AssertionError, match=message):
        emit(SOFTMAX, {"R": 64, "C": 8192}, tmp_path, **options)
    assert not list(tmp_path.iterdir())


def test_the_text_shows_every_candidate_and_why_one_won():
    dims = {"R": 128, "C": 1024}
    text = weft("explain", SOFTMAX, *target_words(dims, {}))
    launch = only_launch(SOFTMAX, 128, 1024)
    assert len(re.findall(r"^(?: +\d+){6}", text, re.M)) == len(launch["candidates"])
    assert f"why: {launch['why']}" in text and "not been calibrated" in text


@pytest.mark.parametrize(
    ("statements", "narrow", "wide"),
    [
        ("input x: f32[N, 1024]\noutput y = softmax(x)", 2**20, 2**21),
        ("input x: u8[N]\noutput y = roll(x, 1, 0)", 2**29, 2**31),
        ("input x: u8[N]\ninput i: i64[4]\noutput y = take(x, i)", 2**30, 2**31),
        ("input x: f32[N, 8]\noutput y = x @ transpose(x)", 2**15, 2**16),
        ("input x: i64[N, 2]\noutput y = x + arange(N)[:, None] * 4096", 2**10, 2**30),
    ],
    ids=["rows", "stencil", "gather", "contraction", "iota"],
)
def test_indices_have_64_bits_only_where_sizes_need_them(statements, narrow, wide, tmp_path):
    path = write_program(f"dim N\n{statements}", tmp_path)
    for size, bits in ((narrow, 32), (wide, 64)):
        assert max(each["index_bits"] for each in explain(path, {"N": size})["launches"]) == bits


def test_a_grid_that_is_too_large_is_refused(tmp_path):
    with pytest.raises(AssertionError, match="a CUDA grid has at most"):
        explain(write_program("input x: u8[35184372088832]\noutput y = x + 1", tmp_path), {})
