"""The type objects of elements."""

import ifcopenshell
import ifcopenshell.api.root as root
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.type import get_applicable_types

from bridge.authoring.lookup import entity_or_none, label, match_one
from bridge.errors import CallerError


def find_or_add_type(model: ifcopenshell.file, element: Entity, key: str) -> Entity:
    """A type that suits the element's class, by GlobalId or Name. An unknown name makes a new one."""
    classes = get_applicable_types(element.is_a(), model.schema)
    found = match_one((each for name in classes for each in model.by_type(name, False)), key, "type")
    if found is not None:
        return found
    other = entity_or_none(model, key)
    if other is not None:
        raise CallerError(
            "invalid_input",
            f"{label(other)} cannot be the type of an {element.is_a()}.",
            f"Name a type of one of these classes: {', '.join(classes) or 'none'}.",
        )
    stem = element.is_a().removesuffix("StandardCase").removesuffix("ElementedCase")
    own_class = next((name for name in (f"{stem}Type", f"{stem}Style") if name in classes), None)
    if own_class is None:
        raise CallerError(
            "invalid_input",
            f"There is no type {key!r}, and {model.schema} has no type class just for {element.is_a()}.",
            "Leave `type` out, or name a type that the model has.",
        )
    return root.create_entity(model, own_class, name=key)
