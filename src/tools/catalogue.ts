import type { Method } from '../blender/method.js';
import type { Services } from '../services.js';
import type { View } from '../sessions/view.js';

/** Something that is the same in every Blender of one runtime. It is read once, from one that has run no code. */
export function catalogue<Reply, Catalogue>(
  handler: Method<Reply>,
  build: (reply: Reply) => Catalogue,
): (view: View, services: Services) => Promise<Catalogue> {
  const known = new WeakMap<Services, Catalogue>();
  return async (view, services) => {
    if (!known.has(services)) known.set(services, build(await (await view.cleanBlender()).blender.call(handler)));
    return known.get(services) as Catalogue;
  };
}
