struct Range { double start; float length; };
struct Flags { uint lit : 1; int bias : 5; };
struct Nothing {};

cbuffer Scene {
    float weights[3];
    float2 type;
    Range range;
    float near;
    row_major float2x3 warp;
    Flags flags;
    Nothing nothing;
    int2 event;
};

StructuredBuffer<Range> ranges;
