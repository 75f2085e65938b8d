import base64
import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from PIL import Image
from pytest import approx
from scipy import stats

from explorer.base.errors import InputError
from explorer.exports import export
from explorer.exports.tables import csv_text
from explorer.scenario import link

DATA = {
    "beta": "successes=18&trials=30",
    "gamma": "count=10&units=6",
    "normal": "n=8&sample_mean=2&sigma=1.5",
    "precision": "n=10&sum_squares=14",
    "exponential": "events=6&time=20",
}
ASKED = "threshold=1&suppose=2&future=30&sample_sd=1.5"
EVIL = '</title><script>alert(1)</script> $\\frac{ "\nimport os # coding: x \\'


def text(query, format, **changes):
    return export(link.changed(link.parse(query), changes), format, "http://host/").decode()


def record(query):
    return json.loads(text(query, "json"))


def test_json_for_what_is_undefined():
    haldane = record("alpha=0&beta=0&trials=5")
    assert (haldane["posterior"]["proper"], haldane["posterior"]["mean"], haldane["log_marginal_likelihood"]) == (
        False,
        None,
        None,
    )
    assert record("alpha=1&beta=1")["prior"]["modes"] == []
    assert "posterior" not in record("posterior=1")
    assert record("alpha=0.0001&beta=10")["prior"]["beyond_floating_point"] == ["interval", "median"]
    flat = record("app=normal&flat=1&threshold=0&future=4&certainty=0.975")
    assert flat["prior"]["parameters"]["sd"] is None
    assert (flat["plan"]["critical"], flat["plan"]["assurance"]) == (approx(1.959964 / 2), None)


def test_json_for_a_mixture_and_a_plan():
    components = record("alpha=15&beta=45&successes=18&trials=30&robust=0.2")["posterior"]["components"]
    assert components[-1] == {"weight": approx(0.932193, abs=1e-6), "parameters": {"alpha": 19, "beta": 13}}
    assert record("alpha=4&beta=6&future=50&threshold=0.3&certainty=0.95")["plan"] == {
        "critical": 21,
        "assurance": approx(0.459722, abs=1e-6),
    }
    assert record("alpha=1&beta=99&future=3&threshold=0.5")["plan"] == {"critical": None, "assurance": 0}


def test_csv_holds_the_table_or_the_charts_numbers():
    rows = list(csv.DictReader(io.StringIO(text("app=gamma&count=10&units=6", "csv"))))
    assert [row["component"] for row in rows] == ["prior", "likelihood", "posterior"]
    assert [float(rows[2][end]) for end in ("interval_low", "interval_high")] == approx([0.98885, 2.99451], abs=5e-6)
    plan = list(
        csv.DictReader(io.StringIO(text("alpha=4&beta=6&view=plan&future=50&threshold=0.3&certainty=0.95", "csv")))
    )
    assert (plan[49]["size"], float(plan[49]["assurance"])) == ("50", approx(0.459722, abs=1e-6))


def test_a_spreadsheet_will_not_run_text():
    assert csv_text([["=1+1", " @x", "-a", -1.5, "ok"]]) == "'=1+1,' @x,'-a,-1.5,ok\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("view", "label"),
    [
        ("posterior=1&shade=1", "Likelihood"),
        ("view=derivation", "Prior"),
        ("view=elicit&method=roulette&experts=" + ",".join(["1:0:1"] * 9), "Pool"),
        ("view=whatif", "Posterior mean"),
        ("view=whatif&question=predict", "Posterior predictive"),
        ("view=whatif&question=strength", "Certainty"),
        ("view=whatif&question=map", "Prior mean"),
        ("view=plan", "Assurance"),
        ("view=gibbs", "Exact"),
    ],
    ids=lambda value: value[:26],
)
def test_every_views_figure(view, label):
    picture = ElementTree.fromstring(text(f"app=normal&{DATA['normal']}&{ASKED}&{view}", "svg", name=EVIL))
    assert label in "".join(picture.itertext())
    assert not [element for element in picture.iter() if element.tag.endswith("script")]


def test_png_and_pdf():
    scenario = link.parse("successes=3&trials=5&posterior=1")
    image = Image.open(io.BytesIO(export(scenario, "png"))).convert("RGB")
    assert image.width > 2000
    assert {(0xC6, 0x2F, 0x2F), (0x1C, 0x5F, 0xBF)} <= {colour for _, colour in image.getcolors(10**6)}
    assert export(scenario, "pdf").startswith(b"%PDF")


@pytest.mark.parametrize("extra", ["", "&robust=0.2"])
@pytest.mark.parametrize("with_data", [True, False])
@pytest.mark.parametrize("app", DATA)
def test_the_scipy_code_gives_the_apps_answer(app, with_data, extra, capsys):
    query = f"app={app}&mass=0.9{extra}" + f"&{DATA[app]}" * with_data
    exec(text(query, "scipy", name=EVIL).encode(), {})
    printed = [float(word) for word in re.findall(r"-?[0-9][0-9.e+-]*", capsys.readouterr().out)]
    expected = record(query)["posterior" if with_data else "prior"]
    assert printed == approx([expected["mean"], *expected["interval"][0]], rel=1e-9)


def test_each_tool_gets_its_own_parameterisation():
    assert "scale=1 / rate" in text("app=gamma&shape=3&rate=2", "scipy")
    assert "rate = rate" in text("app=gamma&shape=3&rate=2", "r")
    assert "alpha=3, beta=2" in text("app=gamma&shape=3&rate=2", "pymc")
    assert "normal(1.0, 2.0)" in text("app=normal&mean=1&sd=2", "stan")
    assert "dnorm(1, 1 / 2^2)" in text("app=normal&mean=1&sd=2", "jags")


@pytest.mark.parametrize("tool", ["scipy", "r", "pymc", "stan", "jags"])
def test_a_name_stays_in_its_comment(tool):
    [line] = (line for line in text("", tool, name=EVIL).splitlines() if "import os" in line)
    assert line.startswith(("# ", "// ")) and "\\" not in line


def test_code_is_honest_about_improper_priors(capsys):
    exec(text("alpha=0&beta=0&successes=3&trials=5", "scipy"), {})
    assert "mean: 0.6" in capsys.readouterr().out
    assert "improper" in text("alpha=0&beta=0&successes=3&trials=5", "stan")
    with pytest.raises(InputError, match="JAGS cannot express"):
        text("alpha=0&beta=0&successes=3&trials=5", "jags")
    with pytest.raises(InputError, match="no sampler"):
        text("alpha=0&beta=0&trials=5", "pymc")


def sections(report):
    return re.findall(r"<h2>(.*?)</h2>", report)


def test_only_the_sections_that_apply_appear():
    assert sections(text("alpha=0&beta=0", "html")) == ["The prior", "Methods paragraph", "To reproduce this"]
    assert "Seeing" not in text("alpha=2&beta=3", "html")


def test_a_full_report_is_self_contained_and_reproducible():
    query = "alpha=3.2637447&beta=7.1851252&method=quantiles&judged=0.5:0.3,0.9:0.5&threshold=0.2&suppose=0.5&future=30"
    report = text(query, "html", name=EVIL, rationale=EVIL)
    assert len(sections(report)) == 9
    assert "elicited by stating quantiles" in report and "<script" not in report
    [address] = re.findall(r'(?:href|src)="(?!data:)([^"]*)"', report)
    assert link.parse(address.replace("&amp;", "&")).group.prior == link.parse(query).group.prior
    for picture in re.findall(r"base64,([^\"]+)", report):
        assert ElementTree.fromstring(base64.b64decode(picture)).tag.endswith("svg")


def test_the_report_does_not_claim_a_fit_that_was_not_used():
    report = text("alpha=15&beta=45&method=quantiles&judged=0.5:0.3,0.9:0.5", "html")
    assert "not their fit" in report and "was elicited" not in report


def test_the_report_says_when_a_pool_was_not_used():
    assert "not their pool" in text("alpha=6&beta=4&experts=1:2:8,1:6:4", "html")
    used = text("mixture=0.5:2:8,0.5:6:4&experts=1:2:8,1:6:4", "html")
    assert "linear pool of 2" in used and "not their" not in used and "You said" not in used


def test_the_methods_name_the_likelihood_and_give_the_verdict():
    # The posterior is Normal(1.8, SD 0.9487), and 1 - Φ((1 - 1.8) / 0.9487) = 0.8005.
    report = text("app=normal&mean=0&sd=3&sigma=12&n=144&sample_mean=2&threshold=1", "html")
    assert "normal, with a known SD of 12" in report
    assert "is 80.05%, which falls short of the 90% required" in report


def test_supposed_data_are_called_that_and_the_plan_keeps_its_assurance():
    report = text("alpha=4&beta=6&suppose=0.6&threshold=0.3&future=30&width=0.2&curve=power", "html")
    assert report.count("18 successes in 30 trials") == report.count("18 successes in 30 trials (supposed)") > 2
    assert {"The study plan", "The study plan: interval width"} <= set(sections(report))


def test_the_report_shows_the_method_that_gave_the_prior():
    report = text("alpha=3.2637&beta=7.1851&judged=0.5:0.3,0.9:0.5&method=roulette", "html")
    assert "stating quantiles" in report and "not their fit" not in report
    assert "You said" not in text("method=roulette&lowest=0.1&highest=0.9", "html")


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("view=whatif", []),
        ("view=plan&curve=power", []),
        ("view=elicit&method=mode", []),
        ("view=plan&threshold=0.3", []),
        ("view=plan&width=0.1", ["The study plan: interval width"]),
        ("view=whatif&future=40", ["What the prior predicts"]),
        ("view=plan&suppose=0.5&threshold=0.3", ["The tipping point"]),
    ],
)
def test_a_report_holds_nothing_that_was_not_given(query, titles):
    report = text(f"alpha=3.84&beta=9.52&{query}", "html")
    assert sections(report) == ["The prior", *titles, "Methods paragraph", "To reproduce this"]
    assert not re.search(r"We will conclude|\b30 trials|above 0.31|extremes|Planned ", report)


def test_the_extremes_are_reported_only_if_given():
    query = "alpha=3.2637447&beta=7.1851252&judged=0.5:0.3,0.9:0.5"
    assert "extremes" not in text(query, "html")
    assert "stating plausible extremes and then quantiles" in text(f"{query}&lowest=0&highest=1", "html")


def test_a_known_sd_that_was_not_given_is_left_out_or_called_a_default():
    assert not re.search("known SD|sample size", text("app=normal&mean=170&sd=4", "html"), re.IGNORECASE)
    assert "9 observations with a known SD of 12" in text("app=normal&mean=170&sd=4&sigma=12", "html")
    assert "known SD of 1 (the app&#39;s default" in text("app=normal&n=3", "html")


def test_experts_and_conflicting_judgements_both_reach_the_report():
    report = text("experts=1:2:8,1:6:4&expert_names=Ann;Bo&judged=0.25:0.4,0.75:0.3", "html")
    assert all(words in report for words in ("Ann", "Bo", "25% below 0.4; 75% below 0.3", "contradict each other"))


def test_sections_can_be_left_out_and_asked_for():
    query = "alpha=4&beta=6&threshold=0.3&future=30&suppose=0.6&width=0.2"
    report = text(f"{query}&report_plan=0&report_tipping=0&report_predictions=0&report_strength=0&report_map=1", "html")
    assert sections(report)[1:3] == ["The sensitivity map", "The study plan: interval width"]
    assert "We will conclude" not in report and report.count("expected width of 0.2 takes") > 1


@pytest.mark.parametrize("query", ["view=plan&future=9", "view=whatif", "view=elicit", "app=normal&view=gibbs&n=8"])
def test_a_view_that_is_only_an_example_is_not_exported(query):
    for format in ("csv", "svg"):
        with pytest.raises(InputError, match="needs"):
            text(query, format)
    assert record(query)["view"]["table"] == {} and "plan" not in record(query)


def rows_of(query):
    return list(csv.DictReader(io.StringIO(text(query, "csv"))))


@pytest.mark.parametrize("judged", ["", "&judged=0.5:0.3,0.9:0.5"])
def test_elicits_csv_has_the_experts(judged):
    rows = rows_of(f"view=elicit&experts=1:2:8,3:6:4&expert_names=Ann;=Bo{judged}")
    assert [(row["expert"], float(row["weight"])) for row in rows[-4:-1]] == [
        ("Ann", 0.25),
        ("'=Bo", 0.75),
        ("Pool", 1),
    ]
    assert float(rows[-2]["mean"]) == approx(0.25 * 0.2 + 0.75 * 0.6)
    assert rows[-1]["expert"] == "Averaged quantiles"
    assert len(rows) == (6 if judged else 4)


def test_a_csv_holds_the_answers_on_the_screen():
    [tipping, *_] = rows_of("alpha=4&beta=6&view=whatif&suppose=0.6&threshold=0.4")
    convinced = next(n for n in range(99) if stats.beta.sf(0.4, 4 + 0.6 * n, 6 + 0.4 * n) >= 0.9)
    assert (tipping["equal_weight_size"], int(tipping["convinced_size"])) == ("10", convinced)
    [plan, *_] = rows_of("alpha=4&beta=6&view=plan&future=50&threshold=0.3&certainty=0.95")
    assert float(plan["planned_false_positive_rate"]) == approx(stats.binom.sf(20, 50, 0.3))
    [predicted, *_] = rows_of("alpha=4&beta=6&view=whatif&question=predict&future=50")
    assert int(predicted["prior_high"]) == stats.betabinom.ppf(0.975, 50, 4, 6)
    [prior] = rows_of("alpha=4&beta=6&range=1&from=0.2&to=0.5")
    assert float(prior["range_probability"]) == approx(stats.beta.cdf(0.5, 4, 6) - stats.beta.cdf(0.2, 4, 6))


SHOWN = [
    *(f"{prior}&scale={scale}" for prior in ("alpha=4&beta=6", "mixture=1:9:40,1:40:9") for scale in ("logit", "odds")),
    *(f"app=precision&{DATA['precision']}&robust=0.3&scale={scale}" for scale in ("sd", "variance", "log")),
    "alpha=0.5&beta=0.5",
    "alpha=0.5&beta=0.5&scale=logit",
    "alpha=1&beta=1",
    "alpha=1&beta=7",
    "app=gamma&shape=0.6&rate=2",
    "app=precision&shape=0.8&scale=variance",
    "app=normal&mixture=1:-3:1,2:4:0.5",
    "successes=300000&trials=1000000&scale=logit",
]


@pytest.mark.slow
@pytest.mark.parametrize("interval", ["equal", "hdi"])
@pytest.mark.parametrize("query", SHOWN)
def test_the_scipy_code_prints_the_interval_and_scale_on_the_screen(query, interval, capsys):
    query += f"&interval={interval}&mass=0.9"
    exec(text(query, "scipy"), {})
    mean, ends = (line.partition(": ")[2] for line in capsys.readouterr().out.splitlines())
    rows = rows_of(query)
    rows = [row for row in rows if row["component"] == rows[-1]["component"] and row["interval_low"]]
    assert float(mean) == approx(float(rows[0]["mean"]), rel=1e-6, abs=1e-9) if rows[0]["mean"] else "none" in mean
    shown = [float(row[end]) for row in rows for end in ("interval_low", "interval_high")]
    assert list(map(float, ends.split())) == approx(shown, rel=1e-7)


def test_judgements_that_went_into_the_pool_are_called_that_experts():
    report = text("experts=1:2:8,1:3.2637447:7.1851252&expert_names=Ann;Bo&judged=0.5:0.3,0.9:0.5", "html")
    assert "These are the judgements of Bo." in report
