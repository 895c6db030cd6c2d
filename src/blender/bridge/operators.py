"""Calls an operator with no window on screen. The server's policy has already decided that it may run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import bpy

from bridge import guard, links, rna_input, values, workspace
from bridge.errors import CallerError
from bridge.lookup import unknown_name
from bridge.operator_list import find_operator, list_operators, parameters_of

__all__ = ["call_operator", "list_operators"]

_context: Any = bpy.context
# These free the window that an override would go back to.
_SCENE_LOADERS = ("wm.open_mainfile", "wm.read_")
_BLEND_LOADERS = (*_SCENE_LOADERS, "wm.append", "wm.link", "wm.lib_", "wm.id_linked_relocate")
# Blender's own idea of the current file can be a snapshot, which is in no workspace.
_SAVERS = ("wm.save_mainfile", "wm.save_as_mainfile")
_NODE_EDITORS = ("ShaderNodeTree", "GeometryNodeTree", "CompositorNodeTree")
_HINT = "describe_operator lists the parameters, and scene_graph shows the mode and the selection."


def call_operator(
    idname: str, params: dict[str, Any], area_type: str = "VIEW_3D", path_parameters: list[str] | None = None
) -> dict[str, Any]:
    try:
        operator = find_operator(idname)
        definition = operator.get_rna_type()
    except (KeyError, AttributeError) as error:
        raise CallerError("not_found", f'There is no operator "{idname}".', "Use search_operators.") from error
    arguments = _convert(definition, params, idname)
    if idname in _SAVERS and not arguments.get("filepath"):
        raise CallerError("invalid_input", f"{idname} needs a filepath.", "Give one, or use the save tool.")
    paths = {name: links.absolute(arguments[name]) for name in path_parameters or ()}
    if idname.startswith(_BLEND_LOADERS):
        _check_libraries({**arguments, **paths})
    uses_files = bool(paths) or idname.startswith(("render.", "file.", "wm.lib_"))
    with nullcontext() if idname.startswith(_SCENE_LOADERS) else _editor(area_type):
        if uses_files:
            guard.redirect_links()
        try:
            _make_folders(paths)
            status = operator("EXEC_DEFAULT", **{**arguments, **paths})
        except Exception as error:
            raise _failure(error, area_type) from error
    if uses_files:
        guard.redirect_links()
    if "FINISHED" not in status:
        cause = "was cancelled" if "CANCELLED" in status else "did not apply here"
        raise CallerError("blender_error", f"{idname} {cause}: Blender answered {', '.join(sorted(status))}.", _HINT)
    return {"result": sorted(status)}


def _convert(struct: Any, given: Any, label: str) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise CallerError("invalid_input", f"{label} takes an object of parameters.", _HINT)
    known = parameters_of(struct)
    converted: dict[str, Any] = {}
    for name, value in given.items():
        if name not in known:
            raise unknown_name(f'{label} has no parameter "{name}".', name, known, "invalid_input")
        converted[name] = _convert_one(known[name], value, f"{label}.{name}")
    return converted


def _convert_one(rna: Any, value: Any, label: str) -> Any:
    if rna.type == "POINTER":
        return _convert(rna.fixed_type, value, label)
    if rna.type != "COLLECTION":
        return rna_input.convert(rna, value, label)
    if not isinstance(value, list):
        raise CallerError("invalid_input", f"{label} takes an array of objects.", _HINT)
    # Blender wants every field of an item, though most callers care for one or two.
    return [{**_defaults(rna.fixed_type), **_convert(rna.fixed_type, item, label)} for item in value]


def _defaults(struct: Any) -> dict[str, Any]:
    plain = [rna for rna in parameters_of(struct).values() if rna.type in ("BOOLEAN", "INT", "FLOAT", "STRING")]
    return {r.identifier: r.default_array[:] if getattr(r, "is_array", False) else r.default for r in plain}


def _check_libraries(arguments: dict[str, Any]) -> None:
    """A path can go on into the file, as `library.blend/Object/Chair` does."""
    folder = workspace.ROOT / arguments.get("directory", "")
    names = [arguments.get("filename", ""), *(item["name"] for item in arguments.get("files", ()))]
    paths = [workspace.ROOT / arguments.get("filepath", ""), *(folder / name for name in names)]
    for file in {step for path in paths for step in (path, *path.parents) if os.path.isfile(step)}:
        links.refuse_outside_libraries(file)


def _make_folders(paths: dict[str, str]) -> None:
    for path in paths.values():
        # With a name added, a path that ends in a slash counts as the folder itself.
        folder = Path(f"{path}_").parent
        if not any(part.endswith(".blend") for part in folder.relative_to(workspace.ROOT).parts):
            with suppress(FileExistsError, NotADirectoryError):
                folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def _editor(area_type: str) -> Iterator[None]:
    """The layout has only four editors, so for any other the outliner's area stands in for the length of the call."""
    window = _context.window_manager.windows[0]
    areas = window.screen.areas
    area = next((area for area in areas if area.type == area_type), None)
    borrowed = area is None
    if area is None:
        area = next((area for area in areas if area.type == "OUTLINER"), areas[0])
    original = area.type
    if borrowed:
        _turn_into(area, area_type)
    try:
        region = next(region for region in area.regions if region.type == "WINDOW")
        with _context.temp_override(window=window, area=area, region=region):
            _show_active_data(area.spaces.active)
            yield
    finally:
        if borrowed:
            area.type = original


def _turn_into(area: Any, area_type: str) -> None:
    editors = [item.identifier for item in area.bl_rna.properties["type"].enum_items]
    known = [*(name for name in editors if name not in ("EMPTY", "TOPBAR", "STATUSBAR")), *_NODE_EDITORS]
    if area_type not in known:
        raise CallerError("invalid_input", f'There is no area type "{area_type}".', f"Use one of {', '.join(known)}.")
    if area_type in (*_NODE_EDITORS, "NODE_EDITOR"):
        area.ui_type = "ShaderNodeTree" if area_type == "NODE_EDITOR" else area_type
    else:
        area.type = area_type


def _show_active_data(space: Any) -> None:
    """An editor finds what it shows as it draws, which never happens here."""
    if space.type == "TEXT_EDITOR" and space.text is None:
        space.text = next(iter(bpy.data.texts), None)
    elif space.type == "NODE_EDITOR":
        active = _context.active_object
        trees = {
            "ShaderNodeTree": active and active.active_material and active.active_material.node_tree,
            "GeometryNodeTree": active and getattr(active.modifiers.active, "node_group", None),
            "CompositorNodeTree": _context.scene.compositing_node_group,
        }
        space.node_tree = trees.get(space.tree_type)


def _failure(error: Exception, area_type: str) -> CallerError:
    if ".poll()" in str(error):
        place = f"The mode is {_context.mode} and the area is {area_type}."
        return CallerError("blender_error", f"{values.describe_exception(error)}. {place}", _HINT)
    if str(error).startswith("Converting py args to operator properties"):
        return CallerError("invalid_input", values.describe_exception(error), _HINT)
    return values.blender_error(error, _HINT)
