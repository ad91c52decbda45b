"""Who goes to review for an absent or doubtful answer, and for which input."""

from scoring.card.answers import AnswerStatus
from scoring.card.policy import Cutoff
from scoring.core.messages import ColumnName, Message, joined, msg
from scoring.project.cutoff import CutoffAnalysis
from scoring.reports import terms
from scoring.reports.applicant.words import scope_sentence
from scoring.reports.blocks import Block, Cell, Field, Note, Report, Table
from scoring.reports.terms import titled

TITLE = msg("Doubtful answers")
PROBLEMS = {
    AnswerStatus.NOT_STATED: msg("Left blank"),
    AnswerStatus.NOT_LISTED: msg("Not on the list"),
    AnswerStatus.BLANK: msg("Required, and left blank"),
    AnswerStatus.UNREADABLE: msg("Text in place of a value"),
    AnswerStatus.NEW_VALUE: msg("Unknown value"),
    AnswerStatus.OUT_OF_RANGE: msg("Out of range"),
    AnswerStatus.OUT_OF_SCOPE: msg("Out of scope"),
}
RULE = msg(
    "An applicant who leaves an answer out is approved only if the worst answer would be approved "
    "too. One with a doubtful answer is never approved. If a blank is itself an answer, such as "
    "“never late”, say so, and it is scored like any other."
)


def reviews_report(analysis: CutoffAnalysis, cutoff: Cutoff) -> Report:
    """The reviews that the score alone would not have caused, by input."""
    reviews, model = analysis.reviews(cutoff), analysis.validation.model
    blocks: list[Block] = [Note(scope_sentence(model))] if model.scope else []
    rows: list[list[Cell]] = [
        [ColumnName(each.column), PROBLEMS[each.status], each.loans, each.share, each.only_cause]
        for each in reviews.causes
    ]
    alone = msg("The loans for which it is the only answer in doubt.")
    fields = (Field(msg("Column")), Field(msg("Answer")), terms.LOANS, terms.SHARE)
    table = Table(
        titled(msg("Sent to review, by input"), analysis.sample_kind),
        (*fields, Field(msg("For this alone"), ".0f", alone)),
        rows,
        caption=RULE,
    )
    return Report(TITLE, reviews_sentence(reviews.share), (*blocks, table if rows else Note(RULE)))


def reviews_note(analysis: CutoffAnalysis, cutoff: Cutoff) -> tuple[Note, ...]:
    """One line for the top of the page, where anyone is reviewed for an answer."""
    reviews = analysis.reviews(cutoff)
    if not reviews.causes:
        return ()
    most = msg("Most often it is “{name}”.", name=ColumnName(reviews.causes[0].column))
    return (Note(joined(reviews_sentence(reviews.share), most)),)


def reviews_sentence(share: float) -> Message:
    if not share:
        return msg("Nobody in this sample goes to review for a missing or doubtful answer.")
    return msg("{share:.1%} go to review for a missing or doubtful answer.", share=share)
