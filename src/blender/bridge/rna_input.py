"""Turns a caller's JSON into what an RNA property or an operator's parameter takes."""

import os
import re
from typing import Any

import bpy
import mathutils

from bridge import links
from bridge.errors import CallerError
from bridge.lookup import DATA_COLLECTIONS, find_by_name

_types: Any = bpy.types

_PATH_SUBTYPES = ("FILE_PATH", "DIR_PATH", "FILE_NAME")
# Text that Blender joins to a folder which is held elsewhere.
_NAME_PROPERTIES = ("filename", "file_name", "file_suffix")
_NAMED_LIKE_FILES = (_types.NodeCompositorFileOutputItem, _types.PointCache, _types.PointCacheItem)
_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    "BOOLEAN": ((bool,), "true or false"),
    "INT": ((int,), "whole numbers"),
    "FLOAT": ((int, float), "numbers"),
    "STRING": ((str,), "text"),
    "ENUM": ((str,), "the names of its items"),
}


def convert(rna: Any, value: Any, label: str) -> Any:
    """Checks the kind of value. Blender checks the length of arrays and the names of enum items."""
    if rna.type == "POINTER":
        return None if value is None else datablock(value, label)
    kinds, wanted = _KINDS[rna.type]
    takes_list = rna.is_enum_flag or getattr(rna, "is_array", False)
    items = _flatten(value) if takes_list else [value]
    if any(type(item) not in kinds for item in items):
        raise CallerError("invalid_input", f"{label} takes {wanted}, not {value!r:.80}.", "Correct the value.")
    if rna.type == "STRING" and rna.subtype == "BYTE_STRING":
        return value.encode()
    if rna.type == "FLOAT" and rna.subtype == "MATRIX" and isinstance(value, list):
        return _matrix(value, label)
    return set(items) if rna.is_enum_flag else value


def names_datablock(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"id_type", "name"}


def datablock(value: Any, label: str) -> Any:
    if not names_datablock(value) or not all(isinstance(part, str) for part in value.values()):
        hint = 'Give null, or a value such as {"id_type": "OBJECT", "name": "Cube"}.'
        raise CallerError("invalid_input", f"{label} takes a datablock.", hint)
    for collection in DATA_COLLECTIONS:
        first = next(iter(getattr(bpy.data, collection)), None)
        if first is not None and first.id_type == value["id_type"].upper():
            return find_by_name(collection, value["name"])
    detail = f'The file holds no datablock of the type "{value["id_type"]}".'
    raise CallerError("not_found", detail, "Use an id_type as get_property gives it, such as OBJECT or MATERIAL.")


def holds_path(rna: Any) -> bool:
    return rna.type == "STRING" and (rna.subtype in _PATH_SUBTYPES or rna.identifier == "filepath")


def confine_text(owner: Any, rna: Any, text: str) -> str:
    """Text as it is, unless Blender would use it as a path. A path becomes absolute, inside the workspace."""
    is_name = rna.identifier in _NAME_PROPERTIES or (rna.identifier == "name" and isinstance(owner, _NAMED_LIKE_FILES))
    if not text or not (is_name or holds_path(rna)):
        return text
    # To Blender, a path that starts with two slashes is relative.
    name = text.replace("\\", "/") if is_name else text.replace("\\", "/").removeprefix("//")
    if re.search(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)", name):
        raise links.outside_workspace(f'The path "{text}"')
    if not name.isprintable():
        raise CallerError("invalid_path", f"The path {text!r} holds a control character.", "Use a plain file name.")
    path = text if is_name else links.absolute(name)
    # Blender would cut it short, and so name another file.
    if 0 < rna.length_max <= len(os.fsencode(path)):
        raise CallerError("invalid_path", "The path is too long for this property.", "Use a shorter path.")
    return path


def _flatten(value: Any, depth: int = 3) -> list[Any]:
    if not isinstance(value, list) or depth == 0:
        return [value]
    return [item for part in value for item in _flatten(part, depth - 1)]


def _matrix(value: list[Any], label: str) -> Any:
    """Matrices are read as rows, but Blender would take nested lists as columns."""
    if not value or not isinstance(value[0], list):
        return value
    try:
        return mathutils.Matrix(value)
    except (TypeError, ValueError) as error:
        raise CallerError("invalid_input", f"{label} takes rows of equal length.", "Correct the value.") from error
