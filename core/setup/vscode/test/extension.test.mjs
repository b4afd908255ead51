// Tests the packed extension in code-server: what is on the screen, and the files after the keys.
// Starting the workbench is slow, so the tests share one. Each gets a fresh sample project and a fresh ensue.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { after, before, describe, test } from 'node:test';

import { buildSync } from 'esbuild';

import { CodeServer, interruption } from './code-server.mjs';
import { eventually, Workbench } from './workbench.mjs';

const server = new CodeServer();
const editor = new Workbench();
const ownEnsue = 'extensions/ensue-lsp[^ ]*/bin/ensue --stdio';
const workspaceProgramHasRun = join(server.home, 'has-run');

function sample(file) {
  return readFileSync(join(import.meta.dirname, '../sample', file), 'utf8');
}

async function expectSaved(file, want) {
  await editor.command('File: Save All Files');
  await eventually(() => assert.equal(readFileSync(join(server.project, file), 'utf8'), want));
}

/** Renames total to subtotal where it is defined. Leaving the line finishes the edit. */
async function renameTotal() {
  await editor.goTo('prices.py', 6, 5);
  await editor.insert('sub');
  await editor.press('Escape', 'ArrowDown');
  await editor.expectStatus('ensue', '4 edits');
}

async function expectOneNotification(pattern) {
  await editor.expectStatus('ensue stopped');
  await eventually(async () => assert.match((await editor.notifications()).join('\n'), pattern));
  assert.equal((await editor.notifications()).length, 1);
}

function installGoExtension() {
  const manifest = { name: 'go', publisher: 'test', version: '1.0.0', engines: { vscode: '^1.91.0' } };
  const activation = { main: 'main.js', activationEvents: ['onLanguage:go'] };
  server.write('extensions/test.go-1.0.0/package.json', JSON.stringify({ ...manifest, ...activation }));
  buildSync({
    entryPoints: [join(import.meta.dirname, 'go-extension.mjs')],
    outfile: join(server.home, 'extensions/test.go-1.0.0/main.js'),
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
}

async function reset() {
  await editor.command('File: Save All Files');
  await eventually(async () => assert.deepEqual(await editor.texts('.tab.dirty'), []));
  await editor.command('View: Close All Editors');
  server.copySample();
  rmSync(join(server.project, 'extra.py'), { force: true });
  const [old] = server.processes(ownEnsue);
  await editor.command('ensue: Restart');
  await eventually(() => assert.notEqual(server.processes(ownEnsue)[0] ?? old, old));
  await editor.expectStatus('ensue');
}

/** Declares a test that uses the workbench. An afterEach hook would also run after the tests that are skipped. */
function scenario(name, run) {
  test(name, async (context) => {
    context.after(reset);
    await run();
  });
}

async function stop() {
  await editor.close();
  await server.stop();
}

describe('the extension', () => {
  let whileUntrusted;

  before(async () => {
    void interruption().then(stop).then(() => process.exit(1));
    server.setUserSettings({
      'files.autoSave': 'off',
      'window.autoDetectColorScheme': true,
      'editor.autoIndent': 'keep',
      'editor.minimap.enabled': false,
      'editor.cursorBlinking': 'solid',
      'editor.stickyScroll.enabled': false,
      'git.enabled': false,
    });
    server.setMachineSettings({});
    server.write('program', `#!/bin/sh\ntouch '${workspaceProgramHasRun}'\n`, 0o755);
    const workspaceSettings = { 'ensue.path': join(server.home, 'program'), 'ensue.arguments': ['--no-such-flag'] };
    server.write('shop/.vscode/settings.json', JSON.stringify(workspaceSettings));
    installGoExtension();
    await server.start();
    await editor.open(server);

    await editor.expectStatus('ensue off');
    whileUntrusted = server.processes(ownEnsue);
    await editor.page.getByRole('button', { name: /Yes, I trust/ }).click();
    await editor.expectStatus('ensue');
  });

  after(stop);

  test('runs nothing before the workspace is trusted, and then nothing that the workspace names', () => {
    assert.deepEqual(whileUntrusted, []);
    assert.equal(server.processes(`${ownEnsue}$`).length, 1);
    assert.ok(!existsSync(workspaceProgramHasRun));
  });

  scenario('walks a rename across files with one key', async () => {
    await renameTotal();
    await editor.expectLines('    return round([-total-]{+subtotal+}(items) * TAX_RATE)');
    assert.deepEqual(await editor.texts('[id="status.problems"]'), ['0  0'], 'there are no diagnostics as well');
    await editor.clickStatus('4 edits');
    const listed = (line) => `total → subtotalline ${line}`;
    const list = ['checkout.py2', listed(1), listed(5), 'prices.py2', listed(11), listed(15)];
    await eventually(async () => assert.deepEqual(await editor.texts('.customview-tree .monaco-list-row'), list));
    await editor.screenshots('rename');

    await editor.goTo('prices.py', 7, 1);
    await editor.press('Alt+n');
    await editor.expectCursor('prices.py', 11);
    await editor.press('Alt+n', 'Alt+n', 'Alt+n'); // with no pause between them
    await editor.expectLines('    return subtotal(items) == 0 «next edit: checkout.py:1»');
    await editor.press('Alt+n');
    await editor.expectLines('from prices import tax, [-total-]{+subtotal+}');
    await editor.press('Alt+n', 'Alt+n', 'Alt+n', 'Alt+n');
    await eventually(async () => assert.match(await editor.screen(), /«all certain edits are done/));
    await expectSaved('prices.py', sample('prices.py').replaceAll('total(', 'subtotal('));
    await expectSaved('checkout.py', sample('checkout.py').replaceAll('total', 'subtotal'));
  });

  scenario('skips, rejects, applies all that is left, and reverts that', async () => {
    await renameTotal();
    await editor.press('Alt+n', 'Alt+s');
    await editor.expectCursor('prices.py', 15);
    await editor.expectLines('    return round([-total-]{+subtotal+}(items) * TAX_RATE) «skipped»');
    await editor.press('Alt+r');
    await editor.expectStatus('ensue', '3 edits');
    await editor.press('Alt+a');
    await editor.expectStatus('ensue');
    const renamed = sample('prices.py').replace('def total', 'def subtotal');
    await expectSaved('prices.py', renamed.replace('round(total', 'round(subtotal'));
    await expectSaved('checkout.py', sample('checkout.py').replaceAll('total', 'subtotal'));

    await editor.command('ensue: Revert the last apply');
    await editor.goTo('checkout.py', 1, 1);
    await eventually(async () => assert.match(await editor.screen(), /return (\[-)?total/));
    await expectSaved('prices.py', renamed);
    await expectSaved('checkout.py', sample('checkout.py'));
  });

  scenario('previews a repeated change at all its sites, and applies that', async () => {
    const calls = (name) => `import os\n\n${[1, 2, 3, 4].map((n) => `v${n} = os.${name}(${n})\n`).join('\n')}`;
    server.write('shop/extra.py', calls('stat'));
    for (const line of [3, 5]) {
      await editor.goTo('extra.py', line, 9);
      await editor.insert('l');
      await editor.press('Escape', 'ArrowDown');
    }
    await editor.expectStatus('ensue', '2 guesses');
    await editor.press('Alt+e');
    await editor.expectLines('# os.stat → os.lstat', '# 2 edits in 1 file');
    await editor.expectLines('-v4 = os.stat(4)', '+v4 = os.lstat(4)');
    await editor.press('Alt+a');
    await editor.expectLines('v4 = os.lstat(4)');
    await expectSaved('extra.py', calls('lstat'));
  });

  scenario('draws new lines as text, marks a guess, and undoes an accept in one step', async () => {
    const check = (name) => `if ${name}.locked:`;
    const raise = (name) => String.raw`raise Refused("<b>'{0}'</b>\n", ${name})`;
    for (const [line, name] of [[6, 'user'], [14, 'order']]) {
      await editor.goTo('store.py', line, 99);
      await editor.insert(`\n${check(name)}\n    ${raise(name)}`);
      await editor.press('Escape', 'ArrowDown');
    }
    const block = [`    db.commit(refund) «+ ${check('refund')}  · guess»`, ` «+     ${raise('refund')}»`];
    await editor.expectLines(...block);
    await editor.press('Alt+n');
    await editor.expectCursor('store.py', 23);
    await editor.screenshots('insertion');

    const withLines = (text, name) =>
      text.replace(`db.commit(${name})`, `${check(name)}\n        ${raise(name)}\n    db.commit(${name})`);
    const typed = ['user', 'order'].reduce(withLines, sample('store.py'));
    await editor.press('Alt+n');
    await editor.expectLines(`    ${check('refund')}`);
    await expectSaved('store.py', withLines(typed, 'refund'));
    await editor.press('Control+z');
    await expectSaved('store.py', typed);
  });

  scenario('takes a word of ghost text, and then the rest', async () => {
    await editor.goTo('settings.py', 8, 99);
    await editor.press('Enter');
    await editor.type('config.timeout = ');
    await editor.expectLines('    config.timeout = ‹env.lookup("timeout", defaults.timeout)›');
    await editor.screenshots('ghost');
    await editor.press('Alt+w');
    await editor.expectLines('    config.timeout = env‹.lookup("timeout", defaults.timeout)›');
    await editor.press('Alt+n');
    const line = '    config.timeout = env.lookup("timeout", defaults.timeout)\n';
    await expectSaved('settings.py', sample('settings.py').replace('    return', `${line}    return`));
  });

  scenario('points off screen, in a file with a BOM, CRLF, tabs and an emoji', async () => {
    const file = (name) => `\ufeffdef ${name}():\r\n${'\tpass\r\n'.repeat(80)}\tprint("😀é", ${name}())\r\n`;
    server.write('shop/extra.py', file('size'));
    await editor.goTo('extra.py', 1, 5);
    await editor.insert('max_');
    await editor.press('Escape', 'ArrowDown');
    await editor.expectLines('    pass «next edit: ↓ line 82»');
    await editor.press('Alt+n');
    await editor.expectLines('    print("😀é", [-size-]{+max_size+}())');
    await editor.press('Alt+n');
    await editor.expectStatus('ensue');
    await expectSaved('extra.py', file('max_size'));
  });

  scenario('neither draws on nor applies to a text that has changed', async () => {
    await renameTotal();
    await editor.press('Alt+n');
    await editor.expectCursor('prices.py', 11);
    const [ensue] = server.processes(ownEnsue);
    process.kill(ensue, 'SIGSTOP');
    try {
      await editor.press('Alt+n', 'End');
      await editor.insert(' + 1');
      await editor.expectLines('    return round(total(items) * TAX_RATE) + 1');
      await editor.expectLines('    return total(items) == 0');
    } finally {
      process.kill(ensue, 'SIGCONT');
    }
    await editor.clickStatus('ensue'); // the pause waits for the key before it
    await editor.expectStatus('ensue paused');
    const typed = sample('prices.py').replace('def total', 'def subtotal').replace('RATE)', 'RATE) + 1');
    await expectSaved('prices.py', typed);
    await editor.command('Notifications: Clear All Notifications');
  });

  scenario('pauses from the status bar, applies from the list, and leaves Tab alone', async () => {
    await renameTotal();
    await editor.clickStatus('4 edits');
    const row = editor.page.locator('.customview-tree .monaco-list-row', { hasText: 'line 5' });
    await row.click();
    await editor.expectCursor('checkout.py', 5);
    await row.getByRole('button', { name: 'Apply' }).click();
    await editor.expectStatus('ensue', '3 edits');

    await editor.goTo('checkout.py', 1, 1);
    await editor.press('Tab');
    await expectSaved('checkout.py', `    ${sample('checkout.py').replace('total(', 'subtotal(')}`);
    await editor.clickStatus('ensue');
    await editor.expectStatus('ensue paused');
    await editor.clickStatus('ensue paused');
    await eventually(async () => assert.match(await editor.screen(), /«suggestions are on»/));
  });

  scenario('says once that ensue has crashed, and starts it again', async () => {
    await renameTotal();
    process.kill(server.processes(ownEnsue)[0], 'SIGKILL');
    await expectOneNotification(/^ensue: the program has stopped/);
    await editor.expectLines('    return total(items) == 0');
    await editor.page.locator('.notifications-toasts').getByRole('button', { name: 'Restart' }).click();
    await editor.expectStatus('ensue');
  });

  for (const [what, settings, mend] of [
    ['is missing', { 'ensue.path': join(server.home, 'missing') }, /missing did not start.*setting ensue\.path/],
    ['refuses its flags', { 'ensue.arguments': ['--no-such-flag'] }, /did not start.*ensue\.arguments/],
  ]) {
    scenario(`says once that ensue ${what}, and how to mend that`, async () => {
      server.setMachineSettings(settings);
      await expectOneNotification(mend);
      await editor.command('Notifications: Clear All Notifications');
      server.setMachineSettings({});
      await editor.expectStatus('ensue');
    });
  }

  scenario('sends the keys to the ensue that wraps a server', async () => {
    const source = (name) => `package shop\n\nfunc ${name}() int { return 0 }\n\nvar due = ${name}()\n`;
    server.write('shop/go.mod', 'module shop\n\ngo 1.22\n');
    const mistake = '\nvar _ int = "one"\n';
    server.write('shop/cart.go', source('total') + mistake);
    await editor.goTo('cart.go', 3, 6);
    // An ensue follows only the edits that it has seen. gopls's error shows that the second one has the file.
    await eventually(async () => assert.match((await editor.texts('[id="status.problems"]'))[0], /^1 +0/));
    await editor.insert('sub');
    await editor.press('Escape', 'Alt+n');
    await editor.expectCursor('cart.go', 5);
    await eventually(async () => assert.match((await editor.texts('[id="status.problems"]'))[0], /^\d+ +0 +[1-9]/));
    await editor.expectStatus('ensue');
    await editor.press('Alt+a');
    await editor.expectLines('var due = subtotal()');
    await expectSaved('cart.go', source('subtotal') + mistake);
  });
});
