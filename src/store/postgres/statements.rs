//! Runs the shared queries. Many rows travel as one array for each column, in one statement.

use tokio_postgres::types::Type;

use super::{
    connection::{Call, Connection},
    values::{Parameter, array_of, type_of},
};
use crate::store::{
    Result,
    sql::{EachRow, Layout, Lookup, Planning, Sql, Value},
};

/// Rows that two nodes may create at once are inserted in one order, so that one node waits for the
/// other instead of deadlocking with it.
fn insertion_order(table: &str) -> &'static str {
    match table {
        "wallets" => "ORDER BY user_id, currency",
        "idempotency_keys" => "ORDER BY owner, key",
        "currencies" => "ORDER BY code",
        "products" => "ORDER BY id",
        _ => "",
    }
}

fn list(columns: &[&str], separator: &str, item: impl Fn(&str) -> String) -> String {
    columns.iter().map(|column| item(column)).collect::<Vec<_>>().join(separator)
}

/// A query for the rows that the parameters hold. Unlike `FROM unnest`, it stores no copy of them.
fn given(columns: &[&str]) -> String {
    let column = |(index, name)| format!("unnest(?{}) AS {name}", index + 1);
    format!("SELECT {}", columns.iter().enumerate().map(column).collect::<Vec<_>>().join(", "))
}

impl Connection {
    pub fn call(&mut self, sql: &str, params: &[Value]) -> Result<Call> {
        let statement = self.prepare(sql, || params.iter().map(type_of).collect())?;
        let encode = |(value, kind)| Parameter::encode(value, kind);
        let values = params.iter().zip(statement.params()).map(encode).collect::<Result<_>>()?;
        Ok((statement, values))
    }

    /// Binds an array for each of `columns`, from rows that hold a value for each, and then `last`.
    fn bulk_call<'v>(
        &mut self,
        sql: &str,
        (table, columns): (&str, &[&str]),
        values: impl Iterator<Item = &'v Value<'v>>,
        last: Option<&Value>,
    ) -> Result<Call> {
        let shape =
            self.prepare(&format!("SELECT {} FROM {table}", columns.join(",")), Vec::new)?;
        let types = || -> Vec<Type> {
            let arrays = shape.columns().iter().map(|column| array_of(column.type_()));
            arrays.chain(last.map(type_of)).collect()
        };
        let statement = self.prepare(sql, types)?;
        let mut arrays = vec![Vec::new(); columns.len()];
        for (index, value) in values.enumerate() {
            arrays[index % columns.len()].push(value);
        }
        let mut kinds = statement.params().iter();
        let mut encoded = Vec::with_capacity(kinds.len());
        for (array, kind) in arrays.iter().zip(&mut kinds) {
            encoded.push(Parameter::encode(array, kind)?);
        }
        if let Some((value, kind)) = last.zip(kinds.next()) {
            encoded.push(Parameter::encode(value, kind)?);
        }
        Ok((statement, encoded))
    }

    pub fn queue_insert(&mut self, table: &str, columns: &[&str], values: &[Value]) -> Result<()> {
        let (names, order) = (columns.join(", "), insertion_order(table));
        let sql = format!("INSERT INTO {table} ({names}) {} {order}", given(columns));
        self.bulk_call(&sql, (table, columns), values.iter(), None).map(|call| self.queue(call))
    }
}

impl Sql for Connection {
    fn query(&mut self, sql: &str, params: &[Value], each: EachRow) -> Result<()> {
        let call = self.call(sql, params)?;
        self.run(call, each).map(drop)
    }

    fn execute(&mut self, sql: &str, params: &[Value]) -> Result<usize> {
        let call = self.call(sql, params)?;
        self.run(call, &mut |_| Ok(()))
    }

    /// `OFFSET 0` keeps the planner to one look-up for each key, in the order given.
    fn look_up(&mut self, layout: &'static Layout, lookup: &Lookup, each: EachRow) -> Result<()> {
        let sql = format!(
            "SELECT found.* FROM ({}) given, LATERAL (SELECT {} FROM {} t WHERE {} AND {} OFFSET 0 {}) found",
            given(lookup.by),
            layout.columns.join(", "),
            layout.table,
            list(lookup.by, " AND ", |column| format!("t.{column} = given.{column}")),
            lookup.filter.unwrap_or("true").replace('?', &format!("?{}", lookup.by.len() + 1)),
            if lookup.lock { "FOR NO KEY UPDATE" } else { "" },
        );
        let (values, last) = (lookup.values.iter(), lookup.filter_value.as_ref());
        let call = self.bulk_call(&sql, (layout.table, lookup.by), values, last)?;
        self.run(call, each).map(drop)
    }

    fn insert(&mut self, layout: &'static Layout, values: &[Value]) -> Result<()> {
        self.queue_insert(layout.table, layout.columns, values)
    }

    fn delete(&mut self, layout: &'static Layout, keys: &[Value]) -> Result<()> {
        let sql = format!("DELETE FROM {} WHERE {} = ANY (?1)", layout.table, layout.columns[0]);
        let call = self.bulk_call(&sql, (layout.table, layout.key()), keys.iter(), None)?;
        self.queue(call);
        Ok(())
    }

    fn set_planning(&mut self, planning: Planning) -> Planning {
        std::mem::replace(&mut self.wanted_planning, planning)
    }

    fn lock_table(&mut self, table: &str) -> Result<()> {
        self.script(&format!("LOCK TABLE {table}"))
    }

    /// With a plain `=`, a plan made for a tiny table might read all of it for ever after. The server
    /// counts the rows, because `COMMIT` is on its way by the time that this process could.
    fn update(&mut self, layout: &'static Layout, values: &[Value]) -> Result<()> {
        let (table, changing) = (layout.table, layout.first_changing());
        let columns = [layout.key(), &layout.columns[changing..]].concat();
        let sql = format!(
            "WITH changed AS (UPDATE {table} t SET {} FROM ({}) given WHERE {} RETURNING 1) \
             SELECT sekali_vanished('{table}') FROM changed HAVING count(*) <> cardinality(?1)",
            list(&layout.columns[changing..], ", ", |column| format!("{column} = given.{column}")),
            given(&columns),
            list(layout.key(), " AND ", |column| format!(
                "t.{column} = ANY (ARRAY[given.{column}])"
            )),
        );
        let rows = values.chunks(layout.columns.len());
        let values = rows.flat_map(|row| row[..layout.key_columns].iter().chain(&row[changing..]));
        self.bulk_call(&sql, (table, &columns), values, None).map(|call| self.queue(call))
    }
}
