"""What must hold from inside Blender, whatever the server's policy let through and whatever a file holds."""

import sys
from pathlib import Path
from typing import Any

import bpy

from bridge import links, values, workspace

_exec_allowed = False
# Blender calls back in the middle of a load, when nothing can be reported or reloaded yet.
_notes: list[str] = []
_moved_libraries: list[Any] = []


def start() -> None:
    """Call once, after importing bpy. Exec counts as not allowed until `allow_exec` says otherwise."""
    sys.addaudithook(_forbid_python_drivers)
    handlers: Any = bpy.app.handlers
    # This is the first callback of a load: it comes before the scene is evaluated.
    handlers.version_update.append(handlers.persistent(_on_load))
    handlers.load_factory_startup_post.append(handlers.persistent(_on_fresh_scene))
    _on_load()
    _on_fresh_scene()


def allow_exec(allowed: bool) -> None:
    """Call before an edit, with whether its caller may exec: keys with and without that scope can share a session."""
    global _exec_allowed
    withdrawn = _exec_allowed and not allowed
    _exec_allowed = allowed
    if withdrawn:
        _switch_off_scripting()


def after_edit() -> list[str]:
    """Call after each edit, failed ones too. Gives notes for the caller on what was switched off or redirected."""
    _switch_off_scripting()
    while _moved_libraries:
        _reload(_moved_libraries.pop())
    notes = _notes.copy()
    _notes.clear()
    return notes


def redirect_links() -> None:
    """Points links that lead outside into the workspace, and leaves notes for the next `after_edit`."""
    notes, moved = links.move_inside()
    _notes.extend(notes)
    _moved_libraries.extend(moved)


def open_blend(path: Path | str, *, snapshot: bool = False) -> list[str]:
    """Loads a file with its scripts and its layout off, also where exec is allowed. Gives the notes."""
    global _exec_allowed
    # A snapshot keeps what exec switched on, until the next edit by a caller without it.
    _exec_allowed = snapshot
    links.refuse_outside_libraries(Path(path))
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise values.blender_error(error, "Check that it is a whole .blend file from Blender 5.2 or older.") from error
    return after_edit()


def save_blend(path: Path | str, *, snapshot: bool = False) -> None:
    """Writes a copy with relative links. A snapshot keeps unused data, whose names a replayed call may depend on."""
    data: Any = bpy.data
    unused = [datablock for datablock in data.all_ids if datablock.users == 0] if snapshot else []
    for datablock in unused:
        datablock.use_extra_user = True
    try:
        with links.relative_to(Path(path)):
            bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, relative_remap=False, compress=not snapshot)
    except RuntimeError as error:
        raise values.blender_error(error, "Check the name, and that the disk has room.") from error
    finally:
        for datablock in unused:
            datablock.use_extra_user = False


def _forbid_python_drivers(event: str, arguments: tuple[Any, ...]) -> None:
    """With auto-run off, Blender still runs expressions that pass its own check of their bytecode."""
    if event == "compile" and arguments[1] == "<bpy driver>":
        raise PermissionError("Driver expressions may not run Python.")


def _on_load(*_: object) -> None:
    # A factory reset brings back the preferences, and the user's script folders with them.
    preferences: Any = bpy.context.preferences
    paths = preferences.filepaths
    paths.use_scripts_auto_execute = paths.use_load_ui = paths.use_auto_save_temporary_files = False
    paths.save_version = 0
    paths.file_preview_type = "NONE"
    sys.path[:] = [entry for entry in sys.path if not Path(entry).resolve().is_relative_to(workspace.ROOT.parent)]
    _moved_libraries.clear()
    _switch_off_scripting()
    redirect_links()


def _on_fresh_scene(*_: object) -> None:
    # Without a GPU, EEVEE takes many seconds for its first picture.
    for scene in bpy.data.scenes:
        scene.render.engine = "BLENDER_WORKBENCH"  # pyright: ignore[reportAttributeAccessIssue]


def _switch_off_scripting() -> None:
    preferences: Any = bpy.context.preferences
    if preferences.filepaths.use_scripts_auto_execute:
        preferences.filepaths.use_scripts_auto_execute = False
    if _exec_allowed:
        return
    for scene in bpy.data.scenes:
        if scene.render.use_freestyle:
            scene.render.use_freestyle = False
            _notes.append(f'Freestyle runs Python, which needs exec, so it was switched off in "{scene.name}".')
        cycles: Any = getattr(scene, "cycles", None)
        if cycles and cycles.shading_system:
            cycles.shading_system = False
            _notes.append(f'Open Shading Language needs exec, so it was switched off in "{scene.name}".')
    for camera in bpy.data.cameras:
        if camera.type == "CUSTOM":
            camera.type = "PERSP"
            _notes.append(
                f'A custom camera is a script, which needs exec, so "{camera.name}" is now a perspective one.'
            )


def _reload(library: Any) -> None:
    try:
        path = Path(library.filepath)
        if path.is_file():
            links.refuse_outside_libraries(path)
            library.reload()
            redirect_links()
            _switch_off_scripting()
    except (ReferenceError, RuntimeError, links.Refused) as error:
        _notes.append(f"A linked library could not be loaded. {values.describe_exception(error)}")
