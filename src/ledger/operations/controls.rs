use serde::Deserializer;
use serde_json::json;

use super::*;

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
    pub fn apply(&self, book: &mut Book, wallet_id: Account, actor: &Actor) {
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
        (wallet.frozen, wallet.overdraft_limit, wallet.max_balance) =
            (frozen, overdraft_limit, max_balance);
        wallet.debt = wallet.shortfall();
        wallet.version += 1;
        let mut data = json!(WalletView::from(&*wallet));
        data["key_id"] = json!(actor.key_id);
        book.emit("wallet", "updated", &data);
        let (id, at, key_id) = (book.take_id(), book.now, actor.key_id.to_string());
        book.wallet_changes.push(WalletChange {
            id,
            wallet_id,
            at,
            key_id,
            frozen,
            overdraft_limit,
            max_balance,
        });
    }
}

/// Creates a wallet if it is not there, and sets any controls that were sent.
#[derive(Clone, Debug, Serialize)]
pub struct OpenWallet {
    pub user_id: UserId,
    pub controls: Controls,
}

impl Rule for OpenWallet {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.controls.currency);
        needs.currency(self.controls.currency);
    }

    fn decide(&self, book: &mut Book, actor: &Actor) -> Result<Receipt, Refusal> {
        let name = book.wallet_name(&self.user_id, self.controls.currency);
        let (id, receipt): (_, fn(_) -> _) = match book.wallets.named(&name) {
            Some(wallet) => (wallet.id, Receipt::Wallet),
            None => (book.open_wallet(name)?, Receipt::NewWallet),
        };

        self.controls.apply(book, id, actor);
        Ok(receipt(book.account(id).into()))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct EditWallet {
    pub user_id: UserId,
    pub controls: Controls,
    pub if_version: Option<i64>,
}

impl Rule for EditWallet {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.controls.currency);
    }

    fn decide(&self, book: &mut Book, actor: &Actor) -> Result<Receipt, Refusal> {
        let wallet = book.wallet(&self.user_id, self.controls.currency)?;
        same_version(self.if_version, wallet.version)?;

        let id = wallet.id;
        self.controls.apply(book, id, actor);
        Ok(Receipt::Wallet(book.account(id).into()))
    }
}
