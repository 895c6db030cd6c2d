"""What moves, or goes, with an element."""

from collections.abc import Iterable, Iterator

from ifcopenshell import entity_instance as Entity

# Inverse attribute of the host, and the attribute of that relationship which holds the dependants.
LINKS = {
    "ContainsElements": "RelatedElements",
    "IsDecomposedBy": "RelatedObjects",
    "IsNestedBy": "RelatedObjects",
    "HasOpenings": "RelatedOpeningElement",
    "HasProjections": "RelatedFeatureElement",
    "HasSurfaceFeatures": "RelatedSurfaceFeatures",
    "HasFillings": "RelatedBuildingElement",
    "HasPorts": "RelatingPort",
}


def dependants(hosts: Iterable[Entity]) -> list[Entity]:
    """At any depth, each once. One host is listed only if it depends on another."""
    found: dict[Entity, None] = {}
    queue = list(hosts)
    for host in queue:
        for dependant in _direct_dependants(host):
            if dependant not in found:
                found[dependant] = None
                queue.append(dependant)
    return list(found)


def _direct_dependants(host: Entity) -> Iterator[Entity]:
    for inverse, attribute in LINKS.items():
        for rel in sorted(relations(host, inverse), key=Entity.id):
            related = getattr(rel, attribute)
            yield from related if isinstance(related, tuple) else filter(None, [related])


def relations(entity: Entity, inverse: str) -> tuple[Entity, ...]:
    """Empty for a class without this inverse. `getattr` would load the schema's rules to look for it, which is slow."""
    return getattr(entity, inverse) if entity.get_attribute_category(inverse) else ()


def filled_opening(element: Entity) -> Entity | None:
    return next((rel.RelatingOpeningElement for rel in relations(element, "FillsVoids")), None)
