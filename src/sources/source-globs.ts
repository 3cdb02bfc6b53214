// Which source files are searched for handlers, in the editor and on the command line alike.

export const SOURCE_GLOB = "**/*.{ts,mts,cts,tsx,js,mjs,cjs,jsx,py}";

/** Other people's code. */
export const DEPENDENCY_GLOB = "**/{node_modules,site-packages}/**";

export const IGNORED_GLOBS = [
  DEPENDENCY_GLOB,
  "**/{.git,venv,.venv,.tox,__pycache__}/**",
  "**/{dist,build,out,.next,.nuxt,.output,.svelte-kit,.vercel,.wrangler}/**",
  "**/*.{d.ts,min.js}",
];

/** Their tools are not the product's. Examples are, since people copy them. */
export const TEST_GLOBS = [
  "**/{test,tests,__tests__,e2e,fixtures,__fixtures__,testdata,testHelpers,test-helpers,test-utils,mocks,__mocks__}/**",
  "**/*.{test,vitest,spec,test-d,fixture,mock}.*",
  "**/{test_*,*_test,conftest}.py",
];

/** A larger file is a bundle or generated code. */
export const MAX_SOURCE_BYTES = 2_000_000;
