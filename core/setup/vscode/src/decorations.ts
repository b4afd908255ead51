// Draws the layout of each visible editor, with the hint and the answers to keys.
import * as vscode from 'vscode';

import { Layout, type Mark, type Style } from './layout';
import { isOnLine, linesOf, type Suggestion } from './protocol';
import { isIn, type Shown } from './shown';

function color(name: string): vscode.ThemeColor {
  return new vscode.ThemeColor(`ensue.${name}`);
}

/** Returns the styles that differ between a deduction and a guess. So that colour is not all, a guess is italic. */
function stylesOf(kind: Suggestion['kind']): [Style, vscode.DecorationRenderOptions][] {
  const isGuess = kind === 'guess';
  const foreground = color(isGuess ? 'guessForeground' : 'addedForeground');
  const added = {
    color: foreground,
    backgroundColor: color(isGuess ? 'guessBackground' : 'addedBackground'),
    fontStyle: isGuess ? 'italic' : 'normal',
  };
  const ruler = { overviewRulerColor: foreground, overviewRulerLane: vscode.OverviewRulerLane.Center };
  const rule = { ...ruler, isWholeLine: true, borderColor: foreground, borderStyle: isGuess ? 'dashed' : 'solid' };
  return [
    // An insertion is a "before", so that it precedes a note when both stand at the end of a line.
    [`inserted-${kind}`, { ...ruler, before: added }],
    [`block-${kind}`, { after: { ...added, height: '100%' } }],
    [`ruleAbove-${kind}`, { ...rule, borderWidth: '1px 0 0 0' }],
    [`ruleBelow-${kind}`, { ...rule, borderWidth: '0 0 1px 0' }],
    [`label-${kind}`, { after: { color: foreground, fontStyle: 'italic' } }],
  ];
}

const styles = new Map<Style, vscode.DecorationRenderOptions>([
  // It has no background, which would also lie under the words that are put in after it.
  ['removed', { color: color('removedForeground'), textDecoration: 'line-through' }],
  ['removedLine', { isWholeLine: true, backgroundColor: new vscode.ThemeColor('diffEditor.removedLineBackground') }],
  ['place', { borderColor: color('hintForeground'), borderStyle: 'dashed', borderWidth: '0 0 1px 0' }],
  ['note', { after: { color: color('hintForeground'), fontStyle: 'italic' } }],
  ...stylesOf('deduction'),
  ...stylesOf('guess'),
]);

export class Decorations implements vscode.Disposable {
  private readonly types = new Map<Style, vscode.TextEditorDecorationType>();
  /** An editor with nothing drawn gets no calls while the user types and scrolls. */
  private readonly hasMarks = new WeakMap<vscode.TextEditor, boolean>();

  constructor(private readonly shown: Shown) {
    for (const [style, options] of styles) {
      const rangeBehavior = vscode.DecorationRangeBehavior.ClosedClosed;
      this.types.set(style, vscode.window.createTextEditorDecorationType({ ...options, rangeBehavior }));
    }
  }

  draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { marks } = this.layOut(editor);
      if (marks.length === 0 && !this.hasMarks.get(editor)) {
        continue;
      }
      this.hasMarks.set(editor, marks.length > 0);
      for (const [style, type] of this.types) {
        editor.setDecorations(type, marks.filter((mark) => mark.style === style).map(decorationOf));
      }
    }
  }

  /** Reports whether the suggestion at the cursor has new lines that may not be readable in full. */
  isCrampedAtCursor(editor: vscode.TextEditor): boolean {
    return [...this.layOut(editor).cramped].some((suggestion) => isOnLine(suggestion, editor.selection.active.line));
  }

  dispose(): void {
    for (const type of this.types.values()) {
      type.dispose();
    }
  }

  private layOut(editor: vscode.TextEditor): Layout {
    const { document } = editor;
    const settings = vscode.workspace.getConfiguration('ensue', document);
    const cursorLine = editor.selection.active.line;
    const layout = new Layout({
      lineCount: document.lineCount,
      lineAt: (line) => document.lineAt(line).text,
      tabSize: Number(editor.options.tabSize),
      cursorLine,
    });
    layout.addSuggestions(this.shown.of(document), settings.get('diffs') !== 'atCursor');

    if (editor === vscode.window.activeTextEditor && document.uri.scheme === 'file' && !this.shown.offersGhostText) {
      const note = this.shown.remark || (settings.get('hint') ? this.hintOf(editor) : '');
      if (note !== '') {
        layout.addNote(cursorLine, note);
      }
    }
    return layout;
  }

  /** Says where the key would go, unless that is on screen or the key would apply something here. */
  private hintOf(editor: vscode.TextEditor): string {
    const { suggestions } = this.shown.push;
    const [next] = suggestions;
    const isHere = (one: Suggestion) => isOnLine(one, editor.selection.active.line) && isIn(one, editor.document);
    if (!next || suggestions.some(isHere)) {
      return '';
    }

    const what = next.kind === 'guess' ? 'next guess' : 'next edit';
    const { first, last } = linesOf(next);
    const lineNumber = next.range.start.line + 1;
    if (!isIn(next, editor.document)) {
      return `${what}: ${vscode.workspace.asRelativePath(vscode.Uri.parse(next.uri))}:${lineNumber}`;
    }
    if (editor.visibleRanges.some((range) => range.start.line <= last && first <= range.end.line)) {
      return '';
    }
    return `${what}: ${first < editor.selection.active.line ? '↑' : '↓'} line ${lineNumber}`;
  }
}

function decorationOf({ style, line, start, end, text, gap }: Mark): vscode.DecorationOptions {
  const range = new vscode.Range(line, start, line, end);
  if (text === undefined) {
    return { range };
  }
  if (style.startsWith('inserted')) {
    return { range, renderOptions: { before: { contentText: text } } };
  }
  return { range, renderOptions: { after: { contentText: text, margin: `0 0 0 ${gap ?? 0}ch` } } };
}
