"""Keys for items that a file names by their whole text. PostgreSQL's index takes about 2,700 bytes."""

import hashlib

MAX_KEY_BYTES, CHARACTERS_KEPT = 2000, 200


def stored_key(key: str) -> str:
    """The key itself, or for a long one its start and a hash of it all."""
    if len(whole := key.encode()) <= MAX_KEY_BYTES:
        return key
    return f"{key[:CHARACTERS_KEPT]}…{hashlib.sha256(whole).hexdigest()[:32]}"
