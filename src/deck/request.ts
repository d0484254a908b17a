// Unknown keys are refused, so that no request can name a game, a folder or a file.
import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { z } from 'zod';
import { type FormRefusal, usageError } from '../errors.js';
import { PLAIN_WORDING } from '../game/issue-wording.js';

export function limitBody(megabytes: number) {
  return bodyLimit({
    maxSize: megabytes * 2 ** 20,
    onError: (context) => sendError(context, 413, `The Deck takes at most ${megabytes} MB here.`),
  });
}

function parse<Shape extends z.ZodRawShape>(shape: Shape, value: unknown) {
  const parsed = z.strictObject(shape).safeParse(value, PLAIN_WORDING);
  if (parsed.success) return parsed.data;
  const refusals = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'The request'} is refused. ${message}`,
  );
  throw usageError(refusals.join(' '));
}

export function readQuery<Shape extends z.ZodRawShape>(context: Context, shape: Shape) {
  return parse(shape, context.req.query());
}

export async function readBody<Shape extends z.ZodRawShape>(context: Context, shape: Shape) {
  const body: unknown = await context.req.json().catch((error) => {
    throw error instanceof SyntaxError ? usageError("The request's body is not JSON.") : error;
  });
  return parse(shape, body);
}

export const wholeNumber = z.coerce.number().int().min(0);

/** Every error has the shape that the commands give it under `--json`, and may add a form's wording. */
export function sendError(
  context: Context,
  status: ContentfulStatusCode,
  message: string,
  kind = 'usage',
  form?: FormRefusal,
) {
  return context.json({ error: { kind, message, form } }, status);
}
