// The arrays among a simulation's options must be on its device. It copies them, but for the particles' field.
import type { DeviceArray } from './array.js';
import type { Shape } from './cells.js';
import type { Device } from './device.js';
import { call } from './engine.js';
import type { Boundary } from './kernel.js';
import { Simulation } from './simulation.js';
import type { SimulationInfo } from './simulation.js';

/** @internal */
type Info<Kind, Key extends keyof Kind> = SimulationInfo & Pick<Kind, Key>;

/** The arrays share one shape, and have any type whose values fit f32. */
export interface HeatOptions {
  /** With none of the arrays, it gives a plate or block with cold edges, in which heat is made among baffles. */
  shape?: Shape;
  /** The temperature; by default 0. */
  initial?: DeviceArray;
  /** Finite, and not negative; by default 1. */
  conductivity?: DeviceArray;
  /** The warming of each cell in a unit of time. */
  source?: DeviceArray;
  /** Where it is not zero, cells keep their temperature. */
  fixed?: DeviceArray;
  /** By default, 0.8 of the longest stable step. */
  dt?: number;
  /** By default 'reflect', which insulates. */
  boundary?: Boundary;
}

/** Conduction in 2-D or 3-D: du/dt = div(conductivity grad u) + source. The result is u, as f32. */
export class Heat extends Simulation {
  /** The time of a step. */
  readonly dt: number;

  private constructor(device: Device, info: Info<Heat, 'dt'>) {
    super(device, info);
    this.dt = info.dt;
  }

  static async create(device: Device, options: HeatOptions): Promise<Heat> {
    return new Heat(device, await call('heat', { device, options }));
  }
}

/** Give `initial`; or `shape` and `pattern`; or `shape` for random cells. */
export interface LifeOptions {
  shape?: Shape;
  /** Bools, or numbers that fit a u8. Any but zero is alive. */
  initial?: DeviceArray;
  /** The text of an RLE or plaintext file. It is centred. */
  pattern?: string;
  /** Each random cell's chance of being alive; by default 0.5. */
  density?: number;
  /** The same seed and shape give the same cells on every device. */
  seed?: number | bigint;
  /** Such as 'B36/S23'. By default the pattern's, or else Conway's. */
  rule?: string;
  /** By default 'wrap'. */
  edges?: 'wrap' | 'dead';
}

/** Life, or another rule on eight neighbours, at one bit a cell. The result is u8, 0 or 1. */
export class Life extends Simulation {
  /** Such as 'B3/S23'. */
  readonly rule: string;

  private constructor(device: Device, info: Info<Life, 'rule'>) {
    super(device, info);
    this.rule = info.rule;
  }

  static async create(device: Device, options: LifeOptions): Promise<Life> {
    return new Life(device, await call('life', { device, options }));
  }

  /** The number of live cells. */
  population(): Promise<number> {
    return call('population', { simulation: this });
  }
}

export type ReactionPreset = 'coral' | 'mitosis' | 'spots' | 'maze' | 'holes' | 'worms' | 'waves';

/** Give `initial`, or `shape` for scattered drops of catalyst. Rates are for one step. */
export interface ReactionOptions {
  shape?: Shape;
  /** Places the drops. */
  seed?: number;
  /** (u, v) as vec2<f32>, or as a last axis. */
  initial?: DeviceArray;
  /** By default 'coral'. `feed` and `kill` override its rates. */
  preset?: ReactionPreset;
  feed?: number;
  kill?: number;
  /** By default 0.16 and 0.08. */
  diffusionU?: number;
  diffusionV?: number;
  /** By default 'wrap'. */
  boundary?: Boundary;
}

/** The Gray-Scott reaction in 2-D or 3-D: a catalyst v feeds on a substrate u. The result is (u, v), as vec2<f32>. */
export class Reaction extends Simulation {
  static async create(device: Device, options: ReactionOptions): Promise<Reaction> {
    return new Reaction(device, await call('reaction', { device, options }));
  }
}

export interface FluidOptions {
  /** By default, that of `obstacles` or `velocity`. */
  shape?: Shape;
  /**
   * A 'tunnel' flows toward higher columns, and 'cylinder' is one with that obstacle. In a 'cavity' the wall before
   * row 0 slides. Nothing drives 'periodic'. By default 'cylinder', or with one of the arrays 'tunnel'.
   */
  flow?: 'cylinder' | 'tunnel' | 'cavity' | 'periodic';
  /** Single numbers. All but zeros are solid. */
  obstacles?: DeviceArray;
  /** At the start, in the form of the result, or with the components as a last axis. */
  velocity?: DeviceArray;
  /** speed * length / viscosity. By default 150, or in a cavity 100. */
  reynolds?: number;
  /** In cells. By default the rows that a tunnel's obstacles span, or all; in other flows, the columns. */
  length?: number;
  /** The driving speed in cells a step, at most 0.3. By default 0.1, or less for a very thick fluid. */
  speed?: number;
  /** Of the stored state; by default 'f32'. */
  precision?: 'f32' | 'f16';
  /** What pictures show. By default 'vorticity', or in a cavity 'speed'. */
  view?: 'speed' | 'vorticity';
}

/**
 * Incompressible flow in 2-D or 3-D, by the lattice Boltzmann method. The result is the velocity in units of the
 * driving speed, with an f32 for each axis. Once a flow diverges, calls reject with an InputError that says what to
 * change.
 */
export class Fluid extends Simulation {
  /** That of the Reynolds number, in cells. */
  readonly length: number;
  /** The driving speed, in cells a step. */
  readonly speed: number;
  /** In square cells a step. */
  readonly viscosity: number;

  private constructor(device: Device, info: Info<Fluid, 'length' | 'speed' | 'viscosity'>) {
    super(device, info);
    this.length = info.length;
    this.speed = info.speed;
    this.viscosity = info.viscosity;
  }

  static async create(device: Device, options: FluidOptions): Promise<Fluid> {
    return new Fluid(device, await call('fluid', { device, options }));
  }
}

/** Vectors are (row, column), in cells of the field. */
export interface ParticleOptions {
  /** Of the density, which covers the field. By default the field's, or 512x768. */
  shape?: Shape;
  /**
   * The flow's velocity; by default, eddies that change with time. An array of vec2<f32> is shared, so it may be
   * changed between steps. Any other, such as a Fluid's result, is converted.
   */
  field?: DeviceArray;
  /** By default, four for each cell of the density. */
  count?: number;
  seed?: number | bigint;
  /** By default, the time in which the field moves a particle one cell at most along an axis; 1 in the eddies. */
  dt?: number;
  /** The time in which a particle takes up the flow's velocity. By default 0, or 8 in the eddies. */
  inertia?: number;
  /** Particles start in so many bands of rows, or with 0 anywhere. By default 12, or 0 with inertia. */
  stripes?: number;
  /** Whether the edges stop particles. Otherwise they wrap. */
  walls?: boolean;
}

/** Particles that a 2-D flow carries. The result has records of `position` and `velocity`: four f32 in all. */
export class Particles extends Simulation {
  /** The time of a step. */
  readonly dt: number;

  private constructor(device: Device, info: Info<Particles, 'dt'>) {
    super(device, info);
    this.dt = info.dt;
  }

  static async create(device: Device, options: ParticleOptions = {}): Promise<Particles> {
    return new Particles(device, await call('particles', { device, options }));
  }

  /** A new array with the number of particles in each cell, as u32. */
  density(): Promise<DeviceArray> {
    return this.device.makeArray('density', { simulation: this });
  }
}
