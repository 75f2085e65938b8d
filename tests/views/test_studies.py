"""Earlier studies, typed or from a file, on their way to the prior and the report."""

import json
import random
import shlex

import pytest
from pytest import approx

import explorer
from explorer import cli, exports
from explorer.datafiles.choices import Choices
from explorer.families.study_list import Study, as_name
from explorer.jobs.preview import preview
from explorer.scenario import link
from tests.pages import Page

ELICIT = "view=elicit&source=studies"
THREE = "23:107,12:44,19:51"
NAMED = "Leeds:23:107,Bath:12:44,Hull:19:51"
ARMS = "Study,Arm,Events,N\nA,Placebo,5,40\nA,Drug,19,41\nB,Placebo,9,62\nB,Drug,28,60\n"
TABLE = "study,n,responders\nLeeds,107,23\nBath,44,12\nHull,51,19\n"


def shown(text, query="app=beta", **choices):
    return preview(text.encode(), "file.csv", query, Choices(studies=True, **choices), "")


@pytest.mark.parametrize(
    "text",
    [
        THREE,
        "23 : 107\n12 : 44\n\n19 : 51\n",
        "23/107; 12/44; 19/51",
        "23 of 107\r\n12 of 44\r\n19 of 51",
        "23 out of 107 (21%)\n12 responders in 44 patients\n19 51",
        "Events\tN\n23\t107\n12\t44\n19\t51",
        "23,107\n12,44\n19,51",
    ],
)
def test_they_can_be_typed_as_people_write_them(text):
    assert Page(ELICIT).type(earlier=text).given()["earlier"] == THREE


@pytest.mark.parametrize(
    "text",
    [
        "Leeds 2019 23/107\n<b>: 12 of 44",
        "Study\tYear\tEvents\tN\nLeeds 2019\t23\t107\n<b>\t12\t44",
        "Leeds 2019,23,107\n<b>,12,44",
        "Leeds, 2019: 23/107\n<b> 12:44",
    ],
)
def test_their_names_are_kept(text):
    page = Page(ELICIT).type(earlier=text)
    assert page.given()["earlier"] == "Leeds 2019:23:107,<b>:12:44"
    assert "Leeds 2019" in page.text("chart") and "<b>" not in page.html("chart") + page.html("blocks")
    assert page.type(earlier=page.box("earlier")).given()["earlier"] == "Leeds 2019:23:107,<b>:12:44"


@pytest.mark.random
def test_any_name_comes_back_from_a_link():
    rng, key = random.Random(1), link.start("normal").keys["earlier"]
    pieces = ["a", "é", " ", "1", "e5", ".", "-", "−", ",", ":", "/", " in ", " of ", "(", "5%)", "\t", "&", "2.5"]
    for _ in range(2000):
        names = (as_name("".join(rng.choices(pieces, k=rng.randint(0, 8)))) for _ in range(rng.randint(1, 2)))
        studies = tuple(Study(rng.choice([-1.5, 2e-9, 7]), 12, name) for name in names)
        assert key.read(key.write(studies)) == studies


def test_a_mean_may_be_negative():
    assert (
        Page(f"app=normal&{ELICIT}").type(earlier="A \u20134.5 : 40\nB \u22123 : 9").given()["earlier"]
        == "A:-4.5:40,B:-3:9"
    )


@pytest.mark.parametrize(
    ("app", "text", "message"),
    [
        ("beta", "23:107\n12", "study 2 must be successes : trials"),
        ("beta", "23:107\n12:1,044", "“1,044”"),
        ("beta", "50 : 20", "more successes"),
        ("beta", "Study\tSuccesses\tFailures\nA\t14\t46", "may not mean successes : trials"),
        ("beta", "A 14/60\nB 22/85\nTotal 36/145", "seems to add up the others"),
        ("gamma", "Smith 2019 14", "study 1 must be"),
        ("normal", "Study\tN\tMean\nA\t40\t120", "may not mean"),
        ("normal", "120:15:40", "study 1 must be"),
        ("normal", "120\t15\t40", "study 1 must be"),
        ("normal", "12,5", "study 1 must be"),
    ],
)
def test_what_may_be_misread_is_refused_and_the_text_stays(app, text, message):
    page = Page(f"app={app}&sigma=9&{ELICIT}" if app == "normal" else f"app={app}&{ELICIT}").type(earlier=text)
    assert message in page.text("alerts")
    assert page.box("earlier") == text


def test_using_them_keeps_their_origin():
    page = Page(ELICIT).type(earlier=THREE, earlier_heterogeneity=0.5).do("use_studies:robust")
    assert {"studies": THREE, "heterogeneity": "0.5", "robust": "0.2"}.items() <= page.given().items()
    report = " ".join(exports.export(page.scenario, "html").decode().split())
    assert "prediction for a new study from 3 earlier studies" in report and "half-normal with scale 0.5" in report
    assert "23 successes in 107 trials" in report


def test_once_used_they_are_a_draft_again_when_edited_and_outlast_the_prior():
    page = Page(f"{ELICIT}&earlier={THREE}").do("use_studies:robust").type(heterogeneity=0.25).do("see_studies")
    assert page.box("earlier_heterogeneity") == "0.25" and "earlier" not in page.given() and not page.text("examples")
    assert page.type(earlier="1/9").given()["studies"] == THREE and "Adopt the draft" in page.text("examples")
    assert "23 successes in 107 trials" in exports.export(page.scenario, "html").decode()
    given = page.press("Adopt the draft").given()
    assert (given["studies"], given["heterogeneity"], given["robust"], page.text("examples")) == (
        "1:9",
        "0.25",
        "0.2",
        "",
    )
    assert {"earlier": "1:9", "earlier_heterogeneity": "0.25"}.items() <= page.do("form:moments").given().items()


def test_a_vague_component_for_a_small_rate_takes_over_whatever_the_unit():
    weights = [
        explorer.results(f"app=gamma&robust=0.2&studies=12:{1250 * unit},30:{2100 * unit}&count=30&units={500 * unit}")[
            "posterior"
        ]["components"][-1]["weight"]
        for unit in (1, 365)
    ]
    assert weights[0] > 0.2 and weights[0] == approx(weights[1], rel=0.1)


def test_a_prior_for_a_mean_is_carried_over_with_its_known_sd():
    page = Page("app=normal&studies=100:20,110:30&sigma=15")
    sd = page.scenario.group.prior.sd
    assert page.do("form:moments", "carry").scenario.group.prior.sd == approx(sd, rel=1e-3)


def test_the_json_has_both_sample_sizes():
    prior = explorer.results("mixture=0.6167463:19.1916387:57.7779318,0.3832537:3.5278745:9.373598")["prior"]
    assert (prior["sample_size"], prior["elir"]) == approx((26.02, 36.8172725), rel=2e-4)


@pytest.mark.parametrize(
    ("app", "text", "wanted"),
    [
        ("beta", TABLE, NAMED),
        ("beta", "Placebo arms\n\nNo;Events;Total\n1;23;107\n2;12;44\n\n3;19;51\n", THREE),
        ("beta", "successes,failures\n23,84\n12,32\n19,32\n", THREE),
        ("beta", "site,r,patients\nLeeds,23,107\nYork,NA,9\nBath,12,44\nHull,19,51\n", NAMED),
        ("beta", "r,n\n0,12\n1,30\n", "0:12,1:30"),
        ("gamma", "site,events,person-years\nLeeds,0,2.5\nBath,14,30\n", "Leeds:0:2.5,Bath:14:30"),
        ("normal", "Study,Mean,SD,N\nLeeds,-4.5,3.1,40\nBath,0,2.9,61\n", "Leeds:-4.5:40,Bath:0:61"),
    ],
)
def test_a_file_has_a_study_in_each_row(app, text, wanted):
    found = shown(text, f"app={app}")
    assert not found.problem
    given = Page(f"app={app}&earlier_heterogeneity=0.3").do(*found.orders).given()
    assert given == link.pairs(f"app={app}&{ELICIT}&earlier={wanted}&earlier_heterogeneity=0.3")


def test_unnamed_columns_are_asked_about():
    text = "23,107\n12,44\n19,51\n"
    result = next(iter(shown(text).answers.values()))
    sizes = list(shown(text, **result).answers.values())
    assert [link.pairs(shown(text, **result, **size).link)["earlier"] for size in sizes] == [
        THREE,
        "23:130,12:56,19:70",
    ]


@pytest.mark.parametrize(
    ("text", "query", "message"),
    [
        (TABLE + "Total,202,54\n", "app=beta", "may not be data"),
        ("study,r\nLeeds,3\nBath,7\n", "app=beta", "two columns of numbers"),
        ("r,n\n3,9\n12,10\n", "app=beta", "Row 3"),
        ("r,n\n" + "3,9\n" * 101, "app=beta", "limit is 100 studies"),
        ("r_drug,n_drug,r_control,n_control\n9,20,3,21\n7,15,4,16\n", "app=beta", "Choose the successes"),
        ("Study,Response rate,N\nA,23,160\nB,31,90\n", "app=beta", "Choose the successes"),
        ("Study,Mean,SD,N\nA,(4.5),3.1,40\nB,(3.2),2.9,61\n", "app=normal", "“(4.5)” is not a number"),
        (ARMS, "app=beta", "The rows differ in columns “Study” and “Arm”"),
        (TABLE, "app=exponential", "is for Beta, Gamma,"),
    ],
)
def test_what_is_unclear_in_a_file_is_said(text, query, message):
    assert message in shown(text, query).problem


def test_one_arm_of_each_trial_can_be_chosen():
    choices = shown(ARMS).answers["Only “Placebo” in “Arm”"]
    assert link.pairs(shown(ARMS, **choices).link)["earlier"] == "A:5:40,B:9:62"


def test_with_two_groups_the_studies_are_the_chosen_ones():
    given = Page("groups=2").do(*shown(TABLE, "groups=2", into="b").orders, "use_studies").given()
    assert given["b_studies"] == NAMED and not given.keys() & {"studies", "earlier"}


def test_the_dialogs_command_makes_them_the_prior(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file.csv").write_text(TABLE)
    cli.command(shlex.split(shown(TABLE, "earlier_heterogeneity=0.5").command)[1:], standalone_mode=False)
    assert (
        json.loads(capsys.readouterr().out)["prior"] == explorer.results(f"studies={THREE}&heterogeneity=0.5")["prior"]
    )


@pytest.mark.parametrize("prefix", ["", "b_"])
@pytest.mark.parametrize(
    ("order", "weight"),
    [
        ("use_fit", None),
        ("preset:uniform", None),
        ("posterior_as_prior", None),
        ("reduce", "0.2"),
        ("form:drawn", "0.2"),
    ],
)
def test_the_studies_outlast_the_prior_that_they_made(prefix, order, weight):
    own = {"studies": NAMED, "heterogeneity": "0.5", "robust": "0.2", "judged": "0.25:0.2,0.75:0.4"}
    page = Page("groups=2&" + link.query({prefix + name: text for name, text in own.items()}))
    given = page.do("group:b" if prefix else "group:a", order).given()
    kept = [given.get(prefix + name) for name in ("studies", "earlier", "earlier_heterogeneity", "robust")]
    assert kept == [None, NAMED, "0.5", weight]


@pytest.mark.parametrize(
    ("app", "text", "cause"),
    [
        ("normal", "A - 5.2 : 40", "may be a minus sign"),
        ("normal", "A 5,2 40", "no comma"),
        ("beta", "Leeds 230 1,070", "no comma"),
        ("beta", "230/1,070", "no comma"),
        ("beta", "Leeds, 61, 12, 44", "Load them from a file"),
    ],
)
def test_a_refused_line_is_told_why(app, text, cause):
    page = Page(f"app={app}&{ELICIT}").type(earlier=text)
    assert cause in page.text("alerts") and "earlier" not in page.given()


def test_a_dash_before_a_count_only_ends_the_name():
    assert Page(ELICIT).type(earlier="Leeds - 23/107\nHER2- 12/44").given()["earlier"] == "Leeds:23:107,HER2-:12:44"
