"""Counted nouns in researchers' messages, which are in English only."""


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.10g} {noun if number == 1 else plural or noun + 's'}"
