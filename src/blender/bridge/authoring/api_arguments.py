"""JSON to the arguments of an ifcopenshell.api function, and its result back to JSON."""

import dataclasses
import datetime
import math
import re
from typing import Any

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance as Entity

from bridge.authoring.lookup import find_entity, summary
from bridge.authoring.values import misfit, stored
from bridge.errors import CallerError

DEEPEST = 16
# The annotations are read as text, because many name modules that are imported only for type checking.
ONLY_ENTITIES = re.compile(r"(entity_instance|Optional|Union|None|list|set|tuple|Sequence|Iterable|\W)+")


def to_argument(model: ifcopenshell.file, value: Any, type_text: str) -> Any:
    wants_entities = "entity_instance" in type_text and ONLY_ENTITIES.fullmatch(type_text) is not None
    if wants_entities:
        _check_shape(value, type_text)
    # JSON cannot tell 1.0 from 1, and IfcOpenShell refuses whole numbers in a list of reals.
    wants_reals = bool(re.search(r"float|Vector|ndarray", type_text)) and not re.search(r"\bint\b|dict", type_text)
    converted = _converted(model, value, wants_entities, wants_reals, DEEPEST)
    if converted is not None and re.match(r"(Optional\[)?(ndarray|NDArray)", type_text):
        return np.array(converted, dtype=np.float64)
    if isinstance(converted, str) and type_text == "datetime":
        return datetime.datetime.fromisoformat(converted)
    return converted


def _check_shape(value: Any, type_text: str) -> None:
    wants_list = re.search(r"list|set|tuple|Sequence|Iterable", type_text) is not None
    if value is not None and isinstance(value, list) != wants_list:
        wanted = "a list of entities" if wants_list else "one entity, not a list"
        raise CallerError("invalid_input", f"It takes {wanted}.", 'Write an entity as {"global_id": …} or {"id": …}.')


def _converted(model: ifcopenshell.file, value: Any, entities: bool, reals: bool, depth: int) -> Any:
    if depth == 0:
        raise CallerError("invalid_input", f"It is nested more than {DEEPEST} deep.", "Pass a flatter value.")
    if isinstance(value, list):
        return [_converted(model, each, entities, reals, depth - 1) for each in value]
    if isinstance(value, dict):
        if value.keys() == {"ifc_type", "value"}:
            return _typed_value(model, value["ifc_type"], value["value"])
        # A whole entity from an earlier reply can be passed back as it is.
        if value.keys() & {"id", "global_id"} and value.keys() <= {"id", "global_id", "ifc_class", "name"}:
            return _entity(model, value.get("id", value.get("global_id")))
        if not entities:
            return {key: _converted(model, each, entities, reals, depth - 1) for key, each in value.items()}
    if entities and value is not None:
        return _entity(model, value)
    return float(value) if reals and type(value) is int else value


def _entity(model: ifcopenshell.file, key: Any) -> Entity:
    if type(key) not in (int, str):
        raise CallerError("invalid_input", f"{key!r} names no entity.", "Give a GlobalId or a STEP id.")
    return find_entity(model, key)


def _typed_value(model: ifcopenshell.file, type_name: Any, value: Any) -> Entity:
    if wanted := misfit(model.schema_identifier, str(type_name), value):
        raise CallerError(
            "invalid_input",
            f"{value!r} is no {type_name}, which takes {wanted}.",
            'Write a typed value like {"ifc_type": "IfcLengthMeasure", "value": 2.5}.',
        )
    return model.create_entity(type_name, stored(model.schema_identifier, type_name, value))


def to_json(result: Any) -> Any:
    if isinstance(result, Entity):
        return summary(result) if result.id() else to_json(result.wrappedValue)
    if isinstance(result, np.ndarray | np.generic):
        return to_json(result.tolist())
    if dataclasses.is_dataclass(result):
        return to_json(vars(result))
    if isinstance(result, dict):
        return {str(key.id() if isinstance(key, Entity) else key): to_json(each) for key, each in result.items()}
    if isinstance(result, list | tuple | set | frozenset):
        return [to_json(each) for each in result]
    if isinstance(result, float) and not math.isfinite(result):
        return None
    return result if result is None or isinstance(result, str | int | float) else str(result)
