// Serves the sample project until it is interrupted. `make try-vscode` runs it.
import console from 'node:console';

import { CodeServer, interruption } from './code-server.mjs';

const server = new CodeServer();
const interrupted = interruption();
try {
  await server.start('--disable-workspace-trust');
  console.log(`Open ${server.url} and give the password ${server.password}`);
  console.log('The first line of prices.py, store.py and settings.py says what to try.');
  console.log('Ctrl+C ends it, and removes this copy of the project.');
  await interrupted;
} finally {
  await server.stop();
}
