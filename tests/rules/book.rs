//! The checks that stop a faulty rule, and the tables that they rest on. No database is involved.

use sekali::ledger::{
    Account, Author, Book, Kind, Needs, Policy, Portion, Portions, Posting, Refusal, Table,
    Timestamp, TransactionId, Wallet, Wallets, event_types,
    operations::{Charge, Rule},
};
use serde_json::json;

use crate::harness::{MAX, ayu, idr, parse};

const RUPIAH: Account = Account(1);
const DOLLARS: Account = Account(2);

/// Ayu's two wallets are loaded, and nothing else is.
fn book() -> Book {
    let mut wallets = Wallets::default();
    for (id, code) in [(RUPIAH, "IDR"), (DOLLARS, "USD")] {
        let name = ("ayu".parse().unwrap(), code.parse().unwrap());
        wallets.load(Wallet::new(id, name, Timestamp(0)));
    }
    Book::new(Policy { default_currency: idr(), stock_drop_alert: 100 }, wallets)
}

fn top_up(amount: i64) -> Posting {
    Posting::new(Kind::Topup, Account::FUNDING, RUPIAH, amount, idr())
}

fn credit(amount: i64) -> Portions {
    Portions(vec![Portion { credit: TransactionId(9), amount, expires_at: Timestamp(1) }])
}

/// Runs a rule that makes a change and then refuses.
fn refuse_after(change: impl FnOnce(&mut Book)) {
    let _ = book().decide(|book| {
        change(book);
        Err::<(), _>(Refusal::StockLimit)
    });
}

#[test]
#[should_panic(expected = "a posting has one currency")]
fn money_cannot_enter_a_wallet_of_another_currency() {
    book().post(Posting::new(Kind::Transfer, RUPIAH, DOLLARS, 1, idr()));
}

#[test]
#[should_panic(expected = "a posting has one currency")]
fn money_cannot_leave_a_wallet_of_another_currency() {
    book().post(Posting::new(Kind::Charge, DOLLARS, Account::REVENUE, 1, idr()));
}

#[test]
#[should_panic(expected = "a posting has two accounts")]
fn a_wallet_cannot_pay_itself() {
    book().post(Posting { from: RUPIAH, ..top_up(1) });
}

#[test]
#[should_panic(expected = "a posting's amount is in range")]
fn a_posting_cannot_be_negative() {
    book().post(top_up(-1));
}

#[test]
#[should_panic(expected = "a posting's amount is in range")]
fn a_posting_cannot_pass_the_largest_amount() {
    book().post(top_up(MAX + 1));
}

#[test]
#[should_panic(expected = "credit pays at most the whole")]
fn credit_cannot_pay_more_than_the_posting() {
    book().post(Posting { portions: credit(2), ..top_up(1) });
}

#[test]
#[should_panic(expected = "no more is taken from a credit than it has")]
fn a_credit_cannot_be_overdrawn() {
    let mut book = book();
    book.add_credit(RUPIAH, &credit(1));
    book.remove_credit(RUPIAH, &credit(2));
}

#[test]
#[should_panic(expected = "a rule changed the book, then refused")]
fn a_rule_cannot_refuse_after_editing_a_row() {
    refuse_after(|book| book.account_mut(RUPIAH).held += 1);
}

#[test]
#[should_panic(expected = "a rule changed the book, then refused")]
fn a_rule_cannot_refuse_after_adding_a_row() {
    refuse_after(|book| book.backlog.put((), 1));
}

#[test]
#[should_panic(expected = "a rule changed the book, then refused")]
fn a_rule_cannot_refuse_after_emitting_an_event() {
    refuse_after(|book| book.emit("order", "created", &json!({})));
}

#[test]
#[should_panic(expected = "a rule changed the book, then refused")]
fn a_rule_cannot_refuse_after_changing_a_credit() {
    let mut other = book();
    other.add_credit(RUPIAH, &credit(1));
    refuse_after(|book| book.credits = other.credits);
}

#[test]
fn a_rule_may_refuse_after_another_has_changed_the_book() {
    let mut book = book();
    book.decide(|book| Ok(book.post(top_up(1)))).unwrap();
    assert_eq!(book.decide(|_| Err::<(), _>(Refusal::StockLimit)), Err(Refusal::StockLimit));
}

#[test]
#[should_panic(expected = "that its `needs` did not declare")]
fn a_rule_cannot_read_a_wallet_that_it_did_not_declare() {
    let charge: Charge = parse(json!({"user_id": "budi", "amount": 1}));
    let _ = charge.decide(&mut book());
}

#[test]
#[should_panic(expected = "that its `needs` did not declare")]
fn a_rule_cannot_read_a_product_that_it_did_not_declare() {
    let _ = book().product(&"tea".parse().unwrap());
}

#[test]
fn a_wallet_that_was_declared_and_is_not_there_is_a_refusal() {
    let charge: Charge = parse(json!({"user_id": "budi", "amount": 1}));
    let (mut needs, mut book) = (Needs::new(idr()), book());
    charge.needs(&mut needs);
    book.wallets.ids.looked_for(&needs.wallets);
    assert_eq!(charge.decide(&mut book).unwrap_err().code(), "wallet_not_found");
}

#[test]
fn the_default_currency_is_never_loaded() {
    let mut needs = Needs::new(idr());
    let dollars = "USD".parse().unwrap();
    for currency in [None, Some(idr()), Some(dollars)] {
        needs.currency(currency);
    }
    assert_eq!(needs.currencies, [dollars]);
}

#[test]
fn a_table_tells_its_new_rows_from_its_changed_ones() {
    let mut table = Table::default();
    table.load("kept", 1);
    table.load("edited", 2);
    *table.edit(&"edited") = 3;
    table.put("edited", 4);
    table.put("new", 5);
    *table.edit(&"new") = 6;
    assert!(table.new_rows().eq([&6]));
    assert!(table.changes().eq([(&2, &4)]));
    assert!(table.changed_rows().eq([&4]));
    assert!(table.unchanged_rows().eq([&1]));
}

#[test]
fn undone_work_leaves_nothing_to_save_and_kept_work_stays() {
    let mut book = book();
    assert!(book.all_or_nothing(|book| book.post(top_up(5)).0 > 0));
    let is_kept = book.all_or_nothing(|book| {
        book.post(top_up(7));
        parse::<Charge>(ayu(1)).decide(book).unwrap();
        book.account_mut(DOLLARS).held = 1;
        book.backlog.put((), 1);
        false
    });
    assert!(!is_kept);
    assert!(book.wallets.rows.changed_rows().map(|it| (it.id, it.balance)).eq([(RUPIAH, 5)]));
    assert_eq!((book.journal.len(), book.backlog.values().len()), (1, 0));
}

/// Wallets are kept from one batch to the next, so a record for undoing would grow without end.
#[test]
fn work_that_is_kept_leaves_no_record_for_undoing_it() {
    let mut direct = book();
    let mut atomic = direct.clone();
    direct.add_credit(RUPIAH, &credit(1));
    atomic.all_or_nothing(|book| {
        book.add_credit(RUPIAH, &credit(1));
        true
    });
    let state = |book: &Book| format!("{:?} {:?}", book.wallets, book.credits);
    assert_eq!(state(&atomic), state(&direct));
}

#[test]
fn a_stretch_of_a_payment_has_the_portions_that_paid_for_it() {
    let portions = Portions([credit(10).0, credit(20).0, credit(5).0].concat());
    let amounts = |start, end| -> Vec<i64> {
        portions.between(start, end).0.iter().map(|portion| portion.amount).collect()
    };
    assert_eq!(amounts(0, 99), [10, 20, 5]);
    assert_eq!(amounts(7, 32), [3, 20, 2]);
    assert_eq!(amounts(10, 30), [20]);
    assert_eq!(amounts(35, 99), [0; 0]);
}

#[test]
fn work_in_the_name_of_another_gives_the_name_back() {
    let mut book = book();
    book.author = Author::system("caller");
    book.on_behalf_of(Author::system("other"), |book| book.post(top_up(1)));
    book.post(top_up(1));
    assert!(book.journal.iter().map(|it| it.key_id.as_deref()).eq([Some("other"), Some("caller")]));
}

#[test]
fn the_event_types_cover_movements_and_the_rest() {
    for kind in ["transaction.topup", "hold.created"] {
        assert!(event_types().any(|listed| listed == kind), "{kind}");
    }
}
