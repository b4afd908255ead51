// The entry point. It connects VS Code's events to the connection and the views.
import * as vscode from 'vscode';

import { registerCommands } from './commands';
import { Connection } from './connection';
import { Decorations } from './decorations';
import { registerHover } from './hover';
import { registerList } from './list';
import { Previews } from './preview';
import { Shown } from './shown';
import { registerStatus } from './status';

/** After so long without a move, the cursor has come to rest. */
const cursorRestMs = 100;

let running: Connection | undefined;

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const shown = new Shown();
  const previews = new Previews();
  const connection = new Connection(context, shown, previews);
  const decorations = new Decorations(shown);
  const draw = () => decorations.draw();

  const showCrampedDiff = () => {
    const editor = vscode.window.activeTextEditor;
    if (editor && decorations.isCrampedAtCursor(editor)) {
      void vscode.commands.executeCommand('editor.action.showHover', { focus: 'noAutoFocus' });
    }
  };

  context.subscriptions.push(
    decorations,
    previews,
    registerStatus(shown),
    registerList(shown),
    registerHover(shown),
    ...registerCommands(connection, shown, showCrampedDiff),
    ...followCursor(connection, shown),
    ...followOnShow(shown),
    shown.onDidChange(draw),
    // This takes a suggestion off a changed text at once, without waiting for ensue.
    vscode.workspace.onDidChangeTextDocument(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.window.onDidChangeTextEditorVisibleRanges(draw),
    vscode.window.onDidChangeTextEditorOptions(draw),
    vscode.workspace.onDidGrantWorkspaceTrust(() => connection.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('ensue.path') || change.affectsConfiguration('ensue.arguments')) {
        void connection.restart();
      }
      draw();
    }),
  );
  running = connection;
  return connection.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Tells ensue where the cursor rests, and takes away what stood beside it when the user moves it. */
function followCursor(connection: Connection, shown: Shown): vscode.Disposable[] {
  let timer: NodeJS.Timeout | undefined;
  const moved = (byUser: boolean) => {
    shown.update({ offersGhostText: false, remark: byUser ? '' : shown.remark });
    clearTimeout(timer);
    timer = setTimeout(() => {
      const editor = vscode.window.activeTextEditor;
      if (editor) {
        void connection.sendCursor(editor);
      }
    }, cursorRestMs);
  };

  const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
  return [
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => moved(kind === Keyboard || kind === Mouse)),
    vscode.window.onDidChangeActiveTextEditor(() => moved(false)),
    vscode.workspace.onDidChangeTextDocument(({ reason }) => {
      if (reason !== undefined) {
        shown.update({ remark: '' }); // after an undo, "made 3 edits" is no longer true
      }
    }),
    new vscode.Disposable(() => clearTimeout(timer)),
  ];
}

/** Keeps the context ensue.onShow, without which the keys that VS Code also uses are left to it. */
function followOnShow(shown: Shown): vscode.Disposable[] {
  // An ensue that wraps a server belongs to another extension, and shows its suggestions as diagnostics.
  const filesWithDiagnostics = new Set<string>();
  let wasOnShow = false;
  const update = () => {
    const isOnShow = shown.push.suggestions.length + shown.push.notices.length + filesWithDiagnostics.size > 0;
    if (isOnShow !== wasOnShow) {
      wasOnShow = isOnShow;
      void vscode.commands.executeCommand('setContext', 'ensue.onShow', isOnShow);
    }
  };

  const diagnosticsListener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) {
      if (vscode.languages.getDiagnostics(uri).some((diagnostic) => diagnostic.source === 'ensue')) {
        filesWithDiagnostics.add(uri.toString());
      } else {
        filesWithDiagnostics.delete(uri.toString());
      }
    }
    update();
  });
  return [diagnosticsListener, shown.onDidChange(update)];
}
