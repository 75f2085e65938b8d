"""Files that are easy to misread, through the command: the right value, or a question and then the right value."""

import json
import shlex

import pytest
from pytest import approx

# The app, the file, the options first given, the option that is then asked for if any, a full answer, and the data.
FILES = {
    "censoring in another language": (
        "exponential",
        "Nest;Tage;Ereignis\nA;3,5;WAHR\nB;11;FALSCH\nC;6;WAHR\n",
        "--columns Tage",
        "--event",
        "--event Ereignis --yes WAHR --no FALSCH",
        {"events": 2, "time": 20.5},
    ),
    "status dropped once the time column is named": (
        "exponential",
        "hours,status\n120,1\n340,0\n95,1\n500,0\n500,0\n",
        "--columns hours",
        "--event",
        "--event status",
        {"events": 2, "time": 1555},
    ),
    "status coded 1 and 2": (
        "exponential",
        "time,status\n40,2\n75,1\n12,2\n90,1\n33,2\n",
        "",
        "--yes",
        "--yes 2 --no 1",
        {"events": 3, "time": 250},
    ),
    "outcome words": (
        "exponential",
        "days,outcome\n4,Sold\n9,Returned\n30,Censored\n7,Sold\n",
        "--columns days",
        "--event",
        "--event outcome --yes Sold --yes Returned",
        {"events": 3, "time": 50},
    ),
    "durations beside an ID": (
        "exponential",
        "id,time\n1,0:03:00\n2,0:05:00\n3,0:07:00\n",
        "",
        "--unit minutes",
        "--unit minutes",
        {"events": 3, "time": 15},
    ),
    "aligned columns with spaces inside a cell": (
        "exponential",
        "  id      band   years  ended\n   1   10 to 20    3.5    Yes\n   2   over 20     8.0     No\n"
        "   3   10 to 20    1.2    Yes\n   4   over 20     6.1     No\n   5   over 20     2.0    Yes\n",
        "--columns years --event ended",
        "--where all",
        "--where all",
        {"events": 3, "time": 20.8},
    ),
    "exposure added to the counts": (
        "gamma",
        "cases,pyears\n3,1200\n7,2500\n2,830\n",
        "--columns cases,pyears",
        "--exposure",
        "--exposure pyears",
        {"count": 12, "units": 4530},
    ),
    "effort dropped once the count column is named": (
        "gamma",
        "count,effort\n3,1.5\n4,2\n",
        "--columns count",
        "--exposure",
        "--exposure effort",
        {"count": 7, "units": 3.5},
    ),
    "effort as hours and minutes": (
        "gamma",
        "count,effort\n3,1:30\n4,0:45\n",
        "",
        "--unit hours",
        "--unit hours",
        {"count": 7, "units": 2.25},
    ),
    "R's write.table with decimal commas": (
        "gamma",
        '"site" "count" "effort"\n"1" "T1" 4 2,9\n"2" "T2" 4 1,84\n"3" "T3" 2 1,26\n',
        "",
        "",
        "--columns count --exposure effort",
        {"count": 10, "units": 6},
    ),
    "thousands points in pasted cells": (
        "gamma",
        "count\teffort\n12\t1.200\n5\t800\n9\t1.500\n",
        "",
        "--decimal",
        "--decimal comma",
        {"count": 26, "units": 3500},
    ),
    "summary rows in another language": (
        "normal",
        "Vogel;Gewicht\nB1;23,8\nB2;20,1\nB3;22,4\nB4;25,3\n;\nMittelwert;22,9\nStandardabweichung;2,21\n",
        "",
        "--totals",
        "--rows 2-5",
        {"n": 4, "sample_mean": 22.9},
    ),
    "units in the cells beside an ID": (
        "normal",
        "plot,mass\n1,23.1 g\n2,20.4 g\n3,22.5 g\n",
        "",
        "",
        "--columns mass",
        {"n": 3, "sample_mean": 22},
    ),
    "years above visit numbers": (
        "beta",
        ",2021,,,2022,,\nPond,1,2,3,1,2,3\n1,0,1,1,0,1,1\n2,0,0,1,1,1,-\n3,1,1,0,0,0,1\n4,0,1,-,0,1,0\n",
        "--header yes",
        "--columns",
        "--rows 3-6 --columns 2-7 --missing -",
        {"successes": 12, "trials": 22},
    ),
    "visits named by month, with a summary column": (
        "beta",
        "site,April,May,June,detected\nS1,0,1,1,1\nS2,0,0,0,0\nS3,1,0,0,1\n",
        "",
        "--columns",
        "--columns April,May,June --occupied yes",
        {"successes": 3, "trials": 9},
    ),
    "a covariate that reads like a summary": (
        "beta",
        "site,quality,visit1,visit2\nS1,good,0,1\nS2,poor,1,1\nS3,good,0,0\nS4,average,1,0\n",
        "",
        "--columns",
        "--columns 3-4 --totals keep --occupied yes",
        {"successes": 4, "trials": 8},
    ),
    "no header, and a first site visited once": (
        "beta",
        "S1\t1\t\t\t\nS2\t1\t0\t1\t0\nS3\t1\t1\t0\t0\nS4\t0\t1\t0\t0\n",
        "",
        "",
        "--columns 2-5 --header no",
        {"successes": 6, "trials": 13},
    ),
    "histories as strings": (
        "beta",
        "ch\tcover\n001\t1\n000\t0\n001\t1\n000\t0\n",
        "--columns ch --where all",
        "--occupied",
        "--occupied yes",
        {"successes": 2, "trials": 12},
    ),
    "a MARK input file: history, then frequency": (
        "beta",
        "/* four ponds, three visits */\n011 1;\n000 2;\n110 1;\n",
        "",
        "--occupied",
        "--occupied yes",
        {"successes": 4, "trials": 12},
    ),
    "two words": (
        "beta",
        "Answer\nCorrect\nIncorrect\nCorrect\nCorrect\nIncorrect\n",
        "",
        "--yes",
        "--yes Correct --no Incorrect",
        {"successes": 3, "trials": 5},
    ),
    "a third answer": (
        "beta",
        "Timestamp,Seen one?\n2024/03/01,Yes\n2024/03/01,No\n2024/03/02,Not sure\n2024/03/02,Yes\n",
        "",
        "--missing",
        "--missing 'Not sure'",
        {"successes": 2, "trials": 3},
    ),
}


@pytest.fixture
def export(run, tmp_path):
    def export(app, text, options):
        (path := tmp_path / "data").write_text(text, encoding="utf-8")
        return run("export", f"app={app}", "--format", "json", "--data", path, *shlex.split(options))

    return export


@pytest.mark.parametrize("name", FILES)
def test_right_or_asked_and_right_once_answered(export, name):
    app, text, options, asked, answer, right = FILES[name]
    code, out, error = export(app, text, options)
    assert error.count("\n") == 1
    if asked:
        assert (code, out) == (2, "") and asked in error
    for printed in [export(app, text, f"{options} {answer}")[1], *([] if asked else [out])]:
        assert {key: json.loads(printed)["data"][key] for key in right} == approx(right)


@pytest.mark.parametrize(
    "rest", ["0,dry\n" * 4, "0,dry\n" * 50_000, '0,dry\n0,"\n1,wet\n'], ids=["short", "long", "ditto"]
)
def test_a_stray_quote_is_refused_by_its_row(export, rest):
    code, _, error = export("beta", f'seen,note\n1,wet\n1,"\n{rest}', "--columns seen")
    assert code == 2 and "Row 3 opens a quotation mark" in error
