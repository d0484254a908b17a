// This 64-bit hash of JSON has two MurmurHash3-style lanes. It must be synchronous in a browser,
// which rules out the platform's digests. Stored recordings hold its output: never change it.
import { Fields, sortedOrder } from './fields.js';
import type { Json } from './json.js';
import { isPacked, isTypedArrayTag, type TypedArray, unpack } from './typed-arrays.js';

const NULL = 1;
const FALSE = 2;
const TRUE = 3;
const INTEGER = 4;
const FLOAT = 5;
const STRING = 6;
const ARRAY = 7;
const OBJECT = 8;

const lanes = new Int32Array(2);
const float = new DataView(new ArrayBuffer(8));

/** Gives sixteen hex digits. The order of object keys does not count; any other order does. */
export function hash(value: Json): string {
  const high = hashWord(value);
  return hex(high) + hex(avalanche((lanes[1] as number) ^ high));
}

/** Gives the first half of `hash`, as a number. */
export function hashWord(value: Json): number {
  lanes[0] = 0x243f6a88;
  lanes[1] = 0x13198a2e;
  add(value);
  return avalanche((lanes[0] as number) + (lanes[1] as number));
}

/** Spreads every bit of a 32-bit word over all the others. */
export function avalanche(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

function hex(word: number): string {
  return (word >>> 0).toString(16).padStart(8, '0');
}

function add(value: Json): void {
  if (typeof value === 'number') addNumber(value);
  else if (typeof value === 'string') addString(value);
  else if (typeof value === 'boolean') mix(value ? TRUE : FALSE);
  else if (value === null) mix(NULL);
  else if (Array.isArray(value)) {
    mix((value.length << 4) | ARRAY);
    for (const item of value) add(item);
  } else if (value instanceof Fields) addFields(value);
  else {
    const keys = Object.keys(value).sort();
    mix((keys.length << 4) | OBJECT);
    for (const key of keys) {
      addString(key);
      const item = value[key];
      if (keys.length > 1 || !isTypedArrayTag(key)) add(item as Json);
      else if (ArrayBuffer.isView(item)) addTypedArray(item as unknown as TypedArray);
      else if (isPacked(key, item)) addTypedArray(unpack(key, item));
      else add(item as Json);
    }
  }
}

function addFields({ keys, values }: Fields): void {
  mix((keys.length << 4) | OBJECT);
  for (const index of sortedOrder(keys)) {
    addString(keys[index] as string);
    add(values[index] as Json);
  }
}

/** Adds what the list of its encoded items would, without making that list. */
function addTypedArray(items: TypedArray): void {
  mix((items.length << 4) | ARRAY);
  if (items.BYTES_PER_ELEMENT <= 2) {
    addSmallIntegers(items as Int16Array);
    return;
  }
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as number | bigint;
    if (typeof item === 'bigint') addTagged('$bigint', String(item));
    else if (Object.is(item, -0)) addTagged('$number', '-0');
    else if (Number.isFinite(item)) addNumber(item);
    else addTagged('$number', String(item));
  }
}

function addSmallIntegers(items: Int16Array): void {
  for (let index = 0; index < items.length; index++) mix(((items[index] as number) << 4) | INTEGER);
}

function addTagged(tag: string, text: string): void {
  mix((1 << 4) | OBJECT);
  addString(tag);
  addString(text);
}

function addNumber(value: number): void {
  if ((value << 4) >> 4 === value) {
    mix((value << 4) | INTEGER);
    return;
  }
  float.setFloat64(0, value);
  mix(FLOAT);
  mix(float.getInt32(0));
  mix(float.getInt32(4));
}

function addString(text: string): void {
  mix((text.length << 4) | STRING);
  let index = 1;
  for (; index < text.length; index += 2) {
    mix(text.charCodeAt(index - 1) | (text.charCodeAt(index) << 16));
  }
  if (index === text.length) mix(text.charCodeAt(index - 1));
}

function mix(word: number): void {
  let a = Math.imul(word, 0xcc9e2d51);
  a = (lanes[0] as number) ^ Math.imul((a << 15) | (a >>> 17), 0x1b873593);
  a = (Math.imul((a << 13) | (a >>> 19), 5) + 0xe6546b64) | 0;
  const b = Math.imul((lanes[1] as number) ^ word, 0x9e3779b1);
  lanes[0] = a;
  lanes[1] = ((b << 17) | (b >>> 15)) + a;
}
