use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;
use utoipa::ToSchema;

use super::{JournalFilter, PAGE_BYTES, Page, Paging, Transaction, page::Weighed};
use crate::{
    ledger::{
        CartId, Currency, Job, JobId, JobStatus, Kind, Label, Metadata, Order, OrderId, OrderLine,
        Product, ProductId, Refunded, RowNumber, TimeRange, Timestamp, TransactionId, UserId,
    },
    store::{
        Db, Result,
        sql::{Conditions, Lookup, params},
    },
};

/// Each may have a hundred lines, so a page loads only this many before it is weighed again.
const ORDERS_PER_LOAD: usize = 50;

#[derive(Debug, Serialize, ToSchema)]
pub struct OrderView {
    pub order_id: OrderId,
    pub transaction_id: TransactionId,
    pub user_id: UserId,
    pub cart_id: Option<CartId>,
    pub currency: Currency,
    pub amount: i64,
    pub refunded: i64,
    /// Empty for a cart that was checked out by amount.
    pub items: Vec<OrderLine>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    pub created_at: Timestamp,
}

impl Db<'_> {
    pub fn product(&mut self, id: &ProductId) -> Result<Option<Product>> {
        Ok(self.select("WHERE id = ?1", params![*id])?.pop())
    }

    pub fn products(&mut self, range: TimeRange, paging: Paging) -> Result<Page<Product>> {
        let conditions = Conditions::default()
            .during("created_at", &range)
            .and("number < ?", paging.cursor.as_ref())
            .first(paging.rows(), "number DESC");
        Ok(Page::cut(
            self.select(conditions.clause(), &conditions.params)?,
            paging,
            |it: &Product| it.number,
        ))
    }

    pub fn order(&mut self, id: OrderId) -> Result<Option<OrderView>> {
        let payment = self.transactions_by_id(&[TransactionId(id.0)])?;
        Ok(self.order_views(payment)?.pop())
    }

    /// Orders are found through the movements that paid for them, and so need no indexes of their own.
    pub fn orders(
        &mut self,
        user_id: Option<&UserId>,
        filter: JournalFilter,
        paging: Paging,
    ) -> Result<Page<OrderView>> {
        let filter = JournalFilter { kind: Some(Kind::Order), ..filter };
        let payments = match user_id {
            None => self.transactions(&filter, paging)?,
            Some(user_id) => self.payments_of(user_id, &filter, paging)?,
        };
        let mut page = Page { data: Vec::new(), next_cursor: payments.next_cursor };
        let (mut rest, mut bytes) = (payments.data.into_iter(), 0);
        while rest.len() > 0 && bytes < PAGE_BYTES {
            let orders = self.order_views(rest.by_ref().take(ORDERS_PER_LOAD).collect())?;
            bytes += orders.weight();
            page.data.extend(orders);
        }
        if rest.len() > 0 {
            page.next_cursor = page.data.last().map(|order| RowNumber(order.order_id.0));
        }
        Ok(page.cut_by_bytes(|order| order.order_id.0))
    }

    /// One page over all of a user's wallets.
    fn payments_of(
        &mut self,
        user_id: &UserId,
        filter: &JournalFilter,
        paging: Paging,
    ) -> Result<Page<Transaction>> {
        let mut page = Page { data: Vec::<Transaction>::new(), next_cursor: None };
        for wallet in self.wallets_of(user_id)? {
            let more = self.history(&wallet, filter, paging)?;
            // Below the point where either page was cut, some payments are missing.
            let floor =
                [page.next_cursor, more.next_cursor].into_iter().flatten().max_by_key(|it| it.0);
            let mut payments = page.data;
            payments.extend(more.data);
            payments.retain(|payment| floor.is_none_or(|floor| payment.movement.id.0 >= floor.0));
            payments.sort_by_key(|payment| Reverse(payment.movement.id));
            page = Page::cut(payments, paging, |payment| payment.movement.id.0);
            page.next_cursor = page.next_cursor.or(floor);
        }
        Ok(page)
    }

    fn order_views(&mut self, payments: Vec<Transaction>) -> Result<Vec<OrderView>> {
        let ids: Vec<_> = payments.iter().map(|payment| OrderId(payment.movement.id.0)).collect();
        let orders: Vec<Order> = self.look_up(Lookup::by(&["id"], &ids))?;
        let mut orders: BTreeMap<_, _> =
            orders.into_iter().map(|order| (order.id, order)).collect();
        let refunds: Vec<Refunded> = self.look_up(Lookup::by(&["transaction_id"], &ids))?;
        let refunds: BTreeMap<_, _> =
            refunds.into_iter().map(|it| (it.transaction_id, it.refunded)).collect();
        let mut lines = self.lines_of(&ids)?;
        let view = |Transaction { movement, .. }| {
            let order = orders.remove(&OrderId(movement.id.0))?;
            Some(OrderView {
                order_id: order.id,
                transaction_id: movement.id,
                user_id: order.user_id,
                cart_id: order.cart_id,
                currency: movement.currency,
                amount: movement.amount,
                refunded: refunds.get(&movement.id).copied().unwrap_or(0),
                items: lines.remove(&order.id).unwrap_or_default(),
                reference: movement.reference,
                metadata: movement.metadata,
                created_at: movement.at,
            })
        };
        Ok(payments.into_iter().filter_map(view).collect())
    }

    pub(in crate::store) fn lines_of(
        &mut self,
        orders: &[OrderId],
    ) -> Result<BTreeMap<OrderId, Vec<OrderLine>>> {
        let mut lines: Vec<OrderLine> = self.look_up(Lookup::by(&["order_id"], orders))?;
        lines.sort_by(|a, b| a.product_id.cmp(&b.product_id));
        let mut by_order = BTreeMap::<_, Vec<_>>::new();
        lines.into_iter().for_each(|line| by_order.entry(line.order_id).or_default().push(line));
        Ok(by_order)
    }

    pub fn job(&mut self, id: JobId) -> Result<Option<Job>> {
        Ok(self.select("WHERE id = ?1", params![id])?.pop())
    }

    pub fn jobs(
        &mut self,
        status: Option<JobStatus>,
        range: TimeRange,
        paging: Paging,
    ) -> Result<Page<Job>> {
        let span = self.enclose(paging.span(), range)?;
        let conditions = Conditions::default()
            .within(&span)
            .during("created_at", &range)
            .and("status = ?", status.as_ref())
            .first(paging.rows(), "id DESC");
        Ok(Page::cut(self.select(conditions.clause(), &conditions.params)?, paging, |job: &Job| {
            job.id.0
        }))
    }

    /// The jobs that are next in line, oldest first.
    pub fn next_jobs(&mut self, limit: i64) -> Result<Vec<JobId>> {
        self.all("SELECT id FROM jobs WHERE status = 'queued' ORDER BY id LIMIT ?1", params![limit])
    }

    pub fn count_jobs(&mut self, status: JobStatus) -> Result<i64> {
        Ok(self.one("SELECT count(*) FROM jobs WHERE status = ?1", params![status])?.unwrap_or(0))
    }
}
