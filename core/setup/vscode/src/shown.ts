import * as vscode from 'vscode';

import { emptyPush, type Push, type Suggestion, textOf } from './protocol';

/** What the extension's own ensue is doing. */
export type Phase = 'untrusted' | 'starting' | 'running' | 'stopped';

/** Holds what is on show. The connection writes it, and the views read it. */
export class Shown {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  phase: Phase = 'starting';
  push: Push = emptyPush;
  /** The answer to the last key. It stands beside the cursor until that moves. */
  remark = '';
  /** Whether ensue has offered ghost text at the cursor. A hint would run into it. */
  offersGhostText = false;

  update(change: Partial<Pick<Shown, 'phase' | 'push' | 'remark' | 'offersGhostText'>>): void {
    Object.assign(this, change);
    this.changed.fire();
  }

  /** Returns the suggestions and notices that were made for the text that a document has now. */
  of(document: vscode.TextDocument): Suggestion[] {
    const all = [...this.push.suggestions, ...this.push.notices];
    return all.filter((suggestion) => isIn(suggestion, document) && isCurrent(suggestion, document));
  }
}

export function isIn(suggestion: Suggestion, document: vscode.TextDocument): boolean {
  return vscode.Uri.parse(suggestion.uri).toString() === document.uri.toString();
}

// The lines are compared too, since versions begin anew when a file is closed and opened again.
function isCurrent(suggestion: Suggestion, document: vscode.TextDocument): boolean {
  const existingRows = suggestion.rows.filter((row) => row.change !== 'add');
  return (
    suggestion.version === document.version &&
    existingRows.every((row) => row.line < document.lineCount && document.lineAt(row.line).text === textOf(row))
  );
}
