// The cards that show the rate, the page plan and the adapter.
import type { Device, Plan, Shape } from 'widegrid';
import { byId, element } from './dom.js';
import { formatBytes, formatCount, formatRate, formatShape } from './format.js';

/** More lines than this along a side of the diagram would run together. */
const mostCuts = 32;

function list(id: string, facts: Record<string, string>): void {
  const rows = Object.entries(facts).map(([name, text]) =>
    element('div', {}, element('dt', {}, name), element('dd', { title: text }, text)),
  );
  byId(id).replaceChildren(...rows);
}

export interface Progress {
  steps: number;
  /** What a step updates: so many of `unit`. */
  size: number;
  unit: string;
  stepsInFrame: number;
  stepsPerSecond: number | undefined;
}

export function showRate({ steps, size, unit, stepsInFrame, stepsPerSecond }: Progress): void {
  byId('rate').textContent = stepsPerSecond ? `${formatRate(stepsPerSecond * size)}${unit}/s` : '–';
  list('rate-facts', {
    Step: formatCount(steps),
    'Steps a second': stepsPerSecond ? formatRate(stepsPerSecond) : '–',
    'In the last frame': formatCount(stepsInFrame),
  });
}

/** Where pages end along one axis, from 0 to 1. */
function cutsOf(side: number, page: number): number[] {
  const pages = Math.ceil(side / page);
  const stride = Math.ceil(pages / mostCuts);
  return Array.from({ length: Math.ceil(pages / stride) - 1 }, (_, cut) => ((cut + 1) * stride * page) / side);
}

/** The first and the last axis, as the picture has them. */
function drawPages(shape: Shape, pageShape: Shape): void {
  const rank = pageShape.length;
  const rows = rank > 1 ? shape.slice(0, shape.length - rank + 1).reduce((product, side) => product * side) : 1;
  const across = cutsOf(rows, rank > 1 ? (pageShape[0] ?? 1) : 1).map((y) => `M0 ${2 * y}h3`);
  const down = cutsOf(shape.at(-1) ?? 1, pageShape.at(-1) ?? 1).map((x) => `M${3 * x} 0v2`);
  const diagram = byId('diagram', SVGSVGElement);
  diagram.setAttribute('viewBox', '-0.03 -0.03 3.06 2.06');
  diagram.firstElementChild?.setAttribute('d', ['M0 0h3v2h-3z', ...across, ...down].join(''));
}

export function showPlan(shape: Shape, type: string, plan: Plan): void {
  const storage = plan.storage === 'texture' ? `${plan.format} textures` : 'buffers';
  byId('plan').textContent = `${formatCount(plan.pages)} ${plan.pages === 1 ? 'page' : 'pages'}`;
  list('plan-facts', {
    Array: `${formatShape(shape)} ${type}`,
    Page: `${formatShape(plan.pageShape)}, ${formatBytes(plan.pageBytes)}`,
    Storage: plan.residence === 'host' ? 'streamed from the host' : storage,
    'Cut by': plan.limit || 'no limit',
  });
  drawPages(shape, plan.pageShape);
  for (const row of byId('limit-rows').children) row.classList.toggle('binds', row.id === plan.limit);
}

export function showDevice({ adapter, limits }: Device): void {
  const software = adapter.kind === 'cpu' ? ' (on the CPU)' : '';
  byId('adapter').textContent = (adapter.name || 'An adapter with no name') + software;
  const rows = Object.entries(limits).map(([name, value]) => {
    const format = /(Buffer|Binding|Storage)Size$|Alignment$/.test(name) ? formatBytes : formatCount;
    const cells = [value, adapter.limits[name] ?? value].map((each) => element('td', {}, format(each)));
    return element('tr', { id: name }, element('th', { scope: 'row', title: name }, name), ...cells);
  });
  byId('limit-rows').replaceChildren(...rows);
}
