// Which source files are searched for handlers, in the editor and on the command line alike.

export const SOURCE_GLOB = "**/*.{ts,mts,cts,tsx,js,mjs,cjs,jsx,py}";

/** Other people's code and build output. */
export const IGNORED_GLOBS = [
  ...["node_modules", "site-packages", "venv", ".venv", ".tox", "__pycache__", ".git"],
  ...["dist", "build", "out", ".next", ".nuxt", ".output", ".svelte-kit", ".vercel", ".wrangler"],
]
  .map((folder) => `**/${folder}/**`)
  .concat("**/*.d.ts", "**/*.min.js");

/** A larger file is a bundle or generated code. */
export const MAX_SOURCE_BYTES = 2_000_000;
