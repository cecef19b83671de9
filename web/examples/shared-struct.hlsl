// One struct, two layouts. "Compare rules" shows where
// they part; Host structs has the padded C++ or Rust.
struct Particle
{
    float2 spin;
    float3 position;
    float3 velocity;
    float  age;
    uint   cells[2];
};

ConstantBuffer<Particle>     emitter   : register(b0);
RWStructuredBuffer<Particle> particles : register(u0);

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    particles[id].position = emitter.position;
}
