"""Summaries of the scene and of single objects."""

from typing import Any

import bpy
from mathutils import Vector

from bridge import values
from bridge.lookup import find_by_name

_SMALLEST_RADIUS = 0.5


def scene_graph(limit: int, offset: int) -> dict[str, Any]:
    context: Any = bpy.context
    scene = context.scene
    objects = sorted(scene.objects, key=lambda item: item.name_full)
    page = objects[offset : offset + limit]
    collections = _collections_of(page)
    return {
        "scene": scene.name,
        "frame_current": scene.frame_current,
        "frame_range": [scene.frame_start, scene.frame_end],
        "render_engine": scene.render.engine,
        "camera": _name(scene.camera),
        "active_object": _name(context.view_layer.objects.active),
        "mode": context.mode,
        "objects": [_summary(item, collections[item]) for item in page],
        "total": len(objects),
        "truncated": offset + len(page) < len(objects),
    }


def object_info(name: str) -> dict[str, Any]:
    item = find_by_name("objects", name)
    corners = [item.matrix_world @ Vector(corner) for corner in item.bound_box]
    low, high = (Vector([pick(axis) for axis in zip(*corners, strict=True)]) for pick in (min, max))
    return {
        **_summary(item, _collections_of([item])[item]),
        "world_bbox_center": _rounded((low + high) / 2),
        "world_bbox_radius": _rounded([max((high - low).length / 2, _SMALLEST_RADIUS)])[0],
        "modifiers": [{"name": m.name, "type": m.type, "show_viewport": m.show_viewport} for m in item.modifiers],
        "materials": [_name(slot.material) for slot in item.material_slots],
        "custom_properties": values.encode({key: value for key, value in item.items() if not key.startswith("_")}),
        **_details(item),
    }


def _collections_of(objects: list[Any]) -> dict[Any, list[str]]:
    """One pass for all the objects: `users_collection` would walk every collection for each of them."""
    names: dict[Any, list[str]] = {item: [] for item in objects}
    for collection in [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]:
        for item in collection.objects:
            if item in names:
                names[item].append(collection.name)
    return names


def _summary(item: Any, collections: list[str]) -> dict[str, Any]:
    return {
        "name": item.name,
        "type": item.type,
        "parent": _name(item.parent),
        "location": _rounded(item.location),
        "rotation_euler": _rounded(item.rotation_euler),
        "scale": _rounded(item.scale),
        "dimensions": _rounded(item.dimensions),
        "visible": item.visible_get(),
        "selected": item.select_get(),
        "collections": collections,
        "data": _name(item.data),
    }


def _details(item: Any) -> dict[str, Any]:
    data = item.data
    if item.type == "MESH":
        return {"mesh": _mesh_counts(data)}
    if item.type == "LIGHT":
        return {"light": {"type": data.type, "energy": _rounded([data.energy])[0], "color": _rounded(data.color)}}
    if item.type == "CAMERA":
        return {"camera": {"lens": _rounded([data.lens])[0], "type": data.type}}
    return {}


def _mesh_counts(mesh: Any) -> dict[str, int]:
    if not mesh.is_editmode:
        return {"vertices": len(mesh.vertices), "edges": len(mesh.edges), "polygons": len(mesh.polygons)}
    # The mesh itself is stale until edit mode is left. `bmesh` exists only once bpy is imported.
    import bmesh

    edited = bmesh.from_edit_mesh(mesh)
    return {"vertices": len(edited.verts), "edges": len(edited.edges), "polygons": len(edited.faces)}


def _name(datablock: Any) -> str | None:
    return datablock.name if datablock else None


def _rounded(numbers: Any) -> list[Any]:
    return values.encode([round(number, 6) + 0.0 for number in numbers])
