// The one loop that uses the device: it does what the controls asked for, then steps, then draws.
import { announce, byId } from './dom.js';
import { showPlan, showRate } from './facts.js';
import type { Job } from './job.js';
import { Pacer } from './pacer.js';
import { Stage } from './stage.js';

/** Milliseconds between two changes of the figures, so that they can be read. */
const factsPeriod = 400;

export class Player {
  readonly stage = new Stage(() => this.#wake());
  #job?: Job;
  #pacer = new Pacer();
  #tasks = new Map<unknown, () => unknown>();
  #running = false;
  #awake = false;
  #looping = false;
  #stepsInFrame = 0;
  #factsTime = -Infinity;

  constructor(private readonly onError: (error: unknown) => void) {
    this.#setRunning(!matchMedia('(prefers-reduced-motion: reduce)').matches);
    byId('run').onclick = () => {
      this.#setRunning(!this.#running);
      announce(this.#running ? 'Running' : 'Paused');
      this.request('settle', () => this.changed());
    };
    byId('step').onclick = () => {
      this.#setRunning(false);
      this.request(Symbol(), async () => {
        await this.#job?.step(1);
        this.#stepsInFrame = 1;
        this.changed();
        announce(`Step ${this.#job?.steps}`);
      });
    };
  }

  get job(): Job | undefined {
    return this.#job;
  }

  /** Frees the job that was playing. Only for tasks. */
  play(job: Job | undefined): void {
    this.#job?.destroy();
    this.#job = job;
    this.#stepsInFrame = 0;
    this.revised();
  }

  /** A step may now take another time. */
  revised(): void {
    this.#pacer = new Pacer();
    this.changed();
  }

  /** The picture and the figures are out of date. */
  changed(): void {
    this.stage.changed(false);
    this.#factsTime = -Infinity;
  }

  /** Runs `task` between two frames. It replaces a waiting task with the same key. */
  request(key: unknown, task: () => unknown): void {
    this.#tasks.delete(key);
    this.#tasks.set(key, task);
    byId('stage').ariaBusy = 'true';
    this.#wake();
  }

  #setRunning(running: boolean): void {
    this.#running = running;
    byId('run').textContent = running ? 'Pause' : 'Run';
  }

  #wake(): void {
    this.#awake = true;
    if (!this.#looping) void this.#loop();
  }

  async #loop(): Promise<void> {
    this.#looping = true;
    while (this.#awake || (this.#running && this.#job)) {
      await new Promise(requestAnimationFrame);
      this.#awake = false;
      const tasks = [...this.#tasks.values()];
      this.#tasks.clear();
      for (const task of tasks) await Promise.resolve().then(task).catch(this.onError);
      if (this.#job) {
        await this.#frame(this.#job).catch((error: unknown) => {
          this.#setRunning(false);
          this.onError(error);
        });
      }
      for (const id of ['run', 'step', 'reset', 'save-npy', 'save-png']) {
        byId(id, HTMLButtonElement).disabled = !this.#job;
      }
      byId('stage').classList.toggle('empty', !this.#job);
      byId('stage').ariaBusy = String(this.#tasks.size > 0);
    }
    this.#looping = false;
  }

  async #frame(job: Job): Promise<void> {
    const count = this.#running ? this.#pacer.next(Number(byId('pace', HTMLSelectElement).value)) : 0;
    const start = performance.now();
    if (count > 0) {
      await job.step(count);
      await job.subject.device.sync();
      this.stage.changed(true);
      this.#stepsInFrame = count;
    }
    const stepped = performance.now();
    await this.stage.update(job.subject);
    const drawn = performance.now();
    if (count > 0) this.#pacer.record(count, stepped - start, drawn - stepped);
    if (drawn - this.#factsTime < factsPeriod) return;
    this.#factsTime = drawn;
    const { steps, size, unit } = job;
    showRate({ steps, size, unit, stepsInFrame: this.#stepsInFrame, stepsPerSecond: this.#pacer.stepsPerSecond });
    const { shape, type, plan } = await job.layout();
    showPlan(shape, type, plan);
  }
}
