// Random integer stencils, as kernels and as plain loops.

const modes = ['reflect', 'nearest', 'mirror', 'wrap', 'constant'];
const bits = { u8: 8, u16: 16, u32: 32 };
const modulo = (a, n) => ((a % n) + n) % n;

/** Where index `i` leads on an axis of `n` cells; -1 for the constant. */
function through(mode, i, n) {
  if (i >= 0 && i < n) return i;
  const folded = (period, end) => (modulo(i, period) < n ? modulo(i, period) : end - modulo(i, period));
  return {
    constant: () => -1,
    nearest: () => Math.max(0, Math.min(i, n - 1)),
    wrap: () => modulo(i, n),
    reflect: () => folded(2 * n, 2 * n - 1),
    mirror: () => (n === 1 ? 0 : folded(2 * n - 2, 2 * n - 2)),
  }[mode]();
}

export function randomStencil(below) {
  const pick = (items) => items[below(items.length)];
  const rank = pick([1, 2, 2, 2, 3]);
  const axes = Array.from({ length: rank });
  const reach = pick([1, 1, 2, 3]);
  const type = pick(Object.keys(bits));
  const taps = Array.from({ length: 2 + below(3) }, () => ({
    offset: axes.map(() => below(2 * reach + 1) - reach),
    weight: 1 + 2 * below(50),
  }));
  const sum = taps.map(({ offset, weight }) => `${weight}u * u[${offset.join(', ')}]`).join(' + ');
  const mask = 2 ** bits[type] - 1;
  return {
    type,
    taps,
    mask,
    shape: axes.map(() => [5000, 70, 14][rank - 1] + below([9000, 90, 20][rank - 1])),
    boundary: { modes: axes.map(() => pick(modes)), fill: below(200) },
    steps: pick([1, 2, 3, 5, 9]),
    source: `@kernel fn mix_cells(u: inout<${type}>) { u = (${sum} + iteration()) & ${mask}u; }`,
  };
}

export function runStencil({ taps, mask, shape, boundary, steps }, start) {
  const places = taps.map(({ offset }) =>
    shape.reduce(
      (outer, side, axis) => {
        const inner = Array.from({ length: side }, (_, i) => through(boundary.modes[axis], i + offset[axis], side));
        return outer.flatMap((at) => inner.map((i) => (at < 0 || i < 0 ? -1 : at * side + i)));
      },
      [0],
    ),
  );
  let cells = Uint32Array.from(start);
  for (let step = 0; step < steps; step++) {
    const term = (i, tap) => Math.imul(taps[tap].weight, places[tap][i] < 0 ? boundary.fill : cells[places[tap][i]]);
    cells = cells.map((_, i) => taps.reduce((sum, _, tap) => sum + term(i, tap), step) & mask);
  }
  return cells;
}
