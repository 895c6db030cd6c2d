"""Reads and writes properties by path. Each step is checked against RNA, so no Python attribute is reached."""

import re
from dataclasses import dataclass
from typing import Any

import bpy

from bridge import links, rna_input, values
from bridge.errors import CallerError
from bridge.lookup import find_by_name, unknown_name
from bridge.operator_list import parameters_of

MAX_PATH_STEPS = 32

_STEP = re.compile(
    r"""\.([A-Za-z_]\w*)|\[(-?\d{1,9})\]|\["((?:[^"\\\0]|\\.)*)"\]|\['((?:[^'\\\0]|\\.)*)'\]""", re.ASCII
)
_COMPONENTS = {**dict(zip("xyzw", range(4), strict=True)), **dict(zip("rgba", range(4), strict=True))}
_types: Any = bpy.types
# These lead to preferences, key maps, past operators and the file browser's view of the server.
_UNREACHABLE = (_types.WindowManager, _types.Screen, _types.Preferences)
# Elsewhere a key can be the storage of an RNA property, and writing it would go round that property's checks.
_CUSTOM_PROPERTY_OWNERS = (_types.ID, _types.Bone, _types.EditBone, _types.PoseBone, _types.ViewLayer, _types.Strip)
_PATH_HINT = 'Write a path such as location[0], modifiers["Bevel"].width or ["custom"].'


@dataclass(slots=True)
class _Place:
    """Where a path ends. `rna` is the last RNA property on the way, and `key` is None if the path ends on it."""

    owner: Any
    rna: Any = None
    key: str | int | None = None
    # The struct whose custom properties the path has entered.
    holder: Any = None

    def read(self) -> Any:
        return getattr(self.owner, self.rna.identifier) if self.key is None else self.owner[self.key]


def get_property(collection: str, name: str, path: str) -> dict[str, Any]:
    return _reply(_find(collection, name, path), path)


def set_property(collection: str, name: str, path: str, value: Any) -> dict[str, Any]:
    place = _find(collection, name, path)
    if place.holder is not None:
        _write_custom(place, value, path)
    else:
        _write_rna(place, value, path)
    context: Any = bpy.context
    context.view_layer.update()
    return _reply(place, path)


def _reply(place: _Place, path: str) -> dict[str, Any]:
    value = _read(place, path)
    if isinstance(value, str) and place.holder is None and rna_input.holds_path(place.rna):
        value = values.without_server_paths(value)
    return {"value": values.encode(value)}


def _find(collection: str, name: str, path: str) -> _Place:
    first, *rest = _parse(path)
    place = _step(find_by_name(collection, name), None, first, path)
    for step in rest:
        place = _step(_read(place, path), place, step, path)
    return place


def _parse(path: str) -> list[tuple[bool, Any]]:
    """Each step is whether it is an attribute, and its name, key or index."""
    text = path if path.startswith("[") else f".{path}"
    steps: list[tuple[bool, Any]] = []
    position = 0
    while position < len(text):
        match = _STEP.match(text, position)
        if not match or len(steps) == MAX_PATH_STEPS:
            raise CallerError(
                "invalid_input", f"{path!r} is no RNA path of at most {MAX_PATH_STEPS} steps.", _PATH_HINT
            )
        attribute, index, double_quoted, single_quoted = match.groups()
        if attribute or index:
            steps.append((True, attribute) if attribute else (False, int(index)))
        else:
            steps.append((False, re.sub(r"\\(.)", r"\1", double_quoted or single_quoted or "")))
        position = match.end()
    return steps


def _step(owner: Any, before: _Place | None, step: tuple[bool, Any], path: str) -> _Place:
    is_attribute, key = step
    if isinstance(owner, _UNREACHABLE):
        raise links.Refused("interface_property", f"{path} leads into Blender's interface.", "No setting allows that.")
    if isinstance(owner, _types.bpy_struct):
        return _Place(owner, _property_of(owner.bl_rna, key)) if is_attribute else _Place(owner, key=key, holder=owner)
    if before is None or owner is None or isinstance(owner, str | bytes | int | float | set):
        raise CallerError("not_found", f"In {path}, the value before {key!r} has no parts.", "Read that value first.")
    if not is_attribute:
        return _Place(owner, before.rna, key, before.holder)
    if isinstance(owner, _types.bpy_prop_collection) and before.rna.srna:
        # A collection can have properties of its own, such as `active`.
        return _Place(owner, _property_of(before.rna.srna, key))
    if key in _COMPONENTS and getattr(before.rna, "is_array", False):
        # A quaternion starts with w.
        index = (_COMPONENTS[key] + 1) % 4 if before.rna.subtype == "QUATERNION" else _COMPONENTS[key]
        return _Place(owner, before.rna, index)
    raise CallerError("not_found", f'In {path}, "{key}" is not an RNA property.', _PATH_HINT)


def _property_of(definition: Any, name: str) -> Any:
    found = definition.properties.get(name)
    # `rna_type` is the definition of a struct, not a part of it.
    if found is None or name == "rna_type":
        raise unknown_name(f'{definition.identifier} has no property "{name}".', name, parameters_of(definition))
    return found


def _read(place: _Place, path: str) -> Any:
    try:
        return place.read()
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        detail = f"{path} leads nowhere. {values.describe_exception(error)}"
        raise CallerError("not_found", detail, "Read the path without its last step to see what is there.") from error


def _write_rna(place: _Place, value: Any, path: str) -> None:
    old = _read(place, path)
    if place.rna.is_readonly or place.rna.type == "COLLECTION":
        raise CallerError("invalid_input", f"{path} is read-only.", "Set one of its parts, or use an operator.")
    converted = rna_input.convert(place.rna, value, path)
    if isinstance(converted, str) and place.rna.type == "STRING":
        converted = rna_input.confine_text(place.owner, place.rna, converted)
    try:
        if place.key is None:
            setattr(place.owner, place.rna.identifier, converted)
        else:
            place.owner[place.key] = converted
    except Exception as error:
        raise values.blender_error(error, "Read the property to see the kind of value that it takes.") from error
    if isinstance(place.owner, _types.Driver) and place.rna.identifier == "expression":
        _refuse_python_expression(place.owner, old)


def _refuse_python_expression(driver: Any, old: str) -> None:
    if driver.expression and not driver.is_simple_expression:
        driver.expression = old
        raise links.Refused(
            "python_driver",
            "That driver expression would need Python.",
            "No setting allows that. Use numbers, the driver's variables, frame, and functions such as sin and min.",
        )


def _write_custom(place: _Place, value: Any, path: str) -> None:
    if not isinstance(place.holder, _CUSTOM_PROPERTY_OWNERS):
        raise CallerError(
            "invalid_input",
            f"{path} is not on a datablock, bone, view layer or strip, which hold custom properties.",
            "Name the property with a dot, not with brackets.",
        )
    converted = rna_input.datablock(value, path) if rna_input.names_datablock(value) else value
    try:
        place.owner[place.key] = converted
    except Exception as error:
        raise values.blender_error(error, "Use text, a number, a boolean, a uniform array or an object.") from error
    # Unlike RNA, a custom property does not tell the drivers that read it.
    place.holder.id_data.update_tag()
