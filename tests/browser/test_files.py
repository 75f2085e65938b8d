import json
import re
import shlex
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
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


def heading(page, name):
    return page.locator("#data-sheet").get_by_role("button", name=name)


def mean(page, value, meaning):
    page.get_by_role("radiogroup", name=f"{value} means", exact=True).get_by_label(meaning, exact=True).check()


def test_questions_are_answered_in_the_sheet_and_the_command_gives_the_same(visit, tmp_path):
    path = tmp_path / "my nests.csv"
    path.write_text("Nest;Tage;Ereignis\nA;3,5;WAHR\nB;11;FALSCH\nC;6;WAHR\nD;2;unklar\nE;4;WAHR\nSumme;26,5;\n")
    page = visit("app=exponential&events=1&time=2")
    press(page, "Load a file…")
    page.locator("#data-file").set_input_files(path)
    says(page, "Choose the times")
    heading(page, "Tage").click()
    says(page, "Column “Ereignis” could change the totals")
    give_role(page, "Ereignis", "Event indicator")
    says(page, "Row 7 is labelled “Summe”")
    press(page, "Leave out this row")
    says(page, "“WAHR” could be an event")
    mean(page, "WAHR", "Event")
    mean(page, "FALSCH", "Censored")
    says(page, "“unklar” could be an event")
    mean(page, "unklar", "Missing")
    says(page, "3 events in a total time of 24.5")
    page.get_by_label("Use row 6").uncheck()
    says(page, "2 events in a total time of 20.5")
    expect_link(page, "events=1&time=2")

    page.get_by_text("More choices").click()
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
    says(page, "No column is chosen")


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
    page.get_by_role("button", name="count every visit").click()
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
    press(page, "Only rows 4-6")
    expect(page.get_by_role("img", name=re.compile(r"^Histogram.*Beta\(6, 14\)"))).to_be_visible()
    press(page, "Use as the prior")
    expect_link(page, "alpha=6&beta=14")


def test_on_a_phone_nothing_runs_off_the_dialog(visit):
    page = visit(f"app=gamma&name={'a very long name ' * 4}", phone=True)
    paste(page, "count,hours spent searching the long transect\n3,1:30\n4,0:45\n")
    heading(page, "count").tap()
    page.get_by_role("button", name="Exposure: ").click()
    page.get_by_role("button", name="Count in hours").click()
    says(page, "7 events in 2.25 units")
    page.get_by_text("More choices").click()
    assert page.locator("#data-dialog").evaluate("(dialog) => dialog.scrollWidth <= dialog.clientWidth")


VISITS = "site,April,May,June,grazed,region\nA,1,0,1,1,north\nB,0,1,1,1,south\nC,0,0,1,0,north\nD,1,1,1,1,south\n"


def test_columns_are_picked_by_their_headings_and_rows_by_a_value(visit):
    page = visit()
    paste(page, VISITS)
    heading(page, "April").hover()
    page.mouse.down()
    heading(page, "June").hover()
    page.mouse.up()
    says(page, "8 successes in 12 trials")
    says(page, "columns “April”, “May” and “June” as the successes, in rows 2-5")
    expect(page.get_by_role("img", name="The extremes are row 4: 0.3333 and row 5: 1")).to_be_visible()
    heading(page, "May").click()
    says(page, "6 successes in 8 trials")
    page.get_by_label("Keep only rows where").select_option(label="region is north")
    says(page, "3 successes in 4 trials")
    press(page, "Undo my last choice")
    press(page, "Undo my last choice")
    says(page, "8 successes in 12 trials")


def test_rows_that_are_unticked_while_the_server_answers_stay_unticked(visit):
    page = visit("app=gamma")
    paste(page, "count\n30\n12\n45\n8\n27\n")
    says(page, "122 events in 5 units")
    page.evaluate("[2, 4, 5].forEach((row) => document.getElementById(`use-${row}`).click())")
    says(page, "39 events in 2 units")
    expect(page.locator("#data-sheet [name=use]:checked")).to_have_count(2)


def test_a_file_is_sent_once_and_again_only_if_the_server_has_let_it_go(visit):
    page = visit("app=gamma")
    requests = []
    page.on("request", lambda request: requests.append(request) if "/data?" in request.url else None)
    paste(page, "count\n30\n12\n45\n8\n")
    says(page, "95 events")
    page.get_by_label("Use row 2").uncheck()
    says(page, "65 events")
    key = re.search("key=([^&]+)", requests[-1].url)[1]
    page.evaluate("(key) => fetch(`data?key=${key}`, {method: 'DELETE'})", key)
    page.get_by_label("Use row 3").uncheck()
    says(page, "53 events")
    posts = [request for request in requests if request.method == "POST"][-4:]
    assert ["key=&" in request.url for request in posts] == [True, False, False, True]
    assert [request.sizes()["requestBodySize"] for request in posts[1:3]] == [0, 0]
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.keyboard.press("Escape")


def test_two_groups_keep_the_known_sd_that_was_typed_and_back_undoes_them(visit):
    page = visit("app=normal&mean=20&sd=10")
    paste(page, "arm,mass\nx,23\nz,14\nx,17\nz,18\n")
    page.locator("#choose-known").fill("5")
    press(page, "Compare as two groups, by “arm”")
    says(page, "a sample mean of 16 in 2 observations (known SD 5)")
    press(page, "Use these data")
    expect(page).to_have_url(re.compile("(?=.*&sigma=5)(?=.*b_sigma=5)"))
    page.go_back()
    expect_link(page, "mean=20&sd=10")
    assert "groups" not in page.url


def test_escape_loses_no_answer_and_a_second_enter_gives_none(visit):
    page = visit("app=gamma")
    paste(page, "birds,hours\n30,2\n12,1\n45,3\n")
    page.get_by_role("button", name="Counts: “birds”").press("Enter")
    says(page, "could change the totals")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    press(page, "Load a file…")
    page.get_by_role("button", name="Exposure: “hours”").click()
    page.get_by_label("Use row 4").uncheck()
    says(page, "42 events in 3 units")
    press(page, "Use these data")
    expect_link(page, "count=42&units=3")
    press(page, "Load a file…")
    expect(page.locator("#data-preview")).to_be_empty()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_the_dialog(visit, scheme):
    page = visit()
    page.emulate_media(color_scheme=scheme)
    paste(page, VISITS)
    heading(page, "April").click()
    says(page, "2 successes in 4 trials")
    assert not Axe().run(page, "#data-dialog").response["violations"]
