"""Which of the new loans have had time to turn out good or bad, and which they turned out."""

from dataclasses import replace

import numpy as np

from scoring.core.arrays import Flags, Integers
from scoring.core.errors import UserError
from scoring.core.messages import Message, msg, nmsg
from scoring.core.progress import Progress
from scoring.data.dataset import EPOCH, Column, Dataset, Kind
from scoring.data.derived import Derived, Operation, derive
from scoring.data.keys import NO_KEY, first_rows, key_numbers, likely_key
from scoring.data.source import Source
from scoring.population.flag import flag_outcomes
from scoring.population.history.classes import later_outcomes
from scoring.population.history.guess import proposed_rule
from scoring.population.history.link import newer_layout
from scoring.population.history.plan import BadDefinition, HistoryRule
from scoring.population.outcome import Outcome
from scoring.population.plan import FlagTarget
from scoring.population.values import quoted
from scoring.project.applicant_files import ApplicantFiles
from scoring.project.decisions.table import LOG_TITLES
from scoring.project.monitor.plan import MonitorPlan, is_branch_name, without_false_keys
from scoring.project.published import Published

NO_WINDOW = msg(
    "No performance window is set, so every outcome is taken as final. Loans too young to have "
    "gone bad would make the risk look lower than it is."
)


def has_outcomes(published: Published, feed: ApplicantFiles, plan: MonitorPlan) -> bool:
    """Whether these files say how their loans turned out."""
    rule, table = published.history_rule, feed.source.table
    if plan.target:
        return True
    if rule and rule.layout.in_data:
        months = newer_layout(rule.layout, table).columns
        return all(table.find(name) is not None for name in months)
    return feed.history is not None


def outcomes_of(
    published: Published,
    feed: ApplicantFiles,
    data: Dataset,
    declined: Flags,
    results: Source | None,
    plan: MonitorPlan,
    progress: Progress,
) -> tuple[Integers, list[Message]]:
    """`Outcome` values for the rows of `data`, given that `has_outcomes`, and remarks on them.

    `results` is a file of ids and results. Whatever a file says, the declined have no outcome.
    """
    said, key, branches, branch = [], None, None, data.find(plan.branch or "")
    if plan.target is None:
        history = feed.history.table if feed.history else data
        rule = _history_rule(published, data, history, plan)
        outcomes, key = later_outcomes(data, history, rule, progress), rule.layout.key
        if feed.history and rule != published.history_rule:
            said.append(_history_remark(feed.history, rule))
    elif results and (key := plan.key) and plan.results_key:
        theirs = next((e for e in results.table.columns if is_branch_name(e.name)), None)
        branches = (branch, theirs) if branch and theirs else None
        outcomes, remark = _by_key(data[key], results, plan.results_key, plan.target, branches)
        said.append(remark)
    else:
        outcomes = flag_outcomes(data, plan.target)
    if plan.target and plan.window:
        # Its early bads go too: without the goods of their cohort they would inflate the rate.
        outcomes[~_mature(plan, plan.window, data)] = Outcome.TOO_YOUNG
    outcomes[declined] = Outcome.NEVER_BORROWED
    if key and (results or plan.decision):
        (keys,) = key_numbers(data[key])
        offices = np.where(declined, NO_KEY, key_numbers(branch)[0] if branch else NO_KEY)
        if (shared := _in_several(keys, offices)).any():
            keys = _within_branch(keys, offices, shared)
            if not branches and (unknown := int(np.sum(shared & (outcomes >= Outcome.BAD)))):
                outcomes[shared & ~declined] = Outcome.NO_HISTORY
                said.append(_shared_remark(unknown, key))
        _once_each(outcomes, keys)
    return outcomes, [*said, *_outcome_remarks(outcomes[~declined], plan)]


def _by_key(
    ours: Column,
    results: Source,
    key: str,
    target: FlagTarget,
    branches: tuple[Column, Column] | None,
) -> tuple[Integers, Message]:
    theirs, found = results.table[key], flag_outcomes(results.table, target)
    wanted, offered = key_numbers(ours, theirs)
    if branches:
        keys, offices = np.append(wanted, offered), np.concatenate(key_numbers(*branches))
        shared = _in_several(wanted, offices[: len(ours)])
        shared = np.append(shared, _in_several(offered, offices[len(ours) :]))
        shared = np.isin(keys, keys[shared])
        wanted, offered = np.split(_within_branch(keys, offices, shared), [len(ours)])
    said = {
        "ours": LOG_TITLES.get(ours.name, ours.name),
        "theirs": theirs.name,
        "file": results.name,
    }
    first = first_rows(offered, offered)
    if np.any((first >= 0) & (found[first] != found)):
        raise UserError(
            msg("“{file}” gives different results for one value of “{theirs}”.", **said)
        )
    rows = first_rows(wanted, offered)
    if not (matched := int(np.count_nonzero(rows >= 0))):
        raise UserError(msg("No value of “{ours}” occurs in “{theirs}” of “{file}”.", **said))
    remark = msg(
        "“{ours}” was matched with “{theirs}” of “{file}”: {matched} of {rows} rows have a result.",
        matched=matched,
        rows=len(rows),
        **said,
    )
    return np.where(rows >= 0, found[rows], Outcome.NO_HISTORY), remark


def _in_several(keys: Integers, offices: Integers) -> Flags:
    """The rows whose key another branch has too, as where each numbers its own applications."""
    known = np.where(offices == NO_KEY, NO_KEY, keys)
    differs = (known != NO_KEY) & (offices[first_rows(known, known)] != offices)
    return np.isin(keys, keys[differs])


def _within_branch(keys: Integers, offices: Integers, shared: Flags) -> Integers:
    """Key numbers in which each `shared` one is another key at each branch."""
    pairs = np.column_stack((keys, np.where(shared, offices, NO_KEY)))
    return np.where(
        keys == NO_KEY, NO_KEY, np.unique(pairs, axis=0, return_inverse=True)[1].ravel()
    )


def _shared_remark(rows: int, key: str) -> Message:
    return msg(
        "Loans left with no outcome, since another branch has the same “{key}”: {rows}. Use a "
        "file of results with a column for the branch.",
        key=key,
        rows=rows,
    )


def _once_each(outcomes: Integers, numbers: Integers) -> None:
    """An application that was recorded twice is one loan, and its last row has the outcome."""
    rows = np.flatnonzero(outcomes >= Outcome.BAD)[::-1]
    keys = numbers[rows]
    outcomes[rows[first_rows(keys, keys) != np.arange(len(rows))]] = Outcome.NO_HISTORY


def _history_rule(
    published: Published, data: Dataset, history: Dataset, plan: MonitorPlan
) -> HistoryRule:
    """The model's own rule, or else a proposed one, with the columns that these loans have."""
    keyed, rule = without_false_keys(published, data), published.history_rule
    if rule is None:
        good = min(BadDefinition.good_up_to, plan.bad_from - 1)
        definition = BadDefinition(plan.bad_from, good, plan.window or BadDefinition.window)
        rule = replace(proposed_rule(history, keyed, None), definition=definition)
    if (loan := rule.layout.loan) is None:
        return rule
    key = plan.key or rule.layout.key
    if not data.find(key or ""):
        key, _ = likely_key(keyed, history.select([loan])) or (key, None)
    disbursed = rule.disbursed and (
        rule.disbursed if data.find(rule.disbursed) else plan.date_column
    )
    return replace(rule, layout=replace(rule.layout, key=key), disbursed=disbursed)


def _history_remark(history: Source, rule: HistoryRule) -> Message:
    return msg(
        "Outcomes come from {columns} in “{file}”, matched by “{key}”. A loan is bad from {days} "
        "days late within {window} months.",
        columns=quoted(rule.layout.columns),
        file=history.name,
        key=rule.layout.key,
        days=rule.definition.bad_from,
        window=rule.definition.window,
    )


def _outcome_remarks(outcomes: Integers, plan: MonitorPlan) -> list[Message]:
    """Sentences on the loans that have no outcome, and on a missing performance window."""
    young = int(np.count_nonzero(outcomes == Outcome.TOO_YOUNG))
    other = int(np.count_nonzero(outcomes < Outcome.BAD)) - young
    remarks = {
        nmsg(
            "{n} loan has not completed the performance window, so it has no outcome yet.",
            "{n} loans have not completed the performance window, so they have no outcome yet.",
            young,
        ): young,
        nmsg(
            "{n} row is neither good nor bad, and is left out of the outcomes.",
            "{n} rows are neither good nor bad, and are left out of the outcomes.",
            other,
        ): other,
        NO_WINDOW: plan.target and not plan.window and other < len(outcomes),
    }
    return [remark for remark, applies in remarks.items() if applies]


def _mature(plan: MonitorPlan, window: int, data: Dataset) -> Flags:
    granted = data.find(plan.date_column or "")
    if granted is None or granted.kind is not Kind.DATE:
        raise UserError(
            msg("A performance window needs the column with the date of each loan (--date).")
        )
    today = Column("", Kind.DATE, np.full(data.rows, float((plan.as_of - EPOCH).days)))
    age = Derived("age", Operation.MONTHS, (granted.name, today.name))
    old_enough: Flags = derive(Dataset((granted, today)), [age])[age.name].values >= window
    return old_enough
