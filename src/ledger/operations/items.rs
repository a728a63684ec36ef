//! The products in a cart, or in a return.

use serde::{Deserialize, Deserializer, Serialize, de};
use utoipa::ToSchema;

use crate::{
    ledger::{Object, ProductId, Quantity},
    limits::ORDER_LINES,
};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub product_id: ProductId,
    #[serde(default)]
    pub quantity: Quantity,
}

/// Sorted by product, each product once, so that carts with the same contents are equal.
#[derive(Clone, Debug, Serialize)]
pub struct Items(Vec<Item>);

impl std::ops::Deref for Items {
    type Target = [Item];

    fn deref(&self) -> &[Item] {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Items {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut sent = Vec::<Object<Item>>::deserialize(input)?;
        if !(1..=ORDER_LINES).contains(&sent.len()) {
            return Err(de::Error::custom(format!("must list 1 to {ORDER_LINES} products")));
        }
        sent.sort_by(|a, b| a.0.product_id.cmp(&b.0.product_id));
        let mut items: Vec<Item> = Vec::with_capacity(sent.len());
        for Object(item) in sent {
            match items.last_mut().filter(|last| last.product_id == item.product_id) {
                Some(last) => {
                    let sum = Quantity::new(last.quantity.get() + item.quantity.get());
                    last.quantity = sum.map_err(|rule| {
                        de::Error::custom(format!("a product's quantity {rule}"))
                    })?;
                }
                None => items.push(item),
            }
        }
        Ok(Self(items))
    }
}
