import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastline as ll
from leastline.inputs import typed_points
from leastline.inputs.typed_points import columns_of, grid_of, read_points
from leastline.messages import Phrase


@pytest.mark.parametrize(
    "text",
    [
        "(1,2) (2,4) (4,5)",
        "(1, 2), (2, 4), (4, 5)",
        "(1,2)(2,4)(4,5)",
        "(1 2); (2 4); (4; 5)",
        "[(1, 2), (2, 4), (4, 5)]",
        "[[1,2],[2,4],\n[4,5]]",
        "（１，２）　（２，４）、（４、５）",
        "（１、２）、（２、４）、（４、５）。",
        "(1, 2), (2, 4), and (4, 5).",
        "(x, y) = (1, 2), (2, 4), (4, 5)",
        "点A(1,2)と点B(2,4)と点C(4,5)",
        "P1(1, 2), P2(2, 4), P3(4, 5)",
        "'(1,2) (2,4) (4,5)'",
        "“1,2 2,4 4,5”",
        "x=1,2,4 y=2,4,5",
        "x = [1, 2, 4]; y = [2, 4, 5]",
        "x: 1 2 4\ny: 2 4 5",
        "ｘ＝１、２、４　ｙ＝２、４、５",
        "1,2 2,4 4,5",
        "1, 2  2, 4  4 , 5",
        "1,2, 2,4, 4,5,",
        "１，２　２，４　４，５",
        "1 2; 2 4; 4 5;",
        "1,2;2,4;4,5",
        "1 2, 2 4, 4 5",
        "1 2; 2 4\n4 5",
        "1,2;\n2,4;\n4,5",
        "1,2\r\n2,4\r\n\r\n4,5\r\n",
        "1, 2\n2, 4\n4, 5",
        "1 2\n2   4\n 4 5",
        "1\t2\t\n2\t4\t\n4\t5\t",
        "1;2\n2;4\n4;5",
        '\ufeff"1","2"\n"2","4"\n"4","5"',
        "1\t2\t4\n2\t4\t5",
        "1,2,4\n2,4,5",
    ],
)
def test_pairs_are_read_as_people_type_them(text):
    assert read_points(text) == ([1, 2, 4], [2, 4, 5], None, None)


@pytest.mark.parametrize(
    "text",
    [
        "(1,5; 2) (2; 0,125)",
        "(1,5, 2) (2, 0,125)",
        "1,5 2; 2 0,125",
        "1,5 2\n2 0,125",
        "1,5\t2,0\n2,0\t0,125",
        "x;y\n1,5;2,0\n2,0;0,125",
        'x,y\n"1,5",2\n2,"0,125"',
        "3/2,2 +2.,1/8",
        "15e-1,2E0 ２,１．２５ｅ－１",
        "1.5,0.2×10¹ 2,1.25 × 10⁻¹",
        "(1.5, 2) (2, 1.25*10^-1)",
    ],
)
def test_decimal_commas_fractions_and_exponents_are_exact(text):
    assert read_points(text)[:2] == ([Fraction(3, 2), 2], [2, Fraction(1, 8)])


@pytest.mark.parametrize(
    "text",
    [
        "I (mA),V (V)\n1,2\n2,4\n4,5",
        "I\tV\nmA\tV\n1\t2\n2\t4\n4\t5",
        "I;V\n[mA];[V]\n1;2\n2;4\n4;5",
        "I (mA)  V (V)\n1 2\n2 4\n4 5",
        "I (mA)\t1\t2\t4\nV (V)\t2\t4\t5",
        "I,mA,1,2,4\nV,V,2,4,5",
    ],
)
def test_names_and_units_are_found_either_way_round(text):
    assert read_points(text) == ([1, 2, 4], [2, 4, 5], "I (mA)", "V (V)")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no points"),
        ("x,y\n", "not a number"),
        ("(1,2) (2,4O) (4,5)", 'Point 2, "2, 4O": "4O" is not a number'),
        ("(1,2) (2) (4,5)", 'Point 2, "2": y is missing'),
        ("(1,2) (2,4) (4,5", 'Point 3, "(4,5"'),
        ("(1,2) to (2,4)", 'Point 2, "to"'),
        ("x=1,2, 4 y=2,4, 5", "one number or a pair"),
        ("x:\t1\t\t3\ny:\t2\t3\t", "x is missing"),
        ("X(1,2) Y(2,4)", "Point 1"),
        ("x = 1, 2, 4  y = 2, 4", 'Point 3, "4": y is missing'),
        ("(1,5,2) (2,5,3)", 'Point 1, "1, 5, 2": There are 3 values'),
        ("1,2 2,4 4", "Point 3"),
        ("1 2 2 4", "4 values"),
        ("1,2,2,4", "4 values"),
        ("1, 2, 2, 4", "4 values"),
        ("1,2 2,4\n3,5 4,6", "one number or a pair"),
        ("1,2;2,4\n3,5;4,6", "one number or a pair"),
        ("1,5 2\n3,5\n4 6", 'Point 2, "3,5": y is missing'),
        ("1\t1,234\n2\t2,345", "more than one way"),
        ("1.5\t1,5\n2\t2", "more than one way"),
        ("1,10² 2,4", "not a number"),
        ("1,1½ 2,4", "not a number"),
        ("1,nan 2,4", "not a number"),
        ("1O,2O\n2,4\n3,5", "Point 1"),
        ("1,1/0 2,4", "divides by 0"),
        ("1,1e999999999999 2,4", "too large"),
        ("1,2\n2," + "9" * 200_000, "Point 2"),
        ("x\t1\t2\t3\ny\t2\t4", 'Point 3, "3": y is missing'),
        ("x,y,z\n1,2,3\n2,4,5", "Point 1"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_wrong_or_unclear_is_refused_at_its_pair(text, words):
    with pytest.raises(ll.InputError) as raised:
        read_points(text)
    assert words in str(raised.value)
    assert not raised.value.phrase.say("ja").isascii()


def test_every_bad_cell_is_marked_where_it_stands_and_kept_as_typed():
    columns = columns_of(grid_of("時間\t１\t２Ｏ\t3\n距離\t\t4\t1,234.5"))
    assert columns[:2] == ("時間", "距離")
    assert [cell.text for cell in columns.x] == ["１", "２Ｏ", "3"]
    bad = [cell[1:3] for cell in columns.x + columns.y if isinstance(cell.value, Phrase)]
    assert (bad, columns.y[2].value) == ([(0, 2), (1, 1)], Decimal("1234.5"))


def test_the_minus_of_a_japanese_keyboard_may_come_first():
    assert read_points("（ー１，２）（２，ー４）")[:2] == ([-1, 2], [2, -4])


def test_the_numbers_reach_the_line_unrounded():
    fit = ll.fit(*read_points("0.1,1/3 0.2,2/3 0.3,1")[:2])
    assert (fit.rss, fit.intercept) == (0, 0)


@given(st.text('0129,;.()[ \t\n-e/×x"，²', max_size=25))
def test_any_text_gives_a_number_or_a_reason_for_each_cell(text):
    columns = columns_of(grid_of(text))
    assert len(columns.x) == len(columns.y)
    assert all(isinstance(c.value, Decimal | Fraction | Phrase) for c in columns.x + columns.y)


def test_the_parser_needs_neither_numpy_nor_polars():
    code = (
        "import sys, types; package = sys.modules['leastline'] = types.ModuleType('leastline')"
        f"; package.__path__ = {ll.__path__!r}; sys.modules.update(numpy=None, polars=None)"
        f"; from {typed_points.__name__} import read_points; print(*read_points('1,2 3,4').y)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "2 4\n"
