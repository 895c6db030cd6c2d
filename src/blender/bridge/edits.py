"""Every kind of edit runs through one of these two, which report what it did to the model and to the scene."""

import contextlib
import re
from typing import Any

import bpy

from bridge import guard, lookup, serve
from bridge.errors import CallerError
from bridge.ifc import edit, held
from bridge.scene.review import Review

#: Blender lists every object as updated after these, though they touch only a new one.
_ONLY_ADDS = re.compile(r"(mesh|curve|surface)\.primitive_|object\.(light|camera|empty|text)_add$")


def edit_model(operations: serve.Handlers, operation: str, params: dict[str, Any]) -> dict[str, Any]:
    model, run = held.current(), serve.find(operations, operation)
    return edit.recorded(lambda: run(model, **params))


def edit_scene(
    operations: serve.Handlers, operation: str, params: dict[str, Any], may_exec: bool, runs_code: bool
) -> dict[str, Any]:
    run = serve.find(operations, operation)
    review = Review(everything=runs_code, runs_operators=runs_code or operation == "call_operator")
    if operation != "select":
        guard.allow_exec(may_exec)
    if operation == "set_property":
        with contextlib.suppress(CallerError):
            review.address(lookup.find_by_name(params["collection"], params["name"]))
    try:
        with review.watching(updates=not _only_adds(params)):
            if runs_code:
                reply = edit.recorded(lambda: run(**params), lambda result: result.get("success", True))
            else:
                reply = {"result": run(**params)}
    finally:
        notes = guard.after_edit()
    return reply | {"notes": notes, "findings": review.findings()}


def _only_adds(params: dict[str, Any]) -> bool:
    # In edit mode a primitive joins the mesh that is being edited.
    return bool(_ONLY_ADDS.match(params.get("idname", ""))) and bpy.context.mode == "OBJECT"
