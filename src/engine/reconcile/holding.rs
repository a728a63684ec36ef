//! What the file has and the ledger lacks. A payment waits among the notifications, for an admin.

use foldhash::HashMap;

use super::{
    findings::{Findings, of_line},
    layouts::Meaning,
    line::{Line, Refunded},
};
use crate::{
    engine::{Engine, Problem, Request, Submission, sheet::amount::shown},
    ledger::{
        Author, Caution, Claim, Gateway, Label, Notification, NotificationId, operations::Receive,
    },
    store::{DifferenceKind, Finding},
};

/// Small enough that a live server's own writes wait only briefly behind each.
const HOLDS_PER_COMMIT: usize = 200;

pub struct Missing {
    pub finding: Finding,
    /// The line as a notification, if it is a payment that could be credited.
    fact: Option<Notification>,
    has_payment_id: bool,
    pub notification_id: Option<NotificationId>,
}

pub fn missing_of(lines: &[Line], gateway: Option<Gateway>, findings: &Findings) -> Vec<Missing> {
    let mut refund_rows = HashMap::<&Label, i64>::default();
    for line in lines.iter().filter(|line| line.meaning == Meaning::Refund) {
        if let Some(name) = name_of(line) {
            let sum = refund_rows.entry(name).or_default();
            *sum = sum.saturating_add(line.amount);
        }
    }

    let missing = |line: &Line| {
        let money = findings.money(line.amount, line.currency);
        let refunded = match line.refunded {
            Some(stated) if stated != Refunded::Total(0) => stated,
            _ => Refunded::Total(
                name_of(line).and_then(|it| refund_rows.get(it)).map_or(0, |sum| *sum),
            ),
        };
        let is_undone = matches!(refunded, Refunded::Total(total) if total >= line.amount);
        let detail = match line.meaning {
            Meaning::Paid if is_undone => {
                format!("The file shows {money} paid and then refunded, and the ledger neither.")
            }
            Meaning::Paid if refunded != Refunded::Total(0) => {
                format!("The file shows {money} paid and a part refunded, and the ledger neither.")
            }
            Meaning::Paid => format!("The file shows {money} paid, and the ledger none."),
            Meaning::RefundUndone => {
                format!("The file shows {money} given back to a payment that the ledger lacks.")
            }
            _ => format!(
                "The file shows {money} refunded, and the ledger has no such refund or payment."
            ),
        };
        let can_be_credited = line.meaning == Meaning::Paid && !is_undone;
        Missing {
            fact: gateway.filter(|_| can_be_credited).and_then(|it| fact_of(it, line, &detail)),
            finding: of_line(DifferenceKind::MissingInLedger, line, detail),
            has_payment_id: line.has_payment_id,
            notification_id: None,
        }
    };
    lines.iter().filter(|line| line.meaning != Meaning::Release).map(missing).collect()
}

/// What a payment's row and its refunds' rows have in common.
fn name_of(line: &Line) -> Option<&Label> {
    if line.has_payment_id { line.ids.first() } else { line.order.as_ref() }
}

fn fact_of(gateway: Gateway, line: &Line, detail: &str) -> Option<Notification> {
    let payment_id = line.ids.first().or(line.order.as_ref())?.clone();
    let decimals = line.currency.standard_decimals()? as usize;
    Some(Notification {
        alias: line.ids.get(1).cloned(),
        intent_id: line.order.clone(),
        amount: shown(line.amount.into(), decimals).parse().ok(),
        currency: Some(line.currency),
        caution: Some(Caution::FromFile),
        detail: Some(detail.into()),
        ..Notification::new(gateway, false, Claim::Paid, payment_id)
    })
}

/// Gives each payment the notification that tells of it. One that has none is held, unless `author` is `None`.
pub fn hold(
    engine: &Engine,
    missing: &mut [Missing],
    author: Option<&Author>,
) -> Result<(), Problem> {
    for chunk in missing.chunks_mut(HOLDS_PER_COMMIT) {
        link(engine, chunk)?;
        let Some(author) = author else { continue };
        let unheard = chunk.iter().filter(|it| it.notification_id.is_none());
        // Another order is another sale through the same account.
        let is_ours = |fact: &Notification| fact.intent_id.is_none() || fact.intent().is_some();
        let facts: Vec<_> = unheard.filter_map(|it| it.fact.clone()).filter(is_ours).collect();
        if facts.is_empty() {
            continue;
        }
        let receive = Receive { facts, confirmed: None, sandbox: false };
        let submission = Submission::new(vec![Request::unkeyed(receive.into())], author.clone());
        if !engine.submit(submission).wait()?.single().is_success() {
            return Err(Problem::internal());
        }
        link(engine, chunk)?;
    }
    Ok(())
}

fn link(engine: &Engine, missing: &mut [Missing]) -> Result<(), Problem> {
    let facts: Vec<_> = missing.iter().filter_map(|it| it.fact.as_ref()).collect();
    let known = engine.store().read(|db| db.payments_like(&facts))?;
    for missing in missing {
        let Some(fact) = &missing.fact else { continue };
        let is_same_order = |it: &&Notification| {
            let is_gateways_own =
                it.gateway == fact.gateway && it.caution != Some(Caution::FromFile);
            let is_uncredited = it.transaction_id.is_none() && it.amount == fact.amount;
            !missing.has_payment_id
                && is_gateways_own
                && is_uncredited
                && fact.intent().is_some()
                && it.intent() == fact.intent()
        };
        let same = known.iter().find(|it| it.shares_payment_with(fact));
        missing.notification_id = same.or_else(|| known.iter().find(is_same_order)).map(|it| it.id);
    }
    Ok(())
}
