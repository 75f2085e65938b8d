import re

import pytest

from tests.pages import Page
from tests.servers import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = re.findall(r"8000/\?(\S+)\) \| (.*) \|", (ROOT / "docs/examples.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("query", "answer"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_a_worked_example_says_what_the_page_does(query, answer):
    page, figures = Page(query), re.findall(r"\*\*(.*?)\*\*", answer)
    assert figures and all(figure in page.text("sentence") for figure in figures)
    assert page.text("alerts", "examples") == ""


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_in_the_manual_leads_somewhere(path):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        target = path.parent / name if name else path
        assert target.exists() and (not anchor or anchor in anchors(target)), (name, anchor)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert len(EXAMPLES) > 5 and all(f"(docs/{path.name})" in readme for path in PAGES[2:])
