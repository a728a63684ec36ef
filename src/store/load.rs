//! Fills a book with what a batch needs, in two steps.
//!
//! Only products and wallets are locked, always in that order. Every other row that can change
//! belongs to one of those, and is read after its owner is locked. The exception is a
//! gateway's notification, which can come before anything says whose it is.

use super::{Db, Error, Result, sql::Lookup};
use crate::ledger::*;

/// The rows that a batch depends on, known once its products and wallets are locked.
pub struct Locked {
    /// Wallets with holds or promotional credit.
    encumbered: Vec<Account>,
    holds: Vec<HoldId>,
    jobs: Vec<JobId>,
    orders: Vec<OrderId>,
    intents: Vec<IntentId>,
}

/// Follows each id to the products and wallets behind it, and locks those.
/// Wallets that the book holds already are taken as current.
pub fn lock(db: &mut Db, needs: &Needs, book: &mut Book) -> Result<Locked> {
    let originals: Vec<Movement> = db.look_up(Lookup::by(&["id"], &needs.transactions))?;
    let holds: Vec<Hold> = db.look_up(Lookup::by(&["id"], &needs.holds))?;
    let jobs: Vec<Job> = db.look_up(Lookup::by(&["id"], &needs.jobs))?;
    let orders: Vec<_> =
        originals.iter().filter(|it| it.kind == Kind::Order).map(|it| OrderId(it.id.0)).collect();
    let lines: Vec<OrderLine> = db.look_up(Lookup::by(&["order_id"], &orders))?;

    let products = needs.products.iter();
    let products = products
        .chain(jobs.iter().map(|job| &job.product_id))
        .chain(lines.iter().map(|line| &line.product_id));
    for product in db.look_up::<Product>(Lookup::by(&["id"], products).locked())? {
        book.products.load(product.id.clone(), product);
    }

    let mut wallets = Vec::new();
    let buyers = needs.buyers.iter().map(|(user, product)| (user, product));
    for (user, product) in buyers.chain(jobs.iter().map(|job| (&job.user_id, &job.product_id))) {
        match book.products.get(product) {
            Some(product) => wallets.push((user.clone(), product.currency)),
            // This same batch may be about to create the product, in any currency that it names.
            None => wallets.extend(
                needs
                    .currencies
                    .iter()
                    .chain([&needs.default_currency])
                    .map(|it| (user.clone(), *it)),
            ),
        }
    }
    let (_, intents) = db.cases(needs)?;
    let sides = originals.iter().flat_map(|movement| [movement.from_account, movement.to_account]);
    let accounts = sides
        .chain(intents.iter().map(|intent| intent.wallet_id))
        .chain(holds.iter().map(|hold| hold.wallet_id))
        .chain(needs.accounts.iter().copied());
    wallets.extend(names_of(db, book, accounts.filter(|account| account.is_wallet()))?);
    let (mut missing, mut encumbered) = (Vec::new(), Vec::new());
    let mut note = |wallet: &Wallet| {
        encumbered.extend((wallet.held > 0 || wallet.promotional > 0).then_some(wallet.id))
    };
    for name in needs.wallets.iter().chain(&wallets) {
        book.wallets.named(name).map_or_else(|| missing.push(name), &mut note);
    }
    for wallet in db.look_up(Lookup::by_pair(&["user_id", "currency"], missing).locked())? {
        note(&wallet);
        book.wallets.load(wallet);
    }

    book.originals.extend(originals.into_iter().map(|movement| (movement.id, movement)));
    let (holds, jobs) =
        (holds.iter().map(|hold| hold.id).collect(), jobs.iter().map(|job| job.id).collect());
    let intents = intents.iter().map(|intent| intent.id).collect();
    Ok(Locked { encumbered, holds, jobs, orders, intents })
}

fn names_of(
    db: &mut Db,
    book: &Book,
    accounts: impl Iterator<Item = Account>,
) -> Result<Vec<WalletName>> {
    let (loaded, missing): (Vec<_>, Vec<_>) =
        accounts.partition(|id| book.wallets.rows.get(id).is_some());
    let found: Vec<Wallet> = db.look_up(Lookup::by(&["id"], &missing))?;
    Ok(loaded.into_iter().map(|id| book.account(id)).chain(&found).map(Wallet::name).collect())
}

/// Reads the rest. The book's time must be set by now.
pub fn fill(db: &mut Db, needs: &Needs, locked: Locked, book: &mut Book) -> Result<()> {
    let encumbered: Vec<_> = locked.encumbered.iter().map(|id| book.account(*id)).collect();
    let (credits, overdue) = db.encumbrances(&encumbered, book.now)?;
    credits.into_iter().for_each(|credit| book.load_credit(credit));
    for hold in db.look_up::<Hold>(Lookup::by(&["id"], &locked.holds))?.into_iter().chain(overdue) {
        book.holds.load(hold.id, hold);
    }

    for currency in db.look_up::<Denomination>(Lookup::by(&["code"], &needs.currencies))? {
        book.currencies.load(currency.code, currency);
    }
    for total in db.look_up::<Refunded>(Lookup::by(&["transaction_id"], book.originals.keys()))? {
        book.refunds.load(total.transaction_id, total);
    }
    for (order, lines) in db.lines_of(&locked.orders)? {
        book.order_lines.load(order, lines);
    }
    let carts =
        Lookup::by_pair(&["user_id", "cart_id"], &needs.carts).filter("cart_id IS NOT NULL");
    for Order { id, user_id, cart_id } in db.look_up(carts)? {
        cart_id.into_iter().for_each(|cart_id| book.carts.load((user_id.clone(), cart_id), id));
    }
    for job in db.look_up::<Job>(Lookup::by(&["id"], &locked.jobs))? {
        book.jobs.load(job.id, job);
    }
    if needs.backlog {
        book.backlog = db.count_jobs(JobStatus::Queued)?;
    }
    fill_inbox(db, needs, &locked.intents, book)
}

fn fill_inbox(db: &mut Db, needs: &Needs, locked: &[IntentId], book: &mut Book) -> Result<()> {
    // A notification that an admin acts on may have no wallet yet, so it is locked itself, last.
    db.look_up::<Notification>(Lookup::by(&["id"], &needs.notifications).locked())?;
    let (notifications, intents) = db.cases(needs)?;
    let locked: foldhash::HashSet<_> = locked.iter().collect();
    if !intents.iter().all(|intent| locked.contains(&intent.id)) {
        return Err(Error::Conflict("a payment has just been linked to a wallet".into()));
    }
    let credited = notifications.iter().filter_map(|it| it.transaction_id.as_ref());
    let top_ups = book.originals.values().filter(|it| it.kind == Kind::Topup).map(|it| &it.id);
    for payment in
        db.look_up::<Payment>(Lookup::by(&["transaction_id"], credited.chain(top_ups)))?
    {
        book.inbox.payments.load(payment.transaction_id, payment);
    }
    intents.into_iter().for_each(|intent| book.inbox.intents.load(intent.id, intent));
    notifications.into_iter().for_each(|notification| book.inbox.load(notification));
    Ok(())
}
