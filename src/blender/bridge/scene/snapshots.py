"""A snapshot leaves out what the model can rebuild, and notes which of its objects stand for products."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from bridge.scene import mirror
from bridge.scene.traits import STAMP, Traits


def adopt_loaded_scene(trusted: bool = True) -> None:
    """After any load the old objects are gone. Only a snapshot is trusted to say which are the new ones."""
    mirror.forget(list(mirror.twins.values()))
    mirror.pending.clear()
    scene: Any = bpy.context.scene
    if not (memo := scene.pop(STAMP, None)) or not trusted:
        return
    mirror.pending.update(json.loads(memo))
    traits = Traits()
    for name, (step_id, placed, home, body, made, altered) in mirror.pending.pop("kept").items():
        twin = mirror.add(step_id, bpy.data.objects[name])
        twin.placed, twin.home, twin.body = np.array(placed), home, body
        twin.made, twin.altered = made, set(altered)
        twin.observe(traits)


@contextmanager
def left_out_of_file() -> Iterator[None]:
    """While a snapshot is saved, Blender skips all that the model can rebuild."""
    skipped = _rebuildable()
    scene: Any = bpy.context.scene
    active = mirror.view_layer().objects.active
    twins = mirror.twins.values()
    scene[STAMP] = json.dumps(
        {
            "kept": {
                t.item.name: [t.step_id, t.placed.tolist(), t.home, t.body, t.made, sorted(t.altered)]
                for t in twins
                if t.item not in skipped
            },
            "flags": {t.step_id: flags for t in twins if t.item in skipped and any(flags := mirror.flags_of(t.item))},
            "active": twin.step_id if active and (twin := mirror.by_uid.get(active.session_uid)) else None,
        }
    )
    for datablock in skipped:
        datablock.is_runtime_data = True
    try:
        yield
    finally:
        del scene[STAMP]
        for datablock in skipped:
            datablock.is_runtime_data = False


def _rebuildable() -> set[Any]:
    """Objects as the model made them, their meshes and their materials, unless something else uses them."""
    objects = {twin.item for twin in mirror.twins.values() if not twin.altered}
    # Selection and hiding are noted for one view layer only.
    if not objects or sum(len(scene.view_layers) for scene in bpy.data.scenes) > 1:
        return set()
    meshes = {item.data for item in objects} - {None}
    materials = {material for mesh in meshes for material in mesh.materials} - {None}
    users = bpy.data.user_map(subset=[*objects, *meshes, *materials])
    # A scene also counts as a user of each object in it, so its own uses are listed apart.
    scene: Any = bpy.context.scene
    skipped = {
        item
        for item in objects - {*scene.collection.objects, scene.camera}
        if [user.get(STAMP) for user in users[item] - {scene}] == [mirror.by_uid[item.session_uid].home]
    }
    for layer in (meshes, materials):
        skipped |= {datablock for datablock in layer if users[datablock] <= skipped}
    return skipped
