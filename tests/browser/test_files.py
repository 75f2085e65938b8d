import json
import re
import shlex
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, expect_link, press, settle

pytestmark = pytest.mark.reuses_tabs


def paste(page, text):
    press(page, "Load a file…")
    page.get_by_label("Or paste cells").fill(text)


def says(page, text):
    expect(page.locator("#data-verdict")).to_contain_text(text)


def give_role(page, column, role):
    page.get_by_label(f"Role of column {column}", exact=True).select_option(label=role)


def mean(page, value, meaning):
    page.get_by_role("radiogroup", name=f"{value} means", exact=True).get_by_label(meaning, exact=True).check()


def test_questions_are_answered_in_the_sheet_and_the_command_gives_the_same(visit, tmp_path):
    path = tmp_path / "my nests.csv"
    path.write_text("Nest;Tage;Ereignis\nA;3,5;WAHR\nB;11;FALSCH\nC;6;WAHR\nD;2;unklar\nE;4;WAHR\nSumme;26,5;\n")
    page = visit("app=exponential&events=1&time=2")
    press(page, "Load a file…")
    page.locator("#data-file").set_input_files(path)
    says(page, "Row 7 equals the sum of the rows above")
    press(page, "Leave it out")
    says(page, "could say which waits ended in an event")
    give_role(page, "Ereignis", "Event")
    mean(page, "WAHR", "Event")
    says(page, "3 events in a total time of 26.5")
    mean(page, "unklar", "Missing")
    says(page, "3 events in a total time of 24.5")
    page.get_by_label("Use row 6").uncheck()
    says(page, "2 events in a total time of 20.5")
    expect_link(page, "events=1&time=2")

    page.get_by_text("More choices, and the command").click()
    _, *arguments = shlex.split(page.locator("#data-more code").inner_text())
    printed = subprocess.check_output([sys.executable, "-m", "explorer", *arguments], cwd=tmp_path)
    assert json.loads(printed)["data"] == {"events": 2, "time": 20.5}
    press(page, "Use these data")
    expect_link(page, "events=2&time=20.5")


def test_any_row_can_be_the_header_and_any_of_many_columns_the_data(visit):
    page = visit("app=normal")
    paste(page, "\n".join("\t".join(str(row * 1000 + column) for column in range(300)) for row in (9, 1, 5, 2)))
    page.get_by_label("Row 1 is the header").check()
    give_role(page, "9299", "Values")
    says(page, "sample mean of 2965.67 in 3 observations")
    give_role(page, "9299", "Not used")
    says(page, "No column is left")


def test_a_corrected_file_can_be_chosen_again_and_an_empty_one_says_so(visit, tmp_path):
    page, path = visit("app=gamma"), tmp_path / "ticks.csv"
    press(page, "Load a file…")
    for text, verdict in (("", "empty"), ("count\n3\n2.5\n9\n", "Row 3"), ("count\n3\n2\n9\n", "14 events in 3 units")):
        path.write_text(text)
        with page.expect_file_chooser() as chooser:
            press(page, "Choose a file…")
        chooser.value.set_files(path)
        says(page, verdict)


def test_the_first_click_after_typing_the_known_mean_counts(visit):
    page = visit("app=precision")
    paste(page, "10.5\n9\n12\n")
    box(page, "Known mean").fill("10,0")
    page.get_by_role("button", name="Use these data").click(delay=700)
    expect_link(page, "n=3&sum_squares=5.25&known_mean=10")


def test_stepping_through_rows_survives_a_reload_and_ends_at_the_totals(visit):
    page = visit("successes=1&trials=9")
    paste(page, "v1,v2\n1,0\n,\n1,1\n0,NA\n")
    press(page, "Add them one at a time")
    expect_link(page, "successes=1&trials=2")
    press(page, "Next row")
    page.reload()
    settle(page)
    expect(page.get_by_text("2 of 3 rows added")).to_be_visible()
    press(page, "Play rows")
    expect_link(page, "successes=3&trials=5")
    page.go_back()
    expect_link(page, "successes=1&trials=9")


def test_a_prior_from_one_parameter_of_a_coda_file(visit):
    page = visit()
    paste(page, "".join(f"{n} {x}\n" for xs in ((7.5, 9, 8), (0.2, 0.3, 0.4)) for n, x in enumerate(xs, 101)))
    page.get_by_label("The file holds").select_option("draws")
    press(page, "Rows 4-6")
    expect(page.get_by_role("img", name=re.compile(r"^Histogram.*Beta\(6, 14\)"))).to_be_visible()
    press(page, "Use as the prior")
    expect_link(page, "alpha=6&beta=14")


def test_on_a_phone_nothing_runs_off_the_dialog(visit):
    page = visit(f"app=gamma&name={'a very long name ' * 4}", phone=True)
    paste(page, "count,hours spent searching the long transect\n3,1:30\n4,0:45\n")
    page.get_by_role("button", name="Exposure: ").click()
    says(page, "7 events in 2.25 units")
    page.get_by_text("More choices, and the command").click()
    assert page.locator("#data-dialog").evaluate("(dialog) => dialog.scrollWidth <= dialog.clientWidth")
