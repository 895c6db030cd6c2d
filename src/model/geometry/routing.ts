import * as Ifc from 'web-ifc';
import type { Body, Item } from './bodies.js';
import { unitInSi } from './project-unit.js';
import type { Entity, StepReader } from './step-reader.js';

// What is listed here was compared with the kernel, and the rest goes to it. See docs/correctness.md.
const SOUND_ITEMS = new Set([
  Ifc.IFCFACETEDBREP,
  Ifc.IFCFACETEDBREPWITHVOIDS,
  Ifc.IFCADVANCEDBREP,
  Ifc.IFCSHELLBASEDSURFACEMODEL,
  Ifc.IFCFACEBASEDSURFACEMODEL,
  Ifc.IFCHALFSPACESOLID,
  Ifc.IFCPOLYGONALBOUNDEDHALFSPACE,
  Ifc.IFCSWEPTDISKSOLID,
  Ifc.IFCBLOCK,
  Ifc.IFCSPHERE,
  Ifc.IFCRIGHTCIRCULARCYLINDER,
  Ifc.IFCRIGHTCIRCULARCONE,
]);
const SOUND_PROFILES = new Set([
  Ifc.IFCRECTANGLEPROFILEDEF,
  Ifc.IFCRECTANGLEHOLLOWPROFILEDEF,
  Ifc.IFCTRAPEZIUMPROFILEDEF,
  Ifc.IFCISHAPEPROFILEDEF,
  Ifc.IFCLSHAPEPROFILEDEF,
  Ifc.IFCTSHAPEPROFILEDEF,
  Ifc.IFCUSHAPEPROFILEDEF,
  Ifc.IFCCSHAPEPROFILEDEF,
]);
const SOUND_CURVES = new Set([Ifc.IFCPOLYLINE, Ifc.IFCINDEXEDPOLYCURVE, Ifc.IFCTRIMMEDCURVE]);
const COMPOSITE_CURVES = [Ifc.IFCCOMPOSITECURVE, Ifc.IFCCOMPOSITECURVESEGMENT];

/** Classes that are as sound as what they hold, with the positions of the attributes that hold it. */
const HOLDERS = new Map([
  [Ifc.IFCEXTRUDEDAREASOLID, [0]],
  [Ifc.IFCEXTRUDEDAREASOLIDTAPERED, [0, 4]],
  [Ifc.IFCREVOLVEDAREASOLID, [0]],
  [Ifc.IFCSURFACECURVESWEPTAREASOLID, [0]],
  [Ifc.IFCARBITRARYCLOSEDPROFILEDEF, [2]],
  [Ifc.IFCARBITRARYPROFILEDEFWITHVOIDS, [2, 3]],
  [Ifc.IFCDERIVEDPROFILEDEF, [2]],
  [Ifc.IFCCOMPOSITEPROFILEDEF, [2]],
  [Ifc.IFCCOMPOSITECURVE, [0]],
  [Ifc.IFCCOMPOSITECURVESEGMENT, [2]],
  [Ifc.IFCLOCALPLACEMENT, [0]],
  [Ifc.IFCLINEARPLACEMENT, [1]],
]);
/** Whole circles and ellipses, with the positions of their radii. */
const RADII = new Map([
  [Ifc.IFCCIRCLEPROFILEDEF, [3]],
  [Ifc.IFCCIRCLEHOLLOWPROFILEDEF, [3]],
  [Ifc.IFCELLIPSEPROFILEDEF, [3, 4]],
  [Ifc.IFCCIRCLE, [1]],
  [Ifc.IFCELLIPSE, [1, 2]],
]);
/** In metres. The twelve sides of a larger circle lie more than 1 cm + 0.5% of its width inside it. */
const LARGEST_RADIUS = 0.4;
/** In radians. A revolution has twelve steps however far it goes, which is too few for much over half a turn. */
const WIDEST_TURN = 3.2;
/** Face sets, with the position of the `PnIndex` that web-ifc ignores. */
const POINT_INDEXES = new Map([
  [Ifc.IFCPOLYGONALFACESET, 3],
  [Ifc.IFCTRIANGULATEDFACESET, 4],
  [Ifc.IFCTRIANGULATEDIRREGULARNETWORK, 4],
]);

/** Knows which kinds of placement and representation web-ifc gets right. */
export class Routing {
  private readonly verdicts = new Map<number, boolean>();
  private readonly radiansPerUnit: number;
  private readonly sound = new Set([...SOUND_ITEMS, ...SOUND_PROFILES, ...SOUND_CURVES]);

  constructor(
    private readonly reader: StepReader,
    private readonly metresPerUnit: number,
  ) {
    this.radiansPerUnit = unitInSi(reader, 'PLANEANGLEUNIT');
    // Composite curves are many, and only a spline can spoil one.
    if (reader.idsOfType(Ifc.IFCBSPLINECURVE).length === 0) for (const type of COMPOSITE_CURVES) this.sound.add(type);
  }

  /** A placement on a grid is not, nor one along an alignment that could not be restated. */
  isSoundPlacement(product: Entity): boolean {
    return product.references(5).every((id) => this.isSound(id));
  }

  isSoundBody(body: Body): boolean {
    return body.items.every(({ id, type }) => this.isSound(id, type));
  }

  private isSound(id: number, type?: number): boolean {
    let verdict = this.verdicts.get(id);
    if (verdict === undefined) {
      // An entity that holds itself is met again here.
      this.verdicts.set(id, false);
      verdict = this.judge({ id, type: type ?? this.reader.typeOf(id) });
      this.verdicts.set(id, verdict);
    }
    return verdict;
  }

  private judge({ id, type }: Item): boolean {
    if (this.sound.has(type)) return true;
    const entity = this.reader.get(id);
    if (!entity) return false;
    const radii = RADII.get(type);
    if (radii) return radii.every((position) => entity.number(position) * this.metresPerUnit <= LARGEST_RADIUS);
    const pointIndex = POINT_INDEXES.get(type);
    if (pointIndex) return !entity.attributes[pointIndex];
    if (type === Ifc.IFCREVOLVEDAREASOLID && entity.number(3) * this.radiansPerUnit > WIDEST_TURN) return false;
    const held = HOLDERS.get(type)?.flatMap((position) => entity.references(position));
    return held?.every((member) => this.isSound(member)) ?? false;
  }
}
