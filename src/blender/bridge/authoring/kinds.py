"""The kinds of element that can be created, with the fields of each."""

from typing import Any, NamedTuple

from bridge.authoring.shapes import Spec
from bridge.errors import CallerError


class Kind(NamedTuple):
    ifc_class: str
    predefined_type: str | None
    required: tuple[str, ...]
    defaults: dict[str, Any]


ANY = {"kind": None, "ref": None, "name": None, "properties": {}}
SOLID = {"z": 0, "type": None, "material": None, "color": None, "transparency": 0}
ON_STOREY = SOLID | {"storey": None}
IN_WALL = SOLID | {"offset": None}

KINDS = {
    "storey": Kind("IfcBuildingStorey", None, ("elevation",), {"building": None}),
    "space": Kind("IfcSpace", None, ("outline", "height"), {"storey": None, "z": 0, "type": None}),
    "wall": Kind("IfcWall", None, ("start", "end", "height"), ON_STOREY | {"thickness": 0.2, "gable_height": 0}),
    "slab": Kind("IfcSlab", "FLOOR", ("outline",), ON_STOREY | {"thickness": 0.2}),
    "roof": Kind(
        "IfcRoof", None, ("start", "end", "width"), ON_STOREY | {"thickness": 0.2, "pitch": 35, "overhang": 0.4}
    ),
    "column": Kind(
        "IfcColumn",
        None,
        ("position", "height"),
        ON_STOREY | {"width": 0.3, "depth": None, "round": False, "rotation": 0},
    ),
    "beam": Kind("IfcBeam", None, ("start", "end"), ON_STOREY | {"width": 0.2, "height": 0.3}),
    "door": Kind("IfcDoor", None, ("wall",), IN_WALL | {"width": 0.9, "height": 2.1, "glazed": False}),
    "window": Kind("IfcWindow", None, ("wall",), IN_WALL | {"z": 0.9, "width": 1.2, "height": 1.2, "panes": 1}),
}


def completed(spec: Spec) -> Spec:
    """With its defaults. The input schema is one flat object, so which fields go with which kind is checked here."""
    kind = KINDS[spec["kind"]]
    defaults = ANY | kind.defaults
    missing = [name for name in kind.required if name not in spec]
    foreign = [name for name in spec if name not in defaults and name not in kind.required]
    if missing or foreign:
        fault = f"needs {', '.join(missing)}" if missing else f"does not take {', '.join(foreign)}"
        optional = ", ".join(name for name in defaults if name != "kind")
        raise CallerError(
            "invalid_input",
            f"A {spec['kind']} {fault}.",
            f"Give {', '.join(kind.required)}, and any of: {optional}.",
        )
    if "transparency" in spec and "color" not in spec:
        raise CallerError("invalid_input", "`transparency` needs a `color`.", "Add a `color`, such as #a8cfe0.")
    if spec.get("round") and "depth" in spec:
        raise CallerError("invalid_input", "A round column has no `depth`.", "Give its diameter as `width`.")
    return defaults | spec
