"""Where an export's files are, whether it is a zip or a folder."""

import zipfile
from pathlib import Path


def export_root(path: Path) -> Path | zipfile.Path:
    """An export that was unpacked and zipped again, as repositories do, lies in a folder of its own."""
    top = path if path.is_dir() else zipfile.Path(path)
    candidates: list[Path | zipfile.Path] = [top, *top.iterdir()]
    return next((each for each in candidates if (each / "protocol.yaml").exists()), top)
