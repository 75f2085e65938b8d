import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from pytest import approx
from scipy import stats

from explorer.base.errors import InputError
from explorer.classroom import store as limits
from explorer.classroom.database import default_path
from explorer.scenario import link_keys as k
from tests.pages import Page, own_store

HOST = "f" * 32


@pytest.fixture
def host():
    return Page("mode=0.9&view=class", secret=HOST).type(my_question="Left-handed <b>?").do("open_room")


def student(host, secret, nickname="", **prior):
    page = Page(f"room={host.given()['room'].lower()}", secret=secret)
    return page.do("form:shapes").type(my_nickname=nickname, **prior).do("submit")


def reloaded(page):
    """Each Page has its own connection to the database, as another process would."""
    return Page(page.link, secret=page.secret)


def test_nothing_is_stored_until_a_room_is_opened():
    assert "no room" in Page("view=class").type(my_code="ABCDEF").do("join").text("alerts")
    assert not default_path().parent.exists()


def test_priors_stay_hidden_until_the_reveal(host):
    ann, bo = student(host, "1", "Ann", alpha=2.125, beta=18), student(host, "2", "<i>Bo", alpha=5, beta=5)
    assert "Submitted: Beta(2.125, 18)" in ann.text("card")
    assert "mode=" not in Page(f"room={host.given()['room']}", secret="3").link  # not the lecturer's own prior
    for page in (reloaded(host).do("show:entries"), reloaded(bo).do("view:class")):
        assert "2.125" not in "".join(page.fragments.values())
    assert "2 priors submitted" in reloaded(host).text("board")

    host.do("stage:revealed").type_data(successes=3, trials=30).do("publish")
    seen = reloaded(bo)
    assert "Ann predicted the data best. You are number 2 of 2." in seen.text("sentence")
    assert "Your posterior" in seen.text("chart")
    everything = "".join([*seen.fragments.values(), *host.fragments.values(), host.link, str(host.memory)])
    assert not any(text in everything for text in ("<i>", "<b>", HOST))
    assert HOST.encode() not in b"".join(path.read_bytes() for path in default_path().parent.iterdir())


def test_the_lecturer_resumes_with_the_rooms_data(host):
    host.do("stage:revealed").type_data(successes=3, trials=30).do("publish")
    assert Page(f"room={host.given()['room']}", secret=HOST).data_boxes() == {"successes": "3", "trials": "30"}


def test_resubmitting_replaces_and_locking_stops_it(host):
    ann = student(host, "1", "Ann", alpha=2, beta=18)
    reloaded(ann).type(alpha=3).do("submit")
    host.do("stage:locked")
    assert "locked, so your prior was not submitted" in ann.type(alpha=9).do("submit").text("alerts")
    assert [entry.prior for entry in host.seat.room.question.entries] == ["1:3:18"]


def test_an_elicited_fit_can_be_submitted_but_not_an_improper_prior(host):
    page = student(host, "1", alpha=0, beta=0)
    assert "Submit a proper prior" in page.text("alerts")
    assert "Submitted: Beta(3.2637, 7.1851)" in page.do("view:elicit").type(judged="0.5:0.3,0.9:0.5").do("submit").text(
        "card"
    )


@pytest.mark.parametrize("action", ["stage:revealed", "remove_entry:1", "download_room", "delete_room", "pool_room"])
def test_only_the_owner_may(host, action):
    page = student(host, "1", alpha=2, beta=18).do(action)
    assert "Only the person who opened" in page.text("alerts") and "download" not in page.reply
    room = reloaded(host).seat.room.question
    assert (room.stage, len(room.entries)) == ("open", 1)


def test_results_download_and_the_pool_goes_to_elicit(host):
    student(host, "1", "=cmd()", alpha=2, beta=18), student(host, "2", alpha=5, beta=5)
    _, text = (
        host.do("stage:revealed").type_data(successes=3, trials=30).do("publish").do("download_room").reply["download"]
    )
    first, second = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    assert (first["nickname"], first["rank"], second["posterior_alpha"]) == ("'=cmd()", "1", "8")
    assert float(second["log_marginal_likelihood"]) == approx(stats.betabinom.logpmf(3, 30, 5, 5))
    assert host.do("pool_room", "use_pool:mixture").scenario.group.prior.mean == approx(0.3)


def test_removing_and_deleting(host):
    ann = student(host, "1", alpha=2, beta=18)
    assert "0 priors submitted" in host.do("remove_entry:1").text("board")
    host.do("delete_room")
    assert "no room" in reloaded(ann).text("alerts")


def test_200_submissions_at_once_through_two_connections_are_all_kept():
    stores = [own_store(), own_store()]
    code = stores[0].open_room(HOST, "here", [("Q", "app=beta")]).code
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: stores[n % 2].submit(code, str(n), 1, "", f"1:{n + 1}:2"), range(200)))
    assert sorted(prior.alpha for _, prior in stores[1].owned(code, HOST).question.pool.components) == list(
        range(1, 201)
    )


def test_one_guesser_does_not_lock_out_a_class_that_shares_an_address():
    store = own_store()
    code = store.open_room(HOST, "campus", [("Q", "app=beta")]).code
    for _ in range(limits.MOST_GUESSES_EACH):
        with pytest.raises(InputError, match="no room"):
            store.enter("AAAAAA", "guesser", "campus")
    with pytest.raises(InputError, match="Too many wrong codes"):
        store.enter(code, "guesser", "campus")
    assert store.enter(code, "classmate", "campus").code == code


def test_limits_on_rooms_entries_and_an_addresss_guesses(monkeypatch):
    for name in ("MOST_ROOMS_EACH", "MOST_ENTRIES", "MOST_GUESSES_AN_ADDRESS"):
        monkeypatch.setattr(limits, name, 1)
    store = own_store()
    code = store.open_room(HOST, "here", [("Q", "app=beta")]).code
    store.submit(code, "1", 1, "", "1:1:1")
    for attempt, message in (
        (lambda: store.open_room(HOST, "here", [("Q", "app=beta")]), "Delete one first"),
        (lambda: store.submit(code, "2", 1, "", "1:1:1"), "full"),
        (lambda: store.enter("AAAAAA", "3", "here"), "no room"),
        (lambda: store.enter(code, "4", "here"), "Too many"),
    ):
        with pytest.raises(InputError, match=message):
            attempt()
    assert store.enter(code, "1", "here").code == code


def test_a_student_who_looks_at_another_app_comes_back_to_the_room(host):
    page = student(host, "1", alpha=2, beta=18).do("app:gamma", "app:beta")
    assert "Submitted: Beta(2, 18). You can still" in page.text("card")
    assert "Submit again" in page.type(alpha=3).text("card")


def test_two_with_one_nickname_are_told_apart(host):
    student(host, "1", "Ana", alpha=5, beta=5), student(host, "2", "Ana", alpha=2, beta=18)
    assert "Ana (2) predicted" in host.do("stage:revealed").type_data(successes=3, trials=30).do("publish").text(
        "sentence"
    )


def test_a_room_can_start_everyone_from_a_prior_on_the_right_scale():
    host = Page("app=normal&mean=170&sd=30&sigma=8&view=class", secret=HOST)
    host.type(my_question="Height?").do("open_room:shared", "view:explore").type(mean=150, sigma=2)
    assert "mean=170&sd=30&sigma=8" in Page(f"room={host.given()['room']}", secret="1").link


def room_of(page):
    return own_store().owned(page.given()["room"], HOST).question


@pytest.fixture
def published(host):
    student(host, "1", "Ann", alpha=2, beta=18), student(host, "2", "Bo", alpha=5, beta=5)
    return host.do("stage:revealed").type_data(successes=3, trials=30).do("publish")


def test_only_publishing_from_class_changes_a_rooms_data(published):
    second_tab, before = Page(f"room={published.given()['room']}", secret=HOST), room_of(published).link
    published.do("view:explore").type(successes=29, trials=30).do("observe:1", "posterior_as_prior").type(trials=4)
    second_tab.do("view:explore", "clear_data", "publish")
    assert "published from Class" in second_tab.text("alerts")
    assert room_of(published).link == before == "app=beta&successes=3&trials=30"
    assert "After 3 successes in 30 trials" in published.do("view:class").text("sentence")
    assert published.scenario.group.data.size == 4
    assert published.data_boxes() == {"successes": "3", "trials": "30"}


def test_half_entered_data_announce_no_winner(host):
    ann = student(host, "1", "Ann", alpha=2, beta=18)
    host.do("stage:revealed").type_data(trials=30)
    assert "Preview: after 0 successes in 30 trials" in host.text("sentence")
    assert "predicted the data best" not in host.text() + reloaded(ann).text()
    assert "Give the successes first" in host.do("publish").text("alerts")
    assert (
        "“Successes” has not been" in host.type_data(successes=31).do("publish").text("alerts")
        and not room_of(host).scenario.group.observed
    )
    assert "Only the person who opened" in reloaded(ann).type(data1_trials=5).do("publish").text("alerts")


def test_the_lecturers_other_tabs_follow_the_room_and_keep_what_was_typed_in_them(published):
    idle, busy = (Page(f"room={published.given()['room']}", secret=HOST) for _ in range(2))
    busy.type_data(trials=99)
    published.type_data(successes=20).do("publish")
    for tab in (idle, busy):
        assert "class sees 20 successes in 30 trials" in tab.reconnect().send().text("controls")
    assert "After 20 successes in 30 trials" in idle.text("sentence")
    assert (idle.data_boxes()["successes"], busy.data_boxes()) == ("20", {"successes": "3", "trials": "99"})


def test_data_typed_during_an_outage_wait_to_be_published(published):
    assert published.reconnect().type_data(trials=40).data_boxes()["trials"] == "40"
    assert room_of(published.reconnect().do("publish")).scenario.group.data.size == 40


def test_entering_a_room_again_keeps_the_pool_taken_from_it(published):
    code = published.given()["room"]
    published.do("pool_room").type(rationale="Two seasons").do("view:class", f"join:{code}", "pool_room")
    published.do("view:class", f"join:{code}", "delete_room")
    assert [name for name, _, _, _ in published.scenario.group.panel.experts] == ["Ann", "Bo"]
    assert "mode=0.9" in published.link and published.scenario[k.RATIONALE] == "Two seasons"


def test_joining_another_apps_room_keeps_the_work_in_this_one(host):
    page = Page("app=gamma&shape=7&view=class", secret="1").do(f"join:{host.given()['room']}")
    assert page.scenario.family.name == "beta" and "shape=7" in page.do("app:gamma").link


def test_opening_a_room_twice_over_a_dropped_connection_opens_one():
    page = Page("view=class", secret=HOST).type(my_question="Q?")
    first = page.send(("do", "open_room"), follow=False).link
    assert page.repeat().link == first and len(own_store().rooms_of([HOST])) == 1


def test_a_refused_prior_or_an_example_is_never_submitted(host):
    page = Page(f"room={host.given()['room']}", secret="1").type(mode=15).do("submit")
    assert "from 0 to 1, not “15”" in page.text("alerts") and "uses “Prior mode”" in page.text("alerts")
    assert "A fit needs" in page.do("dismiss", "view:elicit", "example:1", "submit").text("alerts")
    assert not room_of(host).entries
