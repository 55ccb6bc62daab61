"""Reading the command line, and the help and the usage errors in both languages."""

import json
import re
from pathlib import Path

import pytest

from leastline.cli import COMMANDS, command_named
from leastline.cli.arguments import options_of
from leastline.messages import help
from leastline.messages.text import width

JAPANESE = "[ぁ-んァ-ン一-龯]"
ENGLISH = r"(?i)(?<![\w-])(?:usage|options?|commands?|the|is|of|default|required|see|error)\b"


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "data.csv", "-dash.csv":
        Path(name).write_text("x,y\n1,2\n2,4\n4,5\n")


def test_every_option_is_described_in_both_languages():
    entries = {
        key.split()[0]: words for each in help.SUBJECTS.values() for key, words in each.items()
    }
    flags = {option.flags[-1] for name in COMMANDS for option in options_of(command_named(name))}
    assert flags - set(entries) == set(), "describe these in messages/help.py"
    for words in [*entries.values(), *help.IN_ONE_COMMAND.values()]:
        assert re.search(JAPANESE, words.ja)
        assert not re.search(JAPANESE, words.en)


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help_is_whole_and_fits_80_columns_in_either_language(shell, name):
    english = shell(f"COLUMNS=80 leastline {name} -h").stdout
    japanese = shell(f"COLUMNS=80 leastline {name} --help --lang ja").stdout
    assert not re.search(ENGLISH, japanese)
    assert not re.search(r"\w=", english + japanese)  # No flag is said as a keyword.
    assert english.startswith("Usage: leastline")
    listed = [o.flags[-1] for o in options_of(command_named(name))] if name else COMMANDS
    for page in english, japanese:
        assert max(map(width, page.splitlines())) < 80
        assert [w for w in listed if not re.search(rf"(?m)^  (-o, )?{w}( |$)", page)] == []


@pytest.mark.parametrize("line", ["LC_ALL=ja_JP.UTF-8 leastline fit", "leastline --lang=ja fit"])
def test_the_language_of_help_is_chosen_as_for_results(shell, line):
    assert shell(f"{line} -h").stdout.startswith("使い方: leastline fit")
    assert re.search(JAPANESE, shell(f"{line} data.csv").stdout)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fits data.csv", 'no command "fits". Did you mean fit?'),
        ("--plot a.png fit", 'must come before "--plot"'),
        ("fit", "Name a file"),
        ("merge", "Name a file"),
        ("fit data.csv --throughorigin", "Did you mean --through-origin?"),
        ("fit data.csv -z", 'no option "-z"'),
        ("fit data.csv --diagnose=yes", "--diagnose takes no value"),
        ("fit data.csv --format xml", "one of: text | json | csv"),
        ("fit data.csv --level high", '--level takes a number, not "high"'),
        ("fit data.csv --digits 1.5", "--digits takes a whole number"),
        ("fit data.csv --digits 0", "at least 1"),
        ("fit data.csv --digits=18", "at most 17"),
        ("fit data.csv --plot", "--plot needs a value"),
        ("fit data.csv --alpha 0.05", "--alpha has no effect without --detection-limits."),
        ("fit data.csv --predict 1 --replicates 3", "--save-unknowns or --detection-limits."),
        ("fit data.csv --crossing 1 --new-sigma 2", "--new-sigma has no effect"),
        ("merge a.json --new-weight 2", "without --predict or --inverse."),
        ("report data.csv", "needs -o/--output"),
        ("report data.csv -o a.html --output=b.html", "-o/--output can be given only once"),
        ("explain data.csv -xx -x y", "-x can be given only once"),
        ("rolling data.csv --window 3 --window 4", "--window can be given only once"),
    ],
)
def test_bad_usage_is_one_message_in_either_language(shell, line, words):
    english, japanese = shell(f"leastline {line}"), shell(f"leastline --lang ja {line}")
    for result in english, japanese:
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert words in english.stderr
    assert re.search(JAPANESE, japanese.stderr)
    assert not re.search(ENGLISH, japanese.stderr)


@pytest.mark.parametrize(
    "line",
    [
        "data.csv --predict -1e3 --predict 2 --format json",
        "--format=json -xx --predict=-1e3 data.csv -y y --predict 2 -y y --na -y --na --help",
        "--format json --format json --predict -1000 --predict ２ -- -dash.csv",
        "- --format json --predict -1e3 --predict 2 < data.csv",
    ],
)
def test_the_usual_ways_to_write_an_option_all_work(shell, line):
    result = json.loads(shell(f"leastline fit {line}").stdout)
    assert [answer["x"] for answer in result["predictions"]] == [-1000, 2]
    assert result["slope"] == 13 / 14


def test_the_program_alone_shows_its_help(shell):
    result = shell("leastline")
    assert (result.returncode, result.stdout) == (2, shell("leastline --help").stdout)
    assert re.fullmatch(r"leastline \d\S+\n", shell("leastline --version").stdout)


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("fit --per year", "--per year"),
        ("fit --lags 2", "--stderr newey-west"),
        ("fit --weights 1/x --sigma y", "--sigma"),
        ("fit --weights y --predict 1 --new-sigma 1", "--new-weight"),
        ("fit --predict 1 --new-sigma 1", "--new-sigma"),
        ("fit --weights y --predict 1 --new-weight -1", "--new-weight"),
        ("fit --na 5 --missing raise", "--missing drop"),
        ("rolling --window 1y", "--window"),
        ("rolling --window 3d", "--on"),
        ("rolling --window 2 --min-points 3", "--min-points"),
    ],
)
def test_a_refusal_names_flags_and_not_keywords(cli, line, flag, lang):
    said = cli(*line.split(), "data.csv", "-x", "x", "-y", "y", "--lang", lang).stderr
    assert flag in said
    assert not re.search("[a-z]=", said)
