use std::collections::BTreeMap;

/// A map that can go back to how it was at the last `settle`.
pub struct Map<V> {
    rows: BTreeMap<String, V>,
    replaced: Vec<(String, Option<V>)>,
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self { rows: BTreeMap::new(), replaced: Vec::new() }
    }
}

impl<V> Map<V> {
    pub fn put(&mut self, key: &str, value: V) {
        self.replaced.push((key.into(), self.rows.insert(key.into(), value)));
    }

    pub fn settle(&mut self, keep: bool) {
        for (key, old) in self.replaced.drain(..).rev().filter(|_| !keep) {
            match old {
                Some(old) => self.rows.insert(key, old),
                None => self.rows.remove(&key),
            };
        }
    }
}

impl<V> std::ops::Deref for Map<V> {
    type Target = BTreeMap<String, V>;

    fn deref(&self) -> &Self::Target {
        &self.rows
    }
}
