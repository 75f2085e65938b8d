"""The priors that are set beside the one in use."""

from pytest import approx

from explorer.scenario import link
from explorer.scenario.alternatives import alternatives
from explorer.stats.historical import Historical

STUDIES = "23:107,12:44,19:51,9:39"


def by_name(query):
    return {each.name: each.scenario for each in alternatives(link.parse(query))}


def means(scenario):
    return approx([group.prior.mean for group in scenario.groups])


def test_a_pin_replaces_the_whole_prior():
    found = by_name("alpha=2&beta=2&robust=0.2&truncate=0.1:&pins=1:1:9;0.5:8:2,0.5:6:4&pin_names=Sceptic&future=9")
    assert list(found) == ["Sceptic", "Pin 2"]
    assert [means(each) for each in found.values()] == [[0.1], [0.7]]
    assert found["Sceptic"].group.design_prior.mean == approx(0.1)
    assert found["Sceptic"].group.planned_size == 9
    assert by_name("alpha=2&beta=2") == {}


def test_a_pin_replaces_the_prior_of_a_group_that_follows():
    found = by_name("groups=2&alpha=2&beta=2&b_prior=same&pins=1:1:9&b_pins=1:3:1&group=b")
    assert means(found["Pin 1 (A and B)"]) == [0.1, 0.1]
    assert means(found["Pin 1 (B)"]) == [0.5, 0.75]
    assert {each.group.name for each in found.values()} == {"B"}
    assert means(by_name("groups=2&alpha=2&beta=2&b_alpha=1&b_beta=4&pins=1:1:9")["Pin 1 (A)"]) == [0.1, 0.2]


def test_earlier_studies_are_borrowed_from_in_other_ways_with_the_same_design():
    query = f"groups=2&alpha=1&beta=1&b_studies={STUDIES}&b_robust=0.2"
    own, found = link.parse(f"{query}&b_heterogeneity=0.5").groups[1], by_name(f"{query}&b_heterogeneity=0.5")
    none, half, twice = (each.groups[1] for each in found.values())
    assert list(found) == ["No borrowing (B)", "Half the heterogeneity (B)", "Twice the heterogeneity (B)"]
    assert none.prior.sd == approx(own.statement.vague.sd)
    assert half.prior.sd == link.parse(f"{query}&b_heterogeneity=0.25").groups[1].prior.sd
    assert twice.prior.sd == link.parse(f"{query}&b_heterogeneity=1").groups[1].prior.sd
    assert [each.design_prior.sd for each in (none, half, twice)] == approx([own.prior.sd] * 3)
    assert list(by_name(f"studies={STUDIES}&heterogeneity=0")) == ["No borrowing"]


def test_the_design_is_kept_for_a_group_that_follows():
    query = f"groups=2&studies={STUDIES}&b_prior=same"
    found = by_name(query)
    assert len(found) == 3
    for group in found["No borrowing (A and B)"].groups:
        assert group.design_prior.sd == approx(link.parse(query).group.prior.sd)
        assert group.prior.sd > 1.5 * group.design_prior.sd


def test_one_that_cannot_be_built_says_why_and_nothing_is_fitted_again(monkeypatch):
    query = "app=gamma&studies=3:10,4:12&heterogeneity=2"
    twice = alternatives(link.parse(query))[-1]
    assert twice.scenario is None
    assert "no small mixture" in twice.problem
    monkeypatch.delattr(Historical, "_fitted")
    assert [each.problem for each in alternatives(link.parse(query))] == ["", "", twice.problem]
