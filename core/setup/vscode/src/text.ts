// Source text reaches messages, labels and hovers, each of which reads some markup. These functions keep it text.

const zeroWidthSpace = '\u200b';
const noBreakSpace = '\u00a0';

/** A notification reads `[label](command:…)` as a link that runs the command. */
export function forNotification(text: string): string {
  return `ensue: ${text.replaceAll('](', `]${zeroWidthSpace}(`)}`;
}

/** The status bar reads `$(name)` as an icon. */
export function forStatusBar(text: string): string {
  return text.replaceAll('$(', `$${zeroWidthSpace}(`);
}

/** A decoration collapses runs of spaces, and knows no tab stops. */
export function forDecoration(text: string, tabSize: number): string {
  return expandTabs(text, tabSize).replaceAll(' ', noBreakSpace);
}

/** Returns a Markdown code block whose fence is longer than any run of backticks in the text. */
export function codeBlock(text: string, language: string): string {
  const longestRun = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return `\n\n${fence}${language}\n${text}\n${fence}\n`;
}

const wideCharacter = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\uff01-\uff60]/gu;

/** Returns the number of columns that a text fills, from the start of a line. */
export function widthOf(text: string, tabSize: number): number {
  const narrow = text.replace(/\p{Mark}/gu, '').replace(wideCharacter, '..');
  return expandTabs(narrow, tabSize).length;
}

function expandTabs(text: string, tabSize: number): string {
  return text.split('\t').reduce((done, piece) => done + ' '.repeat(tabSize - (done.length % tabSize)) + piece);
}

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}
