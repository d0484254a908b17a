import { usageError } from '../errors.js';
import type { Request } from '../game/request.js';
import { splitList, splitWords, type Word } from '../game/words.js';
import type { WorkerClient } from '../workers/worker-client.js';

export const spellWord = ({ name, value }: Word) =>
  value === undefined ? name : `${name}=${value}`;

const namesSeveral = (text: string) => text.includes(',') || text.toLowerCase() === 'all';

/** Gives a request for each scenario of `crypt,mines` or `all`, or undefined if there is no such list. */
export async function splitScenarios(
  worker: WorkerClient,
  request: Request,
): Promise<Request[] | undefined> {
  const words = splitWords(request.words ?? []);
  const listWord = words.find(({ name, value }) => value === undefined && namesSeveral(name));
  const field =
    request.scenario !== undefined && namesSeveral(request.scenario) ? request.scenario : undefined;
  const list = field ?? listWord?.name;
  if (list === undefined) return undefined;
  if (!field && request.scenario !== undefined)
    throw usageError('The scenario is given twice. Keep one.');
  const names: string[] = [];
  for (const typed of list.toLowerCase() === 'all' ? [null] : splitList(list)) {
    const { scenarios } = await worker.call('describe', typed, {});
    names.push(...scenarios.map(({ name }) => name));
  }
  if (names.length === 0)
    throw usageError(`"${list}" names no scenario. \`runback list\` shows them.`);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw usageError(`The scenario ${twice} is named twice. Keep one.`);
  const rest = words.filter((word) => field || word !== listWord).map(spellWord);
  return names.map((scenario) => ({ ...request, scenario, words: rest }));
}
