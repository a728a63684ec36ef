//! Operations on an idempotency key itself. The engine, which keeps the keys, does the rest of each.

use serde::Serialize;
use serde_json::json;

use super::Rule;
use crate::ledger::{Book, KeyName, KeyReceipt, Needs, Receipt, Refusal};

/// Makes sure that no operation is ever performed under its key.
#[derive(Clone, Debug, Serialize)]
pub struct CancelKey {
    /// False for a user token, whose holder may add nothing that is kept for ever.
    pub for_ever: bool,
}

impl CancelKey {
    pub fn receipt(key: Option<KeyName>) -> Receipt {
        Receipt::Key(KeyReceipt { status: "cancelled", idempotency_key: key })
    }
}

impl Rule for CancelKey {
    fn needs(&self, _: &mut Needs) {}

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        if self.for_ever {
            book.emit("operation", "cancelled", &json!({}));
        }
        Ok(Self::receipt(book.author.idempotency_key.clone()))
    }
}

/// Binds a batch's own key to the operations in it, so that no other batch can use that key.
#[derive(Clone, Debug, Serialize)]
pub struct NameBatch {
    pub digest: [u8; 32],
}

impl Rule for NameBatch {
    fn needs(&self, _: &mut Needs) {}

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let idempotency_key = book.author.idempotency_key.clone();
        Ok(Receipt::Key(KeyReceipt { status: "batch_processed", idempotency_key }))
    }
}
