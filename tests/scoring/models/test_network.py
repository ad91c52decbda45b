import os
import threading
from dataclasses import replace

import numpy as np
import pytest

from scoring.core.progress import SILENT, Cancelled, Progress
from scoring.core.ranking import auc
from scoring.models.fit import Activation, ActivationFamily
from scoring.models.network import fitting, training
from scoring.models.network.effects import effect_curves
from scoring.models.network.fitting import MANY_SIZES, continue_network, first_weights, fit_network
from scoring.models.network.frozen import freeze
from scoring.models.network.results import StopReason
from scoring.models.network.stack import NetworkStack
from scoring.models.network.training import TrainingControl
from scoring.models.plan import Algorithm, BackpropOptions, Loss, NetworkOptions, StoppingOptions
from scoring.reports.models.training import training_blocks
from tests.scoring.models.loans import binned, simulate
from tests.support import copied

SAMPLE, _ = simulate(1500, together=1)
UNSEEN, _ = simulate(4000, 1, together=1)
VARIABLES = binned(SAMPLE)


def network(progress=SILENT, control=None, **options):
    options = NetworkOptions(**{"neurons": 4, "runs": 2, **options})
    return fit_network(SAMPLE, VARIABLES, options, progress, control)


def area(fitted, sample=UNSEEN):
    return auc(fitted.fit.log_odds(sample.data), sample.good)


def test_a_hidden_layer_finds_what_no_sum_can():
    assert area(network(neurons=8)) > area(network(layers=0)) + 0.02


def test_a_logistic_network_starts_as_the_tanh_one_and_learns_as_well_however_deep():
    families = [Activation(each) for each in (ActivationFamily.LOGISTIC, ActivationFamily.TANH)]
    stacks = [NetworkStack(3, (4, 2, 2), each, Loss.SQUARED) for each in families]
    heads = [freeze(each, first_weights(each, 2, 1.0, seed=0), 1, 0) for each in stacks]
    inputs = np.random.default_rng(0).normal(size=(3, 50))
    assert heads[0].output(inputs) == pytest.approx(heads[1].output(inputs), abs=1e-5)
    logistic, tanh = (area(network(layers=4, neurons=8, activation=each)) for each in families)
    assert logistic > tanh - 0.01


def test_another_seed_gives_another_model():
    assert network(seed=1).fit != network(seed=2).fit


@pytest.mark.parametrize(
    ("options", "stop"),
    [
        ({}, StopReason.VALIDATION),
        ({"stopping": StoppingOptions(epochs=5)}, StopReason.EPOCH_LIMIT),
        ({"stopping": StoppingOptions(small_error=0.095)}, StopReason.SMALL_ERROR),
        (
            {"stopping": StoppingOptions(patience=600, stable_weights=0.01), "layers": 0},
            StopReason.STABLE_WEIGHTS,
        ),
        (
            {
                "activation": Activation(ActivationFamily.IDENTITY),
                "algorithm": Algorithm.OFFLINE,
                "backprop": BackpropOptions(offline_rate=1e9),
            },
            StopReason.DIVERGED,
        ),
    ],
)
def test_it_says_why_it_stopped_and_keeps_the_best_weights(options, stop):
    fitted = network(runs=1, **options)
    (history,) = fitted.results.histories
    (ending,) = history.endings
    assert ending.stop is stop
    assert ending.best_epoch == np.argmin(history.validation)
    assert network(runs=1, stopped_after=ending.best_epoch, **options).fit == fitted.fit
    assert np.isfinite(fitted.fit.log_odds(UNSEEN.data)).all()


@pytest.mark.parametrize("after", [1, 30, 150])
def test_a_stop_by_hand_can_be_repeated(monkeypatch, after):
    monkeypatch.setattr(training, "REDRAW_SECONDS", -1)
    control = TrainingControl()

    def watch(histories):
        if sum(each.epochs for each in histories) >= after:
            control.stopped.set()

    stopped = network(Progress(on_partial=watch), control, neurons=None, many_sizes=True)
    assert stopped.results.stopped_after == after
    assert network(neurons=None, many_sizes=True, stopped_after=after) == stopped


def test_a_pause_holds_until_it_is_resumed_or_cancelled():
    control, progress, results = TrainingControl(), Progress(), []
    control.paused.set()
    worker = threading.Thread(target=lambda: results.append(network(control=control)))
    worker.start()
    worker.join(0.4)
    held = not results
    control.paused.clear()
    worker.join()
    assert held
    assert results == [network()]
    control.paused.set()
    timer = threading.Timer(0.2, progress.cancelled.set)
    timer.start()
    with pytest.raises(Cancelled):
        network(progress, control)
    timer.join()


def test_the_search_keeps_a_size_that_no_other_clearly_beats():
    fitted = network(neurons=None, many_sizes=True, runs=1, stopping=StoppingOptions(epochs=60))
    histories, kept = fitted.results.histories, fitted.results.kept
    assert tuple(each.hidden[0] for each in histories) == MANY_SIZES
    assert histories[kept].error <= 1.0011 * min(each.error for each in histories)
    assert len(fitted.fit.head.layers[0].weights) == MANY_SIZES[kept] > 1


def test_the_same_seed_gives_the_same_model_on_any_number_of_threads(monkeypatch):
    alone = network(layers=2, runs=5)
    monkeypatch.setattr(fitting, "THREADED_ROWS", 0)
    for cores in (2, 4):
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        assert network(layers=2, runs=5) == alone


def test_on_very_many_rows_a_few_choose_the_size_and_all_train_it(monkeypatch):
    whole = network(neurons=None)
    assert [each.hidden for each in whole.results.histories] == [(24,)]
    assert network(neurons=None, decay=0.0).results.histories[0].hidden == (4,)
    monkeypatch.setattr(fitting, "SEARCHED_ROWS", 500)
    fitted = network(neurons=None)
    results = fitted.results
    assert (results.searched_rows, results.rows) == (pytest.approx(500, abs=5), 1500)
    assert results.histories == (*results.sizes_tried, results.histories[results.kept])
    assert area(fitted) > area(whole) - 0.01
    _, sizes, _ = training_blocks(results, NetworkOptions(), ())
    assert sizes.x.categories == tuple(str(each.hidden[0]) for each in results.sizes_tried)
    assert sizes.x.categories[sizes.series[1].x] == str(results.histories[-1].hidden[0])
    assert network().results.searched_rows is None


@pytest.mark.parametrize(("histories", "epochs"), [(1, 20), (4, 0), (4, 3)])
def test_a_stop_can_be_repeated_on_either_side_of_the_search(monkeypatch, histories, epochs):
    monkeypatch.setattr(training, "REDRAW_SECONDS", -1)
    monkeypatch.setattr(fitting, "MANY_SIZES", (2, 4, 6))
    monkeypatch.setattr(fitting, "SEARCHED_ROWS", 500)
    monkeypatch.setattr(fitting, "THREADED_ROWS", 0)
    control, search = TrainingControl(), {"neurons": None, "many_sizes": True}

    def watch(so_far):
        if (len(so_far), so_far[-1].epochs) == (histories, epochs):
            control.stopped.set()

    stopped = network(Progress(on_partial=watch), control, **search)
    assert len(stopped.results.histories) == histories
    assert area(stopped) > 0.7
    assert network(stopped_after=stopped.results.stopped_after, **search) == stopped


def test_going_on_with_new_data_learns_it_with_the_same_inputs():
    first = network(neurons=8)
    (new, _), (later, _) = simulate(3000, 2, together=-1), simulate(3000, 3, together=-1)
    second = continue_network(first.fit, new, NetworkOptions())
    assert second.fit.variables == first.fit.variables
    assert area(second, later) > area(first, later) + 0.1
    unmoved = continue_network(first.fit, new, NetworkOptions(stopped_after=0))
    assert area(unmoved) == pytest.approx(area(first), abs=1e-4)


def test_an_oversampled_new_file_leaves_the_level_of_the_scores_alone():
    first = network(neurons=8)
    new, _ = simulate(12_000, 2, together=1)
    thinned = new.take(np.flatnonzero(~new.good | (np.arange(new.rows) % 4 == 0)))
    second = continue_network(first.fit, thinned, NetworkOptions(), np.log(4))
    predicted = 1 / (1 + np.exp(-second.fit.log_odds(UNSEEN.data)))
    assert predicted.mean() == pytest.approx(UNSEEN.good.mean(), abs=0.03)


def test_an_effect_curve_is_the_mean_output_with_everyone_at_that_value():
    fit, sample = network().fit, SAMPLE.take(np.arange(250))
    income = effect_curves(fit.variables, fit.head, sample, SILENT)[0]
    found = [*income.of_numbers, *income.of_bins.values()]
    for number, effect in zip([*income.numbers, np.nan], found, strict=True):
        everyone = replace(sample.data["income"], values=np.full(250, number))
        change = fit.log_odds(copied(sample.data).with_columns(everyone)) - fit.log_odds(
            sample.data
        )
        assert effect == pytest.approx(change.mean())
