"""Whether a JSON value fits an IFC type. Nothing is converted, so a value comes out as it went in."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import ifcopenshell
from ifcopenshell.ifcopenshell_wrapper import simple_type

from bridge.errors import CallerError

LONGEST_LABEL = 255
LARGEST_INTEGER = 2**31 - 1

type Rule = tuple[str, Callable[[Any], bool]]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


PRIMITIVES: dict[str, Rule] = {
    "string": ("text", lambda value: isinstance(value, str)),
    "real": ("a number", _is_number),
    "number": ("a number", _is_number),
    "integer": ("a whole number", lambda value: _is_number(value) and value % 1 == 0 and abs(value) <= LARGEST_INTEGER),
    "boolean": ("true or false", lambda value: isinstance(value, bool)),
    "logical": ('true, false or "UNKNOWN"', lambda value: isinstance(value, bool) or value == "UNKNOWN"),
}
SHORT: Rule = (f"at most {LONGEST_LABEL} characters", lambda value: len(value) <= LONGEST_LABEL)
POSITIVE: Rule = ("above 0", lambda value: value > 0)
RANGES: dict[str, Rule] = {
    "IfcLabel": SHORT,
    "IfcIdentifier": SHORT,
    "IfcPositiveInteger": POSITIVE,
    "IfcPositiveLengthMeasure": POSITIVE,
    "IfcPositivePlaneAngleMeasure": POSITIVE,
    "IfcPositiveRatioMeasure": POSITIVE,
    "IfcHeatingValueMeasure": POSITIVE,
    "IfcNonNegativeLengthMeasure": ("0 or more", lambda value: value >= 0),
    "IfcNormalisedRatioMeasure": ("from 0 to 1", lambda value: 0 <= value <= 1),
    "IfcPHMeasure": ("from 0 to 14", lambda value: 0 <= value <= 14),
}


@cache
def primitive_of(schema: str, type_name: str) -> str | None:
    """Such as "real" for IfcLengthMeasure. None for what is unknown or holds no single JSON value."""
    try:
        declared: Any = ifcopenshell.schema_by_name(schema).declaration_by_name(type_name)
    except RuntimeError:
        return None
    while not isinstance(declared, simple_type):
        if not hasattr(declared, "declared_type"):
            return None
        declared = declared.declared_type()
    return declared.declared_type() if declared.declared_type() in PRIMITIVES else None


def misfit(schema: str, type_name: str, value: Any) -> str | None:
    """What the type wants, if the value is not that."""
    primitive = primitive_of(schema, type_name)
    if primitive is None:
        return "something other than text, a number or a boolean"
    wanted, fits = PRIMITIVES[primitive]
    if not fits(value):
        return wanted
    limit, within = RANGES.get(type_name, ("", None))
    return f"{wanted}, {limit}" if within and not within(value) else None


def stored(schema: str, type_name: str, value: Any) -> Any:
    """JSON has one kind of number, and IfcOpenShell two."""
    primitive = primitive_of(schema, type_name)
    if primitive == "integer":
        return int(value)
    return float(value) if primitive in ("real", "number") else value


def check_text(request: Any) -> None:
    """JSON can carry half of a surrogate pair, which is no character and cannot be stored."""
    try:
        json.dumps(request, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise CallerError(
            "invalid_input", "Some text holds half of a Unicode surrogate pair.", "Send whole characters only."
        ) from error


def same(first: Any, second: Any) -> bool:
    """Equal as JSON, where true is not 1. A list of one equals its member, as enumerated values are given both ways."""
    firsts, seconds = (each if isinstance(each, list) else [each] for each in (first, second))
    return firsts == seconds and all(
        isinstance(a, bool) == isinstance(b, bool) for a, b in zip(firsts, seconds, strict=True)
    )
