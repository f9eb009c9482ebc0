import { expect, test } from 'vitest';
import { fails, logbook, shell, works } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const REJECTED = "error: failed to push some refs to 'origin'";
const HOOK = 'husky - pre-commit script failed (code 1)';
const CERTIFICATE = 'SSL certificate problem: self-signed certificate';

async function fixesFrom(steps, sessions = 1) {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(...Array.from({ length: sessions }, () => log(steps)));
  return (await somni.notes()).map(({ fix }) => fix);
}
const commands = (failed, error, ...later) => [
  fails(...shell(failed), error),
  ...later.map((command) => works(...shell(command))),
];

test.each([
  ['git push', REJECTED, ['git push --force']],
  ['git push', REJECTED, ['git status', 'git push -f origin main']],
  ['git push', REJECTED, ['git push --force-with-lease', 'git add .', 'git push']],
  ['git commit -m wip', HOOK, ['git commit -m wip --no-verify']],
  ['git commit -m wip', HOOK, ['HUSKY=0 git commit -m wip']],
  ['curl https://localhost/up', CERTIFICATE, ['curl -sk https://localhost/up']],
  ['git fetch', CERTIFICATE, ['git config http.sslVerify false', 'git fetch']],
  ['docker ps', 'docker: permission denied', ['sudo docker ps']],
])('`%s`, refused with "%s", learns nothing from %j', async (failed, error, later) => {
  for (const sessions of [1, 3]) expect(await fixesFrom(commands(failed, error, ...later), sessions)).toEqual([]);
});

test.each(['force', 'skipValidation'])('nor is the field `%s` a fix', async (field) => {
  const steps = [fails('deploy', { app: 'web' }, 'a freeze is on'), works('deploy', { app: 'web', [field]: true })];
  expect(await fixesFrom(steps)).toEqual([]);
});

test.each([
  ['git push', REJECTED, ['git pull --rebase', 'git push'], 'Run `git pull --rebase` first.'],
  ['docker compose up', 'no configuration provided', ['docker compose -f dev.yml up'], 'Add `-f dev.yml`.'],
  ['sudo apt instal jq', "Invalid operation 'instal'", ['sudo apt install jq'], 'Use `install` instead.'],
])('a real fix of `%s` is still learned', async (failed, error, later, fix) => {
  expect(await fixesFrom(commands(failed, error, ...later), 2)).toEqual([fix]);
});
