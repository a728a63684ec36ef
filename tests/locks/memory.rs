use sekali::locks::{Denied, Locks, MAX_LOCKS};

use crate::{LONG, SHORT, is_held, services::eventually};

#[tokio::test]
async fn a_million_expired_locks_are_swept() {
    let locks = Locks::memory();
    for number in 0..1_000_000 {
        locks.try_lock(&number.to_string(), SHORT).await.unwrap().keep();
    }
    eventually("the table is empty", || locks.local_count() == 0);
    assert_eq!(locks.redis_is_up(), None);
}

#[tokio::test]
async fn a_full_table_refuses_new_names_and_forgets_none() {
    let locks = Locks::memory();
    let guard = locks.try_lock("0", LONG).await.unwrap();
    for number in 1..MAX_LOCKS {
        locks.try_lock(&number.to_string(), LONG).await.unwrap().keep();
    }
    assert_eq!(locks.lock_within("one more", LONG, LONG).await.unwrap_err(), Denied::Full);
    assert!(is_held(&locks, "1").await);
    drop(guard);
    assert!(locks.try_lock("one more", LONG).await.is_ok());
}
