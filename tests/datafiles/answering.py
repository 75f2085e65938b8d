"""Reading a file as a user would, who knows what it holds and answers each question with one of the offers."""

import io

import openpyxl
from pytest import approx

from explorer.base.errors import InputError
from explorer.datafiles.choices import Choices, Question
from explorer.datafiles.load import Loading
from explorer.jobs.answers import answered
from explorer.scenario import link


def load(contents, app="beta", **choices):
    loading = Loading(link.parse(f"app={app}"), Choices(**choices))
    loading.found = loading.run(contents.encode() if isinstance(contents, str) else contents)
    return loading


def totals(*arguments, **choices):
    """The result and the size; with two groups or with studies, each one's in turn."""
    found = load(*arguments, **choices).found
    if isinstance(found, tuple):
        return tuple(figure for study in found for figure in (study.result, study.size))
    datas = [share.data for share in found] if isinstance(found, list) else [found]
    return tuple(figure for data in datas for figure in (data.result, data.size))


def clicks_to(right, contents, app="beta", **given):
    """The labels of the fewest answers that give the right totals. Any other totals, unasked, are a failure."""
    paths = [(Choices(**given), [])]
    for choices, labels in paths:
        try:
            found = totals(contents, app, **vars(choices))
        except Question as question:
            if len(labels) < 5:
                paths += [(answered(choices, answer), [*labels, label]) for label, answer in question.answers.items()]
        except InputError:
            assert labels, "the file was refused"
        else:
            if found == approx(right):
                return labels
            assert labels, f"the file was read unasked, as {found}"
    raise AssertionError("no offered answers give the right totals")


def workbook(prepare=None, **sheets):
    """An XLSX file with these rows in each sheet. `prepare` can format the workbook before it is saved."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if prepare:
        prepare(book)
    book.save(contents := io.BytesIO())
    return contents.getvalue()
