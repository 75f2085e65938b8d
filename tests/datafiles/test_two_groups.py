"""Files for two groups. The expected totals are counted from the texts here."""

import io
import shlex

import openpyxl
import pytest

from explorer import cli
from explorer.datafiles.choices import Choices
from explorer.jobs.preview import preview
from explorer.scenario import link
from tests.pages import Page

TWO = "app=beta&groups=2"
TRIAL = "id,arm,outcome\n1,drug,1\n2,placebo,0\n3,drug,1\n4,placebo,1\n5,drug,0\n6,placebo,0\n7,drug,1\n"
DRUG_FIRST = {"successes": "3", "trials": "4", "b_successes": "1", "b_trials": "3"}
PLACEBO_FIRST = {"successes": "1", "trials": "3", "b_successes": "3", "b_trials": "4"}
NAMES = {"group_name": "drug", "b_group_name": "placebo"}
DOSES = "arm,successes,trials\nlow,2,10\nhigh,7,11\nnone,1,12\n"


def shown(text, query=TWO, **choices):
    return preview(text if isinstance(text, bytes) else text.encode(), "file.csv", query, Choices(**choices), "")


def loaded(text, query=TWO, **choices):
    """The page's keys, once the data are used."""
    found = shown(text, query, **choices)
    assert not found.problem
    page = Page(query).do(*found.orders)
    assert 'role="alert"' not in page.html("alerts")
    return page.given()


def has(given, **wanted):
    assert {name: given.get(name) for name in wanted} == {name: x and str(x) for name, x in wanted.items()}
    return True


def workbook(text):
    book = openpyxl.Workbook()
    for line in text.splitlines():
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in line.split(",")])
    book.save(raw := io.BytesIO())
    return raw.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        TRIAL,
        TRIAL.replace(",", ";").replace("\n", "\r\n"),
        TRIAL.replace(",", "\t"),
        "The trial of 2024\n\n" + TRIAL.replace("4,", "\n,,\n4,") + "\nSource: our own records\n",
        TRIAL.replace("3,drug", "3, DRUG ").replace("6,placebo", "6,Place bo"),
        TRIAL.replace(",1\n", ",yes\n").replace(",0\n", ",no\n"),
        "arm,successes,trials\ndrug,3,4\nplacebo,1,3\n",
        "treatment,successes,failures\ndrug,3,1\nplacebo,1,2\n",
        "arm,successes,n\ndrug,0,1\nplacebo,1,3\ndrug,3,3\n",
        workbook("The trial\n" + TRIAL),
    ],
    ids=range(10),
)
def test_a_column_of_labels_fills_and_names_both_groups(text):
    assert has(loaded(text), **DRUG_FIRST, **NAMES)


@pytest.mark.parametrize(
    ("app", "text", "wanted"),
    [
        (
            "gamma",
            "wood,count,effort\noak,3,1.5\nash,0,2\noak,4,1\n",
            {"count": 7, "units": 2.5, "b_count": "0", "b_units": 2},
        ),
        ("normal", "sex;mass\nF;1,5\nM;4\nF;2,5\nM;6\nM;8\n", {"n": 2, "sample_mean": 2, "b_n": 3, "b_sample_mean": 6}),
        (
            "exponential",
            "arm,time,event\nx,3,1\nz,5,0\nx,4,1\nz,9,1\n",
            {"events": 2, "time": 7, "b_events": 1, "b_time": 14},
        ),
        ("beta", "arm,y,freq\nx,1,30\nx,0,12\nz,1,14\nz,0,25\n", {"successes": 30, "trials": 42, "b_trials": 39}),
        ("gamma", "arm,count\nd10,3\nd10,5\nd10,1\ncontrol,7\n", {"count": 9, "b_count": 7, "b_group_name": "control"}),
        ("gamma", "arm,count\n0,3\n1,5\n0,1\n1,7\n", {"count": 4, "b_count": 12, "group_name": "arm 0"}),
    ],
)
def test_each_app_with_two_groups(app, text, wanted):
    assert has(loaded(text, f"app={app}&groups=2"), **wanted)


def test_the_preview_says_what_goes_where_and_what_is_left_out():
    found = shown(TRIAL + "8,,1\n9,NA,0\n", unlabelled="skip")
    assert found.summary == "“drug” to group A: 3 successes in 4 trials; “placebo” to group B: 1 success in 3 trials"
    assert "rows 9-10 (no group label)" in found.left_out
    assert found.used == "column “outcome” as the successes, column “arm” as the group, in rows 2-8"


@pytest.mark.parametrize(
    ("names", "after"),
    [
        ("group_name=Placebo&b_group_name=Drug", ("Placebo", "Drug")),
        ("b_group_name=DRUG", ("placebo", "DRUG")),
    ],
)
def test_priors_stay_with_the_groups_that_were_named(names, after):
    given = loaded(TRIAL, f"{TWO}&alpha=2&beta=8&b_alpha=5&b_beta=5&{names}")
    assert has(given, **PLACEBO_FIRST, alpha=2, b_alpha=5, group_name=after[0], b_group_name=after[1])


def test_labels_a_and_b_go_to_a_and_b():
    assert has(loaded(TRIAL.replace("drug", "B").replace("placebo", "A")), **PLACEBO_FIRST, group_name=None)


def test_names_that_are_no_labels_are_asked_about_and_kept():
    query = f"{TWO}&group_name=Control&b_group_name=Treated"
    answer = shown(TRIAL, query).answers["“placebo” is Control"]
    assert has(loaded(TRIAL, query, **answer), **PLACEBO_FIRST, group_name="Control", b_group_name="Treated")


def test_exchanged_labels_take_their_names_along():
    given = loaded(TRIAL, f"{TWO}&{link.query(NAMES)}", labels=("placebo", "drug"))
    assert has(given, **PLACEBO_FIRST, group_name="placebo", b_group_name="drug")


def test_long_labels_give_names_that_differ_and_match_again():
    text = TRIAL.replace("drug", "The intervention group, high").replace("placebo", "The intervention group, low")
    text = text.replace(", ", ": ")
    given = loaded(text)
    assert given["group_name"].endswith("high") and given["b_group_name"].endswith("low")
    assert has(loaded(text, f"{TWO}&{link.query({'b_group_name': given['group_name']})}"), **PLACEBO_FIRST)


def test_of_three_labels_two_are_chosen_or_named():
    assert "“low”, “high” and “none”" in shown(DOSES).problem
    assert has(loaded(DOSES, labels=("HIGH", "none")), successes=7, trials=11, b_successes=1, b_trials=12)
    query = f"{TWO}&group_name=None&b_group_name=Low"
    assert has(loaded(DOSES, query), trials=12, b_trials=10)
    assert "row 3 (another group)" in shown(DOSES, query).left_out


@pytest.mark.parametrize(
    ("app", "text", "asked"),
    [
        ("beta", "arm,sex,outcome\nx,m,1\nz,m,0\nx,w,0\nz,w,0\n", "a choice among columns “arm”, “sex” and “outcome”"),
        ("normal", "sex,fed,mass\nm,0,3.5\nw,0,2.1\nm,1,4.4\nw,1,2.9\n", "a choice among columns “fed” and “mass”"),
        ("beta", "fed,successes,trials\n0,3,9\n1,2,9\n0,1,8\n1,7,8\n", "a choice among columns “fed”"),
        ("exponential", "time,end\n3,relapse\n9,lost\n4,relapse\n", "a choice among columns “time” and “end”"),
        (
            "beta",
            "arm,outcome,patients\nx,yes,30\nx,no,12\nz,yes,14\nz,no,25\n",
            "“outcome” and “patients”",
        ),
        ("beta", "arm,successes,trials\nx,3,9\nz,2,8\nTotal,5,17\n", "Row 4"),
        ("gamma", "arm,count\nx,3\n,9\n,4\nz,1\n,8\n", "is empty in rows 3-4 and 6"),
        ("gamma", "arm,count\nx,3\nx,9\nz,NA\n", "Every value labelled “z” is missing"),
    ],
)
def test_it_asks_where_it_would_have_to_guess(app, text, asked):
    found = shown(text, f"app={app}&groups=2")
    assert asked in found.problem and not found.orders


def test_a_tally_within_each_group_is_asked_about():
    text = "arm,score,people\nx,1,5\nx,2,9\nx,3,2\nz,1,7\nz,2,3\nz,3,1\n"
    assert {"frequency": ("people",)} in shown(
        text, "app=normal&groups=2", columns=("score",), group="arm"
    ).answers.values()


@pytest.mark.parametrize(("unlabelled", "counts"), [("above", (16, 9)), ("skip", (3, 1))])
def test_labels_in_merged_cells(unlabelled, counts):
    given = loaded("arm,count\nx,3\n,9\n,4\nz,1\n,8\n", "app=gamma&groups=2", unlabelled=unlabelled)
    assert has(given, count=counts[0], b_count=counts[1])


BEFORE = f"{TWO}&successes=5&trials=9&b_successes=6&b_trials=8&history=4:8&b_history=5:7"


@pytest.mark.parametrize(
    ("text", "more", "choices"),
    [
        ("1\n0\n1\n", "&group=b", {}),
        ("1\n0\n1\n", "", {"into": "b"}),
        ("arm,y\nx,1\nx,0\nx,1\n", "&b_group_name=X", {}),
        ("arm,y\nx,1\nx,0\nz,0\nx,1\n", "", {"labels": ("", "x")}),
    ],
)
def test_a_file_of_one_group_leaves_the_other_alone(text, more, choices):
    assert "only: 2 successes in 3 trials; group A stays as it is" in shown(text, BEFORE + more, **choices).summary
    given = loaded(text, BEFORE + more, **choices)
    assert has(given, successes=5, trials=9, history="4:8", b_successes=2, b_trials=3, b_history=None)


def test_it_is_for_the_first_group_unless_the_second_is_chosen():
    assert has(loaded("1\n0\n1\n", BEFORE), successes=2, trials=3, b_successes=6, b_trials=8, b_history="5:7")


def test_draws_are_the_chosen_groups_prior():
    query = "app=normal&groups=2&mean=9&sd=4&b_mean=8&b_sd=3&group=b"
    assert has(loaded("1\n3\n2\n", query, draws=True), mean=9, sd=4, b_mean=2, b_sd=1)


@pytest.mark.parametrize("text", ["mass\n3.5\n4.5\n", "arm,mass\nx,3\nz,4\nx,9\n"])
@pytest.mark.parametrize("known", [{"sigma": 7, "b_sigma": None}, {"sigma": 7, "b_sigma": 2}])
def test_each_group_keeps_its_known_sd(text, known):
    query = "app=normal&groups=2&group=b&" + link.query({name: str(x) for name, x in known.items() if x})
    assert has(loaded(text, query), **known | {"b_sigma": known["b_sigma"] or known["sigma"]}, b_sample_mean=4)


def test_back_undoes_both_groups_and_their_names_at_once():
    page = Page(BEFORE)
    before = page.link
    page.do(*shown(TRIAL, BEFORE).orders)
    assert [each["link"] for each in page.history] == [before]


def test_comparing_as_two_groups_keeps_the_typed_known_sd_and_one_back_undoes_it():
    query = "app=normal&mean=20&sd=10"
    text = b"arm,mass\nx,23\nz,14\nx,19\nz,18\n"
    [offer] = preview(text, "", query, Choices(), "5").offers.values()
    page = Page(query)
    before = page.link
    page.do(*preview(text, "", query, Choices(**offer), "5").orders)
    assert has(page.given(), sigma=5, b_sigma=5, sample_mean=21, b_sample_mean=16)
    assert [each["link"] for each in page.history] == [before]


def test_labels_that_differ_only_in_unicode_normalisation_are_one_group():
    text = "arm,count\ncaf\u00e9,3\ntea,5\ncafe\u0301,4\ntea,1\n"
    assert has(loaded(text, "app=gamma&groups=2"), count=7, b_count=6)


def test_adding_undoing_and_clearing_act_on_their_own_group():
    page = Page(BEFORE).do("group:b", "observe:1")
    assert has(page.given(), successes=5, trials=9, b_successes=7, b_trials=9)
    assert has(page.do("undo", "undo").given(), successes=5, history="4:8", b_successes=5, b_trials=7)
    assert has(page.do("group:a", "clear_data").given(), trials=None, b_trials=7)


def test_one_group_is_pooled_and_offered_as_two():
    query = "app=beta&alpha=2&beta=8"
    assert has(loaded(TRIAL, query, columns=("outcome",)), successes=4, trials=7, groups=None)
    [offer] = shown(TRIAL, query, columns=("outcome",)).offers.values()
    assert has(loaded(TRIAL, query, **offer), groups=2, **DRUG_FIRST, **NAMES, b_prior="same")
    assert not shown("arm,mass\nx,3\nz,4\nx,9\n", "app=precision").offers


@pytest.fixture
def export(run, tmp_path, monkeypatch):
    """The command's exit code, the link that it exports, and its message."""
    monkeypatch.setattr(cli.exports, "export", lambda scenario, *_: link.write(scenario))
    monkeypatch.chdir(tmp_path)

    def export(text, *arguments):
        (tmp_path / "file.csv").write_text(text)
        code, out, error = run("export", *arguments, "--format", "json", "--data", "file.csv")
        return code, link.pairs(out), error

    return export


def test_the_command_fills_both_groups_or_one(export):
    assert has(export(TRIAL, TWO)[1], **DRUG_FIRST, **NAMES)
    assert has(export(TRIAL, TWO, "--group", "ARM", "--labels", "Placebo,drug")[1], **PLACEBO_FIRST)
    _, given, said = export(TRIAL, BEFORE, "--columns", "outcome", "--group", "none", "--into", "b")
    assert has(given, successes=5, trials=9, b_successes=4, b_trials=7) and "for group B only" in said


def test_the_dialogs_command_gives_the_same(export):
    command = shown(DOSES, "app=beta", group="#1", labels=("none", "low")).command
    assert has(export(DOSES, *shlex.split(command)[2:])[1], trials=12, b_trials=10, group_name="none")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([TWO], "Add --labels low,high, --labels low,none, --labels high,none or --group none."),
        ([TWO, "--labels", "low,medium"], "no label “medium”"),
        ([TWO, "--labels", "low,LOW"], "two different labels"),
        ([TWO, "--group", "dose"], "no column “dose”"),
        ([TWO, "--group", "1-2"], "Only one column"),
        ([TWO, "--group", "none", "--where", "all", "--labels", "low,high"], "none is in use"),
        ([TWO, "--group", "arm", "--labels", "low,high", "--columns", "arm"], "cannot be both"),
        ([TWO, "--group", "arm", "--draws"], "has no group column"),
        (["app=beta", "--group", "arm"], "Add groups=2"),
        (["app=precision", "--group", "arm"], "only one group"),
    ],
)
def test_the_command_says_what_would_settle_it(export, arguments, said):
    code, _, error = export(DOSES, *arguments)
    assert code == 2 and said in error


def test_where_the_priors_differ_it_asks_whose_label_is_whose():
    query = f"{TWO}&alpha=1&beta=1&b_alpha=12&b_beta=28"
    assert "“B”, with the prior Beta(12, 28)" in shown(TRIAL, query).problem
    assert (
        "“placebo” to group B, whose prior is Beta(12, 28)" in shown(TRIAL, query, labels=("drug", "placebo")).summary
    )
