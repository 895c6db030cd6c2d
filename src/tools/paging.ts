import { type TInteger, Type } from '@sinclair/typebox';
import { Defaulted } from '../schema.js';

export interface PageRequest {
  limit: number;
  offset: number;
}

export function Paging(usual = 200, most = 1000): { limit: TInteger; offset: TInteger } {
  return {
    limit: Defaulted(Type.Integer({ minimum: 1, maximum: most, description: 'The most to return.' }), usual),
    offset: Defaulted(Type.Integer({ minimum: 0, description: 'How many to skip.' }), 0),
  };
}

export const PageFacts = {
  total: Type.Integer({ description: 'All matches, not only this page.' }),
  truncated: Type.Boolean({ description: 'Whether more follow this page.' }),
  offset: Type.Integer(),
  limit: Type.Integer(),
};

export function pageOf<Item>(
  all: readonly Item[],
  { limit, offset }: PageRequest,
): [Item[], PageRequest & { total: number; truncated: boolean }] {
  return [
    all.slice(offset, offset + limit),
    { total: all.length, truncated: offset + limit < all.length, offset, limit },
  ];
}
