use std::hash::Hash;

use foldhash::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Stored,
    Changed,
    New,
}

/// The loaded rows of one table, which remembers what must be written back.
#[derive(Clone, Debug)]
pub struct Table<K, V> {
    rows: HashMap<K, (V, State)>,
    /// The keys of new and changed rows, each once.
    touched: Vec<K>,
    savepoint: Option<Savepoint<K, V>>,
}

#[derive(Clone, Debug)]
struct Savepoint<K, V> {
    touched: usize,
    replaced: Vec<(K, Option<(V, State)>)>,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { rows: HashMap::default(), touched: Vec::new(), savepoint: None }
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Table<K, V> {
    /// Adds a row as the store holds it.
    pub fn load(&mut self, key: K, value: V) {
        self.rows.insert(key, (value, State::Stored));
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.rows.get(key).map(|(value, _)| value)
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> {
        self.rows.values().map(|(value, _)| value)
    }

    /// Adds a row or replaces it.
    pub fn put(&mut self, key: K, value: V) {
        if self.rows.contains_key(&key) {
            *self.edit(&key) = value;
            return;
        }
        if let Some(savepoint) = &mut self.savepoint {
            savepoint.replaced.push((key.clone(), None));
        }
        self.touched.push(key.clone());
        self.rows.insert(key, (value, State::New));
    }

    /// Panics if the row is not there: a guard has always found it first.
    pub fn edit(&mut self, key: &K) -> &mut V {
        let row = self.rows.get_mut(key).expect("a guard found this row");
        if let Some(savepoint) = &mut self.savepoint {
            savepoint.replaced.push((key.clone(), Some(row.clone())));
        }
        if row.1 == State::Stored {
            row.1 = State::Changed;
            self.touched.push(key.clone());
        }
        &mut row.0
    }

    pub fn new_rows(&self) -> impl Iterator<Item = &V> {
        self.touched_rows(State::New)
    }

    pub fn changed_rows(&self) -> impl Iterator<Item = &V> {
        self.touched_rows(State::Changed)
    }

    fn touched_rows(&self, wanted: State) -> impl Iterator<Item = &V> {
        let rows = self.touched.iter().map(|key| &self.rows[key]);
        rows.filter(move |(_, state)| *state == wanted).map(|(value, _)| value)
    }

    /// Takes the changed rows that `later` accepts out of [`Table::changed_rows`].
    pub fn keep_back(&mut self, mut later: impl FnMut(&V) -> bool) {
        self.touched.retain(|key| {
            let row = self
                .rows
                .get_mut(key)
                .filter(|(value, state)| *state == State::Changed && later(value));
            row.map(|(_, state)| *state = State::Stored).is_none()
        });
    }

    pub fn drain(&mut self) -> impl Iterator<Item = V> {
        self.rows.drain().map(|(_, (value, _))| value)
    }

    /// Notes that the store now holds every row as it is here.
    pub fn mark_stored(&mut self) {
        for key in self.touched.drain(..) {
            if let Some((_, state)) = self.rows.get_mut(&key) {
                *state = State::Stored;
            }
        }
    }
}

/// What an all-or-nothing run of operations needs from each part of the book.
pub(super) trait Undo {
    fn begin(&mut self);
    fn end(&mut self, keep: bool);
}

impl<K: Eq + Hash, V> Undo for Table<K, V> {
    fn begin(&mut self) {
        self.savepoint = Some(Savepoint { touched: self.touched.len(), replaced: Vec::new() });
    }

    fn end(&mut self, keep: bool) {
        let Some(savepoint) = self.savepoint.take().filter(|_| !keep) else { return };
        self.touched.truncate(savepoint.touched);
        for (key, row) in savepoint.replaced.into_iter().rev() {
            match row {
                Some(row) => self.rows.insert(key, row),
                None => self.rows.remove(&key),
            };
        }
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

impl<V> Undo for Log<V> {
    fn begin(&mut self) {
        self.savepoint = self.rows.len();
    }

    fn end(&mut self, keep: bool) {
        if !keep {
            self.rows.truncate(self.savepoint);
        }
    }
}
