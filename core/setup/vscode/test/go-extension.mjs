// Stands in for a language's own extension that the user has pointed at a shim: it runs gopls inside a second ensue.
import process from 'node:process';

import { LanguageClient } from 'vscode-languageclient/node';

export function activate() {
  const server = { command: process.env.ENSUE, args: ['--', 'gopls'] };
  return new LanguageClient('go', 'go', server, { documentSelector: ['go'] }).start();
}
