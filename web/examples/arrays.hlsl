// Each array element starts a 16-byte row, and so
// does each column (or row) of a matrix.
struct Bone
{
    float3 position;
    half   weight;
    uint   parent;
};

cbuffer Skin : register(b0)
{
    float              loose[4]; // 52 bytes
    float              tail;     // shares loose[3]'s row
    float4             tight;    // the same data in 16
    float2x3           byColumn;
    row_major float2x3 byRow;
    Bone               bones[2];
};
