const TILE = 6;

type Stroke = [x1: number, y1: number, x2: number, y2: number];

const RISING: Stroke[] = [-TILE, 0, TILE].map((shift) => [shift - 1, TILE + 1, shift + TILE + 1, -1]);
const FALLING: Stroke[] = [-TILE, 0, TILE].map((shift) => [shift - 1, -1, shift + TILE + 1, TILE + 1]);
const LEVEL: Stroke[] = [[0, 2.5, TILE, 2.5]];
const UPRIGHT: Stroke[] = [[2.5, 0, 2.5, TILE]];

const TEXTURES = {
  rising: RISING,
  falling: FALLING,
  level: LEVEL,
  upright: UPRIGHT,
  crossed: [...RISING, ...FALLING],
  grid: [...LEVEL, ...UPRIGHT],
  dotted: [
    [2, 2.5, 4, 2.5],
    [2, 3.5, 4, 3.5],
  ],
} satisfies Record<string, Stroke[]>;

export type Texture = keyof typeof TEXTURES;
export type Fill = string | CanvasPattern;

export function textured(texture: Texture, ground: string, ink: string): Fill {
  const tile = new OffscreenCanvas(TILE, TILE);
  const context = tile.getContext("2d");
  if (!context) throw new Error("The chart needs a canvas.");
  context.fillStyle = ground;
  context.fillRect(0, 0, TILE, TILE);
  context.strokeStyle = ink;
  for (const [x1, y1, x2, y2] of TEXTURES[texture]) {
    context.moveTo(x1, y1);
    context.lineTo(x2, y2);
  }
  context.stroke();
  return context.createPattern(tile, "repeat") ?? ground;
}
