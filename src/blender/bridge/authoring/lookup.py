"""Finds the entities that a caller names, and names entities in replies and errors."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import ifcopenshell
from ifcopenshell import entity_instance as Entity

from bridge.errors import CallerError

NAMES_IN_AN_ERROR = 20


def entity_or_none(model: ifcopenshell.file, key: int | str) -> Entity | None:
    try:
        return model.by_guid(key) if isinstance(key, str) else model.by_id(key)
    except (RuntimeError, OverflowError, TypeError):
        return None


def find_entity(model: ifcopenshell.file, key: int | str, ifc_class: str | None = None) -> Entity:
    """By STEP id or GlobalId."""
    entity = entity_or_none(model, key)
    if entity is None:
        raise CallerError(
            "element_not_found",
            f"The model has no entity with the {'GlobalId' if isinstance(key, str) else 'id'} {key!r}.",
            "Look the element up with list_elements.",
        )
    if ifc_class and not entity.is_a(ifc_class):
        raise CallerError("invalid_input", f"{label(entity)} is not an {ifc_class}.", f"Name an {ifc_class}.")
    return entity


def match_one(candidates: Iterable[Entity], key: int | str, noun: str) -> Entity | None:
    """The candidate with this STEP id or GlobalId, else the one with this Name."""
    candidates = list(candidates)
    matches = [each for each in candidates if key in (each.id(), each.GlobalId)]
    matches = matches or [each for each in candidates if each.Name == key]
    if len(matches) > 1:
        raise CallerError(
            "ambiguous",
            f"{key!r} matches {len(matches)} {noun}s: {_listed(matches)}.",
            f"Name the {noun} by a GlobalId that only it has.",
        )
    return matches[0] if matches else None


def find_storey(model: ifcopenshell.file, key: int | str | None) -> Entity:
    return _find_place(model.by_type("IfcBuildingStorey"), key, "storey", "storey_not_found")


def find_building(model: ifcopenshell.file, key: int | str | None) -> Entity:
    return _find_place(model.by_type("IfcBuilding"), key, "building", "not_found")


def _find_place(places: Iterable[Entity], key: int | str | None, noun: str, missing_code: str) -> Entity:
    """With no key, the model's only one."""
    places = list(places)
    if not places:
        raise CallerError(missing_code, f"The model has no {noun}.", f"Create a {noun} first.")
    hint = f"Set `{noun}` to one of: {_listed(places)}."
    if key is None:
        if len(places) > 1:
            raise CallerError("ambiguous", f"The model has {len(places)} {noun}s, and none was named.", hint)
        return places[0]
    place = match_one(places, key, noun)
    if place is None:
        raise CallerError(missing_code, f"No {noun} has the GlobalId or Name {key!r}.", hint)
    return place


def _listed(entities: list[Entity]) -> str:
    shown = ", ".join(f"{each.Name!r} ({each.GlobalId})" for each in entities[:NAMES_IN_AN_ERROR])
    more = len(entities) - NAMES_IN_AN_ERROR
    return f"{shown} and {more} more" if more > 0 else shown


def label(entity: Entity) -> str:
    return f"{entity.is_a()} {getattr(entity, 'GlobalId', None) or f'#{entity.id()}'}"


def summary(entity: Entity) -> dict[str, Any]:
    reply: dict[str, Any] = {"id": entity.id(), "ifc_class": entity.is_a()}
    if entity.is_a("IfcRoot"):
        reply["global_id"] = entity.GlobalId
    if entity.get_attribute_category("Name"):
        reply["name"] = entity.Name
    return reply


@contextmanager
def about(subject: str | Entity) -> Iterator[None]:
    """Says which of a call's many items an error is about."""
    try:
        yield
    except CallerError as error:
        prefix = subject if isinstance(subject, str) else label(subject)
        raise CallerError(error.code, f"{prefix}: {error}", error.hint) from error
