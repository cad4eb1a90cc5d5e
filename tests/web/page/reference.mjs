// The algorithms by their definitions, on grids: {shape, cells}, with the cells in row-major order.
import { close, equal, random } from './check.mjs';

/** Prime sides, and more than the streaming device holds. */
export const plane = [131, 157];

export const product = (shape) => shape.reduce((cells, side) => cells * side, 1);
export const total = (cells) => cells.reduce((sum, cell) => sum + cell);

/** A grid of `cellAt(coordinates, position)`. */
export function grid(shape, cellAt) {
  const cells = Array.from({ length: product(shape) }, (_, position) => {
    const at = shape.map(() => 0);
    for (let axis = shape.length - 1, rest = position; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
      at[axis] = rest % shape[axis];
    }
    return cellAt(at, position);
  });
  return { shape, cells };
}

export const cellOf = ({ shape, cells }, at) => cells[at.reduce((flat, i, axis) => flat * shape[axis] + i, 0)];
export const mapped = ({ shape, cells }, change) => ({ shape, cells: cells.map(change) });

/** A seeded grid of `draw(below)`, and under `array` its copy on the device. */
export async function sample(device, type, shape, draw, seed = 1) {
  const below = random(seed);
  const { cells } = grid(shape, () => draw(below));
  const data = type === 'i64' ? BigInt64Array.from(cells) : type === 'u64' ? BigUint64Array.from(cells) : cells;
  return { shape, cells, array: await device.array(data, { shape, type }) };
}

/** Eighths, whose sums are exact in f32. */
export const eighths = (below) => (below(801) - 400) / 8;
export const bits64 = (below) => (BigInt(below(2 ** 32)) << 32n) | BigInt(below(2 ** 32));

/** Compares a result's type, shape and cells, and frees it. */
export async function gives(result, type, expected, tolerance = 0, what = 'the result') {
  using array = await result;
  equal([array.type, array.shape], [type, expected.shape], `the type and shape of ${what}`);
  close(await array.read(), expected.cells, tolerance, what);
}

function lineThrough(source, at, axis) {
  return Array.from({ length: source.shape[axis] }, (_, i) => cellOf(source, at.with(axis, i)));
}

/** Each line along `axis` becomes the cell `reduce(line)`. */
export function reduced(source, axis, reduce) {
  return grid(source.shape.toSpliced(axis, 1), (at) => reduce(lineThrough(source, at.toSpliced(axis, 0, 0), axis)));
}

/** Each line along `axis` becomes the line `change(line)`. */
export function byLines(source, axis, change) {
  const lines = reduced(source, axis, change);
  return grid(source.shape, (at) => cellOf(lines, at.toSpliced(axis, 1))[at[axis]]);
}

export function running(line, sum = 0) {
  return line.map((cell) => (sum += cell));
}

/** The stable order, with NaN last. */
export function order(line) {
  const compare = (a, b) => (a < b ? -1 : a > b ? 1 : (a !== a) - (b !== b));
  return [...line.keys()].sort((i, j) => compare(line[i], line[j]));
}

export const sorted = (line) => order(line).map((i) => line[i]);

export function counts(cells, edges) {
  const last = edges.length - 2;
  const inBin = (cell, bin) =>
    cell >= edges[bin] && (cell < edges[bin + 1] || (bin === last && cell == edges[bin + 1]));
  return Array.from({ length: last + 1 }, (_, bin) => cells.filter((cell) => inBin(cell, bin)).length);
}

function inside(i, side, mode) {
  if (i >= 0 && i < side) return i;
  if (mode === 'constant') return NaN;
  const turned = {
    nearest: i < 0 ? 0 : side - 1,
    wrap: i < 0 ? i + side : i - side,
    reflect: i < 0 ? -1 - i : 2 * side - 1 - i,
    mirror: i < 0 ? -i : 2 * side - 2 - i,
  };
  return inside(turned[mode], side, mode);
}

/** Each cell becomes `combine(cells under the window, their weights)`. Weights of zero are left out. */
export function filtered(source, window, combine, { mode = 'reflect', cval = 0, origin = [] } = {}) {
  const offsetOf = (i, axis) => i - (window.shape[axis] >> 1) - (origin[axis] ?? 0);
  const offsets = grid(window.shape, (at) => at.map(offsetOf)).cells.filter((_, i) => window.cells[i] !== 0);
  const weights = window.cells.filter((weight) => weight !== 0);
  const { shape, cells } = source;
  const modes = Array.isArray(mode) ? mode : shape.map(() => mode);
  const near = (at, offset) => {
    const place = (flat, i, axis) => flat * shape[axis] + inside(i + offset[axis], shape[axis], modes[axis]);
    return cells[at.reduce(place, 0)] ?? cval;
  };
  return grid(shape, (at) =>
    combine(
      offsets.map((offset) => near(at, offset)),
      weights,
    ),
  );
}

export function correlated(source, window, options) {
  return filtered(source, window, (cells, weights) => total(cells.map((cell, i) => cell * weights[i])), options);
}

export const box = (shape) => grid(shape, () => 1);
export const matrix = (rows) => ({ shape: [rows.length, rows[0].length], cells: rows.flat() });

export function bell(sigma, radius) {
  const weights = Array.from({ length: 2 * radius + 1 }, (_, i) => Math.exp(-((i - radius) ** 2) / (2 * sigma ** 2)));
  return weights.map((weight) => weight / total(weights));
}

/** To the nearest cell that `isSite`. */
export function distances(source, isSite, sampling = [1, 1, 1]) {
  const sites = grid(source.shape, (at) => at).cells.filter((_, i) => isSite(source.cells[i]));
  const squared = (a, b) => a.reduce((sum, i, axis) => sum + ((i - b[axis]) * sampling[axis]) ** 2, 0);
  return grid(source.shape, (at) =>
    Math.sqrt(sites.reduce((least, site) => Math.min(least, squared(at, site)), Infinity)),
  );
}

/** The four words of a block of Philox 4x32-10, as BigInts. */
export function philox(seed, block) {
  const low = (wide) => wide & 0xffffffffn;
  let [a, b, c, d] = [BigInt(block), 0n, 0n, 0n];
  for (let round = 0n; round < 10n; round++) {
    const [p, q] = [0xd2511f53n * a, 0xcd9e8d57n * c];
    const keys = [low(seed + round * 0x9e3779b9n), low((seed >> 32n) + round * 0xbb67ae85n)];
    [a, b, c, d] = [(q >> 32n) ^ b ^ keys[0], low(q), (p >> 32n) ^ d ^ keys[1], low(p)];
  }
  return [a, b, c, d];
}
