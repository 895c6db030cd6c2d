"""Renders a shot with Cycles, in a scene of its own, so that the session's scene stays as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from bridge import files
from bridge.draw.picture import Camera
from bridge.scene import mirror

_SAMPLES = 16
#: In the camera's frame: over the left shoulder, as in the solid pictures.
_TOWARDS_SUN = Vector((-0.6, 0.45, 0.65))


def render(
    width: int, height: int, camera: dict[str, Any], products: list[int], names: list[str], own_lights: bool
) -> dict[str, Any]:
    """Gives a PNG with a transparent ground. Without lights of its own, the scene gets a sun and a sky."""
    source: Any = bpy.context.scene
    lights = [item for item in source.objects if own_lights and item.type == "LIGHT" and not item.hide_render]
    shown = [mirror.twins[step_id].item for step_id in products] + [source.objects[name] for name in names]
    path = files.private("render.png")
    with _temporary() as make:
        scene = make("scenes")
        scene.frame_current = source.frame_current
        scene.camera = _camera(make, Camera(**camera), width, height)
        scene.world = source.world if lights else _sky(make)
        for item in (*shown, scene.camera, *(lights or [_sun(make, scene.camera)])):
            scene.collection.objects.link(item)
        _configure(scene, width, height)
        scene.view_settings.view_transform = source.view_settings.view_transform if lights else "Standard"
        scene.render.filepath = str(path)
        bpy.ops.render.render(write_still=True, scene=scene.name)
    return {"png": path.read_bytes()}


@contextmanager
def _temporary() -> Iterator[Any]:
    made: list[Any] = []
    images = set(bpy.data.images)

    def make(collection: str, *arguments: object) -> Any:
        made.append(getattr(bpy.data, collection).new("Bimyard picture", *arguments))
        return made[-1]

    try:
        yield make
    finally:
        bpy.data.batch_remove([*made, *(set(bpy.data.images) - images)])


def _configure(scene: Any, width: int, height: int) -> None:
    settings, cycles = scene.render, scene.cycles
    settings.engine = "CYCLES"
    settings.resolution_x, settings.resolution_y, settings.resolution_percentage = width, height, 100
    settings.film_transparent = True
    settings.image_settings.compression = 0
    cycles.device, cycles.samples, cycles.max_bounces = "CPU", _SAMPLES, 4
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.denoising_prefilter, cycles.denoising_quality = "FAST", "FAST"


def _camera(make: Any, camera: Camera, width: int, height: int) -> Any:
    lens, p = make("cameras"), camera.projection
    lens.sensor_fit = "HORIZONTAL"
    if p[15]:
        lens.type, lens.ortho_scale = "ORTHO", 2 / p[0]
        lens.clip_start, lens.clip_end = (p[14] + 1) / p[10], (p[14] - 1) / p[10]
        lens.shift_x, lens.shift_y = -p[12] / 2, -p[13] / 2 * height / width
    else:
        lens.lens = lens.sensor_width * p[0] / 2
        lens.clip_start, lens.clip_end = p[14] / (p[10] - 1), p[14] / (p[10] + 1)
        lens.shift_x, lens.shift_y = p[8] / 2, p[9] / 2 * height / width
    item = make("objects", lens)
    item.matrix_world = Matrix(np.reshape(camera.view, (4, 4)).T.tolist()).inverted()
    return item


def _sun(make: Any, camera: Any) -> Any:
    light = make("lights", "SUN")
    light.energy, light.angle = 2.0, 0.1
    sun = make("objects", light)
    towards = camera.matrix_world.to_3x3() @ _TOWARDS_SUN + Vector((0, 0, 0.35))
    sun.rotation_euler = towards.to_track_quat("Z", "Y").to_euler()
    return sun


def _sky(make: Any) -> Any:
    world = make("worlds")
    background = next(node for node in world.node_tree.nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (0.46, 0.48, 0.52, 1)
    return world
