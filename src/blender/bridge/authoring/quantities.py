"""Base quantities of new elements, and the net quantities of a wall as its openings come and go."""

import ifcopenshell
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.unit import calculate_unit_scale, get_unit_scale

from bridge.authoring.properties import Values, add_set, set_properties
from bridge.authoring.set_members import quantity_class, quantity_member
from bridge.authoring.set_sharing import members, own_sets, set_members

DECIMALS = 6
NET_OF_OPENING = {"NetSideArea": "Area", "NetVolume": "Volume"}


def add_base_quantities(model: ifcopenshell.file, element: Entity, si_values: dict[str, float]) -> None:
    set_name = f"Qto_{element.is_a().removeprefix('Ifc')}BaseQuantities"
    classes = {name: quantity_class(model.schema_identifier, set_name, name) for name in si_values}
    scales = {ifc_class: _project_scale(model, ifc_class) for ifc_class in set(classes.values())}
    definition = add_set(model, element, set_name, is_quantity=True)
    definition.MethodOfMeasurement = "BaseQuantities"
    values = {name: round(value / scales[classes[name]], DECIMALS) for name, value in si_values.items()}
    quantities = (quantity_member(model.schema_identifier, set_name, *each, None) for each in values.items())
    set_members(definition, [each.create(model) for each in quantities])


def change_net_quantities(model: ifcopenshell.file, wall: Entity, opening: Entity, sign: int) -> None:
    """Takes the opening's base quantities from the wall's net ones (-1), or gives them back (+1)."""
    measured = _by_name(own_sets(opening)["Qto_OpeningElementBaseQuantities"])
    updates: Values = {}
    for set_name, definitions in own_sets(wall).items():
        quantities = _by_name(definitions)
        for net_name, opening_name in NET_OF_OPENING.items():
            net, part = quantities.get(net_name), measured.get(opening_name)
            if net is None or part is None:
                continue
            value = max(0.0, _si_value(model, net) + sign * _si_value(model, part))
            gross = quantities.get(net_name.replace("Net", "Gross"))
            if sign > 0 and gross is not None:
                value = min(value, _si_value(model, gross))
            updates.setdefault(set_name, {})[net_name] = round(value / _scale(model, net), DECIMALS)
    set_properties(model, [(wall, updates)])


def _by_name(definitions: list[Entity]) -> dict[str, Entity]:
    return {each.Name: each for held in definitions for each in members(held) if each.is_a("IfcPhysicalSimpleQuantity")}


def _si_value(model: ifcopenshell.file, quantity: Entity) -> float:
    return quantity[3] * _scale(model, quantity)


def _scale(model: ifcopenshell.file, quantity: Entity) -> float:
    return get_unit_scale(quantity.Unit) if quantity.Unit else _project_scale(model, quantity.is_a())


def _project_scale(model: ifcopenshell.file, ifc_class: str) -> float:
    return calculate_unit_scale(model, f"{ifc_class.removeprefix('IfcQuantity').upper()}UNIT")
