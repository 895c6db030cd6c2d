import { describe, expect, it } from 'vitest';
import { ifcApiVerdict } from '../../src/policy/ifc-api.js';

describe('the allow-list of ifcopenshell.api', () => {
  it.each(['aggregate.assign_object', 'pset.add_pset', 'geometry.edit_object_placement', 'unit.unassign_unit'])(
    'allows %s',
    (name) => expect(ifcApiVerdict(name, {})).toEqual({ allowed: true }),
  );

  it.each([
    ['alignment.create_from_csv', 'ifc_api_touches_files'],
    ['cost.edit_cost_value_formula', 'ifc_api_evaluates_text'],
    ['project.append_asset', 'ifc_api_other_model'],
    ['alignment.create', 'ifc_api_not_recorded'],
    ['style.add_surface_textures', 'ifc_api_needs_python'],
  ])('refuses %s and says why', (name, rule) => {
    expect(ifcApiVerdict(name, {})).toEqual({ allowed: false, rule, reason: expect.stringContaining(name) });
  });

  it.each([
    '',
    'pset',
    'pset.',
    'alignment.',
    'PSET.add_pset',
    'pset.add_pset ',
    'owner.settings',
    'run',
    'constructor',
  ])('refuses the unlisted name "%s"', (name) =>
    expect(ifcApiVerdict(name, {})).toMatchObject({ allowed: false, rule: 'ifc_api_not_listed' }),
  );

  it('allows cost quantities by property name, but not by formula', () => {
    const name = 'cost.assign_cost_item_quantity';
    expect(ifcApiVerdict(name, { prop_name: 'NetVolume', formula: '' })).toEqual({ allowed: true });
    expect(ifcApiVerdict(name, { formula: 'Length * 2' })).toMatchObject({ rule: 'ifc_api_evaluates_text' });
  });

  it.each(['this', 'thisown', '_swig_destroy'])('refuses the attribute name %s at any depth', (key) => {
    const verdict = ifcApiVerdict('attribute.edit_attributes', { attributes: { Name: [{ [key]: 1 }] } });
    expect(verdict).toMatchObject({ allowed: false, rule: 'ifc_api_wrapper_key' });
  });

  it('leaves property names and text values alone', () => {
    expect(ifcApiVerdict('pset.edit_pset', { properties: { _Cost: 3 } })).toEqual({ allowed: true });
    expect(ifcApiVerdict('attribute.edit_attributes', { attributes: { Name: 'this' } })).toEqual({ allowed: true });
  });
});
