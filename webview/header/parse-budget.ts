/** Reads "2000", "2,000" or "2.5k". Null for anything that is not a whole, positive number of tokens. */
export function parseBudget(text: string): number | null {
  const plain = text.trim().replace(/[, _](?=\d{3}(?!\d))/g, "");
  const thousands = /^(\d+(?:\.\d{1,3})?) ?k$/i.exec(plain)?.[1];
  if (thousands === undefined && !/^\d+$/.test(plain)) return null;
  const tokens = thousands === undefined ? Number(plain) : Math.round(1000 * Number(thousands));
  return Number.isSafeInteger(tokens) && tokens > 0 ? tokens : null;
}
