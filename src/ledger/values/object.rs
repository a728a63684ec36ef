use std::{fmt, marker::PhantomData};

use compact_str::CompactString;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{
        self, DeserializeSeed, IntoDeserializer, MapAccess,
        value::{MapAccessDeserializer, MapDeserializer},
    },
};

/// Reads a struct from a JSON object; serde alone would take an array of its fields as well.
///
/// One struct thus serves a route, where some fields come from the path or the token, and a batch,
/// where the object also holds the operation's type and key.
#[derive(Clone, Copy, Default)]
pub struct Fields<'a> {
    /// Fields that someone else reads.
    pub skipped: &'a [&'a str],
    /// A field that the object must not contain, and its value.
    pub given: Option<(&'a str, &'a str)>,
    /// A field that the object may leave out, and its value then.
    pub fallback: Option<(&'a str, &'a str)>,
}

impl Fields<'_> {
    pub fn read<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        self,
        input: D,
    ) -> Result<T, D::Error> {
        input.deserialize_any(ObjectVisitor(self, PhantomData))
    }
}

struct ObjectVisitor<'a, T>(Fields<'a>, PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for ObjectVisitor<'_, T> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, sent: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(Merged {
            sent: Some(sent),
            fields: self.0,
            added: None,
        }))
    }

    /// PHP writes an empty map as `[]`.
    fn visit_seq<A: de::SeqAccess<'de>>(self, mut sent: A) -> Result<T, A::Error> {
        if sent.next_element::<de::IgnoredAny>()?.is_some() {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        self.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()))
    }
}

struct Merged<'a, A> {
    /// `None` once the object has ended and only added fields are left.
    sent: Option<A>,
    fields: Fields<'a>,
    added: Option<&'a str>,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Merged<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        while let Some(sent) = &mut self.sent {
            let Some(key) = sent.next_key::<CompactString>()? else {
                self.sent = None;
                break;
            };
            if self.fields.skipped.contains(&key.as_str()) {
                sent.next_value::<de::IgnoredAny>()?;
                continue;
            }
            if self.fields.given.is_some_and(|(name, _)| name == key) {
                return Err(de::Error::custom(format!("unknown field `{key}`: the path gives it")));
            }
            if self.fields.fallback.is_some_and(|(name, _)| name == key) {
                self.fields.fallback = None;
            }
            return seed.deserialize(key.as_str().into_deserializer()).map(Some);
        }
        let Some((name, value)) = self.fields.given.take().or_else(|| self.fields.fallback.take())
        else {
            return Ok(None);
        };
        self.added = Some(value);
        seed.deserialize(name.into_deserializer()).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        match &mut self.sent {
            Some(sent) => sent.next_value_seed(seed),
            None => seed.deserialize(self.added.unwrap_or_default().into_deserializer()),
        }
    }
}

/// A nested struct that must be sent as an object.
#[derive(Clone, Debug, Serialize)]
pub struct Object<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Fields::default().read(input).map(Self)
    }
}
