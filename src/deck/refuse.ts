import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';

/** Every error has the shape that the commands give it under `--json`. */
export function sendError(
  context: Context,
  status: ContentfulStatusCode,
  message: string,
  kind = 'usage',
) {
  return context.json({ error: { kind, message } }, status);
}
