"""Where a study is. Spelled out, because reversing a URL for every card costs more than ranking it."""


def entry_path(slug: str) -> str:
    return f"/s/{slug}/"
