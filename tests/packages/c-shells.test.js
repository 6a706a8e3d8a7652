// The installed man page, and the completion in each real shell, against what --help says.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { homeWithTarball } from './c-support.js';
import { attempt, emptyFolder, run } from './support.js';

const HOME = homeWithTarball();
const [wits, share] = [join(HOME, '.local/bin/wits'), join(HOME, '.local/share')];
const commands = run(wits, ['--help']).match(/(?<=^ {2})\w+/gm);
const helps = commands.map((command) => run(wits, [command, '--help']));

const cwd = emptyFolder('work');
mkdirSync(join(cwd, 'levels'));
writeFileSync(join(cwd, 'level.obj'), '');

test('the man page has every line of every help', () => {
  const page = join(share, 'man/man1/wits.1');
  const { stdout, stderr } = attempt('groff', ['-man', '-ww', '-Tascii', '-P-cbou', '-rLL=2000n', page]);
  assert.equal(stderr, '');
  const squeeze = (/** @type {string} */ text) => text.replace(/\s+/g, ' ').trim();
  const shown = squeeze(stdout);
  for (const line of helps.flatMap((help) => help.split('\n'))) {
    assert.ok(shown.includes(squeeze(line.replace(/^(Usage|Options|Examples):/, ''))), line);
  }
});

// Each line as it is typed before the tab key, and what must be offered.
const CASES = [
  ['wits ', commands],
  ['wits help sw', ['sweep']],
  ['wits --v', ['--version']],
  ...commands.map((command, i) => [`wits ${command} --`, helps[i].match(/(?<=^ {2}(-\w,| {3}) )--[\w-]+/gm)]),
  ['wits run lev', ['levels']],
  ['wits run levels --level lev', ['level.obj', 'levels']],
  ['wits bake lev', ['level.obj', 'levels']],
  ['wits bake level.obj -o lev', ['level.obj', 'levels']],
  ['wits bake level.obj --up ', ['y', 'z']],
  ['wits run levels --seed ', []],
];

// Each prints the offers for each of its arguments, a line each, and then a line of "end".
const SCRIPTS = {
  bash: `source ~/.local/share/bash-completion/completions/wits
    function=$(complete -p wits | cut -d' ' -f3)
    for line; do
      read -ra COMP_WORDS <<<"$line"
      [[ $line == *' ' ]] && COMP_WORDS+=('')
      COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      $function wits "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"
      printf '%s\\n' "\${COMPREPLY[@]}" end
    done`,
  fish: `for line in $argv; complete -C $line | cut -f1; echo end; end`,
  // Zsh completes only at a terminal, so this types into one, where compadd notes what it is given.
  zsh: `zmodload zsh/zpty
    print -r 'fpath=(~/.local/share/zsh/site-functions $fpath); autoload compinit; compinit -uD
      compadd() {
        local -a found
        [[ " $* " == *" -"[ODA]" "* ]] || { builtin compadd -O found "$@"; print -rl -- $found >>~/offers }
        builtin compadd "$@"
      }
      try() { zle complete-word; BUFFER=; print end >>~/offers; print "tried$((++tries))." }
      zle -N try; bindkey "^I" try; unsetopt auto_list; print ready$((1))' >~/setup
    zpty terminal zsh -fi
    zpty -w terminal 'source ~/setup'
    zpty -r terminal seen '*ready1*'
    for line; do
      zpty -wn terminal "$line"$'\\t'
      zpty -r terminal seen "*tried$((++count)).*"
    done
    zpty -d terminal
    cat ~/offers`,
};

for (const [name, script] of Object.entries(SCRIPTS)) {
  test(`${name} completes commands, options and values`, () => {
    const lines = CASES.map(([line]) => line);
    const env = { HOME, PATH: `${HOME}/.local/bin:${process.env.PATH}`, TERM: 'xterm' };
    const unset = { XDG_DATA_HOME: undefined, XDG_CONFIG_HOME: undefined };
    const words = ['-c', script, ...(name === 'fish' ? [] : [name]), ...lines];
    const answers = run(name, words, { cwd, env: { ...env, ...unset }, timeout: 120_000 }).split(/^end\n/m);
    CASES.forEach(([line, expected], i) => {
      const offered = new Set(answers[i].split(/\/?\n/).filter(Boolean));
      assert.deepEqual([...offered].sort(), [...expected].sort(), line);
    });
  });
}
