//! What a till's key or a support key may do with money, beyond which routes it may call.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize};

use super::{
    AmountOrZero, Book, Currency, Label, Limit, Object, Operation, Payee, Payees, Period, Refusal,
    UserId, json_schema,
};
use crate::limits::MAX_AMOUNT;

/// What a support key may top up and refund in a day. A currency that is not named has nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct DailyLimit(pub BTreeMap<Currency, Limit>);

impl<'de> Deserialize<'de> for DailyLimit {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Object::deserialize(input).map(|Object(limits)| Self(limits))
    }
}

json_schema!(DailyLimit, {
    "type": "object",
    "description": "An amount for each currency, in its smallest unit.",
    "propertyNames": {"type": "string", "pattern": "^[A-Za-z][A-Za-z0-9_]{1,11}$"},
    "additionalProperties": {"type": "integer", "minimum": 0, "maximum": MAX_AMOUNT},
    "examples": [{"IDR": 500_000}],
});

#[derive(Clone, Debug, Default)]
pub enum Mandate {
    #[default]
    Full,
    /// Takes payments for this user's wallet, and refunds them.
    Till(UserId),
    Support(Arc<DailyLimit>),
}

impl Mandate {
    /// Refuses what a key of this kind may not send at all, and completes what it may.
    pub fn admit(&self, operation: &mut Operation) -> Result<(), Refusal> {
        match (self, operation) {
            (Self::Full, _) | (_, Operation::NameBatch(_)) | (_, Operation::CancelKey(_)) => Ok(()),
            (_, Operation::Refund(refund)) if refund.force => {
                Err(Refusal::Forbidden("Only a write or an admin key may force a refund."))
            }

            (Self::Till(own), Operation::Charge(charge)) => {
                pay_only(own, charge.amount.get(), &mut charge.payees)
            }
            (Self::Till(own), Operation::Checkout(checkout)) => {
                // Two stalls number their carts alike, and one must not take the other's for paid.
                let cart_id = format!("{own}:{}", checkout.cart_id).parse();
                checkout.cart_id = cart_id.map_err(|rule| {
                    Refusal::invalid("cart_id", format!("with the till's wallet before it, {rule}"))
                })?;
                match checkout.amount {
                    Some(amount) => pay_only(own, amount.get(), &mut checkout.payees),
                    // The sale checks whose the products are, as a refund checks whose the sale is.
                    None => Ok(()),
                }
            }
            (Self::Till(_), Operation::Refund(_)) => Ok(()),
            (Self::Till(_), _) => {
                Err(Refusal::Forbidden("A till's key may only charge, check out and refund."))
            }

            (Self::Support(_), Operation::Topup(topup)) => needs_reason(&topup.reference),
            (Self::Support(_), Operation::Refund(refund)) => needs_reason(&refund.reference),
            (Self::Support(_), Operation::EditWallet(edit))
                if edit.controls.only_blocks_or_freezes() =>
            {
                Ok(())
            }
            (Self::Support(_), _) => {
                Err(Refusal::Forbidden("A support key may only block, freeze, top up and refund."))
            }
        }
    }
}

fn pay_only(own: &UserId, amount: i64, payees: &mut Payees) -> Result<(), Refusal> {
    let whole = AmountOrZero::new(amount).expect("it was read as an amount");
    let to_till = Payees(vec![Payee { user_id: own.clone(), amount: whole }]);
    if !payees.is_empty() && *payees != to_till {
        return Err(Refusal::Forbidden(
            "A till's key pays the whole amount to its own wallet. Leave payees out.",
        ));
    }
    *payees = to_till;
    Ok(())
}

fn needs_reason(reference: &Option<Label>) -> Result<(), Refusal> {
    match reference {
        Some(reference) if !reference.as_str().trim().is_empty() => Ok(()),
        _ => Err(Refusal::invalid(
            "reference",
            "a support key must send one, such as a ticket's number",
        )),
    }
}

impl Book {
    /// Refuses a top-up or a refund that would take a support key past its daily limit.
    pub fn key_may_move(&self, amount: i64, currency: Currency) -> Result<(), Refusal> {
        let Mandate::Support(daily_limit) = &self.author.mandate else { return Ok(()) };
        let limit = daily_limit.0.get(&currency).map_or(0, |limit| limit.get());
        let moved = self.moved_today.find(&self.author.key_id).and_then(|it| it.get(&currency));
        let remaining = (limit - moved.unwrap_or(&0)).max(0);
        if amount > remaining {
            let resets_at = self.periods.of(Period::Day).end;
            return Err(Refusal::KeyLimit { limit, remaining, resets_at, currency });
        }
        Ok(())
    }

    pub fn count_for_key(&mut self, amount: i64, currency: Currency) {
        if let Mandate::Support(_) = self.author.mandate {
            *self.moved_today.edit(&self.author.key_id).entry(currency).or_default() += amount;
        }
    }
}
