"""Blender meshes for a model's products: one for all the products that look alike."""

import zlib
from typing import Any

import bpy
import numpy as np

from bridge.scene import colors
from bridge.scene.packs import Pack


class ProductMeshes:
    def __init__(self) -> None:
        self._meshes: dict[tuple[int, bytes], Any] = {}
        self._materials: dict[str, Any] = {}

    def mesh_of(self, pack: Pack, row: int, name: str) -> Any:
        """In the frame of the product's placement. None for a product without a body."""
        parts = np.arange(*pack.product_part_start[row : row + 2])
        if not len(parts):
            return None
        local = np.linalg.inv(pack.product_matrix[row]) @ pack.part_matrix[parts]
        likeness = (pack.part_shape[parts], local.round(5) + 0.0, pack.part_color[parts])
        key = (id(pack), b"".join(array.tobytes() for array in likeness))
        if key not in self._meshes:
            self._meshes[key] = self._build(pack, parts, local, name)
        return self._meshes[key]

    def _build(self, pack: Pack, parts: np.ndarray, local: np.ndarray, name: str) -> Any:
        positions, triangles, _, owner = pack.join(parts, local)
        mesh: Any = bpy.data.meshes.new(name)
        mesh.vertices.add(len(positions))
        mesh.loops.add(triangles.size)
        mesh.polygons.add(len(triangles))
        mesh.attributes["position"].data.foreach_set("vector", positions.ravel())
        mesh.attributes[".corner_vert"].data.foreach_set("value", triangles.ravel().view(np.int32))
        mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
        slots: dict[colors.Rgba, int] = {}
        slot_of_part = [slots.setdefault(tuple(color), len(slots)) for color in pack.part_color[parts].tolist()]
        for color in slots:
            mesh.materials.append(self._material(color))
        if len(slots) > 1:
            by_triangle = np.array(slot_of_part, np.int32)[owner[triangles[:, 0]]]
            mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", by_triangle)
        mesh.shade_flat()
        mesh.update(calc_edges=True)
        return mesh

    def _material(self, color: colors.Rgba) -> Any:
        name = "IFC " + bytes(round(255 * channel) for channel in color).hex()
        if name not in self._materials:
            self._materials[name] = bpy.data.materials.get(name)
        if self._materials[name] is None:
            self._materials[name] = bpy.data.materials.new(name)
            colors.paint(self._materials[name], color)
        return self._materials[name]


def shape_fingerprint(mesh: Any) -> tuple[int, int]:
    positions = np.empty(3 * len(mesh.vertices), np.float32)
    if len(positions):
        mesh.attributes["position"].data.foreach_get("vector", positions)
    return len(mesh.loops), zlib.crc32(positions.data)
