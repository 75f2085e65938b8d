"""A drag that the browser draws itself must show what the server would have drawn."""

import html
import random
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats
from scipy.spatial import KDTree

from explorer.web import assets
from tests.browser.gestures import along, box, chart, drag, enter, expect_link, settle
from tests.pages import Page
from tests.servers import SlowLine

SEEN = "successes=3&trials=5&posterior=1"
PINS = "pins=1:2:3;1:9:2&pin_names=<Ann>"
SCENES = [
    "",
    SEEN,
    f"{SEEN}&{PINS}&shade=1&limit=60",
    f"alpha=0.8&beta=0.8&{SEEN}&quantile=0.9",
    f"mean=0.3&sd=0.15&{SEEN}&null=0.5",
    f"alpha=0&beta=0&{SEEN}",
    f"{SEEN}&range=1&from=0.2&to=0.6",
    f"{SEEN}&history=0:0,1:1,2:3&truth=0.4",
    f"{SEEN}&scale=logit",
    f"{SEEN}&scale=odds",
    "successes=300&trials=500&limit=500&posterior=1&zoom=posterior",
    "successes=0&trials=30&limit=30&posterior=1",
    "app=gamma&count=10&units=6&posterior=1",
    "app=gamma&shape=0.5&rate=0&count=10&units=1&posterior=1",
    "app=gamma&shape=2&rate=1&count=10&units=6&posterior=1&scale=log&shade=1",
    "app=normal&n=8&sample_mean=2&posterior=1",
    "app=normal&flat=1&n=8&sample_mean=172&sigma=9&posterior=1",
    "app=precision&n=10&sum_squares=14&posterior=1",
    "app=precision&n=10&sum_squares=14&posterior=1&scale=sd",
    "app=exponential&events=6&time=20&posterior=1",
    "app=exponential&events=6&time=20&posterior=1&scale=lifetime",
    "app=normal-gamma&n=8&sample_mean=2&sample_sd=1.5&posterior=1",
    "app=effect&mean=0&sd=3&estimate=2&se=1.5&posterior=1",
    "app=ratio&median=1&log_sd=0.4&estimate=0.76&se=0.1&posterior=1&shade=1&pins=1:-0.3:0.2",
    "app=exponential&mean=5&sd=2&prior_scale=lifetime&events=6&time=20&posterior=1&scale=lifetime",
]
UNSWEPT = {"limit", "null", "null_weight", "truth"}
DRAW = """async ([address, packed, stops]) => {
  const { axesFor, drawStop, unpack } = await import(address);
  const sweep = await unpack(packed);
  return stops.map((share) => {
    const stop = Math.round(share * (sweep.stops.length - 1));
    const axes = axesFor(sweep, stop, sweep.axes[0]);
    return { values: sweep.stops[stop], held: axes.held, svg: drawStop(sweep, stop, axes) };
  });
}"""


def sliders(page):
    found = re.findall(r'id="range-(\w+)".*?min="(.*?)" max="(.*?)" step="(.*?)"', page.html("controls"))
    return [(key, *map(float, span)) for key, *span in found if key not in UNSWEPT]


def marks(svg):
    """By class: each one's points, in pixels, a tenth of a pixel apart where they are in sight."""
    found = {}
    for look, data in re.findall(r'<path class="((?:line|band) [^"]*)"[^>]*? d="M([^"]*)"', svg):
        numbers = [*map(float, re.findall(r"-?[\d.]+", data))]
        corners = np.reshape([*numbers[:2], numbers[0], numbers[2]] if "V" in data else numbers, (-1, 2)) / 10
        corners = np.vstack((corners, corners[:1])) if "Z" in data else corners
        travelled = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
        points = np.column_stack([np.interp(np.arange(0, travelled[-1] + 0.1, 0.1), travelled, c) for c in corners.T])
        found.setdefault(look, []).append(points[points[:, 1] >= 0])
    for look, x, y in re.findall(r'<circle class="([^"]*)" cx="(.*?)" cy="(.*?)"', svg):
        found.setdefault(look, []).append(np.array([[float(x), float(y)]]))
    return {look: points for look, each in found.items() if len(points := np.vstack(each))}


def gaps(first, second, look):
    """Where a band has no height, there is nothing of it to see."""
    for one, other in ((first[look], second[look]), (second[look], first[look])):
        seen = one[one[:, 1] < one[:, 1].max() - 0.5] if "band" in look else one
        # The gap to every fifth point is never the smaller, so only where that is large must the rest be searched.
        coarse = KDTree(other[::5]).query(seen)[0]
        doubtful = seen[coarse > 1]
        yield KDTree(other).query(doubtful)[0].max() if len(doubtful) else coarse.max(initial=0)


def texts(svg, kind):
    return sorted(map(html.unescape, re.findall(rf'<text class="{kind}[^>]*>(.*?)<', svg)))


@pytest.fixture(scope="module")
def drawing(browser, server):
    page = browser.new_page()
    page.goto(server.url)
    yield lambda packed, stops: page.evaluate(DRAW, [server.url + assets.address("sweep-drawing.js"), packed, stops])
    page.close()


@pytest.mark.parametrize("scene", SCENES)
def test_each_stop_is_within_a_pixel_of_the_ordinary_chart(drawing, scene):
    chosen = random.Random(scene)
    for key, *span in sliders(Page(scene)):
        if key in ("alpha", "beta") and "alpha=0&" in scene:
            continue  # the prior is improper all the way
        if key == "shape" and "rate=0&" in scene:
            continue  # and so is this one
        (packed,) = Page(scene).send(only_pointer=True, sweep=[(key, *span)]).reply["sweeps"]
        for stop in drawing(packed, [0, 1, chosen.random(), chosen.random()]):
            keys = ("successes", "trials") if len(stop["values"]) == 2 else (key,)
            if stop["values"] == [3, 5]:
                continue  # where it began
            edits = zip(keys, map(str, stop["values"]), strict=True)
            page = Page(scene).send(*edits, dragging=True, drawing=True, axes=stop["held"])
            where, ordinary = (key, stop["values"]), page.html("chart").split('<svg class="chart"')[1]
            assert page.text("alerts") == "", where
            assert texts(stop["svg"], "end") == texts(ordinary, "end"), where
            if key != "quantile":  # whose own label waits for the server
                assert texts(stop["svg"], "name") == texts(ordinary, "name"), where
            swept, wanted = marks(stop["svg"]), marks(ordinary)
            assert swept.keys() == wanted.keys(), where
            for look in wanted:
                assert max(gaps(swept, wanted, look)) <= 1, (*where, look)


@pytest.mark.parametrize(
    "scene", ["drawn=0:0,0.5:1,1:0", "robust=0.2", "groups=2", "view=plan", "shade=1&interval=hdi"]
)
def test_what_has_no_closed_form_is_left_to_the_server(scene):
    assert "sweeps" not in Page(f"{scene}&{SEEN}").send(only_pointer=True, sweep=[("successes", 0, 10, 1)]).reply


def prior_path(page):
    return chart(page).locator(".line.prior.solid").get_attribute("d")


def test_the_chart_follows_while_the_server_is_out_of_reach(visit, server):
    line = SlowLine(server.port, 0.05)
    page = visit(SEEN, base=line.url)
    drag(page, "Prior mode", 0.2, 0.25, release=False)
    expect_link(page, "mode=0.25")
    line.delay, seen = 1.5, set()
    for share in np.linspace(0.3, 0.9, 13):
        page.mouse.move(*along(page, "Prior mode", share))
        seen.add(prior_path(page))
    assert len(seen) == 13 and "mode=0.9" not in page.url
    last = marks(chart(page).inner_html())
    page.mouse.up()
    expect_link(page, "mode=0.9")
    settle(page)
    expect(page.get_by_role("row", name="Prior")).to_contain_text("Beta(3.7, 1.3)")
    assert "Beta(3.7, 1.3)" in chart(page).get_attribute("aria-label")
    assert max(gaps(last, marks(chart(page).inner_html()), "line prior solid")) <= 1
    line.close()


def test_a_quick_drag_past_what_is_possible_leaves_the_last_curve_that_was_drawn(visit, server):
    line = SlowLine(server.port, 0.05)
    page = visit("mean=0.1&sd=0.05", base=line.url)
    drag(page, "Prior SD", 0.1, 0.12, release=False)
    settle(page)
    line.delay = 0.5
    for share in (0.2, 0.3, 0.5):
        page.mouse.move(*along(page, "Prior SD", share))
    last, sd = marks(chart(page).inner_html()), page.locator("#range-sd").input_value()
    page.mouse.move(*along(page, "Prior SD", 1))
    page.mouse.up()
    settle(page)
    expect(page.locator("#box-sd")).to_have_attribute("aria-invalid", "true")
    assert float(sd) > 0.2 and last.keys() == marks(chart(page).inner_html()).keys()
    expect(page.get_by_role("row", name="Prior")).to_contain_text(sd)
    line.close()


def test_after_any_run_of_drags_and_typing_the_chart_is_the_servers(visit, server):
    line, chosen = SlowLine(server.port, 0.03), random.Random(15)
    page = visit("posterior=1", base=line.url)
    for _ in range(14):
        name = chosen.choice(["Prior mode", "Prior concentration", "Successes", "Trials"])
        shares = [chosen.choice([0, 1, chosen.random(), chosen.random()]) for _ in range(3)]
        drag(page, name, *shares, release=False)
        page.wait_for_timeout(250)
        during = chart(page).inner_html()
        page.mouse.up()
        if chosen.random() < 0.7:
            settle(page)
            after = chart(page).inner_html()
            if texts(during, "end") == texts(after, "end"):
                swept, wanted = marks(during), marks(after)
                assert swept.keys() == wanted.keys()
                assert all(max(gaps(swept, wanted, look)) <= 1 for look in wanted)
        elif chosen.random() < 0.5:
            enter(page, "Prior concentration", chosen.randint(3, 9))
    line.close()


def plot_size(page):
    return [float(size) for size in chart(page).get_attribute("data-area").split()[2:]]


def peak_of(page, look):
    """The curve's highest point, as shares of the way across and up the plot."""
    points, (width, height) = marks(chart(page).inner_html())[look], plot_size(page)
    summit = points[points[:, 1] == points[:, 1].min()].mean(0)
    return summit[0] / width, 1 - summit[1] / height


@pytest.mark.parametrize("is_entered", [True, False])
def test_a_drag_straight_after_typing_shows_the_typed_prior(visit, server, is_entered):
    line = SlowLine(server.port)
    page = visit("alpha=2&beta=2&successes=3&trials=10&posterior=1", base=line.url)
    start, end = along(page, "Successes", 0.3), along(page, "Successes", 0.6)
    line.delay = 0.15
    box(page, "Prior alpha").fill("9")
    if is_entered:
        page.keyboard.press("Enter")
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    expect(page.get_by_role("row", name="Posterior")).to_contain_text("Beta(15, 6)")
    settle(page)
    assert peak_of(page, "line prior solid")[0] == pytest.approx(8 / 9, abs=0.01)
    assert peak_of(page, "line posterior dashed")[0] == pytest.approx(14 / 19, abs=0.01)

    # The rest of the drag needs no server.
    line.freeze()
    page.mouse.move(*along(page, "Successes", 0.1))
    assert peak_of(page, "line posterior dashed")[0] == pytest.approx(9 / 19, abs=0.01)
    line.close()


def test_the_chart_is_drawn_again_when_its_sweep_goes_out_of_date_under_a_held_slider(visit):
    page = visit(SEEN)
    drag(page, "Prior mode", 0.2, 0.5, release=False)
    settle(page)
    before = chart(page).get_attribute("viewBox")
    page.set_viewport_size({"width": 1200, "height": 768})
    expect(chart(page)).not_to_have_attribute("viewBox", before)


@pytest.mark.parametrize("scene", ["", "&robust=0.2"], ids=["swept", "drawn by the server"])
def test_the_curves_stay_large_enough_to_watch_while_a_slider_is_held(visit, scene):
    page = visit(f"successes=0&trials=30&limit=30&posterior=1{scene}")
    drag(page, "Successes", 0, 0.6, release=False)
    expect(page.locator("#sentence")).to_contain_text("18")
    settle(page)
    assert peak_of(page, "line likelihood broad")[1] > 0.28


FOLLOW = """async ([address, packed, route]) => {
  const { axesFor, unpack } = await import(address);
  const sweep = await unpack(packed);
  let axes = sweep.axes[0];
  return route.map((stop) => (axes = axesFor(sweep, stop, axes)).limits[2]);
}"""


def test_a_swept_axis_fits_the_curves_and_does_not_flicker_under_a_shaking_hand(visit):
    scene = Page("alpha=1&beta=1&successes=0&trials=100&limit=100&posterior=1")
    (packed,) = scene.send(only_pointer=True, sweep=[("successes", 0, 100, 1)]).reply["sweeps"]
    across = [stop + shake for stop in range(2, 98) for shake in (0, 1, 0, 1)]
    route = np.array(across + across[::-1])
    address = "./" + assets.address("sweep-drawing.js")
    tops = np.array(visit().evaluate(FOLLOW, [address, packed, route.tolist()]))
    shares = stats.beta.pdf(route / 100, route + 1, 101 - route) / tops
    assert shares.min() > 0.3 and shares.max() < 1
    moves = np.flatnonzero(np.diff(tops))
    assert 2 <= len(moves) <= 12 and np.diff(moves).min() >= 3
