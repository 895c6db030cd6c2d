import { beforeAll, describe, expect, test } from 'vitest';
import { near, productIn, useMesher } from './packs.js';
import { runKernel } from './run-kernel.js';
import {
  at,
  box,
  circle,
  direction,
  ELBOW_AXIS,
  elbow,
  extruded,
  mapped,
  placed,
  point,
  polyline,
  rectangle,
  TinyIfc,
} from './tiny-ifc.js';

const ORIGIN = at(0, 0, 0);
const UP = direction(0, 0, 1);
const POINTS = '<IFCCARTESIANPOINTLIST3D(((9.,9.,9.),(1.,0.,0.),(0.,2.,0.),(0.,0.,3.)),$)>';
const ROUNDED = '<IFCROUNDEDRECTANGLEPROFILEDEF(.AREA.,$,$,2.,2.,0.5)>';
const ROUNDED_AREA = 4 - (1 - Math.PI / 4);
const ROUNDED_RIM = 4 + Math.PI;
const outline = (curve: string) => `<IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,${curve})>`;
const SQUARE = polyline([0, 0], [1, 0], [1, 1], [0, 1], [0, 0]);
const boxed = (...bounds: number[]) => ({ bounds: near(bounds, 2) });
const covering = (area: number) => ({ area: expect.closeTo(area, 1) });

/** Items, or a function that writes a product, with what the right mesh of it measures. */
const ROUTED: Record<string, [string | ((ifc: TinyIfc) => number), object]> = {
  'a tapered revolution': [
    `<IFCREVOLVEDAREASOLIDTAPERED(${rectangle(0.2, 0.4)},${ORIGIN},${ELBOW_AXIS},1.570796,${rectangle(0.2, 0.4)})>`,
    boxed(-0.1, -0.2, 0, 1, 0.2, 1.1),
  ],
  'a revolution of a whole turn': [elbow(2 * Math.PI), boxed(-0.1, -0.2, -1.1, 2.1, 0.2, 1.1)],
  'a sweep with a fixed reference': [
    `<IFCFIXEDREFERENCESWEPTAREASOLID(${rectangle(0.2, 0.6)},${ORIGIN},${polyline([0, 0, 0], [2, 0, 0], [2, 3, 0])},$,$,${UP})>`,
    covering(8.24),
  ],
  'a pyramid': [`<IFCCSGSOLID(<IFCRECTANGULARPYRAMID(${ORIGIN},1.,2.,3.)>)>`, boxed(0, 0, 0, 1, 2, 3)],
  'a boxed half space': [
    `<IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,${box(2, 2, 2)},<IFCBOXEDHALFSPACE(<IFCPLANE(${at(0, 0, 0.5)})>,.F.,<IFCBOUNDINGBOX(${point(-2, -2, -2)},5.,5.,5.)>)>)>`,
    boxed(-1, -1, 0, 1, 1, 0.5),
  ],
  'a bounded plane beside a sound item': [
    `${box(1, 1, 1)},<IFCCURVEBOUNDEDPLANE(<IFCPLANE(${at(0, 0, 5)})>,${SQUARE},())>`,
    covering(7),
  ],
  'triangles with a point index': [
    `<IFCTRIANGULATEDFACESET(${POINTS},$,$,((1,2,3)),(2,3,4))>`,
    boxed(0, 0, 0, 1, 2, 3),
  ],
  'polygons with a point index': [
    `<IFCPOLYGONALFACESET(${POINTS},$,(<IFCINDEXEDPOLYGONALFACE((1,2,3))>),(2,3,4))>`,
    boxed(0, 0, 0, 1, 2, 3),
  ],
  'a rounded rectangle': [extruded(ROUNDED, 1), covering(2 * ROUNDED_AREA + ROUNDED_RIM)],
  'a Z profile': [extruded('<IFCZSHAPEPROFILEDEF(.AREA.,$,$,2.,1.,0.002,0.2,$,$)>', 1), boxed(-1, -1, 0, 1, 1, 1)],
  'an asymmetric I profile': [
    extruded('<IFCASYMMETRICISHAPEPROFILEDEF(.AREA.,$,$,1.,2.,0.1,0.2,$,0.5,0.1,$,$,$,$,$)>', 1),
    boxed(-0.5, -1, 0, 0.5, 1, 1),
  ],
  'a mirrored profile': [
    extruded(`<IFCMIRROREDPROFILEDEF(.AREA.,$,${outline(SQUARE)},*,$)>`, 1),
    boxed(-1, 0, 0, 0, 1, 1),
  ],
  'a profile drawn with a spline': [
    extruded(
      outline(
        `<IFCBSPLINECURVEWITHKNOTS(2,(${[point(0, 0), point(2, 0), point(2, 2), point(0, 2), point(0, 0)]}),.UNSPECIFIED.,.T.,.F.,(3,1,1,3),(0.,1.,2.,3.),.UNSPECIFIED.)>`,
      ),
      1,
    ),
    boxed(0, 0, 0, 2, 2, 1),
  ],
  'a large circle in a map': [(ifc) => ifc.element(mapped(ifc.map(extruded(circle(1), 1)))), covering(4 * Math.PI)],
  'an element cut by an opening of a routed kind': [
    (ifc) => {
      const host = ifc.element(box(4, 4, 1));
      ifc.opening(host, extruded(ROUNDED, 3, at(0, 0, -1)));
      return host;
    },
    covering(48 - 2 * ROUNDED_AREA + ROUNDED_RIM),
  ],
  'a placement whose only axis is along X': [
    (ifc) => ifc.element(box(2, 2, 3), placed(0, 0, 0, `${direction(1, 0, 0)},$`)),
    boxed(0, -1, -1, 3, 1, 1),
  ],
  'a map that is turned by one axis alone': [
    (ifc) => {
      const operator = `<IFCCARTESIANTRANSFORMATIONOPERATOR3D(${direction(4, 3, 0)},$,${point(0, 0, 0)},$,$)>`;
      return ifc.element(`<IFCMAPPEDITEM(${ifc.map(box(10, 10, 1))},${operator})>`);
    },
    boxed(-7, -7, 0, 7, 7, 1),
  ],
  'a placement some way along a curve': [
    (ifc) => {
      const location = `<IFCPOINTBYDISTANCEEXPRESSION(IFCLENGTHMEASURE(5.),$,$,$,${polyline([0, 0, 0], [9, 0, 0])})>`;
      return ifc.element(box(2, 2, 1), `<IFCLINEARPLACEMENT($,<IFCAXIS2PLACEMENTLINEAR(${location},$,$)>,$)>`);
    },
    boxed(4, -1, 0, 6, 1, 1),
  ],
  'a slab with a corner far from the others': [
    extruded(outline(polyline([0, 0], [20, 20], [24, 20], [24, 24], [20, 24], [0, 0])), 1),
    boxed(0, 0, 0, 24, 24, 1),
  ],
};

const { mesher, mesh, save } = useMesher();

describe('what web-ifc gets wrong goes to the kernel', () => {
  const models = Object.entries(ROUTED).map(([name, [write, expected]], row) => {
    const ifc = new TinyIfc();
    const sound = ifc.element(extruded(circle(0.2), 1));
    return { name, ifc, sound, id: typeof write === 'string' ? ifc.element(write) : write(ifc), expected, row };
  });
  let built: Awaited<ReturnType<typeof runKernel>>;
  beforeAll(async () => {
    built = await runKernel(models.map(({ ifc }) => save(ifc)));
  });

  test.for(models)('$name', async ({ ifc, sound, id, expected, row }) => {
    const { pack, forKernel } = await mesh(ifc);
    expect(forKernel).toContain(id);
    expect(forKernel).not.toContain(sound);
    expect(productIn(pack, id).shapes).toEqual([]);
    expect(productIn(await mesher.pack(built[row]), id)).toMatchObject(expected);
  });
});

test('a cone stays with web-ifc, though its tip stands alone', async () => {
  const ifc = new TinyIfc();
  const id = ifc.element(`<IFCCSGSOLID(<IFCRIGHTCIRCULARCONE(${ORIGIN},5.,0.3)>)>`);
  expect(productIn((await mesh(ifc)).pack, id)).toMatchObject({ bounds: near([-0.3, -0.3, 0, 0.3, 0.3, 5], 1) });
});

test('a tapered extrusion stays with web-ifc, since the kernel doubles its ends', async () => {
  const ifc = new TinyIfc();
  const id = ifc.element(`<IFCEXTRUDEDAREASOLIDTAPERED(${rectangle(2, 2)},${ORIGIN},${UP},4.,${rectangle(8, 8)})>`);
  expect(productIn((await mesh(ifc)).pack, id)).toMatchObject(covering(168));
});

test('a body that neither can build is reported, and one that is cut away whole is not', async () => {
  const ifc = new TinyIfc();
  const open = `<IFCARBITRARYOPENPROFILEDEF(.CURVE.,$,${polyline([0, 0], [1, 0], [1, 2])})>`;
  const endless = ifc.element(`<IFCSURFACEOFLINEAREXTRUSION(${open},${ORIGIN},${UP},2.)>`);
  const broken = ifc.element(extruded('$', 1));
  const cutAway = ifc.element(box(1, 1, 1));
  ifc.opening(cutAway, box(3, 3, 3, at(0, 0, -1)));

  expect((await mesh(ifc)).forKernel.toSorted()).toEqual([endless, broken, cutAway].toSorted());
  const [built] = await runKernel([save(ifc)]);
  expect(built.failed).toEqual([endless, broken]);
});

test('the kernel builds a map once for many products, and only their bodies', async () => {
  const ifc = new TinyIfc();
  const map = ifc.map(box(2, 2, 1));
  const ids = Array.from({ length: 20 }, (_, x) => ifc.element(mapped(map), placed(x, 0, 0)));
  const cleared = ifc.product(`${ifc.representation(mapped(map))},${ifc.representation(box(9, 9, 9), 'Clearance')}`);
  const [built] = await runKernel([save(ifc)]);
  const pack = await mesher.pack(built);

  expect(built.shapeVertexStart.length - 1).toBeLessThanOrEqual(2);
  expect(productIn(pack, ids[19])).toMatchObject(boxed(18, -1, 0, 20, 1, 1));
  expect(productIn(pack, cleared)).toMatchObject(boxed(-1, -1, 0, 1, 1, 1));
});
