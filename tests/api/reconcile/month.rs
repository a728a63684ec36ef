//! A generated month in each layout, with differences of every kind planted in it.

use std::{
    collections::BTreeSet,
    fmt::Write,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
};

use chrono::DateTime;
use chrono_tz::Asia::Jakarta;
use sekali::{
    engine::{DEFAULT_STOCK_DROP_ALERT, Engine},
    ledger::{
        Claim, Gateway, IntentId, Notification, Operation, Timestamp,
        operations::{CreateIntent, Receive, Refund, Topup},
    },
    store,
};
use serde_json::{Value, from_value, json};

use crate::{harness::*, services::setting};

/// March 2024 in Jakarta.
const START: i64 = 1_709_226_000_000;
const DAY: i64 = 86_400_000;
const END: i64 = START + 31 * DAY;
const PLANTED: usize = 20;
const FEE: i64 = 70;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Midtrans,
    XenditBalance,
    XenditTransactions,
    StripeBalance,
    StripePayments,
    Bank,
}

/// One payment, as the ledger has it and as the file does. Zero is nothing.
#[derive(Clone, Copy)]
struct Sale {
    number: usize,
    asked_at: i64,
    credited_at: i64,
    /// The gateway's own time for it.
    stamped_at: i64,
    credited: i64,
    reversed: i64,
    paid: i64,
    refunded: i64,
    copies: usize,
}

impl Sale {
    fn new(number: usize, at: i64) -> Self {
        let amount = 10_000 + number as i64 % 90 * 500;
        let refunded = if number.is_multiple_of(25) { 3_000 } else { 0 };
        Self {
            number,
            asked_at: at,
            credited_at: at,
            stamped_at: at,
            credited: amount,
            reversed: refunded,
            paid: amount,
            refunded,
            copies: 1,
        }
    }

    fn intent(&self) -> IntentId {
        IntentId(
            (self.number as u128 + 1)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)
                .to_be_bytes(),
        )
    }

    fn id(&self) -> String {
        format!("{:016x}", (self.number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}

/// A kind of difference, its item, and how to bring it about.
type Plant = (&'static str, &'static str, fn(&mut Sale));

const PLANTS: [Plant; 7] = [
    ("missing_in_ledger", "payment", |sale| sale.credited = 0),
    ("missing_in_file", "payment", |sale| sale.copies = 0),
    ("amount_differs", "payment", |sale| sale.paid += 1),
    ("duplicate", "payment", |sale| sale.copies = 2),
    ("missing_in_ledger", "refund", |sale| sale.refunded = 2_000),
    ("missing_in_file", "refund", |sale| sale.reversed = 2_000),
    ("amount_differs", "refund", |sale| (sale.reversed, sale.refunded) = (2_000, 2_001)),
];

impl Layout {
    fn gateway(self) -> Option<Gateway> {
        match self {
            Self::Midtrans => Some(Gateway::Midtrans),
            Self::XenditBalance | Self::XenditTransactions => Some(Gateway::Xendit),
            Self::StripeBalance | Self::StripePayments => Some(Gateway::Stripe),
            Self::Bank => None,
        }
    }

    /// As the gateway's notifications have it.
    fn payment_id(self, sale: &Sale) -> String {
        let prefix = match self.gateway() {
            Some(Gateway::Xendit) => "ewc_",
            Some(Gateway::Stripe) => "pi_",
            _ => "",
        };
        format!("{prefix}{}", sale.id())
    }

    fn header(self) -> &'static str {
        match self {
            Self::Midtrans => {
                "Order ID,Channel,Transaction type,Amount,Transaction status,Transaction ID,Transaction time,Mdr amount,Refund amount"
            }
            Self::XenditBalance => {
                "Product ID,Transaction Type,Line Type,Reference,Currency,Amount,Debit or Credit,Created Date ISO"
            }
            Self::XenditTransactions => {
                "Status,Type,Channel,Currency,Amount,Total Fee,Total VAT,Reference,Product ID,Created Date"
            }
            Self::StripeBalance => {
                "created_utc,currency,gross,fee,reporting_category,source_id,payment_intent_id,payment_metadata[intent_id]"
            }
            Self::StripePayments => {
                "id,Created date (UTC),Amount,Amount Refunded,Currency,Fee,Status,PaymentIntent ID,intent_id (metadata)"
            }
            Self::Bank => "Rekening 123\n\nTanggal;Berita;Jumlah;Biaya",
        }
    }

    fn rows(self, sale: &Sale) -> String {
        let Sale { paid, refunded, .. } = *sale;
        let (id, intent) = (sale.id(), sale.intent());
        let time = DateTime::from_timestamp_millis(sale.stamped_at).unwrap();
        let (utc, iso) = (time.format("%F %T"), Timestamp(sale.stamped_at));
        let time = time.with_timezone(&Jakarta);
        let (local, day) = (time.format("%F %T"), time.format("%d/%m/%Y"));
        let (payment, refund) = match self {
            Self::Midtrans => {
                let status = if refunded > 0 { "partial_refund" } else { "settlement" };
                (
                    format!(
                        "{intent},QRIS,Payment,{paid}.00,{status},{id},{local},{FEE}.00,{refunded}\n"
                    ),
                    String::new(),
                )
            }
            Self::XenditBalance => (
                format!(
                    "{id},EWALLET_PAYMENT,TRANSACTION,{intent},IDR,{paid},CREDIT,{iso}\n{id},EWALLET_PAYMENT Fee,FEE,{intent},IDR,{FEE},DEBIT,{iso}\n"
                ),
                format!("r{id},REFUND,TRANSACTION,{intent},IDR,{refunded},DEBIT,{iso}\n"),
            ),
            Self::XenditTransactions => (
                format!(
                    "SUCCESS,PAYMENT,EWALLET,IDR,{paid},63,7,{intent},{id},\"{}\"\n",
                    time.format("%d %b %Y, %T")
                ),
                format!("SUCCESS,REFUND,EWALLET,IDR,{refunded},0,0,{intent},r{id},{local}\n"),
            ),
            Self::StripeBalance => (
                format!("{utc},idr,{paid}.00,{FEE}.00,charge,ch_{id},pi_{id},{intent}\n"),
                format!("{utc},idr,-{refunded}.00,0.00,refund,re_{id},pi_{id},{intent}\n"),
            ),
            Self::StripePayments => (
                format!(
                    "ch_{id},{utc},{paid}.00,{refunded}.00,idr,{FEE}.00,Paid,pi_{id},{intent}\n"
                ),
                String::new(),
            ),
            Self::Bank => (
                format!("{day};{id};{}.{:03},00 CR;{FEE}\n", paid / 1000, paid % 1000),
                format!("{day};{id};{refunded},00 DB;\n"),
            ),
        };
        payment.repeat(sale.copies) + if refunded > 0 && sale.copies > 0 { &refund } else { "" }
    }

    /// A row that is no payment of a customer's.
    fn noise(self) -> &'static str {
        match self {
            Self::Midtrans => "order-1,QRIS,Payment,5000.00,pending,t-1,2024-03-09 10:00:00,,\n",
            Self::XenditBalance => {
                "w-1,WITHDRAWAL,TRANSACTION,w-1,IDR,900000,DEBIT,2024-03-09T03:00:00.000Z\n"
            }
            Self::XenditTransactions => {
                "FAILED,PAYMENT,CARDS,IDR,5000,0,0,order-1,c-1,2024-03-09 10:00:00\n"
            }
            Self::StripeBalance => "2024-03-09 03:00:00,idr,-900000.00,0.00,payout,po_1,,\n",
            Self::StripePayments => "ch_1,2024-03-09 03:00:00,5000.00,0.00,idr,0.00,Failed,pi_1,\n",
            Self::Bank => "09/03/2024;Listrik;900.000,00 DB;\n",
        }
    }

    fn flags(self) -> String {
        match self.gateway() {
            Some(gateway) => format!("--gateway {gateway}"),
            None => "--gateway other --id-column Berita --amount-column Jumlah --date-column Tanggal --fee-column Biaya --source bca --locale id".into(),
        }
    }

    fn fact(self, sale: &Sale, claim: Claim, amount: i64) -> Operation {
        let (gateway, id) = (self.gateway().unwrap(), self.payment_id(sale));
        let fact = Notification {
            intent_id: Some(sale.intent().into()).filter(|_| claim == Claim::Paid),
            part_id: format!("rfd-r{}", sale.id()).parse().ok().filter(|_| claim == Claim::Refund),
            amount: amount.to_string().parse().ok(),
            currency: "IDR".parse().ok(),
            ..Notification::new(gateway, false, claim, id.parse().unwrap())
        };
        Receive { facts: vec![fact], confirmed: None, sandbox: false }.into()
    }
}

fn books(database: &Database, layout: Layout, sales: &[Sale]) {
    let time = Arc::new(AtomicI64::new(START - DAY));
    let clock = time.clone();
    let clock: store::Clock = Arc::new(move || Timestamp(clock.load(Ordering::SeqCst)));
    let options = store::Options { create: true, currency: None, clock: Some(clock) };
    let engine =
        Engine::start(store::open(&database.location, options).unwrap(), DEFAULT_STOCK_DROP_ALERT)
            .unwrap();
    engine.chore(|db| db.keep_timezone(Some(Jakarta))).wait().unwrap();
    let perform = |at, operations: Vec<Operation>| {
        time.store(at, Ordering::SeqCst);
        let answers = engine.submit_own("test", operations).wait().unwrap().answers;
        assert!(answers.iter().all(|it| it.is_success()), "{answers:?}");
        answers
    };

    for sales in sales.chunk_by(|a, b| (a.asked_at, a.credited_at) == (b.asked_at, b.credited_at)) {
        let (asked_at, credited_at) = (sales[0].asked_at, sales[0].credited_at);
        let credited: Vec<_> = sales.iter().filter(|it| it.credited > 0).collect();
        let user = |sale: &Sale| format!("user-{}", sale.number % 500);
        if layout == Layout::Bank {
            let top_up = |sale: &&Sale| {
                let body = json!({"user_id": user(sale), "amount": sale.credited, "reference": sale.id(), "source": "bca"});
                from_value::<Topup>(body).unwrap().into()
            };
            let receipts = perform(credited_at, credited.iter().map(top_up).collect());
            let reversed = credited.iter().zip(receipts).filter(|(sale, _)| sale.reversed > 0);
            let refunds = reversed.map(|(sale, receipt)| {
                let body = json!({"transaction_id": receipt.gist().transaction_id, "amount": sale.reversed});
                from_value::<Refund>(body).unwrap().into()
            });
            perform(credited_at, refunds.collect());
            continue;
        }

        let intent = |sale: &Sale| {
            let total = if sale.credited > 0 { sale.credited } else { sale.paid };
            let fee = if sale.number.is_multiple_of(7) { 1_000 } else { 0 };
            let body = json!({"user_id": user(sale), "amount": total - fee, "fee": fee});
            CreateIntent { id: sale.intent(), ..from_value(body).unwrap() }.into()
        };
        perform(asked_at, sales.iter().map(intent).collect());
        let mut facts: Vec<_> =
            credited.iter().map(|it| layout.fact(it, Claim::Paid, it.credited)).collect();
        let reversed = credited.iter().filter(|it| it.reversed > 0);
        facts.extend(reversed.map(|it| layout.fact(it, Claim::Refund, it.reversed)));
        perform(credited_at, facts);
    }
    engine.stop();
}

/// One gateway's layouts share its books, which take most of the time.
fn finds_exactly_what_was_planted(layouts: &[Layout]) {
    let (layout, payments) = (layouts[0], setting("RECONCILE_PAYMENTS", 1_000) as usize);
    let noon_of = |number: usize| START + (number * 31 / payments) as i64 * DAY + DAY / 2;
    let mut sales: Vec<_> =
        (0..payments).map(|number| Sale::new(number, noon_of(number))).collect();
    let mut expected = BTreeSet::new();
    let mut plain: Vec<_> = sales.iter_mut().filter(|it| it.refunded == 0).collect();
    let stride = plain.len() / (PLANTS.len() * PLANTED);
    let plants = PLANTS.iter().cycle().take(PLANTS.len() * PLANTED);
    for (sale, (kind, item, plant)) in plain.iter_mut().step_by(stride).zip(plants) {
        plant(sale);
        expected.insert([(*kind).into(), (*item).into(), layout.payment_id(sale)]);
    }

    // Credited just after the month's first midnight but paid before it, and the same at its last.
    let late = |number, midnight| Sale {
        asked_at: midnight - 90_000,
        stamped_at: midnight - 1_000,
        reversed: 0,
        refunded: 0,
        ..Sale::new(number, midnight + 2_000)
    };
    sales.insert(0, Sale { copies: 0, ..late(payments, START) });
    sales.push(late(payments + 1, END));
    let database = Database::fresh();
    books(&database, layout, &sales);

    for layout in layouts {
        compare(&database, *layout, &sales, &expected);
        database.execute(
            "DELETE FROM difference_sightings; DELETE FROM differences; DELETE FROM reconciliations;
             DELETE FROM gateway_notifications WHERE status = 'unapplied'",
        );
    }
}

fn compare(database: &Database, layout: Layout, sales: &[Sale], expected: &BTreeSet<[String; 3]>) {
    // Two of the sales are those around midnight.
    let payments = sales.len() - 2;
    let mut file = format!("{}\n{}", layout.header(), layout.noise());
    for sale in sales.iter().rev() {
        write!(file, "{}", layout.rows(sale)).unwrap();
    }
    std::fs::write(database.file("march.csv"), file).unwrap();
    let movements = database.number("SELECT count(*) FROM journal");
    let reconcile = |dates: &str| {
        let line = format!("reconcile march.csv --json {}{dates}", layout.flags());
        let run = database
            .run(&line.split(' ').collect::<Vec<_>>())
            .fails_with("140 differences are open");
        serde_json::from_str::<Value>(&run.stdout).unwrap()
    };

    for dates in ["", " --from 2024-03-01 --to 2024-04-01"] {
        let run = reconcile(dates);
        let differences = run["differences"].as_array().unwrap();
        let named =
            |it: &Value| ["kind", "item", "payment_id"].map(|field| text(&it[field]).to_owned());
        assert_eq!(differences.iter().map(named).collect::<BTreeSet<_>>(), *expected);
        let in_file = payments + 1 - PLANTED;
        assert_eq!(run["matched"], in_file - 2 * PLANTED);
        assert_eq!(run["matched_refunds"], payments.div_ceil(25));
        assert_eq!(run["fees"], json!({"IDR": FEE * in_file as i64}));
    }
    let held = if layout == Layout::Bank { 0 } else { PLANTED as i64 };
    assert_eq!(
        database.number("SELECT count(*) FROM gateway_notifications WHERE status = 'unapplied'"),
        held
    );
    assert_eq!(database.number("SELECT count(*) FROM differences"), 140);
    assert_eq!(database.number("SELECT count(*) FROM journal"), movements);
}

#[test]
fn in_midtranss_transactions() {
    finds_exactly_what_was_planted(&[Layout::Midtrans]);
}

#[test]
fn in_both_of_xendits_reports() {
    finds_exactly_what_was_planted(&[Layout::XenditBalance, Layout::XenditTransactions]);
}

#[test]
fn in_both_of_stripes_reports() {
    finds_exactly_what_was_planted(&[Layout::StripeBalance, Layout::StripePayments]);
}

#[test]
fn in_a_banks_statement() {
    finds_exactly_what_was_planted(&[Layout::Bank]);
}

fn stripes_file_for(sale: Sale, rows: &[&str]) -> Value {
    let database = Database::fresh();
    books(&database, Layout::StripeBalance, &[sale]);
    let rows: String = rows.iter().map(|row| format!("{row},idr,pi_{}\n", sale.id())).collect();
    let header = "created_utc,gross,reporting_category,source_id,currency,payment_intent_id";
    std::fs::write(database.file("stripe.csv"), format!("{header}\n{rows}")).unwrap();
    let run = database.run(&["reconcile", "stripe.csv", "--gateway", "stripe", "--json"]);
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn a_partial_capture_and_a_dispute_that_was_won_are_no_differences() {
    let rows = [
        "2024-03-01 05:00,12000.00,charge,ch_1",
        "2024-03-01 05:00,-1500.00,partial_capture_reversal,re_1",
        "2024-03-02 05:00,-10500.35,dispute,dp_1",
        "2024-03-09 05:00,10500.35,dispute_reversal,dp_1",
    ];
    let run = stripes_file_for(Sale::new(1, START + DAY / 2), &rows);
    assert_eq!((&run["matched"], &run["open"]), (&json!(1), &json!(0)));
}

#[test]
fn last_months_refund_does_not_stand_for_an_equal_one_that_was_missed() {
    let refunded = Sale::new(0, START + DAY / 2);
    let march = ["2024-03-01 05:00,10000.00,charge,ch_1", "2024-03-01 05:00,-3000.00,refund,re_1"];
    assert_eq!(stripes_file_for(refunded, &march)["open"], 0);
    let april = stripes_file_for(refunded, &["2024-04-10 05:00,-3000.00,refund,re_2"]);
    assert_eq!(april["differences"][0]["kind"], "missing_in_ledger");
}
