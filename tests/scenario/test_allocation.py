"""Which group is the control, the ratio of the sizes, and adopting sizes."""

import pytest

from explorer.base.errors import InputError
from explorer.scenario import link
from explorer.scenario.state import Memory, State
from explorer.views.controls import Controls
from explorer.views.groups.controls import allocation_box, control_pick
from explorer.views.panels import size_slider
from tests.pages import Page


def sizes(page):
    return [group.planned_size for group in page.scenario.groups]


def controls_for(query):
    return Controls(State(link.parse(query), Memory()), {}, {})


def test_the_same_group_stays_the_control_through_an_exchange():
    page = Page("groups=2&group_name=Drug&b_group_name=Placebo")
    assert page.scenario.control.name == "Placebo"
    assert page.do("exchange_groups").scenario.control.name == "Placebo"
    assert page.given()["control"] == "a"
    pick = control_pick(controls_for(page.link))
    assert (pick.options, pick.value) == ((("a", "Placebo"), ("b", "Drug")), "a")
    assert "control" not in page.do("exchange_groups").given()


@pytest.mark.parametrize("query", ["control=a", "allocation=2:1"])
def test_one_group_has_no_control_or_allocation(query):
    with pytest.raises(InputError, match="is for two groups"):
        link.parse(query)
    page = Page(f"groups=2&{query}")
    given = page.given()
    assert page.do("remove_group").given() == {"app": "beta"}
    assert page.do("add_group").given() == given


@pytest.mark.parametrize(
    ("typed", "written", "second"),
    [
        *((text, "2:1", 78) for text in ("2", "2 : 1", "2/1", "2 to 1")),
        ("1.5:1", "1.5:1", 103),
        ("2:3", "2:3", 233),
        ("1000:1", "1000:1", 1),
    ],
)
def test_the_second_size_follows_a_typed_ratio(typed, written, second):
    page = Page("groups=2&future=155&b_future=9").type(allocation=typed)
    assert page.given()["allocation"] == written
    assert "b_future" not in page.given()
    assert sizes(page) == [155, second]


@pytest.mark.parametrize("typed", ["two", "2:", "0:1", "-2:-1", "1:2:3", "1,5:1", "1e999:1e999", "5000:1", "1:1000"])
def test_a_ratio_that_cannot_be_used_stays_in_its_box(typed):
    page = Page("groups=2&future=2000&b_future=9").type(allocation=typed)
    assert "must be" in page.text("alerts")
    assert sizes(page) == [2000, 9]


def test_the_ratio_holds_until_the_second_group_has_its_own_size():
    page = Page("groups=2&view=plan&allocation=6:1")
    assert page.scenario.allocation == 1 / 6
    assert [sizes(page.type(future=size))[1] for size in (9, 15, 20, 21)] == [2, 3, 3, 4]
    assert page.scenario.allocation == 1 / 6
    assert "allocation" not in page.type(b_future=7).given()
    assert page.scenario.allocation == 1 / 3
    assert sizes(page.type(allocation="3:1").type(allocation="")) == [21, 21]
    assert link.parse("groups=2&future=10&b_future=7&allocation=2").allocation == 0.7
    assert link.parse("groups=2").allocation == link.parse("future=3").allocation == 1


def test_an_exposure_is_not_rounded():
    assert sizes(Page("app=gamma&groups=2&future=5&allocation=2")) == [5, 2.5]


def test_the_widgets_show_what_follows():
    controls = controls_for("groups=2&future=155&allocation=2:1&group=b")
    slider = size_slider(controls)
    assert (slider.value, slider.box.text, slider.box.hint) == (78, "", "78")
    assert allocation_box(controls).text == "2:1"
    box = allocation_box(controls_for("groups=2&future=40&b_future=60"))
    assert (box.name, box.text, box.hint) == ("allocation", "", "1:1.5")


def test_an_exchange_inverts_the_ratio_and_keeps_both_sizes():
    page = Page("groups=2&future=156&allocation=2:1").do("exchange_groups")
    assert (sizes(page), page.given()["allocation"]) == ([78, 156], "1:2")
    odd = Page(Page("groups=2&future=155&allocation=2:1").do("exchange_groups").link)
    assert (sizes(odd), odd.given()["allocation"]) == ([78, 155], "1:2")
    assert sizes(odd.do("exchange_groups").type(future=200)) == [200, 100]
    assert Page("groups=2&allocation=3:2").do("exchange_groups").given()["allocation"] == "2:3"


def test_adopting_sizes_keeps_a_ratio_that_gives_them_and_back_undoes_it():
    page = Page("groups=2&future=10&allocation=2:1&group=b").do("adopt_sizes:156:78")
    assert (sizes(page), page.given()["allocation"]) == ([156, 78], "2:1")
    assert sizes(page.do("adopt_sizes:156:80")) == [156, 80]
    assert sizes(page.back().back()) == [10, 5]
    assert "b_future" not in Page("groups=2").do("adopt_sizes:40:40").given()
    assert sizes(Page("future=3").do("adopt_sizes:156")) == [156]
    assert sizes(Page("future=3").do("adopt_sizes:156:78", "adopt_sizes:0", "adopt_sizes")) == [3]


@pytest.mark.parametrize(("curve", "with_two"), [("power", "power"), ("critical", None), ("width", None)])
def test_a_group_can_be_added_in_plan(curve, with_two):
    page = Page(f"alpha=2&beta=3&view=plan&curve={curve}").do("add_group")
    assert (page.given()["view"], page.given().get("curve")) == ("plan", with_two)
    assert page.do("remove_group").given()["curve"] == curve


@pytest.mark.parametrize("source", ["judgements", "studies"])
def test_a_group_can_be_added_in_elicit(source):
    page = Page(f"view=elicit&source={source}").do("show:groups").press("Add a second group")
    assert (page.given()["view"], page.given()["groups"]) == ("elicit", "2")
    assert "groups" not in page.press("Remove the second group").given()
