"""Formats, columns and cells that published tables have."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import polars
import pytest

import bvtui
from tests.audit.related import plain
from tests.support.tables import read_clean_table


@pytest.fixture
def frame():
    return plain(np.random.default_rng(0), 200).round(3)


def read(frame, **options):
    frame.to_csv("t.csv", index=False)
    return read_clean_table("t.csv", **options)


def test_every_format_gives_the_same_table(frame):
    frame.to_parquet("t.parquet")
    frame.to_csv("t.csv.gz", index=False)
    frame.to_json("t.json", orient="records")
    frame.to_json("t.jsonl", orient="records", lines=True)
    for data in ("t.parquet", "t.csv.gz", "t.json", "t.jsonl", polars.from_pandas(frame)):
        clean = read_clean_table(data)
        np.testing.assert_array_equal(np.column_stack([clean.numbers, clean.y]), frame)
    command = [sys.executable, "-m", "bvtui", "run", "--data", "-", "--datasets", "2"]
    assert "Read 200 rows" in subprocess.check_output(command, input=frame.to_csv(index=False), text=True)


@pytest.mark.parametrize(("name", "cause"), [("t.arff", "ARFF"), ("t.mat", "MATLAB"), ("t.parquet", "needs pyarrow")])
def test_a_format_that_cannot_be_read_is_named(name, cause, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    Path(name).write_text("1,2")
    with pytest.raises(bvtui.InputError, match=cause):
        read_clean_table(name)


def test_a_named_sheet_is_read_without_a_stray_cell_far_below(frame):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Second")
    for row in [list(frame), *frame.to_numpy().tolist()]:
        sheet.append(row)
    sheet["Z100000"] = "x"
    book.save("t.xlsx")
    clean = read_clean_table("t.xlsx", sheet="second")
    assert clean.y.tolist() == frame.y.tolist() and "Z100000" in clean.notes[0]


@pytest.mark.parametrize("name", ["row.names", "%", "place"])
def test_a_row_number_that_follows_the_target_is_left_out(frame, name):
    frame = frame.sort_values("y")
    frame.insert(0, name, range(1, 201))
    assert read(frame).left_out == (name,)


def test_an_input_that_gives_the_target_away_is_named_first(frame):
    assert read(frame.assign(b=np.exp(frame.y))).leaks == read(frame.assign(y=frame.b > 0)).leaks == ("b",)
    assert "b alone gives y" in repr(bvtui.run(data="t.csv", datasets=20))
    assert read(frame, exclude=("b",)).inputs == ("a",) and not read(frame).leaks


def test_a_number_that_stands_for_a_gap_is_named_and_can_be_declared(frame):
    frame = frame.assign(a=frame.a.mask(frame.index < 30, -200))
    assert "30 cells of 'a' are -200" in read(frame).notes[0]
    assert read(frame, missing=("-200",)).gaps == {"a": 30}


def test_signs_and_bounds_are_plain_categories(frame):
    clean = read(frame.assign(a=np.where(frame.a > 0, "+", "-"), y=np.where(frame.y > 0, ">5K", "<=5K")))
    assert (clean.levels[0], clean.classes, clean.notes) == (("+", "-"), ("<=5K", ">5K"), ())


@pytest.mark.parametrize("last", [",,,", ["late", "early", *[""] * 198], [f"remark {i} here" for i in range(200)]])
def test_the_default_target_is_the_last_column_that_can_be_one(frame, last):
    assert read(frame.assign(remarks=last)).target == "y"


def test_the_target_can_be_an_expression_in_one_column(frame):
    clean = read(frame, target="exp(Y)/2")
    assert clean.inputs == ("a", "b") and clean.y == pytest.approx(np.exp(frame.y) / 2)
    assert read_clean_table("t.csv", like=clean).y.tolist() == clean.y.tolist()
    with pytest.raises(bvtui.InputError, match=r"row \d+, column 'y'.*no finite value"):
        read(frame, target="log(y)")


def test_truths_as_people_write_them():
    def error(truth):
        return bvtui.run(truth=truth, datasets=4).rows[0].range.formula

    assert error("cos(t)") == error("np.cos(np.add(x, 0))") == pytest.approx(error(lambda x: np.cos(x[:, 0])), rel=0.01)
    with pytest.raises(bvtui.InputError, match="leave the noise out"):
        error("3x + E")
