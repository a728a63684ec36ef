import { Webhook, WebhookVerificationError } from 'standardwebhooks';

import { InvalidSignature } from './errors.js';
import type { EventView } from './generated/schemas.js';
import { fromJson } from './json.js';

/**
 * Gives the event of a webhook's request, or throws `InvalidSignature`.
 * An event can arrive more than once, so skip an `event_id` that you have seen.
 */
export function verifyWebhook(rawBody: string | Uint8Array, headers: Headers | Record<string, unknown>, secret: string): EventView {
  if (typeof rawBody !== 'string' && !(rawBody instanceof Uint8Array)) {
    throw new TypeError('The signature is of the body as it arrived. Pass its text or bytes, not the parsed JSON.');
  }
  const text = typeof rawBody === 'string' ? rawBody : new TextDecoder().decode(rawBody);
  const byName = headers instanceof Headers ? Object.fromEntries(headers) : (headers as Record<string, string>);
  try {
    new Webhook(secret).verify(text, byName);
  } catch (error) {
    if (error instanceof WebhookVerificationError) throw new InvalidSignature(error.message, { cause: error });
    throw error;
  }
  return fromJson(text) as EventView;
}
