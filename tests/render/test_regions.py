from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from rich.color import Color, ColorSystem

from bvtui.render.cells.charts import paint
from bvtui.render.cells.signs import CLASS_SIGNS, REGION_TEXTURES
from bvtui.render.display import THEME_NAMES
from bvtui.render.paper.charts import draw_chart
from bvtui.render.theme import MOST_CLASSES, ROLE_NAMES, Look
from bvtui.views.common.axes import Axis
from bvtui.views.common.chart import Chart, Series
from tests.support.scenes import inked

LOOKS = [Look(), Look("blocks", colours=16), Look("ascii"), Look(colours=0), Look("ascii", colours=0)]
EXTENT = np.array([[0, 40], [0, 20]])
ACROSS, UP = np.meshgrid(np.linspace(0, 40, 41), np.linspace(0, 20, 21))
LEFT, SIZE = 4, (47, 24)  # each cell is then one unit


def chart_of(*series, classes=("no", "yes")):
    return Chart("Fits", Axis(0, 40), Axis(0, 20), list(series), "wide", "tall", "probe", classes=classes)


def two(shape, role, second, label=""):
    return Series(shape, role, EXTENT, np.array([1 - second, second]), label)


def cell(x, y):
    return 21 - y, LEFT + x


RISING = two("votes", "cloud", (UP + 0.3) / 20.6)  # 1, 6, 11, 16, 21, 26, 31, 35, 40.3, 45, 50%…


def test_the_shade_deepens_at_60_75_and_90_percent_of_the_votes():
    canvas = paint(chart_of(RISING), *SIZE, Look("ascii"))
    shades = [ROLE_NAMES[canvas.papers[cell(2, y)]] for y in (0, 3, 6, 10, 14, 17, 20)]
    assert shades == ["region 0.3", "region 0.2", "region 0.1", "paper", "region 1.1", "region 1.2", "region 1.3"]


def test_without_colour_the_blur_and_both_regions_have_their_own_characters():
    canvas = paint(chart_of(RISING), *SIZE, Look("ascii", colours=0))
    rows = [set(canvas.chars[cell(0, y)[0], LEFT : LEFT + 10]) - {" "} for y in (0, 3, 10, 17, 20)]
    assert rows == [{"."}, {":"}, {"%"}, {":"}, {"/"}] and "fits disagree" in str(canvas)


def test_one_fit_is_never_blurred():
    canvas = paint(chart_of(replace(RISING, shape="regions")), *SIZE, Look("ascii"))
    assert [ROLE_NAMES[canvas.papers[cell(2, y)]] for y in (9, 11)] == ["region 0.3", "region 1.3"]


@pytest.mark.parametrize("look", LOOKS)
def test_borders_points_and_x0_are_where_they_belong(look):
    border = two("border", "boundary", 0.5 + (UP - ACROSS / 4 - 3) / 100, "truth")
    points = [Series("dots", "class 0", [5, 30, 30], [2, 4, 4]), Series("dots", "class 1", [7, 30], [18, 4])]
    points.append(Series("marks", "ghost", [20], [19], "fold 1"))
    canvas = paint(chart_of(RISING, border, *points, Series("spot", "spot", [40], [15], "x₀")), *SIZE, look)
    rows, columns = np.nonzero(inked(canvas, "boundary"))
    assert len(set(columns)) == 41 and np.abs(21 - rows - (columns - LEFT) / 4 - 3).max() < 1
    assert [canvas.chars[cell(*at)] for at in ((5, 2), (7, 18), (30, 4))] == ["o", "+", "o"] and inked(canvas, "ghost")[
        cell(20, 19)
    ]
    assert canvas.chars[cell(40, 15)] in "◆♦@" and canvas.chars[cell(38, 15)] == "x"


def test_borders_that_coincide_both_show_and_a_host_of_points_leaves_the_votes_in_sight():
    borders = [two("border", role, ACROSS / 41) for role in ("majority", "boundary")]
    host = Series("dots", "class 0", *np.random.default_rng(0).uniform(0, [40, 20], (20_000, 2)).T, minor=True)
    canvas = paint(chart_of(RISING, *borders, host), *SIZE, Look())
    assert min(inked(canvas, "majority").sum(), inked(canvas, "boundary").sum()) >= 7
    assert 100 < inked(canvas, "class 0").sum() < 41 * 21 / 4


def test_a_click_gives_both_inputs():
    ((left, top, width, height, pointer),) = paint(chart_of(RISING), *SIZE, Look()).spots
    row, column = cell(30, 5)
    assert pointer.value((column - left) / (width - 1)) == pytest.approx(30)
    assert pointer.height((row - top) / (height - 1)) == pytest.approx(5)


def twenty_classes():
    winners = np.minimum(ACROSS // 8, 4) + 5 * np.minimum(UP // 5, 3)
    shares = (np.arange(MOST_CLASSES)[:, None, None] == winners) * 1.0
    names = tuple(f"[$猫{letter}" for letter in "abcdefghijklmnopqrst")
    points = [Series("dots", f"class {i}", [2 * i], [20]) for i in range(MOST_CLASSES)]
    return chart_of(Series("votes", "cloud", EXTENT, shares), *points, classes=names)


def test_classes_that_overflow_the_legend_are_named_on_their_regions():
    chart = twenty_classes()
    lines = str(paint(chart, 100, 24, Look())).splitlines()
    rows = [next(i for i, line in enumerate(lines) if name in line) for name in chart.classes]
    assert [min((21 - row) // 5, 3) for row in rows] == [number // 5 for number in range(20)]
    assert "tall" in lines[0] and "wide" in lines[-2]
    assert len(set(CLASS_SIGNS + REGION_TEXTURES)) == 2 * MOST_CLASSES


@pytest.mark.parametrize("look", LOOKS)
def test_a_map_fills_any_size(look):
    for width, height in (0, 0), (3, 2), (10, 5), (12, 30), (90, 6):
        canvas = paint(twenty_classes(), width, height, look)
        assert [sum(s.cell_length for s in canvas.segments(y)) for y in range(height)] == [width] * height


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_a_maps_colours_stay_apart_among_256_and_16(theme):
    together = ["region 0.3", "region 1.3", "region 2.3", "boundary", "majority"]
    assert len({Look(theme=theme, colours=16).colour(role) for role in together}) == len(together)
    if Look(theme=theme).tints:
        for roles in (together, *(["paper", *(f"region {i}.{depth}" for depth in (1, 2, 3))] for i in (0, 1))):
            colours = [Color.parse(Look(theme=theme).colour(role)) for role in roles]
            assert len({colour.downgrade(ColorSystem.EIGHT_BIT).number for colour in colours}) == len(roles)


def test_on_paper_a_split_vote_is_white_between_blue_and_orange():
    figure = Figure()
    axes = figure.add_subplot()
    draw_chart(axes, chart_of(RISING, two("border", "boundary", ACROSS / 40, "truth")), 80)
    screen = FigureCanvasAgg(figure)
    screen.draw()
    pixels = np.asarray(screen.buffer_rgba(), dtype=int)[::-1]
    places = axes.transData.transform([(5, y) for y in (1, 3, 10, 17, 19)]).astype(int)
    warmth = [pixels[y, x, 0] - pixels[y, x, 2] for x, y in places]
    assert warmth == sorted(set(warmth)) and warmth[2] == 0
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["truth", "no", "yes", "fits disagree"]
