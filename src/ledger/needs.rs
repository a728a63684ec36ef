use compact_str::CompactString;

use super::{
    Author, CartId, Currency, HoldId, JobId, Label, Mandate, NotificationId, Payees, ProductId,
    TierName, TransactionId, UserId, WalletName,
};

/// What a batch of operations must have loaded. The store follows each id to whatever hangs on it:
/// a transaction brings its wallets, shares, refunds, order lines and products; a wallet brings its
/// promotional credits and its overdue holds.
#[derive(Debug)]
pub struct Needs {
    pub default_currency: Currency,
    pub wallets: Vec<WalletName>,
    /// Those of `wallets` that may gain a hold or a credit, and so have their open holds counted.
    pub counted_holds: Vec<WalletName>,
    /// Those of `wallets` that may gain limits, and so need their usage whether or not they have any.
    pub counted_usage: Vec<WalletName>,
    /// Tiers that may change. Each of their wallets may so gain limits.
    pub changed_tiers: Vec<TierName>,
    /// Payees and sellers whose currency is that of a hold or a product.
    pub users: Vec<UserId>,
    /// The support keys behind the batch.
    pub limited_keys: Vec<CompactString>,
    /// Only these are loaded of their wallets, which keeps a step of expiry short.
    pub expiring_holds: Vec<HoldId>,
    pub expiring_credits: Vec<TransactionId>,
    /// A buyer pays from the wallet in the product's currency.
    pub buyers: Vec<(UserId, ProductId)>,
    /// Currencies in which a wallet or a product may be created.
    pub currencies: Vec<Currency>,
    pub products: Vec<ProductId>,
    pub carts: Vec<(UserId, CartId)>,
    pub transactions: Vec<TransactionId>,
    pub holds: Vec<HoldId>,
    pub jobs: Vec<JobId>,
    pub backlog: bool,
    /// Payment and order ids. Each brings the notifications linked to it, with their intents and wallets.
    pub gateway_names: Vec<Label>,
    pub notifications: Vec<NotificationId>,
}

impl Needs {
    pub fn new(default_currency: Currency) -> Self {
        Self {
            default_currency,
            wallets: Vec::new(),
            counted_holds: Vec::new(),
            counted_usage: Vec::new(),
            changed_tiers: Vec::new(),
            users: Vec::new(),
            limited_keys: Vec::new(),
            expiring_holds: Vec::new(),
            expiring_credits: Vec::new(),
            buyers: Vec::new(),
            currencies: Vec::new(),
            products: Vec::new(),
            carts: Vec::new(),
            transactions: Vec::new(),
            holds: Vec::new(),
            jobs: Vec::new(),
            backlog: false,
            gateway_names: Vec::new(),
            notifications: Vec::new(),
        }
    }

    pub fn wallet(&mut self, user_id: &UserId, currency: Option<Currency>) {
        self.wallets.push((user_id.clone(), currency.unwrap_or(self.default_currency)));
    }

    pub fn count_holds(&mut self, user_id: &UserId, currency: Option<Currency>) {
        self.counted_holds.push((user_id.clone(), currency.unwrap_or(self.default_currency)));
    }

    pub fn payees(&mut self, payees: &Payees, currency: Option<Currency>) {
        for payee in &payees.0 {
            self.wallet(&payee.user_id, currency);
        }
    }

    pub fn author(&mut self, author: &Author) {
        if let Mandate::Support(_) = author.mandate {
            self.limited_keys.push(author.key_id.clone());
        }
    }

    pub fn currency(&mut self, currency: Option<Currency>) {
        // The default currency is always known, so most batches load none.
        if let Some(code) = currency
            && code != self.default_currency
        {
            self.currencies.push(code);
        }
    }

    pub fn buyer(&mut self, user_id: &UserId, product_id: &ProductId) {
        self.buyers.push((user_id.clone(), product_id.clone()));
        self.products.push(product_id.clone());
    }
}
