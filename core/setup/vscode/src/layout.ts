// Decides what is drawn where in one editor. It knows nothing of colours, or of VS Code's decorations.
//
// The stable API can put text into a line and after its end, but cannot open new lines. So new lines stand as a block
// to the right of the code, and a rule across the editor shows where they go:
//
//     def ship(order):
//     ─────────────────────────────────────────────
//         return post(order)    + check(order)
//                               + audit(order)
import { isOnLine, linesOf, marksOf, type Row, type Suggestion, textOf } from './protocol';
import { count, forDecoration, widthOf } from './text';

export type Style =
  | 'removed'
  | 'removedLine'
  | 'place'
  | 'note'
  | `${'inserted' | 'block' | 'ruleAbove' | 'ruleBelow' | 'label'}-${Suggestion['kind']}`;

/** A style on some columns of a line. It may put a text there, after a gap of some columns. */
export interface Mark {
  style: Style;
  line: number;
  start: number;
  end: number;
  text?: string;
  gap?: number;
}

export interface Page {
  lineCount: number;
  lineAt(line: number): string;
  tabSize: number;
  cursorLine: number;
}

const gapAfterCode = 3;
/** A block that ends beyond this column may be outside the window, whose width an extension cannot learn. */
const safeWidth = 100;

export class Layout {
  readonly marks: Mark[] = [];
  /** The suggestions whose new lines may not be readable in full. */
  readonly cramped = new Set<Suggestion>();
  /** VS Code merges two texts after one line into one, so each line gets at most one. */
  private readonly takenLines = new Set<number>();
  /** The columns by which inserted words have widened a line. */
  private readonly widening = new Map<number, number>();

  constructor(private readonly page: Page) {}

  /** Lays out suggestions. Without allDiffs, those away from the cursor are only marked. */
  addSuggestions(suggestions: Suggestion[], allDiffs: boolean): void {
    // The key applies what is at the cursor, so that has the first choice of room.
    const here = suggestions.filter((suggestion) => isOnLine(suggestion, this.page.cursorLine));
    const elsewhere = suggestions.filter((suggestion) => !here.includes(suggestion));
    const drawn = allDiffs ? [...here, ...elsewhere] : here;
    for (const suggestion of drawn) {
      this.addChangesInPlace(suggestion);
    }
    for (const suggestion of drawn) {
      this.addBlocks(suggestion);
      this.addLabel(suggestion);
    }
    for (const suggestion of suggestions.filter((one) => one.rows.length === 0 || !drawn.includes(one))) {
      this.addPlace(suggestion);
    }
  }

  /** Puts a text after a line, or after the nearest one that has room. */
  addNote(near: number, text: string): void {
    const line = [0, -1, 1, -2, 2, -3, 3].map((distance) => near + distance).find((one) => this.isFree(one));
    if (line !== undefined) {
      this.addAfter(line, 'note', text, gapAfterCode);
    }
  }

  private addChangesInPlace(suggestion: Suggestion): void {
    for (const { line, change, parts } of suggestion.rows.filter((row) => row.change !== 'add')) {
      if (change === 'remove') {
        this.marks.push({ style: 'removedLine', line, start: 0, end: 0 });
      }
      let column = 0;
      for (const part of parts) {
        if (part.change === 'add') {
          this.addInsertion(`inserted-${suggestion.kind}`, line, column, part.text);
          continue;
        }
        if (part.change === 'remove') {
          this.marks.push({ style: 'removed', line, start: column, end: column + part.text.length });
        }
        column += part.text.length;
      }
    }
  }

  private addInsertion(style: Style, line: number, column: number, words: string): void {
    const text = forDecoration(words, this.page.tabSize);
    this.marks.push({ style, line, start: column, end: column, text });
    this.widening.set(line, (this.widening.get(line) ?? 0) + widthOf(text, this.page.tabSize));
  }

  private addBlocks(suggestion: Suggestion): void {
    const added = suggestion.rows.filter((row) => row.change === 'add');
    const removed = new Set(suggestion.rows.filter((row) => row.change === 'remove').map((row) => row.line));
    for (const below of new Set(added.map((row) => row.line))) {
      let top = below;
      while (removed.has(top - 1)) {
        top--;
      }
      if (top === below) {
        this.addRule(suggestion, below);
      }
      this.addBlock(suggestion, added.filter((row) => row.line === below), top, below);
    }
  }

  private addRule({ kind }: Suggestion, below: number): void {
    const isPastEnd = below >= this.page.lineCount;
    const line = isPastEnd ? this.page.lineCount - 1 : below;
    this.marks.push({ style: isPastEnd ? `ruleBelow-${kind}` : `ruleAbove-${kind}`, line, start: 0, end: 0 });
  }

  /** Places the rows that replace the lines from top up to below, of which there may be none. */
  private addBlock(suggestion: Suggestion, rows: Row[], top: number, below: number): void {
    const lines = this.findRoom(rows.length, top, below);
    const leftOut = rows.length - lines.length;
    const texts = this.withoutSharedIndent(rows, top).map((text, i) => {
      const marks = i === 0 ? marksOf(suggestion) : [];
      const rest = i === lines.length - 1 && leftOut > 0 ? [count(leftOut, 'more line')] : [];
      return [`+ ${text}`, ...marks, ...rest].join('  · ');
    });
    texts.length = lines.length;

    const column = this.widest(lines) + gapAfterCode;
    const blockWidth = Math.max(0, ...texts.map((text) => widthOf(text, this.page.tabSize))) + 1;
    for (const [i, line] of lines.entries()) {
      const text = texts[i] ?? '';
      const padding = ' '.repeat(blockWidth - widthOf(text, this.page.tabSize));
      this.addAfter(line, `block-${suggestion.kind}`, text + padding, column - this.widest([line]));
    }
    if (leftOut > 0 || column + blockWidth > safeWidth) {
      this.cramped.add(suggestion);
    }
  }

  /** Returns the rows' texts, less the indentation that they share with the line at their place. That saves room. */
  private withoutSharedIndent(rows: Row[], top: number): string[] {
    const { page } = this;
    const texts = rows.map((row) => forDecoration(textOf(row), page.tabSize));
    const neighbour = forDecoration(page.lineAt(Math.min(top, page.lineCount - 1)), page.tabSize);
    const indents = [neighbour.search(/\S|$/), ...texts.map((text) => text.search(/\S/))];
    const shared = Math.min(...indents.filter((indent) => indent >= 0));
    return texts.map((text) => text.slice(shared));
  }

  /** Returns free lines in a row that touch the place: as many as are wanted, if there are so many. */
  private findRoom(wanted: number, top: number, below: number): number[] {
    for (let size = wanted; size > 0; size--) {
      // It begins at the place if it can. Else it ends there, or at worst lies across it.
      const starts = [top, below - size, ...Array.from({ length: size }, (_, up) => top - up)];
      const choices = starts
        .map((start) => Array.from({ length: size }, (_, i) => start + i))
        .filter((lines) => lines.every((line) => this.isFree(line)));
      const best = choices.find((lines) => this.widest(lines) < safeWidth / 2) ?? choices[0];
      if (best) {
        return best;
      }
    }
    return [];
  }

  /** A label on any other line would seem to be about that line, so without room it is left out. */
  private addLabel(suggestion: Suggestion): void {
    const words = suggestion.rows.length === 0 ? [suggestion.label, ...marksOf(suggestion)] : marksOf(suggestion);
    const line = linesOf(suggestion).first;
    const hasBlock = suggestion.rows.some((row) => row.change === 'add');
    if (words.length > 0 && !hasBlock && this.isFree(line)) {
      this.addAfter(line, suggestion.notice ? 'note' : `label-${suggestion.kind}`, words.join(' · '), gapAfterCode);
    }
  }

  private addPlace({ range }: Suggestion): void {
    const line = Math.min(range.start.line, this.page.lineCount - 1);
    const text = this.page.lineAt(line);
    const isWithinLine = range.end.line === line && range.end.character > range.start.character;
    const start = isWithinLine ? range.start.character : text.length - text.trimStart().length;
    this.marks.push({ style: 'place', line, start, end: isWithinLine ? range.end.character : text.length });
  }

  private addAfter(line: number, style: Style, text: string, gap: number): void {
    const end = this.page.lineAt(line).length;
    this.takenLines.add(line);
    this.marks.push({ style, line, start: end, end, text: forDecoration(text, this.page.tabSize), gap });
  }

  private isFree(line: number): boolean {
    return line >= 0 && line < this.page.lineCount && !this.takenLines.has(line);
  }

  private widest(lines: number[]): number {
    const { page, widening } = this;
    return Math.max(0, ...lines.map((line) => widthOf(page.lineAt(line), page.tabSize) + (widening.get(line) ?? 0)));
  }
}
