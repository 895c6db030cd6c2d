"""Keeps a transaction complete when IfcOpenShell fails half way through making an entity."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ifcopenshell
from ifcopenshell import entity_instance as Entity

from bridge.authoring.lookup import entity_or_none
from bridge.authoring.ownership import owned_by_bimyard


@contextmanager
def fully_recorded(model: ifcopenshell.file) -> Iterator[None]:
    """Given a bad value, `create_entity` drops the open transaction and leaves a half-made entity that it never
    recorded, so a roll-back would undo nothing. Inside, such a failure leaves no trace."""
    create, outer = model.create_entity, vars(model).get("create_entity")

    def create_or_leave_no_trace(*args: Any, **attributes: Any) -> Entity:
        transaction = model.transaction
        step_id = attributes.get("id", model.get_max_id() + 1)
        taken = "id" in attributes and entity_or_none(model, step_id) is not None
        try:
            return create(*args, **attributes)
        except Exception:
            model.transaction = None
            half_made = None if taken else entity_or_none(model, step_id)
            if half_made is not None:
                model.remove(half_made)
            model.transaction = transaction
            raise

    vars(model)["create_entity"] = create_or_leave_no_trace
    try:
        yield
    finally:
        del vars(model)["create_entity"]
        if outer:
            vars(model)["create_entity"] = outer


@contextmanager
def authoring(model: ifcopenshell.file) -> Iterator[None]:
    """What every function that edits a model runs inside."""
    with fully_recorded(model), owned_by_bimyard(model):
        yield
