import pytest

TEXTBOOK = "x,y\n1,2\n2,3\n3,5\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "a = 3/2 = 1.5"),
        (["--lang", "ja", "--method", "square"], "平方完成"),
        (["--format", "markdown"], r"\frac{3}{2} = 1.5"),
        (["--format", "latex"], r"\end{document}"),
        (["--try", "2,0"], "S(2, 0) = 1/6 + 4/3 + 1/2 = 2"),
        (["--try", "３／２， 1/3"], "S(3/2, 1/3) = 1/6 + 0 + 0 = 1/6"),
        (["--try", "-1", "--through-origin"], "= 98"),
        (["--digits", "3"], "1.500 ± 0.289"),
    ],
)
def test_the_working_is_printed(cli, options, expected):
    result = cli("explain", "-", *options, input=TEXTBOOK)
    assert (result.exit_code, result.stderr) == (0, "")
    assert expected in result.stdout


@pytest.mark.parametrize("tried", ["1", "a,b", "1,2,3", "1/0,1", "nan,1", "1e999999999,0", ""])
def test_a_bad_line_to_try_is_one_short_message(cli, tried):
    result = cli("explain", "-", "--try", tried, input=TEXTBOOK)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_constant_x_gets_its_working_and_then_fails(cli):
    result = cli("explain", "-", input="load,length\n2,1\n2,3\n2,4\n")
    assert result.exit_code == 1
    assert "x: load" in result.stdout
    assert "S(a, b) = 3(b − (8/3 − 2a))² + 14/3" in result.stdout
    assert "x is constant" in result.stderr


def test_a_plot_is_saved_beside_the_working(cli, tmp_path):
    plot = tmp_path / "loss.svg"
    result = cli("explain", "-", "--plot", plot, "--plot-kind", "loss", input=TEXTBOOK)
    assert result.exit_code == 0
    assert "Contours of the sum of squares" in plot.read_text("utf-8")


def test_a_bad_plot_name_is_refused_before_the_data_is_read(cli, tmp_path):
    result = cli("explain", tmp_path / "absent.csv", "--plot", tmp_path / "plot.bmp")
    assert result.exit_code == 1
    assert ".png, .svg or .pdf" in result.stderr
