"""A user's estimator meets the rows that `cross_val_score` would give it."""

import numpy as np
import pytest
import sklearn
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

import bvtui
from tests.audit.related import gappy, plain


def check(frame, model, by_hand=None, **options):
    """One dataset's error is that of the same model, fitted by hand to the same rows. Gives what was printed."""
    result = bvtui.run(data=frame, target="y", model=model, sweep="n=300", datasets=1, **options)
    train, test = (frame.iloc[rows] for rows in result.experiment.source.divide(0))
    predicted = (by_hand or model).fit(train.drop(columns="y"), train.y).predict(test.drop(columns="y"))
    losses = predicted != test.y if sklearn.base.is_classifier(model) else (predicted - test.y) ** 2
    assert result.rows[0].range.formula == approx(losses.mean())
    return " ".join(repr(result).split())


@pytest.fixture
def frame():
    return plain(np.random.default_rng(0), 900)


def test_gaps_reach_an_imputer_and_are_filled_for_a_model_without_one():
    frame, imputing = gappy(np.random.default_rng(0), 900), make_pipeline(SimpleImputer(), LinearRegression())
    assert "Gaps are left" in check(
        frame, make_pipeline(SimpleImputer(strategy="constant", fill_value=3), LinearRegression())
    )
    assert "Gaps are filled" in check(frame, LinearRegression(), imputing)


def test_labels_are_the_original_ones_and_the_task_follows_the_classifier(frame):
    check(frame.assign(y=1 + (frame.y > 0)), LogisticRegression(class_weight={1: 50}), loss="zero-one")
    check(frame.assign(y=np.where(frame.y > 0, "up", "down")), LogisticRegression(class_weight={"up": 9}))


def test_text_with_many_values_reaches_an_encoder(frame):
    frame.insert(1, "town", [f"town of {number}" for number in np.random.default_rng(1).integers(300, size=900)])
    encoder = make_column_transformer((TargetEncoder(cv=KFold()), ["town"]), remainder="passthrough")
    check(frame, make_pipeline(encoder, LinearRegression()))
    check(frame, make_pipeline(encoder, LinearRegression()), columns="a, town, b")
    with pytest.raises(bvtui.InputError, match="only your own estimator"):
        bvtui.run(data=frame, columns="a, town")


def test_text_is_encoded_for_a_model_that_cannot_take_it(frame):
    frame = frame.assign(side=np.where(frame.b > 0, "left", "right"))
    encoder = make_column_transformer((sklearn.preprocessing.OneHotEncoder(), ["side"]), remainder="passthrough")
    assert "cannot take text" in check(frame, LinearRegression(), make_pipeline(encoder, LinearRegression()))


def test_the_callers_configuration_reaches_the_workers(frame):
    with sklearn.config_context(transform_output="pandas"):
        check(
            frame, make_pipeline(StandardScaler(), make_column_transformer(("passthrough", ["a"])), LinearRegression())
        )
