"""The table of loans at a glance: its size, its columns, and what deserves a look."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date

from scoring.card.valid_range import rounded_outwards
from scoring.core.messages import Message, joined, msg, nmsg, plain_codes, some
from scoring.data.clients import Clients
from scoring.data.dataset import Column, Dataset, Kind, Role
from scoring.data.profile import ColumnProfile
from scoring.data.special_codes import shared_codes
from scoring.project.data import dataset, prepared, profiles, repeated_rows
from scoring.project.recipe import Recipe
from scoring.project.stages import Run
from scoring.reports.blocks import (
    Cell,
    Field,
    Figure,
    KeyFigures,
    Level,
    Note,
    Number,
    Report,
    Table,
)
from scoring.reports.charts import Tone
from scoring.reports.data.sentences import shown
from scoring.reports.reading import KIND_NAMES, ROLE_NAMES

MISSING = msg("The share of rows that are blank, or that hold something unreadable.")
DISTINCT = msg("How many different values the column holds, blanks apart.")
CODES = msg(
    "Values that seem to mean “no record” or “does not apply”, such as -9 or 999999. "
    "They are binned apart from the amounts, which you can change under Bins."
)
WITHOUT_CODES = msg("Blanks and likely special codes are left out.")
ROUNDED = joined(WITHOUT_CODES, msg("It is rounded outwards, so that it is no client's own."))


def overview(recipe: Recipe, run: Run) -> Report:
    """The Data page's summary of the prepared table."""
    result = run(prepared(recipe))
    data, found = result.data, run(profiles(result.plan))
    _, alike = run(repeated_rows(dataset(recipe)))
    missing = sum(each.missing for each in found.values()) / (data.rows * len(found) or 1)
    figures = (
        Figure(msg("Rows"), data.rows, "", msg("The rows that remain after the filters.")),
        Figure(msg("Columns"), len(found), "", msg("Joined and derived columns included.")),
        Figure(msg("Missing cells"), missing, ".1%", msg("Blank or unreadable, of all cells.")),
        Figure(
            msg("Repeated rows"),
            alike,
            "",
            msg("Rows that are the same as an earlier one, identifiers apart."),
        ),
    )
    notes = remarks(recipe, run, found)
    headline = size_sentence(data, result.unfiltered.rows)
    return Report(
        msg("Summary"),
        headline,
        (KeyFigures(figures), *notes, columns_table(data, found)),
    )


def size_sentence(data: Dataset, before: int) -> Message:
    """The sentence that gives the table's rows and columns."""
    size = msg(
        "{rows} and {columns}.",
        rows=nmsg("{n} row", "{n} rows", data.rows),
        columns=nmsg("{n} column", "{n} columns", len(data.columns)),
    )
    if before == data.rows:
        return size
    left_out = nmsg(
        "{n} other row is left out.", "{n} other rows are left out.", before - data.rows
    )
    return joined(size, left_out)


def remarks(recipe: Recipe, run: Run, found: Mapping[str, ColumnProfile]) -> Iterator[Note]:
    """The notes on what needs a look in the prepared table."""
    result = run(prepared(recipe))
    data = result.data
    exact, alike = run(repeated_rows(dataset(recipe)))
    admitted = recipe.selection.allowed
    if spoilt := [column for column in data.columns if column.strays.texts]:
        first = int(spoilt[0].strays.rows[0])
        origin = result.origin(spoilt[0].name, first)
        text = nmsg(
            "{n} cell could not be read, and counts as missing: row {row:d} of {names}.",
            "{n} cells could not be read, and count as missing, such as that in row {row:d}. "
            "They are in {names}.",
            sum(len(column.strays.texts) for column in spoilt),
            row=origin[1] if origin else first + 1,
            names=some([column.name for column in spoilt]),
        )
        yield Note(text, Level.WARNING)
    if alike:
        text = nmsg(
            "{n} row ({share:.1%}) repeats an earlier one, identifiers apart. {exact}",
            "{n} rows ({share:.1%}) repeat an earlier one, identifiers apart. {exact}",
            alike,
            share=alike / data.rows,
            exact=msg("Exact copies: {count}.", count=exact),
        )
        yield Note(text, Level.WARNING if alike > 0.05 * data.rows else Level.INFO)
    if protected := [
        column.name for column in data.with_role(Role.PROTECTED) if column.name not in admitted
    ]:
        text = nmsg(
            "{names} is protected, and stays out of the models unless it is admitted.",
            "{names} are protected, and stay out of the models unless they are admitted.",
            len(protected),
            names=some(protected),
        )
        yield Note(text, Level.INFO)
    if coded := [name for name, each in found.items() if each.codes]:
        text = nmsg(
            "{n} column seems to hold special codes ({codes:semicolons}): {names}.",
            "{n} columns seem to hold special codes ({codes:semicolons}): {names}.",
            len(coded),
            codes=some(plain_codes(sorted({code for name in coded for code in found[name].codes}))),
            names=some(coded),
        )
        yield Note(text, Level.INFO)
    if flat := [name for name, each in found.items() if each.distinct + bool(each.missing) < 2]:
        text = nmsg(
            "{names} is the same in every row, so it can tell no loans apart.",
            "{names} are the same in every row, so they can tell no loans apart.",
            len(flat),
            names=some(flat),
        )
        yield Note(text, Level.INFO)


def shared_profiles(
    data: Dataset, found: Mapping[str, ColumnProfile], clients: Clients
) -> dict[str, ColumnProfile]:
    """The profiles with rounded extremes, none for an identifier, and no code of one client's."""

    def shared(column: Column, whole: ColumnProfile) -> ColumnProfile:
        codes = shared_codes(whole.codes, column, clients)
        ends = [
            e
            for e in (whole.lowest, whole.highest, *whole.codes)
            if e is not None and e not in codes
        ]
        if not ends or column.role in (Role.IDENTIFIER, Role.CLIENT):
            return replace(whole, codes=codes, lowest=None, highest=None)
        lowest, highest = rounded_outwards(column.kind, min(ends), max(ends))
        return replace(whole, codes=codes, lowest=lowest, highest=highest)

    return {column.name: shared(column, found[column.name]) for column in data.columns}


def columns_table(
    data: Dataset, found: Mapping[str, ColumnProfile], clients: Clients | None = None
) -> Table:
    """The table of each column's profile. Given the clients it is the document's, with ranges."""
    fields = (
        Field(msg("Column")),
        Field(msg("Type")),
        Field(msg("Role")),
        Field(msg("Missing"), ".1%", MISSING),
        Field(msg("Distinct"), "", DISTINCT),
        Field(msg("Special codes"), "", CODES),
        Field(msg("Minimum"), "", ROUNDED),
        Field(msg("Maximum"), "", ROUNDED),
    )[: None if clients else -2]
    rows = [_line(column, found[column.name], clients)[: len(fields)] for column in data.columns]
    tones = {
        (row, 2): Tone.MUTED
        for row, column in enumerate(data.columns)
        if column.role is Role.IGNORED
    }
    return Table(msg("Columns"), fields, rows, tones=tones)


def rounded(value: float | None, kind: Kind) -> Number | date | None:
    """A value of a column, shown with no more digits than a reader can use."""
    if value is None or math.isnan(value):
        return None
    if isinstance(day := shown(value, kind), date):
        return day
    return Number(value, ".0f" if 1e4 <= abs(value) < 1e15 else ".5g")


def _line(column: Column, found: ColumnProfile, clients: Clients | None) -> tuple[Cell, ...]:
    words = clients.words(column) if clients else column.words
    return (
        column.name,
        KIND_NAMES[column.kind],
        ROLE_NAMES[column.role],
        found.missing / (len(column) or 1),
        found.distinct,
        msg("{codes:semicolons}", codes=plain_codes(codes))
        if (codes := found.codes + words)
        else None,
        rounded(found.lowest, column.kind),
        rounded(found.highest, column.kind),
    )
