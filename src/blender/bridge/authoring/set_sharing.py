"""Which sets an element holds, and how it gets one to itself before that is changed."""

from collections import defaultdict

import ifcopenshell
import ifcopenshell.api.pset as pset_api
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.element import copy


def own_sets(element: Entity | None) -> dict[str, list[Entity]]:
    """By name, without those of the element's type. Exporters do write two sets of one name."""
    sets: dict[str, list[Entity]] = defaultdict(list)
    if element is None:
        return sets
    if element.is_a("IfcTypeObject"):
        definitions = element.HasPropertySets or ()
    else:
        rels = [rel for rel in element.IsDefinedBy if rel.is_a("IfcRelDefinesByProperties")]
        definitions = [each for rel in rels for each in _definitions(rel)]
    for definition in dict.fromkeys(definitions):
        if definition.is_a("IfcPropertySet") or definition.is_a("IfcElementQuantity"):
            sets[definition.Name].append(definition)
    return sets


def _definitions(rel: Entity) -> tuple[Entity, ...]:
    """Since IFC4, one relationship can carry several sets."""
    held = rel.RelatingPropertyDefinition
    if held is None or isinstance(held, tuple):
        return held or ()
    return (held,) if held.id() else held.wrappedValue


def members(definition: Entity) -> tuple[Entity, ...]:
    return getattr(definition, _members_attribute(definition)) or ()


def set_members(definition: Entity, new_members: list[Entity]) -> None:
    setattr(definition, _members_attribute(definition), new_members)


def _members_attribute(definition: Entity) -> str:
    return "Quantities" if definition.is_a("IfcElementQuantity") else "HasProperties"


def unshare(model: ifcopenshell.file, holders: dict[Entity, list[Entity]]) -> dict[tuple[Entity, Entity], Entity]:
    """Gives each listed holder of each set a set of its own, keyed by (holder, former set). Members stay shared."""
    private = {}
    for definition, elements in holders.items():
        everyone = _holders(model, definition)
        # When all the holders are listed, the first can keep the original.
        leaving = elements[1:] if everyone == set(elements) else elements
        private[elements[0], definition] = definition
        if leaving:
            pset_api.unassign_pset(model, leaving, definition)
        for element in leaving:
            private[element, definition] = copy(model, definition)
            pset_api.assign_pset(model, [element], private[element, definition])
    return private


def _holders(model: ifcopenshell.file, definition: Entity) -> set[Entity]:
    holders: set[Entity] = set()
    for user in model.get_inverse(definition):
        if user.is_a("IfcRelDefinesByProperties"):
            _split(model, user)
            holders.update(user.RelatedObjects)
        elif user.is_a("IfcTypeObject"):
            holders.add(user)
    return holders


def _split(model: ifcopenshell.file, rel: Entity) -> None:
    """Makes one relationship per set, which means the same and is what ifcopenshell.api expects."""
    first, *others = _definitions(rel)
    for definition in others:
        copy(model, rel).RelatingPropertyDefinition = definition
    if rel.RelatingPropertyDefinition != first:
        rel.RelatingPropertyDefinition = first
