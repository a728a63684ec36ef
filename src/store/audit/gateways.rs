//! Checks gateway payments and webhook deliveries, as `relations` does the rest.

pub const CHECKS: &[(&str, &str)] = &[
    (
        "gateway credit txn_{} is not a top-up of its intent's wallet and amount",
        "SELECT p.transaction_id FROM gateway_payments p
         LEFT JOIN topup_intents i ON i.id = p.intent_id LEFT JOIN journal j ON j.id = p.transaction_id
         WHERE i.id IS NULL OR j.id IS NULL
            OR j.kind <> 'topup' OR j.from_account <> -1 OR j.to_account <> i.wallet_id
            OR j.amount <> coalesce(p.applied_amount, i.amount)",
    ),
    (
        "the fee of gateway credit txn_{} is not its intent's",
        "SELECT p.transaction_id FROM gateway_payments p JOIN topup_intents i ON i.id = p.intent_id
         WHERE coalesce(p.fee, 0) > coalesce(i.fee, 0)
            OR (p.applied_amount IS NULL AND coalesce(p.fee, 0) < coalesce(i.fee, 0))",
    ),
    (
        "the fees of txn_{} differ from the one recorded with its gateway credit",
        "SELECT t.id FROM (
             SELECT coalesce(parent_id, id) AS id, amount FROM journal WHERE kind <> 'topup' AND kind = 'fee'
             UNION ALL SELECT transaction_id, -fee FROM gateway_payments WHERE fee IS NOT NULL
         ) t GROUP BY t.id HAVING sum(t.amount) <> 0",
    ),
    (
        "gateway credit txn_{} has no notification that says it was paid",
        "SELECT p.transaction_id FROM gateway_payments p WHERE NOT EXISTS (
             SELECT 1 FROM gateway_notifications n
             WHERE n.payment_id = p.payment_id AND n.transaction_id = p.transaction_id AND n.claim = 'paid')",
    ),
    (
        "notification ntf_{} is marked applied, but to no credit of its gateway",
        "SELECT n.id FROM gateway_notifications n
         LEFT JOIN gateway_payments p ON p.transaction_id = n.transaction_id AND p.gateway = n.gateway
         WHERE n.status = 'applied' AND p.transaction_id IS NULL
           AND (n.transaction_id IS NOT NULL OR n.claim NOT IN ('voided', 'released', 'unconfirmed'))",
    ),
    (
        "gateway credit txn_{} paid an intent that was paid already",
        "SELECT later.transaction_id FROM gateway_payments later
         JOIN gateway_payments p ON p.intent_id = later.intent_id AND p.transaction_id < later.transaction_id
         JOIN topup_intents i ON i.id = p.intent_id
         WHERE p.reversed <> coalesce(p.applied_amount, i.amount) + coalesce(p.fee, 0)",
    ),
    (
        "txn_{} does not reverse or reinstate a gateway credit of its wallet",
        "SELECT r.id FROM journal r
         LEFT JOIN gateway_payments p ON p.transaction_id = r.parent_id LEFT JOIN journal o ON o.id = p.transaction_id
         WHERE r.kind <> 'topup' AND r.kind IN ('reversal', 'reinstatement')
           AND (o.id IS NULL OR (o.to_account NOT IN (r.from_account, r.to_account)
                                 AND -2 NOT IN (r.from_account, r.to_account)))",
    ),
    (
        "the reversals of gateway credit txn_{} are more than it, or differ from their recorded total",
        "SELECT t.id FROM (
             SELECT parent_id AS id, CASE kind WHEN 'reversal' THEN amount ELSE -amount END AS taken, 0 AS recorded
             FROM journal WHERE kind <> 'topup' AND kind IN ('reversal', 'reinstatement')
             UNION ALL SELECT transaction_id, 0, reversed FROM gateway_payments WHERE reversed <> 0
         ) t JOIN journal o ON o.id = t.id LEFT JOIN gateway_payments p ON p.transaction_id = t.id
         GROUP BY t.id HAVING sum(taken) <> sum(recorded) OR sum(taken) > max(o.amount + coalesce(p.fee, 0))",
    ),
    (
        "the reversals of gateway credit txn_{} are not shared rightly between its wallet and its fee",
        "SELECT r.parent_id FROM journal r
         JOIN gateway_payments p ON p.transaction_id = r.parent_id JOIN journal o ON o.id = r.parent_id
         WHERE r.kind <> 'topup' AND r.kind IN ('reversal', 'reinstatement')
         GROUP BY r.parent_id
         HAVING sum(CASE WHEN r.from_account = -2 THEN r.amount WHEN r.to_account = -2 THEN -r.amount ELSE 0 END)
             <> max(CASE WHEN p.reversed > o.amount THEN p.reversed - o.amount ELSE 0 END)",
    ),
    (
        "gateway credit txn_{} is reversed, but no notification says so",
        "SELECT transaction_id FROM gateway_payments WHERE reversed <> 0
         EXCEPT SELECT transaction_id FROM gateway_notifications
         WHERE claim IN ('voided', 'refund', 'refund_total', 'chargeback')",
    ),
    (
        "gateway credit txn_{} was also refunded by hand",
        "SELECT p.transaction_id FROM refunds r JOIN gateway_payments p ON p.transaction_id = r.transaction_id",
    ),
    (
        "delivery dlv_{} is of no event that its webhook has reached",
        "SELECT d.id FROM webhook_deliveries d LEFT JOIN webhooks w ON w.id = d.webhook_id
         LEFT JOIN journal j ON j.id = d.event_id LEFT JOIN events e ON e.id = d.event_id
         WHERE w.id IS NULL OR d.event_id > w.after_id OR (j.id IS NULL AND e.id IS NULL)",
    ),
];
