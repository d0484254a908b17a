// The playable page. The build inlines this script into index.html.
import { status } from '../observe.js';
import { roomIn } from '../sim/nest.js';
import {
  type Colony,
  colonyOf,
  countAnts,
  isBrood,
  isWorker,
  TICKS_PER_SECOND,
  type World,
} from '../sim/world.js';
import { readAddress, type Setup } from './address.js';
import { drawNest, drawSurface } from './draw.js';
import { type Match, PLAYER, RIVAL, startMatch } from './match.js';
import { asOrdered, digOnDrag, rallyOnClick } from './orders.js';

/** A tab that was hidden does not make up the time. */
const LONGEST_FRAME_MS = 250;
const OUTCOMES = { won: 'You won', lost: 'You lost', draw: 'A draw', disabled: 'Stopped' };
const FIGURES: Record<string, (colony: Colony, world: World) => number> = {
  Gathered: ({ gathered }) => gathered,
  'In store': ({ food }) => food,
  Workers: ({ id }, world) => countAnts(world, id, isWorker),
  Brood: ({ id }, world) => countAnts(world, id, isBrood),
  Room: (colony, world) => roomIn(colony, world.founders),
  Kills: ({ kills }) => kills,
};

const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

/** Text that is set again would lose the reader's selection. */
function write(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

function minutes(ticks: number): string {
  const seconds = Math.floor(ticks / TICKS_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

function show({ world }: Match): void {
  const [ours, theirs] = [asOrdered(world), colonyOf(world, RIVAL)];
  drawSurface(element('surface'), world, [ours, theirs]);
  drawNest(element('nest'), world, ours);
  for (const [id, colony] of Object.entries({ ours, theirs })) {
    const row = element<HTMLTableRowElement>(id);
    Object.values(FIGURES).forEach((figure, index) => {
      write(row.cells[index + 1] ?? row.insertCell(), String(figure(colony, world)));
    });
  }
  write(element('clock'), `${minutes(world.tick)} of ${minutes(world.endsAt)}`);
  write(element('percent'), `${ours.fighters}%`);
  element<HTMLButtonElement>('clear').disabled = !ours.rally;
  const { outcome, reason = 'the rival queen is dead' } = status(world);
  if (outcome) write(element('outcome'), `${OUTCOMES[outcome]}: ${reason}.`);
}

function download(match: Match, seed: number): void {
  const link = document.createElement('a');
  link.download = `ants-seed${seed}-tick${match.world.tick}.json`;
  link.href = URL.createObjectURL(new Blob([match.snapshot()], { type: 'application/json' }));
  link.click();
  URL.revokeObjectURL(link.href);
  write(element('notice'), `To check the snapshot: runback analyze ${link.download} --game ants`);
}

function play(setup: Setup): void {
  const { seed, options } = setup;
  const match = startMatch(setup);
  let paused = false;

  document.querySelector('main')?.removeAttribute('hidden');
  write(element('setup'), `seed ${seed}${options.bug === 'none' ? '' : `, bug ${options.bug}`}`);
  for (const textContent of Object.keys(FIGURES)) {
    element('columns').append(Object.assign(document.createElement('th'), { textContent }));
  }
  rallyOnClick(element('surface'), match);
  digOnDrag(element('nest'), match);
  const fighters = element<HTMLInputElement>('fighters');
  fighters.valueAsNumber = options.fighters;
  fighters.onchange = () =>
    match.issue({ type: 'SetFighters', colony: PLAYER, percent: fighters.valueAsNumber });
  element('clear').onclick = () => match.issue({ type: 'ClearRally', colony: PLAYER });
  element('snapshot').onclick = () => download(match, seed);
  element('pause').onclick = () => {
    paused = !paused;
    write(element('pause'), paused ? 'Resume' : 'Pause');
  };
  addEventListener('keydown', (event) => {
    if (event.key !== 'F9' || event.repeat) return;
    event.preventDefault();
    download(match, seed);
  });

  let before: number | undefined;
  let ticksOwed = 0;
  let shown = '';
  const frame = (now: number) => {
    const speed = paused ? 0 : Number(element<HTMLSelectElement>('speed').value);
    const seconds = Math.min(now - (before ?? now), LONGEST_FRAME_MS) / 1000;
    before = now;
    for (ticksOwed += seconds * speed * TICKS_PER_SECOND; ticksOwed >= 1; ticksOwed--) match.step();
    const moment = [match.world.tick, match.world.commandQueue.length, innerWidth].join();
    if (moment !== shown) show(match);
    shown = moment;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

const asked = readAddress(location.search);
if ('problem' in asked) write(element('notice'), asked.problem);
else play(asked);
