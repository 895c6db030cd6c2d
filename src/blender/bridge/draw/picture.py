"""Draws a shot off screen. The server has chosen the camera, what is shown, and in which colours."""

import functools
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary, proxy

import gpu
import numpy as np
from mathutils import Matrix

from bridge.draw import buffers, shaders
from bridge.draw.batches import Batches, Draw
from bridge.scene import capture, packs

#: The key that stands for Blender's own objects among the packs.
SCENE_PACK = 0
_OUTLINE_STRENGTH = 0.72

_batches: WeakKeyDictionary[packs.Pack, Batches] = WeakKeyDictionary()


@dataclass
class Camera:
    """Matrices are column-major. A pixel is `pixel[0] + pixel[1] * distance` wide."""

    view: list[float]
    projection: list[float]
    pixel: list[float]
    depth_step: list[float]

    def pixel_at(self, centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
        distance = -(centres @ self.view[2:11:4] + self.view[14])
        return self.pixel[0] + self.pixel[1] * np.maximum(distance - radii, 0)


class _Canvas:
    def __init__(self, width: int, height: int) -> None:
        size = (2 * width, 2 * height)
        self.colors = gpu.types.GPUTexture(size, format="RGBA8")
        self.keys = gpu.types.GPUTexture(size, format="RG32UI")
        self.depths = gpu.types.GPUTexture(size, format="DEPTH_COMPONENT32F")
        self.pixels = gpu.types.GPUTexture((width, height), format="RGBA8")
        self.solid: Any = gpu.types.GPUFrameBuffer(depth_slot=self.depths, color_slots=(self.colors, self.keys))
        self.tinted: Any = gpu.types.GPUFrameBuffer(depth_slot=self.depths, color_slots=self.colors)
        self.keyed: Any = gpu.types.GPUFrameBuffer(depth_slot=self.depths, color_slots=self.keys)
        self.final: Any = gpu.types.GPUFrameBuffer(color_slots=self.pixels)


_canvas = functools.lru_cache(maxsize=1)(_Canvas)


def draw(
    width: int,
    height: int,
    camera: dict[str, Any],
    background: list[float],
    wireframe: bool,
    sources: np.ndarray,
    tints: np.ndarray,
    guides: np.ndarray,
    count_pixels: bool,
) -> dict[str, Any]:
    """`sources` is a pack and a row for each thing shown, `tints` its colour, and `guides` lines of x, y, z, colour."""
    lens, canvas = Camera(**camera), _canvas(width, height)
    draws = _plan(sources.reshape(-1, 2), tints.reshape(-1, 4), lens, wireframe)
    solid, glass = ([each for each in draws if each.see_through == side] for side in (False, True))

    gpu.state.blend_set("NONE")
    gpu.state.depth_mask_set(True)
    gpu.state.depth_test_set("LESS_EQUAL")
    with canvas.keyed.bind():
        canvas.keyed.clear(color=(0, 0, 0, 0), depth=1)
    with canvas.tinted.bind():
        canvas.tinted.clear(color=(*background, 1))
    if not wireframe:
        with canvas.solid.bind():
            _run(solid, lens)
    with canvas.tinted.bind():
        gpu.state.depth_mask_set(False)
        gpu.state.line_width_set(1)
        _run(_guides(guides.reshape(-1, 4)), lens, lines=True)
        if wireframe:
            _run(draws, lens, lines=True)
        else:
            gpu.state.blend_set("ALPHA_PREMULT")
            _run(glass, lens)
            gpu.state.blend_set("NONE")
    reply = {"pixels": _finish(canvas, lens)}
    if count_pixels:
        surfaces = _plan(sources.reshape(-1, 2), tints.reshape(-1, 4), lens, False) if wireframe else glass
        reply["owners"] = _owners(canvas, surfaces, lens)
    return reply


def _plan(sources: np.ndarray, tints: np.ndarray, camera: Camera, lines: bool) -> list[Draw]:
    draws = []
    for key in np.unique(sources[:, 0]).tolist():
        pack = capture.pack if key == SCENE_PACK else packs.held[key]
        assert pack
        if pack not in _batches:
            _batches[pack] = Batches(proxy(pack))
        shown = np.flatnonzero(sources[:, 0] == key)
        owners = np.zeros(len(pack.product_part_start) - 1, np.int64)
        owners[sources[shown, 1]] = shown + 1
        draws += _batches[pack].draws(owners, tints[owners - 1], camera.pixel_at, lines)
    return draws


def _guides(vertices: np.ndarray) -> list[Draw]:
    if not len(vertices):
        return []
    count = len(vertices)
    styles = np.column_stack([vertices[:, 3], np.ones(count), np.zeros(count), np.zeros(count)])
    buffer = buffers.vertex_buffer(position=vertices[:, :3], part=np.arange(count))
    return [Draw(buffers.batch(buffer, np.arange(count).reshape(-1, 2)), buffers.table(styles), False, False)]


def _run(draws: list[Draw], camera: Camera, lines: bool = False) -> None:
    view, projection = (Matrix(np.reshape(each, (4, 4)).T.tolist()) for each in (camera.view, camera.projection))
    bound = None
    for each in draws:
        shader = shaders.geometry(each.instances is not None, each.smooth and not lines, lines)
        if bound != (shader, each.table, each.see_through):
            bound = (shader, each.table, each.see_through)
            shader.bind()
            shader.uniform_float("view", view)
            shader.uniform_float("projection", projection)
            shader.uniform_float("pixel", camera.pixel)
            shader.uniform_float("opacities", (0, 0.9999) if each.see_through else (1, 1))
            shader.uniform_sampler("table", each.table)
        if each.instances:
            shader.uniform_int("first_instance", each.instances[0])
            each.batch.draw_instanced(shader, instance_count=each.instances[1])
        else:
            each.batch.draw(shader)


@functools.cache
def _whole_screen() -> Any:
    corners = buffers.vertex_buffer(position=np.array([[-1, -1, 0], [3, -1, 0], [-1, 3, 0]]))
    return buffers.batch(corners, np.array([[0, 1, 2]]))


def _finish(canvas: _Canvas, camera: Camera) -> np.ndarray:
    shader = shaders.outline()
    gpu.state.depth_test_set("NONE")
    with canvas.final.bind():
        shader.bind()
        for name in ("colors", "keys", "depths"):
            shader.uniform_sampler(name, getattr(canvas, name))
        shader.uniform_float("depth_step", camera.depth_step)
        shader.uniform_float("outline", _OUTLINE_STRENGTH)
        _whole_screen().draw(shader)
        return np.asarray(canvas.final.read_color(0, 0, canvas.pixels.width, canvas.pixels.height, 4, 0, "UBYTE"))


def _owners(canvas: _Canvas, surfaces: list[Draw], camera: Camera) -> np.ndarray:
    """Which of the things shown is nearest at each pixel, from the top row down. Glass counts as a surface here."""
    gpu.state.depth_mask_set(True)
    gpu.state.depth_test_set("LESS_EQUAL")
    with canvas.solid.bind():
        _run(surfaces, camera)
        keys = canvas.solid.read_color(0, 0, canvas.keys.width, canvas.keys.height, 1, 1, "UINT")
    return np.asarray(keys).reshape(canvas.keys.height, canvas.keys.width)[::-2, ::2].astype(np.uint32)


def warm_up() -> None:
    """The first use of a shader compiles it. A spare does that before anyone is waiting."""
    identity, steps = np.eye(4), np.arange(3)
    packs.held[1] = packs.Pack(
        product_matrix=identity[None],
        product_part_start=np.array([0, 4]),
        part_shape=np.array([0, 0, 1, 1]),
        part_matrix=np.stack([identity] * 4),
        part_color=np.array([[1, 1, 1, 1], [1, 1, 1, 0.5]] * 2),
        shape_vertex_start=3 * steps,
        shape_level_start=np.array([0, 1, 3]),
        level_index_start=3 * np.arange(4),
        level_error=np.zeros(3),
        positions=np.tile(np.eye(3, dtype=np.float32), (2, 1)) * (1, 1, 0),
        indices=np.tile(steps, 3),
    )
    camera = {"view": [*identity.ravel()], "projection": [*identity.ravel()], "pixel": [1, 0], "depth_step": [1, 0]}
    draw(800, 450, camera, [1, 1, 1], False, np.array([1, 0]), np.full(4, np.nan), np.empty(0), False)
    del packs.held[1]
