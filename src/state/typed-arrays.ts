// An encoded state holds a small typed array as a list of its items, and a large one as its bytes,
// since a list takes eight bytes of memory for each item: {"$Uint8Array": {"$base64": "AQID"}}.
import { isObject } from './json.js';

export const TYPED_ARRAYS = {
  $Int8Array: Int8Array,
  $Uint8Array: Uint8Array,
  $Uint8ClampedArray: Uint8ClampedArray,
  $Int16Array: Int16Array,
  $Uint16Array: Uint16Array,
  $Int32Array: Int32Array,
  $Uint32Array: Uint32Array,
  $Float32Array: Float32Array,
  $Float64Array: Float64Array,
  $BigInt64Array: BigInt64Array,
  $BigUint64Array: BigUint64Array,
};

export type TypedArrayTag = keyof typeof TYPED_ARRAYS;
export type TypedArray = (typeof TYPED_ARRAYS)[TypedArrayTag]['prototype'];

/** The bytes are little-endian, as every platform that runs a game is. */
export type Packed = { $base64: string };

/** Node's own base64 is many times quicker than `btoa` and `atob`, which a page has to use. */
const NodeBuffer = (globalThis as { Buffer?: Base64Buffer }).Buffer;
interface Base64Buffer {
  from(text: string, encoding: 'base64'): Uint8Array;
  from(buffer: ArrayBufferLike, at: number, length: number): { toString(as: 'base64'): string };
}

/** The size is a multiple of three, so that the pieces' digits can be joined. */
const PIECE_BYTES = 3 << 13;

export function isTypedArrayTag(tag: string | undefined): tag is TypedArrayTag {
  return tag !== undefined && Object.hasOwn(TYPED_ARRAYS, tag);
}

export function typedArrayTagOf(value: object): TypedArrayTag | undefined {
  if (!ArrayBuffer.isView(value)) return undefined;
  const tag = `$${(value as TypedArray)[Symbol.toStringTag]}`;
  return isTypedArrayTag(tag) ? tag : undefined;
}

export function pack({ buffer, byteOffset, byteLength }: TypedArray): Packed {
  if (NodeBuffer)
    return { $base64: NodeBuffer.from(buffer, byteOffset, byteLength).toString('base64') };
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  let digits = '';
  for (let at = 0; at < byteLength; at += PIECE_BYTES)
    digits += btoa(String.fromCharCode(...bytes.subarray(at, at + PIECE_BYTES)));
  return { $base64: digits };
}

/** Says whether `body` is the bytes of a whole number of items. */
export function isPacked(tag: TypedArrayTag, body: unknown): body is Packed {
  if (!isObject(body) || typeof body.$base64 !== 'string') return false;
  const digits = body.$base64;
  return (
    digits.length % 4 === 0 &&
    Number.isInteger(countPacked(tag, { $base64: digits })) &&
    !/[^A-Za-z0-9+/]/.test(digits.slice(0, digits.length - paddingOf(digits)))
  );
}

export function countPacked(tag: TypedArrayTag, { $base64 }: Packed): number {
  return (($base64.length / 4) * 3 - paddingOf($base64)) / TYPED_ARRAYS[tag].BYTES_PER_ELEMENT;
}

function paddingOf(digits: string): number {
  return digits.endsWith('==') ? 2 : Number(digits.endsWith('='));
}

export function unpack(tag: TypedArrayTag, { $base64 }: Packed): TypedArray {
  const bytes = NodeBuffer ? NodeBuffer.from($base64, 'base64') : bytesOfText(atob($base64));
  // A short Buffer lies in a pool that others share.
  const own = bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  return new TYPED_ARRAYS[tag](own.buffer as ArrayBuffer);
}

function bytesOfText(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
