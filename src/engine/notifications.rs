//! A gateway's notification with what a person needs to judge it.

use foldhash::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    ledger::{IntentId, IntentView, NotificationView, UserId},
    store::{Db, Result},
};

#[derive(Debug, Serialize, ToSchema)]
pub struct NotificationDetail {
    #[serde(flatten)]
    pub notification: NotificationView,
    /// Whose wallet it is for. `null` unless it names an intent that exists.
    pub user_id: Option<UserId>,
    pub intent: Option<IntentView>,
}

fn intent_of(notification: &NotificationView) -> Option<IntentId> {
    let named = || IntentId::in_order_id(notification.intent_id.as_ref()?.as_str());
    notification.matched_intent_id.or_else(named)
}

pub fn in_detail(db: &mut Db, views: Vec<NotificationView>) -> Result<Vec<NotificationDetail>> {
    let ids: Vec<_> = views.iter().filter_map(intent_of).collect();
    let intents: HashMap<_, _> =
        db.intents_by_id(&ids)?.into_iter().map(|it| (it.intent_id, it)).collect();
    let detail = |notification| {
        let intent = intent_of(&notification).and_then(|id| intents.get(&id)).cloned();
        let user_id = intent.as_ref().map(|it| it.user_id.clone());
        NotificationDetail { notification, user_id, intent }
    };
    Ok(views.into_iter().map(detail).collect())
}
