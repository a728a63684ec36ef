//! What every lock table promises. `first` and `second` are two handles on one table, or two
//! clients of one Redis, which stand for two processes.

use futures_util::future::join_all;
use sekali::locks::{Denied, Locks};

use crate::{LONG, SHORT, connect, is_held, services::redis::Redis};

macro_rules! on_both_tables {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn memory() {
                let locks = Locks::memory();
                $test(locks.clone(), locks).await;
            }

            #[tokio::test]
            #[ignore = "needs redis-server"]
            async fn redis() {
                let redis = Redis::start();
                $test(connect(&redis.url(), "t:"), connect(&redis.url(), "t:")).await;
            }
        }
    )*};
}

on_both_tables!(
    one_of_many_wins,
    a_denial_says_how_long_to_wait,
    a_retry_right_after_a_drop_succeeds,
    a_thread_without_a_runtime_can_release,
    a_kept_lock_lasts_until_its_ttl,
    a_late_release_spares_the_next_owner,
    a_waiter_gives_up_at_its_deadline,
    waiters_take_turns,
    extreme_ttls_are_usable,
);

async fn one_of_many_wins(first: Locks, second: Locks) {
    let tries =
        [&first, &second].into_iter().cycle().take(50).map(|locks| locks.try_lock("cart", LONG));
    let outcomes = join_all(tries).await;
    assert_eq!(outcomes.iter().filter(|outcome| outcome.is_ok()).count(), 1);
    assert!(!is_held(&second, "Cart").await);
}

async fn a_denial_says_how_long_to_wait(first: Locks, second: Locks) {
    let _guard = first.try_lock("cart", LONG).await.unwrap();
    let Err(Denied::Held { retry_after }) = second.try_lock("cart", SHORT).await else {
        panic!("not denied")
    };
    assert!(retry_after > LONG / 2 && retry_after <= LONG, "{retry_after:?}");
    assert!(is_held(&second, "cart").await, "a denied caller must not release the lock");
}

async fn a_retry_right_after_a_drop_succeeds(first: Locks, _: Locks) {
    for _ in 0..500 {
        drop(first.try_lock("cart", LONG).await.unwrap());
    }
    assert_eq!(first.local_count(), 0);
}

async fn a_thread_without_a_runtime_can_release(first: Locks, second: Locks) {
    let guard = first.try_lock("cart", LONG).await.unwrap();
    drop(first);
    std::thread::spawn(move || drop(guard)).join().unwrap();
    assert!(second.lock_within("cart", LONG, LONG / 20).await.is_ok());
}

async fn a_kept_lock_lasts_until_its_ttl(first: Locks, second: Locks) {
    first.try_lock("long", LONG).await.unwrap().keep();
    first.try_lock("short", SHORT).await.unwrap().keep();
    assert!(second.lock_within("short", LONG, LONG / 20).await.is_ok());
    assert!(is_held(&second, "long").await);
}

async fn a_late_release_spares_the_next_owner(first: Locks, second: Locks) {
    let expired = first.try_lock("cart", SHORT).await.unwrap();
    let _current = second.lock_within("cart", LONG, LONG / 20).await.unwrap();
    drop(expired);
    assert!(is_held(&first, "cart").await);
}

async fn a_waiter_gives_up_at_its_deadline(first: Locks, second: Locks) {
    let _guard = first.try_lock("cart", LONG).await.unwrap();
    let started = std::time::Instant::now();
    assert!(matches!(second.lock_within("cart", LONG, SHORT).await, Err(Denied::Held { .. })));
    assert!(started.elapsed() >= SHORT);
}

async fn waiters_take_turns(first: Locks, second: Locks) {
    let counter = std::cell::Cell::new(0);
    join_all([&first, &second].into_iter().cycle().take(20).map(async |locks| {
        let _guard = locks.lock_within("counter", LONG, LONG / 10).await.unwrap();
        let seen = counter.get();
        tokio::time::sleep(SHORT / 10).await;
        counter.set(seen + 1);
    }))
    .await;
    assert_eq!(counter.get(), 20);
}

async fn extreme_ttls_are_usable(first: Locks, second: Locks) {
    first.try_lock("zero", std::time::Duration::ZERO).await.unwrap().keep();
    first.try_lock("for ever", std::time::Duration::MAX).await.unwrap().keep();
    assert!(is_held(&second, "for ever").await);
}
