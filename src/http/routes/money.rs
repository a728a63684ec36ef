use super::*;

pub fn routes() -> Vec<Route> {
    let routes = [
        route!(topup, __path_topup, Key(Write)),
        route!(charge, __path_charge, Key(Write)),
        route!(transfer, __path_transfer, Key(Write)),
        route!(withdraw, __path_withdraw, Key(Write)),
        route!(refund, __path_refund, Key(Write)),
    ];
    routes.map(|route| route.keyed(Required)).into()
}

/// Credit a wallet, creating it if need be
#[utoipa::path(post, path = "/topup", tag = "money", request_body = Topup, responses((status = 200, description = "Done", body = PaymentReceipt)))]
async fn topup(call: Call) -> Reply {
    call.perform::<Topup>(None).await
}

/// Pay revenue from a wallet, promotional credit first
#[utoipa::path(post, path = "/charge", tag = "money", request_body = Debit, responses((status = 200, description = "Done", body = PaymentReceipt)))]
async fn charge(call: Call) -> Reply {
    call.perform::<Charge>(None).await
}

/// Move cash from one wallet to another
#[utoipa::path(post, path = "/transfer", tag = "money", request_body = Transfer, responses((status = 200, description = "Done", body = PaymentReceipt)))]
async fn transfer(call: Call) -> Reply {
    call.perform::<Transfer>(None).await
}

/// Pay cash out of a wallet
#[utoipa::path(post, path = "/withdraw", tag = "money", request_body = Debit, responses((status = 200, description = "Done", body = PaymentReceipt)))]
async fn withdraw(call: Call) -> Reply {
    call.perform::<Withdraw>(None).await
}

/// Reverse a transaction, in part or whole
#[utoipa::path(post, path = "/refund", tag = "money", request_body = Refund, responses((status = 200, description = "Done", body = PaymentReceipt)))]
async fn refund(call: Call) -> Reply {
    call.perform::<Refund>(None).await
}
