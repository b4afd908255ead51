// Shows the diff of "Do this everywhere" as a read-only document.
import * as vscode from 'vscode';

import type { Preview } from './protocol';
import { forNotification } from './text';

const scheme = 'ensue-preview';

export class Previews implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(scheme, this);
  private last?: Preview;
  private count = 0;

  provideTextDocumentContent(): string {
    return this.last?.diff ?? '';
  }

  async show(preview: Preview): Promise<void> {
    await this.take();
    this.last = preview;
    // VS Code keeps a document's text for a while after it is closed, so each preview has an address of its own.
    this.count += 1;
    const uri = vscode.Uri.from({ scheme, path: 'Do this everywhere.diff', query: String(this.count) });
    await vscode.window.showTextDocument(uri, { preview: false });

    const choice = await vscode.window.showInformationMessage(forNotification(preview.summary), 'Apply');
    if (choice === 'Apply' && this.last === preview) {
      await vscode.commands.executeCommand('ensue.applyPreview');
    }
  }

  /** Closes the last preview, and returns it. */
  async take(): Promise<Preview | undefined> {
    const preview = this.last;
    this.last = undefined;
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const isPreview = ({ input }: vscode.Tab) => input instanceof vscode.TabInputText && input.uri.scheme === scheme;
    await vscode.window.tabGroups.close(tabs.filter(isPreview));
    return preview;
  }

  dispose(): void {
    this.registration.dispose();
  }
}
