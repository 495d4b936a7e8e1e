"""A result as a table, JSON, CSV or HTML."""

import csv
import html
import io
import json
import textwrap
from collections.abc import Sequence
from typing import Any

from bvtui.engine.batches import SCOPES
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.studies.decomposition import Result
from bvtui.errors import printable
from bvtui.render.cells.tables import key_line, lay_out, plain_text
from bvtui.render.theme import Look
from bvtui.views.common.heading import reading, setting
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import counted
from bvtui.views.common.text_table import TextTable
from bvtui.views.explore.table import printed_table
from bvtui.views.sentences import sentence

FORMATS = ("table", "json", "csv")
PROSE = 110  # columns


def key_text(table: TextTable, look: Look) -> str:
    return "  ".join(plain_text([key_line(entry, look)]) for entry in table.key)


def paragraphs(look: Look, *texts: str) -> str:
    return printable(look.spell("\n\n".join(text.strip("\n") for text in texts if text.strip())))


def reading_text(experiment: Experiment) -> str:
    return "\n".join(textwrap.fill(line, PROSE) for line in reading(experiment))


def result_text(scene: Scene, ascii_only: bool = False) -> str:
    look = Look("ascii" if ascii_only else "braille")
    table = printed_table(scene)
    heading = f"{setting(scene.experiment, scene.result.sweep)}\n{table.title} · {counted(scene.count, 'dataset')}"
    verdict = textwrap.fill(sentence(scene), PROSE) if scene.count > 3 else ""
    body = plain_text(lay_out(table, look))
    return paragraphs(look, reading_text(scene.experiment), heading, body, f"{key_text(table, look)}\n{verdict}")


def table_html(table: TextTable, caption: str, notes: Sequence[str]) -> str:
    def row(texts: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(text.strip())}</{tag}>" for text in texts) + "</tr>"

    def texts(index: int) -> list[str]:
        cells = [column.cells[index] for column in table.columns]
        return [text for text, _ in ([cells[0], *table.remarks[index]] if index in table.remarks else cells)]

    header = row([f"{column.joint} {column.header}" for column in table.columns], "th")
    body = "".join(row(texts(index), "td") for index in range(table.rows))
    below = "<br>".join(map(html.escape, [key_text(table, Look()), *notes]))
    above = f"<caption>{html.escape(caption)}</caption><thead>{header}</thead>"
    return f"<table>{above}<tbody>{body}</tbody></table><p>{below}</p>"


def result_html(scene: Scene) -> str:
    caption = f"{setting(scene.experiment, scene.result.sweep)} · {counted(scene.count, 'dataset')}"
    return table_html(printed_table(scene), caption, [sentence(scene), *reading(scene.experiment)])


def to_json(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=2, allow_nan=False)


def to_csv(records: Sequence[dict[str, Any]]) -> str:
    def cell(value: Any) -> Any:
        if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
            return f"'{value}"  # or a spreadsheet would run it as a formula
        return str(value).lower() if isinstance(value, bool) else value

    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([map(cell, records[0]), *(map(cell, r.values()) for r in records)])
    return out.getvalue().rstrip("\n")


def result_records(result: Result, limit: bool = True) -> list[dict[str, Any]]:
    """One flat record for each row, with both scopes where the truth is known."""
    experiment = result.experiment
    records = []
    for row in result.to_dict(limit)["rows"]:
        record = {result.sweep: row["value"], "datasets": result.datasets, "train": row["train"]}
        for scope in SCOPES if experiment.knows_truth else SCOPES[:1]:
            found = row[scope].pop("limit") or {}
            if experiment.knows_truth:
                names = (experiment.loss.bias_key, "variance", "total", "total_se")
                row[scope] |= {f"limit_{name}": found.get(name) for name in names}
            row[scope]["limit_infinite"] = bool(found.get("infinite"))
            record |= {f"{scope}_{name}": value for name, value in row[scope].items()}
        record |= {name: row[name] for name in ("ill_conditioned", "unconverged")}
        records.append(record | approximate(experiment))
    return records


def approximate(experiment: Experiment) -> dict[str, bool]:
    return {} if experiment.knows_truth else {"approximate": experiment.approximate}


def format_result(
    result: Result, format: str, scope: str = "range", limit: bool = True, ascii_only: bool = False
) -> str:
    if format == "table":
        return result_text(Scene.of(result, scope, limit), ascii_only)
    return to_json(result.to_dict(limit)) if format == "json" else to_csv(result_records(result, limit))
