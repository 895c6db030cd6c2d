"""Sets and removes the properties and quantities of elements, and of no element besides."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import ifcopenshell
import ifcopenshell.api.owner as owner
import ifcopenshell.api.pset as pset_api
import ifcopenshell.api.root as root
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.element import get_type

from bridge.authoring.lookup import about
from bridge.authoring.orphans import remove_unused
from bridge.authoring.set_members import make_property, make_quantity, read_value
from bridge.authoring.set_sharing import members, own_sets, set_members, unshare
from bridge.authoring.values import same
from bridge.errors import CallerError

type Change = dict[str, Any]
type Values = dict[str, dict[str, Any]]


@dataclass
class _Rewrite:
    """The members to put into one set of one element, by name. None takes a member out."""

    element: Entity
    definition: Entity
    members: dict[str, Entity | None] = field(default_factory=dict)


def change(element: Entity, field_name: str, old: Any, new: Any) -> Change:
    return {"global_id": element.GlobalId, "field": field_name, "old": old, "new": new}


def set_properties(model: ifcopenshell.file, requests: list[tuple[Entity, Values]]) -> list[Change]:
    changes: list[Change] = []
    rewrites: dict[tuple[Entity, Entity], _Rewrite] = {}
    for element, sets in requests:
        own, inherited = own_sets(element), _inherited_sets(element)
        for set_name, values in sets.items():
            own_members, type_members = _by_name(own[set_name]), _by_name(inherited[set_name])
            known = own[set_name] or inherited[set_name]
            is_quantity = known[0].is_a("IfcElementQuantity") if known else set_name.startswith("Qto_")
            for name, value in values.items():
                found = own_members.get(name) or type_members.get(name) or []
                old = found[-1][1] if found else None
                if found and all(same(read_value(member), value) for _, member in found):
                    continue
                changes.append(change(element, f"{set_name}.{name}", read_value(old), value))
                if not own[set_name]:
                    own[set_name].append(add_set(model, element, set_name, is_quantity))
                for definition, replaced in own_members.get(name) or [(own[set_name][0], old)]:
                    make = make_quantity if definition.is_a("IfcElementQuantity") else make_property
                    rewrite = rewrites.setdefault((element, definition), _Rewrite(element, definition))
                    with about(element):
                        rewrite.members[name] = make(model, set_name, name, value, replaced)
    _apply(model, list(rewrites.values()))
    return changes


def remove_properties(model: ifcopenshell.file, requests: list[tuple[Entity, dict[str, list[str]]]]) -> list[Change]:
    """An empty list of names stands for the whole set."""
    changes: list[Change] = []
    rewrites: dict[tuple[Entity, Entity], _Rewrite] = {}
    for element, sets in requests:
        own, inherited = own_sets(element), _inherited_sets(element)
        for set_name, names in sets.items():
            own_members, type_members = _by_name(own[set_name]), _by_name(inherited[set_name])
            for name in dict.fromkeys(names or own_members or type_members):
                from_type = type_members[name][-1][1] if name in type_members else None
                if name not in own_members and from_type is not None:
                    with about(element):
                        raise CallerError(
                            "edit_failed",
                            f"{set_name}.{name} belongs to the element's type, so it cannot be removed from it alone.",
                            "Override it with another value or null, or give the element another type.",
                        )
                for definition, _ in own_members.get(name, []):
                    rewrites.setdefault((element, definition), _Rewrite(element, definition)).members[name] = None
                if name in own_members:
                    old = read_value(own_members[name][-1][1])
                    changes.append(change(element, f"{set_name}.{name}", old, read_value(from_type)))
    _apply(model, list(rewrites.values()))
    return changes


def add_set(model: ifcopenshell.file, element: Entity, name: str, is_quantity: bool) -> Entity:
    definition = root.create_entity(model, "IfcElementQuantity" if is_quantity else "IfcPropertySet", name=name)
    pset_api.assign_pset(model, [element], definition)
    return definition


def _inherited_sets(element: Entity) -> dict[str, list[Entity]]:
    return own_sets(None if element.is_a("IfcTypeObject") else get_type(element))


def _by_name(definitions: list[Entity]) -> dict[str, list[tuple[Entity, Entity]]]:
    found: dict[str, list[tuple[Entity, Entity]]] = {}
    for definition in definitions:
        for member in members(definition):
            found.setdefault(member[0], []).append((definition, member))
    return found


def _apply(model: ifcopenshell.file, rewrites: list[_Rewrite]) -> None:
    """Members are replaced, never changed, because exporters reuse one property entity in many sets."""
    holders: dict[Entity, list[Entity]] = defaultdict(list)
    for rewrite in rewrites:
        if members(rewrite.definition):
            holders[rewrite.definition].append(rewrite.element)
    private = unshare(model, holders)
    replaced: set[int] = set()
    for rewrite in rewrites:
        definition = private.get((rewrite.element, rewrite.definition), rewrite.definition)
        before = members(definition)
        after, pending = [], dict(rewrite.members)
        for member in before:
            if member[0] in rewrite.members:
                replaced.add(member.id())
                member = pending.pop(member[0], None)
            after.append(member)
        after = [member for member in (*after, *pending.values()) if member is not None]
        if not after:
            pset_api.remove_pset(model, rewrite.element, definition)
            continue
        set_members(definition, after)
        if before:
            owner.update_owner_history(model, definition)
    remove_unused(model, replaced)
