//! Makes a plan from a file's rows, and from what the ledger answers when they are rehearsed.

use std::{
    collections::{BTreeMap, hash_map},
    mem,
};

use foldhash::{HashMap, HashSet};
use siphasher::sip128::SipHasher13;

use super::{
    BadRow, Doubt, Flaw, ImportError, NewWallet, NewWallets, Plan,
    entry::{ImportRow, Reading},
    feeder::{Decided, Feeder},
    total_row::{RunningTotals, is_worded_as_a_total},
    twins::{self, Openings, References, hash_of},
};
use crate::{
    engine::{Answer, Engine, Request, sheet::Row},
    ledger::{Amount, Currency, WalletName, check_new_id, operations::Topup},
};

const WALLETS_SHOWN: usize = 5;

struct Rehearsed {
    entry: ImportRow,
    /// A hash of all its cells, the ignored ones too.
    cells: u32,
}

/// The first row under a key.
struct First {
    line: u32,
    /// Its cells, if an earlier run has paid it.
    imported_cells: Option<u32>,
}

/// What the new rows do to one wallet.
struct Effect {
    sum: i64,
    first_line: u32,
    last_line: u32,
    opens: bool,
}

pub struct Planner<'a> {
    engine: &'a Engine,
    reading: &'a Reading,
    feeder: Feeder<'a, Rehearsed>,
    plan: Plan,
    other_columns: Vec<String>,
    /// By a column's number, the first line that fills it.
    unnamed_columns: BTreeMap<usize, u64>,
    unit_doubts: BTreeMap<Currency, Doubt>,
    /// By a hash of the key.
    firsts: HashMap<[u8; 16], First>,
    effects: HashMap<WalletName, Effect>,
    totals: RunningTotals,
    references: References,
    openings: Openings,
}

impl<'a> Planner<'a> {
    pub fn new(engine: &'a Engine, reading: &'a Reading, other_columns: Vec<String>) -> Self {
        Self {
            engine,
            reading,
            feeder: Feeder::rehearsing(engine),
            plan: Plan::default(),
            other_columns,
            unnamed_columns: BTreeMap::new(),
            unit_doubts: BTreeMap::new(),
            firsts: HashMap::default(),
            effects: HashMap::default(),
            totals: RunningTotals::default(),
            references: References::default(),
            openings: Openings::default(),
        }
    }

    pub fn add(&mut self, row: &Row) -> Result<(), ImportError> {
        for number in row.unnamed_columns() {
            self.unnamed_columns.entry(number).or_insert(row.line);
        }
        match self.reading.read(row) {
            Ok((entry, request)) => {
                let cells = hash_of(row.cells().collect::<Vec<_>>()) as u32;
                let decided = self.feeder.push(Rehearsed { entry, cells }, request)?;
                self.judge_all(decided)
            }
            Err(reason) => {
                self.plan.bad_rows.push(BadRow { line: row.line, reason }.into());
                Ok(())
            }
        }
    }

    pub fn finish(mut self) -> Result<Plan, ImportError> {
        let decided = self.feeder.finish()?;
        self.judge_all(decided)?;
        self.plan.bad_rows.extend(self.references.paid_before(self.engine)?);
        self.judge_sums()?;
        self.plan.bad_rows.sort_by_key(|row| row.line);
        self.plan.bad_rows.dedup_by_key(|row| row.line);
        self.plan.new_wallets = self.new_wallets()?;
        self.plan.doubts = self.doubts();
        Ok(self.plan)
    }

    fn judge_all(&mut self, decided: Decided<Rehearsed>) -> Result<(), ImportError> {
        let mut new = Vec::new();
        for (row, answer) in decided {
            match self.judge(&row, &answer) {
                Ok(()) if answer.replayed => self.plan.summary.count(&row.entry, true),
                Ok(()) => new.push(row.entry),
                Err(flaw) => self.plan.bad_rows.push(flaw),
            }
        }
        if new.is_empty() {
            return Ok(());
        }
        let unseen = new.iter().map(|it| &it.wallet).filter(|it| !self.effects.contains_key(*it));
        let existing = self.engine.store().read(|db| db.existing_wallets(unseen))?;
        for entry in new {
            self.count_new(entry, &existing);
        }
        Ok(())
    }

    fn judge(&mut self, row: &Rehearsed, answer: &Answer) -> Result<(), Flaw> {
        let entry = &row.entry;
        let is_opening = self.reading.options.opening_balances;
        let counted = if is_opening { entry.wallet.0.as_str() } else { entry.key.as_str() };
        let is_total = self.totals.is_total(entry, counted);
        self.check_not_repeated(row, answer)?;
        // What was paid is past doubting.
        if answer.replayed && answer.is_success() {
            return Ok(());
        }
        if is_total {
            let user_id = entry.wallet.0.as_str();
            let reason = format!(
                "{user_id:?} looks like a total of other rows, not a user. Delete this line."
            );
            return Err(Flaw::new(entry.line, "total_row", reason).with("user_id", user_id));
        }
        // A refusal of an amount that was only guessed would mislead.
        let may_be_the_unit = entry.is_unit_guessed && answer.status != 400;
        if !answer.is_success() && (answer.replayed || !may_be_the_unit) {
            return Err(self.reading.flaw_of(entry.line, answer));
        }
        if is_opening {
            return Ok(());
        }
        if !entry.key.as_str().is_ascii() {
            let bad_row = |why| BadRow { line: entry.line, reason: format!("reference: {why}.") };
            check_new_id(entry.key.as_str()).map_err(bad_row)?;
        }
        match self.references.add(entry) {
            Some(line) => {
                let reason = format!(
                    "reference: looks like that of line {line}, for the same user. {}",
                    twins::ADVICE
                );
                Err(Flaw::new(entry.line, "look_alike", reason).with("first_line", line))
            }
            None => Ok(()),
        }
    }

    /// Two rows under one key may be two payments, of which only one would be made.
    fn check_not_repeated(&mut self, row: &Rehearsed, answer: &Answer) -> Result<(), Flaw> {
        let key = SipHasher13::new().hash(row.entry.key.as_str().as_bytes()).as_bytes();
        let first = match self.firsts.entry(key) {
            hash_map::Entry::Occupied(first) => first.into_mut(),
            hash_map::Entry::Vacant(place) => {
                let imported_cells = answer.replayed.then_some(row.cells);
                place.insert(First { line: row.entry.line as u32, imported_cells });
                return Ok(());
            }
        };
        if first.imported_cells == Some(row.cells) {
            return Ok(());
        }
        let line = first.line;
        let reason = if self.reading.options.opening_balances {
            format!("line {line} has this wallet too, and a wallet has one opening balance.")
        } else {
            format!(
                "reference: line {line} has it too. Give each payment its own reference, or delete the copy."
            )
        };
        Err(Flaw::new(row.entry.line, "repeated", reason).with("first_line", line))
    }

    fn count_new(&mut self, entry: ImportRow, existing: &HashSet<WalletName>) {
        let ImportRow { line, decimals, wallet: (_, currency), .. } = entry;
        let mut amount = entry.amount;
        if entry.is_unit_guessed {
            self.unit_doubts.entry(currency).or_insert(Doubt::Unit { currency, decimals, line });
            amount = 0;
        } else {
            self.plan.summary.count(&entry, false);
        }

        let line = line as u32;
        if let Some(effect) = self.effects.get_mut(&entry.wallet) {
            effect.sum = effect.sum.saturating_add(amount);
            effect.last_line = line;
            return;
        }
        let opens = !existing.contains(&entry.wallet);
        if opens {
            self.openings.add(&entry);
        }
        if opens && is_worded_as_a_total(entry.wallet.0.as_str()) {
            let reason = format!(
                "{:?} looks like a total of other rows, and has no wallet. Delete this line or, if it is a user, open the wallet first.",
                entry.wallet.0.as_str()
            );
            let flaw = Flaw::new(entry.line, "total_row", reason);
            self.plan.bad_rows.push(flaw.with("user_id", &entry.wallet.0));
        }
        let effect = Effect { sum: amount, first_line: line, last_line: line, opens };
        self.effects.insert(entry.wallet, effect);
    }

    /// Rehearsed chunks do not see each other, so a wallet's ceiling is tried against its whole sum.
    fn judge_sums(&mut self) -> Result<(), ImportError> {
        let mut feeder = Feeder::rehearsing(self.engine);
        let mut refuse = |flaw: Flaw| {
            let reason = format!("with this user's rows above: {}", flaw.reason);
            self.plan.bad_rows.push(Flaw { reason, ..flaw });
        };
        let refusals = |decided: Decided<u32>| {
            let refused = decided.into_iter().filter(|(_, answer)| !answer.is_success());
            refused.map(|(line, answer)| Flaw::of_refusal(line.into(), &answer))
        };
        for ((user_id, currency), effect) in &self.effects {
            if effect.first_line == effect.last_line || effect.sum == 0 {
                continue;
            }
            let sum = match Amount::new(effect.sum) {
                Ok(sum) => sum,
                Err(rule) => {
                    let reason = format!("their sum {rule}.");
                    refuse(Flaw::new(effect.last_line.into(), "balance_limit_exceeded", reason));
                    continue;
                }
            };
            let topup = Topup::new(user_id.clone(), sum, Some(*currency));
            let decided = feeder.push(effect.last_line, Request::unkeyed(topup.into()))?;
            for flaw in refusals(decided) {
                refuse(flaw);
            }
        }
        for flaw in refusals(feeder.finish()?) {
            refuse(flaw);
        }
        Ok(())
    }

    fn new_wallets(&self) -> Result<NewWallets, ImportError> {
        let resemblances = self.openings.resemblances(self.engine)?;
        let mut wallets = NewWallets::default();
        let mut shown = BTreeMap::new();
        for (name, effect) in self.effects.iter().filter(|(_, effect)| effect.opens) {
            let line = u64::from(effect.first_line);
            let resembles = resemblances.get(&line);
            wallets.count += 1;
            wallets.look_alikes += u64::from(resembles.is_some());
            shown.insert((resembles.is_none(), line), (name, resembles));
            if shown.len() > WALLETS_SHOWN {
                shown.pop_last();
            }
        }
        for ((_, line), (name, resembles)) in shown {
            let (user_id, currency) = name.clone();
            let resembles = resembles.cloned();
            wallets.examples.push(NewWallet { line, user_id, currency, resembles });
        }
        Ok(wallets)
    }

    fn doubts(&mut self) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        // A file that is all imported pays nothing, whatever its columns mean.
        if self.effects.is_empty() && self.plan.bad_rows.is_empty() {
            return doubts;
        }
        for name in mem::take(&mut self.other_columns) {
            if !self.reading.ignores(&name) {
                doubts.push(Doubt::UnknownColumn { name });
            }
        }
        for (&number, &line) in &self.unnamed_columns {
            if !self.reading.ignores(&number.to_string()) {
                doubts.push(Doubt::UnnamedColumn { number, line });
            }
        }
        doubts.extend(mem::take(&mut self.unit_doubts).into_values());

        // Moving in is meant to open wallets, so there only a look-alike is in doubt.
        let (options, wallets) = (&self.reading.options, &self.plan.new_wallets);
        let doubtful = if options.opening_balances { wallets.look_alikes } else { wallets.count };
        if doubtful > 0 && !options.open_wallets {
            doubts.push(Doubt::NewWallets(wallets.clone()));
        }
        doubts
    }
}
