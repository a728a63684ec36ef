use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::ledger::{
    Book, Currency, Decimal, IntentId, Label, NotificationId, Timestamp, TransactionId, named_enum,
};

named_enum!(Gateway { Midtrans = "midtrans", Xendit = "xendit", Stripe = "stripe" });

named_enum!(
    /// What a notification says of its payment.
    Claim {
        Paid = "paid",
        /// Cancelled or denied, whether or not it had been paid.
        Voided = "voided",
        /// One refund, of this amount.
        Refund = "refund",
        /// All refunds so far come to this amount.
        RefundTotal = "refund_total",
        RefundFailed = "refund_failed",
        Chargeback = "chargeback",
        ChargebackWon = "chargeback_won",
        /// Something happened, and the gateway could not be asked what.
        Unconfirmed = "unconfirmed",
    }
);

named_enum!(NotificationStatus { Unapplied = "unapplied", Applied = "applied", Dismissed = "dismissed" });

named_enum!(
    /// Why a notification could not be applied.
    Reason {
        NoIntent = "no_intent",
        UnknownIntent = "unknown_intent",
        IntentMismatch = "intent_mismatch",
        IntentAlreadyPaid = "intent_already_paid",
        AmountMismatch = "amount_mismatch",
        CurrencyMismatch = "currency_mismatch",
        ModeMismatch = "mode_mismatch",
        WalletFrozen = "wallet_frozen",
        BalanceLimitExceeded = "balance_limit_exceeded",
        PaymentNotCredited = "payment_not_credited",
        PaymentDismissed = "payment_dismissed",
        Unconfirmed = "unconfirmed",
    }
);

impl Reason {
    /// Gateways reorder, so these usually end with the payment's next notification.
    fn is_routine(self) -> bool {
        matches!(self, Self::NoIntent | Self::PaymentNotCredited)
    }
}

/// One fact that a gateway has stated, however often, and what became of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Notification {
    pub id: NotificationId,
    pub digest: [u8; 32],
    pub received_at: Timestamp,

    pub gateway: Gateway,
    pub sandbox: bool,
    pub claim: Claim,
    pub payment_id: Label,
    /// A second id by which the gateway's refunds may name the payment.
    pub alias: Option<Label>,
    /// The order id as the gateway has it, which may be no intent's.
    pub intent_id: Option<Label>,
    /// The refund's or the dispute's own id.
    pub part_id: Option<Label>,
    pub amount: Option<Decimal>,
    pub currency: Option<Currency>,
    /// Only where the order of two facts changes their meaning.
    pub happened_at: Option<Timestamp>,
    /// When a refund that has failed was made.
    pub began_at: Option<Timestamp>,

    pub status: NotificationStatus,
    pub reason: Option<Reason>,
    pub detail: Option<String>,
    /// The top-up that it has been applied to.
    pub transaction_id: Option<TransactionId>,
}

impl Notification {
    /// It gets its id, digest and time when it is received.
    pub fn new(gateway: Gateway, sandbox: bool, claim: Claim, payment_id: Label) -> Self {
        Self {
            id: NotificationId(0),
            digest: [0; 32],
            received_at: Timestamp::default(),
            gateway,
            sandbox,
            claim,
            payment_id,
            alias: None,
            intent_id: None,
            part_id: None,
            amount: None,
            currency: None,
            happened_at: None,
            began_at: None,
            status: NotificationStatus::Unapplied,
            reason: None,
            detail: None,
            transaction_id: None,
        }
    }

    /// The same for every notification that states this fact, whatever its type or wording.
    pub fn fact_digest(&self) -> [u8; 32] {
        let about = (self.gateway, self.sandbox, &self.payment_id, &self.alias, &self.intent_id);
        let says = (self.claim, &self.part_id, self.amount, self.currency, self.happened_at);
        Sha256::digest(serde_json::to_vec(&(about, says)).expect("a fact is plain data")).into()
    }

    pub fn intent(&self) -> Option<IntentId> {
        self.intent_id.as_ref()?.as_str().parse().ok()
    }

    /// The ids that link it to other notifications. Foreign order ids and their aliases do not,
    /// as any number of payments may share one.
    pub fn names(&self) -> impl Iterator<Item = &Label> {
        let ours = self.intent().map(|_| self.intent_id.iter().chain(&self.alias));
        std::iter::once(&self.payment_id).chain(ours.into_iter().flatten())
    }

    /// A shared alias is not enough: one payment request can be paid several times.
    pub fn shares_payment_with(&self, other: &Self) -> bool {
        let calls = |a: &Self, b: &Self| a.alias.as_ref() == Some(&b.payment_id);
        self.gateway == other.gateway
            && (self.payment_id == other.payment_id || calls(self, other) || calls(other, self))
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct NotificationView {
    pub notification_id: NotificationId,
    pub gateway: Gateway,
    #[serde(rename = "type")]
    pub claim: Claim,
    pub status: NotificationStatus,
    pub reason: Option<Reason>,
    pub detail: Option<String>,
    /// The order id as the gateway has it.
    pub intent_id: Option<Label>,
    pub payment_id: Label,
    /// In the currency's smallest unit; `null` unless the gateway stated a whole number of those.
    pub amount: Option<i64>,
    pub currency: Option<Currency>,
    /// The top-up that it has been applied to.
    pub transaction_id: Option<TransactionId>,
    pub received_at: Timestamp,
}

impl From<&Notification> for NotificationView {
    fn from(it: &Notification) -> Self {
        Self {
            notification_id: it.id,
            gateway: it.gateway,
            claim: it.claim,
            status: it.status,
            reason: it.reason,
            detail: it.detail.clone(),
            intent_id: it.intent_id.clone(),
            payment_id: it.payment_id.clone(),
            amount: it.amount.zip(it.currency).and_then(|(amount, code)| amount.units(code)),
            currency: it.currency,
            transaction_id: it.transaction_id,
            received_at: it.received_at,
        }
    }
}

impl Book {
    pub(in crate::ledger) fn mark_applied(
        &mut self,
        id: NotificationId,
        to: Option<TransactionId>,
    ) {
        let it = self.inbox.notifications.edit(&id);
        (it.status, it.transaction_id) = (NotificationStatus::Applied, to);
        (it.reason, it.detail) = (None, None);
    }

    /// Lists a notification for an admin, and tells of it once for each reason.
    pub(in crate::ledger) fn mark_unapplied(
        &mut self,
        id: NotificationId,
        (reason, detail): (Reason, String),
    ) {
        let state = (NotificationStatus::Unapplied, Some(reason));
        if self.inbox.notifications.get(&id).is_some_and(|it| (it.status, it.reason) == state) {
            return;
        }
        let it = self.inbox.notifications.edit(&id);
        ((it.status, it.reason), it.detail) = (state, Some(detail));
        let view = NotificationView::from(&*it);
        self.emit("notification", "unapplied", &view);
        if !reason.is_routine() {
            self.flag("gateway_mismatch", &view);
        }
    }
}
