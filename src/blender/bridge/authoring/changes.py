from typing import Any

from ifcopenshell import entity_instance as Entity

type Change = dict[str, Any]


def change(element: Entity, field: str, old: Any, new: Any) -> Change:
    return {"global_id": element[0], "field": field, "old": old, "new": new}
