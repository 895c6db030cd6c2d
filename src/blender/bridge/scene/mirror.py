"""The Blender objects that stand for a model's products. They are made only once something needs the scene."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from bridge.scene import motion, packs
from bridge.scene.product_meshes import ProductMeshes
from bridge.scene.traits import MATERIALS, MESH, STAMP, Traits

TRANSFORM = "transform"


@dataclass(eq=False)
class Twin:
    """A product's object, what the model says of it, and how it was when it was last looked at."""

    step_id: int
    item: Any
    uid: int
    #: The model's placement, collection, mesh name and traits.
    placed: Any = None
    home: str | None = None
    body: str | None = None
    made: dict[str, Any] = field(default_factory=dict)
    world: Any = None
    seen: dict[str, Any] = field(default_factory=dict)
    #: What differs from the model, and IFC cannot hold. Such an object is drawn and saved as it is.
    altered: set[str] = field(default_factory=set)

    def observe(self, traits: Traits) -> None:
        self.world, self.seen = motion.world_of(self.item), traits.of(self.item)
        parts = (self.item.data, *(slot.material for slot in self.item.material_slots))
        for part in filter(None, parts):
            by_part.setdefault(part.session_uid, set()).add(self.step_id)


twins: dict[int, Twin] = {}
by_uid: dict[int, Twin] = {}
#: The products that use each mesh and material, or once did.
by_part: dict[int, set[int]] = {}
#: From a snapshot, for the objects that it left out: whether each is selected or hidden, and which is active.
pending: dict[str, Any] = {}


def sync_objects(
    products: list[list[Any]], removed: list[int], unrendered: list[str], reset: dict[str, Any] | None = None
) -> None:
    """Each product is [STEP id, name, collection, pack, row]. Those to `reset` lose what was altered in Blender."""
    if pending:
        removed = list(twins.keys() - {product[0] for product in products})
    _remove([twins[step_id] for step_id in removed if step_id in twins])
    if reset:
        _reset(**reset)
    traits = Traits()
    meshes = ProductMeshes(traits)
    collection_of = cache(lambda name: _collection(name, name in unrendered))
    # Names may be passing from one object to another.
    for step_id, name, *_ in products:
        if (twin := twins.get(step_id)) and "name" not in twin.altered and twin.item.name != name:
            twin.item.name = f"~{step_id}"
    for step_id, name, home, key, row in products:
        twin = _build(step_id, name, meshes, packs.held[key], row)
        if twin.home != home:
            _rehome(twin, collection_of(home))
        _place(twin, packs.held[key].product_matrix[row])
        twin.observe(traits)
        twin.made = twin.seen | {trait: twin.made[trait] for trait in twin.altered & twin.made.keys()}
        if "name" in twin.altered:
            twin.made["name"] = name
    view_layer().update()
    _keep_children_in_place()
    _apply_pending()


def add(step_id: int, item: Any) -> Twin:
    twins[step_id] = by_uid[item.session_uid] = Twin(step_id, item, item.session_uid)
    return twins[step_id]


def forget(deleted: list[Twin]) -> None:
    for twin in deleted:
        del twins[twin.step_id], by_uid[twin.uid]
    if not twins:
        by_part.clear()


def view_layer() -> Any:
    return bpy.context.view_layer


def _reset(ids: list[int], what: str) -> None:
    for twin in (twins[step_id] for step_id in ids if step_id in twins):
        twin.altered.discard("name")
    if what == "all":
        _remove([twin for step_id in ids if (twin := twins.get(step_id)) and twin.altered])


def _build(step_id: int, name: str, meshes: ProductMeshes, pack: packs.Pack, row: int) -> Twin:
    twin, body = twins.get(step_id), meshes.name_of(pack, row)
    if twin and (twin.body is None) != (body is None):
        # An object cannot change between an empty and a mesh.
        _remove([twin])
        twin = None
    if twin is None:
        twin = add(step_id, bpy.data.objects.new(name, meshes.mesh(body, pack, row) if body else None))
    else:
        if "name" not in twin.altered:
            twin.item.name = name
        if body and body != twin.body and MESH not in twin.altered:
            _swap_mesh(twin, meshes.mesh(body, pack, row))
    twin.body = body
    return twin


def _swap_mesh(twin: Twin, mesh: Any) -> None:
    old = twin.item.data
    if old.is_editmode:
        twin.altered.add(MESH)
        return
    twin.item.data = mesh.copy() if MATERIALS in twin.altered else mesh
    for slot, material in enumerate(old.materials[: len(mesh.materials)] if MATERIALS in twin.altered else ()):
        twin.item.data.materials[slot] = material
    _remove_unused({old})


def _rehome(twin: Twin, collection: Any) -> None:
    # Asking an object for its collections walks them all, which a new one can do without.
    homes = twin.item.users_collection if twin.home else ()
    for old in homes:
        if old.get(STAMP) == twin.home:
            old.objects.unlink(twin.item)
    if collection not in homes:
        collection.objects.link(twin.item)
    twin.home = collection[STAMP]


def _place(twin: Twin, placed: np.ndarray) -> None:
    """An object that was scaled or the like keeps that, and makes the same move as its product."""
    if not twin.altered or not np.allclose(twin.placed, placed, rtol=0, atol=1e-9):
        world = placed @ np.linalg.inv(twin.placed) @ twin.world if TRANSFORM in twin.altered else placed
        twin.item.matrix_world = Matrix(world.tolist())
    twin.placed = placed


def _keep_children_in_place() -> None:
    """The model, not a parent in Blender, says where a product is."""
    children = [twin for twin in twins.values() if "parent" in twin.altered]
    for twin in sorted(children, key=lambda each: -len(each.item.children_recursive)):
        if not motion.is_same(motion.world_of(twin.item), twin.world):
            twin.item.matrix_world = Matrix(twin.world.tolist())
            view_layer().update()


def _remove(gone: list[Twin]) -> None:
    if gone:
        meshes = {twin.item.data for twin in gone} - {None}
        bpy.data.batch_remove([twin.item for twin in gone])
        forget(gone)
        _remove_unused(meshes)


def _remove_unused(meshes: set[Any]) -> None:
    """With the model's materials that only they used, so that both can be made again under their names."""
    if unused := [mesh for mesh in meshes if mesh.users == 0]:
        materials = {material for mesh in unused for material in mesh.materials if material and STAMP in material}
        bpy.data.batch_remove(unused)
        if orphans := [material for material in materials if material.users == 0]:
            bpy.data.batch_remove(orphans)


def _collection(name: str, unrendered: bool) -> Any:
    scene: Any = bpy.context.scene
    # By its stamp, since it may have been renamed.
    collection: Any = next((each for each in bpy.data.collections if each.get(STAMP) == name), None)
    if collection is None:
        collection = bpy.data.collections.new(name)
        collection[STAMP], collection.hide_render = name, unrendered
        scene.collection.children.link(collection)
    return collection


def flags_of(item: Any) -> list[bool]:
    return [item.select_get(), item.hide_get(), item.hide_viewport, item.hide_render, item.hide_select]


def _apply_pending() -> None:
    if not pending:
        return
    for step_id, (selected, hidden, *switches) in pending["flags"].items():
        if twin := twins.get(int(step_id)):
            if any(switches):
                twin.item.hide_viewport, twin.item.hide_render, twin.item.hide_select = switches
            if selected:
                twin.item.select_set(True)
            if hidden:
                twin.item.hide_set(True)
    if twin := twins.get(pending["active"]):
        view_layer().objects.active = twin.item
    pending.clear()
    view_layer().update()
