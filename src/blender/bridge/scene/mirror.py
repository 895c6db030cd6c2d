"""The Blender objects that stand for a model's products. They are made only once something needs the scene."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
from mathutils import Matrix

from bridge.scene import colors, packs
from bridge.scene.product_meshes import ProductMeshes, shape_fingerprint

_MEMO = "_bimyard"
MESH = "mesh"


@dataclass(eq=False)
class Twin:
    """A product's object, and how it was when the model and the scene last agreed."""

    step_id: int
    item: Any
    uid: int
    matrix: Any = None
    traits: dict[str, Any] = field(default_factory=dict)
    #: The traits that were changed in Blender and that IFC cannot hold. Such an object is drawn and saved as it is.
    altered: set[str] = field(default_factory=set)


twins: dict[int, Twin] = {}
by_uid: dict[int, Twin] = {}
_memo: dict[str, Any] = {}


def traits_of(item: Any, known: dict[Any, Any]) -> dict[str, Any]:
    """`known` spares the work for meshes and materials that objects share."""

    def once(datablock: Any, describe: Any) -> Any:
        if datablock not in known:
            known[datablock] = describe(datablock)
        return known[datablock]

    editing = item.mode != "OBJECT"
    return {
        "name": item.name,
        MESH: item.type == "MESH" and (editing or once(item.data, shape_fingerprint)),
        "materials": [once(slot.material, colors.color_of) for slot in item.material_slots],
        "modifiers": len(item.modifiers),
        "constraints": len(item.constraints),
        "parent": item.parent and item.parent.name,
        "animation": item.animation_data is not None,
        "custom properties": len(item.keys()),
    }


def sync_objects(
    products: list[list[Any]], removed: list[int], unrendered: list[str], reset: dict[str, Any] | None = None
) -> None:
    """Each product is [STEP id, name, collection, pack, row]. Those to `reset` lose what was altered in Blender."""
    _remove([twins[step_id] for step_id in removed if step_id in twins])
    if reset:
        _reset(**reset)
    meshes, known = ProductMeshes(), {}
    collections = {
        name: _collection(name, name in unrendered) for name in dict.fromkeys(product[2] for product in products)
    }
    # Names may be passing from one object to another.
    for step_id, name, *_ in products:
        if (twin := twins.get(step_id)) and "name" not in twin.altered and twin.item.name != name:
            twin.item.name = f"~{step_id}"
    for step_id, name, collection, key, row in products:
        pack = packs.held[key]
        twin = _place(step_id, name, collections[collection], meshes.mesh_of(pack, row, name))
        twin.item.matrix_world = Matrix(pack.product_matrix[row].tolist())
        twin.matrix = twin.item.matrix_world.copy()
        twin.traits = traits_of(twin.item, known)
    _apply_memo({product[0] for product in products})
    view_layer().update()


def forget(deleted: list[Twin]) -> None:
    for twin in deleted:
        del twins[twin.step_id], by_uid[twin.uid]


def adopt_loaded_scene(trusted: bool = True) -> None:
    """After any load: the old objects are gone, and a snapshot says which of the new ones stand for products."""
    forget(list(twins.values()))
    scene: Any = bpy.context.scene
    _memo.clear()
    if (memo := scene.pop(_MEMO, None)) and trusted:
        _memo.update(json.loads(memo))
    for name, (step_id, altered) in _memo.get("kept", {}).items():
        _add(step_id, bpy.data.objects[name]).altered = set(altered)


@contextmanager
def left_out_of_file() -> Iterator[None]:
    """While a snapshot is saved, Blender skips all that the model can rebuild."""
    skipped = _rebuildable()
    scene: Any = bpy.context.scene
    active = view_layer().objects.active
    scene[_MEMO] = json.dumps(
        {
            "kept": {t.item.name: [t.step_id, sorted(t.altered)] for t in twins.values() if t.item not in skipped},
            "flags": {t.step_id: flags for t in twins.values() if t.item in skipped and any(flags := _flags(t.item))},
            "active": twin.step_id if active and (twin := by_uid.get(active.session_uid)) else None,
        }
    )
    for datablock in skipped:
        datablock.is_runtime_data = True
    try:
        yield
    finally:
        del scene[_MEMO]
        for datablock in skipped:
            datablock.is_runtime_data = False


def view_layer() -> Any:
    return bpy.context.view_layer


def _rebuildable() -> set[Any]:
    """Objects as the model made them, their meshes and their materials, unless something else uses them."""
    objects = {twin.item for twin in twins.values() if not twin.altered}
    if not objects:
        return set()
    meshes = {item.data for item in objects} - {None}
    materials = {material for mesh in meshes for material in mesh.materials} - {None}
    users = bpy.data.user_map(subset=[*objects, *meshes, *materials])
    homes = {*bpy.data.scenes, *(collection for collection in bpy.data.collections if _MEMO in collection)}
    linked_directly = {item for scene in bpy.data.scenes for item in scene.collection.objects}
    skipped = {item for item in objects - linked_directly if users[item] <= homes}
    for layer in (meshes, materials):
        skipped |= {datablock for datablock in layer if users[datablock] <= skipped}
    return skipped


def _reset(ids: list[int], what: str) -> None:
    altered = [twin for step_id in ids if (twin := twins.get(step_id)) and twin.altered]
    for twin in altered:
        twin.altered.discard("name")
    if what == "all":
        _remove([twin for twin in altered if twin.altered])


def _place(step_id: int, name: str, collection: Any, mesh: Any) -> Twin:
    twin = twins.get(step_id)
    if twin and (twin.item.data is None) != (mesh is None):
        # An object cannot change between an empty and a mesh.
        _remove([twin])
        twin = None
    if twin is None:
        twin = _add(step_id, bpy.data.objects.new(name, mesh))
        collection.objects.link(twin.item)
        return twin
    item = twin.item
    if "name" not in twin.altered:
        item.name = name
    if mesh and not twin.altered & {MESH, "materials"}:
        old, item.data = item.data, mesh
        _remove_unused([old])
    for home in item.users_collection:
        if _MEMO in home and home != collection:
            home.objects.unlink(item)
            collection.objects.link(item)
    return twin


def _add(step_id: int, item: Any) -> Twin:
    twins[step_id] = by_uid[item.session_uid] = Twin(step_id, item, item.session_uid)
    return twins[step_id]


def _remove(gone: list[Twin]) -> None:
    if gone:
        meshes = {twin.item.data for twin in gone} - {None}
        bpy.data.batch_remove([twin.item for twin in gone])
        forget(gone)
        _remove_unused(meshes)


def _remove_unused(meshes: Any) -> None:
    if unused := [mesh for mesh in meshes if mesh.users == 0]:
        bpy.data.batch_remove(unused)


def _collection(name: str, unrendered: bool) -> Any:
    scene: Any = bpy.context.scene
    collection: Any = bpy.data.collections.get(name)
    if collection is None:
        collection = bpy.data.collections.new(name)
        collection[_MEMO], collection.hide_render = True, unrendered
    if collection not in scene.collection.children_recursive:
        scene.collection.children.link(collection)
    return collection


def _flags(item: Any) -> list[bool]:
    return [item.select_get(), item.hide_get(), item.hide_viewport, item.hide_render, item.hide_select]


def _apply_memo(present: set[int]) -> None:
    if not _memo:
        return
    _remove([twin for step_id, twin in twins.items() if step_id not in present])
    view_layer().update()
    for step_id, (selected, hidden, *switches) in _memo["flags"].items():
        if twin := twins.get(int(step_id)):
            twin.item.hide_viewport, twin.item.hide_render, twin.item.hide_select = switches
            if selected:
                twin.item.select_set(True)
            if hidden:
                twin.item.hide_set(True)
    if twin := twins.get(_memo["active"]):
        view_layer().objects.active = twin.item
    _memo.clear()
