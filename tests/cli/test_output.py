"""A command that fails leaves no partial output, and harms no earlier file."""

import resource
import signal
import time
from pathlib import Path

import pytest

TARGETS = ["out", "out.npz", "out.safetensors"]


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def program(weft):
    return weft.program("dim N", "input k: u8", "output a = k", "output b = broadcast_to(k, [N])")


@pytest.mark.parametrize("target", [*TARGETS, "new/folder"])
def test_a_write_that_runs_out_of_room_changes_nothing(weft, program, target):
    for earlier in TARGETS:
        weft("run", program, "-i", "k=1", "--dim", "N=3", "-o", earlier)
    before = snapshot()
    words = "run", program, "-i", "k=2", "--dim", "N=100000", "-o", target
    done = weft(*words, status=1, limits={resource.RLIMIT_FSIZE: 4096})
    assert target in done.stderr and "cannot write" in done.stderr
    assert snapshot() == before


def test_a_folder_in_the_way_of_one_file_stops_them_all(weft, program):
    Path("out/b.npy").mkdir(parents=True)
    before = snapshot()
    done = weft("run", program, "-i", "k=1", "--dim", "N=3", "-o", "out", status=1)
    assert "out/b.npy" in done.stderr
    assert snapshot() == before


@pytest.mark.parametrize(
    ("target", "cause"),
    [("p.weft/out", "not a folder"), ("y.npy", "one array"), ("y.csv", ".csv is never written")],
)
def test_a_target_that_cannot_work_is_refused_before_the_run(weft, program, target, cause):
    words = "run", program, "-i", "k=1", "--dim", "N=3", "--steps", 10**15, "-o", target
    assert cause in weft(*words, status=1).stderr


def test_an_ending_in_either_case_names_a_file_and_all_else_a_folder(weft, program):
    for target in ("OUT.NPZ", "run.1", "y.csv/", "y.csv"):
        weft("run", program, "-i", "k=1", "--dim", "N=3", "-o", target)
    assert Path("OUT.NPZ").read_bytes().startswith(b"PK")
    assert Path("run.1/a.npy").exists() and Path("y.csv/a.npy").exists()


def test_a_failed_run_names_its_step_and_writes_nothing(weft):
    program = weft.program("state i: i64", "update i = i + 1", "output y = take(arange(3), i)")
    message = weft.refusal(program, "--steps", 9)
    assert message.startswith("p.weft:3:")
    assert "step 4 of 9" in message


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_the_write_changes_nothing(weft, program, number):
    weft("run", program, "-i", "k=1", "--dim", "N=3", "-o", "out")
    before = snapshot()
    words = "run", program, "-i", "k=2", "--dim", f"N={1 << 28}", "-o", "out"
    # A shell starts background jobs with SIGINT ignored, and the command would respect that.
    with weft.start(*words, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        while process.poll() is None and not any(Path("out").glob(".weft-*")):
            time.sleep(0.001)
        process.send_signal(number)
    assert process.returncode == -number
    assert snapshot() == before


def test_a_full_standard_output_is_a_failure(weft, program):
    with open("/dev/full", "w") as full:
        assert "standard output" in weft("check", program, stdout=full, status=1).stderr
