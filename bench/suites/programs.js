// Games in other languages, each beside the same game looping by itself on as many cores.
import { linked } from '../support/linked.js';
import { oneWay } from '../support/one-way.js';

export default async function* programs(only) {
  if (!only || only === 'one-way') yield* oneWay();
  if (!only || only === 'linked') yield* linked();
}
