// What ensue adds to LSP for a front end. docs/protocol.md describes each field.
import { NotificationType, type Range, type TextDocumentPositionParams } from 'vscode-languageclient/node';

export interface Part {
  text: string;
  change: 'keep' | 'remove' | 'add';
}

/** One line of a diff. An added row stands above its line. */
export interface Row {
  line: number;
  change: 'edit' | 'remove' | 'add';
  parts: Part[];
}

export interface Suggestion {
  id: string;
  uri: string;
  version: number | null;
  kind: 'deduction' | 'guess';
  range: Range;
  newText: string | null;
  reason: string;
  label: string;
  rows: Row[];
  rule?: string;
  notice?: boolean;
  skipped?: boolean;
  withheld?: boolean;
}

/** All that ensue has on show. The suggestions are in the order of the keys. */
export interface Push {
  suggestions: Suggestion[];
  notices: Suggestion[];
  counts: { deductions: number; guesses: number; files: number };
  summary: string;
  paused: boolean;
}

export const emptyPush: Push = {
  suggestions: [],
  notices: [],
  counts: { deductions: 0, guesses: 0, files: 0 },
  summary: '',
  paused: false,
};

/** All the sites of a rule, as a unified diff. */
export interface Preview {
  id: string;
  rule: string;
  summary: string;
  diff: string;
}

export const previewNotification = new NotificationType<Preview>('ensue/preview');
export const suggestionsNotification = new NotificationType<Push>('ensue/suggestions');
export const cursorNotification = new NotificationType<TextDocumentPositionParams>('ensue/cursor');

/** Returns the line of a row as it is in the document, or as it would be if the row is added. */
export function textOf(row: Row): string {
  const parts = row.parts.filter((part) => row.change === 'add' || part.change !== 'add');
  return parts.map((part) => part.text).join('');
}

/** Returns the words that say what kind of suggestion it is. A plain deduction needs none. */
export function marksOf(suggestion: Suggestion): string[] {
  const marks = [];
  if (suggestion.kind === 'guess') {
    marks.push(suggestion.withheld ? 'uncertain guess' : 'guess');
  }
  if (suggestion.skipped) {
    marks.push('skipped');
  }
  return marks;
}

/** Returns the first and the last line on which a suggestion is drawn. New lines count for the lines on both sides. */
export function linesOf(suggestion: Suggestion): { first: number; last: number } {
  const { rows, range } = suggestion;
  const changed = rows.filter((row) => row.change !== 'add').map((row) => row.line);
  const lines = changed.length > 0 ? changed : rows.flatMap((row) => [Math.max(row.line - 1, 0), row.line]);
  if (lines.length === 0) {
    return { first: range.start.line, last: range.start.line };
  }
  return { first: Math.min(...lines), last: Math.max(...lines) };
}

export function isOnLine(suggestion: Suggestion, line: number): boolean {
  const { first, last } = linesOf(suggestion);
  return first <= line && line <= last;
}
