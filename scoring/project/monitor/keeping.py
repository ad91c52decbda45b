"""A check's ties to the lender's records: the decisions it takes, and the summary it leaves."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np

from scoring.card.policy import Decision
from scoring.core.errors import UserError
from scoring.core.messages import joined, msg
from scoring.data.dataset import FEWEST_TO_NAME
from scoring.data.source import Source
from scoring.project.applicant_files import ApplicantFiles
from scoring.project.decision_log import published_as
from scoring.project.decisions.table import recorded_decisions
from scoring.project.monitor import BreakdownBy, Monitoring
from scoring.project.monitor_runs import MonitorRun, keep_run
from scoring.project.network.lender import load_lender
from scoring.project.publish import as_version
from scoring.project.published import DRAFT, Published


def recorded_applicants(published: Published, name: str) -> ApplicantFiles:
    """The decisions that were recorded with this very model, here and at the branches."""
    if not (table := recorded_decisions(published)).rows:
        none = msg("No decision has been recorded with this version of the model.")
        earlier = msg(
            "To check an earlier version, open its published file. With a shared folder, every "
            "version is there, under “models”."
        )
        raise UserError(joined(none, earlier))
    return ApplicantFiles(Source(name, table))


def kept(found: Monitoring) -> Monitoring:
    """Keep a check of a published model, unless it is in doubt. A failure becomes a remark."""
    published, drift = as_published(found.published), found.drift
    in_doubt = found.hangs_on_holding or any(found.questions)
    if published.version == DRAFT or in_doubt or drift.rows < FEWEST_TO_NAME:
        return found
    by_month = found.applicant_breakdowns.get(BreakdownBy.MONTH)
    months = [g.key for g in (by_month.groups if by_month else ()) if isinstance(g.key, date)]
    tested = found.backtest if found.backtest and found.backtest.can_judge_level else None
    decisions = found.scores.decision
    try:
        keep_run(
            MonitorRun(
                published.model.name,
                published.version,
                published.fingerprint,
                load_lender().branch,
                max(months, default=date.today()).replace(day=1),
                found.reason.verdict,
                drift.rows,
                drift.psi.value,
                found.approved if found.recorded else None,
                float(np.mean(decisions == Decision.APPROVE)) if decisions.any() else None,
                tested.performance.auc if tested and tested.can_judge_ranking else None,
                tested.performance.bad_rate if tested else None,
                tested.performance.predicted_bad_rate if tested else None,
            )
        )
    except UserError as error:
        why = joined(msg("This check could not be kept."), error.message)
        return replace(found, remarks=(*found.remarks, why))
    return found


def as_published(model: Published) -> Published:
    """Head office often checks from the project, whose model may be just the one it published."""
    with suppress(UserError):
        if model.version == DRAFT and (found := published_as(model.fingerprint)):
            return as_version(model, *found)
    return model
