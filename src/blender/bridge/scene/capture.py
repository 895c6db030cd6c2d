"""The evaluated scene, less the products that are as the model made them, as a table and as meshes to draw."""

from typing import Any

import bpy
import numpy as np

from bridge.scene import colors, mirror
from bridge.scene.packs import Pack

#: Its rows are those of the last table's `objects`.
pack: Pack | None = None


def describe_scene() -> dict[str, Any]:
    global pack
    scene: Any = bpy.context.scene
    twins = mirror.twins.values()
    objects = own_objects()
    pack = _capture(objects)
    return {
        "name": scene.name,
        "collections": [collection.name for collection in scene.collection.children_recursive],
        "objects": [_row(item, _bounds(pack, row)) for row, item in enumerate(objects)],
        "selected": [twin.step_id for twin in twins if twin.item.select_get()],
        "hidden": [twin.step_id for twin in twins if not _is_shown(twin.item)],
        "camera": _camera(scene) if scene.camera and scene.camera.type == "CAMERA" else None,
    }


def own_objects() -> list[Any]:
    scene: Any = bpy.context.scene
    own = [item for item in scene.objects if item.session_uid not in mirror.by_uid]
    own += (twin.item for twin in mirror.twins.values() if twin.altered)
    return sorted(own, key=lambda item: item.name_full)


def _is_shown(item: Any) -> bool:
    return item.visible_get() and not item.hide_render


def _row(item: Any, bounds: list[float] | None) -> dict[str, Any]:
    twin = mirror.by_uid.get(item.session_uid)
    return {
        "name": item.name,
        "type": item.type,
        "location": _finite(item.location),
        "dimensions": _finite(item.dimensions),
        "bounds": bounds,
        "selected": item.select_get(),
        "product": twin and twin.step_id,
        "altered": sorted(twin.altered) if twin else [],
    }


def _camera(scene: Any) -> dict[str, Any]:
    camera = scene.camera.evaluated_get(bpy.context.evaluated_depsgraph_get())
    lens = camera.data
    return {
        "matrix": _finite(np.array(camera.matrix_world.normalized()).T.ravel()),
        "orthographic": lens.type == "ORTHO",
        "sensorFit": lens.sensor_fit,
        "span": lens.ortho_scale
        if lens.type == "ORTHO"
        else (lens.sensor_height if lens.sensor_fit == "VERTICAL" else lens.sensor_width) / lens.lens,
        "shift": _finite((lens.shift_x, lens.shift_y)),
        "clip": _finite((lens.clip_start, lens.clip_end)),
    }


def _finite(numbers: Any) -> list[float]:
    return np.nan_to_num(np.array(numbers, np.float64)).tolist()


def _capture(objects: list[Any]) -> Pack:
    rows = {item.session_uid: row for row, item in enumerate(objects) if not item.hide_render}
    shapes: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    slots_of_mesh: dict[int, list[tuple[int, int]]] = {}
    parts: list[tuple[int, int, np.ndarray, colors.Rgba]] = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        item: Any = instance.object
        owner: Any = instance.parent if instance.is_instance else item
        row = rows.get(owner.original.session_uid)
        # The surface of a curve or a text comes as a mesh instance of its own.
        if row is None or item.type != "MESH" or not instance.show_self:
            continue
        key = item.data.as_pointer()
        if key not in slots_of_mesh:
            slots_of_mesh[key] = _add_shapes(item, shapes)
        matrix, slots = np.array(instance.matrix_world), item.material_slots
        own_color = {} if item.color[:] == (1, 1, 1, 1) else {"fallback": item.color[:]}
        for slot, shape in slots_of_mesh[key] if np.isfinite(matrix).all() else ():
            material = slots[min(slot, len(slots) - 1)].material if slots else None
            parts.append((row, shape, matrix, colors.color_of(material, **own_color)))
    parts.sort(key=lambda part: part[0])

    def starts(counts: Any) -> np.ndarray:
        return np.concatenate(([0], np.cumsum(counts, dtype=np.int64)))

    def joined(column: int, empty: np.ndarray) -> np.ndarray:
        return np.concatenate([empty, *(shape[column] for shape in shapes)])

    return Pack(
        product_matrix=np.empty((0, 4, 4)),
        product_part_start=starts(np.bincount(np.array([part[0] for part in parts], int), minlength=len(objects))),
        part_shape=np.array([part[1] for part in parts], np.int64),
        part_matrix=np.array([part[2] for part in parts]).reshape(-1, 4, 4),
        part_color=np.array([part[3] for part in parts], np.float32).reshape(-1, 4).clip(0, 1),
        shape_vertex_start=starts([len(shape[0]) for shape in shapes]),
        shape_level_start=np.arange(len(shapes) + 1),
        level_index_start=starts([len(shape[2]) for shape in shapes]),
        level_error=np.zeros(len(shapes), np.float32),
        positions=joined(0, np.empty((0, 3), np.float32)),
        normals=joined(1, np.empty((0, 3), np.float32)),
        indices=joined(2, np.empty(0, np.uint32)),
    )


def _add_shapes(item: Any, shapes: list[Any]) -> list[tuple[int, int]]:
    """One shape for each material slot in use, with a vertex for each corner, since corners have their own normals."""
    mesh = item.to_mesh()
    try:
        positions = np.nan_to_num(_column(mesh.vertices, "co", np.float32, 3), posinf=0, neginf=0)
        normals = _column(mesh.corner_normals, "vector", np.float32, 3)
        vertex_of_corner = _column(mesh.loops, "vertex_index", np.int32, 1).ravel()
        triangles = _column(mesh.loop_triangles, "loops", np.int32, 3)
        slots = _column(mesh.loop_triangles, "material_index", np.int32, 1).ravel()
    finally:
        item.to_mesh_clear()
    added = []
    for slot in np.unique(slots).tolist():
        corners, indices = np.unique(triangles[slots == slot].ravel(), return_inverse=True)
        added.append((slot, len(shapes)))
        shapes.append((positions[vertex_of_corner[corners]], normals[corners], indices.astype(np.uint32)))
    return added


def _column(collection: Any, name: str, kind: type, width: int) -> np.ndarray:
    array = np.empty(width * len(collection), kind)
    collection.foreach_get(name, array)
    return array.reshape(-1, width)


def _bounds(captured: Pack, row: int) -> list[float] | None:
    parts = slice(*captured.product_part_start[row : row + 2])
    if parts.start == parts.stop:
        return None
    centre, half = (each[captured.part_shape[parts]] for each in captured.shape_boxes)
    matrices = captured.part_matrix[parts]
    middle = np.einsum("nij,nj->ni", matrices[:, :3, :3], centre) + matrices[:, :3, 3]
    reach = np.einsum("nij,nj->ni", np.abs(matrices[:, :3, :3]), half)
    return _finite([*(middle - reach).min(axis=0), *(middle + reach).max(axis=0)])
