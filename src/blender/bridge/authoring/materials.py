"""Materials and their colours."""

from typing import NamedTuple

import ifcopenshell
import ifcopenshell.api.material as material_api
import ifcopenshell.api.style as style_api
from ifcopenshell import entity_instance as Entity

from bridge.authoring.lookup import label
from bridge.authoring.solids import body_context
from bridge.errors import CallerError

TAKES_MATERIAL = ("IfcElement", "IfcElementType", "IfcStructuralMember", "IfcPort")
IMMATERIAL = ("IfcFeatureElementSubtraction", "IfcVirtualElement")


class Appearance(NamedTuple):
    color: str
    """As #rrggbb."""
    transparency: float

    @property
    def style_name(self) -> str:
        return f"{self.color.lower()} {self.transparency:g}" if self.transparency else self.color.lower()


def find_or_add_material(model: ifcopenshell.file, name: str, appearance: Appearance | None = None) -> Entity:
    """A material that exists keeps its look, because other elements may be made of it."""
    material = next((each for each in model.by_type("IfcMaterial") if each.Name == name), None)
    if material is None:
        material = material_api.add_material(model, name)
        if appearance:
            style_api.assign_material_style(model, material, _style(model, appearance), body_context(model))
    return material


def assign_material(model: ifcopenshell.file, elements: list[Entity], material: Entity) -> None:
    for element in elements:
        if any(map(element.is_a, IMMATERIAL)) or not any(map(element.is_a, TAKES_MATERIAL)):
            raise CallerError(
                "invalid_input",
                f"{label(element)} cannot have a material.",
                "Give materials to physical elements only.",
            )
    material_api.assign_material(model, elements, material=material)


def looks_like(model: ifcopenshell.file, material: Entity, appearance: Appearance) -> bool:
    return any(
        each.is_a("IfcSurfaceStyle") and each.Name == appearance.style_name
        for definition in material.HasRepresentation
        for representation in definition.Representations
        for item in representation.Items
        for each in model.traverse(item)
    )


def paint(model: ifcopenshell.file, items: list[Entity], appearance: Appearance) -> None:
    """Colours the solids that have no colour of their own yet."""
    style = _style(model, appearance)
    for item in items:
        if not item.StyledByItem:
            style_api.assign_item_style(model, item, style)


def _style(model: ifcopenshell.file, appearance: Appearance) -> Entity:
    name = appearance.style_name
    style = next((each for each in model.by_type("IfcSurfaceStyle") if each.Name == name), None)
    if style is not None:
        return style
    red, green, blue = (channel / 255 for channel in bytes.fromhex(appearance.color[1:]))
    style = style_api.add_style(model, name)
    # Plain shading has no transparency in IFC2X3.
    style_api.add_surface_style(
        model,
        style,
        "IfcSurfaceStyleRendering",
        {
            "SurfaceColour": {"Name": None, "Red": red, "Green": green, "Blue": blue},
            "Transparency": float(appearance.transparency),
            "ReflectanceMethod": "NOTDEFINED",
        },
    )
    return style
