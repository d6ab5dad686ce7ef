"""Fingerprints, by which a cache knows what it was made from."""

import hashlib
import json

import numpy as np

HEX_DIGITS = 24


def digest(*parts: object) -> str:
    """Each part is an array, or something that JSON can hold."""
    state = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            state.update(f"{part.shape}".encode())
            state.update(part.tobytes())
        else:
            state.update(json.dumps(part, sort_keys=True).encode())
    return state.hexdigest()[:HEX_DIGITS]
