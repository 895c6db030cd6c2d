import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, it } from 'vitest';
import { CallIfcApiInput, EditSpec, TransformSpec } from '../../src/authoring/edit-schemas.js';
import { sampleBuilding } from '../../src/authoring/sample-building.js';
import { CreateElementsInput, ElementSpec, ProjectSpec } from '../../src/authoring/schemas.js';

const ajv = new Ajv2020({ strict: true });

describe('the sample building', () => {
  it('is valid input to new_project and create_elements', () => {
    const { project, elements } = sampleBuilding({ schema: 'IFC2X3', length_unit: 'foot' });
    expect(ajv.validate(ProjectSpec, project), ajv.errorsText()).toBe(true);
    expect(ajv.validate(CreateElementsInput, { elements }), ajv.errorsText()).toBe(true);
    expect(project).toMatchObject({ schema: 'IFC2X3', storeys: [{ name: 'Ground Floor' }, { name: 'First Floor' }] });
  });

  it('stands on its site, wherever that is', () => {
    const points = (origin: number[]) =>
      sampleBuilding({ origin }).elements.flatMap((each) =>
        [each.start, each.end, each.position, ...(each.outline ?? [])].filter((point) => point !== undefined),
      );
    const moved = points([0, 0, 0]).map(([x = 0, y = 0]) => [x + 500_000, y + 6_000_000]);
    expect(moved.length).toBeGreaterThan(0);
    expect(points([500_000, 6_000_000, 120])).toEqual(moved);
  });
});

describe('the inputs of the authoring tools', () => {
  it.each([
    ['an unknown kind', ElementSpec, { kind: 'stair' }],
    ['a misspelt field', ElementSpec, { kind: 'wall', hieght: 3 }],
    ['a wall of no height', ElementSpec, { kind: 'wall', height: 0 }],
    ['a colour by name', ElementSpec, { kind: 'wall', color: 'red' }],
    ['an outline of two corners', ElementSpec, { kind: 'slab', outline: Array(2).fill([0, 0]) }],
    ['a property outside a set', EditSpec, { properties: { FireRating: 'EI 30' } }],
    ['a set with no name', EditSpec, { properties: { '': { A: 1 } } }],
    ['an unknown edit', EditSpec, { colour: '#ffffff' }],
    ['a translation without z', TransformSpec, { translate: [1, 2] }],
    ['a call without a name', CallIfcApiInput, { arguments: {} }],
  ])('reject %s', (_, schema, input) => {
    expect(ajv.validate(schema, input)).toBe(false);
  });

  it('take every kind of property value', () => {
    const properties = { Mine: { Text: 'a', Number: 2.5, Flag: false, Empty: null, List: ['a', 'b'] } };
    expect(ajv.validate(EditSpec, { properties, remove_properties: { Old: [] } }), ajv.errorsText()).toBe(true);
  });
});
