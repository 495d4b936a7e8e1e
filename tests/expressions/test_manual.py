import re
from pathlib import Path

import pytest

from bvtui.errors import InputError
from bvtui.expressions.function import parse_function
from bvtui.options.kinds import Expressions

MANUAL = (Path(__file__).parents[2] / "docs" / "expressions.md").read_text(encoding="utf-8")


def table(heading):
    """The rows under a heading row, as lists of cells."""
    lines = MANUAL.split(f"| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    assert lines
    return [line.strip("| ").split(" | ") for line in lines]


def code(cell):
    return re.findall("`(.*?)`", cell)


def test_the_examples_are_read():
    assert not any(parse_function(text).constant for _, examples in table("From") for text in code(examples))


def test_the_refusals_and_their_cures():
    for refused, _, cures in table("Text"):
        assert not any(parse_function(text).constant for text in code(cures))
        for text in code(refused):
            with pytest.raises(InputError):
                parse_function(text)


def test_the_lists_have_their_lengths():
    for text, count in table("List"):
        assert len(Expressions().parse(code(text)[0])) == int(count)
