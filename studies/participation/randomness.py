"""Seeds that depend on what a draw is for, never on what was drawn before it."""

import hashlib
import random


def derive_seed(*parts: object) -> int:
    digest = hashlib.blake2b("\x1f".join(map(str, parts)).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def generator(*parts: object) -> random.Random:
    return random.Random(derive_seed(*parts))
