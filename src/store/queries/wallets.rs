use foldhash::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Page, Paging};
use crate::{
    ledger::{
        Account, Book, Credit, Currency, Denomination, Hold, HoldId, HoldStatus, Label, Metadata,
        Policy, TimeRange, Timestamp, TransactionId, UserId, Wallet, WalletChange, WalletName,
        WalletView, Wallets, expire_due,
    },
    store::{
        Db, Result,
        sql::{Conditions, Lookup, Record, Value, params},
    },
};

#[derive(Debug, Default)]
pub struct WalletFilter {
    pub user_id: Option<UserId>,
    /// The start of a user id. Matches are listed by user id instead of by age.
    pub prefix: Option<UserId>,
    /// Any part of a user id, in any letter case. These are listed by user id too.
    pub part: Option<UserId>,
    pub currency: Option<Currency>,
    /// Of the wallets' opening.
    pub range: TimeRange,
}

impl WalletFilter {
    pub(super) fn added_to<'a>(&'a self, others: Conditions<'a>) -> Conditions<'a> {
        others
            .during("created_at", &self.range)
            .and("user_id = ?", self.user_id.as_ref())
            .and("currency = ?", self.currency.as_ref())
            .and("user_id >= ?", self.prefix.as_ref())
            .and("user_id < ? || '\u{10FFFF}'", self.prefix.as_ref())
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct HoldView {
    pub hold_id: HoldId,
    pub status: HoldStatus,
    pub user_id: UserId,
    pub currency: Currency,
    pub amount: i64,
    /// The capture, if there was one.
    pub transaction_id: Option<TransactionId>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct CreditView {
    /// The top-up that gave the credit.
    pub transaction_id: TransactionId,
    pub remaining: i64,
    pub expires_at: Timestamp,
}

impl Db<'_> {
    pub(in crate::store) fn default_currency(&mut self) -> Result<Option<Currency>> {
        self.one("SELECT default_currency FROM installation", &[])
    }

    pub(in crate::store) fn install(&mut self, currency: &Denomination) -> Result<()> {
        self.insert([currency])?;
        let sql = "INSERT INTO installation (id, default_currency, created_at) VALUES (1, ?1, ?2)";
        self.sql.execute(sql, params![currency.code, self.now])?;
        self.sql.execute("INSERT INTO ledger_clock VALUES (1, 0, 0, 0)", &[])?;
        Ok(())
    }

    pub fn currencies(&mut self) -> Result<Vec<Denomination>> {
        self.select("ORDER BY code", &[])
    }

    fn current_wallets(&mut self, clause: &str, params: &[Value]) -> Result<Vec<Wallet>> {
        let mut wallets = self.select(clause, params)?;
        self.sql.refresh(&mut wallets)?;
        Ok(wallets)
    }

    /// A wallet as its last operation left it. To show it, see [`Db::wallet_views`].
    pub fn wallet(&mut self, (user_id, currency): &WalletName) -> Result<Option<Wallet>> {
        let clause = "WHERE user_id = ?1 AND currency = ?2";
        Ok(self.by_index(|db| db.current_wallets(clause, params![*user_id, *currency]))?.pop())
    }

    pub fn wallets_of(&mut self, user_id: &UserId) -> Result<Vec<Wallet>> {
        self.current_wallets("WHERE user_id = ?1", params![*user_id])
    }

    fn wallets_named(&mut self, names: &[WalletName]) -> Result<Vec<Wallet>> {
        let mut wallets = self.look_up(Lookup::by_pair(&["user_id", "currency"], names))?;
        self.sql.refresh(&mut wallets)?;
        wallets.sort_by_key(Wallet::name);
        Ok(wallets)
    }

    pub fn wallets(&mut self, filter: &WalletFilter, paging: Paging) -> Result<Page<WalletView>> {
        let wallets = match &filter.part {
            Some(part) => {
                let names = self.names_containing(part.as_str(), filter, paging)?;
                self.wallets_named(&names)?
            }
            None if filter.prefix.is_some() => {
                let after =
                    "(user_id, currency) > (SELECT user_id, currency FROM wallets WHERE id = ?)";
                let conditions = Conditions::default().and(after, paging.cursor.as_ref());
                let conditions =
                    filter.added_to(conditions).first(paging.rows(), "user_id, currency");
                self.current_wallets(conditions.clause(), &conditions.params)?
            }
            None => {
                let span = self.enclose(paging.span(), filter.range)?;
                let conditions = Conditions::default().within(&span);
                let conditions = filter.added_to(conditions).first(paging.rows(), "id DESC");
                self.current_wallets(conditions.clause(), &conditions.params)?
            }
        };
        let page = Page::cut(wallets, paging, |it| it.id.0);
        Ok(Page { data: self.wallet_views(page.data)?, next_cursor: page.next_cursor })
    }

    /// Shows wallets as the next operation would find them, with all that is overdue expired.
    pub fn wallet_views(&mut self, wallets: Vec<Wallet>) -> Result<Vec<WalletView>> {
        let encumbered: Vec<_> =
            wallets.iter().filter(|it| it.held > 0 || it.promotional > 0).collect();
        let Some(first) = encumbered.first() else {
            return Ok(wallets.iter().map(WalletView::from).collect());
        };
        let policy = Policy { default_currency: first.currency, stock_drop_alert: i64::MAX };
        let time = self.ledger_time()?;

        // A few wallets at a time, since each may have a thousand credits and as many holds.
        let mut expired = HashMap::default();
        for wallets in encumbered.chunks(20) {
            let mut book = Book::new(policy, Wallets::default());
            time.set_in(&mut book);
            for wallet in wallets {
                book.wallets.load((*wallet).clone());
            }
            for credit in self.credits_of(wallets)? {
                book.credits.load(credit);
            }
            for hold in self.overdue_holds(wallets, time.now, usize::MAX)? {
                book.holds.load(hold.id, hold);
            }
            expire_due(&mut book);
            expired.extend(book.wallets.rows.changed_rows().map(|it| (it.id, it.clone())));
        }
        Ok(wallets.iter().map(|it| expired.get(&it.id).unwrap_or(it).into()).collect())
    }

    pub fn wallet_changes(
        &mut self,
        wallet: Account,
        range: TimeRange,
        paging: Paging,
    ) -> Result<Page<WalletChange>> {
        let conditions = Conditions::default()
            .during("at", &range)
            .and("wallet_id = ?", Some(&wallet))
            .and("id < ?", paging.cursor.as_ref())
            .first(paging.rows(), "id DESC");
        Ok(Page::cut(
            self.select(conditions.clause(), &conditions.params)?,
            paging,
            |it: &WalletChange| it.id,
        ))
    }

    /// A wallet's promotional credits, in the order in which they will be spent.
    pub fn credits(&mut self, wallet: Account) -> Result<Vec<CreditView>> {
        let now = self.ledger_time()?.calendar_now();
        let clause = "WHERE wallet_id = ?1 AND expires_at > ?2 ORDER BY expires_at, id";
        let view = |it: Credit| CreditView {
            transaction_id: it.id,
            remaining: it.remaining,
            expires_at: it.expires_at,
        };
        Ok(self.select(clause, params![wallet, now])?.into_iter().map(view).collect())
    }

    pub fn hold(&mut self, id: HoldId) -> Result<Option<HoldView>> {
        Ok(self.hold_views(Conditions::default().and("h.id = ?", Some(&id)))?.pop())
    }

    pub fn open_holds(&mut self, wallet: Account, paging: Paging) -> Result<Page<HoldView>> {
        let now = self.ledger_time()?.now;
        let conditions = Conditions::default()
            .and("h.status = 'held' AND h.wallet_id = ?", Some(&wallet))
            .and("h.expires_at > ?", Some(&now))
            .and("h.id < ?", paging.cursor.as_ref())
            .first(paging.rows(), "h.id DESC");
        Ok(Page::cut(self.hold_views(conditions)?, paging, |hold| hold.hold_id.0))
    }

    fn hold_views(&mut self, conditions: Conditions) -> Result<Vec<HoldView>> {
        let now = self.ledger_time()?.now;
        let (columns, clause) = (Hold::columns("h"), conditions.clause());
        let sql = format!(
            "SELECT {columns}, w.user_id, w.currency FROM holds h JOIN wallets w ON w.id = h.wallet_id {clause}"
        );
        let view = |(hold, user_id, currency): (Hold, _, _)| HoldView {
            hold_id: hold.id,
            status: if hold.is_due(now) { HoldStatus::Expired } else { hold.status },
            user_id,
            currency,
            amount: hold.amount,
            transaction_id: hold.transaction_id,
            reference: hold.reference,
            metadata: hold.metadata,
            created_at: hold.created_at,
            expires_at: hold.expires_at,
        };
        Ok(self.all(&sql, &conditions.params)?.into_iter().map(view).collect())
    }
}
