"""Everything that can be taken out, through one function for the page and the command."""

import warnings
from dataclasses import dataclass

from explorer.base.errors import MissingFontWarning
from explorer.exports import code, tables
from explorer.scenario.scenario import Scenario


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    media_type: str = "text/plain"
    is_code: bool = False
    is_text: bool = True


FORMATS = {
    "png": Format("Figure (PNG)", "png", "image/png", is_text=False),
    "svg": Format("Figure (SVG)", "svg", "image/svg+xml"),
    "pdf": Format("Figure (PDF)", "pdf", "application/pdf", is_text=False),
    "csv": Format("Table (CSV)", "csv", "text/csv"),
    "json": Format("Table (JSON)", "json", "application/json"),
    "html": Format("Prior justification (HTML)", "html", "text/html"),
    "scipy": Format("SciPy", "py", is_code=True),
    "r": Format("R", "R", is_code=True),
    "pymc": Format("PyMC", "py", is_code=True),
    "stan": Format("Stan", "stan", is_code=True),
    "jags": Format("JAGS", "jags", is_code=True),
}


def export_with_notice(scenario: Scenario, format: str, address: str) -> tuple[bytes, str]:
    """The contents, and what the user should be told about them, if anything."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", MissingFontWarning)
        contents = export(scenario, format, address)
    return contents, " ".join(str(each.message) for each in caught if each.category is MissingFontWarning)


def export(scenario: Scenario, format: str, address: str = "") -> bytes:
    """`address` is the server's, to put before the link in a report."""
    if format not in ("png", "svg", "pdf", "csv"):  # These are of one view, which may not need the data.
        for group in scenario.groups:
            group.check_data_are_whole()
    if FORMATS[format].is_code:
        return code.write(scenario, format).encode()
    if format in ("csv", "json"):
        return (tables.as_csv if format == "csv" else tables.as_json)(scenario).encode()
    # matplotlib takes half a second to import, so only what draws pays for it.
    from explorer.charts.figure import render
    from explorer.exports.report import report
    from explorer.views import charts_of

    return report(scenario, address).encode() if format == "html" else render(charts_of(scenario), format)
