"""Keeps the paths that a scene holds (textures, libraries, caches, outputs) inside the workspace."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import bpy

from bridge import workspace
from bridge.errors import CallerError

# Blender links its own brushes and node groups from here.
_BUNDLED = Path(bpy.utils.system_resource("DATAFILES")).resolve()  # pyright: ignore[reportAttributeAccessIssue]
_FACTORY_OUTPUTS = ("/tmp/", "/tmp\\")
_MODIFIER_PATHS = {
    "NODES": lambda m: [(m, "bake_directory"), *((bake, "directory") for bake in m.bakes)],
    "CLOTH": lambda m: [(m.point_cache, "filepath")],
    "SOFT_BODY": lambda m: [(m.point_cache, "filepath")],
    "DYNAMIC_PAINT": lambda m: [(s, "image_output_path") for s in getattr(m.canvas_settings, "canvas_surfaces", ())],
}


class Refused(CallerError):
    """A refusal that only Blender's side can decide."""

    def __init__(self, rule: str, detail: str, hint: str) -> None:
        super().__init__("refused", detail, hint)
        self.rule = rule


def outside_workspace(what: str) -> Refused:
    return Refused(
        "path_outside_workspace",
        f"{what} is outside the session's workspace.",
        "No setting allows that. Upload the file, and use its name in the workspace.",
    )


def absolute(name: str) -> str:
    """The real path of a workspace name, for Blender, which tells a folder from a file by the last slash."""
    try:
        path = workspace.resolve(name)
    except CallerError as error:
        raise outside_workspace(f'The path "{name}"') from error
    return f"{path}{os.sep}" if name.endswith("/") or path == workspace.ROOT else str(path)


def move_inside() -> tuple[list[str], list[Any]]:
    """Makes every link absolute and inside. Gives a note for each that led outside, and the libraries that moved."""
    notes: list[str] = []
    moved: list[Any] = []

    def confined(owner: Any, link: str) -> str | None:
        if link in _FACTORY_OUTPUTS:
            return absolute("render")
        path = _locate(link, Path(bpy.path.abspath(owner.library.filepath) if owner.library else _current_file()))
        end = "/" if link.endswith(("/", "\\")) else ""
        if path.is_relative_to(workspace.ROOT):
            return absolute(f"{path}{end}")
        if path.is_relative_to(_BUNDLED) or path.is_relative_to(bpy.app.tempdir):
            return str(path) + end
        name = _name_in_earlier_workspace(path)
        if name is None:
            name = path.name or "missing"
            if not getattr(owner, "packed_file", None):
                notes.append(f'"{owner.name}" linked to a path outside the workspace, and now links to "{name}".')
        if isinstance(owner, bpy.types.Library):
            moved.append(owner)
        return absolute(name + end)

    _rewrite(confined)
    return list(dict.fromkeys(notes)), moved


@contextmanager
def relative_to(blend_file: Path) -> Iterator[None]:
    """While a file is saved, links are relative to it: it then works anywhere, and holds no path of the server's."""
    originals: dict[str, str] = {}

    def relative(_owner: Any, link: str) -> str | None:
        if not Path(link).is_relative_to(workspace.ROOT):
            return None
        short = "//" + os.path.relpath(link, blend_file.parent) + ("/" if link.endswith(os.sep) else "")
        originals[short] = link
        return short

    _rewrite(relative)
    try:
        yield
    finally:
        _rewrite(lambda _owner, link: originals.get(link))


def refuse_outside_libraries(blend_file: Path) -> None:
    """Blender reads linked libraries as it loads, so those that it could reach outside are looked for first."""
    pending, seen = [blend_file], {blend_file}
    while pending:
        source = pending.pop()
        for path in {_locate(link, source) for link in _libraries_of(source)} - seen:
            seen.add(path)
            if path.is_relative_to(workspace.ROOT):
                pending.append(path)
            elif not path.is_relative_to(_BUNDLED) and _can_read(path):
                raise outside_workspace(f'The library "{path.name}", which "{source.name}" links to,')


def _libraries_of(blend_file: Path) -> list[str]:
    data: Any = bpy.data
    with tempfile.TemporaryDirectory() as folder:
        try:
            # Blender will not list the file that is open, though its bytes may have been replaced since.
            listed = shutil.copy(blend_file, folder) if blend_file == _current_file() else str(blend_file)
            with data.temp_data() as scratch, scratch.libraries.load(listed) as (contents, _):
                return [library.filepath for library in contents.libraries if not library.is_archive]
        except OSError:
            # Blender reports an unreadable file when it comes to load it.
            return []


def _can_read(path: Path) -> bool:
    # `os.access` does not know of Landlock.
    try:
        os.close(os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)))
    except OSError:
        return False
    return True


def _current_file() -> Path:
    return Path(bpy.data.filepath or workspace.ROOT / "untitled.blend")


def _locate(link: str, blend_file: Path) -> Path:
    link = link.replace("\\", "/")
    if link.startswith("//"):
        return (blend_file.parent / link[2:]).resolve()
    if os.name != "nt" and re.match("[A-Za-z]:", link):
        link = f"/{link}"
    return (workspace.ROOT / link).resolve()


def _name_in_earlier_workspace(path: Path) -> str | None:
    """Each Blender has a new private folder, so a saved scene can hold paths into one that is gone."""
    parts = path.parts
    names = [PurePosixPath(*parts[index + 1 :]) for index, part in enumerate(parts) if part == workspace.ROOT.name]
    return next(
        (str(name) for name in names if os.path.exists(workspace.ROOT / name)), str(names[-1]) if names else None
    )


def _rewrite(change: Callable[[Any, str], str | None]) -> None:
    def visit(owner: Any, link: str, facts: Any) -> str | None:
        changed = change(owner, link) if link and not facts.is_readonly else None
        return None if changed == link else changed

    data: Any = bpy.data
    data.file_path_foreach(visit, flags={"SKIP_WEAK_REFERENCES"})
    for struct, attribute in _paths_that_blender_does_not_visit():
        link = getattr(struct, attribute)
        changed = change(struct.id_data, link) if link else None
        if changed not in (None, link):
            setattr(struct, attribute, changed)


def _paths_that_blender_does_not_visit() -> Iterator[tuple[Any, str]]:
    data: Any = bpy.data
    for scene in data.scenes:
        yield from ((scene.render, "filepath"), (scene.render.bake, "filepath"))
        if scene.sequence_editor:
            yield scene.sequence_editor, "proxy_dir"
    for tree in data.node_groups:
        if tree.type == "COMPOSITING":
            yield from ((node, "directory") for node in tree.nodes if node.type == "OUTPUT_FILE")
    for image in data.images:
        yield from ((packed, "filepath") for packed in image.packed_files)
    for clip in data.movieclips:
        yield clip.proxy, "directory"
    for item in data.objects:
        for modifier in item.modifiers:
            if modifier.type in _MODIFIER_PATHS:
                yield from _MODIFIER_PATHS[modifier.type](modifier)
