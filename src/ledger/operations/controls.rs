use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::{CurrencyField, Precondition, Rule};
use crate::ledger::{
    Account, BasisPoints, Book, Currency, Limit, Needs, PeriodLimit, PeriodLimits, Receipt,
    Refusal, Tier, TierName, UserId, Wallet, WalletChange, WalletView,
};

#[derive(Clone, Debug, Default, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"frozen": false, "max_balance": 20_000_000})))]
pub struct Controls {
    /// Names the wallet, as `?currency=` does.
    pub currency: Option<Currency>,
    /// A frozen wallet neither pays nor receives.
    pub frozen: Option<bool>,
    /// How far below zero the balance may go.
    pub overdraft_limit: Option<Limit>,
    /// `null` removes the maximum.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Limit>)]
    pub max_balance: Option<Option<Limit>>,
    /// A blocked wallet cannot spend, and still receives.
    pub blocked: Option<bool>,
    /// `null` puts it back under the tier `default`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<TierName>)]
    pub tier: Option<Option<TierName>>,
    /// Replaces the wallet's own limits. `[]` or `null` removes them.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<PeriodLimit>>, max_items = 6)]
    pub limits: Option<Option<PeriodLimits>>,
    /// Emits `wallet.low_balance` each time that `available` falls below this. `null` removes it.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Limit>)]
    pub low_balance: Option<Option<Limit>>,
    /// The part of each of its shares that goes to revenue, rounded down.
    pub commission_bps: Option<BasisPoints>,
}

/// Tells a field sent as `null` from one left out.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(input).map(Some)
}

impl Controls {
    pub fn only_blocks_or_freezes(&self) -> bool {
        // Naming every field makes the compiler ask about each new one.
        matches!(
            self,
            Self {
                currency: _,
                frozen: _,
                blocked: _,
                overdraft_limit: None,
                max_balance: None,
                tier: None,
                limits: None,
                low_balance: None,
                commission_bps: None,
            }
        )
    }

    fn needs(&self, user_id: &UserId, needs: &mut Needs) {
        needs.wallet(user_id, self.currency);
        if self.tier.is_some() || self.limits.is_some() {
            needs
                .counted_usage
                .push((user_id.clone(), self.currency.unwrap_or(needs.default_currency)));
        }
    }

    /// The tier that is asked for, if one is. The default tier is stored as none.
    fn named_tier(&self) -> Option<Option<TierName>> {
        self.tier.clone().map(|tier| tier.filter(|name| name != Tier::default_name()))
    }

    fn check_tier(&self, book: &Book, currency: Currency) -> Result<(), Refusal> {
        match self.named_tier().flatten() {
            Some(tier) if book.tiers.get(&(tier.clone(), currency)).is_none() => {
                Err(Refusal::TierNotFound { tier, currency })
            }
            _ => Ok(()),
        }
    }

    pub fn apply(&self, book: &mut Book, wallet_id: Account) {
        let old = book.account(wallet_id).clone();
        let amount_of = |limit: Option<Limit>| limit.map(Limit::get);
        let wallet = Wallet {
            frozen: self.frozen.unwrap_or(old.frozen),
            blocked: self.blocked.unwrap_or(old.blocked),
            overdraft_limit: self.overdraft_limit.map_or(old.overdraft_limit, Limit::get),
            max_balance: self.max_balance.map_or(old.max_balance, amount_of),
            low_balance: self.low_balance.map_or(old.low_balance, amount_of),
            commission_bps: self.commission_bps.map_or(old.commission_bps, BasisPoints::get),
            tier: self.named_tier().unwrap_or(old.tier),
            limits: self.limits.clone().map_or(old.limits, Option::unwrap_or_default),
            ..old
        };
        set_controls(book, wallet);
    }
}

/// Puts a wallet with other controls in its own place and, if any differs, records who changed them.
pub(super) fn set_controls(book: &mut Book, mut wallet: Wallet) {
    let id = wallet.id;
    if wallet == *book.account(id) {
        return;
    }
    wallet.debt = wallet.shortfall();
    wallet.version += 1;
    book.emit("wallet", "updated", &WalletView::from(&wallet));
    let change = WalletChange::new(book.take_id(), book.now, &book.author, &wallet);
    book.wallet_changes.push(change);
    *book.account_mut(id) = wallet;
}

/// Creates a wallet if it is not there, and sets any controls that were sent.
#[derive(Clone, Debug, Serialize)]
pub struct OpenWallet {
    pub user_id: UserId,
    pub controls: Controls,
    pub precondition: Precondition,
}

impl Rule for OpenWallet {
    fn needs(&self, needs: &mut Needs) {
        self.controls.needs(&self.user_id, needs);
        needs.currency(self.controls.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let name = book.wallet_name(&self.user_id, self.controls.currency);
        let existing = book.wallets.find(&name);
        self.precondition.check_wallet(existing)?;
        self.controls.check_tier(book, name.1)?;

        if let Some(wallet) = existing {
            let id = wallet.open()?.id;
            self.controls.apply(book, id);
            return Ok(Receipt::Wallet(book.account(id).into()));
        }
        let id = book.open_wallet(name)?;
        self.controls.apply(book, id);
        Ok(Receipt::NewWallet(book.account(id).into()))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct EditWallet {
    pub user_id: UserId,
    pub controls: Controls,
    pub precondition: Precondition,
}

impl Rule for EditWallet {
    fn needs(&self, needs: &mut Needs) {
        self.controls.needs(&self.user_id, needs);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let wallet = book.wallet(&self.user_id, self.controls.currency)?;
        self.precondition.check_wallet(Some(wallet.open()?))?;
        self.controls.check_tier(book, wallet.currency)?;

        let id = wallet.id;
        self.controls.apply(book, id);
        Ok(Receipt::Wallet(book.account(id).into()))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.controls.currency))
    }
}
