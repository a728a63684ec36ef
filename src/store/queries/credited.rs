//! The top-ups that a report is compared with.

use foldhash::HashMap;

use super::Span;
use crate::{
    ledger::{
        Claim, Currency, Gateway, Intent, IntentId, Label, Notification, Payment, Source,
        Timestamp, TransactionId,
    },
    store::{
        Db, Result,
        sql::{Conditions, Lookup, record},
    },
};

/// Which top-ups a report should have.
pub enum Side {
    Gateway(Gateway),
    /// Those of one source or, without one, all that have a reference and that no gateway paid.
    TopUps(Option<Source>),
}

#[derive(Clone, Debug)]
pub struct Credited {
    pub id: TransactionId,
    pub at: Timestamp,
    /// With the intent's fee.
    pub amount: i64,
    pub currency: Currency,
    /// The gateway's id, or else the reference.
    pub payment_id: Option<Label>,
    pub intent_id: Option<IntentId>,
    /// An admin applied the payment.
    pub is_by_hand: bool,
}

/// What may explain a credit that a report does not plainly agree with.
pub struct Background {
    pub credit: Credited,
    /// When its intent was made. It was not paid before that.
    pub asked_at: Timestamp,
    pub is_voided: bool,
    pub is_disputed: bool,
    pub is_from_file: bool,
}

/// A reversal or a refund. A reinstatement is negative.
pub struct TakenBack {
    pub id: TransactionId,
    pub credit: TransactionId,
    pub at: Timestamp,
    pub amount: i64,
}

/// The few columns of a journal row that a million look-ups need.
struct TopUp {
    id: TransactionId,
    at: Timestamp,
    amount: i64,
    currency: Currency,
    reference: Option<Label>,
}

record!(TopUp, "journal", key: [id], fixed: [at, amount, currency, reference], changing: []);

impl TopUp {
    fn credit(self, payment: Option<&Payment>) -> Credited {
        Credited {
            id: self.id,
            at: self.at,
            amount: self.amount + payment.and_then(|it| it.fee).unwrap_or(0),
            currency: self.currency,
            payment_id: payment.map(|it| it.payment_id.clone()).or(self.reference),
            intent_id: payment.map(|it| it.intent_id),
            is_by_hand: payment.is_some_and(|it| it.applied_amount.is_some()),
        }
    }
}

/// Promotional credit comes from another account, and no bank has seen it.
const IS_CASH_TOP_UP: &str = "kind || '' = 'topup' AND from_account = -1";

/// Of the journal row `j`.
fn of_side<'a>(conditions: Conditions<'a>, side: &'a Side) -> Conditions<'a> {
    let paid = "EXISTS (SELECT 1 FROM gateway_payments p WHERE p.transaction_id = j.id";
    let cash = "j.kind || '' = 'topup' AND j.from_account = -1";
    match side {
        Side::Gateway(gateway) => {
            conditions.and(&format!("{paid} AND p.gateway = ?)"), Some(gateway))
        }
        Side::TopUps(Some(source)) => conditions.and_always(cash).and("j.source = ?", Some(source)),
        Side::TopUps(None) => {
            conditions.and_always(&format!("{cash} AND j.reference <> '' AND NOT {paid})"))
        }
    }
}

impl Db<'_> {
    /// By the gateway's id or, for a bank, by reference. Oldest first.
    pub fn credits_by_id(&mut self, side: &Side, ids: &[&Label]) -> Result<Vec<Credited>> {
        let source = match side {
            Side::Gateway(gateway) => {
                let lookup = Lookup::by(&["payment_id"], ids.iter().copied());
                let payments = self.look_up(lookup.filter("gateway = ?").with(gateway))?;
                return self.credited_by(payments);
            }
            Side::TopUps(source) => source,
        };
        let of_source = format!("{IS_CASH_TOP_UP} AND source = ?");
        let lookup = Lookup::by(&["reference"], ids.iter().copied());
        let mut top_ups: Vec<TopUp> = self.look_up(match source {
            Some(source) => lookup.filter(&of_source).with(source),
            None => lookup.filter(IS_CASH_TOP_UP),
        })?;
        top_ups.sort_by_key(|it| it.id);
        Ok(top_ups.into_iter().map(|it| it.credit(None)).collect())
    }

    pub fn credits_by_intent(
        &mut self,
        gateway: Gateway,
        intents: &[IntentId],
    ) -> Result<Vec<Credited>> {
        let mut payments: Vec<Payment> = self.look_up(Lookup::by(&["intent_id"], intents))?;
        payments.retain(|it| it.gateway == gateway);
        self.credited_by(payments)
    }

    /// The credits to which notifications with these ids were applied, such as refunds.
    pub fn credits_by_notification(
        &mut self,
        gateway: Gateway,
        ids: &[&Label],
    ) -> Result<Vec<(Label, Credited)>> {
        let ids = || ids.iter().copied();
        let mut named = Vec::new();
        for it in self.look_up::<Notification>(Lookup::by(&["payment_id"], ids()))? {
            named.extend(
                it.transaction_id.filter(|_| it.gateway == gateway).map(|id| (it.payment_id, id)),
            );
        }
        let parts = Lookup::by(&["part_id"], ids()).filter("part_id IS NOT NULL");
        for it in self.look_up::<Notification>(parts)? {
            named.extend(it.part_id.zip(it.transaction_id).filter(|_| it.gateway == gateway));
        }
        let payments =
            self.look_up(Lookup::by(&["transaction_id"], named.iter().map(|it| &it.1)))?;
        let credits: HashMap<_, _> =
            self.credited_by(payments)?.into_iter().map(|it| (it.id, it)).collect();
        Ok(named
            .into_iter()
            .filter_map(|(name, id)| Some((name, credits.get(&id)?.clone())))
            .collect())
    }

    fn credited_by(&mut self, payments: Vec<Payment>) -> Result<Vec<Credited>> {
        let payments: HashMap<_, _> =
            payments.into_iter().map(|it| (it.transaction_id, it)).collect();
        let top_ups: Vec<TopUp> = self.look_up(Lookup::by(&["id"], payments.keys()))?;
        let credit = |top_up: TopUp| {
            let payment = payments.get(&top_up.id);
            top_up.credit(payment)
        };
        Ok(top_ups.into_iter().map(credit).collect())
    }

    /// The first credits of a side within a span.
    pub fn credit_ids(
        &mut self,
        side: &Side,
        span: Span,
        rows: usize,
    ) -> Result<Vec<TransactionId>> {
        let (id, table, conditions) = match side {
            // The index by gateway is not in the order of ids, so the planner is kept from it.
            Side::Gateway(gateway) => (
                "transaction_id",
                "gateway_payments",
                Conditions::default().and("gateway || '' = ?", Some(gateway)),
            ),
            Side::TopUps(_) => ("j.id", "journal j", of_side(Conditions::default(), side)),
        };
        let conditions = conditions
            .and(&format!("{id} > ?"), Some(&span.after))
            .and(&format!("{id} < ?"), Some(&span.before))
            .first(rows, id);
        self.all(&format!("SELECT {id} FROM {table} {}", conditions.clause()), &conditions.params)
    }

    /// The next movements that take back one of a side's credits, oldest first.
    pub fn taken_back(&mut self, side: &Side, after: i64, rows: usize) -> Result<Vec<TakenBack>> {
        let kinds: &[_] = match side {
            Side::Gateway(_) => &[("reversal", 1), ("reinstatement", -1)],
            Side::TopUps(_) => &[("refund", 1)],
        };
        let mut steps = Vec::new();
        for (kind, sign) in kinds {
            let conditions = Conditions::default()
                .and_always(&format!(
                    "r.kind <> 'topup' AND r.kind = '{kind}' AND j.id = r.parent_id"
                ))
                .and("r.id > ?", Some(&after));
            let conditions = of_side(conditions, side).first(rows, "r.id");
            let sql = format!(
                "SELECT r.id, j.id, r.at, r.amount FROM journal r CROSS JOIN journal j {}",
                conditions.clause()
            );
            self.each(&sql, &conditions.params, |(id, credit, at, amount): (_, _, _, i64)| {
                steps.push(TakenBack { id, credit, at, amount: sign * amount });
            })?;
        }
        steps.sort_by_key(|it| it.id);
        steps.truncate(rows);
        Ok(steps)
    }

    /// Oldest first.
    pub fn backgrounds(&mut self, ids: &[TransactionId]) -> Result<Vec<Background>> {
        let top_ups: Vec<TopUp> = self.look_up(Lookup::by(&["id"], ids))?;
        let payments: Vec<Payment> = self.look_up(Lookup::by(&["transaction_id"], ids))?;
        let intents: Vec<Intent> =
            self.look_up(Lookup::by(&["id"], payments.iter().map(|it| &it.intent_id)))?;
        let asked_at: HashMap<_, _> = intents.iter().map(|it| (it.id, it.created_at)).collect();
        let mut facts = HashMap::<_, Vec<Notification>>::default();
        for fact in self.look_up::<Notification>(Lookup::by(
            &["payment_id"],
            payments.iter().map(|it| &it.payment_id),
        ))? {
            facts.entry(fact.transaction_id).or_default().push(fact);
        }
        let payments: HashMap<_, _> = payments.iter().map(|it| (it.transaction_id, it)).collect();

        let background = |top_up: TopUp| {
            let payment = payments.get(&top_up.id).copied();
            let facts = facts.get(&Some(top_up.id)).map_or(&[][..], Vec::as_slice);
            let states = |claim| facts.iter().any(|it| it.claim == claim);
            Background {
                asked_at: payment
                    .and_then(|it| asked_at.get(&it.intent_id))
                    .map_or(top_up.at, |at| *at),
                is_voided: states(Claim::Voided),
                is_disputed: states(Claim::Chargeback),
                is_from_file: facts.iter().any(Notification::is_from_file),
                credit: top_up.credit(payment),
            }
        };
        Ok(top_ups.into_iter().map(background).collect())
    }

    /// The notifications that share an id or an order with one of these, oldest first.
    pub fn notifications_like(&mut self, facts: &[&Notification]) -> Result<Vec<Notification>> {
        let mut names: Vec<_> = facts.iter().flat_map(|it| it.names()).collect();
        names.extend(facts.iter().filter_map(|it| it.alias.clone()));
        let mut found = self.mentioning(&names)?;
        found.sort_by_key(|it| it.id);
        Ok(found)
    }
}
