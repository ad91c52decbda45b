"""The monitoring report, which ends in keep, recalibrate or rebuild."""

from collections.abc import Iterator

import numpy as np

from scoring.core.messages import ColumnName, Message, joined, msg, nmsg
from scoring.evaluation.monitor.like_with_like import Holding
from scoring.evaluation.monitor.limits import LARGE_PSI, NOTABLE_SHARE, NOTICEABLE_PSI
from scoring.evaluation.monitor.verdict import VerdictReason, shifted_variables
from scoring.project.monitor import Monitoring
from scoring.project.monitor.outcomes import NO_WINDOW
from scoring.reports.applicant.words import identity
from scoring.reports.blocks import Block, Figure, KeyFigures, Level, Note, Report
from scoring.reports.charts import Tone
from scoring.reports.monitor.breakdowns import approval_field, breakdown_sections
from scoring.reports.monitor.checks import ANSWERS, checks_table
from scoring.reports.monitor.outcomes import outcomes_section
from scoring.reports.monitor.stability import PSI, stability_section
from scoring.reports.terms import AUC, figure, quoted_columns
from scoring.reports.validation.stability import NOISE

VERDICTS = {"keep": msg("Keep"), "recalibrate": msg("Recalibrate"), "rebuild": msg("Rebuild")}
HOLDINGS = {Holding.GRANTED: msg("Granted loans alone"), Holding.APPLICANTS: msg("All applicants")}
FEW_APPLICANTS = msg(
    "With so few applicants even a large shift could be chance, so this check says little. "
    "Put several months together."
)


def monitor_report(monitoring: Monitoring) -> Report:
    """The monitoring report of one check."""
    sections = (
        stability_section(monitoring),
        outcomes_section(monitoring),
        *breakdown_sections(monitoring),
    )
    watched = [*recalibration_cautions(monitoring), *_to_watch(monitoring)]
    blocks: tuple[Block, ...] = (
        _figures(monitoring),
        *(Note(text, Level.WARNING) for text in watched),
        checks_table(monitoring),
        *(Note(text, Level.INFO) for text in _scope(monitoring)),
        *(Note(text, Level.INFO) for text in monitoring.remarks if text not in watched),
        Note(
            joined(
                msg("Checked on {files}.", files=monitoring.files), identity(monitoring.published)
            )
        ),
        *(section for section in sections if section),
    )
    return Report(msg("Monitoring report"), verdict_sentence(monitoring), blocks)


def verdict_sentence(monitoring: Monitoring) -> Message:
    """The monitor's verdict and its reason, in a sentence."""
    drift, backtest = monitoring.drift, monitoring.backtest
    if monitoring.hangs_on_holding:
        return {
            Holding.GRANTED: msg(
                "No verdict yet: say whom this file holds. Among granted loans alone (--granted), "
                "the missing declines explain its shift. Among all applicants (--applicants), "
                "nothing does."
            ),
            Holding.APPLICANTS: msg(
                "No verdict yet: say whom this file holds. Among all applicants (--applicants), "
                "the declined explain its shift. Among granted loans alone (--granted), "
                "nothing does."
            ),
        }[monitoring.excused_as or Holding.GRANTED]
    match monitoring.reason:
        case VerdictReason.RANKS_WORSE if backtest:
            return msg(
                "Rebuild: the model no longer tells goods from bads as it did. Its AUC is "
                "{auc:.3f} where {expected:.3f} was expected.",
                auc=backtest.performance.auc,
                expected=backtest.expected_auc,
            )
        case VerdictReason.SCORES_MOVED:
            return msg(
                "Rebuild: these applicants differ too much from those that the model was built "
                "on. The PSI of the score is {psi:.2f}.",
                psi=drift.psi.value,
            )
        case VerdictReason.VARIABLES_MOVED:
            shifted = shifted_variables(monitoring.published.model.scale, drift)
            return nmsg(
                "Rebuild: {names} has changed enough to move the scores.",
                "Rebuild: {names} have changed enough to move the scores.",
                len(shifted),
                names=quoted_columns(each.name for each in shifted),
            )
        case VerdictReason.LEVEL_IS_OFF if backtest:
            return msg(
                "Recalibrate: {bads} loans went bad where the model expected {expected:.0f}, "
                "and nothing else calls for a new model.",
                bads=backtest.performance.bads,
                expected=backtest.expected_bads,
            )
    if backtest and backtest.can_judge_ranking:
        return msg("Keep: neither the applicants nor the outcomes call for a change.")
    return msg("Keep, on stability alone: the applicants have not changed enough for a new model.")


def _figures(monitoring: Monitoring) -> KeyFigures:
    drift, backtest = monitoring.drift, monitoring.backtest
    verdict = msg("Only a change that is both large and beyond chance counts against the model.")
    said = VERDICTS[monitoring.verdict] if monitoring.verdict else ANSWERS[None]
    tone = Tone.GOOD if monitoring.verdict == "keep" else Tone.BAD
    figures = [
        Figure(msg("Verdict"), said, "", verdict, tone if said else None),
        Figure(msg("Applicants"), drift.rows, "", msg("The rows that have a score.")),
        Figure(msg("Score PSI"), drift.psi.value, ".3f", PSI),
    ]
    if monitoring.recorded and (approval := approval_field(monitoring)):
        figures.append(figure(approval, monitoring.approved))
    if backtest:
        bads = msg("The loans that went bad, and how many the model expected.")
        against = msg(
            "{bads}/{expected:.0f}",
            bads=backtest.performance.bads,
            expected=backtest.expected_bads,
        )
        figures.append(figure(AUC, backtest.performance.auc))
        figures.append(Figure(msg("Bads / expected"), against, "", bads))
    else:
        figures.append(figure(NOISE, drift.psi.noise))
    return KeyFigures(tuple(figures))


def _like_with_like(monitoring: Monitoring) -> Iterator[Message]:
    drift, scale = monitoring.drift, monitoring.published.model.scale
    if not (part := drift.part).first:
        return
    why = (
        msg("This file holds granted loans, which lack the low scores.")
        if monitoring.holds is Holding.GRANTED
        else msg("This file holds all applicants, and the model was built on granted loans.")
    )
    compared = msg(
        "So stability is judged on scores from {score:.0f} up: {now:.0%} of this file, and "
        "{then:.0%} of development.",
        score=float(scale.score(np.array(part.baseline.edges))[part.first - 1]),
        now=int(drift.counts.sum()) / drift.rows,
        then=part.share,
    )
    least = msg("This model keeps less detail, so each variable’s PSI is the least it can be.")
    yield joined(why, compared, *([] if part.by_tenths else [least]))


def _scope(monitoring: Monitoring) -> Iterator[Message]:
    yield from _like_with_like(monitoring)
    if monitoring.backtest is None:
        yield msg(
            "There are no outcomes, so the verdict covers stability alone. To learn whether the "
            "model still predicts, add loans that have completed the performance window."
        )
    elif not monitoring.backtest.can_judge_ranking:
        yield msg("There are too few good or bad loans to judge how well the model separates them.")
    moved = monitoring.reason in (VerdictReason.SCORES_MOVED, VerdictReason.VARIABLES_MOVED)
    if moved and monitoring.verdict:
        yield msg(
            "Before you rebuild, check that the columns that moved are still recorded in the same "
            "way and in the same units, and that the file is not of one kind of client alone."
        )
    if monitoring.verdict == "rebuild":
        yield msg("To rebuild, press “Refresh data” on the Data page of the model’s project.")
    if monitoring.correction:
        moves = msg(
            "Recalibrating moves every total by {points:+.0f} points, in a new version. The order "
            "of the applicants, the cut-offs and the grades stay as they are.",
            points=monitoring.correction,
        )
        yield joined(moves, *recalibration_remarks(monitoring))


def recalibration_cautions(monitoring: Monitoring) -> list[Message]:
    """Loans that are merely young would have the model approve more than it should."""
    return [NO_WINDOW] if monitoring.correction > 0 and NO_WINDOW in monitoring.remarks else []


def recalibration_remarks(monitoring: Monitoring) -> Iterator[Message]:
    """What recalibrating would do to approval."""
    if monitoring.recalibration.groups:
        before, after = monitoring.recalibration.approval
        yield msg(
            "Of the rows of “{file}”, the model approves {before:.1%}, and would approve "
            "{after:.1%} once recalibrated.",
            file=monitoring.files[0],
            before=before,
            after=after,
        )
    if monitoring.recalibration.groups and monitoring.holds is Holding.GRANTED:
        yield msg(
            "They are granted loans alone. For the approval rate itself, give all applicants."
        )


def _to_watch(monitoring: Monitoring) -> Iterator[Message]:
    drift = monitoring.drift
    if (overrides := monitoring.overrides) and overrides.worse:
        yield msg(
            "Overrides do worse: {rate:.0%} of {loans} went bad, against {others:.0%} of the "
            "other loans.",
            rate=overrides.bad_rate,
            loans=overrides.loans,
            others=overrides.others_bad_rate,
        )
    if drift.psi.noise > LARGE_PSI:
        yield FEW_APPLICANTS
    if drift.psi.exceeds(NOTICEABLE_PSI):
        yield msg(
            "The scores have shifted, and their mean has moved by {points:+.0f} points.",
            points=drift.points,
        )
    for new in drift.new_categories[:1]:
        if new.shared and new.rows >= NOTABLE_SHARE * drift.rows:
            yield msg(
                "“{column}” has a new category, “{category}”, with {share:.1%} of the applicants.",
                column=ColumnName(new.column),
                category=new.category,
                share=new.rows / drift.rows,
            )
    if moved := [each.name for each in drift.variables if each.psi.exceeds(NOTICEABLE_PSI)]:
        yield nmsg(
            "{names} has shifted.",
            "{names} have shifted.",
            len(moved),
            names=quoted_columns(moved),
        )
