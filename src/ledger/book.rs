use std::{collections::BTreeMap, mem};

use compact_str::CompactString;

use super::{
    Account, Author, CartId, Credits, Currency, Denomination, Event, Hold, HoldId, Inbox, Job,
    JobId, Log, Movement, OpenHolds, Order, OrderId, OrderLine, Periods, Product, ProductId,
    Refunded, Refusal, StockChange, Table, Tier, TierName, Timestamp, TransactionId,
    TransactionLink, Usage, UserId, Wallet, WalletChange, WalletName, Wallets, check_new_id,
    table::Part,
};

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub default_currency: Currency,
    /// One operation that takes more units than this out of stock is an anomaly.
    pub stock_drop_alert: i64,
}

/// The state that one batch has loaded, and the changes that its operations have made so far.
#[derive(Clone, Debug)]
pub struct Book {
    pub policy: Policy,
    /// The ledger's time, the same for the whole batch. It stamps records, and it times holds.
    pub now: Timestamp,
    /// What the dates that callers send are compared with. It is `now`, unless the clock is in doubt.
    pub calendar_now: Timestamp,
    /// The day, week and month that `now` is in, and `calendar_now` too.
    pub periods: Periods,
    /// Every kind of row takes its id from this one counter, so events and movements sort together.
    pub next_id: i64,
    /// Of the operation that is being decided.
    pub author: Author,
    /// The wallets with a `low_balance` that it has touched, and what each had available before.
    pub watched: Vec<(Account, i64)>,

    pub currencies: Table<Currency, Denomination>,
    /// All of them.
    pub tiers: Table<(TierName, Currency), Tier>,
    /// What each support key has topped up and refunded today.
    pub moved_today: Table<CompactString, BTreeMap<Currency, i64>>,
    pub wallets: Wallets,
    pub holds: Table<HoldId, Hold>,
    /// Of the wallets that may gain a hold or a credit.
    pub open_holds: Table<Account, OpenHolds>,
    pub credits: Credits,
    /// Earlier movements that this batch may refund, and their shares.
    pub originals: Table<TransactionId, Movement>,
    pub refunds: Table<TransactionId, Refunded>,
    pub products: Table<ProductId, Product>,
    pub carts: Table<(UserId, CartId), OrderId>,
    pub order_lines: Table<OrderId, Vec<OrderLine>>,
    pub jobs: Table<JobId, Job>,
    /// How many jobs are queued, as its one row.
    pub backlog: Table<(), i64>,
    pub inbox: Inbox,

    pub journal: Log<Movement>,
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
            calendar_now: Timestamp::default(),
            periods: Periods::default(),
            next_id: 1,
            author: Author::system("sekali"),
            watched: Vec::new(),
            currencies: Table::default(),
            tiers: Table::default(),
            moved_today: Table::default(),
            wallets,
            holds: Table::default(),
            open_holds: Table::default(),
            credits: Credits::default(),
            originals: Table::default(),
            refunds: Table::default(),
            products: Table::default(),
            carts: Table::default(),
            order_lines: Table::default(),
            jobs: Table::default(),
            backlog: Table::default(),
            inbox: Inbox::default(),
            journal: Log::default(),
            orders: Log::default(),
            events: Log::default(),
            stock_changes: Log::default(),
            wallet_changes: Log::default(),
        }
    }

    /// Naming every field makes the compiler ask about each new one.
    #[deny(unused_variables)]
    fn each_part(&mut self, mut visit: impl FnMut(&mut dyn Part)) {
        let Self {
            policy: _,
            now: _,
            calendar_now: _,
            next_id: _,
            author: _,
            periods: _,
            watched: _,
            originals: _,
            currencies,
            tiers,
            moved_today,
            wallets,
            holds,
            open_holds,
            credits,
            refunds,
            products,
            carts,
            order_lines,
            jobs,
            backlog,
            inbox,
            journal,
            orders,
            events,
            stock_changes,
            wallet_changes,
        } = self;
        visit(currencies);
        visit(tiers);
        visit(moved_today);
        wallets.each_part(&mut visit);
        visit(holds);
        visit(open_holds);
        visit(credits);
        visit(refunds);
        visit(products);
        visit(carts);
        visit(order_lines);
        visit(jobs);
        visit(backlog);
        inbox.each_part(&mut visit);
        visit(journal);
        visit(orders);
        visit(events);
        visit(stock_changes);
        visit(wallet_changes);
    }

    /// Runs `work`, and undoes all that it did unless it returns true.
    pub fn all_or_nothing(&mut self, work: impl FnOnce(&mut Self) -> bool) -> bool {
        self.each_part(|part| part.set_savepoint());
        let keep = work(self);
        if keep {
            self.each_part(|part| part.release_savepoint());
        } else {
            self.each_part(|part| part.return_to_savepoint());
        }
        keep
    }

    /// Runs a rule. Panics if it changes anything and then refuses, as that change would be committed.
    pub fn decide<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let before = self.revision();
        let decision = rule(self);
        if let Err(refusal) = &decision {
            assert_eq!(self.revision(), before, "a rule changed the book, then refused: {refusal}");
        }
        self.warn_of_low_balances();
        decision
    }

    fn revision(&mut self) -> u64 {
        let mut sum = 0;
        self.each_part(|part| sum += part.revision());
        sum
    }

    /// Runs `work` in another's name.
    pub fn on_behalf_of<T>(&mut self, author: Author, work: impl FnOnce(&mut Self) -> T) -> T {
        let caller = mem::replace(&mut self.author, author);
        let result = work(self);
        self.author = caller;
        result
    }

    pub fn take_id(&mut self) -> i64 {
        let id = self.next_id;
        self.next_id += 1;
        id
    }

    pub fn wallet_name(&self, user_id: &UserId, currency: Option<Currency>) -> WalletName {
        (user_id.clone(), currency.unwrap_or(self.policy.default_currency))
    }

    pub fn wallet(&self, user_id: &UserId, currency: Option<Currency>) -> Result<&Wallet, Refusal> {
        let name = self.wallet_name(user_id, currency);
        match self.wallets.find(&name) {
            Some(wallet) => Ok(wallet),
            None => Err(Refusal::wallet_not_found(name)),
        }
    }

    /// The wallet that a loaded row refers to.
    pub fn account(&self, id: Account) -> &Wallet {
        self.wallets.rows.get(&id).expect("a row's wallet is loaded with it")
    }

    pub fn account_mut(&mut self, id: Account) -> &mut Wallet {
        let wallet = self.wallets.rows.edit(&id);
        if wallet.low_balance.is_some() && !self.watched.iter().any(|(other, _)| *other == id) {
            self.watched.push((id, wallet.available()));
        }
        wallet
    }

    pub fn product(&self, id: &ProductId) -> Result<&Product, Refusal> {
        self.products.find(id).ok_or_else(|| Refusal::ProductNotFound { product_id: id.clone() })
    }

    pub fn movement(&self, link: &TransactionLink) -> Result<&Movement, Refusal> {
        let found = link.id().and_then(|id| self.find_movement(id));
        found.ok_or_else(|| Refusal::TransactionNotFound { transaction_id: link.clone() })
    }

    fn find_movement(&self, id: TransactionId) -> Option<&Movement> {
        match self.journal.binary_search_by_key(&id, |movement| movement.id) {
            Ok(position) => Some(&self.journal[position]),
            Err(_) => self.originals.find(&id),
        }
    }

    pub fn shares_of(&self, whole: &Movement) -> Vec<&Movement> {
        let share = |id| self.find_movement(id).expect("a movement's shares are loaded with it");
        whole.share_ids().map(share).collect()
    }

    pub fn refunded(&self, id: TransactionId) -> i64 {
        self.refunds.get(&id).map_or(0, |so_far| so_far.refunded)
    }

    /// Refuses an unknown currency, and fixes a standard one's decimals at its first use.
    /// It may change the book, so it is its operation's last guard.
    pub fn adopt_currency(&mut self, code: Currency) -> Result<(), Refusal> {
        if code == self.policy.default_currency || self.currencies.find(&code).is_some() {
            return Ok(());
        }
        let Some(decimals) = code.standard_decimals() else {
            let reason =
                format!("{code} is not an ISO 4217 currency; declare it with POST /currencies");
            return Err(Refusal::invalid("currency", reason));
        };
        self.currencies.put(code, Denomination { code, decimals });
        Ok(())
    }

    /// Creates a wallet that does not exist yet. Like [`Book::adopt_currency`], it comes last.
    pub fn open_wallet(&mut self, name: WalletName) -> Result<Account, Refusal> {
        let (user_id, currency) = &name;
        check_new_id(user_id.as_str()).map_err(|reason| Refusal::invalid("user_id", reason))?;
        self.adopt_currency(*currency)?;

        let id = Account(self.take_id());
        self.wallets.add(self.new_wallet(id, name));
        self.open_holds.looked_for([&id]);
        Ok(id)
    }

    /// The same, for a wallet that must take `amount` at once under the default tier.
    pub fn open_wallet_for(&mut self, name: WalletName, amount: i64) -> Result<Account, Refusal> {
        self.can_receive(&self.new_wallet(Account(0), name.clone()), amount)?;
        self.open_wallet(name)
    }

    fn new_wallet(&self, id: Account, name: WalletName) -> Wallet {
        // This same batch may yet give it limits.
        let usage = Some(Box::new(Usage::nothing(self.now, &self.periods)));
        Wallet { usage, ..Wallet::new(id, name, self.now) }
    }
}
