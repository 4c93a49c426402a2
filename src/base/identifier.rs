//! What code can use as a name. GML and GDScript agree on it, and take the letters of any alphabet.

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_name_character)
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
