"""Turns what Blender and user code hold into JSON, and their exceptions into errors for the caller."""

import math
import numbers
import os
from pathlib import Path
from typing import Any

import bpy
import mathutils

from bridge import workspace
from bridge.errors import CallerError

MAX_DEPTH = 32
MAX_ITEMS = 100_000
MAX_CHARACTERS = 4 * 1024 * 1024
_LARGEST_EXACT_INTEGER = 2**53

_BLENDER_SEQUENCES = (
    *(mathutils.Vector, mathutils.Matrix, mathutils.Euler, mathutils.Quaternion, mathutils.Color),
    *(bpy.types.bpy_prop_array, bpy.types.bpy_prop_collection),
)
# Packages come before the standard library, which usually holds them.
_SERVER_FOLDERS = (
    *(f"{folder}{os.sep}" for folder in Path(bpy.utils.resource_path("LOCAL")).parents[1:2] if folder.name),
    f"{Path(os.__file__).parent}{os.sep}",
    f"{Path(__file__).parents[1]}{os.sep}",
)


def encode(value: Any) -> Any:
    """A JSON value. NaN, the infinities and integers that JavaScript would round come out as text."""
    return _Encoder().encode(value, 0)


def without_server_paths(text: str) -> str:
    text = workspace.without_root(text)
    for folder in _SERVER_FOLDERS:
        text = text.replace(folder, "")
    return text


def describe_exception(error: BaseException) -> str:
    try:
        message = str(error).strip()
    except Exception:
        message = "(its message could not be read)"
    return without_server_paths(f"{type(error).__name__}: {message}")[:4000]


def blender_error(error: BaseException, hint: str) -> CallerError:
    return CallerError("blender_error", describe_exception(error), hint)


class _Encoder:
    def __init__(self) -> None:
        self.items = 0
        self.characters = 0

    def encode(self, value: Any, depth: int) -> Any:
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return self._text(value)
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else str(value)
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) <= _LARGEST_EXACT_INTEGER else self._text(str(value))
        if isinstance(value, bpy.types.ID):
            return {"id_type": value.id_type, "name": value.name}
        if isinstance(value, bpy.types.bpy_struct):
            return {"struct": type(value).__name__, "path": _path_of(value)}
        if depth >= MAX_DEPTH:
            raise _too_large(f"is nested more than {MAX_DEPTH} levels deep, or contains itself")
        return self._container(value, depth + 1)

    def _container(self, value: Any, depth: int) -> Any:
        if isinstance(value, set | frozenset):
            return sorted(self._list(value, depth), key=lambda item: (0, item) if _is_number(item) else (1, str(item)))
        if isinstance(value, (list, tuple, range, *_BLENDER_SEQUENCES)):
            return self._list(value, depth)
        if hasattr(type(value), "items") and hasattr(type(value), "keys"):
            self._count(len(value))
            return {self._text(str(key)): self.encode(item, depth) for key, item in value.items()}
        # numpy's arrays and numbers, and the arrays of custom properties.
        for method in ("tolist", "to_list"):
            if hasattr(type(value), method):
                self._check(getattr(value, "size", 0))
                return self.encode(getattr(value, method)(), depth)
        return self._text(without_server_paths(str(value)))

    def _list(self, items: Any, depth: int) -> list[Any]:
        self._count(len(items))
        # Blender copies the whole array for each element that is read alone.
        elements = items[:] if issubclass(type(items), bpy.types.bpy_prop_array) else items
        return [self.encode(item, depth) for item in elements]

    def _check(self, count: int) -> None:
        if self.items + count > MAX_ITEMS:
            raise _too_large(f"holds more than {MAX_ITEMS:,} items")

    def _count(self, count: int) -> None:
        self._check(count)
        self.items += count

    def _text(self, text: str) -> str:
        self.characters += len(text)
        if self.characters > MAX_CHARACTERS:
            raise _too_large(f"holds more than {MAX_CHARACTERS:,} characters")
        return text


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _path_of(struct: Any) -> str | None:
    try:
        return struct.path_from_id()
    except ValueError:
        return None


def _too_large(fault: str) -> CallerError:
    return CallerError("too_large", f"The value {fault}.", "Ask for a part of it, or export it to a workspace file.")
