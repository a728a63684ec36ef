//! What the file has and the ledger lacks. A payment waits among the notifications, for an admin.

use foldhash::HashMap;

use super::{
    findings::Findings,
    layouts::Meaning,
    line::{Line, Refunded},
    remainder::{LaterRows, Remainder},
};
use crate::{
    engine::{Engine, Problem, Request, Submission},
    ledger::{
        Author, Caution, Claim, Currency, Decimal, Gateway, Label, Notification, NotificationId,
        NotificationStatus, operations::Receive, shown,
    },
    store::{DifferenceKind, Finding},
};

/// Small enough that a live server's own writes wait only briefly behind each.
const HOLDS_PER_COMMIT: usize = 200;

pub struct Missing {
    pub finding: Finding,
    /// The line as a notification, if it is a gateway's payment.
    fact: Option<Notification>,
    /// What the file says has gone back of it. It is taken back as the payment is applied.
    refunds: Vec<HeldRefund>,
    /// Something is left of it, and the file says how much.
    can_be_credited: bool,
    has_payment_id: bool,
    pub notification_id: Option<NotificationId>,
}

struct HeldRefund {
    fact: Notification,
    /// The rows that it stands for.
    lines: Vec<u64>,
    id: Option<NotificationId>,
}

pub fn missing_of(lines: &[Line], gateway: Option<Gateway>, findings: &Findings) -> Vec<Missing> {
    let later_rows = LaterRows::among(lines);
    let missing = |line: &Line| {
        let remainder = later_rows.remainder_of(line);
        // As with a payment that the ledger has, what was never captured does not count.
        let paid = if remainder.paid > 0 { remainder.paid } else { line.amount };
        let detail = detail_of(line, paid, remainder.refunded, findings);
        let can_be_credited =
            matches!(remainder.refunded, Refunded::Total(it) if it < remainder.paid);
        let gateway = gateway.filter(|_| line.meaning == Meaning::Paid);
        let fact = gateway.and_then(|it| fact_of(it, line, remainder.paid, &detail));
        Missing {
            refunds: fact.as_ref().map_or(Vec::new(), |paid| refunds_of(paid, line, &remainder)),
            fact,
            can_be_credited,
            finding: Finding {
                file_amount: Some(paid),
                ..findings.of_line(DifferenceKind::MissingInLedger, line, detail)
            },
            has_payment_id: line.has_payment_id,
            notification_id: None,
        }
    };
    lines.iter().filter(|line| line.meaning != Meaning::Release).map(missing).collect()
}

fn detail_of(line: &Line, paid: i64, refunded: Refunded, findings: &Findings) -> String {
    let money = findings.money(paid, line.currency);
    match (line.meaning, refunded) {
        (Meaning::Paid, _) if line.has_taken_top_up => format!(
            "The file shows {money} paid. Each top-up with this reference has matched a row of another file."
        ),
        (Meaning::Paid, Refunded::Total(0)) => {
            format!("The file shows {money} paid, and the ledger none.")
        }
        (Meaning::Paid, Refunded::Total(total)) => {
            let refunded = findings.money(total, line.currency);
            format!("The file shows {money} paid and {refunded} refunded, and the ledger neither.")
        }
        (Meaning::Paid, Refunded::Part) => format!(
            "The file shows {money} paid and money gone back, but not each refund's amount and id. Have the gateway resend its notifications."
        ),
        (Meaning::RefundUndone, _) => {
            format!("The file shows {money} given back to a payment that the ledger lacks.")
        }
        _ => format!(
            "The file shows {money} refunded, and the ledger has no such refund or payment."
        ),
    }
}

fn in_major_units(amount: i64, currency: Currency) -> Option<Decimal> {
    shown(amount.into(), currency.standard_decimals()? as usize).parse().ok()
}

fn fact_of(gateway: Gateway, line: &Line, paid: i64, detail: &str) -> Option<Notification> {
    let payment_id = line.ids.first().or(line.order.as_ref())?.clone();
    Some(Notification {
        alias: line.ids.get(1).cloned(),
        intent_id: line.order.clone(),
        amount: Some(in_major_units(paid, line.currency)?),
        currency: Some(line.currency),
        caution: Some(Caution::FromFile),
        detail: Some(detail.into()),
        ..Notification::new(gateway, false, Claim::Paid, payment_id)
    })
}

fn refunds_of(paid: &Notification, line: &Line, remainder: &Remainder) -> Vec<HeldRefund> {
    let refund = |claim, part_id: Option<&Label>, amount: Option<i64>| {
        let fact = Notification {
            claim,
            alias: None,
            part_id: part_id.cloned(),
            amount: amount.and_then(|it| in_major_units(it, line.currency)),
            detail: Some(
                "A report file shows this refund. It is taken back when its payment is applied."
                    .into(),
            ),
            ..paid.clone()
        };
        let rows =
            remainder.rows.iter().filter(|row| part_id.is_none_or(|id| row.ids.contains(id)));
        HeldRefund { fact, lines: rows.map(|row| row.number).collect(), id: None }
    };
    match remainder.refunded {
        Refunded::Total(0) => Vec::new(),
        Refunded::Part => vec![refund(Claim::RefundTotal, None, None)],
        Refunded::Total(total) if remainder.parts.is_empty() => {
            vec![refund(Claim::RefundTotal, None, Some(total))]
        }
        Refunded::Total(_) => {
            let parts = remainder.parts.iter();
            parts.map(|(id, amount)| refund(Claim::Refund, Some(id), Some(*amount))).collect()
        }
    }
}

/// Gives each payment and its refunds the notification that tells of them. One that has none is held, unless `author` is `None`.
pub fn hold(
    engine: &Engine,
    missing: &mut [Missing],
    author: Option<&Author>,
) -> Result<(), Problem> {
    for chunk in missing.chunks_mut(HOLDS_PER_COMMIT) {
        let facts = link(engine, chunk)?;
        let Some(author) = author.filter(|_| !facts.is_empty()) else { continue };
        let receive = Receive { facts, confirmed: None, sandbox: false };
        let submission = Submission::new(vec![Request::unkeyed(receive.into())], author.clone());
        if !engine.submit(submission).wait()?.single().is_success() {
            return Err(Problem::internal());
        }
        link(engine, chunk)?;
    }
    link_refund_rows(missing);
    Ok(())
}

fn link_refund_rows(missing: &mut [Missing]) {
    let mut held = HashMap::default();
    for refund in missing.iter().flat_map(|it| &it.refunds) {
        held.extend(refund.lines.iter().filter_map(|line| Some((*line, refund.id?))));
    }
    for row in missing {
        if let Some(id) = row.finding.line.and_then(|line| held.get(&line)) {
            row.notification_id = Some(*id);
        }
    }
}

/// Returns the facts to hold: the payments that no notification tells of, and the refunds of all that are held.
fn link(engine: &Engine, missing: &mut [Missing]) -> Result<Vec<Notification>, Problem> {
    let facts: Vec<_> = missing.iter().filter_map(|it| it.fact.as_ref()).collect();
    let known = engine.store().read(|db| db.notifications_like(&facts))?;
    let ids: HashMap<_, _> = known.iter().map(|it| (it.digest, it.id)).collect();
    let known: Vec<_> = known.into_iter().filter(|it| it.claim == Claim::Paid).collect();
    let mut to_hold = Vec::new();
    for missing in missing {
        let Some(fact) = &missing.fact else { continue };
        let is_same_order = |it: &&Notification| {
            let is_gateways_own = it.gateway == fact.gateway && !it.is_from_file();
            let is_uncredited = it.transaction_id.is_none() && it.amount == fact.amount;
            !missing.has_payment_id
                && is_gateways_own
                && is_uncredited
                && fact.intent().is_some()
                && it.intent() == fact.intent()
        };
        // An earlier file's row must not be applied in place of one that has been corrected since.
        let is_outdated = |it: &Notification| {
            let is_held = it.is_from_file() && it.status == NotificationStatus::Unapplied;
            is_held && (it.amount, it.currency) != (fact.amount, fact.currency)
        };
        let mut same = known.iter().filter(|it| it.shares_payment_with(fact) && !is_outdated(it));
        let same = same.clone().find(|it| it.amount == fact.amount).or_else(|| same.next());
        // Another order is another sale through the same account.
        let is_ours = fact.intent_id.is_none() || fact.intent().is_some();
        let held = match same.or_else(|| known.iter().find(is_same_order)) {
            // Its credit stands for another row, so it must not settle this one.
            Some(credited) if credited.transaction_id.is_some() => continue,
            Some(held) => {
                missing.notification_id = Some(held.id);
                held
            }
            None if is_ours && missing.can_be_credited => {
                to_hold.push(fact.clone());
                fact
            }
            None => continue,
        };
        for refund in &mut missing.refunds {
            let fact = Notification { payment_id: held.payment_id.clone(), ..refund.fact.clone() };
            refund.id = ids.get(&fact.fact_digest()).copied();
            to_hold.push(fact);
        }
    }
    Ok(to_hold)
}
