"""What a researcher can choose about an import."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

MAX_FILE_BYTES = 300 * 2**20
MAX_PICTURE_BYTES = 15 * 2**20
PICTURE_TOO_LARGE = f"The picture is larger than {MAX_PICTURE_BYTES // 2**20} MB."


@dataclass(frozen=True)
class Options:
    columns: dict[str, str] = field(default_factory=dict)  # a field's header where it is unusual; "" ignores the field
    date_order: Literal["dmy", "mdy"] | None = None
    time_zone: str = "UTC"  # of times that name none
    skip_bad_rows: bool = False
    language: str = ""  # of a new collection
    category: str = ""  # replaces the articles' own
    source: str = ""  # for articles that name none
    licence: str = ""  # likewise
    find_places: bool = True
    full_text: bool = False
    pictures: bool = True
    picture_folder: Path | None = None  # where pictures named by a path are; never set for an upload
    in_console: bool = False

    def name_of(self, option: str) -> str:
        """What a message should call an option: its flag, or its label in the console."""
        return f"“{option.replace('-', ' ').capitalize()}”" if self.in_console else f"--{option}"
