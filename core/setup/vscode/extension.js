// Starts ensue with no server for every file, and sends each command to the ensue that it concerns.
// A wrapped server is an ensue too: each lists its commands with a suffix of its own.
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

const forAll = ['ensue.pause', 'ensue.resume', 'ensue.dismissAll', 'ensue.intent'];
const standing = 'ensue.standing';
let client;

async function send(command) {
  const listed = (await vscode.commands.getCommands()).filter((id) => id.startsWith(standing + '-'));
  let suffixes = listed.map((id) => id.slice(standing.length));
  const editor = vscode.window.activeTextEditor;
  const cursor = editor ? client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active) : {};
  const words = [];
  if (command === 'ensue.step') {
    words.push(cursor);
  } else if (command === 'ensue.intent') {
    words.push(await vscode.window.showInputBox({ prompt: 'What are you doing?' }));
    if (words[0] === undefined) return;
  }
  if (suffixes.length === 0) {
    vscode.window.showErrorMessage('ensue does not run: check the setting ensue.path.');
  } else if (!forAll.includes(command)) {
    const standings = await Promise.all(listed.map((id) => vscode.commands.executeCommand(id, cursor)));
    suffixes = [suffixes[standings.indexOf(Math.max(...standings))]];
  }
  await Promise.all(suffixes.map((suffix) => vscode.commands.executeCommand(command + suffix, ...words)));
}

exports.activate = (context) => {
  for (const { command } of context.extension.packageJSON.contributes.commands) {
    context.subscriptions.push(vscode.commands.registerCommand(command, () => send(command)));
  }
  const server = { command: vscode.workspace.getConfiguration('ensue').get('path'), args: ['--stdio'] };
  client = new LanguageClient('ensue', 'ensue', server, { documentSelector: [{ scheme: 'file' }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
