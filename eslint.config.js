import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['.env/', 'build*/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.nodeBuiltin } },
];
