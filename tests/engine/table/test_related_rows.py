"""Groups, series, copies and gaps, against scikit-learn on the same rows."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline

import bvtui
from bvtui.engine.splitters.folds import Folds
from bvtui.files.setup import build_setup
from bvtui.files.sharing import experiment_toml
from tests.audit.related import copied, gappy, grouped, heavy, independent, plain, slow_series

LINE = {"model": "linear", "sweep": "lambda=0"}


def table(kind, rows=200, seed=0):
    return kind(np.random.default_rng(seed), rows)


def source_of(frame, **options):
    return bvtui.run(data=frame, datasets=1, **options).experiment.source


def errors(frame, **splitting):
    scores = cross_val_score(
        LinearRegression(), frame[["a", "b"]], frame.y, scoring="neg_mean_squared_error", **splitting
    )
    return -scores.mean()


@pytest.mark.parametrize("options", [{}, {"n": 150}, {"resample": "bootstrap"}], ids=str)
@pytest.mark.parametrize(("kind", "key"), [(grouped, "patient_id"), (copied, "y")])
def test_related_rows_are_never_on_both_sides(kind, key, options):
    frame = table(kind)
    source, who = source_of(frame, **options), frame[key].to_numpy()
    assert source.input_names == ("a", "b")
    for index in range(0, 40, 2):
        (first, test), (second, _) = source.divide(index), source.divide(index + 1)
        assert len(test) >= 10 and set(who[first]).isdisjoint(who[test])
        assert options or set(who[second]).isdisjoint([*who[first], *who[test]])


def test_grouped_folds_agree_with_scikit_learn():
    frame = table(grouped)
    choice = bvtui.choose(5, data=frame, datasets=8, **LINE)
    for repeat in range(8):
        order, folds = Folds(5).deal(choice.experiment.source.supply, repeat)
        dealt = frame.iloc[order]
        assert pd.Series(folds).groupby(dealt.patient_id.to_numpy()).nunique().max() == 1
        assert choice.pick(repeat).cv[0] == approx(errors(dealt, groups=folds, cv=LeaveOneGroupOut()))
    each = bvtui.choose("n", data=frame, datasets=1, **LINE)
    assert each.rows[0].cv == approx(errors(frame, groups=frame.patient_id, cv=LeaveOneGroupOut()))


def test_an_interval_counts_groups_and_not_rows():
    once = table(plain, 200).assign(subject=range(200))
    alone = bvtui.run(data=once, target="y", datasets=400, **LINE).rows[0].range
    often = bvtui.run(data=pd.concat([once] * 9), target="y", datasets=400, **LINE).rows[0].range
    assert (often.formula, often.formula_se) == (approx(alone.formula, rel=0.05), approx(alone.formula_se, rel=0.15))


@pytest.mark.parametrize("written", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%Y%m%d"])
def test_a_series_is_tested_on_its_latest_fifth(written):
    frame = table(slow_series)
    frame.assign(date=frame.date.dt.strftime(written)).sample(frac=1, random_state=0).to_csv("series.csv", index=False)
    result = bvtui.run(data="series.csv", **LINE)
    earlier, latest = (LinearRegression().fit(frame[["a", "b"]][rows], frame.y[rows]) for rows in np.s_[:80, 80:160])
    old, new = (model.predict(frame[["a", "b"]][160:]) for model in (earlier, latest))
    split, told = result.rows[0].range, result.to_dict()
    assert (split.formula, split.variance) == approx(
        (np.mean((new - frame.y[160:]) ** 2), np.mean((new - old) ** 2) / 2)
    )
    assert (told["data"]["time"], told["data"]["group"], told["approximate"]) == ("date", None, True)
    assert not split.settled
    assert bvtui.choose(5, data="series.csv", **LINE).rows[0].cv == approx(errors(frame, cv=TimeSeriesSplit(5)))


def test_rows_of_one_time_stay_together():
    frame = table(plain, 203).assign(day=np.arange(203) // 7)
    train, test = source_of(frame, target="y", time="day").divide(0)
    assert frame.day[train].max() < frame.day[test].min()


def test_independent_rows_raise_no_alarm():
    for seed in range(20):
        clean = source_of(table(independent, 300, seed)).encoded.clean
        assert (clean.relation.kind, clean.codes, clean.leaks) == ("", (), ())
    survey = pd.DataFrame(np.random.default_rng(0).integers(3, size=(200, 4)))
    assert not source_of(survey).notes


def test_whole_numbers_are_a_quantity_a_category_or_a_group():
    rng, value = np.random.default_rng(0), np.repeat(np.arange(1, 21), 10)
    frame = pd.DataFrame({"number of it": value, "a": rng.normal(size=200), "y": rng.normal(0, 0.3, 200)})
    unrelated = frame.assign(y=frame.y + rng.normal(size=21)[value])
    assert source_of(frame.assign(y=frame.y + np.log(value))).dimension == 2
    assert source_of(unrelated).value("group") == "number of it"
    assert source_of(unrelated.sample(frac=1, random_state=0)).value("categorical") == ("number of it",)
    assert source_of(unrelated, categorical="number of it").dimension == 21
    assert source_of(unrelated, group="none", categorical="none").dimension == 2


def test_a_gap_is_filled_from_the_training_rows_alone():
    frame = table(gappy)
    result = bvtui.run(data=frame, datasets=1, **LINE)
    train, test = (frame.iloc[rows] for rows in result.experiment.source.divide(0))
    model = make_pipeline(SimpleImputer(), LinearRegression()).fit(train[["a", "b"]], train.y)
    assert result.rows[0].range.formula == approx(np.mean((model.predict(test[["a", "b"]]) - test.y) ** 2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "side"}, "makes 2 groups, and at least 5"),
        ({"time": "side"}, "at 2 different times"),
        ({"time": "word"}, "is not a date or a number"),
        ({"group": "y"}, "is the target"),
        ({"group": "a", "time": "b"}, "give one"),
        ({"groups": [1, 2]}, "group='patient'"),
        ({"X": 1}, r"data=\(X, y\)"),
    ],
)
def test_a_split_that_cannot_be_made_gets_its_cause(options, message):
    with pytest.raises(bvtui.InputError, match=message):
        source_of(table(plain).assign(side=[0, 1] * 100, word=["p", "q"] * 100), target="y", **options)


def test_a_file_keeps_the_split_that_it_was_saved_with():
    table(grouped).to_csv("visits.csv", index=False)
    Path("old.toml").write_text('version = 2\n[experiment]\ndata = "visits.csv"\n')
    old, new = build_setup({"file": "old.toml"}), build_setup({"data": "visits.csv"})
    for setup, group in ((old, None), (new, "patient_id")):
        Path("again.toml").write_text(experiment_toml(setup))
        assert bvtui.run(file="again.toml", datasets=1).to_dict()["data"]["group"] == group


@pytest.mark.parametrize(("loss", "truths"), [("zero-one", (0.109, 0.057, 0.041)), ("log", (0.0615, 0.0448, 0.0256))])
def test_the_variance_of_classes_is_that_of_independent_training_sets(loss, truths):
    """The true values are from independent training sets of 160 points in the same world."""
    found = []
    for seed in range(25):
        rng = np.random.default_rng(seed)
        x = rng.uniform(-3, 3, (400, 2))
        y = rng.random(400) < 1 / (1 + np.exp(-1.5 * (x[:, 1] - np.sin(x[:, 0]))))
        result = bvtui.run(data=(x, y), loss=loss, model="knn", sweep="k=1,5,15", datasets=20)
        found.append([row.range.variance for row in result.rows])
    assert np.mean(found, axis=0) == approx(truths, rel=0.12)


def test_intervals_hold_under_heavy_tailed_noise():
    """t₃ noise has a variance of 3, to which the bend that a line misses adds about a half."""
    splits = [bvtui.run(data=table(heavy, 400, seed), datasets=40, **LINE).rows[0].range for seed in range(120)]
    held = [abs(split.formula - 3.49) <= 2 * split.formula_se for split in splits if split.settled]
    assert len(held) > 40 and np.mean(held) >= 0.88


def test_the_bootstrap_draws_whole_groups():
    frame = table(grouped, 600)
    paired, drawn = (
        bvtui.run(data=frame, model="mean", sweep="n=240", resample=way, datasets=400).rows[0].range.variance
        for way in ("pairs", "bootstrap")
    )
    assert drawn == approx(paired, rel=0.35)


def test_a_test_table_with_the_same_groups_is_not_said_to_have_new_ones():
    frame = table(grouped, 400)
    notes = " ".join(source_of(frame[::2], test=frame[1::2], group="patient_id").notes)
    assert "errors are not for a new group" in notes and "errors are for" not in notes


def test_a_series_needs_no_date_but_a_sorted_table_is_not_one():
    walks = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)).cumsum(axis=0))
    assert source_of(walks).is_series and source_of(walks.assign(trend=np.arange(300.0)), target="2").is_series
    assert not any(source_of(walks.sort_values(column)).is_series for column in walks)


def test_groups_of_unrelated_rows_do_not_widen_an_interval():
    frame = table(plain, 900).assign(batch=np.arange(900) // 9)
    rows, groups = (
        bvtui.run(data=frame, target="y", columns="a, b", group=group, datasets=400, **LINE).rows[0].range.formula_se
        for group in ("none", "batch")
    )
    assert groups == approx(rows, rel=0.3)


def test_a_series_that_has_drifted_is_not_split_and_says_why():
    frame = table(slow_series)
    result = bvtui.run(data=frame.assign(y=frame.y + 50 * (frame.index < 80)), time="date", **LINE)
    assert not result.rows[0].range.is_split and "the series drifts too much" in " ".join(repr(result).split())
