"""Volume, approval and overrides by branch and by officer."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from scoring.core.messages import Text, msg, nmsg
from scoring.project.decisions.search import Tally
from scoring.reports.blocks import Cell, Field, Report, Table

_UNNAMED = msg("(not given)")
_FIELDS = (
    Field(msg("Applications"), ".0f", msg("Each counts once, as it stands after any correction.")),
    Field(msg("Pending reviews"), ".0f"),
    Field(
        msg("Approved, of those settled"), ".1%", msg("Of those that were approved or declined.")
    ),
    Field(msg("Overrides"), ".0f"),
    Field(msg("Override rate"), ".1%", msg("Of all the applications.")),
    Field(msg("Approved against the model"), ".0f"),
)


def branches_report(tallies: Sequence[Tally], reasons: Mapping[str, int]) -> Report:
    """`tallies` come sorted by branch."""
    if not tallies:
        return Report(msg("By branch and officer"), msg("No decision was recorded in this period."))
    branches = [
        [name or _UNNAMED, *_figures(list(group))]
        for name, group in groupby(tallies, lambda each: each.branch)
    ]
    officers = [[e.branch or _UNNAMED, e.officer or _UNNAMED, *_figures([e])] for e in tallies]
    branch, total = Field(msg("Branch")), _figures(tallies)
    given: list[tuple[Text, int]] = [(name or _UNNAMED, count) for name, count in reasons.items()]
    why = (Field(msg("Reason for the override")), Field(msg("Overrides"), ".0f"))
    tables = (
        Table(
            msg("By branch"),
            (branch, *_FIELDS),
            [*branches, [msg("Total"), *total]],
            strong=frozenset({len(branches)}),
        ),
        Table(msg("By officer"), (branch, Field(msg("Officer")), *_FIELDS), officers, grouped=True),
        *([Table(msg("Overrides"), why, given)] if given else []),
    )
    count = sum(each.approved + each.declined + each.pending for each in tallies)
    overrides = sum(each.overrides for each in tallies)
    headline = nmsg(
        "{n} application. Against the model: {overrides} ({rate:.1%}).",
        "{n} applications. Against the model: {overrides} ({rate:.1%}).",
        count,
        overrides=overrides,
        rate=overrides / count,
    )
    return Report(msg("By branch and officer"), headline, tables)


def _figures(tallies: Sequence[Tally]) -> list[Cell]:
    approved, pending = sum(e.approved for e in tallies), sum(e.pending for e in tallies)
    decided = approved + sum(each.declined for each in tallies)
    overrides, raised = sum(e.overrides for e in tallies), sum(e.overridden_up for e in tallies)
    count = decided + pending
    return [
        count,
        pending,
        approved / decided if decided else None,
        overrides,
        overrides / count,
        raised,
    ]
