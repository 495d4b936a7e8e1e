"""What cross-validation chose, as a table, JSON, CSV or HTML."""

import textwrap
from typing import Any

from bvtui.engine.studies.choice import Choice
from bvtui.errors import InputError
from bvtui.render.cells.tables import lay_out, plain_text
from bvtui.render.reports import key_text, paragraphs, reading_text, table_html, to_csv, to_json
from bvtui.render.theme import Look
from bvtui.views.choose.picks_table import WINNER, printed_picks
from bvtui.views.choose.sentence import how_often, overall
from bvtui.views.common.heading import reading, setting
from bvtui.views.common.scene import Scene


def _choice(scene: Scene) -> Choice:
    if not scene.choice or not scene.choice.datasets:
        raise InputError(scene.no_choice or "there are no numbers to save yet")
    return scene.choice


def _heading(scene: Scene, title: str, joint: str) -> str:
    return setting(scene.experiment, scene.experiment.sweep.knob, folded=True) + joint + title


def _words(scene: Scene) -> str:
    words = overall(scene, _choice(scene))
    if scene.experiment.get("test"):
        words += " The test table had no part in this."
    return f"{how_often(scene, _choice(scene))} {words}" if scene.revealed else words


def choice_text(scene: Scene, ascii_only: bool = False) -> str:
    look = Look("ascii" if ascii_only else "braille")
    table = printed_picks(scene)
    notes = f"{key_text(table, look)}\n{textwrap.fill(_words(scene), 110)}"
    heading = _heading(scene, table.title, "\n")
    return paragraphs(look, reading_text(scene.experiment), heading, plain_text(lay_out(table, look)), notes)


def choice_html(scene: Scene) -> str:
    table = printed_picks(scene)
    return table_html(table, _heading(scene, table.title, " · "), [_words(scene), *reading(scene.experiment)])


def _records(choice: Choice) -> list[dict[str, Any]]:
    """One for each row, and a last for the winner."""
    data = choice.to_dict()
    rows = [*data["rows"], dict.fromkeys(data["rows"][0]) | data["chosen"] | {"value": WINNER}]
    return [{choice.sweep: row.pop("value"), "datasets": choice.datasets, "folds": choice.folds, **row} for row in rows]


def format_choice(scene: Scene, format: str, ascii_only: bool = False) -> str:
    found = _choice(scene)
    if format == "table":
        return choice_text(scene, ascii_only)
    choice = Choice(found.accumulator, scene.experiment, found.folds)  # another row may have been selected since
    return to_json(choice.to_dict()) if format == "json" else to_csv(_records(choice))
