"""What came of scoring a file: a summary, and the rows that need a look."""

from collections.abc import Iterator, Sequence

import numpy as np

from scoring.card.offers import OFFER_COLUMNS
from scoring.card.policy import Decision
from scoring.card.reasons import MOST_REASONS
from scoring.card.warnings import WarningCause
from scoring.core.arrays import Flags
from scoring.core.messages import ColumnName, Message, Text, joined, msg, nmsg
from scoring.data.source import rows_left_out
from scoring.project.batch import GRADE_COLUMN, VERSION_COLUMN, Batch
from scoring.reports.applicant.words import (
    CONSEQUENCES,
    DECISION_TONES,
    NO_CUTOFF,
    identity,
)
from scoring.reports.blocks import (
    Block,
    Cell,
    Field,
    Figure,
    KeyFigures,
    Level,
    Note,
    Report,
    Table,
)
from scoring.reports.charts import Axis, Bars, Chart, Tone
from scoring.reports.reading import hidden_sentence, with_left_out
from scoring.reports.terms import (
    APPROVAL,
    DECISIONS,
    OFFER_TITLES,
    PREDICTED,
    SHARE,
    figure,
)

LISTED_ROWS = 1000
HISTOGRAM_BARS = 30
SCORED_WORDS = {
    "score": msg("Score"),
    "probability_bad": msg("Probability of default"),
    "decision": msg("Decision"),
    **{f"reason_{n}": msg("Reason {number:d}", number=n) for n in range(1, MOST_REASONS + 1)},
    "warning": msg("Warning"),
    **dict(zip(OFFER_COLUMNS, OFFER_TITLES, strict=True)),
    GRADE_COLUMN: msg("Grade"),
    VERSION_COLUMN: msg("Model version"),
    **{decision.word: name for decision, name in DECISIONS.items()},
}
"""What a scored file says to people, in place of what it says to scripts."""


def batch_report(batch: Batch) -> Report:
    if batch.others:
        return _by_model(batch)
    spread = tuple(_spread(batch))
    summary = (
        *(Note(finding, Level.WARNING) for finding in batch.findings),
        _figures(batch),
        *spread[:1],
        *(Note(remark, Level.WARNING) for remark in remarks(batch)),
        *([Note(hidden, Level.WARNING)] if (hidden := hidden_sentence(batch.source)) else ()),
        *spread[1:],
        Note(identity(batch.published)),
    )
    listed = (Report(msg("Problem rows"), None, _problem_tables(batch)),) if batch.problems else ()
    return Report(msg("Summary"), headline(batch), (*summary, *listed))


def _by_model(batch: Batch) -> Report:
    """A tab for each of the models that share a file."""
    tabs, counts = [], []
    for part in batch.parts:
        report, name = batch_report(part), part.published.model.name
        flat = tuple(each for each in report.walk() if not isinstance(each, Report))
        tabs.append(Report(name, None, flat))
        count = int(_scored(part).sum())
        counts.append(nmsg("{n} row with “{name}”", "{n} rows with “{name}”", count, name=name))
    said = msg("Scored by scope: {counts}.", counts=tuple(counts))
    return Report(msg("Summary"), with_left_out(said, batch.source), tuple(tabs))


def headline(batch: Batch) -> Message:
    return with_left_out(_scored_sentence(batch), batch.source)


def _scored_sentence(batch: Batch) -> Message:
    rows, scored = len(batch.scores.total), int(_scored(batch).sum())
    names = {"file": batch.source.name, "scored": scored}
    if scored < rows or rows_left_out(batch.source):
        return nmsg(
            "{scored} of the {n} row of “{file}” has a score.",
            "{scored} of the {n} rows of “{file}” have a score.",
            rows,
            **names,
        )
    return nmsg(
        "The one row of “{file}” has a score.",
        "All {n} rows of “{file}” have a score.",
        rows,
        **names,
    )


def remarks(batch: Batch) -> Iterator[Message]:
    """What the user should know, whether or not they open the scored file."""
    if batch.published.model.policy.cutoff is None:
        yield NO_CUTOFF
    yield from batch.remarks
    for each in batch.problems:
        if each.cause is not WarningCause.KNOCK_OUT:
            where = nmsg(
                "{problem}, in row {first:d}.",
                "{problem}, in {n} rows from row {first:d} on.",
                len(each.rows),
                problem=each.cause.about(ColumnName(each.column)),
                first=batch.source.log.file_row(int(each.rows[0])),
            )
            yield joined(where, CONSEQUENCES[each.cause])


def _scored(batch: Batch) -> Flags:
    return ~np.isnan(batch.scores.total)


def _figures(batch: Batch) -> KeyFigures:
    scores, scored = batch.scores, _scored(batch)
    count = int(scored.sum()) or np.nan
    rows = len(scored) if batch.own is None else int(batch.own.sum())
    warned = np.zeros(len(scored), bool)
    for each in batch.problems:
        warned[each.rows] = True
    figures = [
        Figure(msg("Rows"), rows, "", msg("Every one of them is in the scored file.")),
        Figure(
            msg("Mean score"),
            np.nansum(scores.score) / count,
            ".0f",
            msg("A higher score is a better client."),
        ),
        figure(PREDICTED, np.nansum(scores.probability_bad) / count),
        Figure(
            msg("With a warning"),
            int(warned.sum()),
            "",
            msg("Rows with an unreadable cell, an answer in doubt, or a knock-out."),
        ),
    ]
    if batch.published.model.policy.cutoff:
        approved = np.count_nonzero(scores.decision == Decision.APPROVE) / count
        figures.insert(1, figure(APPROVAL, approved))
    return KeyFigures(tuple(figures))


def _spread(batch: Batch) -> Iterator[Block]:
    scores, policy, scored = batch.scores, batch.published.model.policy, _scored(batch)
    if not scored.any():
        return
    decided = {decision: scores.decision == decision for decision in DECISIONS if policy.cutoff}
    if decided:
        groups = [(DECISIONS[decision], rows) for decision, rows in decided.items()]
        yield _breakdown(batch, msg("Decisions"), msg("Decision"), groups)

    low, high = np.nanmin(scores.score), np.nanmax(scores.score)
    width = np.ceil((high - low + 1) / HISTOGRAM_BARS)
    middles = np.arange(low, high + 1, width) + (width - 1) / 2

    def bars(name: Text, rows: Flags, tone: Tone) -> Bars:
        counts = np.bincount(((scores.score[rows] - low) // width).astype(int), None, len(middles))
        return Bars(name, middles, counts.astype(float), tone, thickness=0.9 * width)

    series = [bars(DECISIONS[d], rows, DECISION_TONES[d]) for d, rows in decided.items()]
    yield Chart(
        msg("How the scores are spread"),
        Axis(msg("Score"), ".0f"),
        Axis(msg("Rows"), ".0f"),
        tuple(series) or (bars("", scored, Tone.GOOD),),
        wide=True,
    )
    if policy.grades:
        position = policy.grade_of(scores.score)
        named = [(grade.name, position == place) for place, grade in enumerate(policy.grades)]
        yield _breakdown(batch, msg("Grades"), msg("Grade"), named)


def _breakdown(
    batch: Batch, title: Message, what: Message, groups: Sequence[tuple[Text, Flags]]
) -> Table:
    scored = int(_scored(batch).sum())
    rows: list[list[Cell]] = []
    for name, members in groups:
        count = int(members.sum())
        risk = float(batch.scores.probability_bad[members].mean()) if count else None
        rows.append([name, count, count / scored, risk])
    return Table(title, (Field(what), Field(msg("Rows")), SHARE, PREDICTED), rows)


def _problem_tables(batch: Batch) -> tuple[Table, Table]:
    kinds: list[list[Cell]] = [
        [each.cause.about(ColumnName(each.column)), len(each.rows), CONSEQUENCES[each.cause]]
        for each in batch.problems
    ]
    # What leaves a row with no score comes first, so that a list that is cut still shows it.
    found = sorted(
        (not each.cause.stops_scoring, row, position)
        for position, each in enumerate(batch.problems)
        for row in each.rows[:LISTED_ROWS].tolist()
    )
    listed: list[list[Cell]] = []
    for _, row, position in found[:LISTED_ROWS]:
        problem = batch.problems[position]
        column = batch.scores.data[problem.column]
        listed.append(
            [
                batch.source.log.file_row(row),
                problem.cause.about(ColumnName(problem.column)),
                column.written(row),
                float(batch.scores.score[row]),
                DECISIONS.get(Decision(int(batch.scores.decision[row]))),
            ]
        )
    cut = sum(len(each.rows) for each in batch.problems) > LISTED_ROWS
    caption = msg("The first {most}. The scored file marks them all.", most=LISTED_ROWS)
    return (
        Table(
            msg("Problems"),
            (Field(msg("Problem")), Field(msg("Rows")), Field(msg("Consequence"))),
            kinds,
        ),
        Table(
            msg("Problem rows"),
            (
                Field(msg("Row"), "d", msg("As the file numbers them.")),
                Field(msg("Problem")),
                Field(msg("Value")),
                Field(msg("Score"), ".0f"),
                Field(msg("Decision")),
            ),
            listed,
            caption=caption if cut else None,
        ),
    )
