"""Textual resets and restates the whole style around every run of text. Sending only what differs halves a frame."""

import re
from functools import lru_cache

STYLE = re.compile(r"\x1b\[([0-9;]*)m")
MOVES = re.compile(r"(?:\n|\x1b\[[0-9;]*H)*")
PART = re.compile(r"[34]8;5;[0-9]+|[34]8;2;[0-9]+;[0-9]+;[0-9]+|[0-9]+")


def _parts(style: str) -> dict[str, str]:
    """Keyed by what each sets: the ink, the paper, or an attribute such as bold."""
    slots = {"3": "ink", "9": "ink", "4": "paper", "1": "paper"}
    return {slots.get(part[0], part) if len(part) > 1 else part: part for part in PART.findall(style)}


@lru_cache(maxsize=4096)
def _change(old: str, new: str) -> str:
    before, after = _parts(old), _parts(new)
    if not before.keys() <= after.keys():
        return f"\x1b[0;{new}m" if new else "\x1b[0m"
    return f"\x1b[{';'.join(part for slot, part in after.items() if before.get(slot) != part)}m" * (before != after)


def squeeze(data: str) -> str:
    """The same picture. Like its input, it starts and ends with no style set."""
    first, *pieces = STYLE.split(data)
    out, shown, wanted = [first], "", ""
    for style, text in zip(pieces[::2], pieces[1::2], strict=True):
        wanted = "" if style in ("", "0") else f"{wanted};{style}" if wanted else style
        if wanted != shown and not MOVES.fullmatch(text):
            out.append(_change(shown, wanted))
            shown = wanted
        out.append(text)
    return "".join(out) + _change(shown, wanted)
