"""Users' own names fit every sentence, table and axis."""

import html
import re
from urllib.parse import urlencode

import pytest

from explorer import exports
from explorer.base.formatting import capitalised
from explorer.base.nouns import plural, singular
from explorer.families import FAMILIES
from explorer.scenario import link
from explorer.views import VIEWS
from tests.pages import Page
from tests.views.derivation.formulas import PLAIN

PAIRS = """mouse/mice Person/People study/studies virus/viruses case/cases match/matches success/successes egg/eggs
    larva/larvae calf/calves Patient/Patients patient-year/patient-years"""


@pytest.mark.parametrize(
    ("one", "many"), [*(pair.split("/") for pair in PAIRS.split()), ("night of trapping", "nights of trapping")]
)
def test_either_form_gives_both(one, many):
    assert [singular(many), singular(one), plural(one), plural(many)] == [one, one, many, many]


@pytest.mark.parametrize("name", ["species", "kg", "ms", "sheep", "fish", "mg/L", "AIDS", "Mäuse", "小鼠", "m²", "?"])
def test_other_names_stay_as_typed(name):
    assert singular(name) == plural(name) == name


def test_only_the_noun_changes():
    assert list(map(singular, ["seeds sown", "sales calls", "cups of beans", "RCTs"])) == [
        *("seed sown", "sales call", "cup of beans", "RCT")
    ]


def test_symbols_keep_their_case():
    symbols = ["pH", "kg", "mRNA level", "μg", "λ", "p-value", "ha"]
    assert list(map(capitalised, symbols)) == symbols
    assert list(map(capitalised, ["a study", "hares", "by", "мыши"])) == ["A study", "Hares", "By", "Мыши"]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("successes=1&trials=1&results=deaths&sizes=mice", "1 death in 1 mouse"),
        ("successes=2&trials=9&results=response&sizes=person", "2 responses in 9 people"),
        ("app=gamma&count=1&units=1&results=species&sizes=kg", "1 species in 1 kg"),
        ("app=exponential&events=9&time=20&results=hours&sizes=failures", "9 failures in a total time of 20 (hours)"),
        ("app=exponential&events=9&time=20&results=total time", "9 events in a total time of 20"),
        (
            "app=normal&n=4&sample_mean=3&results=average yield&sizes=plots",
            "a sample mean of 3 (average yield) in 4 plots",
        ),
    ],
)
def test_data(query, said):
    scenario = link.parse(query)
    assert scenario.subject.describe(scenario.group.data) == said


def test_sentences():
    plan = Page("alpha=4&beta=6&view=plan&future=1&threshold=0.25&certainty=0.9&results=cures&name=The cure rate")
    assert "at least 1 cure would make you 90% sure that the cure rate is" in plan.text("sentence")
    risk = Page("groups=2&alpha=4&beta=6&view=plan&curve=risk&name=HIV risk, men")
    assert "True HIV risk, men for B" in risk.text("chart")


@pytest.mark.parametrize(
    ("app", "results", "sizes"),
    [
        ("beta", "Successes are called", "Trials are called"),
        ("gamma", "Events are called", "Units are called"),
        ("exponential", "Unit of total time", "Events are called"),
        ("normal", "Unit of sample mean", "Observations are called"),
        ("precision", "Unit of sum of squares", "Observations are called"),
    ],
)
def test_the_boxes_say_what_they_name(app, results, sizes):
    page = Page(f"app={app}&sizes=mouse").do("show:names")
    labels = dict(re.findall(r'<label for="box-(\w+)">([^<]*)', page.html("controls")))
    assert (labels["results"], labels["sizes"]) == (results, sizes)
    assert "10 mice" in page.text("controls")


@pytest.mark.slow
@pytest.mark.parametrize("app", FAMILIES)
def test_no_view_or_report_garbles_them(app):
    names = urlencode({"name": "the pH", "results": "eggs", "sizes": "mouse"})
    texts = []
    for view in VIEWS:
        if view.tab in ("explore", "whatif", "plan", "derivation") and (view.groups == 1 or FAMILIES[app].contrasts):
            topic = f"&{view.topic[0].name}={view.topic[1]}" if view.topic else ""
            page = Page(f"app={app}&{PLAIN[app]}&{names}&future=1&groups={view.groups}&view={view.tab}{topic}")
            texts.append(page.text())
            if view.groups == 1 and view.topic and view.topic[1] == "assurance":
                texts.append(html.unescape(exports.export(page.do("accept").scenario, "html").decode()))
    text = re.sub(r'src="[^"]*"', "", " ".join(texts))
    assert "1 mouse" in text and "mice" in text and "the pH" in text
    garbled = (
        r"\b(?:an? eggs|(?<![\d.,])(?<!to )1 (?:eggs|mice)|(?!1 )(?<![\d.])[\d.]+ (?:egg|mouse)|the the|PH|ph|your a)\b"
    )
    assert re.findall(garbled, text) == []
