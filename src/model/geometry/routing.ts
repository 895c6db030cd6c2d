import { IFCLOCALPLACEMENT } from 'web-ifc';
import type { Body } from './bodies.js';
import type { Entity, StepReader } from './step-reader.js';

/** Knows the kinds of placement and representation that web-ifc gets wrong. */
export class Routing {
  private readonly local = new Map<number, boolean>();

  constructor(private readonly reader: StepReader) {}

  needsKernel(product: Entity, _body: Body | undefined): boolean {
    return !this.isLocal(product.reference(5));
  }

  private isLocal(id: number | undefined): boolean {
    if (id === undefined) return true;
    if (!this.local.has(id)) {
      this.local.set(id, false);
      const placement = this.reader.get(id);
      this.local.set(id, placement?.type === IFCLOCALPLACEMENT && this.isLocal(placement.reference(0)));
    }
    return this.local.get(id) === true;
  }
}
