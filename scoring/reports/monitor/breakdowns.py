"""Applicants and outcomes by month, branch and override."""

from collections.abc import Iterator
from datetime import date

from scoring.card.policy import Decision
from scoring.core.messages import Message, cmsg, joined, msg, nmsg
from scoring.evaluation.discrimination import SIGNIFICANCE
from scoring.evaluation.monitor.breakdowns import Breakdown, BreakdownRow
from scoring.evaluation.monitor.limits import NOTICEABLE_PSI
from scoring.project.monitor import BreakdownBy, Monitoring
from scoring.reports.blocks import Block, Cell, Field, Report, Table
from scoring.reports.charts import Axis, Chart, Line, Tone
from scoring.reports.monitor.outcomes import level_assessment
from scoring.reports.monitor.stability import PSI, psi_assessment
from scoring.reports.terms import (
    APPROVAL,
    BAD_RATE,
    DECISIONS,
    LOANS,
    P_VALUE,
    PREDICTED,
)
from scoring.reports.validation.stability import NOISE

HEADINGS = {
    BreakdownBy.MONTH: msg("Month"),
    BreakdownBy.BRANCH: msg("Branch"),
    BreakdownBy.OVERRIDE: msg("Override"),
    BreakdownBy.DECISION: msg("The model says"),
}
APPLICANTS_BY = {
    BreakdownBy.MONTH: msg("Applicants by month"),
    BreakdownBy.BRANCH: msg("Applicants by branch"),
    BreakdownBy.OVERRIDE: msg("Applicants by override"),
}
OUTCOMES_BY = {
    BreakdownBy.MONTH: msg("Outcomes by month"),
    BreakdownBy.BRANCH: msg("Outcomes by branch"),
    BreakdownBy.OVERRIDE: msg("Outcomes by override"),
    BreakdownBy.DECISION: msg("Outcomes by the model's decision"),
}


def breakdown_sections(monitoring: Monitoring) -> Iterator[Report]:
    """The sections by month, branch and override that have something to show."""
    sections = (
        (msg("By month"), (BreakdownBy.MONTH,)),
        (msg("By branch"), (BreakdownBy.BRANCH,)),
        (msg("By override"), (BreakdownBy.OVERRIDE, BreakdownBy.DECISION)),
    )
    for title, kinds in sections:
        if blocks := tuple(block for by in kinds for block in _blocks(monitoring, by)):
            yield Report(title, None, blocks)


def _blocks(monitoring: Monitoring, by: BreakdownBy) -> Iterator[Block]:
    if applicants := monitoring.applicant_breakdowns.get(by):
        if by is BreakdownBy.MONTH and len(applicants.groups) > 2:
            yield _trend(applicants)
        yield _applicants(by, applicants, approval_field(monitoring))
    if outcomes := monitoring.outcome_breakdowns.get(by):
        yield _outcomes(by, outcomes)


def approval_field(monitoring: Monitoring) -> Field | None:
    """The approval rate's title, which says whether it is what was decided."""
    if monitoring.recorded:
        return Field(
            msg("Approved"), ".1%", msg("The share recorded as approved, overrides included.")
        )
    scored = msg("The file has no decisions, so this is the share that the model approves.")
    return Field(msg("The model approves"), ".1%", scored) if monitoring.approved >= 0 else None


def _name(by: BreakdownBy, group: BreakdownRow) -> Message | str | date:
    if by is BreakdownBy.OVERRIDE and group.key in ("0", "1"):
        return msg("Yes") if group.key == "1" else msg("No")
    if isinstance(group.key, Decision):
        return DECISIONS[group.key]
    return cmsg("bin", "(blank)") if group.key is None else group.key


def _applicants(by: BreakdownBy, breakdown: Breakdown, approval: Field | None) -> Table:
    fields = [
        Field(HEADINGS[by], "month"),
        Field(msg("Applicants")),
        Field(msg("Mean score"), ".0f"),
        approval or APPROVAL,
        Field("PSI", ".3f", PSI),
        NOISE,
        Field(msg("Assessment")),
    ]
    rows: list[list[Cell]] = [
        [
            _name(by, g),
            g.rows,
            g.mean_score,
            g.approved,
            g.psi.value,
            g.psi.noise,
            psi_assessment(g.psi),
        ]
        for g in breakdown.groups
    ]
    shifted = (
        row for row, group in enumerate(breakdown.groups) if group.psi.exceeds(NOTICEABLE_PSI)
    )
    # A branch that differs from the whole has not shifted: it may always have differed.
    kept = [
        at
        for at in range(7 if by is BreakdownBy.MONTH else 6)
        if approval or fields[at] != APPROVAL
    ]
    return Table(
        APPLICANTS_BY[by],
        tuple(fields[at] for at in kept),
        [[line[at] for at in kept] for line in rows],
        tones={(row, len(kept) - 1): Tone.BAD for row in shifted if by is BreakdownBy.MONTH},
        caption=joined(
            msg("Each PSI sets the group against all branches and months of development."),
            *_left_out(breakdown),
        ),
    )


def _outcomes(by: BreakdownBy, breakdown: Breakdown) -> Table:
    fields = (
        Field(HEADINGS[by], "month"),
        LOANS,
        Field(msg("Mean score"), ".0f"),
        PREDICTED,
        BAD_RATE,
        P_VALUE,
        Field(msg("Assessment")),
    )
    rows: list[list[Cell]] = []
    tones = {}
    for group in breakdown.groups:
        rates = group.expected_bad_rate, group.bad_rate
        if group.p_value < SIGNIFICANCE and group.bad_rate > group.expected_bad_rate:
            tones[len(rows), 6] = Tone.BAD
        verdict = level_assessment(group.bad_rate, group.expected_bad_rate, group.p_value)
        if group.worse_than_others and by in (BreakdownBy.OVERRIDE, BreakdownBy.DECISION):
            # That the model foresaw an override's risk makes it no better a loan.
            verdict = msg("Worse than the other loans")
            tones[len(rows), 6] = Tone.BAD
        rows.append(
            [_name(by, group), group.rows, group.mean_score, *rates, group.p_value, verdict]
        )
    return Table(OUTCOMES_BY[by], fields, rows, tones=tones, caption=_caption(by, breakdown))


def _caption(by: BreakdownBy, breakdown: Breakdown) -> Message | None:
    sentences = []
    if by is BreakdownBy.DECISION:
        sentences.append(
            msg("A loan that was granted although the model declines it is an override.")
        )
    if len(breakdown.groups) >= 10:
        sentences.append(msg("By chance alone, up to one line in twenty will stand out."))
    sentences += _left_out(breakdown)
    return joined(*sentences) if sentences else None


def _left_out(breakdown: Breakdown) -> list[Message]:
    remark = nmsg(
        "The smallest group is not shown.",
        "The {n} smallest groups are not shown.",
        breakdown.left_out,
    )
    return [remark] if breakdown.left_out else []


def _trend(breakdown: Breakdown) -> Chart:
    dated = [group for group in breakdown.groups if group.key is not None]
    months = tuple(Message("{month:month}", {"month": group.key}) for group in dated)
    places = range(len(dated))
    indices = [group.psi.value for group in dated]
    limits = [max(NOTICEABLE_PSI, group.psi.noise) for group in dated]
    return Chart(
        msg("The PSI of the score, month by month"),
        Axis(msg("Month"), categories=months),
        Axis("PSI", ".2f", limits=(0, 1.1 * max(limits + indices, default=NOTICEABLE_PSI))),
        (
            Line("PSI", places, indices, Tone.GOOD, dots=True),
            Line(msg("Where some shift begins"), places, limits, Tone.BAD, dashed=True),
        ),
        wide=True,
    )
