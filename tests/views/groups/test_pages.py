"""Two groups on the page and in the exports: published cases, and random sequences against the three rules."""

import csv
import html
import io
import random
import re
from contextlib import suppress

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import explorer
from explorer import InputError, exports
from explorer.scenario import link
from tests.hunts import IS_BRIEF, ROUNDS
from tests.pages import Page
from tests.web.page.test_sequences import BOXES, DATA, EXPERTS, KNOWN, PRIOR, no_examples, on_screen, shown, some_text

BIRTHS = "app=gamma&groups=2&shape=2&rate=1&count=217&units=111&b_shape=2&b_rate=1&b_count=66&b_units=44"
MOVES_SCALE = ("ask", "edit_", "save_", "cancel_")
FIRSTS = (
    PRIOR
    | DATA
    | KNOWN
    | BOXES
    | EXPERTS
    | {"earlier", "studies", "heterogeneity", "overall", "truth", "suppose", "future", "design"}
)


def test_hoffs_birth_rates():
    assert explorer.results(BIRTHS)["contrast"]["probability"] == approx(0.972560055, abs=1e-7)
    page = Page(f"{BIRTHS}&group_name=No degree&b_group_name=Degree")
    assert "(No degree − Degree)" in page.text("sentence")
    assert "above 0 is 97.3%; the priors alone gave 50%" in page.text("sentence")
    rows = list(csv.DictReader(io.StringIO(exports.export(page.scenario, "csv").decode())))
    assert float(rows[-1]["mean"]) == approx(219 / 112 - 68 / 45)
    assert "97.3%" in exports.export(page.scenario, "html").decode()


def test_a_published_odds_ratio():
    prior = explorer.results("groups=2&alpha=10&beta=90&b_alpha=5&b_beta=95&contrast=odds&mass=0.9")["contrast"][
        "prior"
    ]
    assert (prior["mean"], *prior["interval"][0]) == approx((2.66853933, 0.870192354, 6.03093578), rel=1e-6)


def test_a_ratio_with_no_finite_mean_says_so():
    assert "has a median of 1 and no finite mean" in Page(
        "groups=2&alpha=1&beta=1&b_alpha=1&b_beta=1&contrast=ratio"
    ).text("sentence")


def test_removing_and_adding_the_group_loses_nothing():
    page = Page("alpha=2&beta=3&threshold=0.4&pins=1:5:5").do("add_group")
    assert "threshold" not in page.given() and page.given()["b_prior"] == "same"
    two = page.type(b_successes=3, b_trials=9, threshold=0.1, b_group_name="Placebo").given()
    assert page.do("contrast:ratio", "contrast:difference").given() == two
    assert page.do("remove_group").given() == link.pairs(
        "app=beta&alpha=2&beta=3&threshold=0.4&pins=1:5:5&worked_on=none"
    )
    assert page.do("add_group").given() == two


def test_exchanging_the_groups_takes_everything_along():
    page = Page("app=normal&groups=2&flat=1&b_mean=1&b_sd=2&sigma=3&n=4&sample_mean=5&group_name=Control")
    assert page.do("exchange_groups").given() == link.pairs(
        "app=normal&groups=2&b_flat=1&mean=1&sd=2&sigma=3&b_sigma=3&b_n=4&b_sample_mean=5&b_group_name=Control"
        "&direction=below&control=a&group=b"
    )


def test_each_group_keeps_its_own_judgements_and_experts():
    page = Page("groups=2&view=elicit&group_name=Drug&b_group_name=Placebo&judged=0.25:0.4,0.5:0.5,0.75:0.6")
    page.do("use_fit", "view:elicit", "group:b")
    assert page.box("b_judged.1.1") == "" and "Beta(" not in page.text("sentence")
    page.type(b_judged="0.25:0.2,0.5:0.3,0.75:0.4").do("add_expert", "use_pool:mixture")
    assert [float(each.prior.quantile(0.5)) for each in page.scenario.groups] == approx([0.5, 0.3], abs=0.01)
    report = exports.export(page.scenario, "html").decode()
    assert "The judgements and their fit, for Drug" in report and "The experts and their pool, for Placebo" in report
    assert report.count("elicited by stating") == 2


def test_both_groups_judgements_follow_the_asked_scale():
    query = "app=exponential&groups=2&lowest=0.5&highest=4&b_lowest=0.1&b_highest=2&b_likely=1&b_truth=0.25"
    page = Page(query).do("ask:lifetime")
    wanted = {"lowest": "0.25", "highest": "2", "b_lowest": "0.5", "b_highest": "10", "b_truth": "4"}
    assert wanted.items() <= page.given().items() and "b_likely" not in page.given()
    assert page.do("ask:natural").given() == link.pairs(query)


def test_with_lifetimes_the_sentence_says_that_the_contrast_is_of_rates():
    page = Page("app=exponential&groups=2&ask=lifetime&contrast=ratio&view=whatif")
    assert "you would be 90% sure that the ratio of the rates (A / B) is above 1" in page.text("sentence")


@pytest.mark.slow
def test_each_plan_in_the_report_speaks_of_its_own_curve():
    report = exports.export(
        link.parse("groups=2&future=9&threshold=0&truth=0.9&b_truth=0.1&view=plan&curve=power"), "html"
    )
    assert b"An assurance of 70% cannot be reached" in report and b"conclusion is not true" not in report


def test_borrowing_for_means_agrees_with_the_closed_form():
    query = "app=normal&groups=2&mean=0&sd=9&b_mean=0&b_sd=0.3&sigma=2&n=20&sample_mean=1.2&b_n=8&b_sample_mean=0.9"
    view = explorer.results(f"{query}&threshold=0&view=whatif&question=strength")["view"]

    def probability(size):  # with the second group's prior worth this many
        first = 20 + 4 / 81
        return stats.norm.sf(0, 24 / first - 7.2 / (8 + size), 2 * np.sqrt(1 / first + 1 / (8 + size)))

    assert view["table"]["b_probability_by_strength"] == approx(probability(np.array(view["table"]["strength"])))
    assert probability(view["answers"]["b_turning_strength"]) == approx(0.9, abs=1e-5)


def test_the_tipping_point_agrees_with_the_closed_form():
    """With flat priors, 1.2816 × 3 × √(2 / n) falls below 1 at n = 29.6."""
    query = "app=normal&groups=2&flat=1&b_flat=1&sigma=3&suppose=1&b_suppose=0&threshold=0&view=whatif"
    assert explorer.results(query)["view"]["answers"]["convinced_size"] == 30


def test_the_answer_follows_a_drag_and_the_smallest_study_follows_its_end():
    page = Page(
        "app=normal&groups=2&flat=1&b_flat=1&sigma=10&certainty=0.975&threshold=0&truth=2.5&b_truth=0&future=40"
    )
    page.send(("do", "view:plan"), ("curve", "power"))
    assert "takes 252 observations in each group" in page.text("sentence")  # 2 × (2.8016 × 4)² = 251.2
    page.send(("truth", "5"), dragging=True)
    assert "60.9%" in page.text("sentence") and "takes" not in page.text("sentence")
    assert "takes 63 observations in each group" in page.send().text("sentence")


def some_edit(rng, page):
    screen = html.unescape(on_screen(page))
    if rng.random() < 0.45:
        orders = map("".join, re.findall(r'data-do="([^"#]+)"|value="(\w+:[\w:]+)"', screen))
        return "do", rng.choice(
            [each.split()[0] for each in orders if not each.startswith(("twin", "play", "remove_g"))]
        )
    name = rng.choice([name for name in re.findall(r'data-key="([\w.]+)"', screen) if name != "do"] or ["mass"])
    key = page.scenario.keys.get(name)
    choices = list(getattr(key, "options", "01" if type(key).__name__ == "Flag" else ""))
    return name, rng.choice(choices) if choices else "3:9,5:8" if name.endswith(("earlier", "studies")) else some_text(
        rng, name
    )


def check_exports_and_reconnection(page):
    for format in ("json", "csv", "scipy"):
        with no_examples(), suppress(InputError):
            exports.export(page.scenario, format)
    seen = shown(page.send())
    assert shown(page.reconnect().send()) == seen


@pytest.mark.random
@pytest.mark.parametrize("seed", range(ROUNDS // 4))
@pytest.mark.parametrize("app", ["beta", "gamma", "normal", "exponential"])
def test_one_groups_controls_never_touch_the_other(app, seed):
    rng, page = random.Random(f"{app} {seed}"), Page(f"app={app}").do("add_group")
    finished_curves = set()
    for step in range(60):
        name, text = edit = some_edit(rng, page)
        print(page.link, page.memory.get("refused", ""), edit)  # shown if it fails
        before, waiting = page.given(), {box.partition(".")[0] for box in page.memory.get("refused", {})}
        after = page.send(edit, follow=False).given()
        assert "Something went wrong" not in page.text("alerts")
        changed = {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)} - waiting
        if text.startswith(("accept", "exchange", "adopt_sizes", *MOVES_SCALE)):
            pass
        elif name.startswith("b_") or (name == "do" and before.get("group") == "b"):
            assert not changed & FIRSTS
        else:  # The second group's prior may have been following the first's all along, and the link now says so.
            assert not any(key.startswith("b_") for key in changed if after.get(key, before.get(key)) != "same")
        if name == "do" and changed & before.keys() & (PRIOR | DATA) and not text.startswith(("add_", "observe")):
            replaced = link.pairs(page.reply["replaced"][0]["link"])
            assert {key: text for key, text in replaced.items() if text} == before
        if step % 10 == 9:
            # A plan's whole curve can take seconds, so a brief hunt waits for each kind only once in a sequence.
            curve = after.get("curve", "assurance") if after.get("view") == "plan" else None
            if not (IS_BRIEF and curve and curve in finished_curves):
                check_exports_and_reconnection(page)
            finished_curves.add(curve)


RULED = "groups=2&alpha=2&beta=3&b_alpha=4&b_beta=12&successes=18&trials=40&b_successes=5&b_trials=20"


@pytest.mark.parametrize(
    "rule",
    [
        "",
        "threshold=0.05",
        "threshold=0",
        "direction=below",
        "contrast=ratio&threshold=3",
        "contrast=odds&threshold=1.25",
    ],
)
def test_exchanging_the_groups_keeps_the_claim(rule):
    page = Page(f"{RULED}&{rule}")
    given, before = page.given(), explorer.results(page.link)["contrast"]["probability"]
    assert explorer.results(page.do("exchange_groups").link)["contrast"]["probability"] == approx(before, abs=1e-5)
    assert page.do("exchange_groups").given() == given


def test_what_was_set_aside_is_exchanged_too():
    page = Page("alpha=2&beta=8&threshold=0.3").do("add_group").type(threshold=0.05).do("contrast:ratio")
    page.do("form:mode", "exchange_groups", "contrast:difference", "group:b", "form:shapes")
    assert {"threshold": "-0.05", "direction": "below", "b_alpha": "2", "b_beta": "8"}.items() <= page.given().items()
    assert "threshold" not in page.do("remove_group").given()  # 0.3 was the other group's
    assert page.do("add_group", "exchange_groups", "remove_group").given()["threshold"] == "0.3"


def test_the_smallest_study_is_past_the_dip_when_sure_already():
    query = f"{RULED}&view=plan&curve=power&start=carry&threshold=0.05&future=30&truth=0.45&b_truth=0.25&power=0.8"

    def power(size):
        counts, x = np.arange(size + 1), np.linspace(0, 1, 4001)
        above = stats.beta.sf(x + 0.05, 20 + counts[:, None], 25 + size - counts[:, None])
        control = stats.beta.pdf(x, 9 + counts[:, None], 27 + size - counts[:, None]) / 4000
        return stats.binom.pmf(counts, size, 0.45) @ (above @ control.T >= 0.9) @ stats.binom.pmf(counts, size, 0.25)

    sentence = Page(query).text("sentence")
    found = int(
        re.search(
            r"takes 1 more trial in each group; it dips again after that, and holds for every size from (\d+)", sentence
        )[1]
    )
    assert power(found) >= 0.8 > power(found - 1) and found > 1
    assert f"Use {found} more as the planned size" in sentence and "that sure already" in sentence
    assert "50% takes 1 more trial in each group. But" in Page(query.replace("0.8", "0.5")).text("sentence")


def test_a_mixtures_strength_says_what_it_is():
    query = RULED.replace("b_alpha=4&b_beta=12", "b_mixture=1:4:16,1:10:30&b_robust=0.2")
    page = Page(f"{query}&threshold=0.05&view=whatif&question=strength")
    assert "it is worth 30 on average over its components, leaving aside the vague" in page.text("sentence")


def test_rounding_beside_one_is_not_shown():
    assert "0.99999" not in Page("app=normal&groups=2&mean=1&sd=3&b_mean=0&b_sd=2").text()
    for size in range(1, 30):
        assert "0.99999" not in Page(f"app=normal&mean=1&sd=3&sigma=7&n={size}&sample_mean=1&posterior=1").text()


def test_a_default_sd_names_its_group():
    assert Page("app=normal&groups=2&view=plan&future=9&b_sigma=15").text("sentence").endswith("known SD of 1 for A.")
