const SCALES: Partial<Record<string, number>> = { k: 1000, m: 1_000_000 };
/** Groups of three, with the same mark throughout: 5,000, 5.000, 5 000, 5'000 or 5_000. */
const GROUPED = /^[1-9]\d{0,2}([,.\s'’_])\d{3}(?:\1\d{3})*$/;

/** Reads "2000", "2,000", "2.000", "2.5k" or "1M". Null for what is unclear, or no whole, positive number. */
export function parseBudget(text: string): number | null {
  const [, figure = "", suffix = ""] =
    /^(.*\d)\s*([km]?)(?:\s*tokens?)?$/.exec(text.trim().toLowerCase()) ?? [];
  const scale = SCALES[suffix];
  let tokens = NaN;
  // "1,500k" may mean either of two numbers, so a fraction has no third digit.
  if (scale && /^\d+(?:[.,]\d{1,2})?$/.test(figure))
    tokens = Math.round(scale * Number(figure.replace(",", ".")));
  else if (!scale && (/^\d+$/.test(figure) || GROUPED.test(figure)))
    tokens = Number(figure.replace(/\D/g, ""));
  return Number.isSafeInteger(tokens) && tokens > 0 ? tokens : null;
}
