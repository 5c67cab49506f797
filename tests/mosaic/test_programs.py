"""What the emitter writes, at ragged sizes, against the reference evaluator."""

import json
import re
import subprocess
from pathlib import Path

import jax
import jax.extend
import numpy as np
import pytest
from oracle.program import Program
from tpu.modules import walk
from tpu.programs import Refused, budget, check, emit

ROOT = Path(__file__).parents[2]
WORKLOADS = ROOT / "bench/workloads"

# Each with sizes and a budget of VMEM, in KiB, at which its tiles are ragged.
TILED = {
    "gray_scott": ({"H": 37, "W": 300}, 400),
    "heat3d": ({"Z": 5, "Y": 19, "X": 200}, 200),
    "tridiagonal": ({"K": 21, "N": 203}, 120),
    "softmax": ({"R": 19, "C": 1031}, 600),
    "layer_norm": ({"R": 19, "C": 77}, 100),
    "nbody": ({"N": 203}, 300),
    "mlp": ({"R": 13, "C": 150, "F": 300}, 500),
    "decode_step": ({"L": 70, "V": 50}, 1500),
    "banded_attention": ({"T": 150}, 4000),
    "encoder": ({"T": 211}, 3000),
}


def write(folder, text):
    path = folder / "program.weft"
    path.write_text(re.sub(r"^ {4}", "", text, flags=re.M))
    return path


def in_f32(name, folder):
    path = folder / f"{name}.weft"
    path.write_text((WORKLOADS / path.name).read_text().replace("f64", "f32"))
    return path


def grids(program):
    return [each["grid"] for each in program.manifest["kernels"]]


def around_kernels(program):
    """The operations that XLA is left with, other than those that move nothing."""
    free = {"custom_call", "constant", "reshape", "return"}
    return {op.name.split(".")[1] for op in program.ops} - free


def at_full_size(command, name, folder, *words):
    path = in_f32(name, folder)
    return emit(command, path, folder, Program.load(path, "size").dims, *words)


@pytest.mark.parametrize("name", TILED)
def test_a_workload_matches_in_ragged_tiles(command, tmp_path, name):
    dims, kibibytes = TILED[name]
    program = check(command, in_f32(name, tmp_path), tmp_path, *budget(kibibytes), dims=dims)
    assert max(map(np.prod, grids(program))) > 1


@pytest.mark.parametrize(
    ("name", "most_kernels"),
    [
        *((name, 1) for name in "gray_scott heat3d softmax layer_norm nbody mlp".split()),
        ("tridiagonal", 2),
        ("banded_attention", 6),
        ("decode_step", 16),
        ("encoder", 26),
    ],
)
def test_a_workload_fuses_at_full_size_on_the_smallest_chip(command, tmp_path, name, most_kernels):
    program = at_full_size(command, name, tmp_path, "--set", "chip=v4")
    assert len(program.calls) <= most_kernels
    assert all(each["vmem_bytes"] <= 12 << 20 for each in program.manifest["kernels"])
    if name in ("gray_scott", "heat3d", "softmax", "layer_norm", "mlp", "tridiagonal"):
        assert around_kernels(program) == set()


def test_a_cache_is_written_in_place_and_rows_come_by_prefetch(command, tmp_path):
    program = at_full_size(command, "decode_step", tmp_path)
    kernels = program.manifest["kernels"]
    assert [each["results"][0]["shape"] for each in kernels if each["aliases"]] == [
        [4096, 8, 64]
    ] * 2
    functions = [f for kernel in program.kernels.values() for f in kernel.values()]
    assert sum(f.attributes.get("scalar_prefetch", 0) for f in functions) == 3
    for op in program.ops:
        if op.name != "stablehlo.custom_call":
            assert all(np.prod(each.shape) < 4096 * 8 * 64 for each in op.types), op.name


@pytest.mark.parametrize(
    ("a", "b", "result", "operands", "count"),
    [
        ("f32", "f32", "f32", "float32", 1),
        ("bf16", "bf16", "f32", "bfloat16", 1),
        ("i8", "i8", "i32", "int8", 1),
        ("u8", "i8", "i32", "int8", 2),
        ("i32", "i32", "i32", "int8", 10),
    ],
)
def test_a_matmul_accumulates_and_then_runs_its_epilogue(
    command, tmp_path, a, b, result, operands, count
):
    wide = "  # ~ integers(-2**31, 2**31)" if a == "i32" else ""
    text = f"""
    input a: {a}[70, 700]{wide}
    param b: {b}[700, 100]{wide}
    param bias: {result}[100]
    output y = maximum({result}(a) @ {result}(b) + bias, 0)
    """
    program = check(command, write(tmp_path, text), tmp_path, *budget(600))
    (kernel,) = program.kernels.values()
    ops = list(walk(kernel.values()))
    types = {value: kind for op in ops for value, kind in zip(op.results, op.types, strict=True)}
    products = [types[op.operands[0]].dtype.name for op in ops if op.name == "tpu.matmul"]
    assert products == [operands] * count
    assert "arbitrary" in ops[0].attributes["dimension_semantics"][-1]


PROGRAMS = {
    "a fold over tiles": """
    input x: f32[3, 1000]
    output total = sqrt(sum(x * x, 1))
    output least = min(x + 2, 1)
    output product = prod(1 + x / 64, 1)
    output place = argmax(x, 1)
    """,
    "scans over tiles, both ways": """
    input x: f32[203, 5]
    input n: i8[300]
    output forward = cumsum(x, 0)
    output backward = cummax(x, 0, reverse=True)
    output last_axis = cumsum(n, 0, reverse=True)
    output folded = sum(cumprod(1 + x / 64, 0), 0)
    """,
    "halos wider than a tile, and corners": """
    input x: i16[50, 400]
    output y = roll(roll(x, 1, 0), -1, 1) + shift(x, 19, 0, 7) + shift(x, -200, 1)
    """,
    "a roll of a roll along a long axis": """
    input x: f32[51, 150]
    f = exp(x) * roll(x, -1, 0)
    output y = f - roll(f, 1, 0)
    """,
    "strides, reversals, windows and diagonals": """
    input x: f32[40, 300]
    output a = x[::-3, 5::2] * 2
    output b = sum(windows(x[:2], 40, 1, stride=7), 2)
    output c = einsum("ii->i", x[:, :40]) + 1
    output d = reshape(transpose(x), [100, 120]) + 1
    """,
    "products whose operands lack the last axes": """
    input p: f32[9, 20]
    input q: f32[20, 3]
    output y = p[:, :, None, None] * q[:, :, None] * p[0]
    output z = softmax(p[:, :, None] * p[0])
    """,
    "a pad wider than its array, and a mask of i64": """
    input x: f32[3, 5]
    input mask: i64[5]  # ~ choice([0, 1, 2**32])
    output y = pad(where(bool(mask), x, 0), [[7, 9], [40, 1]], mode="reflect")
    """,
    "constants of bf16": f"""
    input x: f32[120]
    output few = x[:3] * f32(bf16([-0.3, inf, 2e-9]))
    output many = bf16(x) * bf16({[i / 7 for i in range(120)]})
    """,
    "gathers": """
    input table: f32[21, 130]
    input narrow: bf16[21, 2, 70]
    input at: i64[9]  # ~ integers(-21, 21)
    input each: i32[21, 4] in [0, 129]
    output rows = take(table, at) + 1
    output slabs = take(narrow, at)
    output elements = take_along_axis(table, each, 1)
    output scanned = take(table[0], cumsum(each[:, 0] & 3, 0))
    """,
    "puts, the last write winning": """
    state table: f32[21, 130]
    state narrow: i8[70, 130]
    input at: i32[30]  # ~ integers(-21, 21)
    input rows: f32[30, 130]
    update table = put(table, at, rows)
    update narrow = put(narrow, at[0], i8(rows[0] * 100))
    """,
    "segment sums, and a put of rows that pass the budget": """
    input x: f32[300, 200]
    input ids: i64[300]  # ~ integers(-70, 70)
    input bytes: u8[300]
    state table: i16[3, 3000]
    output sums = segment_sum(x, ids, 70)
    output rounded = segment_sum(bf16(x[:, :3]), bytes & 7, 8)
    output wrapped = segment_sum(bytes, bytes, 256)
    update table = put(table, bytes[:5] & 1, i16(bytes[:5, None]))
    """,
    "a sweep that is more than elementwise": """
    input x: f32[6, 9]
    param w: f32[9, 9]
    def cell(h, row):
        return tanh(h @ w + row)
    output y = sweep(cell, [0], [x], 0, reverse=True)
    """,
    "empty arrays, booleans and a cond": """
    input x: f32[0, 4]
    input p: bool[5]
    output nothing = x + 1
    output zeros = sum(x, 0)
    output q = cond(any(p), ~p, p ^ bool([1, 0, 0, 1, 1]))
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_matches_in_small_tiles(command, tmp_path, name):
    check(command, write(tmp_path, PROGRAMS[name]), tmp_path, *budget(180))


def test_results_that_would_pass_the_budget_take_several_kernels(command, tmp_path):
    text = "input x: f32[5]\n" + "".join(f"output y{i} = x + {i}\n" for i in range(140))
    assert len(check(command, write(tmp_path, text), tmp_path, *budget(1100)).calls) == 2


@pytest.mark.parametrize("position", [69, -1, 70, -71, 2**32 + 5, -(2**40)])
def test_an_i64_index_is_saturated_and_a_fault_is_reported(command, tmp_path, position):
    text = """
    input x: f32[70]
    input position: i64
    output y = where(arange(70) <= position, x, take(x, position))
    """
    program = check(
        command, write(tmp_path, text), tmp_path, given={"position": np.int64(position)}
    )
    assert program(np.zeros(70, np.float32), np.int64(position))[-1] == (not -70 <= position < 70)


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("input x: f32[4]\n\noutput y = f32(f64(x) + 1)", [], r":3:\d+: a TPU has no f64"),
        ("input x: f16[4]\noutput y = x + 1", [], r":1:\d+: a TPU has no f16"),
        ("input x: i32[4]\noutput y = i64(x) * 3", [], r":2:\d+: a TPU has no i64.*-6442450944"),
        ("input x: i64[4]\noutput y = x + 1 < 3", [], r":1:\d+: a TPU has no i64"),
        ("input x: i8[4, 4]\noutput y = x @ x", ["--set", "chip=v4"], r":2:\d+: a v4 multiplies"),
        ("input x: f32[99, 999]\noutput y = x + 1", budget(4), r":2:\d+: the smallest tile.*4096"),
        ("input x: f32\noutput y = x", ["--set", "chip=v1"], "no chip.*v5e"),
        ("input x: f32\noutput y = x", ["--set", "arch=sm_90"], "no option.*chip, vmem, fast"),
    ],
)
def test_what_a_tpu_cannot_do_is_refused(command, tmp_path, text, words, message):
    with pytest.raises(Refused, match=message):
        emit(command, write(tmp_path, text), tmp_path, {}, *words)


def test_fast_lowers_the_precision_of_matmuls_and_explain_counts_kernels(command, tmp_path):
    def precisions(*words):
        forms = at_full_size(command, "mlp", tmp_path, *words).forms()
        return {"precision" in form for form in forms if form[0] == "tpu.matmul"}

    assert (precisions(), precisions("--fast")) == ({True}, {False})
    words = [*command, "explain", WORKLOADS / "softmax.weft", "--target", "mosaic", "--json"]
    words += ["--dim", "R=9", "--dim", "C=200"]
    fused, apart = (
        json.loads(subprocess.check_output(words + more)) for more in ([], ["--no-fuse"])
    )
    assert (fused["kernels"], fused["workspace_bytes"]) == (1, 0)
    assert apart["kernels"] > 1 and apart["workspace_bytes"] > 9 * 200 * 4


def test_xla_agrees_with_the_interpreter_on_the_operations_round_the_kernels(command, tmp_path):
    """Each is compiled for the CPU in the way that the manual gives for a whole module."""
    backend = jax.extend.backend.get_backend()
    options = jax.extend.backend.get_compile_options(num_replicas=1, num_partitions=1)
    text = f"""
    input x: f32[2, 300]
    input at: i32[2, 4] in [0, 299]
    output a = x[:, ::-3] * 2
    output b = sum(windows(pad(x, [[0, 0], [0, 1]])[:, 1:], 40, 1, stride=7), 2)
    output c = take_along_axis(x, at, 1)
    output d = stack([{", ".join(f"x[0] + {i}" for i in range(8))}], 1)
    output e = reshape(x, [20, 30]) + transpose(reshape(shift(x, 5, 1), [30, 20]))
    """
    program = check(command, write(tmp_path, text), tmp_path)
    lines = re.findall(
        r"^ *%[^=]* = (.*)", next(tmp_path.glob("*/stablehlo.mlir")).read_text(), re.M
    )
    tried = set()
    for op, line in zip(program.body.ops[:-1], lines, strict=True):
        found = re.fullmatch(r'"stablehlo.(\w+)"\((.+?)\).* : \((.*)\) -> (.*)', line)
        if not found or found[1] in tried:
            continue
        tried.add(found[1])
        operands = dict(zip(found[2].split(", "), op.operands, strict=True))
        types = dict(zip(found[2].split(", "), found[3].split(", "), strict=True))
        signature = f"({', '.join(f'{name}: {types[name]}' for name in types)}) -> {found[4]}"
        module = f"func.func @main{signature} {{ %y = {line}\n return %y : {found[4]} }}"
        executable = backend.compile_and_load(module, backend.devices()[:1], options)
        (got,) = executable.execute([jax.device_put(program.values[v]) for v in operands.values()])
        np.testing.assert_array_equal(got, program.values[op.results[0]], err_msg=line)
    assert tried >= {"gather", "slice", "reverse", "transpose", "clamp", "dynamic_update_slice"}
