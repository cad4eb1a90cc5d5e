// Keeps the device and the job in line with the controls. Its private methods run as the player's tasks.
import { colormaps, Device, DeviceLostError, InputError, KernelError, render, save } from 'widegrid';
import { announce } from './dom.js';
import { showDevice } from './facts.js';
import { download } from './files.js';
import { isPicture } from './input.js';
import { KernelJob } from './kernel-job.js';
import type { Draft } from './kernel-job.js';
import { hideNotice, showNotice } from './notice.js';
import { Player } from './player.js';
import type { Example } from './programs.js';
import { chosenDevice, chosenProgram, chosenShape, menu } from './setup.js';
import { SimulationJob } from './simulation-job.js';
import { SourceCard } from './source-card.js';

export class Session {
  readonly #player = new Player((error) => this.#fail(error));
  readonly #card = new SourceCard(() => this.#player.request('revise', () => this.#revise()));
  /** The last of each example's drafts that compiled. */
  readonly #good = new Map<Example, Draft>();
  #device?: Device;
  #file?: File;

  /** Starts over on a new device. */
  reopen(): void {
    this.#player.request('close', () => this.#close());
    this.restart();
  }

  /** Starts the chosen program from its first step. */
  restart(): void {
    this.#card.show(chosenProgram(), chosenShape());
    this.#player.request('restart', () => this.#restart());
  }

  changeProgram(): void {
    menu('pace').value = String(chosenProgram().pace);
    this.#chooseColours();
    this.resize();
  }

  resize(): void {
    this.restart();
    this.#player.request('fit', () => this.#player.stage.fit());
  }

  showArray(name: string): void {
    this.#player.request('show', () => {
      if (this.#kernelJob?.names.includes(name)) this.#kernelJob.shown = name;
      this.#player.changed();
    });
  }

  useFile(file: File): void {
    if (!('source' in chosenProgram())) {
      menu('program').value = isPicture(file) ? 'ink' : 'diffusion';
      this.changeProgram();
    }
    this.#player.request('file', () => this.#useFile(file));
  }

  forgetFile(): void {
    this.#file = undefined;
    this.resize();
  }

  download(format: 'npy' | 'png'): void {
    this.#player.request(format, () => this.#download(format));
  }

  get #kernelJob(): KernelJob | undefined {
    return this.#player.job instanceof KernelJob ? this.#player.job : undefined;
  }

  #chooseColours(): void {
    const program = chosenProgram();
    menu('colormap').value = ('source' in program && program.colormap) || '';
  }

  #fail(error: unknown): void {
    const hadDevice = Boolean(this.#device) || error instanceof DeviceLostError;
    if (error instanceof DeviceLostError) this.#close();
    showNotice(error, hadDevice, this.#player.job ? undefined : () => this.reopen());
  }

  #close(): void {
    this.#player.play(undefined);
    this.#device?.destroy();
    this.#device = undefined;
  }

  async #open(): Promise<Device> {
    const device = await Device.open(chosenDevice());
    // While paused, nothing else would notice. The next call rejects with the reason.
    void device.gpu.lost.then(() => {
      this.#player.request(device, () => device === this.#device && device.sync());
    });
    showDevice(device);
    if (menu('colormap').length === 1) {
      menu('colormap').append(...(await colormaps()).map((name) => new Option(name)));
      this.#chooseColours();
      if (device.adapter.kind !== 'cpu') menu('size').value = '512';
    }
    return device;
  }

  async #restart(): Promise<void> {
    hideNotice();
    this.#player.play(undefined);
    this.#card.showArrays(undefined, this.#file);
    this.#device ??= await this.#open();
    await this.#device.trim();
    const program = chosenProgram();
    if ('source' in program) await this.#startKernel();
    else this.#player.play(await SimulationJob.create(this.#device, program, chosenShape()));
    if (this.#player.job) announce(`${program.title} is ready`);
  }

  /** A file that suited the last example may not suit this one, which then starts from its own input. */
  async #startKernel(): Promise<void> {
    try {
      await this.#revise();
    } catch (error) {
      const file = this.#file;
      if (!file || !(error instanceof InputError) || error instanceof KernelError) throw error;
      this.#file = undefined;
      await this.#revise();
      throw new InputError(`${file.name} was removed, since ${error.message}`);
    }
  }

  #create(device: Device, example: Example, draft: Draft, file = this.#file): Promise<KernelJob> {
    return KernelJob.create(device, { shape: chosenShape(), sample: example.sample, file }, draft);
  }

  /** Runs what the card holds or, if that is refused, the last kernel that was not. */
  async #revise(): Promise<void> {
    const [device, example] = [this.#device, chosenProgram()];
    if (!device || !('source' in example)) return;
    const draft = this.#card.draftOf(example);
    if (!draft) return;
    const { editor } = this.#card;
    try {
      const job = this.#kernelJob ?? (await this.#create(device, example, draft));
      if (job === this.#kernelJob) await job.revise(draft);
      else this.#player.play(job);
      this.#player.revised();
      this.#good.set(example, job.draft);
      hideNotice();
      if (editor.text === draft.source) editor.accept(job.warnings);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const good = this.#good.get(example);
      const outcome = good ? 'The last kernel that compiled stays in use.' : 'Nothing is running.';
      if (editor.text === draft.source) editor.refuse(error, outcome);
      if (!this.#kernelJob && !good) throw error;
      if (!this.#kernelJob && good) this.#player.play(await this.#create(device, example, good));
    } finally {
      this.#card.showArrays(this.#kernelJob, this.#file);
    }
  }

  /** A file that is refused changes nothing. */
  async #useFile(file: File): Promise<void> {
    const example = chosenProgram();
    if (!this.#device || !('source' in example)) return;
    const draft = this.#good.get(example) ?? this.#card.draftOf(example);
    if (!draft) return;
    const job = await this.#create(this.#device, example, draft, file);
    if (!job.receiver) {
      job.destroy();
      throw new InputError(`this kernel reads no array, so it has no use for ${file.name}`);
    }
    hideNotice();
    this.#file = file;
    this.#player.play(job);
    this.#player.stage.fit();
    await this.#revise();
    announce(`${file.name} is the input`);
  }

  async #download(format: 'npy' | 'png'): Promise<void> {
    const { job, stage } = this.#player;
    if (!job) return;
    const name = `${menu('program').value}-${job.steps}.${format}`;
    const isColour = /^vec[34]<(u8|unorm8)>$/.test(this.#kernelJob?.subject.type ?? '');
    if (format === 'npy' || isColour) return download(await job.withResult((array) => save(array, { format })), name);
    using picture = await render(job.subject, stage.style);
    download(await save(picture, { format }), name);
  }
}
