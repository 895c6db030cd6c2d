"""The faces that a plane leaves where it cuts solids.

Exporters wind faces both ways and leave gaps, so outlines are never chained. Each solid's cut is sliced into
strips between the heights of its corners, and in each strip the space between every second pair of edges is inside.
"""

import numpy as np

from bridge.scene.packs import gather


def fill(
    positions: np.ndarray, triangles: np.ndarray, solid_of_vertex: np.ndarray, axis: int, at: float
) -> tuple[np.ndarray, np.ndarray]:
    """The corners of the cut's triangles, and the solid that each belongs to."""
    ends, solid = _crossings(positions, triangles, solid_of_vertex, axis, at)
    ends = np.take_along_axis(ends, np.argsort(ends[:, :, 1], axis=1)[:, :, None], axis=1)
    # A complex number sorts by its solid first, and then by its height.
    levels, rank = np.unique((solid[:, None] + 1j * ends[:, :, 1]).ravel(), return_inverse=True)
    # Each edge spans the strips from the rank of its lower end to that of its upper one.
    strip, edge, _ = gather(rank, 2 * np.arange(len(ends)))
    (x0, y0), (x1, y1) = ends[edge, 0].T, ends[edge, 1].T
    heights = np.column_stack([levels.imag[strip], levels.imag[strip + 1]])
    across = x0[:, None] + (heights - y0[:, None]) * ((x1 - x0) / (y1 - y0))[:, None]

    order = np.lexsort((across.sum(axis=1), strip))
    # An odd count means an open mesh, which has no inside.
    order = order[np.bincount(strip, minlength=1)[strip[order]] % 2 == 0]
    left, right = order[0::2], order[1::2]
    corners = np.full((len(left), 6, 3), at, np.float32)
    first, second = (other for other in range(3) if other != axis)
    corners[:, :, first] = np.column_stack([across[left], across[right]])[:, [0, 2, 3, 0, 3, 1]]
    corners[:, :, second] = heights[left][:, [0, 0, 1, 0, 1, 1]]
    return corners.reshape(-1, 3), np.repeat(solid[edge[left]], 6)


def _crossings(
    positions: np.ndarray, triangles: np.ndarray, solid_of_vertex: np.ndarray, axis: int, at: float
) -> tuple[np.ndarray, np.ndarray]:
    """For each triangle that the plane crosses, the two ends of that line in the plane, and its solid."""
    above = (positions[:, axis] > at)[triangles]
    crossed = above.any(axis=1) & ~above.all(axis=1)
    triangles, above = triangles[crossed], above[crossed]
    following, through = np.roll(triangles, -1, axis=1), above != np.roll(above, -1, axis=1)
    # Always from below to above, so that two triangles get the very same point for the edge that they share.
    low = positions[np.where(above, following, triangles)[through]].astype(np.float64)
    high = positions[np.where(above, triangles, following)[through]].astype(np.float64)
    points = low + (high - low) * ((at - low[:, axis]) / (high[:, axis] - low[:, axis]))[:, None]
    return np.delete(points, axis, axis=1).reshape(-1, 2, 2), solid_of_vertex[triangles[:, 0]]
