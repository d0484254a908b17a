// Games in other languages, each beside the same game looping by itself on as many cores.
import { oneWay } from '../support/one-way.js';

export default async function* programs(only) {
  if (!only || only === 'one-way') yield* oneWay();
}
