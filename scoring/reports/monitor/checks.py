"""The four questions behind a verdict."""

from scoring.core.messages import Message, Text, cmsg, msg
from scoring.core.stability import LARGE
from scoring.evaluation.monitor.verdict import upset_variables
from scoring.project.monitor import Monitoring
from scoring.reports.blocks import Cell, Field, Table
from scoring.reports.charts import Tone

ANSWERS = {
    True: cmsg("check", "Yes"),
    False: cmsg("check", "No"),
    None: cmsg("check", "Not judged"),
}


def checks_table(found: Monitoring) -> Table:
    drift, tested = found.drift, found.backtest
    upset = upset_variables(found.published.model.scale, drift)
    limit = max(LARGE, drift.shift.noise)
    checks: list[tuple[Message, bool | None, Text]] = [
        (
            msg("Are the scores close enough to before?"),
            not drift.shift.exceeds(LARGE),
            msg("PSI {psi:.3f}; the limit is {limit:.3f}", psi=drift.shift.psi, limit=limit),
        ),
        (
            msg("Are the variables close enough to before?"),
            not upset,
            msg(
                "{moved} of {total} have moved far enough to upset the scores",
                moved=len(upset),
                total=len(drift.variables),
            ),
        ),
        (msg("Does it still separate goods from bads?"), None, ""),
        (msg("Are there as many bads as it expects?"), None, ""),
    ]
    if tested and tested.can_judge_ranking:
        evidence = msg(
            "AUC {auc:.3f}; the limit is {limit:.3f}",
            auc=tested.performance.auc,
            limit=tested.lowest_auc,
        )
        checks[2] = checks[2][0], not tested.ranks_worse, evidence
    if tested and tested.can_judge_level:
        evidence = msg(
            "{bads} against {expected:.0f}; p-value {p:p}",
            bads=tested.performance.bads,
            expected=tested.expected_bads,
            p=tested.p_value,
        )
        checks[3] = checks[3][0], not tested.level_is_off, evidence
    rows: list[list[Cell]] = [[question, ANSWERS[holds], why] for question, holds, why in checks]
    tones = {
        (row, 1): Tone.GOOD if holds else Tone.BAD
        for row, (_, holds, _) in enumerate(checks)
        if holds is not None
    }
    fields = Field(msg("Question")), Field(msg("Answer")), Field(msg("Evidence"))
    return Table(msg("What the verdict rests on"), fields, rows, tones=tones)
