//! Shader kinds, versions and profiles.

use std::fmt;

crate::open_enum! {
    /// A pipeline stage, or a library. The label is the word in `[shader("...")]`.
    pub struct ShaderKind(u32) {
        Pixel = 0 => "pixel",
        Vertex = 1 => "vertex",
        Geometry = 2 => "geometry",
        Hull = 3 => "hull",
        Domain = 4 => "domain",
        Compute = 5 => "compute",
        Library = 6 => "library",
        RayGeneration = 7 => "raygeneration",
        Intersection = 8 => "intersection",
        AnyHit = 9 => "anyhit",
        ClosestHit = 10 => "closesthit",
        Miss = 11 => "miss",
        Callable = 12 => "callable",
        Mesh = 13 => "mesh",
        Amplification = 14 => "amplification",
        Node = 15 => "node",
        Invalid = 16 => "invalid",
    }
}

const PREFIXES: [(ShaderKind, &str); 9] = [
    (ShaderKind::Pixel, "ps"),
    (ShaderKind::Vertex, "vs"),
    (ShaderKind::Geometry, "gs"),
    (ShaderKind::Hull, "hs"),
    (ShaderKind::Domain, "ds"),
    (ShaderKind::Compute, "cs"),
    (ShaderKind::Library, "lib"),
    (ShaderKind::Mesh, "ms"),
    (ShaderKind::Amplification, "as"),
];

impl ShaderKind {
    /// The start of a profile, such as `ps`. Stages that exist only in libraries have none.
    pub fn prefix(self) -> Option<&'static str> {
        PREFIXES.iter().find(|entry| entry.0 == self).map(|entry| entry.1)
    }

    pub fn from_prefix(prefix: &str) -> Option<ShaderKind> {
        PREFIXES.iter().find(|entry| entry.1 == prefix).map(|entry| entry.0)
    }

    pub const fn is_ray_tracing(self) -> bool {
        Self::RayGeneration.0 <= self.0 && self.0 <= Self::Callable.0
    }

    /// Whether the stage runs in thread groups.
    pub const fn has_threads(self) -> bool {
        matches!(self, Self::Compute | Self::Mesh | Self::Amplification | Self::Node)
    }

    /// The first shader model that has this kind in DXIL.
    pub const fn first_model(self) -> Version {
        match self {
            Self::Library => Version::new(6, 1),
            Self::Mesh | Self::Amplification => Version::new(6, 5),
            Self::Node => Version::new(6, 8),
            _ if self.is_ray_tracing() => Version::new(6, 3),
            _ => Version::new(6, 0),
        }
    }
}

/// The version of a shader model, of DXIL or of a validator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

impl Version {
    /// The newest released shader model.
    pub const LATEST_MODEL: Version = Version::new(6, 9);
    /// The newest released validator, and DXIL version.
    pub const LATEST_VALIDATOR: Version = Version::new(1, 9);
    /// The validator version of a module that is not meant to be validated.
    pub const UNVALIDATED: Version = Version::new(0, 0);

    pub const fn new(major: u32, minor: u32) -> Version {
        Version { major, minor }
    }

    /// Reads `1.8`.
    pub fn parse(text: &str) -> Option<Version> {
        let (major, minor) = text.split_once('.')?;
        Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
    }

    pub fn at_least(self, major: u32, minor: u32) -> bool {
        self >= Version::new(major, minor)
    }

    /// [`Version::at_least`] for validator versions, where 0.0 counts as newer than all.
    pub fn validator_at_least(self, major: u32, minor: u32) -> bool {
        self.major == 0 || self.at_least(major, minor)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A profile such as `ps_6_6`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderModel {
    pub kind: ShaderKind,
    pub version: Version,
}

impl ShaderModel {
    /// The minor version that stands for the `x` of `lib_6_x`.
    pub const OFFLINE_MINOR: u32 = 15;

    pub const fn new(kind: ShaderKind, major: u32, minor: u32) -> ShaderModel {
        ShaderModel { kind, version: Version::new(major, minor) }
    }

    /// Reads a profile's name. The profile need not exist: see [`ShaderModel::exists`].
    pub fn parse(profile: &str) -> Option<ShaderModel> {
        let (prefix, version) = profile.split_once('_')?;
        let (major, minor) = version.split_once('_')?;
        let minor = if minor == "x" { Self::OFFLINE_MINOR } else { minor.parse().ok()? };
        Some(ShaderModel::new(ShaderKind::from_prefix(prefix)?, major.parse().ok()?, minor))
    }

    pub fn at_least(self, major: u32, minor: u32) -> bool {
        self.version.at_least(major, minor)
    }

    /// Whether this is a DXIL profile that DXC knows, its preview of 6.10 included.
    pub fn exists(self) -> bool {
        let in_range = self.version >= self.kind.first_model() && self.version <= Version::new(6, 10);
        self.is_offline_library() || (self.kind.prefix().is_some() && in_range)
    }

    /// `lib_6_x`: a library that is only ever linked, never validated.
    pub fn is_offline_library(self) -> bool {
        self == ShaderModel::new(ShaderKind::Library, 6, Self::OFFLINE_MINOR)
    }

    /// The DXIL version that goes with this model, which is also the oldest validator that takes it.
    pub fn dxil_version(self) -> Version {
        if self.is_offline_library() { Version::LATEST_VALIDATOR } else { Version::new(1, self.version.minor) }
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_offline_library() {
            return f.write_str("lib_6_x");
        }
        let prefix = self.kind.prefix().or(self.kind.label()).unwrap_or("invalid");
        write!(f, "{prefix}_{}_{}", self.version.major, self.version.minor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn profiles_print_as_they_are_read() {
        for (profile, exists) in [("ps_6_6", true), ("lib_6_x", true), ("ms_6_4", false), ("vs_5_1", false)] {
            let model = ShaderModel::parse(profile).unwrap();
            assert_eq!((model.to_string().as_str(), model.exists()), (profile, exists));
        }
        assert_eq!(ShaderModel::parse("rootsig_1_1"), None);
    }
}
