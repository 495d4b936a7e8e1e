"""A local file as a table. The last two that were read are remembered."""

import re
import stat
from functools import lru_cache
from pathlib import Path

from bvtui.errors import InputError
from bvtui.tables.column_types import Style, read_series
from bvtui.tables.delimited import read_delimited
from bvtui.tables.non_data_rows import without_non_data_rows
from bvtui.tables.parsed_table import ParsedTable, distinct_names, listing, tidy
from bvtui.tables.workbook import SUFFIXES, read_workbook


def read_file(source: str) -> ParsedTable:
    if re.match(r"[a-z][a-z0-9+.-]+://", source, re.IGNORECASE):
        raise InputError("a table is never fetched from a URL; download it, and give the file's path", "data")
    try:
        path = Path(source).expanduser().absolute()
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"'{source}' is {'a folder' if path.is_dir() else 'not an ordinary file'}", "data")
        return _read(source, path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot read '{source}': {getattr(error, 'strerror', None) or error}", "data") from None


@lru_cache(maxsize=2)  # a training table and its test table
def _read(source: str, path: Path, version: tuple[int, ...]) -> ParsedTable:
    """`version` is only a cache key, so that a file is read again once it has changed."""
    name = tidy(path.name)
    body = read_workbook(path, name) if path.suffix.lower() in SUFFIXES else read_delimited(path, name)
    style = Style(body.mark, typed=True)
    frame, skipped_notes = without_non_data_rows(body.frame, body.header, style)
    if frame.empty:
        raise InputError(f"{name} has no rows under its header", "data")
    if body.least_cells and (short := frame[frame[body.least_cells - 1].isna()]).size:
        cells = f"there are {short.iloc[0].count()} cells for {body.least_cells} columns"
        advice = "between spaces, write NA for a missing value, and put quotation marks round a name of several words"
        raise InputError(f"{name}, row {short.index[0]}: {cells}; {advice}", "data")
    header = dict(enumerate(body.header or []))
    kept = [j for j in frame.columns if header.get(j) or frame[j].notna().any()]
    labels = [header.get(j, "") for j in kept]
    names = distinct_names(labels)
    notes = [*body.notes, *skipped_notes]
    if renamed := [new for new, old in zip(names, labels, strict=True) if header and new != tidy(old)]:
        notes.append(f"Blank or repeated names became {listing(renamed)}.")
    columns = {name: read_series(frame[j], style) for name, j in zip(names, kept, strict=True)}
    return ParsedTable(name, columns, frame.index, names, source=source, named=bool(header), notes=tuple(notes))
