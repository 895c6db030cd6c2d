"""The names that a caller's code starts with."""

from typing import Any

import bpy
import ifcopenshell
import ifcopenshell.api
import ifcopenshell.util.element
import ifcopenshell.util.placement

from bridge import workspace
from bridge.ifc import held


def namespace(kind: str, model_file: str | None) -> dict[str, Any]:
    def save_and_load_ifc(path: str | None = None) -> str:
        """Writes the model to the workspace. Nothing needs loading, because the scene follows the model."""
        name = path or model_file
        if not name:
            raise ValueError("The model has no file yet, so give a path.")
        held.current().write(workspace.resolve(name))
        return name

    helpers = {
        "get_ifc_file": held.current,
        "get_default_container": _lowest_storey,
        "save_and_load_ifc": save_and_load_ifc,
    }
    if kind != "ifc":
        return {"bpy": bpy, **(helpers if kind == "blender" else {})}
    return {
        "ifc": held.current_or_none(),
        "ifcopenshell": ifcopenshell,
        "ifc_api": ifcopenshell.api,
        "element_util": ifcopenshell.util.element,
        "tool": None,
        **helpers,
    }


def _lowest_storey() -> ifcopenshell.entity_instance:
    storeys = held.current().by_type("IfcBuildingStorey")
    if not storeys:
        raise ValueError("The model has no storey.")
    return min(storeys, key=ifcopenshell.util.placement.get_storey_elevation)
