// Chooses the steps between two frames, and measures their rate.

/** Milliseconds of stepping in a frame: about one refresh of the screen, and never so long that the page drags. */
const leastBudget = 16;
const mostBudget = 200;
/** The rate is a mean over about this many milliseconds of stepping. */
const memory = 500;

export class Pacer {
  /** A power of two, since each other count may need shaders of its own. */
  #count = 1;
  #steps = 0;
  #time = 0;
  #warm = false;

  next(most: number): number {
    return (this.#count = Math.min(this.#count, most));
  }

  /** `count` steps took `stepping` milliseconds, and their picture took `drawing`. */
  record(count: number, stepping: number, drawing: number): void {
    // Drawing includes a wait for the device, as stepping does. The budget must exceed it, or the count could not grow.
    const budget = Math.min(Math.max(2 * drawing, leastBudget), mostBudget);
    if (stepping < budget * 0.6) this.#count = count * 2;
    if (stepping > budget * 1.5) this.#count = 2 ** Math.max(0, Math.floor(Math.log2((count * budget) / stepping)));
    // The first steps include compiling.
    if (this.#warm) {
      const kept = Math.exp(-(stepping + drawing) / memory);
      this.#steps = this.#steps * kept + count;
      this.#time = this.#time * kept + stepping;
    }
    this.#warm = true;
  }

  /** Drawing is not counted. */
  get stepsPerSecond(): number | undefined {
    return this.#time > 0 ? (1000 * this.#steps) / this.#time : undefined;
  }
}
