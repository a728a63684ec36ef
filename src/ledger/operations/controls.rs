use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::{Rule, rule::same_version};
use crate::ledger::{
    Account, Book, Currency, Limit, Needs, Receipt, Refusal, UserId, Wallet, WalletChange,
    WalletView,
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
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Limit>)]
    pub max_balance: Option<Option<Limit>>,
}

/// Tells a field sent as `null` from one left out.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(input).map(Some)
}

impl Controls {
    /// Sets the controls and, if any differs, records who changed them.
    pub fn apply(&self, book: &mut Book, wallet_id: Account) {
        let wallet = book.account(wallet_id);
        let frozen = self.frozen.unwrap_or(wallet.frozen);
        let overdraft_limit = self.overdraft_limit.map_or(wallet.overdraft_limit, Limit::get);
        let max_balance =
            self.max_balance.map_or(wallet.max_balance, |limit| limit.map(Limit::get));
        if (frozen, overdraft_limit, max_balance)
            == (wallet.frozen, wallet.overdraft_limit, wallet.max_balance)
        {
            return;
        }

        let wallet = book.account_mut(wallet_id);
        wallet.frozen = frozen;
        wallet.overdraft_limit = overdraft_limit;
        wallet.max_balance = max_balance;
        wallet.debt = wallet.shortfall();
        wallet.version += 1;
        let view = WalletView::from(&*wallet);
        book.emit("wallet", "updated", &view);
        let change = WalletChange {
            id: book.take_id(),
            wallet_id,
            at: book.now,
            key_id: book.author.key_id.clone(),
            actor: book.author.actor.clone(),
            frozen,
            overdraft_limit,
            max_balance,
        };
        book.wallet_changes.push(change);
    }
}

/// What a caller believes of a wallet. If that is not so, the wallet is left as it is.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub enum Precondition {
    #[default]
    None,
    Absent,
    Exists,
    Version(i64),
}

impl Precondition {
    fn check(self, wallet: Option<&Wallet>) -> Result<(), Refusal> {
        match (self, wallet) {
            (Self::None, _) | (Self::Absent, None) | (Self::Exists, Some(_)) => Ok(()),
            (Self::Absent, Some(wallet)) => Err(Refusal::WalletExists { version: wallet.version }),
            (Self::Exists | Self::Version(_), None) => Err(Refusal::NoVersionToMatch),
            (Self::Version(expected), Some(wallet)) => same_version(Some(expected), wallet.version),
        }
    }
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
        needs.wallet(&self.user_id, self.controls.currency);
        needs.currency(self.controls.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let name = book.wallet_name(&self.user_id, self.controls.currency);
        let existing = book.wallets.find(&name);
        self.precondition.check(existing)?;

        if let Some(id) = existing.map(|wallet| wallet.id) {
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
        needs.wallet(&self.user_id, self.controls.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let wallet = book.wallet(&self.user_id, self.controls.currency)?;
        self.precondition.check(Some(wallet))?;

        let id = wallet.id;
        self.controls.apply(book, id);
        Ok(Receipt::Wallet(book.account(id).into()))
    }
}
