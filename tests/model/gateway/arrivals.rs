//! A payment's disputes, voids, retries and an admin's `apply`, in every order of arrival.

use std::collections::BTreeMap;

use sekali::{
    engine::Engine,
    ledger::{
        Caution, Claim, Gateway, IntentId, Label, Notification, NotificationId, Operation,
        operations::{
            self, CreateIntent, DismissNotification, EditWallet, Precondition, Receive,
            RetryNotification,
        },
    },
    store::{self, Paging, audit::audit},
};
use serde_json::{Value, json};

use self::Step::*;
use crate::harness::Database;

const AMOUNT: i64 = 1_000;
const FEE: i64 = 50;
const DUE: i64 = AMOUNT + FEE;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Pay(i64),
    PayWrongOrder,
    PayConnectedAccount,
    /// A claim about the payment, the id of its refund or dispute, and its amount.
    Tell(Claim, &'static str, i64),
    Freeze(bool),
    Retry,
    Apply(Option<i64>),
    Dismiss,
}

/// One payment, by the rules as `docs/gateways.md` states them.
#[derive(Default)]
struct Expected {
    paid: Option<i64>,
    needs_admin: bool,
    is_closed: bool,
    is_frozen: bool,
    /// What the wallet and revenue got.
    credit: Option<(i64, i64)>,
    told: BTreeMap<(Claim, &'static str), i64>,
}

impl Expected {
    fn take(&mut self, step: Step) {
        match step {
            Pay(amount) => (self.paid, self.needs_admin) = (Some(amount), amount != DUE),
            PayWrongOrder | PayConnectedAccount => {
                (self.paid, self.needs_admin) = (Some(DUE), true)
            }
            Tell(claim, part, amount) => {
                self.told.insert((claim, part), amount);
            }
            Freeze(frozen) => {
                self.is_frozen = frozen;
                return;
            }
            Retry | Apply(_) | Dismiss => {}
        }
        let Some(paid) = self.paid.filter(|_| self.credit.is_none() && !self.is_closed) else {
            return;
        };
        match step {
            Dismiss => self.is_closed = true,
            Apply(amount) => {
                let amount = amount.unwrap_or(AMOUNT.min(paid));
                if amount <= paid && !self.is_frozen {
                    self.credit = Some((amount, FEE.min(paid - amount)));
                }
            }
            _ if !self.needs_admin && !self.is_frozen => self.credit = Some((AMOUNT, FEE)),
            _ => self.is_closed = self.told.contains_key(&(Claim::Voided, "")),
        }
    }

    fn lost(&self) -> i64 {
        let told = |claim, part| self.told.get(&(claim, part)).copied();
        let (mut refunds, mut total, mut disputes) = (0, 0, 0);
        for (&(claim, part), &amount) in &self.told {
            match claim {
                Claim::Voided => return i64::MAX,
                Claim::Refund if told(Claim::RefundFailed, part).is_none() => refunds += amount,
                Claim::RefundTotal => total = amount.max(total),
                Claim::Chargeback if told(Claim::ChargebackWon, part).is_none() => {
                    disputes += amount - told(Claim::ChargebackReduced, part).unwrap_or(0);
                }
                _ => {}
            }
        }
        let refunded = total.max(refunds);
        let released = told(Claim::Released, "").filter(|it| *it <= refunded).unwrap_or(0);
        refunded - released + disputes
    }

    /// The wallet's balance, and all that has been taken back.
    fn outcome(&self) -> (i64, i64) {
        let (amount, fee) = self.credit.unwrap_or_default();
        ((amount - self.lost()).max(0), self.lost().min(amount + fee))
    }
}

/// One order of arrival, with a wallet and an intent of its own.
struct Life {
    intent: IntentId,
    steps: Vec<Step>,
    expected: Expected,
    /// The notification of its payment, once that has come.
    notification: Option<NotificationId>,
}

impl Life {
    fn order_id(&self) -> Label {
        let prefix = if self.steps.contains(&PayWrongOrder) { "wrong-" } else { "" };
        format!("{prefix}{}", self.intent).parse().unwrap()
    }

    fn tell(&self, claim: Claim, amount: i64, change: impl Fn(&mut Notification)) -> Operation {
        let payment_id = format!("payment-{}", self.intent).parse().unwrap();
        let mut fact = Notification::new(Gateway::Stripe, false, claim, payment_id);
        (fact.amount, fact.currency) = (amount.to_string().parse().ok(), "IDR".parse().ok());
        fact.intent_id = (claim == Claim::Paid).then(|| self.order_id());
        change(&mut fact);
        Receive { facts: vec![fact], confirmed: None, sandbox: false }.into()
    }

    fn operation(&self, step: Step) -> Operation {
        let id = self.notification.unwrap_or(NotificationId(0));
        match step {
            Pay(amount) => self.tell(Claim::Paid, amount, |_| {}),
            PayWrongOrder => self.tell(Claim::Paid, DUE, |_| {}),
            PayConnectedAccount => {
                self.tell(Claim::Paid, DUE, |it| it.caution = Some(Caution::ConnectedAccount))
            }
            Tell(claim, part, amount) => {
                self.tell(claim, amount, |it| it.part_id = part.parse().ok())
            }
            Freeze(frozen) => EditWallet {
                user_id: self.intent.to_string().parse().unwrap(),
                controls: read(json!({"frozen": frozen})),
                precondition: Precondition::default(),
            }
            .into(),
            Retry => RetryNotification { id, sandbox: false }.into(),
            Apply(amount) => {
                let body =
                    json!({"notification_id": id, "intent_id": self.intent, "amount": amount});
                read::<operations::Apply>(body).into()
            }
            Dismiss => DismissNotification(id).into(),
        }
    }
}

fn read<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_str(&value.to_string()).unwrap()
}

fn every_order(steps: &[Step]) -> Vec<Vec<Step>> {
    let Some((last, others)) = steps.split_last() else { return vec![Vec::new()] };
    let mut orders = Vec::new();
    for order in every_order(others) {
        for place in 0..=order.len() {
            orders.push([&order[..place], &[*last], &order[place..]].concat());
        }
    }
    orders
}

/// Checks each order against the model after every step, and returns the balances at which they end.
/// The steps of `ending` follow the others in the order given.
fn endings(steps: &[Step], ending: &[Step]) -> Vec<i64> {
    let database = Database::fresh();
    let options = store::Options { create: true, ..Default::default() };
    let engine = Engine::start(store::open(&database.location, options).unwrap(), 5).unwrap();
    let life = |(number, order): (usize, Vec<Step>)| Life {
        intent: IntentId((number as u128).to_be_bytes()),
        steps: [&order, ending].concat(),
        expected: Expected::default(),
        notification: None,
    };
    let mut lives: Vec<_> = every_order(steps).into_iter().enumerate().map(life).collect();
    let intents = lives.iter().map(|life| CreateIntent {
        id: life.intent,
        ..read(json!({"user_id": life.intent, "amount": AMOUNT, "fee": FEE}))
    });
    engine.submit_own("test", intents).wait().unwrap();

    for turn in 0..steps.len() + ending.len() {
        let operations = lives.iter().map(|life| life.operation(life.steps[turn]));
        engine.submit_own("test", operations).wait().unwrap();
        for life in &mut lives {
            life.expected.take(life.steps[turn]);
            let real = outcome(&engine, life);
            assert_eq!(real, life.expected.outcome(), "after {:?}", &life.steps[..=turn]);
        }
    }
    assert_eq!(audit(engine.store(), None).unwrap().faults, [""; 0]);
    engine.stop();

    let mut balances: Vec<_> = lives.iter().map(|life| life.expected.outcome().0).collect();
    balances.sort();
    balances.dedup();
    balances
}

fn outcome(engine: &Engine, life: &mut Life) -> (i64, i64) {
    let outcome = engine.store().read(|db| {
        if life.notification.is_none() && life.expected.paid.is_some() {
            let paging = Paging { limit: 1, cursor: None };
            let payment = db
                .notifications(Default::default(), None, Some(life.order_id()), paging)?
                .data
                .remove(0);
            life.notification = Some(payment.notification_id);
        }
        let intent = db.intent(life.intent)?.unwrap();
        let wallet = db.wallet(&(intent.user_id, intent.currency))?.unwrap();
        Ok((wallet.balance, intent.reversed))
    });
    outcome.unwrap()
}

#[test]
fn a_dispute_that_is_lost_or_won_after_a_refund() {
    let before = [Pay(DUE), Tell(Claim::RefundTotal, "", 300), Tell(Claim::Chargeback, "dp", DUE)];
    let (lost, won) =
        (Tell(Claim::ChargebackReduced, "dp", 300), Tell(Claim::ChargebackWon, "dp", DUE));
    assert_eq!(endings(&[&before[..], &[lost]].concat(), &[]), [0]);
    assert_eq!(endings(&[&before[..], &[lost, won]].concat(), &[]), [700]);
}

#[test]
fn a_partial_capture_with_a_refund_that_stands_and_one_that_fails() {
    let steps = [
        Pay(DUE),
        Tell(Claim::Released, "", 250),
        Tell(Claim::Refund, "release", 250),
        Tell(Claim::Refund, "re_1", 100),
        Tell(Claim::Refund, "re_2", 400),
        Tell(Claim::RefundFailed, "re_2", 400),
    ];
    assert_eq!(endings(&steps, &[]), [900]);
}

#[test]
fn a_void_leaves_nothing_whatever_is_retried_or_applied() {
    let steps = [Tell(Claim::Voided, "", DUE), Freeze(true), Freeze(false), Retry, Apply(None)];
    assert_eq!(endings(&[&steps[..], &[Pay(DUE)]].concat(), &[Freeze(false), Retry]), [0]);
}

#[test]
fn a_payment_for_a_frozen_wallet_is_credited_once_with_its_dispute() {
    let steps = [Pay(DUE), Freeze(true), Retry, Apply(None), Tell(Claim::Chargeback, "dp", 400)];
    assert_eq!(endings(&steps, &[Freeze(false), Retry, Pay(DUE)]), [600]);
}

#[test]
fn an_applied_payment_is_reversed_by_its_refunds_and_disputes() {
    for (payment, balance) in
        [(Pay(DUE + 110), 700), (Pay(900), 600), (PayWrongOrder, 700), (PayConnectedAccount, 700)]
    {
        let refund = Tell(Claim::Refund, "re", 100);
        let steps = [payment, Apply(None), Retry, refund, Tell(Claim::Chargeback, "dp", 200)];
        assert_eq!(endings(&steps, &[Apply(None), payment]), [balance], "{payment:?}");
    }
}

#[test]
fn the_first_admin_to_decide_has_the_only_say() {
    let steps = [Pay(900), Apply(Some(901)), Apply(Some(500)), Apply(Some(880)), Dismiss];
    assert_eq!(endings(&steps, &[Retry, Pay(900)]), [0, 500, 880]);
}
