"""Between the sRGB of models and pictures, and the linear colours of Blender's materials."""

from typing import Any

from mathutils import Color

type Rgba = tuple[float, ...]

_UNSET = (0.8, 0.8, 0.8, 1.0)


def principled_node(material: Any) -> Any:
    nodes = material.node_tree.nodes if material.node_tree else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)


def paint(material: Any, color: Rgba) -> None:
    linear = (*Color(color[:3]).from_srgb_to_scene_linear()[:], color[3])
    material.diffuse_color = linear
    inputs = principled_node(material).inputs
    inputs["Base Color"].default_value = (*linear[:3], 1)
    inputs["Alpha"].default_value = color[3]
    inputs["Roughness"].default_value = 0.7 if color[3] == 1 else 0.1


def color_of(material: Any, fallback: Rgba = _UNSET) -> Rgba:
    """Callers set either the shader's colour or the viewport's, so whichever was set is shown."""
    candidates = []
    if material and (node := principled_node(material)):
        candidates.append((*node.inputs["Base Color"].default_value[:3], node.inputs["Alpha"].default_value))
    if material:
        candidates.append(material.diffuse_color[:])
    linear = next((each for each in candidates if tuple(round(value, 3) for value in each) != _UNSET), fallback)
    return (*Color(linear[:3]).from_scene_linear_to_srgb()[:], linear[3])
