// A field for each of a kernel's value parameters.
import { InputError } from 'widegrid';
import type { Parameter, Value } from 'widegrid';
import { byId, element } from './dom.js';

/** The ends of a slider, for parameters of these names. */
export type Sliders = Readonly<Record<string, readonly [number, number]>>;

interface Field {
  name: string;
  nodes: HTMLElement[];
  read(): Value | undefined;
}

/** As JSON, without the digits that only the rounding to f32 gave. */
function textOf(value: Value): string {
  return JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === 'bigint') return Number(item);
    return typeof item === 'number' && !Number.isInteger(item) ? Number(item.toPrecision(7)) : item;
  });
}

function makeField({ name, type, default: usual }: Parameter, sliders: Sliders): Field {
  const id = `value-${name}`;
  const label = element('label', { htmlFor: id, title: type }, name);
  if (type === 'bool') {
    const box = element('input', { id, type: 'checkbox', checked: Boolean(usual) });
    return { name, nodes: [label, box], read: () => box.checked };
  }
  const isNumber = /^([fiu]\d+|unorm8)$/.test(type);
  const isWhole = /^[iu]\d/.test(type);
  const first = usual === undefined ? (isNumber ? '0' : '') : textOf(usual);
  const input = element('input', { id, type: isNumber ? 'number' : 'text', value: first, placeholder: type });
  const nodes = [label, input];
  if (isNumber) input.step = isWhole ? '1' : 'any';
  if (isNumber && Object.hasOwn(sliders, name)) {
    const [min = '', max = ''] = sliders[name]?.map(String) ?? [];
    const slider = element('input', { type: 'range', min, max, step: input.step, value: first, ariaLabel: name });
    slider.oninput = () => (input.value = String(Number(slider.valueAsNumber.toPrecision(3))));
    input.oninput = () => (slider.value = input.value);
    nodes.splice(1, 0, slider);
  }
  const read = (): Value | undefined => {
    if (input.value === '' || (input.value === first && usual !== undefined)) return undefined;
    try {
      return isNumber ? input.valueAsNumber : (JSON.parse(input.value) as Value);
    } catch {
      throw new InputError(`'${name}' takes a ${type}, written as JSON: [1, 2] or {"mass": 1}`);
    }
  };
  return { name, nodes, read };
}

export class ValueForm {
  readonly #form = byId('values');
  /** By declaration, so that a field keeps its value while the rest of the kernel is edited. */
  #fields = new Map<string, Field>();
  /** The fields of each program, so that looking at another loses nothing. */
  readonly #kept = new Map<object | undefined, Map<string, Field>>();
  #owner?: object;

  constructor(onChange: () => void) {
    this.#form.addEventListener('input', onChange);
  }

  turnTo(owner: object): void {
    this.#kept.set(this.#owner, this.#fields);
    this.#owner = owner;
    this.#use(this.#kept.get(owner) ?? new Map<string, Field>());
  }

  clear(): void {
    this.show([], {});
  }

  show(parameters: readonly Parameter[], sliders: Sliders): void {
    const fields = new Map<string, Field>();
    for (const parameter of parameters.filter(({ kind }) => kind !== 'array')) {
      const key = `${parameter.name}: ${parameter.type} = ${textOf(parameter.default ?? [])}`;
      fields.set(key, this.#fields.get(key) ?? makeField(parameter, sliders));
    }
    // Replacing a field would take the focus from it.
    if ([...fields.keys()].join() !== [...this.#fields.keys()].join()) this.#use(fields);
  }

  #use(fields: Map<string, Field>): void {
    this.#fields = fields;
    this.#form.replaceChildren(...[...fields.values()].flatMap(({ nodes }) => nodes));
  }

  /** Throws InputError. */
  read(): Record<string, Value | undefined> {
    return Object.fromEntries([...this.#fields.values()].map((field) => [field.name, field.read()]));
  }
}
