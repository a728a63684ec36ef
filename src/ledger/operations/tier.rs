use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Precondition, Rule};
use crate::{
    ledger::{
        Book, Currency, Limit, Needs, PeriodLimit, PeriodLimits, Receipt, Refusal, Tier, TierName,
        check_new_id,
    },
    limits::TIERS,
};

/// Makes a tier, or replaces all that it says.
#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"limits": [{"direction": "in", "period": "month", "amount": 20_000_000}], "max_balance": 2_000_000})))]
pub struct PutTier {
    #[schema(ignore)]
    pub name: TierName,
    /// A tier is set for each currency by itself.
    pub currency: Option<Currency>,
    pub max_balance: Option<Limit>,
    #[schema(value_type = Option<Vec<PeriodLimit>>, max_items = 6)]
    pub limits: Option<PeriodLimits>,
    #[serde(skip_deserializing)]
    #[schema(ignore)]
    pub precondition: Precondition,
}

impl Rule for PutTier {
    fn needs(&self, needs: &mut Needs) {
        needs.currency(self.currency);
        needs.changed_tiers.push(self.name.clone());
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let currency = self.currency.unwrap_or(book.policy.default_currency);
        let key = (self.name.clone(), currency);
        let old = book.tiers.get(&key).cloned();
        let version = old.as_ref().map(|it| it.version);
        self.precondition.check(version)?;
        if old.is_none() && book.tiers.values().len() >= TIERS {
            return Err(Refusal::TooManyTiers);
        }
        check_new_id(self.name.as_str()).map_err(|reason| Refusal::invalid("name", reason))?;
        book.adopt_currency(currency)?;

        let mut tier = Tier {
            name: self.name.clone(),
            currency,
            max_balance: self.max_balance.map(Limit::get),
            limits: self.limits.clone().unwrap_or_default(),
            version: version.unwrap_or(0),
        };
        if old.as_ref() != Some(&tier) {
            tier.version += 1;
            book.emit("tier", "updated", &tier);
            book.tiers.put(key, tier.clone());
        }
        Ok(if old.is_some() { Receipt::Tier(tier) } else { Receipt::NewTier(tier) })
    }
}
