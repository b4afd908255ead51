// The status bar: one item says whether ensue runs and pauses it, and one counts the edits and opens their list.
import * as vscode from 'vscode';

import type { Shown } from './shown';
import { count, forStatusBar } from './text';

export function registerStatus(shown: Shown): vscode.Disposable {
  const state = vscode.window.createStatusBarItem('state', vscode.StatusBarAlignment.Right, 1000);
  state.name = 'ensue';
  const edits = vscode.window.createStatusBarItem('edits', vscode.StatusBarAlignment.Right, 1001);
  edits.name = 'ensue: pending edits';
  edits.command = 'ensue.edits.focus';

  const update = () => {
    Object.assign(state, stateOf(shown));
    state.show();
    edits.text = countsOf(shown);
    edits.tooltip = forStatusBar(`${shown.push.summary}\nAlt+N goes to the next, and applies it. Click for the list.`);
    if (edits.text === '') {
      edits.hide();
    } else {
      edits.show();
    }
  };
  update();
  return vscode.Disposable.from(shown.onDidChange(update), state, edits);
}

function stateOf({ phase, push }: Shown): { text: string; tooltip: string; command: string } {
  switch (phase) {
    case 'untrusted':
      return {
        text: '$(shield) ensue off',
        tooltip: 'ensue starts once you trust this workspace',
        command: 'workbench.trust.manage',
      };
    case 'starting':
      return { text: '$(loading~spin) ensue starting', tooltip: 'Restart ensue', command: 'ensue.restart' };
    case 'stopped':
      return { text: '$(warning) ensue stopped', tooltip: 'Restart ensue', command: 'ensue.restart' };
    case 'running':
      return push.paused
        ? { text: '$(debug-pause) ensue paused', tooltip: 'Resume suggestions', command: 'ensue.resume' }
        : { text: '$(edit) ensue', tooltip: 'Pause suggestions', command: 'ensue.pause' };
  }
}

function countsOf({ push }: Shown): string {
  const { deductions, guesses } = push.counts;
  const counts = [
    deductions > 0 && count(deductions, 'edit'),
    guesses > 0 && count(guesses, 'guess', 'guesses'),
    push.notices.length > 0 && count(push.notices.length, 'notice'),
  ];
  return counts.filter(Boolean).join(', ');
}
