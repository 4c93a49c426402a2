//! The text of an INI file, read as loosely as GameMaker reads it.

use std::fmt;

use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::gml::library::costs::NAMED_ENTRY_BYTES;

type Table<T> = IndexMap<EcoString, T, FxBuildHasher>;

#[derive(Clone, Debug, Default)]
pub struct IniDocument {
    sections: Table<Table<EcoString>>,
    /// About how long its text is.
    bytes: usize,
    keys: usize,
}

impl IniDocument {
    pub fn parse(text: &str) -> Self {
        let mut document = Self::default();
        let mut section = None;
        let mut rest = text.trim_start_matches('\u{feff}').trim_start();
        while !rest.is_empty() {
            let line = first_line(rest);
            let mut used = line.len();
            if let Some(header) = line.strip_prefix('[') {
                let name = header.split(']').next().unwrap_or_default();
                document.sections.entry(name.into()).or_default();
                section = Some(name);
            } else if let Some(section) = section
                && let Some((key, _)) = line.split_once('=')
                && !line.starts_with([';', '#'])
            {
                let after = rest[key.len() + 1..].trim_start_matches([' ', '\t']);
                let (value, length) = value_at(after);
                document.set(section, key.trim_end(), value);
                used = rest.len() - after.len() + length;
            }
            rest = rest[used..].trim_start();
        }
        document
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// With its tables. A section's own has room for several keys from the start.
    pub fn memory_bytes(&self) -> usize {
        self.bytes + (self.keys + 3 * self.sections.len()) * NAMED_ENTRY_BYTES
    }

    pub fn has_section(&self, section: &str) -> bool {
        self.sections.contains_key(section)
    }

    pub fn get(&self, section: &str, key: &str) -> Option<&EcoString> {
        self.sections.get(section)?.get(key)
    }

    pub fn set(&mut self, section: &str, key: &str, value: &str) {
        let old = self.sections.entry(section.into()).or_default().insert(key.into(), value.into());
        self.bytes += entry_bytes(section, key, value);
        self.keys += 1;
        if let Some(old) = old {
            self.forget(section, key, &old);
        }
    }

    /// Gives how many keys had to move up.
    pub fn remove(&mut self, section: &str, key: &str) -> usize {
        let Some(keys) = self.sections.get_mut(section) else { return 0 };
        let Some((index, _, value)) = keys.shift_remove_full(key) else { return 0 };
        let moved = keys.len() - index;
        self.forget(section, key, &value);
        moved
    }

    /// Gives how many sections had to move up.
    pub fn remove_section(&mut self, section: &str) -> usize {
        let Some((index, _, keys)) = self.sections.shift_remove_full(section) else { return 0 };
        for (key, value) in &keys {
            self.forget(section, key, value);
        }
        self.sections.len() - index
    }

    fn forget(&mut self, section: &str, key: &str, value: &str) {
        self.bytes -= entry_bytes(section, key, value);
        self.keys -= 1;
    }
}

fn entry_bytes(section: &str, key: &str, value: &str) -> usize {
    section.len() + key.len() + value.len() + 2 * size_of::<EcoString>()
}

fn first_line(text: &str) -> &str {
    text.split(['\r', '\n']).next().unwrap_or_default()
}

/// The value that `text` starts with, and how far its last line reaches. A quoted value may span lines.
fn value_at(text: &str) -> (&str, usize) {
    let line = first_line(text);
    let Some(quote) = line.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        return (line.split([';', '#']).next().unwrap_or_default().trim_end(), line.len());
    };
    // The last quote on the line closes it, so a value may hold quotes. Failing that, the next one anywhere does.
    match line[1..].rfind(quote).or_else(|| text[1..].find(quote)) {
        Some(length) => (&text[1..=length], length + 1 + first_line(&text[length + 1..]).len()),
        None => (&line[1..], line.len()),
    }
}

impl fmt::Display for IniDocument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (section, keys) in &self.sections {
            write!(f, "[{section}]\r\n")?;
            for (key, value) in keys {
                write!(f, "{key}=\"{value}\"\r\n")?;
            }
        }
        Ok(())
    }
}
