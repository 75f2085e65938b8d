"""Any link, and anything done to it, gives a finite answer or a message: never a traceback or NaN."""

import json
import random
import re
import string

import pytest

from explorer import exports
from explorer.base.errors import InputError
from explorer.base.keys import Choice, Flag, Number, Several, Text
from explorer.base.row_keys import Limits, Points, Rows, RowsOrText, Tagged
from explorer.datafiles.choices import Choices
from explorer.families import FAMILIES
from explorer.families.study_list import StudyList
from explorer.jobs.answers import answered
from explorer.jobs.preview import preview
from explorer.lessons.lesson import parse_lesson
from explorer.lessons.library import BUILT_IN
from explorer.scenario import link
from explorer.scenario.family_keys import OF_A_GROUP, keys_of
from explorer.scenario.methods import METHODS
from tests.hunts import IS_BRIEF, ROUNDS
from tests.pages import Page

VIEWS = [
    "view=explore",
    "view=derivation",
    *(f"view=elicit&method={m}" for m in METHODS),
    *(f"view=whatif&question={q}" for q in ("tipping", "predict", "strength", "map")),
    *(f"view=plan&curve={c}" for c in ("assurance", "critical", "power", "effect", "width")),
]
VIEWS_OF_TWO = [
    "view=explore",
    *(f"view=whatif&question={q}&group=b" for q in ("tipping", "predict", "strength", "map")),
    *(f"view=plan&curve={c}" for c in ("assurance", "power", "effect", "risk")),
]
FORM_NAMES = sorted({name for family in FAMILIES.values() for name in family.priors.forms})
JUNK = ["", "nan", "inf", "-1", "1e999", "0x10", "<b>", "1,5", "١", "1:2", ";", "%", "\0", "1e-320"]
NOT_A_NUMBER = re.compile(r"(?<![\w“])-?(nan|inf)\b(?!”)", re.IGNORECASE)


def text_for(key, rng):
    if isinstance(key, Number):
        size = 10 ** rng.choice([rng.uniform(-1, 2), rng.uniform(-4, 6), rng.uniform(-15, 15)])
        value = rng.choice(
            [size, size, size, -size, rng.random(), rng.random(), 0, 1, key.low, key.high, 1 - 1 / (1 + size)]
        )
        value = round(value) if key.whole else value
        return repr(value) if key.permits(value) else text_for(key, rng)
    if isinstance(key, Tagged | Limits):
        cells = [text_for(column, rng) for column in key.columns]
        cells = sorted(cells, key=float) if key.columns[0].name == "low" else cells
        return key.joined([["" if isinstance(key, Limits) and rng.random() < 0.3 else cell for cell in cells]])
    if isinstance(key, Points):
        values = sorted((text_for(key.columns[0], rng) for _ in range(rng.randint(1, 5))), key=float)
        return ",".join(f"{value}:{text_for(key.columns[1], rng)}" for value in values)
    if isinstance(key, Rows | StudyList):
        return ",".join(":".join(text_for(column, rng) for column in key.columns) for _ in range(rng.randint(1, 4)))
    if isinstance(key, RowsOrText):
        return text_for(key.rows, rng)
    if isinstance(key, Several):
        return ";".join(text_for(key.each, rng) for _ in range(rng.randint(1, 2)))
    if isinstance(key, Choice | Flag):
        return rng.choice(list(key.options) if isinstance(key, Choice) else "01")
    return rng.choice(["a <b> & $x^$", "", "=1+1"])


def random_link(family, view, rng, form=None):
    form = form or rng.choice(list(family.priors.forms.values()))
    keys = keys_of(family, form)
    chosen = [
        *form.keys,
        *family.data.stated,
        *rng.sample(list(keys.values()), rng.choice([2, 8, 20])),
        keys["posterior"],
        *(keys[name] for name in ("truncate", "null", "robust", "fit") if name in keys and rng.random() < 0.2),
    ]
    texts = {key.name: rng.choice(JUNK) if rng.random() < 0.02 else text_for(key, rng) for key in chosen}
    texts.setdefault("ask", text_for(keys["ask"], rng))
    for name in ("lesson", "room", "name", "group_name", "results", "sizes", "expert_names", "pin_names", "rationale"):
        texts.pop(name, None)
    return link.query({"app": family.name, **texts, **link.pairs(view)})


def random_link_of_two(family, view, rng):
    """The planned sizes are modest, to keep it quick."""
    first, second = (link.pairs(random_link(family, "", rng)) for _ in range(2))
    second = {f"b_{name}": text for name, text in second.items() if name in OF_A_GROUP}
    sizes = {"future": str(rng.randint(1, 40)), "b_future": str(rng.randint(1, 40))}
    contrast = {"groups": "2", "contrast": rng.choice(family.contrasts).name}
    return link.query(first | second | sizes | contrast | link.pairs(view))


def assert_sound(page, context):
    assert "Something went wrong" not in page.text("alerts"), context
    assert page.text("sentence", "alerts", "board"), context
    shown = page.text() + page.html("chart") + page.text("controls")
    assert not NOT_A_NUMBER.search(shown), (context, NOT_A_NUMBER.search(shown))


def dealt_forms(app, view):
    """Each form is dealt to the apps that have it, to one after another as the view changes."""
    for name, form in FAMILIES[app].priors.forms.items():
        apps = [each for each, family in FAMILIES.items() if name in family.priors.forms]
        turn = VIEWS.index(view) + FORM_NAMES.index(name)
        if apps[turn % len(apps)] == app:
            yield form


def forms_to_try(app, view):
    """None stands for a form chosen at random."""
    return [None, *dealt_forms(app, view)] if IS_BRIEF and view in VIEWS else [None] * ROUNDS


@pytest.mark.parametrize("name", FORM_NAMES)
def test_a_brief_hunt_takes_each_form_to_every_view_and_every_app_that_has_it(name):
    forms = {app: family.priors.forms[name] for app, family in FAMILIES.items() if name in family.priors.forms}
    met = [(app, view) for app, form in forms.items() for view in VIEWS if form in dealt_forms(app, view)]
    assert {app for app, _ in met} == forms.keys()
    assert {view for _, view in met} == set(VIEWS)


@pytest.mark.random
@pytest.mark.parametrize(("app", "view"), [(a, v) for a in FAMILIES for v in VIEWS] + [("normal", "view=gibbs")])
def test_any_link(app, view):
    for seed, form in enumerate(forms_to_try(app, view)):
        rng = random.Random(f"{app} {view} {seed}")
        query = random_link(FAMILIES[app], view, rng, form)
        page = Page(query).send(pointer=rng.random())
        assert_sound(page, query)
        assert link.write(page.scenario) == page.link, query
        try:
            assert json.loads(exports.export(page.scenario, "json"))["app"] == app
        except InputError as error:
            assert page.scenario.group.lacking_data or "Floating point" in str(error), query


@pytest.mark.random
@pytest.mark.parametrize("view", VIEWS_OF_TWO)
@pytest.mark.parametrize("app", [name for name, family in FAMILIES.items() if family.contrasts])
def test_any_link_of_two_groups(app, view):
    for seed in range(ROUNDS // 4):
        query = random_link_of_two(FAMILIES[app], view, random.Random(f"{app} {view} {seed}"))
        page = Page()
        page.link = query
        assert_sound(page.send(pointer=0.4), query)
        assert link.write(page.scenario) == page.link, query


@pytest.mark.random
@pytest.mark.parametrize("app", [name for name, family in FAMILIES.items() if family.priors.earlier])
def test_any_earlier_studies(app):
    keys = link.start(app).keys
    for seed in range(4 * ROUNDS):
        rng = random.Random(f"{app} {seed}")
        names = [
            "earlier",
            *rng.sample(["earlier_heterogeneity", "earlier_overall"], seed % 3),
            *({"sigma"} & keys.keys()),
        ]
        texts = {name: text_for(keys[name], rng) for name in names}
        texts |= {"earlier_overall": texts["earlier_overall"].split(",")[0]} if "earlier_overall" in texts else {}
        query = link.query({"app": app, "view": "elicit", "source": "studies", **texts})
        assert_sound(page := Page(query), query)
        assert_sound(page.do("use_studies:robust"), query)


@pytest.mark.parametrize(
    "query",
    [
        "mode=1&concentration=1e10&view=plan&curve=width",
        "mixture=1:0.0001:1e10,1:1e10:0.0001",
        "app=precision&mixture=13:0.8:0.2,1:0.0001:0.2&ask=variance&view=plan",
        "app=gamma&shape=1e10&rate=0.5&view=plan&curve=power",
        "prior=logitnormal:25:1&view=plan&curve=width",
        "app=gamma&prior=lognormal:35:1&view=plan&curve=width",
        "app=normal&groups=2&sigma=1&points=-1e15:50,0.04:1&robust=1e-320&b_mean=0&b_sd=1&view=plan",
        "app=effect&prior=halft:1e15:0.916675&estimate=-1e15&se=1&view=plan&curve=width",
        "app=precision&view=plan&curve=critical&threshold=1e-320",
        "app=precision&view=plan&curve=critical&threshold=1e-40",
        "app=exponential&view=whatif&question=predict&robust=0.9&suppose=1e-40",
    ],
)
def test_links_at_the_edge_of_floating_point(query):
    assert_sound(Page(query), query)


@pytest.mark.random
@pytest.mark.parametrize("app", FAMILIES)
def test_any_sequence_of_presses(app):
    for seed in range(ROUNDS):
        rng = random.Random(f"{app} {seed}")
        page = Page(f"app={app}").do(
            *(f"show:{name}" for name in ("ask", "display", "compare", "sequence", "experts", "design", "points"))
        )
        for _ in range(25):
            offered = page.html("controls") + page.html("tabs")
            actions = re.findall(r'data-do="([^"#]+)"|value="((?:form|preset|twin):[\w-]+)"', offered)
            name = rng.choice([name for name in re.findall(r'data-key="([\w.]+)"', offered) if name != "do"])
            key = page.scenario.keys[name.partition(".")[0]]
            typed = rng.choice(JUNK) if rng.random() < 0.1 else str(rng.random()) if "." in name else text_for(key, rng)
            typed = "text" if isinstance(key, Text | Several) else typed
            edit = ("do", "".join(rng.choice(actions))) if rng.random() < 0.5 else (name, typed)
            before = page.link
            assert_sound(page.send(edit), (before, edit))


def mutated(text, rng):
    characters = list(text)
    for _ in range(rng.randint(1, 5)):
        place = rng.randrange(len(characters))
        characters[place : place + rng.choice([0, 1, 1, 8])] = rng.choice([*string.printable, *JUNK, "\r\n", '"'])
        characters = characters or [" "]
    return "".join(characters)


def outcomes(attempt, texts):
    """Counts the texts that were read and refused; any other exception fails the test."""
    counts = [0, 0]
    for text in texts:
        try:
            attempt(text)
            counts[0] += 1
        except InputError as error:
            assert str(error) and "\n" not in str(error), text
            counts[1] += 1
    return counts


@pytest.mark.random
def test_mangled_links():
    rng = random.Random(1)
    links = [random_link(rng.choice(list(FAMILIES.values())), rng.choice(VIEWS), rng) for _ in range(ROUNDS * 20)]
    links += ["app=beta&mode=0.24&concentration=60&successes=3&trials=5&name=chance of finding a nest"] * ROUNDS * 20
    assert all(outcomes(link.parse, (mutated(text, rng) for text in links)))


@pytest.mark.random
def test_mangled_lessons():
    rng = random.Random(2)
    texts = [path.read_text(encoding="utf-8") for path in sorted(BUILT_IN.glob("*.toml"))]
    assert all(outcomes(parse_lesson, (mutated(rng.choice(texts), rng) for _ in range(ROUNDS * 25))))


@pytest.mark.random
@pytest.mark.parametrize("app", FAMILIES)
def test_mangled_data_files(app):
    rng = random.Random(app)
    files = [
        "Title\n\nsite;v1;v2\na;0;1\nb;1;NA\nc;1;1\n",
        "count,exposure\n3,1.5\n0,2\n7,0.25\n",
        "x\n1,5\n2,25\n3\n",
        "1\n0\n1\n",
        "arm,time,status\nx,3,1\nz,9+,0\nx,4,1\nz,-99,1\nTotal,16,3\n",
        "1100 2;\n1010 1; 1000 3;\n",
        "1 0.3\n2 0.5\n3 0.4\n1 2.5\n2 2.1\n3 2.2\n",
    ]

    def load(text):
        choices = rng.choice(
            [Choices(), Choices(), Choices(columns=("2",)), Choices(draws=True), Choices(header="yes")]
        )
        raw = text.encode(rng.choice(["utf-8", "utf-16"]))
        query = f"app={app}" + rng.choice(["", "&groups=2"][: 1 + bool(FAMILIES[app].contrasts)])
        for _ in range(4):  # as someone would who presses buttons and changes menus at random
            shown = preview(raw, "", query, choices, "2")
            role = {"role": rng.choice(["", *shown.role_labels]), "picked": [f"#{rng.randint(1, 3)}"]}
            choices = answered(shown.choices, rng.choice([*shown.answers.values(), *[role, {"skip": ["2"]}]]))
        if shown.problem:
            raise InputError(shown.problem)

    assert all(outcomes(load, (mutated(rng.choice(files), rng) for _ in range(ROUNDS * 25))))
