import { Redis } from 'ioredis';
import { expect, onTestFinished } from 'vitest';
import { freePort } from './support/free-port.js';
import { game, project } from './support/project.js';
import { redisTest, startRedis } from './support/redis.js';
import { eventually } from './support/runs.js';

async function startNode() {
  const bus = await freePort();
  const { url } = await startRedis(() => ['--cluster-enabled', 'yes', '--cluster-port', `${bus}`]);
  const redis = new Redis(url);
  onTestFinished(() => redis.disconnect());
  return Object.assign(redis, { url, bus });
}

const isUp = (node) =>
  eventually(async () => expect(await node.cluster('INFO')).toContain('cluster_state:ok'));

redisTest(
  'a cluster plays a plan with one download, and a lasting error ends both ends',
  async () => {
    const [redis, second] = await Promise.all([startNode(), startNode()]);
    const slots = Array.from({ length: 16384 }, (_, slot) => slot);
    await redis.cluster('ADDSLOTS', slots);
    await isUp(redis);
    const monitor = await redis.monitor();
    onTestFinished(() => monitor.disconnect());
    const commands = [];
    monitor.on('monitor', (_, [name, key]) => commands.push(`${name} ${key}`));

    const folder = project(game());
    const worker = folder.launch(`worker concurrent=3 --queue ${redis.url}`, {
      env: { TMPDIR: folder.dir },
    });
    await eventually(() => expect(worker.output.stderr).toContain('serves'));
    // The worker has met a lone node. The caller is given one that owns no slot.
    await second.cluster('MEET', '127.0.0.1', redis.options.port, redis.bus);
    await isUp(second);
    const { url } = second;
    const { json } = await folder.json(`plan start seed=1 total=12 --queue ${url}`);
    expect(json).toMatchObject({ state: 'completed', successes: 12 });
    // A batch may overtake the upload, and a read before that downloads nothing.
    const uses = commands.flatMap((it) => /^([gs]et) .*:archive:/.exec(it)?.[1] ?? []);
    expect(uses.slice(uses.indexOf('set'))).toEqual(['set', 'get']);

    await redis.config('SET', 'maxmemory', '1');
    const ends = await Promise.all([folder.run(`plan start total=12 --queue ${url}`), worker.done]);
    for (const end of ends)
      expect(end).toMatchObject({ code: 3, stderr: expect.stringMatching(/keeps answering.*OOM/) });
  },
);
