"""The words that each kind of source has to supply."""

from typing import ClassVar

from bvtui.engine.experiment.experiment import Experiment
from bvtui.views.common.scene import Scene
from bvtui.views.common.text_table import Entry

SLIGHT = 1.15  # two errors within this ratio are called close


class Wording:
    heading: ClassVar[str]  # over its parameters
    repeat_noun: ClassVar[str]  # for one repeat of cross-validation
    sum_name: ClassVar[str]  # of the column that adds up the terms
    unserialisable: ClassVar[str]  # what a file cannot hold, and what to do about it
    unused_by_folds: ClassVar[tuple[str, ...]] = ()  # options that have no part in cross-validation

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.source = experiment, experiment.source

    # Names

    @property
    def sliced(self) -> bool:
        """Whether charts along x are a slice through several inputs."""
        return False

    @property
    def input_name(self) -> str:
        return f"x{self.source.slice}" if self.sliced else self.source.input_names[0]

    @property
    def output_name(self) -> str:
        raise NotImplementedError

    @property
    def unsplit_name(self) -> str:
        """Of the piece of a bar that belongs to no term for sure."""
        raise NotImplementedError

    @property
    def overlap(self) -> str:
        """The resampling, if it makes even the total error approximate."""
        return ""

    def scope_name(self, scope: str) -> str:
        raise NotImplementedError

    def tested_elsewhere(self, scope: str) -> bool:
        """Whether errors are measured somewhere other than where the training points come from."""
        return False

    def picture_title(self, on_map: bool) -> str:
        """For the chart of fits, when it shows none."""
        raise NotImplementedError

    def table_title(self, error: str, scope: str) -> str:
        raise NotImplementedError

    def leader_title(self, diagnosis: str) -> str:
        """For the candidate with the lowest error but no star. Empty to give its diagnosis."""
        raise NotImplementedError

    # What the experiment is

    def options(self) -> dict[str, str]:
        """A phrase for each of the source's options."""
        raise NotImplementedError

    def reading(self) -> list[str]:
        """What was read, and whose it is, as sentences."""
        return []

    def copies(self) -> list[Entry]:
        """For a table's key: a warning that holds for every study."""
        return []

    def provenance(self) -> list[Entry]:
        """For a table's key: `reading` in brief, with what most affects the numbers first."""
        return []

    def credit(self) -> list[Entry]:
        return []

    # Sentences

    def opening(self, scene: Scene) -> tuple[str, str, str]:
        """For the first three datasets."""
        raise NotImplementedError

    def wildest(self, scene: Scene) -> str:
        return f"Dataset {scene.split.wildest + 1:,} has the largest error of the {scene.count:,}."

    def why_unsettled(self, scene: Scene) -> str:
        """Empty while there are too few datasets to expect otherwise."""
        raise NotImplementedError

    @property
    def its_error(self) -> str:
        return "its error"

    def share(self, scene: Scene, share: str, gloss: str) -> str:
        """That the error is, for example, "80% variance". The gloss explains the term."""
        raise NotImplementedError

    def tie(self, scene: Scene, level: list[int], close: bool) -> str:
        """How the selected candidate stands among those level with it. `close` if it is one of a leading few."""
        raise NotImplementedError

    def as_good_a_guess(self, error: float) -> str:
        """The guess that ignores the inputs, if that is worth a mention and has no more error than this."""
        return ""

    def convergence(self, scene: Scene) -> str:
        raise NotImplementedError

    @property
    def weighs_more_data(self) -> bool:
        """Whether the remedies' advice always says what more data would buy."""
        return False

    @property
    def test_labels(self) -> str:
        """How the test labels differ from the training labels, if they do."""
        return ""

    @property
    def true_error(self) -> str:
        """How the true error differs in kind from a cross-validated score, if it does."""
        return ""
