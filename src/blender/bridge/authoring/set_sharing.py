"""Which sets an element holds, and how it gets one to itself before that is changed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import ifcopenshell
import ifcopenshell.api.pset as pset_api
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.element import copy

from bridge.errors import CallerError

# `get_argument` by index is the fastest way to read, and a bulk edit reads these for every set of every element.
NAME, RELATED_OBJECTS, RELATING_DEFINITION = 2, 4, 5
MEMBERS = {"IfcPropertySet": 4, "IfcElementQuantity": 5}


def own_sets(element: Entity | None) -> dict[str, list[Entity]]:
    """By name, without those of the element's type. Exporters do write two sets of one name."""
    sets: dict[str, list[Entity]] = defaultdict(list)
    for definition in () if element is None else _definitions(element):
        if definition.is_a() in MEMBERS and definition not in (namesakes := sets[definition.get_argument(NAME)]):
            namesakes.append(definition)
    return sets


def _definitions(element: Entity) -> Iterator[Entity]:
    if element.is_a("IfcTypeObject"):
        yield from element.HasPropertySets or ()
        return
    for rel in element.IsDefinedBy:
        held = rel.get_argument(RELATING_DEFINITION)
        if _is_bundle(held):
            yield from held if isinstance(held, tuple) else held.wrappedValue
        elif held is not None:
            yield held


def _is_bundle(held: Any) -> bool:
    """Since IFC4, one relationship can carry several sets."""
    return held is not None and (isinstance(held, tuple) or not held.id())


def refuse_bundle(rel: Entity) -> None:
    """IfcOpenShell segfaults when it makes an IfcPropertySetDefinitionSet, as rolling back a change to one would."""
    if rel.is_a("IfcRelDefinesByProperties") and _is_bundle(rel.get_argument(RELATING_DEFINITION)):
        raise CallerError(
            "edit_failed",
            f"The sets of relationship {rel.GlobalId} are bundled in an IfcPropertySetDefinitionSet, "
            "which IfcOpenShell cannot change safely.",
            "Put new values in a set with another name, or export the model with one relationship per set.",
        )


def members(definition: Entity) -> tuple[Entity, ...]:
    return definition.get_argument(MEMBERS[definition.is_a()]) or ()


def set_members(definition: Entity, new_members: list[Entity]) -> None:
    definition[MEMBERS[definition.is_a()]] = new_members


def unshare(model: ifcopenshell.file, definition: Entity, elements: list[Entity]) -> list[Entity]:
    """For each of these holders of the set, one that it has to itself. Copies share their members."""
    holders = 0
    for user in model.get_inverse(definition, allow_duplicate=True):
        if user.is_a("IfcRelDefinesByProperties"):
            refuse_bundle(user)
            holders += len(user.get_argument(RELATED_OBJECTS))
        elif user.is_a("IfcTypeObject"):
            holders += 1
    # When all the holders are listed, the first can keep the original.
    private = [definition] if holders == len(elements) else []
    leaving = elements[len(private) :]
    if leaving:
        pset_api.unassign_pset(model, leaving, definition)
    for element in leaving:
        private.append(copy(model, definition))
        pset_api.assign_pset(model, [element], private[-1])
    return private
