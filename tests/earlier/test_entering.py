"""Earlier studies, typed or from a file, on their way to the prior and the report."""

import json
import shlex

import pytest
from pytest import approx

import explorer
from explorer import cli, exports
from explorer.datafiles.choices import Choices
from explorer.jobs.preview import preview
from explorer.scenario import link
from tests.pages import Page

ELICIT = "view=elicit&source=studies"
THREE = "23:107,12:44,19:51"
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
        "Study\tEvents\tN\nLeeds 2\t23\t107\nBath\t12\t44\nHull\t19\t51",
        "Leeds,23,107\nBath,12,44\nHull,19,51",
    ],
)
def test_they_can_be_typed_as_people_write_them(text):
    assert Page(ELICIT).type(earlier=text).given()["earlier"] == THREE


@pytest.mark.parametrize(
    ("text", "message"),
    [("23:107\n12", "study 2 must be"), ("23:107\n12:1,044", "study 2"), ("50:20", "more successes")],
)
def test_a_slip_is_named_and_the_text_stays(text, message):
    page = Page(ELICIT).type(earlier=text)
    assert message in page.text("alerts")
    assert page.box("earlier").replace(" ", "") == text


def test_using_them_keeps_their_origin():
    page = Page(ELICIT).type(earlier=THREE, earlier_heterogeneity=0.5).do("use_studies:robust")
    assert {"studies": THREE, "heterogeneity": "0.5", "robust": "0.2"}.items() <= page.given().items()
    report = " ".join(exports.export(page.scenario, "html").decode().split())
    assert "prediction for a new study from 3 earlier studies" in report and "half-normal with scale 0.5" in report
    assert "23 successes in 107 trials" in report

    stated = page.scenario.prior
    page.do("edit_studies").type(earlier="1:9")
    assert str(page.scenario.prior) == str(stated)
    assert page.do("edit_studies").given()["earlier"] == THREE


def test_a_prior_for_a_mean_is_carried_over_with_its_known_sd():
    page = Page("app=normal&studies=100:20,110:30&sigma=15")
    sd = page.scenario.prior.sd
    assert page.do("form:moments", "carry").scenario.prior.sd == approx(sd, rel=1e-3)


def test_the_json_has_both_sample_sizes():
    prior = explorer.results("mixture=0.6167463:19.1916387:57.7779318,0.3832537:3.5278745:9.373598")["prior"]
    assert (prior["sample_size"], prior["elir"]) == approx((26.02, 36.8172725), rel=2e-4)


@pytest.mark.parametrize(
    ("app", "text", "wanted"),
    [
        ("beta", TABLE, THREE),
        ("beta", "Placebo arms\n\nTrial;Year;Events;Total\n1;2011;23;107\n2;2014;12;44\n\n3;2019;19;51\n", THREE),
        ("beta", "successes,failures\n23,84\n12,32\n19,32\n", THREE),
        ("beta", "site,cured,patients\nLeeds,23,107\nYork,NA,9\nBath,12,44\nHull,19,51\n", THREE),
        ("beta", "r,n\n0,12\n1,30\n", "0:12,1:30"),
        ("gamma", "site,events,person-years\nLeeds,0,2.5\nBath,14,30\n", "0:2.5,14:30"),
        ("normal", "Study,Mean,SD,N\nLeeds,-4.5,3.1,40\nBath,0,2.9,61\n", "-4.5:40,0:61"),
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
        ("r_drug,n_drug,r_control,n_control\n9,20,3,21\n7,15,4,16\n", "app=beta", "could be the studies' successes"),
        (TABLE, "app=exponential", "is for the Beta and Gamma apps"),
    ],
)
def test_what_is_unclear_in_a_file_is_said(text, query, message):
    assert message in shown(text, query).problem


def test_with_two_groups_the_studies_are_the_chosen_ones():
    given = Page("groups=2").do(*shown(TABLE, "groups=2", into="b").orders, "second:use_studies").given()
    assert given["b_studies"] == THREE and "studies" not in given


def test_the_dialogs_command_makes_them_the_prior(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file.csv").write_text(TABLE)
    cli.command(shlex.split(shown(TABLE, "earlier_heterogeneity=0.5").command)[1:], standalone_mode=False)
    assert (
        json.loads(capsys.readouterr().out)["prior"] == explorer.results(f"studies={THREE}&heterogeneity=0.5")["prior"]
    )
