import pytest
from rich.cells import cell_len

from leastline.messages import text


def test_columns_line_up_with_wide_and_combining_characters():
    lines = text.aligned([["傾き", "x̄"], ["slope", "１２"], ["ｶﾅ", "3"]])
    assert set(map(cell_len, lines)) == {11}


def test_nothing_printable_can_steer_a_terminal():
    assert text.printable("a\x1b[31m\u202eb\r\nc") == r"a\x1b[31m\u202eb c"


def test_lines_break_between_words_and_never_before_closing_punctuation():
    assert text.wrapped("the least squares line", 10) == ["the least", "squares", "line"]
    assert text.wrapped("傾きと切片、残差（ε）です。", 10) == [
        "傾きと切",
        "片、残差",
        "（ε）で",
        "す。",
    ]


@pytest.mark.parametrize(
    ("header", "parts"),
    [("電圧 V [V]", ("電圧 V", "V")), ("電流（mA）", ("電流", "mA")), ("(x)", ("(x)", None))],
)
def test_a_header_gives_its_unit(header, parts):
    assert text.split_unit(header) == parts


@pytest.mark.parametrize(
    "header",
    [
        *("sin(r)", "ln(k)", "ln (k)", "LN(k)", "ln[A]", "ｌｎ（ｋ）", "log10(p)", "log₁₀(p)"),
        *("n sin(i)", "sin²(θ)", "-log(T)", "exp(t)", "√(L)", "1/[S]", "1/(T+273)", "x^(2)"),
        *("f(x)", "V(t)", "avg(price)", "1 - (a)"),
    ],
)
def test_an_operand_is_no_unit(header):
    assert text.split_unit(header) == (header, None)


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        *(("t(s)", "s"), ("V(V)", "V"), ("1/T [1/K]", "1/K"), ("resin (g)", "g"), ("m (t)", "t")),
        *(("Abs(AU)", "AU"), ("Exp (s)", "s"), ("max (°C)", "°C"), ("Na+ (mM)", "mM")),
        *(("Cl- (mM)", "mM"), ("cost ($)", "$"), ("analog(V)", "V"), ("CO2(t)", "t")),
    ],
)
def test_what_only_resembles_a_formula_keeps_its_unit(header, unit):
    assert text.split_unit(header)[1] == unit
