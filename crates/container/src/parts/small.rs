//! `SFI0`, `HASH`, `ILDN` and `VERS`.

use super::names::FEATURES;
use crate::Damage;
use crate::record::Format::{Bool, ByteList, FlagMap, Flags};
use crate::record::{
    Field, Reader, Role, Shape, Words, align, bits, get_bits, half, put_record, put_text, put_words, word,
};
use crate::tree::Value;

/// `SFI0`: a bit for each optional feature that the shader needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FeatureInfo(pub u64);

impl FeatureInfo {
    pub(crate) const FIELD: Field =
        bits(0, 0, 64, "Flags", "Features that the device must have.").shown(FlagMap(&FEATURES));

    pub fn read(data: &[u8]) -> Result<FeatureInfo, Damage> {
        FeatureInfo::read_with(&mut Reader::new(data))
    }

    pub(crate) fn read_with(reader: &mut Reader) -> Result<FeatureInfo, Damage> {
        let flags = get_bits(reader.slice(Self::FIELD.name, 0, 8)?, 0, 64);
        reader.note(&Self::FIELD, 0, 8, Value::Number(flags));
        Ok(FeatureInfo(flags))
    }

    pub fn write(&self) -> Vec<u8> {
        self.0.to_le_bytes().to_vec()
    }
}

/// `HASH`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShaderHash {
    pub includes_source: bool,
    pub digest: [u8; 16],
}

impl ShaderHash {
    pub(crate) const FIELDS: &'static [Field] =
        &[bits(0, 0, 1, "IncludesSource", "Whether the hash covers debug information too (-Zss).").shown(Bool)];

    /// The hash of the `DXIL` part's bitcode or, with `includes_source`, of the `ILDB` part's.
    pub fn of(bitcode: &[u8], includes_source: bool) -> ShaderHash {
        ShaderHash { includes_source, digest: crate::md5(bitcode) }
    }

    pub fn read(data: &[u8]) -> Result<ShaderHash, Damage> {
        ShaderHash::read_with(&mut Reader::new(data))
    }

    pub(crate) fn read_with(reader: &mut Reader) -> Result<ShaderHash, Damage> {
        let mut hash =
            ShaderHash { includes_source: reader.record(Self::FIELDS, 0, Shape::of(4))?[0] != 0, digest: [0; 16] };
        hash.digest.copy_from_slice(reader.bytes(&word(0, "Digest", "MD5 of the bitcode.").shown(ByteList), 4, 16)?);
        Ok(hash)
    }

    pub fn write(&self) -> Vec<u8> {
        let mut out = Vec::new();
        put_words(&mut out, &[self.includes_source.into()]);
        out.extend_from_slice(&self.digest);
        out
    }
}

/// `ILDN`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DebugName {
    pub flags: u32,
    pub name: String,
}

impl DebugName {
    pub(crate) const FIELDS: &'static [Field] =
        &[half(0, "Flags", "Reserved.").or(0), half(2, "NameLength", "Bytes in the name.").hidden()];

    pub fn read(data: &[u8]) -> Result<DebugName, Damage> {
        DebugName::read_with(&mut Reader::new(data))
    }

    pub(crate) fn read_with(reader: &mut Reader) -> Result<DebugName, Damage> {
        let [flags, len, ..] = reader.record(Self::FIELDS, 0, Shape::of(4))?;
        let name =
            reader.inline_text(&word(0, "Name", "The file that debuggers look for."), &mut 4, len as usize + 5)?;
        Ok(DebugName { flags, name })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut out = Vec::new();
        put_record(&mut out, Self::FIELDS, Shape::of(4), &[self.flags, self.name.len() as u32]);
        put_text(&mut out, &self.name);
        align(&mut out);
        out
    }
}

/// `VERS`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompilerVersion {
    pub major: u32,
    pub minor: u32,
    pub flags: u32,
    pub commit_count: u32,
    pub commit: String,
    pub custom: String,
}

impl CompilerVersion {
    pub(crate) const FIELDS: &'static [Field] = &[
        half(0, "Major", "Major version of the compiler."),
        half(2, "Minor", "Minor version of the compiler."),
        word(4, "Flags", "The kind of build.").shown(Flags(&Words("Debug Internal"))),
        word(8, "CommitCount", "Commits in the compiler's history."),
        word(12, "StringsSize", "Bytes in the strings that follow.").role(Role::Hidden),
    ];

    pub fn read(data: &[u8]) -> Result<CompilerVersion, Damage> {
        CompilerVersion::read_with(&mut Reader::new(data))
    }

    pub(crate) fn read_with(reader: &mut Reader) -> Result<CompilerVersion, Damage> {
        let [major, minor, flags, commit_count, size, ..] = reader.record(Self::FIELDS, 0, Shape::of(16))?;
        let (mut at, end) = (16, (size as usize).saturating_add(16));
        let mut text = |field| if at < end { reader.inline_text(&field, &mut at, end) } else { Ok(String::new()) };
        let commit = text(word(0, "CommitSha", "The compiler's commit."))?;
        let custom = text(word(0, "CustomVersion", "The version as its builder spelt it."))?;
        Ok(CompilerVersion { major, minor, flags, commit_count, commit, custom })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let size = (self.commit.len() + self.custom.len() + 2) as u32;
        put_record(
            &mut out,
            Self::FIELDS,
            Shape::of(16),
            &[self.major, self.minor, self.flags, self.commit_count, size],
        );
        put_text(&mut out, &self.commit);
        put_text(&mut out, &self.custom);
        align(&mut out);
        out
    }
}
