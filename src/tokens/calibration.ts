const MIN_SAMPLES = 3;
const KEPT_SAMPLES = 31;

/** The median of measured ÷ estimated over one model's large results so far. */
export class Calibration {
  factor = 1;
  private ratios: number[] = [];

  copy(): Calibration {
    const copy = new Calibration();
    [copy.factor, copy.ratios] = [this.factor, [...this.ratios]];
    return copy;
  }

  /** `estimated` was made with the present factor. */
  observe(measured: number, estimated: number): void {
    const ratio = (measured / estimated) * this.factor;
    // Beyond this the growth was something else, not a different tokenizer.
    if (ratio < 0.5 || ratio > 2) return;
    if (this.ratios.push(ratio) > KEPT_SAMPLES) this.ratios.shift();
    if (this.ratios.length < MIN_SAMPLES) return;
    this.factor = this.ratios.toSorted((a, b) => a - b)[(this.ratios.length - 1) >> 1] ?? 1;
  }
}
