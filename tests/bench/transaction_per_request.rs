//! A baseline: the obvious actix and SQLite server, with one synced transaction for each request.

use actix_web::{App, HttpRequest, HttpResponse, HttpServer, error::ErrorInternalServerError, web};
use r2d2_sqlite::SqliteConnectionManager;
use rusqlite::{OptionalExtension, TransactionBehavior};

type Pool = r2d2::Pool<SqliteConnectionManager>;

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    CREATE TABLE wallets (user_id TEXT PRIMARY KEY, balance INTEGER NOT NULL CHECK (balance >= 0)) STRICT;
    CREATE TABLE entries (id INTEGER PRIMARY KEY, user_id TEXT, amount INTEGER, new_balance INTEGER) STRICT;
    CREATE INDEX entries_by_user ON entries (user_id, id);
    CREATE TABLE idempotency_keys (key TEXT PRIMARY KEY, response TEXT NOT NULL) STRICT;";

#[derive(serde::Deserialize)]
struct Topup {
    user_id: String,
    amount: i64,
}

fn credit(pool: &Pool, key: &str, Topup { user_id, amount }: &Topup) -> anyhow::Result<String> {
    let mut connection = pool.get()?;
    let db = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let first = db
        .prepare_cached("SELECT response FROM idempotency_keys WHERE key = ?")?
        .query_row([key], |row| row.get(0));
    if let Some(response) = first.optional()? {
        return Ok(response);
    }
    let upsert = "INSERT INTO wallets VALUES (?1, ?2) ON CONFLICT DO UPDATE SET balance = balance + ?2 RETURNING balance";
    let balance: i64 = db.prepare_cached(upsert)?.query_row((user_id, amount), |row| row.get(0))?;
    db.prepare_cached("INSERT INTO entries VALUES (NULL, ?, ?, ?)")?
        .execute((user_id, amount, balance))?;
    let response = serde_json::json!({"status": "success", "new_balance": balance}).to_string();
    db.prepare_cached("INSERT INTO idempotency_keys VALUES (?, ?)")?.execute((key, &response))?;
    db.commit()?;
    Ok(response)
}

async fn topup(
    pool: web::Data<Pool>,
    request: HttpRequest,
    body: web::Json<Topup>,
) -> actix_web::Result<String> {
    let key = request
        .headers()
        .get("idempotency-key")
        .and_then(|key| key.to_str().ok())
        .unwrap_or_default()
        .to_owned();
    web::block(move || credit(&pool, &key, &body)).await?.map_err(ErrorInternalServerError)
}

#[actix_web::main]
async fn main() -> anyhow::Result<()> {
    let set_up = |it: &mut rusqlite::Connection| {
        it.execute_batch("PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL")
    };
    let pool = web::Data::new(Pool::new(
        SqliteConnectionManager::file(std::env::var("SEKALI_DB")?).with_init(set_up),
    )?);
    pool.get()?.execute_batch(SCHEMA)?;
    let app = move || {
        App::new()
            .app_data(pool.clone())
            .route("/topup", web::post().to(topup))
            .route("/healthz", web::to(HttpResponse::Ok))
    };
    Ok(HttpServer::new(app).bind(std::env::var("SEKALI_LISTEN")?)?.run().await?)
}
