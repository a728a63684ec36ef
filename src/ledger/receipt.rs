//! What a successful operation tells its caller.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::{
    Account, Book, Currency, Denomination, Hold, HoldId, IntentView, Job, JobId, JobStatus,
    KeyName, NotificationView, OrderId, PeriodLimit, PeriodLimits, Product, ProductId, Share,
    ShareView, Tier, TierName, Timestamp, TransactionId, UserId, Wallet,
    operations::Acknowledgement,
};

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Receipt {
    Payment(PaymentReceipt),
    Hold(HoldReceipt),
    Stock(StockReceipt),
    Queued(QueuedReceipt),
    Wallet(WalletView),
    NewWallet(WalletView),
    Product(Product),
    NewProduct(Product),
    Currency(Denomination),
    NewCurrency(Denomination),
    Tier(Tier),
    NewTier(Tier),
    Job(JobReceipt),
    Intent(IntentView),
    Notification(NotificationView),
    Acknowledgement(Acknowledgement),
    Key(KeyReceipt),
    /// For work that no caller reads the result of.
    Done,
}

/// The few facts of an answer that sekali itself acts on. Their names are those in the answer's JSON.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Gist {
    pub transaction_id: Option<TransactionId>,
    pub hold_id: Option<HoldId>,
    pub job_id: Option<JobId>,
    pub currency: Option<Currency>,
    pub amount: Option<i64>,
    pub version: Option<i64>,
    /// Whether a gateway's message said anything that was not known.
    #[serde(default)]
    pub new: bool,
    /// See [`JobReceipt::ended_as`].
    #[serde(skip)]
    pub job_ended_as: Option<&'static str>,
}

impl Gist {
    /// Reads it back from a receipt's JSON, which is all that is stored of a receipt.
    pub fn of_stored(json: &str) -> Self {
        serde_json::from_str(json).unwrap_or_default()
    }

    pub fn can_be_linked(&self) -> bool {
        self.transaction_id.is_some() || self.hold_id.is_some()
    }
}

impl Receipt {
    pub fn gist(&self) -> Gist {
        let none = Gist::default();
        match self {
            Self::Payment(it) => Gist {
                transaction_id: Some(it.transaction_id),
                hold_id: it.hold_id,
                currency: Some(it.currency),
                amount: Some(it.amount),
                ..none
            },
            Self::Hold(it) => Gist {
                hold_id: Some(it.hold_id),
                currency: Some(it.currency),
                amount: Some(it.amount),
                ..none
            },
            Self::Queued(it) => {
                Gist { job_id: Some(it.job_id), currency: Some(it.currency), ..none }
            }
            Self::Wallet(it) | Self::NewWallet(it) => Gist { version: Some(it.version), ..none },
            Self::Product(it) | Self::NewProduct(it) => Gist { version: Some(it.version), ..none },
            Self::Tier(it) | Self::NewTier(it) => Gist { version: Some(it.version), ..none },
            Self::Acknowledgement(it) => Gist { new: it.new, ..none },
            Self::Job(it) => Gist { job_ended_as: it.ended_as, ..none },
            Self::Stock(_)
            | Self::Currency(_)
            | Self::NewCurrency(_)
            | Self::Intent(_)
            | Self::Notification(_)
            | Self::Key(_)
            | Self::Done => none,
        }
    }
}

/// What became of an idempotency key that has no receipt of its own.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct KeyReceipt {
    #[schema(example = "cancelled")]
    pub status: &'static str,
    pub idempotency_key: Option<KeyName>,
}

const SUCCESS: &str = "success";

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PaymentReceipt {
    #[schema(example = "success")]
    pub status: &'static str,
    pub transaction_id: TransactionId,
    pub user_id: UserId,
    pub currency: Currency,
    #[schema(example = 50_000)]
    pub amount: i64,
    /// The balance of `user_id` afterwards.
    #[schema(example = 150_000)]
    pub new_balance: i64,
    pub processed_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_user_id: Option<UserId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_user_id: Option<UserId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order_id: Option<OrderId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold_id: Option<HoldId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original_transaction_id: Option<TransactionId>,
    /// How much of the original is refunded now, this refund included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refunded_total: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shares: Vec<ShareView>,
}

impl PaymentReceipt {
    pub fn new(book: &Book, transaction_id: TransactionId, wallet: Account, amount: i64) -> Self {
        let wallet = book.account(wallet);
        Self {
            status: SUCCESS,
            transaction_id,
            user_id: wallet.user_id.clone(),
            currency: wallet.currency,
            amount,
            new_balance: wallet.balance,
            processed_at: book.now,
            from_user_id: None,
            to_user_id: None,
            order_id: None,
            hold_id: None,
            original_transaction_id: None,
            refunded_total: None,
            expires_at: None,
            shares: Vec::new(),
        }
    }

    pub fn with_shares(self, book: &Book, shares: &[Share]) -> Self {
        let view = |it: &Share| ShareView {
            user_id: book.account(it.wallet).user_id.clone(),
            amount: it.amount,
        };
        Self { shares: shares.iter().map(view).collect(), ..self }
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct HoldReceipt {
    #[schema(example = "success")]
    pub status: &'static str,
    pub hold_id: HoldId,
    pub user_id: UserId,
    pub currency: Currency,
    pub amount: i64,
    pub expires_at: Timestamp,
    pub new_balance: i64,
    pub held: i64,
    pub available: i64,
    pub processed_at: Timestamp,
}

impl HoldReceipt {
    pub fn new(book: &Book, hold: &Hold) -> Self {
        let wallet = book.account(hold.wallet_id);
        Self {
            status: SUCCESS,
            hold_id: hold.id,
            user_id: wallet.user_id.clone(),
            currency: wallet.currency,
            amount: hold.amount,
            expires_at: hold.expires_at,
            new_balance: wallet.balance,
            held: wallet.held,
            available: wallet.available(),
            processed_at: book.now,
        }
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct StockReceipt {
    #[schema(example = "success")]
    pub status: &'static str,
    pub product_id: ProductId,
    pub delta: i64,
    pub stock: i64,
    pub processed_at: Timestamp,
}

impl StockReceipt {
    pub fn new(product: &Product, delta: i64, processed_at: Timestamp) -> Self {
        Self {
            status: SUCCESS,
            product_id: product.id.clone(),
            delta,
            stock: product.stock,
            processed_at,
        }
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct QueuedReceipt {
    pub status: JobStatus,
    pub job_id: JobId,
    pub currency: Currency,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct WalletView {
    pub user_id: UserId,
    pub currency: Currency,
    /// Everything in the wallet, held and promotional money included.
    pub balance: i64,
    pub held: i64,
    /// What can be spent now, overdraft included.
    pub available: i64,
    /// The part of `available` that can also be withdrawn or transferred.
    pub withdrawable: i64,
    /// The part of `available` that will expire.
    pub promotional: i64,
    /// How far the wallet is past its overdraft limit.
    pub debt: i64,
    pub frozen: bool,
    pub overdraft_limit: i64,
    pub max_balance: Option<i64>,
    pub blocked: bool,
    pub closed: bool,
    pub tier: Option<TierName>,
    #[schema(value_type = Vec<PeriodLimit>)]
    pub limits: PeriodLimits,
    pub low_balance: Option<i64>,
    pub commission_bps: i64,
    /// The `ETag`. It rises when a control changes.
    pub version: i64,
    pub created_at: Timestamp,
}

impl From<&Wallet> for WalletView {
    fn from(wallet: &Wallet) -> Self {
        Self {
            user_id: wallet.user_id.clone(),
            currency: wallet.currency,
            balance: wallet.balance,
            held: wallet.held,
            available: wallet.available(),
            withdrawable: wallet.withdrawable(),
            promotional: wallet.promotional,
            debt: wallet.debt,
            frozen: wallet.frozen,
            overdraft_limit: wallet.overdraft_limit,
            max_balance: wallet.max_balance,
            blocked: wallet.blocked,
            closed: wallet.closed,
            tier: wallet.tier.clone(),
            limits: wallet.limits.clone(),
            low_balance: wallet.low_balance,
            commission_bps: wallet.commission_bps,
            version: wallet.version,
            created_at: wallet.created_at,
        }
    }
}

/// One turn of a job.
#[derive(Clone, Debug, Serialize)]
pub struct JobReceipt {
    #[serde(flatten)]
    pub job: JobView,
    /// `success` or a problem's code, if it is this turn that ended the job.
    #[serde(skip)]
    pub ended_as: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct JobView {
    pub job_id: JobId,
    pub status: JobStatus,
    pub user_id: UserId,
    pub product_id: ProductId,
    pub quantity: i64,
    pub expected_amount: Option<i64>,
    pub attempts: i64,
    pub order_id: Option<OrderId>,
    pub transaction_id: Option<TransactionId>,
    pub error: Option<JobError>,
    pub created_at: Timestamp,
    pub finished_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct JobError {
    pub code: String,
    pub detail: String,
    /// The same facts that the refusal has as a problem, such as `stock`.
    #[serde(flatten)]
    #[schema(ignore)]
    pub fields: Map<String, Value>,
}

impl From<Job> for JobView {
    fn from(job: Job) -> Self {
        let fields = job.error_fields.and_then(|json| serde_json::from_str(&json).ok());
        Self {
            job_id: job.id,
            status: job.status,
            user_id: job.user_id,
            product_id: job.product_id,
            quantity: job.quantity,
            expected_amount: job.expected_amount,
            attempts: job.attempts,
            order_id: job.order_id,
            transaction_id: job.order_id.map(|order| TransactionId(order.0)),
            error: job.error_code.zip(job.error_detail).map(|(code, detail)| JobError {
                code,
                detail,
                fields: fields.unwrap_or_default(),
            }),
            created_at: job.created_at,
            finished_at: job.finished_at,
        }
    }
}
