export { type BatchReceipts, type FollowOptions, Sekali } from './client.js';
export { BatchIncomplete, InvalidSignature, isRefusal, OutcomeUnknown, Refusal, SekaliError, Unavailable } from './errors.js';
export type * from './generated/schemas.js';
export type { List, Page } from './list.js';
export type { CallOptions, ClientOptions, KeyedOptions } from './options.js';
export { verifyWebhook } from './webhooks.js';
