"""A link as a file."""

from explorer import exports
from explorer.scenario import link


def exported(url: str, format: str) -> tuple[str, bytes, str]:
    """The app's name, the contents, and any notice about them."""
    scenario = link.parse(url)
    return scenario.family.name, *exports.export_with_notice(scenario, format, url.partition("?")[0])
