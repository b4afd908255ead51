// Drives VS Code in Chromium as a user does, by keys and clicks, and reads what is on the screen.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';

import { chromium } from 'playwright-core';

const timeoutMs = Number(process.env.TIMEOUT_MS ?? 60_000);
const startTimeoutMs = 240_000;
const statusItems = '.statusbar-item[id^="ensue-lsp.ensue."]:visible';

/** Repeats a check until it passes, and throws its last failure if it never does. */
export async function eventually(check) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() > deadline) {
        throw failure;
      }
      await sleep(200);
    }
  }
}

function findChromium() {
  try {
    return process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  } catch (cause) {
    throw new Error('chromium is not on PATH: install it, or name a browser in CHROMIUM', { cause });
  }
}

/**
 * Runs in the page, and returns the editor's lines from the top. Struck text reads [-so-], words put into a line
 * {+so+}, ghost text ‹so›, and what stands after a line «so».
 */
function readLines(elements) {
  const added = (span, side) => {
    const { content } = getComputedStyle(span, side);
    return content.startsWith('"') ? JSON.parse(content) : '';
  };
  const readSpan = (span) => {
    const before = added(span, '::before');
    const after = added(span, '::after').trim();
    let text = span.textContent;
    if (getComputedStyle(span).textDecorationLine === 'line-through') {
      text = `[-${text}-]`;
    } else if (span.className.includes('ghost-text')) {
      text = `‹${text}›`;
    }
    return (before && `{+${before}+}`) + text + (after && ` «${after}»`);
  };
  return elements
    .sort((a, b) => a.offsetTop - b.offsetTop)
    .map((line) => [...line.querySelectorAll(':scope > span > span')].map(readSpan).join(''))
    .map((line) => line.replaceAll('\u00a0', ' ').replaceAll('-][-', '').replaceAll('›‹', ''));
}

export class Workbench {
  #browser;
  #project;
  page;

  async open(server) {
    this.#project = server.project;
    this.#browser = await chromium.launch({
      executablePath: findChromium(),
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    this.page = await this.#browser.newPage({ viewport: { width: 1200, height: 700 }, reducedMotion: 'reduce' });
    this.page.setDefaultTimeout(timeoutMs);
    await this.page.request.post(`${server.url}login`, { form: { password: server.password } });
    await this.page.goto(`${server.url}?folder=${encodeURIComponent(server.project)}`, { timeout: startTimeoutMs });
    await this.page.locator(statusItems).waitFor({ timeout: startTimeoutMs });
  }

  async close() {
    await this.#browser?.close();
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  type(text) {
    return this.page.keyboard.type(text, { delay: 30 });
  }

  /** Enters a text in one change. Like typed lines, each line is indented as the one above. */
  insert(text) {
    return this.page.keyboard.insertText(text);
  }

  async #pick(query, label) {
    await this.press('F1');
    await this.page.locator('.quick-input-box input').fill(query);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  }

  command(title) {
    return this.#pick(`>${title}`, title);
  }

  async goTo(file, line, column) {
    // By its name alone, a file that has just been written is not found.
    await this.#pick(`${join(this.#project, file)}:${line}:${column}`, file);
    await this.expectCursor(file, line);
  }

  expectCursor(file, line) {
    return eventually(async () => {
      const [tab] = await this.texts('.tab.active .label-name');
      const [position] = await this.texts('[id="status.editor.selection"]');
      assert.equal(`${tab}:${/Ln (\d+)/.exec(position)?.[1]}`, `${file}:${line}`);
    });
  }

  async texts(selector) {
    const texts = await this.page.locator(selector).allTextContents();
    return texts.map((text) => text.replaceAll('\u00a0', ' ').trim());
  }

  async screen() {
    const lines = this.page.locator('.editor-instance .lines-content > .view-lines > .view-line');
    return (await lines.evaluateAll(readLines)).join('\n');
  }

  /** Waits until the editor shows these whole lines, one below the other. */
  expectLines(...lines) {
    return eventually(async () => {
      const screen = await this.screen();
      assert.ok(`\n${screen}\n`.includes(`\n${lines.join('\n')}\n`), `want\n${lines.join('\n')}\n\nin\n${screen}`);
    });
  }

  /** Waits until our items of the status bar have these texts. */
  expectStatus(...texts) {
    return eventually(async () => assert.deepEqual((await this.texts(statusItems)).sort(), texts.sort()));
  }

  clickStatus(text) {
    return this.page.locator(statusItems, { hasText: text }).click();
  }

  notifications() {
    return this.texts('.notifications-toasts .notification-list-item-message');
  }

  /** Saves the window in the dark theme and in the light one, which follow the browser's. */
  async screenshots(name) {
    for (const [colorScheme, className] of [['dark', 'vs-dark'], ['light', 'vs']]) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${className}`).waitFor();
      await sleep(1000); // the code gets its colours a little later
      await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `vscode-${name}-${colorScheme}.png`) });
    }
  }
}
