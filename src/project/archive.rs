//! A zip file that holds projects, read in place.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Component, Path, PathBuf};

use parking_lot::Mutex;
use zip::ZipArchive;

use super::folder::cannot_read;
use super::has_ending;
use crate::base::{Diagnostic, Limit, Limits};

pub const ARCHIVE_EXTENSIONS: [&str; 4] = ["yyz", "gmz", "yymps", "zip"];
const SEVEN_ZIP_SIGNATURE: &[u8] = b"7z\xBC\xAF\x27\x1C";
/// A small archive can hold thousands of files that are each just within the limit. Together they get this many limits.
const FILE_LIMITS_IN_ALL: usize = 16;

#[derive(Debug)]
pub struct Archive {
    /// With every link resolved.
    file: PathBuf,
    /// Sorted.
    members: Vec<Member>,
    unpacker: Mutex<Unpacker>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    lowercase_name: String,
    /// With `/` between its parts.
    name: String,
    index: usize,
}

#[derive(Debug)]
struct Unpacker {
    zip: ZipArchive<BufReader<File>>,
    /// How many bytes each member has given, so that one which is read again counts once.
    sizes: Vec<usize>,
    total_size: usize,
}

/// The archive that `path` names or leads into, and the rest of the path.
pub fn split_at_archive(path: &Path) -> Option<(&Path, &Path)> {
    let archive = path.ancestors().find(|file| is_archive(file))?;
    Some((archive, path.strip_prefix(archive).ok()?))
}

pub fn is_archive(file: &Path) -> bool {
    ARCHIVE_EXTENSIONS.iter().any(|ending| has_ending(file, &format!(".{ending}"))) && file.is_file()
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let file = path.canonicalize().map_err(|error| cannot_read(path, &error))?;
        let opened = File::open(&file).map_err(|error| cannot_read(path, &error))?;
        let mut start = [0; SEVEN_ZIP_SIGNATURE.len()];
        if (&opened).read_exact(&mut start).is_ok() && start == SEVEN_ZIP_SIGNATURE {
            let refusal = Diagnostic::error("this is a 7z archive, and tickscope reads only zip archives");
            return Err(refusal.in_file(path).with_help("unpack it with 7-Zip, and open the folder".to_owned()));
        }
        let mut zip = ZipArchive::new(BufReader::new(opened)).map_err(|error| {
            Diagnostic::error(format!("this is not a zip archive, or it is damaged: {error}")).in_file(path)
        })?;
        let mut members: Vec<_> = (0..zip.len()).filter_map(|index| Member::at(index, &mut zip)).collect();
        members.sort();
        let unpacker = Unpacker { sizes: vec![0; zip.len()], total_size: 0, zip };
        Ok(Self { file, members, unpacker: Mutex::new(unpacker) })
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The paths of its files.
    pub fn names(&self) -> impl Iterator<Item = &Path> {
        self.members.iter().map(|member| Path::new(&member.name))
    }

    /// The path of a file or a folder, in the letter case that it has here.
    pub fn spelling(&self, path: &Path) -> Option<PathBuf> {
        let name = member_name(path)?;
        if name.is_empty() {
            return Some(PathBuf::new());
        }
        if let Some(member) = self.member(&name) {
            return Some(member.name.split('/').collect());
        }
        // A zip need not list its folders.
        let prefix = name.to_lowercase() + "/";
        let inside = self.members_from(&prefix).first().filter(|member| member.lowercase_name.starts_with(&prefix))?;
        Some(inside.name.split('/').take(name.split('/').count()).collect())
    }

    /// Messages call the file `shown`.
    pub fn read(&self, path: &Path, shown: &Path, limits: &Limits) -> Result<Vec<u8>, Diagnostic> {
        let member = member_name(path).and_then(|name| self.member(&name));
        let member = member.ok_or_else(|| cannot_read(shown, &"it is not a file in the archive"))?;
        self.unpacker.lock().unpack(member.index, limits).map_err(|error| cannot_read(shown, &error))
    }

    /// In any letter case, if none has it exactly.
    fn member(&self, name: &str) -> Option<&Member> {
        let lowercase = name.to_lowercase();
        let alike = self.members_from(&lowercase).iter().take_while(|member| member.lowercase_name == lowercase);
        alike.min_by_key(|member| member.name != name)
    }

    fn members_from(&self, lowercase_name: &str) -> &[Member] {
        &self.members[self.members.partition_point(|member| member.lowercase_name.as_str() < lowercase_name)..]
    }
}

impl Member {
    /// None for a folder, and for a name that leads out of the archive.
    fn at(index: usize, zip: &mut ZipArchive<BufReader<File>>) -> Option<Self> {
        let mut written = zip.name_for_index(index)?.to_owned();
        // macOS writes names in UTF-8 without saying so.
        if !written.is_ascii()
            && let Ok(entry) = zip.by_index_raw(index)
            && let Ok(name) = str::from_utf8(entry.name_raw())
        {
            written = name.to_owned();
        }
        let written = written.replace('\\', "/");
        let name = member_name(Path::new(&written)).filter(|_| !written.ends_with('/'))?;
        Some(Self { lowercase_name: name.to_lowercase(), name, index })
    }
}

impl Unpacker {
    fn unpack(&mut self, index: usize, limits: &Limits) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        limits.check(Limit::FileBytes, self.sizes[index])?;
        let most = limits.file_bytes.saturating_mul(FILE_LIMITS_IN_ALL);
        if self.total_size - self.sizes[index] > most {
            let flag = Limit::FileBytes.flag();
            return Err(format!("the archive unpacks past the limit of {most} bytes. --{flag} raises the limit").into());
        }
        let member = self.zip.by_index(index)?;
        if member.is_symlink() {
            return Err("it is a link".into());
        }
        // The size that a zip states may be false, so the reading itself stops just past the limit.
        let mut bytes = Vec::new();
        let outcome = member.take((limits.file_bytes as u64).saturating_add(1)).read_to_end(&mut bytes);
        self.total_size = self.total_size - self.sizes[index] + bytes.len();
        self.sizes[index] = bytes.len();
        limits.check(Limit::FileBytes, bytes.len())?;
        outcome?;
        Ok(bytes)
    }
}

/// None if the path leads out of the archive.
fn member_name(path: &Path) -> Option<String> {
    let parts = path.components().filter(|part| *part != Component::CurDir).map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}
