"""Finds datablocks by name, and says what the caller may have meant where there is none."""

import difflib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import bpy

from bridge.errors import CallerError

_types: Any = bpy.types
DATA_COLLECTIONS = frozenset(
    rna.identifier for rna in _types.BlendData.bl_rna.properties if rna.type == "COLLECTION"
) - {"all_ids"}

_MAX_REMEMBERED = 100_000
# Blender walks a list to find a name, which takes longer as the scene grows.
_found: dict[tuple[str, str], Any] = {}


def find_by_name(collection: str, name: str) -> Any:
    # A datablock that is gone raises ReferenceError. A linked one can come to share its name with a local one.
    with suppress(KeyError, ReferenceError):
        known = _found[collection, name]
        if known.name == name and known.library is None:
            return known
    if collection not in DATA_COLLECTIONS:
        raise unknown_name(f'bpy.data has no collection "{collection}".', collection, DATA_COLLECTIONS)
    datablocks = getattr(bpy.data, collection)
    # Blender would read a name only as far as its first NUL, and cannot read a lone surrogate.
    found = datablocks.get(name) if name.isprintable() else next((d for d in datablocks if d.name == name), None)
    if found is None:
        raise unknown_name(f'There is nothing named "{name}" in {collection}.', name, datablocks.keys())
    if len(_found) >= _MAX_REMEMBERED:
        _found.clear()
    _found[collection, name] = found
    return found


def unknown_name(detail: str, name: str, known: Iterable[str], code: str = "not_found") -> CallerError:
    nearest = difflib.get_close_matches(name[:256], list(known), n=5, cutoff=0.4)
    return CallerError(code, detail, f"The nearest names are: {', '.join(nearest)}." if nearest else "Check the name.")
