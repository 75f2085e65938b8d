"""Each kind of prior through what the page does with one."""

import csv
import io

import pytest
from pytest import approx
from scipy import stats

import explorer
from explorer import exports
from explorer.families import FAMILIES
from tests.pages import Page
from tests.priors import ONE_PARAMETER
from tests.test_shake import VIEWS, assert_sound

CUT = "alpha=2&beta=3&truncate=0.3:0.9"
DATA = {
    "beta": "successes=3&trials=12",
    "gamma": "count=3&units=2",
    "normal": "n=3&sample_mean=2",
    "precision": "n=4&sum_squares=3",
    "exponential": "events=3&time=9",
    "effect": "estimate=2&se=1.5",
    "ratio": "estimate=0.7&se=0.3",
}
FORMS = [(app, form.name) for app, family in ONE_PARAMETER.items() for form in family.priors.other_forms]


def cut_mean(a, b):
    """Of a beta distribution between 0.3 and 0.9."""
    inside = [stats.beta(shape, b).cdf(0.9) - stats.beta(shape, b).cdf(0.3) for shape in (a + 1, a)]
    return a / (a + b) * inside[0] / inside[1]


@pytest.mark.slow
@pytest.mark.parametrize(("app", "form"), FORMS)
def test_every_kind_opens_in_every_app_on_every_scale_and_gives_way_again(app, form):
    page = Page(f"app={app}&{DATA[app]}&posterior=1&shade=1&null=0.5&quantile=0.3")
    start = page.given()
    page.do(f"form:{form}", "pin")
    assert Page(page.link).scenario.group.form.name == form
    for scale in page.scenario.family.scales:
        assert_sound(page.send(("do", f"scale:{scale.name}"), ("interval", "hdi"), pointer=0.5), scale.name)
        assert not page.text("alerts") and "Pin 1" in page.text("blocks")
    page.do("scale:natural", "unpin:0", f"form:{FAMILIES[app].priors.offered_forms[0].name}")
    assert page.given() == start | {"interval": "hdi"}


@pytest.mark.parametrize("view", [view for view in VIEWS if "elicit" not in view])
@pytest.mark.parametrize(
    "query",
    [
        f"{CUT}&{DATA['beta']}",
        f"points=0:1,0.4:2,1:1&{DATA['beta']}",
        f"app=gamma&drawn=1:0,2:1,5:0&{DATA['gamma']}&robust=0.2",
        f"app=normal&prior=t:0:1:4&{DATA['normal']}",
        f"app=precision&prior=lognormal:0:0.5&ask=sd&{DATA['precision']}",
        f"app=precision&prior=halft:1:5&prior_scale=sd&ask=sd&{DATA['precision']}",
        f"app=precision&prior=exponential:0.5&prior_scale=variance&ask=variance&{DATA['precision']}",
        f"app=exponential&prior=halfnormal:5&prior_scale=lifetime&ask=lifetime&robust=0.1&{DATA['exponential']}",
        f"app=gamma&prior=invgamma:4:3&{DATA['gamma']}",
        f"app=effect&mean=0&sd=3&{DATA['effect']}",
        f"app=effect&prior=halft:2:3&{DATA['effect']}",
        f"app=ratio&median=1&log_sd=0.4&robust=0.2&{DATA['ratio']}",
        f"app=ratio&points=0.5:1,1:2&{DATA['ratio']}",
    ],
)
def test_every_view_answers(query, view):
    page = Page(f"{query}&{view}")
    assert_sound(page, view)
    assert page.text("sentence") and not page.text("alerts")


def test_a_new_kind_starts_where_the_prior_was():
    page = Page("app=normal&mean=170&sd=10").do("form:t")
    assert page.given()["prior"] == "t:170:9.9:3"
    assert page.send(("prior.0.2", "7")).do("form:points", "form:t").given()["prior"] == "t:170:9.9:7"
    assert Page("app=normal&mean=170&sd=10").do("form:drawn").given()["drawn"] == "140:0,170:1,200:0"
    assert Page("app=normal&mean=37&sd=0.4").do("form:points").scenario.group.prior.mean == approx(37)


def test_looking_through_the_kinds_starts_each_from_the_prior_that_was_left():
    page = Page("alpha=6&beta=14").do("form:drawn", "form:lognormal", "form:mixture")
    assert page.given()["mixture"].startswith("1:6:14,") and "truncate" not in page.given()
    assert page.do("form:shapes").link == "app=beta&alpha=6&beta=14"


def test_a_stroke_changes_only_what_it_passes_and_one_back_undoes_it():
    page = Page("drawn=0:0,0.5:10,0.71:7,1:0")
    before = page.link
    page.stroke((0.595, 1), (0.67, 1), (0.745, 1))
    points = dict(page.scenario[page.scenario.group.form.keys[0]])
    assert [*points] == approx([0, 0.5, *(x / 100 for x in range(60, 75, 2)), 1])
    assert points[0.5] == 10 and points[0.66] == approx(5.3, abs=0.02)  # a density of 1, where the area was 5.3
    assert [entry["link"] for entry in page.history] == [before]


def test_a_stem_follows_the_pointer_and_many_are_painted_over():
    page = Page("points=0.2:1,0.5:1,0.8:2").stroke((0.48, 0.3), (0.7, 0.6))
    assert page.scenario.group.prior.atoms.probabilities == approx([0.4 / 3, 0.6, 0.8 / 3], abs=1e-3)
    page.type(span="0:1", grid=21).do("grid").stroke((0.5, 0), (1, 0))
    assert page.scenario.group.prior.atoms.probabilities == approx([0.1] * 10 + [0] * 11)


def test_points_are_edited_by_keyboard_and_a_bad_one_waits_in_its_box():
    page = Page("").do("form:drawn", "shape:step", "show:points")
    assert page.given()["drawn"] == "0:0,0.5:0,0.5:1,1:1"
    page.send(("drawn.3.1", "-2"))
    assert "Height 4 must be" in page.text("alerts") and page.box("drawn.3.1") == "-2"
    assert (
        page.send(("drawn.3.1", "0,5")).do("drop_row:0", "add_point").given()["drawn"] == "0.5:0,0.5:1,0.75:0.75,1:0.5"
    )
    assert Page("points=0.2:1,0.5:-1").box("points") == "0.2:1,0.5:-1"


def test_a_mixture_is_edited_and_shows_every_posterior_weight():
    page = Page("prior=uniform:0:0.5&successes=1&trials=1").do("pin", "form:mixture", "drop_row:1")
    page.do(*["add_component"] * 5, "add_component:0")
    for place in range(1, 6):
        page.send((f"mixture.{place}.1", str(place)), (f"mixture.{place}.2", "1"))
    page.send(("mixture.6.1", "points([0], [1])"))
    means = [0.25, *(a / (a + 1) for a in range(1, 6)), 0]
    weights = [component["weight"] for component in explorer.results(page.link)["posterior"]["components"]]
    assert weights == approx([mean / sum(means) for mean in means])
    assert all(f"{100 * weight:.3g}" in page.text("blocks") for weight in weights) and "ruled out" in page.text(
        "blocks"
    )


def test_the_nearest_conjugate_has_the_same_mean_and_sd():
    page = Page("drawn=0:0,0.5:1,1:0&successes=1&trials=2&nearest=1")
    assert "Nearest beta Beta(2.5, 2.5)" in page.text("blocks") and "differ by up to 2 percentage" in page.text(
        "sentence"
    )
    assert "Nearest beta Beta(1, 1)" in page.do("shape:flat").text("blocks")
    assert "No beta distribution" in Page("points=0:1,1:1&nearest=1").text("sentence")
    [(_, heavy)] = Page("app=normal&prior=t:3:1:1&nearest=1").scenario.group.compared
    assert (heavy.quantile(0.25), heavy.quantile(0.75)) == approx((2, 4), rel=1e-5)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("drawn=0.5:1,1:1&successes=2&trials=10", "rules out 0.2, where the data point"),
        ("drawn=0:1,0.3:0,0.6:0,1:1&successes=4&trials=10", "rules out 0.4"),
        ("points=0.2:1,0.8:1&successes=50&trials=100", "rules out 0.5"),
        ("points=0:1&successes=1&trials=3", "no chance at all"),
        ("points=0.2:1,0.8:1&successes=1&trials=6", ""),
        ("drawn=0:0,0.5:1,1:0&successes=0&trials=6", ""),
    ],
)
def test_it_says_when_the_prior_rules_out_the_data(query, said):
    sentence = Page(f"{query}&posterior=1").text("sentence")
    assert said in sentence if said else "rules out" not in sentence


def test_the_table_of_a_discrete_prior_is_bayes_rule():
    text = Page("points=0.2:0.1,0.5:0.25,0.8:0.65&successes=1&trials=6").text("blocks")
    assert "Prior Likelihood Product Posterior 0.2 0.1 0.3932 0.03932 0.6167" in text and "Total 1 0.06376 1" in text


def test_the_posterior_becomes_the_prior_exactly_and_in_its_own_form():
    page = Page(f"{CUT}&{DATA['beta']}").do("posterior_as_prior").type(successes=4, trials=5).do("posterior_as_prior")
    assert page.given() == {"app": "beta", "alpha": "9", "beta": "13", "truncate": "0.3:0.9"}
    assert (
        Page("points=0.25:1,0.75:1&successes=1&trials=1").do("posterior_as_prior").given()["points"]
        == "0.25:0.25,0.75:0.75"
    )


def test_it_can_be_the_design_prior():
    page = Page(f"{CUT}&view=plan&curve=critical&future=20&threshold=0.4").do("design_from_prior:1", "preset:uniform")
    assert page.scenario.group.design_prior.mean == approx(cut_mean(2, 3)) and "truncate" not in page.given()
    assert "The data come from Beta(2, 3), from 0.3 to 0.9" in page.do("show:design").text("controls")


def test_a_room_takes_every_kind_at_once():
    host = Page("view=class", secret="f").type(my_question="Q?").do("open_room")
    room = f"room={host.given()['room']}"
    given = {"Ann": CUT, "Bo": "alpha=1&beta=9", "Cy": "points=0:1,1:1", "Di": "points=0.1:1&robust=0.5"}
    pages = [
        Page(f"{room}&{prior}", secret=str(at)).type(my_nickname=name) for at, (name, prior) in enumerate(given.items())
    ]
    assert all("You can still change it" in page.do("submit").text("card") for page in pages)
    host.do("stage:revealed").type_data(successes=6, trials=10).do("publish", "download_room")
    assert "Ann predicted the data best" in host.text("sentence")
    ann, bo, cy, di = csv.DictReader(io.StringIO(host.reply["download"][1]))
    assert (ann["prior_alpha"], float(ann["posterior_mean"]), bo["posterior_alpha"]) == (
        "",
        approx(cut_mean(8, 7)),
        "7",
    )
    assert (cy["rank"], cy["posterior_mean"], di["rank"]) == ("4", "", "2")
    for page in pages:
        assert_sound(page.reconnect().send(), page.link)
    assert host.do("pool_room", "use_pool:mixture").scenario.group.prior.mean == approx(
        (cut_mean(2, 3) + 0.1 + 0.5 + 0.3) / 4
    )


def test_exports_give_its_figures():
    assert explorer.results(f"{CUT}&{DATA['beta']}")["posterior"]["mean"] == approx(cut_mean(5, 12), rel=1e-8)
    report = exports.export(Page(f"drawn=0:0,0.37:1,1:0&{DATA['beta']}&null=0.5").scenario, "html").decode()
    assert all(said in report for said in ("has no sample size", "0.37", "The Bayes factor for the probability"))
    table = csv.DictReader(io.StringIO(exports.export(Page("points=0.2:1,0.6:3").scenario, "csv").decode()))
    assert [(row["value"], float(row["probability"])) for row in table] == [
        ("0.2", approx(0.25)),
        ("0.6", approx(0.75)),
    ]


@pytest.mark.parametrize(
    ("app", "scale"), [("precision", "sd"), ("precision", "variance"), ("exponential", "lifetime")]
)
def test_every_kind_opens_on_the_scale_that_people_think_in(app, scale):
    family = FAMILIES[app]
    for form in family.priors.on(family.scale_named(scale)).other_forms:
        page = Page(f"app={app}&{DATA[app]}&posterior=1").do(f"ask:{scale}", f"form:{form.name}")
        assert_sound(page, form.name)
        assert not page.text("alerts") and page.given()["prior_scale"] == scale
        assert Page(page.link).scenario.group.form is form


def test_a_ratio_cannot_be_zero():
    assert "cannot be exactly 0" in Page("app=ratio&points=0:1,1:1").text("alerts")


def test_a_refused_flag_leaves_a_link_that_opens():
    assert not Page(Page("app=normal&flat=maybe").link).text("alerts")
