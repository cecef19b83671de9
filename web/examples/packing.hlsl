// Click a member or a root parameter, here or in
// any pane, to find it in the others.
cbuffer Light : register(b0)
{
    float2   size;
    float3   direction;
    float4   color;
    float    weights[2];
    float3x3 rotation;
    bool     enabled;
};

Texture2D<float4> albedo : register(t0);
SamplerState      smooth : register(s0);

#define RS \
    "CBV(b0, visibility = SHADER_VISIBILITY_PIXEL)," \
    "DescriptorTable(SRV(t0, numDescriptors = 4))," \
    "StaticSampler(s0)"

[RootSignature(RS)]
float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    return albedo.Sample(smooth, uv * size) * color;
}
