"""A link as a file."""

from explorer import exports
from explorer.scenario import link


def exported(url: str, format: str) -> tuple[str, bytes]:
    """The app's name, and the contents."""
    scenario = link.parse(url)
    return scenario.family.name, exports.export(scenario, format, url.partition("?")[0])
