"""The words for a user's table."""

from contextlib import suppress

from bvtui.engine.experiment.switching import usual_n
from bvtui.engine.table.error_splits import FEWEST_RESAMPLES
from bvtui.engine.table.handing import Help, help_needed
from bvtui.engine.table.source import TableSource
from bvtui.errors import InputError, printable
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import counted, either, estimate, short, two_digits
from bvtui.views.common.text_table import Entry
from bvtui.views.wording.base import SLIGHT, Wording

MOST_NAMED = 12


class TableWording(Wording):
    source: TableSource
    heading, sum_name = "Table", "error"
    unserialisable = "a table from Python or a pipe; save the table as a CSV file, and open that"
    unused_by_folds = ("n", "resample", "test", "sigma")

    @property
    def repeat_noun(self) -> str:
        """A table is one dataset, however often it is dealt into folds."""
        return "repeat" if self.source.is_series else "shuffle"

    @property
    def output_name(self) -> str:
        return f"P({self.source.class_names[-1]})" if self.source.classes else str(self.source.target)

    @property
    def unsplit_name(self) -> str:
        return "not split"

    @property
    def overlap(self) -> str:
        return "" if self.source.splitter.paired else self.source.resample

    def scope_name(self, scope: str) -> str:
        if self.source.encoded.test:
            return "on the test table"
        kind = self.source.encoded.clean.relation.kind
        return {"group": "on held-out groups", "time": "on the latest rows"}.get(kind, "on held-out rows")

    def picture_title(self, on_map: bool) -> str:
        return "The data" if on_map else "The table"

    def table_title(self, error: str, scope: str) -> str:
        trained = "" if self.experiment.sweep.knob == "n" else f" · trained on {self.source.n:,}"
        return f"{error[0].upper()}{error[1:]} {self.scope_name(scope)}{trained}"

    def leader_title(self, diagnosis: str) -> str:
        return "Lowest"

    def options(self) -> dict[str, str]:
        table, test, why = self.source, self.source.encoded.test, self.source.approximation(self.experiment.loss)
        relation = table.encoded.clean.relation
        return {
            "data": f"{table.target} in {table.encoded.clean.name}, {counted(table.rows, 'row')}",
            "test": f"tested on {test.name if test else ''}",
            "group": f"split by {table.value('group')}" if relation.kind == "group" else "rows shuffled",
            "time": f"in order of {relation.column or 'row'}" if table.is_series else "in no order of time",
            "seen": f"the model sees {counted(table.width, 'input')}",
            "n": f"n = {table.n}",
            "sigma": f"σ = {short(table.sigma)}, as given",
            "resample": f"approximate split ({why})" if why else "disjoint pairs of training sets",
        }

    def reading(self) -> list[str]:
        table, clean, experiment = self.source, self.source.encoded.clean, self.experiment
        read = f"Read {counted(table.rows + clean.dropped, 'row')} of {clean.name}"
        if clean.dropped:
            read += f", and dropped {clean.dropped:,} with no target, which leaves {counted(table.rows, 'row')}"
        classes = f" ({_listing(clean.classes)})" if clean.classes else ""
        lines = [f"{read}. Predicting {clean.target}{classes} from {_listing(clean.inputs)}.", *table.notes]
        lines += self._handing()
        if experiment.sweep.knob == "terms" and not experiment.model.listed and any(clean.levels):
            ends = _listing(tuple(map(str, table.whole_inputs)))
            lines.append(f"With a term for each category, those inputs join the model in turn at terms = {ends}.")
        if table.n == usual_n(experiment) < table.usual_n:
            usual = f"the usual {table.usual_n:,} are too many for this model"
            lines.append(f"Each training set has {table.n:,} rows, since {usual}.")
        if clean.credit:
            lines.append(f"Data: {clean.credit}.")
        return [printable(line) for line in lines]

    def _handing(self) -> list[str]:
        """What is done about gaps, text and labels before the model sees them."""
        clean, model, help = self.source.encoded.clean, self.experiment.model, Help(fill=True)
        lines, gaps = [], sorted(clean.gaps, key=lambda name: -clean.gaps[name])
        if model.is_user_estimator:
            with suppress(InputError):  # the run reports that the estimator fails
                help = help_needed(self.source, model, self.experiment.loss)
            if clean.texts and not (help.drop_texts or help.encode):
                lines.append(f"{model.name} does get {_listing(tuple(text.name for text in clean.texts))}.")
            if help.encode:
                lines.append(f"{model.name} cannot take text, so it gets a column of 0 and 1 for each category.")
            if help.number_classes:
                lines.append(f"{model.name} cannot take these labels, so it gets the classes as 0, 1…")
        if gaps:
            where = ", ".join(f"{name} ({clean.gaps[name]:,})" for name in gaps[:3]) + ", and others" * (len(gaps) > 3)
            done = "filled from each training set" if help.fill else f"left for {model.name}"
            lines.append(f"Gaps are {done}: {where}.")
        return lines

    def splitting(self) -> list[Entry]:
        encoded, relation = self.source.encoded, self.source.encoded.clean.relation
        if encoded.warning:
            return [Entry("too hopeful", f"if {counted(encoded.repeated, 'row')} are copies", "warning")]
        if encoded.test and encoded.test.shared_groups:
            return [Entry("too hopeful", f"for a new {printable(str(relation.column))}", "warning")]
        if relation.kind in ("group", "time"):
            return [
                Entry("split by" if relation.kind == "group" else "in order of", printable(relation.column or "row"))
            ]
        return [Entry("copies", "stay together")] if relation.kind else []

    def caveat(self) -> str:
        leaks = self.source.encoded.clean.leaks
        advice = "so these errors mean little unless it is known beforehand. Leave it out with --exclude."
        return printable(f"{leaks[0]} alone gives {self.source.target}, {advice}") if leaks else ""

    @property
    def folds_in_order(self) -> bool:
        return self.source.is_series

    def provenance(self) -> list[Entry]:
        entries, clean, read = self.splitting(), self.source.encoded.clean, ["rows used"]
        if why := self.source.approximation(self.experiment.loss):
            entries.append(Entry("approximate", f"({why})", "warning"))
        elif self.experiment.loss.counts_mistakes:
            entries.append(Entry("split", "of Kohavi and Wolpert"))
        if clean.gaps:
            read.append(counted(sum(clean.gaps.values()), "gap"))
        if clean.dropped:
            read.append(f"{clean.dropped:,} dropped")
        if clean.left_out:
            read.append(f"{counted(len(clean.left_out), 'column')} left out")
        if clean.stand_ins:
            entries.insert(0, Entry(printable(clean.stand_ins[0]), "may mean missing", "warning"))
        return [*entries, Entry(f"{self.source.rows:,}", ", ".join(read))]

    def credit(self) -> list[Entry]:
        whose = self.source.encoded.clean.credit
        return [Entry("data:", whose, "dim")] if whose else []

    def opening(self, scene: Scene) -> tuple[str, str, str]:
        return (
            f"One dataset: {self.source.n:,} of the table's rows, to train the model. Other rows test it.",
            "Other rows of the same table give another fit.",
            "How far the fits disagree is variance. The error that they share is bias and noise.",
        )

    def why_unsettled(self, scene: Scene) -> str:
        cases = {"group": "groups", "time": "independent stretches"}.get(
            self.source.encoded.clean.relation.kind, "rows"
        )
        return f"too few {cases}, or too wild fits" if scene.count >= FEWEST_RESAMPLES else ""

    @property
    def drift(self) -> str:
        return "the series drifts too much" if self.source.is_series and self.source.gives_variance else ""

    @property
    def its_error(self) -> str:
        """Names n, since a reader might assume that the model was trained on every row."""
        return "its error" if self.experiment.sweep.knob == "n" else f"its error at n = {self.source.n:,}"

    def share(self, scene: Scene, share: str, gloss: str) -> str:
        return f"{self.its_error} is {'' if scene.split.settled else 'roughly '}{share}."

    def tie(self, scene: Scene, level: list[int], close: bool) -> str:
        """More shuffles of a table do not break a tie, so there is no "yet"."""
        splits = [scene.split, *(scene.splits[other] for other in level)]
        if close and all(split.settled for split in splits):
            errors = [split.formula for split in splits]
            verb = "is close to" if max(errors) <= SLIGHT * min(errors) else "cannot be told from"
            return f"{verb} {either(scene, level)}"
        return "is not clearly beaten by any other" if scene.split.settled else ""

    def as_good_a_guess(self, error: float) -> str:
        loss = self.experiment.loss
        if self.experiment.model.name == "mean":
            return ""
        return f"guessing {loss.blind_guess}" if loss.blind_guess and error >= self.source.blind_error(loss) else ""

    def convergence(self, scene: Scene) -> str:
        error, spread, text = scene.split.formula, scene.split.formula_se, f"After {scene.count:,} datasets"
        if scene.split.no_error_seen:
            return f"{text} no error has been seen."
        if not spread:
            return f"{text} the error is about {two_digits(error)}."
        text += f" the error is {estimate(error, spread / 2)} ± {estimate(2 * spread, spread / 2)}."
        if self.source.is_series:
            return f"{text} A series has only one latest block, so more datasets add nothing."
        rows = len(self.source.encoded.y)
        return f"{text} More datasets steady it, but with only {rows:,} rows the interval cannot close."

    @property
    def weighs_more_data(self) -> bool:
        return True


def _listing(names: tuple[str, ...]) -> str:
    names = tuple(f'"{name}"' if "," in name else name for name in names)
    if len(names) > MOST_NAMED + 1:
        return f"{', '.join(names[:MOST_NAMED])} and {len(names) - MOST_NAMED} more"
    return ", ".join(names)
