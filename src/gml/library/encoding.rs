//! Base64 and hashes.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD};
use md5::Md5;
use sha1::{Digest, Sha1};

use super::arguments::string;
use crate::base::Limit;
use crate::gml::{Builtins, Host, Result, Value, Vm};

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.topic("Encoding and hashing");
    builtins.function("base64_encode", 1..=1, |vm, args| {
        string(vm, args[0]).and_then(|text| to_base64(vm, text.as_bytes()))
    });
    builtins
        .function("base64_decode", 1..=1, |vm, args| from_base64(vm, args[0]).and_then(|bytes| to_text(vm, &bytes)));
    builtins.function("md5_string_utf8", 1..=1, |vm, args| {
        string(vm, args[0]).and_then(|text| hash::<Md5>(vm, text.as_bytes()))
    });
    builtins.function("sha1_string_utf8", 1..=1, |vm, args| {
        string(vm, args[0]).and_then(|text| hash::<Sha1>(vm, text.as_bytes()))
    });
    builtins.function("md5_string_unicode", 1..=1, hash_utf16::<Md5>);
    builtins.function("sha1_string_unicode", 1..=1, hash_utf16::<Sha1>);
    builtins.function("md5_file", 1..=1, hash_file::<Md5>);
    builtins.function("sha1_file", 1..=1, hash_file::<Sha1>);
}

/// Bytes as a string, which ends at the first zero.
pub fn to_text(vm: &mut Vm<'_, impl Host>, bytes: &[u8]) -> Result<Value> {
    let end = memchr::memchr(0, bytes).unwrap_or(bytes.len());
    vm.limits.check(Limit::StringBytes, end)?;
    vm.new_text(String::from_utf8_lossy(&bytes[..end]))
}

pub fn to_base64(vm: &mut Vm<'_, impl Host>, bytes: &[u8]) -> Result<Value> {
    vm.limits.check(Limit::StringBytes, bytes.len().div_ceil(3) * 4)?;
    vm.new_text(STANDARD.encode(bytes))
}

/// Passes over whatever is not a base64 digit, as GameMaker does.
pub fn from_base64(vm: &mut Vm<'_, impl Host>, text: Value) -> Result<Vec<u8>> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let text = string(vm, text)?;
    vm.spend(text.len() / 16)?;
    let mut digits: Vec<u8> =
        text.bytes().filter(|&byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte)).collect();
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    Ok(LENIENT.decode(digits).unwrap_or_default())
}

pub fn hash<D: Digest>(vm: &mut Vm<'_, impl Host>, bytes: &[u8]) -> Result<Value> {
    vm.spend(4 + bytes.len() / 16)?;
    vm.new_text(hex::encode(D::digest(bytes)))
}

fn hash_utf16<D: Digest>(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let bytes: Vec<u8> = string(vm, args[0])?.encode_utf16().flat_map(u16::to_le_bytes).collect();
    hash::<D>(vm, &bytes)
}

fn hash_file<D: Digest>(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    match super::files::load(vm, args[0])? {
        Some(bytes) => hash::<D>(vm, &bytes),
        None => vm.new_text(""),
    }
}
