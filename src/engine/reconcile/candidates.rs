//! Finds the credits that some lines may mean, by their ids.

use foldhash::{HashMap, HashSet};

use super::{layouts::Meaning, line::Line};
use crate::{
    ledger::{IntentId, Label, TransactionId},
    store::{self, Credited, Db, Side},
};

#[derive(Default)]
pub struct Candidates {
    by_id: HashMap<Label, Vec<Credited>>,
    by_intent: HashMap<IntentId, Vec<Credited>>,
    /// Those that an admin applied from a file's row.
    from_files: HashSet<TransactionId>,
}

pub struct Found<'a> {
    /// Oldest first.
    pub credits: &'a [Credited],
    /// The payment's own id was found, and not only its intent's.
    pub is_by_id: bool,
}

impl Candidates {
    /// Each step asks only about the lines that are still unknown, which are seldom many.
    pub fn load(db: &mut Db, side: &Side, lines: &[Line]) -> store::Result<Self> {
        let mut found = Self::default();
        let first_ids: Vec<_> = lines.iter().filter_map(|line| line.ids.first()).collect();
        found.add(db.credits_by_id(side, &first_ids)?);
        let Side::Gateway(gateway) = *side else { return Ok(found) };

        let mut unknown: Vec<_> = lines.iter().filter(|it| found.by_any_id(it).is_none()).collect();
        let other_ids: Vec<_> = unknown.iter().flat_map(|it| it.ids.iter().skip(1)).collect();
        found.add(db.credits_by_id(side, &other_ids)?);

        unknown.retain(|line| found.by_any_id(line).is_none());
        let intents: Vec<_> = unknown.iter().filter_map(|line| line.intent()).collect();
        for credit in db.credits_by_intent(gateway, &intents)? {
            if let Some(intent) = credit.intent_id {
                found.by_intent.entry(intent).or_default().push(credit);
            }
        }

        unknown.retain(|line| found.of(line).is_none());
        let ids: Vec<_> = unknown.iter().flat_map(|line| &line.ids).collect();
        for (id, credit) in db.credits_by_notification(gateway, &ids)? {
            found.by_id.insert(id, vec![credit]);
        }

        let credits = found.by_id.values().chain(found.by_intent.values()).flatten();
        let by_hand: Vec<_> = credits.filter(|it| it.is_by_hand).map(|it| it.id).collect();
        let from_files = db.backgrounds(&by_hand)?.into_iter().filter(|it| it.is_from_file);
        found.from_files = from_files.map(|it| it.credit.id).collect();
        Ok(found)
    }

    pub fn ids(&self) -> Vec<TransactionId> {
        self.by_id.values().flatten().map(|it| it.id).collect()
    }

    fn add(&mut self, credits: Vec<Credited>) {
        for credit in credits {
            if let Some(id) = credit.payment_id.clone() {
                self.by_id.entry(id).or_default().push(credit);
            }
        }
    }

    fn by_any_id(&self, line: &Line) -> Option<&[Credited]> {
        line.ids.iter().find_map(|id| self.by_id.get(id)).map(Vec::as_slice)
    }

    pub fn of(&self, line: &Line) -> Option<Found<'_>> {
        let found = self.by_id_or_intent(line)?;
        let credit = &found.credits[0];
        // A file's payment keeps its id in later files, so a row with another is a second payment.
        let is_another = line.meaning == Meaning::Paid
            && self.from_files.contains(&credit.id)
            && has_other_id(credit, line);
        (!is_another).then_some(found)
    }

    fn by_id_or_intent(&self, line: &Line) -> Option<Found<'_>> {
        if let Some(credits) = self.by_any_id(line) {
            return Some(Found { credits, is_by_id: true });
        }
        let credits = self.by_intent.get(&line.intent()?)?;
        if let Some(credit) = credits.iter().find(|credit| is_but_for_prefix(credit, line)) {
            return Some(Found { credits: std::slice::from_ref(credit), is_by_id: true });
        }
        // An earlier payment of an intent was cancelled, so the last is the one that stands.
        let standing = &credits[credits.len() - 1..];
        let is_another = line.has_payment_id || has_rival_id(&standing[0], line);
        (!is_another).then_some(Found { credits: standing, is_by_id: false })
    }
}

/// An order id that stands in for a payment's own tells nothing.
fn is_payments_own(id: &Label) -> bool {
    IntentId::in_order_id(id.as_str()).is_none()
}

fn has_other_id(credit: &Credited, line: &Line) -> bool {
    let Some(ours) = credit.payment_id.as_ref().filter(|id| is_payments_own(id)) else {
        return false;
    };
    line.ids.iter().any(is_payments_own)
        && !line.ids.contains(ours)
        && !is_but_for_prefix(credit, line)
}

/// Xendit's reports leave out what its callbacks put before an id, such as `ewc_`.
fn is_but_for_prefix(credit: &Credited, line: &Line) -> bool {
    let bare = credit.payment_id.as_ref().and_then(|id| id.as_str().split_once(['_', '-']));
    bare.is_some_and(|(_, bare)| line.ids.iter().any(|id| id.as_str() == bare))
}

/// Two ids of one kind, such as `ewc_1` and `ewc_2`, are two payments.
fn has_rival_id(credit: &Credited, line: &Line) -> bool {
    fn kind_of(id: &Label) -> Option<&str> {
        id.as_str().rsplit_once('_').map(|(kind, _)| kind)
    }
    let kind = credit.payment_id.as_ref().filter(|id| is_payments_own(id)).and_then(kind_of);
    line.meaning == Meaning::Paid && kind.is_some() && line.ids.iter().any(|id| kind_of(id) == kind)
}
