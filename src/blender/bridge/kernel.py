"""Meshes from IfcOpenShell's default kernel, as the flat tables of `KernelMeshes` in kernel-meshes.ts."""

import os
from collections.abc import Iterator
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.util.unit
import numpy as np
from ifcopenshell import entity_instance
from numpy.typing import NDArray

# Identifiers that stand in where a product has no `Body`. bodies.ts follows the same rule for web-ifc.
STAND_INS = {"body-fallback", "facetation", "mesh", ""}
LINEWORK = (
    "IfcCurve",
    "IfcPoint",
    "IfcGeometricCurveSet",
    "IfcBoundingBox",
    "IfcTextLiteral",
    "IfcAnnotationFillArea",
    "IfcStyledItem",
)
# The iterator starts by walking the whole model, which only pays when it can share geometry and cores.
FEWEST_FOR_ITERATOR = 8
NO_COLOR = (np.nan,) * 4

type Color = tuple[float, ...]
type Part = tuple[int, NDArray[np.float64], Color]


def build_meshes(model: ifcopenshell.file, ids: list[int]) -> dict[str, Any]:
    """A row for each product, with its body in parts by colour. `failed` lists the bodies that could not be built."""
    products = [model.by_id(step_id) for step_id in dict.fromkeys(ids)]
    bodies = {product.id(): _bodies(product) for product in products}
    settings = ifcopenshell.geom.settings()
    settings.set("no-normals", True)
    kernel = ifcopenshell.geom.kernel(settings, model)
    shapes = _Shapes(_unread_unit_factor(model))

    parts = {element.id: shapes.parts(element) for element in _iterate(model, settings, bodies)}
    failed = []
    for product in products:
        if product.id() not in parts:
            built = [_build(kernel, shapes, product, body) for body in bodies[product.id()]]
            parts[product.id()] = [part for body_parts in built for part in body_parts]
        if bodies[product.id()] and not parts[product.id()]:
            failed.append(product.id())

    rows = [parts[product.id()] for product in products]
    flat = [part for row in rows for part in row]
    return {
        "productId": np.array(list(bodies), np.uint32),
        "productMatrix": _join([shapes.matrix(_placement(kernel, product)) for product in products], np.float64),
        "productPartStart": _starts(rows),
        "partShape": np.array([shape for shape, _, _ in flat], np.uint32),
        "partMatrix": _join([matrix for _, matrix, _ in flat], np.float64),
        "partColor": _join([color for _, _, color in flat], np.float32),
        "shapeVertexStart": _starts(shapes.positions),
        "shapeIndexStart": _starts(shapes.indices),
        "positions": _join(shapes.positions, np.float64),
        "indices": _join(shapes.indices, np.uint32),
        "failed": failed,
    }


class _Shapes:
    """The kernel's geometries, each split by colour and kept once however many products share it."""

    def __init__(self, unit_factor: float) -> None:
        self.positions: list[NDArray[np.float64]] = []
        self.indices: list[NDArray[np.intp]] = []
        self._unit_factor = unit_factor
        self._by_geometry: dict[str, list[tuple[int, Color]]] = {}

    def matrix(self, values: Any) -> NDArray[np.float64]:
        matrix = np.array(values, np.float64)
        matrix[12:15] *= self._unit_factor
        return matrix

    def parts(self, element: Any) -> list[Part]:
        geometry = element.geometry
        if geometry.id not in self._by_geometry:
            self._by_geometry[geometry.id] = list(self._split(geometry))
        matrix = self.matrix(element.transformation.matrix)
        if not np.isfinite(matrix).all():
            return []
        return [(shape, matrix, color) for shape, color in self._by_geometry[geometry.id]]

    def _split(self, geometry: Any) -> Iterator[tuple[int, Color]]:
        vertices = np.frombuffer(geometry.verts_buffer, np.float64).reshape(-1, 3) * self._unit_factor
        if not np.isfinite(vertices).all():
            return
        faces = np.frombuffer(geometry.faces_buffer, np.int32).reshape(-1, 3)
        face_styles = np.frombuffer(geometry.material_ids_buffer, np.int32)[: len(faces)]
        colors = [_color(style) for style in geometry.materials]
        for style in np.unique(face_styles):
            used, indices = np.unique(faces[face_styles == style].ravel(), return_inverse=True)
            self.positions.append(vertices[used])
            self.indices.append(indices)
            yield len(self.positions) - 1, colors[style] if style >= 0 else NO_COLOR


def _color(style: Any) -> Color:
    if not style.instance_id():  # One of the kernel's own defaults, not the model's.
        return NO_COLOR
    opacity = 1 - style.transparency if style.has_transparency() else 1
    return tuple(np.clip([*style.get_color().components, opacity], 0, 1))


def _bodies(product: entity_instance) -> list[entity_instance]:
    representations = (product.Representation and product.Representation.Representations) or ()
    for identifiers in ({"body"}, STAND_INS):
        if chosen := [
            representation
            for representation in representations
            if representation.is_a("IfcShapeRepresentation")
            and (representation.RepresentationIdentifier or "").lower() in identifiers
            and any(_has_faces(item) for item in representation.Items or ())
        ]:
            return chosen
    return []


def _has_faces(item: entity_instance) -> bool:
    if any(item.is_a(name) for name in LINEWORK):
        return False
    if item.is_a("IfcMappedItem"):
        return any(_has_faces(member) for member in item.MappingSource.MappedRepresentation.Items or ())
    return not item.is_a("IfcGeometricSet") or any(_has_faces(member) for member in item.Elements)


def _iterate(model: ifcopenshell.file, settings: Any, bodies: dict[int, list[entity_instance]]) -> Iterator[Any]:
    """The iterator chooses representations by their context, so only what it made of a product's one body is taken."""
    wanted = {step_id: _sources(found[0]) for step_id, found in bodies.items() if len(found) == 1}
    if len(wanted) < FEWEST_FOR_ITERATOR:
        return
    include = [model.by_id(step_id) for step_id in wanted]
    element: Any
    for element in ifcopenshell.geom.iterator(settings, model, os.process_cpu_count() or 1, include=include):
        if int(element.geometry.id.partition("-")[0]) in wanted.get(element.id, ()):
            yield element


def _sources(body: entity_instance) -> set[int]:
    """The representations after which the iterator may name this body's geometry."""
    mapped = [item.MappingSource.MappedRepresentation for item in body.Items if item.is_a("IfcMappedItem")]
    return {representation.id() for representation in (body, *mapped)}


def _build(kernel: Any, shapes: _Shapes, product: entity_instance, body: entity_instance) -> list[Part]:
    try:
        return shapes.parts(kernel.create_shape(product, body))
    except RuntimeError:
        return []


def _placement(kernel: Any, product: entity_instance) -> Any:
    """The identity where the product has no placement, or one that cannot be worked out."""
    try:
        matrix = kernel.create_shape(product.ObjectPlacement).matrix if product.ObjectPlacement else None
    except RuntimeError:
        matrix = None
    return matrix if matrix is not None and np.isfinite(matrix).all() else np.eye(4).ravel()


def _unread_unit_factor(model: ifcopenshell.file) -> float:
    """The kernel cannot read a conversion factor that is written without a type, and then works in file units."""
    projects = model.by_type("IfcProject")
    units = projects[0].UnitsInContext.Units if projects and projects[0].UnitsInContext else ()
    unit = next((unit for unit in units if getattr(unit, "UnitType", None) == "LENGTHUNIT"), None)
    if unit is None or not unit.is_a("IfcConversionBasedUnit"):
        return 1
    factor, base = unit.ConversionFactor
    return (
        factor * ifcopenshell.util.unit.get_prefix_multiplier(getattr(base, "Prefix", None))
        if isinstance(factor, int | float)
        else 1
    )


def _starts(rows: list[Any]) -> NDArray[np.uint32]:
    return np.cumsum([0, *map(len, rows)]).astype(np.uint32)


def _join(rows: list[Any], dtype: type[np.generic]) -> NDArray[Any]:
    return np.concatenate(rows, axis=None).astype(dtype) if rows else np.empty(0, dtype)
