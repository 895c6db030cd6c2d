"""Locations and boxes from IfcOpenShell's default kernel. docs/correctness.md gives the evidence for each rule here."""

import os
from collections import Counter, defaultdict
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.util.element
import ifcopenshell.util.placement
import ifcopenshell.util.shape
import ifcopenshell.util.unit
import numpy as np
from ifcopenshell import entity_instance
from numpy.typing import NDArray

# In order of preference.
BODY_IDENTIFIERS = ({"body"}, {"body-fallback", "facetation", "mesh", ""})


def locations_and_boxes(model: ifcopenshell.file, rules: Counter[str]) -> dict[int, dict[str, Any]]:
    """In metres. `bounds` is null without a body, and absent if the kernel fails. `rules` counts each rule's uses."""
    mend(model, rules)
    scale = ifcopenshell.util.unit.calculate_unit_scale(model)
    settings = ifcopenshell.geom.settings()
    corners: defaultdict[tuple[int, str], list[NDArray[np.float64]]] = defaultdict(list)
    shape: Any
    for shape in ifcopenshell.geom.iterator(settings, model, os.process_cpu_count() or 1):
        corners[shape.id, shape.context.lower()] += corners_of(shape)

    geometry = {}
    for product in model.by_type("IfcProduct"):
        placement = ifcopenshell.util.placement.get_local_placement(product.ObjectPlacement)
        geometry[product.id()] = row = {"location": (placement[:3, 3] * scale).tolist()}
        bodies = bodies_of(product)
        points = [point for name in {identifier(body) for body in bodies} for point in corners[product.id(), name]]
        try:
            # The iterator passes over some contexts, and gives up on a file with one empty representation.
            points = points or [
                point
                for body in bodies
                for point in corners_of(ifcopenshell.geom.create_shape(settings, product, body))
            ]
        except RuntimeError:
            rules["unbuilt body"] += 1
        else:
            row["bounds"] = {"min": np.min(points, 0).tolist(), "max": np.max(points, 0).tolist()} if points else None
    return geometry


def identifier(representation: entity_instance) -> str:
    return (representation.RepresentationIdentifier or "").lower()


def bodies_of(product: entity_instance) -> list[entity_instance]:
    shapes = product.Representation.Representations if product.Representation else ()
    shapes = [shape for shape in shapes if shape.is_a("IfcShapeRepresentation") and shape.Items]
    return next((found for names in BODY_IDENTIFIERS if (found := [s for s in shapes if identifier(s) in names])), [])


def corners_of(shape: Any) -> list[NDArray[np.float64]]:
    """The lowest and highest corner of the box of its triangles, in the model's coordinates."""
    faces = ifcopenshell.util.shape.get_faces(shape.geometry)
    if len(faces) == 0:
        return []
    vertices = ifcopenshell.util.shape.get_shape_vertices(shape, shape.geometry)[np.unique(faces)]
    return [vertices.min(0), vertices.max(0)]


def mend(model: ifcopenshell.file, rules: Counter[str]) -> None:
    """Restates what the kernel misreads, without changing what the file means."""
    for measure in model.by_type("IfcMeasureWithUnit"):
        if isinstance(measure.ValueComponent, float):
            measure.ValueComponent = model.create_entity("IfcReal", measure.ValueComponent)
            rules["untyped factor"] += 1

    for unit in model.by_type("IfcConversionBasedUnit"):
        base_type = getattr(unit.ConversionFactor.UnitComponent, "UnitType", None)
        if unit.UnitType == "LENGTHUNIT" and base_type in ("AREAUNIT", "VOLUMEUNIT"):
            unit.UnitType = base_type
            rules["mislabelled unit"] += 1

    for library in model.by_type("IfcProjectLibrary") if model.schema != "IFC2X3" else ():
        model.remove(library)
        rules["project library"] += 1

    assignment = ifcopenshell.util.unit.get_unit_assignment(model)
    if assignment and not ifcopenshell.util.unit.get_project_unit(model, "PLANEANGLEUNIT"):
        assignment.Units += (model.create_entity("IfcSIUnit", UnitType="PLANEANGLEUNIT", Name="RADIAN"),)
        rules["no angle unit"] += 1

    for placement in model.by_type("IfcObjectPlacement"):
        if position := getattr(placement, "CartesianPosition", None):
            local = model.create_entity("IfcLocalPlacement", placement.PlacementRelTo, position)
            for user in model.get_inverse(placement):
                ifcopenshell.util.element.replace_attribute(user, placement, local)
            rules["stated position"] += 1
