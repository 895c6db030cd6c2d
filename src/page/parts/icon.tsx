import type { VNode } from 'preact';

const PATHS = {
  chevron: 'M6 4l4 4-4 4',
  back: 'M10 4L6 8l4 4',
  close: 'M4 4l8 8M12 4l-8 8',
  code: 'M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5',
  download: 'M8 2v8M4.5 6.8L8 10.3l3.5-3.5M2.5 13.5h11',
  upload: 'M8 10.5v-8M4.5 5.7L8 2.2l3.5 3.5M2.5 13.5h11',
  undo: 'M5.5 2.5l-3 3 3 3M2.5 5.5h7a3.75 3.75 0 010 7.5H6',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  drop: 'M8 2c2.5 3 4 5 4 7.5a4 4 0 01-8 0C4 7 5.5 5 8 2z',
};
export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  /** It keeps the focus, which a disabled button would lose. */
  unavailable?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, unavailable, onClick }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="quiet square"
      aria-label={label}
      title={label}
      aria-disabled={unavailable}
      onClick={unavailable ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
