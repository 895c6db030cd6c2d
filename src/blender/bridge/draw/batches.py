"""A pack's meshes on the GPU, kept between shots. A shot only sends a table of each part's colour and owner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bridge.draw import buffers, cuts
from bridge.scene.packs import Pack

#: Indices times uses. A shape above this is drawn by instancing, and the rest are joined into one batch.
_MOST_TO_JOIN = 60_000
#: How far, in pixels, a simplified mesh may stray, and how far a part may be brought forward.
_TOLERANCE = 0.75
_MOST_BIAS = 0.1
_CUTS_KEPT = 12

#: The width of a pixel at the nearest point of each sphere, given their centres and radii.
type PixelSizes = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass
class Looks:
    """How a shot shows each row of a pack."""

    #: From 1, negative for a ghost, and 0 to hide it.
    owners: np.ndarray
    #: A NaN channel leaves the part's own.
    tints: np.ndarray
    cut_tints: np.ndarray
    #: How far own colours go towards white.
    fade: float


@dataclass
class Draw:
    batch: Any
    table: Any
    smooth: bool
    see_through: bool
    #: The first row of the table and the number of rows, where the batch is instanced.
    instances: tuple[int, int] | None = None


class Mesh:
    """Vertices, with batches of their faces and of their edges, each made when first needed."""

    def __init__(self, positions: np.ndarray, triangles: np.ndarray, **attributes: np.ndarray | None) -> None:
        self._positions, self._triangles = positions, triangles
        self._vertices = buffers.vertex_buffer(position=positions, **attributes)

    @cached_property
    def faces(self) -> Any:
        return buffers.batch(self._vertices, self._triangles)

    @cached_property
    def edges(self) -> Any:
        return buffers.batch(self._vertices, buffers.creases(self._positions, self._triangles))


class Batches:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._part_row = np.repeat(np.arange(len(pack.product_part_start) - 1), np.diff(pack.product_part_start))
        shapes, axes = pack.part_shape, pack.part_matrix[:, :3, :3]
        centre, half = (each[shapes] for each in pack.shape_boxes)
        self._centre = np.einsum("nij,nj->ni", axes, centre) + pack.part_matrix[:, :3, 3]
        self._reach = np.einsum("nij,nj->ni", np.abs(axes), half)
        self._scale = np.linalg.norm(axes, axis=1).max(axis=1, initial=1e-12)
        self._radius = self._scale * np.linalg.norm(half, axis=1)
        self._bias = _depth_bias(half * np.linalg.norm(axes, axis=1))

        indices = np.diff(pack.level_index_start)[pack.shape_level_start[:-1]]
        heavy = (np.diff(pack.shape_level_start) > 1) | (
            indices * np.bincount(shapes, minlength=len(indices)) > _MOST_TO_JOIN
        )
        self._instanced = np.flatnonzero(heavy[shapes])
        light, opaque = ~heavy[shapes] & (indices[shapes] > 0), pack.part_color[:, 3] == 1
        self._joined = [self._join(np.flatnonzero(light & (opaque == side))) for side in (True, False)]
        self._levels: dict[int, Mesh] = {}
        self._cuts: dict[object, Mesh | None] = {}

    def draws(self, looks: Looks, pixel_at: PixelSizes, lines: bool) -> Iterator[Draw]:
        pack, smooth = self._pack, self._pack.normals is not None
        style = self._styles(looks.owners, looks.tints, looks.fade)
        opacity = style[:, 1]

        for parts, mesh in filter(None, self._joined):
            shown = opacity[parts][opacity[parts] >= 0]
            table = buffers.table(style[parts]) if len(shown) else None
            for see_through in np.unique(shown < 1).tolist():
                yield Draw(mesh.edges if lines else mesh.faces, table, smooth, see_through)

        parts = self._instanced[opacity[self._instanced] >= 0]
        if not len(parts):
            return
        groups = 2 * self._coarsest_levels(parts, pixel_at) + (opacity[parts] < 1)
        order = np.argsort(groups, kind="stable")
        parts = parts[order]
        table = buffers.table(np.concatenate([style[parts, None], pack.part_matrix[parts, :3]], axis=1))
        found = np.unique(groups[order], return_index=True, return_counts=True)
        for group, first, count in zip(*(column.tolist() for column in found), strict=True):
            mesh = self._level(group // 2, int(pack.part_shape[parts[first]]))
            yield Draw(mesh.edges if lines else mesh.faces, table, smooth, bool(group % 2), (first, count))

    def cut_faces(self, looks: Looks, pixel_at: PixelSizes, axis: int, at: float) -> Iterator[Draw]:
        """Fills where a plane passes through solids."""
        pack = self._pack
        crossed = np.abs(self._centre[:, axis] - at) < self._reach[:, axis]
        parts = np.flatnonzero(crossed & (looks.owners[self._part_row] != 0))
        levels = self._coarsest_levels(parts, pixel_at)
        key = (axis, at, parts.tobytes(), levels.tobytes())
        if key not in self._cuts:
            positions, triangles, _, owner = pack.join(parts, pack.part_matrix[parts], levels)
            corners, filled = cuts.fill(positions, triangles, owner, axis, at)
            faces = np.arange(len(corners)).reshape(-1, 3)
            self._cuts[key] = Mesh(corners, faces, part=filled) if len(corners) else None
        mesh = self._cuts[key] = self._cuts.pop(key)
        if len(self._cuts) > _CUTS_KEPT:
            del self._cuts[next(iter(self._cuts))]
        if mesh:
            style = self._styles(looks.owners, looks.cut_tints, 0)[parts]
            style[:, 1] = 1
            yield Draw(mesh.faces, buffers.table(style), smooth=False, see_through=False)

    def _styles(self, owners: np.ndarray, tints: np.ndarray, fade: float) -> np.ndarray:
        """For each part: its colour as one number, its opacity or -1 to hide it, its owner, and its depth bias."""
        tint, owner, own = tints[self._part_row], owners[self._part_row], self._pack.part_color
        color = np.where(np.isnan(tint), own + (1 - own) * (fade, fade, fade, 0) if fade else own, tint)
        opacity = np.where(owner != 0, color[:, 3], -1)
        return np.column_stack([np.round(color[:, :3] * 255) @ (65536, 256, 1), opacity, owner, self._bias])

    def _coarsest_levels(self, parts: np.ndarray, pixel_at: PixelSizes) -> np.ndarray:
        pack, shapes = self._pack, self._pack.part_shape[parts]
        tolerance = _TOLERANCE * pixel_at(self._centre[parts], self._radius[parts]) / self._scale[parts]
        levels, last = pack.shape_level_start[shapes], pack.shape_level_start[shapes + 1] - 1
        while True:
            coarser = np.minimum(levels + 1, last)
            allowed = (coarser > levels) & (pack.level_error[coarser] <= tolerance)
            if not allowed.any():
                return levels
            levels = np.where(allowed, coarser, levels)

    def _join(self, parts: np.ndarray) -> tuple[np.ndarray, Mesh] | None:
        if not len(parts):
            return None
        pack, matrices = self._pack, self._pack.part_matrix[parts]
        positions, triangles, sources, owner = pack.join(parts, matrices)
        normals = None
        if pack.normals is not None:
            normals = np.einsum("nji,nj->ni", np.linalg.pinv(matrices[:, :3, :3])[owner], pack.normals[sources])
        return parts, Mesh(positions, triangles, part=owner, normal=normals)

    def _level(self, level: int, shape: int) -> Mesh:
        if level not in self._levels:
            pack = self._pack
            # Without a GPU, the vertices that a coarse level no longer uses would still cost time.
            used, triangles = np.unique(pack.triangles_of(level), return_inverse=True)
            used = used + pack.shape_vertex_start[shape]
            normals = None if pack.normals is None else pack.normals[used]
            self._levels[level] = Mesh(pack.positions[used], triangles.reshape(-1, 3), normal=normals)
        return self._levels[level]


def _depth_bias(half_sizes: np.ndarray) -> np.ndarray:
    """The smaller part comes further forward, as a finish lies on its slab. A scatter parts those of one size."""
    smallness = np.clip((6 - np.log2(half_sizes + 1e-4).sum(axis=1)) / 32, 0, 1)
    scatter = np.arange(len(half_sizes)) * 0.618034 % 1
    return _MOST_BIAS * (0.85 * smallness + 0.15 * scatter)
