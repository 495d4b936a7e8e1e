"""What the user has said about how to read a table."""

from dataclasses import dataclass

AUTO, NONE = "auto", "none"  # in place of a column's name: let the evidence decide, or use no column
STDIN = "-"  # in place of a file's name: read the table from a pipe


@dataclass(frozen=True)
class Request:
    target: str | None = None
    columns: tuple[str, ...] | None = None
    classify: bool | None = None  # None goes by what the target holds
    exclude: tuple[str, ...] | None = None
    categorical: tuple[str, ...] | None = None  # None lets the evidence decide
    group: str = AUTO
    time: str = AUTO
    missing: tuple[str, ...] | None = None
    sheet: str | None = None
