// What there is to choose from.
import { Fluid, Heat, Life, Particles, Reaction } from 'widegrid';
import type { Device, DeviceOptions, Shape, Simulation } from 'widegrid';
import heat from '../../examples/heat.wgsl?raw';
import hillshade from '../../examples/hillshade.wgsl?raw';
import histogram from '../../examples/histogram.wgsl?raw';
import jacobi from '../../examples/jacobi.wgsl?raw';
import plate from '../../examples/plate.wgsl?raw';
import ink from './kernels/ink.wgsl?raw';
import ripples from './kernels/ripples.wgsl?raw';
import type { Sliders } from './values.js';

interface Common {
  title: string;
  about: string;
  /** The most steps in a frame at which it can still be followed on a fast device. */
  pace: number;
}

export interface Example extends Common {
  source: string;
  /** The function of samples.wgsl that gives its input. */
  sample: string;
  sliders: Sliders;
  colormap?: string;
}

export interface Model extends Common {
  unit: string;
  /** For the script that is shown, since the build shortens names. */
  className: string;
  create(device: Device, options: { shape: Shape }): Promise<Simulation>;
  /** The shape and type of the array that holds its state. */
  state(rows: number, columns: number): [Shape, string];
}

export type Program = Example | Model;

export const examples = {
  ripples: {
    title: 'Ripples',
    about: 'Say what happens to one cell. u[-1, 0] is the one above it.',
    source: ripples,
    sample: 'nothing',
    sliders: { tension: [0.02, 0.45], damping: [0, 0.03] },
    colormap: 'ice',
    pace: 4,
  },
  diffusion: {
    title: 'Diffusion',
    about: 'An inout array feeds each step to the next.',
    source: heat,
    sample: 'rings',
    sliders: { alpha: [0, 0.25] },
    colormap: 'ember',
    pace: 16,
  },
  ink: {
    title: 'Picture filter',
    about: 'Pixels stay four bytes each, and are seen as numbers from 0 to 1.',
    source: ink,
    sample: 'sunset',
    sliders: { ink: [0, 20], levels: [1, 16] },
    pace: Infinity,
  },
  hillshade: {
    title: 'Hillshade',
    about: 'Reads one array and writes another. Move the sun with the sliders.',
    source: hillshade,
    sample: 'terrain',
    sliders: { azimuth: [0, 360], altitude: [0, 90], cell_size: [5, 100] },
    colormap: 'grey',
    pace: Infinity,
  },
  jacobi: {
    title: 'Electric potential',
    about: 'The field of four charges spreads until it meets the grounded edge.',
    source: jacobi,
    sample: 'charges',
    sliders: {},
    pace: Infinity,
  },
  histogram: {
    title: 'Histogram',
    about: 'Any cell may update an accum. An array of one axis is drawn as a graph.',
    source: histogram,
    sample: 'clouds',
    sliders: { low: [0, 0.5], high: [0.5, 1] },
    pace: Infinity,
  },
  rings: {
    title: 'Rings',
    about: 'Needs no input: index() and shape() say where the cell is.',
    source: plate,
    sample: 'nothing',
    sliders: { rings: [1, 1000] },
    pace: Infinity,
  },
} satisfies Record<string, Example>;

export const models = {
  heat: {
    title: 'Heat',
    about: 'Heat is made among baffles that conduct badly, on a plate with a cold rim.',
    unit: 'cells',
    className: 'Heat',
    create: (device, options) => Heat.create(device, options),
    state: (rows, columns) => [[rows, columns], 'f32'],
    pace: Infinity,
  },
  life: {
    title: 'Life',
    about: "Conway's Life from random cells, at one bit a cell. Zoom in to see them.",
    unit: 'cells',
    className: 'Life',
    create: (device, options) => Life.create(device, options),
    state: (rows, columns) => [[rows, Math.ceil(columns / 32)], 'u32'],
    pace: 1,
  },
  reaction: {
    title: 'Reaction',
    about: 'The Gray-Scott reaction grows coral from drops of catalyst.',
    unit: 'cells',
    className: 'Reaction',
    create: (device, options) => Reaction.create(device, options),
    state: (rows, columns) => [[rows, columns], 'f32'],
    pace: 64,
  },
  fluid: {
    title: 'Fluid',
    about: 'The vorticity of a stream past a cylinder, by the lattice Boltzmann method.',
    unit: 'cells',
    className: 'Fluid',
    create: (device, options) => Fluid.create(device, options),
    state: (rows, columns) => [[rows, columns], 'array<f32, 9>'],
    pace: 64,
  },
  particles: {
    title: 'Particles',
    about: 'The density of heavy particles, four for each cell, which eddies fling together.',
    unit: 'particles',
    className: 'Particles',
    create: (device, options) => Particles.create(device, options),
    state: (rows, columns) => [[4 * rows * columns], 'vec4<f32>'],
    pace: 1,
  },
} satisfies Record<string, Model>;

export const programs: Readonly<Record<string, Program>> = { ...examples, ...models };

export const sizes = [128, 256, 512, 1024, 2048, 4096, 6144, 12288].map((rows) => [rows, 1.5 * rows] as const);

export const limitChoices: Readonly<Record<string, DeviceOptions>> = {
  default: { limits: 'default' },
  native: { limits: 'native' },
  tiny: { limits: 'default', limit: { maxStorageBufferBindingSize: 256 * 1024, maxTextureDimension2D: 128 } },
};
