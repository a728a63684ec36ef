use super::*;
use crate::limits::{JOB_TRIES, QUEUED_JOBS};

/// Accepts a purchase for later. Stock and funds are judged when its turn comes.
pub(super) fn enqueue(purchase: &Purchase, book: &mut Book) -> Result<Receipt, Refusal> {
    let currency = book.product(&purchase.product_id)?.currency;
    same_currency(purchase.currency, currency)?;
    book.wallet(&purchase.user_id, Some(currency))?;
    if book.backlog + book.jobs.values().len() as i64 >= QUEUED_JOBS {
        return Err(Refusal::BacklogFull);
    }

    let id = JobId(book.take_id());
    let job = Job {
        id,
        user_id: purchase.user_id.clone(),
        product_id: purchase.product_id.clone(),
        quantity: purchase.quantity.get(),
        reference: purchase.reference.clone(),
        metadata: purchase.metadata.clone(),
        created_at: book.now,
        status: JobStatus::Queued,
        attempts: 0,
        order_id: None,
        error_code: None,
        error_detail: None,
        finished_at: None,
    };
    book.jobs.put(id, job);
    Ok(Receipt::Queued(QueuedReceipt { status: JobStatus::Queued, job_id: id }))
}

/// Makes a queued purchase. The order and the job's outcome commit together, so it runs once
/// however many workers ask.
#[derive(Clone, Debug, Serialize)]
pub struct RunJob(pub JobId);

impl Rule for RunJob {
    fn needs(&self, needs: &mut Needs) {
        needs.jobs.push(self.0);
    }

    fn decide(&self, book: &mut Book, actor: &Actor) -> Result<Receipt, Refusal> {
        attempt(book, self.0, |book, job| {
            match purchase_of(job).and_then(|it| it.buy(book, actor)) {
                Ok(receipt) => {
                    job.status = JobStatus::Succeeded;
                    job.order_id = receipt.order_id;
                    (job.error_code, job.error_detail) = (None, None);
                }
                Err(refusal) => {
                    job.status = JobStatus::Failed;
                    job.error_code = Some(refusal.class().1.into());
                    job.error_detail = Some(refusal.to_string());
                }
            }
        })
    }
}

/// Counts a try that ended in a fault instead of an outcome, and parks the job after the last.
#[derive(Clone, Debug, Serialize)]
pub struct FailJob(pub JobId);

impl Rule for FailJob {
    fn needs(&self, needs: &mut Needs) {
        needs.jobs.push(self.0);
    }

    fn decide(&self, book: &mut Book, _: &Actor) -> Result<Receipt, Refusal> {
        attempt(book, self.0, |_, job| {
            job.error_code = Some("internal_error".into());
            job.error_detail = Some(
                "The purchase could not be stored; nothing was charged. See the server's log."
                    .into(),
            );
            if job.attempts >= JOB_TRIES {
                job.status = JobStatus::Parked;
            }
        })
    }
}

fn attempt(
    book: &mut Book,
    id: JobId,
    work: impl FnOnce(&mut Book, &mut Job),
) -> Result<Receipt, Refusal> {
    let mut job = book.jobs.get(&id).ok_or(Refusal::JobNotFound(id))?.clone();
    if job.status == JobStatus::Queued {
        job.attempts += 1;
        work(book, &mut job);
        if job.status != JobStatus::Queued {
            job.finished_at = Some(book.now);
            book.emit("job", job.status.as_str(), &JobView::from(job.clone()));
        }
        book.jobs.put(id, job.clone());
    }
    Ok(Receipt::Job(job.into()))
}

fn purchase_of(job: &Job) -> Result<Purchase, Refusal> {
    Ok(Purchase {
        product_id: job.product_id.clone(),
        user_id: job.user_id.clone(),
        quantity: Quantity::new(job.quantity).map_err(|rule| Refusal::invalid("quantity", rule))?,
        currency: None,
        reference: job.reference.clone(),
        metadata: job.metadata.clone(),
        queued: false,
    })
}
