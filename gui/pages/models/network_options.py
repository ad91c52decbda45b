"""The options of a network."""

from collections.abc import Callable
from dataclasses import replace

from gui.pages.models.options import CandidateActions, add_only_chosen, add_seed
from gui.widgets.basic import label
from gui.widgets.form import Form
from scoring.core.messages import Text, msg
from scoring.models.fit import ActivationFamily
from scoring.models.plan import Algorithm, NetworkOptions
from scoring.reports.models.names import ALGORITHMS, FAMILIES, LOSSES


def network_form(actions: CandidateActions) -> Form:
    """The form of a network's options, and the button that continues it on new data."""
    form, own = Form(actions.options, actions.set_options), _own_options(actions)
    form.add(own, when=lambda options: not options.new_data, show=lambda _: own.refresh())
    inherited = msg("It goes on from another network, and so keeps that one's options.")
    form.add(label(inherited, "muted"), when=lambda options: options.new_data)
    form.button(
        msg("Continue on new data…"), actions.continue_training, when=lambda _: actions.fitted()
    )
    return form


def _own_options(actions: CandidateActions) -> Form:
    def put(options: NetworkOptions, decision: Text) -> None:
        searching = options.many_sizes and not options.neurons
        actions.set_options(replace(options, many_sizes=searching), decision)

    def find_size() -> None:
        put(replace(actions.options(), neurons=None, many_sizes=True), msg("Find the best size"))
        actions.train()

    form = Form(actions.options, put)
    form.number(
        msg("Hidden layers"), "layers", 0, 4, tip=msg("With none, it is a logit of its inputs.")
    )
    form.number(
        msg("Neurons"),
        "neurons",
        0,
        100,
        unset=msg("Automatic"),
        tip=msg(
            "In the first hidden layer. Automatic is 24, unless fewer do as well on a very large "
            "sample."
        ),
        when=_hidden,
    )
    form.number(msg("In each later layer"), "later_neurons", 1, 50, when=lambda o: o.layers > 1)
    form.button(msg("Find the best size"), find_size, when=_hidden)
    _add_activation(form)
    form.choice(msg("Training method"), "algorithm", list(ALGORITHMS.items()))
    _add_backpropagation(form)
    _add_rprop(form.folded(msg("Steps of RPROP+"), when=_by(Algorithm.RPROP)))
    _add_stopping(form.folded(msg("When to stop")))
    more = form.folded()
    more.choice(msg("Error function"), "loss", list(LOSSES.items()))
    more.number(
        msg("Weight decay"),
        "decay",
        0,
        1000,
        decimals=1,
        step=1,
        tip=msg("Draws the weights towards zero, which guards against learning noise."),
    )
    more.number(
        msg("Runs averaged"),
        "runs",
        1,
        10,
        tip=msg("Each run has its own starting weights and its own validation loans."),
    )
    more.check(
        msg("Recalibrate the output"),
        "calibrated",
        tip=msg("Corrects the probabilities on loans that the network did not learn from."),
    )
    add_only_chosen(more)
    add_seed(more)
    return form


def _hidden(options: NetworkOptions) -> bool:
    return options.layers > 0


def _by(algorithm: Algorithm) -> Callable[[NetworkOptions], bool]:
    return lambda options: options.algorithm is algorithm


def _add_activation(form: Form) -> None:
    form.choice(msg("Activation"), "activation.family", list(FAMILIES.items()), when=_hidden)
    gaussian, sine = "A·exp(-B·x²)", "A·sin(ω·x + φ)"
    for name, field, low, family, formula in (
        (msg("Amplitude A"), "amplitude", 0.01, ActivationFamily.GAUSSIAN, gaussian),
        (msg("Narrowness B"), "rate", 0.01, ActivationFamily.GAUSSIAN, gaussian),
        (msg("Amplitude A"), "amplitude", 0.01, ActivationFamily.SINE, sine),
        (msg("Frequency ω"), "rate", 0.01, ActivationFamily.SINE, sine),
        (msg("Phase φ"), "phase", -10, ActivationFamily.SINE, sine),
    ):

        def applies(options: NetworkOptions, family: ActivationFamily = family) -> bool:
            return _hidden(options) and options.activation.family is family

        path = f"activation.{field}"
        form.number(name, path, low, 10, decimals=2, step=0.1, tip=formula, when=applies)


def _add_backpropagation(form: Form) -> None:
    rate = msg("Learning rate α")
    tip = msg("Each change of a weight is minus α times the slope of the error per loan.")
    for path, step, algorithm in (
        ("backprop.offline_rate", 0.5, Algorithm.OFFLINE),
        ("backprop.online_rate", 0.01, Algorithm.ONLINE),
    ):
        form.number(rate, path, 0.0001, 1000, decimals=4, step=step, tip=tip, when=_by(algorithm))
    form.number(
        msg("Loans per change"),
        "backprop.online_rows",
        1,
        1000,
        tip=msg("One is the classic rule. More is much faster on a large sample."),
        when=_by(Algorithm.ONLINE),
    )


def _add_rprop(form: Form) -> None:
    holds = msg("A weight's step grows by this while its gradient keeps its sign.")
    flips = msg("A weight's step shrinks by this when its gradient changes sign.")
    form.number(msg("Increase η⁺"), "rprop.increase", 1.01, 3, decimals=2, step=0.05, tip=holds)
    form.number(msg("Decrease η⁻"), "rprop.decrease", 0.01, 0.99, decimals=2, step=0.05, tip=flips)
    form.number(msg("First step Δ₀"), "rprop.first_step", 0.0001, 10, decimals=4, step=0.005)
    form.number(msg("Least step Δmin"), "rprop.min_step", 0, 0.01, decimals=7, step=1e-6)
    form.number(msg("Largest step Δmax"), "rprop.max_step", 0.01, 100, decimals=2, step=0.05)


def _add_stopping(form: Form) -> None:
    form.number(msg("Epochs, at most"), "stopping.epochs", 1, 100_000, step=100)
    form.number(
        msg("Patience"),
        "stopping.patience",
        1,
        100_000,
        step=10,
        tip=msg("Stop after this many epochs with no lower validation error."),
    )
    form.number(
        msg("Stable weights"),
        "stopping.stable_weights",
        0,
        1,
        decimals=6,
        step=1e-5,
        tip=msg("Stop when no weight changes by more than this in an epoch."),
    )
    form.number(
        msg("Small error"),
        "stopping.small_error",
        0,
        1,
        decimals=5,
        step=1e-3,
        tip=msg("Stop when the training error per loan falls to this."),
    )
