"""From a sample to a calibrated network: trying sizes, and going on with new data."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoring.binning.binned import BinnedVariable
from scoring.core.errors import UserError
from scoring.core.messages import msg
from scoring.core.progress import SILENT, Progress
from scoring.core.threads import parallel_map
from scoring.models.caps import ANY_SIZE, BinCaps
from scoring.models.fit import Fit, NetworkHead
from scoring.models.fitted import FittedModel
from scoring.models.logit import fit_logit
from scoring.models.network.frozen import freeze, thaw
from scoring.models.network.inputs import blocks_of, network_inputs, with_donors
from scoring.models.network.results import NetworkResults, TrainingHistory
from scoring.models.network.stack import NetworkStack, Reals
from scoring.models.network.training import NetworkTraining, TrainingControl
from scoring.models.plan import NetworkOptions
from scoring.models.predictor import Predictor
from scoring.models.validation import validation_folds
from scoring.population.sample import Sample

FEW_SIZES = (4, 12, 24)
MANY_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48)
MIN_SIZE_GAIN = 0.001
"""The share of the validation error that a larger network must save to be preferred."""
SEARCHED_ROWS = 75_000
"""From twice as many rows, the sizes are tried on an even spread of no fewer than this."""
THREADED_ROWS = 10_000
FEWEST_FOLDS = 5
USUAL_EPOCHS = 150
SLOPE_SPREAD = 0.5
LEAST_SLOPE = 0.05


def fit_network(
    sample: Sample,
    variables: Sequence[BinnedVariable],
    options: NetworkOptions,
    progress: Progress = SILENT,
    control: TrainingControl | None = None,
    caps: BinCaps = ANY_SIZE,
) -> FittedModel:
    """A trained and calibrated network.

    The training histories so far are offered as partial results.
    """
    fold = validation_folds(sample, max(options.runs, FEWEST_FOLDS), options.seed)
    preparing = progress.part(0, 0.05).each(variables, msg("Preparing the inputs"))
    predictors = [
        made for each in preparing if (made := network_inputs(each, sample, caps)).encodings
    ]
    if not predictors:
        raise UserError(msg("No variable tells one loan from another."))
    shapes = _shapes(options, sample.rows)
    stride = max(1, sample.rows // SEARCHED_ROWS) if len(shapes) > 1 else 1
    blocks = blocks_of(predictors, sample, fold, progress.part(0.05, 0.1), stride)
    searching = progress.part(0.1, 1 if stride == 1 else 0.4)
    share = np.average(sample.good, weights=sample.weights)
    histories: list[TrainingHistory] = []
    kept, best, searched = 0, None, None
    with parallel_map(sample.rows >= THREADED_ROWS) as each_block:
        for at, hidden in enumerate(shapes):
            stack = NetworkStack(
                len(blocks[0].inputs) - 1, hidden, options.activation, options.loss
            )
            start = first_weights(
                stack, options.runs, float(np.log(share / (1 - share))), options.seed
            )
            part = searching.part(at / len(shapes), (at + 1) / len(shapes))
            training = NetworkTraining(stack, start, blocks, options, control, part, each_block)
            histories.append(_train(training, options.stopped_after, tuple(histories)))
            if best is None or histories[-1].error < histories[kept].error * (1 - MIN_SIZE_GAIN):
                kept, best = at, training
            elif not options.many_sizes:
                break
            if histories[-1].stopped:
                break
        assert best
        if stride > 1 and not histories[-1].stopped:
            kept, searched = len(histories), best.rows
            blocks = blocks_of(predictors, sample, fold, progress.part(0.4, 0.45))
            part = progress.part(0.45, 1)
            best = NetworkTraining(
                best.stack, best.best, blocks, options, control, part, each_block
            )
            histories.append(_train(best, options.stopped_after, tuple(histories)))
        slope, shift = _calibration(best) if options.calibrated else (1.0, 0.0)
    head = freeze(best.stack, best.best, slope, shift)
    results = NetworkResults(
        tuple(histories), kept, slope, shift, best.rows, searched_rows=searched
    )
    return FittedModel(Fit(tuple(each.variable for each in predictors), head), results)


def continue_network(
    fit: Fit,
    sample: Sample,
    options: NetworkOptions,
    correction: float = 0.0,
    progress: Progress = SILENT,
    control: TrainingControl | None = None,
) -> FittedModel:
    """A network trained further on new loans, with its bins and scaling as they are.

    `correction` is what takes the new sample's log-odds to those of the first.
    """
    assert isinstance(fit.head, NetworkHead)
    fold = validation_folds(sample, FEWEST_FOLDS, options.seed)
    predictors = [
        with_donors(Predictor.of(v.bins, sample).encoded_as(v.encodings)) for v in fit.variables
    ]
    blocks = blocks_of(predictors, sample, fold, progress.part(0, 0.1))
    hidden = tuple(len(layer.weights) for layer in fit.head.layers[:-1])
    stack = NetworkStack(len(blocks[0].inputs) - 1, hidden, options.activation, options.loss)
    start = thaw(fit.head)
    start[0, -1] += correction
    # Decay would pull towards zero, and so undo what the earlier loans taught.
    small_step = max(options.rprop.min_step, options.rprop.first_step / 10)
    gentle = replace(options, decay=0.0, rprop=replace(options.rprop, first_step=small_step))
    with parallel_map(sample.rows >= THREADED_ROWS) as each_block:
        part = progress.part(0.1, 1)
        training = NetworkTraining(stack, start, blocks, gentle, control, part, each_block)
        history = _train(training, options.stopped_after, ())
        slope, shift = _calibration(training) if options.calibrated else (1.0, 0.0)
    head = freeze(stack, training.best, slope, shift + correction)
    return FittedModel(
        replace(fit, head=head), NetworkResults((history,), 0, slope, shift, sample.rows)
    )


def first_weights(stack: NetworkStack, runs: int, log_odds: float, seed: int) -> Reals:
    """The random weights from which each run starts.

    They are normal, with variance 1/inputs, so that no neuron starts saturated (LeCun et al.
    1998). The output starts near the sample's own odds.
    """
    weights = np.random.default_rng(seed).standard_normal((runs, stack.size), np.float32)
    layers = stack.layers(weights)
    for layer, scale in zip(layers, stack.scales, strict=True):
        layer /= np.sqrt(layer.shape[2])
        layer[:, :, :-1] *= scale
        layer[:, :, -1] *= stack.scales[0]
    layers[-1] *= 0.1
    layers[-1][:, 0, -1] = -log_odds
    if stack.logistic:
        # Its neurons give ½ on average, which the next layer's thresholds take off.
        for layer in layers[1:]:
            layer[:, :, -1] += layer[:, :, :-1].sum(axis=2) / 2
    return weights


def _shapes(options: NetworkOptions, rows: int) -> list[tuple[int, ...]]:
    """The hidden layers to try.

    Under weight decay a spare neuron does no harm, so the largest of a few sizes ranks as well as
    the best. Searching pays only where a part of the rows can show that a smaller one will do.
    """
    if not options.layers:
        return [()]
    ample = options.decay > 0 and rows < 2 * SEARCHED_ROWS
    tried = MANY_SIZES if options.many_sizes else FEW_SIZES[-1:] if ample else FEW_SIZES
    later = (options.later_neurons,) * (options.layers - 1)
    return [(first, *later) for first in ([options.neurons] if options.neurons else tried)]


def _train(
    training: NetworkTraining, stopped_after: int | None, earlier: tuple[TrainingHistory, ...]
) -> TrainingHistory:
    def watch(history: TrainingHistory) -> None:
        # Nobody knows how many epochs it will take, so the bar nears its end and never passes it.
        done = history.epochs / (history.epochs + USUAL_EPOCHS / 2)
        training.progress.report(done, msg("Training the network"))
        training.progress.partial((*earlier, history))

    spent = sum(history.epochs for history in earlier)
    history = training.train(None if stopped_after is None else stopped_after - spent, watch)
    watch(history)
    return history


def _calibration(training: NetworkTraining) -> tuple[float, float]:
    """The slope and shift of a logit on the log-odds of rows that their run did not learn from.

    This is Platt's (1999) scaling. The slope is drawn towards one as far as it is uncertain, so
    that a few validation rows can neither reverse the scores nor send them to infinity.
    """
    stack, layers = training.stack, training.stack.layers(training.best)
    held = [block for block in training.blocks if block.fold < len(training.best)]
    finishing = training.progress.part(1, 1).each(held)
    parts = [stack.log_odds(layers, block)[block.fold] for block in finishing]
    log_odds = np.concatenate(parts, dtype=np.float64)
    good = np.concatenate([block.signs > 0 for block in held])
    weighted = [block.weights for block in held if block.weights is not None]
    weights = np.concatenate(weighted, dtype=np.float64) if weighted else None
    logit = fit_logit(log_odds[None], good, weights)
    if logit.aliased[1]:
        return 1.0, float(logit.coefficients[0] - log_odds.mean())
    if not logit.converged:
        return 1.0, 0.0
    shift, found = logit.coefficients.tolist()
    covariance, variance = logit.covariance[1].tolist()
    slope = max(LEAST_SLOPE, 1 + (found - 1) * SLOPE_SPREAD**2 / (SLOPE_SPREAD**2 + variance))
    return slope, shift + (slope - found) * covariance / variance
