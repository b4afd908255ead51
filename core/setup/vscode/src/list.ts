// The view "Pending edits", which lists what is on show by file.
import { posix } from 'node:path';

import * as vscode from 'vscode';

import { describe } from './hover';
import { marksOf, type Push, type Suggestion } from './protocol';
import type { Shown } from './shown';

export type Entry =
  | { type: 'file'; uri: string; suggestions: Suggestion[] }
  | { type: 'suggestion'; suggestion: Suggestion };

export function registerList(shown: Shown): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  const view = vscode.window.createTreeView<Entry>('ensue.edits', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (parent) => (parent ? childrenOf(parent) : filesOf(shown.push)),
      getTreeItem: (entry) => (entry.type === 'file' ? fileItem(entry) : suggestionItem(entry.suggestion)),
    },
  });

  let listed = shown.push;
  const listener = shown.onDidChange(() => {
    if (shown.push === listed) {
      return;
    }
    listed = shown.push;
    const total = listed.counts.deductions + listed.counts.guesses;
    view.message = total > listed.suggestions.length ? `The next ${listed.suggestions.length} of ${total}` : undefined;
    changed.fire(undefined);
  });
  return vscode.Disposable.from(listener, view, changed);
}

// The keys' order follows the cursor. The list is sorted by place, so that it holds still under the mouse.
function filesOf(push: Push): Entry[] {
  const all = [...push.suggestions, ...push.notices].sort((a, b) => a.range.start.line - b.range.start.line);
  const uris = [...new Set(all.map((suggestion) => suggestion.uri))].sort();
  return uris.map((uri) => ({ type: 'file', uri, suggestions: all.filter((suggestion) => suggestion.uri === uri) }));
}

function childrenOf(parent: Entry): Entry[] {
  return parent.type === 'file' ? parent.suggestions.map((suggestion) => ({ type: 'suggestion', suggestion })) : [];
}

function fileItem(file: { uri: string; suggestions: Suggestion[] }): vscode.TreeItem {
  const uri = vscode.Uri.parse(file.uri);
  const folder = posix.dirname(vscode.workspace.asRelativePath(uri));
  const item = new vscode.TreeItem(uri, vscode.TreeItemCollapsibleState.Expanded);
  item.id = file.uri;
  item.iconPath = vscode.ThemeIcon.File;
  item.description = `${folder === '.' ? '' : `${folder} · `}${file.suggestions.length}`;
  item.contextValue = 'file';
  return item;
}

function suggestionItem(suggestion: Suggestion): vscode.TreeItem {
  const { line, character } = suggestion.range.start;
  const selection = new vscode.Range(line, character, line, character);
  const uri = vscode.Uri.parse(suggestion.uri);
  const item = new vscode.TreeItem(suggestion.label);
  item.id = suggestion.id;
  item.description = [`line ${line + 1}`, ...marksOf(suggestion)].join(' · ');
  item.tooltip = describe(suggestion);
  item.iconPath = iconOf(suggestion);
  item.contextValue = suggestion.newText === null ? 'place' : 'edit';
  item.command = { title: 'Go to', command: 'vscode.open', arguments: [uri, { selection }] };
  return item;
}

function iconOf(suggestion: Suggestion): vscode.ThemeIcon {
  if (suggestion.notice) {
    return new vscode.ThemeIcon('info');
  }
  if (suggestion.kind === 'guess') {
    return new vscode.ThemeIcon('question', new vscode.ThemeColor('ensue.guessForeground'));
  }
  return new vscode.ThemeIcon('edit', new vscode.ThemeColor('ensue.addedForeground'));
}
