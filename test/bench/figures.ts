export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** What this process has used so far, on all its threads. */
export function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** One figure beside its target. CPU time is what to go by when other work shares the cores. */
export function report(what: string, value: number, target: number, { unit = "ms", cpu = NaN } = {}) {
  const figure = `${value.toFixed(unit === "ms" ? 0 : 1)} ${unit}`;
  const verdict = `target ${target} ${unit}${value < target ? "" : ", missed"}`;
  const aside = Number.isNaN(cpu) ? "" : `CPU ${Math.round(cpu)} ms`;
  console.log(`${what.padEnd(62)}${figure.padStart(9)}  ${aside.padEnd(13)}${verdict}`);
}
