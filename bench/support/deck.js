import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { REPO } from './measure.js';

/** The real `deck` command. `ask` gets a route's JSON, as its owner. */
export async function startDeck(cwd) {
  const words = [join(REPO, 'bin/runback.js'), 'deck', '--port', '0', '--json'];
  const deck = spawn(process.execPath, words, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  const { url } = JSON.parse(String(await once(deck.stdout, 'data')));
  const [cookie] = (await fetch(url, { redirect: 'manual' })).headers.get('set-cookie').split(';');
  const ask = async (path) => {
    const response = await fetch(new URL(`/api${path}`, url), { headers: { cookie } });
    assert.equal(response.status, 200);
    return response.json();
  };
  return { url, ask, stop: () => deck.kill() };
}
