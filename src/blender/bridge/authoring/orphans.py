"""Removes entities together with all that cannot stand without them, and all that only they used.

root.remove_product is not enough: it empties shapes that products share, and leaves empty relationships behind.
"""

from collections.abc import Iterable
from typing import Any

import ifcopenshell
import ifcopenshell.api.owner as owner
from ifcopenshell import entity_instance as Entity

from bridge.authoring.lookup import entity_or_none
from bridge.authoring.set_sharing import refuse_bundle

# These mean something with nothing pointing at them, or are there to be used again.
FREE_STANDING = (
    "IfcObjectDefinition",
    "IfcRepresentationContext",
    "IfcMaterial",
    "IfcClassification",
    "IfcDocumentInformation",
    "IfcLibraryInformation",
    "IfcPropertyTemplateDefinition",
    "IfcConstraint",
    "IfcApproval",
    "IfcApplication",
    "IfcPersonAndOrganization",
)
# These only say something about their target, so they are no reason to keep it.
DECORATIONS = {
    "IfcStyledItem": ("IfcRepresentationItem",),
    "IfcPresentationLayerAssignment": ("IfcRepresentation", "IfcRepresentationItem"),
    "IfcShapeAspect": ("IfcProductDefinitionShape", "IfcRepresentationMap"),
    "IfcIndexedColourMap": ("IfcTessellatedFaceSet",),
    "IfcIndexedTextureMap": ("IfcTessellatedFaceSet",),
    "IfcRelDefinesByTemplate": ("IfcPropertySetDefinition",),
}
MOST_DECORATIONS = 16
"""With more users than this an entity is surely in use, and listing them could cost as much as the model."""


def remove_unused(model: ifcopenshell.file, step_ids: Iterable[int]) -> None:
    remove_entities(model, _unused(model, step_ids))


def remove_entities(model: ifcopenshell.file, entities: list[Entity]) -> None:
    """Works in rounds, so that a long list such as a layer's is rewritten a few times, not once per member."""
    while entities:
        dead = _cut_loose(model, entities)
        used = {each.id() for entity in dead for each in model.traverse(entity, max_levels=1)[1:] if each.id()}
        for entity in reversed(dead):
            refuse_bundle(entity)
            model.remove(entity)
        entities = _unused(model, used)


def _unused(model: ifcopenshell.file, step_ids: Iterable[int]) -> list[Entity]:
    candidates = (entity_or_none(model, step_id) for step_id in sorted(set(step_ids)))
    return [
        entity
        for entity in candidates
        if entity is not None
        and model.get_total_inverses(entity) <= MOST_DECORATIONS
        and all(_decorates(user, entity) for user in model.get_inverse(entity))
        and not any(map(entity.is_a, FREE_STANDING))
    ]


def _decorates(user: Entity, target: Entity) -> bool:
    return any(user.is_a(name) and any(map(target.is_a, targets)) for name, targets in DECORATIONS.items())


def _cut_loose(model: ifcopenshell.file, entities: list[Entity]) -> list[Entity]:
    """Takes the entities out of whatever names them. Returns them, followed by the users that this would break."""
    dead = {entity.id(): entity for entity in entities}
    while entities:
        users = {user.id(): user for entity in entities for user in model.get_inverse(entity) if user.id() not in dead}
        entities = [user for _, user in sorted(users.items()) if not _forget(model, user, dead)]
        dead.update((entity.id(), entity) for entity in entities)
    return list(dead.values())


def _forget(model: ifcopenshell.file, user: Entity, dead: dict[int, Entity]) -> bool:
    """False, with nothing changed, if the user cannot do without them."""

    def is_dead(value: Any) -> bool:
        return isinstance(value, Entity) and value.id() in dead

    declaration: Any = ifcopenshell.schema_by_name(model.schema_identifier).declaration_by_name(user.is_a())
    remaining: dict[int, list[Entity] | None] = {}
    for index, attribute in enumerate(declaration.all_attributes()):
        value = user[index]
        held = value if isinstance(value, tuple) else (value,)
        kept = [each for each in held if not is_dead(each)]
        if len(kept) == len(held):
            continue
        is_its_subject = attribute.name().startswith(("Relating", "Related")) or _decorates(user, held[0])
        if not kept and (is_its_subject or not attribute.optional()):
            return False
        remaining[index] = kept or None
    for index, value in remaining.items():
        user[index] = value
    owner.update_owner_history(model, user)
    return True
