//! One period of one currency, and how totals add up to it.

use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::Serialize;
use utoipa::ToSchema;

use super::Date;
use crate::{
    ledger::{Account, Currency, Kind},
    store::totals::{ALL_WALLETS, DayTotal},
};

/// Callers choose the labels, so there could be one for each top-up.
const MOST_SOURCES: usize = 50;

#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
pub struct Tally {
    pub count: i64,
    /// What came in, less what went out.
    pub amount: i128,
}

impl Tally {
    pub(super) fn add(&mut self, count: i64, amount: i128) {
        self.count += count;
        self.amount += amount;
    }
}

/// An account's balance at both ends of a period, and what moved it.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Activity {
    pub opening: i128,
    pub closing: i128,
    /// Only the types of movement that occurred.
    #[schema(value_type = BTreeMap<String, Tally>)]
    pub types: BTreeMap<Kind, Tally>,
}

impl Activity {
    pub(super) fn change(&self) -> i128 {
        self.types.values().map(|tally| tally.amount).sum()
    }

    fn open_at(&mut self, opening: i128) {
        self.opening = opening;
        self.closing = opening + self.change();
    }
}

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct SystemAccounts {
    pub funding: Activity,
    pub revenue: Activity,
    pub payouts: Activity,
    pub promotions: Activity,
}

impl SystemAccounts {
    pub fn named(&self) -> [(&'static str, &Activity); 4] {
        [
            (Account::FUNDING.name(), &self.funding),
            (Account::REVENUE.name(), &self.revenue),
            (Account::PAYOUTS.name(), &self.payouts),
            (Account::PROMOTIONS.name(), &self.promotions),
        ]
    }
}

/// `cash` and `promotional`, less `overdrawn`, make the closing balance.
#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
pub struct Liabilities {
    /// The cash of the wallets that have some.
    pub cash: i128,
    pub promotional: i128,
    /// The cash that the other wallets owe.
    pub overdrawn: i128,
}

/// What only a report of all wallets has.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Books {
    #[schema(required = false)]
    pub accounts: SystemAccounts,
    /// What each source paid in, less what went back to it. The first 50 by name; `""` stands for no source.
    #[schema(value_type = BTreeMap<String, Tally>, required = false)]
    pub funding_by_source: BTreeMap<CompactString, Tally>,
    /// The sources past the first 50, together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_sources: Option<Tally>,
    /// At the period's close.
    #[schema(required = false)]
    pub liabilities: Liabilities,
}

impl Books {
    fn add_funding(&mut self, source: &CompactString, count: i64, amount: i128) {
        self.funding_by_source.entry(source.clone()).or_default().add(count, amount);
        if self.funding_by_source.len() > MOST_SOURCES
            && let Some((_, last)) = self.funding_by_source.pop_last()
        {
            self.other_sources.get_or_insert_default().add(last.count, last.amount);
        }
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = SummaryRow)]
pub struct Row {
    pub from: Date,
    /// The day after the period's last.
    pub to: Date,
    pub currency: Currency,
    #[serde(flatten)]
    pub wallets: Activity,
    #[serde(flatten)]
    #[schema(value_type = Books)]
    pub books: Option<Books>,
}

/// The movements of all wallets in one period, and then the balances that they lead to.
#[derive(Clone, Default)]
pub(super) struct Sums {
    pub wallets: Activity,
    /// Its liabilities hold only the period's changes, until [`Sums::follow`].
    pub books: Books,
}

impl Sums {
    pub fn add(&mut self, total: &DayTotal) {
        let DayTotal { kind, from_account, to_account, movements, amount, .. } = *total;
        if from_account == to_account {
            // Money between two wallets leaves their sum as it was.
            self.account(to_account).types.entry(kind).or_default().add(movements, 0);
        } else {
            for (account, change) in [(from_account, -amount), (to_account, amount)] {
                self.account(account).types.entry(kind).or_default().add(movements, change);
                if account == Account::FUNDING {
                    self.books.add_funding(&total.source, movements, -change);
                }
            }
        }
        self.books.liabilities.promotional += total.promotional;
        self.books.liabilities.overdrawn += total.overdrawn;
    }

    fn account(&mut self, account: Account) -> &mut Activity {
        match account {
            Account::FUNDING => &mut self.books.accounts.funding,
            Account::REVENUE => &mut self.books.accounts.revenue,
            Account::PAYOUTS => &mut self.books.accounts.payouts,
            Account::PROMOTIONS => &mut self.books.accounts.promotions,
            _ => &mut self.wallets,
        }
    }

    /// Opens each balance where the period before closed it.
    pub fn follow(&mut self, before: &mut Self) {
        let system = [Account::FUNDING, Account::REVENUE, Account::PAYOUTS, Account::PROMOTIONS];
        for account in system.into_iter().chain([ALL_WALLETS]) {
            self.account(account).open_at(before.account(account).closing);
        }
        let owed = &mut self.books.liabilities;
        owed.promotional += before.books.liabilities.promotional;
        owed.overdrawn += before.books.liabilities.overdrawn;
        owed.cash = self.wallets.closing - owed.promotional + owed.overdrawn;
    }

    pub fn is_empty(&self) -> bool {
        let accounts = self.books.accounts.named();
        self.wallets.types.is_empty() && accounts.iter().all(|(_, it)| it.types.is_empty())
    }
}
