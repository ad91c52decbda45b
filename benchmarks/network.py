"""One RPROP+ epoch beside PyTorch's and R's neuralnet's, and what live curves cost."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.binning import simulated
from benchmarks.credit import woe_designs
from benchmarks.harness import Result, seconds, speed_up
from scoring.core.arrays import Flags, Floats
from scoring.core.threads import side_by_side
from scoring.models.design import block_rows
from scoring.models.fit import Activation, Family
from scoring.models.network.fitting import FEWEST_FOLDS, THREADED_ROWS, first_weights
from scoring.models.network.stack import Block, Reals, Stack
from scoring.models.network.training import Training
from scoring.models.plan import Candidate, Loss, NetworkOptions, Stopping
from scoring.project.models import fitted
from scoring.project.stages import Cache, Run, Step

NEURONS = 10
ENSEMBLE = NetworkOptions().runs
# It has no way to stop at a count of epochs and still give its weights, so two failures are timed.
NEURALNET = """
suppressMessages(library(neuralnet))
given <- commandArgs(TRUE)
rows <- as.integer(given[2]); epochs <- as.integer(given[3])
loans <- as.data.frame(matrix(readBin(given[1], "double", file.size(given[1]) / 8), rows))
taken <- function(steps) min(replicate(2, system.time(suppressWarnings(neuralnet(
  reformulate(names(loans)[-1], "V1"), loans, hidden = as.integer(given[4]), threshold = 0,
  stepmax = steps, linear.output = FALSE)))[["elapsed"]]))
cat((taken(epochs + 2) - taken(2)) / epochs)
"""


def run() -> Iterator[Result]:
    for name, design, good in woe_designs():
        yield from _beside_peers(name, design, good)
    yield _live_curves()


def _beside_peers(name: str, design: Floats, good: Flags) -> Iterator[Result]:
    """One network, and then the several that Baremo trains at once by default."""
    stack = Stack(len(design), (NEURONS,), Activation(Family.LOGISTIC), Loss.SQUARED)
    inputs = np.vstack([design, -np.ones(len(good))]).astype(np.float32)
    whole = Block(inputs, np.where(good, 1, -1).astype(np.float32))
    # A real training has a block at least for each fold, which its threads share out.
    fewest = FEWEST_FOLDS if len(good) >= THREADED_ROWS else 1
    count = max(fewest, -(-len(good) // block_rows(len(design))))
    parts = np.array_split(np.arange(len(good)), count)
    blocks = [replace(b, inputs=np.ascontiguousarray(b.inputs)) for b in map(whole.columns, parts)]
    epochs, large = max(3, 600_000 // len(good)), len(good) >= 30_000
    rscript = shutil.which("Rscript")
    neuralnet = _neuralnet(rscript, design, good, epochs) if rscript else None
    pytorch = np.inf
    for runs in (1, ENSEMBLE):
        start = first_weights(stack, runs, 0.0, seed=1)
        first = stack.sweep(start, blocks, np.arange(runs)).gradient
        train = partial(_train, stack, start, first, blocks, epochs)
        # Like PyTorch, on one thread or on several, whichever is faster.
        ours = min(seconds(partial(train, threaded)) for threaded in (False, True)) / epochs
        # PyTorch takes the networks one after another or as one batch, whichever is faster.
        pytorch = min(runs * pytorch, _pytorch(stack, start, first, design, good, epochs))
        work = f"one RPROP+ epoch, {runs} x {NEURONS} neurons"
        yield speed_up(work, name, ours, "PyTorch", pytorch, 3 if large else 1)
        if neuralnet:
            yield speed_up(work, name, ours, "neuralnet", runs * neuralnet, 12 if large else 1)


def _train(
    stack: Stack, start: Reals, gradient: Reals, blocks: list[Block], epochs: int, threaded: bool
) -> None:
    with side_by_side(threaded) as each_block:
        training = Training(stack, start, blocks, NetworkOptions(decay=0), each_block=each_block)
        for _ in range(epochs):
            gradient = training.epoch(np.arange(len(start)), gradient).gradient


def _pytorch(
    stack: Stack, start: Reals, gradient: Reals, design: Floats, good: Flags, epochs: int
) -> float:
    """The same networks from the same weights, which must give the same gradient."""
    import torch
    from torch.nn.functional import linear, mse_loss

    parameters = [
        torch.tensor(part, requires_grad=True)
        for layer in stack.layers(start)
        for part in (layer[:, :, :-1], -layer[:, :, -1])
    ]
    first, first_bias, last, last_bias = parameters
    x, y = (
        torch.tensor(each, dtype=torch.float32).contiguous() for each in (design.T, good[:, None])
    )
    optimiser = torch.optim.Rprop(parameters)

    def backpropagate() -> None:
        optimiser.zero_grad()
        hidden = linear(x, first.flatten(0, 1), first_bias.flatten()).sigmoid()
        output = linear(hidden, torch.block_diag(*last), last_bias.flatten()).sigmoid()
        (mse_loss(output, y.expand_as(output), reduction="sum") / 2).backward()

    def train() -> None:
        for _ in range(epochs):
            backpropagate()
            optimiser.step()

    backpropagate()
    for ours, weights, bias in zip(
        stack.layers(gradient), parameters[::2], parameters[1::2], strict=True
    ):
        theirs = np.dstack([weights.grad.numpy(), -bias.grad.numpy()])
        np.testing.assert_allclose(ours, theirs, atol=1e-3 * np.abs(ours).max())
    times = []
    for threads in {1, os.cpu_count() or 1}:
        torch.set_num_threads(threads)
        times.append(seconds(train))
    return min(times) / epochs


def _neuralnet(rscript: str, design: Floats, good: Flags, epochs: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "epoch.R"), Path(folder, "loans")
        script.write_text(NEURALNET)
        np.vstack([good, design]).tofile(data)
        command = [rscript, script, data, *map(str, (len(good), epochs, NEURONS))]
        return float(subprocess.run(command, capture_output=True, check=True).stdout)


def _live_curves() -> Result:
    """From Train until the result, with the chart on screen, against the same with no window."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop
    from PySide6.QtWidgets import QApplication

    from gui.window import Window
    from tests.gui.user import User

    application = QApplication.instance() or QApplication([])
    recipe, user = simulated(30_000), User(Window())
    user.window.show()
    user.load(recipe)
    page = user.go_to(Step.MODELS)
    cache: Cache = user.session.cache
    alone, watched = [], []
    for seed in range(3):
        options = NetworkOptions(seed, neurons=12, stopping=Stopping(300, 300, 0, 0))
        network = Candidate("network", options)
        stage = fitted(recipe, network)
        alone.append(seconds(lambda s=stage: s.function(Run(cache), *s.args), most=1))
        user.session.set("models", recipe.models.with_candidate(network), "")
        page.pick(network.name)
        user.wait()

        def train(network: Candidate = network) -> None:
            page.trainer.start(network)
            while page.trainer.underway:
                application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

        watched.append(seconds(train, most=1))
        user.wait()
    user.session.workers.shut_down()
    user.window.hide()
    cost, detail = min(watched) / min(alone) - 1, f"{min(watched):.3g} s against {min(alone):.3g} s"
    return Result(
        "cost of live curves", "simulated, 30,000 rows", 100 * cost, "%", None, 10, detail
    )
