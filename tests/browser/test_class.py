import pytest
from playwright.sync_api import expect

from tests.browser.gestures import along, box, drag, enter, expect_link, press, settle, slider, touch_drag
from tests.servers import SlowLine, serving


def test_a_class_from_question_to_download_across_a_restart(visit, tmp_path):
    with serving(tmp_path) as server:
        host = visit(base=server.url)
        host.get_by_role("link", name="Class").click()
        expect(host.get_by_text("prior-explorer --share")).to_be_visible()
        host.get_by_label("Question", exact=True).fill("What share is <b>left-handed</b>?")
        press(host, "Open the room")
        code = host.locator(".code").inner_text()
        expect(host.get_by_role("img", name=f"QR code for {server.url}?room={code}")).to_be_visible()

        ann, bo = visit(f"room={code}", phone=True, base=server.url), visit("view=class", base=server.url)
        bo.get_by_label("Room code").fill(code.lower())
        bo.get_by_label("Room code").press("Enter")
        for page, name, mode in ((ann, "Ann", 0.1), (bo, "Bo", 0.6), (bo, "Bo", 0.5)):
            expect(page.get_by_role("heading", name="What share is <b>left-handed</b>?")).to_be_visible()
            enter(page, "Prior mode", mode)
            page.get_by_label("Nickname").fill(name)
            press(page, "Submit my prior")
        expect(host.locator("#entry-count")).to_have_text("2")

    with serving(tmp_path, port=server.port):
        ann.reload()
        expect(ann.get_by_text("Submitted: Beta(1.3, 3.7)")).to_be_visible()
        expect(bo.locator("body[data-offline]")).to_have_count(0)
        press(host, "Lock")
        expect(bo.get_by_text("The room is locked")).to_be_visible()
        press(host, "Reveal")
        enter(host, "Trials", 30)
        enter(host, "Successes", 3)
        expect(bo.locator("#sentence")).to_contain_text("The pool of 2 priors")
        press(host, "Publish these data")
        expect(bo.locator("#sentence")).to_contain_text("Ann predicted the data best. You are number 2 of 2.")
        with host.expect_download() as download:
            press(host, "Download the results (CSV)")
        assert "Bo,2.5,2.5" in download.value.path().read_text(encoding="utf-8")
        assert host.evaluate("localStorage['prior-explorer-secret']") not in host.content() + host.url

        host.once("dialog", lambda dialog: dialog.accept())
        press(host, "Delete the room")
        expect(ann.get_by_role("alert")).to_contain_text("deleted")


def test_a_lecture_moves_a_phone_along_and_a_key_brings_the_room_back(visit, tmp_path):
    host = visit("view=class")
    host.get_by_label("Question", exact=True).fill("Left-handed?")
    press(host, "Open the room")
    phone = visit(f"room={host.locator('.code').inner_text()}", phone=True)
    phone.get_by_label("Nickname").fill("Ann")
    enter(phone, "Prior mode", 0.37)
    press(host, "Questions (1): add or choose")
    host.get_by_label("What it is about").select_option(label="Normal: mean")
    settle(host)
    host.get_by_label("Question", exact=True).fill("Height?")
    enter(host, "Lowest plausible", 140)
    enter(host, "Highest plausible", 200)
    press(host, "Add the question")
    press(host, "Reword question 1")
    expect(host.get_by_role("textbox", name="Question 1")).to_be_focused()
    host.get_by_role("textbox", name="Question 1").fill("Left-handed at all?")
    press(host, "Save")
    expect(phone.get_by_role("heading", name="Left-handed at all?")).to_be_visible()
    press(host, "Next question")
    expect(phone.get_by_role("heading", name="Height?")).to_be_visible()
    touch_drag(phone, "Prior mean", 0.5, 0.75)
    expect_link(phone, "mean=185")
    press(phone, "Submit my prior")
    phone.go_back()
    expect(box(phone, "Prior mode")).to_have_value("0.37")

    with host.expect_download() as download:
        press(host, "Save my key, in case this browser forgets")
    download.value.save_as(key := tmp_path / "key.txt")
    forgetful = visit("view=class")
    press(forgetful, "Your key: get your rooms back")
    with forgetful.expect_file_chooser() as chooser:
        press(forgetful, "Open a key…")
    chooser.value.set_files(key)
    expect(forgetful.get_by_role("button", name="Left-handed at all? and 1 more")).to_be_visible()
    forgetful.reload()
    forgetful.get_by_role("button", name="Left-handed at all? and 1 more").click()
    press(forgetful, "Reveal")
    expect(forgetful.get_by_role("row", name="Ann")).to_contain_text("Normal(185, SD 15)")
    assert key.read_text().split()[-1] not in host.content() + forgetful.content() + forgetful.url

    forgetful.get_by_text("Lessons", exact=True).click()
    forgetful.get_by_role("link", name="4. The likelihood").click()
    press(forgetful, "Next")
    press(forgetful, "Send everyone to this step")
    press(phone, "Same peak, but narrower")
    expect(forgetful.get_by_text("1 of 1 finished")).to_be_visible()


def opened_room(visit, *questions, **options):
    host = visit("view=class", **options)
    host.get_by_label("Question", exact=True).fill("Left-handed?")
    press(host, "Open the room")
    press(host, "Questions (1): add or choose")
    for question in questions:
        host.get_by_label("Question", exact=True).fill(question)
        press(host, "Add the question")
    return host, f"room={host.locator('.code').inner_text()}"


@pytest.fixture
def slow_line(server):
    line = SlowLine(server.port, 0.1)
    yield line
    line.close()


def test_a_click_straight_after_typing_counts(visit, slow_line):
    host, _ = opened_room(visit, base=slow_line.url)
    press(host, "Reveal")
    box(host, "Trials").fill("30")
    box(host, "Successes").fill("3")
    press(host, "Publish these data")
    expect(host.get_by_text("The class sees 3 successes in 30 trials.")).to_be_visible()

    # Revert is disabled until the server has heard of the change.
    box(host, "Trials").fill("99")
    host.get_by_role("button", name="Revert").click(force=True)
    expect(box(host, "Trials")).to_have_value("30")


def test_a_file_is_loaded_into_the_class_data(visit):
    host, _ = opened_room(visit)
    press(host, "Reveal")
    press(host, "Load a file…")
    host.locator("#data-paste").fill("left\n1\n0\n0\n0")
    press(host, "Use these data")
    expect(box(host, "Trials")).to_have_value("4")
    assert "trials" not in host.url


def test_edits_made_offline_or_in_a_drag_stay_with_their_question(visit, slow_line):
    host, room = opened_room(visit, "Cyclists?", "Swimmers?")
    student = visit(room, base=slow_line.url)
    slow_line.refuses_sockets = True
    slow_line.drop()
    student.wait_for_selector("body[data-offline]")
    box(student, "Prior mode").fill("0.7")
    box(student, "Prior mode").press("Enter")
    press(host, "Next question")
    slow_line.refuses_sockets = False
    expect(student.get_by_role("heading", name="Cyclists?")).to_be_visible()
    expect(box(student, "Prior mode")).to_have_value("0.2")

    with student.expect_websocket() as opening:
        student.reload()
    settle(student)
    drag(student, "Prior mode", 0.2, 0.5, release=False)
    with opening.value.expect_event("framereceived", lambda frame: "prior-explorer-refresh" in frame):
        press(host, "Next question")
    student.mouse.move(*along(student, "Prior mode", 0.9), steps=12)
    student.mouse.up()
    expect(student.get_by_role("heading", name="Swimmers?")).to_be_visible()
    settle(student)
    expect(box(student, "Prior mode")).to_have_value("0.2")
    for earlier in ("0.9", "0.7"):
        student.go_back()
        expect(box(student, "Prior mode")).to_have_value(earlier)


def test_a_key_that_owns_no_room_is_not_called_opened(visit):
    host, _ = opened_room(visit)
    press(host, "Leave")
    press(host, "Your key: get your rooms back")
    host.locator("#key-file").set_input_files({"name": "key.txt", "mimeType": "text/plain", "buffer": b"0123abcd" * 4})
    expect(host.get_by_text("No room on this server belongs to that key.")).to_be_visible()
    expect(host.get_by_role("button", name="Forget the keys opened here")).to_have_count(0)


def test_keys_that_were_meant_for_a_box_press_no_button(visit):
    host, room = opened_room(visit)
    student = visit(room)
    student.get_by_label("Nickname").press_sequentially("Mary")
    press(host, "Lock")
    expect(student.get_by_text("The room is locked")).to_be_visible()
    student.keyboard.type(" Jo\n")
    press(host, "Reopen")
    expect(student.get_by_role("button", name="Submit my prior")).to_be_visible()


def test_a_phone_does_not_go_on_repeating_the_last_questions_sentence(visit):
    host, room = opened_room(visit)
    host.get_by_label("What it is about").select_option("gamma")
    host.get_by_label("Question", exact=True).fill("Ticks?")
    press(host, "Add the question")
    phone = visit(room, phone=True)
    drag(phone, "Prior mode", 0.2, 0.7, release=False)  # It is in sight, and scrolling would hide the sentence too.
    expect(phone.locator("#echo")).not_to_be_empty()
    press(host, "Next question")
    phone.mouse.up()
    expect(phone.get_by_role("heading", name="Ticks?")).to_be_visible()
    assert phone.locator("#echo").inner_text() == ""


def test_unpublished_data_outlast_a_link_that_is_opened_in_the_same_tab(visit, server):
    host, room = opened_room(visit)
    press(host, "Reveal")
    enter(host, "Trials", 40)
    host.goto(f"{server.url}?view=derivation&{room}")
    press(host, "See the class")
    expect(box(host, "Trials")).to_have_value("40")


def test_at_next_question_a_nickname_is_typed_on_and_arrow_keys_are_not(visit):
    host, room = opened_room(visit, "Cyclists?")
    typist, stepper = visit(room, phone=True), visit(room)
    typist.get_by_label("Nickname").press_sequentially("Annab")
    slider(stepper, "Prior mode").press("ArrowRight")
    press(host, "Next question")
    for page in (typist, stepper):
        expect(page.get_by_role("heading", name="Cyclists?")).to_be_visible()
    typist.keyboard.type("el")
    expect(typist.get_by_label("Nickname")).to_have_value("Annabel")
    stepper.keyboard.press("ArrowRight")
    settle(stepper)
    expect(box(stepper, "Prior mode")).to_have_value("0.2")
