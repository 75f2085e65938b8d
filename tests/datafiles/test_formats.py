"""Durations, units, histories, and the files of other programs."""

import datetime
import io
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from pytest import approx

from explorer.base.errors import InputError
from explorer.datafiles.choices import Choices, Question
from explorer.jobs.preview import preview
from tests.datafiles.answering import clicks_to, load, totals, workbook

SAVED = Path(__file__).parent / "saved"
PAO = "3\t2\n0\t1{0}\n-\t0{0}\n1\t1{0}\n1\nShade\n1\n0\n1\n0\n2;1\nPonds\n"


@pytest.mark.parametrize(
    ("contents", "app", "choices", "expected"),
    [
        ("wait\n1:30\n0:45.6\n", "exponential", {"unit": "seconds"}, (135.6, 2)),
        ("wait\n1:30:00\n0:45:00\n", "exponential", {"unit": "minutes"}, (135, 2)),
        (workbook(S=[["wait"], ["PT26H00M00S"], [datetime.time(1, 30)]]), "exponential", {"unit": "hours"}, (27.5, 2)),
        ("successes,failures\n3,4\n5,7\n", "beta", {}, (8, 19)),
        ("12.1 13.4 11.8 12.9\n12.2 13.0 12.8\n", "normal", {"columns": ("1-4",)}, (12.6, 7)),
        ("3, 5, 2, 7, 1, 4\n", "gamma", {}, (22, 6)),
        ("year,accidents\n2019,3\n2020,9\n2021,4\n", "gamma", {"columns": ("accidents",), "exposure": "none"}, (16, 3)),
        ("count\n2\n4\n1\n5\n4\n", "gamma", {}, (16, 5)),
        ("mass\n10.1\n9.8\n10.3\n9.9\n10.0\n", "normal", {}, (10.02, 5)),
        ("H\nT\nH\nT\nT\n", "beta", {"yes": ("T",), "no": ("H",)}, (3, 5)),
        (
            "days,died on\n4,2024-01-05\n9,\n7,2024-01-08\n",
            "exponential",
            {"event": "2", "no": ("",), "others": "yes"},
            (20, 2),
        ),
        ("wait\n0:00:01.5\n0:00:20\n", "exponential", {"unit": "seconds"}, (21.5, 2)),
        (
            workbook(S=[["wait"], [datetime.time(1, 30)], [datetime.timedelta(hours=30)]]),
            "exponential",
            {"unit": "hours"},
            (31.5, 2),
        ),
        ("price\n$1,200.50\n$99.50\n", "normal", {}, (650, 2)),
        ("id;t\na;21,5 °C\nb;-1,5°C\n", "normal", {}, (10, 2)),
        ("count\n7.000000000000001\n2.9999999999999996\n", "gamma", {}, (10, 2)),
        (workbook(S=[["count"], [0.07 * 100], [3]]), "gamma", {}, (10, 2)),
        ("id,mass\n,(g)\nA1,4\nA2,6\n", "normal", {"skip": ("2",)}, (5, 2)),
        ("count,effort\n,m2\n3,4\n1,6\n", "gamma", {"skip": ("2",)}, (4, 10)),
        ("x\n4\n-999\n6\n", "normal", {"missing": ("-999",)}, (5, 2)),
        ("3, 5, 10\n", "normal", {}, (6, 3)),
        ("site,ch\na,0.1\nb,-11\nc,000\n", "beta", {"occupied": "yes"}, (3, 7)),
        ("ch,freq\n011,2\n100,3\n", "beta", {}, (7, 15)),
        ("/* two\nlines */ 011 2 0;\n100 0 -3; /* lost */\n", "beta", {"frequency": ("2-3",)}, (7, 15)),
        (PAO.format("\t"), "beta", {"occupied": "yes"}, (3, 5)),
        (PAO.format("\t2"), "beta", {"occupied": "yes"}, (6, 10)),
        ("3\t2\n4\t1\n5\t3\n9\t7\n", "beta", {"columns": ("2",), "exposure": "1"}, (13, 21)),
        ("deaths,frequency\n0,10\n1,6\n2,1\n", "gamma", {"frequency": ("frequency",), "columns": ("1",)}, (8, 17)),
        ("seen\n+\n-\n+\nNA\n", "beta", {"yes": ("+",), "no": ("-",)}, (2, 3)),
        ("time,censored\n3,\n4,x\n9,\n", "exponential", {"yes": ("",), "no": ("x",)}, (16, 2)),
        ('seen,note\n1,"wet,\nand cold"\n0,dry\n', "beta", {"columns": ("seen",)}, (1, 2)),
        ("x\n1\n2\n4\n8\n16\n", "normal", {"rows": "3-,-5"}, (22 / 3, 3)),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_else_is_read(contents, app, choices, expected):
    assert totals(contents, app, **choices) == approx(expected)


@pytest.mark.parametrize(
    ("text", "app", "choice"),
    [
        ("x\n4\n-999\n6\n", "normal", "missing"),
        ("id,mass\n1,heavy\n2,light\n3,heavy\n", "normal", "columns"),
        ("ring,mass\n5531,heavy\n5590,light\n5602,heavy\n", "normal", "columns"),
        ("a,b\n1.5,2\n2.5,about 3\n7,some\n4.1,lots\n", "normal", "columns"),
        ("011 2 0;\n100 0 3;\n", "beta", "frequency"),
        ("site,v1,v2\na,1,\nb,,1\nc,1,1\n", "beta", "no"),
        ("count\n3 g\n4 kg\n5 g\n", "gamma", "missing"),
        ("wait\n59:30\n1:02:10\n", "exponential", "unit"),
        ("site,count\nP1,2\nP2,3\nVälisumma,5\nP3,1\nP4,9\n", "gamma", "totals"),
        ("dose,5,10\nP1,2,4\nP2,3,9\nP3,1,1\n", "gamma", "header"),
        ("Woche;Fehler\nKW1;3\nKW2;5\nKW3;2\nKW4;9\nKW1-4;19\n", "gamma", "totals"),
        ("goals,count\n0,109\n1,65\n2,22\n3,4\n", "gamma", "columns"),
        ("score,students\n1,3\n2,8\n3,15\n4,9\n", "normal", "columns"),
        ("group,n,age\na,80,61\nb,85,63\n", "beta", "columns"),
        ("1100 1 0;\n0110 0 1;\n1010 1 0;\n", "beta", "frequency"),
        ("plate,cfu\nA,TNTC\nB,31\nC,45\n", "gamma", "missing"),
        ("hours\n40\n71\nStill running at 100\n", "exponential", "missing"),
        ("count\n3\nnone\n7\n", "gamma", "missing"),
        ("right\nwrong\nwrong\n", "beta", "header"),
    ],
    ids=lambda value: value[:20],
)
def test_what_could_change_the_totals_is_asked(text, app, choice):
    with pytest.raises(Question) as raised:
        load(text, app)
    assert any(choice in answer for answer in raised.value.answers.values())


@pytest.mark.parametrize(
    ("text", "app", "right"),
    [
        ("days,sex\n" + "3.5,f\n" * 2000 + "4,m\n", "exponential", (7004, 2001)),
        ("outcome,count\nyes,30\nno,70\n", "beta", (30, 100)),
        ("y,n\n1,30\n0,70\n", "beta", (30, 100)),
        ("y,n\n1,30\n0,70\n", "beta", (1, 100)),
        ("time,status,qty\n120,failed,1\n1000,suspended,46\n", "exponential", (46120, 1)),
        ("sex,outcome,patients\nf,yes,8\nf,no,40\nm,yes,12\nm,no,31\n", "beta", (20, 91)),
        ("lot,inspected,outcome\n1,50,1\n2,50,0\n3,50,0\n", "beta", (1, 150)),
        ("days,why\n4,broke\n9,moved\n7,broke\n12,lost\n", "exponential", (32, 2)),
        ("days,died on\n4,2024-01-05\n9,\n7,2024-01-08\n", "exponential", (20, 2)),
        ("Q1,Took\nSeen one?,Seconds\n{QID1},{duration}\nYes,31\nNo,40\nNo,12\n", "beta", (1, 3)),
        ("score,students\n1,3\n2,8\n3,15\n4,9\n", "normal", (100 / 35, 35)),
        ("arm,better,treated\ndrug,12,40\nplacebo,1,38\n", "beta&groups=2", (12, 40, 1, 38)),
        ("arm,events,time\nx,12,30\nz,7,45\n", "exponential&groups=2", (30, 12, 45, 7)),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_column_that_could_change_the_totals_is_offered(text, app, right):
    assert clicks_to(right, text, app)


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.*")), ids=lambda path: path.name)
def test_one_table_as_other_programs_saved_it(path):
    yes, no = (("WAHR",), ("FALSCH",)) if "german" in path.name else ((), ())
    assert totals(path.read_bytes(), "exponential", yes=yes, no=no, extremes="keep") == approx((1221.75, 3))


def test_what_is_used_and_what_is_left_out_are_stated():
    text = "Voles\n# June\nid,mass,notes\n,g,\nV1,20,\nV2,NA,fled\nV3,24,\nV4,25,\nMean,23,\n\nWeighed twice,,\n"
    loading = load(text, "normal", totals="skip", skip=("4",))
    assert loading.used == "column “mass” as the values, in rows 5 and 7-8"
    assert loading.left_out == [
        *("1 missing cell", "row 2 (comments)", "row 1 (title)", "row 11 (notes)", "row 4 (not chosen)"),
        *("row 9 (summary)", "row 6 (nothing to count)", "columns “id” and “notes”"),
    ]


def test_measurements_keep_their_sd():
    assert load("x\n1\n5\n12\n", "normal").found.measured_sd == approx(np.std([1, 5, 12], ddof=1))


def test_steps_through_a_long_file_are_whole_rows_and_end_at_its_totals():
    values = np.random.default_rng(0).normal(size=(2500, 2)).round(4)
    text = "a,b\n" + "\n".join(f"{a},{b}" for a, b in values)
    steps = preview(text.encode(), "", "app=normal", Choices(columns=("a", "b")), "").steps
    assert (len(steps), steps[-1][0]) == (1000, 2500)
    for rows, mean, size, _, sd in (steps[0], steps[500], steps[-1]):
        taken = values[:rows]
        assert (size, mean, sd) == approx((2 * rows, taken.mean(), taken.std(ddof=1)))


def test_an_error_cell_is_refused_as_it_is_in_csv():
    with pytest.raises(InputError, match="Row 3, column “x”: “#DIV/0!”"):
        load(workbook(S=[["x"], [1.5], ["#DIV/0!"], [2]]), "normal")


def test_a_formatted_empty_cell_does_not_make_a_workbook_large():
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=[["x"], [1], [2], [6]])))
    book["S"]["ZZ900000"].font = openpyxl.styles.Font(bold=True)
    book.save(packed := io.BytesIO())
    assert totals(packed.getvalue(), "normal") == (3, 3)


def test_an_ods_sheet_with_a_far_value_is_refused():
    far = (
        '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row><table:table-row>'
        '<table:table-cell table:number-columns-repeated="900"/><table:table-cell office:value-type="float" '
        'office:value="1"/></table:table-row></table:table>'
    )
    with zipfile.ZipFile(SAVED / "libreoffice.ods") as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</table:table>", far.encode()))
    with pytest.raises(InputError, match="spans more than"):
        load(packed.getvalue())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("contents", "message"),
    [(b"%PDF-1.7\n%\xe2\xe3\x81\x8d\n1 0 obj", "is a PDF"), (b" \n\n", "empty"), (b"\x81\x8d\x90\n" * 9, "No column")],
)
def test_what_is_no_table_gets_one_line(tmp_path, contents, message):
    (path := tmp_path / "file").write_bytes(contents)
    command = [sys.executable, "-m", "explorer", "export", "app=normal", "--format", "json", "--data", path]
    [line] = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert message in line


def test_one_endless_line_is_refused_before_it_is_decoded():
    raw = b"1," * 10_000_000
    tracemalloc.start()
    with pytest.raises(InputError, match="line longer than"):
        load(raw)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(raw) / 10


def test_draws_of_several_named_parameters_are_asked_about():
    text = "parameter,value\np,0.2\np,0.3\np,0.4\npsi,0.8\npsi,0.9\npsi,0.7\n"
    with pytest.raises(Question) as raised:
        load(text, draws=True)
    answer = raised.value.answers["Only “p” in “parameter”"]
    assert load(text, draws=True, **answer).observations.values.tolist() == [0.2, 0.3, 0.4]


def test_what_follows_a_mean_goes_with_it():
    text = "id,x\nA1,23.1\nA2,24\nA3,22.9\nA4,25.4\nMean,23.85\nSD,1.14\n95% CI,1.70\n"
    assert totals(text, "normal", totals="skip") == approx((23.85, 4))


def test_every_offered_run_of_a_long_coda_file_is_one_parameter():
    text = "".join(f"{iteration} {parameter}.{iteration}5\n" for parameter in range(60) for iteration in (1, 2, 3))
    with pytest.raises(Question) as asked:
        load(text, "normal", draws=True)
    runs = [answer["rows"] for label, answer in asked.value.answers.items() if label.startswith("Only")]
    assert runs == [f"{first}-{first + 2}" for first in range(1, 150, 3)]


@pytest.mark.parametrize("answers", [("Correct", "Incorrect"), ("Yes", "No")])
def test_a_third_answer_is_asked_about(answers):
    yes, no = answers
    text = f"answer\n{yes}\n{no}\n{yes}\n{no}\n{yes}\n"
    assert totals(text, "beta", yes=(yes,), no=(no,)) == (3, 5)
    with pytest.raises(Question, match="Not sure"):
        load(text + "Not sure\n", "beta", yes=(yes,), no=(no,))
    assert totals(text + "Not sure\n", "beta", yes=(yes,), no=(no,), missing=("Not sure",)) == (3, 5)


def test_any_entry_can_be_an_event():
    text = "days,died on\n4,2024-01-05\n9,\n7,2024-01-08\n"
    assert totals(text, "exponential", event="died on", no=("",), others="yes") == (20, 2)
