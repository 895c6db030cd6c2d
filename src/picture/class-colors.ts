import { crc32 } from 'node:zlib';
import { convertRgbToOklab, parseHex } from 'culori/fn';

export type Rgb = [number, number, number];

export const UNCLASSIFIED = '(unclassified)';

const CHOSEN: Record<string, string> = {
  IfcWall: '#e6c98a',
  IfcWallStandardCase: '#e8975a',
  IfcSlab: '#8fa3b8',
  IfcRoof: '#b5443c',
  IfcWindow: '#4fc3f7',
  IfcDoor: '#3f9b4f',
  IfcColumn: '#7b52c9',
  IfcBeam: '#2456c8',
  IfcStair: '#e85fb0',
  IfcSite: '#b5dc7a',
  [UNCLASSIFIED]: '#6e6e6e',
};

/** The commonest first, since each takes the colour that is furthest from all before it. */
const FURTHER = `
  Member Plate Railing Covering BuildingElementProxy FurnishingElement StairFlight Footing CurtainWall FlowSegment
  FlowFitting FlowTerminal Space Furniture PipeSegment PipeFitting DuctSegment DuctFitting FlowController Ramp RampFlight
  MechanicalFastener DiscreteAccessory EnergyConversionDevice AirTerminal SanitaryTerminal LightFixture Valve
  FlowMovingDevice SpaceHeater ReinforcingBar BuildingElementPart ElementAssembly Pile Fastener GeographicElement
  DistributionControlElement FlowStorageDevice FlowTreatmentDevice ElectricDistributionPoint CableCarrierSegment
  CableCarrierFitting Outlet SwitchingDevice Pump Fan Damper Boiler Tank UnitaryEquipment DuctSilencer Sensor
  TransportElement SystemFurnitureElement ElectricAppliance ShadingDevice Chimney ReinforcingMesh Rail TrackElement
  Signal Course Pavement EarthworksFill Kerb Sign Bearing DistributionElement OpeningElement
`
  .trim()
  .split(/\s+/)
  .map((name) => `Ifc${name}`);
const CATEGORIES = ['#4a90d9', '#f2a03d', '#4fb06d', '#d9544f', '#9b6fd0', '#f0dc5a', '#4fcfd0', '#f08fc0'];
const SPARE_COLORS = 80;
const STEPS = 12;

let distinct: Rgb[] | undefined;
let palette: { byClass: Map<string, Rgb>; spare: Rgb[] } | undefined;

/** It depends on the class alone, so it is the same in every picture of every model. */
export function classColor(ifcClass: string): Rgb {
  palette ??= buildPalette();
  return palette.byClass.get(ifcClass) ?? (palette.spare[crc32(ifcClass) % SPARE_COLORS] as Rgb);
}

/** Colours for any categories, the easiest to tell apart first. */
export function distinctColors(): Rgb[] {
  distinct ??= [...CATEGORIES.map(fromHex), ...furthestColors(CATEGORIES.map(fromHex), SPARE_COLORS)];
  return distinct;
}

function fromHex(hex: string): Rgb {
  const { r, g, b } = parseHex(hex) as { r: number; g: number; b: number };
  return rounded([r, g, b]);
}

function buildPalette(): NonNullable<typeof palette> {
  const chosen = Object.entries(CHOSEN).map(([name, hex]): [string, Rgb] => [name, fromHex(hex)]);
  const further = furthestColors(
    chosen.map(([, color]) => color),
    FURTHER.length + SPARE_COLORS,
  );
  const byClass = new Map([...chosen, ...FURTHER.map((name, at): [string, Rgb] => [name, further[at] as Rgb])]);
  return { byClass, spare: further.slice(FURTHER.length) };
}

/** Colours that are neither near white, near black nor garish, each as far as it can be from all the earlier ones. */
function furthestColors(taken: Rgb[], count: number): Rgb[] {
  const lab = ([r, g, b]: Rgb): { l: number; a: number; b: number } => convertRgbToOklab({ r, g, b });
  const candidates = Array.from({ length: STEPS ** 3 }, (_, at) => {
    const rgb = rounded([0, 1, 2].map((channel) => (Math.floor(at / STEPS ** channel) % STEPS) / (STEPS - 1)) as Rgb);
    return { rgb, ...lab(rgb), clearance: Infinity };
  }).filter(({ l, a, b }) => l > 0.45 && l < 0.88 && Math.hypot(a, b) < 0.19);
  const take = (color: Rgb): Rgb => {
    const { l, a, b } = lab(color);
    // Shading changes lightness, so a difference in hue counts for more.
    for (const other of candidates) {
      other.clearance = Math.min(other.clearance, 0.4 * (other.l - l) ** 2 + (other.a - a) ** 2 + (other.b - b) ** 2);
    }
    return color;
  };
  taken.forEach(take);
  return Array.from({ length: count }, () =>
    take(candidates.reduce((a, b) => (b.clearance > a.clearance ? b : a)).rgb),
  );
}

function rounded(color: Rgb): Rgb {
  return color.map((channel) => Math.round(channel * 1000) / 1000) as Rgb;
}
