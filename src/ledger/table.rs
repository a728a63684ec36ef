//! The containers of a book. Each remembers what was done to it, so that it can be saved or undone.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

/// What a book needs from each of its containers.
pub(super) trait Part {
    fn set_savepoint(&mut self);
    fn release_savepoint(&mut self);
    fn return_to_savepoint(&mut self);
    /// Rises with every change.
    fn revision(&self) -> u64;
}

#[derive(Clone, Debug)]
struct Slot<V> {
    value: V,
    is_touched: bool,
}

/// A row that the batch has written, and the row that the store has for it.
#[derive(Clone, Debug)]
struct Touch<K, V> {
    key: K,
    stored: Option<V>,
}

#[derive(Clone, Debug)]
struct Savepoint<K, V> {
    touches: usize,
    replaced: Vec<(K, Option<Slot<V>>)>,
}

/// The loaded rows of one table.
#[derive(Clone, Debug)]
pub struct Table<K, V> {
    rows: HashMap<K, Slot<V>>,
    /// Keys that the store was asked for and does not have.
    absent: HashSet<K>,
    touches: Vec<Touch<K, V>>,
    savepoint: Option<Savepoint<K, V>>,
    revision: u64,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self {
            rows: HashMap::default(),
            absent: HashSet::default(),
            touches: Vec::new(),
            savepoint: None,
            revision: 0,
        }
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Table<K, V> {
    pub fn reserve(&mut self, rows: usize) {
        self.rows.reserve(rows);
        self.touches.reserve(rows);
    }

    /// Adds a row as the store holds it.
    pub fn load(&mut self, key: K, value: V) {
        self.rows.insert(key, Slot { value, is_touched: false });
    }

    /// Notes that the store was asked for these keys, so that any which are not loaded do not exist.
    pub fn looked_for<'k>(&mut self, keys: impl IntoIterator<Item = &'k K>)
    where
        K: 'k,
    {
        for key in keys {
            if !self.rows.contains_key(key) {
                self.absent.insert(key.clone());
            }
        }
    }

    /// A row that a caller named. Panics if the rule did not declare it in its `needs`, because
    /// "not loaded" would then be answered as "does not exist".
    #[track_caller]
    pub fn find(&self, key: &K) -> Option<&V> {
        let row = self.get(key);
        assert!(
            row.is_some() || self.absent.contains(key),
            "a rule read a {} that its `needs` did not declare",
            std::any::type_name::<V>()
        );
        row
    }

    /// A row that is loaded along with another, if there is one.
    pub fn get(&self, key: &K) -> Option<&V> {
        self.rows.get(key).map(|slot| &slot.value)
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> {
        self.rows.values().map(|slot| &slot.value)
    }

    /// Adds a row or replaces it.
    pub fn put(&mut self, key: K, value: V) {
        if self.rows.contains_key(&key) {
            *self.edit(&key) = value;
            return;
        }
        self.revision += 1;
        if let Some(savepoint) = &mut self.savepoint {
            savepoint.replaced.push((key.clone(), None));
        }
        self.touches.push(Touch { key: key.clone(), stored: None });
        self.rows.insert(key, Slot { value, is_touched: true });
    }

    /// Panics if the row is not there: a guard has always found it first.
    pub fn edit(&mut self, key: &K) -> &mut V {
        let slot = self.rows.get_mut(key).expect("a guard found this row");
        self.revision += 1;
        if let Some(savepoint) = &mut self.savepoint {
            savepoint.replaced.push((key.clone(), Some(slot.clone())));
        }
        if !slot.is_touched {
            slot.is_touched = true;
            self.touches.push(Touch { key: key.clone(), stored: Some(slot.value.clone()) });
        }
        &mut slot.value
    }

    pub fn new_rows(&self) -> impl Iterator<Item = &V> {
        let new = self.touches.iter().filter(|touch| touch.stored.is_none());
        new.map(|touch| &self.rows[&touch.key].value)
    }

    /// Each changed row as it was loaded, and as it is now.
    pub fn changes(&self) -> impl Iterator<Item = (&V, &V)> {
        self.touches
            .iter()
            .filter_map(|touch| Some((touch.stored.as_ref()?, &self.rows[&touch.key].value)))
    }

    pub fn changed_rows(&self) -> impl Iterator<Item = &V> {
        self.changes().map(|(_, now)| now)
    }

    pub fn unchanged_rows(&self) -> impl Iterator<Item = &V> {
        self.rows.values().filter(|slot| !slot.is_touched).map(|slot| &slot.value)
    }
}

impl<K: Eq + Hash, V> Part for Table<K, V> {
    fn set_savepoint(&mut self) {
        self.savepoint = Some(Savepoint { touches: self.touches.len(), replaced: Vec::new() });
    }

    fn release_savepoint(&mut self) {
        self.savepoint = None;
    }

    fn return_to_savepoint(&mut self) {
        let savepoint = self.savepoint.take().expect("a savepoint is set");
        self.touches.truncate(savepoint.touches);
        for (key, slot) in savepoint.replaced.into_iter().rev() {
            match slot {
                Some(slot) => self.rows.insert(key, slot),
                None => self.rows.remove(&key),
            };
        }
    }

    fn revision(&self) -> u64 {
        self.revision
    }
}

/// The new rows of an append-only table.
#[derive(Clone, Debug)]
pub struct Log<V> {
    rows: Vec<V>,
    savepoint: usize,
}

impl<V> Default for Log<V> {
    fn default() -> Self {
        Self { rows: Vec::new(), savepoint: 0 }
    }
}

impl<V> Log<V> {
    pub fn push(&mut self, row: V) {
        self.rows.push(row);
    }
}

impl<V> std::ops::Deref for Log<V> {
    type Target = [V];

    fn deref(&self) -> &[V] {
        &self.rows
    }
}

impl<V> Part for Log<V> {
    fn set_savepoint(&mut self) {
        self.savepoint = self.rows.len();
    }

    fn release_savepoint(&mut self) {}

    fn return_to_savepoint(&mut self) {
        self.rows.truncate(self.savepoint);
    }

    fn revision(&self) -> u64 {
        self.rows.len() as u64
    }
}
