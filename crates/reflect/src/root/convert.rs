//! Moves a root signature between versions, keeping its meaning where the target can.

use super::{Payload, RootSignature, Spanned};
use dxlens_spec::{DescriptorRangeFlags, DescriptorRangeType, RootDescriptorFlags, RootParameterType, RootVersion};

/// What a root descriptor with no flags means. These are the flags that Clang writes for it.
pub fn default_descriptor_flags(version: RootVersion, kind: RootParameterType) -> RootDescriptorFlags {
    if version == RootVersion::V1_0 || kind == RootParameterType::UAV {
        RootDescriptorFlags::DataVolatile
    } else {
        RootDescriptorFlags::DataStaticWhileSetAtExecute
    }
}

/// What a range with no flags means. These are the flags that Clang writes for it.
pub fn default_range_flags(version: RootVersion, kind: DescriptorRangeType) -> DescriptorRangeFlags {
    match (version, kind) {
        (RootVersion::V1_0, DescriptorRangeType::Sampler) => DescriptorRangeFlags::DescriptorsVolatile,
        (RootVersion::V1_0, _) => DescriptorRangeFlags::DescriptorsVolatile | DescriptorRangeFlags::DataVolatile,
        (_, DescriptorRangeType::Sampler) => DescriptorRangeFlags::default(),
        (_, DescriptorRangeType::UAV) => DescriptorRangeFlags::DataVolatile,
        _ => DescriptorRangeFlags::DataStaticWhileSetAtExecute,
    }
}

impl RootSignature {
    /// The same bindings in `version`. Going down drops flags; going up from 1.0 marks everything volatile.
    #[must_use]
    pub fn converted(&self, version: RootVersion) -> RootSignature {
        let mut converted = self.clone();
        converted.version.value = version;
        if version < RootVersion::V1_2 {
            converted.samplers.iter_mut().for_each(|sampler| sampler.flags = Spanned::default());
        }
        let drops_flags = version == RootVersion::V1_0;
        if !drops_flags && self.version.value != RootVersion::V1_0 {
            return converted;
        }
        for parameter in &mut converted.parameters {
            match &mut parameter.payload {
                Payload::Descriptor(descriptor) => {
                    let implied = default_descriptor_flags(RootVersion::V1_0, parameter.kind.value);
                    descriptor.flags = if drops_flags { Spanned::default() } else { implied.into() };
                }
                Payload::Table(ranges) => {
                    for range in ranges {
                        let implied = default_range_flags(RootVersion::V1_0, range.kind.value);
                        range.flags = if drops_flags { Spanned::default() } else { implied.into() };
                    }
                }
                Payload::Constants(_) | Payload::Unknown => {}
            }
        }
        converted
    }
}
