import type { Thing } from '../api/answers.js';

const numbers = new Intl.NumberFormat('en');
const times = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function formatNumber(value: number): string {
  return numbers.format(value);
}

/** With its date, unless that is today. */
export function formatTime(iso: string): string {
  const time = new Date(iso);
  return (time.toDateString() === new Date().toDateString() ? times : dates).format(time);
}

/** The API names an element `IfcClass/Name`. */
export function ownName({ name, ifc_class }: Thing): string {
  return name.startsWith(`${ifc_class}/`) ? name.slice(name.indexOf('/') + 1) : name;
}

/** `edit_elements` as "Edit elements". */
export function inWords(identifier: string): string {
  return identifier.charAt(0).toUpperCase() + identifier.slice(1).replaceAll('_', ' ');
}
