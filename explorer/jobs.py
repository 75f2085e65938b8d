"""What the server's worker processes run. It is outside `web`, so they need not import Shiny."""

from explorer import exports
from explorer.datafiles.preview import preview
from explorer.scenario import link

__all__ = ["export", "preview"]


def export(url: str, format: str) -> tuple[str, bytes]:
    scenario = link.parse(url)
    return scenario.family.name, exports.export(scenario, format, url.partition("?")[0])
