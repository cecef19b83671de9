// Elements share a row if they are interpolated alike.
// Add -pack-optimized to the flags to save a row, or
// try SV_VertexID here, where it is not allowed.
struct Interpolants
{
    float2 uv                     : TEXCOORD0;
    float  fog                    : FOG;
    float3 normal                 : NORMAL;
    float2 lightmap               : TEXCOORD1;
    nointerpolation uint material : MATERIAL;
    float4 position               : SV_Position;
    bool   front                  : SV_IsFrontFace;
};

float4 main(Interpolants input, out float depth : SV_Depth) : SV_Target
{
    depth = input.position.z;
    return float4(input.normal, input.fog);
}
