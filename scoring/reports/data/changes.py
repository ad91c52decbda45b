"""How one table differs from another: a newer file from the older, or one to be appended."""

from collections.abc import Iterator, Sequence

from scoring.core.errors import UserError
from scoring.core.messages import Message, joined, msg, nmsg, plain_codes, some
from scoring.data.compare import ChangeKind, ColumnChange, column_changes
from scoring.data.dataset import Column, Dataset, Kind, Role
from scoring.data.duplicates import first_identical_rows
from scoring.data.keys import first_rows, key_numbers
from scoring.data.plan import DataPlan
from scoring.project.data import loans, rows_kept, unfiltered
from scoring.project.data_edits import before_derived
from scoring.project.recipe import Recipe
from scoring.project.stages import Run
from scoring.reports.blocks import Block, Field, Figure, KeyFigures, Level, Note, Report, Table
from scoring.reports.data.sentences import brief, filter_text, match_sentence
from scoring.reports.reading import KIND_NAMES

SHARE_SHIFT = 0.05
"""A filter that leaves out this much more of the rows than it did has met something new."""


def changes_report(old: Recipe, new: Recipe, run: Run) -> Report:
    """What "Refresh data" would change. Raises `UserError` if the preparation cannot be redone."""
    assert old.data
    assert new.data
    before = before_derived(old.data, 0, run)
    after = before_derived(new.data, 0, run)
    discarded = list(_discarded(old.data, new.data, run))
    found = column_changes(before, after, run.progress)
    changed = len({each.column for each in found})
    headline = joined(
        msg("Rows: {new}, where there were {old}.", new=after.rows, old=before.rows),
        nmsg("{n} column has changed.", "{n} columns have changed.", changed)
        if changed
        else msg("The columns are as before."),
    )
    blocks: list[Block] = [*discarded, *_notes(old.data, new.data, found)]
    if (rate := new.sampling.true_bad_rate) is not None:
        stays = msg(
            "Every probability will still be corrected to the true bad rate that was given, "
            "{rate:.1%}. If the portfolio's has changed, give the new one under Target.",
            rate=rate,
        )
        blocks.append(Note(stays, Level.WARNING))
    for each, result in zip(new.data.joins, run(unfiltered(new.data))[1], strict=True):
        level = Level.INFO if result.matched.all() else Level.WARNING
        blocks.append(Note(match_sentence(each, result), level))
    return Report(msg("Changes"), headline, (*blocks, *_table(found)))


def append_report(old: DataPlan, new: DataPlan, run: Run) -> Report:
    """What appending the last file of `new` would do."""
    before, after = run(loans(old)), run(loans(new))
    discarded = list(_discarded(old, new, run))
    added = new.sources[-1].table
    names = set(added.names) & set(before.names)
    shared = [column for column in after.columns if column.name in names]
    if not shared:
        raise UserError(
            msg("“{name}” has no column of the same name as the data's.", name=new.sources[-1].name)
        )
    figures = (
        Figure(msg("Rows now"), before.rows),
        Figure(msg("Rows added"), added.rows),
        Figure(msg("Rows in all"), after.rows),
        Figure(msg("Columns in common"), len(shared)),
    )
    blocks: list[Block] = [KeyFigures(figures), *discarded, *_overlap(before.rows, shared, run)]
    found = column_changes(before, added, run.progress)
    if any(each.change in (ChangeKind.LOST, ChangeKind.NEW) for each in found):
        blocks.append(
            Note(msg("The rows of a file that lacks a column are blank in it."), Level.INFO)
        )
    headline = None if found else msg("The file has the same columns as the data.")
    return Report(msg("Changes"), headline, (*blocks, *_table(found)))


def _discarded(old: DataPlan, new: DataPlan, run: Run) -> Iterator[Note]:
    """The filters that fall on the new rows, as a last date or a list of branches does."""
    kept, _, removed = rows_kept(run, new, new.filters)
    if not new.filters or new.filters != old.filters:
        return
    try:
        kept_before, _, removed_before = rows_kept(run, old, old.filters)
    except UserError:
        # The newer file may be just what mends the filter.
        return
    added = len(kept) - len(kept_before)
    for rule, now, before in zip(new.filters, removed, removed_before, strict=True):
        on_the_new = now > before and (rule.kind is Kind.DATE or now - before >= added / 2 > 0)
        if on_the_new or now / len(kept) > before / len(kept_before) + SHARE_SHIFT:
            text = msg(
                "The filter “{filter}” would discard new rows: it leaves out {now}, where it left "
                "out {before}. To use them, change the filter on the Data page.",
                filter=filter_text(rule),
                now=now,
                before=before,
            )
            yield Note(text, Level.WARNING)


def _overlap(old_rows: int, shared: Sequence[Column], run: Run) -> Iterator[Note]:
    """Rows that are there already: the same in every shared column, or in the identifier."""
    numbers = first_identical_rows(Dataset(tuple(shared)), run.progress)
    if again := int((numbers[old_rows:] < old_rows).sum()):
        text = nmsg(
            "{n} row of this file is in the data already, and would count twice.",
            "{n} rows of this file are in the data already, and would count twice.",
            again,
        )
        yield Note(text, Level.WARNING)
    for key in [column for column in shared if column.role is Role.IDENTIFIER][:1]:
        (keys,) = key_numbers(key, progress=run.progress)
        if (known := int((first_rows(keys[old_rows:], keys[:old_rows]) >= 0).sum())) > again:
            text = nmsg(
                "In {n} row of this file, {name} is one that the data has already.",
                "In {n} rows of this file, {name} is one that the data has already.",
                known,
                name=key.name,
            )
            yield Note(text, Level.WARNING)


def _notes(old: DataPlan, new: DataPlan, found: tuple[ColumnChange, ...]) -> Iterator[Note]:
    if old.appended and not new.appended:
        text = msg(
            "The newer file takes the place of all of these: {names}.",
            names=some([source.name for source in old.sources]),
        )
        yield Note(text, Level.WARNING)
    made = {each.name for each in new.derived} | {n for each in new.joins for n in each.rule.names}
    if hidden := [name for name in new.source.table.names if name in made]:
        text = msg(
            "A join or a formula gives these columns, so the file’s are not used: {names}.",
            names=some(hidden),
        )
        yield Note(text, Level.WARNING)
    if lost := [each.column for each in found if each.change is ChangeKind.LOST]:
        text = nmsg(
            "The column {names} is gone. Whatever used it must do without it.",
            "The columns {names} are gone. Whatever used them must do without them.",
            len(lost),
            names=some(lost),
        )
        yield Note(text, Level.WARNING)


def _table(found: tuple[ColumnChange, ...]) -> tuple[Table, ...]:
    rows = [(each.column, _words(each)) for each in found]
    table = Table(msg("Columns that differ"), (Field(msg("Column")), Field(msg("Change"))), rows)
    return (table,) if rows else ()


def _words(found: ColumnChange) -> Message:
    figures = {"old": found.old, "new": found.new}
    match found.change:
        case ChangeKind.LOST:
            return msg("Not in this file")
        case ChangeKind.NEW:
            return msg("New in this file")
        case ChangeKind.KIND:
            old, new = (KIND_NAMES[Kind(str(kind))] for kind in found.values)
            return msg("Type: {new}, where it was {old}", old=old, new=new)
        case ChangeKind.UNREADABLE:
            return msg("Unreadable cells: {new}, such as “{text}”", text=found.values[0], **figures)
        case ChangeKind.MISSING:
            return msg("Missing: {new:.1%}, where it was {old:.1%}", **figures)
        case ChangeKind.CATEGORIES:
            return msg("New categories: {names}", names=some(found.values))
        case ChangeKind.CODES:
            return msg("New special codes: {codes:semicolons}", codes=plain_codes(found.values))
        case ChangeKind.LEVEL:
            return msg(
                "Median: {new}, where it was {old}", new=brief(found.new), old=brief(found.old)
            )
