"""Sets and removes the properties and quantities of elements, and of no element besides."""

from collections import defaultdict
from functools import cache
from typing import Any

import ifcopenshell
import ifcopenshell.api.owner as owner
import ifcopenshell.api.pset as pset_api
from ifcopenshell import entity_instance as Entity
from ifcopenshell import guid
from ifcopenshell.util.element import get_type

from bridge.authoring.changes import Change, change
from bridge.authoring.lookup import label
from bridge.authoring.orphans import remove_entities, remove_unused
from bridge.authoring.set_members import Member, property_member, quantity_member, read_value
from bridge.authoring.set_sharing import members, own_sets, set_members, unshare
from bridge.authoring.values import same
from bridge.errors import CallerError

type Values = dict[str, dict[str, Any]]
type Replacements = list[tuple[Entity | None, Member | None]]
"""Pairs of old and new. With no old one the new is added, and with no new one the old is taken out."""
type Rewrites = dict[Entity, dict[Entity, Replacements]]
"""By set, then by the element for which that set is to change."""


def set_properties(model: ifcopenshell.file, requests: list[tuple[Entity, Values]]) -> list[Change]:
    changes: list[Change] = []
    rewrites: Rewrites = defaultdict(dict)
    schema = model.schema_identifier
    sets_of_type = cache(own_sets)
    for element, sets in requests:
        own = own_sets(element)
        for set_name, values in sets.items():
            definitions = own[set_name]
            for name, value in values.items():
                found = _find(definitions, name)
                element_type: Any = None if found else get_type(element)
                inherited = sets_of_type(element_type)[set_name]
                current = found or _find(inherited, name)
                old_values = [read_value(member) for _, member in current] or [None]
                if current and all(same(old, value) for old in old_values):
                    continue
                changes.append(change(element, f"{set_name}.{name}", old_values[-1], value))
                if not definitions:
                    is_quantity = inherited[0].is_a("IfcElementQuantity") if inherited else set_name.startswith("Qto_")
                    definitions.append(add_set(model, element, set_name, is_quantity))
                for definition, old in found or [(definitions[0], None)]:
                    describe = quantity_member if definition.is_a("IfcElementQuantity") else property_member
                    new = describe(schema, set_name, name, value, current[-1][1] if current and not found else old)
                    rewrites[definition].setdefault(element, []).append((old, new))
    _apply(model, rewrites)
    return changes


def remove_properties(model: ifcopenshell.file, requests: list[tuple[Entity, dict[str, list[str]]]]) -> list[Change]:
    """An empty list of names stands for the whole set."""
    changes: list[Change] = []
    rewrites: Rewrites = defaultdict(dict)
    for element, sets in requests:
        own, of_type = own_sets(element), own_sets(None if element.is_a("IfcTypeObject") else get_type(element))
        for set_name, names in sets.items():
            definitions, inherited = own[set_name], of_type[set_name]
            wanted = names or [member[0] for each in definitions or inherited for member in members(each)]
            for name in dict.fromkeys(wanted):
                found, fallback = _find(definitions, name), _find(inherited, name)
                if fallback and not found:
                    raise CallerError(
                        "edit_failed",
                        f"{set_name}.{name} comes from the type of {label(element)}, so it cannot be removed there.",
                        "Override it with another value or null, or give the element another type.",
                    )
                for definition, old in found:
                    rewrites[definition].setdefault(element, []).append((old, None))
                if found:
                    new = read_value(fallback[-1][1]) if fallback else None
                    changes.append(change(element, f"{set_name}.{name}", read_value(found[-1][1]), new))
    _apply(model, rewrites)
    return changes


def add_set(model: ifcopenshell.file, element: Entity, name: str, is_quantity: bool) -> Entity:
    """The set and its relationship share one owner history, which is most of the cost of a bulk edit."""
    history = owner.create_owner_history(model)
    definition = model.create_entity(
        "IfcElementQuantity" if is_quantity else "IfcPropertySet", guid.new(), history, name
    )
    if element.is_a("IfcTypeObject"):
        pset_api.assign_pset(model, [element], definition)
    else:
        model.create_entity("IfcRelDefinesByProperties", guid.new(), history, None, None, [element], definition)
    return definition


def _find(definitions: list[Entity], name: str) -> list[tuple[Entity, Entity]]:
    """Each member of that name, with its set."""
    return [(held, member) for held in definitions for member in members(held) if member.get_argument(0) == name]


def _apply(model: ifcopenshell.file, rewrites: Rewrites) -> None:
    dropped: list[int] = []
    emptied: list[Entity] = []
    for shared, by_element in rewrites.items():
        for definition, replacements in zip(unshare(model, shared, list(by_element)), by_element.values(), strict=True):
            pending = [(old, new) for old, new in replacements if not _overwrite(model, old, new)]
            if not pending:
                continue
            made = {old.id(): new and new.create(model) for old, new in pending if old is not None}
            kept = [made.get(each.id(), each) for each in members(definition)] if made else members(definition)
            added = [new.create(model) for old, new in pending if old is None and new is not None]
            after = [each for each in (*kept, *added) if each is not None]
            dropped += made
            if after:
                set_members(definition, after)
            else:
                emptied.append(definition)
    remove_entities(model, emptied)
    remove_unused(model, dropped)


def _overwrite(model: ifcopenshell.file, old: Entity | None, new: Member | None) -> bool:
    """Changes a member in place, unless it is one of those that exporters reuse in many sets."""
    if old is None or new is None or old.is_a() != new.ifc_class or model.get_total_inverses(old) > 1:
        return False
    new.write_value(model, old)
    return True
