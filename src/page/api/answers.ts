// The parts of the public API's answers that the page reads. /openapi.json has the whole of each.

export interface Identity {
  name: string;
  scopes: string[];
}

export interface SessionFacts {
  id: string;
  file: string | null;
  read_only: boolean;
  created_at: string;
}

export interface Page {
  total: number;
  truncated: boolean;
}

/** An element of the model, or one of Blender's own objects, which has no class or GlobalId. */
export interface Thing {
  name: string;
  ifc_class: string | null;
  global_id: string | null;
}

export interface SpatialNode {
  name: string | null;
  ifc_class: string;
  global_id: string | null;
  elevation?: number | null;
  element_total?: number;
  children?: SpatialNode[];
}

export type Sets = Record<string, Record<string, unknown>>;

export interface Lookup {
  object?: Thing;
  property_sets?: Sets;
  quantity_sets?: Sets;
}

export interface Revision {
  revision: number;
  tool: string;
  key: string | null;
  time: string;
  parent: number | null;
}

export interface Legend {
  key: string;
  entries: { label: string; color: number[]; count: number }[];
}

export interface KeptPicture {
  n: number;
  label: string | null;
  time: string;
}

export interface ToolAnswers {
  get_ifc_project_info: {
    project_name: string | null;
    schema_identifier: string;
    file: string | null;
    product_count: number;
    entity_counts: Record<string, number>;
    units: Record<string, string>;
    warnings: string[];
  };
  get_spatial_structure: { tree: SpatialNode };
  list_elements: Page & { elements: (Thing & { type: string; dimensions: number[] })[] };
  get_psets: { results: Lookup[] };
  get_viewport_screenshot: { legend?: Legend; note?: string };
  pick: { object: Thing | null };
  list_revisions: Page & {
    revisions: Revision[];
    checkpoints: { checkpoint: string; label: string | null; revision: number }[];
  };
  undo: { restored: number };
  restore: { restored: number };
  save_ifc_file: { output_path: string };
}
