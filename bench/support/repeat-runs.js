import { randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';

/** Copies the runs that `isUsual` accepts until the file has `total`. Each has its own id, seed, time and luck. */
export function repeatRuns(file, total, isUsual) {
  const played = readFileSync(file, 'utf8').trimEnd().split('\n').map(JSON.parse);
  const marks = { id: '<>', seed: '<>', startedAt: '<>' };
  const templates = played.filter(isUsual).map((run) => {
    const metrics = { ...run.metrics, luck: { ...run.metrics.luck, last: '<>' } };
    return JSON.stringify({ ...run, ...marks, metrics }).split('"<>"');
  });
  const since = Date.parse(played.at(-1).startedAt);
  for (let made = played.length; made < total; ) {
    const ids = randomBytes(6 * 10_000).toString('hex');
    let text = '';
    for (let index = 0; index < 10_000 && made < total; index++) {
      const [a, b, c, d, e] = templates[made++ % templates.length];
      const id = ids.slice(12 * index, 12 * index + 12);
      const time = new Date(since + made / 10).toISOString();
      text += `${a}"r${id}"${b}${made}${c}${Math.random()}${d}"${time}"${e}\n`;
    }
    appendFileSync(file, text);
  }
}
