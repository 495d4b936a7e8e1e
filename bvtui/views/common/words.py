"""What things are called, which depends on the loss and on whether the truth is known."""

import numpy as np

from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.table.source import TableSource

ERROR_NAMES = {"squared": "squared error", "zero-one": "error rate", "log": "log loss", "brier": "Brier score"}


def error_name(experiment: Experiment) -> str:
    return ERROR_NAMES[experiment.loss.name]


def bias_name(experiment: Experiment) -> str:
    return "bias²" if experiment.loss.bias_key == "bias2" else "bias"


def bias_includes_noise(experiment: Experiment) -> bool:
    """Whether the bias cannot be told from the noise."""
    return isinstance(experiment.source, TableSource) and experiment.source.sigma is None


def bias_label(experiment: Experiment) -> str:
    """The name of `ErrorSplit.bias_part`. It has no spaces, so that it reads as one term of a sum."""
    return f"{bias_name(experiment)}+noise" if bias_includes_noise(experiment) else bias_name(experiment)


def counts_mistakes(experiment: Experiment) -> bool:
    """Under zero-one loss errors lie between 0 and 1, and a variance can be negative, so no axis is logarithmic."""
    return experiment.loss.name == "zero-one"


def adds_votes(experiment: Experiment) -> bool:
    """Whether probabilities are kept from zero by half a vote, which biases those of few voters."""
    return bool(experiment.loss.spare_votes) and any(row.model.votes for row in experiment.candidates)


def as_good_a_guess(experiment: Experiment, error: float) -> str:
    """On a table, the guess that ignores the inputs, if it has no more error than this."""
    table = experiment.source
    if not isinstance(table, TableSource):
        return ""
    y = (table.encoded.test or table.encoded.clean).y
    if counts_mistakes(experiment):
        commonest = np.bincount(table.encoded.clean.y.astype(int)).argmax()
        return "guessing the commonest class" if error >= np.mean(y != commonest) else ""
    blind = np.mean((y - table.encoded.clean.y.mean()) ** 2)
    return "guessing the mean" if not table.classes and error >= blind else ""


def bootstrapped(experiment: Experiment) -> bool:
    return isinstance(experiment.source, TableSource) and experiment.source.resample == "bootstrap"


def approximation(experiment: Experiment) -> str:
    """Why the split is only approximate, if it is."""
    if not experiment.approximate:
        return ""
    return "bootstrap" if bootstrapped(experiment) else "training sets overlap"


def sliced(experiment: Experiment) -> bool:
    """Whether charts along x are a slice through a world of several inputs."""
    return experiment.knows_truth and any(row.source.dimension > 1 for row in experiment.candidates)


def input_name(experiment: Experiment) -> str:
    """Of the input that charts run along."""
    source = experiment.source
    return f"x{source.slice}" if sliced(experiment) else source.input_names[0]


def output_name(experiment: Experiment) -> str:
    """Of what a fit predicts."""
    source = experiment.source
    if isinstance(source, TableSource):
        return f"P({source.class_names[-1]})" if source.classes else source.encoded.clean.target
    return "P(class 1)" if source.classes else "y"


def endless_name(experiment: Experiment) -> str:
    """What is infinite, in a row that has no finite error."""
    return error_name(experiment) if experiment.source.classes else "variance"
