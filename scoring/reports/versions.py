"""Two versions of a model, side by side."""

from collections.abc import Iterator

from scoring.card.model import ScoringModel
from scoring.card.points import points_range
from scoring.core.messages import Message, Text, cmsg, joined, msg
from scoring.evaluation.swap import PairedAuc, Swap
from scoring.models.fit import SumHead, Variable
from scoring.project.comparing import VersionComparison
from scoring.project.published import DRAFT, Published
from scoring.reports.applicant.words import identity
from scoring.reports.bins import bin_label
from scoring.reports.blocks import Block, Cell, Field, Level, Note, Report, Table
from scoring.reports.terms import BAD_RATE, SHARE

TITLE = msg("Compare versions")
OLD, NEW = cmsg("version", "Old"), cmsg("version", "New")
SWAP_GROUPS = {
    "both": msg("Both approve"),
    "only_old": msg("Only the old one approves"),
    "only_new": msg("Only the new one approves"),
    "neither": msg("Neither approves"),
}


def version_name(published: Published) -> Message:
    """A model's name in a list of versions."""
    said = {"name": published.model.name, "day": published.day, "mark": published.fingerprint[:4]}
    if published.version != DRAFT:
        return msg("Version {version:d} of {name}", version=published.version, **said)
    return msg("Frozen on {day} ({mark})", **said) if published.day else msg("The project’s model")


def comparison_report(found: VersionComparison) -> Report:
    old, new, swap = found.old.model, found.new.model, found.swap
    blocks: list[Block] = [Note(each, Level.INFO) for each in found.remarks]
    if swap and swap.groups:
        blocks.append(_swap_set(swap))
    if swap and swap.grade_moves.size:
        blocks.append(_grade_moves(old, new, swap))
    if old.scale != new.scale:
        blocks.append(
            Note(msg("The scales differ, so a point is not worth the same."), Level.WARNING)
        )
    blocks += (_variables(old, new), *_points(old, new))
    for side, each in ((OLD, found.old), (NEW, found.new)):
        frozen = each.version == DRAFT and each.day
        which = version_name(each) if frozen else identity(each)
        blocks.append(Note(msg("{side}: {model}", side=side, model=which)))
    return Report(TITLE, comparison_sentence(found), tuple(blocks))


def comparison_sentence(found: VersionComparison) -> Message:
    """What the change does to approval and to separation."""
    if (swap := found.swap) is None:
        return msg("With no applicants, only the variables and the points are compared.")
    before, after = swap.approval
    approval = (
        msg("Approval goes from {before:.1%} to {after:.1%}.", before=before, after=after)
        if swap.groups
        else msg("Approval is not compared, since a cut-off is lacking.")
    )
    return joined(approval, _separation(swap.aucs, found.flattered)) if swap.aucs else approval


def _separation(aucs: PairedAuc, flattered: tuple[bool, bool]) -> Message:
    if aucs.gain.value == aucs.gain.margin == 0:
        return msg("Both put the applicants in the same order.")
    said = {"old": aucs.old, "new": aucs.new, "gain": aucs.gain.value, "margin": aucs.gain.margin}
    if not aucs.gain.measurable:
        return msg(
            "Neither separates measurably better: the AUC goes from {old:.3f} to {new:.3f} "
            "({gain:+.3f} ± {margin:.3f}).",
            **said,
        )
    if flattered[aucs.gain.value > 0]:
        return msg(
            "The AUC goes from {old:.3f} to {new:.3f}, which proves nothing: the higher one’s "
            "model may have been fitted to some of these loans.",
            **said,
        )
    if aucs.gain.value > 0:
        return msg(
            "The new one separates better: the AUC goes from {old:.3f} to {new:.3f} "
            "({gain:+.3f} ± {margin:.3f}).",
            **said,
        )
    return msg(
        "The new one separates worse: the AUC goes from {old:.3f} to {new:.3f} "
        "({gain:+.3f} ± {margin:.3f}).",
        **said,
    )


def _swap_set(swap: Swap) -> Table:
    fields = (Field(msg("Decision")), Field(msg("Applicants")), SHARE, BAD_RATE)
    rows: list[list[Cell]] = [
        [SWAP_GROUPS[name], each.rows, each.share, each.bad_rate]
        for name, each in swap.groups.items()
    ]
    shown = 4 if swap.aucs else 3
    caption = msg("A review is not an approval.")
    return Table(
        msg("Who changes sides"), fields[:shown], [e[:shown] for e in rows], caption=caption
    )


def _grade_moves(old: ScoringModel, new: ScoringModel, swap: Swap) -> Table:
    fields = (Field(msg("Old grade")), *(Field(grade.name) for grade in new.policy.grades))
    lines = zip(old.policy.grades, swap.grade_moves.tolist(), strict=True)
    caption = msg("Each column is a grade of the new model.")
    return Table(
        msg("Moves between grades"), fields, [[g.name, *n] for g, n in lines], caption=caption
    )


def _pairs(
    old: ScoringModel, new: ScoringModel
) -> Iterator[tuple[str, Variable | None, Variable | None]]:
    before, after = ({each.name: each for each in model.variables} for model in (old, new))
    return ((name, before.get(name), after.get(name)) for name in after | before)


def _variables(old: ScoringModel, new: ScoringModel) -> Table:
    cards = isinstance(old.head, SumHead), isinstance(new.head, SumHead)

    def change(before: Variable | None, after: Variable | None) -> Message:
        if not (before and after):
            return cmsg("variable", "Added") if after else cmsg("variable", "Dropped")
        if before.bins != after.bins:
            return msg("Other bins")
        if not all(cards):
            return msg("The same bins")
        one, other = (
            (each.encodings[0].values, each.encodings[0].curve) for each in (before, after)
        )
        return msg("The same points") if one == other else msg("Other points")

    def spread(variable: Variable | None, card: bool) -> float | None:
        low, high = points_range(variable) if variable and card else (0, None)
        return None if high is None else high - low

    explanation = msg("Its most points less its fewest.")
    fields = (
        Field(msg("Variable")),
        Field(msg("Change")),
        Field(msg("Old range of points"), ".0f", explanation),
        Field(msg("New range of points"), ".0f", explanation),
    )
    rows: list[list[Cell]] = [
        [name, change(before, after), spread(before, cards[0]), spread(after, cards[1])]
        for name, before, after in _pairs(old, new)
    ]
    return Table(msg("Variables"), fields, rows)


def _points(old: ScoringModel, new: ScoringModel) -> Iterator[Table]:
    """The lines of two scorecards that differ. A network has no points."""
    if not (isinstance(old.head, SumHead) and isinstance(new.head, SumHead)):
        return
    rows: list[list[Cell]] = [[msg("Base points"), "", old.head.intercept, new.head.intercept]]
    for name, before, after in _pairs(old, new):
        lines: list[list[Cell]] = [[name, words, None, points] for words, points in _lines(after)]
        for words, points in _lines(before):
            if (same := next((each for each in lines if each[1] == words), None)) is None:
                lines.append([name, words, points, None])
            else:
                same[2] = points
        rows += lines
    fields = Field(msg("Variable")), Field(msg("Bin")), Field(OLD, ".0f"), Field(NEW, ".0f")
    caption = msg("A variable whose points follow a curve is not listed.")
    curved = any(each.encodings[0].curve for each in (*old.variables, *new.variables))
    if rows := [each for each in rows if each[2] != each[3]]:
        yield Table(
            msg("Points that differ"),
            fields,
            rows,
            grouped=True,
            caption=caption if curved else None,
        )


def _lines(variable: Variable | None) -> list[tuple[Text, float]]:
    if variable is None or variable.encodings[0].curve:
        return []
    return [(bin_label(variable.bins, at), v) for at, v in enumerate(variable.encodings[0].values)]
