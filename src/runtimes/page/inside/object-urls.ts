// The browser makes up the id of an object URL, and finds the object by no other. So the game keeps
// the real one, and what leaves the page has a number in its place.
import { type Win, wrap } from './patch.js';

const UUID = /[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}/g;
const UUID_LENGTH = 36;

export class ObjectUrls {
  private readonly numbers = new Map<string, number>();

  install(win: Win): void {
    wrap(win.URL, 'createObjectURL', (native) => (source) => {
      const url = native.call(win.URL, source) as string;
      this.numbers.set(url.slice(-UUID_LENGTH), this.numbers.size + 1);
      return url;
    });
  }

  numberIn(text: string): string {
    if (this.numbers.size === 0) return text;
    return text.replace(UUID, (id) => {
      const number = this.numbers.get(id);
      return number ? `00000000-0000-4000-8000-${String(number).padStart(12, '0')}` : id;
    });
  }
}
