"""All the variables at a glance."""

from collections.abc import Sequence

import numpy as np

from scoring.binning.binned import BinnedVariable, BinnedVariables
from scoring.binning.plan import BinningPlan
from scoring.core.arrays import Floats
from scoring.core.messages import Message, Text, cmsg, msg, nmsg
from scoring.models.fit import Variable
from scoring.reports import terms
from scoring.reports.bins.fields import BINS, IV, VARIABLE, VERDICT
from scoring.reports.blocks import Field, Table
from scoring.reports.variables.reasons import status, tone
from scoring.selection.suggestions import CrossSuggestion
from scoring.selection.verdicts import Selection

SPARK_COLUMN = 3
_BLOCKS = "▁▂▃▄▅▆▇█"


def overview_table(
    binned: BinnedVariables,
    plan: BinningPlan,
    selection: Selection | None,
    used: Sequence[Variable] = (),
) -> Table:
    """The table of every variable, with its IV and its verdict.

    It is in the order of `binned.ranked`. The verdicts stay blank until there is a selection.
    A variable that the model has `used` also shows the number of bins that it has there.
    """
    variables = binned.ranked
    verdicts = [selection[each.name] if selection else None for each in variables]
    sizes = {each.name: len(each.bins) for each in used}
    spark = Field(msg("WoE by bin"), "", msg("The WoE of each bin in turn. Higher is safer."))
    rows = [
        (
            each.name,
            each.counts.iv,
            100 * each.counts.ks,
            _sparkline(each.counts.woe),
            len(each.bins),
            status(verdict) if verdict else None,
            *[sizes.get(each.name)] * bool(used),
            _origin(each, plan),
        )
        for each, verdict in zip(variables, verdicts, strict=True)
    ]
    edited = [Field(cmsg("bins", "Edited"))] * any(each.manual for each in variables)
    kept = Field(msg("Lines"), "", msg("The lines that it has in the model, which may merge bins."))
    heads = (VARIABLE, IV, terms.KS, spark, BINS, VERDICT, *[kept] * bool(used), *edited)
    return Table(
        msg("Variables"),
        heads,
        [row[: len(heads)] for row in rows],
        tones={(row, 5): tone(each) for row, each in enumerate(verdicts) if each},
    )


def overview_headline(binned: BinnedVariables) -> Message:
    """The sentence that says how many variables split, and which is the strongest."""
    useful = [each for each in binned.ranked if each.degrees_of_freedom]
    if not useful:
        return msg("No variable separates goods from bads beyond chance.")
    return nmsg(
        "{n} variable of {all} splits into bins of different risk: “{name}”, with an IV of "
        "{iv:.2f}.",
        "{n} variables of {all} split into bins of different risk. The strongest is “{name}”, "
        "with an IV of {iv:.2f}.",
        len(useful),
        all=len(binned.variables),
        name=useful[0].name,
        iv=useful[0].counts.iv,
    )


def _origin(variable: BinnedVariable, plan: BinningPlan) -> Text:
    if not variable.manual:
        return ""
    return cmsg("bins", "Locked") if variable.name in plan.locked else cmsg("bins", "Manual")


def unused_bins_warning(binned: BinnedVariables, plan: BinningPlan) -> Message | None:
    """The warning about manual bins that the present data has no use for, if there are any."""
    manual = [name for name, own in plan.variables.items() if own.manual]
    manual += [each.name for each in plan.crosses if each.manual]
    names = [name for name in manual if name in binned and not binned[name].manual]
    names += [each.name for each in plan.crosses if each.name not in binned]
    if not names:
        return None
    return msg(
        "The bins that you made for {names} are set aside, because a column is absent or has "
        "another type or role now.",
        names=terms.quoted_columns(names),
    )


def suggestions_table(found: Sequence[CrossSuggestion] | None) -> Table:
    """The table of suggested crosses. `found` is None while the search goes on."""
    heads = (
        Field(msg("First variable")),
        Field(msg("Second variable")),
        Field(msg("χ²"), ".1f", msg("Twice what the variable adds to the log-likelihood.")),
        Field(msg("AUC gained"), "+.4f", msg("On the training sample, so it is a little hopeful.")),
    )
    rows = [(each.first, each.second, each.chi_square, each.auc_gain) for each in found or ()]
    caption = None
    if found is None:
        caption = msg("Looking for pairs")
    elif not found:
        caption = msg("No pair adds more to the chosen variables than chance would.")
    return Table(msg("Pairs that add most"), heads, rows, caption=caption)


def _sparkline(woe: Floats) -> str:
    """As text, so that it survives a copy to a spreadsheet."""
    heights = (woe - woe.min()) / (np.ptp(woe) or 1) * (len(_BLOCKS) - 1)
    return "".join(_BLOCKS[round(height)] for height in heights[:12].tolist())
