//! Checks holds, refunds, orders, jobs and stock against the journal and each other.

use std::collections::BTreeMap;

use super::Report;
use crate::{
    ledger::Denomination,
    store::{Db, Result, Store},
};

/// Each query selects the ids at fault; the message shows the id in hex where it has `{}`.
const CHECKS: &[(&str, &str)] = &[
    (
        "the held amount of the wallet whose last entry is txn_{} is not the sum of its open holds",
        "SELECT coalesce(last_entry, 0) FROM wallets w
         WHERE held <> (SELECT coalesce(sum(amount), 0) FROM holds WHERE wallet_id = w.id AND status = 'held')",
    ),
    (
        "the promotional amount of the wallet whose last entry is txn_{} is not the sum of its credits",
        "SELECT coalesce(last_entry, 0) FROM wallets w
         WHERE promotional <> (SELECT coalesce(sum(remaining), 0) FROM credits WHERE wallet_id = w.id)",
    ),
    (
        "the wallet whose last entry is txn_{} is past its overdraft limit by another amount than its debt",
        "SELECT coalesce(last_entry, 0) FROM wallets
         WHERE balance - held - promotional + overdraft_limit + debt < 0
            OR (debt > 0 AND balance - held - promotional + overdraft_limit + debt > 0)",
    ),
    (
        "the wallet whose last entry is txn_{} has other controls than its last change gave it",
        "SELECT coalesce(w.last_entry, 0) FROM wallets w LEFT JOIN wallet_changes c
           ON c.wallet_id = w.id AND c.id = (SELECT max(id) FROM wallet_changes WHERE wallet_id = w.id)
         WHERE w.frozen <> coalesce(c.frozen, 0) OR w.overdraft_limit <> coalesce(c.overdraft_limit, 0)
            OR coalesce(w.max_balance, -1) <> coalesce(c.max_balance, -1)
            OR w.blocked <> coalesce(c.blocked, 0) OR w.closed <> coalesce(c.closed, 0)
            OR coalesce(w.tier, '') <> coalesce(c.tier, '') OR coalesce(w.limits, '') <> coalesce(c.limits, '')
            OR coalesce(w.low_balance, -1) <> coalesce(c.low_balance, -1)
            OR w.commission_bps <> coalesce(c.commission_bps, 0)",
    ),
    (
        "the wallet whose last entry is txn_{} has another number of changes than its version says",
        "SELECT coalesce(last_entry, 0) FROM wallets w
         WHERE version <> 1 + (SELECT count(*) FROM wallet_changes WHERE wallet_id = w.id)",
    ),
    (
        "the wallet whose last entry is txn_{} is in a currency that is not in currencies",
        "SELECT coalesce(last_entry, 0) FROM wallets WHERE currency NOT IN (SELECT code FROM currencies)",
    ),
    (
        "hold_{} has no known status",
        "SELECT id FROM holds WHERE status NOT IN ('held', 'captured', 'released', 'expired')",
    ),
    (
        "capture txn_{} does not match a captured hold",
        "SELECT j.id FROM journal j LEFT JOIN holds h ON h.id = j.parent_id AND h.transaction_id = j.id
         WHERE j.kind <> 'topup' AND j.kind = 'capture'
           AND (h.id IS NULL OR j.amount > h.amount OR j.from_account <> h.wallet_id)",
    ),
    (
        "hold_{} is marked captured, but the journal has no such capture",
        "SELECT h.id FROM holds h LEFT JOIN journal j ON j.id = h.transaction_id AND j.parent_id = h.id
         WHERE h.status = 'captured' AND j.id IS NULL",
    ),
    (
        "refund txn_{} does not reverse its original",
        "SELECT r.id FROM journal r LEFT JOIN journal o ON o.id = r.parent_id
         WHERE r.kind <> 'topup' AND r.kind = 'refund'
           AND (o.id IS NULL OR o.kind = 'refund' OR o.from_account <> r.to_account OR o.to_account <> r.from_account)",
    ),
    (
        "the refunds of txn_{} are more than it, or differ from their recorded total",
        "SELECT t.id FROM (
             SELECT parent_id AS id, amount AS paid, 0 AS recorded FROM journal WHERE kind <> 'topup' AND kind = 'refund'
             UNION ALL SELECT transaction_id, 0, refunded FROM refunds
         ) t JOIN journal o ON o.id = t.id AND o.kind <> 'share'
         GROUP BY t.id HAVING sum(paid) <> sum(recorded) OR sum(paid) > max(o.amount)",
    ),
    (
        "the refunds of txn_{} are recorded against another amount than it has",
        "SELECT r.transaction_id FROM refunds r LEFT JOIN journal o ON o.id = r.transaction_id
         WHERE o.id IS NULL OR o.amount <> r.original",
    ),
    (
        "txn_{} paid for an order that does not exist",
        "SELECT j.id FROM journal j LEFT JOIN orders o ON o.id = j.id
         WHERE j.kind <> 'topup' AND j.kind = 'order' AND o.id IS NULL",
    ),
    (
        "order ord_{} was not paid in full by its buyer",
        "SELECT o.id FROM orders o
         LEFT JOIN journal j ON j.id = o.id AND j.kind = 'order' LEFT JOIN wallets w ON w.id = j.from_account
         WHERE w.id IS NULL OR w.user_id <> o.user_id
            OR j.amount <> (SELECT sum(quantity * price) FROM order_lines WHERE order_id = o.id)",
    ),
    (
        "order ord_{} was paid in another currency than its product has",
        "SELECT DISTINCT l.order_id FROM order_lines l JOIN products p ON p.id = l.product_id
         JOIN journal j ON j.id = l.order_id WHERE j.currency <> p.currency",
    ),
    (
        "the restocked units of order ord_{} differ from the stock that came back",
        "SELECT order_id FROM (
             SELECT order_id, product_id, delta FROM stock_changes WHERE order_id IS NOT NULL
             UNION ALL SELECT order_id, product_id, -restocked FROM order_lines WHERE restocked > 0
         ) t GROUP BY order_id, product_id HAVING sum(delta) <> 0",
    ),
    (
        "job_{} is marked succeeded, but has no matching order",
        "SELECT j.id FROM jobs j LEFT JOIN order_lines l ON l.order_id = j.order_id AND l.product_id = j.product_id
         WHERE j.status = 'succeeded' AND (l.order_id IS NULL OR l.quantity <> j.quantity)",
    ),
    (
        "job_{} is queued although it has finished, or the other way round",
        "SELECT id FROM jobs WHERE (status = 'queued') <> (finished_at IS NULL)",
    ),
];

pub fn check(store: &(dyn Store + 'static), report: &mut Report) -> Result<()> {
    for (message, query) in
        CHECKS.iter().chain(super::gateways::CHECKS).chain(super::merchants::CHECKS)
    {
        for id in store.read(|db| db.all::<i64>(&format!("{query} LIMIT 5"), &[]))? {
            report.fault(message.replace("{}", &format!("{id:016x}")));
        }
    }
    store.read(|db| totals_of_events(db, report))?;
    store.read(|db| installation(db, report))?;
    store.read(|db| stock(db, report))
}

/// Each row of these tables has exactly one event, which an endpoint or a follower may still wait for.
fn totals_of_events(db: &mut Db, report: &mut Report) -> Result<()> {
    for (rows, events) in [
        ("orders", "topic = 'order'"),
        ("holds", "topic = 'hold' AND action = 'created'"),
        ("holds WHERE status <> 'held'", "topic = 'hold' AND action <> 'created'"),
        ("jobs WHERE status <> 'queued'", "topic = 'job'"),
        ("wallet_changes", "topic = 'wallet' AND action = 'updated'"),
    ] {
        let sql = format!(
            "SELECT (SELECT count(*) FROM {rows}), (SELECT count(*) FROM events WHERE {events})"
        );
        let (row_count, event_count): (i64, i64) = db.one(&sql, &[])?.unwrap_or_default();
        if row_count != event_count {
            report.fault(format!(
                "there are {row_count} rows in {rows}, but {event_count} events of them"
            ));
        }
    }
    Ok(())
}

fn installation(db: &mut Db, report: &mut Report) -> Result<()> {
    db.ledger_time()?;
    let sql = "SELECT 1 FROM ledger_clock WHERE trusted_after <> (SELECT coalesce(max(through_id), 0) FROM clock_resets)";
    if db.one::<i64>(sql, &[])?.is_some() {
        report.fault(
            "ledger_clock and clock_resets disagree on when the clock was declared right".into(),
        );
    }
    for Denomination { code, decimals } in db.currencies()? {
        if code.standard_decimals().is_some_and(|standard| standard != decimals) {
            report.fault(format!("{code} has {decimals} decimals, which is not its standard"));
        }
    }
    Ok(())
}

/// Summed here, in 128 bits, because the database's own sum can overflow.
fn stock(db: &mut Db, report: &mut Report) -> Result<()> {
    let mut counts = BTreeMap::<String, i128>::new();
    let history = "SELECT product_id, delta FROM stock_changes UNION ALL SELECT product_id, -quantity FROM order_lines";
    db.each(history, &[], |(product, delta): (String, i64)| {
        *counts.entry(product).or_default() += i128::from(delta)
    })?;
    db.each("SELECT id, stock FROM products", &[], |(product, stock): (String, i64)| {
        report.products += 1;
        let due = counts.remove(&product).unwrap_or(0);
        if due != i128::from(stock) {
            report.fault(format!(
                "product {product:?} has {stock} in stock, but its history leaves {due}"
            ));
        }
    })?;
    let sql = "SELECT DISTINCT p.id FROM stock_changes c JOIN products p ON p.id = c.product_id
               WHERE c.currency <> p.currency";
    db.each(sql, &[], |product: String| {
        report.fault(format!("product {product:?} has another currency than it had before"));
    })?;
    for product in counts.keys() {
        report.fault(format!("product {product:?} has a history, but is missing"));
    }
    Ok(())
}
