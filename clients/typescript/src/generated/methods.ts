// Generated from the API description by clients/generate. Do not edit.

import { List } from '../list.js';
import type { CallOptions, ClientOptions, KeyedOptions } from '../options.js';
import { type Call, type FileBytes, type Id, path } from '../request.js';
import { Transport } from '../transport.js';
import type * as api from './schemas.js';

export class Methods {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options, this);
  }

  #send<Answer>(call: Call): Promise<Answer> {
    return this.#transport.send(call) as Promise<Answer>;
  }

  /** Credit a wallet, creating it if need be. `POST /topup` */
  async topup(body: api.Topup, options: KeyedOptions): Promise<api.PaymentReceipt> {
    return this.#send({ method: 'POST', path: '/topup', body, options, keyed: true, marks: ['transaction_id'] });
  }

  /** Pay revenue or payees from a wallet, promotional credit first. `POST /charge` */
  async charge(body: api.Charge, options: KeyedOptions): Promise<api.PaymentReceipt> {
    return this.#send({ method: 'POST', path: '/charge', body, options, keyed: true, marks: ['transaction_id'] });
  }

  /** Move cash from one wallet to another. `POST /transfer` */
  async transfer(body: api.Transfer, options: KeyedOptions): Promise<api.PaymentReceipt> {
    return this.#send({ method: 'POST', path: '/transfer', body, options, keyed: true, marks: ['transaction_id'] });
  }

  /** Pay cash out of a wallet. `POST /withdraw` */
  async withdraw(body: api.Withdraw, options: KeyedOptions): Promise<api.PaymentReceipt> {
    return this.#send({ method: 'POST', path: '/withdraw', body, options, keyed: true, marks: ['transaction_id'] });
  }

  /** Reverse a transaction, in part or whole. `POST /refund` */
  async refund(body: api.Refund, options: KeyedOptions): Promise<api.PaymentReceipt> {
    return this.#send({ method: 'POST', path: '/refund', body, options, keyed: true, marks: ['transaction_id'] });
  }

  /** Run up to 10,000 operations in order. `POST /batch` */
  async batch(body: api.Batch, options: KeyedOptions): Promise<api.BatchResults> {
    return this.#send({ method: 'POST', path: '/batch', body, options, keyed: true, marks: ['results'] });
  }

  /** Order a cart, once. `POST /checkout` */
  async checkout(body: api.Checkout, options: KeyedOptions): Promise<api.PaymentReceipt> {
    return this.#send({ method: 'POST', path: '/checkout', body, options, keyed: true, marks: ['transaction_id'] });
  }

  /** Buy a product at the server's price. `POST /products/{id}/purchase` */
  async purchase(id: Id, body: api.Purchase, options: KeyedOptions & { prefer?: string }): Promise<api.PaymentReceipt | api.QueuedReceipt> {
    return this.#send({ method: 'POST', path: path`/products/${id}/purchase`, body, options, keyed: true, marks: ['transaction_id', 'job_id'] });
  }

  /** List orders. `GET /orders` */
  listOrders(query?: api.ListOrdersQuery, options?: CallOptions): List<api.OrderView> {
    return new List(this.#transport, { method: 'GET', path: '/orders', query, options, marks: ['data'] });
  }

  /** Read an order. `GET /orders/{id}` */
  async getOrder(id: Id, options?: CallOptions): Promise<api.OrderView> {
    return this.#send({ method: 'GET', path: path`/orders/${id}`, options, marks: ['order_id'] });
  }

  /** Read a wallet, or its balance at a time. `GET /wallets/{user_id}` */
  async getWallet(userId: Id, query?: api.GetWalletQuery, options?: CallOptions): Promise<api.WalletAnswer> {
    return this.#send({ method: 'GET', path: path`/wallets/${userId}`, query, options, marks: ['user_id'] });
  }

  /** Freeze or block a wallet, or set its limits. `PATCH /wallets/{user_id}` */
  async editWallet(userId: Id, body: api.Controls, options: KeyedOptions & { ifMatch?: number | string }): Promise<api.WalletView> {
    return this.#send({ method: 'PATCH', path: path`/wallets/${userId}`, body, options, keyed: true, marks: ['user_id'] });
  }

  /** Create a wallet if it is not there, and set any controls. `PUT /wallets/{user_id}` */
  async openWallet(userId: Id, body?: api.Controls, options?: CallOptions & { ifMatch?: number | string; ifNoneMatch?: '*' }): Promise<api.WalletView> {
    return this.#send({ method: 'PUT', path: path`/wallets/${userId}`, body, options, marks: ['user_id'] });
  }

  /** List a wallet's entries, with a running balance. `GET /wallets/{user_id}/transactions` */
  listWalletTransactions(userId: Id, query?: api.ListWalletTransactionsQuery, options?: CallOptions): List<api.StatementLine> {
    return new List(this.#transport, { method: 'GET', path: path`/wallets/${userId}/transactions`, query, options, marks: ['data'] });
  }

  /** List a wallet's open holds. `GET /wallets/{user_id}/holds` */
  listWalletHolds(userId: Id, query?: api.ListWalletHoldsQuery, options?: CallOptions): List<api.HoldView> {
    return new List(this.#transport, { method: 'GET', path: path`/wallets/${userId}/holds`, query, options, marks: ['data'] });
  }

  /** List a wallet's promotional credits. `GET /wallets/{user_id}/credits` */
  listWalletCredits(userId: Id, query?: api.ListWalletCreditsQuery, options?: CallOptions): List<api.CreditView> {
    return new List(this.#transport, { method: 'GET', path: path`/wallets/${userId}/credits`, query, options, marks: ['data'] });
  }

  /** List the changes of a wallet's controls, and the keys that made them. `GET /wallets/{user_id}/changes` */
  listWalletChanges(userId: Id, query?: api.ListWalletChangesQuery, options?: CallOptions): List<api.WalletChange> {
    return new List(this.#transport, { method: 'GET', path: path`/wallets/${userId}/changes`, query, options, marks: ['data'] });
  }

  /** List the period limits of a wallet and of its tier, with what is left of each. `GET /wallets/{user_id}/limits` */
  listWalletLimits(userId: Id, query?: api.ListWalletLimitsQuery, options?: CallOptions): List<api.LimitView> {
    return new List(this.#transport, { method: 'GET', path: path`/wallets/${userId}/limits`, query, options, marks: ['data'] });
  }

  /** Close an empty wallet to every movement. `POST /wallets/{user_id}/close` */
  async closeWallet(userId: Id, query: api.CloseWalletQuery, options: KeyedOptions & { ifMatch?: number | string }): Promise<api.WalletView> {
    return this.#send({ method: 'POST', path: path`/wallets/${userId}/close`, query, options, keyed: true, marks: ['user_id'] });
  }

  /** Open a closed wallet again. `POST /wallets/{user_id}/reopen` */
  async reopenWallet(userId: Id, query: api.ReopenWalletQuery, options: KeyedOptions & { ifMatch?: number | string }): Promise<api.WalletView> {
    return this.#send({ method: 'POST', path: path`/wallets/${userId}/reopen`, query, options, keyed: true, marks: ['user_id'] });
  }

  /** List or search wallets. `GET /wallets` */
  listWallets(query?: api.ListWalletsQuery, options?: CallOptions): List<api.WalletView> {
    return new List(this.#transport, { method: 'GET', path: '/wallets', query, options, marks: ['data'] });
  }

  /** Reserve money in a wallet. `POST /holds` */
  async placeHold(body: api.PlaceHold, options: KeyedOptions): Promise<api.HoldReceipt> {
    return this.#send({ method: 'POST', path: '/holds', body, options, keyed: true, marks: ['hold_id'] });
  }

  /** Pay revenue from a hold, and free the rest of it. `POST /holds/{id}/capture` */
  async captureHold(id: Id, body: api.Capture, options: KeyedOptions): Promise<api.PaymentReceipt> {
    return this.#send({ method: 'POST', path: path`/holds/${id}/capture`, body, options, keyed: true, marks: ['transaction_id'] });
  }

  /** Free all of a hold. `POST /holds/{id}/release` */
  async releaseHold(id: Id, options: KeyedOptions): Promise<api.HoldReceipt> {
    return this.#send({ method: 'POST', path: path`/holds/${id}/release`, options, keyed: true, marks: ['hold_id'] });
  }

  /** Read a hold. `GET /holds/{id}` */
  async getHold(id: Id, options?: CallOptions): Promise<api.HoldView> {
    return this.#send({ method: 'GET', path: path`/holds/${id}`, options, marks: ['hold_id'] });
  }

  /** Read a product. `GET /products/{id}` */
  async getProduct(id: Id, options?: CallOptions): Promise<api.Product> {
    return this.#send({ method: 'GET', path: path`/products/${id}`, options, marks: ['id'] });
  }

  /** Edit a product, unless someone else has since you read it. `PATCH /products/{id}` */
  async editProduct(id: Id, body: api.EditProduct, options: KeyedOptions & { ifMatch: number | string }): Promise<api.Product> {
    return this.#send({ method: 'PATCH', path: path`/products/${id}`, body, options, keyed: true, marks: ['id'] });
  }

  /** List products. `GET /products` */
  listProducts(query?: api.ListProductsQuery, options?: CallOptions): List<api.Product> {
    return new List(this.#transport, { method: 'GET', path: '/products', query, options, marks: ['data'] });
  }

  /** Add a product. `POST /products` */
  async createProduct(body: api.CreateProduct, options: KeyedOptions): Promise<api.Product> {
    return this.#send({ method: 'POST', path: '/products', body, options, keyed: true, marks: ['id'] });
  }

  /** Add units to stock, or remove some. `POST /products/{id}/stock` */
  async adjustStock(id: Id, body: api.AdjustStock, options: KeyedOptions): Promise<api.StockReceipt> {
    return this.#send({ method: 'POST', path: path`/products/${id}/stock`, body, options, keyed: true, marks: ['product_id'] });
  }

  /** Read a transaction. `GET /transactions/{id}` */
  async getTransaction(id: Id, options?: CallOptions): Promise<api.TransactionDetail> {
    return this.#send({ method: 'GET', path: path`/transactions/${id}`, options, marks: ['transaction_id'] });
  }

  /** List a transaction's refunds. `GET /transactions/{id}/refunds` */
  listRefunds(id: Id, query?: api.ListRefundsQuery, options?: CallOptions): List<api.TransactionView> {
    return new List(this.#transport, { method: 'GET', path: path`/transactions/${id}/refunds`, query, options, marks: ['data'] });
  }

  /** List transactions. `GET /transactions` */
  listTransactions(query?: api.ListTransactionsQuery, options?: CallOptions): List<api.TransactionView> {
    return new List(this.#transport, { method: 'GET', path: '/transactions', query, options, marks: ['data'] });
  }

  /** Sum each account, by currency. `GET /trial-balance` */
  getTrialBalance(options?: CallOptions): List<api.TrialBalance> {
    return new List(this.#transport, { method: 'GET', path: '/trial-balance', options, marks: ['data'] });
  }

  /** Download the journal, oldest first. `GET /export` */
  async exportTransactions(query?: api.ExportTransactionsQuery, options?: CallOptions): Promise<Response> {
    return this.#send({ method: 'GET', path: '/export', query, options, download: ['application/x-ndjson', 'text/csv', 'text/plain'] });
  }

  /** Download a wallet's statement for a spreadsheet. `GET /wallets/{user_id}/statement.csv` */
  async exportWalletStatement(userId: Id, query?: api.ExportWalletStatementQuery, options?: CallOptions): Promise<Response> {
    return this.#send({ method: 'GET', path: path`/wallets/${userId}/statement.csv`, query, options, download: ['text/csv'] });
  }

  /** List the payments that a wallet has had a share of. `GET /wallets/{user_id}/sales` */
  listWalletSales(userId: Id, query?: api.ListWalletSalesQuery, options?: CallOptions): List<api.SaleView> {
    return new List(this.#transport, { method: 'GET', path: path`/wallets/${userId}/sales`, query, options, marks: ['data'] });
  }

  /** Find wallets by a part of their id, and anything else by its id, cart, reference or idempotency key. `GET /search` */
  async search(query: api.SearchQuery, options?: CallOptions): Promise<api.SearchResult> {
    return this.#send({ method: 'GET', path: '/search', query, options, marks: ['wallets'] });
  }

  /** Sum the movements of each period. `GET /reports/summary` */
  async getSummary(query?: api.GetSummaryQuery, options?: CallOptions): Promise<api.Summary> {
    return this.#send({ method: 'GET', path: '/reports/summary', query, options, marks: ['timezone'] });
  }

  /** Download the same sums for a spreadsheet, in major units. `GET /reports/summary.csv` */
  async exportSummary(query?: api.ExportSummaryQuery, options?: CallOptions): Promise<Response> {
    return this.#send({ method: 'GET', path: '/reports/summary.csv', query, options, download: ['text/csv'] });
  }

  /** Check a spreadsheet of top-ups or opening balances, and tell what it would pay. `POST /imports/plan` */
  async planImport(file: FileBytes, query?: api.PlanImportQuery, options?: CallOptions): Promise<api.ImportPlan> {
    return this.#send({ method: 'POST', path: '/imports/plan', file, query, options, marks: ['new'] });
  }

  /** Pay the rows of a spreadsheet whose plan you have seen. `POST /imports` */
  async applyImport(file: FileBytes, query: api.ApplyImportQuery, options?: CallOptions): Promise<api.ImportResult> {
    return this.#send({ method: 'POST', path: '/imports', file, query, options, marks: ['new'] });
  }

  /** Read the answer that an idempotency key got, without performing anything. `GET /operations/{key}` */
  async getOperation(key: Id, options?: CallOptions): Promise<api.OperationView> {
    return this.#send({ method: 'GET', path: path`/operations/${key}`, options, marks: ['idempotency_key'] });
  }

  /** Make sure that nothing is ever done under an idempotency key. `POST /operations/{key}/cancel` */
  async cancelOperation(key: Id, options?: CallOptions): Promise<api.KeyReceipt> {
    return this.#send({ method: 'POST', path: path`/operations/${key}/cancel`, options, repeatable: true, marks: ['idempotency_key'] });
  }

  /** Read the outcome of a queued purchase. `GET /jobs/{id}` */
  async getJob(id: Id, options?: CallOptions): Promise<api.JobView> {
    return this.#send({ method: 'GET', path: path`/jobs/${id}`, options, marks: ['job_id'] });
  }

  /** List queued purchases. `GET /jobs` */
  listJobs(query?: api.ListJobsQuery, options?: CallOptions): List<api.JobView> {
    return new List(this.#transport, { method: 'GET', path: '/jobs', query, options, marks: ['data'] });
  }

  /** List events, or follow them without gaps. `GET /events` */
  listEvents(query?: api.ListEventsQuery, options?: CallOptions): List<api.EventView> {
    return new List(this.#transport, { method: 'GET', path: '/events', query, options, marks: ['data'] });
  }

  /** List top-up intents. `GET /topup-intents` */
  listIntents(query?: api.ListIntentsQuery, options?: CallOptions): List<api.IntentView> {
    return new List(this.#transport, { method: 'GET', path: '/topup-intents', query, options, marks: ['data'] });
  }

  /** Announce a top-up that a gateway will pay. `POST /topup-intents` */
  async createIntent(body: api.CreateIntent, options: KeyedOptions): Promise<api.IntentView> {
    return this.#send({ method: 'POST', path: '/topup-intents', body, options, keyed: true, marks: ['intent_id'] });
  }

  /** Read whether an intent is paid. `GET /topup-intents/{id}` */
  async getIntent(id: Id, options?: CallOptions): Promise<api.IntentView> {
    return this.#send({ method: 'GET', path: path`/topup-intents/${id}`, options, marks: ['intent_id'] });
  }

  /** List what gateways have said. `GET /gateway-notifications` */
  listNotifications(query?: api.ListNotificationsQuery, options?: CallOptions): List<api.NotificationDetail> {
    return new List(this.#transport, { method: 'GET', path: '/gateway-notifications', query, options, marks: ['data'] });
  }

  /** Try again to apply a notification. `POST /gateway-notifications/{id}/retry` */
  async retryNotification(id: Id, options?: CallOptions): Promise<api.NotificationView> {
    return this.#send({ method: 'POST', path: path`/gateway-notifications/${id}/retry`, options, marks: ['notification_id'] });
  }

  /** Credit a held payment, for no more than was paid. `POST /gateway-notifications/{id}/apply` */
  async applyNotification(id: Id, body?: api.Apply, options?: CallOptions): Promise<api.NotificationView> {
    return this.#send({ method: 'POST', path: path`/gateway-notifications/${id}/apply`, body, options, marks: ['notification_id'] });
  }

  /** Close a notification without applying it. `POST /gateway-notifications/{id}/dismiss` */
  async dismissNotification(id: Id, options?: CallOptions): Promise<api.NotificationView> {
    return this.#send({ method: 'POST', path: path`/gateway-notifications/${id}/dismiss`, options, marks: ['notification_id'] });
  }

  /** Read a notification, with the intent that it names. `GET /gateway-notifications/{id}` */
  async getNotification(id: Id, options?: CallOptions): Promise<api.NotificationDetail> {
    return this.#send({ method: 'GET', path: path`/gateway-notifications/${id}`, options, marks: ['notification_id'] });
  }

  /** List the files that were compared. `GET /reconciliations` */
  listReconciliations(query?: api.ListReconciliationsQuery, options?: CallOptions): List<api.RunView> {
    return new List(this.#transport, { method: 'GET', path: '/reconciliations', query, options, marks: ['data'] });
  }

  /** Compare a gateway's or a bank's report with the ledger. `POST /reconciliations` */
  async reconcile(file: FileBytes, query: api.ReconcileQuery, options?: CallOptions): Promise<api.Reconciliation> {
    return this.#send({ method: 'POST', path: '/reconciliations', file, query, options, marks: ['gateway'] });
  }

  /** Read a run, and what has become of its differences. `GET /reconciliations/{id}` */
  async getReconciliation(id: Id, options?: CallOptions): Promise<api.Reconciliation> {
    return this.#send({ method: 'GET', path: path`/reconciliations/${id}`, options, marks: ['gateway'] });
  }

  /** List the differences of all runs, each once. `GET /differences` */
  listDifferences(query?: api.ListDifferencesQuery, options?: CallOptions): List<api.Difference> {
    return new List(this.#transport, { method: 'GET', path: '/differences', query, options, marks: ['data'] });
  }

  /** Settle a difference with a note. `POST /differences/{id}/settle` */
  async settleDifference(id: Id, body: api.Explanation, options?: CallOptions): Promise<api.Difference> {
    return this.#send({ method: 'POST', path: path`/differences/${id}/settle`, body, options, marks: ['kind'] });
  }

  /** List endpoints. `GET /webhooks` */
  listWebhooks(query?: api.ListWebhooksQuery, options?: CallOptions): List<api.Webhook> {
    return new List(this.#transport, { method: 'GET', path: '/webhooks', query, options, marks: ['data'] });
  }

  /** Register an endpoint for the events from now on. `POST /webhooks` */
  async createWebhook(body: api.NewWebhook, options?: CallOptions): Promise<api.CreatedWebhook> {
    return this.#send({ method: 'POST', path: '/webhooks', body, options, marks: ['webhook_id'] });
  }

  /** Delete an endpoint and its deliveries. `DELETE /webhooks/{id}` */
  async deleteWebhook(id: Id, options?: CallOptions): Promise<void> {
    return this.#send({ method: 'DELETE', path: path`/webhooks/${id}`, options });
  }

  /** Read an endpoint. `GET /webhooks/{id}` */
  async getWebhook(id: Id, options?: CallOptions): Promise<api.Webhook> {
    return this.#send({ method: 'GET', path: path`/webhooks/${id}`, options, marks: ['webhook_id'] });
  }

  /** Move, filter, disable or enable an endpoint. `PATCH /webhooks/{id}` */
  async editWebhook(id: Id, body?: api.WebhookEdit, options?: CallOptions & { ifMatch?: number | string }): Promise<api.Webhook> {
    return this.#send({ method: 'PATCH', path: path`/webhooks/${id}`, body, options, marks: ['webhook_id'] });
  }

  /** List deliveries. `GET /webhook-deliveries` */
  listDeliveries(query?: api.ListDeliveriesQuery, options?: CallOptions): List<api.Delivery> {
    return new List(this.#transport, { method: 'GET', path: '/webhook-deliveries', query, options, marks: ['data'] });
  }

  /** Send a delivery again, now or when its endpoint's pause ends. `POST /webhook-deliveries/{id}/redeliver` */
  async redeliver(id: Id, options?: CallOptions): Promise<api.Delivery> {
    return this.#send({ method: 'POST', path: path`/webhook-deliveries/${id}/redeliver`, options, marks: ['delivery_id'] });
  }

  /** List the currencies that are declared or in use. `GET /currencies` */
  listCurrencies(options?: CallOptions): List<api.CurrencyView> {
    return new List(this.#transport, { method: 'GET', path: '/currencies', options, marks: ['data'] });
  }

  /** Declare points, coins or another currency outside ISO 4217. `POST /currencies` */
  async declareCurrency(body: api.DeclareCurrency, options?: CallOptions): Promise<api.Denomination> {
    return this.#send({ method: 'POST', path: '/currencies', body, options, marks: ['code'] });
  }

  /** List tiers. `GET /tiers` */
  listTiers(options?: CallOptions): List<api.Tier> {
    return new List(this.#transport, { method: 'GET', path: '/tiers', options, marks: ['data'] });
  }

  /** Set the controls that the wallets of a tier share. `PUT /tiers/{name}` */
  async putTier(name: Id, body?: api.PutTier, options?: CallOptions & { ifMatch?: number | string; ifNoneMatch?: '*' }): Promise<api.Tier> {
    return this.#send({ method: 'PUT', path: path`/tiers/${name}`, body, options, marks: ['name'] });
  }

  /** List secret keys, with when each was last used. `GET /keys` */
  listKeys(options?: CallOptions): List<api.ApiKey> {
    return new List(this.#transport, { method: 'GET', path: '/keys', options, marks: ['data'] });
  }

  /** Make a secret key. `POST /keys` */
  async createKey(body: api.NewKey, options?: CallOptions): Promise<api.IssuedKey> {
    return this.#send({ method: 'POST', path: '/keys', body, options, marks: ['key_id'] });
  }

  /** Give a key a new secret. `POST /keys/{id}/rotate` */
  async rotateKey(id: Id, body?: api.Rotation, options?: CallOptions): Promise<api.IssuedKey> {
    return this.#send({ method: 'POST', path: path`/keys/${id}/rotate`, body, options, marks: ['key_id'] });
  }

  /** End a key and its user tokens. `DELETE /keys/{id}` */
  async revokeKey(id: Id, options?: CallOptions): Promise<void> {
    return this.#send({ method: 'DELETE', path: path`/keys/${id}`, options });
  }

  /** Make a token with which one user reads their own wallet and buys at the server's prices. `POST /tokens` */
  async issueToken(body: api.TokenRequest, options?: CallOptions): Promise<api.Token> {
    return this.#send({ method: 'POST', path: '/tokens', body, options, marks: ['token'] });
  }

  /** Tell whose key or token this is. `GET /whoami` */
  async whoami(options?: CallOptions): Promise<api.Identity> {
    return this.#send({ method: 'GET', path: '/whoami', options, marks: ['key_id', 'user_id'] });
  }

  /** Tell that the process is alive. `GET /healthz` */
  async getHealth(options?: CallOptions): Promise<Record<string, unknown>> {
    return this.#send({ method: 'GET', path: '/healthz', options, marks: [] });
  }

  /** Tell whether the server can move money. `GET /readyz` */
  async getReadiness(options?: CallOptions): Promise<api.Readiness> {
    return this.#send({ method: 'GET', path: '/readyz', options, marks: ['database'] });
  }

  /** Read the verdict of the last audit, whether the server or `sekali audit` ran it. `GET /audit` */
  async getAudit(options?: CallOptions): Promise<api.AuditView> {
    return this.#send({ method: 'GET', path: '/audit', options, marks: ['faults'] });
  }

  /** Read this process's metrics, for Prometheus. `GET /metrics` */
  async getMetrics(options?: CallOptions): Promise<Response> {
    return this.#send({ method: 'GET', path: '/metrics', options, download: ['text/plain'] });
  }
}
