//! The shares of payments and refunds, and the payer behind each share.

use foldhash::HashMap;

use crate::{
    ledger::{Account, Kind, Movement, ShareView, TransactionId, UserId},
    store::{Db, Result, sql::Lookup},
};

/// What a movement's own row does not say of who else took part in it.
#[derive(Debug, Default)]
pub struct Parties {
    pub shares: Vec<ShareView>,
    /// Of a share: whose payment or refund it is a part of.
    pub payer: Option<UserId>,
    /// Of a share: its payment, or the payment that its refund pays back.
    pub payment: Option<TransactionId>,
}

impl Movement {
    fn whole_id(&self) -> Option<TransactionId> {
        self.parent_id
            .filter(|_| matches!(self.kind, Kind::Share | Kind::ShareRefund))
            .map(TransactionId)
    }

    /// The wallet of a movement whose other side is revenue.
    fn only_wallet(&self) -> Account {
        self.from_account.max(self.to_account)
    }
}

impl Db<'_> {
    /// One for each movement, in their order.
    pub(super) fn parties(&mut self, movements: &[Movement]) -> Result<Vec<Parties>> {
        let ids: Vec<_> =
            movements.iter().flat_map(|it| it.share_ids().chain(it.whole_id())).collect();
        let relatives: Vec<Movement> = self.look_up(Lookup::by(&["id"], &ids))?;
        let owners = self.owners(&relatives, None)?;
        let relatives: HashMap<_, _> = relatives.iter().map(|it| (it.id, it)).collect();

        let owner_of = |movement: &Movement| owners.get(&movement.only_wallet()).cloned();
        let view_of = |id| {
            let share = relatives.get(&id)?;
            Some(ShareView { user_id: owner_of(share)?, amount: share.amount })
        };
        let parties_of = |movement: &Movement| {
            let whole = movement.whole_id().and_then(|id| relatives.get(&id));
            let payment = whole.and_then(|whole| match whole.kind {
                Kind::Refund => whole.parent_id.map(TransactionId),
                _ => Some(whole.id),
            });
            Parties {
                shares: movement.share_ids().filter_map(view_of).collect(),
                payer: whole.and_then(|whole| owner_of(whole)),
                payment,
            }
        };
        Ok(movements.iter().map(parties_of).collect())
    }
}
