//! Checks shares, tiers and what period limits have counted.

use super::Report;
use crate::{
    ledger::{Account, Flow, TransactionId, Wallet},
    store::{Db, Result, Store, sql::params},
};

const WALLETS_PER_SNAPSHOT: i64 = 500;

/// As in `relations`, each query selects the ids at fault.
pub const CHECKS: &[(&str, &str)] = &[
    (
        "share txn_{} is not one of the shares of its payment or refund",
        "SELECT s.id FROM journal s LEFT JOIN journal p ON p.id = s.parent_id AND s.id BETWEEN p.id + 1 AND p.id + p.shares
         WHERE s.kind <> 'topup' AND s.kind IN ('share', 'share_refund')
           AND (p.id IS NULL OR p.currency <> s.currency OR (s.kind = 'share_refund') <> (p.kind = 'refund'))",
    ),
    (
        "the shares of txn_{} are not all there, or with their commission are more than it",
        "SELECT p.id FROM journal p
         LEFT JOIN journal s ON s.id BETWEEN p.id + 1 AND p.id + p.shares AND s.parent_id = p.id
         WHERE p.kind <> 'topup' AND p.shares IS NOT NULL
         GROUP BY p.id HAVING count(s.id) <> max(p.shares) OR sum(s.amount + coalesce(s.commission, 0)) > max(p.amount)",
    ),
    (
        "what has gone back of share txn_{} is more than it, or differs from its recorded total",
        "SELECT t.id FROM (
             SELECT coalesce(s.id, back.id) AS id, back.amount AS paid, 0 AS recorded
             FROM journal back JOIN journal r ON r.id = back.parent_id JOIN journal p ON p.id = r.parent_id
             LEFT JOIN journal s ON s.id BETWEEN p.id + 1 AND p.id + p.shares AND s.to_account = back.from_account
             WHERE back.kind <> 'topup' AND back.kind = 'share_refund'
             UNION ALL SELECT transaction_id, 0, refunded FROM refunds
         ) t JOIN journal s ON s.id = t.id AND s.kind IN ('share', 'share_refund')
         GROUP BY t.id HAVING sum(paid) <> sum(recorded) OR sum(paid) > max(s.amount)",
    ),
    (
        "the payees of txn_{} have kept more than is left of it after its refunds",
        "SELECT p.id FROM refunds r JOIN journal p ON p.id = r.transaction_id AND p.shares IS NOT NULL
         JOIN journal s ON s.id BETWEEN p.id + 1 AND p.id + p.shares LEFT JOIN refunds back ON back.transaction_id = s.id
         GROUP BY p.id HAVING sum(s.amount - coalesce(back.refunded, 0)) > max(p.amount - r.refunded)",
    ),
    (
        "a seller in order ord_{} was not paid for its items",
        "SELECT sold.order_id FROM (
             SELECT order_id, seller_id, sum(quantity * price) AS worth FROM order_lines
             WHERE seller_id IS NOT NULL GROUP BY order_id, seller_id
         ) sold JOIN journal p ON p.id = sold.order_id
         WHERE NOT EXISTS (
             SELECT 1 FROM journal s JOIN wallets w ON w.id = s.to_account
             WHERE s.id BETWEEN p.id + 1 AND p.id + p.shares AND w.user_id = sold.seller_id
               AND s.amount + s.commission = sold.worth)",
    ),
    (
        "the wallet whose last entry is txn_{} is in a tier that does not exist",
        "SELECT coalesce(last_entry, 0) FROM wallets w
         WHERE tier IS NOT NULL AND NOT EXISTS (SELECT 1 FROM tiers t WHERE t.name = w.tier AND t.currency = w.currency)",
    ),
];

/// The writer counts as it goes. This counts again from the journal, for the same periods.
pub fn check_usage(store: &(dyn Store + 'static), report: &mut Report) -> Result<()> {
    let mut after = Some(Account(0));
    while let Some(last) = after {
        after = store.read(|db| {
            let clause = "WHERE id > ?1 AND usage IS NOT NULL ORDER BY id LIMIT ?2";
            let wallets: Vec<Wallet> = db.select(clause, params![last, WALLETS_PER_SNAPSHOT])?;
            let reset_at = db.one("SELECT trusted_after FROM ledger_clock", &[])?.unwrap_or(0);
            for wallet in &wallets {
                compare_usage(db, wallet, TransactionId(reset_at), report)?;
            }
            Ok(wallets.last().map(|wallet| wallet.id))
        })?;
    }
    Ok(())
}

fn compare_usage(
    db: &mut Db,
    wallet: &Wallet,
    reset_at: TransactionId,
    report: &mut Report,
) -> Result<()> {
    let Some(usage) = &wallet.usage else { return Ok(()) };
    let mut recounted = usage.flows.map(|flow| Flow::starting(flow.start));
    db.count_flows(wallet.id, wallet.last_entry, &mut recounted)?;
    // What was counted before the clock was declared right is counted anew at the wallet's next use.
    let is_outdated = |flow: &Flow| flow.first.is_some_and(|first| first <= reset_at);
    if usage.flows.iter().zip(recounted).any(|(flow, due)| *flow != due && !is_outdated(flow)) {
        report.fault(format!(
            "the limits of wallet {:?} ({}) have counted other amounts than its history has",
            wallet.user_id.as_str(),
            wallet.currency
        ));
    }
    Ok(())
}
