"""The states of entities before and after an edit. They serve roll-back, undo and recovery alike."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance as Entity
from ifcopenshell.file import HEADER_FIELDS, file_mixin

from bridge.authoring.lookup import entity_or_none
from bridge.authoring.recording import fully_recorded
from bridge.ifc import held

#: The class, then each attribute. None for an entity that does not exist.
type State = list[Any] | None
#: The header has no id, so it takes one that no entity can have.
HEADER = 0
_PLAIN = frozenset((str, int, float, bool, type(None)))


class Recorder:
    """Stands in for IfcOpenShell's transaction, which tells it of each entity before that changes.

    It keeps states rather than steps, because IfcOpenShell's own replay of steps swallows errors.
    """

    def __init__(self, model: ifcopenshell.file) -> None:
        self.model = model
        self.before: dict[int, State] = {HEADER: _header_state(model)}

    def store_create(self, entity: Entity) -> None:
        if step_id := entity.id():
            self.before.setdefault(step_id, None)

    def store_edit(self, entity: Entity, *_: object) -> None:
        if (step_id := entity.id()) and step_id not in self.before:
            self.before[step_id] = _state(entity)

    def store_delete(self, entity: Entity) -> None:
        # Removing an entity also removes the references to it.
        for each in (entity, *self.model.get_inverse(entity)):
            self.store_edit(each)

    def batch(self) -> None:
        pass

    def unbatch(self) -> None:
        pass

    def changes(self) -> tuple[dict[int, State], dict[int, State]]:
        """Before and after, of all that really differs."""
        now = {step_id: _state_by_id(self.model, step_id) for step_id in self.before}
        after = {step_id: state for step_id, state in now.items() if state != self.before[step_id]}
        return {step_id: self.before[step_id] for step_id in after}, after


@contextmanager
def recording(model: ifcopenshell.file) -> Iterator[Recorder]:
    recorder = Recorder(model)
    model.transaction = recorder
    try:
        with fully_recorded(model):
            yield recorder
    finally:
        model.transaction = None


def keep_recorder_in_place() -> None:
    """Code that manages transactions itself would replace the recorder, and its later changes would be lost."""

    def guarded(name: str, allowed: bool) -> Any:
        original = getattr(file_mixin, name)

        def method(model: Any) -> None:
            if not isinstance(model.transaction, Recorder):
                original(model)
            elif not allowed:
                raise RuntimeError(
                    f"{name}() is not available: a call is one revision. Raise an error to roll it back."
                )

        return method

    for name in ("begin_transaction", "end_transaction", "discard_transaction", "undo", "redo"):
        setattr(file_mixin, name, guarded(name, allowed=name.startswith(("begin", "end"))))


def encode(states: dict[int, State]) -> bytes:
    return json.dumps(states, separators=(",", ":")).encode()


def apply_states(states: np.ndarray) -> None:
    apply(held.current(), {int(step_id): state for step_id, state in json.loads(states.tobytes()).items()})


def apply(model: ifcopenshell.file, states: dict[int, State]) -> None:
    """Every entity is made before any attribute is set, and removed only after, so that references always resolve."""
    if header := states.get(HEADER):
        for (part, field), value in zip(_header_fields(), header[1:], strict=True):
            setattr(getattr(model.header, part), field, value)
    states = _referrers_of_reclassed(model, states) | states
    entities = {step_id: _entity_for(model, step_id, state) for step_id, state in states.items() if state and step_id}
    for step_id, entity in entities.items():
        for index, (old, new) in enumerate(zip(_state(entity)[1:], (states[step_id] or ())[1:], strict=False)):
            if old != new:
                _set(entity, index, _decode(model, new))
    for step_id in sorted((step_id for step_id, state in states.items() if not state), reverse=True):
        if (entity := entity_or_none(model, step_id)) is not None:
            model.remove(entity)
    # When two entities had one GlobalId for a moment, IfcOpenShell forgets it along with either of them.
    for entity in entities.values():
        if entity.is_a("IfcRoot") and isinstance(guid := entity[0], str) and entity_or_none(model, guid) is None:
            entity[0] = guid


def _referrers_of_reclassed(model: ifcopenshell.file, states: dict[int, State]) -> dict[int, State]:
    """An entity that changes class is made anew. That clears the references to it, which are then set again."""
    return {
        referrer.id(): _state(referrer)
        for step_id, state in states.items()
        if state and step_id and (entity := entity_or_none(model, step_id)) is not None and entity.is_a() != state[0]
        for referrer in model.get_inverse(entity)
    }


def _entity_for(model: ifcopenshell.file, step_id: int, state: list[Any]) -> Entity:
    entity = entity_or_none(model, step_id)
    if entity is not None and entity.is_a() == state[0]:
        return entity
    if entity is not None:
        model.remove(entity)
    return model.create_entity(state[0], id=step_id)


def _set(entity: Entity, index: int, value: object) -> None:
    if value is None:
        # Plain assignment refuses this for a mandatory attribute, which real files do leave empty.
        entity.unset_attribute_value(index)
    else:
        entity[index] = value


def _state_by_id(model: ifcopenshell.file, step_id: int) -> State:
    if step_id == HEADER:
        return _header_state(model)
    return None if (entity := entity_or_none(model, step_id)) is None else _state(entity)


def _state(entity: Any) -> list[Any]:
    values = map(entity.get_argument, range(len(entity)))
    return [entity.is_a(), *[value if type(value) in _PLAIN else _encode(value) for value in values]]


def _header_fields() -> list[tuple[str, str]]:
    return [(part, field) for part, fields in HEADER_FIELDS.items() for field in fields]


def _header_state(model: ifcopenshell.file) -> State:
    header = model.header
    return ["Header", *(_encode(getattr(getattr(header, part), field)) for part, field in _header_fields())]


def _encode(value: object) -> Any:
    if isinstance(value, tuple):
        return [_encode(member) for member in value]
    if isinstance(value, Entity):
        return {"#": step_id} if (step_id := value.id()) else {value.is_a(): _encode(value.get_argument(0))}
    return value


def _decode(model: ifcopenshell.file, value: Any) -> Any:
    if isinstance(value, list):
        return [_decode(model, member) for member in value]
    if isinstance(value, dict):
        [(kind, inner)] = value.items()
        if kind == "IfcPropertySetDefinitionSet":
            raise ValueError("IfcOpenShell segfaults when it makes an IfcPropertySetDefinitionSet.")
        return model.by_id(inner) if kind == "#" else model.create_entity(kind, _decode(model, inner))
    return value


def references_in(value: Any) -> Iterator[int]:
    """The ids that an encoded attribute refers to."""
    if isinstance(value, list):
        for member in value:
            yield from references_in(member)
    elif isinstance(value, dict) and "#" in value:
        yield value["#"]
