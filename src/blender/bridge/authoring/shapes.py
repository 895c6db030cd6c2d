"""The geometry and base quantities of each kind of free-standing element."""

import math
from dataclasses import dataclass
from typing import Any

import shapely
from ifcopenshell import entity_instance as Entity

from bridge.authoring.placement import Matrix, matrix_at
from bridge.authoring.solids import Solids, rectangle
from bridge.authoring.wall_joins import WallAxis, joined_footprint
from bridge.errors import CallerError

type Spec = dict[str, Any]

SHORTEST_RUN = 0.01


@dataclass(frozen=True)
class Shape:
    matrix: Matrix
    items: list[Entity]
    quantities: dict[str, float]
    """In metres, square metres and cubic metres."""


def wall_axis(spec: Spec, base: float) -> WallAxis:
    _run(spec, base)
    start, end = complex(*spec["start"]), complex(*spec["end"])
    return WallAxis(start, end, spec["thickness"], base, base + spec["height"])


def wall(solids: Solids, spec: Spec, base: float, neighbours: list[WallAxis]) -> Shape:
    matrix, length = _run(spec, base)
    height, gable = spec["height"], spec["gable_height"]
    footprint = joined_footprint(wall_axis(spec, base), neighbours)
    solid = solids.prism(footprint.exterior.coords[:-1], height + gable)
    volume = footprint.area * height
    if gable:
        middle, slope = length / 2, 2 * gable / length
        left, front, right, back = footprint.bounds
        for side, edge in ((-1, left), (1, right)):
            solid = solids.clipped(solid, (middle, 0, height + gable), (side * slope, 0, 1))
            half = footprint.intersection(shapely.box(min(edge, middle), front, max(edge, middle), back))
            volume += half.area * (gable - slope * abs(half.centroid.x - middle))
    side_area = length * (height + gable / 2)
    footprint_name = "GrossFootPrintArea" if solids.model.schema == "IFC4X3" else "GrossFootprintArea"
    return Shape(
        matrix,
        [solid],
        {"Length": length, "Width": spec["thickness"], "Height": height + gable, footprint_name: footprint.area}
        | _gross_and_net(SideArea=side_area, Volume=volume),
    )


def slab(solids: Solids, spec: Spec, base: float) -> Shape:
    matrix, outline = _outline(spec, base)
    thickness = spec["thickness"]
    return Shape(
        matrix,
        [solids.prism(outline.exterior.coords[:-1], thickness, -thickness)],
        {"Depth": thickness, "Perimeter": outline.length}
        | _gross_and_net(Area=outline.area, Volume=outline.area * thickness),
    )


def space(solids: Solids, spec: Spec, base: float) -> Shape:
    matrix, outline = _outline(spec, base)
    height = spec["height"]
    return Shape(
        matrix,
        [solids.prism(outline.exterior.coords[:-1], height)],
        {"Height": height, "GrossPerimeter": outline.length}
        | _gross_and_net(FloorArea=outline.area, Volume=outline.area * height),
    )


def roof(solids: Solids, spec: Spec, base: float) -> Shape:
    matrix, ridge_length = _run(spec, base)
    overhang, pitch = spec["overhang"], math.radians(spec["pitch"])
    reach, length = spec["width"] / 2 + overhang, ridge_length + 2 * overhang
    eaves, ridge = -overhang * math.tan(pitch), spec["width"] / 2 * math.tan(pitch)
    underside = [(-reach, eaves), (0.0, ridge), (reach, eaves)]
    top = [(y, z + spec["thickness"] / math.cos(pitch)) for y, z in reversed(underside)]
    projected = 2 * reach * length
    return Shape(
        matrix,
        [solids.bar(underside + top, length, -overhang)],
        {"ProjectedArea": projected} | _gross_and_net(Area=projected / math.cos(pitch)),
    )


def column(solids: Solids, spec: Spec, base: float) -> Shape:
    matrix = matrix_at((*spec["position"], base), math.radians(spec["rotation"]))
    width, height = spec["width"], spec["height"]
    depth = spec["depth"] or width
    if spec["round"]:
        quantities = _member_quantities(height, math.pi * width**2 / 4, math.pi * width)
        return Shape(matrix, [solids.cylinder(width, height)], quantities)
    solid = solids.box((-width / 2, width / 2), (-depth / 2, depth / 2), (0, height))
    return Shape(matrix, [solid], _member_quantities(height, width * depth, 2 * (width + depth)))


def beam(solids: Solids, spec: Spec, base: float) -> Shape:
    matrix, length = _run(spec, base)
    width, height = spec["width"], spec["height"]
    solid = solids.bar(rectangle((-width / 2, width / 2), (0, height)), length)
    return Shape(matrix, [solid], _member_quantities(length, width * height, 2 * (width + height)))


def _member_quantities(length: float, section: float, girth: float) -> dict[str, float]:
    quantities = {"Length": length, "CrossSectionArea": section, "OuterSurfaceArea": girth * length}
    return quantities | _gross_and_net(Volume=section * length)


def _gross_and_net(**quantities: float) -> dict[str, float]:
    return {prefix + name: value for name, value in quantities.items() for prefix in ("Gross", "Net")}


def _run(spec: Spec, base: float) -> tuple[Matrix, float]:
    """The frame at `start` whose x axis points at `end`, and the distance between them."""
    (x, y), (end_x, end_y) = spec["start"], spec["end"]
    length = math.hypot(end_x - x, end_y - y)
    if length < SHORTEST_RUN:
        raise CallerError(
            "invalid_input", f"`start` and `end` are less than {SHORTEST_RUN} m apart.", "Give two different points."
        )
    return matrix_at((x, y, base), math.atan2(end_y - y, end_x - x)), length


def _outline(spec: Spec, base: float) -> tuple[Matrix, shapely.Polygon]:
    """The frame at the first corner, and the outline in it, so that far coordinates stay out of the geometry."""
    x, y = spec["outline"][0]
    polygon = shapely.Polygon([(corner_x - x, corner_y - y) for corner_x, corner_y in spec["outline"]])
    if not polygon.is_valid or polygon.area < SHORTEST_RUN**2:
        raise CallerError(
            "invalid_input",
            "`outline` crosses itself or encloses no area.",
            "List at least three corners, in the order in which you would walk round them.",
        )
    return matrix_at((x, y, base)), shapely.orient_polygons(shapely.remove_repeated_points(polygon))
