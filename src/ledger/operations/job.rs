use serde::Serialize;
use serde_json::json;

use super::{
    Item, Purchase, Rule,
    rule::same_currency,
    sale::{Price, Sale},
};
use crate::{
    ledger::{
        AmountOrZero, Author, Book, Job, JobId, JobReceipt, JobStatus, JobView, Mandate, Needs,
        PaymentReceipt, Quantity, QueuedReceipt, Receipt, Refusal,
    },
    limits::{JOB_TRIES, QUEUED_JOBS},
};

/// Accepts a purchase for later. Stock and funds are judged when its turn comes.
pub(super) fn enqueue(purchase: &Purchase, book: &mut Book) -> Result<Receipt, Refusal> {
    let currency = book.product(&purchase.product_id)?.currency;
    same_currency(purchase.currency, currency)?;
    book.wallet(&purchase.user_id, Some(currency))?;
    if book.backlog.find(&()).is_some_and(|queued| *queued >= QUEUED_JOBS) {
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
        error_fields: None,
        finished_at: None,
        expected_amount: purchase.expected_amount.map(AmountOrZero::get),
        key_id: Some(book.author.key_id.clone()),
        actor: book.author.actor.clone(),
        idempotency_key: book.author.idempotency_key.clone(),
    };
    *book.backlog.edit(&()) += 1;
    book.jobs.put(id, job);
    Ok(Receipt::Queued(QueuedReceipt { status: JobStatus::Queued, job_id: id, currency }))
}

/// Makes a queued purchase. The order and the job's outcome commit together, so it runs once
/// however many workers ask.
#[derive(Clone, Debug, Serialize)]
pub struct RunJob(pub JobId);

impl Rule for RunJob {
    fn needs(&self, needs: &mut Needs) {
        needs.jobs.push(self.0);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        attempt(book, self.0, |book, job| match book.decide(|book| buy(book, job)) {
            Ok(receipt) => {
                job.status = JobStatus::Succeeded;
                job.order_id = receipt.order_id;
                (job.error_code, job.error_detail) = (None, None);
                "success"
            }
            Err(refusal) => {
                job.status = JobStatus::Failed;
                job.error_code = Some(refusal.code().into());
                job.error_detail = Some(refusal.to_string());
                job.error_fields = Some(json!(refusal.fields()).to_string());
                refusal.code()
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

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        attempt(book, self.0, |_, job| {
            let code = "internal_error";
            job.error_code = Some(code.into());
            job.error_detail = Some(
                "The purchase could not be stored; nothing was charged. See the server's log."
                    .into(),
            );
            if job.attempts >= JOB_TRIES {
                job.status = JobStatus::Parked;
            }
            code
        })
    }
}

/// `work` returns how it went: `success`, or a problem's code.
fn attempt(
    book: &mut Book,
    job_id: JobId,
    work: impl FnOnce(&mut Book, &mut Job) -> &'static str,
) -> Result<Receipt, Refusal> {
    let mut job = book.jobs.find(&job_id).ok_or(Refusal::JobNotFound { job_id })?.clone();
    if job.status != JobStatus::Queued {
        return Ok(Receipt::Job(JobReceipt { job: job.into(), ended_as: None }));
    }

    let buyer = Author {
        key_id: job.key_id.clone().unwrap_or_else(|| book.author.key_id.clone()),
        actor: job.actor.clone(),
        idempotency_key: job.idempotency_key.clone(),
        address: None,
        mandate: Mandate::Full,
    };
    let mut ended_as = None;
    book.on_behalf_of(buyer, |book| {
        job.attempts += 1;
        let outcome = work(book, &mut job);
        if job.status != JobStatus::Queued {
            finish(book, &mut job);
            ended_as = Some(outcome);
        }
    });
    book.jobs.put(job_id, job.clone());
    Ok(Receipt::Job(JobReceipt { job: job.into(), ended_as }))
}

fn finish(book: &mut Book, job: &mut Job) {
    job.finished_at = Some(book.now);
    book.emit("job", job.status.as_str(), &JobView::from(job.clone()));
    // It is counted only in a batch that may queue more.
    if book.backlog.get(&()).is_some() {
        *book.backlog.edit(&()) -= 1;
    }
}

fn buy(book: &mut Book, job: &Job) -> Result<PaymentReceipt, Refusal> {
    let quantity =
        Quantity::new(job.quantity).map_err(|rule| Refusal::invalid("quantity", rule))?;
    let sale = Sale {
        user_id: &job.user_id,
        cart_id: None,
        price: Price::Of(&[Item { product_id: job.product_id.clone(), quantity }]),
        expected_amount: job.expected_amount,
        currency: None,
        reference: &job.reference,
        metadata: &job.metadata,
    };
    sale.close(book)
}
