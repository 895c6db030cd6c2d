/** Writes small IFC files as text. `<IFCFOO(…)>` in a line is an entity of its own, and becomes a reference to it. */
export class TinyIfc {
  private readonly lines: string[] = [];
  readonly context: string;

  constructor(
    units = `${METRE},${RADIAN}`,
    private readonly schema = 'IFC4X3_ADD2',
  ) {
    this.context = this.add(`IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,${at(0, 0, 0)},$)`);
    this.add(`IFCPROJECT(${this.guid()},$,'Tiny',$,$,$,$,(${this.context}),<IFCUNITASSIGNMENT((${units}))>)`);
  }

  add(line: string): string {
    let flat = line;
    while (flat.includes('<')) flat = flat.replace(/<([^<>]*)>/, (_, inner) => this.add(inner));
    return `#${this.lines.push(`#${this.lines.length + 1}=${flat};`)}`;
  }

  guid(): string {
    return `'${String(this.lines.length).padStart(22, '0')}'`;
  }

  representation(items: string, identifier = 'Body'): string {
    return this.add(`IFCSHAPEREPRESENTATION(${this.context},'${identifier}','SolidModel',(${items}))`);
  }

  /** Returns the STEP id. The class must have nine attributes, as most elements do. */
  product(representations: string, placement = placed(0, 0, 0), type = 'IFCBUILDINGELEMENTPROXY'): number {
    const shape = representations && this.add(`IFCPRODUCTDEFINITIONSHAPE($,$,(${representations}))`);
    return Number(this.add(`${type}(${this.guid()},$,$,$,$,${placement},${shape || '$'},$,$)`).slice(1));
  }

  element(items: string, placement?: string, type?: string): number {
    return this.product(this.representation(items), placement, type);
  }

  opening(host: number, items: string, placement?: string): number {
    const opening = this.element(items, placement, 'IFCOPENINGELEMENT');
    this.add(`IFCRELVOIDSELEMENT(${this.guid()},$,$,$,#${host},#${opening})`);
    return opening;
  }

  map(items: string, origin = at(0, 0, 0)): string {
    return this.add(`IFCREPRESENTATIONMAP(${origin},${this.representation(items)})`);
  }

  toString(): string {
    return [
      'ISO-10303-21;',
      'HEADER;',
      "FILE_DESCRIPTION((''),'2;1');",
      "FILE_NAME('','',(''),(''),'','','');",
      `FILE_SCHEMA(('${this.schema}'));`,
      'ENDSEC;',
      'DATA;',
      ...this.lines,
      'ENDSEC;',
      'END-ISO-10303-21;',
    ].join('\n');
  }
}

export const METRE = '<IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)>';
export const MILLIMETRE = '<IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.)>';
export const RADIAN = '<IFCSIUNIT(*,.PLANEANGLEUNIT.,$,.RADIAN.)>';

export function convertedUnit(type: string, name: string, factor: string, base: string): string {
  const dimensions = '<IFCDIMENSIONALEXPONENTS(0,0,0,0,0,0,0)>';
  return `<IFCCONVERSIONBASEDUNIT(${dimensions},.${type}.,'${name}',<IFCMEASUREWITHUNIT(${factor},${base})>)>`;
}

const reals = (values: number[]) => values.map((value) => value.toFixed(6)).join();
export const point = (...values: number[]) => `<IFCCARTESIANPOINT((${reals(values)}))>`;
export const direction = (...values: number[]) => `<IFCDIRECTION((${reals(values)}))>`;
export const polyline = (...points: number[][]) => `<IFCPOLYLINE((${points.map((values) => point(...values))}))>`;
export const at = (x: number, y: number, z: number, axes = '$,$') => `<IFCAXIS2PLACEMENT3D(${point(x, y, z)},${axes})>`;
export const placed = (x: number, y: number, z: number, axes?: string, parent = '$') =>
  `<IFCLOCALPLACEMENT(${parent},${at(x, y, z, axes)})>`;
export const rectangle = (x: number, y: number) => `<IFCRECTANGLEPROFILEDEF(.AREA.,$,$,${reals([x, y])})>`;
export const circle = (radius: number) => `<IFCCIRCLEPROFILEDEF(.AREA.,$,$,${reals([radius])})>`;
export const extruded = (profile: string, depth: number, position = at(0, 0, 0)) =>
  `<IFCEXTRUDEDAREASOLID(${profile},${position},${direction(0, 0, 1)},${reals([depth])})>`;
/** Centred on its position in X and Y, and rising from it. */
export const box = (x: number, y: number, z: number, position?: string) => extruded(rectangle(x, y), z, position);
export const mapped = (map: string, scale = 1) =>
  `<IFCMAPPEDITEM(${map},<IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,${point(0, 0, 0)},${reals([scale])},$)>)>`;
/** A 0.2 by 0.4 section at the origin, turned upwards about an axis 1 away along X. */
export const elbow = (angle: number) =>
  `<IFCREVOLVEDAREASOLID(${rectangle(0.2, 0.4)},${at(0, 0, 0)},${ELBOW_AXIS},${reals([angle])})>`;
export const ELBOW_AXIS = `<IFCAXIS1PLACEMENT(${point(1, 0, 0)},${direction(0, 1, 0)})>`;
