use crate::{
    engine::notifications::{NotificationDetail, in_detail},
    http::{
        call::Call,
        policy::Access::Key,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{NotificationId, NotificationView, Refusal},
    store::Scope::Read,
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(get_notification, __path_get_notification, Key(Read))
            .refuses(&["notification_not_found"]),
    ]
}

/// Read a notification, with the intent that it names
#[utoipa::path(get, path = "/gateway-notifications/{id}", tag = "gateways", params(("id" = NotificationId, Path)),
    responses((status = 200, description = "The notification", body = NotificationDetail)))]
async fn get_notification(call: Call) -> Reply {
    let notification_id = call.path()?;
    let found = call.read(move |db| {
        let views = db.notification(notification_id)?.iter().map(NotificationView::from).collect();
        Ok(in_detail(db, views)?.pop())
    });
    reply::json(&found.await?.ok_or(Refusal::NotificationNotFound { notification_id })?)
}
