"""Choosing the target and the inputs, data from Python, and test tables."""

import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from bvtui.errors import InputError
from bvtui.tables.reading import column_names
from tests.support.flats import HEADER, ROWS, assert_flats, saved, with_cell, with_column
from tests.support.tables import read_clean_table

COUNT = range(1, len(ROWS) + 1)


def flats():
    return pd.DataFrame(ROWS, columns=HEADER)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("ID", COUNT, "identifier"),
        ("No.", COUNT, "identifier"),
        ("Unnamed: 0", COUNT, "identifier"),
        ("agentId", [7, 9] * 7, "identifier"),
        ("ref", [f"A-{i}" for i in COUNT], "identifiers or free text"),
        ("remark", ["", *(f"flat {i} is nice" for i in COUNT[1:])], "identifiers or free text"),
        ("sold", ["2024-01-31", "2024-02-01T10:00:00Z"] * 7, "dates"),
        ("sold", ["31.01.2024", "1 Feb 2024"] * 7, "dates"),
        ("sale date", [20240131, 20240201] * 7, "dates"),
        ("country", ["", *["UK"] * 13], "one value"),
        ("spare", [""] * 14, "empty"),
    ],
)
def test_a_column_that_is_left_out_is_named_and_drops_no_row(name, cells, reason):
    clean = read_clean_table(saved(with_column(name, cells)))
    assert_flats(clean)
    assert clean.left_out == (name,)
    assert len(clean.notes) == 1 and name in clean.notes[0] and reason in clean.notes[0]


@pytest.mark.parametrize("name", ["year", "size", "x", "paid", "humid"])
def test_sorted_whole_numbers_are_an_input(name):
    assert read_clean_table(saved(with_column(name, COUNT))).numbers[:, 0].tolist() == list(COUNT)


def test_a_counter_is_an_input_when_it_is_alone_or_asked_for():
    assert read_clean_table(saved([[i, i * i] for i in COUNT])).numbers[:, 0].tolist() == list(COUNT)
    clean = read_clean_table(saved(with_column("id", COUNT)), columns=["AGE", "Id"])
    assert clean.inputs == ("age", "id")
    assert clean.numbers.tolist() == [[row[1], i] for i, row in zip(COUNT, ROWS, strict=True)]


@pytest.mark.parametrize("cell", ["", "about 3"])
def test_an_unused_column_is_no_obstacle(cell):
    assert read_clean_table(saved(with_cell(3, "area", cell)), columns=["age"]).y.tolist() == [row[3] for row in ROWS]


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["North", "North", "north ", "NORTH", "South", "South", "South"], ("North", "South")),
        (["AA", "Aa", "aa", "AA", "Aa", "aa", "AA"], ("AA", "Aa", "aa")),
        (["EU", "NA", "AS", "EU", "NA", "AS", "EU"], ("AS", "EU", "NA")),
        (["None", "Brick"] * 3 + ["None"], ("Brick", "None")),
        (["18-25", "26-35"] * 3 + ["36+"], ("18-25", "26-35", "36+")),
    ],
)
def test_categories(cells, levels):
    clean = read_clean_table(saved(with_column("kind", cells * 2)))
    assert (clean.levels[0], clean.dropped) == (levels, 0)


def test_classes():
    clean = read_clean_table(flats(), "District")
    assert (clean.classes, clean.y.tolist()) == (("centre", "north", "south"), [i % 3 for i in range(14)])
    assert read_clean_table(flats(), "age").classes == ()
    clean = read_clean_table(flats(), "age", classify=True)
    assert (clean.classes, clean.y.tolist()) == (tuple(map(str, range(11))), [row[1] for row in ROWS])
    clean = read_clean_table(saved(with_column("sold", ["TRUE", "FALSE"] * 7)), "sold")
    assert (clean.classes, clean.y.tolist()) == (("False", "True"), [1, 0] * 7)


@pytest.mark.parametrize(
    ("asked", "option", "message"),
    [
        ({"target": "when"}, "target", "'When' holds dates"),
        ({"target": "wen"}, "target", "did you mean 'When'"),
        ({"target": "district", "classify": False}, "target", "classes such as 'centre'"),
        ({"target": "n", "classify": True}, "target", "28 different values, and there may be 20 classes"),
        ({"target": "town"}, "target", "at least 2 classes"),
        ({"target": "price", "columns": ["aera"]}, "columns", "did you mean 'area'"),
        ({"target": "price", "columns": ["PRICE"]}, "columns", "is the target"),
        ({"target": "price", "columns": ["when"]}, "columns", "holds dates"),
    ],
)
def test_a_wrong_choice_gets_the_cause(asked, option, message):
    frame = pd.concat([flats(), flats()]).assign(n=range(28), town="Selare", When=pd.Timestamp("2024-01-31"))
    with pytest.raises(InputError, match=message) as refusal:
        read_clean_table(frame, **asked)
    assert refusal.value.option == option
    assert column_names(frame) == (*HEADER, "n", "town", "When")


def test_the_limits_on_categories():
    def table(columns, levels):
        return pd.DataFrame({f"c{j}": [f"k{i % levels}" for i in range(300)] for j in range(columns)}).assign(
            y=range(300)
        )

    assert len(read_clean_table(table(10, 100)).levels[9]) == 100
    with pytest.raises(InputError, match="1,100 inputs, and the limit is 1,000"):
        read_clean_table(table(11, 100))
    with pytest.raises(InputError, match="101 different texts, and a category may have 100"):
        read_clean_table(table(1, 101), columns=["c0"])


def test_an_estimator_gets_the_columns_as_they_came():
    rows = np.array([5, 0, 5, 9])
    frame = flats().astype({"area": "float32", "age": "Int16"}).rename(columns={"area": 7})
    frame.insert(0, "lift", [True, False] * 7)
    frame.insert(0, "floor", pd.Categorical([3, 1] * 7, categories=[3, 2, 1], ordered=True))
    for data, expected in ((frame, frame), (saved([HEADER, *ROWS]), flats())):
        clean = pickle.loads(pickle.dumps(read_clean_table(data)))
        pd.testing.assert_frame_equal(clean.original(rows), expected.iloc[rows, :-1].reset_index(drop=True))
    assert clean.rebuild(np.array([[1, 2.5, 2]])).to_dict("records") == [{"area": 1, "age": 2.5, "district": "south"}]


def test_arrays_and_lists_need_no_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    x = np.array([[1, 0, 4], [2, 0, 1], [3, 0, 2]], dtype=np.int32)
    clean = read_clean_table((x, ["b", "a", "b"]))
    assert (clean.name, clean.source, clean.inputs, clean.target) == ("your table", None, ("x1", "x2", "x3"), "y")
    assert (clean.classes, clean.y.tolist()) == (("a", "b"), [1, 0, 1])
    np.testing.assert_array_equal(clean.original(np.array([2, 0])), x[[2, 0]], strict=True)
    clean = read_clean_table(([[1.5, "u"], [None, "u"], [2, "v"], [3, "u"]], [1, 2, 3, np.nan]))
    assert (clean.original(np.array([0, 2])).tolist(), clean.dropped, clean.gaps) == (
        [[1.5, "u"], [2, "v"]],
        1,
        {"x1": 1},
    )


def test_a_pair_of_pandas_objects_is_matched_by_position():
    assert_flats(read_clean_table((flats().iloc[:, :3], flats()["price"].set_axis(range(14, 0, -1)))))
    with pytest.raises(InputError, match="X holds the target"):
        read_clean_table((flats(), flats()["price"]))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.ones((3, 2)), "a pair"),
        (([1, 2, 3], [1, 2]), "X has 3 rows, but y has 2"),
        (([[1, 2], [3]], [1, 2]), "differ in length"),
        (([1, 2], [[1, 2], [3, 4]]), "y must be one column"),
        (([1, np.inf, 3], [1, 2, 3]), "row 1, column 'x1': 'inf'"),
        (([1, 10**400, 3], [1, 2, 3]), "row 1, column 'x1'"),
        ("sklearn:irsi", "did you mean 'sklearn:iris'"),
    ],
)
def test_other_data_gets_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_clean_table(data)


def test_nothing_is_shared_or_writable():
    x, y = np.array([1.0, 2, 3]), np.array([4.0, 5, 7])
    clean = read_clean_table((x, y))
    x[0] = y[0] = 0
    clean.rebuild(clean.numbers)[:] = 0
    assert (clean.numbers.tolist(), clean.y.tolist()) == ([[1], [2], [3]], [4, 5, 7])
    assert not clean.numbers.flags.writeable and not clean.y.flags.writeable
    frame = flats()
    assert not np.shares_memory(read_clean_table(frame).y, frame["price"].to_numpy())


@pytest.mark.parametrize(
    ("name", "author"), [("diabetes", "Efron"), ("iris", "Fisher"), ("wine", "Forina"), ("breast_cancer", "Wolberg")]
)
def test_bundled_tables(name, author):
    bunch = datasets.load_diabetes(scaled=False) if name == "diabetes" else getattr(datasets, f"load_{name}")()
    clean = read_clean_table(f"sklearn:{name}")
    np.testing.assert_array_equal(clean.numbers, bunch.data)
    if name == "diabetes":
        np.testing.assert_array_equal(clean.y, bunch.target)
    else:
        assert [clean.classes[int(code)] for code in clean.y] == list(bunch.target_names[bunch.target])
    assert author in clean.credit and author in bunch.DESCR and clean.source == f"sklearn:{name}"


def test_a_test_table_takes_the_training_codes():
    training = read_clean_table(flats().astype({"district": "category"}))
    rows = [["PRICE", "District", "remark", "age", "area"], [9, "South", "", 1, 2.5], [8, "east", "", 1, 3.5]]
    test = read_clean_table(saved(rows), like=training)
    assert (test.inputs, test.target) == (training.inputs, "price")
    assert (test.numbers.tolist(), test.y.tolist()) == ([[2.5, 1, 2], [3.5, 1, 3]], [9, 8])
    assert test.levels[2] == ("centre", "north", "south", "east")
    assert test.original(np.arange(2))["district"].tolist() == ["south", "east"]


def test_a_test_table_without_names_is_matched_by_position():
    training = read_clean_table(flats()[["age", "area", "district"]], columns=["area"])
    test = read_clean_table(([[1, 2.5]], ["south"]), like=training)
    assert (test.numbers.tolist(), test.y.tolist(), test.classes) == ([[2.5]], [2], training.classes)
    assert list(test.original(np.arange(1))) == ["area"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (with_cell(6, "district", "east"), "row 6, column 'district': 'east' is not a class"),
        (with_cell(1, "age", "built"), "no column 'age'"),
        (with_cell(4, "age", "old"), "row 4, column 'age'"),
        ([HEADER, *([1.5, "old", *row[2:]] for row in ROWS)], "row 2, column 'age': 'old' is not a number"),
    ],
)
def test_a_test_table_that_does_not_fit(rows, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_clean_table(saved(rows), like=read_clean_table(flats(), "district"))
    assert refusal.value.option == "test"
