import type { DeviceArray } from './array.js';
import type { Device } from './device.js';
import { call } from './engine.js';
import type { Control } from './engine.js';
import { Resource } from './resource.js';

/** @internal What the engine gives for a new simulation. */
export interface SimulationInfo {
  handle: number;
  size: number;
}

/** What all simulations have in common. `draw` and `render` show them. */
export abstract class Simulation extends Resource {
  readonly device: Device;
  /** The cells, or particles, that a step updates. */
  readonly size: number;
  #steps = 0;

  /** @internal */
  protected constructor(device: Device, info: SimulationInfo) {
    super('simulation', info.handle);
    this.device = device;
    this.size = info.size;
  }

  /** The steps of the calls that have resolved. */
  get steps(): number {
    return this.#steps;
  }

  /** Resolves once that many more steps are queued on the device. If it is stopped, cells are at different steps. */
  async step(count = 1, control?: Control): Promise<void> {
    this.#steps = await call<number>('step', { simulation: this, count, options: control }, control);
  }

  /** A copy of the state. Later steps do not change it, and changing it does not affect them. */
  result(): Promise<DeviceArray> {
    return this.device.makeArray('result', { simulation: this });
  }
}
