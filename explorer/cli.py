"""The `prior-explorer` command."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args, get_type_hints

import click

from explorer import exports
from explorer.base.errors import InputError
from explorer.base.formatting import counted, listed
from explorer.base.keys import Choice
from explorer.base.version import VERSION
from explorer.classroom import keys
from explorer.classroom.database import default_path
from explorer.classroom.host_panels import described
from explorer.classroom.store import Store
from explorer.datafiles import limits
from explorer.datafiles.choices import Choices, Question
from explorer.datafiles.load import Loading
from explorer.jobs.options import as_options, split
from explorer.lessons.library import load_lessons, read_link
from explorer.scenario import changes
from explorer.scenario import link_keys as k
from explorer.scenario.link import APP, with_defaults_of
from explorer.scenario.scenario import Scenario


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = bool(args) and args[0] in (*self.commands, "--help", "--version")
        return super().parse_args(ctx, args if named else ["serve", *args])


def _one_of(choice: str) -> click.Choice[str]:
    return click.Choice(get_args(get_type_hints(Choices)[choice])[1:])


def _growing_list(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Declare a list that can be given more than once, so that each answer to a question can simply be added."""
    return click.option(
        name, type=split, multiple=True, metavar="LIST", help=help, callback=lambda *given: sum(given[-1], ())
    )


@click.group(cls=_ServeByDefault)
@click.version_option(VERSION, prog_name="Prior Explorer")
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
    from explorer.web.hosting.launch import launch  # exporting need not wait for Shiny

    launch(APP.read(app), host or ("0.0.0.0" if share else "127.0.0.1"), port, not no_browser, lessons)


@command.command()
@click.argument("link")
@click.option(
    "--format", "format_", required=True, help="json, csv, html, png, svg, pdf, scipy, r, pymc, stan or jags."
)
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Text goes to standard output without it."
)
@click.option("--data", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A data file.")
@click.option("--sheet", help="The workbook's sheet.")
@click.option("--separator", type=_one_of("separator"), help="What stands between the cells.")
@click.option("--header", help="The header's row; or yes, or no.")
@click.option("--draws", is_flag=True, help="The file holds MCMC draws of the parameter: fit the prior to them.")
@click.option("--studies", is_flag=True, help="Each row is an earlier study: their prediction becomes the prior.")
@click.option("--rows", help="The rows to read, numbered as in the file: 3-42.")
@click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Read only the rows with this value; or all.")
@_growing_list("--skip", "The rows to leave out.")
@_growing_list("--keep", "The rows that are data, whatever they look like.")
@click.option("--hidden", type=_one_of("hidden"), help="What to do with a workbook's hidden rows and columns.")
@click.option("--ragged", type=_one_of("ragged"), help="What to do with rows that have the wrong number of cells.")
@click.option("--totals", type=_one_of("totals"), help="What to do with rows that may be totals or other summaries.")
@click.option("--extremes", type=_one_of("extremes"), help="Values that are far from the rest are real.")
@click.option("--columns", type=split, metavar="LIST", help="The columns of data: names, numbers or ranges.")
@click.option("--exposure", help="The column of exposures, of trials or of sample sizes; or none.")
@click.option("--failures", help="The column of failures in place of trials, or of the number of events in a time.")
@click.option("--event", help="The column that says which waits ended in an event; or none.")
@click.option("--censored", help="The column that is 1 where a wait was censored.")
@click.option("--sd", help="The column of sample SDs, beside means and sample sizes; or none.")
@click.option("--frequency", type=split, metavar="LIST", help="The columns that say how often each row occurred.")
@click.option("--names", help="With --studies: the column of their names; or none.")
@click.option("--group", help="With groups=2: the column that says which group each row is in; or none.")
@click.option("--labels", type=split, metavar="A,B", help="That column's label for the first group and the second.")
@click.option("--unlabelled", type=_one_of("unlabelled"), help="Leave out rows with no label, or use the one above.")
@click.option("--into", type=_one_of("into"), help="The group that a file of only one is for.")
@_growing_list("--yes", "The values that are a success or an event.")
@_growing_list("--no", "The values that are not.")
@click.option("--others", type=_one_of("others"), help="Whether every other value is a success or an event.")
@_growing_list("--missing", "The values that mean missing, beside empty cells and NA.")
@click.option("--empty", type=_one_of("empty"), help="Empty cells are 0, among counts of which none is written as 0.")
@click.option("--decimal", type=_one_of("decimal"), help="The decimal mark.")
@click.option("--unit", type=_one_of("unit"), help="What durations such as 1:30 are counted in.")
@click.option("--running", type=_one_of("running"), help="Whether values that only rise are running totals.")
@click.option("--occupied", type=_one_of("occupied"), help="With repeat visits: whether every site is occupied.")
@click.option("--histories", type=_one_of("histories"), help="What to count in histories that could be known fates.")
def export(link: str, format_: str, output: Path | None, data: Path | None, **choices: Any) -> None:
    """Write a link's figure, table, code or prior justification. LINK is a whole URL or just its query."""
    format_ = Choice("format", "format", "", dict.fromkeys(exports.FORMATS, "")).read(format_)
    if not output and not exports.FORMATS[format_].is_text:
        raise InputError(f"The {format_} format is not text: name a file with --output.")
    if output and data and os.path.exists(output) and output.samefile(data):
        raise InputError("--output would overwrite the --data file.")
    if output and not os.path.isdir(output.parent):
        raise InputError(f"Cannot write {output}: there is no folder {output.parent}. Make it, or change --output.")
    with _trying_to("read the link"):
        scenario = read_link(link, load_lessons).strict()
    if data:
        with _trying_to(f"read {data}"):
            scenario = with_defaults_of(link, _with_file(scenario, data, choices))
    elif given := [name for name, value in choices.items() if value]:
        raise InputError(f"--{given[0]} needs --data.")
    with _trying_to(f"make the {format_} export"):
        contents, notice = exports.export_with_notice(scenario, format_, link.partition("?")[0])
    with _trying_to(f"write {output or 'to standard output'}"):
        if output:
            output.write_bytes(contents)
        else:
            click.echo(contents, nl=False)
    if notice:
        click.echo(notice, err=True)


@contextmanager
def _trying_to(task: str) -> Iterator[None]:
    try:
        yield
    except (InputError, BrokenPipeError):  # click ends quietly when a reader such as `head` has had enough
        raise
    except OSError as error:
        raise InputError(f"Cannot {task}: {(error.strerror or str(error)).lower()}.") from None
    except MemoryError:
        raise InputError(f"Cannot {task}: there is not enough memory.") from None
    except Exception as error:
        raise InputError(f"Cannot {task}, through a fault in Prior Explorer: {error!r}.") from None


def _with_file(scenario: Scenario, path: Path, given: dict[str, Any]) -> Scenario:
    if path.stat().st_size > limits.MOST_BYTES:
        raise InputError(limits.TOO_LARGE)
    loading = Loading(scenario, Choices(**{name: value for name, value in given.items() if value}))
    try:
        found = loading.run(path.read_bytes())
    except Question as question:
        ways = [as_options(answer) for answer in question.answers.values()]
        raise InputError(f"{question} Add {listed(ways, 'or')}." if ways else str(question)) from None
    if isinstance(found, list):
        loaded = changes.with_shares(scenario, found)
    else:
        loaded = scenario.choosing(scenario.groups[loading.place])
        if isinstance(found, tuple):
            if loaded.group.has_no_sigma:
                raise InputError("Studies of a mean need the known SD of one measurement. Add sigma to the link.")
            loaded = changes.with_studies_as_prior(loaded.changed({k.EARLIER: found}), {})
        else:
            loaded = changes.with_loaded(loaded, found)
        loaded = loaded.choosing(scenario.group)
    left_out = f" Left out: {'; '.join(loading.left_out)}." if loading.left_out else ""
    click.echo(f"Read {loading.used}: {loading.summary}.{left_out}", err=True)
    return loaded


@command.command()
@click.option("--recover", metavar="CODE", help="Move all the rooms of this one's owner to a new key file.")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), default="prior-explorer-key.txt", show_default=True
)
def rooms(recover: str | None, output: Path) -> None:
    """List the rooms on this machine, or make a key for a lecturer who has lost hers."""
    store = Store(default_path())
    if recover:
        moved = counted(keys.recover(store, recover, output), "rooms")
        click.echo(f"{output} now opens {moved}, and no other key or browser does. Open it under Class, in “Your key”.")
    else:
        click.echo("\n".join(map(described, store.rooms_of(None))) or f"There are no rooms in {default_path()}.")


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
