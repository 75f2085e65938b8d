"""A key file for a lecturer who has lost her secret and saved none. `www/keys.js` reads it."""

import secrets
from pathlib import Path

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.classroom.store import Store


def recover(store: Store, code: str, path: Path) -> int:
    """Moves all the rooms of this one's owner to a new key, and gives how many."""
    if (code := code.strip().upper()) not in {room.code for room in store.rooms_of(None)}:
        raise InputError(f"There is no room with the code {quoted(code)}.")
    if path.exists():
        raise InputError(f"{path} exists already, and may be a key. Name a new file.")
    secret = secrets.token_hex(16)
    path.touch(0o600)
    path.write_text(f"A key to Prior Explorer rooms. Open it under Class.\n{secret}\n")
    try:
        return store.hand_over(code, secret)
    except InputError:
        path.unlink()
        raise
