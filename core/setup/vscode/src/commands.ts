// Sends each command to the ensue that it concerns. What the keys do is decided there.
//
// A server that the user has wrapped with a shim is an ensue too, started by another extension. Each ensue lists its
// commands with a suffix of its own, such as ensue.step-4711, and its client registers them with VS Code.
import * as vscode from 'vscode';

import { type Connection, cursorOf } from './connection';
import type { Entry } from './list';
import type { Shown } from './shown';
import { forNotification } from './text';

const atCursor = ['ensue.step', 'ensue.skip', 'ensue.reject', 'ensue.suggest', 'ensue.everywhere'];
const forBest = ['ensue.applyAll', 'ensue.applyGroup', 'ensue.preview', 'ensue.revert', 'ensue.why'];
const forAll = ['ensue.pause', 'ensue.resume', 'ensue.dismissAll', 'ensue.intent'];
const standing = 'ensue.standing';

/** Registers the commands. onArrival is called when a key has taken the cursor somewhere. */
export function registerCommands(connection: Connection, shown: Shown, onArrival: () => void): vscode.Disposable[] {
  // A key that is pressed quickly twice must find the cursor where the first press has put it.
  let queue = Promise.resolve();
  const enqueue = (work: () => Promise<void>) => {
    queue = queue.then(work).catch((error: unknown) => {
      const cause = error instanceof Error ? error.message : String(error);
      void vscode.window.showWarningMessage(forNotification(cause));
    });
    return queue;
  };

  const run = (command: string, ...words: string[]) =>
    enqueue(async () => {
      const lastArrival = connection.arrival;
      shown.update({ remark: '', offersGhostText: false });
      await send(command, words, shown);
      if (connection.arrival !== lastArrival) {
        await connection.arrival;
        onArrival();
      }
    });

  const askIntent = async () => {
    const words = await vscode.window.showInputBox({ prompt: 'What are you doing?' });
    if (words !== undefined) {
      await run('ensue.intent', words);
    }
  };
  const onListed = (command: string) => (entry?: Entry) =>
    enqueue(async () => {
      if (entry?.type === 'suggestion') {
        await connection.execute(command, entry.suggestion.id);
      }
    });

  // An ensue behind a shim has opened its preview as a file, and is found as for any other command.
  const applyPreview = () =>
    enqueue(async () => {
      const own = await connection.previews.take();
      await (own ? connection.execute('ensue.applyPreview', own.id) : send('ensue.applyPreview', [], shown));
    });

  const register = vscode.commands.registerCommand;
  const plain = [...atCursor, ...forBest, ...forAll].filter((command) => command !== 'ensue.intent');
  return [
    ...plain.map((command) => register(command, () => run(command))),
    register('ensue.intent', askIntent),
    register('ensue.applyPreview', applyPreview),
    register('ensue.applyListed', onListed('ensue.apply')),
    register('ensue.rejectListed', onListed('ensue.dismiss')),
    register('ensue.restart', () => {
      queue = Promise.resolve(); // a command may be waiting for an ensue that hangs
      return connection.restart();
    }),
  ];
}

async function send(command: string, words: string[], shown: Shown): Promise<void> {
  const listed = (await vscode.commands.getCommands()).filter((id) => id.startsWith(`${standing}-`));
  let suffixes = listed.map((id) => id.slice(standing.length));
  if (suffixes.length === 0) {
    throw new Error(whyNotRunning(shown));
  }

  const editor = vscode.window.activeTextEditor;
  const cursor = editor ? cursorOf(editor) : {};
  if (suffixes.length > 1 && !forAll.includes(command)) {
    const standings = await Promise.all(listed.map((id) => vscode.commands.executeCommand<number>(id, cursor)));
    const best = standings.indexOf(Math.max(...standings));
    suffixes = suffixes.slice(best, best + 1);
  }
  const args = atCursor.includes(command) ? [cursor] : words;
  await Promise.all(suffixes.map((suffix) => vscode.commands.executeCommand(command + suffix, ...args)));
}

function whyNotRunning(shown: Shown): string {
  switch (shown.phase) {
    case 'untrusted':
      return 'it starts once you trust this workspace.';
    case 'stopped':
      return 'the program does not run. Check the setting ensue.path, or use the command "ensue: Restart".';
    default:
      return 'it is still starting.';
  }
}
