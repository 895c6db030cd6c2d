"""Reads and makes the members of property and quantity sets, typed from the standard's templates."""

from functools import cache
from typing import Any, NamedTuple

import ifcopenshell
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.pset import get_template

from bridge.authoring.values import misfit, primitive_of, stored
from bridge.errors import CallerError

SINGLE, ENUMERATED, LIST = "IfcPropertySingleValue", "IfcPropertyEnumeratedValue", "IfcPropertyListValue"
TEMPLATE_CLASSES = {
    "P_ENUMERATEDVALUE": ENUMERATED,
    "P_LISTVALUE": LIST,
    "P_BOUNDEDVALUE": "IfcPropertyBoundedValue",
    "P_TABLEVALUE": "IfcPropertyTableValue",
    "P_REFERENCEVALUE": "IfcPropertyReferenceValue",
} | {f"Q_{kind.upper()}": f"IfcQuantity{kind}" for kind in ("Length", "Area", "Volume", "Weight", "Count", "Time")}
JSON_TYPES = ("IfcBoolean", "IfcInteger", "IfcReal", "IfcLabel", "IfcText")
QUANTITY_WORDS = {
    "IfcQuantityArea": ("area",),
    "IfcQuantityVolume": ("volume",),
    "IfcQuantityWeight": ("weight", "mass"),
    "IfcQuantityLength": ("length", "width", "height", "depth", "thickness", "perimeter", "distance"),
    "IfcQuantityTime": ("time", "duration"),
    "IfcQuantityCount": ("count", "number"),
}


class Template(NamedTuple):
    ifc_class: str
    value_type: str | None
    choices: tuple[Any, ...]


@cache
def _templates(schema: str, set_name: str) -> dict[str, Template]:
    # IFC2X3 defines no quantity sets, and exporters borrow those of IFC4.
    source = "IFC4" if schema == "IFC2X3" and set_name.startswith("Qto_") else schema
    template = get_template(source).get_by_name(set_name)
    return {
        each.Name: Template(
            TEMPLATE_CLASSES.get(each.TemplateType, SINGLE),
            each.PrimaryMeasureType if primitive_of(schema, each.PrimaryMeasureType or "") else None,
            tuple(_unwrapped(each.Enumerators.EnumerationValues)) if each.Enumerators else (),
        )
        for each in (template.HasPropertyTemplates if template else ())
        if each.is_a("IfcSimplePropertyTemplate")
    }


def read_value(member: Entity | None) -> Any:
    if member is None:
        return None
    if member.is_a(SINGLE):
        return None if member[2] is None else member[2].wrappedValue
    if member.is_a("IfcPhysicalSimpleQuantity"):
        return member[3]
    if member.is_a(ENUMERATED) or member.is_a(LIST):
        return _unwrapped(member[2]) if member[2] else None
    return f"({member.is_a()})"


def _unwrapped(values: tuple[Entity, ...]) -> list[Any]:
    return [each.wrappedValue for each in values]


def make_property(model: ifcopenshell.file, set_name: str, name: str, value: Any, old: Entity | None) -> Entity:
    """A new property, which keeps the description, unit and choices of the one that it replaces."""
    schema, field = model.schema_identifier, f"{set_name}.{name}"
    template = _templates(schema, set_name).get(name, Template(LIST if isinstance(value, list) else SINGLE, None, ()))
    ifc_class = template.ifc_class if old is None else old.is_a()
    if ifc_class not in (SINGLE, ENUMERATED, LIST):
        raise CallerError(
            "edit_failed",
            f"{field} is an {ifc_class}, which a plain value cannot fill.",
            "Use another property name, or remove this property first if the element has it.",
        )
    if value is None:
        return model.create_entity(SINGLE, name, None if old is None else old[1])
    if ifc_class == SINGLE and isinstance(value, list):
        if template.ifc_class == SINGLE:
            raise CallerError("invalid_input", f"{field} takes one value, not a list.", "Give a single value.")
        ifc_class = template.ifc_class

    values = value if isinstance(value, list) else [value]
    unit_or_choices = old[3] if old is not None and old.is_a() == ifc_class else None
    choices = template.choices
    if ifc_class == ENUMERATED and unit_or_choices is not None:
        choices = _unwrapped(unit_or_choices.EnumerationValues)
        template = template._replace(value_type=unit_or_choices.EnumerationValues[0].is_a())
    if ifc_class == ENUMERATED and choices and any(each not in choices for each in values):
        raise CallerError(
            "invalid_input", f"{field} cannot be {value!r}.", f"Choose from: {', '.join(map(str, choices))}."
        )
    value_type = _value_type(schema, field, values, template.value_type, old)
    typed = [model.create_entity(value_type, stored(schema, value_type, each)) for each in values]
    content = typed[0] if ifc_class == SINGLE else typed
    return model.create_entity(ifc_class, name, None if old is None else old[1], content, unit_or_choices)


def _value_type(schema: str, field: str, values: list[Any], standard: str | None, old: Entity | None) -> str:
    if standard:
        for value in values:
            if wanted := misfit(schema, standard, value):
                raise CallerError(
                    "invalid_input", f"{field} is an {standard} and cannot be {value!r}.", f"Give {wanted}."
                )
        return standard
    held = None if old is None else old[2]
    held_types = [] if not held else [(held[0] if isinstance(held, tuple) else held).is_a()]
    for candidate in (*held_types, *JSON_TYPES):
        if values and not any(misfit(schema, candidate, each) for each in values):
            return candidate
    raise CallerError(
        "invalid_input", f"{field} cannot be {values!r}.", "Give a list of only text, only numbers or only booleans."
    )


def quantity_class(schema: str, set_name: str, name: str) -> str:
    if template := _templates(schema, set_name).get(name):
        return template.ifc_class
    for ifc_class, words in QUANTITY_WORDS.items():
        if any(word in name.lower() for word in words):
            return ifc_class
    raise CallerError(
        "invalid_input",
        f"The name of the quantity {set_name}.{name} does not say what it measures.",
        "Put Length, Area, Volume, Weight, Time or Count in its name, or use a property set.",
    )


def make_quantity(model: ifcopenshell.file, set_name: str, name: str, value: Any, old: Entity | None) -> Entity:
    """A new quantity, which keeps the description and unit of the one that it replaces."""
    schema, field = model.schema_identifier, f"{set_name}.{name}"
    if old is not None and not old.is_a("IfcPhysicalSimpleQuantity"):
        raise CallerError(
            "edit_failed", f"{field} is a group of quantities.", "Use pset.edit_qto through call_ifc_api."
        )
    ifc_class = quantity_class(schema, set_name, name) if old is None else old.is_a()
    measure = "IfcCountMeasure" if ifc_class == "IfcQuantityCount" else "IfcReal"
    wanted = misfit(schema, measure, value) or ("a number, 0 or more" if value < 0 else None)
    if wanted:
        raise CallerError("invalid_input", f"{field} is a quantity and cannot be {value!r}.", f"Give {wanted}.")
    description, unit = (None, None) if old is None else (old[1], old[2])
    return model.create_entity(ifc_class, name, description, unit, stored(schema, measure, value))
