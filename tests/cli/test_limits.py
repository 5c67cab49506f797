"""Past a limit the refusal is clear, and takes little memory and time. Below them, sizes work."""

import resource

import pytest

SMALL_MACHINE = {resource.RLIMIT_AS: 1 << 30, resource.RLIMIT_CPU: 20}
X = "input x: f32[3]\n"


def doubling(indent):
    levels = (f"def f{n + 1}(a): return f{n}(f{n}(a))" for n in range(60))
    return "".join(f"{indent}{line}\n" for line in ("def f0(a): return a * a", *levels))


PAST_LIMITS = {
    "doubling": (lambda: f"{X}{doubling('')}output y = f60(x)", "2000000 operations"),
    "doubling_within": (
        lambda: f"{X}def g(a):\n{doubling(' ')} return f60(a)\noutput y = g(x)",
        "2000000 operations",
    ),
    "long_line": (lambda: f"{X}output y = x" + "+x" * 20_000_000, "2000000 operations"),
    "many_lines": (lambda: X + "x=x*x\n" * 3_000_000, "2000000 operations"),
    "brackets": (lambda: "y = " + "(" * 100_000, "limit of 1000"),
    "source": (lambda: "#" * (65 << 20), "the limit is 67108864"),
    "overflow": (lambda: "input x: u8[1 << 32, 1 << 32, 4]", "281474976710656 elements"),
    "workspace": (
        lambda: "a = cumsum(arange(1 << 40), 0)\noutput y = sum(a[::-1] * a)",
        "the limit is 1099511627776",
    ),
    "memory": (lambda: "output y = arange(1 << 40)", "bytes for output y: i64[1099511627776]"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_past_a_limit_the_refusal_fits_a_small_machine(weft, name):
    text, cause = PAST_LIMITS[name]
    assert cause in weft.refusal(weft.program(text()), "--threads", 1, limits=SMALL_MACHINE)


def test_a_long_list_constant_fits_a_small_machine(weft):
    program = weft.program("output y = sum(i32([" + "[1,2]," * 2_500_000 + "]))")
    assert "7500000" in weft("run", program, "--threads", 1, limits=SMALL_MACHINE).stdout


def test_positions_past_two_to_the_31_are_counted(weft):
    count = 2**31 + 5
    program = weft.program("dim N", "output y = sum(arange(N))", "output z = arange(N)[-1]")
    results = weft.results(program, "--dim", f"N={count}")
    assert results == {"y": count * (count - 1) // 2, "z": count - 1}
