//! Secret keys and user tokens.

use std::{sync::Arc, thread};

use futures_util::FutureExt;
use sekali::{
    engine::{
        Lane, Problem,
        credentials::{Caller, Credentials, Role},
        keys::{self, IssuedKey, NewKey},
    },
    ledger::{
        Mandate, OverlapSeconds, Timestamp, TokenSeconds, UserId, operations::DeclareCurrency,
    },
    limits::{CREDENTIAL_RECHECK, TOKEN_SECONDS},
    store::{LedgerTime, Scope},
};
use serde_json::{Value, json};

use crate::harness::{DAY, Ledger, SECOND, block_on, parse};

const SUPPLIED: &str = "the admin key from the environment";

fn create(ledger: &Ledger, body: Value) -> Result<IssuedKey, Problem> {
    let new: NewKey = parse(body);
    ledger.engine.chore(move |db| keys::create(db, &new)).wait().unwrap()
}

fn write_key(ledger: &Ledger) -> IssuedKey {
    create(ledger, json!({"scope": "write"})).unwrap()
}

fn rotate(ledger: &Ledger, id: &str, seconds: i64) -> Result<IssuedKey, Problem> {
    let (id, overlap) = (id.to_owned(), OverlapSeconds::new(seconds).unwrap());
    ledger.engine.chore(move |db| keys::rotate(db, &id, overlap)).wait().unwrap()
}

fn revoke(ledger: &Ledger, id: &str) -> Result<(), Problem> {
    let id = id.to_owned();
    ledger.engine.chore(move |db| keys::revoke(db, &id)).wait().unwrap()
}

fn credentials(ledger: &Ledger) -> Credentials {
    Credentials::new(ledger.engine.clone(), Some(SUPPLIED))
}

/// Asks as a server that has just started, and so remembers nobody.
fn identify(ledger: &Ledger, secret: &str) -> Option<Arc<Caller>> {
    block_on(credentials(ledger).identify(secret)).unwrap()
}

fn token_for_ayu(ledger: &Ledger, secret: &str, seconds: i64) -> (String, Timestamp) {
    let (issuer, life) = (identify(ledger, secret).unwrap(), TokenSeconds::new(seconds).unwrap());
    block_on(credentials(ledger).issue_token(&issuer, "ayu".parse().unwrap(), life)).unwrap()
}

#[test]
fn a_secret_opens_only_its_own_key() {
    let ledger = Ledger::new();
    let (first, second) = (write_key(&ledger), write_key(&ledger));
    assert_eq!((&first.secret[..3], first.secret.len()), ("sk_", 51));
    for issued in [first, second] {
        let caller = identify(&ledger, &issued.secret).unwrap();
        assert_eq!((&caller.role, &*caller.key_id), (&Role::Key(Scope::Write), &*issued.key.id));
        assert_eq!((caller.namespace(), caller.own_wallet()), ("".into(), None));
    }
    let admin = identify(&ledger, SUPPLIED).unwrap();
    assert_eq!((&admin.role, &*admin.key_id), (&Role::Key(Scope::Admin), "key_env"));
    assert!(identify(&ledger, "sk_wrong").is_none());
}

#[test]
fn a_till_has_its_own_wallet_and_keys_and_a_support_key_its_limit() {
    let ledger = Ledger::with_cash(1);
    let issued = create(&ledger, json!({"scope": "till", "user_id": "ayu"})).unwrap();
    let till = identify(&ledger, &issued.secret).unwrap();
    assert_eq!(till.namespace(), format!("till:{}", issued.key.id));
    assert_eq!((till.own_wallet().map(UserId::as_str), till.user_id()), (Some("ayu"), None));

    ledger.run::<DeclareCurrency>(json!({"code": "COIN", "decimals": 0})).succeeds();
    let limit = json!({"USD": 5, "COIN": 7});
    let issued = create(&ledger, json!({"scope": "support", "daily_limit": limit})).unwrap();
    let support = identify(&ledger, &issued.secret).unwrap();
    assert!(matches!(&support.mandate, Mandate::Support(it) if json!(it) == limit));
}

#[test]
fn a_key_is_not_made_with_a_term_that_it_would_ignore_or_could_never_meet() {
    let ledger = Ledger::with_cash(1);
    for (body, field) in [
        (json!({"scope": "till"}), "user_id"),
        (json!({"scope": "write", "user_id": "ayu"}), "user_id"),
        (json!({"scope": "write", "daily_limit": {"IDR": 5}}), "daily_limit"),
        (json!({"scope": "support", "daily_limit": {"COIN": 5}}), "daily_limit"),
        (json!({"scope": "write", "expires_at": ledger.time_in(0)}), "expires_at"),
    ] {
        assert_eq!(create(&ledger, body).unwrap_err().extra["field"], field);
    }
    let no_wallet = create(&ledger, json!({"scope": "till", "user_id": "budi"}));
    assert_eq!(no_wallet.unwrap_err().code, "wallet_not_found");
}

#[test]
fn a_token_is_its_user_until_it_expires_even_if_it_is_remembered() {
    let ledger = Ledger::new();
    let (token, expires_at) = token_for_ayu(&ledger, SUPPLIED, 60);
    assert_eq!(expires_at, ledger.time_in(60 * SECOND));
    let server = credentials(&ledger);
    ledger.pass(60 * SECOND - 1);
    let user = block_on(server.identify(&token)).unwrap().unwrap();
    assert_eq!((user.namespace(), &*user.key_id), ("user:ayu".into(), "key_env"));
    assert_eq!(user.own_wallet().map(UserId::as_str), Some("ayu"));
    ledger.pass(1);
    assert!(block_on(server.identify(&token)).unwrap().is_none());
}

#[test]
fn a_token_from_a_clock_that_was_far_ahead_is_refused() {
    let ledger = Ledger::new();
    let (token, _) = token_for_ayu(&ledger, SUPPLIED, TOKEN_SECONDS);
    ledger.pass(-60 * SECOND);
    // Format 1 kept no record of the time at which it made a token.
    let time = LedgerTime { now: ledger.time_in(-DAY), lead_ms: 0 };
    ledger.engine.chore(move |db| db.note_ledger_time(time)).wait().unwrap();
    assert!(identify(&ledger, &token).is_some());
    ledger.pass(-1);
    assert!(identify(&ledger, &token).is_none());
}

#[test]
fn a_token_lasts_as_long_as_was_asked_while_the_clock_is_behind_the_ledger() {
    let ledger = Ledger::with_cash(1);
    ledger.pass(-3_600 * SECOND);
    let (token, _) = token_for_ayu(&ledger, SUPPLIED, 60);
    let server = credentials(&ledger);
    assert!(block_on(server.identify(&token)).unwrap().is_some());
    ledger
        .engine
        .chore(|db| db.ledger_time().and_then(|it| db.note_ledger_time(it)))
        .wait()
        .unwrap();
    ledger.pass(30 * SECOND);
    ledger.top_up("ayu", 1);
    ledger.pass(30 * SECOND);
    assert!(block_on(server.identify(&token)).unwrap().is_none());
}

#[test]
fn revoking_a_key_ends_it_and_its_tokens_within_the_recheck() {
    let ledger = Ledger::new();
    let issued = write_key(&ledger);
    let (token, _) = token_for_ayu(&ledger, &issued.secret, 60);
    let server = credentials(&ledger);
    let is_valid = |secret: &String| block_on(server.identify(secret)).unwrap().is_some();
    assert_eq!([&issued.secret, &token].map(is_valid), [true; 2]);
    revoke(&ledger, &issued.key.id).unwrap();
    thread::sleep(CREDENTIAL_RECHECK);
    assert_eq!([&issued.secret, &token].map(is_valid), [false; 2]);

    assert_eq!(rotate(&ledger, &issued.key.id, 0).unwrap_err().code, "key_ended");
    assert_eq!(revoke(&ledger, "key_unknown").unwrap_err().code, "key_not_found");
}

#[test]
fn rotation_keeps_the_key_and_its_tokens_and_the_old_secret_for_the_overlap() {
    let ledger = Ledger::new();
    let old = write_key(&ledger);
    let (token, _) = token_for_ayu(&ledger, &old.secret, 600);
    let new = rotate(&ledger, &old.key.id, 60).unwrap();
    let key_of = |secret: &String| identify(&ledger, secret).map(|it| it.key_id == old.key.id);
    ledger.pass(60 * SECOND - 1);
    assert_eq!(key_of(&old.secret), Some(true));
    ledger.pass(1);
    assert_eq!([&old.secret, &new.secret, &token].map(key_of), [None, Some(true), Some(true)]);
}

#[test]
fn the_use_of_a_key_is_noted_once_a_minute_and_not_for_its_tokens() {
    let ledger = Ledger::new();
    let issued = write_key(&ledger);
    let last_use_after = |secret: &str| {
        identify(&ledger, secret).unwrap();
        // The note is a chore, and so is ahead of this one.
        ledger.engine.chore(|db| db.api_keys()).wait().unwrap()[0].last_used_at
    };
    let first = Some(ledger.time_in(0));
    let (token, _) = token_for_ayu(&ledger, &issued.secret, 600);
    assert_eq!(last_use_after(&token), first);
    ledger.pass(60 * SECOND - 1);
    assert_eq!(last_use_after(&issued.secret), first);
    ledger.pass(1);
    assert_eq!(last_use_after(&token), first);
    assert_eq!(last_use_after(&issued.secret), Some(ledger.time_in(0)));
}

#[test]
fn keys_that_were_just_seen_are_known_without_the_database() {
    let ledger = Ledger::new();
    let secrets = [write_key(&ledger).secret, write_key(&ledger).secret];
    let are_remembered = || {
        let server = credentials(&ledger);
        for secret in &secrets {
            block_on(server.identify(secret)).unwrap();
        }
        let _only_place = block_on(ledger.engine.enter(Lane::Keys));
        secrets.iter().all(|secret| server.identify(secret).now_or_never().is_some())
    };
    // On a busy machine, a try can take longer than they are remembered.
    assert!((0..20).any(|_| are_remembered()));
}
