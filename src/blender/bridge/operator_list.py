"""Describes every registered operator, for the server's search, descriptions and policy."""

from typing import Any

import bpy

from bridge import values

# Parameters can hold structs that lead on through all of RNA.
_MAX_NESTING = 2


def list_operators() -> list[dict[str, Any]]:
    return [_operator(f"{module}.{name}") for module in dir(bpy.ops) for name in dir(getattr(bpy.ops, module))]


def find_operator(idname: str) -> Any:
    module, _, name = idname.partition(".")
    return getattr(getattr(bpy.ops, module), name)


def parameters_of(struct: Any) -> dict[str, Any]:
    return {rna.identifier: rna for rna in struct.properties if rna.identifier != "rna_type"}


def _operator(idname: str) -> dict[str, Any]:
    definition = find_operator(idname).get_rna_type()
    python_class = bpy.types.Operator.bl_rna_get_subclass_py(definition.identifier)
    return {
        "idname": idname,
        "name": definition.name,
        "description": definition.description,
        "python_module": python_class.__module__ if python_class else None,
        "properties": _parameters(definition, 0),
    }


def _parameters(struct: Any, depth: int) -> list[dict[str, Any]]:
    return [_parameter(rna, depth) for rna in parameters_of(struct).values()]


def _parameter(rna: Any, depth: int) -> dict[str, Any]:
    facts = {"name": rna.identifier, "type": rna.type, "description": rna.description}
    if rna.subtype not in ("NONE", ""):
        facts["subtype"] = rna.subtype
    if rna.type in ("POINTER", "COLLECTION"):
        facts["struct"] = rna.fixed_type.identifier
        if depth < _MAX_NESTING:
            facts["properties"] = _parameters(rna.fixed_type, depth + 1)
    elif rna.type == "ENUM":
        facts.update(_choices(rna))
    elif getattr(rna, "is_array", False):
        facts.update(array_length=rna.array_length, default=values.encode(rna.default_array))
    else:
        facts["default"] = values.encode(rna.default)
    if rna.type in ("INT", "FLOAT"):
        facts.update(min=values.encode(rna.hard_min), max=values.encode(rna.hard_max))
    return facts


def _choices(rna: Any) -> dict[str, Any]:
    # The items of a dynamic enum depend on the scene, so they are missing here, and so is its default.
    items = [item.identifier for item in rna.enum_items_static]
    if rna.is_enum_flag:
        return {"enum_items": items, "enum_flag": True, "default": sorted(rna.default_flag)}
    return {"enum_items": items, "default": rna.default} if items and rna.default else {"enum_items": items}
