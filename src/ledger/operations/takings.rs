//! Works out who gives back what of a refund.
//!
//! Each part is taken from what its holder still has of the payment. So nobody ever gives back more
//! than they got, and when the payment is refunded in full, everyone has given back exactly that.

use crate::ledger::{Book, Movement, OrderLine, UserId, shares::part_of};

/// What each payee, and then revenue, still has of one payment, and what each is to give back now.
pub(super) struct Takings {
    payees: Vec<PayeePart>,
    revenue: Holding,
}

struct PayeePart {
    share: Movement,
    user_id: UserId,
    holding: Holding,
}

#[derive(Clone, Copy)]
struct Holding {
    left: i64,
    giving: i64,
}

impl Holding {
    fn give(&mut self, wanted: i64) {
        let amount = wanted.min(self.left);
        self.left -= amount;
        self.giving += amount;
    }
}

/// Units of one line of an order that come back.
pub(super) struct Return<'a> {
    pub line: &'a OrderLine,
    pub quantity: i64,
}

pub(super) fn worth<'a>(returns: impl IntoIterator<Item = &'a Return<'a>>) -> i64 {
    returns.into_iter().map(|it| it.line.price * it.quantity).sum()
}

impl Takings {
    pub fn of(book: &Book, payment: &Movement) -> Self {
        let mut revenue = payment.amount - book.refunded(payment.id);
        let mut payees = Vec::new();
        for share in book.shares_of(payment) {
            let left = share.amount - book.refunded(share.id);
            revenue -= left;
            let user_id = book.account(share.to_account).user_id.clone();
            payees.push(PayeePart {
                share: share.clone(),
                user_id,
                holding: Holding { left, giving: 0 },
            });
        }
        Self { payees, revenue: Holding { left: revenue, giving: 0 } }
    }

    /// How much is to be given back so far.
    pub fn total(&self) -> i64 {
        self.revenue.giving + self.payees.iter().map(|payee| payee.holding.giving).sum::<i64>()
    }

    /// Takes up to `amount` for returned goods from their own sellers, and from revenue its commission
    /// and its own goods. `amount` is at most their worth.
    pub fn take_for_returns(&mut self, amount: i64, returns: &[Return], lines: &[OrderLine]) {
        let mut from_revenue = amount;
        for PayeePart { share, user_id, holding } in &mut self.payees {
            let is_sellers = |line: &OrderLine| line.seller_id.as_ref() == Some(user_id);
            let back_before: i64 =
                lines.iter().filter(|it| is_sellers(it)).map(|it| it.price * it.restocked).sum();
            let back_now = worth(returns.iter().filter(|it| is_sellers(it.line)));
            // A difference of two totals, so that rounding loses nothing over several returns.
            let sold = share.amount + share.commission.unwrap_or(0);
            let earned = |goods| part_of(share.amount, goods, sold);
            let due = part_of(
                earned(back_before + back_now) - earned(back_before),
                amount,
                worth(returns),
            );
            holding.give(due);
            from_revenue -= due;
        }
        self.revenue.give(from_revenue);
    }

    /// Takes `amount` from everyone, in proportion to what each has left.
    pub fn take_in_proportion(&mut self, amount: i64) {
        let holdings = self.payees.iter_mut().map(|payee| &mut payee.holding);
        let holdings: Vec<_> = holdings.chain([&mut self.revenue]).collect();
        let all_left: i64 = holdings.iter().map(|holding| holding.left).sum();
        // Rounding running totals, and not each part, makes the parts add up.
        let (mut left_so_far, mut taken) = (0, 0);
        for holding in holdings {
            left_so_far += holding.left;
            let due = part_of(amount, left_so_far, all_left) - taken;
            holding.give(due);
            taken += due;
        }
    }

    /// Each payee's share of the payment, and what it gives back of that.
    pub fn parts(&self) -> impl Iterator<Item = (&Movement, i64)> {
        let giving = self.payees.iter().filter(|payee| payee.holding.giving > 0);
        giving.map(|payee| (&payee.share, payee.holding.giving))
    }
}
