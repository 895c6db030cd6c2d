"""World matrices in metres, whatever the file's unit."""

import math
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
from ifcopenshell import entity_instance as Entity
from ifcopenshell.util.placement import get_local_placement, get_storey_elevation

from bridge.errors import CallerError

type Matrix = npt.NDArray[np.float64]


def matrix_at(position: Sequence[float], radians: float = 0.0) -> Matrix:
    """Turned anticlockwise about z, then moved to the position."""
    cos, sin = math.cos(radians), math.sin(radians)
    x, y, z = position
    return np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, z], [0, 0, 0, 1]], dtype=np.float64)


def world_matrix(product: Entity, metres_per_unit: float) -> Matrix:
    placement = product.ObjectPlacement
    if placement is not None and not placement.is_a("IfcLocalPlacement"):
        raise CallerError(
            "edit_failed",
            f"{product.is_a()} {product.GlobalId} is positioned by an {placement.is_a()}, not by coordinates.",
            "Change the grid or alignment that positions it, with call_ifc_api.",
        )
    matrix = get_local_placement(placement)
    matrix[:3, 3] *= metres_per_unit
    return matrix


def floor_level(place: Entity, metres_per_unit: float) -> float:
    return float(get_storey_elevation(place)) * metres_per_unit
