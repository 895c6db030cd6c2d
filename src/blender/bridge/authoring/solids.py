"""Solids from dimensions in metres, and the extents of solids that exist."""

from collections.abc import Sequence
from typing import Any

import ifcopenshell
import ifcopenshell.api.context as context_api
import ifcopenshell.api.geometry as geometry
import ifcopenshell.geom
import numpy as np
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.representation import get_context
from ifcopenshell.util.shape import get_vertices
from ifcopenshell.util.shape_builder import ShapeBuilder
from ifcopenshell.util.unit import calculate_unit_scale

from bridge.authoring.placement import Matrix

type Point = Sequence[float]


def body_context(model: ifcopenshell.file) -> Entity:
    body = get_context(model, "Model", "Body", "MODEL_VIEW")
    if body is not None:
        return body
    parent = get_context(model, "Model") or context_api.add_context(model, "Model")
    return context_api.add_context(model, "Model", "Body", "MODEL_VIEW", parent=parent)


class Solids:
    def __init__(self, model: ifcopenshell.file) -> None:
        self.model = model
        self.metres_per_unit = calculate_unit_scale(model)
        self._builder = ShapeBuilder(model)

    def prism(self, outline: Sequence[Point], height: float, z: float = 0) -> Entity:
        """An outline in the xy plane, swept upwards from z."""
        return self._builder.extrude(self._profile(outline), self.length(height), self._point((0, 0, z)))

    def bar(self, section: Sequence[Point], length: float, x: float = 0) -> Entity:
        """An outline in the yz plane, swept along x."""
        return self._builder.extrude(
            self._profile(section),
            self.length(length),
            self._point((x, 0, 0)),
            position_z_axis=(1.0, 0.0, 0.0),
            position_x_axis=(0.0, 1.0, 0.0),
        )

    def box(self, x: Point, y: Point, z: Point) -> Entity:
        """Each argument is the range that the box spans on that axis."""
        return self.prism(rectangle(x, y), z[1] - z[0], z[0])

    def cylinder(self, diameter: float, height: float) -> Entity:
        centre = self._builder.create_axis2_placement_2d((0.0, 0.0))
        circle = self.model.create_entity("IfcCircleProfileDef", "AREA", None, centre, self.length(diameter / 2))
        return self._builder.extrude(circle, self.length(height))

    def clipped(self, solid: Entity, point: Point, normal: Point) -> Entity:
        """Without the part that the normal points into."""
        direction = np.array(normal) / np.linalg.norm(normal)
        plane = self._builder.plane(self._point(point), direction.tolist())
        half_space = self.model.create_entity("IfcHalfSpaceSolid", plane, False)
        return self.model.create_entity("IfcBooleanClippingResult", "DIFFERENCE", solid, half_space)

    def give_body(self, product: Entity, matrix: Matrix, items: list[Entity]) -> None:
        kind = "Clipping" if items[0].is_a("IfcBooleanClippingResult") else "SweptSolid"
        body = self._builder.get_representation(body_context(self.model), items, kind)
        geometry.edit_object_placement(self.model, product, matrix)
        geometry.assign_representation(self.model, product, body)

    def length(self, metres: float) -> float:
        return round(metres / self.metres_per_unit, 9)

    def _point(self, point: Point) -> list[float]:
        return [self.length(each) for each in point]

    def _profile(self, outline: Sequence[Point]) -> Entity:
        curve = self._builder.polyline([self._point(point) for point in outline], closed=True)
        return self.model.create_entity("IfcArbitraryClosedProfileDef", "AREA", None, curve)


def rectangle(first: Point, second: Point) -> list[Point]:
    """The corners, anticlockwise, of the rectangle that spans these two ranges."""
    return [(first[0], second[0]), (first[1], second[0]), (first[1], second[1]), (first[0], second[1])]


def local_vertices(product: Entity) -> Matrix | None:
    """In metres, in the product's own frame, before openings are cut. None if it has no body that can be built."""
    settings = ifcopenshell.geom.settings()
    settings.set("disable-opening-subtractions", True)
    try:
        shape: Any = ifcopenshell.geom.create_shape(settings, product)
    except RuntimeError:
        return None
    vertices = get_vertices(shape.geometry)
    return np.array(vertices) if len(vertices) else None
