"""Files as their publishers save them."""

import json


def test_each_published_file_gives_its_known_line(cli, reference):
    folder = reference / "files"
    entries = json.loads((folder / "manifest.json").read_text("utf-8"))["files"]
    assert entries
    for entry in entries:
        for key in "name", "position":
            x, y = (entry[axis][key] or entry[axis]["position"] for axis in "xy")
            result = cli("fit", folder / entry["file"], "-x", x, "-y", y, "--format", "json")
            assert result.exit_code == 0, result.stderr
            found = json.loads(result.stdout)
            for value in "n", "slope", "intercept":
                assert found[value] == entry[value], (entry["file"], key, value)
