use super::*;

/// What a batch of operations must have loaded. The store follows each id to whatever hangs on it:
/// a transaction brings its wallets, refunds, order lines and products; a wallet brings its
/// promotional credits and its overdue holds.
#[derive(Debug)]
pub struct Needs {
    pub default_currency: Currency,
    pub wallets: Vec<WalletName>,
    /// Wallets known only by their id.
    pub accounts: Vec<Account>,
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
            accounts: Vec::new(),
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

    pub fn currency(&mut self, currency: Option<Currency>) {
        // The default currency is always known, so most batches load none.
        self.currencies.extend(currency.filter(|code| *code != self.default_currency));
    }

    pub fn buyer(&mut self, user_id: &UserId, product_id: &ProductId) {
        self.buyers.push((user_id.clone(), product_id.clone()));
        self.products.push(product_id.clone());
    }
}
