//! Fills a book with what a batch needs, in two steps: [`lock`], then [`fill`].
//!
//! Only support keys, products, wallets and the settings are locked, always in that order. Every other
//! row that can change belongs to one of those, and is read after its owner is locked. The exception
//! is a gateway's notification, which can come before anything says whose it is.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::{
    Db, Error, Result,
    sql::{Lookup, record},
};
use crate::{
    ledger::{
        Account, Book, Credit, Currency, Denomination, Hold, HoldId, IntentId, Job, JobId,
        JobStatus, Kind, Movement, Needs, Notification, OpenHolds, Order, OrderId, OrderLine,
        Payment, Period, Portions, Product, ProductId, Refunded, Tier, TransactionId, UserId,
        WalletName,
    },
    limits::HOLDS_PER_WALLET,
};

/// A batch ends this many overdue holds, and two more for each wallet in it that has holds.
/// Past that it waits for the expiry worker, so that other batches do not wait for it.
const OVERDUE_HOLDS_PER_BATCH: usize = 2 * HOLDS_PER_WALLET;

/// What [`lock`] has learnt, and [`fill`] goes on from.
pub struct Locked {
    /// The wallets that operations act on. It may repeat some.
    acted_on: Vec<Account>,
    /// Only rows that were there before the locks, as only their wallets are locked.
    holds: Vec<HoldId>,
    expiring_credits: Vec<TransactionId>,
    jobs: Vec<JobId>,
    orders: Vec<OrderId>,
    intents: HashSet<IntentId>,
}

/// Follows each id to the products and wallets behind it, and locks those.
pub fn lock(db: &mut Db, needs: &Needs, book: &mut Book) -> Result<Locked> {
    db.lock_keys(&needs.limited_keys)?;
    let mut originals: Vec<Movement> = db.look_up(Lookup::by(&["id"], &needs.transactions))?;
    let shares: Vec<_> = originals.iter().flat_map(Movement::share_ids).collect();
    originals.extend(db.look_up(Lookup::by(&["id"], &shares))?);
    let holds: Vec<Hold> = db.look_up(Lookup::by(&["id"], &needs.holds))?;
    let jobs: Vec<Job> = db.look_up(Lookup::by(&["id"], &needs.jobs))?;
    let paid_orders = originals.iter().filter(|movement| movement.kind == Kind::Order);
    let orders: Vec<_> = paid_orders.map(|movement| OrderId(movement.id.0)).collect();

    lock_products(db, needs, &jobs, &orders, book)?;

    let (_, intents) = db.cases(needs)?;
    let mut accounts = Vec::new();
    accounts.extend(originals.iter().flat_map(|it| [it.from_account, it.to_account]));
    accounts.extend(holds.iter().map(|hold| hold.wallet_id));
    accounts.extend(intents.iter().map(|intent| intent.wallet_id));
    let mut reached = names_of(db, accounts)?;
    reached.extend(traders_wallets(needs, &jobs, &reached, book));
    let expiring_holds: Vec<Hold> = db.look_up(Lookup::by(&["id"], &needs.expiring_holds))?;
    let expiring_credits: Vec<Credit> = db.look_up(Lookup::by(&["id"], &needs.expiring_credits))?;
    let mut expiring: Vec<_> = expiring_holds.iter().map(|hold| hold.wallet_id).collect();
    expiring.extend(expiring_credits.iter().map(|credit| credit.wallet_id));
    let expiring = names_of(db, expiring)?;
    let acted_on: Vec<_> = needs.wallets.iter().chain(&reached).collect();
    let acted_on = lock_wallets(db, &acted_on, &expiring, book)?;
    if !needs.changed_tiers.is_empty() {
        db.lock_settings()?;
    }

    for movement in originals {
        book.originals.load(movement.id, movement);
    }
    book.originals.looked_for(&needs.transactions);
    // An expiring hold gives its portions back to their credits, so those are loaded with it.
    let reserved = expiring_holds.iter().flat_map(|hold| &hold.portions.0).map(|it| it.credit);
    Ok(Locked {
        acted_on,
        holds: holds.iter().chain(&expiring_holds).map(|hold| hold.id).collect(),
        expiring_credits: expiring_credits.iter().map(|it| it.id).chain(reserved).collect(),
        jobs: jobs.iter().map(|job| job.id).collect(),
        orders,
        intents: intents.iter().map(|intent| intent.id).collect(),
    })
}

fn lock_products(
    db: &mut Db,
    needs: &Needs,
    jobs: &[Job],
    orders: &[OrderId],
    book: &mut Book,
) -> Result<()> {
    let lines: Vec<OrderLine> = db.look_up(Lookup::by(&["order_id"], orders))?;
    let mut ids: Vec<&ProductId> = needs.products.iter().collect();
    ids.extend(jobs.iter().map(|job| &job.product_id));
    ids.extend(lines.iter().map(|line| &line.product_id));
    for product in db.look_up::<Product>(Lookup::by(&["id"], ids).locked())? {
        book.products.load(product.id.clone(), product);
    }
    book.products.looked_for(&needs.products);
    Ok(())
}

/// Buyers, sellers and payees use the wallet in the currency of a product or a hold.
fn traders_wallets(
    needs: &Needs,
    jobs: &[Job],
    reached: &[WalletName],
    book: &Book,
) -> Vec<WalletName> {
    if needs.buyers.is_empty() && needs.users.is_empty() && jobs.is_empty() {
        return Vec::new();
    }
    // This same batch may be about to create that product or hold, in any currency that it names.
    let mut currencies = BTreeSet::from([needs.default_currency]);
    currencies.extend(&needs.currencies);
    currencies.extend(needs.wallets.iter().chain(reached).map(|(_, currency)| *currency));
    currencies.extend(book.products.values().map(|product| product.currency));
    let in_any_currency =
        |user: &UserId| currencies.iter().map(|it| (user.clone(), *it)).collect::<Vec<_>>();

    let mut names: Vec<_> = needs.users.iter().flat_map(in_any_currency).collect();
    for product in book.products.values() {
        names.extend(product.seller_id.clone().map(|seller| (seller, product.currency)));
    }
    let direct = needs.buyers.iter().map(|(user, product)| (user, product));
    let queued = jobs.iter().map(|job| (&job.user_id, &job.product_id));
    for (user, product) in direct.chain(queued) {
        match book.products.get(product) {
            Some(product) => names.push((user.clone(), product.currency)),
            None => names.extend(in_any_currency(user)),
        }
    }
    names
}

/// Wallets are locked by name, since a name is all that a new one has.
fn names_of(db: &mut Db, accounts: Vec<Account>) -> Result<Vec<WalletName>> {
    let wallets = accounts.iter().filter(|account| account.is_wallet());
    let found: Vec<Named> = db.look_up(Lookup::by(&["id"], wallets))?;
    Ok(found.into_iter().map(|wallet| (wallet.user_id, wallet.currency)).collect())
}

struct Named {
    user_id: UserId,
    currency: Currency,
}

record!(Named, "wallets", key: [user_id, currency], fixed: [], changing: []);

/// Returns those of `acted_on` that exist.
fn lock_wallets(
    db: &mut Db,
    acted_on: &[&WalletName],
    expiring: &[WalletName],
    book: &mut Book,
) -> Result<Vec<Account>> {
    book.wallets.rows.reserve(acted_on.len());
    book.wallets.ids.reserve(acted_on.len());
    let mut missing: Vec<_> = acted_on.iter().copied().chain(expiring).collect();
    db.sql.load_cached(&mut book.wallets, &missing);
    missing.retain(|name| book.wallets.ids.get(name).is_none());

    let rows = Lookup::by_pair(&["user_id", "currency"], missing.iter().copied());
    for wallet in db.look_up(rows.locked())? {
        book.wallets.load(wallet);
    }
    book.wallets.ids.looked_for(missing);
    Ok(acted_on.iter().filter_map(|name| book.wallets.ids.get(name)).copied().collect())
}

/// Reads the rest. The book's time and settings must be set by now.
pub fn fill(db: &mut Db, needs: &Needs, locked: Locked, book: &mut Book) -> Result<()> {
    fill_encumbrances(db, &locked.acted_on, book)?;
    fill_limits(db, needs, &locked.acted_on, book)?;
    for credit in db.look_up(Lookup::by(&["id"], &locked.expiring_credits))? {
        book.credits.load(credit);
    }
    for hold in db.look_up::<Hold>(Lookup::by(&["id"], &locked.holds))? {
        book.holds.load(hold.id, hold);
    }
    book.holds.looked_for(&needs.holds);
    count_open_holds(db, needs, book)?;

    for currency in db.look_up::<Denomination>(Lookup::by(&["code"], &needs.currencies))? {
        book.currencies.load(currency.code, currency);
    }
    book.currencies.looked_for(&needs.currencies);
    let originals = book.originals.values().map(|movement| &movement.id);
    for total in db.look_up::<Refunded>(Lookup::by(&["transaction_id"], originals))? {
        book.refunds.load(total.transaction_id, total);
    }

    fill_shop(db, needs, &locked, book)?;
    fill_inbox(db, needs, &locked.intents, book)
}

fn fill_encumbrances(db: &mut Db, wallets: &[Account], book: &mut Book) -> Result<()> {
    let all = wallets.iter().map(|id| book.account(*id));
    let wallets: Vec<_> = all.filter(|wallet| wallet.held > 0 || wallet.promotional > 0).collect();
    let with_holds = wallets.iter().filter(|wallet| wallet.held > 0).count();
    let credits = db.credits_of(&wallets)?;
    let overdue = db.overdue_holds(&wallets, book.now, OVERDUE_HOLDS_PER_BATCH + 2 * with_holds)?;
    for credit in credits {
        book.credits.load(credit);
    }
    for hold in overdue {
        book.holds.load(hold.id, hold);
    }
    Ok(())
}

/// Counts what the periods have seen of each wallet that needs it and does not know.
fn fill_limits(db: &mut Db, needs: &Needs, wallets: &[Account], book: &mut Book) -> Result<()> {
    db.allow_for_clock(book)?;
    let named = needs.counted_usage.iter().filter_map(|name| book.wallets.ids.get(name));
    let may_gain_limits: HashSet<Account> = named.copied().collect();
    for id in wallets {
        let wallet = book.account(*id);
        let tier = wallet.tier.as_ref().unwrap_or(Tier::default_name());
        let is_needed = book.has_limits(wallet)
            || may_gain_limits.contains(id)
            || needs.changed_tiers.contains(tier);
        if is_needed && !wallet.knows_usage(&book.periods) {
            let usage = db.count_usage(wallet, book.now, &book.periods)?;
            book.wallets.rows.edit(id).usage = Some(Box::new(usage));
        }
    }

    let today = book.periods.of(Period::Day).start;
    for key_id in needs.limited_keys.iter().collect::<BTreeSet<_>>() {
        book.moved_today.load(key_id.clone(), db.moved_by_key(key_id, today)?);
    }
    Ok(())
}

/// The part of an open hold that its wallet's limits count.
struct Reservation {
    wallet_id: Account,
    portions: Portions,
}

record!(Reservation, "holds", key: [wallet_id], fixed: [portions], changing: []);

fn count_open_holds(db: &mut Db, needs: &Needs, book: &mut Book) -> Result<()> {
    let wallets: Vec<_> =
        needs.counted_holds.iter().filter_map(|it| book.wallets.loaded(it)).collect();
    let with_holds = wallets.iter().filter(|wallet| wallet.held > 0).map(|wallet| &wallet.id);
    let mut counts = HashMap::<Account, OpenHolds>::default();
    let open = Lookup::by(&["wallet_id"], with_holds).filter("status = 'held'");
    db.look_up_each(open, |hold: Reservation| {
        counts.entry(hold.wallet_id).or_default().add(&hold.portions);
        Ok(())
    })?;
    for (wallet, count) in counts {
        book.open_holds.load(wallet, count);
    }
    book.open_holds.looked_for(wallets.iter().map(|wallet| &wallet.id));
    Ok(())
}

fn fill_shop(db: &mut Db, needs: &Needs, locked: &Locked, book: &mut Book) -> Result<()> {
    for (order, lines) in db.lines_of(&locked.orders)? {
        book.order_lines.load(order, lines);
    }

    let carts = Lookup::by_pair(&["user_id", "cart_id"], &needs.carts);
    for Order { id, user_id, cart_id } in db.look_up(carts.filter("cart_id IS NOT NULL"))? {
        if let Some(cart_id) = cart_id {
            book.carts.load((user_id, cart_id), id);
        }
    }
    book.carts.looked_for(&needs.carts);

    for job in db.look_up::<Job>(Lookup::by(&["id"], &locked.jobs))? {
        book.jobs.load(job.id, job);
    }
    book.jobs.looked_for(&needs.jobs);
    if needs.backlog {
        book.backlog.load((), db.count_jobs(JobStatus::Queued)?);
    }
    Ok(())
}

fn fill_inbox(
    db: &mut Db,
    needs: &Needs,
    locked: &HashSet<IntentId>,
    book: &mut Book,
) -> Result<()> {
    // A notification that an admin acts on may have no wallet yet, so it is locked itself, last.
    db.look_up::<Notification>(Lookup::by(&["id"], &needs.notifications).locked())?;
    let (notifications, intents) = db.cases(needs)?;
    if !intents.iter().all(|intent| locked.contains(&intent.id)) {
        return Err(Error::Conflict("a payment has just been linked to a wallet".into()));
    }

    let mut top_ups: Vec<_> = notifications.iter().filter_map(|it| it.transaction_id).collect();
    top_ups.extend(book.originals.values().filter(|it| it.kind == Kind::Topup).map(|it| it.id));
    for payment in db.look_up::<Payment>(Lookup::by(&["transaction_id"], &top_ups))? {
        book.inbox.payments.load(payment.transaction_id, payment);
    }
    for intent in intents {
        book.inbox.intents.load(intent.id, intent);
    }
    for notification in notifications {
        book.inbox.load(notification);
    }
    book.inbox.notifications.looked_for(&needs.notifications);
    Ok(())
}
