import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  js.configs.recommended,
  { rules: { curly: 'error', eqeqeq: 'error', complexity: ['error', 15] } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    // These are the browser's, for the functions that the tests run in the page.
    files: ['test/**/*.mjs'],
    languageOptions: { globals: { getComputedStyle: 'readonly' } },
  },
);
