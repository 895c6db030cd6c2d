"""A door or window in a wall, with the opening that it fills."""

import ifcopenshell.api.feature as feature
import ifcopenshell.api.root as root
import numpy as np
import shapely
from ifcopenshell import entity_instance as Entity
from shapely.geometry.base import BaseGeometry

from bridge.authoring import joinery
from bridge.authoring.lookup import label
from bridge.authoring.placement import Matrix, matrix_at, world_matrix
from bridge.authoring.quantities import add_base_quantities, change_net_quantities
from bridge.authoring.shapes import Shape, Spec
from bridge.authoring.solids import Solids, local_vertices
from bridge.errors import CallerError

THICKEST_WALL = 1.5
TOLERANCE = 0.001
OVERCUT = 0.05
"""An opening reaches this far past each face, because coplanar faces make boolean cuts unreliable."""


def fit_into_wall(solids: Solids, filling: Entity, wall: Entity, spec: Spec, base: float) -> Shape:
    """Cuts the opening, relates the three, and returns the shape of the filling."""
    model, width, height = solids.model, spec["width"], spec["height"]
    wall_matrix = world_matrix(wall, solids.metres_per_unit)
    vertices = _straight_wall_vertices(wall, wall_matrix)
    low, high = vertices.min(axis=0).tolist(), vertices.max(axis=0).tolist()
    thickness = high[1] - low[1]
    centre = (low[0] + high[0]) / 2 if spec["offset"] is None else spec["offset"]
    left, bottom = centre - width / 2, base - float(wall_matrix[2, 3])
    hole = shapely.box(left, bottom, left + width, bottom + height)
    _check_fit(solids, wall, wall_matrix, vertices, hole)

    matrix = wall_matrix @ matrix_at((left, (low[1] + high[1]) / 2, bottom))
    opening = root.create_entity(model, "IfcOpeningElement", "OPENING", f"Opening for {filling.Name}")
    feature.add_feature(model, opening, wall)
    feature.add_filling(model, opening, filling)
    reach = thickness / 2 + OVERCUT
    solids.give_body(opening, matrix, [solids.box((0, width), (-reach, reach), (0, height))])

    size = {"Width": width, "Height": height, "Area": width * height}
    add_base_quantities(model, opening, size | {"Depth": thickness, "Volume": width * height * thickness})
    change_net_quantities(model, wall, opening, -1)
    filling.OverallWidth, filling.OverallHeight = solids.length(width), solids.length(height)
    build = joinery.door if filling.is_a("IfcDoor") else joinery.window
    return Shape(matrix, build(solids, spec, thickness), size | {"Perimeter": 2 * (width + height)})


def _straight_wall_vertices(wall: Entity, wall_matrix: Matrix) -> Matrix:
    vertices = local_vertices(wall)
    if vertices is not None and wall_matrix[2, 2] > 1 - TOLERANCE:
        length, thickness, _ = np.ptp(vertices, axis=0)
        if thickness <= min(length, THICKEST_WALL):
            return vertices
    raise CallerError(
        "edit_failed",
        f"{label(wall)} has no upright body of its own that runs straight along its x axis.",
        "Choose a straight wall, or cut the opening with feature.add_feature through call_ifc_api.",
    )


def _check_fit(solids: Solids, wall: Entity, wall_matrix: Matrix, vertices: Matrix, hole: shapely.Polygon) -> None:
    face, inner = _side_view(vertices), hole.buffer(-TOLERANCE)
    if not face.contains(inner):
        raise CallerError(
            "invalid_input",
            f"The opening ({_span(hole)}) does not fit in {label(wall)} ({_span(face)}).",
            "Change `offset`, `z`, `width` or `height`. `offset` is measured to the middle of the opening.",
        )
    to_wall = np.linalg.inv(wall_matrix)
    for other in (rel.RelatedOpeningElement for rel in wall.HasOpenings):
        corners = local_vertices(other)
        if corners is None:
            continue
        matrix = to_wall @ world_matrix(other, solids.metres_per_unit)
        taken = _side_view(corners @ matrix[:3, :3].T + matrix[:3, 3])
        if taken.intersects(inner):
            raise CallerError(
                "invalid_input",
                f"The opening ({_span(hole)}) overlaps {label(other)} ({_span(taken)}).",
                "Change `offset` or `z`, or delete the other opening first.",
            )


def _side_view(vertices: Matrix) -> BaseGeometry:
    return shapely.MultiPoint(vertices[:, [0, 2]]).convex_hull


def _span(region: BaseGeometry) -> str:
    left, bottom, right, top = (round(each, 3) + 0.0 for each in region.bounds)
    return f"{left:g} to {right:g} m along, {bottom:g} to {top:g} m up"
