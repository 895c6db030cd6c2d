"""Boxes and text over a picture, in pixels from its top left. Blender's own fonts cover most scripts."""

from typing import Any

import blf
import gpu
import numpy as np
from mathutils import Matrix

from bridge.draw import buffers

_FONT = 0


def draw_annotations(items: list[dict[str, Any]], width: int, height: int) -> None:
    """Into the bound buffer, whose first row is the picture's top. All boxes lie under all text."""
    if not items:
        return
    gpu.state.blend_set("ALPHA")
    matrices: Any = gpu.matrix
    with matrices.push_pop(), matrices.push_pop_projection():
        gpu.matrix.load_identity()
        gpu.matrix.load_projection_matrix(
            Matrix.Translation((-1, -1, 0)) @ Matrix.Diagonal((2 / width, 2 / height, 1, 1))
        )
        _boxes([item for item in items if "box" in item])
        # Text is laid out with y upwards.
        gpu.matrix.load_matrix(Matrix.Diagonal((1, -1, 1, 1)))
        for item in items:
            if "text" in item:
                _text(**item)
    gpu.state.blend_set("NONE")


def _boxes(items: list[dict[str, Any]]) -> None:
    if not items:
        return
    corners = np.array([item["box"] for item in items])[:, [0, 1, 2, 1, 2, 3, 0, 1, 2, 3, 0, 3]].reshape(-1, 2)
    colors = np.repeat([item["color"] for item in items], 6, axis=0)
    vertices = buffers.vertex_buffer(pos=np.column_stack([corners, np.zeros(len(corners))]), color=colors)
    buffers.batch(vertices, np.arange(len(corners)).reshape(-1, 3)).draw(gpu.shader.from_builtin("FLAT_COLOR"))


def _text(text: str, at: list[float], size: float, color: list[float], centred: bool) -> None:
    """`at` is on the line through the middle of the letters."""
    blf.size(_FONT, size)
    blf.color(_FONT, *color)
    left = at[0] - (blf.dimensions(_FONT, text)[0] / 2 if centred else 0)
    blf.position(_FONT, round(left), -round(at[1] + 0.36 * size), 0)
    blf.draw(_FONT, text)
