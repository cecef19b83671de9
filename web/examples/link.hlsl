// Each stage compiles, yet the pipeline fails: leaving
// out the position moves uv to another register.
struct VertexOutput
{
    float4 position : SV_Position;
    float2 uv       : TEXCOORD0;
};

VertexOutput vertexMain(float3 position : POSITION)
{
    VertexOutput output;
    output.position = float4(position, 1);
    output.uv = position.xy;
    return output;
}

float4 pixelMain(float2 uv : TEXCOORD0) : SV_Target
{
    return float4(uv, 0, 1);
}
