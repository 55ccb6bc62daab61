import io
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import dates, pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection, PolyCollection, QuadMesh
from matplotlib.colors import to_hex
from matplotlib.contour import ContourSet
from present.cases import CASES, FAR, NAMES, SIGMA, X, Y, hours, named

import leastline as ll
from leastline.present.plot import save_plot
from leastline.present.plots.canvas import new_axes
from leastline.results.fit import has_rows

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # Such as a glyph that is missing.

KINDS = ["fit", "residuals", "squares", "loss", "qq", "influence"]
SLOPE, INTERCEPT = np.polyfit(X, Y, 1)
RESIDUALS = Y - SLOPE * X - INTERCEPT


def drawn(fit, kind="fit", **options):
    return ll.plot(fit, kind, new_axes(), **options)


def only(ax, kind):
    return [each for each in ax.collections if isinstance(each, kind)]


def dots(ax):
    return np.asarray(only(ax, PathCollection)[0].get_offsets())


def test_the_fit_shows_its_points_line_means_equation_and_bands():
    fit = named("current (mA)", "voltage (V)")
    ax = drawn(fit, level=0.9)
    line, means = ax.lines
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("current (mA)", "voltage (V)")
    assert ax.get_title().startswith("y = 0.807x + 2.27")
    np.testing.assert_array_equal(dots(ax), np.column_stack([X, Y]))
    np.testing.assert_allclose(line.get_ydata(), SLOPE * line.get_xdata() + INTERCEPT)
    np.testing.assert_allclose(means.get_xydata(), [[X.mean(), Y.mean()]])
    bands = fit.confidence_band, fit.prediction_band
    for shape, band in zip(only(ax, PolyCollection), bands, strict=True):
        x, y = shape.get_paths()[0].vertices.T
        assert np.abs(np.array(band(x, 0.9)) - y).min(axis=0).max() < 1e-12


def test_known_sigma_gives_error_bars_and_no_prediction_band():
    ax = drawn(CASES["sigma"]())
    bars = np.array(ax.collections[0].get_segments())
    np.testing.assert_allclose(bars[:, 1, 1] - Y, SIGMA)
    assert len(only(ax, PolyCollection)) == 1


def test_residuals_are_drawn_against_x_with_their_unit():
    ax = drawn(named("t", "length (cm)"), "residuals")
    np.testing.assert_allclose(dots(ax), np.column_stack([X, RESIDUALS]))
    assert ax.get_ylabel() == "residual (cm)"


@pytest.mark.parametrize(
    ("options", "w", "name"),
    [
        ({"weights": "1/x"}, 1 / X, "residual × √weight"),
        ({"sigma": SIGMA}, SIGMA**-2, "residual / σ"),
    ],
)
def test_with_weights_the_residuals_are_weighted(options, w, name):
    ax = drawn(ll.fit(X, Y, **options), "residuals")
    residuals = Y - np.polyval(np.polyfit(X, Y, 1, w=np.sqrt(w)), X)
    np.testing.assert_allclose(dots(ax)[:, 1], residuals * np.sqrt(w))
    assert ax.get_ylabel() == name


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_figure_for_a_paper_has_only_points_and_a_line_in_the_given_look():
    ax = new_axes()
    ax.set_title("(a)")
    plain = {"bands": False, "title": False, "means": False}
    ll.plot(CASES["plain"](), ax=ax, color="green", marker="s", label="sample A", **plain)
    [line], [points] = ax.lines, ax.collections
    assert to_hex(line.get_color()) == to_hex(points.get_facecolor()[0]) == "#008000"
    assert len(points.get_paths()[0].vertices) == 5
    assert (ax.get_title(), legend_of(ax)) == ("(a)", ["sample A"])


@pytest.mark.parametrize("kind", KINDS)
def test_any_plot_can_go_without_its_title(kind):
    assert drawn(CASES["plain"](), kind, title=False).get_title() == ""


def test_each_further_fit_takes_the_next_colour_and_an_entry_of_its_own():
    ax = drawn(ll.fit(X, 2 * X + 1), means=False)
    for label in "hot", "hot":
        ll.plot(ll.fit(X, Y), ax=ax, label=label, means=False, bands=False)
    colours = [to_hex(line.get_color()) for line in ax.lines]
    assert len(set(colours)) == 3
    assert [to_hex(each.get_facecolor()[0]) for each in only(ax, PathCollection)] == colours
    assert legend_of(ax) == ["y = 2x + 1", "hot", "(3) hot"]
    assert ax.get_title() == ""


def test_a_second_fit_is_refused_where_its_points_would_stand_for_other_values():
    ax = drawn(CASES["far x"]())
    with pytest.raises(ll.InputError, match="other scales"):
        ll.plot(CASES["plain"](), ax=ax)
    assert len(only(ax, PathCollection)) == 1


def test_a_measurement_at_the_point_of_means_is_still_seen():
    ax = drawn(ll.fit([1, 2, 3, 4, 5], [1, 3, 3, 3, 5]))
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    pixels, (x, y) = np.asarray(canvas.buffer_rgba()), ax.transData.transform((3, 3))
    assert to_hex(pixels[int(len(pixels) - y), int(x)] / 255) == "#222222"


@pytest.mark.parametrize("log", ["y", "xy"])
def test_exponents_are_typeset(log):
    ax = drawn(ll.fit(X, Y, log=log))
    ax.figure.draw_without_rendering()
    assert ax.title.get_parse_math()
    assert "^{0." in ax.get_title()


@pytest.mark.parametrize("label", [*NAMES, r"$\frac$", "e^(x)"])
def test_a_label_stays_text(label):
    ax = drawn(CASES["log y"](), label=label)
    ax.figure.draw_without_rendering()
    first = ax.get_legend().get_texts()[0]
    assert (first.get_text(), first.get_parse_math()) == (label, False)


@pytest.mark.parametrize("steepness", [0, -100])
def test_squares_are_square_on_the_page_and_their_sides_are_the_residuals(steepness):
    ax = drawn(ll.fit(X, Y + steepness * X), "squares")
    ax.figure.draw_without_rendering()
    corners = np.array([path.vertices[:4] for path in only(ax, PolyCollection)[0].get_paths()])
    np.testing.assert_allclose(corners[:, 2, 1] - corners[:, 0, 1], RESIDUALS)
    pixels = ax.transData.transform(corners.reshape(-1, 2)).reshape(corners.shape)
    np.testing.assert_allclose(*np.ptp(pixels, axis=1).T)
    assert np.ptp(pixels, axis=1).max() > 30
    assert all(ax.bbox.contains(*corner) for corner in pixels.reshape(-1, 2))


@pytest.mark.parametrize("shift", [0, 1000])
def test_each_contour_has_the_loss_that_it_is_labelled_with(shift):
    ax = drawn(ll.fit(X + shift, Y), "loss")
    pivot = float(ax.get_ylabel().split("= ")[1]) if shift else 0
    [contours] = only(ax, ContourSet)
    for path, label in zip(contours.get_paths(), contours.labelTexts, strict=True):
        losses = [((Y - a * (X + shift - pivot) - c) ** 2).sum() for a, c in path.vertices]
        np.testing.assert_allclose(losses, float(label.get_text()), rtol=0.01)
    best = SLOPE, INTERCEPT + SLOPE * (pivot - shift)
    np.testing.assert_allclose(ax.lines[0].get_xydata(), [best])


def test_through_the_origin_the_loss_is_a_parabola():
    slopes, losses = drawn(CASES["origin"](), "loss").lines[0].get_data()
    np.testing.assert_allclose(losses, [((Y - a * X) ** 2).sum() for a in slopes])


def test_the_diagnostic_plots_agree_with_statsmodels():
    import statsmodels.api as sm

    influence = sm.OLS(np.delete(Y, 2), sm.add_constant(np.delete(X, 2))).fit().get_influence()
    fit = ll.fit(X, np.where(X == 3, np.nan, Y))
    expected = np.column_stack([np.delete(X, 2), influence.cooks_distance[0]])
    np.testing.assert_allclose(dots(drawn(fit, "influence")), expected)
    observed = dots(drawn(fit, "qq"))[:, 1]
    np.testing.assert_allclose(observed, np.sort(influence.resid_studentized_internal))


@pytest.mark.parametrize("case", CASES)
def test_every_kind_of_fit_has_every_plot_with_its_points_in_view(case):
    fit = CASES[case]()
    for kind in KINDS if has_rows(fit) else ["fit", "loss"]:
        ax = drawn(fit, kind, lang="ja")
        assert np.isfinite([ax.get_xlim(), ax.get_ylim()]).all()
        if kind in KINDS[:3] and has_rows(fit):
            places = (ax.transData + ax.transAxes.inverted()).transform(dots(ax))
            assert ((places > 0) & (places < 1)).all()
            assert len(set(places[:, 0].round(3))) == fit.n


def test_far_and_extreme_data_is_drawn_from_a_nearer_origin_or_in_a_power_of_ten():
    far, tiny = drawn(CASES["far x"]()), drawn(CASES["tiny"]())
    assert (far.get_xlabel(), tiny.get_ylabel()) == (f"x − {FAR}", "y / 10⁻³⁰⁰")
    for ax in far, tiny:
        np.testing.assert_allclose(dots(ax), np.column_stack([X, Y]))


def test_the_smallest_floats_have_residuals_to_draw():
    residuals = dots(drawn(ll.fit([1, 2, 3], np.array([0, 3, 0]) * 5e-324), "residuals"))[:, 1]
    np.testing.assert_allclose(residuals / residuals[0], [1, -2, 1])


def test_log_fits_are_drawn_in_the_callers_units():
    ax = drawn(CASES["log y"]())
    assert ax.get_yscale() == "log"
    np.testing.assert_allclose(dots(ax)[:, 1], np.exp(Y))


def test_dates_look_like_dates_on_their_own_clock():
    ax, months = drawn(CASES["zone"]()), drawn(CASES["dates"](), lang="ja")
    np.testing.assert_allclose(dots(ax)[:, 0], dates.date2num(hours("Asia/Tokyo")), rtol=1e-14)
    assert "20:00" in [label.get_text() for label in ax.get_xticklabels()]
    assert {"2024年", "7月"} <= {label.get_text() for label in months.get_xticklabels()}


@pytest.mark.parametrize("kind", ["fit", "residuals"])
def test_many_points_are_a_density_in_which_an_outlier_stays_visible(kind):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 60_000))
    x[7], y[7] = 1.25, 40
    ax = drawn(ll.fit(x, y), kind)
    [mesh] = only(ax, QuadMesh)
    assert mesh.get_array().sum() + len(dots(ax)) == len(x)
    assert len(dots(ax)) < 2000
    np.testing.assert_allclose(dots(ax)[dots(ax)[:, 1].argmax()], [1.25, 40], rtol=1e-3)


@pytest.mark.parametrize("name", [*NAMES, r"$\frac$"])
def test_names_stay_text(name):
    ax = drawn(named(name, f"y [{name.strip('[]')}]"), "residuals")
    ax.figure.draw_without_rendering()
    assert ax.get_xlabel() == name
    assert not ax.xaxis.label.get_parse_math()


def test_japanese_is_drawn_with_no_font_of_the_machine_and_no_change_of_settings():
    code = """
import io, warnings
import matplotlib as mpl
from matplotlib.font_manager import fontManager
fontManager.ttflist = [f for f in fontManager.ttflist if f.fname.startswith(mpl.get_data_path())]
mpl.use("agg")
before = dict(mpl.rcParams)
warnings.simplefilter("error", UserWarning)
warnings.simplefilter("ignore", DeprecationWarning)
import numpy as np, leastline as ll
data = {"日付": np.arange(4).astype("M8[M]"), "電圧 [V]": [2, 3, 5, 5]}
for lang in "en", "ja":
    file = io.BytesIO()
    ll.plot(ll.fit(*data, data=data), lang=lang).figure.savefig(file, format="pdf")
    assert b"IPAexGothic" in file.getvalue()
assert dict(mpl.rcParams) == before
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_given_axes_are_used_and_a_refusal_opens_no_figure():
    mpl.use("agg")
    figure, (left, right) = pyplot.subplots(1, 2)
    assert ll.plot(CASES["plain"](), ax=right) is right
    assert not left.has_data()
    figure.savefig(io.BytesIO())
    for fit, options in [
        (CASES["no rows"](), {"kind": "residuals"}),
        (CASES["plain"](), {"kind": "pie"}),
        (CASES["plain"](), {"level": 95}),
        (CASES["plain"](), {"ax": figure}),
        (CASES["plain"](), {"color": "blurple"}),
        (CASES["plain"](), {"marker": "circle"}),
        (CASES["plain"](), {"kind": "qq", "label": "A"}),
        (ll.Sums(), {}),
    ]:
        with pytest.raises(ll.InputError):
            ll.plot(fit, **options)
    assert pyplot.get_fignums() == [figure.number]
    pyplot.close(figure)


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")]
)
def test_the_suffix_chooses_the_format(suffix, start, tmp_path):
    save_plot(named("電流", "電圧"), tmp_path / f"plot.{suffix}")
    assert (tmp_path / f"plot.{suffix}").read_bytes().startswith(start)


def test_many_lines_are_plotted_and_saved_by_the_same_calls(tmp_path):
    fits = ll.fit_groups(X, Y, by=["odd", "even"] * 6)
    assert sorted(legend_of(drawn(fits))) == ["even", "odd"]
    save_plot(fits, tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ll.InputError, match="color applies to the plot of one line"):
        drawn(fits, color="red")


def test_saving_needs_no_pyplot(tmp_path):
    code = (
        "import sys, leastline as ll; from leastline.present.plot import save_plot; "
        "save_plot(ll.fit([1, 2, 3], [2, 3, 5]), sys.argv[1]); "
        "sys.exit('matplotlib.pyplot' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "plot.png"], check=True)


def test_with_two_fits_each_point_of_means_has_its_own_lines_colour():
    ax = drawn(ll.fit(X, Y))
    ll.plot(ll.fit(X, 2 * Y), ax=ax, marker="+")
    colours = [to_hex(line.get_color()) for line in ax.lines]
    assert colours[0] == colours[1] != colours[2] == colours[3]
    assert ax.lines[3].get_marker() == "x"  # A larger + would cover a measured one.


def test_further_residuals_on_the_same_axes_are_all_in_view():
    ax = drawn(ll.fit(X, Y), "residuals")
    ll.plot(ll.fit(X, 10 * Y), "residuals", ax, color="red")
    assert ax.get_ylim()[1] > 10 * np.abs(RESIDUALS).max()


def test_a_log_axis_writes_short_numbers_out():
    ax = drawn(ll.fit([1, 10, 100, 1000], [2e5, 3e6, 3e7, 5e8], log="xy"))
    ax.figure.draw_without_rendering()
    assert {"1", "10", "100"} <= {text.get_text() for text in ax.get_xticklabels()}
    assert any("10^{7}" in text.get_text() for text in ax.get_yticklabels())


def test_many_lines_take_a_marker_and_go_without_bands():
    wide = np.stack([Y, 2 * Y], axis=1)
    ax = drawn(ll.fit_along(X, wide), marker="s", means=False)
    assert len(ax.collections[0].get_paths()[0].vertices) == 5
    ax = drawn(ll.fit_rolling(X, wide, 3), bands=False, title=False)
    assert (len(ax.lines), list(ax.collections), ax.get_title()) == (2, [], "")


@pytest.mark.parametrize("step", [10_000, 200])
def test_a_few_minutes_or_seconds_have_several_ticks(step):
    times = np.datetime64("2026-11-12T14:03:10", "ms") + step * np.arange(40)
    ax = ll.plot(ll.fit(times, np.arange(40) % 7))
    low, high = ax.get_xlim()
    assert sum(low <= tick <= high for tick in ax.get_xticks()) >= 3


def test_further_residuals_take_the_next_colour():
    ax = new_axes()
    for power in 1, 2, 3:
        ll.plot(ll.fit(X, Y**power), "residuals", ax)
    dots = [c for c in ax.collections if isinstance(c, PathCollection)]
    assert len({to_hex(c.get_facecolor()[0]) for c in dots}) == 3
