use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Rule;
use crate::ledger::{Book, Currency, Decimals, Denomination, Needs, Receipt, Refusal};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"code": "COIN", "decimals": 0})))]
pub struct DeclareCurrency {
    pub code: Currency,
    pub decimals: Decimals,
}

impl Rule for DeclareCurrency {
    fn needs(&self, needs: &mut Needs) {
        needs.currencies.push(self.code);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let declared = Denomination { code: self.code, decimals: self.decimals.get() };
        let stored = book.currencies.find(&self.code).map(|stored| stored.decimals);
        if let Some(decimals) =
            stored.or(self.code.standard_decimals()).filter(|it| *it != declared.decimals)
        {
            return Err(Refusal::CurrencyExists { currency: self.code, decimals });
        }
        if stored.is_some() {
            return Ok(Receipt::Currency(declared));
        }

        book.currencies.put(self.code, declared.clone());
        Ok(Receipt::NewCurrency(declared))
    }
}
