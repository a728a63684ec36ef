use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::ledger::{
    Book, Currency, Decimal, Hints, IntentId, Label, NotificationId, Refusal, Source, Timestamp,
    TransactionId, named_enum,
};

named_enum!(Gateway { Midtrans = "midtrans", Xendit = "xendit", Stripe = "stripe" });

impl From<Gateway> for Source {
    fn from(gateway: Gateway) -> Self {
        gateway.as_str().parse().expect("a gateway's name is one short line")
    }
}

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
        /// This much of a dispute came back, though it was not won.
        ChargebackReduced = "chargeback_reduced",
        /// This much was authorised and never captured, and the gateway counts it as a refund.
        Released = "released",
        /// It names an intent, in a message that sekali does not read.
        Unrecognized = "unrecognized",
    }
);

named_enum!(
    /// Why a payment is not taken at its word. An admin can still apply it, and a plain notification
    /// of the same payment is still credited.
    Caution {
        ConnectedAccount = "connected_account",
        /// Only an unsigned id ties it to its order. That is enough while nothing contests the id.
        UnsignedId = "unsigned_id",
        /// The same, and the order's signature may be another transaction's.
        ContestedId = "contested_id",
        Unrecognized = "unrecognized",
        /// A report file shows it, and anyone can write such a file.
        FromFile = "from_file",
        /// It has no id by which a refund could find its payment, so not even an admin can apply it.
        NoPaymentId = "no_payment_id",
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
        PeriodLimitExceeded = "period_limit_exceeded",
        WalletClosed = "wallet_closed",
        /// The wallet cannot take it now, for a reason that has no name of its own here.
        WalletRefused = "wallet_refused",
        PaymentDismissed = "payment_dismissed",
        Unconfirmed = "unconfirmed",
        UnverifiedOrder = "unverified_order",
        ConnectedAccount = "connected_account",
        Unrecognized = "unrecognized",
        /// The gateway denied or cancelled it, so sekali has closed it.
        NotPaid = "not_paid",
        FoundInFile = "found_in_file",
    }
);

impl Reason {
    /// The wallet cannot take the payment now. One with a refusal's code for its name stands for that refusal.
    pub const OF_WALLETS: &[Self] = &[
        Self::WalletFrozen,
        Self::BalanceLimitExceeded,
        Self::PeriodLimitExceeded,
        Self::WalletClosed,
        Self::WalletRefused,
    ];

    pub(super) fn of_wallet(refusal: &Refusal) -> Self {
        let named = Self::OF_WALLETS.iter().find(|it| it.as_str() == refusal.code());
        named.copied().unwrap_or(Self::WalletRefused)
    }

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
    /// A second id of the payment. Its refunds and its report's row may have only that one.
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
    pub caution: Option<Caution>,

    /// Its intent, where that is not its order id letter for letter.
    pub matched_intent: Option<IntentId>,
    /// Only a doubt has these.
    pub hints: Option<Hints>,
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
            caution: None,
            matched_intent: None,
            hints: None,
            status: NotificationStatus::Unapplied,
            reason: None,
            detail: None,
            transaction_id: None,
        }
    }

    /// The same for every notification that states this fact, whatever its type or wording.
    pub fn fact_digest(&self) -> [u8; 32] {
        let alias = self.alias.as_ref().filter(|_| !self.is_reversal());
        let about = (self.gateway, self.sandbox, &self.payment_id, alias, &self.intent_id);
        let says = (self.claim, &self.part_id, self.amount, self.currency, self.happened_at);
        let json = match self.caution {
            None => serde_json::to_vec(&(about, says)),
            Some(caution) => serde_json::to_vec(&(about, says, caution)),
        };
        Sha256::digest(json.expect("a fact is plain data")).into()
    }

    /// Whether it tells what became of a payment after it was made.
    pub(super) fn is_reversal(&self) -> bool {
        !matches!(self.claim, Claim::Paid | Claim::Unrecognized | Claim::Unconfirmed)
    }

    pub fn is_from_file(&self) -> bool {
        self.caution == Some(Caution::FromFile)
    }

    pub fn intent(&self) -> Option<IntentId> {
        self.matched_intent.or_else(|| self.named_intent())
    }

    fn named_intent(&self) -> Option<IntentId> {
        IntentId::in_order_id(self.intent_id.as_ref()?.as_str())
    }

    fn match_to(&mut self, intent: Option<IntentId>) {
        self.matched_intent = intent.filter(|id| self.intent_id != Some((*id).into()));
    }

    /// The ids that link it to other notifications. Foreign order ids and their aliases do not,
    /// as any number of payments may share one.
    pub fn names(&self) -> Vec<Label> {
        let mut names = vec![self.payment_id.clone()];
        if self.named_intent().is_some() {
            names.extend(self.intent_id.clone());
        }
        names.extend(self.intent().map(Label::from));
        if self.intent().is_some() || self.is_reversal() {
            names.extend(self.alias.clone());
        }
        names
    }

    pub(super) fn has_order_of(&self, other: &Self) -> bool {
        let same_intent = self.intent().is_some() && self.intent() == other.intent();
        same_intent || self.intent_id == other.intent_id
    }

    pub(in crate::ledger) fn is_dismissed_by_admin(&self) -> bool {
        self.status == NotificationStatus::Dismissed && self.reason != Some(Reason::NotPaid)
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
    /// Its intent, if the order id has a suffix or an admin chose another.
    pub matched_intent_id: Option<IntentId>,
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
            matched_intent_id: it.matched_intent,
            payment_id: it.payment_id.clone(),
            amount: it.amount.zip(it.currency).and_then(|(amount, code)| amount.units(code)),
            currency: it.currency,
            transaction_id: it.transaction_id,
            received_at: it.received_at,
        }
    }
}

impl Book {
    /// Stores a fact unless it is known. Returns its id, and whether it is new.
    pub(in crate::ledger) fn keep_notification(
        &mut self,
        fact: &Notification,
    ) -> (NotificationId, bool) {
        let digest = fact.fact_digest();
        if let Some(known) = self.inbox.mentioning(&fact.payment_id).find(|it| it.digest == digest)
        {
            return (known.id, false);
        }
        let id = NotificationId(self.take_id());
        let mut kept = Notification { id, digest, received_at: self.now, ..fact.clone() };
        kept.match_to(fact.intent());
        self.inbox.add(kept);
        (id, true)
    }

    /// A payment's own notifications follow it to its intent, so that its refunds find that wallet.
    pub(super) fn mark_applied(&mut self, id: NotificationId, to: Option<TransactionId>) {
        let payment = to.and_then(|top_up| self.inbox.payments.get(&top_up));
        let intent = payment.map(|it| it.intent_id);
        let it = self.inbox.notifications.edit(&id);
        (it.status, it.transaction_id) = (NotificationStatus::Applied, to);
        (it.reason, it.detail) = (None, None);
        if it.claim == Claim::Paid {
            it.match_to(intent);
            let it = it.clone();
            self.inbox.index(&it);
        }
    }

    /// Unlike an admin's dismissal, this keeps no later payment of the order from being credited.
    pub(super) fn mark_not_paid(&mut self, id: NotificationId) {
        let it = self.inbox.notifications.edit(&id);
        (it.status, it.reason) = (NotificationStatus::Dismissed, Some(Reason::NotPaid));
        it.detail = Some("The gateway says that this is not paid, so nothing was credited.".into());
        let view = NotificationView::from(&*it);
        self.emit("notification", "dismissed", &view);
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
