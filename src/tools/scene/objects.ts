import type { Encoded } from '../../encoded.js';
import type { ModelIndex } from '../../model/model-index.js';
import type { ObjectRow } from '../../model/rows.js';
import type { SceneTable } from '../../model/scene-table.js';
import { type ObjectSummary, summarise } from '../../model/summary.js';
import type { View } from '../../sessions/view.js';

/** An object of the scene, whether or not it stands for a product. */
export interface Listed {
  name: string;
  type: string;
  ifcClass: string | null;
  product: ObjectRow | undefined;
  selected: boolean;
  summary(): ObjectSummary | Encoded<ObjectSummary>;
}

export interface Listing {
  index: ModelIndex | undefined;
  table: SceneTable;
  origin: readonly number[];
  /** The model's in the order of the file, then Blender's own by name. */
  objects: Listed[];
}

export async function listObjects(view: View): Promise<Listing> {
  const [model, table] = [await view.modelIfAny(), await view.sceneTable()];
  const geometry = await model?.geometry();
  const origin = geometry?.origin ?? [0, 0, 0];
  const selected = new Set(table.selected);
  const altered = new Set(table.objects.map(({ product }) => product));
  const products =
    model && geometry
      ? model.index.products
          .filter((product) => !altered.has(product.id))
          .map((product) => ({
            name: model.index.nameOf(product),
            type: geometry.get(product.id)?.hasBody ? 'MESH' : 'EMPTY',
            ifcClass: product.ifcClass,
            product,
            selected: selected.has(product.id),
            summary: () => summarise(model.index, geometry, product),
          }))
      : [];
  const own = table.objects.map(({ name, type, dimensions, ...object }): Listed => {
    const product = object.product === null ? undefined : model?.index.objects.get(object.product);
    const ifcClass = product?.ifcClass ?? /^(Ifc\w+)\//.exec(name)?.[1] ?? null;
    const location = object.location.map((value, axis) => value + (origin[axis] ?? 0));
    const summary = (): ObjectSummary => ({
      name,
      type,
      location,
      dimensions,
      ifc_class: ifcClass,
      global_id: product?.globalId ?? null,
    });
    return { name, type, ifcClass, product, selected: object.selected, summary };
  });
  return { index: model?.index, table, origin, objects: [...products, ...own] };
}
