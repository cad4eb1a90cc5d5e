// The user's kernel, with an array for each of its array parameters.
import { InputError } from 'widegrid';
import type { Arguments, Device, DeviceArray, Diagnostic, Kernel, Parameter, Shape } from 'widegrid';
import { makeInput } from './input.js';
import type { Input } from './input.js';
import type { Job, Layout } from './job.js';

type Arrays = Map<string, DeviceArray>;

/** A kernel's text, and the values of its parameters once those are known. */
export interface Draft {
  source: string;
  values(parameters: readonly Parameter[]): Arguments;
}

const bins = 256;

const arraysOf = (kernel: Kernel): Parameter[] => kernel.parameters.filter(({ kind }) => kind === 'array');
const isAccum = ({ cellwise, output }: Parameter): boolean => output && !cellwise;

/** The parameter that gets the input: the first that is only read, or else the first inout. */
function receiverOf(kernel: Kernel): Parameter | undefined {
  const read = arraysOf(kernel).filter((parameter) => parameter.input && !isAccum(parameter));
  return read.find(({ output }) => !output) ?? read[0];
}

function free(arrays: Arrays): void {
  for (const array of arrays.values()) array.destroy();
}

function argumentsOf(arrays: Arrays, values: Arguments): Arguments {
  return { ...values, ...Object.fromEntries(arrays) };
}

/** Adds them to `arrays` as they are made, so that the caller can free them after a failure. */
async function allocate(kernel: Kernel, input: Input, values: Arguments, arrays: Arrays): Promise<void> {
  const receiver = receiverOf(kernel);
  const given = receiver && (await makeInput(kernel.device, input, receiver.type));
  if (given) arrays.set(receiver.name, given);
  const shape = given?.shape ?? input.shape;
  const fill = async (parameters: Parameter[], sides: Shape): Promise<void> => {
    for (const { name, type } of parameters) {
      arrays.get(name)?.destroy();
      arrays.set(name, await kernel.device.zeros(sides, type));
    }
  };
  const accums = arraysOf(kernel).filter(isAccum);
  await fill(
    arraysOf(kernel).filter((each) => each !== receiver && !isAccum(each)),
    shape,
  );
  await fill(accums, [bins]);
  try {
    await kernel.check(argumentsOf(arrays, values));
  } catch (error) {
    if (accums.length === 0 || !(error instanceof InputError)) throw error;
    // A parameter does not tell its rank. An accum that is not a row of bins is most likely a grid.
    await fill(accums, shape);
    await kernel.check(argumentsOf(arrays, values)).catch(() => Promise.reject(error));
  }
}

export class KernelJob implements Job {
  readonly unit = 'cells';
  steps = 0;
  /** The name of the array that is drawn and saved. */
  shown = '';
  #now?: { source: string; kernel: Kernel; arrays: Arrays; values: Arguments };

  private constructor(
    private readonly device: Device,
    private readonly input: Input,
  ) {}

  static async create(device: Device, input: Input, draft: Draft): Promise<KernelJob> {
    const job = new KernelJob(device, input);
    await job.revise(draft);
    return job;
  }

  get #state() {
    if (!this.#now) throw new Error('the job has no kernel yet');
    return this.#now;
  }

  /** Changes the kernel or its values, and keeps the arrays if it declares the same. If it rejects, nothing changed. */
  async revise(draft: Draft): Promise<void> {
    const { source } = draft;
    const old = this.#now;
    const kernel = old?.source === source ? old.kernel : await this.device.kernel(source);
    const keeps = old && JSON.stringify(arraysOf(old.kernel)) === JSON.stringify(arraysOf(kernel));
    const arrays = keeps ? old.arrays : new Map<string, DeviceArray>();
    let loser = { kernel, arrays } as { kernel: Kernel; arrays: Arrays } | undefined;
    try {
      const values = draft.values(kernel.parameters);
      if (keeps) await kernel.check(argumentsOf(arrays, values));
      else await allocate(kernel, this.input, values, arrays);
      // A kernel with no memory shows its result at once, paused or not.
      const remembers = arraysOf(kernel).some(({ input, output }) => input && output);
      if (!remembers) await kernel.run(argumentsOf(arrays, values), { firstStep: this.steps });
      this.#now = { source, kernel, arrays, values };
      loser = old;
    } finally {
      if (loser && loser.kernel !== this.#now?.kernel) loser.kernel.destroy();
      if (loser && !keeps) free(loser.arrays);
    }
    if (keeps) return;
    this.steps = 0;
    this.shown = (arraysOf(kernel).find(({ output }) => output) ?? arraysOf(kernel)[0])?.name ?? '';
  }

  /** What it runs now. */
  get draft(): Draft {
    const { source, values } = this.#state;
    return { source, values: () => values };
  }

  get warnings(): readonly Diagnostic[] {
    return this.#state.kernel.warnings;
  }

  get names(): string[] {
    return arraysOf(this.#state.kernel).map(({ name }) => name);
  }

  /** The name of the array that got the input. */
  get receiver(): string | undefined {
    return receiverOf(this.#state.kernel)?.name;
  }

  #array(name = ''): DeviceArray {
    const array = this.#state.arrays.get(name);
    if (!array) throw new Error(`the kernel has no array named '${name}'`);
    return array;
  }

  get subject(): DeviceArray {
    return this.#array(this.shown);
  }

  /** One of the arrays whose cells the kernel runs on. */
  get grid(): DeviceArray {
    return this.#array(arraysOf(this.#state.kernel).find(({ cellwise }) => cellwise)?.name);
  }

  get size(): number {
    return this.grid.size;
  }

  async step(count: number): Promise<void> {
    const { kernel, arrays, values } = this.#state;
    await kernel.run(argumentsOf(arrays, values), { steps: count, firstStep: this.steps });
    this.steps += count;
  }

  async layout(): Promise<Layout> {
    const { subject } = this;
    return { shape: subject.shape, type: subject.type, plan: await subject.plan() };
  }

  withResult<T>(use: (array: DeviceArray) => Promise<T>): Promise<T> {
    return use(this.subject);
  }

  destroy(): void {
    this.#state.kernel.destroy();
    free(this.#state.arrays);
  }
}
