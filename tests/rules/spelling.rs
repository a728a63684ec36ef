//! New ids that could be mistaken for others.

use sekali::ledger::{check_new_id, operations::Topup};
use serde_json::json;

use crate::harness::Ledger;

#[test]
fn names_as_people_write_them_are_accepted() {
    for id in ["42", "Ayu Lestari", "josé", "CAFÉ’s", "李明", "Ã©李", "Ελένη", "a@b.id"]
    {
        assert_eq!(check_new_id(id), Ok(()), "{id}");
    }
}

#[test]
fn a_misleading_id_is_refused_with_the_character_at_fault() {
    for (id, fault) in [
        ("  ", "is only spaces"),
        (" ayu", "begins with a space"),
        ("ayu ", "ends with a space"),
        ("ayu  l", "has two spaces"),
        ("a\u{FFFD}", "lost in decoding (U+FFFD)"),
        ("a\u{A0}b", "a no-break space (U+00A0)"),
        ("a\u{200B}", "a zero-width space (U+200B)"),
        ("\u{FEFF}a", "a byte order mark (U+FEFF)"),
        ("a\u{2003}b", "an unusual space (U+2003)"),
        ("a\u{2800}", "an unusual space (U+2800)"),
        ("a\u{3164}", "an invisible character (U+3164)"),
        ("a\u{FFF9}", "an invisible character (U+FFF9)"),
        ("a\u{E000}", "no shape of its own (U+E000)"),
        ("a\u{378}", "no shape of its own (U+0378)"),
        ("josÃ©", "looks like \"josé\" read in the wrong encoding"),
        ("ñ jose\u{301} m", "writes a letter with U+0301"),
    ] {
        let reason = check_new_id(id).expect_err(id);
        assert!(reason.contains(fault), "{id:?}: {reason}");
    }
}

#[test]
fn no_wallet_is_opened_under_a_misleading_id() {
    Ledger::new().run::<Topup>(json!({"user_id": "ayu ", "amount": 1})).is_invalid("user_id");
}
