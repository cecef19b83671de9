//! What the names of LLVM's structs say about HLSL's types.

/// The classes that HLSL has built in and that take no room in a buffer, less `RW` and the like.
const OBJECTS: &str = "SamplerState SamplerComparisonState Buffer ByteAddressBuffer StructuredBuffer ConstantBuffer \
                       TextureBuffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray \
                       Texture3D TextureCube TextureCubeArray RaytracingAccelerationStructure";

/// `Light` for `hostlayout.struct.Light.0`; empty for an anonymous struct.
pub fn hlsl_name(mut name: &str) -> String {
    for prefix in ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."] {
        name = name.strip_prefix(prefix).unwrap_or(name);
    }
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, number)| number.parse::<u32>().is_ok()) {
        name = stem;
    }
    if name == "anon" { String::new() } else { name.replace(" >", ">") }
}

/// Whether a name from [`hlsl_name`] is that of a resource or sampler.
pub fn is_object(name: &str) -> bool {
    let class = name.split('<').next().unwrap_or(name);
    let variants = ["RW", "RasterizerOrdered", "Append", "Consume", "Feedback"];
    let class = variants.iter().find_map(|variant| class.strip_prefix(variant)).unwrap_or(class);
    OBJECTS.split(' ').any(|object| object == class)
}
