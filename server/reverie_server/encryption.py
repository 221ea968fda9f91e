"""Where a store's key comes from, and turning its encryption on, over and off."""

import os
import secrets
from pathlib import Path

from reverie_base.home import Home
from reverie_server.domain.errors import InvalidInputError, WrongKeyError, WrongStateError
from reverie_server.store import cipher

KEY, NEW_KEY = "REVERIE_KEY", "REVERIE_NEW_KEY"
_SERVICE = "reverie"
_SHORTEST = 12


def key_of(home: Home) -> str | None:
    """The store's passphrase, or None if it is not encrypted. A new store is if there is a key."""
    given, salt = _from_environment(KEY), cipher.salt_of(home.database)
    if salt:
        if key := given or _keyring("get_password", salt):
            return key
        raise WrongKeyError(
            f"the store in {home.path} is encrypted, and the system keyring does not have its key; set {KEY}"
        )
    if given and home.database.exists() and home.database.stat().st_size:
        raise WrongKeyError(
            f"{KEY} is set, but the store is not encrypted; run `reverie encryption on`, or unset it"
        )
    return given and _checked(given, KEY)


def is_on(home: Home) -> bool:
    return cipher.salt_of(home.database) is not None


def current_key(home: Home, action: str) -> str | None:
    if is_on(home) == (action == "on"):
        raise WrongStateError(
            "the store is already encrypted" if action == "on" else "the store is not encrypted"
        )
    return None if action == "on" else key_of(home)


def change(home: Home, action: str, old: str | None) -> str:
    """`action` is on, rotate or off. Returns where the key now is: environment, keyring or nowhere."""
    variable = KEY if action == "on" else NEW_KEY
    old_salt, was_in_keyring = cipher.salt_of(home.database), not _from_environment(KEY)
    if action == "off":
        place, new = "nowhere", None
    elif given := _from_environment(variable):
        place, new = "environment", _checked(given, variable)
    elif was_in_keyring:
        place, new = "keyring", secrets.token_urlsafe(32)
    else:
        raise InvalidInputError(f"set {NEW_KEY} to the new key")

    def keep_key(copy: Path) -> None:
        # Filed under the new file's salt, so that the old file's key stays until the switch.
        salt = cipher.salt_of(copy)
        if place == "keyring" and salt and new:
            _keyring("set_password", salt, new)
            if _keyring("get_password", salt) != new:
                raise WrongKeyError(
                    f"no system keyring could keep the key, so nothing was changed; set {variable}"
                )

    cipher.rewrite(home.database, old, new, keep_key)
    if old_salt and was_in_keyring:
        _keyring("delete_password", old_salt)
    return place


def _from_environment(variable: str) -> str | None:
    return os.environ.get(variable, "").strip() or None


def _checked(key: str, variable: str) -> str:
    if len(key) < _SHORTEST:
        raise InvalidInputError(f"{variable} needs at least {_SHORTEST} characters")
    return key


def _keyring(method: str, salt: bytes, *key: str) -> str | None:
    """None too where there is no keyring, or it is locked."""
    import keyring  # Slow to import, and most stores have no key.

    try:
        found: str | None = getattr(keyring, method)(_SERVICE, salt.hex(), *key)
    except keyring.errors.KeyringError:
        return None
    return found
