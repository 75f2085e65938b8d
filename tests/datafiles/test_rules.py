"""The reader's rules: the user points, and the reader adds up. Expected totals are counted from the texts here."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from explorer.base.errors import InputError
from explorer.datafiles.choices import Choices, Question
from explorer.jobs.preview import preview
from tests.datafiles.answering import clicks_to, load, totals, workbook

# The file, the app, what the user said at first, and the right totals.
MISREAD = {
    "two outcomes pooled as repeat visits": (
        "user,variant,back_1,back_7\n101,old,1,0\n205,old,1,1\n317,old,0,0\n422,new,1,0\n530,new,1,1\n648,new,1,0\n",
        "beta&groups=2",
        {},
        (1, 3, 1, 3),
    ),
    "a role added to the user's choice": (
        "site,Visit 1,Visit 2,Visit 3,visits\nA,1,0,1,3\nB,0,1,,2\nC,1,1,0,3\n",
        "beta",
        {"columns": ("2-4",)},
        (5, 8),
    ),
    "a summary column taken by its name": (
        "site,Visit 1,Visit 2,Visit 3,Detected,Visits\nA,1,0,1,1,3\nB,0,1,,1,2\nC,1,1,0,1,3\n",
        "beta",
        {},
        (5, 8),
    ),
    "a coordinate taken as the count": (
        "Site,X,Y,Birds,Effort\nA,412300,5470100,4,1.5\nB,412950,5470880,7,2\nC,413410,5471020,2,1\n",
        "gamma",
        {},
        (13, 4.5),
    ),
    "a clock time taken as the wait": (
        "nest,Time,Days,Failed\nA,07:30,12.5,1\nB,09:15,20,0\nC,08:05,6,1\n",
        "exponential",
        {},
        (38.5, 2),
    ),
    "the treated arm taken unasked": (
        "study,events,n,events_ctrl,n_ctrl\nAsh,18,50,9,52\nElm,25,61,14,60\nOak,11,40,6,38\n",
        "beta",
        {"studies": True},
        (9, 52, 14, 60, 6, 38),
    ),
    "an answer dropped as missing": (
        "arm,relief\ndrug,Full\ndrug,Partial\ndrug,None\ndrug,Full\ndummy,None\ndummy,None\ndummy,Partial\ndummy,Full\n",
        "beta&groups=2",
        {"group": "arm", "yes": ("Full",)},
        (2, 4, 1, 4),
    ),
    "a survey's extra heading rows counted as failures": (
        'Id,Q1\nResponse,Did you vote?\n"{""ImportId"":""id""}","{""ImportId"":""QID1""}"\n'
        "R_a,Yes\nR_b,No\nR_c,Yes\nR_d,No\nR_e,Yes\n",
        "beta",
        {"columns": ("Q1",), "yes": ("Yes",)},
        (3, 5),
    ),
    "a missing-value code among real negatives": ("temp\n-1.2\n5.5\n-9999\n8.3\n-2.1\n0.4\n", "normal", {}, (2.18, 5)),
    "two missing-value codes": ("weight\n61.2\n75.5\n-99\n58.3\n-999\n70.4\n", "normal", {}, (66.35, 4)),
    "a maximum at the foot": (
        "site,count\nOak,13\nAsh,25\nElm,12\nFir,31\nYew,14\nBay,22\nMax,31\n",
        "gamma",
        {},
        (117, 6),
    ),
    "a standard error at the foot": (
        "name,weight\nAl,61.2\nBo,75.5\nCy,80.1\nDi,58.3\nEd,70.4\nSE,4.14\n",
        "normal",
        {},
        (69.1, 5),
    ),
    "subtotals": ("site,count\nOak,3\nAsh,5\nElm,2\nNorth,10\nFir,9\nYew,4\nBay,7\nSouth,20\n", "gamma", {}, (30, 6)),
    "a total above its studies": (
        "name,events,total\nPain relief,30,300\nAsh,8,90\nElm,12,110\nOak,10,100\n",
        "beta",
        {"studies": True},
        (8, 90, 12, 110, 10, 100),
    ),
    "running totals": ("day,successes,trials\n1,3,40\n2,7,85\n3,12,130\n4,14,170\n5,19,220\n", "beta", {}, (19, 220)),
    "mixed units": ("weight,unit\n1.2,kg\n950,g\n1.1,kg\n1020,g\n0.98,kg\n", "normal", {}, (3.28 / 3, 3)),
    "thousands points between commas": ("count,effort\n12,1.911\n5,950\n9,1.015\n4,780\n", "gamma", {}, (30, 4656)),
    "tabs used for alignment": (
        "site\tcount\tpeople\texposure\nAsh\t4\t\t50\t120\nElm\t7\t\t60\t150\nOak\t2\t\t40\t90\n",
        "gamma",
        {},
        (13, 360),
    ),
    "an unreadable first value taken as the header": ("(1.2)\n2.4\n3.1\n2.2\n", "normal", {}, (7.7 / 3, 3)),
    "0/1 written as 1.0 and 0.0": (
        "id,group,outcome\n1.0,drug,1.0\n2.0,drug,0.0\n3.0,drug,1.0\n4.0,dummy,0.0\n5.0,dummy,0.0\n6.0,dummy,1.0\n7.0,drug,1.0\n",
        "beta&groups=2",
        {},
        (3, 4, 1, 3),
    ),
    "MARK: a statement ends at its semicolon": ("1100 1;\n0110 2; 1010 5;\n0011 1;\n", "beta", {}, (18, 36)),
    "MARK: known-fate pairs read as visits": (
        "10101010 12;\n10110000 3;\n11000000 2;\n10101011 1;\n",
        "beta",
        {},
        (6, 60),
    ),
}
NEED_NO_QUESTION = (
    "a role added to the user's choice",
    "0/1 written as 1.0 and 0.0",
    "MARK: a statement ends at its semicolon",
)


@pytest.mark.parametrize("name", MISREAD)
def test_the_right_totals_or_a_question_that_offers_them(name):
    text, app, given, right = MISREAD[name]
    assert bool(clicks_to(right, text, app, **given)) != (name in NEED_NO_QUESTION)


def question(*arguments, **choices):
    with pytest.raises(Question) as raised:
        load(*arguments, **choices)
    return raised.value


DETECTIONS = "Site,Habitat,Visit 1,Visit 2,Visit 3,Grazed,Area\n" + "".join(
    f"S{n},{('wood', 'fen')[n % 2]},{n % 2},{int(n % 3 == 0)},{'-' if n == 4 else 0},{n % 4 // 2},{20 + n * 7 % 11}\n"
    for n in range(1, 13)
)
TRIAL = "subject_id,site,allocation,age,sex,response\n" + "".join(
    f"{100 + n},{'ABC'[n % 3]},{('Active', 'Sham')[n % 2]},{40 + n * 7 % 31},{'MF'[n % 5 < 2]},"
    f"{'Improved' if n % 4 != 3 else 'Unchanged'}\n"
    for n in range(40)
)
STUDIES = (
    "Study,Year,Ev treated,N treated,Ev control,N control\n"
    "Ash,2011,18,50,9,52\nElm,2014,25,61,14,60\nOak,2019,11,40,6,38\n"
)


@pytest.mark.parametrize(
    ("text", "app", "given", "right"),
    [
        (DETECTIONS, "beta", {}, (10, 35)),
        (TRIAL, "beta&groups=2", {}, (20, 20, 10, 20)),
        (STUDIES, "beta", {"studies": True}, (9, 52, 14, 60, 6, 38)),
    ],
    ids=["detection sheet", "trial export", "table of studies"],
)
def test_a_usual_file_takes_three_clicks_at_most(text, app, given, right):
    assert 0 < len(clicks_to(right, text, app, **given)) <= 3


@pytest.mark.parametrize("cell", ["None", "null", "missing", "-", ".", "?"])
def test_only_empty_cells_and_na_are_missing_unasked(cell):
    assert totals("x\n4\n\nNA\nn/a\nNaN\n#N/A\n6\n", "normal") == (5, 2)
    assert {"missing": (cell,)} in question(f"x\n4\n{cell}\n6\n", "normal").answers.values()
    assert {"no": (cell,)} in question(f"y\n1\n{cell}\n0\n", "beta").answers.values()


def test_one_answer_settles_one_value():
    text = "score\n1\n2\n3\n2\n1\n3\n2\n"
    assert "“1” could be a success" in str(question(text, yes=("2",)))
    assert "“3” could be a success" in str(question(text, yes=("2",), no=("1",)))
    assert totals(text, yes=("2",), no=("1",), missing=("3",)) == (3, 5)
    assert totals(text, yes=("2",), others="no") == (3, 7)


@pytest.mark.parametrize(("failed", "running"), [("F", "S"), ("1", "2"), ("2", "1"), ("N", "R")])
def test_a_code_that_looks_like_yes_or_no_is_asked_about_beside_another_code(failed, running):
    text = f"time,status\n8,{running}\n3,{failed}\n5,{failed}\n"
    assert len(clicks_to((16, 2), text, "exponential")) == 1
    assert f"“{failed}” could be an event" in str(question(text, "exponential", no=(running,)))


def test_rows_are_kept_by_their_values():
    text = "region,year,count\nNorth,2023,3\nsouth,2023,50\n NORTH ,2024,4\nEast,2024,9\nSouth,2024,7\n"
    picked = {"columns": ("count",), "exposure": "none", "frequency": ("none",)}
    assert totals(text, "gamma", where=("Region=north",), **picked) == (7, 2)
    assert totals(text, "gamma", where=("region=north", "region=east", "2=2024"), **picked) == (13, 2)
    with pytest.raises(InputError, match=r"no label “West”\. It has “North”, “south” and “East”"):
        load(text, "gamma", where=("region=West",))
    with pytest.raises(InputError, match="as in arm=placebo"):
        load(text, "gamma", where=("north",))


def test_a_value_in_merged_cells_is_asked_about():
    text = "region,count\nNorth,3\n,9\nSouth,1\n,8\n"
    assert clicks_to((12, 2), text, "gamma", where=("region=North",)) == ["Use the label above"]


@pytest.mark.parametrize(
    ("text", "app", "given", "right"),
    [
        ("variable,value\nheight,172\nweight,70\nheight,165\nweight,58\n", "normal", {}, (64, 2)),
        ("site,species,count,effort\nA,fox,3,12\nA,hare,5,12\nB,fox,6,14\nB,hare,2,14\n", "gamma", {}, (9, 26)),
        ("Population,responders,patients\nITT,46,120\nPer protocol,43,104\n", "beta", {}, (46, 120)),
        ("id,when,y\n1,start,0\n1,end,1\n2,start,0\n2,end,1\n", "beta", {"columns": ("y",)}, (2, 2)),
        (
            "id,week,y\n" + "".join(f"{n},{week},{int(week > n)}\n" for week in (0, 12) for n in range(300)),
            "beta",
            {"columns": ("y",), "frequency": ("none",)},
            (12, 300),
        ),
    ],
    ids=["quantities", "species", "overlapping totals", "a subject's visits", "numbered visits, one after the other"],
)
def test_kinds_of_row_are_not_pooled_unasked(text, app, given, right):
    assert clicks_to(right, text, app, **given)[-1].startswith("Only")


def test_outcomes_of_different_subjects_are_pooled_across_a_covariate():
    assert totals("id,sex,y\n1,f,1\n2,m,0\n3,f,1\n4,m,1\n", columns=("y",)) == (3, 4)


def test_a_total_among_a_tallys_values_is_not_one_of_the_other_values():
    text = "Response,Frequency\nAgree,31\nNeutral,17\nDisagree,12\nTotal,60\n"
    answers = {"columns": ("Response",), "frequency": ("Frequency",), "yes": ("Agree",), "others": "no"}
    assert question(text, **answers).rows == [4]
    assert totals(text, totals="skip", **answers) == (31, 60)
    assert clicks_to((45, 80), "Response,Frequency\nYes,45\nNo,35\nTotal,80\n")


def test_a_column_with_one_outcome_throughout_stays_among_its_series():
    text = "toss1,toss2,toss3\nH,H,T\nT,H,H\nH,H,H\nT,H,T\n"
    assert {"columns": ("toss1", "toss2", "toss3")} in question(text).answers.values()


def test_a_time_that_cannot_be_read_says_how_to_mark_censoring():
    assert "30+ if it is censored" in str(question("hours\n412\n1000*\n238\n", "exponential"))


def test_visits_after_the_first_detection_estimate_detection_whatever_the_occupancy():
    rng = np.random.default_rng(0)
    seen = (rng.random((20_000, 1)) < 0.5) & (rng.random((20_000, 5)) < 0.3)
    text = "\n".join(",".join(map(str, row)) for row in seen.astype(int).tolist())
    assert [answer["occupied"] for answer in question(text).answers.values()] == ["yes", "unknown"]
    assert totals(text, occupied="yes") == (seen.sum(), seen.size)
    successes, trials = totals(text, occupied="unknown")
    assert successes / trials == approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    "text",
    ["v1,v2,v3,v4\n0,1,,1\n0,0,0,0\n1,0,0,1\n0,0,0,1\n", "ch,freq\n01.1,1\n0000,9\n1001,1\n0001,4\n"],
    ids=["columns", "histories"],
)
def test_a_missed_visit_is_no_trial_after_a_detection(text):
    assert totals(text, occupied="unknown") == (2, 4)


@pytest.mark.parametrize("app", ["normal", "normal-gamma", "precision&known_mean=3"])
def test_a_table_of_means_gives_what_its_measurements_do(app):
    samples = [np.random.default_rng(size).normal(5, 2, size) for size in (4, 9, 30)]
    table = "mean,sd,n\n" + "".join(f"{x.mean()},{x.std(ddof=1)},{len(x)}\n" for x in samples)
    single = "x\n" + "\n".join(map(str, np.concatenate(samples)))
    assert vars(load(table, app).found) == approx(vars(load(single, app).found), nan_ok=True)


def test_means_without_their_sds_serve_only_where_the_sd_is_known():
    text = "mean,n\n4,10\n7,20\n"
    assert totals(text, "normal") == (6, 30)
    assert np.isnan(load(text, "normal").found.measured_sd)
    with pytest.raises(InputError, match="needs its sample SD"):
        load(text, "normal-gamma")


def test_running_totals_are_found_in_each_group_and_with_the_latest_first():
    rows = ["x,3,40", "z,1,38", "x,7,85", "z,6,90", "x,12,130", "z,8,127"]
    for order in (rows, rows[::-1]):
        text = "arm,successes,trials\n" + "\n".join(order)
        assert clicks_to((12, 130, 8, 127), text, "beta&groups=2", labels=("x", "z")) == ["They are running totals"]


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parent / "saved/shown").iterdir()), ids=lambda path: path.suffix
)
def test_a_workbook_is_read_as_it_is_shown(path):
    """Sheet Old is hidden. In sheet Plots, so are rows 3 and 6 and a column of other numbers."""
    raw = path.read_bytes()
    assert str(question(raw, "normal")) == "The sheet hides rows 3 and 6 and column “draft”."
    assert load(raw, "normal", hidden="skip").summary == "a sample mean of 30 in 4 observations; column “cover” is in %"
    assert totals(raw, "normal", hidden="keep", columns=("cover",)) == approx((290 / 6, 6))
    with pytest.raises(InputError, match="no visible sheet “Old”"):
        load(raw, "normal", sheet="Old")


def test_a_short_sheet_is_read_beside_a_hidden_one_and_asked_about_beside_a_visible_one():
    def hide(book):
        book["Old"].sheet_state = "hidden"

    sheets = {"Data": [["successes", "trials"], [45, 60]], "Old": [["successes", "trials"], [1, 10], [2, 20]]}
    assert totals(workbook(hide, **sheets)) == (45, 60)
    assert list(question(workbook(**sheets, Empty=[])).answers) == ["Data", "Old"]


def test_rows_that_a_filter_hides_are_asked_about():
    def hide(book):
        for row in (3, 5, 7):
            book["S"].row_dimensions[row].hidden = True

    raw = workbook(hide, S=[["region", "count"], *zip("NSNSNS", (3, 40, 5, 41, 2, 42), strict=True)])
    assert clicks_to((10, 3), raw, "gamma") == ["Use only what is shown"]


@pytest.mark.parametrize(("number_format", "mean"), [("0%", 30), ("0.00%", 30), ("0.0 %", 30), ('0.0"%"', 0.3)])
def test_a_percentage_is_what_its_cell_displays(number_format, mean):
    def show(book):
        for [cell] in book["S"]["A2:A5"]:
            cell.number_format = number_format

    assert totals(workbook(show, S=[["cover"], [0.2], [0.4], [0.25], [0.35]]), "normal") == approx((mean, 4))


def test_a_formula_with_no_saved_value_is_listed():
    raw = workbook(S=[["x"], [4], ["=A2+1"], [8]])
    assert "Row 3, column “x”: “#FORMULA WITH NO SAVED VALUE”" in str(question(raw, "normal"))
    assert "formulas with no saved value in row 3" in load(raw, "normal", skip=("3",)).left_out


def chain(warm_up, draws):
    rows = ["".join(f"-7,{x}\n" for x in values) for values in (warm_up, draws)]
    return f"# method = sample\nlp__,theta\n{rows[0]}# Adaptation terminated\n# Step size = 0.9\n{rows[1]}# Elapsed\n"


@pytest.mark.parametrize(
    "text",
    [
        chain([0.9, 0.8], [0.2, 0.3]) + chain([0.01], [0.4]),
        "# method = variational\nlp__,log_p__,theta\n# eta = 1\n0,0,0.9\n0,-3,0.2\n0,-4,0.3\n0,-2,0.4\n",
    ],
    ids=["two chains", "variational"],
)
def test_stans_output_is_draws_and_nothing_else(text):
    [answer] = question(text).answers.values()
    assert load(text, **answer).observations.values.tolist() == [0.2, 0.3, 0.4]


def test_coda_runs_are_told_apart_whatever_their_iteration_numbers():
    runs = {0.2: range(1, 6), 0.5: range(3, 7), 0.8: range(1001, 1041, 10)}
    text = "".join(f"{n} {value + n % 7 / 100}\n" for value, iterations in runs.items() for n in iterations)
    assert list(question(text, draws=True).answers)[:3] == ["Only rows 1-5", "Only rows 6-9", "Only rows 10-13"]


def test_the_dialog_names_what_is_used_and_labels_the_extremes():
    shown = preview(b"id,mass\nA1,21.5\nA2,19\nA3,26\nA4,22\n", "", "app=normal", Choices(), "")
    assert shown.used == "column “mass” as the values, in rows 2-5"
    assert ">row 3: 19<" in shown.chart and ">row 4: 26<" in shown.chart and shown.chart.count("<circle") == 4


LOTS = "Lot,trials,successes\nL1,200,3\nL2,150,0\nL3,200,5\nWeek 1,550,8\nL4,100,2\nL5,200,1\nWeek 2,300,3\n"


@pytest.mark.parametrize(("row", "right"), [("2", (8, 650)), ("3", (11, 700)), ("5", (11, 850)), ("7", (10, 650))])
def test_leaving_out_a_row_does_not_hide_the_subtotals(row, right):
    assert clicks_to(right, LOTS, skip=(row,))
    assert totals(LOTS, skip=(row,), totals="skip", where=("all",)) == right


@pytest.mark.parametrize(
    ("text", "app", "right"),
    [
        ("Defects,Units\n0,40\n1,25\n2,10\n3,4\n", "gamma", (57, 79)),
        ("Month,Failures to date\nJan,2\nFeb,5\nMar,5\nApr,9\n", "gamma", (9, 4)),
        ("weight\n71.2\n68.4\n0\n80.1\n75.5\n66.3\n0\n", "normal", (72.3, 5)),
        ("sbp\n148\n105\n0\n130\n160\n114\n157\n", "normal", (814 / 6, 6)),
        ("count\n0\n999\n0\n0\n", "gamma", (0, 3)),
    ],
    ids=["tally", "cumulative heading", "zero for missing", "zero below a wide range", "a code among zeros"],
)
def test_what_only_looks_like_plain_data_is_asked_about(text, app, right):
    assert clicks_to(right, text, app)


@pytest.mark.parametrize("text", ["N,Infected (%)\n200,10\n100,25\n", "N,Infected\n200,10%\n100,25%\n"])
def test_percentages_are_not_taken_for_counts(text):
    with pytest.raises(InputError, match="holds percentages"):
        load(text, columns=("2",), exposure="N")
    assert totals("N,Responders (50% better)\n200,10\n100,25\n", columns=("2",), exposure="N") == (35, 300)


def test_a_standard_error_is_not_offered_as_an_sd():
    with pytest.raises(InputError, match="not of SEs"):
        load("n,Mean,SE\n10,5.2,0.4\n12,6.1,0.5\n", "normal-gamma", columns=("Mean",), exposure="n")


def test_a_rounded_mean_with_no_label_is_asked_about():
    assert question("titre\n10.39\n10.35\n10.32\n10.22\n10.48\n10.35\n", "normal").rows == [6]


def test_a_count_under_a_column_of_ticks_can_be_left_out():
    assert clicks_to((2, 4), "name,slip\nAl,\nBo,x\nCy,x\nDi,\nReturned,2\n")


@pytest.mark.random
@pytest.mark.parametrize("label", ["Total", "Yhteensä"])
@pytest.mark.parametrize("size", [5, 12, 40])
def test_leaving_out_a_total_leaves_out_nothing_else(size, label):
    rng = np.random.default_rng(size)
    for counts in rng.negative_binomial(2, 0.2, (100, size)) + (np.arange(size) < 3):
        rows = [f"{''.join(rng.choice(list('bcdfghk'), 6))},{count}" for count in counts]
        text = "\n".join(["name,count", *rows, f"{label},{counts.sum()}"])
        assert totals(text, "gamma", totals="skip", extremes="keep", running="no") == (counts.sum(), size)


def test_subtotals_are_found_above_a_grand_total():
    text = "site,count\nOak,3\nAsh,5\nElm,2\nNorth,10\nFir,9\nYew,4\nBay,7\nSouth,20\nTotal,30\n"
    assert question(text, "gamma").rows == [4, 8, 9]


def test_the_decimals_of_a_mean_do_not_make_a_chance_sum_telling():
    days = [7, 16, 6, 1, 12, 3, 9, 15, 4, 40, 2, 14, 5]
    assert question("\n".join(map(str, ["days", *days, "", 10.3])), "exponential").rows == [15]


@pytest.mark.parametrize("app", ["exponential", "gamma", "normal"])
def test_a_flag_is_not_taken_for_figures_unasked(app):
    text = "customer,start,end,churned\nAl,2024-01-01,2024-03-01,1\nBo,2024-01-09,2024-02-01,0\n"
    assert "Choose the" in str(question(text, app))


def test_the_first_line_of_tosses_is_not_a_header():
    text = "H T T H H H T H T H\nT T H H T H H H T H\n"
    assert clicks_to((12, 20), text)
    assert "could be the header" in str(question(text, columns=("1-10",), yes=("H",), no=("T",)))


def test_empty_counts_are_asked_about_if_no_zero_is_written():
    text = "quadrat,count\nA,4\nB,\nC,9\nD,\nE,2\n"
    assert clicks_to((15, 5), text, "gamma") == ["An empty cell is 0"]
    assert clicks_to((15, 3), text, "gamma") == ["An empty cell is missing"]
    assert totals(text + "F,0\n", "gamma") == (15, 4)


def test_a_flag_beside_different_subjects_may_say_which_of_them_count():
    text = "id,analysed,y\n1,Y,1\n2,N,0\n3,Y,0\n4,Y,1\n"
    assert clicks_to((2, 3), text, columns=("y",)) == ["Only “Y” in “analysed”"]


def test_visits_in_rows_are_not_pooled_without_a_word_on_occupancy():
    assert "every site is occupied" in str(question("site,y\nA,0\nA,0\nB,1\nB,0\n", columns=("y",)))


def test_the_offer_to_leave_out_a_value_has_only_its_own_rows():
    assert question("smoker\n9\n1\n2\n1\n9\n2\n2\n").answers["Leave out rows 2 and 6"] == {"skip": ("2", "6")}


def test_a_tally_of_answers_can_be_read_by_the_offers():
    assert clicks_to((31, 60), "Response,Count\nAgree,31\nNeutral,17\nDisagree,12\n")


@pytest.mark.parametrize(("yes", "no"), [("cured", "not cured"), ("yes", "no"), ("1", "0")])
def test_a_table_of_frequencies_can_be_read_by_the_offers(yes, no):
    text = f"treatment,outcome,n\ndrug,{yes},34\ndrug,{no},16\nplacebo,{yes},21\nplacebo,{no},29\n"
    assert clicks_to((34, 50, 21, 50), text, "beta&groups=2")


def test_counting_from_the_first_detection_says_which_layout_it_needs():
    with pytest.raises(InputError, match="a column for each visit"):
        load("site,y\nA,1\nA,0\nB,1\nB,1\n", columns=("y",), where=("all",), occupied="unknown")


@pytest.mark.parametrize("app", ["beta", "gamma", "exponential", "normal"])
@pytest.mark.parametrize("text", ["NA\nNA\n", "NA,NA\n", "-\n"])
def test_a_file_of_nothing_but_gaps_is_refused_with_a_message(app, text):
    with pytest.raises(InputError):
        load(text, app)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("ch,n\n001,30\n011,25\n010,40\n", (30 + 2 * 25 + 40, 3 * 95)),
        ("y,n\n001,30\n011,25\n010,40\n", (30 + 2 * 25 + 40, 3 * 95)),
        ("ch,n\n101,130\n111,125\n110,140\n", (2 * 130 + 3 * 125 + 2 * 140, 3 * 395)),
    ],
)
def test_histories_beside_an_n_are_not_read_as_numbers_of_successes(text, right):
    assert clicks_to(right, text)


def test_successes_whose_digits_are_all_0_or_1_are_still_numbers():
    assert totals("successes,trials\n10,20\n11,20\n10,25\n") == (31, 65)


def test_an_n_is_not_suggested_as_a_second_frequency():
    suggested, *_ = question("outcome,n,freq\nyes,3,34\nno,4,16\nyes,5,2\n").answers.values()
    assert suggested == {"columns": ("outcome",), "frequency": ("freq",)}
