const SHOWN = 5;

/** Names the addresses that a page could not reach, and says how to supply one. */
export function describeBlocked(urls: string[]): string {
  const sorted = urls.toSorted(
    (a, b) => Number(isScript(b)) - Number(isScript(a)) || (a < b ? -1 : 1),
  );
  const more = urls.length > SHOWN ? ', and more' : '';
  const file = sorted.find((url) => url.startsWith('http'));
  const advice = file
    ? ` To supply a file, save a copy, and add localCopies: { "${file}": "path/of/the/copy" } to definePage. If the game has no adapter, "runback init" writes one.`
    : '';
  return `A page has no network, so these requests failed: ${sorted.slice(0, SHOWN).join(', ')}${more}.${advice}`;
}

const isScript = (url: string) => /\.m?js$/.test(url);
