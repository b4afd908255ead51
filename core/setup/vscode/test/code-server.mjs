// Runs code-server on loopback, with the packed extension and a copy of the sample project, in a temporary folder.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import process from 'node:process';
import { createInterface } from 'node:readline';

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
};

export class CodeServer {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'ensue-vscode-')));
  project = join(this.home, 'shop');
  // Without a password, any user of this machine could open a terminal in it.
  password = randomUUID();
  url = '';
  #process;

  constructor() {
    this.copySample();
    this.setUserSettings({});
  }

  copySample() {
    cpSync(join(import.meta.dirname, '../sample'), this.project, { recursive: true });
  }

  write(path, content, mode) {
    mkdirSync(dirname(join(this.home, path)), { recursive: true });
    writeFileSync(join(this.home, path), content, { mode });
  }

  setUserSettings(settings) {
    this.write('data/User/settings.json', JSON.stringify({ ...quietSettings, ...settings }));
  }

  /** These are the settings in which those of the scope "machine" count. VS Code sees a change at once. */
  setMachineSettings(settings) {
    this.write('data/Machine/settings.json', JSON.stringify(settings));
  }

  async start(...flags) {
    const { CODE_SERVER: program, VSIX: vsix } = process.env;
    const env = {
      ...process.env,
      // code-server needs the Node that was installed with it.
      PATH: `${dirname(program)}:${process.env.PATH}`,
      PASSWORD: this.password,
      // Neither the user's own ensue/config.toml nor a marketplace plays a part.
      XDG_CONFIG_HOME: join(this.home, 'config'),
      XDG_DATA_HOME: join(this.home, 'share'),
      EXTENSIONS_GALLERY: '{}',
      // Extensions then get this PATH, and not that of a login shell.
      VSCODE_CLI: '1',
    };
    const folders = ['--user-data-dir', join(this.home, 'data'), '--extensions-dir', join(this.home, 'extensions')];
    execFileSync(program, [...folders, '--install-extension', vsix], { env, stdio: ['ignore', 'ignore', 'inherit'] });

    const offline = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
    const args = [...folders, ...offline, ...flags, '--bind-addr', '127.0.0.1:0', this.project];
    // It gets a process group of its own, so that stop also ends the extension host and ensue.
    this.#process = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
    for await (const line of createInterface({ input: this.#process.stdout })) {
      this.url = /listening on (http:\S+)/.exec(line)?.[1] ?? '';
      if (this.url !== '') {
        break;
      }
    }
    if (this.url === '') {
      throw new Error(`${program} ended before it listened`);
    }
    this.#process.stdout.resume();
  }

  /** Returns the ids of the processes under code-server whose command line matches. */
  processes(pattern) {
    const { stdout } = spawnSync('pgrep', ['-g', String(this.#process.pid), '-f', pattern], { encoding: 'utf8' });
    return stdout.split('\n').filter(Boolean).map(Number);
  }

  async stop() {
    if (this.#process?.exitCode === null) {
      const ended = once(this.#process, 'exit');
      process.kill(-this.#process.pid, 'SIGKILL');
      await ended;
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Resolves when the user asks this process to end. A detached code-server does not get that signal itself. */
export function interruption() {
  return Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
}
