// Runs the extension's own ensue, which wraps no server. The user's servers are never touched, so they work on if it
// is missing or crashes.
import * as vscode from 'vscode';
import * as lsp from 'vscode-languageclient/node';

import type { Previews } from './preview';
import { cursorNotification, emptyPush, previewNotification, suggestionsNotification } from './protocol';
import type { Shown } from './shown';
import { forNotification, forStatusBar } from './text';

/** A longer message would not be read beside the cursor. */
const maxRemarkLength = 60;
const statusMessageMs = 8000;

/** The library shows up to three notifications for one failure. This client leaves them in the log. */
class QuietClient extends lsp.LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** Asks ensue to push its suggestions and previews, and to send no diagnostics. */
const frontEndFeature: lsp.StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { ensue: { suggestions: true, preview: true } };
  },
  initialize: () => undefined,
  getState: () => ({ kind: 'static' }),
  clear: () => undefined,
};

export class Connection {
  private readonly log = vscode.window.createOutputChannel('ensue', { log: true });
  private client?: lsp.LanguageClient;
  private restarted = Promise.resolve();
  /** Settles when the cursor has arrived where ensue last sent it. */
  arrival: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly shown: Shown,
    readonly previews: Previews,
  ) {
    context.subscriptions.push(this.log);
  }

  /** Starts ensue, after stopping the one that runs. Calls wait for each other, so that there are never two. */
  restart(): Promise<void> {
    this.restarted = this.restarted.then(async () => {
      await this.stop();
      await this.previews.take(); // its id would mean something else to the next ensue
      const phase = vscode.workspace.isTrusted ? 'starting' : 'untrusted';
      this.shown.update({ phase, push: emptyPush });
      if (vscode.workspace.isTrusted) {
        // It is not awaited: a program that never answers must not hold up the restart that replaces it.
        void this.start();
      }
    });
    return this.restarted;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await this.stopClient(client);
  }

  private async stopClient(client?: lsp.LanguageClient): Promise<void> {
    await client?.stop().catch((error: unknown) => this.log.warn(`Stopping ensue: ${String(error)}`));
  }

  /** Sends a command to this ensue alone. The id of a suggestion means something else to any other. */
  async execute(command: string, ...args: string[]): Promise<void> {
    await this.client?.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: args });
  }

  async sendCursor(editor: vscode.TextEditor): Promise<void> {
    if (this.client?.isRunning() && editor.document.uri.scheme === 'file') {
      await this.client.sendNotification(cursorNotification, cursorOf(editor));
    }
  }

  private async start(): Promise<void> {
    // Both settings have the scope "machine", so VS Code ignores them in a workspace's settings.
    const settings = vscode.workspace.getConfiguration('ensue');
    const chosenPath = settings.get<string>('path', '');
    const bundledPath = this.context.asAbsolutePath(process.platform === 'win32' ? 'bin/ensue.exe' : 'bin/ensue');
    const server: lsp.Executable = {
      command: chosenPath === '' ? bundledPath : chosenPath,
      args: ['--stdio', ...settings.get<string[]>('arguments', [])],
      // By default it is the workspace, whose own files a relative path would then name.
      options: { cwd: this.context.extensionPath },
    };
    const mend = chosenPath === '' ? 'Install the extension again.' : 'Correct or clear the setting ensue.path.';

    const client = new QuietClient('ensue', 'ensue', server, this.clientOptions());
    this.client = client;
    client.registerFeature(frontEndFeature);
    client.onNotification(suggestionsNotification, (push) => {
      if (this.client === client) {
        this.shown.update({ push });
      }
    });
    client.onNotification(previewNotification, (preview) => void this.previews.show(preview));
    client.onNotification(lsp.ShowMessageNotification.type, (params) => this.showMessage(params));
    client.onDidChangeState(({ oldState, newState }) => {
      if (newState === lsp.State.Starting || newState === lsp.State.Running) {
        return;
      }
      if (oldState === lsp.State.Running) {
        void this.reportFailure(client, 'the program has stopped. Your language servers are not affected.');
      } else {
        const advice = server.args?.length === 1 ? mend : 'Check the settings ensue.path and ensue.arguments.';
        void this.reportFailure(client, `${server.command} did not start. ${advice}`);
      }
    });
    await client.start().catch(() => undefined); // the change of state has reported it
    if (this.client === client) {
      this.shown.update({ phase: 'running' });
    } else {
      // If it was replaced while it started, it could not be stopped then.
      await this.stopClient(client);
    }
  }

  private clientOptions(): lsp.LanguageClientOptions {
    return {
      documentSelector: [{ scheme: 'file' }],
      outputChannel: this.log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => ({ action: lsp.CloseAction.DoNotRestart, handled: true }),
      },
      middleware: {
        window: {
          showDocument: (params, token, next) => {
            const result = Promise.resolve(next(params, token)) as Promise<lsp.ShowDocumentResult>;
            this.arrival = result;
            return result;
          },
        },
        provideInlineCompletionItems: async (document, position, context, token, next) => {
          if (!vscode.workspace.getConfiguration('ensue', document).get('ghostText')) {
            return [];
          }
          const result = await next(document, position, context, token);
          const items = Array.isArray(result) ? result : (result?.items ?? []);
          this.shown.update({ offersGhostText: items.length > 0 });
          return result;
        },
      },
    };
  }

  /** Keys are pressed many times a minute, so their answers go beside the cursor and not into notifications. */
  private showMessage({ type, message: whole }: lsp.ShowMessageParams): void {
    const message = whole.replace(/^ensue: /, '');
    this.log.info(message);
    if (type === lsp.MessageType.Error || type === lsp.MessageType.Warning) {
      void vscode.window.showWarningMessage(forNotification(message));
    } else if (message.length > maxRemarkLength) {
      void vscode.window.showInformationMessage(forNotification(message));
    } else {
      this.shown.update({ remark: message });
      vscode.window.setStatusBarMessage(forStatusBar(message), statusMessageMs);
    }
  }

  /** Tells the user once, and not at all of a client that was stopped on purpose. */
  private async reportFailure(client: lsp.LanguageClient, message: string): Promise<void> {
    if (this.client !== client) {
      return;
    }
    this.client = undefined;
    this.shown.update({ phase: 'stopped', push: emptyPush });
    const choice = await vscode.window.showErrorMessage(forNotification(message), 'Restart', 'Show log');
    if (choice === 'Restart') {
      await this.restart();
    } else if (choice === 'Show log') {
      this.log.show();
    }
  }
}

export function cursorOf(editor: vscode.TextEditor): lsp.TextDocumentPositionParams {
  const { line, character } = editor.selection.active;
  return { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
}
