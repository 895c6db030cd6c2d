"""The baseline: what a competent script does with Blender and IfcOpenShell, on their default settings."""

import json
import math
import os
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import ifcopenshell
import ifcopenshell.api.attribute as attribute_api
import ifcopenshell.api.pset as pset_api
import ifcopenshell.geom
import numpy as np
from ifcopenshell.util.element import get_container, get_decomposition, get_pset, get_psets
from mathutils import Euler, Matrix


def timed(work: Callable[..., object], *arguments: Any, **named: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **named)
    return (time.perf_counter() - start) * 1000


class PlainWay:
    """Each public method is a part of the request, and gives its measurements."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        self.folder = Path(request["folder"])
        self.scene: Any = bpy.context.scene
        self.model: Any = None
        self.objects: dict[int, Any] = {}
        self.corners: list[float] = []

    def open(self) -> dict[str, float]:
        bpy.data.objects.remove(bpy.data.objects["Cube"])
        return {"time": timed(self._open), "objects": len(self.objects)}

    def queries(self) -> float:
        return timed(self._query)

    def pictures(self) -> list[float]:
        render = self.scene.render
        render.engine, render.filepath = "BLENDER_WORKBENCH", str(self.folder / "picture.jpg")
        render.resolution_x, render.resolution_y = 800, 450
        render.image_settings.file_format = "JPEG"
        self.scene.world.color = (1, 1, 1)  # Thin, dark elements cannot be seen on the default ground.
        return [timed(self._draw, **angle) for angle in self.request["angles"]]

    def memory(self) -> float:
        """Not from getrusage, whose peak includes that of the process that started this one."""
        status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
        return int(status["VmHWM"].split()[0]) * 1024 / 1e6

    def write(self) -> float:
        return timed(self.model.write, self.folder / "written.ifc")

    def edits(self) -> dict[str, Any]:
        model = self.model
        uses = Counter(each.GlobalId for each in model.by_type("IfcRoot"))
        elements = [each for each in model.by_type("IfcElement") if uses[each.GlobalId] == 1][:1000]

        def add() -> None:
            for element in elements:
                pset_api.edit_pset(model, pset_api.add_pset(model, element, "Survey"), properties={"State": "added"})

        def change() -> None:
            for element in elements:
                own = model.by_id(get_pset(element, "Survey", should_inherit=False)["id"])
                pset_api.edit_pset(model, own, properties={"State": "changed"})

        def describe() -> None:
            for element in elements:
                attribute_api.edit_attributes(model, element, {"Description": "surveyed"})

        times = {job.__name__: timed(job) for job in (add, change, describe)}
        return {"global_ids": [each.GlobalId for each in elements], **times}

    def operators(self) -> list[list[float]]:
        # An operator's own time grows with the scene, and Bimyard's has an empty for each product without a body.
        for product in self.model.by_type("IfcProduct") if "model" in self.request else ():
            if product.id() not in self.objects:
                self.scene.collection.objects.link(bpy.data.objects.new(f"{product.is_a()}/{product.id()}", None))
        times: list[list[float]] = []
        for call in self.request["operators"]:
            module, name = call["idname"].split(".")
            operator = getattr(getattr(bpy.ops, module), name)
            times.append([timed(operator, **call["params"]) for _ in range(self.request["operator_calls"])])
        return times

    def _open(self) -> None:
        # Not lazy: the threaded iterator loses geometry on a lazy file.
        self.model = ifcopenshell.open(self.request["model"])
        kernel = {"geometry_library": self.request["kernel"]} if "kernel" in self.request else {}
        shapes: Any = ifcopenshell.geom.iterator(
            ifcopenshell.geom.settings(), self.model, os.process_cpu_count() or 1, **kernel
        )
        meshes: dict[str, Any] = {}
        more = shapes.initialize()
        while more:
            shape = shapes.get()
            geometry = shape.geometry
            if geometry.id not in meshes:
                meshes[geometry.id] = _mesh(geometry)
            item = self.objects[shape.id] = bpy.data.objects.new(f"{shape.type}/{shape.name}", meshes[geometry.id])
            item.matrix_world = Matrix(np.reshape(shape.transformation.matrix, (4, 4)).T.tolist())
            item.hide_render = shape.type in ("IfcSpace", "IfcOpeningElement")
            self.scene.collection.objects.link(item)
            more = shapes.next()

    def _query(self) -> list[Any]:
        model = self.model
        products = model.by_type("IfcProduct")
        page = [(item.name, item.location[:], item.dimensions[:]) for item in list(self.objects.values())[:200]]
        sets = [get_psets(product) for product in products[:50]]
        tree = [Counter(part.is_a() for part in get_decomposition(each)) for each in model.by_type("IfcBuildingStorey")]
        sums: dict[tuple[Any, str, str], float] = {}
        for element in model.by_type("IfcElement"):
            storey = get_container(element, ifc_class="IfcBuildingStorey")
            for quantities in get_psets(element, qtos_only=True).values():
                for name, value in quantities.items():
                    if isinstance(value, float):
                        key = (storey and storey.Name, element.is_a(), name)
                        sums[key] = sums.get(key, 0) + value
        return [page, sets, tree, sums]

    def _draw(self, azimuth: float, elevation: float) -> None:
        camera = self.scene.camera
        camera.rotation_euler = Euler((math.radians(90 - elevation), 0, math.radians(azimuth)))
        graph = bpy.context.evaluated_depsgraph_get()
        self.corners = self.corners or self._corners()
        camera.location, _ = camera.camera_fit_coords(graph, self.corners)
        reach = float(np.linalg.norm(np.reshape(self.corners, (-1, 3)) - camera.location[:], axis=1).max())
        camera.data.clip_start, camera.data.clip_end = reach / 1000, reach * 2
        bpy.ops.render.render(write_still=True)

    def _corners(self) -> list[float]:
        shown = [item for item in self.scene.objects if item.type == "MESH" and not item.hide_render]
        boxes, matrices = np.array([item.bound_box for item in shown]), np.array([item.matrix_world for item in shown])
        return (boxes @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]).ravel().tolist()


def _mesh(geometry: Any) -> Any:
    vertices = np.frombuffer(geometry.verts_buffer, np.float64).astype(np.float32)
    corners = np.frombuffer(geometry.faces_buffer, np.int32)
    mesh: Any = bpy.data.meshes.new(geometry.id)
    mesh.vertices.add(len(vertices) // 3)
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(corners) // 3)
    mesh.vertices.foreach_set("co", vertices)
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, dtype=np.int32))
    if len(corners):
        mesh.polygons.foreach_set("material_index", np.frombuffer(geometry.material_ids_buffer, np.int32).clip(0))
    for style in geometry.materials:
        mesh.materials.append(bpy.data.materials.get(style.name[:255]) or _material(style))
    mesh.update(calc_edges=True)
    mesh.shade_flat()
    return mesh


def _material(style: Any) -> Any:
    material: Any = bpy.data.materials.new(style.name)
    colour = style.diffuse
    material.diffuse_color = (colour.r(), colour.g(), colour.b(), 1 - np.nan_to_num(style.transparency))
    return material


def main() -> None:
    request = json.loads(sys.argv[1])
    way = PlainWay(request)
    results = {part: getattr(way, part)() for part in request["parts"]}
    (way.folder / "results.json").write_text(json.dumps(results))


# A normal exit of the interpreter can crash inside Blender.
try:
    main()
except Exception:
    traceback.print_exc()
    os._exit(1)
os._exit(0)
