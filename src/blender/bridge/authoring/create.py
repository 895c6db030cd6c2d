"""Creates storeys, spaces and building elements from specs in metres."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import ifcopenshell
import ifcopenshell.api.aggregate as aggregate
import ifcopenshell.api.geometry as geometry
import ifcopenshell.api.root as root
import ifcopenshell.api.spatial as spatial
import ifcopenshell.api.type as type_api
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.element import get_container

from bridge.authoring import shapes
from bridge.authoring.element_types import find_or_add_type
from bridge.authoring.kinds import KINDS, completed
from bridge.authoring.lookup import about, find_building, find_entity, find_storey, label, summary
from bridge.authoring.materials import Appearance, assign_material, find_or_add_material, looks_like, paint
from bridge.authoring.openings import fit_into_wall
from bridge.authoring.placement import floor_level, matrix_at, world_matrix
from bridge.authoring.properties import set_properties
from bridge.authoring.quantities import add_base_quantities
from bridge.authoring.recording import authoring
from bridge.authoring.shapes import Shape, Spec
from bridge.authoring.solids import Solids
from bridge.authoring.values import check_text
from bridge.authoring.wall_joins import WallAxis, existing_axes
from bridge.errors import CallerError

FREE_STANDING = {
    "space": shapes.space,
    "slab": shapes.slab,
    "roof": shapes.roof,
    "column": shapes.column,
    "beam": shapes.beam,
}


@dataclass(frozen=True)
class _Draft:
    subject: str
    spec: Spec
    entity: Entity
    parent: Entity
    base: float
    """The world height that the spec's `z` comes to."""
    wall: Entity | None


def create_elements(model: ifcopenshell.file, elements: list[Spec]) -> list[dict[str, Any]]:
    """`storey`, `building` and `wall` also take a STEP id, for a caller that has resolved them itself."""
    check_text(elements)
    with authoring(model):
        creation = _Creation(model)
        for index, spec in enumerate(elements):
            creation.add(f"elements[{index}]", spec)
        creation.finish()
    return [summary(draft.entity) | {"ref": draft.spec["ref"]} for draft in creation.drafts]


class _Creation:
    """Entities come first and shapes later, so that each relationship is written once and walls know what they meet."""

    def __init__(self, model: ifcopenshell.file) -> None:
        self.model = model
        self.solids = Solids(model)
        self.drafts: list[_Draft] = []
        self.refs: dict[str, _Draft] = {}

    def add(self, subject: str, given: Spec) -> None:
        with about(subject):
            spec = completed(given)
            if spec["ref"] in self.refs:
                raise CallerError("invalid_input", f"The ref {spec['ref']!r} is used twice.", "Make each ref unique.")
            parent, wall = self._hosts(spec)
            kind = KINDS[spec["kind"]]
            name = spec["name"] or spec["kind"].capitalize()
            entity = root.create_entity(self.model, kind.ifc_class, kind.predefined_type, name)
            base = floor_level(parent, self.solids.metres_per_unit) + spec.get("z", 0)
            if spec["kind"] == "storey":
                self._place_storey(entity, parent, spec["elevation"])
        self.drafts.append(_Draft(subject, spec, entity, parent, base, wall))
        if spec["ref"] is not None:
            self.refs[spec["ref"]] = self.drafts[-1]

    def _hosts(self, spec: Spec) -> tuple[Entity, Entity | None]:
        """The place that will hold the element, and the wall that it sits in."""
        if spec["kind"] == "storey":
            return find_building(self.model, spec["building"]), None
        if "wall" not in spec:
            earlier = self._earlier(spec["storey"], "storey")
            return (earlier.entity if earlier else find_storey(self.model, spec["storey"])), None
        if earlier := self._earlier(spec["wall"], "wall"):
            return earlier.parent, earlier.entity
        wall = find_entity(self.model, spec["wall"], "IfcWall")
        place = get_container(wall, ifc_class="IfcBuildingStorey") or get_container(wall)
        if place is None:
            raise CallerError(
                "edit_failed", f"{label(wall)} is in no storey.", "Give the wall a `storey` with edit_elements first."
            )
        return place, wall

    def _earlier(self, ref: str, kind: str) -> _Draft | None:
        draft = self.refs.get(ref)
        if draft and draft.spec["kind"] != kind:
            raise CallerError(
                "invalid_input", f"The ref {ref!r} is a {draft.spec['kind']}, not a {kind}.", f"Name a {kind}."
            )
        return draft

    def _place_storey(self, storey: Entity, building: Entity, elevation: float) -> None:
        storey.CompositionType = "ELEMENT"
        storey.Elevation = self.solids.length(elevation)
        aggregate.assign_object(self.model, [storey], building)
        matrix = world_matrix(building, self.solids.metres_per_unit) @ matrix_at((0, 0, elevation))
        geometry.edit_object_placement(self.model, storey, matrix)

    def finish(self) -> None:
        placed = [draft for draft in self.drafts if draft.spec["kind"] != "storey"]
        by_parent: dict[Entity, list[_Draft]] = defaultdict(list)
        for draft in placed:
            by_parent[draft.parent].append(draft)
        axes = {parent: self._wall_axes(parent, drafts) for parent, drafts in by_parent.items()}
        for parent, drafts in by_parent.items():
            aggregate.assign_object(self.model, [d.entity for d in drafts if d.entity.is_a("IfcSpace")], parent)
            spatial.assign_container(self.model, [d.entity for d in drafts if d.entity.is_a("IfcElement")], parent)

        items: dict[Entity, list[Entity]] = {}
        for draft in placed:
            with about(draft.subject):
                shape = self._shape(draft, axes[draft.parent])
            self.solids.give_body(draft.entity, shape.matrix, shape.items)
            add_base_quantities(self.model, draft.entity, shape.quantities)
            items[draft.entity] = shape.items
            if draft.entity.is_a("IfcSpace") and self.model.schema == "IFC2X3":
                draft.entity.InteriorOrExteriorSpace = "NOTDEFINED"
        self._assign_types(placed)
        self._assign_materials(placed, items)
        for draft in self.drafts:
            with about(draft.subject):
                set_properties(self.model, [(draft.entity, draft.spec["properties"])])

    def _wall_axes(self, storey: Entity, drafts: list[_Draft]) -> list[WallAxis]:
        axes = []
        for draft in drafts:
            if draft.spec["kind"] == "wall":
                with about(draft.subject):
                    axes.append(shapes.wall_axis(draft.spec, draft.base))
        ends = [end for axis in axes for end in (axis.start, axis.end)]
        return axes + existing_axes(storey, ends, self.solids.metres_per_unit) if axes else []

    def _shape(self, draft: _Draft, axes: list[WallAxis]) -> Shape:
        if draft.wall is not None:
            return fit_into_wall(self.solids, draft.entity, draft.wall, draft.spec, draft.base)
        if draft.spec["kind"] == "wall":
            return shapes.wall(self.solids, draft.spec, draft.base, axes)
        return FREE_STANDING[draft.spec["kind"]](self.solids, draft.spec, draft.base)

    def _assign_types(self, drafts: list[_Draft]) -> None:
        groups: dict[tuple[str, str], list[_Draft]] = defaultdict(list)
        for draft in drafts:
            if draft.spec["type"]:
                groups[draft.spec["kind"], draft.spec["type"]].append(draft)
        for (_, key), group in groups.items():
            with about(group[0].subject):
                element_type = find_or_add_type(self.model, group[0].entity, key)
            # The spec gives the shape, so geometry that the type has must not replace it.
            type_api.assign_type(self.model, [each.entity for each in group], element_type, False)

    def _assign_materials(self, drafts: list[_Draft], items: dict[Entity, list[Entity]]) -> None:
        groups: dict[tuple[str | None, Appearance | None], list[Entity]] = defaultdict(list)
        for draft in drafts:
            color = draft.spec.get("color")
            appearance = Appearance(color, draft.spec["transparency"]) if color else None
            groups[draft.spec.get("material"), appearance].append(draft.entity)
        for (name, appearance), entities in groups.items():
            material = find_or_add_material(self.model, name, appearance) if name else None
            if material is not None:
                assign_material(self.model, entities, material)
            if appearance and (material is None or not looks_like(self.model, material, appearance)):
                paint(self.model, [item for entity in entities for item in items[entity]], appearance)
