//! Keeps a new id from looking like another that it is not.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{DefaultIgnorableCodePoint, GeneralCategory},
};

/// Refuses an id that is blank, padded, damaged or invisible in part, and names the character.
/// Only new wallets and products are held to this: those that have such an id keep working.
pub fn check_new_id(id: &str) -> Result<(), String> {
    let refuse = |fault: String| Err(format!("{fault}, so it could be mistaken for another id"));
    for character in id.chars().filter(|it| !it.is_ascii()) {
        if let Some(what) = flaw_of(character) {
            return refuse(format!("contains {what} ({})", code_of(character)));
        }
    }
    if id.trim().is_empty() {
        return refuse("is only spaces (U+0020)".into());
    }
    if id.starts_with(' ') {
        return refuse("begins with a space (U+0020)".into());
    }
    if id.ends_with(' ') {
        return refuse("ends with a space (U+0020)".into());
    }
    if id.contains("  ") {
        return refuse("has two spaces (U+0020) in a row".into());
    }
    if id.is_ascii() {
        return Ok(());
    }
    if let Some(meant) = misread_utf8(id) {
        return refuse(format!("looks like {meant:?} read in the wrong encoding"));
    }
    match first_uncomposed(id) {
        Some(character) => refuse(format!(
            "writes a letter with {}, where Unicode's composed form (NFC) differs",
            code_of(character)
        )),
        None => Ok(()),
    }
}

fn code_of(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}

fn flaw_of(character: char) -> Option<&'static str> {
    const BLANK_BRAILLE: char = '\u{2800}';
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    match character {
        char::REPLACEMENT_CHARACTER => Some("the mark of a character that was lost in decoding"),
        '\u{A0}' => Some("a no-break space"),
        '\u{200B}' => Some("a zero-width space"),
        '\u{FEFF}' => Some("a byte order mark"),
        _ if character.is_whitespace() || character == BLANK_BRAILLE => Some("an unusual space"),
        _ if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
            || category == GeneralCategory::Format =>
        {
            Some("an invisible character")
        }
        _ if matches!(category, GeneralCategory::Unassigned | GeneralCategory::PrivateUse) => {
            Some("a character that has no shape of its own")
        }
        _ => None,
    }
}

/// `josÃ©` is `josé` whose UTF-8 was read as Windows-1252. Real names do not decode that way.
fn misread_utf8(id: &str) -> Option<String> {
    let (bytes, _, has_other_characters) = encoding_rs::WINDOWS_1252.encode(id);
    if has_other_characters {
        return None;
    }
    let meant = str::from_utf8(&bytes).ok()?;
    // A capital before a typographic sign, as in `CAFÉ’s`, decodes by chance, to a rare letter.
    let is_likely = |it: char| !('\u{180}'..'\u{370}').contains(&it);
    meant.chars().all(is_likely).then(|| meant.to_owned())
}

/// The first character that NFC would merge into its letter, or replace.
fn first_uncomposed(id: &str) -> Option<char> {
    let composed = ComposingNormalizerBorrowed::new_nfc().normalize(id);
    if composed == id {
        return None;
    }
    id.chars().find(|it| !it.is_ascii() && !composed.contains(*it)).or(id.chars().next_back())
}
