// The kernel's text, and its mistakes. Tab leaves the editor, as it leaves any other field.
import { KernelError } from 'widegrid';
import type { Diagnostic } from 'widegrid';
import { byId, element } from './dom.js';
import { highlight } from './highlight.js';

export class Editor {
  readonly #code = byId('code', HTMLTextAreaElement);
  readonly #lines = byId('lines');
  readonly #messages = byId('diagnostics');

  constructor(onEdit: () => void) {
    this.#code.addEventListener('input', () => {
      this.#paint();
      onEdit();
    });
    this.#code.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || event.isComposing) return;
      const line = this.text.slice(0, this.#code.selectionStart).split('\n').at(-1) ?? '';
      const indent = (/^\s*/.exec(line)?.[0] ?? '') + (/[{(]\s*$/.test(line) ? '    ' : '');
      // No other way of inserting text can be undone.
      if (document.execCommand('insertText', false, `\n${indent}`)) event.preventDefault();
    });
  }

  get text(): string {
    return this.#code.value;
  }

  set text(text: string) {
    this.#code.value = text;
    this.#paint();
    this.#messages.replaceChildren();
    byId('editor').scrollTo(0, 0);
  }

  accept(warnings: readonly Diagnostic[]): void {
    if (this.#lines.querySelector('.underlay')) this.#paint();
    this.#code.ariaInvalid = 'false';
    const verdict = '✓ The kernel compiles.';
    // A screen reader reads out every replacement.
    if (warnings.length === 0 && this.#messages.textContent === verdict) return;
    this.#messages.replaceChildren(...warnings.flatMap((each) => this.#mark(each)), element('p', {}, verdict));
  }

  /** Marks what `error` says of the present text. `outcome` says what runs instead. */
  refuse(error: Error, outcome: string): void {
    this.#paint();
    this.#code.ariaInvalid = 'true';
    const diagnostics = error instanceof KernelError ? error.diagnostics : [];
    const messages = diagnostics.flatMap((diagnostic) => this.#mark(diagnostic));
    if (messages.length === 0) messages.push(element('p', { className: 'error' }, error.message));
    this.#messages.replaceChildren(...messages, element('p', {}, outcome));
  }

  #paint(): void {
    const lines = new DocumentFragment();
    for (const line of highlight(this.text)) lines.append(line);
    this.#lines.replaceChildren(lines);
    // Before the sheet grew, the textarea may have scrolled to follow the caret.
    byId('editor').scrollBy(this.#code.scrollLeft, this.#code.scrollTop);
    this.#code.scrollTo(0, 0);
  }

  /** Underlines it, and gives its message. */
  #mark({ severity, line, column, length, message, help }: Diagnostic): HTMLElement[] {
    const said = element('p', { className: severity }, message);
    const row = this.#lines.children[line - 1];
    if (row) {
      const lines = this.text.split('\n');
      // Columns count characters, and strings count UTF-16 units.
      const characters = Array.from(lines[line - 1] ?? '');
      const before = characters.slice(0, column - 1).join('');
      const marked = characters.slice(column - 1, column - 1 + length).join('');
      const underline = element('u', {}, marked || ' ');
      if (severity !== 'note') {
        row.classList.add(severity);
        row.append(element('span', { className: 'underlay' }, before, underline));
      }
      const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, before.length);
      const onclick = (): void => {
        this.#code.setSelectionRange(start, start + marked.length);
        this.#code.focus({ preventScroll: true });
        (underline.isConnected ? underline : row).scrollIntoView({ block: 'nearest', inline: 'nearest' });
      };
      said.prepend(element('button', { onclick }, `Line ${line}`));
    }
    return help ? [said, element('p', { className: 'help' }, `Help: ${help}`)] : [said];
  }
}
