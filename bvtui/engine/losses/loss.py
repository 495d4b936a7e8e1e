"""A loss scores predictions, and names the terms into which its error splits.

Every loss here splits about a central prediction: the mean loss of the fits is the loss of that prediction, plus a
variance. What the central prediction loses beyond the noise is the bias. It is found by averaging each fit's `vote`
and taking the `centre` of that average; for squared error both steps change nothing, and it is the mean fit.

Predictions are (candidates, channels, ...), with one channel for a quantity, or a probability for each class.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from bvtui.arrays import Array


class TermName(NamedTuple):
    key: str  # in JSON, CSV and captions
    label: str  # on screen
    role: str  # "bias", "variance" or "noise"; it picks the colour


BIAS2, BIAS = TermName("bias2", "bias²", "bias"), TermName("bias", "bias", "bias")
VARIANCE, NOISE_TERM = TermName("variance", "variance", "variance"), TermName("noise", "noise", "noise")


@dataclass(frozen=True)
class Loss:
    name: ClassVar[str]  # as typed after --loss
    title: ClassVar[str]  # what the error is called on axes and in sentences
    bias: ClassVar[TermName] = BIAS
    centre_name: ClassVar[str] = "mean fit"
    blind_guess: ClassVar[str] = ""  # the name of the best prediction that ignores the inputs, if sentences cite it
    for_classes: ClassVar[bool] = False
    quadratic: ClassVar[bool] = False  # the central prediction is the mean, and the variance is the spread about it
    counts_mistakes: ClassVar[bool] = False  # errors lie between 0 and 1, and a variance can be negative
    needs_probabilities: ClassVar[bool] = False  # a probability of zero can make the loss infinite
    spare_votes: ClassVar[float] = 0  # what a model that votes adds to each class, to keep probabilities from zero

    @property
    def terms(self) -> tuple[TermName, ...]:
        return self.bias, VARIANCE, NOISE_TERM

    @property
    def is_squared_error(self) -> bool:
        """Squared error is the default, so descriptions omit it. `Model.predict` gives training errors in it."""
        return self.quadratic and not self.for_classes

    def check_labels(self, y: Array) -> None:
        """Raise InputError if a table's labels cannot be scored."""

    def score(self, y: Array, predictions: Array) -> Array:
        """The loss of each prediction, (candidates, ...), for labels of shape (...)."""
        return np.take_along_axis(self.costs(predictions), y.astype(np.intp)[None, None], axis=1)[:, 0]

    def vote(self, predictions: Array) -> Array:
        """What is averaged over the fits."""
        return predictions

    def centre(self, mean_vote: Array) -> Array:
        """The central prediction, from the mean of the fits' `vote`."""
        return mean_vote

    def distance(self, first: Array, second: Array) -> Array:
        """How far two fits are apart, such that half its mean over independent pairs of fits is their variance."""
        raise NotImplementedError

    @property
    def has_distance(self) -> bool:
        return type(self).distance is not Loss.distance

    # For classes

    def costs(self, predictions: Array) -> Array:
        """(candidates, classes, ...): the loss of each prediction if the label were that class."""
        raise NotImplementedError

    def mean_costs(self, mean_vote: Array) -> Array:
        """For a loss that is not quadratic: the mean of the fits' `costs`."""
        raise NotImplementedError

    def expected(self, chance: Array, predictions: Array) -> Array:
        """The expected loss of each prediction, for two classes, where `chance` is the true probability of class 1."""
        costs = self.costs(predictions)
        return np.asarray((1 - chance) * costs[:, 0] + chance * costs[:, 1])

    def noise(self, chance: Array) -> Array:
        """The noise term: the expected loss of predicting the true probability of class 1, `chance`."""
        return np.asarray(self.expected(chance, np.array([[1 - chance, chance]]))[0])
