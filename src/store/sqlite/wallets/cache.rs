//! The wallets that the writer knows, in about 100 bytes each, so that a million fit.

use std::{hash::BuildHasher, hint::black_box};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use slab::Slab;

use crate::{
    ledger::{Account, Currency, Timestamp, TransactionId, UserId, Wallet, WalletName, Wallets},
    store::sql::record,
};

/// A little over a million wallets that have no controls, holds or credit.
const MOST_BYTES: usize = 93 * 1024 * 1024;

/// From this many slots the cache takes all its room at once, as doubling would need half as much again for a while.
const SLOTS_BEFORE_ALL: usize = 128 * 1024;
/// How many wallets [`Cache::fetch_ahead`] should be given at a time.
pub const FETCHED_TOGETHER: usize = 64;

/// The columns of a wallet's row that a movement changes.
pub struct Standing {
    pub id: Account,
    pub balance: i64,
    pub last_entry: Option<TransactionId>,
    pub entries: i64,
    pub unmarked_kinds: i64,
}

record!(Standing, "wallets", key: [id], fixed: [], changing: [balance, last_entry, entries, unmarked_kinds]);

impl Standing {
    pub fn of(wallet: &Wallet) -> Self {
        let &Wallet { id, balance, last_entry, entries, unmarked_kinds, .. } = wallet;
        Self { id, balance, last_entry, entries, unmarked_kinds }
    }

    pub fn given_to(self, wallet: Wallet) -> Wallet {
        let Self { id, balance, last_entry, entries, unmarked_kinds } = self;
        Wallet { id, balance, last_entry, entries, unmarked_kinds, ..wallet }
    }
}

pub struct Cached {
    user_id: UserId,
    currency: Currency,
    id: Account,
    created_at: Timestamp,
    balance: i64,
    /// 0 if it has none.
    last_entry: i64,
    entries: i64,
    unmarked_kinds: u16,
    /// It is ahead of its row, and so cannot be dropped.
    is_late: bool,
    /// Only a wallet with controls, holds or credit needs more than the fields above.
    whole: Option<Box<Wallet>>,
}

impl Cached {
    pub fn as_stored(wallet: &Wallet) -> Self {
        Self::new(wallet, false)
    }

    fn new(wallet: &Wallet, is_late: bool) -> Self {
        let mut cached = Self {
            user_id: wallet.user_id.clone(),
            currency: wallet.currency,
            id: wallet.id,
            created_at: wallet.created_at,
            balance: wallet.balance,
            last_entry: wallet.last_entry.map_or(0, |id| id.0),
            entries: wallet.entries,
            unmarked_kinds: wallet.unmarked_kinds as u16,
            is_late,
            whole: None,
        };
        if cached.wallet() != *wallet {
            cached.whole = Some(Box::new(wallet.clone()));
        }
        cached
    }

    pub fn standing(&self) -> Standing {
        if let Some(whole) = &self.whole {
            return Standing::of(whole);
        }
        Standing {
            id: self.id,
            balance: self.balance,
            last_entry: (self.last_entry != 0).then_some(TransactionId(self.last_entry)),
            entries: self.entries,
            unmarked_kinds: self.unmarked_kinds.into(),
        }
    }

    pub fn wallet(&self) -> Wallet {
        if let Some(whole) = &self.whole {
            return Wallet::clone(whole);
        }
        let name = (self.user_id.clone(), self.currency);
        self.standing().given_to(Wallet::new(self.id, name, self.created_at))
    }

    pub fn name(&self) -> (&UserId, &Currency) {
        (&self.user_id, &self.currency)
    }

    /// Near enough: a short id lies within the struct, and limits and usage are allowed for.
    fn bytes(&self) -> usize {
        let id_bytes = self.user_id.as_str().len();
        let spilled = if id_bytes > size_of::<UserId>() { id_bytes } else { 0 };
        let whole = if self.whole.is_some() { 2 * size_of::<Wallet>() + spilled } else { 0 };
        size_of::<Self>() + spilled + whole
    }
}

/// Where a late wallet is in the cache. These sort as the rows lie on disk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    id: Account,
    slot: usize,
}

/// What putting a wallet in has done.
pub struct Put {
    pub bytes: usize,
    /// Its place, if it is late now and was not before.
    pub newly_late: Option<Place>,
}

/// With a part of the name's hash, so that the table can grow without visiting every wallet.
struct Named {
    hash: u32,
    slot: u32,
}

/// The table takes bits from both ends of a 64-bit hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[derive(Default)]
pub struct Cache {
    slots: Slab<Cached>,
    by_name: HashTable<Named>,
    hasher: RandomState,
    bytes: usize,
    /// Goes round the slots, and drops wallets when room is needed.
    hand: usize,
}

impl Cache {
    pub fn is_full(&self) -> bool {
        self.bytes >= MOST_BYTES
    }

    fn hash_of(&self, name: (&UserId, &Currency)) -> u32 {
        self.hasher.hash_one(name) as u32
    }

    fn slot_of(&self, name: (&UserId, &Currency)) -> Option<usize> {
        let hash = self.hash_of(name);
        let is_it = |it: &Named| it.hash == hash && self.slots[it.slot as usize].name() == name;
        self.by_name.find(widened(hash), is_it).map(|it| it.slot as usize)
    }

    /// Only makes the next look-ups of these names quick. Each takes three reads of memory that the
    /// processor's caches lack, and in these short loops it waits for many of them at once.
    pub fn fetch_ahead<'a>(&self, names: impl Iterator<Item = (&'a UserId, &'a Currency)>) {
        let hashes: Vec<u32> = names.map(|name| self.hash_of(name)).collect();
        let named = |hash: &u32| self.by_name.find(widened(*hash), |it| it.hash == *hash);
        let slots: Vec<u32> = hashes.iter().filter_map(named).map(|it| it.slot).collect();
        for slot in slots {
            let cached = &self.slots[slot as usize];
            black_box((cached.id, cached.entries, cached.currency, cached.is_late));
        }
    }

    fn get(&self, (user_id, currency): &WalletName) -> Option<&Cached> {
        self.slot_of((user_id, currency)).map(|slot| &self.slots[slot])
    }

    /// Gives a book those of these wallets that are here.
    pub fn load_into(&self, wallets: &mut Wallets, names: &[&WalletName]) {
        for some in names.chunks(FETCHED_TOGETHER) {
            self.fetch_ahead(some.iter().map(|(user_id, currency)| (user_id, currency)));
            for cached in some.iter().filter_map(|name| self.get(name)) {
                wallets.load(cached.wallet());
            }
        }
    }

    /// Adds a wallet as its row has it, unless it is here already and so may be ahead of that.
    pub fn learn(&mut self, stored: Cached) {
        if self.slot_of(stored.name()).is_none() {
            self.insert(stored);
        }
    }

    pub fn put(&mut self, wallet: &Wallet, is_late: bool) -> Put {
        let cached = Cached::new(wallet, is_late);
        let bytes = cached.bytes();
        let (slot, was_late) = match self.slot_of(cached.name()) {
            Some(slot) => {
                let old = std::mem::replace(&mut self.slots[slot], cached);
                self.bytes = self.bytes - old.bytes() + bytes;
                (slot, old.is_late)
            }
            None => (self.insert(cached), false),
        };
        Put { bytes, newly_late: (is_late && !was_late).then_some(Place { id: wallet.id, slot }) }
    }

    fn insert(&mut self, cached: Cached) -> usize {
        if self.slots.capacity() == SLOTS_BEFORE_ALL {
            self.slots.reserve(MOST_BYTES / size_of::<Cached>());
        }
        self.bytes += cached.bytes();
        let hash = self.hash_of(cached.name());
        let slot = self.slots.insert(cached);
        let named = Named { hash, slot: slot as u32 };
        self.by_name.insert_unique(widened(hash), named, |it| widened(it.hash));
        slot
    }

    /// Drops wallets that are not late, until the rest fit.
    pub fn make_room(&mut self) {
        self.shrink_below(MOST_BYTES);
    }

    fn shrink_below(&mut self, bytes: usize) {
        for _ in 0..self.slots.capacity() {
            if self.bytes < bytes {
                return;
            }
            self.hand = (self.hand + 1) % self.slots.capacity();
            if self.slots.get(self.hand).is_some_and(|cached| !cached.is_late) {
                self.remove(self.hand);
            }
        }
    }

    fn remove(&mut self, slot: usize) {
        let cached = self.slots.remove(slot);
        self.bytes -= cached.bytes();
        let hash = widened(self.hash_of(cached.name()));
        let entry = self.by_name.find_entry(hash, |it| it.slot as usize == slot);
        if let Ok(entry) = entry {
            entry.remove();
        }
    }

    /// The wallet at a place, unless its row has been written since.
    pub fn late_at(&self, place: Place) -> Option<&Cached> {
        self.slots.get(place.slot).filter(|cached| cached.id == place.id && cached.is_late)
    }

    pub fn mark_written(&mut self, place: Place) {
        if self.late_at(place).is_some() {
            self.slots[place.slot].is_late = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wallet(number: i64) -> Wallet {
        let name = (format!("user-{number}").parse().unwrap(), "IDR".parse().unwrap());
        let plain = Wallet::new(Account(number), name, Timestamp(5));
        Wallet { balance: number, frozen: number % 3 == 0, ..plain }
    }

    #[test]
    fn room_is_made_only_at_the_cost_of_wallets_whose_rows_are_current() {
        let mut cache = Cache::default();
        for number in 1..=100 {
            cache.put(&wallet(number), number % 10 == 0);
        }
        cache.shrink_below(0);
        for number in 1..=100 {
            let kept = cache.get(&wallet(number).name()).map(Cached::wallet);
            assert_eq!(kept, (number % 10 == 0).then(|| wallet(number)));
        }
    }

    #[test]
    fn a_place_does_not_lead_to_the_next_wallet_in_its_slot() {
        let mut cache = Cache::default();
        let first = cache.put(&wallet(1), true).newly_late.unwrap();
        cache.put(&wallet(1), false);
        cache.shrink_below(0);
        let second = cache.put(&wallet(2), true).newly_late.unwrap();
        assert_eq!(first.slot, second.slot);
        cache.mark_written(first);
        assert!(cache.late_at(second).is_some());
    }

    #[test]
    fn a_row_that_is_read_does_not_replace_a_late_wallet() {
        let (mut cache, late) = (Cache::default(), Wallet { balance: 99, ..wallet(1) });
        cache.put(&late, true);
        cache.learn(Cached::as_stored(&wallet(1)));
        assert_eq!(cache.get(&late.name()).unwrap().wallet(), late);
    }
}
