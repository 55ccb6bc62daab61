import math
import re
import unicodedata
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leastline.messages import numbers


@pytest.mark.parametrize(
    ("value", "uncertainty", "digits", "text"),
    [
        (0.0120004, 0.00131, 2, "(1.20 ± 0.13) × 10⁻²"),
        (2.5, 0.1, 2, "2.50 ± 0.10"),
        (0.125, 0.13, 2, "0.12 ± 0.13"),
        (0.135, 0.125, 2, "0.14 ± 0.12"),
        (9.996, 0.0996, 2, "10.00 ± 0.10"),
        (12345.0, 678.0, 2, "(1.234 ± 0.068) × 10⁴"),
        (-0.001, 0.54, 2, "0.00 ± 0.54"),
        (-3.14159, 0.0271, 1, "−3.14 ± 0.03"),
        (2e300, 1e299, 2, "(2.00 ± 0.10) × 10³⁰⁰"),
        (Fraction(10**20 + 7), 2.0, 2, "100000000000000000007.0 ± 2.0"),
        (1.5, 0.0, 2, "1.5 ± 0"),
        (1.5, math.nan, 2, "1.5"),
        (math.nan, math.nan, 2, "—"),
    ],
)
def test_a_value_and_its_uncertainty_are_rounded_to_one_place(value, uncertainty, digits, text):
    assert numbers.measured(value, uncertainty, digits) == text


@given(st.floats(-1e9, 1e9), st.floats(1e-9, 1e9), st.integers(1, 4))
def test_a_value_alone_is_rounded_as_it_is_beside_its_uncertainty(value, uncertainty, digits):
    def read(text):
        text = unicodedata.normalize("NFKC", text.replace(" × 10", "e"))
        return Fraction(text.replace("−", "-"))

    pair = numbers.measured(value, uncertainty, digits)
    beside = "".join(re.fullmatch(r"\(?(\S+) ± [\d.]+\)?(.*)", pair).groups())
    assert numbers.alongside(value, uncertainty, digits, like=value) == beside
    assert read(numbers.alongside(value, uncertainty, digits)) == read(beside)


def test_the_ends_of_an_interval_can_share_the_notation_of_its_estimate():
    ends = [numbers.alongside(end, 0.004, 1, like=0.098) for end in (0.09, 0.106)]
    assert ends == ["9.0 × 10⁻²", "10.6 × 10⁻²"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.92, "0.9200"), (0.99999374588, "0.9999937"), (1 - 2**-53, "0.99999999999999990"), (1, "1")],
)
def test_a_proportion_reads_as_one_only_when_it_is(value, text):
    assert numbers.proportion(value) == text


def test_numbers_beyond_float64_are_shown_as_they_are():
    assert numbers.significant(Fraction(2, 3) * 10**600, 3) == "6.67 × 10⁵⁹⁹"
    assert numbers.probability(0.0) == "< 10⁻³⁰⁰"


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_seventeen_digits_give_the_float_back(value):
    plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
    assert float(numbers.significant(value, 17).replace(" × 10", "e").translate(plain)) == value


@given(st.fractions(), st.fractions(min_value=0))
def test_a_round_number_lies_within_reach(value, reach):
    assert abs(numbers.round_near(value, reach) - value) <= reach


@given(st.fractions().filter(bool))
def test_the_magnitude_is_that_of_the_first_digit(value):
    assert 1 <= abs(value) / Fraction(10) ** numbers.magnitude(value) < 10
