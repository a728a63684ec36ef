//! Payees. The model says what each gets, and holds a refund's parts to what must be true of them.

use serde_json::{Value, json};

use crate::{number, rules::*, text, wallet::*};

pub fn id_number(id: &str) -> u64 {
    id.get(4..).and_then(|digits| u64::from_str_radix(digits, 16).ok()).unwrap_or(0)
}

/// Each payee's wallet after it has been paid or has paid back, and the amount.
pub type Parts = Vec<(Wallet, i64)>;

/// Adds up the amounts of each user, in the order of their first mention.
pub fn merged(amounts: impl IntoIterator<Item = (String, i64)>) -> Vec<(String, i64)> {
    let mut sums: Vec<(String, i64)> = Vec::new();
    for (user, amount) in amounts {
        match sums.iter_mut().find(|(other, _)| *other == user) {
            Some((_, sum)) => *sum += amount,
            None => sums.push((user, amount)),
        }
    }
    sums
}

pub fn payees_of(op: &Value) -> Vec<(String, i64)> {
    let sent = op["payees"].as_array().into_iter().flatten();
    merged(sent.map(|payee| (text(&payee["user_id"]).into(), number(&payee["amount"]))))
}

impl Model {
    pub fn pay_payees(
        &self,
        payer: &Wallet,
        amount: i64,
        payees: &[(String, i64)],
    ) -> Result<Parts, Refusal> {
        require(payees.iter().map(|payee| payee.1).sum::<i64>() <= amount, 400, "invalid_request")?;
        let mut parts = Vec::new();
        for (user, gross) in payees {
            require(*user != payer.user, 400, "invalid_request")?;
            let mut wallet = self.wallet(&format!("{user}/{}", payer.currency))?.unfrozen()?;
            let net = gross - (i128::from(*gross) * i128::from(wallet.commission) / 10_000) as i64;
            wallet.receive(&Coins::cash(net))?;
            parts.push((wallet, net));
        }
        Ok(parts)
    }

    /// Records the shares of the payment or refund that has just been recorded.
    pub fn share_out(
        &mut self,
        kind: &str,
        parts: Parts,
        real: &Value,
        receipt: Expected,
    ) -> Expected {
        let (status, mut receipt) = receipt?;
        let Some(id) = real["transaction_id"].as_str().filter(|_| !parts.is_empty()) else {
            assert!(real["shares"].is_null(), "{real}");
            return Ok((status, receipt));
        };
        receipt["shares"] = parts
            .iter()
            .map(|(it, amount)| json!({"user_id": it.user, "amount": amount}))
            .collect();
        self.journal.put(id, {
            let mut row = self.journal[id].clone();
            row["shares"] = receipt["shares"].clone();
            row
        });
        for (place, (wallet, amount)) in (1..).zip(&parts) {
            let row = json!({"type": kind, "amount": amount, "user_id": wallet.user, "promotional_amount": 0});
            self.journal.put(&format!("txn_{:016x}", id_number(id) + place), row);
            self.keep(wallet);
        }
        if kind == "share" {
            let kept = parts.into_iter().map(|(wallet, amount)| (wallet.name(), amount)).collect();
            self.payments.put(id, Payment { kept, ..self.payments[id].clone() });
        }
        Ok((status, receipt))
    }

    /// Takes from each payee what sekali took, once that is seen to be fair.
    pub fn take_back_shares(
        &self,
        payment: &mut Payment,
        amount: i64,
        op: &Value,
        real: &Value,
    ) -> Result<Parts, Refusal> {
        let force = op["force"] == true;
        let left = payment.unrefunded.total();
        let mut parts = Vec::new();
        for (name, kept) in &mut payment.kept {
            let mut wallet = self.wallet(name).unwrap();
            if real["user_id"] == wallet.user && real["code"].is_string() {
                assert!(*kept > 0, "a payee with nothing to give back refused {op}: {real}");
                require(!wallet.closed, 409, "wallet_closed")?;
                require(force || !wallet.frozen, 409, "wallet_frozen")?;
                let wanted = real["amount"].as_i64().unwrap_or(*kept).min(*kept);
                require(force || wanted <= wallet.withdrawable(), 402, "insufficient_funds")?;
                require(wallet.balance() - wanted >= -MAX, 409, "balance_limit_exceeded")?;
            }
            let mut shares = real["shares"].as_array().into_iter().flatten();
            let taken = shares
                .find(|it| it["user_id"] == wallet.user)
                .map_or(0, |it| number(&it["amount"]));
            if real["code"].is_null() && op["restock"] != true {
                let fair = (i128::from(amount) * i128::from(*kept) / i128::from(left)) as i64;
                assert!(
                    (fair..=fair + 1).contains(&taken),
                    "{op} took {taken} of {kept}, not {fair}"
                );
            }
            if taken > 0 {
                assert!(taken <= *kept && !wallet.closed, "{op} took {taken} of {kept}");
                assert!(
                    force || (!wallet.frozen && taken <= wallet.withdrawable()),
                    "{op}: {real}"
                );
                *kept -= taken;
                wallet.cash -= taken;
                parts.push((wallet, taken));
            }
        }
        if real["code"].is_null() {
            let kept: i64 = payment.kept.iter().map(|(_, kept)| kept).sum();
            assert!(kept <= left - amount, "revenue gave back more than it had, for {op}: {real}");
            assert!(parts.iter().map(|part| part.1).sum::<i64>() <= amount, "{op}: {real}");
        }
        Ok(parts)
    }
}
