import { request } from 'node:http';
import { expect, test } from 'vitest';
import { ROUTES } from '../src/deck/routes/index.ts';
import { startDeck } from './support/deck.js';
import { expectRefused } from './support/expect.js';
import { game, project } from './support/project.js';

/** `fetch` tidies paths, and will not set Host. */
function ask({ origin }, path, headers = {}, method = 'GET') {
  const { hostname, port } = new URL(origin);
  return new Promise((resolve, reject) => {
    const sent = request({ hostname, port, path, headers, method, agent: false }, (response) => {
      resolve({ status: response.statusCode, headers: response.headers });
      response.destroy();
    });
    sent.on('error', reject).end();
  });
}

test('only the owner gets in, from our own page', async () => {
  const deck = await startDeck(project(game()));
  const { cookie, origin, url } = deck;
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const admitted = await ask(deck, url.slice(origin.length));
  expect(admitted.headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Strict/);
  expect(admitted.headers.location).toBe('/');
  expect((await ask(deck, '/?token=wrong')).headers['set-cookie']).toBeUndefined();

  const routeContext = { job: { signal: new AbortController().signal }, waitUntil() {} };
  const routes = ROUTES.flatMap((make) => make(routeContext).routes);
  expect(routes.length).toBeGreaterThan(5);
  for (const { method, path } of [...routes, { method: 'GET', path: '/unknown' }]) {
    for (const headers of [{}, { cookie: `${cookie}x` }]) {
      const { status } = await ask(deck, `/api${path}`, headers, method.replace('ALL', 'GET'));
      expect([path, status]).toEqual([path, 401]);
    }
  }
  const statusWith = async (headers) =>
    (await ask(deck, '/api/history', { cookie, ...headers })).status;
  expect(await statusWith({ origin })).toBe(200);
  expect(await statusWith({ origin: 'http://other.example' })).toBe(403);
  expect(await statusWith({ origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await statusWith({ host: 'other.example' })).toBe(403);
});

test('it serves its own files only, takes no path, and limits bodies', async () => {
  const folder = project({ 'runback.game.ts': game(), 'notes.json': '{"seed":1}' });
  const deck = await startDeck(folder);
  const page = await ask(deck, '/');
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none';/);
  expect(page.headers['content-security-policy']).not.toMatch(/unsafe|\*|https?:/);
  for (const path of ['/runback.game.ts', '/../cli.js', '/%2e%2e/cli.js', '/..%2fcli.js'])
    expect([400, 404], path).toContain((await ask(deck, path)).status);

  for (const route of ['view', 'analyze', 'show']) {
    const { status, json } = await deck.api(
      `/${route}/${encodeURIComponent(folder.path('notes.json'))}`,
    );
    expect([status, json.error.message]).toEqual([400, expect.stringContaining('There is no run')]);
  }
  expect((await deck.api('/history?results=elsewhere')).status).toBe(400);
  const huge = { cookie: deck.cookie, 'content-length': 2 ** 30 };
  expect((await ask(deck, '/api/snapshots', huge, 'POST')).status).toBe(413);
});

test("game code never runs in the server's process, and a taken port is named", async () => {
  const folder = project(
    game(
      '',
      `import { appendFileSync } from 'node:fs'; appendFileSync(process.env.PIDS, process.pid + '\\n');`,
    ),
  );
  const env = { PIDS: folder.path('pids') };
  const { json: run } = await folder.json('start', { env });
  folder.write({ pids: '' });
  const deck = await startDeck({ launch: (words) => folder.launch(words, { env }) });
  expect((await deck.api(`/view/${run.id}/state?tick=3`)).json.state.count).toBe(3);
  const pids = folder.read('pids').trim().split('\n').map(Number);
  expect(pids[0]).toBeGreaterThan(0);
  expect(pids).not.toContain(deck.child.pid);

  const { port } = new URL(deck.origin);
  await expectRefused(folder, `deck --port ${port}`, 2, `Port ${port} is taken`);
  deck.child.kill('SIGINT');
  expect((await deck.done).code).toBe(0);
});
