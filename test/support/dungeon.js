import { project } from './project.js';

/** Five level 20 characters of the roster, each in its own role. */
export const PARTY = 'party=Brannoc,Ysolde,Fennick,Maelis,Torvald';

/** A folder whose commands play the shipped game. Each helper gives the command's JSON. */
export function dungeonProject() {
  const folder = project();
  const json = async (words) => (await folder.json(`${words} --game dungeon`)).json;
  return {
    folder,
    json,
    start: (words) => json(`start ${words}`),
    /** Seeds 1 to `total`, with their records as `runs`. */
    async plan(words, total) {
      const plan = await json(`plan start ${words} total=${total} seed=1 concurrent=1`);
      return { ...plan, runs: folder.records().filter(({ planId }) => planId === plan.id) };
    },
  };
}

export const eventsOf = (record, type) => record.events.filter((event) => event.type === type);
