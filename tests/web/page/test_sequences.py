"""Random edits and presses, in every app and view, against the rules in docs/architecture.md.

What each button may change is stated here afresh, and not read from the page's own declarations.
"""

import html
import random
import re
from contextlib import contextmanager, suppress

import pytest

from explorer import exports
from explorer.base.errors import InputError
from explorer.exports import report
from explorer.families import FAMILIES
from explorer.scenario import examples, link
from tests.hunts import ROUNDS
from tests.pages import Page, own_store

STEPS = 70
HOST = "f" * 32
SECTIONS = ("ask", "points", "display", "compare", "sequence", "experts", "design", "names", "report")


def words(text):
    return set(text.split())


PRIOR = words("mode concentration alpha beta mean sd shape rate flat mixture robust truncate drawn points prior")
PRIOR |= words("distribution mean_size median log_sd prior_scale")
TOTALS = words("successes trials count units n sample_mean sum_squares events time estimate se ci")
DATA = TOTALS | words("history sample_sd measured_mean measured_sd")
KNOWN = words("sigma known_mean unit_se")
EXPERTS = words("experts expert_names expert_judgements editing")
ASKED = words(
    "lowest highest judged likely bound lower upper judged_mean judged_sd chips threshold suppose truth width"
)
ASKED |= words("realistic_low realistic_high best_guess interval_mean mean_lower mean_upper")
BOXES = ASKED - words("threshold suppose truth width")
BOXES |= words(
    "ask method fit hard bins sure mode_sure interval_sure realistic_sure mean_sure side sd_low sd_high agreed"
)
ON_A_SCALE = ASKED | PRIOR | words("ask name_of direction bins scale from to null span")
MOVES_BOXES = words("add_expert add_consensus edit_expert save_expert cancel_edit")
CHANGES = {
    name: keys
    for names, keys in {
        "toggle play dismiss example stage publish revert_data download_room": set(),
        "submit": PRIOR,
        "view": {"view"},
        "zoom": {"zoom"},
        "posterior": {"posterior"},
        "scale": words("scale from to null"),
        "ask": ON_A_SCALE,
        "uncertainty": words("se ci uncertainty"),
        "hazard_unit": {"unit_se"},
        "sceptics": words("pins pin_names posterior direction"),
        "accept": ASKED | PRIOR | KNOWN | TOTALS | words("future from to sample_sd suppose_sd sd_low sd_high"),
        "form carry preset reduce shape grid add_point drop_row add_component": PRIOR,
        "forget": words("null null_weight quantile"),
        "question": {"question"},
        "confirm": words("mass certainty null_weight assurance power"),
        "adopt use_fit use_pool use_chips use_consensus": PRIOR | words("view scale from to null"),
        "posterior_as_prior": PRIOR | DATA | {"skip"},
        "pin unpin": {"pins", "pin_names"},
        "observe simulate undo clear_data": DATA | {"posterior"},
        "draw": {"draws"},
        "quantile_shortcut add_quantile drop_quantile": {"judged"},
        "clear_chips": {"chips", "bins"},
        "drop_expert raise_expert": EXPERTS,
        "add_expert add_consensus": EXPERTS | BOXES | {"consensus"},
        "edit_expert save_expert cancel_edit": EXPERTS | BOXES | ASKED | words("consensus draft name_of direction"),
        "drop_consensus": {"consensus"},
        "agree disagree": {"agreed"},
        "design_from_prior": {"design"},
    }.items()
    for name in names.split()
}
METHODS = {
    "quantiles": "judged",
    "mode": "likely bound mode_sure",
    "interval": "lower upper interval_sure",
    "moments": "judged_mean judged_sd",
    "roulette": "chips",
    "four_step": "realistic_low realistic_high best_guess realistic_sure",
    "mean_interval": "interval_mean mean_lower mean_upper mean_sure",
}
UNITS = {"normal": ["sample_mean", "sigma"], "normal-gamma": ["sample_mean"], "precision": ["sum_squares"]}
MAY_RESTATE = words("agree disagree submit preset form carry reduce posterior_as_prior shape grid ask")
ADDS_ONLY = words("accept confirm pin observe simulate draw add_quantile agree view zoom scale posterior")
ADDS_ONLY |= words("add_point add_component question")  # or has its own way back


def reads(action, given):
    judged = words("lowest highest sd_low sd_high " + METHODS[given.get("method", "quantiles")])
    return {
        "use_fit": judged,
        "add_expert": judged | EXPERTS,
        "submit": judged if given.get("view") == "elicit" else PRIOR,
        "use_pool": EXPERTS,
        "adopt": judged | EXPERTS,
        "pin": PRIOR,
        "uncertainty": TOTALS,
        "sceptics": {"worthwhile"},
        "ask": ON_A_SCALE,
        "add_point": PRIOR,
        "drop_row": PRIOR,
        "add_component": PRIOR,
        "shape": {"span"},
        "grid": {"span", "grid"},
        "posterior_as_prior": PRIOR | TOTALS | KNOWN,
        "observe": TOTALS | KNOWN | {"observation"},
        "simulate": TOTALS | KNOWN | {"truth", "seed"},
    }.get(action, set())


def on_screen(page):
    return "".join(
        page.html(slot) for slot in ("controls", "sentence", "tabs", "card", "examples", "alerts", "report-choices")
    )


def some_text(rng, box):
    if box in ("name", "results", "sizes", "rationale", "my_nickname") or box.startswith(("expert_names", "pin_names")):
        return rng.choice(["a\tb", "ticks", "", "x" * 99])
    plain = rng.choice(
        [f"{rng.random():.2f}", f"{rng.random():.2f}", str(rng.randint(0, 9)), f"{rng.uniform(1, 9):.1f}"]
    )
    return rng.choice([plain] * 8 + ["", "x", "-3", "0,4", "1,500", "1/8"])


def some_edit(rng, page):
    screen = html.unescape(on_screen(page))
    if rng.random() < 0.45:
        orders = re.findall(r'data-do="([^"#]+)"|value="(\w+:\w+)"', screen) + [("view:class", "")] * 3
        return "do", rng.choice([order for order in map("".join, orders) if order.partition(":")[0] in CHANGES])
    name = rng.choice([name for name in re.findall(r'data-key="([\w.]+)"', screen) if name != "do"] or ["mass"])
    key = page.scenario.keys.get(name)
    choices = list(getattr(key, "options", "01" if type(key).__name__ == "Flag" else ""))
    return name, rng.choice(choices) if choices else some_text(rng, name)


def shown(page):
    boxes = re.findall(r'id="(?:box|check)-([\w.]+)"[^>]* data-text="([^"]*)"', on_screen(page))
    return page.link, page.text("sentence", "blocks", "examples"), boxes


@contextmanager
def no_examples():
    """Whatever asks for an example's value in here fails."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(examples, "example", lambda _, key, shares: pytest.fail(f"An example of {key.name} was used"))
        patch.setattr(report, "render", lambda *_: b"")
        yield


def check_exports(page):
    given, made = page.given(), {}
    with no_examples():
        for format in ("html", "json", "csv", "scipy"):
            with suppress(InputError):
                made[format] = exports.export(page.scenario, format).decode()
    if page.scenario.group.lacking_data:
        assert made.keys() <= {"csv"}  # of a view that does not use the data
        return
    for phrase, needs in {
        "We will conclude": "threshold future",
        "plausible extremes and then": "lowest highest",
        "expected width of": "width",
        "You expect": "future",
        "If your data put": "suppose threshold",
    }.items():
        assert phrase not in made["html"] or words(needs) <= given.keys(), phrase
    for phrase, key in {"ssurance of": "assurance", "A power of": "power", "We will conclude": "certainty"}.items():
        assert phrase not in made["html"] or key in given or re.search(f"convention.*{key} of", made["html"]), phrase
    assert "We used" not in made["html"] or given.keys() & PRIOR
    assert "elicited by stating" not in made["html"] or "origin" in given


def check_no_default_has_a_unit(page):
    """Data with units are asked for, and a prior is an example until those of its values that have units are given."""
    given, app = page.given(), page.given()["app"]
    uses_data = "n" in given and given["n"] != "0" and given.get("view") not in ("elicit", "class")
    for key in UNITS.get(app, ()):
        if uses_data and key not in given:
            assert link.pairs(page.link).get(key) == "" and not page.scenario.group.observed
            is_estimated = key == "sigma" and given.get("view") == "gibbs"
            assert is_estimated or "Now give" in page.text("alerts") or "Example" in page.text("examples")
    is_outside_explore = given.get("view") in ("whatif", "plan", "derivation")
    if is_outside_explore and not given.keys() & PRIOR:
        assert "Prior" in page.text("examples") and "your prior" not in page.text("sentence")
    if app != "beta" and not page.scenario.group.has_opening_prior and given.keys() & PRIOR - {"robust", "truncate"}:
        left = [key.name for key in page.scenario.group.form.keys if key.name not in given]
        assert all(link.pairs(page.link).get(name) == "" for name in left)
        assert not (left and is_outside_explore) or "Example" in page.text("examples")
        assert not (left and is_outside_explore and "your prior" in page.text("sentence"))


def check_the_origin(page, before, action):
    """Only making a prior in Elicit attaches a record, which then changes only with the prior or its acceptance."""
    was, now = link.parse(before).group, page.scenario.group
    if action in ("adopt", "use_fit", "use_pool", "use_chips", "use_consensus") and not page.text("alerts"):
        assert now.origin and "Adopt the draft" not in page.text("examples")
    elif str(was.stated_prior) == str(now.stated_prior) and action not in MAY_RESTATE:
        assert now.origin == was.origin
    assert not now.origin or now.origin.gives(now.stated_prior)


def check_step(page, edit, room):
    name, text = edit
    before, refused, stored = page.given(), dict(page.memory.get("refused", {})), room()
    earlier_link, examples_shown = page.link, page.text("examples")
    class_data = page.data_boxes() if text.startswith("publish") else {}
    after = page.send(edit).given()
    assert "Something went wrong" not in page.text("alerts")
    changed = {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    changed = {key for key in changed if key != "worked_on" and not key.startswith("origin")}  # They have own checks.
    waiting = {box.partition(".")[0] for box in refused}
    action = text.partition(":")[0] if name == "do" else ""
    check_no_default_has_a_unit(page)
    check_the_origin(page, earlier_link, action)
    if not action:
        typed = waiting | {name.partition(".")[0]}
        follow = DATA - TOTALS if typed & TOTALS else {"history", "sum_squares"} if "known_mean" in typed else set()
        assert changed <= typed | follow | (
            {"bins"} if typed & words("lowest highest chips") or "bins" in before else set()
        )
        assert all(
            box in page.memory.get("refused", {}) or box.partition(".")[0] in after or not refused[box] or box == name
            for box in refused
        )
    elif waiting & reads(action, before):
        assert not changed and page.memory["refused"] == refused and "not done" in page.text("alerts")
    else:
        assert changed <= CHANGES[action] | waiting
        if action == "accept":
            assert examples_shown and all(key not in before or key in ("judged", "chips") for key in changed)
        elif action not in ("ask", "clear_chips", *MOVES_BOXES):
            assert not (changed - waiting) & (ASKED - {"judged"})
        if (changed - waiting) & before.keys() and action not in ADDS_ONLY:
            assert link.pairs(page.reply["replaced"][0]["link"]) == link.pairs(earlier_link)
    if action == "publish" and room().revision != stored.revision:
        published = room().scenario.family.data.values(room().scenario.group.data)
        assert all(float(text) == published[key] for key, text in class_data.items() if text)
    elif action not in ("submit", "stage") or waiting & reads(action, before):
        assert (room().link, room().entries) == (stored.link, stored.entries)


@pytest.mark.random
@pytest.mark.parametrize("seed", range(ROUNDS // 4))
@pytest.mark.parametrize("who", ["alone", "lecturer", "student"])
@pytest.mark.parametrize("app", FAMILIES)
def test_the_rules_hold_through_any_sequence(app, who, seed):
    rng = random.Random(f"{app} {who} {seed}")
    host = Page(f"app={app}&view=class", secret=HOST).type(my_question="Q?").do("open_room")
    code, store = host.given()["room"], own_store()
    page = Page(f"room={code}", secret="1").do("submit") if who != "alone" else Page(f"app={app}")
    page = host.do("stage:revealed") if who == "lecturer" else page
    page.do(*(f"show:{name}" for name in SECTIONS))
    for step in range(STEPS):
        edit = some_edit(rng, page)
        print(page.link, page.memory.get("refused", ""), edit)  # shown if it fails
        check_step(page, edit, lambda: store.owned(code, HOST).question)
        if step % 5 == 4:
            check_exports(page)
            seen = shown(page)
            assert shown(page.reconnect().send()) == seen
