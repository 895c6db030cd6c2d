"""Moves products between storeys in the spatial tree, leaving them where they are in the world."""

import ifcopenshell
import ifcopenshell.api.aggregate as aggregate
import ifcopenshell.api.spatial as spatial
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.unit import calculate_unit_scale

from bridge.authoring.placement import place, products_under, world_matrix


def move_into(model: ifcopenshell.file, products: list[Entity], container: Entity) -> None:
    metres = calculate_unit_scale(model)
    placements = {product: product.ObjectPlacement for product in products}
    # Without placements to see, the API does not rewrite those of every part and filling as well.
    for product in products:
        product.ObjectPlacement = None
    aggregate.assign_object(model, [each for each in products if each.is_a("IfcSpace")], container)
    spatial.assign_container(model, [each for each in products if not each.is_a("IfcSpace")], container)
    for product, placement in placements.items():
        product.ObjectPlacement = placement
    for product, placement in placements.items():
        if placement is None or not placement.is_a("IfcLocalPlacement"):
            continue
        measured_from_host = product.is_a("IfcElement") and product.FillsVoids
        if not measured_from_host and container not in products_under(placement):
            place(model, product, world_matrix(product, metres), container.ObjectPlacement, metres)
