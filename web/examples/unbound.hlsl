// The table is one descriptor short.
// Change numDescriptors to 3.
#define RS \
    "RootConstants(num32BitConstants = 2, b0)," \
    "DescriptorTable(SRV(t0, numDescriptors = 2))," \
    "StaticSampler(s0, filter = FILTER_ANISOTROPIC)"

cbuffer Draw : register(b0) { float2 tiling; };

Texture2D    albedo    : register(t0);
Texture2D    occlusion : register(t1);
Texture2D    glow      : register(t2);
SamplerState wrap      : register(s0);

[RootSignature(RS)]
float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    uv *= tiling;
    return albedo.Sample(wrap, uv) * occlusion.Sample(wrap, uv)
        + glow.Sample(wrap, uv);
}
