// Covers the whole repository. Run from its root: tests/node_modules/.bin/eslint -c tests/eslint.config.js .

import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/', '**/node_modules/', '**/vendor/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { ignores: ['src/**'], languageOptions: { globals: globals.node } },
  // Browser tests pass functions to the page.
  { files: ['src/**', 'tests/browser/**', 'examples/**/public/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['src/**'],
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
