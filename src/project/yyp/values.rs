//! The values that the generations of `.yy` files write in different ways.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::Diagnostic;
use crate::project::json;
use crate::project::loading::{Entry, Reader, split_colour};

pub fn read<T: DeserializeOwned>(reader: &mut Reader, entry: &Entry) -> Result<T, Diagnostic> {
    json::parse(&reader.text(&entry.file)?, &entry.file)
}

/// A list that may be `null`.
#[derive(Deserialize)]
pub struct List<T>(Option<Vec<T>>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> std::ops::Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().unwrap_or_default()
    }
}

/// Another resource, or a part of one.
#[derive(Clone, Default, Deserialize)]
#[serde(untagged, expecting = "expected a reference to a resource")]
pub enum Reference {
    Named {
        name: String,
        #[serde(default)]
        path: String,
    },
    Guid(String),
    #[default]
    Nothing,
}

impl Reference {
    /// What the catalogue knows it by.
    pub fn key(&self) -> &str {
        match self {
            Reference::Named { name: key, .. } | Reference::Guid(key) => key,
            Reference::Nothing => "",
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a colour")]
pub enum Colour {
    Plain(f64),
    Boxed {
        #[serde(rename = "Value")]
        value: f64,
    },
}

impl Default for Colour {
    fn default() -> Self {
        Colour::Plain(u32::MAX.into())
    }
}

impl Colour {
    pub fn blend_and_alpha(self) -> (u32, f64) {
        let (Colour::Plain(value) | Colour::Boxed { value }) = self;
        split_colour(value)
    }
}

/// Text that some versions write as a bare number or boolean.
#[derive(Default, Deserialize)]
#[serde(from = "serde_json::Value")]
pub struct Text(pub String);

impl From<serde_json::Value> for Text {
    fn from(value: serde_json::Value) -> Self {
        Self(match value {
            serde_json::Value::String(text) => text,
            serde_json::Value::Null => String::new(),
            other => other.to_string(),
        })
    }
}
