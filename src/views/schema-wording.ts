import { isObject, type Json, type JsonObject } from '../state/json.js';

export function describeSchema(schema: Json | undefined): string {
  if (!isObject(schema)) return 'any value';
  const members = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(members)) return members.map(describeSchema).join(' | ');
  if (Array.isArray(schema.enum)) return schema.enum.join(' | ');
  if ('const' in schema) return String(schema.const);
  if (schema.type === 'array') return `list of ${describeSchema(schema.items)}`;
  if (schema.type === 'integer' || schema.type === 'number') return describeRange(schema);
  return (
    { boolean: 'true | false', string: 'text', object: 'JSON' }[String(schema.type)] ?? 'any value'
  );
}

function describeRange({ type, minimum, maximum }: JsonObject): string {
  // zod gives every integer the bounds of a safe one.
  const [min, max] = [minimum, maximum].map((bound) =>
    Math.abs(Number(bound)) < Number.MAX_SAFE_INTEGER ? bound : undefined,
  );
  if (min !== undefined && max !== undefined) return `${min} to ${max}`;
  const kind = type === 'integer' ? 'whole number' : 'number';
  if (min !== undefined) return `${kind} from ${min}`;
  return max === undefined ? kind : `${kind} up to ${max}`;
}
