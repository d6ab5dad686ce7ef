"""pleat.h, through ctypes."""

import ctypes
import json
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]


class Doubles(Enum):
    POSITIONS = 0
    UVS = 1
    VELOCITIES = 2
    SOURCE_WEIGHTS = 3
    PIN_WEIGHTS = 4
    DETAIL_WEIGHTS = 5
    INPUT_POSITIONS = 6
    INPUT_VELOCITIES = 7
    CONTACT_WEIGHTS = 8
    PREROLL_POSITIONS = 9


class Ints(Enum):
    CORNER_NODES = 0
    CORNER_UVS = 1
    POLYGON_SIZES = 2
    THREAD_NODES = 3
    SOURCE_CORNERS = 4
    KEPT_EDGES = 5
    ISLANDS = 6
    EDGE_NODES = 8
    CORNER_EDGES = 9


Arrays = dict[Doubles | Ints, Array]

# Each takes the handle first, and returns a status.
ARGUMENTS: dict[str, list[Any]] = {
    "load": [c_char_p],
    "set": [c_char_p, c_char_p],
    "set_doubles": [c_char_p, c_int, c_void_p, c_size_t],
    "set_ints": [c_char_p, c_int, c_void_p, c_size_t],
    "start": [c_char_p],
    "advance": [],
    "seek": [c_int],
    "get_doubles": [c_char_p, c_int, POINTER(c_void_p), POINTER(c_size_t)],
    "get_ints": [c_char_p, c_int, POINTER(c_void_p), POINTER(c_size_t)],
    "query": [c_char_p, POINTER(c_char_p)],
    "tool": [c_char_p, c_char_p, POINTER(c_char_p)],
}


class PleatError(Exception):
    """Something that could not be done, in words for the user."""


@cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(Path(__file__).with_name("libpleat.so")))
    except OSError as error:
        raise PleatError(f"This zip was built for another system: {error}") from error
    library.pleat_create.restype = c_void_p
    library.pleat_destroy.argtypes = library.pleat_error.argtypes = [c_void_p]
    library.pleat_destroy.restype = None
    library.pleat_error.restype = c_char_p
    for name, arguments in ARGUMENTS.items():
        getattr(library, f"pleat_{name}").argtypes = [c_void_p, *arguments]
    return library


def _number_type(array: Doubles | Ints) -> tuple[str, Any]:
    return ("doubles", np.float64) if isinstance(array, Doubles) else ("ints", np.int32)


def _to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


class Pleat:
    """One handle. Every method raises PleatError when the library refuses."""

    def __init__(self) -> None:
        self._handle = _library().pleat_create()
        if not self._handle:
            raise PleatError("Out of memory")

    def __enter__(self) -> "Pleat":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        _library().pleat_destroy(self._handle)
        self._handle = None

    def _call(self, name: str, *arguments: Any) -> None:
        if not self._handle:
            raise PleatError("The simulation has been closed")
        encoded = [each.encode(errors="surrogateescape") if isinstance(each, str) else each
                   for each in arguments]
        if getattr(_library(), f"pleat_{name}")(self._handle, *encoded):
            raise PleatError(_library().pleat_error(self._handle).decode(errors="replace"))

    def _ask(self, name: str, *arguments: str) -> Any:
        answer = c_char_p()
        self._call(name, *arguments, byref(answer))
        return json.loads((answer.value or b"null").decode(errors="replace"))

    def load(self, path: Path) -> None:
        self._call("load", str(path))

    def set(self, path: str, value: object) -> None:
        self._call("set", path, _to_json(value))

    def set_arrays(self, item: str, arrays: Arrays) -> None:
        for array, values in arrays.items():
            suffix, number = _number_type(array)
            flat = np.ascontiguousarray(values, number)
            self._call(f"set_{suffix}", item, array.value, flat.ctypes.data, flat.size)

    def get(self, item: str, array: Doubles | Ints, width: int = 1, dtype: Any = None) -> Array:
        """A copy, in rows of `width` if that is over 1."""
        suffix, number = _number_type(array)
        address, count = c_void_p(), c_size_t()
        self._call(f"get_{suffix}", item, array.value, byref(address), byref(count))
        size = count.value * np.dtype(number).itemsize
        memory: Any = (ctypes.c_char * size).from_address(address.value or 0) if size else b""
        values: Array = np.frombuffer(memory, number).astype(dtype or number)
        return values.reshape(-1, width) if width > 1 else values

    def start(self, **options: object) -> None:
        self._call("start", _to_json(options))

    def advance(self) -> None:
        self._call("advance")

    def seek(self, frame: int) -> None:
        self._call("seek", frame)

    def query(self, topic: str) -> Any:
        return self._ask("query", topic)

    def tool(self, name: str, **arguments: object) -> Any:
        return self._ask("tool", name, _to_json(arguments))


@cache
def fabric_presets() -> dict[str, Json]:
    with Pleat() as pleat:
        return dict(pleat.query("presets"))
