"""Known data, written in random ordinary layouts, give the right totals or a question, and never anything else."""

import csv
import io
import random
import statistics
from dataclasses import dataclass, field

import pytest
from pytest import approx

from explorer.datafiles.choices import Choices, Question
from explorer.datafiles.load import Loading
from explorer.scenario import link
from tests.hunts import ROUNDS

FILES = 25 * ROUNDS
NAMES = ["Ada", "Bruno", "Chen", "Dalia", "Emeka", "Farid", "Greta", "Hana", "Ivo", "Jonas", "Kaia", "Luz"]
WORDS = {
    language: dict(zip(keys, words.split("|"), strict=True))
    for keys in [
        "id title visit count exposure mass time event cover habitat wet dry yes no sum mean sd n".split()  # noqa: SIM905
    ]
    for language, words in {
        "en": "site|Field survey, spring|visit|count|effort|mass|time|status|cover|habitat|wet|dry|yes|no|"
        "Total|Mean|SD|N",
        "de": "Fläche|Erhebung im Frühjahr|Begehung|Anzahl|Stunden|Gewicht|Tage|Ereignis|Deckung|Biotop|nass|trocken|"
        "WAHR|FALSCH|Summe|Mittelwert|Standardabweichung|Anzahl",
        "fi": "ruutu|Kevään laskenta|käynti|määrä|tunnit|paino|päivät|tapahtuma|peitto|ympäristö|märkä|kuiva|"
        "kyllä|ei|Yhteensä|Keskiarvo|Keskihajonta|Lukumäärä",
    }.items()
}
STATISTICS = {"sum": sum, "mean": statistics.mean, "sd": statistics.stdev, "n": len}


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
    if app == "beta":
        seen = [
            gappy([*rng.sample([1, 1, 0], 3), *(rng.random() < 0.4 for _ in range(size - 3))])
            for _ in range(rng.randint(1, 5))
        ]
        data = {
            f"{words['visit']}{n}": [None if x is None else coding[not x] for x in c] for n, c in enumerate(seen, 1)
        }
        cells = [x for column in seen for x in present(column)]
        return Sheet(data, {}, (sum(cells), len(cells)), {"yes": (str(coding[0]),)})
    digits = rng.choice([1, 2])
    amounts = [round(rng.uniform(1, rng.choice([9, 40, 900])), digits) for _ in range(size)]
    if app == "gamma":
        counts, exposed = gappy([rng.randint(0, rng.choice([3, 30])) for _ in range(size)]), rng.random() < 0.6
        units = sum(x if exposed else 1 for x, count in zip(amounts, counts, strict=True) if count is not None)
        return Sheet(
            {words["count"]: counts}, {words["exposure"]: amounts} if exposed else {}, (sum(present(counts)), units)
        )
    if app == "normal":
        masses = gappy(amounts)
        return Sheet({words["mass"]: masses}, {}, (statistics.mean(present(masses)), len(present(masses))))
    ended = [1, 0, *(rng.random() < 0.6 for _ in range(size - 2))] if rng.random() < 0.7 else []
    partner = {words["event"]: [coding[not x] for x in ended]} if ended else {}
    return Sheet({words["time"]: amounts}, partner, (sum(amounts), sum(ended) or size), {"yes": (str(coding[0]),)})


def written(rng, app, tidy):
    """A file's bytes, its totals, and the true answer to each question that could be asked."""
    words, size = WORDS["en" if tidy else rng.choice(list(WORDS))], rng.choice([4, 6, 12, 12, 40, 300])
    sheet = draw(rng, app, words, size, tidy)
    ids = rng.choice([None, range(1, size + 1), [f"P{n}" for n in range(size)], (NAMES * 25)[:size]][: 4 - tidy])
    columns = {words["id"]: list(ids)} if ids else {}
    if not tidy and rng.random() < 0.3:
        columns[words["habitat"]] = [words[rng.choice(["wet", "dry"])] for _ in range(size)]
    columns |= sheet.data | sheet.partner
    if not tidy and rng.random() < 0.3:
        columns[words["cover"]] = [rng.randint(0, rng.choice([1, 99])) for _ in range(size - 1)] + [50]
    mark = "." if tidy or rng.random() < 0.5 else ","
    separator = "," if tidy else rng.choice([";", "\t", " ", ","][: 3 + (mark == ".")])
    gap = "NA" if separator == " " or len(columns) == 1 else rng.choice(["", "NA"])

    def text(cell):
        return gap if cell is None else cell if isinstance(cell, str) else f"{round(cell, 2):g}".replace(".", mark)

    untidy = not tidy and separator != " "
    rows = [[words["title"]], *[[]] * rng.randint(0, 1)] if untidy and rng.random() < 0.3 else []
    header = str(len(rows) + 1) if tidy or rng.random() < 0.9 else "no"
    rows += [list(columns)] if header != "no" else []
    first = len(rows) + 1
    rows += [list(map(text, row)) for row in zip(*columns.values(), strict=True)]
    summed = {name: [x for x in cells if x is not None] for name, cells in (sheet.data | sheet.partner).items()}
    summed = {name: cells for name, cells in summed.items() if not isinstance(cells[0], str)}
    if untidy and summed and rng.random() < 0.35:
        rows += [[]] * rng.randint(0, 1)
        for name in rng.choice([["sum"], ["sum"], ["mean"], ["mean", "sd"], ["n", "mean", "sd"], ["sum", "mean"]]):
            row = [text(STATISTICS[name](summed[each])) if each in summed else "" for each in columns]
            rows.append([words[name], *row[1:]] if ids else row)
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(
        file := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator=rng.choice(["\n", "\r\n"])
    ).writerows(rows)

    def places(names):
        return tuple(f"#{list(columns).index(name) + 1}" for name in names)

    partner = (*places(sheet.partner), "none")[0]
    answers = sheet.answers | {"columns": places(sheet.data), "exposure": partner, "event": partner, "header": header}
    answers |= {"rows": f"{first}-{first + size - 1}", "decimal": "point" if mark == "." else "comma"}
    answers |= {"frequency": ("none",), "missing": (gap,), "separator": "space"}
    return file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"])), sheet.totals, answers


def questions_until_right(raw, app, totals, truth):
    """Only what is asked is answered, so that an answer cannot hide a guess elsewhere."""
    given = {}
    while True:
        try:
            data = Loading(link.start(app), Choices(**given)).run(raw)
        except Question as question:
            asked = ("rows" if name == "totals" else name for answer in question.answers.values() for name in answer)
            name = next((name for name in asked if name in truth and name not in given), None)
            assert name, (str(question), given, raw)
            given[name] = truth[name]
        else:
            assert (data.result, data.size) == approx(totals), (given, raw)
            return len(given)


@pytest.mark.random
@pytest.mark.parametrize("tidy", [True, False], ids=["tidy", "untidy"])
@pytest.mark.parametrize("app", ["beta", "gamma", "normal", "exponential"])
def test_the_right_totals_or_a_question(app, tidy):
    files = (written(random.Random(f"{app} {tidy} {seed}"), app, tidy) for seed in range(FILES))
    share = sum(bool(questions_until_right(raw, app, *known)) for raw, *known in files) / FILES
    print(f"{share:.1%} of {FILES} {'tidy' if tidy else 'untidy'} {app} files needed a question")
    assert share < (0.03 if tidy else 0.85)
