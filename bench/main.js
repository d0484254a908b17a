// Each figure is measured beside its yardstick, in turns, in one sitting.
// `npm run bench -- plans start` runs only those suites, and `--quick` repeats less.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { QUICK } from './support/measure.js';

const suites = readdirSync(join(import.meta.dirname, 'suites')).map((file) =>
  file.replace('.js', ''),
);
const asked = process.argv
  .slice(2)
  .filter((word) => word !== '--quick')
  .map((word) => word.split(':'));
const unknown = asked.find(([name]) => !suites.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown[0]}". Choose from: ${suites.join(', ')}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0].model}${QUICK ? ', quick' : ''}\n`,
);
console.log('| work | beside | measured | goal | |\n| --- | --- | --- | --- | --- |');
for (const [name, only] of asked.length > 0 ? asked : suites.map((suite) => [suite])) {
  const { default: suite } = await import(`./suites/${name}.js`);
  for await (const { work, beside, measured, goal, met } of suite(only)) {
    console.log(
      `| ${work} | ${beside} | ${measured} | ${goal} | ${{ true: 'met', false: 'MISSED' }[met] ?? ''} |`,
    );
  }
}
