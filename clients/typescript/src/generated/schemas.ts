// Generated from the API description by clients/generate. Do not edit.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        AccountBalance: components["schemas"]["AccountTotal"] & {
            /** Credits less debits. */
            balance: number | bigint;
        };
        AccountTotal: {
            /** `wallets`, `funding`, `revenue`, `payouts` or `promotions`. */
            account: string;
            /** All that has entered it. */
            credits: number | bigint;
            /** All that has left the account. */
            debits: number | bigint;
        };
        Acknowledgement: {
            /** Whether it said anything that was not known. */
            new: boolean;
            /** `applied`, `unapplied`, `dismissed`, or `ignored` if it says nothing about money. */
            status: string;
        };
        /** An account's balance at both ends of a period, and what moved it. */
        Activity: {
            closing: number | bigint;
            opening: number | bigint;
            /** Only the types of movement that occurred. */
            types: {
                [key: string]: components["schemas"]["Tally"];
            };
        };
        /** Your own name for the person behind a request. */
        Actor: number | bigint | string;
        AdjustStock: {
            delta: components["schemas"]["StockDelta"];
        };
        /** Money, in the currency's smallest unit. */
        Amount: number | bigint | string;
        /** Money or none, in the currency's smallest unit. */
        AmountOrZero: number | bigint | string;
        /** Serialized, it is what an admin sees. */
        ApiKey: {
            created_at: components["schemas"]["Timestamp"];
            daily_limit: components["schemas"]["DailyLimit"];
            expires_at?: components["schemas"]["Timestamp"] | null;
            key_id: string;
            last_used_at?: components["schemas"]["Timestamp"] | null;
            name?: string | null;
            revoked_at?: components["schemas"]["Timestamp"] | null;
            scope: components["schemas"]["Scope"];
            user_id?: string | null;
        };
        Apply: {
            amount?: components["schemas"]["Amount"] | null;
            intent_id?: components["schemas"]["IntentId"] | null;
        };
        AuditFailedAnomalyEvent: {
            data: components["schemas"]["AuditFailedAnomalyEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "anomaly.audit_failed";
        };
        AuditFailedAnomalyEventData: {
            actor?: string | null;
            address?: string | null;
            faults: string[];
            idempotency_key?: string | null;
            key_id?: string;
        };
        AuditStatus: "sound" | "failed" | "never";
        AuditView: {
            faults: string[];
            finished_at?: components["schemas"]["Timestamp"] | null;
            status: components["schemas"]["AuditStatus"];
        };
        BackupFailedAnomalyEvent: {
            data: components["schemas"]["BackupFailedAnomalyEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "anomaly.backup_failed";
        };
        BackupFailedAnomalyEventData: {
            actor?: string | null;
            address?: string | null;
            cause: string;
            idempotency_key?: string | null;
            key_id?: string;
        };
        /** Ten-thousandths: 250 is 2.5%. */
        BasisPoints: number | bigint | string;
        Batch: {
            /** All or nothing. */
            atomic?: boolean;
            operations: components["schemas"]["BatchOperation"][];
        };
        BatchApply: {
            amount?: components["schemas"]["Amount"] | null;
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            intent_id?: components["schemas"]["IntentId"] | null;
            notification_id: components["schemas"]["NotificationId"];
            /** discriminator enum property added by openapi-typescript */
            type: "apply";
        };
        BatchCapture: {
            amount?: components["schemas"]["Amount"] | null;
            currency?: components["schemas"]["Currency"] | null;
            hold_id: components["schemas"]["HoldLink"];
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            metadata?: components["schemas"]["Metadata"] | null;
            /** Pays these wallets, in cash. What is not assigned goes to revenue. */
            payees?: components["schemas"]["Payee"][] | null;
            reference?: components["schemas"]["Label"] | null;
            /** discriminator enum property added by openapi-typescript */
            type: "capture";
        };
        BatchCharge: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            metadata?: components["schemas"]["Metadata"] | null;
            /** Pays these wallets, in cash. What is not assigned goes to revenue. */
            payees?: components["schemas"]["Payee"][] | null;
            reference?: components["schemas"]["Label"] | null;
            /** discriminator enum property added by openapi-typescript */
            type: "charge";
            user_id: components["schemas"]["UserId"];
        };
        BatchCheckout: {
            amount?: components["schemas"]["AmountOrZero"] | null;
            cart_id: components["schemas"]["CartId"];
            currency?: components["schemas"]["Currency"] | null;
            expected_amount?: components["schemas"]["AmountOrZero"] | null;
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            items?: components["schemas"]["Item"][] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            /** With `amount`: pays these wallets, in cash. What is not assigned goes to revenue. */
            payees?: components["schemas"]["Payee"][] | null;
            reference?: components["schemas"]["Label"] | null;
            /** discriminator enum property added by openapi-typescript */
            type: "checkout";
            /** A user token may leave it out. */
            user_id: components["schemas"]["UserId"];
        };
        BatchHold: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            /** Seven days if left out. */
            expires_in?: components["schemas"]["HoldSeconds"];
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: components["schemas"]["Label"] | null;
            /** discriminator enum property added by openapi-typescript */
            type: "hold";
            user_id: components["schemas"]["UserId"];
        };
        BatchOperation: components["schemas"]["BatchTopup"] | components["schemas"]["BatchCharge"] | components["schemas"]["BatchTransfer"] | components["schemas"]["BatchWithdraw"] | components["schemas"]["BatchRefund"] | components["schemas"]["BatchHold"] | components["schemas"]["BatchCapture"] | components["schemas"]["BatchRelease"] | components["schemas"]["BatchPurchase"] | components["schemas"]["BatchCheckout"] | components["schemas"]["BatchStock"] | components["schemas"]["BatchApply"];
        BatchPurchase: {
            currency?: components["schemas"]["Currency"] | null;
            expected_amount?: components["schemas"]["AmountOrZero"] | null;
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            metadata?: components["schemas"]["Metadata"] | null;
            product_id: components["schemas"]["ProductId"];
            quantity?: components["schemas"]["Quantity"];
            reference?: components["schemas"]["Label"] | null;
            /** discriminator enum property added by openapi-typescript */
            type: "purchase";
            /** A user token may leave it out. */
            user_id: components["schemas"]["UserId"];
        };
        BatchRefund: {
            amount?: components["schemas"]["AmountOrZero"] | null;
            currency?: components["schemas"]["Currency"] | null;
            expected_refunded?: components["schemas"]["AmountOrZero"] | null;
            expected_restocked?: components["schemas"]["AmountOrZero"] | null;
            /** Passes a freeze and a maximum balance, and lets a payee who has spent the money go into debt. */
            force?: boolean;
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            items?: components["schemas"]["Item"][] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: components["schemas"]["Label"] | null;
            /** Puts an order's units back in stock: those in `items`, or else all that are still out. */
            restock?: boolean;
            transaction_id: components["schemas"]["TransactionLink"];
            /** discriminator enum property added by openapi-typescript */
            type: "refund";
        };
        BatchRelease: {
            hold_id: components["schemas"]["HoldLink"];
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            /** discriminator enum property added by openapi-typescript */
            type: "release";
        };
        BatchResult: {
            /** What the operation's own route would have answered. */
            body: components["schemas"]["PaymentReceipt"] | components["schemas"]["HoldReceipt"] | components["schemas"]["StockReceipt"] | components["schemas"]["NotificationView"] | components["schemas"]["Problem"];
            /** Whether the key had been answered before. */
            replayed: boolean;
            status_code: number;
        };
        /** Describes the answer, which is put together from stored bytes. */
        BatchResults: {
            /** How many of the results are not successes. */
            failed: number;
            results: components["schemas"]["BatchResult"][];
        };
        BatchStock: {
            delta: components["schemas"]["StockDelta"];
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            product_id: components["schemas"]["ProductId"];
            /** discriminator enum property added by openapi-typescript */
            type: "stock";
        };
        BatchTopup: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            expires_at?: components["schemas"]["Timestamp"] | null;
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            metadata?: components["schemas"]["Metadata"] | null;
            /** `false` refuses a user who has no wallet, so that a mistyped id opens none. It is `true` unless given. */
            open_wallet?: boolean;
            reference?: components["schemas"]["Label"] | null;
            source?: components["schemas"]["Source"] | null;
            /** discriminator enum property added by openapi-typescript */
            type: "topup";
            user_id: components["schemas"]["UserId"];
        };
        BatchTransfer: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            from_user_id: components["schemas"]["UserId"];
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: components["schemas"]["Label"] | null;
            to_user_id: components["schemas"]["UserId"];
            /** discriminator enum property added by openapi-typescript */
            type: "transfer";
        };
        BatchWithdraw: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            /** Names one operation, however often it is sent. */
            idempotency_key: number | bigint | string;
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: components["schemas"]["Label"] | null;
            /** discriminator enum property added by openapi-typescript */
            type: "withdraw";
            user_id: components["schemas"]["UserId"];
        };
        /** What only a report of all wallets has. */
        Books: {
            accounts?: components["schemas"]["SystemAccounts"];
            /** What each source paid in, less what went back to it. The first 50 by name; `""` stands for no source. */
            funding_by_source?: {
                [key: string]: components["schemas"]["Tally"];
            };
            /** At the period's close. */
            liabilities?: components["schemas"]["Liabilities"];
            other_sources?: components["schemas"]["Tally"] | null;
        };
        Capture: {
            amount?: components["schemas"]["Amount"] | null;
            currency?: components["schemas"]["Currency"] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            /** Pays these wallets, in cash. What is not assigned goes to revenue. */
            payees?: components["schemas"]["Payee"][] | null;
            reference?: components["schemas"]["Label"] | null;
        };
        /** Your own id for a cart. A user orders each cart once. */
        CartId: number | bigint | string;
        Charge: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            /** Pays these wallets, in cash. What is not assigned goes to revenue. */
            payees?: components["schemas"]["Payee"][] | null;
            reference?: components["schemas"]["Label"] | null;
            user_id: components["schemas"]["UserId"];
        };
        Checkout: {
            amount?: components["schemas"]["AmountOrZero"] | null;
            cart_id: components["schemas"]["CartId"];
            currency?: components["schemas"]["Currency"] | null;
            expected_amount?: components["schemas"]["AmountOrZero"] | null;
            items?: components["schemas"]["Item"][] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            /** With `amount`: pays these wallets, in cash. What is not assigned goes to revenue. */
            payees?: components["schemas"]["Payee"][] | null;
            reference?: components["schemas"]["Label"] | null;
            /** A user token may leave it out. */
            user_id: components["schemas"]["UserId"];
        };
        /** What a notification says of its payment. */
        Claim: "paid" | "voided" | "refund" | "refund_total" | "refund_failed" | "chargeback" | "chargeback_won" | "unconfirmed" | "chargeback_reduced" | "released" | "unrecognized";
        ClockBehindAnomalyEvent: {
            data: components["schemas"]["ClockBehindAnomalyEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "anomaly.clock_behind";
        };
        ClockBehindAnomalyEventData: {
            actor?: string | null;
            address?: string | null;
            clock: components["schemas"]["Timestamp"];
            expired_credits: number;
            expired_holds: number;
            hold_ids: components["schemas"]["HoldId"][];
            idempotency_key?: string | null;
            key_id?: string;
            ledger: components["schemas"]["Timestamp"];
            seconds: number;
            transaction_ids: components["schemas"]["TransactionId"][];
        };
        ClockLeaptAnomalyEvent: {
            data: components["schemas"]["ClockLeaptAnomalyEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "anomaly.clock_leapt";
        };
        ClockLeaptAnomalyEventData: {
            actor?: string | null;
            address?: string | null;
            expired_credits: number;
            expired_holds: number;
            from: components["schemas"]["Timestamp"];
            hold_ids: components["schemas"]["HoldId"][];
            idempotency_key?: string | null;
            key_id?: string;
            to: components["schemas"]["Timestamp"];
            transaction_ids: components["schemas"]["TransactionId"][];
        };
        ConstraintAnomalyEvent: {
            data: components["schemas"]["ConstraintAnomalyEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "anomaly.constraint";
        };
        ConstraintAnomalyEventData: {
            actor?: string | null;
            address?: string | null;
            cause: string;
            idempotency_key?: string | null;
            key_id?: string;
            operation: string;
        };
        Controls: {
            /** A blocked wallet cannot spend, and still receives. */
            blocked?: boolean | null;
            commission_bps?: components["schemas"]["BasisPoints"] | null;
            currency?: components["schemas"]["Currency"] | null;
            /** A frozen wallet neither pays nor receives. */
            frozen?: boolean | null;
            /** Replaces the wallet's own limits. `[]` or `null` removes them. */
            limits?: components["schemas"]["PeriodLimit"][] | null;
            low_balance?: components["schemas"]["Limit"] | null;
            max_balance?: components["schemas"]["Limit"] | null;
            overdraft_limit?: components["schemas"]["Limit"] | null;
            tier?: components["schemas"]["TierName"] | null;
        };
        CreateIntent: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            fee?: components["schemas"]["AmountOrZero"] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: components["schemas"]["Label"] | null;
            user_id: components["schemas"]["UserId"];
        };
        CreateProduct: {
            currency?: components["schemas"]["Currency"] | null;
            id: components["schemas"]["ProductId"];
            name: components["schemas"]["Label"];
            price: components["schemas"]["AmountOrZero"];
            seller_id?: components["schemas"]["UserId"] | null;
            stock: components["schemas"]["Stock"];
        };
        CreatedWebhook: components["schemas"]["Webhook"] & {
            /** Signs the deliveries. It is shown only this once. */
            secret: string;
        };
        CreditView: {
            expires_at: components["schemas"]["Timestamp"];
            remaining: number;
            /** The top-up that gave the credit. */
            transaction_id: components["schemas"]["TransactionId"];
        };
        /** An ISO 4217 code or a declared one, in any letter case. */
        Currency: string;
        CurrencyView: {
            code: components["schemas"]["Currency"];
            decimals: number;
            default: boolean;
        };
        /** An amount for each currency, in its smallest unit. */
        DailyLimit: {
            [key: string]: number;
        };
        Date: string;
        /** Digits after the decimal point. */
        Decimals: number | bigint | string;
        DeclareCurrency: {
            code: components["schemas"]["Currency"];
            decimals: components["schemas"]["Decimals"];
        };
        /** One event on its way to one endpoint. */
        Delivery: {
            attempts: number;
            delivery_id: components["schemas"]["DeliveryId"];
            /** When the event happened. `from` and `to` go by this. */
            event_at: components["schemas"]["Timestamp"];
            event_id: components["schemas"]["EventId"];
            event_type: string;
            last_error?: string | null;
            last_status_code?: number | null;
            next_attempt_at?: components["schemas"]["Timestamp"] | null;
            status: components["schemas"]["DeliveryStatus"];
            updated_at: components["schemas"]["Timestamp"];
            webhook_id: components["schemas"]["WebhookId"];
        };
        DeliveryId: string;
        DeliveryStatus: "pending" | "delivered" | "failed";
        /** A currency that is declared or in use. Its decimals never change. */
        Denomination: {
            code: components["schemas"]["Currency"];
            decimals: number;
        };
        Destination: string;
        Difference: components["schemas"]["Finding"] & {
            difference_id?: components["schemas"]["DifferenceId"] | null;
            found_at: components["schemas"]["Timestamp"];
            gateway: components["schemas"]["Issuer"];
            key_id?: string | null;
            note?: string | null;
            notification_id?: components["schemas"]["NotificationId"] | null;
            reconciliation_id?: components["schemas"]["ReconciliationId"] | null;
            settled_as?: components["schemas"]["Settlement"] | null;
            settled_at?: components["schemas"]["Timestamp"] | null;
            status: components["schemas"]["DifferenceStatus"];
        };
        DifferenceId: string;
        /** A chargeback counts as a refund. */
        DifferenceItem: "payment" | "refund";
        DifferenceKind: "missing_in_ledger" | "missing_in_file" | "amount_differs" | "duplicate";
        DifferenceStatus: "open" | "settled";
        Direction: "in" | "out";
        /** Stock is not here: it changes only by a delta, which no simultaneous sale can be lost under. */
        EditProduct: {
            active?: boolean | null;
            name?: components["schemas"]["Label"] | null;
            price?: components["schemas"]["AmountOrZero"] | null;
            seller_id?: components["schemas"]["UserId"] | null;
        };
        /** Names an error, for programs to act on. */
        ErrorCode: "already_performed" | "apply_exceeds_payment" | "backlog_full" | "balance_limit_exceeded" | "batch_failed" | "body_too_large" | "capture_exceeds_hold" | "cart_already_ordered" | "currency_exists" | "currency_mismatch" | "delivery_not_found" | "difference_not_found" | "duplicate_submission" | "forbidden" | "gateway_off" | "headers_too_large" | "hold_closed" | "hold_expired" | "hold_not_found" | "idempotency_key_required" | "idempotency_key_reused" | "if_match_required" | "import_interrupted" | "import_not_ready" | "insufficient_funds" | "intent_not_found" | "internal_error" | "invalid_request" | "job_not_found" | "key_ended" | "key_limit_exceeded" | "key_not_found" | "method_not_allowed" | "not_applicable" | "not_found" | "not_refundable" | "notification_closed" | "notification_not_found" | "operation_cancelled" | "operation_not_found" | "order_not_found" | "out_of_stock" | "overloaded" | "period_limit_exceeded" | "plan_mismatch" | "price_changed" | "product_exists" | "product_inactive" | "product_not_found" | "rate_limited" | "reconciliation_not_found" | "refund_exceeds_original" | "refund_outdated" | "request_timeout" | "restock_exceeds_order" | "stock_limit_exceeded" | "tier_not_found" | "too_many_credits" | "too_many_differences" | "too_many_holds" | "too_many_tiers" | "too_many_webhooks" | "total_too_large" | "transaction_not_found" | "unauthorized" | "unavailable" | "unconfirmed" | "unreadable_file" | "version_mismatch" | "wallet_blocked" | "wallet_closed" | "wallet_exists" | "wallet_frozen" | "wallet_not_empty" | "wallet_not_found" | "webhook_disabled" | "webhook_not_found";
        EventId: string;
        EventPattern: "anomaly.*" | "anomaly.audit_failed" | "anomaly.backup_failed" | "anomaly.clock_behind" | "anomaly.clock_leapt" | "anomaly.constraint" | "anomaly.gateway_mismatch" | "anomaly.stock_drop" | "anomaly.webhook_disabled" | "hold.*" | "hold.captured" | "hold.created" | "hold.expired" | "hold.released" | "intent.*" | "intent.paid" | "intent.reinstated" | "intent.reversed" | "job.*" | "job.failed" | "job.parked" | "job.succeeded" | "notification.*" | "notification.dismissed" | "notification.unapplied" | "operation.*" | "operation.cancelled" | "order.*" | "order.created" | "tier.*" | "tier.updated" | "transaction.*" | "transaction.capture" | "transaction.charge" | "transaction.expiry" | "transaction.fee" | "transaction.opening" | "transaction.order" | "transaction.refund" | "transaction.reinstatement" | "transaction.reversal" | "transaction.share" | "transaction.share_refund" | "transaction.topup" | "transaction.transfer" | "transaction.withdraw" | "wallet.*" | "wallet.indebted" | "wallet.low_balance" | "wallet.updated";
        EventView: components["schemas"]["TransactionEvent"] | components["schemas"]["OrderEvent"] | components["schemas"]["JobEvent"] | components["schemas"]["HoldEvent"] | components["schemas"]["WalletEvent"] | components["schemas"]["TierEvent"] | components["schemas"]["OperationEvent"] | components["schemas"]["IntentEvent"] | components["schemas"]["NotificationEvent"] | components["schemas"]["ConstraintAnomalyEvent"] | components["schemas"]["StockDropAnomalyEvent"] | components["schemas"]["AuditFailedAnomalyEvent"] | components["schemas"]["BackupFailedAnomalyEvent"] | components["schemas"]["ClockBehindAnomalyEvent"] | components["schemas"]["ClockLeaptAnomalyEvent"] | components["schemas"]["GatewayMismatchAnomalyEvent"] | components["schemas"]["WebhookDisabledAnomalyEvent"];
        Explanation: {
            /** Why the difference stands, or how it was put right. */
            note: components["schemas"]["Label"];
        };
        Finding: {
            currency: components["schemas"]["Currency"];
            detail: string;
            file_amount?: number | null;
            file_currency?: components["schemas"]["Currency"] | null;
            intent_id?: string | null;
            item: components["schemas"]["DifferenceItem"];
            kind: components["schemas"]["DifferenceKind"];
            ledger_amount?: number | null;
            /** In the file, as a text editor counts. */
            line?: number | null;
            payment_id?: string | null;
            /** For a bank's row: a hash of its cells, as many transfers can have one text and amount. */
            row_hash?: string | null;
            source?: string | null;
            transaction_id?: components["schemas"]["TransactionId"] | null;
        };
        Gateway: "midtrans" | "xendit" | "stripe";
        GatewayMismatchAnomalyEvent: {
            data: components["schemas"]["GatewayMismatchAnomalyEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "anomaly.gateway_mismatch";
        };
        GatewayMismatchAnomalyEventData: {
            actor?: string | null;
            address?: string | null;
            /** In the currency's smallest unit; `null` unless the gateway stated a whole number of those. */
            amount?: number | null;
            currency?: components["schemas"]["Currency"] | null;
            detail?: string | null;
            gateway: components["schemas"]["Gateway"];
            idempotency_key?: string | null;
            intent_id?: string | null;
            key_id?: string;
            matched_intent_id?: components["schemas"]["IntentId"] | null;
            notification_id: components["schemas"]["NotificationId"];
            /** A short line of text. */
            payment_id: string;
            reason?: components["schemas"]["Reason"] | null;
            received_at: components["schemas"]["Timestamp"];
            status: components["schemas"]["NotificationStatus"];
            transaction_id?: components["schemas"]["TransactionId"] | null;
            type: components["schemas"]["Claim"];
        };
        HoldEvent: {
            data: components["schemas"]["HoldEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "hold.captured" | "hold.created" | "hold.expired" | "hold.released";
        };
        HoldEventData: {
            actor?: string | null;
            amount: number;
            currency: components["schemas"]["Currency"];
            hold_id: components["schemas"]["HoldId"];
            idempotency_key?: string | null;
            key_id?: string;
            reference: string | null;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        HoldId: string;
        /** Its id, or `key:` and the idempotency key of the operation that made it. */
        HoldLink: string;
        HoldReceipt: {
            amount: number;
            available: number;
            currency: components["schemas"]["Currency"];
            expires_at: components["schemas"]["Timestamp"];
            held: number;
            hold_id: components["schemas"]["HoldId"];
            new_balance: number;
            processed_at: components["schemas"]["Timestamp"];
            status: string;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        /** Seconds until a hold expires. */
        HoldSeconds: number | bigint | string;
        HoldStatus: "held" | "captured" | "released" | "expired";
        HoldView: {
            amount: number;
            created_at: components["schemas"]["Timestamp"];
            currency: components["schemas"]["Currency"];
            expires_at: components["schemas"]["Timestamp"];
            hold_id: components["schemas"]["HoldId"];
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: string | null;
            status: components["schemas"]["HoldStatus"];
            transaction_id?: components["schemas"]["TransactionId"] | null;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        Identity: {
            daily_limit?: components["schemas"]["DailyLimit"] | null;
            key_id: string;
            name?: string | null;
            scope: components["schemas"]["Scope"];
            /** Where the installation's days begin. */
            timezone: string;
            user_id?: string | null;
        } | {
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        /** A question that only the file's owner can answer. One option settles each. */
        ImportDoubt: components["schemas"]["ImportDoubtUnknownColumn"] | components["schemas"]["ImportDoubtUnnamedColumn"] | components["schemas"]["ImportDoubtUnit"] | components["schemas"]["ImportDoubtNewWallets"];
        ImportDoubtNewWallets: components["schemas"]["NewWallets"] & {
            kind: "new_wallets";
        };
        ImportDoubtUnit: {
            currency: components["schemas"]["Currency"];
            decimals: number;
            kind: "unit";
            line: number;
        };
        ImportDoubtUnknownColumn: {
            kind: "unknown_column";
            name: string;
        };
        ImportDoubtUnnamedColumn: {
            kind: "unnamed_column";
            line: number;
            number: number;
        };
        ImportFlaw: {
            /** `unreadable`, `total_row`, `repeated`, `look_alike`, `imported_differently` or a refusal's code. */
            code: string;
            line: number;
            reason: string;
        } & {
            [key: string]: unknown;
        };
        ImportPlan: components["schemas"]["ImportSummary"] & {
            bad_row_count: number;
            /** The first 1,000. */
            bad_rows: components["schemas"]["ImportFlaw"][];
            doubts: components["schemas"]["ImportDoubt"][];
            new_wallets: components["schemas"]["NewWallets"];
            /** Give it to `POST /imports`. `null` while there is a bad row or a doubt. */
            plan_id?: string | null;
        };
        ImportResult: components["schemas"]["ImportSummary"] & {
            opened_wallets: number;
        };
        ImportSummary: {
            /** How many rows an earlier run has paid. */
            already_imported: number;
            /** The rows to pay, by currency. */
            new: {
                [key: string]: components["schemas"]["ImportTotal"];
            };
        };
        ImportTotal: {
            /** In the currency's smallest unit. */
            amount: number | bigint;
            decimals: number;
            rows: number;
        };
        IntentEvent: {
            data: components["schemas"]["IntentEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "intent.paid" | "intent.reinstated" | "intent.reversed";
        };
        IntentEventData: {
            actor?: string | null;
            amount: number;
            /** What the wallet got, if an admin applied the payment. */
            applied_amount?: number | null;
            created_at: components["schemas"]["Timestamp"];
            currency: components["schemas"]["Currency"];
            /** The customer pays `amount + fee`. The wallet gets `amount`, and revenue the fee. */
            fee?: number | null;
            gateway?: components["schemas"]["Gateway"] | null;
            idempotency_key?: string | null;
            /** Give this to the gateway as its order id. */
            intent_id: components["schemas"]["IntentId"];
            key_id?: string;
            metadata?: components["schemas"]["Metadata"] | null;
            payment_id?: string | null;
            reference?: string | null;
            /** How much the gateway has taken back, from the wallet first and then from the fee. */
            reversed: number;
            status: components["schemas"]["IntentStatus"];
            transaction_id?: components["schemas"]["TransactionId"] | null;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        IntentId: string;
        IntentStatus: "pending" | "paid" | "reversed";
        IntentView: {
            amount: number;
            /** What the wallet got, if an admin applied the payment. */
            applied_amount?: number | null;
            created_at: components["schemas"]["Timestamp"];
            currency: components["schemas"]["Currency"];
            /** The customer pays `amount + fee`. The wallet gets `amount`, and revenue the fee. */
            fee?: number | null;
            gateway?: components["schemas"]["Gateway"] | null;
            /** Give this to the gateway as its order id. */
            intent_id: components["schemas"]["IntentId"];
            metadata?: components["schemas"]["Metadata"] | null;
            payment_id?: string | null;
            reference?: string | null;
            /** How much the gateway has taken back, from the wallet first and then from the fee. */
            reversed: number;
            status: components["schemas"]["IntentStatus"];
            transaction_id?: components["schemas"]["TransactionId"] | null;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        IssuedKey: components["schemas"]["ApiKey"] & {
            old_secret_expires_at?: components["schemas"]["Timestamp"] | null;
            /** It is shown only this once. */
            secret: string;
        };
        /** Whose report it is. */
        Issuer: "midtrans" | "xendit" | "stripe" | "other";
        Item: {
            product_id: components["schemas"]["ProductId"];
            quantity?: components["schemas"]["Quantity"];
        };
        JobError: {
            code: string;
            detail: string;
        } & {
            [key: string]: unknown;
        };
        JobEvent: {
            data: components["schemas"]["JobEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "job.failed" | "job.parked" | "job.succeeded";
        };
        JobEventData: {
            actor?: string | null;
            attempts: number;
            created_at: components["schemas"]["Timestamp"];
            error?: components["schemas"]["JobError"] | null;
            expected_amount?: number | null;
            finished_at?: components["schemas"]["Timestamp"] | null;
            idempotency_key?: string | null;
            job_id: components["schemas"]["JobId"];
            key_id?: string;
            order_id?: components["schemas"]["OrderId"] | null;
            /** Your own id for a product. */
            product_id: string;
            quantity: number;
            status: components["schemas"]["JobStatus"];
            transaction_id?: components["schemas"]["TransactionId"] | null;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        JobId: string;
        JobStatus: "queued" | "succeeded" | "failed" | "parked";
        JobView: {
            attempts: number;
            created_at: components["schemas"]["Timestamp"];
            error?: components["schemas"]["JobError"] | null;
            expected_amount?: number | null;
            finished_at?: components["schemas"]["Timestamp"] | null;
            job_id: components["schemas"]["JobId"];
            order_id?: components["schemas"]["OrderId"] | null;
            /** Your own id for a product. */
            product_id: string;
            quantity: number;
            status: components["schemas"]["JobStatus"];
            transaction_id?: components["schemas"]["TransactionId"] | null;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        /** Names one operation, however often it is sent. */
        KeyName: number | bigint | string;
        /** What became of an idempotency key that has no receipt of its own. */
        KeyReceipt: {
            idempotency_key?: string | null;
            status: string;
        };
        /** What a movement was for. */
        Kind: "topup" | "charge" | "withdraw" | "transfer" | "refund" | "capture" | "order" | "expiry" | "reversal" | "reinstatement" | "opening" | "fee" | "share" | "share_refund";
        /** A short line of text. */
        Label: number | bigint | string;
        /** `cash` and `promotional`, less `overdrawn`, make the closing balance. */
        Liabilities: {
            /** The cash of the wallets that have some. */
            cash: number | bigint;
            /** The cash that the other wallets owe. */
            overdrawn: number | bigint;
            promotional: number | bigint;
        };
        /** A limit, in the currency's smallest unit. */
        Limit: number | bigint | string;
        /** One limit that applies to a wallet, and how much of it is left. */
        LimitView: {
            amount: number;
            direction: components["schemas"]["Direction"];
            period: components["schemas"]["Period"];
            remaining: number;
            resets_at: components["schemas"]["Timestamp"];
            tier?: string | null;
        };
        /** How the file writes numbers and dates. */
        Locale: "id" | "en";
        Matches: {
            holds: components["schemas"]["HoldView"][];
            intents: components["schemas"]["IntentView"][];
            jobs: components["schemas"]["JobView"][];
            /** `GET /transactions?reference=` has them all. */
            more_transactions: boolean;
            /** `GET /wallets?contains=` has them all. */
            more_wallets: boolean;
            notifications: components["schemas"]["NotificationDetail"][];
            orders: components["schemas"]["OrderView"][];
            transactions: components["schemas"]["TransactionView"][];
            /** Those whose id is the very text come first. */
            wallets: components["schemas"]["WalletView"][];
        };
        /** Any JSON object of up to 4,096 bytes and 8 levels. */
        Metadata: {
            [key: string]: unknown;
        };
        NewKey: {
            daily_limit?: components["schemas"]["DailyLimit"] | null;
            expires_at?: components["schemas"]["Timestamp"] | null;
            name?: components["schemas"]["Label"] | null;
            scope: components["schemas"]["Scope"];
            user_id?: components["schemas"]["UserId"] | null;
        };
        NewWallet: {
            currency: components["schemas"]["Currency"];
            line: number;
            resembles?: string | null;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        NewWallets: {
            count: number;
            /** The first few, with those that resemble another before the rest. */
            examples: components["schemas"]["NewWallet"][];
            /** How many of them have an id that resembles another wallet's. */
            look_alikes: number;
        };
        NewWebhook: {
            /** All events if left out. */
            events?: components["schemas"]["EventPattern"][] | null;
            url: components["schemas"]["Destination"];
        };
        NotificationDetail: components["schemas"]["NotificationView"] & {
            intent?: components["schemas"]["IntentView"] | null;
            user_id?: string | null;
        };
        NotificationEvent: {
            data: components["schemas"]["NotificationEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "notification.dismissed" | "notification.unapplied";
        };
        NotificationEventData: {
            actor?: string | null;
            /** In the currency's smallest unit; `null` unless the gateway stated a whole number of those. */
            amount?: number | null;
            currency?: components["schemas"]["Currency"] | null;
            detail?: string | null;
            gateway: components["schemas"]["Gateway"];
            idempotency_key?: string | null;
            intent_id?: string | null;
            key_id?: string;
            matched_intent_id?: components["schemas"]["IntentId"] | null;
            notification_id: components["schemas"]["NotificationId"];
            /** A short line of text. */
            payment_id: string;
            reason?: components["schemas"]["Reason"] | null;
            received_at: components["schemas"]["Timestamp"];
            status: components["schemas"]["NotificationStatus"];
            transaction_id?: components["schemas"]["TransactionId"] | null;
            type: components["schemas"]["Claim"];
        };
        NotificationId: string;
        NotificationStatus: "unapplied" | "applied" | "dismissed";
        NotificationView: {
            /** In the currency's smallest unit; `null` unless the gateway stated a whole number of those. */
            amount?: number | null;
            currency?: components["schemas"]["Currency"] | null;
            detail?: string | null;
            gateway: components["schemas"]["Gateway"];
            intent_id?: string | null;
            matched_intent_id?: components["schemas"]["IntentId"] | null;
            notification_id: components["schemas"]["NotificationId"];
            /** A short line of text. */
            payment_id: string;
            reason?: components["schemas"]["Reason"] | null;
            received_at: components["schemas"]["Timestamp"];
            status: components["schemas"]["NotificationStatus"];
            transaction_id?: components["schemas"]["TransactionId"] | null;
            type: components["schemas"]["Claim"];
        };
        OperationEvent: {
            data: components["schemas"]["OperationEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "operation.cancelled";
        };
        OperationEventData: {
            actor?: string | null;
            idempotency_key?: string | null;
            key_id?: string;
        };
        OperationView: {
            /** The body of that answer. */
            body: components["schemas"]["PaymentReceipt"] | components["schemas"]["HoldReceipt"] | components["schemas"]["StockReceipt"] | components["schemas"]["NotificationView"] | components["schemas"]["Problem"] | components["schemas"]["QueuedReceipt"] | components["schemas"]["WalletView"] | components["schemas"]["Product"] | components["schemas"]["IntentView"] | components["schemas"]["KeyReceipt"];
            /** Names one operation, however often it is sent. */
            idempotency_key: string;
            /** The status of the key's first answer. */
            status_code: number;
        };
        OrderEvent: {
            data: components["schemas"]["OrderEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "order.created";
        };
        OrderEventData: {
            actor?: string | null;
            amount: number;
            cart_id: string | null;
            currency: components["schemas"]["Currency"];
            idempotency_key?: string | null;
            items: components["schemas"]["OrderLine"][];
            key_id?: string;
            order_id: components["schemas"]["OrderId"];
            transaction_id: components["schemas"]["TransactionId"];
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        OrderId: string;
        OrderLine: {
            /** The price of one unit when it was ordered. */
            price: number;
            /** Your own id for a product. */
            product_id: string;
            quantity: number;
            restocked: number;
            seller_id?: string | null;
        };
        OrderView: {
            amount: number;
            cart_id?: string | null;
            created_at: components["schemas"]["Timestamp"];
            currency: components["schemas"]["Currency"];
            /** Empty for a cart that was checked out by amount. */
            items: components["schemas"]["OrderLine"][];
            metadata?: components["schemas"]["Metadata"] | null;
            order_id: components["schemas"]["OrderId"];
            reference?: string | null;
            refunded: number;
            transaction_id: components["schemas"]["TransactionId"];
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        /** Seconds for which the old secret still works. */
        OverlapSeconds: number | bigint | string;
        Payee: {
            /** Before commission. */
            amount: components["schemas"]["AmountOrZero"];
            user_id: components["schemas"]["UserId"];
        };
        PaymentReceipt: {
            amount: number;
            currency: components["schemas"]["Currency"];
            expires_at?: components["schemas"]["Timestamp"] | null;
            from_user_id?: string | null;
            hold_id?: components["schemas"]["HoldId"] | null;
            /** The balance of `user_id` afterwards. */
            new_balance: number;
            order_id?: components["schemas"]["OrderId"] | null;
            original_transaction_id?: components["schemas"]["TransactionId"] | null;
            processed_at: components["schemas"]["Timestamp"];
            /** How much of the original is refunded now, this refund included. */
            refunded_total?: number | null;
            shares?: components["schemas"]["ShareView"][];
            status: string;
            to_user_id?: string | null;
            transaction_id: components["schemas"]["TransactionId"];
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        Period: "day" | "week" | "month";
        PeriodLimit: {
            amount: components["schemas"]["Limit"];
            direction: components["schemas"]["Direction"];
            period: components["schemas"]["Period"];
        };
        PeriodLimitView: {
            /** A limit, in the currency's smallest unit. */
            amount: number;
            direction: components["schemas"]["Direction"];
            period: components["schemas"]["Period"];
        };
        PlaceHold: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            /** Seven days if left out. */
            expires_in?: components["schemas"]["HoldSeconds"];
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: components["schemas"]["Label"] | null;
            user_id: components["schemas"]["UserId"];
        };
        /** An error as callers see it (RFC 9457). Internal causes go to the log and never here. */
        Problem: {
            /** With `insufficient_funds`, `price_changed`. */
            amount?: number;
            /** With `currency_mismatch`. */
            asked?: string;
            /** With `insufficient_funds`. */
            available?: number;
            /** With `wallet_not_empty`. */
            balance?: number;
            /** With `already_performed`. */
            body?: {
                [key: string]: unknown;
            };
            /** With `batch_failed`. */
            cause?: components["schemas"]["Problem"];
            code: components["schemas"]["ErrorCode"];
            /** With `apply_exceeds_payment`, `balance_limit_exceeded`, `capture_exceeds_hold`, `currency_exists`, `currency_mismatch`, `insufficient_funds`, `key_limit_exceeded`, `period_limit_exceeded`, `price_changed`, `refund_exceeds_original`, `refund_outdated`, `tier_not_found`, `wallet_not_empty`, `wallet_not_found`. */
            currency?: string;
            /** With `currency_exists`. */
            decimals?: number;
            /** What went wrong and what to do, for people. */
            detail: string;
            /** With `period_limit_exceeded`. */
            direction?: string;
            /** With `price_changed`. */
            expected_amount?: number;
            /** With `invalid_request`. */
            field?: string;
            /** With `capture_exceeds_hold`, `wallet_not_empty`. */
            held?: number;
            /** With `hold_closed`, `hold_expired`, `hold_not_found`. */
            hold_id?: string;
            /** With `hold_closed`, `hold_expired`. */
            hold_status?: string;
            /** With `batch_failed`. */
            index?: number;
            /** With `job_not_found`. */
            job_id?: string;
            /** With `key_limit_exceeded`, `period_limit_exceeded`. */
            limit?: number;
            /** With `import_interrupted`. */
            line?: number;
            /** With `unreadable_file`. */
            lines?: {
                line: number;
                reason: string;
            }[];
            /** With `balance_limit_exceeded`. */
            max_balance?: number;
            /** With `notification_closed`, `notification_not_found`. */
            notification_id?: string;
            /** With `notification_closed`. */
            notification_status?: string;
            /** With `cart_already_ordered`. */
            order_id?: string;
            /** With `not_refundable`. */
            original_transaction_id?: string;
            /** With `apply_exceeds_payment`. */
            paid?: number;
            /** With `period_limit_exceeded`. */
            period?: string;
            /** With `out_of_stock`, `product_exists`, `product_inactive`, `product_not_found`, `restock_exceeds_order`. */
            product_id?: string;
            /** With `restock_exceeds_order`. */
            quantity?: number;
            /** With `balance_limit_exceeded`, `insufficient_funds`, `not_applicable`, `not_refundable`. */
            reason?: string | null;
            /** With `refund_exceeds_original`. */
            refundable?: number;
            /** With `refund_outdated`. */
            refunded?: number;
            /** With `key_limit_exceeded`, `period_limit_exceeded`. */
            remaining?: number;
            /** With `key_limit_exceeded`, `period_limit_exceeded`. */
            resets_at?: string;
            /** With `refund_outdated`. */
            restocked?: number;
            /** With `duplicate_submission`, `rate_limited`. */
            retry_after?: number;
            status: number;
            /** With `already_performed`. */
            status_code?: number;
            /** With `out_of_stock`. */
            stock?: number;
            /** With `tier_not_found`. */
            tier?: string;
            title: string;
            /** With `transaction_not_found`. */
            transaction_id?: string;
            type: string;
            /** With `balance_limit_exceeded`, `insufficient_funds`, `period_limit_exceeded`, `wallet_blocked`, `wallet_closed`, `wallet_frozen`, `wallet_not_found`. */
            user_id?: string;
            /** With `version_mismatch`, `wallet_exists`. */
            version?: number;
            /** With `webhook_disabled`. */
            webhook_id?: string;
        };
        Product: {
            /** An inactive product cannot be bought. */
            active: boolean;
            created_at: components["schemas"]["Timestamp"];
            currency: components["schemas"]["Currency"];
            /** Your own id for a product. */
            id: string;
            /** A short line of text. */
            name: string;
            price: number;
            seller_id?: string | null;
            stock: number;
            /** The `ETag`. Edits raise it; sales do not, so a product can be edited during a sale. */
            version: number;
        };
        /** Your own id for a product. */
        ProductId: number | bigint | string;
        Purchase: {
            currency?: components["schemas"]["Currency"] | null;
            expected_amount?: components["schemas"]["AmountOrZero"] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            quantity?: components["schemas"]["Quantity"];
            reference?: components["schemas"]["Label"] | null;
            /** A user token may leave it out. */
            user_id: components["schemas"]["UserId"];
        };
        /** Makes a tier, or replaces all that it says. */
        PutTier: {
            currency?: components["schemas"]["Currency"] | null;
            limits?: components["schemas"]["PeriodLimit"][] | null;
            max_balance?: components["schemas"]["Limit"] | null;
        };
        /** Units of a product. */
        Quantity: number | bigint | string;
        QueuedReceipt: {
            currency: components["schemas"]["Currency"];
            job_id: components["schemas"]["JobId"];
            status: components["schemas"]["JobStatus"];
        };
        Readiness: {
            /** `ok`, or `behind` while the system's clock is behind the ledger's time. */
            clock: string;
            database: string;
            /** `up`, `down`, or `off` without `--redis`. */
            redis: string;
            /** `ready`, or `degraded` while Redis is down or the clock is behind. */
            status: string;
        };
        /** Why a notification could not be applied. */
        Reason: "no_intent" | "unknown_intent" | "intent_mismatch" | "intent_already_paid" | "amount_mismatch" | "currency_mismatch" | "mode_mismatch" | "wallet_frozen" | "balance_limit_exceeded" | "payment_not_credited" | "period_limit_exceeded" | "wallet_closed" | "wallet_refused" | "payment_dismissed" | "unconfirmed" | "unverified_order" | "connected_account" | "unrecognized" | "not_paid" | "found_in_file";
        Reconciliation: components["schemas"]["RunView"] & {
            differences: components["schemas"]["Difference"][];
        };
        ReconciliationId: string;
        Refund: {
            amount?: components["schemas"]["AmountOrZero"] | null;
            currency?: components["schemas"]["Currency"] | null;
            expected_refunded?: components["schemas"]["AmountOrZero"] | null;
            expected_restocked?: components["schemas"]["AmountOrZero"] | null;
            /** Passes a freeze and a maximum balance, and lets a payee who has spent the money go into debt. */
            force?: boolean;
            items?: components["schemas"]["Item"][] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: components["schemas"]["Label"] | null;
            /** Puts an order's units back in stock: those in `items`, or else all that are still out. */
            restock?: boolean;
            transaction_id: components["schemas"]["TransactionLink"];
        };
        Release: Record<string, never>;
        Rotation: {
            /** One hour if left out. Send 0 for a secret that has leaked. */
            overlap?: components["schemas"]["OverlapSeconds"];
        };
        /** A position in a list. */
        RowNumber: string;
        RunSummary: {
            /** What the gateway kept, by currency. */
            fees: {
                [key: string]: number;
            };
            from?: components["schemas"]["Timestamp"] | null;
            gateway: components["schemas"]["Issuer"];
            key_id: string;
            /** Which of the gateway's reports the file is. */
            layout: string;
            /** Payments on which both sides agree. */
            matched: number;
            matched_refunds: number;
            name?: string | null;
            rows: number;
            /** Rows that are pending or failed, or are payouts and the like. */
            skipped: number;
            source?: string | null;
            to?: components["schemas"]["Timestamp"] | null;
            /** Credits that the file lacks, and that may belong to the file before or after it. */
            undecided: number;
        };
        RunView: components["schemas"]["RunSummary"] & {
            /** How many of its differences are open, and how many settled. */
            open: number;
            /** When the file was last run. */
            ran_at: components["schemas"]["Timestamp"];
            reconciliation_id?: components["schemas"]["ReconciliationId"] | null;
            settled: number;
        };
        /** A payment as one of its payees sees it. The payer's balance is not for a payee to know. */
        SaleView: {
            actor?: string | null;
            /** This payee's part, before commission. */
            amount: number;
            commission: number;
            currency: components["schemas"]["Currency"];
            /** Your own id for a user, exact and case-sensitive. */
            payer_user_id: string;
            processed_at: components["schemas"]["Timestamp"];
            reference?: string | null;
            /** How much has been refunded. `null` if a part of the payment went elsewhere. */
            refunded?: number | null;
            /** The payment, which is what a refund names. */
            transaction_id: components["schemas"]["TransactionId"];
        };
        Scope: "read" | "write" | "admin" | "till" | "support";
        SearchResult: components["schemas"]["Matches"] & {
            operation?: components["schemas"]["OperationView"] | null;
        };
        /** What settled a difference. */
        Settlement: "matched" | "replaced" | "applied" | "dismissed" | "explained";
        /** What a payee got of a payment, after commission, or gave back for a refund. */
        ShareView: {
            amount: number;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        /** Where the money of a top-up is: a gateway, `import`, or your own label. */
        Source: number | bigint | string;
        /** A movement as one wallet saw it. */
        StatementLine: {
            actor?: string | null;
            /** Negative when money left the wallet. */
            amount: number;
            balance_after: number;
            counterparty_user_id?: string | null;
            currency: components["schemas"]["Currency"];
            idempotency_key?: string | null;
            /** User tokens are not shown this or `actor`. */
            key_id?: string | null;
            metadata?: components["schemas"]["Metadata"] | null;
            original_transaction_id?: components["schemas"]["TransactionId"] | null;
            processed_at: components["schemas"]["Timestamp"];
            reference?: string | null;
            transaction_id: components["schemas"]["TransactionId"];
            type: components["schemas"]["Kind"];
        };
        /** Units in stock. */
        Stock: number | bigint | string;
        /** Units to add or, if negative, remove. */
        StockDelta: number | bigint | string;
        StockDropAnomalyEvent: {
            data: components["schemas"]["StockDropAnomalyEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "anomaly.stock_drop";
        };
        StockDropAnomalyEventData: {
            actor?: string | null;
            address?: string | null;
            after: number;
            before: number;
            idempotency_key?: string | null;
            key_id?: string;
            /** Your own id for a product. */
            product_id: string;
        };
        StockReceipt: {
            delta: number;
            processed_at: components["schemas"]["Timestamp"];
            /** Your own id for a product. */
            product_id: string;
            status: string;
            stock: number;
        };
        /** The events that an endpoint wants. */
        Subscription: components["schemas"]["EventPattern"][];
        Summary: {
            /** By currency, and then by date. */
            data: components["schemas"]["SummaryRow"][];
            /** Where the days begin. */
            timezone: string;
        };
        SummaryRow: components["schemas"]["Activity"] & components["schemas"]["Books"] & {
            currency: components["schemas"]["Currency"];
            from: components["schemas"]["Date"];
            /** The day after the period's last. */
            to: components["schemas"]["Date"];
        };
        SystemAccounts: {
            funding: components["schemas"]["Activity"];
            payouts: components["schemas"]["Activity"];
            promotions: components["schemas"]["Activity"];
            revenue: components["schemas"]["Activity"];
        };
        Tally: {
            /** What came in, less what went out. */
            amount: number | bigint;
            count: number;
        };
        /** Controls that apply to each wallet of a tier, on top of the wallet's own. */
        Tier: {
            currency: components["schemas"]["Currency"];
            limits: components["schemas"]["PeriodLimitView"][];
            max_balance?: number | null;
            /** Your own name for a tier. `default` covers wallets that have none. */
            name: string;
            /** Rises with each change. Send it as `If-Match`. */
            version: number;
        };
        TierEvent: {
            data: components["schemas"]["TierEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "tier.updated";
        };
        /** Controls that apply to each wallet of a tier, on top of the wallet's own. */
        TierEventData: {
            actor?: string | null;
            currency: components["schemas"]["Currency"];
            idempotency_key?: string | null;
            key_id?: string;
            limits: components["schemas"]["PeriodLimitView"][];
            max_balance?: number | null;
            /** Your own name for a tier. `default` covers wallets that have none. */
            name: string;
            /** Rises with each change. Send it as `If-Match`. */
            version: number;
        };
        /** Your own name for a tier. `default` covers wallets that have none. */
        TierName: number | bigint | string;
        Timestamp: string;
        Token: {
            expires_at: components["schemas"]["Timestamp"];
            token: string;
        };
        TokenRequest: {
            /** One hour if left out. */
            expires_in?: components["schemas"]["TokenSeconds"];
            user_id: components["schemas"]["UserId"];
        };
        /** Seconds until a token expires. */
        TokenSeconds: number | bigint | string;
        Topup: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            expires_at?: components["schemas"]["Timestamp"] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            /** `false` refuses a user who has no wallet, so that a mistyped id opens none. It is `true` unless given. */
            open_wallet?: boolean;
            reference?: components["schemas"]["Label"] | null;
            source?: components["schemas"]["Source"] | null;
            user_id: components["schemas"]["UserId"];
        };
        TransactionDetail: components["schemas"]["TransactionView"] & {
            /** How much of it has been refunded. */
            refunded: number;
        };
        TransactionEvent: {
            data: components["schemas"]["TransactionView"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "transaction.capture" | "transaction.charge" | "transaction.expiry" | "transaction.fee" | "transaction.opening" | "transaction.order" | "transaction.refund" | "transaction.reinstatement" | "transaction.reversal" | "transaction.share" | "transaction.share_refund" | "transaction.topup" | "transaction.transfer" | "transaction.withdraw";
        };
        TransactionId: string;
        /** Its id, or `key:` and the idempotency key of the operation that made it. */
        TransactionLink: string;
        TransactionView: {
            actor?: string | null;
            amount: number;
            /** What revenue kept of a `share`. */
            commission?: number | null;
            currency: components["schemas"]["Currency"];
            /** `wallets`, `funding`, `revenue`, `payouts` or `promotions`. */
            from_account: string;
            from_balance_after?: number | null;
            from_user_id?: string | null;
            hold_id?: components["schemas"]["HoldId"] | null;
            idempotency_key?: string | null;
            /** The key that asked for it, or the gateway or the part of sekali that did. `null` on rows from format 1. */
            key_id?: string | null;
            metadata?: components["schemas"]["Metadata"] | null;
            order_id?: components["schemas"]["OrderId"] | null;
            original_transaction_id?: components["schemas"]["TransactionId"] | null;
            payment_id?: string | null;
            processed_at: components["schemas"]["Timestamp"];
            /** The part of the amount that was promotional credit. */
            promotional_amount: number;
            reference?: string | null;
            /** What each payee got of a payment, after commission, or gave back for a refund. */
            shares: components["schemas"]["ShareView"][];
            source?: string | null;
            to_account: string;
            to_balance_after?: number | null;
            to_user_id?: string | null;
            transaction_id: components["schemas"]["TransactionId"];
            type: components["schemas"]["Kind"];
            user_id?: string | null;
        };
        Transfer: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            from_user_id: components["schemas"]["UserId"];
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: components["schemas"]["Label"] | null;
            to_user_id: components["schemas"]["UserId"];
        };
        TrialBalance: {
            accounts: components["schemas"]["AccountBalance"][];
            currency: components["schemas"]["Currency"];
            /** The sum of the accounts' balances: zero. */
            total: number | bigint;
        };
        /** Your own id for a user, exact and case-sensitive. */
        UserId: number | bigint | string;
        WalletAnswer: components["schemas"]["WalletView"] | {
            at: components["schemas"]["Timestamp"];
            balance: number;
            currency: components["schemas"]["Currency"];
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
        };
        /** The controls of a wallet after one change, and who made it. */
        WalletChange: {
            actor?: string | null;
            at: components["schemas"]["Timestamp"];
            blocked: boolean;
            closed: boolean;
            commission_bps: number;
            frozen: boolean;
            key_id: string;
            limits: components["schemas"]["PeriodLimitView"][];
            low_balance?: number | null;
            max_balance?: number | null;
            overdraft_limit: number;
            tier?: string | null;
        };
        WalletEvent: {
            data: components["schemas"]["WalletEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "wallet.indebted" | "wallet.low_balance" | "wallet.updated";
        };
        WalletEventData: {
            actor?: string | null;
            /** What can be spent now, overdraft included. */
            available: number;
            /** Everything in the wallet, held and promotional money included. */
            balance: number;
            blocked?: boolean;
            closed?: boolean;
            commission_bps?: number;
            created_at: components["schemas"]["Timestamp"];
            currency: components["schemas"]["Currency"];
            /** How far the wallet is past its overdraft limit. */
            debt: number;
            frozen: boolean;
            held: number;
            idempotency_key?: string | null;
            /** What caused a `wallet.indebted`. */
            intent_id?: components["schemas"]["IntentId"];
            key_id?: string;
            limits?: components["schemas"]["PeriodLimitView"][];
            low_balance?: number | null;
            max_balance?: number | null;
            overdraft_limit: number;
            /** The part of `available` that will expire. */
            promotional: number;
            tier?: string | null;
            /** What caused a `wallet.indebted`. */
            transaction_id?: components["schemas"]["TransactionId"];
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
            /** The `ETag`. It rises when a control changes. */
            version: number;
            /** The part of `available` that can also be withdrawn or transferred. */
            withdrawable: number;
        };
        WalletView: {
            /** What can be spent now, overdraft included. */
            available: number;
            /** Everything in the wallet, held and promotional money included. */
            balance: number;
            blocked: boolean;
            closed: boolean;
            commission_bps: number;
            created_at: components["schemas"]["Timestamp"];
            currency: components["schemas"]["Currency"];
            /** How far the wallet is past its overdraft limit. */
            debt: number;
            frozen: boolean;
            held: number;
            limits: components["schemas"]["PeriodLimitView"][];
            low_balance?: number | null;
            max_balance?: number | null;
            overdraft_limit: number;
            /** The part of `available` that will expire. */
            promotional: number;
            tier?: string | null;
            /** Your own id for a user, exact and case-sensitive. */
            user_id: string;
            /** The `ETag`. It rises when a control changes. */
            version: number;
            /** The part of `available` that can also be withdrawn or transferred. */
            withdrawable: number;
        };
        /** Serialized, it is what an admin sees. */
        Webhook: {
            created_at: components["schemas"]["Timestamp"];
            /** A disabled endpoint keeps its place, and catches up when it is enabled. */
            enabled: boolean;
            events?: components["schemas"]["Subscription"] | null;
            failing_since?: components["schemas"]["Timestamp"] | null;
            paused_until?: components["schemas"]["Timestamp"] | null;
            url: string;
            /** Rises with each edit, and when a 410 disables it. Send it as `If-Match`. */
            version: number;
            webhook_id: components["schemas"]["WebhookId"];
        };
        WebhookDisabledAnomalyEvent: {
            data: components["schemas"]["WebhookDisabledAnomalyEventData"];
            event_id: components["schemas"]["EventId"];
            timestamp: components["schemas"]["Timestamp"];
            /** discriminator enum property added by openapi-typescript */
            type: "anomaly.webhook_disabled";
        };
        WebhookDisabledAnomalyEventData: {
            actor?: string | null;
            address?: string | null;
            idempotency_key?: string | null;
            key_id?: string;
            webhook_id: components["schemas"]["WebhookId"];
        };
        WebhookEdit: {
            /** `true` also ends a pause that the endpoint asked for. */
            enabled?: boolean | null;
            /** `null` for all events. */
            events?: components["schemas"]["EventPattern"][] | null;
            url?: components["schemas"]["Destination"] | null;
        };
        WebhookId: string;
        Withdraw: {
            amount: components["schemas"]["Amount"];
            currency?: components["schemas"]["Currency"] | null;
            metadata?: components["schemas"]["Metadata"] | null;
            reference?: components["schemas"]["Label"] | null;
            user_id: components["schemas"]["UserId"];
        };
        ListOrdersQuery: {
            /** A user token sees only its own user's orders. */
            user_id?: string;
            reference?: string;
            from?: components["schemas"]["Timestamp"];
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        GetWalletQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
            /** Gives only the balance, as it was at this time. */
            at?: components["schemas"]["Timestamp"];
        };
        ListWalletTransactionsQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
            type?: components["schemas"]["Kind"];
            reference?: string;
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListWalletHoldsQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListWalletCreditsQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
        };
        ListWalletChangesQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListWalletLimitsQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
        };
        CloseWalletQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
        };
        ReopenWalletQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
        };
        ListWalletsQuery: {
            /** One user's wallets, in every currency. */
            user_id?: string;
            /** The start of a user id. Matches are listed by user id. */
            search?: string;
            /** Any part of a user id, in any letter case. Matches are listed by user id. */
            contains?: string;
            currency?: components["schemas"]["Currency"];
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListProductsQuery: {
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListRefundsQuery: {
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListTransactionsQuery: {
            type?: components["schemas"]["Kind"];
            reference?: string;
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** Only what this key made. */
            key_id?: string;
            actor?: string;
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ExportTransactionsQuery: {
            /** `csv` if left out. Only `from` and `to` may narrow `hledger`. */
            format?: "csv" | "jsonl" | "hledger";
            /** Only this user's wallet, newest first. */
            user_id?: string;
            /** Which of the user's wallets. */
            currency?: components["schemas"]["Currency"];
            type?: components["schemas"]["Kind"];
            reference?: string;
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** Only what this key made. */
            key_id?: string;
            actor?: string;
        };
        ExportWalletStatementQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
            type?: components["schemas"]["Kind"];
            reference?: string;
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** Only what this key made. */
            key_id?: string;
            actor?: string;
            /** `id` writes Indonesian headings, semicolons and decimal commas. `en` if left out. */
            locale?: components["schemas"]["Locale"];
            /** The zone of the file's times. The installation's if left out. */
            timezone?: string;
        };
        ListWalletSalesQuery: {
            /** The default currency if left out. */
            currency?: components["schemas"]["Currency"];
            reference?: string;
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        SearchQuery: {
            /** Spaces around it do not count. */
            q: string;
        };
        GetSummaryQuery: {
            /** The first day. Today if left out. */
            from?: string;
            /** The day after the last. Tomorrow if left out. */
            to?: string;
            /** A row for each day or each calendar month. One for the whole range if left out. */
            by?: "day" | "month";
            /** Only this user's wallets. A user token or a till's key gets its own if this is left out. */
            user_id?: string;
            /** Every currency if left out. */
            currency?: components["schemas"]["Currency"];
        };
        ExportSummaryQuery: {
            /** The first day. Today if left out. */
            from?: string;
            /** The day after the last. Tomorrow if left out. */
            to?: string;
            /** A row for each day or each calendar month. One for the whole range if left out. */
            by?: "day" | "month";
            /** Only this user's wallets. A user token or a till's key gets its own if this is left out. */
            user_id?: string;
            /** Every currency if left out. */
            currency?: components["schemas"]["Currency"];
            /** `id` writes Indonesian headings, semicolons and decimal commas. `en` if left out. */
            locale?: components["schemas"]["Locale"];
        };
        PlanImportQuery: {
            /** The rows are balances from another system, and not top-ups. */
            opening_balances?: boolean;
            /** Opens a wallet for each user who has none. */
            open_wallets?: boolean;
            /** What amounts count in a currency with decimals. */
            unit?: "major" | "minor";
            /** How amounts are written. */
            locale?: components["schemas"]["Locale"];
            /** A column that has no bearing on what is paid. Repeat it for each. */
            ignore_column?: string[];
        };
        ApplyImportQuery: {
            /** From the plan of this same file, with these same options. */
            plan_id: string;
            /** The rows are balances from another system, and not top-ups. */
            opening_balances?: boolean;
            /** Opens a wallet for each user who has none. */
            open_wallets?: boolean;
            /** What amounts count in a currency with decimals. */
            unit?: "major" | "minor";
            /** How amounts are written. */
            locale?: components["schemas"]["Locale"];
            /** A column that has no bearing on what is paid. Repeat it for each. */
            ignore_column?: string[];
        };
        ListJobsQuery: {
            status?: components["schemas"]["JobStatus"];
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListEventsQuery: {
            /** `asc` follows the feed: oldest first, and always with a `next_cursor` to come back with. */
            order?: "asc" | "desc";
            type?: components["schemas"]["EventPattern"];
            /** Only the movements with this reference. */
            reference?: string;
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListIntentsQuery: {
            user_id?: string;
            status?: components["schemas"]["IntentStatus"];
            /** Made at or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Made before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListNotificationsQuery: {
            status?: components["schemas"]["NotificationStatus"];
            intent_id?: string;
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListReconciliationsQuery: {
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ReconcileQuery: {
            /** Whose file it is: midtrans, xendit, stripe, or other for a bank */
            gateway: components["schemas"]["Issuer"];
            /** The first day that the file covers. Left out, it is the day of the first payment */
            from?: string;
            /** The day after the last that it covers. Left out, the day of the last payment is the last */
            to?: string;
            /** The zone of those days, and of times that state none. Left out, it is the installation's */
            timezone?: string;
            /** How amounts and dates are written: id for 10.000 and the day first, or en for 10,000 */
            locale?: components["schemas"]["Locale"];
            /** The currency of rows that state none. Left out, it is the default currency */
            currency?: components["schemas"]["Currency"];
            /** The column with each top-up's reference or, for a gateway, its intent's or payment's id */
            id_column?: string;
            /** The column of amounts, in major units. Left out, it is Amount */
            amount_column?: string;
            /** The column of dates */
            date_column?: string;
            /** The column of fees */
            fee_column?: string;
            /** The column that says whether a row is paid */
            status_column?: string;
            /** The statuses of paid rows, with commas between them */
            paid_status?: string;
            /** For a bank: compare only the top-ups that have this source */
            source?: string;
            /** What to call the run in lists. The command takes the file's name */
            name?: string;
            /** Show the differences, but store and hold nothing */
            dry_run?: boolean;
        };
        ListDifferencesQuery: {
            status?: components["schemas"]["DifferenceStatus"];
            gateway?: components["schemas"]["Issuer"];
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListWebhooksQuery: {
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
        ListDeliveriesQuery: {
            status?: components["schemas"]["DeliveryStatus"];
            webhook_id?: components["schemas"]["WebhookId"];
            /** At or after this time. */
            from?: components["schemas"]["Timestamp"];
            /** Before this time. */
            to?: components["schemas"]["Timestamp"];
            /** 50 if left out. */
            limit?: number;
            cursor?: components["schemas"]["RowNumber"];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type AccountBalance = components['schemas']['AccountBalance'];
export type AccountTotal = components['schemas']['AccountTotal'];
export type Acknowledgement = components['schemas']['Acknowledgement'];
export type Activity = components['schemas']['Activity'];
export type Actor = components['schemas']['Actor'];
export type AdjustStock = components['schemas']['AdjustStock'];
export type Amount = components['schemas']['Amount'];
export type AmountOrZero = components['schemas']['AmountOrZero'];
export type ApiKey = components['schemas']['ApiKey'];
export type Apply = components['schemas']['Apply'];
export type AuditFailedAnomalyEvent = components['schemas']['AuditFailedAnomalyEvent'];
export type AuditFailedAnomalyEventData = components['schemas']['AuditFailedAnomalyEventData'];
export type AuditStatus = components['schemas']['AuditStatus'];
export type AuditView = components['schemas']['AuditView'];
export type BackupFailedAnomalyEvent = components['schemas']['BackupFailedAnomalyEvent'];
export type BackupFailedAnomalyEventData = components['schemas']['BackupFailedAnomalyEventData'];
export type BasisPoints = components['schemas']['BasisPoints'];
export type Batch = components['schemas']['Batch'];
export type BatchApply = components['schemas']['BatchApply'];
export type BatchCapture = components['schemas']['BatchCapture'];
export type BatchCharge = components['schemas']['BatchCharge'];
export type BatchCheckout = components['schemas']['BatchCheckout'];
export type BatchHold = components['schemas']['BatchHold'];
export type BatchOperation = components['schemas']['BatchOperation'];
export type BatchPurchase = components['schemas']['BatchPurchase'];
export type BatchRefund = components['schemas']['BatchRefund'];
export type BatchRelease = components['schemas']['BatchRelease'];
export type BatchResult = components['schemas']['BatchResult'];
export type BatchResults = components['schemas']['BatchResults'];
export type BatchStock = components['schemas']['BatchStock'];
export type BatchTopup = components['schemas']['BatchTopup'];
export type BatchTransfer = components['schemas']['BatchTransfer'];
export type BatchWithdraw = components['schemas']['BatchWithdraw'];
export type Books = components['schemas']['Books'];
export type Capture = components['schemas']['Capture'];
export type CartId = components['schemas']['CartId'];
export type Charge = components['schemas']['Charge'];
export type Checkout = components['schemas']['Checkout'];
export type Claim = components['schemas']['Claim'];
export type ClockBehindAnomalyEvent = components['schemas']['ClockBehindAnomalyEvent'];
export type ClockBehindAnomalyEventData = components['schemas']['ClockBehindAnomalyEventData'];
export type ClockLeaptAnomalyEvent = components['schemas']['ClockLeaptAnomalyEvent'];
export type ClockLeaptAnomalyEventData = components['schemas']['ClockLeaptAnomalyEventData'];
export type ConstraintAnomalyEvent = components['schemas']['ConstraintAnomalyEvent'];
export type ConstraintAnomalyEventData = components['schemas']['ConstraintAnomalyEventData'];
export type Controls = components['schemas']['Controls'];
export type CreateIntent = components['schemas']['CreateIntent'];
export type CreateProduct = components['schemas']['CreateProduct'];
export type CreatedWebhook = components['schemas']['CreatedWebhook'];
export type CreditView = components['schemas']['CreditView'];
export type Currency = components['schemas']['Currency'];
export type CurrencyView = components['schemas']['CurrencyView'];
export type DailyLimit = components['schemas']['DailyLimit'];
export type Date = components['schemas']['Date'];
export type Decimals = components['schemas']['Decimals'];
export type DeclareCurrency = components['schemas']['DeclareCurrency'];
export type Delivery = components['schemas']['Delivery'];
export type DeliveryId = components['schemas']['DeliveryId'];
export type DeliveryStatus = components['schemas']['DeliveryStatus'];
export type Denomination = components['schemas']['Denomination'];
export type Destination = components['schemas']['Destination'];
export type Difference = components['schemas']['Difference'];
export type DifferenceId = components['schemas']['DifferenceId'];
export type DifferenceItem = components['schemas']['DifferenceItem'];
export type DifferenceKind = components['schemas']['DifferenceKind'];
export type DifferenceStatus = components['schemas']['DifferenceStatus'];
export type Direction = components['schemas']['Direction'];
export type EditProduct = components['schemas']['EditProduct'];
export type ErrorCode = components['schemas']['ErrorCode'];
export type EventId = components['schemas']['EventId'];
export type EventPattern = components['schemas']['EventPattern'];
export type EventView = components['schemas']['EventView'];
export type Explanation = components['schemas']['Explanation'];
export type Finding = components['schemas']['Finding'];
export type Gateway = components['schemas']['Gateway'];
export type GatewayMismatchAnomalyEvent = components['schemas']['GatewayMismatchAnomalyEvent'];
export type GatewayMismatchAnomalyEventData = components['schemas']['GatewayMismatchAnomalyEventData'];
export type HoldEvent = components['schemas']['HoldEvent'];
export type HoldEventData = components['schemas']['HoldEventData'];
export type HoldId = components['schemas']['HoldId'];
export type HoldLink = components['schemas']['HoldLink'];
export type HoldReceipt = components['schemas']['HoldReceipt'];
export type HoldSeconds = components['schemas']['HoldSeconds'];
export type HoldStatus = components['schemas']['HoldStatus'];
export type HoldView = components['schemas']['HoldView'];
export type Identity = components['schemas']['Identity'];
export type ImportDoubt = components['schemas']['ImportDoubt'];
export type ImportDoubtNewWallets = components['schemas']['ImportDoubtNewWallets'];
export type ImportDoubtUnit = components['schemas']['ImportDoubtUnit'];
export type ImportDoubtUnknownColumn = components['schemas']['ImportDoubtUnknownColumn'];
export type ImportDoubtUnnamedColumn = components['schemas']['ImportDoubtUnnamedColumn'];
export type ImportFlaw = components['schemas']['ImportFlaw'];
export type ImportPlan = components['schemas']['ImportPlan'];
export type ImportResult = components['schemas']['ImportResult'];
export type ImportSummary = components['schemas']['ImportSummary'];
export type ImportTotal = components['schemas']['ImportTotal'];
export type IntentEvent = components['schemas']['IntentEvent'];
export type IntentEventData = components['schemas']['IntentEventData'];
export type IntentId = components['schemas']['IntentId'];
export type IntentStatus = components['schemas']['IntentStatus'];
export type IntentView = components['schemas']['IntentView'];
export type IssuedKey = components['schemas']['IssuedKey'];
export type Issuer = components['schemas']['Issuer'];
export type Item = components['schemas']['Item'];
export type JobError = components['schemas']['JobError'];
export type JobEvent = components['schemas']['JobEvent'];
export type JobEventData = components['schemas']['JobEventData'];
export type JobId = components['schemas']['JobId'];
export type JobStatus = components['schemas']['JobStatus'];
export type JobView = components['schemas']['JobView'];
export type KeyName = components['schemas']['KeyName'];
export type KeyReceipt = components['schemas']['KeyReceipt'];
export type Kind = components['schemas']['Kind'];
export type Label = components['schemas']['Label'];
export type Liabilities = components['schemas']['Liabilities'];
export type Limit = components['schemas']['Limit'];
export type LimitView = components['schemas']['LimitView'];
export type Locale = components['schemas']['Locale'];
export type Matches = components['schemas']['Matches'];
export type Metadata = components['schemas']['Metadata'];
export type NewKey = components['schemas']['NewKey'];
export type NewWallet = components['schemas']['NewWallet'];
export type NewWallets = components['schemas']['NewWallets'];
export type NewWebhook = components['schemas']['NewWebhook'];
export type NotificationDetail = components['schemas']['NotificationDetail'];
export type NotificationEvent = components['schemas']['NotificationEvent'];
export type NotificationEventData = components['schemas']['NotificationEventData'];
export type NotificationId = components['schemas']['NotificationId'];
export type NotificationStatus = components['schemas']['NotificationStatus'];
export type NotificationView = components['schemas']['NotificationView'];
export type OperationEvent = components['schemas']['OperationEvent'];
export type OperationEventData = components['schemas']['OperationEventData'];
export type OperationView = components['schemas']['OperationView'];
export type OrderEvent = components['schemas']['OrderEvent'];
export type OrderEventData = components['schemas']['OrderEventData'];
export type OrderId = components['schemas']['OrderId'];
export type OrderLine = components['schemas']['OrderLine'];
export type OrderView = components['schemas']['OrderView'];
export type OverlapSeconds = components['schemas']['OverlapSeconds'];
export type Payee = components['schemas']['Payee'];
export type PaymentReceipt = components['schemas']['PaymentReceipt'];
export type Period = components['schemas']['Period'];
export type PeriodLimit = components['schemas']['PeriodLimit'];
export type PeriodLimitView = components['schemas']['PeriodLimitView'];
export type PlaceHold = components['schemas']['PlaceHold'];
export type Problem = components['schemas']['Problem'];
export type Product = components['schemas']['Product'];
export type ProductId = components['schemas']['ProductId'];
export type Purchase = components['schemas']['Purchase'];
export type PutTier = components['schemas']['PutTier'];
export type Quantity = components['schemas']['Quantity'];
export type QueuedReceipt = components['schemas']['QueuedReceipt'];
export type Readiness = components['schemas']['Readiness'];
export type Reason = components['schemas']['Reason'];
export type Reconciliation = components['schemas']['Reconciliation'];
export type ReconciliationId = components['schemas']['ReconciliationId'];
export type Refund = components['schemas']['Refund'];
export type Release = components['schemas']['Release'];
export type Rotation = components['schemas']['Rotation'];
export type RowNumber = components['schemas']['RowNumber'];
export type RunSummary = components['schemas']['RunSummary'];
export type RunView = components['schemas']['RunView'];
export type SaleView = components['schemas']['SaleView'];
export type Scope = components['schemas']['Scope'];
export type SearchResult = components['schemas']['SearchResult'];
export type Settlement = components['schemas']['Settlement'];
export type ShareView = components['schemas']['ShareView'];
export type Source = components['schemas']['Source'];
export type StatementLine = components['schemas']['StatementLine'];
export type Stock = components['schemas']['Stock'];
export type StockDelta = components['schemas']['StockDelta'];
export type StockDropAnomalyEvent = components['schemas']['StockDropAnomalyEvent'];
export type StockDropAnomalyEventData = components['schemas']['StockDropAnomalyEventData'];
export type StockReceipt = components['schemas']['StockReceipt'];
export type Subscription = components['schemas']['Subscription'];
export type Summary = components['schemas']['Summary'];
export type SummaryRow = components['schemas']['SummaryRow'];
export type SystemAccounts = components['schemas']['SystemAccounts'];
export type Tally = components['schemas']['Tally'];
export type Tier = components['schemas']['Tier'];
export type TierEvent = components['schemas']['TierEvent'];
export type TierEventData = components['schemas']['TierEventData'];
export type TierName = components['schemas']['TierName'];
export type Timestamp = components['schemas']['Timestamp'];
export type Token = components['schemas']['Token'];
export type TokenRequest = components['schemas']['TokenRequest'];
export type TokenSeconds = components['schemas']['TokenSeconds'];
export type Topup = components['schemas']['Topup'];
export type TransactionDetail = components['schemas']['TransactionDetail'];
export type TransactionEvent = components['schemas']['TransactionEvent'];
export type TransactionId = components['schemas']['TransactionId'];
export type TransactionLink = components['schemas']['TransactionLink'];
export type TransactionView = components['schemas']['TransactionView'];
export type Transfer = components['schemas']['Transfer'];
export type TrialBalance = components['schemas']['TrialBalance'];
export type UserId = components['schemas']['UserId'];
export type WalletAnswer = components['schemas']['WalletAnswer'];
export type WalletChange = components['schemas']['WalletChange'];
export type WalletEvent = components['schemas']['WalletEvent'];
export type WalletEventData = components['schemas']['WalletEventData'];
export type WalletView = components['schemas']['WalletView'];
export type Webhook = components['schemas']['Webhook'];
export type WebhookDisabledAnomalyEvent = components['schemas']['WebhookDisabledAnomalyEvent'];
export type WebhookDisabledAnomalyEventData = components['schemas']['WebhookDisabledAnomalyEventData'];
export type WebhookEdit = components['schemas']['WebhookEdit'];
export type WebhookId = components['schemas']['WebhookId'];
export type Withdraw = components['schemas']['Withdraw'];
export type ListOrdersQuery = components['schemas']['ListOrdersQuery'];
export type GetWalletQuery = components['schemas']['GetWalletQuery'];
export type ListWalletTransactionsQuery = components['schemas']['ListWalletTransactionsQuery'];
export type ListWalletHoldsQuery = components['schemas']['ListWalletHoldsQuery'];
export type ListWalletCreditsQuery = components['schemas']['ListWalletCreditsQuery'];
export type ListWalletChangesQuery = components['schemas']['ListWalletChangesQuery'];
export type ListWalletLimitsQuery = components['schemas']['ListWalletLimitsQuery'];
export type CloseWalletQuery = components['schemas']['CloseWalletQuery'];
export type ReopenWalletQuery = components['schemas']['ReopenWalletQuery'];
export type ListWalletsQuery = components['schemas']['ListWalletsQuery'];
export type ListProductsQuery = components['schemas']['ListProductsQuery'];
export type ListRefundsQuery = components['schemas']['ListRefundsQuery'];
export type ListTransactionsQuery = components['schemas']['ListTransactionsQuery'];
export type ExportTransactionsQuery = components['schemas']['ExportTransactionsQuery'];
export type ExportWalletStatementQuery = components['schemas']['ExportWalletStatementQuery'];
export type ListWalletSalesQuery = components['schemas']['ListWalletSalesQuery'];
export type SearchQuery = components['schemas']['SearchQuery'];
export type GetSummaryQuery = components['schemas']['GetSummaryQuery'];
export type ExportSummaryQuery = components['schemas']['ExportSummaryQuery'];
export type PlanImportQuery = components['schemas']['PlanImportQuery'];
export type ApplyImportQuery = components['schemas']['ApplyImportQuery'];
export type ListJobsQuery = components['schemas']['ListJobsQuery'];
export type ListEventsQuery = components['schemas']['ListEventsQuery'];
export type ListIntentsQuery = components['schemas']['ListIntentsQuery'];
export type ListNotificationsQuery = components['schemas']['ListNotificationsQuery'];
export type ListReconciliationsQuery = components['schemas']['ListReconciliationsQuery'];
export type ReconcileQuery = components['schemas']['ReconcileQuery'];
export type ListDifferencesQuery = components['schemas']['ListDifferencesQuery'];
export type ListWebhooksQuery = components['schemas']['ListWebhooksQuery'];
export type ListDeliveriesQuery = components['schemas']['ListDeliveriesQuery'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
