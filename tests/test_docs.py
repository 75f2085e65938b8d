import doctest
import re
import tomllib

from packaging.requirements import Requirement

from explorer.families import FAMILIES
from explorer.lessons.lesson import parse_lesson
from explorer.scenario.family_keys import keys_of
from tests.pages import lessons
from tests.servers import ROOT


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_python_examples_run():
    result = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert result.attempted > 10 and not result.failed


def test_the_example_lesson_loads_and_every_lesson_is_listed():
    text = page("docs/teaching.md")
    assert len(parse_lesson(re.search(r"```toml(.*?)```", text, re.DOTALL)[1]).step) == 3
    assert all(f"| `{name}` | {lesson.title} |" in text for name, lesson in lessons().items())


def test_every_link_key_is_documented():
    names = {
        name for family in FAMILIES.values() for form in family.priors.forms.values() for name in keys_of(family, form)
    }
    assert names - set(re.findall(r"`(\w+)[`=]", page("docs/links.md"))) == set()


def test_the_pins_satisfy_the_declared_dependencies():
    project = tomllib.loads(page("pyproject.toml"))["project"]
    app, test = (set(page(name).splitlines()) for name in ("requirements.txt", "requirements-test.txt"))
    pins = [line.partition(" ;")[0].split("==") for line in test]
    assert {line.partition(" ;")[0] for line in app} <= {"==".join(pin) for pin in pins}
    for wanted in map(Requirement, project["dependencies"] + project["optional-dependencies"]["test"]):
        versions = [version for name, version in pins if name == wanted.name]
        assert versions and all(version in wanted.specifier for version in versions), wanted


def test_the_shiny_example_builds():
    names = {}
    exec(re.search(r"```python(.*?)```", page("docs/shiny.md"), re.DOTALL)[1], names)
    assert 'data-link="app=beta&amp;alpha=2&amp;beta=3"' in str(names["page"])
