"""Where a study is. Spelled out, because reversing a URL for every card costs more than ranking it."""

STUDIES_PATH = "/s/"


def entry_path(slug: str) -> str:
    return f"{STUDIES_PATH}{slug}/"
