"""The page's templates. They escape everything, so users' text stays text."""

from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from explorer.base.formatting import exact
from explorer.jobs.options import joined
from explorer.web.page.mathml import mathml

_ENVIRONMENT = Environment(
    loader=PackageLoader("explorer.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters |= {"as_list": joined, "exact": exact, "mathml": mathml}


@cache
def macro(template: str, name: str) -> Callable[..., str]:
    found = getattr(_ENVIRONMENT.get_template(f"{template}.html").module, name)
    return lambda *arguments, **named: str(found(*arguments, **named))
