<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali;

/**
 * The arrays that the API takes and returns.
 *
 * @phpstan-type AccountBalance array{
 *     account: string,
 *     credits: int|numeric-string,
 *     debits: int|numeric-string,
 *     balance: int|numeric-string,
 * }
 *
 * @phpstan-type AccountTotal array{
 *     account: string,
 *     credits: int|numeric-string,
 *     debits: int|numeric-string,
 * }
 *
 * @phpstan-type Acknowledgement array{new: bool, status: string}
 *
 * @phpstan-type Activity array{
 *     closing: int|numeric-string,
 *     opening: int|numeric-string,
 *     types: array<string, Tally>,
 * }
 *
 * @phpstan-type AdjustStock array{delta: int|string}
 *
 * @phpstan-type ApiKey array{
 *     created_at: string,
 *     daily_limit: array<string, int>,
 *     expires_at?: string|null,
 *     key_id: string,
 *     last_used_at?: string|null,
 *     name?: string|null,
 *     revoked_at?: string|null,
 *     scope: 'read'|'write'|'admin'|'till'|'support',
 *     user_id?: string|null,
 * }
 *
 * @phpstan-type Apply array{amount?: int|string|null, intent_id?: string|null}
 *
 * @phpstan-type AuditFailedAnomalyEvent array{
 *     data: AuditFailedAnomalyEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'anomaly.audit_failed',
 * }
 *
 * @phpstan-type AuditFailedAnomalyEventData array{
 *     actor?: string|null,
 *     address?: string|null,
 *     faults: list<string>,
 *     idempotency_key?: string|null,
 *     key_id?: string,
 * }
 *
 * @phpstan-type AuditView array{
 *     faults: list<string>,
 *     finished_at?: string|null,
 *     status: 'sound'|'failed'|'never',
 * }
 *
 * @phpstan-type BackupFailedAnomalyEvent array{
 *     data: BackupFailedAnomalyEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'anomaly.backup_failed',
 * }
 *
 * @phpstan-type BackupFailedAnomalyEventData array{
 *     actor?: string|null,
 *     address?: string|null,
 *     cause: string,
 *     idempotency_key?: string|null,
 *     key_id?: string,
 * }
 *
 * @phpstan-type Batch array{atomic?: bool, operations: list<BatchOperation>}
 *
 * @phpstan-type BatchApply array{
 *     amount?: int|string|null,
 *     idempotency_key: string|int,
 *     intent_id?: string|null,
 *     notification_id: string,
 *     type: 'apply',
 * }
 *
 * @phpstan-type BatchCapture array{
 *     amount?: int|string|null,
 *     currency?: string|null,
 *     hold_id: string,
 *     idempotency_key: string|int,
 *     metadata?: array<string, mixed>|null,
 *     payees?: list<Payee>|null,
 *     reference?: string|int|null,
 *     type: 'capture',
 * }
 *
 * @phpstan-type BatchCharge array{
 *     amount: int|string,
 *     currency?: string|null,
 *     idempotency_key: string|int,
 *     metadata?: array<string, mixed>|null,
 *     payees?: list<Payee>|null,
 *     reference?: string|int|null,
 *     type: 'charge',
 *     user_id: string|int,
 * }
 *
 * @phpstan-type BatchCheckout array{
 *     amount?: int|string|null,
 *     cart_id: string|int,
 *     currency?: string|null,
 *     expected_amount?: int|string|null,
 *     idempotency_key: string|int,
 *     items?: list<Item>|null,
 *     metadata?: array<string, mixed>|null,
 *     payees?: list<Payee>|null,
 *     reference?: string|int|null,
 *     type: 'checkout',
 *     user_id: string|int,
 * }
 *
 * @phpstan-type BatchHold array{
 *     amount: int|string,
 *     currency?: string|null,
 *     expires_in?: int|string,
 *     idempotency_key: string|int,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|int|null,
 *     type: 'hold',
 *     user_id: string|int,
 * }
 *
 * @phpstan-type BatchOperation (
 *     BatchTopup
 *     |BatchCharge
 *     |BatchTransfer
 *     |BatchWithdraw
 *     |BatchRefund
 *     |BatchHold
 *     |BatchCapture
 *     |BatchRelease
 *     |BatchPurchase
 *     |BatchCheckout
 *     |BatchStock
 *     |BatchApply
 * )
 *
 * @phpstan-type BatchPurchase array{
 *     currency?: string|null,
 *     expected_amount?: int|string|null,
 *     idempotency_key: string|int,
 *     metadata?: array<string, mixed>|null,
 *     product_id: string|int,
 *     quantity?: int|string,
 *     reference?: string|int|null,
 *     type: 'purchase',
 *     user_id: string|int,
 * }
 *
 * @phpstan-type BatchRefund array{
 *     amount?: int|string|null,
 *     currency?: string|null,
 *     expected_refunded?: int|string|null,
 *     expected_restocked?: int|string|null,
 *     force?: bool,
 *     idempotency_key: string|int,
 *     items?: list<Item>|null,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|int|null,
 *     restock?: bool,
 *     transaction_id: string,
 *     type: 'refund',
 * }
 *
 * @phpstan-type BatchRelease array{hold_id: string, idempotency_key: string|int, type: 'release'}
 *
 * @phpstan-type BatchResult array{
 *     body: PaymentReceipt|HoldReceipt|StockReceipt|NotificationView|Problem,
 *     replayed: bool,
 *     status_code: int,
 * }
 *
 * @phpstan-type BatchResults array{failed: int|numeric-string, results: list<BatchResult>}
 *
 * @phpstan-type BatchStock array{
 *     delta: int|string,
 *     idempotency_key: string|int,
 *     product_id: string|int,
 *     type: 'stock',
 * }
 *
 * @phpstan-type BatchTopup array{
 *     amount: int|string,
 *     currency?: string|null,
 *     expires_at?: string|null,
 *     idempotency_key: string|int,
 *     metadata?: array<string, mixed>|null,
 *     open_wallet?: bool,
 *     reference?: string|int|null,
 *     source?: string|int|null,
 *     type: 'topup',
 *     user_id: string|int,
 * }
 *
 * @phpstan-type BatchTransfer array{
 *     amount: int|string,
 *     currency?: string|null,
 *     from_user_id: string|int,
 *     idempotency_key: string|int,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|int|null,
 *     to_user_id: string|int,
 *     type: 'transfer',
 * }
 *
 * @phpstan-type BatchWithdraw array{
 *     amount: int|string,
 *     currency?: string|null,
 *     idempotency_key: string|int,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|int|null,
 *     type: 'withdraw',
 *     user_id: string|int,
 * }
 *
 * @phpstan-type Books array{
 *     accounts?: SystemAccounts,
 *     funding_by_source?: array<string, Tally>,
 *     liabilities?: Liabilities,
 *     other_sources?: Tally|null,
 * }
 *
 * @phpstan-type Capture array{
 *     amount?: int|string|null,
 *     currency?: string|null,
 *     metadata?: array<string, mixed>|null,
 *     payees?: list<Payee>|null,
 *     reference?: string|int|null,
 * }
 *
 * @phpstan-type Charge array{
 *     amount: int|string,
 *     currency?: string|null,
 *     metadata?: array<string, mixed>|null,
 *     payees?: list<Payee>|null,
 *     reference?: string|int|null,
 *     user_id: string|int,
 * }
 *
 * @phpstan-type Checkout array{
 *     amount?: int|string|null,
 *     cart_id: string|int,
 *     currency?: string|null,
 *     expected_amount?: int|string|null,
 *     items?: list<Item>|null,
 *     metadata?: array<string, mixed>|null,
 *     payees?: list<Payee>|null,
 *     reference?: string|int|null,
 *     user_id: string|int,
 * }
 *
 * @phpstan-type ClockBehindAnomalyEvent array{
 *     data: ClockBehindAnomalyEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'anomaly.clock_behind',
 * }
 *
 * @phpstan-type ClockBehindAnomalyEventData array{
 *     actor?: string|null,
 *     address?: string|null,
 *     clock: string,
 *     expired_credits: int,
 *     expired_holds: int,
 *     hold_ids: list<string>,
 *     idempotency_key?: string|null,
 *     key_id?: string,
 *     ledger: string,
 *     seconds: int,
 *     transaction_ids: list<string>,
 * }
 *
 * @phpstan-type ClockLeaptAnomalyEvent array{
 *     data: ClockLeaptAnomalyEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'anomaly.clock_leapt',
 * }
 *
 * @phpstan-type ClockLeaptAnomalyEventData array{
 *     actor?: string|null,
 *     address?: string|null,
 *     expired_credits: int,
 *     expired_holds: int,
 *     from: string,
 *     hold_ids: list<string>,
 *     idempotency_key?: string|null,
 *     key_id?: string,
 *     to: string,
 *     transaction_ids: list<string>,
 * }
 *
 * @phpstan-type ConstraintAnomalyEvent array{
 *     data: ConstraintAnomalyEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'anomaly.constraint',
 * }
 *
 * @phpstan-type ConstraintAnomalyEventData array{
 *     actor?: string|null,
 *     address?: string|null,
 *     cause: string,
 *     idempotency_key?: string|null,
 *     key_id?: string,
 *     operation: string,
 * }
 *
 * @phpstan-type Controls array{
 *     blocked?: bool|null,
 *     commission_bps?: int|string|null,
 *     currency?: string|null,
 *     frozen?: bool|null,
 *     limits?: list<PeriodLimit>|null,
 *     low_balance?: int|string|null,
 *     max_balance?: int|string|null,
 *     overdraft_limit?: int|string|null,
 *     tier?: string|int|null,
 * }
 *
 * @phpstan-type CreateIntent array{
 *     amount: int|string,
 *     currency?: string|null,
 *     fee?: int|string|null,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|int|null,
 *     user_id: string|int,
 * }
 *
 * @phpstan-type CreateProduct array{
 *     currency?: string|null,
 *     id: string|int,
 *     name: string|int,
 *     price: int|string,
 *     seller_id?: string|int|null,
 *     stock: int|string,
 * }
 *
 * @phpstan-type CreatedWebhook array{
 *     created_at: string,
 *     enabled: bool,
 *     events?: list<(
 *         'anomaly.*'
 *         |'anomaly.audit_failed'
 *         |'anomaly.backup_failed'
 *         |'anomaly.clock_behind'
 *         |'anomaly.clock_leapt'
 *         |'anomaly.constraint'
 *         |'anomaly.gateway_mismatch'
 *         |'anomaly.stock_drop'
 *         |'anomaly.webhook_disabled'
 *         |'hold.*'
 *         |'hold.captured'
 *         |'hold.created'
 *         |'hold.expired'
 *         |'hold.released'
 *         |'intent.*'
 *         |'intent.paid'
 *         |'intent.reinstated'
 *         |'intent.reversed'
 *         |'job.*'
 *         |'job.failed'
 *         |'job.parked'
 *         |'job.succeeded'
 *         |'notification.*'
 *         |'notification.dismissed'
 *         |'notification.unapplied'
 *         |'operation.*'
 *         |'operation.cancelled'
 *         |'order.*'
 *         |'order.created'
 *         |'tier.*'
 *         |'tier.updated'
 *         |'transaction.*'
 *         |'transaction.capture'
 *         |'transaction.charge'
 *         |'transaction.expiry'
 *         |'transaction.fee'
 *         |'transaction.opening'
 *         |'transaction.order'
 *         |'transaction.refund'
 *         |'transaction.reinstatement'
 *         |'transaction.reversal'
 *         |'transaction.share'
 *         |'transaction.share_refund'
 *         |'transaction.topup'
 *         |'transaction.transfer'
 *         |'transaction.withdraw'
 *         |'wallet.*'
 *         |'wallet.indebted'
 *         |'wallet.low_balance'
 *         |'wallet.updated'
 *     )>|null,
 *     failing_since?: string|null,
 *     paused_until?: string|null,
 *     url: string,
 *     version: int,
 *     webhook_id: string,
 *     secret: string,
 * }
 *
 * @phpstan-type CreditView array{expires_at: string, remaining: int, transaction_id: string}
 *
 * @phpstan-type CurrencyView array{code: string, decimals: int, default: bool}
 *
 * @phpstan-type DeclareCurrency array{code: string, decimals: int|string}
 *
 * @phpstan-type Delivery array{
 *     attempts: int,
 *     delivery_id: string,
 *     event_at: string,
 *     event_id: string,
 *     event_type: string,
 *     last_error?: string|null,
 *     last_status_code?: int|null,
 *     next_attempt_at?: string|null,
 *     status: 'pending'|'delivered'|'failed',
 *     updated_at: string,
 *     webhook_id: string,
 * }
 *
 * @phpstan-type Denomination array{code: string, decimals: int}
 *
 * @phpstan-type Difference array{
 *     currency: string,
 *     detail: string,
 *     file_amount?: int|null,
 *     file_currency?: string|null,
 *     intent_id?: string|null,
 *     item: 'payment'|'refund',
 *     kind: 'missing_in_ledger'|'missing_in_file'|'amount_differs'|'duplicate',
 *     ledger_amount?: int|null,
 *     line?: int|null,
 *     payment_id?: string|null,
 *     row_hash?: string|null,
 *     source?: string|null,
 *     transaction_id?: string|null,
 *     difference_id?: string|null,
 *     found_at: string,
 *     gateway: 'midtrans'|'xendit'|'stripe'|'other',
 *     key_id?: string|null,
 *     note?: string|null,
 *     notification_id?: string|null,
 *     reconciliation_id?: string|null,
 *     settled_as?: 'matched'|'replaced'|'applied'|'dismissed'|'explained'|null,
 *     settled_at?: string|null,
 *     status: 'open'|'settled',
 * }
 *
 * @phpstan-type EditProduct array{
 *     active?: bool|null,
 *     name?: string|int|null,
 *     price?: int|string|null,
 *     seller_id?: string|int|null,
 * }
 *
 * @phpstan-type EventView (
 *     TransactionEvent
 *     |OrderEvent
 *     |JobEvent
 *     |HoldEvent
 *     |WalletEvent
 *     |TierEvent
 *     |OperationEvent
 *     |IntentEvent
 *     |NotificationEvent
 *     |ConstraintAnomalyEvent
 *     |StockDropAnomalyEvent
 *     |AuditFailedAnomalyEvent
 *     |BackupFailedAnomalyEvent
 *     |ClockBehindAnomalyEvent
 *     |ClockLeaptAnomalyEvent
 *     |GatewayMismatchAnomalyEvent
 *     |WebhookDisabledAnomalyEvent
 * )
 *
 * @phpstan-type Explanation array{note: string|int}
 *
 * @phpstan-type Finding array{
 *     currency: string,
 *     detail: string,
 *     file_amount?: int|null,
 *     file_currency?: string|null,
 *     intent_id?: string|null,
 *     item: 'payment'|'refund',
 *     kind: 'missing_in_ledger'|'missing_in_file'|'amount_differs'|'duplicate',
 *     ledger_amount?: int|null,
 *     line?: int|null,
 *     payment_id?: string|null,
 *     row_hash?: string|null,
 *     source?: string|null,
 *     transaction_id?: string|null,
 * }
 *
 * @phpstan-type GatewayMismatchAnomalyEvent array{
 *     data: GatewayMismatchAnomalyEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'anomaly.gateway_mismatch',
 * }
 *
 * @phpstan-type GatewayMismatchAnomalyEventData array{
 *     actor?: string|null,
 *     address?: string|null,
 *     amount?: int|null,
 *     currency?: string|null,
 *     detail?: string|null,
 *     gateway: 'midtrans'|'xendit'|'stripe',
 *     idempotency_key?: string|null,
 *     intent_id?: string|null,
 *     key_id?: string,
 *     matched_intent_id?: string|null,
 *     notification_id: string,
 *     payment_id: string,
 *     reason?: (
 *         'no_intent'
 *         |'unknown_intent'
 *         |'intent_mismatch'
 *         |'intent_already_paid'
 *         |'amount_mismatch'
 *         |'currency_mismatch'
 *         |'mode_mismatch'
 *         |'wallet_frozen'
 *         |'balance_limit_exceeded'
 *         |'payment_not_credited'
 *         |'period_limit_exceeded'
 *         |'wallet_closed'
 *         |'wallet_refused'
 *         |'payment_dismissed'
 *         |'unconfirmed'
 *         |'unverified_order'
 *         |'connected_account'
 *         |'unrecognized'
 *         |'not_paid'
 *         |'found_in_file'
 *         |null
 *     ),
 *     received_at: string,
 *     status: 'unapplied'|'applied'|'dismissed',
 *     transaction_id?: string|null,
 *     type: (
 *         'paid'
 *         |'voided'
 *         |'refund'
 *         |'refund_total'
 *         |'refund_failed'
 *         |'chargeback'
 *         |'chargeback_won'
 *         |'unconfirmed'
 *         |'chargeback_reduced'
 *         |'released'
 *         |'unrecognized'
 *     ),
 * }
 *
 * @phpstan-type HoldEvent array{
 *     data: HoldEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'hold.created'|'hold.captured'|'hold.released'|'hold.expired',
 * }
 *
 * @phpstan-type HoldEventData array{
 *     actor?: string|null,
 *     amount: int,
 *     currency: string,
 *     hold_id: string,
 *     idempotency_key?: string|null,
 *     key_id?: string,
 *     reference: string|null,
 *     user_id: string,
 * }
 *
 * @phpstan-type HoldReceipt array{
 *     amount: int,
 *     available: int,
 *     currency: string,
 *     expires_at: string,
 *     held: int,
 *     hold_id: string,
 *     new_balance: int,
 *     processed_at: string,
 *     status: string,
 *     user_id: string,
 * }
 *
 * @phpstan-type HoldView array{
 *     amount: int,
 *     created_at: string,
 *     currency: string,
 *     expires_at: string,
 *     hold_id: string,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|null,
 *     status: 'held'|'captured'|'released'|'expired',
 *     transaction_id?: string|null,
 *     user_id: string,
 * }
 *
 * @phpstan-type Identity array{
 *     daily_limit?: array<string, int>|null,
 *     key_id: string,
 *     name?: string|null,
 *     scope: 'read'|'write'|'admin'|'till'|'support',
 *     timezone: string,
 *     user_id?: string|null,
 * }|array{user_id: string}
 *
 * @phpstan-type ImportDoubt (
 *     ImportDoubtUnknownColumn
 *     |ImportDoubtUnnamedColumn
 *     |ImportDoubtUnit
 *     |ImportDoubtNewWallets
 * )
 *
 * @phpstan-type ImportDoubtNewWallets array{
 *     count: int,
 *     examples: list<NewWallet>,
 *     look_alikes: int,
 *     kind: 'new_wallets',
 * }
 *
 * @phpstan-type ImportDoubtUnit array{
 *     currency: string,
 *     decimals: int|numeric-string,
 *     kind: 'unit',
 *     line: int,
 * }
 *
 * @phpstan-type ImportDoubtUnknownColumn array{kind: 'unknown_column', name: string}
 *
 * @phpstan-type ImportDoubtUnnamedColumn array{kind: 'unnamed_column', line: int, number: int|numeric-string}
 *
 * @phpstan-type ImportFlaw array{code: string, line: int, reason: string}
 *
 * @phpstan-type ImportPlan array{
 *     already_imported: int,
 *     new: array<string, ImportTotal>,
 *     bad_row_count: int|numeric-string,
 *     bad_rows: list<ImportFlaw>,
 *     doubts: list<ImportDoubt>,
 *     new_wallets: NewWallets,
 *     plan_id?: string|null,
 * }
 *
 * @phpstan-type ImportResult array{
 *     already_imported: int,
 *     new: array<string, ImportTotal>,
 *     opened_wallets: int,
 * }
 *
 * @phpstan-type ImportSummary array{already_imported: int, new: array<string, ImportTotal>}
 *
 * @phpstan-type ImportTotal array{amount: int|numeric-string, decimals: int|numeric-string, rows: int}
 *
 * @phpstan-type IntentEvent array{
 *     data: IntentEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'intent.paid'|'intent.reversed'|'intent.reinstated',
 * }
 *
 * @phpstan-type IntentEventData array{
 *     actor?: string|null,
 *     amount: int,
 *     applied_amount?: int|null,
 *     created_at: string,
 *     currency: string,
 *     fee?: int|null,
 *     gateway?: 'midtrans'|'xendit'|'stripe'|null,
 *     idempotency_key?: string|null,
 *     intent_id: string,
 *     key_id?: string,
 *     metadata?: array<string, mixed>|null,
 *     payment_id?: string|null,
 *     reference?: string|null,
 *     reversed: int,
 *     status: 'pending'|'paid'|'reversed',
 *     transaction_id?: string|null,
 *     user_id: string,
 * }
 *
 * @phpstan-type IntentView array{
 *     amount: int,
 *     applied_amount?: int|null,
 *     created_at: string,
 *     currency: string,
 *     fee?: int|null,
 *     gateway?: 'midtrans'|'xendit'|'stripe'|null,
 *     intent_id: string,
 *     metadata?: array<string, mixed>|null,
 *     payment_id?: string|null,
 *     reference?: string|null,
 *     reversed: int,
 *     status: 'pending'|'paid'|'reversed',
 *     transaction_id?: string|null,
 *     user_id: string,
 * }
 *
 * @phpstan-type IssuedKey array{
 *     created_at: string,
 *     daily_limit: array<string, int>,
 *     expires_at?: string|null,
 *     key_id: string,
 *     last_used_at?: string|null,
 *     name?: string|null,
 *     revoked_at?: string|null,
 *     scope: 'read'|'write'|'admin'|'till'|'support',
 *     user_id?: string|null,
 *     old_secret_expires_at?: string|null,
 *     secret: string,
 * }
 *
 * @phpstan-type Item array{product_id: string|int, quantity?: int|string}
 *
 * @phpstan-type JobError array{code: string, detail: string}
 *
 * @phpstan-type JobEvent array{
 *     data: JobEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'job.succeeded'|'job.failed'|'job.parked',
 * }
 *
 * @phpstan-type JobEventData array{
 *     actor?: string|null,
 *     attempts: int,
 *     created_at: string,
 *     error?: JobError|null,
 *     expected_amount?: int|null,
 *     finished_at?: string|null,
 *     idempotency_key?: string|null,
 *     job_id: string,
 *     key_id?: string,
 *     order_id?: string|null,
 *     product_id: string,
 *     quantity: int,
 *     status: 'queued'|'succeeded'|'failed'|'parked',
 *     transaction_id?: string|null,
 *     user_id: string,
 * }
 *
 * @phpstan-type JobView array{
 *     attempts: int,
 *     created_at: string,
 *     error?: JobError|null,
 *     expected_amount?: int|null,
 *     finished_at?: string|null,
 *     job_id: string,
 *     order_id?: string|null,
 *     product_id: string,
 *     quantity: int,
 *     status: 'queued'|'succeeded'|'failed'|'parked',
 *     transaction_id?: string|null,
 *     user_id: string,
 * }
 *
 * @phpstan-type KeyReceipt array{idempotency_key?: string|null, status: string}
 *
 * @phpstan-type Liabilities array{
 *     cash: int|numeric-string,
 *     overdrawn: int|numeric-string,
 *     promotional: int|numeric-string,
 * }
 *
 * @phpstan-type LimitView array{
 *     amount: int,
 *     direction: 'in'|'out',
 *     period: 'day'|'week'|'month',
 *     remaining: int,
 *     resets_at: string,
 *     tier?: string|null,
 * }
 *
 * @phpstan-type Matches array{
 *     holds: list<HoldView>,
 *     intents: list<IntentView>,
 *     jobs: list<JobView>,
 *     more_transactions: bool,
 *     more_wallets: bool,
 *     notifications: list<NotificationDetail>,
 *     orders: list<OrderView>,
 *     transactions: list<TransactionView>,
 *     wallets: list<WalletView>,
 * }
 *
 * @phpstan-type NewKey array{
 *     daily_limit?: array<string, int>|null,
 *     expires_at?: string|null,
 *     name?: string|int|null,
 *     scope: 'read'|'write'|'admin'|'till'|'support',
 *     user_id?: string|int|null,
 * }
 *
 * @phpstan-type NewWallet array{currency: string, line: int, resembles?: string|null, user_id: string}
 *
 * @phpstan-type NewWallets array{count: int, examples: list<NewWallet>, look_alikes: int}
 *
 * @phpstan-type NewWebhook array{
 *     events?: list<(
 *         'anomaly.*'
 *         |'anomaly.audit_failed'
 *         |'anomaly.backup_failed'
 *         |'anomaly.clock_behind'
 *         |'anomaly.clock_leapt'
 *         |'anomaly.constraint'
 *         |'anomaly.gateway_mismatch'
 *         |'anomaly.stock_drop'
 *         |'anomaly.webhook_disabled'
 *         |'hold.*'
 *         |'hold.captured'
 *         |'hold.created'
 *         |'hold.expired'
 *         |'hold.released'
 *         |'intent.*'
 *         |'intent.paid'
 *         |'intent.reinstated'
 *         |'intent.reversed'
 *         |'job.*'
 *         |'job.failed'
 *         |'job.parked'
 *         |'job.succeeded'
 *         |'notification.*'
 *         |'notification.dismissed'
 *         |'notification.unapplied'
 *         |'operation.*'
 *         |'operation.cancelled'
 *         |'order.*'
 *         |'order.created'
 *         |'tier.*'
 *         |'tier.updated'
 *         |'transaction.*'
 *         |'transaction.capture'
 *         |'transaction.charge'
 *         |'transaction.expiry'
 *         |'transaction.fee'
 *         |'transaction.opening'
 *         |'transaction.order'
 *         |'transaction.refund'
 *         |'transaction.reinstatement'
 *         |'transaction.reversal'
 *         |'transaction.share'
 *         |'transaction.share_refund'
 *         |'transaction.topup'
 *         |'transaction.transfer'
 *         |'transaction.withdraw'
 *         |'wallet.*'
 *         |'wallet.indebted'
 *         |'wallet.low_balance'
 *         |'wallet.updated'
 *     )>|null,
 *     url: string,
 * }
 *
 * @phpstan-type NotificationDetail array{
 *     amount?: int|null,
 *     currency?: string|null,
 *     detail?: string|null,
 *     gateway: 'midtrans'|'xendit'|'stripe',
 *     intent_id?: string|null,
 *     matched_intent_id?: string|null,
 *     notification_id: string,
 *     payment_id: string,
 *     reason?: (
 *         'no_intent'
 *         |'unknown_intent'
 *         |'intent_mismatch'
 *         |'intent_already_paid'
 *         |'amount_mismatch'
 *         |'currency_mismatch'
 *         |'mode_mismatch'
 *         |'wallet_frozen'
 *         |'balance_limit_exceeded'
 *         |'payment_not_credited'
 *         |'period_limit_exceeded'
 *         |'wallet_closed'
 *         |'wallet_refused'
 *         |'payment_dismissed'
 *         |'unconfirmed'
 *         |'unverified_order'
 *         |'connected_account'
 *         |'unrecognized'
 *         |'not_paid'
 *         |'found_in_file'
 *         |null
 *     ),
 *     received_at: string,
 *     status: 'unapplied'|'applied'|'dismissed',
 *     transaction_id?: string|null,
 *     type: (
 *         'paid'
 *         |'voided'
 *         |'refund'
 *         |'refund_total'
 *         |'refund_failed'
 *         |'chargeback'
 *         |'chargeback_won'
 *         |'unconfirmed'
 *         |'chargeback_reduced'
 *         |'released'
 *         |'unrecognized'
 *     ),
 *     intent?: IntentView|null,
 *     user_id?: string|null,
 * }
 *
 * @phpstan-type NotificationEvent array{
 *     data: NotificationEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'notification.unapplied'|'notification.dismissed',
 * }
 *
 * @phpstan-type NotificationEventData array{
 *     actor?: string|null,
 *     amount?: int|null,
 *     currency?: string|null,
 *     detail?: string|null,
 *     gateway: 'midtrans'|'xendit'|'stripe',
 *     idempotency_key?: string|null,
 *     intent_id?: string|null,
 *     key_id?: string,
 *     matched_intent_id?: string|null,
 *     notification_id: string,
 *     payment_id: string,
 *     reason?: (
 *         'no_intent'
 *         |'unknown_intent'
 *         |'intent_mismatch'
 *         |'intent_already_paid'
 *         |'amount_mismatch'
 *         |'currency_mismatch'
 *         |'mode_mismatch'
 *         |'wallet_frozen'
 *         |'balance_limit_exceeded'
 *         |'payment_not_credited'
 *         |'period_limit_exceeded'
 *         |'wallet_closed'
 *         |'wallet_refused'
 *         |'payment_dismissed'
 *         |'unconfirmed'
 *         |'unverified_order'
 *         |'connected_account'
 *         |'unrecognized'
 *         |'not_paid'
 *         |'found_in_file'
 *         |null
 *     ),
 *     received_at: string,
 *     status: 'unapplied'|'applied'|'dismissed',
 *     transaction_id?: string|null,
 *     type: (
 *         'paid'
 *         |'voided'
 *         |'refund'
 *         |'refund_total'
 *         |'refund_failed'
 *         |'chargeback'
 *         |'chargeback_won'
 *         |'unconfirmed'
 *         |'chargeback_reduced'
 *         |'released'
 *         |'unrecognized'
 *     ),
 * }
 *
 * @phpstan-type NotificationView array{
 *     amount?: int|null,
 *     currency?: string|null,
 *     detail?: string|null,
 *     gateway: 'midtrans'|'xendit'|'stripe',
 *     intent_id?: string|null,
 *     matched_intent_id?: string|null,
 *     notification_id: string,
 *     payment_id: string,
 *     reason?: (
 *         'no_intent'
 *         |'unknown_intent'
 *         |'intent_mismatch'
 *         |'intent_already_paid'
 *         |'amount_mismatch'
 *         |'currency_mismatch'
 *         |'mode_mismatch'
 *         |'wallet_frozen'
 *         |'balance_limit_exceeded'
 *         |'payment_not_credited'
 *         |'period_limit_exceeded'
 *         |'wallet_closed'
 *         |'wallet_refused'
 *         |'payment_dismissed'
 *         |'unconfirmed'
 *         |'unverified_order'
 *         |'connected_account'
 *         |'unrecognized'
 *         |'not_paid'
 *         |'found_in_file'
 *         |null
 *     ),
 *     received_at: string,
 *     status: 'unapplied'|'applied'|'dismissed',
 *     transaction_id?: string|null,
 *     type: (
 *         'paid'
 *         |'voided'
 *         |'refund'
 *         |'refund_total'
 *         |'refund_failed'
 *         |'chargeback'
 *         |'chargeback_won'
 *         |'unconfirmed'
 *         |'chargeback_reduced'
 *         |'released'
 *         |'unrecognized'
 *     ),
 * }
 *
 * @phpstan-type OperationEvent array{
 *     data: OperationEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'operation.cancelled',
 * }
 *
 * @phpstan-type OperationEventData array{actor?: string|null, idempotency_key?: string|null, key_id?: string}
 *
 * @phpstan-type OperationView array{
 *     body: (
 *         PaymentReceipt
 *         |HoldReceipt
 *         |StockReceipt
 *         |NotificationView
 *         |Problem
 *         |QueuedReceipt
 *         |WalletView
 *         |Product
 *         |IntentView
 *         |KeyReceipt
 *     ),
 *     idempotency_key: string,
 *     status_code: int,
 * }
 *
 * @phpstan-type OrderEvent array{
 *     data: OrderEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'order.created',
 * }
 *
 * @phpstan-type OrderEventData array{
 *     actor?: string|null,
 *     amount: int,
 *     cart_id: string|null,
 *     currency: string,
 *     idempotency_key?: string|null,
 *     items: list<OrderLine>,
 *     key_id?: string,
 *     order_id: string,
 *     transaction_id: string,
 *     user_id: string,
 * }
 *
 * @phpstan-type OrderLine array{
 *     price: int,
 *     product_id: string,
 *     quantity: int,
 *     restocked: int,
 *     seller_id?: string|null,
 * }
 *
 * @phpstan-type OrderView array{
 *     amount: int,
 *     cart_id?: string|null,
 *     created_at: string,
 *     currency: string,
 *     items: list<OrderLine>,
 *     metadata?: array<string, mixed>|null,
 *     order_id: string,
 *     reference?: string|null,
 *     refunded: int,
 *     transaction_id: string,
 *     user_id: string,
 * }
 *
 * @phpstan-type Page_ApiKey array{data: list<ApiKey>, next_cursor?: string|null}
 *
 * @phpstan-type Page_CreditView array{data: list<CreditView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_CurrencyView array{data: list<CurrencyView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_Delivery array{data: list<Delivery>, next_cursor?: string|null}
 *
 * @phpstan-type Page_Difference array{data: list<Difference>, next_cursor?: string|null}
 *
 * @phpstan-type Page_EventView array{data: list<EventView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_HoldView array{data: list<HoldView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_IntentView array{data: list<IntentView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_JobView array{data: list<JobView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_LimitView array{data: list<LimitView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_NotificationDetail array{data: list<NotificationDetail>, next_cursor?: string|null}
 *
 * @phpstan-type Page_OrderView array{data: list<OrderView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_Product array{data: list<Product>, next_cursor?: string|null}
 *
 * @phpstan-type Page_RunView array{data: list<RunView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_SaleView array{data: list<SaleView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_StatementLine array{data: list<StatementLine>, next_cursor?: string|null}
 *
 * @phpstan-type Page_Tier array{data: list<Tier>, next_cursor?: string|null}
 *
 * @phpstan-type Page_TransactionView array{data: list<TransactionView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_TrialBalance array{data: list<TrialBalance>, next_cursor?: string|null}
 *
 * @phpstan-type Page_WalletChange array{data: list<WalletChange>, next_cursor?: string|null}
 *
 * @phpstan-type Page_WalletView array{data: list<WalletView>, next_cursor?: string|null}
 *
 * @phpstan-type Page_Webhook array{data: list<Webhook>, next_cursor?: string|null}
 *
 * @phpstan-type Payee array{amount: int|string, user_id: string|int}
 *
 * @phpstan-type PaymentReceipt array{
 *     amount: int,
 *     currency: string,
 *     expires_at?: string|null,
 *     from_user_id?: string|null,
 *     hold_id?: string|null,
 *     new_balance: int,
 *     order_id?: string|null,
 *     original_transaction_id?: string|null,
 *     processed_at: string,
 *     refunded_total?: int|null,
 *     shares?: list<ShareView>,
 *     status: string,
 *     to_user_id?: string|null,
 *     transaction_id: string,
 *     user_id: string,
 * }
 *
 * @phpstan-type PeriodLimit array{
 *     amount: int|string,
 *     direction: 'in'|'out',
 *     period: 'day'|'week'|'month',
 * }
 *
 * @phpstan-type PeriodLimitView array{amount: int, direction: 'in'|'out', period: 'day'|'week'|'month'}
 *
 * @phpstan-type PlaceHold array{
 *     amount: int|string,
 *     currency?: string|null,
 *     expires_in?: int|string,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|int|null,
 *     user_id: string|int,
 * }
 *
 * @phpstan-type Problem array{
 *     amount?: int,
 *     asked?: string,
 *     available?: int,
 *     balance?: int,
 *     body?: array<string, mixed>,
 *     cause?: Problem,
 *     code: (
 *         'already_performed'
 *         |'apply_exceeds_payment'
 *         |'backlog_full'
 *         |'balance_limit_exceeded'
 *         |'batch_failed'
 *         |'body_too_large'
 *         |'capture_exceeds_hold'
 *         |'cart_already_ordered'
 *         |'currency_exists'
 *         |'currency_mismatch'
 *         |'delivery_not_found'
 *         |'difference_not_found'
 *         |'duplicate_submission'
 *         |'forbidden'
 *         |'gateway_off'
 *         |'headers_too_large'
 *         |'hold_closed'
 *         |'hold_expired'
 *         |'hold_not_found'
 *         |'idempotency_key_required'
 *         |'idempotency_key_reused'
 *         |'if_match_required'
 *         |'import_interrupted'
 *         |'import_not_ready'
 *         |'insufficient_funds'
 *         |'intent_not_found'
 *         |'internal_error'
 *         |'invalid_request'
 *         |'job_not_found'
 *         |'key_ended'
 *         |'key_limit_exceeded'
 *         |'key_not_found'
 *         |'method_not_allowed'
 *         |'not_applicable'
 *         |'not_found'
 *         |'not_refundable'
 *         |'notification_closed'
 *         |'notification_not_found'
 *         |'operation_cancelled'
 *         |'operation_not_found'
 *         |'order_not_found'
 *         |'out_of_stock'
 *         |'overloaded'
 *         |'period_limit_exceeded'
 *         |'plan_mismatch'
 *         |'price_changed'
 *         |'product_exists'
 *         |'product_inactive'
 *         |'product_not_found'
 *         |'rate_limited'
 *         |'reconciliation_not_found'
 *         |'refund_exceeds_original'
 *         |'refund_outdated'
 *         |'request_timeout'
 *         |'restock_exceeds_order'
 *         |'stock_limit_exceeded'
 *         |'tier_not_found'
 *         |'too_many_credits'
 *         |'too_many_differences'
 *         |'too_many_holds'
 *         |'too_many_tiers'
 *         |'too_many_webhooks'
 *         |'total_too_large'
 *         |'transaction_not_found'
 *         |'unauthorized'
 *         |'unavailable'
 *         |'unconfirmed'
 *         |'unreadable_file'
 *         |'version_mismatch'
 *         |'wallet_blocked'
 *         |'wallet_closed'
 *         |'wallet_exists'
 *         |'wallet_frozen'
 *         |'wallet_not_empty'
 *         |'wallet_not_found'
 *         |'webhook_disabled'
 *         |'webhook_not_found'
 *     ),
 *     currency?: string,
 *     decimals?: int,
 *     detail: string,
 *     direction?: string,
 *     expected_amount?: int,
 *     field?: string,
 *     held?: int,
 *     hold_id?: string,
 *     hold_status?: string,
 *     index?: int,
 *     job_id?: string,
 *     limit?: int,
 *     line?: int,
 *     lines?: list<array{line: int, reason: string}>,
 *     max_balance?: int,
 *     notification_id?: string,
 *     notification_status?: string,
 *     order_id?: string,
 *     original_transaction_id?: string,
 *     paid?: int,
 *     period?: string,
 *     product_id?: string,
 *     quantity?: int,
 *     reason?: string|null,
 *     refundable?: int,
 *     refunded?: int,
 *     remaining?: int,
 *     resets_at?: string,
 *     restocked?: int,
 *     retry_after?: int,
 *     status: int,
 *     status_code?: int,
 *     stock?: int,
 *     tier?: string,
 *     title: string,
 *     transaction_id?: string,
 *     type: string,
 *     user_id?: string,
 *     version?: int,
 *     webhook_id?: string,
 * }
 *
 * @phpstan-type Product array{
 *     active: bool,
 *     created_at: string,
 *     currency: string,
 *     id: string,
 *     name: string,
 *     price: int,
 *     seller_id?: string|null,
 *     stock: int,
 *     version: int,
 * }
 *
 * @phpstan-type Purchase array{
 *     currency?: string|null,
 *     expected_amount?: int|string|null,
 *     metadata?: array<string, mixed>|null,
 *     quantity?: int|string,
 *     reference?: string|int|null,
 *     user_id: string|int,
 * }
 *
 * @phpstan-type PutTier array{
 *     currency?: string|null,
 *     limits?: list<PeriodLimit>|null,
 *     max_balance?: int|string|null,
 * }
 *
 * @phpstan-type QueuedReceipt array{
 *     currency: string,
 *     job_id: string,
 *     status: 'queued'|'succeeded'|'failed'|'parked',
 * }
 *
 * @phpstan-type Readiness array{clock: string, database: string, redis: string, status: string}
 *
 * @phpstan-type Reconciliation array{
 *     fees: array<string, int>,
 *     from?: string|null,
 *     gateway: 'midtrans'|'xendit'|'stripe'|'other',
 *     key_id: string,
 *     layout: string,
 *     matched: int,
 *     matched_refunds: int,
 *     name?: string|null,
 *     rows: int,
 *     skipped: int,
 *     source?: string|null,
 *     to?: string|null,
 *     undecided: int,
 *     open: int,
 *     ran_at: string,
 *     reconciliation_id?: string|null,
 *     settled: int,
 *     differences: list<Difference>,
 * }
 *
 * @phpstan-type Refund array{
 *     amount?: int|string|null,
 *     currency?: string|null,
 *     expected_refunded?: int|string|null,
 *     expected_restocked?: int|string|null,
 *     force?: bool,
 *     items?: list<Item>|null,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|int|null,
 *     restock?: bool,
 *     transaction_id: string,
 * }
 *
 * @phpstan-type Release array{}
 *
 * @phpstan-type Rotation array{overlap?: int|string}
 *
 * @phpstan-type RunSummary array{
 *     fees: array<string, int>,
 *     from?: string|null,
 *     gateway: 'midtrans'|'xendit'|'stripe'|'other',
 *     key_id: string,
 *     layout: string,
 *     matched: int,
 *     matched_refunds: int,
 *     name?: string|null,
 *     rows: int,
 *     skipped: int,
 *     source?: string|null,
 *     to?: string|null,
 *     undecided: int,
 * }
 *
 * @phpstan-type RunView array{
 *     fees: array<string, int>,
 *     from?: string|null,
 *     gateway: 'midtrans'|'xendit'|'stripe'|'other',
 *     key_id: string,
 *     layout: string,
 *     matched: int,
 *     matched_refunds: int,
 *     name?: string|null,
 *     rows: int,
 *     skipped: int,
 *     source?: string|null,
 *     to?: string|null,
 *     undecided: int,
 *     open: int,
 *     ran_at: string,
 *     reconciliation_id?: string|null,
 *     settled: int,
 * }
 *
 * @phpstan-type SaleView array{
 *     actor?: string|null,
 *     amount: int,
 *     commission: int,
 *     currency: string,
 *     payer_user_id: string,
 *     processed_at: string,
 *     reference?: string|null,
 *     refunded?: int|null,
 *     transaction_id: string,
 * }
 *
 * @phpstan-type SearchResult array{
 *     holds: list<HoldView>,
 *     intents: list<IntentView>,
 *     jobs: list<JobView>,
 *     more_transactions: bool,
 *     more_wallets: bool,
 *     notifications: list<NotificationDetail>,
 *     orders: list<OrderView>,
 *     transactions: list<TransactionView>,
 *     wallets: list<WalletView>,
 *     operation?: OperationView|null,
 * }
 *
 * @phpstan-type ShareView array{amount: int, user_id: string}
 *
 * @phpstan-type StatementLine array{
 *     actor?: string|null,
 *     amount: int,
 *     balance_after: int,
 *     counterparty_user_id?: string|null,
 *     currency: string,
 *     idempotency_key?: string|null,
 *     key_id?: string|null,
 *     metadata?: array<string, mixed>|null,
 *     original_transaction_id?: string|null,
 *     processed_at: string,
 *     reference?: string|null,
 *     transaction_id: string,
 *     type: (
 *         'topup'
 *         |'charge'
 *         |'withdraw'
 *         |'transfer'
 *         |'refund'
 *         |'capture'
 *         |'order'
 *         |'expiry'
 *         |'reversal'
 *         |'reinstatement'
 *         |'opening'
 *         |'fee'
 *         |'share'
 *         |'share_refund'
 *     ),
 * }
 *
 * @phpstan-type StockDropAnomalyEvent array{
 *     data: StockDropAnomalyEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'anomaly.stock_drop',
 * }
 *
 * @phpstan-type StockDropAnomalyEventData array{
 *     actor?: string|null,
 *     address?: string|null,
 *     after: int,
 *     before: int,
 *     idempotency_key?: string|null,
 *     key_id?: string,
 *     product_id: string,
 * }
 *
 * @phpstan-type StockReceipt array{
 *     delta: int,
 *     processed_at: string,
 *     product_id: string,
 *     status: string,
 *     stock: int,
 * }
 *
 * @phpstan-type Summary array{data: list<SummaryRow>, timezone: string}
 *
 * @phpstan-type SummaryRow array{
 *     closing: int|numeric-string,
 *     opening: int|numeric-string,
 *     types: array<string, Tally>,
 *     accounts?: SystemAccounts,
 *     funding_by_source?: array<string, Tally>,
 *     liabilities?: Liabilities,
 *     other_sources?: Tally|null,
 *     currency: string,
 *     from: string,
 *     to: string,
 * }
 *
 * @phpstan-type SystemAccounts array{
 *     funding: Activity,
 *     payouts: Activity,
 *     promotions: Activity,
 *     revenue: Activity,
 * }
 *
 * @phpstan-type Tally array{amount: int|numeric-string, count: int}
 *
 * @phpstan-type Tier array{
 *     currency: string,
 *     limits: list<PeriodLimitView>,
 *     max_balance?: int|null,
 *     name: string,
 *     version: int,
 * }
 *
 * @phpstan-type TierEvent array{
 *     data: TierEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'tier.updated',
 * }
 *
 * @phpstan-type TierEventData array{
 *     actor?: string|null,
 *     currency: string,
 *     idempotency_key?: string|null,
 *     key_id?: string,
 *     limits: list<PeriodLimitView>,
 *     max_balance?: int|null,
 *     name: string,
 *     version: int,
 * }
 *
 * @phpstan-type Token array{expires_at: string, token: string}
 *
 * @phpstan-type TokenRequest array{expires_in?: int|string, user_id: string|int}
 *
 * @phpstan-type Topup array{
 *     amount: int|string,
 *     currency?: string|null,
 *     expires_at?: string|null,
 *     metadata?: array<string, mixed>|null,
 *     open_wallet?: bool,
 *     reference?: string|int|null,
 *     source?: string|int|null,
 *     user_id: string|int,
 * }
 *
 * @phpstan-type TransactionDetail array{
 *     actor?: string|null,
 *     amount: int,
 *     commission?: int|null,
 *     currency: string,
 *     from_account: string,
 *     from_balance_after?: int|null,
 *     from_user_id?: string|null,
 *     hold_id?: string|null,
 *     idempotency_key?: string|null,
 *     key_id?: string|null,
 *     metadata?: array<string, mixed>|null,
 *     order_id?: string|null,
 *     original_transaction_id?: string|null,
 *     payment_id?: string|null,
 *     processed_at: string,
 *     promotional_amount: int,
 *     reference?: string|null,
 *     shares: list<ShareView>,
 *     source?: string|null,
 *     to_account: string,
 *     to_balance_after?: int|null,
 *     to_user_id?: string|null,
 *     transaction_id: string,
 *     type: (
 *         'topup'
 *         |'charge'
 *         |'withdraw'
 *         |'transfer'
 *         |'refund'
 *         |'capture'
 *         |'order'
 *         |'expiry'
 *         |'reversal'
 *         |'reinstatement'
 *         |'opening'
 *         |'fee'
 *         |'share'
 *         |'share_refund'
 *     ),
 *     user_id?: string|null,
 *     refunded: int,
 * }
 *
 * @phpstan-type TransactionEvent array{
 *     data: TransactionView,
 *     event_id: string,
 *     timestamp: string,
 *     type: (
 *         'transaction.topup'
 *         |'transaction.charge'
 *         |'transaction.withdraw'
 *         |'transaction.transfer'
 *         |'transaction.refund'
 *         |'transaction.capture'
 *         |'transaction.order'
 *         |'transaction.expiry'
 *         |'transaction.reversal'
 *         |'transaction.reinstatement'
 *         |'transaction.opening'
 *         |'transaction.fee'
 *         |'transaction.share'
 *         |'transaction.share_refund'
 *     ),
 * }
 *
 * @phpstan-type TransactionView array{
 *     actor?: string|null,
 *     amount: int,
 *     commission?: int|null,
 *     currency: string,
 *     from_account: string,
 *     from_balance_after?: int|null,
 *     from_user_id?: string|null,
 *     hold_id?: string|null,
 *     idempotency_key?: string|null,
 *     key_id?: string|null,
 *     metadata?: array<string, mixed>|null,
 *     order_id?: string|null,
 *     original_transaction_id?: string|null,
 *     payment_id?: string|null,
 *     processed_at: string,
 *     promotional_amount: int,
 *     reference?: string|null,
 *     shares: list<ShareView>,
 *     source?: string|null,
 *     to_account: string,
 *     to_balance_after?: int|null,
 *     to_user_id?: string|null,
 *     transaction_id: string,
 *     type: (
 *         'topup'
 *         |'charge'
 *         |'withdraw'
 *         |'transfer'
 *         |'refund'
 *         |'capture'
 *         |'order'
 *         |'expiry'
 *         |'reversal'
 *         |'reinstatement'
 *         |'opening'
 *         |'fee'
 *         |'share'
 *         |'share_refund'
 *     ),
 *     user_id?: string|null,
 * }
 *
 * @phpstan-type Transfer array{
 *     amount: int|string,
 *     currency?: string|null,
 *     from_user_id: string|int,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|int|null,
 *     to_user_id: string|int,
 * }
 *
 * @phpstan-type TrialBalance array{
 *     accounts: list<AccountBalance>,
 *     currency: string,
 *     total: int|numeric-string,
 * }
 *
 * @phpstan-type WalletAnswer (
 *     WalletView
 *     |array{at: string, balance: int, currency: string, user_id: string}
 * )
 *
 * @phpstan-type WalletChange array{
 *     actor?: string|null,
 *     at: string,
 *     blocked: bool,
 *     closed: bool,
 *     commission_bps: int,
 *     frozen: bool,
 *     key_id: string,
 *     limits: list<PeriodLimitView>,
 *     low_balance?: int|null,
 *     max_balance?: int|null,
 *     overdraft_limit: int,
 *     tier?: string|null,
 * }
 *
 * @phpstan-type WalletEvent array{
 *     data: WalletEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'wallet.updated'|'wallet.indebted'|'wallet.low_balance',
 * }
 *
 * @phpstan-type WalletEventData array{
 *     actor?: string|null,
 *     available: int,
 *     balance: int,
 *     blocked?: bool,
 *     closed?: bool,
 *     commission_bps?: int,
 *     created_at: string,
 *     currency: string,
 *     debt: int,
 *     frozen: bool,
 *     held: int,
 *     idempotency_key?: string|null,
 *     intent_id?: string,
 *     key_id?: string,
 *     limits?: list<PeriodLimitView>,
 *     low_balance?: int|null,
 *     max_balance?: int|null,
 *     overdraft_limit: int,
 *     promotional: int,
 *     tier?: string|null,
 *     transaction_id?: string,
 *     user_id: string,
 *     version: int,
 *     withdrawable: int,
 * }
 *
 * @phpstan-type WalletView array{
 *     available: int,
 *     balance: int,
 *     blocked: bool,
 *     closed: bool,
 *     commission_bps: int,
 *     created_at: string,
 *     currency: string,
 *     debt: int,
 *     frozen: bool,
 *     held: int,
 *     limits: list<PeriodLimitView>,
 *     low_balance?: int|null,
 *     max_balance?: int|null,
 *     overdraft_limit: int,
 *     promotional: int,
 *     tier?: string|null,
 *     user_id: string,
 *     version: int,
 *     withdrawable: int,
 * }
 *
 * @phpstan-type Webhook array{
 *     created_at: string,
 *     enabled: bool,
 *     events?: list<(
 *         'anomaly.*'
 *         |'anomaly.audit_failed'
 *         |'anomaly.backup_failed'
 *         |'anomaly.clock_behind'
 *         |'anomaly.clock_leapt'
 *         |'anomaly.constraint'
 *         |'anomaly.gateway_mismatch'
 *         |'anomaly.stock_drop'
 *         |'anomaly.webhook_disabled'
 *         |'hold.*'
 *         |'hold.captured'
 *         |'hold.created'
 *         |'hold.expired'
 *         |'hold.released'
 *         |'intent.*'
 *         |'intent.paid'
 *         |'intent.reinstated'
 *         |'intent.reversed'
 *         |'job.*'
 *         |'job.failed'
 *         |'job.parked'
 *         |'job.succeeded'
 *         |'notification.*'
 *         |'notification.dismissed'
 *         |'notification.unapplied'
 *         |'operation.*'
 *         |'operation.cancelled'
 *         |'order.*'
 *         |'order.created'
 *         |'tier.*'
 *         |'tier.updated'
 *         |'transaction.*'
 *         |'transaction.capture'
 *         |'transaction.charge'
 *         |'transaction.expiry'
 *         |'transaction.fee'
 *         |'transaction.opening'
 *         |'transaction.order'
 *         |'transaction.refund'
 *         |'transaction.reinstatement'
 *         |'transaction.reversal'
 *         |'transaction.share'
 *         |'transaction.share_refund'
 *         |'transaction.topup'
 *         |'transaction.transfer'
 *         |'transaction.withdraw'
 *         |'wallet.*'
 *         |'wallet.indebted'
 *         |'wallet.low_balance'
 *         |'wallet.updated'
 *     )>|null,
 *     failing_since?: string|null,
 *     paused_until?: string|null,
 *     url: string,
 *     version: int,
 *     webhook_id: string,
 * }
 *
 * @phpstan-type WebhookDisabledAnomalyEvent array{
 *     data: WebhookDisabledAnomalyEventData,
 *     event_id: string,
 *     timestamp: string,
 *     type: 'anomaly.webhook_disabled',
 * }
 *
 * @phpstan-type WebhookDisabledAnomalyEventData array{
 *     actor?: string|null,
 *     address?: string|null,
 *     idempotency_key?: string|null,
 *     key_id?: string,
 *     webhook_id: string,
 * }
 *
 * @phpstan-type WebhookEdit array{
 *     enabled?: bool|null,
 *     events?: list<(
 *         'anomaly.*'
 *         |'anomaly.audit_failed'
 *         |'anomaly.backup_failed'
 *         |'anomaly.clock_behind'
 *         |'anomaly.clock_leapt'
 *         |'anomaly.constraint'
 *         |'anomaly.gateway_mismatch'
 *         |'anomaly.stock_drop'
 *         |'anomaly.webhook_disabled'
 *         |'hold.*'
 *         |'hold.captured'
 *         |'hold.created'
 *         |'hold.expired'
 *         |'hold.released'
 *         |'intent.*'
 *         |'intent.paid'
 *         |'intent.reinstated'
 *         |'intent.reversed'
 *         |'job.*'
 *         |'job.failed'
 *         |'job.parked'
 *         |'job.succeeded'
 *         |'notification.*'
 *         |'notification.dismissed'
 *         |'notification.unapplied'
 *         |'operation.*'
 *         |'operation.cancelled'
 *         |'order.*'
 *         |'order.created'
 *         |'tier.*'
 *         |'tier.updated'
 *         |'transaction.*'
 *         |'transaction.capture'
 *         |'transaction.charge'
 *         |'transaction.expiry'
 *         |'transaction.fee'
 *         |'transaction.opening'
 *         |'transaction.order'
 *         |'transaction.refund'
 *         |'transaction.reinstatement'
 *         |'transaction.reversal'
 *         |'transaction.share'
 *         |'transaction.share_refund'
 *         |'transaction.topup'
 *         |'transaction.transfer'
 *         |'transaction.withdraw'
 *         |'wallet.*'
 *         |'wallet.indebted'
 *         |'wallet.low_balance'
 *         |'wallet.updated'
 *     )>|null,
 *     url?: string|null,
 * }
 *
 * @phpstan-type Withdraw array{
 *     amount: int|string,
 *     currency?: string|null,
 *     metadata?: array<string, mixed>|null,
 *     reference?: string|int|null,
 *     user_id: string|int,
 * }
 */
interface Shapes
{
}
