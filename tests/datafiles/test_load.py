import io
import zipfile

import numpy as np
import openpyxl
import pytest
from pytest import approx

from explorer.base.errors import InputError
from explorer.datafiles import limits
from explorer.datafiles.choices import Question
from tests.datafiles.answering import load, totals, workbook

HISTORIES = "site,visit1,visit2,visit3\nAå,0,1,1\nB,NA,0,0\nC,1,,0\nD,0,0,1\n"


SAVED = {
    "clean": HISTORIES,
    "semicolons": HISTORIES.replace(",", ";"),
    "tabs": HISTORIES.replace(",", "\t"),
    "spaces": HISTORIES.replace(",,", ",NA,").replace(",", "  "),
    "padded": HISTORIES.replace(",", " , "),
    "windows": HISTORIES.replace("\n", "\r\n").encode("cp1252"),
    "old mac": HISTORIES.replace("\n", "\r"),
    "byte-order mark": HISTORIES.encode("utf-8-sig"),
    "utf-16": HISTORIES.replace(",", "\t").encode("utf-16"),
    "title": "Salamander survey, 2024\n\n" + HISTORIES,
    "padded title": "Survey,,,\nYear:,2024,,\n,,,\n" + HISTORIES,
    "separator line": "sep=;\n" + HISTORIES.replace(",", ";"),
    "comments": "# made by hand, 1, 2\n" + HISTORIES + "# end, 1, 1, 1\n",
    "blank rows": HISTORIES.replace("\n", "\n\n,,,\n"),
    "no header": HISTORIES.partition("\n")[2],
    "numbered header": HISTORIES.replace("visit", ""),
    "words": HISTORIES.replace(",0", ",No").replace(",1", ",TRUE"),
    "decimals": HISTORIES.replace(",0", ",0.0").replace(",1", ",1.0"),
    "total row": HISTORIES + "Total,1,1,2\n",
    "totals and a footnote": HISTORIES + "Season total,1,1,2\nMean,0.33,0.33,0.5\nN,3,3,4\n\nEntered in June,,,\n",
    "subtotals": HISTORIES.replace("C,", "Subtotal,0,1,1\nC,") + "Subtotal,1,0,1\nAll sites,1,1,2\n",
    "sites with a hash": HISTORIES.replace("B,", "# 2,"),
    "unevenly spaced names": HISTORIES.replace("visit3", "Visit 3"),
    "write.csv": '"","V1","V2","V3"\n"1",0,1,1\n"2",NA,0,0\n"3",1,NA,0\n"4",0,0,1\n',
    "write.table": '"V1" "V2" "V3"\n"1" 0 1 1\n"2" NA 0 0\n"3" 1 NA 0\n"4" 0 0 1\n',
    "later sheet": workbook(
        Notes=[["Read me"], ["Year", 2024]],
        Data=[
            [],
            [None, "Survey"],
            [None, "v1", "v2", "v3"],
            [None, 0, 1, True],
            [None, "NA", 0, 0],
            [None, 1, None, "0"],
            [None, 0, 0, 1],
        ],
    ),
}


NEEDED = {"numbered header": {"header": "1", "columns": ("2-4",)}, "later sheet": {"sheet": "data"}}
NEEDED["subtotals"] = {"columns": ("2-4",)}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_gives_the_same_totals_however_it_was_saved(how):
    loading = load(SAVED[how], totals="skip" if "total" in how else "", occupied="yes", **NEEDED.get(how, {}))
    assert (loading.summary, loading.left_out[0]) == ("4 successes in 10 trials", "2 missing cells")


@pytest.mark.parametrize(
    ("text", "app", "choices", "expected"),
    [
        ("yes\nNo\nYES\n", "beta", {}, (2, 3)),
        ("y\n1\n0\n1\n", "beta", {}, (2, 3)),
        ("0,0,1\n1,0,1\n", "beta", {}, (3, 6)),
        ("0,1\n1,0\n1,1\n", "beta", {}, (4, 6)),
        ("Trials,Successes\n5,3\n4,NA\n10,1\n", "beta", {}, (4, 15)),
        ("seen,of\n3,5\n1,10\n", "beta", {"columns": ("seen", "of"), "exposure": "of"}, (4, 15)),
        ("seen,of\n1,1\n0,1\n", "beta", {"columns": ("seen",), "exposure": "of"}, (1, 2)),
        ("id,count\n1,3\n2,0\n3,4\n", "gamma", {}, (7, 3)),
        ("count;exposure\n3;1,5\n;\n2;\n4;0,25\n", "gamma", {}, (7, 1.75)),
        ('count,exposure\n3,"1,095.5"\n4,2\n', "gamma", {}, (7, 1097.5)),
        ("time,status\n2.5,1\n4,0\n1,1\n", "exponential", {}, (7.5, 2)),
        ("time,censored\n2.5,no\n4,yes\n1,no\n", "exponential", {}, (7.5, 2)),
        ("days,flag\n2.5,1\n4,0\n1,1\n", "exponential", {"columns": ("days",), "censored": "flag"}, (7.5, 1)),
        ("time,status\n2.5,failure\n4,Censored\n1,failure\n", "exponential", {}, (7.5, 2)),
        (
            "hours,state\n2.5,failed\n4,suspended\n1,failed\n",
            "exponential",
            {"columns": ("hours",), "event": "state"},
            (7.5, 2),
        ),
        ("time,censored\n2.5,died\n4,alive\n1,died\n", "exponential", {}, (7.5, 2)),
        ("id,x\n101,-5\n102,1\nMean,-2\nStd dev,4.2\n", "normal", {"totals": "skip"}, (-2, 2)),
        ("site,count\na,2\nb,3\n,5\n", "gamma", {"totals": "skip"}, (5, 2)),
        ("site,count\na,2\nb,3\nc,5\n", "gamma", {}, (10, 3)),
        ("count\n2\n3\n1\n4\n10\n", "gamma", {"totals": "keep"}, (20, 5)),
        ("count\n2\n3\n1\n4\n10\n", "gamma", {"totals": "skip"}, (10, 4)),
        ("site,count\nTotal,5\na,2\nb,3\n", "gamma", {"totals": "skip"}, (5, 2)),
        (
            "graft,y\ntotal,1\npartial,0\ntotal,1\n",
            "beta",
            {"columns": ("y",), "totals": "keep", "where": ("all",)},
            (2, 3),
        ),
        ("site,count\na,4\nb,6\nc,5\n,15\n,5\n", "gamma", {"totals": "skip"}, (15, 3)),
        ("id,x\n1,3\n2,6\nAverage,4.5\nStd Dev,2.1\n%RSD,47\n", "normal", {"totals": "skip"}, (4.5, 2)),
        ("state,count\nND,4\nNE,2\nSD,1\n", "gamma", {}, (7, 3)),
        ("mass\n1,5\n2,25\n", "normal", {}, (1.875, 2)),
        ("Weights of voles\nmass\n12.5\n−3.5\n", "normal", {}, (4.5, 2)),
        ("mass,notes\n1,\n2,\n", "normal", {}, (1.5, 2)),
        ("site,mass\nplot 1,1\nplot 2,2\n", "normal", {}, (1.5, 2)),
        ("1,5\n3\n", "normal", {}, (2.25, 2)),
        ("1,5\n2,25\n", "normal", {"decimal": "comma"}, (1.875, 2)),
        ("x\n1.234,5\n−0,5\n", "normal", {}, (617, 2)),
        ("x\n1.234\n2.766\n", "normal", {}, (2, 2)),
        ("x\n1\n4\n", "precision&known_mean=2", {}, (5, 2)),
    ],
)
def test_each_kind_of_record(text, app, choices, expected):
    assert totals(text, app, **choices) == approx(expected)


def test_the_decimal_mark_is_decided_for_the_whole_file():
    text = "Valence;Arousal\n0,435;2,87\n1,286;4\n0,118;2,059\n"
    assert load(text, "normal", columns=("Valence",)).observations.values.tolist() == [0.435, 1.286, 0.118]
    assert load(text, "normal", columns=("Arousal",)).observations.values.tolist() == [2.87, 4, 2.059]
    assert load("a;b\n1,286;0,5\n2,059;1\n", "normal", columns=("a",)).observations.values.tolist() == [1.286, 2.059]


@pytest.mark.parametrize(
    ("contents", "app", "choice"),
    [
        ("a,b\n1.5,2\n2.5,3\n", "normal", "columns"),
        ("alive,sex\n1,0\n0,1\n", "beta", "columns"),
        ("count,hours\n1,2\n3,4\n", "gamma", "columns"),
        ("visit1,visit2,Visit3 (night)\n1,0,1\n0,0,1\n", "beta", "columns"),
        ("site,successes,trials\na,2,5\nb,1,4\n,3,9\n", "beta", "totals"),
        ("side,count\nE,0\nW,0\nS,4\nN,2\nTotal,6\n", "gamma", "totals"),
        ("1,5\n2,25\n", "normal", "decimal"),
        ("x\n1,286\n2,059\n", "normal", "decimal"),
        ("id;x\na;1.286\nb;2.059\n", "normal", "decimal"),
        ("site,2019,2020\na,3,4\nb,0,2\n", "gamma", "header"),
        (workbook(One=[[1], [0]], Two=[[0], [0]]), "beta", "sheet"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "workbook",
)
def test_what_is_ambiguous_is_asked(contents, app, choice):
    with pytest.raises(Question) as raised:
        load(contents, app)
    assert any(choice in answer for answer in raised.value.answers.values())


@pytest.mark.parametrize(
    ("contents", "app", "message"),
    [
        (
            "Title\n\n" + HISTORIES.replace("D,0", "D,2"),
            "beta",
            "Row 7, column “visit1”: “2” could be a success",
        ),
        ("count\n3\n\n2.5\n", "gamma", "Row 4, column “count”: “2.5” is not a whole number"),
        ("x\n<0.5\n1\n2\n", "normal", "Row 2, column “x”: “<0.5”"),
        ("x\n#DIV/0!\n1\n2\n", "normal", "Row 2, column “x”"),
        ("body mass\nabout 3\n1\n2\n", "normal", "Row 2, column “body mass”"),
        ("x\n1\n2\ninf\n", "normal", "Row 4.*“inf”"),
        ("id;x\na;0,5\nb;0.25\n", "normal", "Row 3.*with a decimal comma"),
        ("successes,trials\n3,5\n6,4\n", "beta", "Row 3, column “successes”: “6” cannot happen with “4”"),
        ("count,exposure\n3,0\n1,1\n", "gamma", "Row 2.*cannot happen"),
        ("time\n3\n-1\n", "exponential", "Row 3.*0 or more"),
        ("count\n12\n34\n50+\n8\n", "gamma", "Row 4.*“50\\+” is only a lower bound"),
        ("time,status\n12,1\n30+,1\n8,0\n", "exponential", "Row 3.*marked as censored, but has an event"),
        ("time,status\n3,broke\n4,ok\n", "exponential", "Row 2, column “status”: “broke”"),
        ("time,censored\n3,\n4,1\n2,\n", "exponential", "Row 2.*could be an event or not"),
        ("id,x\na,1\nb,2\nc,3,5\n", "normal", "row 4 has 3 cells"),
        ("", "beta", "empty"),
        ("just\nsome\nwords\n", "normal", "No column of numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "beta", "not CSV"),
        (b"PK\x03\x04broken", "beta", "not an XLSX, XLS or ODS workbook"),
    ],
)
def test_a_bad_file_names_the_cause(contents, app, message):
    with pytest.raises(InputError, match=message):
        load(contents, app)


def test_a_long_file_is_read_whole_and_a_late_bad_cell_is_found():
    values = np.random.default_rng(0).normal(5, 2, 20_000).round(5)
    lines = [f"r{n};{'NA' if n % 1000 == 0 else str(x).replace('.', ',')}" for n, x in enumerate(values)]
    kept = np.delete(values, np.s_[::1000])
    assert totals("id;x\n" + "\n".join(lines), "normal") == approx((kept.mean(), len(kept)))
    lines[17_000] = "r17000;1_0"
    with pytest.raises(InputError, match="Row 17002, column “x”"):
        load("id;x\n" + "\n".join(lines), "normal")


def test_a_prior_is_fitted_to_draws():
    draws = np.random.default_rng(1).beta(6, 14, 20_000)
    text = "# Stan\nlp__,theta\n# Adaptation, 0.9\n" + "\n".join(f"-7.1,{x}" for x in draws)
    assert load(text, columns=("theta",), draws=True).found.parameters == approx({"alpha": 6, "beta": 14}, rel=0.03)
    with pytest.raises(InputError, match="Row 4, column “lp__”"):
        load(text, columns=("lp__",), draws=True)


def test_limits_are_checked_before_the_work():
    with pytest.raises(InputError, match="limit of 2,000,000 rows"):
        load("1\n" * 2_100_000)
    with (
        zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("sheet.xml", "w") as member,
    ):
        for _ in range(limits.MOST_UNPACKED_BYTES // 10**7 + 1):
            member.write(bytes(10**7))
    with pytest.raises(InputError, match="unpacks to more than"):
        load(packed.getvalue())
    sparse = openpyxl.Workbook()
    sparse.active["A1"] = sparse.active["ZZ900000"] = 1
    sparse.save(packed := io.BytesIO())
    with pytest.raises(InputError, match="spans more than"):
        load(packed.getvalue())


def test_draws_leave_out_warm_up_and_other_parameters():
    stan = "# save_warmup = 1\nlp__,theta\n-9,0.99\n-8,0.01\n# Adaptation terminated\n-7,0.2\n-7,0.3\n-7,0.4\n"
    assert load(stan, columns=("theta",), draws=True).observations.values.tolist() == [0.2, 0.3, 0.4]
    coda = "".join(f"{n}  0.{n}\n" for n in range(11, 18))
    assert len(load(coda, draws=True).observations.values) == 7
    with pytest.raises(InputError, match="iterations start afresh at row 8"):
        load(coda * 2, columns=("2",), draws=True)
    assert load("sigma\n0.5\n0.25\n", "precision&ask=sd", draws=True).found.mean == approx((4 + 16) / 2)
