// The card with the program's text, its values and its file.
import { byId } from './dom.js';
import { Editor } from './editor.js';
import type { Draft, KernelJob } from './kernel-job.js';
import type { Example, Model, Program } from './programs.js';
import { fixSize, menu } from './setup.js';
import { ValueForm } from './values.js';

/** Milliseconds without a key before the text is compiled. */
const typingPause = 300;

function scriptOf({ className }: Model, shape: readonly number[]): string {
  return `// The same, in a page of your own.
import * as wg from 'widegrid';

const device = await wg.Device.open();
const simulation = await wg.${className}.create(device, {
    shape: [${shape.join(', ')}],
});

for (;;) {
    await simulation.step(16);
    await wg.draw(canvas, simulation);
    await device.sync();
}
`;
}

export class SourceCard {
  readonly editor: Editor;
  readonly #values: ValueForm;
  /** What the user has made of each example, so that looking at another loses nothing. */
  readonly #edits = new Map<Example, string>();
  #example?: Example;
  #timer?: number;

  constructor(onChange: () => void) {
    const edited = (): void => {
      if (this.#example) this.#edits.set(this.#example, this.editor.text);
      byId('restore').hidden = this.editor.text === this.#example?.source;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(onChange, typingPause);
    };
    this.editor = new Editor(edited);
    this.#values = new ValueForm(onChange);
    byId('restore').onclick = () => {
      this.editor.text = this.#example?.source ?? '';
      this.#values.clear();
      byId('code').focus();
      edited();
    };
  }

  show(program: Program, shape: readonly number[]): void {
    const example = 'source' in program ? program : undefined;
    if (example && example === this.#example) return;
    this.#example = example;
    this.editor.text = 'source' in program ? (this.#edits.get(program) ?? program.source) : scriptOf(program, shape);
    this.#values.turnTo(program);
    byId('code', HTMLTextAreaElement).readOnly = !example;
    byId('code').ariaLabel = example ? 'Kernel source' : 'JavaScript for this simulation';
    byId('title').textContent = example ? 'Kernel' : 'Simulation';
    byId('about').textContent = program.about;
    byId('restore').hidden = !example || this.editor.text === example.source;
    byId('input').hidden = !example;
  }

  /** The text and the values as they are now. Undefined if the card shows another program by now. */
  draftOf(example: Example): Draft | undefined {
    if (example !== this.#example) return undefined;
    return {
      source: this.editor.text,
      values: (parameters) => {
        this.#values.show(parameters, example.sliders);
        return this.#values.read();
      },
    };
  }

  /** Where the job's input comes from, and which of its arrays is drawn. */
  showArrays(job: KernelJob | undefined, file: File | undefined): void {
    const text = file ? `${job?.receiver ?? 'unused'}: ${file.name}` : 'or drop one';
    Object.assign(byId('file-name'), { textContent: text, title: text });
    byId('forget').hidden = !file;
    fixSize(file && job?.receiver ? job.grid.shape : undefined);
    menu('shown').replaceChildren(...(job?.names ?? []).map((name) => new Option(name)));
    menu('shown').value = job?.shown ?? '';
    byId('shown-field').hidden = !job;
  }
}
