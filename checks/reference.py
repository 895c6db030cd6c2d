"""Usage: reference.py MODEL OUTPUT. Writes what IfcOpenShell's own utilities say of a model, as JSON.

It shares no code with Bimyard's bridge, so that a fault there cannot hide by being made twice.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.util.element
import ifcopenshell.util.unit
from ifcopenshell import entity_instance
from reference_geometry import locations_and_boxes


def describe(model: ifcopenshell.file) -> dict[str, Any]:
    products = [describe_product(product) for product in model.by_type("IfcProduct")]
    storeys = [
        {"step_id": storey.id(), "members": sorted(members(storey))} for storey in model.by_type("IfcBuildingStorey")
    ]
    rules: Counter[str] = Counter()
    # Last, because it mends the model.
    geometry = locations_and_boxes(model, rules)
    return {
        "schema": model.schema,
        "products": [product | geometry[product["step_id"]] for product in products],
        "storeys": storeys,
        "rules": rules,
    }


def describe_product(product: entity_instance) -> dict[str, Any]:
    return {
        "step_id": product.id(),
        "global_id": product.GlobalId,
        "name": product.Name,
        "classes": lineage(product),
        "property_sets": plain(ifcopenshell.util.element.get_psets(product, psets_only=True)),
        "quantity_sets": plain(ifcopenshell.util.element.get_psets(product, qtos_only=True)),
        "quantities": quantities(product),
    }


def lineage(product: entity_instance) -> list[str]:
    """Its own class first, then each class above it."""
    schema = ifcopenshell.schema_by_name(product.file.schema_identifier)
    declaration: Any = schema.declaration_by_name(product.is_a())
    names = []
    while declaration:
        names.append(declaration.name())
        declaration = declaration.supertype()
    return names


def members(storey: entity_instance) -> set[int]:
    """Everything contained in the storey or aggregated under it, at any depth."""
    found: set[int] = set()
    wholes = [storey]
    while wholes:
        whole = wholes.pop()
        parts = [*ifcopenshell.util.element.get_contained(whole), *ifcopenshell.util.element.get_parts(whole)]
        wholes += [part for part in parts if part.id() not in found]
        found.update(part.id() for part in parts)
    return found - {storey.id()}


def quantities(product: entity_instance) -> dict[str, float]:
    """Each simple quantity once, from the standard base set if it is there, in the project's units."""
    sets = ifcopenshell.util.element.get_psets(product, qtos_only=True, verbose=True)
    values: dict[str, float] = {}
    # The sets of its type come first, and give way to its own.
    for set_name in sorted(reversed(sets), key=lambda name: not (name or "").endswith("BaseQuantities")):
        for name, quantity in sets[set_name].items():
            if name != "id" and isinstance(quantity["value"], int | float):
                values.setdefault(name, in_project_units(product.file.by_id(quantity["id"])))
    return values


def in_project_units(quantity: entity_instance) -> float:
    value, own_unit = quantity[3], quantity.Unit
    project_unit = own_unit and ifcopenshell.util.unit.get_project_unit(quantity.file, own_unit.UnitType)
    return ifcopenshell.util.unit.convert_unit(value, own_unit, project_unit) if project_unit else value


def plain(value: Any) -> Any:
    """Values as JSON. A reference to another entity is given by its id and class."""
    if isinstance(value, entity_instance):
        return {"id": value.id(), "type": value.is_a()} if value.id() else plain(value.wrappedValue)
    if isinstance(value, dict):
        return {name: plain(member) for name, member in value.items()}
    return [plain(member) for member in value] if isinstance(value, list | tuple) else value


def main(model_path: str, output_path: str) -> None:
    try:
        model: Any = ifcopenshell.open(model_path)
    except ifcopenshell.SchemaError as error:
        reference = {"unsupported_schema": str(error).rpartition(" ")[2]}
    else:
        reference = describe(model)
    Path(output_path).write_text(json.dumps(reference, allow_nan=False), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
