// Covers the whole repository. Run from its root: tests/node_modules/.bin/eslint -c tests/eslint.config.js .

import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import ts from 'typescript-eslint';

export default [
  { ignores: ['target/', '**/node_modules/', '**/vendor/', '**/dist/', 'clients/typescript/src/generated/'] },
  js.configs.recommended,
  ...ts.config({ files: ['**/*.ts', '**/*.mts'], extends: [ts.configs.recommended] }),
  ...vue.configs['flat/essential'],
  // Inertia names a page after its file.
  { rules: { 'vue/multi-word-component-names': 'off' } },
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { ignores: ['ui/**'], languageOptions: { globals: globals.node } },
  // Browser tests pass functions to the page.
  { files: ['ui/**', 'tests/browser/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['ui/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Build nodes instead, so that text stays text.',
        })),
      ],
    },
  },
];
