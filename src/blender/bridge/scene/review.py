"""Finds what a change in Blender did to the objects that stand for products."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from bridge.scene import mirror

#: Blender keeps matrices in float32.
_NOISE = 1e-5
_NOT_RIGID = 1e-4


class Review:
    def __init__(self, everything: bool) -> None:
        self._everything = everything
        self._updated: set[int] = set()
        self._reloaded = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Blender says which datablocks it re-evaluates, so most changes need a look at only a few objects."""

        def note_updates(_scene: Any, depsgraph: Any) -> None:
            self._updated.update(update.id.original.session_uid for update in depsgraph.updates)

        def note_load(*_: object) -> None:
            self._reloaded = True

        handlers: Any = bpy.app.handlers
        hooks = [(handlers.version_update, handlers.persistent(note_load))]
        if mirror.twins:
            hooks.append((handlers.depsgraph_update_post, note_updates))
        for registered, hook in hooks:
            registered.append(hook)
        try:
            yield
            mirror.view_layer().update()
        finally:
            for registered, hook in hooks:
                if hook in registered:
                    registered.remove(hook)

    def findings(self) -> dict[str, Any]:
        """Moves and deletions, which the model can hold, and the traits that it cannot."""
        found: dict[str, Any] = {"moved": [], "deleted": [], "altered": [], "reloaded": self._reloaded}
        if self._reloaded:
            mirror.adopt_loaded_scene(trusted=False)
        if self._reloaded or not mirror.twins:
            return found
        found["deleted"] = _forget_deleted()
        known: dict[Any, Any] = {}
        for twin in self._suspects():
            now = mirror.traits_of(twin.item, known)
            changed = {trait for trait, value in now.items() if value != twin.traits[trait]}
            matrix, before = np.array(twin.item.matrix_world), np.array(twin.matrix)
            if not np.allclose(matrix, before, rtol=1e-6, atol=_NOISE):
                if _is_rigid(matrix) and not changed & {"constraints", "animation"}:
                    found["moved"].append([twin.step_id, matrix.tolist()])
                else:
                    changed.add("transform")
            twin.traits, twin.matrix = now, twin.item.matrix_world.copy()
            twin.altered |= changed
            if changed:
                found["altered"].append([twin.step_id, sorted(changed)])
        return found

    def suspect(self, datablock: Any) -> None:
        self._updated.add(datablock.session_uid)

    def _suspects(self) -> list[mirror.Twin]:
        materials = (material.session_uid for material in bpy.data.materials)
        if self._everything or not self._updated.isdisjoint(materials):
            return list(mirror.twins.values())
        uids = self._updated | {item.session_uid for item in mirror.view_layer().objects.selected}
        return [mirror.by_uid[uid] for uid in sorted(uids) if uid in mirror.by_uid]


def _forget_deleted() -> list[int]:
    objects: Any = bpy.data.objects
    uids = np.empty(len(objects), np.int32)
    objects.foreach_get("session_uid", uids)
    deleted = [mirror.by_uid[uid] for uid in mirror.by_uid.keys() - set(uids.tolist())]
    mirror.forget(deleted)
    return sorted(twin.step_id for twin in deleted)


def _is_rigid(matrix: np.ndarray) -> bool:
    axes = matrix[:3, :3]
    return bool(np.allclose(axes.T @ axes, np.eye(3), atol=_NOT_RIGID) and np.linalg.det(axes) > 0)
