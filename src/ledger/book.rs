use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::{
    table::{Log, Undo},
    *,
};

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub default_currency: Currency,
    /// One operation that takes more units than this out of stock is an anomaly.
    pub stock_drop_alert: i64,
}

/// Loaded wallets, by id and by name. A store may keep them from one batch to the next.
#[derive(Clone, Debug, Default)]
pub struct Wallets {
    pub rows: Table<Account, Wallet>,
    ids: Table<WalletName, Account>,
}

impl Wallets {
    pub fn load(&mut self, wallet: Wallet) {
        self.ids.load(wallet.name(), wallet.id);
        self.rows.load(wallet.id, wallet);
    }

    pub fn named(&self, name: &WalletName) -> Option<&Wallet> {
        self.rows.get(self.ids.get(name)?)
    }

    /// Drops the other wallets. None may have unsaved changes.
    pub fn retain(&mut self, keep: impl Fn(Account) -> bool) {
        // Emptied and refilled, because a table that is only thinned out soon doubles its memory.
        let kept: Vec<_> = self.rows.drain().filter(|wallet| keep(wallet.id)).collect();
        self.ids.drain().for_each(drop);
        kept.into_iter().for_each(|wallet| self.load(wallet));
    }

    pub fn mark_stored(&mut self) {
        self.ids.mark_stored();
        self.rows.mark_stored();
    }
}

/// The state that one batch has loaded, and the changes that its operations have made so far.
#[derive(Clone, Debug)]
pub struct Book {
    pub policy: Policy,
    /// One time for the whole batch.
    pub now: Timestamp,
    /// Every kind of row takes its id from this one counter, so events and movements sort together.
    pub next_id: i64,

    pub currencies: Table<Currency, Denomination>,
    pub wallets: Wallets,
    /// Wallets that may have changed in some way that the journal does not record.
    pub adjusted: HashSet<Account>,
    pub holds: Table<HoldId, Hold>,
    pub credits: Table<TransactionId, Credit>,
    /// Each wallet's credits in spending order. It may name credits that are used up or undone.
    credit_order: BTreeSet<(Account, Timestamp, TransactionId)>,
    /// Earlier movements that this batch may refund.
    pub originals: HashMap<TransactionId, Movement>,
    pub refunds: Table<TransactionId, Refunded>,
    pub products: Table<ProductId, Product>,
    pub carts: Table<(UserId, CartId), OrderId>,
    pub order_lines: Table<OrderId, Vec<OrderLine>>,
    pub jobs: Table<JobId, Job>,
    /// How many jobs were queued when the batch began.
    pub backlog: i64,
    pub inbox: Inbox,

    pub journal: Log<Movement>,
    pub marks: Log<Mark>,
    pub orders: Log<Order>,
    pub events: Log<Event>,
    pub stock_changes: Log<StockChange>,
    pub wallet_changes: Log<WalletChange>,
}

impl Book {
    pub fn new(policy: Policy, wallets: Wallets) -> Self {
        Self {
            policy,
            now: Timestamp::default(),
            next_id: 1,
            currencies: Table::default(),
            wallets,
            adjusted: HashSet::default(),
            holds: Table::default(),
            credits: Table::default(),
            credit_order: BTreeSet::new(),
            originals: HashMap::default(),
            refunds: Table::default(),
            products: Table::default(),
            carts: Table::default(),
            order_lines: Table::default(),
            jobs: Table::default(),
            backlog: 0,
            inbox: Inbox::default(),
            journal: Log::default(),
            marks: Log::default(),
            orders: Log::default(),
            events: Log::default(),
            stock_changes: Log::default(),
            wallet_changes: Log::default(),
        }
    }

    /// Runs `work`, and undoes all that it did unless it returns true.
    pub fn all_or_nothing(&mut self, work: impl FnOnce(&mut Self) -> bool) -> bool {
        self.each_part(|part| part.begin());
        let keep = work(self);
        self.each_part(|part| part.end(keep));
        keep
    }

    fn each_part(&mut self, visit: impl FnMut(&mut dyn Undo)) {
        // Naming every field makes the compiler ask about each new one.
        let Self {
            policy: _,
            now: _,
            next_id: _,
            adjusted: _,
            credit_order: _,
            originals: _,
            backlog: _,
            wallets: Wallets { rows, ids },
            currencies,
            holds,
            credits,
            refunds,
            products,
            carts,
            order_lines,
            jobs,
            inbox,
            journal,
            marks,
            orders,
            events,
            stock_changes,
            wallet_changes,
        } = self;
        let parts: [&mut dyn Undo; _] = [
            rows,
            ids,
            currencies,
            holds,
            credits,
            refunds,
            products,
            carts,
            order_lines,
            jobs,
            inbox,
            journal,
            marks,
            orders,
            events,
            stock_changes,
            wallet_changes,
        ];
        parts.into_iter().for_each(visit);
    }

    pub fn take_id(&mut self) -> i64 {
        self.next_id += 1;
        self.next_id - 1
    }

    pub fn wallet_name(&self, user_id: &UserId, currency: Option<Currency>) -> WalletName {
        (user_id.clone(), currency.unwrap_or(self.policy.default_currency))
    }

    pub fn wallet(&self, user_id: &UserId, currency: Option<Currency>) -> Result<&Wallet, Refusal> {
        let name = self.wallet_name(user_id, currency);
        self.wallets.named(&name).ok_or(Refusal::WalletNotFound(name.0, name.1))
    }

    /// The wallet that a loaded row refers to.
    pub fn account(&self, id: Account) -> &Wallet {
        self.wallets.rows.get(&id).expect("a row's wallet is loaded with it")
    }

    pub fn account_mut(&mut self, id: Account) -> &mut Wallet {
        self.adjusted.insert(id);
        self.wallets.rows.edit(&id)
    }

    pub fn product(&self, id: &ProductId) -> Result<&Product, Refusal> {
        self.products.get(id).ok_or_else(|| Refusal::ProductNotFound(id.clone()))
    }

    pub fn movement(&self, id: TransactionId) -> Result<&Movement, Refusal> {
        let in_this_batch = || self.journal.binary_search_by_key(&id, |movement| movement.id).ok();
        let found = self.originals.get(&id).or_else(|| Some(&self.journal[in_this_batch()?]));
        found.ok_or(Refusal::TransactionNotFound(id))
    }

    /// Refuses an unknown currency, and fixes a standard one's decimals at its first use.
    /// It may change the book, so it is its operation's last guard.
    pub fn adopt_currency(&mut self, code: Currency) -> Result<(), Refusal> {
        if code == self.policy.default_currency || self.currencies.get(&code).is_some() {
            return Ok(());
        }
        let decimals = code.standard_decimals().ok_or_else(|| {
            let reason =
                format!("{code} is not an ISO 4217 currency; declare it with POST /currencies");
            Refusal::invalid("currency", reason)
        })?;
        self.currencies.put(code, Denomination { code, decimals });
        Ok(())
    }

    /// Creates a wallet that does not exist yet. Like [`Book::adopt_currency`], it comes last.
    pub fn open_wallet(&mut self, name: WalletName) -> Result<Account, Refusal> {
        self.adopt_currency(name.1)?;
        let id = Account(self.take_id());
        self.wallets.ids.put(name.clone(), id);
        self.wallets.rows.put(id, Wallet::new(id, name, self.now));
        Ok(id)
    }

    /// Moves the money and journals it. Every guard has passed by now.
    pub fn post(&mut self, posting: Posting) -> TransactionId {
        let Posting { kind, from, to, amount, parent_id, portions, reference, metadata } = posting;
        let id = TransactionId(self.take_id());
        let (from_balance, from_previous) = self.enter(from, id, kind, -amount);
        let (to_balance, to_previous) = self.enter(to, id, kind, amount);
        self.journal.push(Movement {
            id,
            at: self.now,
            kind,
            currency: self.account(from.max(to)).currency,
            amount,
            from_account: from,
            from_balance,
            from_previous,
            to_account: to,
            to_balance,
            to_previous,
            parent_id,
            portions,
            reference,
            metadata,
        });
        id
    }

    /// Applies one side of a movement, and returns the balance after it and the entry before it.
    fn enter(
        &mut self,
        account: Account,
        id: TransactionId,
        kind: Kind,
        change: i64,
    ) -> (Option<i64>, Option<TransactionId>) {
        if !account.is_wallet() {
            return (None, None);
        }
        let wallet = self.wallets.rows.edit(&account);
        if wallet.debt > 0 {
            self.adjusted.insert(account);
        }
        let previous = wallet.last_entry;
        if let Some(kinds) = wallet.enter(id, kind, change) {
            self.marks.push(Mark { wallet_id: account, transaction_id: id, at: self.now, kinds });
        }
        (Some(wallet.balance), previous)
    }

    pub fn load_credit(&mut self, credit: Credit) {
        self.credit_order.insert((credit.wallet_id, credit.expires_at, credit.id));
        self.credits.load(credit.id, credit);
    }

    /// A wallet's promotional credits that are not used up, soonest expiry first.
    pub fn credits_of(&self, wallet: Account) -> impl Iterator<Item = &Credit> {
        let from_first = self.credit_order.range((wallet, Timestamp(i64::MIN), TransactionId(0))..);
        let ids = from_first.take_while(move |(owner, ..)| *owner == wallet);
        ids.filter_map(|(.., id)| self.credits.get(id)).filter(|credit| credit.remaining > 0)
    }

    /// Takes as much of `amount` as promotional credit can pay.
    pub fn draw_credit(&mut self, wallet: Account, amount: i64) -> Portions {
        let mut unpaid = amount;
        let draw = |credit: &Credit| {
            let amount = unpaid.min(credit.remaining);
            unpaid -= amount;
            (amount > 0).then_some(Portion {
                credit: credit.id,
                amount,
                expires_at: credit.expires_at,
            })
        };
        let portions = Portions(self.credits_of(wallet).map_while(draw).collect());
        self.remove_credit(wallet, &portions);
        portions
    }

    pub fn remove_credit(&mut self, wallet: Account, portions: &Portions) {
        for portion in &portions.0 {
            self.credits.edit(&portion.credit).remaining -= portion.amount;
            self.account_mut(wallet).promotional -= portion.amount;
        }
    }

    /// Gives promotional credit, or gives it back with the expiry that it always had.
    pub fn add_credit(&mut self, wallet_id: Account, portions: &Portions) {
        for &Portion { credit: id, amount, expires_at } in &portions.0 {
            let remaining = amount + self.credits.get(&id).map_or(0, |credit| credit.remaining);
            self.credit_order.insert((wallet_id, expires_at, id));
            self.credits.put(id, Credit { id, wallet_id, expires_at, remaining });
            self.account_mut(wallet_id).promotional += amount;
        }
    }

    /// Posts a payment out of a wallet, promotional credit first.
    pub fn spend(&mut self, posting: Posting) -> TransactionId {
        let portions = self.draw_credit(posting.from, posting.amount);
        self.post(Posting { portions, ..posting })
    }
}
