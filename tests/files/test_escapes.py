from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from bvtui.errors import InputError
from bvtui.files.setup import parse_document, read_setup
from bvtui.lessons.lesson import parse_lesson

LATEX = [
    r"\rho and \nu", r"\nu", r"the ratio \nu", r"2\nu", r"so $ab\nu$", r"a \ne b", r"a \neq b", r"\nabla f", r"x \to 0",
    r"\theta_0", r"\tau", r"2\times 3", r"\tilde f", r"\tanh x", r"\textbf x", r"A^\top", r"\beta", r"\bar y",
    r"\frac12", r"\forall x", r"a\right)", r"\upsilon", r"\Uparrow", r"\epsilon", r"\xi", r"\sigma^2", r"\(x\)",
    r"a\,b",
]  # fmt: skip


def caption(text):
    return parse_lesson(f"version = 2\n[[step]]\ncaption = {text}", "mine").stops[0].text


@pytest.mark.parametrize("text", LATEX)
def test_latex_in_double_quotes_suggests_single_quotes_which_work(text):
    for quotes in ('"', '"""'):
        with pytest.raises(InputError, match=r"step 1: caption: .* on line 3 .*single quotes"):
            caption(quotes + text + quotes)
    assert caption(f"'{text}'") == caption(f"'''{text}'''") == text
    assert caption('"' + text.replace("\\", "\\\\") + '"') == text


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r'"One.\nTwo"', "One. Two"), (r'"One\n\nuntil two"', "One\nuntil two"), (r'"so\nnothing"', "so nothing"),
        (r'"Keys:\nu undoes"', "Keys: u undoes"), (r'"a \ne.g. b"', "a e.g. b"), (r'"a\r\nb"', "a b"),
        (r'"a\tb\tthe end"', "a b the end"), (r'"\u03b2 is \"big\""', 'β is "big"'), (r'"$5\nand $6"', "$5 and $6"),
        ('"""one \\\n   two"""', "one two"), ('"""one \\\r\n two"""', "one two"), (r'"fine" # not "\rho"', "fine"),
        (r"""'say "\rho"'""", r'say "\rho"'), (r'"a \nless \nexists"', "a less exists"),
    ],
)  # fmt: skip
def test_real_escapes_keep_their_meaning(written, shown):
    assert caption(written) == shown


def test_the_place_is_named_whatever_the_key():
    text = 'version = 2\n[[step]]\ntitle = "it\'s"\n[[step]]\nexperiment = { n = 9, truth = "\\frac{x}{2}" }'
    with pytest.raises(InputError, match=r"step 2: truth: .*\\frac on line 5"):
        parse_lesson(text, "mine")


def test_a_description_that_is_never_shown_does_not_stop_a_file():
    Path("mine.toml").write_text('version = 2\nnotice = "\\rho"\n[experiment]\nn = 12', encoding="utf-8")
    assert read_setup(Path("mine.toml")).experiment.get("n") == 12


@given(st.lists(st.sampled_from([*LATEX, '"', "'", "#", "\\", "\nand", " = "])).map("".join))
def test_what_bvtui_writes_reads_back(text):
    for version in (1, 2):
        assert parse_document(tomli_w.dumps({"version": version, "title": text}))["title"] == text
