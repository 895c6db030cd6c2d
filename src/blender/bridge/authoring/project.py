"""An empty model that is ready for elements."""

import math
from typing import Any

import ifcopenshell
import ifcopenshell.api.aggregate as aggregate
import ifcopenshell.api.geometry as geometry
import ifcopenshell.api.georeference as georeference
import ifcopenshell.api.project as project_api
import ifcopenshell.api.root as root
import ifcopenshell.api.unit as unit
from ifcopenshell.util.unit import calculate_unit_scale, si_conversions

from bridge.authoring.create import create_elements
from bridge.authoring.ownership import AUTHOR, owned_by_bimyard
from bridge.authoring.placement import matrix_at
from bridge.authoring.solids import body_context
from bridge.authoring.values import check_text
from bridge.errors import CallerError

MODEL_VIEWS = {"IFC2X3": "CoordinationView_V2.0", "IFC4": "DesignTransferView", "IFC4X3": "DesignTransferView"}


def new_project(spec: dict[str, Any]) -> ifcopenshell.file:
    check_text(spec)
    schema = spec.get("schema", "IFC4")
    name = spec.get("name", "Project")
    model = project_api.create_file(schema)
    model.header.file_description.description = (f"ViewDefinition [{MODEL_VIEWS[schema]}]",)
    model.header.file_name.name = f"{name}.ifc"
    model.header.file_name.originating_system = AUTHOR
    model.header.file_name.authorization = ""

    with owned_by_bimyard(model):
        parent = root.create_entity(model, "IfcProject", name=name)
        _assign_units(model, spec.get("length_unit", "metre"))
        body_context(model)
        for ifc_class, key, default in (("IfcSite", "site_name", "Site"), ("IfcBuilding", "building_name", "Building")):
            place = root.create_entity(model, ifc_class, name=spec.get(key, default))
            place.CompositionType = "ELEMENT"
            aggregate.assign_object(model, [place], parent)
            geometry.edit_object_placement(model, place, matrix_at(spec.get("origin", (0, 0, 0))))
            parent = place
        if "georeference" in spec:
            _georeference(model, spec["georeference"])
    create_elements(model, [{"kind": "storey", **storey} for storey in spec.get("storeys", [])])
    return model


def _assign_units(model: ifcopenshell.file, length: str) -> None:
    if length in ("foot", "inch"):
        units = []
        for power, name in enumerate((length, f"square {length}", f"cubic {length}"), start=1):
            converted = unit.add_conversion_based_unit(model, name)
            # The library's own factors for square and cubic inches have only four digits.
            converted.ConversionFactor.ValueComponent = model.create_entity("IfcReal", si_conversions[length] ** power)
            units.append(converted)
    else:
        units = [
            unit.add_si_unit(model, "LENGTHUNIT", "MILLI" if length == "millimetre" else None),
            unit.add_si_unit(model, "AREAUNIT"),
            unit.add_si_unit(model, "VOLUMEUNIT"),
        ]
    unit.assign_unit(model, [*units, unit.add_si_unit(model, "PLANEANGLEUNIT")])


def _georeference(model: ifcopenshell.file, spec: dict[str, Any]) -> None:
    if model.schema == "IFC2X3":
        raise CallerError(
            "invalid_input",
            "IFC2X3 has no map conversion, so it cannot hold a georeference.",
            "Choose the schema IFC4 or IFC4X3, or leave `georeference` out.",
        )
    rotation = math.radians(spec.get("rotation", 0))
    georeference.add_georeferencing(model, name=spec["crs"])
    georeference.edit_georeferencing(
        model,
        projected_crs={"MapUnit": unit.add_si_unit(model, "LENGTHUNIT")},
        coordinate_operation={
            "Eastings": float(spec["eastings"]),
            "Northings": float(spec["northings"]),
            "OrthogonalHeight": float(spec.get("height", 0)),
            "XAxisAbscissa": math.cos(rotation),
            "XAxisOrdinate": math.sin(rotation),
            "Scale": float(calculate_unit_scale(model)),
        },
    )
