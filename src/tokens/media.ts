// Each provider's published rule for images, at its default level of detail.
import type { ImageSize, Media } from "../model/piece";
import type { ModelTraits } from "./models";

/** Stands in for an image that is given only by reference. */
const TYPICAL_IMAGE: ImageSize = { width: 1024, height: 768 };
/** About one page. The rest of a longer document or recording comes from usage. */
const UNSIZED_MEDIA_TOKENS = 2000;

export function mediaTokens(media: Media, model: ModelTraits): number {
  return media.type === "image" ? imageTokens(media.size ?? TYPICAL_IMAGE, model) : UNSIZED_MEDIA_TOKENS;
}

function imageTokens(size: ImageSize, { vendor, version }: ModelTraits): number {
  if (vendor === "google") return version >= 3 ? 1120 : 256;
  if (vendor !== "openai") {
    const [longSide, cap] = version >= 4.7 ? [2576, 4784] : [1568, 1568];
    return Math.min(cap, patches(fit(size, longSide, Math.max), 28));
  }
  if (version >= 5.2) {
    const cap = version >= 5.6 ? Infinity : version >= 5.5 ? 10_000 : version >= 5.4 ? 2500 : 6144;
    return Math.min(cap, patches(size, 32)) * 1.2;
  }
  const tiles = patches(fit(fit(size, 2048, Math.max), 768, Math.min), 512);
  return version >= 5 ? 70 + 140 * tiles : 85 + 170 * tiles;
}

/** Shrinks an image until the side that `side` picks is within `limit`. */
function fit({ width, height }: ImageSize, limit: number, side: (a: number, b: number) => number): ImageSize {
  const scale = Math.min(1, limit / side(width, height));
  return { width: Math.round(width * scale), height: Math.round(height * scale) };
}

function patches({ width, height }: ImageSize, patch: number): number {
  return Math.ceil(width / patch) * Math.ceil(height / patch);
}
