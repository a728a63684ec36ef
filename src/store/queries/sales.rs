//! The payments that a wallet has had a share of.

use foldhash::HashMap;

use super::{JournalFilter, Page, Paging, Transaction};
use crate::{
    ledger::{Kind, Movement, Refunded, SaleView, Wallet},
    store::{Db, Result, sql::Lookup},
};

impl Db<'_> {
    pub fn sales(
        &mut self,
        wallet: &Wallet,
        filter: JournalFilter,
        paging: Paging,
    ) -> Result<Page<SaleView>> {
        let filter = JournalFilter { kind: Some(Kind::Share), ..filter };
        let shares = self.history(wallet, &filter, paging)?;
        let ids: Vec<_> = shares.data.iter().filter_map(|share| share.parties.payment).collect();
        let payments: Vec<Movement> = self.look_up(Lookup::by(&["id"], &ids))?;
        let paid: HashMap<_, _> = payments.into_iter().map(|it| (it.id, it.amount)).collect();
        let refunds: Vec<Refunded> = self.look_up(Lookup::by(&["transaction_id"], &ids))?;
        let refunds: HashMap<_, _> =
            refunds.into_iter().map(|it| (it.transaction_id, it.refunded)).collect();

        let view = |Transaction { movement, parties, .. }| {
            let (payment, commission) = (parties.payment?, movement.commission.unwrap_or(0));
            let amount = movement.amount + commission;
            let is_whole = paid.get(&payment) == Some(&amount);
            Some(SaleView {
                transaction_id: payment,
                processed_at: movement.at,
                currency: movement.currency,
                payer_user_id: parties.payer?,
                amount,
                commission,
                refunded: is_whole.then(|| refunds.get(&payment).copied().unwrap_or(0)),
                reference: movement.reference,
                actor: movement.actor,
            })
        };
        let data = shares.data.into_iter().filter_map(view).collect();
        Ok(Page { data, next_cursor: shares.next_cursor })
    }
}
