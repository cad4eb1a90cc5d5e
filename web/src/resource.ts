import { call } from './engine.js';

function release(handle: number): void {
  void call('release', { handle });
}

// The collector knows nothing of GPU memory and may come late, so this only catches what was forgotten.
const forgotten = new FinalizationRegistry(release);

// Browsers without `using` lack the symbol. This is the one that compilers fall back to.
(Symbol as { dispose?: symbol }).dispose ??= Symbol.for('Symbol.dispose');

/** An object of the engine's. Free it with `destroy()`, or declare it with `using`. */
export abstract class Resource implements Disposable {
  /** @internal */
  readonly kind: string;
  /** @internal */
  readonly handle: number;

  /** @internal */
  constructor(kind: string, handle: number) {
    this.kind = kind;
    this.handle = handle;
    forgotten.register(this, handle, this);
  }

  /** Frees it once the calls made so far are done. Later calls that use it reject. */
  destroy(): void {
    if (forgotten.unregister(this)) release(this.handle);
  }

  [Symbol.dispose](): void {
    this.destroy();
  }
}
