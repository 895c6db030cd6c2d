"""Deletes elements with their dependants."""

from typing import Any

import ifcopenshell
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.element import get_aggregate
from ifcopenshell.util.unit import calculate_unit_scale

from bridge.authoring.containers import move_into
from bridge.authoring.dependants import dependants, filled_opening, relations
from bridge.authoring.lookup import find_entity, summary
from bridge.authoring.orphans import remove_entities
from bridge.authoring.placement import place, world_matrix
from bridge.authoring.quantities import change_net_quantities
from bridge.authoring.recording import authoring
from bridge.errors import CallerError


def delete_elements(model: ifcopenshell.file, ids: list[int]) -> list[dict[str, Any]]:
    """Lists every object that went. Types and materials stay, to be used again."""
    chosen = [find_entity(model, step_id, "IfcObjectDefinition") for step_id in ids]
    if any(each.is_a("IfcProject") for each in chosen):
        raise CallerError("invalid_input", "The project itself cannot be deleted.", "Start again with new_project.")
    with authoring(model):
        _empty_spaces(model, chosen)
        doomed = _with_dependants(chosen)
        deleted = [summary(each) for each in doomed]
        for opening in doomed:
            for rel in relations(opening, "VoidsElements"):
                if rel.RelatingBuildingElement not in doomed:
                    change_net_quantities(model, rel.RelatingBuildingElement, opening, +1)
        strays = _release_placements(model, doomed)
        remove_entities(model, [*doomed, *strays])
    return deleted


def _with_dependants(chosen: list[Entity]) -> dict[Entity, None]:
    doomed = dict.fromkeys([*chosen, *dependants(chosen)])
    for opening in [filled_opening(each) for each in doomed]:
        if opening is not None and all(rel.RelatedBuildingElement in doomed for rel in opening.HasFillings):
            doomed[opening] = None
    return doomed


def _empty_spaces(model: ifcopenshell.file, chosen: list[Entity]) -> None:
    """A room is only a name for a volume, so its furniture stays, in the storey."""
    going_anyway = set(dependants(chosen))
    for space in chosen:
        parent = get_aggregate(space) if space.is_a("IfcSpace") and space not in going_anyway else None
        if parent is not None:
            move_into(model, [each for rel in space.ContainsElements for each in rel.RelatedElements], parent)


def _release_placements(model: ifcopenshell.file, doomed: dict[Entity, None]) -> list[Entity]:
    """What stays, but was measured from something that goes, is measured from the world instead.

    Returns the placements below that place nothing. Exporters leave them, and they would keep the dead ones in use.
    """
    metres = calculate_unit_scale(model)
    placements = dict.fromkeys(each.ObjectPlacement for each in doomed if each.is_a("IfcProduct"))
    dying = [each for each in placements if each is not None and all(user in doomed for user in each.PlacesObject)]
    strays = []
    for placement in dying:
        for child in placement.ReferencedByPlacements:
            if not child.PlacesObject:
                strays.append(child)
                dying.append(child)
            for other in child.PlacesObject:
                if other not in doomed:
                    place(model, other, world_matrix(other, metres), None, metres)
    return strays
