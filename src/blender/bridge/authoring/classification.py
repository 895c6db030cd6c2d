"""Gives elements one code in a classification system."""

from collections import defaultdict

import ifcopenshell
import ifcopenshell.api.classification as classification_api
import ifcopenshell.api.owner as owner
import ifcopenshell.api.root as root
from ifcopenshell import entity_instance as Entity

from bridge.authoring.changes import Change, change
from bridge.authoring.orphans import remove_entities

ASSOCIATION = "IfcRelAssociatesClassification"
CODE = 1
"""The index of Identification, which IFC2X3 calls ItemReference."""


def classify(
    model: ifcopenshell.file, elements: list[Entity], system: str, code: str, name: str | None
) -> list[Change]:
    """Replaces their other codes of that system.

    Not by classification.add_reference, which takes any reference with that code, whatever its system.
    """
    changes, joining = [], []
    leaving: dict[Entity, set[Entity]] = defaultdict(set)
    for element in elements:
        held = {
            rel: rel.RelatingClassification[CODE]
            for rel in element.HasAssociations
            if rel.is_a(ASSOCIATION) and _system_name(rel.RelatingClassification) == system
        }
        if set(held.values()) == {code}:
            continue
        changes.append(
            change(element, f"classification.{system}", ", ".join(filter(None, held.values())) or None, code)
        )
        if code not in held.values():
            joining.append(element)
        for rel in (rel for rel, other in held.items() if other != code):
            leaving[rel].add(element)
    if joining:
        _associate(model, joining, _reference(model, system, code, name))
    for rel, leavers in leaving.items():
        staying = [each for each in rel.RelatedObjects if each not in leavers]
        if staying:
            rel.RelatedObjects = staying
            owner.update_owner_history(model, rel)
        else:
            remove_entities(model, [rel])
    return changes


def _system_name(reference: Entity | None) -> str | None:
    source = None
    while reference is not None and reference.is_a("IfcClassificationReference"):
        source = reference = reference.ReferencedSource
    return None if source is None else source.Name


def _reference(model: ifcopenshell.file, system: str, code: str, name: str | None) -> Entity:
    for reference in model.by_type("IfcClassificationReference"):
        if reference[CODE] == code and _system_name(reference) == system:
            return reference
    return model.create_entity("IfcClassificationReference", None, code, name, _system(model, system))


def _system(model: ifcopenshell.file, name: str) -> Entity:
    for system in model.by_type("IfcClassification"):
        if system.Name == name:
            return system
    if model.schema == "IFC2X3":
        # The API would leave out these required attributes, and relate it to the project, which IFC2X3 forbids.
        return model.create_entity("IfcClassification", Source="", Edition="", Name=name)
    return classification_api.add_classification(model, name)


def _associate(model: ifcopenshell.file, elements: list[Entity], reference: Entity) -> None:
    rel = min((each for each in model.get_inverse(reference) if each.is_a(ASSOCIATION)), key=Entity.id, default=None)
    if rel is None:
        rel = root.create_entity(model, ASSOCIATION)
        rel.RelatingClassification = reference
    else:
        owner.update_owner_history(model, rel)
    rel.RelatedObjects = [*(rel.RelatedObjects or ()), *elements]
