import numpy as np
import pandas as pd
import pytest
from scipy import signal

import leastline as ll

MONTHS = pd.date_range("2020", periods=60, freq="MS")
SEASON = 4 * np.sin(np.arange(60) * np.pi / 6)


def findings(x, y, **options):
    return {finding.kind: finding for finding in ll.diagnose(ll.fit(x, y, **options)).findings}


@pytest.mark.parametrize("years", [2, 5])
def test_carbon_dioxide_has_a_season_whose_removal_gives_the_published_trend(reference, years):
    data = pd.read_csv(reference / "files/noaa_co2_mm_mlo.csv", comment="#").head(12 * years)
    data["date"] = pd.to_datetime(data[["year", "month"]].assign(day=15))
    for x in "date", "decimal date":
        assert list(findings(x, "average", data=data)) == ["seasonal"]
    free = ll.compare(ll.fit_groups("decimal date", "average", "month", data=data))
    published = np.polyfit(data["decimal date"], data["deseasonalized"], 1)[0]
    assert abs(free.common_slope - published) < 2 * free.common_slope_stderr


@pytest.mark.parametrize("stderr", ["classical", "hc3", "ar1"])
def test_a_season_replaces_advice_that_leaves_the_slope_biased(rng, stderr):
    found = findings(MONTHS, SEASON + rng.normal(size=60), stderr=stderr)
    assert list(found) == ["seasonal"]
    assert ("Leave stderr out" in str(found["seasonal"])) == (stderr != "classical")


def test_time_since_a_date_has_its_seasons_too(rng):
    found = findings(MONTHS - MONTHS[7], SEASON + rng.normal(size=60))
    assert list(found) == ["seasonal"]
    assert found["seasonal"].say("en", flags=True).endswith("--by MONTH --compare")


def test_it_takes_two_full_years(rng):
    y = SEASON + rng.normal(size=60) / 9
    y[5] = np.nan
    assert "seasonal" in findings(MONTHS[:24], y[:24])
    assert "seasonal" not in findings(MONTHS[:23], y[:23])


@pytest.mark.parametrize(
    ("name", "typed"), [("day", '"month(day)"'), ("採取 日 $x", "'month(`採取 日 $x`)'")]
)
def test_the_advice_names_the_real_column(rng, name, typed):
    data = pd.DataFrame({name: MONTHS, "level": SEASON + rng.normal(size=60)})
    finding = findings(name, "level", data=data, per="year")["seasonal"]
    call = f"ll.compare(ll.fit_groups({name!r}, 'level', {typed[1:-1]!r}, data=data, per='year'))"
    for lang in "en", "ja":
        assert finding.say(lang, flags=True).endswith(f"\n--by {typed} --compare")
        assert finding.say(lang).endswith(f"\n{call}")


@pytest.mark.parametrize("r", [0, 0.7, 1])
def test_noise_seldom_passes_for_a_season(compiled, rng, r):
    found = [
        "seasonal" in findings(x, signal.lfilter([1], [1, -r], rng.normal(size=len(x))))
        for x in (MONTHS[:24], MONTHS, pd.date_range("2020", periods=800))
        for _ in range(80)
    ]
    assert np.mean(found) < 0.03


def test_the_advice_keeps_the_weights(rng):
    data = pd.DataFrame({"day": MONTHS, "v": SEASON + rng.normal(size=60), "w": 2})
    assert "weights='w'))" in findings("day", "v", data=data, weights="w")["seasonal"].say("en")
