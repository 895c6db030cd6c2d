"""Removes what an edit left without a user."""

from collections.abc import Iterable

import ifcopenshell

from bridge.authoring.lookup import entity_or_none


def remove_unused(model: ifcopenshell.file, step_ids: Iterable[int]) -> None:
    """Removes each of these that nothing refers to, then likewise all that it referred to."""
    queue = sorted(step_ids)
    while queue:
        entity = entity_or_none(model, queue.pop())
        if entity is not None and not model.get_total_inverses(entity):
            queue.extend(each.id() for each in model.traverse(entity, max_levels=1)[1:] if each.id())
            model.remove(entity)
