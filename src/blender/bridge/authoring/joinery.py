"""The solids of a door or window: x runs across the opening from its edge, y through the wall from its middle."""

from ifcopenshell import entity_instance as Entity

from bridge.authoring.materials import Appearance, paint
from bridge.authoring.shapes import Spec
from bridge.authoring.solids import Point, Solids
from bridge.errors import CallerError

GLASS = Appearance("#a8cfe0", 0.6)
METAL = Appearance("#b9bcc0", 0.0)
FRAME = 0.06
STILE = 0.1
FRAME_DEPTH = 0.12
LEAF = (-0.02, 0.02)
PANE = (-0.008, 0.008)
SMALLEST_DOOR = 0.4
SMALLEST_PANE = 0.05


def door(solids: Solids, spec: Spec, wall_thickness: float) -> list[Entity]:
    width, height = spec["width"], spec["height"]
    if min(width, height) < SMALLEST_DOOR:
        raise CallerError(
            "invalid_input", f"A door is at least {SMALLEST_DOOR} m wide and high.", "Give a larger width or height."
        )
    lining = _depth(wall_thickness)
    items = _surround(solids, (0, width), lining, (0, height), FRAME)
    across, up = (FRAME, width - FRAME), (0, height - FRAME)
    if spec["glazed"]:
        items += _surround(solids, across, LEAF, up, STILE)
        clear = (across[0] + STILE, across[1] - STILE)
        items.append(solids.box(clear, LEAF, (0, STILE)))
        items.append(_glass(solids, clear, (STILE, up[1] - STILE)))
    else:
        items.append(solids.box(across, LEAF, up))
    handle_z = min(1.0, height / 2)
    handle = solids.box((across[1] - 0.08, across[1] - 0.05), (-0.05, 0.05), (handle_z - 0.08, handle_z + 0.08))
    paint(solids.model, [handle], METAL)
    return [*items, handle]


def window(solids: Solids, spec: Spec, wall_thickness: float) -> list[Entity]:
    width, height, panes = spec["width"], spec["height"], spec["panes"]
    pane_width = (width - FRAME * (panes + 1)) / panes
    if min(pane_width, height - 2 * FRAME) < SMALLEST_PANE:
        raise CallerError(
            "invalid_input",
            f"A window of {width} by {height} m has no room for {panes} pane(s) inside its {FRAME} m frame.",
            "Give a larger width or height, or fewer panes.",
        )
    depth, up = _depth(wall_thickness), (FRAME, height - FRAME)
    items = _surround(solids, (0, width), depth, (0, height), FRAME)
    items.append(solids.box((FRAME, width - FRAME), depth, (0, FRAME)))
    for index in range(panes):
        left = FRAME + index * (pane_width + FRAME)
        if index:
            items.append(solids.box((left - FRAME, left), depth, up))
        items.append(_glass(solids, (left, left + pane_width), up))
    return items


def _depth(wall_thickness: float) -> Point:
    half = min(FRAME_DEPTH, wall_thickness) / 2
    return (-half, half)


def _surround(solids: Solids, x: Point, y: Point, z: Point, member: float) -> list[Entity]:
    """Two jambs and a head."""
    return [
        solids.box((x[0], x[0] + member), y, z),
        solids.box((x[1] - member, x[1]), y, z),
        solids.box((x[0] + member, x[1] - member), y, (z[1] - member, z[1])),
    ]


def _glass(solids: Solids, x: Point, z: Point) -> Entity:
    pane = solids.box(x, PANE, z)
    paint(solids.model, [pane], GLASS)
    return pane
