import { useMemo, useState } from 'preact/hooks';
import type { Lookup, SpatialNode, Thing, ToolAnswers } from '../api/answers.js';
import { useSession } from '../hooks/contexts.js';
import { type Asked, useAnswer } from '../hooks/use-answer.js';

export interface Storey {
  id: string;
  name: string;
  elevation: number;
}

/** What the user is looking at, which all the panels share. It is checked against each revision of the model. */
export interface Focus {
  structure: Asked<ToolAnswers['get_spatial_structure']>;
  hasModel: boolean;
  storeys: Storey[];
  storey: Storey | undefined;
  setStorey(id: string | undefined): void;
  /** As it was when it was chosen. */
  selected: Thing | undefined;
  lookup: Asked<ToolAnswers['get_psets']>;
  /** The selected element as it is now, if the model has it. */
  found: Lookup | undefined;
  /** What is chosen from a list may be behind other things, so those are faded, unless their colours say something. */
  select(thing: Thing | undefined, from?: 'list'): void;
  ghost: boolean;
  setGhost(ghost: boolean): void;
  colorBy: string;
  setColorBy(key: string): void;
  /** False while the storey or the element may be one that the model no longer has. */
  settled: boolean;
}

export function useFocus(): Focus {
  const { calls, version } = useSession();
  const [storeyId, setStorey] = useState<string>();
  const [selected, setSelected] = useState<Thing>();
  const [ghost, setGhost] = useState(false);
  const [colorBy, setColorBy] = useState('');

  const structure = useAnswer(calls.tool('get_spatial_structure'), version);
  const tree = structure.answer?.tree;
  const storeys = useMemo(() => (tree ? storeysUnder(tree) : []), [tree]);

  // The GlobalId outlives a renaming, and the name tells apart elements that share a GlobalId.
  const targets = selected && {
    global_ids: selected.global_id ? [selected.global_id] : undefined,
    names: [selected.name],
  };
  const lookup = useAnswer(targets && calls.tool('get_psets', targets), version);

  return {
    structure,
    hasModel: structure.failure?.code !== 'no_model',
    storeys,
    storey: storeys.find(({ id }) => id === storeyId),
    setStorey(id) {
      setStorey(id);
      setGhost(false);
    },
    selected,
    lookup,
    found: selected && lookup.answer?.results.find(({ object }) => object?.global_id === selected.global_id),
    select(thing, from) {
      setSelected(thing);
      setGhost(from === 'list' && !colorBy);
    },
    ghost,
    setGhost,
    colorBy,
    setColorBy(key) {
      setColorBy(key);
      setGhost(false);
    },
    settled: !structure.loading && !lookup.loading,
  };
}

export function storeyOf({ ifc_class, global_id, name, elevation }: SpatialNode): Storey | undefined {
  return ifc_class === 'IfcBuildingStorey' && global_id
    ? { id: global_id, name: name || 'Unnamed storey', elevation: elevation ?? 0 }
    : undefined;
}

function storeysUnder(node: SpatialNode): Storey[] {
  return [storeyOf(node) ?? [], ...(node.children ?? []).map(storeysUnder)].flat();
}
