use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    http::{
        call::{Call, PageQuery},
        policy::Access::{Key, KeyOrUser},
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{JobId, JobStatus, JobView, Refusal, TimeRange},
    store::{Page, Scope::Read},
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(get_job, __path_get_job, KeyOrUser(Read)).refuses(&["job_not_found"]),
        route!(list_jobs, __path_list_jobs, Key(Read)),
    ]
}

/// Read the outcome of a queued purchase
#[utoipa::path(get, path = "/jobs/{id}", tag = "orders", params(("id" = JobId, Path)),
    responses((status = 200, description = "The job", body = JobView)))]
async fn get_job(call: Call) -> Reply {
    let id = call.path()?;
    let job = call.read(move |db| db.job(id)).await?.filter(|job| call.may_see(&job.user_id));
    reply::json(&JobView::from(job.ok_or(Refusal::JobNotFound { job_id: id })?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct JobQuery {
    status: Option<JobStatus>,
}

/// List queued purchases
#[utoipa::path(get, path = "/jobs", tag = "orders", params(JobQuery, TimeRange, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<JobView>)))]
async fn list_jobs(call: Call) -> Reply {
    let (JobQuery { status }, range, paging) = (call.query()?, call.query()?, call.paging()?);
    reply::json(&call.read(move |db| db.jobs(status, range, paging)).await?.map(JobView::from))
}
