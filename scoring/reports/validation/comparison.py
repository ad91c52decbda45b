"""Candidates side by side, and a model against a score that the lender already has."""

from scoring.card.model import used_columns
from scoring.core.errors import UserError
from scoring.core.messages import Message, Text, joined, msg, nmsg, plain_codes
from scoring.evaluation.comparison import BenchmarkComparison
from scoring.evaluation.discrimination import Estimate
from scoring.models.plan import ModelKind
from scoring.population.sample import SampleKind
from scoring.project.stages import Incomplete
from scoring.project.validation.model_validation import ModelComparison, ModelValidation
from scoring.reports import terms
from scoring.reports.blocks import Block, Cell, Field, Level, Note, Table
from scoring.reports.charts import Axis, Chart, Points
from scoring.reports.models.names import candidate_title
from scoring.reports.terms import SAMPLE_NAMES, WHERE, quoted, titled
from scoring.reports.validation.curves import roc_chart

SLIGHT = 0.005
"""A gain in AUC that a large sample can measure, but that changes hardly any decision."""
MODEL = Field(msg("Model"))
DIFFERENCE = (
    Field(
        msg("Difference in AUC"),
        "+.3f",
        msg("Measured on the same loans, with DeLong's paired test."),
    ),
    terms.MARGIN,
    terms.P_VALUE,
    Field(msg("Result")),
)


def verdict(candidates: ModelComparison) -> Message:
    """Which of several candidates to prefer, and why."""
    kind = candidates.compared_on
    if kind is SampleKind.TRAINING:
        return msg(
            "The models cannot be compared on the loans that they learnt from: that needs a "
            "hold-out sample, or cross-validation of each."
        )
    choice = candidates.preferred
    if (short := candidates.unbeaten_short_card) and short is not choice:
        return msg(
            "No other model is measurably better than “{choice}”, which is a short card.",
            choice=_title(short),
        )
    place = candidates.ready.index(choice)
    simpler, harder = candidates.ready[:place], candidates.ready[place + 1 :]
    used = next((each for each in candidates.ready if each.chosen), choice)
    lead = None if used is choice else choice.gain_over(used, kind)
    beats_used = lead is not None and lead.measurable and lead.value > 0
    if not simpler and not beats_used:
        kinds = {each.candidate.kind for each in harder}
        if len(harder) == 1 and kinds == {ModelKind.NETWORK} != {choice.candidate.kind}:
            return msg("The network is not measurably better, so prefer the scorecard.")
        return nmsg(
            "{others} is not measurably better, so prefer the simpler “{choice}”.",
            "{others} are not measurably better, so prefer the simpler “{choice}”.",
            len(harder),
            others=quoted(map(_title, harder)),
            choice=_title(choice),
        )
    runner_up = used if beats_used else max(simpler, key=lambda each: each.figures[kind].auc)
    gain = choice.gain_over(runner_up, kind)
    facts = {"choice": _title(choice), "rival": _title(runner_up), "gain": gain.value}
    if gain.value < SLIGHT and runner_up in simpler:
        return msg(
            "“{choice}” is measurably but only slightly better than “{rival}” (AUC {gain:+.3f}), "
            "which is simpler to explain.",
            **facts,
        )
    return msg(
        "“{choice}” is measurably better than “{rival}” (AUC {gain:+.3f}), so prefer it.", **facts
    )


def comparison_blocks(candidates: ModelComparison, wanted: SampleKind) -> tuple[Block, ...]:
    """The curves, figures and paired tests of the candidates, on a sample that all have."""
    kind = wanted if wanted in candidates.shared_samples else candidates.compared_on
    named = [(_title(each), each.figures[kind]) for each in candidates.ready]
    charts = roc_chart(titled(msg("ROC curve"), kind), named), _intervals(candidates)
    return *charts, _side_by_side(candidates), *_paired_tests(candidates)


def absent_notes(candidates: ModelComparison) -> list[Note]:
    """Notes on the candidates that are untrained, or could not be fitted."""
    waiting = [each for each, error in candidates.absent if isinstance(error, Incomplete)]
    notes = [
        Note(
            joined(msg("“{name}” could not be fitted.", name=candidate_title(each)), error.message),
            Level.WARNING,
        )
        for each, error in candidates.absent
        if each not in waiting
    ]
    if waiting:
        names = quoted(map(candidate_title, waiting))
        notes.append(
            Note(msg("Not trained, and so not compared: {names}.", names=names), Level.INFO)
        )
    return notes


def benchmark_blocks(validation: ModelValidation, kind: SampleKind) -> tuple[Block, ...]:
    """The verdict, ROC curves and figures of a model against an existing score."""
    column = validation.recipe.validation.benchmark
    try:
        found = validation.benchmark_comparison(column, kind)
    except UserError as error:
        return (Note(error.message, Level.WARNING),)
    named = [(_title(validation), found.model), (column, found.outside)]
    table = Table(
        titled(msg("The model and the existing score"), kind),
        (Field(msg("Score")), terms.LOANS, terms.BADS, *terms.SEPARATION),
        [(name, each.rows, each.bads, *terms.separation(each)) for name, each in named],
        caption=_how_read(validation, found),
    )
    said = Note(benchmark_verdict(found, kind))
    return said, roc_chart(titled(msg("ROC curve"), kind), named), table


def benchmark_verdict(found: BenchmarkComparison, kind: SampleKind) -> Message:
    """The sentence on whether the model beats an existing score."""
    gain = found.gain
    facts = {"name": found.reading.name, "where": WHERE[kind]}
    if not gain.measurable:
        said = msg("The model is not measurably better or worse than “{name}” {where}.", **facts)
    elif gain.value > 0:
        said = msg("The model is measurably better than “{name}” {where}.", **facts)
    else:
        said = msg("The model is measurably worse than “{name}” {where}.", **facts)
    test = msg(
        "The difference in AUC is {gain:+.3f} ± {margin:.3f} (p-value {p:p}).",
        gain=gain.value,
        margin=gain.margin,
        p=gain.p_value,
    )
    unfair = [msg("These are the loans that the model learnt from, which favours it.")]
    return joined(said, test, *unfair * (kind is SampleKind.TRAINING))


def _how_read(validation: ModelValidation, found: BenchmarkComparison) -> Message:
    reading = found.reading
    if reading.ranks is not None:
        said = [msg("Its grades are ordered by their bad rates in training.")]
    elif reading.reversed:
        said = [msg("A higher number is read as a worse client, as the training sample shows.")]
    else:
        said = [msg("A higher number is read as a better client, as the training sample shows.")]
    if found.left_out:
        said.append(
            nmsg(
                "{n} loan without that score is left out of both rows.",
                "{n} loans without that score are left out of both rows.",
                found.left_out,
            )
        )
    if reading.codes:
        said.append(msg("Read as no score: {codes}.", codes=plain_codes(reading.codes)))
    if any(each.name == reading.name for each in validation.model.inputs):
        said.append(
            msg("The model itself uses this score, so the difference is what the rest adds.")
        )
    return joined(*said)


def _title(validation: ModelValidation) -> Text:
    return candidate_title(validation.candidate)


def _side_by_side(candidates: ModelComparison) -> Table:
    rows: list[tuple[Cell, ...]] = []
    strong = set()
    for kind in sorted(SampleKind, key=lambda each: each is not candidates.compared_on):
        for validation in (each for each in candidates.ready if kind in each.figures):
            figures = validation.figures[kind]
            if kind is candidates.compared_on and validation.chosen:
                strong.add(len(rows))
            count = len(used_columns(validation.model.variables))
            rows.append(
                (
                    SAMPLE_NAMES[kind],
                    _title(validation),
                    count,
                    *terms.separation(figures),
                    figures.brier,
                )
            )
    return Table(
        msg("The candidates side by side"),
        (terms.SAMPLE, MODEL, Field(msg("Variables")), *terms.SEPARATION, terms.BRIER),
        rows,
        frozenset(strong),
        caption=msg("The chosen model is in bold, on the sample that decides the comparison."),
    )


def _paired_tests(candidates: ModelComparison) -> list[Table]:
    choice = candidates.preferred
    rows = [
        (SAMPLE_NAMES[kind], _title(each), *_difference(each.gain_over(choice, kind)))
        for kind in candidates.shared_samples[1:]
        for each in candidates.ready
        if each is not choice and each.figures[kind].counts.has_both
    ]
    title = msg("Paired tests against “{name}”", name=_title(choice))
    return [Table(title, (terms.SAMPLE, MODEL, *DIFFERENCE), rows)] if rows else []


def _difference(gain: Estimate) -> tuple[Cell, ...]:
    said = msg("Better") if gain.value > 0 else msg("Worse")
    result = said if gain.measurable else msg("No measurable difference")
    return gain.value, gain.margin, gain.p_value, result


def _intervals(candidates: ModelComparison) -> Chart:
    kinds = [kind for kind in SampleKind if any(kind in each.figures for each in candidates.ready)]
    series = []
    for position, validation in enumerate(candidates.ready):
        offset = 0.6 * (position + 0.5) / len(candidates.ready) - 0.3
        found = {kinds.index(kind) + offset: each for kind, each in validation.figures.items()}
        low, high = zip(*(each.auc_interval for each in found.values()), strict=True)
        series.append(
            Points(_title(validation), [f.auc for f in found.values()], list(found), low, high)
        )
    return Chart(
        msg("AUC with its 95% interval"),
        Axis(terms.AUC.title, ".2f"),
        Axis("", categories=tuple(SAMPLE_NAMES[kind] for kind in kinds)),
        tuple(series),
        caption=msg("Intervals may overlap and the paired test still find a difference."),
    )
