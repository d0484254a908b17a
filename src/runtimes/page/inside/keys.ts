// The three names that a keyboard event gives a key, on a US keyboard.

export interface Key {
  key: string;
  code: string;
  keyCode: number;
}

const range = <T>(length: number, make: (index: number) => T): T[] =>
  Array.from({ length }, (_, at) => make(at));

const NAMED = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
};
const MODIFIERS = { Shift: 16, Control: 17, Alt: 18, Meta: 91 };

/** Each has its characters without Shift and with it. */
const PUNCTUATION: [characters: string, code: string, keyCode: number][] = [
  [' ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];

const PRINTABLE: typeof PUNCTUATION = [
  ...PUNCTUATION,
  ...range(10, (at): (typeof PUNCTUATION)[0] => [
    `${at}${')!@#$%^&*('[at]}`,
    `Digit${at}`,
    48 + at,
  ]),
  ...range(26, (at): (typeof PUNCTUATION)[0] => {
    const letter = String.fromCharCode(65 + at);
    return [letter.toLowerCase() + letter, `Key${letter}`, 65 + at];
  }),
];

const KEYS: Key[] = [
  ...PRINTABLE.flatMap(([characters, code, keyCode]) =>
    [...characters].map((key) => ({ key, code, keyCode })),
  ),
  ...Object.entries(NAMED).map(([key, keyCode]) => ({ key, code: key, keyCode })),
  ...Object.entries(MODIFIERS).flatMap(([key, keyCode]) =>
    ['Left', 'Right'].map((side) => ({ key, code: key + side, keyCode })),
  ),
  ...range(12, (at) => ({ key: `F${at + 1}`, code: `F${at + 1}`, keyCode: 112 + at })),
  ...range(10, (at) => ({ key: `${at}`, code: `Numpad${at}`, keyCode: 96 + at })),
];

export const KEY_NAMES = KEYS.flatMap(({ key, code }) => [key, code]);

/** A key is named by its `key` or its `code`. Any other single character is typed with no code. */
export function keyNamed(name: string): Key | undefined {
  const known = KEYS.find(({ key, code }) => key === name || code === name);
  return known ?? ([...name].length === 1 ? { key: name, code: '', keyCode: 0 } : undefined);
}
