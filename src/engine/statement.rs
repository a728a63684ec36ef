//! One wallet's statement as CSV for a person, newest first as its chain runs.

use chrono::DateTime;
use chrono_tz::Tz;

use super::{
    export::ROWS_PER_CHUNK,
    sheet::Locale,
    spreadsheet::{Spreadsheet, decimals_of, translated},
};
use crate::{
    ledger::{Kind, Wallet},
    store::{Db, JournalFilter, Paging, Result, StatementLine},
};

/// In English and in Indonesian. The time zone follows the first.
const HEADINGS: [(&str, &str); 11] = [
    ("Time", "Waktu"),
    ("Type", "Jenis"),
    ("Reference", "Referensi"),
    ("Other party", "Pihak lain"),
    ("Amount", "Jumlah"),
    ("Balance", "Saldo"),
    ("Currency", "Mata uang"),
    ("Transaction", "Transaksi"),
    ("Original transaction", "Transaksi asal"),
    ("Key", "Kunci"),
    ("Made by", "Dilakukan oleh"),
];

fn name_of(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Topup => ("Top-up", "Isi saldo"),
        Kind::Charge => ("Charge", "Pembayaran"),
        Kind::Withdraw => ("Withdrawal", "Penarikan"),
        Kind::Transfer => ("Transfer", "Transfer"),
        Kind::Refund => ("Refund", "Pengembalian dana"),
        Kind::Capture => ("Captured hold", "Pembayaran dari dana ditahan"),
        Kind::Order => ("Order", "Pesanan"),
        Kind::Expiry => ("Expired credit", "Kredit kedaluwarsa"),
        Kind::Reversal => ("Reversal", "Pembatalan"),
        Kind::Reinstatement => ("Reinstatement", "Pemulihan"),
        Kind::Opening => ("Opening balance", "Saldo awal"),
        Kind::Fee => ("Fee", "Biaya"),
        Kind::Share => ("Sale", "Penjualan"),
        Kind::ShareRefund => ("Refunded sale", "Pengembalian penjualan"),
    }
}

pub struct Statement {
    /// As it was at the start, so that later entries are left out.
    wallet: Wallet,
    filter: JournalFilter,
    locale: Locale,
    zone: Tz,
    decimals: usize,
    /// `None` once all is out.
    next: Option<Paging>,
}

impl Statement {
    /// Without a zone, times are in the installation's.
    pub fn begin(
        db: &mut Db,
        wallet: Wallet,
        filter: JournalFilter,
        locale: Locale,
        zone: Option<Tz>,
    ) -> Result<Self> {
        let zone = zone.unwrap_or(db.timezone()?);
        let decimals = decimals_of(wallet.currency, &db.currencies()?);
        let next = Some(Paging { limit: ROWS_PER_CHUNK, cursor: None });
        Ok(Self { wallet, filter, locale, zone, decimals, next })
    }

    pub(super) fn next_chunk(&mut self, db: &mut Db) -> Result<Option<Vec<u8>>> {
        let Some(paging) = self.next else { return Ok(None) };
        let page = db.history(&self.wallet, &self.filter, paging)?;
        self.next = page.next_cursor.map(|cursor| Paging { cursor: Some(cursor), ..paging });

        let mut sheet = match paging.cursor {
            None => self.headed_sheet(),
            Some(_) => Spreadsheet::continuing(self.locale),
        };
        for entry in page.data {
            self.write(StatementLine::new(self.wallet.id, entry), &mut sheet);
        }
        Ok(Some(sheet.into_bytes()))
    }

    fn headed_sheet(&self) -> Spreadsheet {
        let mut headings = HEADINGS.map(|names| translated(names, self.locale));
        let time = format!("{} ({})", headings[0], self.zone);
        headings[0] = &time;
        Spreadsheet::starting_with(self.locale, &headings)
    }

    fn write(&self, line: StatementLine, sheet: &mut Spreadsheet) {
        let time = DateTime::from_timestamp_millis(line.processed_at.0).unwrap_or_default();
        let text = |text: Option<&str>| sheet.text(text.unwrap_or_default());
        let cells = [
            time.with_timezone(&self.zone).format("%Y-%m-%d %H:%M:%S").to_string(),
            translated(name_of(line.kind), self.locale).into(),
            text(line.reference.as_ref().map(|it| it.as_str())),
            text(line.counterparty_user_id.as_ref().map(|it| it.as_str())),
            sheet.amount(line.amount, self.decimals),
            sheet.amount(line.balance_after, self.decimals),
            sheet.text(&line.currency.to_string()),
            line.transaction_id.to_string(),
            line.original_transaction_id.map(|id| id.to_string()).unwrap_or_default(),
            text(line.key_id.as_deref()),
            text(line.actor.as_ref().map(|it| it.as_str())),
        ];
        sheet.add_row(&cells);
    }
}
