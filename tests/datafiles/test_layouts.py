"""Known data, written in random ordinary layouts, give the right totals or a question, and never anything else."""

import csv
import io
import random
import statistics
from dataclasses import dataclass, field
from itertools import accumulate, chain

import pytest
from pytest import approx

from explorer.datafiles.choices import Question
from tests.datafiles.answering import totals
from tests.hunts import ROUNDS

FILES = 25 * ROUNDS
NAMES = ["Ada", "Bruno", "Chen", "Dalia", "Emeka", "Farid", "Greta", "Hana", "Ivo", "Jonas", "Kaia", "Luz"]
WORDS = {
    language: dict(zip(keys, words.split("|"), strict=True))
    for keys in [
        "id title visit count exposure mass time event cover habitat wet dry yes no sum mean sd n max se".split()  # noqa: SIM905
    ]
    for language, words in {
        "en": "site|Field survey, spring|visit|count|effort|mass|time|status|cover|habitat|wet|dry|yes|no|"
        "Total|Mean|SD|N|Max|SE",
        "de": "Fläche|Erhebung im Frühjahr|Begehung|Anzahl|Stunden|Gewicht|Tage|Ereignis|Deckung|Biotop|nass|trocken|"
        "WAHR|FALSCH|Summe|Mittelwert|Standardabweichung|Anzahl|Höchstwert|Standardfehler",
        "fi": "ruutu|Kevään laskenta|käynti|määrä|tunnit|paino|päivät|tapahtuma|peitto|ympäristö|märkä|kuiva|"
        "kyllä|ei|Yhteensä|Keskiarvo|Keskihajonta|Lukumäärä|Suurin|Keskivirhe",
    }.items()
}
STATISTICS = {"sum": sum, "mean": statistics.mean, "sd": statistics.stdev, "n": len, "max": max}
STATISTICS["se"] = lambda values: statistics.stdev(values) / len(values) ** 0.5
FEET = [["sum"], ["sum"], ["mean"], ["mean", "sd"], ["n", "mean", "sd"], ["sum", "mean"], ["mean", "se", "max"]]
# What else can be in a file: each has been misread.
TROUBLES = [
    "",
    "foot",
    "foot",
    "total on top",
    "subtotals",
    "missing code",
    "running totals",
    "second heading",
    "regions",
]


@dataclass
class Sheet:
    """Columns of numbers and words, with what they come to and what a user would answer."""

    data: dict
    partner: dict
    totals: tuple
    answers: dict = field(default_factory=dict)


def draw(rng, app, words, size, tidy):
    def gappy(values):
        return [None if place > 2 and rng.random() < 0.06 else value for place, value in enumerate(values)]

    def present(values):
        return [value for value in values if value is not None]

    coding = (
        (1, 0) if tidy else rng.choice([(1, 0), (1, 0), (words["yes"], words["no"]), (2, 1)][: 3 + (app != "beta")])
    )
    meanings = {"yes": (str(coding[0]),), "no": (str(coding[1]),)}
    if app == "beta":
        seen = [
            gappy([*rng.sample([1, 1, 0], 3), *(rng.random() < 0.4 for _ in range(size - 3))])
            for _ in range(rng.randint(1, 5))
        ]
        data = {
            f"{words['visit']}{n}": [None if x is None else coding[not x] for x in c] for n, c in enumerate(seen, 1)
        }
        cells = [x for column in seen for x in present(column)]
        return Sheet(data, {}, (sum(cells), len(cells)), meanings)
    digits, most = rng.choice([1, 2]), rng.choice([3, 30])
    amounts = [round(rng.uniform(1, top), digits) for top in [rng.choice([9, 40, 900])] * size]
    if app == "gamma":
        counts, exposed = gappy([rng.randint(0, most) for _ in range(size)]), rng.random() < 0.6
        units = sum(x if exposed else 1 for x, count in zip(amounts, counts, strict=True) if count is not None)
        return Sheet(
            {words["count"]: counts}, {words["exposure"]: amounts} if exposed else {}, (sum(present(counts)), units)
        )
    if app == "normal":
        masses = gappy(amounts)
        return Sheet({words["mass"]: masses}, {}, (statistics.mean(present(masses)), len(present(masses))))
    ended = [1, 0, *(rng.random() < 0.6 for _ in range(size - 2))] if rng.random() < 0.7 else []
    partner = {words["event"]: [coding[not x] for x in ended]} if ended else {}
    return Sheet(
        {words["time"]: amounts},
        partner,
        (sum(amounts), sum(ended) or size),
        {"yes": (str(coding[0]),), "no": (str(coding[1]),)},
    )


def written(rng, app, tidy):
    """A file's bytes, its totals, and the true answer to each question that could be asked."""
    words, size = WORDS["en" if tidy else rng.choice(list(WORDS))], rng.choice([4, 6, 12, 12, 40, 300])
    sheet = draw(rng, app, words, size, tidy)
    trouble = "" if tidy else rng.choice(TROUBLES)
    truth = {"running": "no", "extremes": "keep", "occupied": "yes", "frequency": ("none",), "where": ("all",)}
    ids = rng.choice([None, range(1, size + 1), [f"P{n}" for n in range(size)], (NAMES * 25)[:size]][: 4 - tidy])
    columns = {words["id"]: list(ids)} if ids else {}
    if not tidy and rng.random() < 0.3:
        columns[words["habitat"]] = [words[rng.choice(["wet", "dry"])] for _ in range(size)]
    columns |= sheet.data | sheet.partner
    if not tidy and rng.random() < 0.3:
        columns[words["cover"]] = [rng.randint(0, rng.choice([1, 99])) for _ in range(size - 1)] + [50]
    if trouble == "running totals" and app == "gamma" and size > 6:
        columns |= {name: running(cells, *sheet.data.values()) for name, cells in (sheet.data | sheet.partner).items()}
        truth["running"] = "yes"
    mark = "." if tidy or rng.random() < 0.5 else ","
    separator = "," if tidy else rng.choice([";", "\t", " ", ","][: 3 + (mark == ".")])
    gap = "NA" if separator == " " or len(columns) == 1 else rng.choice(["", "NA"])
    if trouble == "missing code":
        gap = rng.choice(["-9999", "-99", "9999", "None", "-", "?"])

    def text(cell):
        return gap if cell is None else cell if isinstance(cell, str) else f"{round(cell, 2):.9g}".replace(".", mark)

    def summary(name, block):
        figures = sheet.data | sheet.partner
        summed = {each: [x for x in cells[block] if x is not None] for each, cells in figures.items()}
        row = [text(STATISTICS[name](summed[each])) if each in summed else "" for each in columns]
        return Summary([words[name], *row[1:]] if ids else row)

    body = [list(map(text, row)) for row in zip(*columns.values(), strict=True)]
    is_plain = separator == " " or any(isinstance(c[0], str) for c in (sheet.data | sheet.partner).values())
    are_small = not is_plain and app in ("beta", "gamma") and max(filter(None, [1, *chain(*sheet.data.values())])) < 4
    if are_small and not (ids and words["sum"] == "Total") and ids != range(1, size + 1):
        is_plain = True  # A summary of the numbers 0 to 3 can be such a number, so only its label could tell.
    if trouble == "foot" and not is_plain:
        body += [Summary()] * rng.randint(0, 1) + [summary(name, slice(None)) for name in rng.choice(FEET)]
    elif trouble == "total on top" and not is_plain:
        body.insert(0, summary("sum", slice(None)))
    elif trouble == "subtotals" and not is_plain and size > 6:
        cut = rng.randint(4, size - 4)
        body = [*body[:cut], summary("sum", slice(cut)), *body[cut:], summary("sum", slice(cut, None))]
    elif trouble == "second heading" and separator != " ":
        body.insert(0, Summary(f"What was the {name}?" for name in columns))
    elif trouble == "regions":
        others = [Summary([*rng.choice(body), "south"]) for _ in range(size)]
        body = [row for mine, other in zip(body, others, strict=True) for row in ([*mine, "north"], other)]
        columns["region"] = None
        truth["where"] = (f"#{len(columns)}=North", "all")

    rows = [[words["title"]], *[[]] * rng.randint(0, 1)] if not tidy and separator != " " and rng.random() < 0.3 else []
    truth["header"] = str(len(rows) + 1) if tidy or trouble or rng.random() < 0.5 else "no"
    rows += [list(columns)] if truth["header"] != "no" else []
    rows += body
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(
        file := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator=rng.choice(["\n", "\r\n"])
    ).writerows(rows)

    def places(names):
        return tuple(f"#{list(columns).index(name) + 1}" for name in names)

    partner = (*places(sheet.partner), "none")[0]
    truth |= sheet.answers | {"columns": places(sheet.data), "event" if app == "exponential" else "exposure": partner}
    truth |= {"decimal": "point" if mark == "." else "comma", "missing": (gap,), "separator": "space"}
    not_data = {place for place, row in enumerate(rows) if isinstance(row, Summary)}
    return file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"])), sheet.totals, truth, not_data


class Summary(list):
    """A row that is not among the data."""


def running(cells, counts):
    kept = (0 if count is None else cell for cell, count in zip(cells, counts, strict=True))
    return [None if count is None else total for total, count in zip(accumulate(kept), counts, strict=True)]


def questions_until_right(raw, app, right, truth, not_data):
    """Only what is asked is answered, so that an answer cannot hide a guess elsewhere."""
    given = {"skip": (), "keep": ()}
    asked = 0
    for _ in range(20):
        try:
            found = totals(raw, app, **given)
        except Question as question:
            offered = [(name, value) for answer in question.answers.values() for name, value in answer.items()]
            asked += ("empty", "zero") not in offered  # Nothing in the file can tell an empty count from a 0.
            names = [name for name, _ in offered if name in truth and name not in given]
            rows = set(map(int, question.rows))
            if "header" not in names and (rows & not_data or ("totals", "skip") in offered):
                given["skip"] += tuple(str(row + 1) for row in rows & not_data)
                given["keep"] += tuple(str(row + 1) for row in rows - not_data if ("totals", "skip") in offered)
            else:
                assert names, (str(question), given, raw)
                name = "missing" if ("missing", truth["missing"]) in offered and "missing" in names else names[0]
                given[name] = truth[name]
        else:
            assert found == approx(right), (given, raw)
            return asked
    raise AssertionError((given, raw))


@pytest.mark.random
@pytest.mark.parametrize("tidy", [True, False], ids=["tidy", "untidy"])
@pytest.mark.parametrize("app", ["beta", "gamma", "normal", "exponential"])
def test_the_right_totals_or_a_question(app, tidy):
    files = (written(random.Random(f"{app} {tidy} {seed}"), app, tidy) for seed in range(FILES))
    questions = [questions_until_right(raw, app, *known) for raw, *known in files]
    # Repeat visits with a blank row are rightly asked about their occupancy.
    share = sum(count > (app == "beta") for count in questions) / FILES
    print(f"{share:.1%} of {FILES} {'tidy' if tidy else 'untidy'} {app} files needed a question")
    assert not tidy or share < 0.06
