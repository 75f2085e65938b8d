"""The `prior-explorer` command."""

import sys
from pathlib import Path
from typing import Any

import click

from explorer import __version__, exports
from explorer.datafiles import limits
from explorer.datafiles.choices import Ambiguous, Choices
from explorer.datafiles.load import Loading
from explorer.errors import InputError
from explorer.keys import Choice
from explorer.lessons.library import load_lessons, read_link
from explorer.link import APP
from explorer.scenario import Scenario


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = bool(args) and args[0] in (*self.commands, "--help", "--version")
        return super().parse_args(ctx, args if named else ["serve", *args])


@click.group(cls=_ServeByDefault)
@click.version_option(__version__, prog_name="Prior Explorer")
def command() -> None:
    """Watch a Bayesian prior, likelihood and posterior move.

    With no command, `prior-explorer [APP]` serves the app and opens it.
    """


@command.command()
@click.argument("app", default="beta")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="If it is busy, the next free one is used.")
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--share", is_flag=True, help="Listen on the local network, and print the address for students.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--lessons", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder of your own lessons."
)
def serve(app: str, port: int, host: str | None, share: bool, no_browser: bool, lessons: Path | None) -> None:
    """Serve the app and open it. APP is beta, gamma, normal, precision or exponential."""
    from explorer.web.launch import launch  # exporting need not wait for Shiny

    launch(APP.read(app), host or ("0.0.0.0" if share else "127.0.0.1"), port, not no_browser, lessons)


@command.command()
@click.argument("link")
@click.option(
    "--format", "format_", required=True, help="json, csv, html, png, svg, pdf, scipy, r, pymc, stan or jags."
)
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Text goes to standard output without it."
)
@click.option(
    "--data", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A CSV, TSV, text or XLSX file."
)
@click.option("--columns", default="", help="The columns of values, by name or number, with commas between.")
@click.option("--exposure", default="", help="The column of units, or of trials.")
@click.option("--event", default="", help="The column that is 1 where a wait ended in an event.")
@click.option("--censored", default="", help="The column that is 1 where a wait was censored.")
@click.option("--sheet", default="", help="The workbook's sheet.")
@click.option(
    "--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, where the file leaves it open."
)
@click.option(
    "--header", type=click.Choice(["yes", "no"]), help="Whether the first row is a header, where that is unclear."
)
@click.option("--totals", type=click.Choice(["skip", "keep"]), help="What to do with rows that may be totals.")
@click.option("--draws", is_flag=True, help="The file holds values of the parameter: fit the prior to them.")
def export(link: str, format_: str, output: Path | None, data: Path | None, **choices: Any) -> None:
    """Write a link's figure, table, code or prior justification. LINK is a whole URL or just its query."""
    format_ = Choice("format", "format", "", dict.fromkeys(exports.FORMATS, "")).read(format_)
    if not output and not exports.FORMATS[format_].is_text:
        raise InputError(f"The {format_} format is not text: name a file with --output.")
    if output and data and output.exists() and output.samefile(data):
        raise InputError("--output would overwrite the --data file.")
    scenario = read_link(link, load_lessons).strict()
    if data:
        scenario = _with_file(scenario, data, choices)
    elif given := [name for name, value in choices.items() if value]:
        raise InputError(f"--{given[0]} needs --data.")
    contents = exports.export(scenario, format_, link.partition("?")[0])
    if output:
        output.write_bytes(contents)
    else:
        click.echo(contents, nl=False)


def _with_file(scenario: Scenario, path: Path, given: dict[str, Any]) -> Scenario:
    if path.stat().st_size > limits.MOST_BYTES:
        raise InputError(limits.TOO_LARGE)
    given["columns"] = tuple(filter(str.strip, given["columns"].split(",")))
    loading = Loading()
    try:
        loaded = loading.run(path.read_bytes(), scenario, Choices(**{name: v for name, v in given.items() if v}))
    except Ambiguous as error:
        options = "--event or --censored" if error.choice == "event" else f"--{error.choice}"
        raise InputError(f"{str(error).removesuffix('.')} with {options}.") from None
    click.echo(f"Read {loading.origin}: {loading.said}.", err=True)
    return loaded


def main() -> None:
    """Bad input of every kind exits 2 with one line."""
    try:
        command(standalone_mode=False)
    except click.Abort:
        sys.exit(130)
    except (InputError, click.ClickException, OSError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"prior-explorer: {' '.join(message.split())}", err=True)
        sys.exit(2)
