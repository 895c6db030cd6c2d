import { Problem } from '../../problem.js';
import type { ShotInput } from './schemas.js';

type Given = Partial<ShotInput>;

/** What a render cannot show. */
const DRAWN_ONLY = [
  'cut_height',
  'section_axis',
  'clip_box',
  'highlight',
  'ghost',
  'color_by',
  'draw_legend',
  'marks',
] as const;

export function isRendered({ shading }: Given): boolean {
  return shading === 'material' || shading === 'rendered';
}

/** Options that cannot all be honoured are refused, so that none is dropped in silence. */
export function refuseConflicts(input: Given): void {
  const given = (name: keyof Given): boolean => input[name] !== undefined && input[name] !== false;
  const isPlan = input.view === 'plan' || input.views?.includes('plan');
  const drawnOnly = DRAWN_ONLY.find(given) ?? (isPlan ? 'a plan' : undefined);
  const [min, max] = [input.clip_box?.slice(0, 3), input.clip_box?.slice(3)];
  const rules: [broken: unknown, detail: string, hint: string][] = [
    [
      [given('view'), given('views'), given('azimuth') || given('elevation')].filter(Boolean).length > 1,
      'A view, views and an angle cannot be used together.',
      'Give one of view, views, or azimuth and elevation.',
    ],
    [
      given('views') && (input.include_objects || input.marks),
      'A contact sheet cannot list or mark objects.',
      'Take that view on its own.',
    ],
    [given('section_at') && !given('section_axis'), 'section_at does not say across which axis.', 'Add section_axis.'],
    [
      min?.some((side, axis) => side >= (max?.[axis] ?? 0)),
      'The clip_box is empty.',
      'Give xmin, ymin, zmin, then the larger xmax, ymax, zmax.',
    ],
    [
      input.ghost && !given('highlight') && !given('isolate'),
      'ghost would make everything pale.',
      'Add highlight or isolate.',
    ],
    [
      given('color_by') && input.shading === 'class_colors',
      'color_by and class_colors both set the colours.',
      'Leave out one.',
    ],
    [
      input.draw_legend && !given('color_by') && input.shading !== 'class_colors',
      'There are no colours for a legend.',
      'Add color_by.',
    ],
    [
      isRendered(input) && drawnOnly,
      `The shading ${input.shading} cannot show ${drawnOnly}.`,
      'Use the shading solid.',
    ],
  ];
  const [, detail, hint] = rules.find(([broken]) => broken) ?? [];
  if (detail && hint) throw new Problem('invalid_input', detail, hint);
}
