// The menus that say what to run, and on what.
import type { DeviceOptions, Shape, Storage } from 'widegrid';
import { byId, element } from './dom.js';
import { formatShape } from './format.js';
import { examples, limitChoices, models, programs, sizes } from './programs.js';
import type { Program } from './programs.js';

const defaultBinding = 128 * 2 ** 20;

export const menu = (id: string): HTMLSelectElement => byId(id, HTMLSelectElement);

export function fillMenus(): void {
  for (const [label, group] of Object.entries({ 'Kernels to edit': examples, Simulations: models })) {
    const options = Object.entries<Program>(group).map(([name, { title }]) => new Option(title, name));
    menu('program').append(element('optgroup', { label }, ...options));
  }
  const within = element('optgroup', { label: 'Within a default binding, as f32' });
  const past = element('optgroup', { label: 'Past it' });
  for (const [rows, columns] of sizes) {
    const option = new Option(formatShape([rows, columns]), String(rows));
    (4 * rows * columns > defaultBinding ? past : within).append(option);
  }
  menu('size').append(within, past);
  menu('size').value = '256';
  menu('colormap').append(new Option('automatic', ''));
}

export function chosenProgram(): Program {
  return programs[menu('program').value] ?? examples.ripples;
}

export function chosenShape(): readonly [number, number] {
  return sizes[menu('size').selectedIndex] ?? [1, 1];
}

/** Shows a file's shape in the place of the chosen size, which comes back without one. */
export function fixSize(shape: Shape | undefined): void {
  menu('size').disabled = Boolean(shape);
  for (const option of menu('size').options) option.label = shape && option.selected ? formatShape(shape) : option.text;
}

export function chosenDevice(): DeviceOptions {
  return { ...limitChoices[menu('limits').value], storage: menu('storage').value as Storage };
}
