import js from '@eslint/js';
import globals from 'globals';
// It needs TypeScript 6's API, so package.json installs that as `typescript`. tsc is that of `@typescript/native`.
import typescript from 'typescript-eslint';

export default [
  { ignores: ['.env/', 'build*/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.nodeBuiltin } },
  // Parts of these run in a page.
  { files: ['tests/web/**', 'bench/web/**'], languageOptions: { globals: globals.browser } },
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ['web/**/*.ts'] })),
  { files: ['web/**/*.ts'], languageOptions: { parserOptions: { projectService: true } } },
];
