"""Entity states as a caller reads them: by attribute name, and only where they differ."""

from typing import Any

import ifcopenshell

from bridge.ifc.states import HEADER, State


def changes(model: ifcopenshell.file, before: dict[int, State], after: dict[int, State]) -> list[dict[str, Any]]:
    schema: Any = ifcopenshell.schema_by_name(model.schema_identifier)

    def named(state: State) -> dict[str, Any]:
        if not state:
            return {}
        names = (attribute.name() for attribute in schema.declaration_by_name(state[0]).all_attributes())
        return {"ifc_class": state[0], **dict(zip(names, map(_plain, state[1:]), strict=False))}

    listed = []
    for step_id in sorted(after.keys() - {HEADER}):
        old, new = named(before[step_id]), named(after[step_id])
        differing = [name for name in old | new if old.get(name) != new.get(name)]
        listed.append(
            {
                "id": step_id,
                "ifc_class": (new or old)["ifc_class"],
                "old": {name: old.get(name) for name in differing} if old else None,
                "new": {name: new.get(name) for name in differing} if new else None,
            }
        )
    return listed


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(member) for member in value]
    if isinstance(value, dict):
        [(kind, inner)] = value.items()
        return {"id": inner} if kind == "#" else _plain(inner)
    return value
