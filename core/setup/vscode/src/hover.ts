// Shows a suggestion's reason and its whole diff, in a hover and in the list.
import * as vscode from 'vscode';

import { isOnLine, marksOf, type Row, type Suggestion, textOf } from './protocol';
import type { Shown } from './shown';
import { codeBlock } from './text';

export function registerHover(shown: Shown): vscode.Disposable {
  return vscode.languages.registerHoverProvider(
    { scheme: 'file' },
    {
      provideHover: (document, { line }) => {
        const here = shown.of(document).filter((suggestion) => isOnLine(suggestion, line));
        return here.length > 0 ? new vscode.Hover(here.map(describe)) : undefined;
      },
    },
  );
}

export function describe(suggestion: Suggestion): vscode.MarkdownString {
  const heading = ['ensue', ...marksOf(suggestion)].join(', ');
  const markdown = new vscode.MarkdownString().appendText(`${heading}: ${suggestion.reason}`);
  if (suggestion.rows.length > 0) {
    markdown.appendMarkdown(codeBlock(suggestion.rows.flatMap(diffLinesOf).join('\n'), 'diff'));
  }
  if (suggestion.rule !== undefined) {
    markdown.appendText(`"Do this everywhere" (Alt+E) previews all sites of ${suggestion.rule}`);
  }
  return markdown;
}

function diffLinesOf(row: Row): string[] {
  if (row.change !== 'edit') {
    return [`${row.change === 'add' ? '+' : '-'} ${textOf(row)}`];
  }
  const after = row.parts.filter((part) => part.change !== 'remove').map((part) => part.text);
  return [`- ${textOf(row)}`, `+ ${after.join('')}`];
}
