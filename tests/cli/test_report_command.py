DATA = "荷重 (N),伸び (mm)\n1,2\n2,3\n3,5\n4,5\n"


def test_the_report_is_written_in_the_language_and_digits_asked_for(cli, tmp_path):
    page = tmp_path / "report.html"
    result = cli("report", "-", "-o", page, "--lang", "ja", "--digits", 3, input=DATA)
    assert (result.exit_code, result.stdout) == (0, "")
    assert '<html lang="ja">' in page.read_text("utf-8")
    assert "1.100 ± 0.265 mm/N" in page.read_text("utf-8")


def test_the_input_is_never_replaced(cli, tmp_path):
    data = tmp_path / "data"
    data.write_text(DATA, encoding="utf-8")
    assert cli("report", data, "-o", data).exit_code == 1
    assert data.read_text("utf-8") == DATA


def test_data_without_a_line_leaves_no_file(cli, tmp_path):
    result = cli("report", "-", "-o", tmp_path / "report.html", input="x,y\n1,2\n1,3\n")
    assert result.exit_code == 1
    assert list(tmp_path.iterdir()) == []
