//! The look-ups that only a person's search makes. They read an index or a table through, because
//! an index of their own would cost every write a page.

use super::{Paging, WalletFilter};
use crate::{
    ledger::{
        Currency, IntentId, Label, Notification, NotificationView, OrderId, UserId, WalletName,
    },
    store::{
        Db, Result,
        sql::{Conditions, params},
    },
};

const CANDIDATES_PER_READ: usize = 2_000;

/// A `LIKE` pattern for every id that has this part, and some more. The databases fold only ASCII
/// letters, so any other letter is a wildcard, as is whatever `LIKE` gives a meaning to.
fn pattern_around(part: &str) -> String {
    let widened = |it: char| match it {
        '%' | '\\' => '_',
        _ if !it.is_ascii() && (it.is_lowercase() || it.is_uppercase()) => '_',
        _ => it.to_ascii_lowercase(),
    };
    format!("%{}%", part.chars().map(widened).collect::<String>())
}

/// By way of capitals, since a small letter may have two forms, as sigma has.
fn folded(text: &str) -> String {
    text.to_uppercase()
}

impl Db<'_> {
    /// The names of a page of wallets whose ids have `part` in any letter case, in order.
    pub(super) fn names_containing(
        &mut self,
        part: &str,
        filter: &WalletFilter,
        paging: Paging,
    ) -> Result<Vec<WalletName>> {
        // The pattern's wildcards would otherwise let every plain id through.
        let has_such_letters =
            if part.is_ascii() { "1 = 1" } else { "octet_length(user_id) > length(user_id)" };
        let (pattern, part) = (pattern_around(part), folded(part));
        let mut last: Option<WalletName> = None;
        if let Some(cursor) = paging.cursor {
            last =
                self.one("SELECT user_id, currency FROM wallets WHERE id = ?1", params![cursor])?;
            if last.is_none() {
                return Ok(Vec::new());
            }
        }

        let mut found = Vec::new();
        loop {
            // This may read the last user's wallets again, and there are only a few.
            let conditions =
                Conditions::default().and("user_id >= ?", last.as_ref().map(|it| &it.0));
            let conditions = filter
                .added_to(conditions)
                .and_always(has_such_letters)
                .and("lower(user_id) LIKE ?", Some(&pattern))
                .first(CANDIDATES_PER_READ, "user_id, currency");
            let sql = format!("SELECT user_id, currency FROM wallets {}", conditions.clause());
            let candidates: Vec<(UserId, Currency)> = self.all(&sql, &conditions.params)?;
            let is_exhausted = candidates.len() < CANDIDATES_PER_READ;
            let end = candidates.last().cloned();
            let is_match = |name: &WalletName| {
                Some(name) > last.as_ref() && folded(name.0.as_str()).contains(&part)
            };
            found.extend(candidates.into_iter().filter(is_match));
            if found.len() >= paging.rows() || is_exhausted || end == last {
                found.truncate(paging.rows());
                return Ok(found);
            }
            last = end;
        }
    }

    /// Newest first. A till's carts have its wallet's id and a colon before them.
    pub fn orders_of_cart(&mut self, cart_id: &Label, rows: usize) -> Result<Vec<OrderId>> {
        let of_a_till = format!(":{cart_id}");
        let sql = "SELECT id FROM orders WHERE cart_id IS NOT NULL
            AND (cart_id = ?1 OR substr(cart_id, length(cart_id) - length(?2) + 1) = ?2)
            ORDER BY id DESC LIMIT ?3";
        self.all(sql, params![*cart_id, of_a_till, rows as i64])
    }

    /// Newest first.
    pub fn intents_with_reference(
        &mut self,
        reference: &Label,
        rows: usize,
    ) -> Result<Vec<IntentId>> {
        // The sum keeps the planner from walking the index by time, a random page for each row.
        let sql = "SELECT id FROM topup_intents WHERE reference = ?1 ORDER BY created_at + 0 DESC LIMIT ?2";
        self.all(sql, params![*reference, rows as i64])
    }

    /// Those that have this id of a payment or of an order, newest first.
    pub fn notifications_naming(
        &mut self,
        name: &Label,
        rows: usize,
    ) -> Result<Vec<NotificationView>> {
        let clause = "WHERE payment_id = ?1 OR alias = ?1 OR intent_id = ?1 OR matched_intent = ?1
            ORDER BY id + 0 DESC LIMIT ?2";
        let found: Vec<Notification> = self.select(clause, params![*name, rows as i64])?;
        Ok(found.iter().map(NotificationView::from).collect())
    }
}
