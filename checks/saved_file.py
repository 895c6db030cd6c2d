"""Prints, as JSON, what IfcOpenShell finds in an IFC file. It shares no code with the server."""

import ast
import json
import os
import sys
from types import SimpleNamespace
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.util.classification
import ifcopenshell.util.element
import ifcopenshell.validate


def height_of(wall: Any) -> float | None:
    try:
        shape: Any = ifcopenshell.geom.create_shape(ifcopenshell.geom.settings(), wall)
    except RuntimeError:
        return None
    heights = shape.geometry.verts[2::3]
    return round(max(heights) - min(heights), 6) if heights else None


def describe(product: Any) -> dict[str, Any]:
    storey = ifcopenshell.util.element.get_container(product, ifc_class="IfcBuildingStorey")
    references = ifcopenshell.util.classification.get_references(product)
    return {
        "id": product.id(),
        "ifc_class": product.is_a(),
        "name": product.Name,
        "storey": storey.Name if storey else None,
        "height": height_of(product) if product.is_a("IfcWall") and product.Representation else None,
        "sets": ifcopenshell.util.element.get_psets(product),
        "codes": [[getattr(each.ReferencedSource, "Name", None), each[1]] for each in references],
    }


def validation_errors(model: ifcopenshell.file, with_rules: bool) -> list[str]:
    """Each is named by its entity and its attribute or rule, which an edit of other attributes leaves the same."""
    # The rules are plain asserts. IfcOpenShell imports pytest only to give them messages.
    rewrite = SimpleNamespace(rewrite_asserts=_add_messages)
    sys.modules["_pytest"] = SimpleNamespace(assertion=SimpleNamespace(rewrite=rewrite))  # pyright: ignore[reportArgumentType]
    logger = ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(model, logger, express_rules=with_rules)
    return [_name_of(each) for each in logger.statements]


def _add_messages(mod: ast.Module, source: str) -> None:
    for node in ast.walk(mod):
        if isinstance(node, ast.Assert):
            node.msg = ast.copy_location(ast.Constant("The rule does not hold."), node)


def _name_of(error: Any) -> str:
    # The indented lines of a message quote whole entities.
    rule = " ".join(line for line in error["message"].splitlines() if not line.startswith(" "))
    return f"{str(error.get('instance')).partition('(')[0]} {error.get('attribute') or rule}"


def main(path: str, depth: str) -> None:
    model: Any = ifcopenshell.open(path)
    found = {
        "entities": {entity.id(): str(entity) for entity in model},
        "products": [describe(product) for product in model.by_type("IfcProduct")],
        "errors": validation_errors(model, with_rules=depth == "rules"),
    }
    print(json.dumps(found, default=str), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
