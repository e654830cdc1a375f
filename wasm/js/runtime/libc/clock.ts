// A program's clocks, in milliseconds. Sleeping moves the time of day on at once, since a page's thread may not wait.

export class Clock {
  readonly #started = performance.now();
  #epoch = Date.now();

  /** Since the program started, without its sleep. */
  running(): number {
    return performance.now() - this.#started;
  }

  /** Since 1970. It never goes back. */
  now(): number {
    return this.#epoch + this.running();
  }

  skip(milliseconds: number): void {
    this.#epoch += milliseconds;
  }
}
