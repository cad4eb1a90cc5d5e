import type { Device, DeviceArray, Simulation } from 'widegrid';
import type { Job, Layout } from './job.js';
import type { Model } from './programs.js';

export class SimulationJob implements Job {
  private constructor(
    readonly subject: Simulation,
    readonly unit: string,
    private readonly state: Layout,
  ) {}

  static async create(device: Device, model: Model, [rows, columns]: readonly [number, number]): Promise<Job> {
    const [shape, type] = model.state(rows, columns);
    const plan = await device.plan(shape, type);
    return new SimulationJob(await model.create(device, { shape: [rows, columns] }), model.unit, { shape, type, plan });
  }

  get steps(): number {
    return this.subject.steps;
  }

  get size(): number {
    return this.subject.size;
  }

  step(count: number): Promise<void> {
    return this.subject.step(count);
  }

  layout(): Promise<Layout> {
    return Promise.resolve(this.state);
  }

  async withResult<T>(use: (array: DeviceArray) => Promise<T>): Promise<T> {
    using result = await this.subject.result();
    return await use(result);
  }

  destroy(): void {
    this.subject.destroy();
  }
}
