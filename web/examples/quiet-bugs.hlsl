// All of this compiles, and then misbehaves.
// Open a warning below to read why.
float exposure = 1.5;
float gamma : register(b1);

cbuffer Tint : register(b2)
{
    min16float2 shift;
    float4      tint;
};

[RootSignature("CBV(b0), RootConstants(num32BitConstants = 6, b2)")]
float4 main(float4 color : COLOR) : SV_Target
{
    return pow(color * exposure, gamma) * tint + shift.x;
}
