"""A reader with a calculator, who has only the printed text, gets every printed result."""

import re
from decimal import ROUND_DOWN, Context, Decimal, localcontext

import mpmath
import numpy as np
import pytest
from present.cases import CASES

import leastline as ll

YEARS = [2000, 2005, 2010, 2015, 2020, 2023], [12693, 12777, 12806, 12709, 12615, 12435]
RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
NUMBER = r"−?[\d.]+…?(?: × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
with mpmath.workdps(60):
    KEYS = {"D": Decimal, "root": Decimal.sqrt, "ln": Decimal.ln, "π": Decimal(str(mpmath.pi))}


def worked_lines(text):
    """The sides of each equation in the blocks that are marked with >."""
    for block in re.findall(r"(?m)^      > .*(?:\n {8}.*)*", text):
        for line in re.sub(r"\n +(?=[=+−>] )", " ", block[8:]).splitlines():
            yield line.strip().removesuffix(" > 0").split(" = ")


def keyed_in(side, **unknowns):
    """What a calculator shows, or None for a side that has other letters in it."""
    if not re.fullmatch(rf"(?:[\d.… +−×/()√π⁻⁰¹²³⁴⁵⁶⁷⁸⁹{''.join(unknowns)}]|·?ln)+", side):
        return None
    side = side.replace("…", "").replace("−", "-").replace("×", "*").replace("·", "*")
    side = re.sub(r"√([0-9.]+)", r"√(\1)", side)
    side = re.sub(r"(?<=[0-9)abπ²])(?=[(abπ])", "*", side)
    side = re.sub(r"[0-9.]+", r"D('\g<0>')", side).replace("√", "root")
    side = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"**({power[0].translate(RAISED)})", side)
    with localcontext(prec=200):
        return Context(150).plus(eval(side, KEYS | unknowns))


def replay(text, *, zero=Decimal("0.005")):
    """Checks each calculation, and counts them."""
    count = 0
    for *sides, last in worked_lines(text):
        if not re.fullmatch(NUMBER, last):
            continue
        printed, digits = keyed_in(last), len(re.sub(r"\D", "", last.split()[0]).lstrip("0"))
        for again in (value for value in map(keyed_in, sides) if value is not None):
            count += 1
            if "…" in last:
                assert Context(digits, ROUND_DOWN).plus(again) == printed, (sides, last)
            elif printed:
                assert Context(max(digits, 5)).plus(again) == printed, (sides, last)
            else:
                assert abs(again) < zero, sides
    return count


def random_fit(seed):
    rng = np.random.default_rng(seed)
    count, places = int(rng.integers(3, 9)), int(rng.integers(0, 4))
    x = np.round(rng.choice([-5, 20, 2000, 1e6]) + 1.37 * rng.permutation(12)[:count], places)
    scale = 10.0 ** rng.integers(-1, 3)
    noise = rng.normal(0, rng.choice([0.01, 1]), count)
    y = np.round(scale * (rng.normal(3) * (x - x[0]) + rng.normal(0, 9) + noise), places + 1)
    options = [
        {},
        {},
        {"weights": rng.integers(1, 5, count) / 3},
        {"sigma": 0.1 + rng.random(count).round(2)},
    ]
    return ll.fit(x, y, through_origin=seed % 5 == 0, **options[seed % 4])


@pytest.mark.parametrize("seed", range(40))
def test_every_printed_calculation_gives_its_printed_result(seed):
    fit = random_fit(seed)
    options = {"derive": ["4*pi^2/a", "b/a + ln(a^2)"], "guess": (0.7, 0), "digits": 1 + seed % 6}
    assert replay(str(ll.explain(fit, **options))) >= (15 if fit.through_origin else 40)
    assert replay(str(ll.explain(fit, short=True, lang="ja"))) >= (4 if fit.through_origin else 12)


@pytest.mark.parametrize("case", CASES)
def test_so_does_that_of_every_kind_of_fit(case):
    zero = Decimal("1e598") if case == "huge" else Decimal("0.005")  # Its terms are near 1e603.
    assert replay(str(ll.explain(CASES[case]())), zero=zero) >= 5


def test_with_years_as_x_the_checks_give_zero_on_twelve_digits():
    text = str(ll.explain(ll.fit(*YEARS)))
    assert replay(text) > 25
    (check,) = (sides[1] for sides in worked_lines(text) if sides[0] == "Σxε")
    assert max(len(number.replace(".", "")) for number in re.findall(r"[\d.]+", check)) <= 12


def test_a_decay_curve_is_worked_on_a_calculator_of_twelve_digits():
    fit = ll.fit(range(0, 60, 10), [4.98, 3.31, 2.26, 1.47, 1.01, 0.66], log="y")
    text = str(ll.explain(fit, short=True, derive=["-1/a", "exp(b)"]))
    assert max(len(each.replace(".", "").lstrip("0")) for each in re.findall(r"[\d.]+", text)) <= 12


def test_the_working_gives_every_digit_that_the_result_has():
    x, y = [1, 2, 3, 4, 6, 7], [1002.0011, 1004.0022, 1006.0009, 1008.0017, 1012.0013, 1014.0023]
    text = str(ll.explain(ll.fit(x, y), short=True, derive="k = 7*b", lang="en"))
    found = {sides[0]: float(keyed_in(sides[-1])) for sides in worked_lines(text)}
    slope, intercept = np.polyfit(x, y, 1)
    assert f"b: {intercept:.5f} ± 0.000" in text
    assert [found[name] for name in "ab"] == pytest.approx([slope, intercept], abs=1e-6)
    assert found["k"] == pytest.approx(7 * intercept, abs=1e-5)


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("options", [{}, {"sigma": [0.1, 0.2, 0.1, 0.4, 0.2]}])
def test_a_loggers_times_are_counted_from_the_first_and_tied_back(dated, options):
    seconds, y = np.array([10, 0, 20, 30, 40]), [21.9, 21.3, 22.2, 23.0, 23.4]
    stamps = 1794492190 + seconds
    fit = (
        ll.fit(stamps.astype("M8[s]"), y, per="second", **options)
        if dated
        else ll.fit(stamps, y, **options)
    )
    text = str(ll.explain(fit, short=True, derive="-b/a", lang="en"))
    assert replay(text) > 15
    assert ("2026-11-12 14:03:10." if dated else "1794492190.") in " ".join(text.split())
    by_hand = text.partition("The intercept at x = 0")[0].partition("\n1. ")[2]
    assert max(map(len, re.findall(r"\b\d+(?=[ .²/\n])", by_hand))) <= 10
    found = {sides[0]: sides[-1] for sides in worked_lines(text)}
    w, scaled = 1 / np.array(options.get("sigma", [1] * 5)), "unscaled" if options else True
    (a, height), cov = np.polyfit(seconds, y, 1, w=w, cov=scaled)
    back = np.array([-1794492190, 1])
    expected = {"B": height, "b": back @ [a, height], "σ_b": (back @ cov @ back) ** 0.5}
    assert {name: float(keyed_in(found[name])) for name in expected} == pytest.approx(
        expected, 1e-5
    )


@pytest.mark.parametrize("rows", [YEARS, ([20.1, 20.8, 21.5], [8.11, 8.3, 8.67])])
def test_the_lines_in_a_and_b_hold_on_the_line_that_is_found(rows):
    slope, intercept = np.polyfit(*rows, 1)
    a, b = Decimal(slope), Decimal(intercept)
    least = sum((Decimal(y) - a * Decimal(x) - b) ** 2 for x, y in zip(*rows, strict=True))
    known, count = {"S": least, "S(a, b)": least}, 0
    for left, *_, right in (sides for sides in worked_lines(str(ll.explain(ll.fit(*rows))))):
        expected = known.get(left) or keyed_in(left, a=a, b=b)
        if expected is not None and re.search("[ab]", left + right) and right[-3:] != "+ …":
            assert keyed_in(right, a=a, b=b) == pytest.approx(expected, rel=Decimal("2e-3"))
            count += 1
    assert count >= 15
