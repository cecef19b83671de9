// The root signature of a deferred renderer's geometry pass.
#define RS \
    "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS)," \
    "RootConstants(num32BitConstants = 4, b0)," \
    "CBV(b1, flags = DATA_STATIC), CBV(b2, visibility = SHADER_VISIBILITY_VERTEX), SRV(t0), UAV(u0)," \
    "DescriptorTable(SRV(t1, numDescriptors = 8), UAV(u1, numDescriptors = 2), visibility = SHADER_VISIBILITY_PIXEL)," \
    "DescriptorTable(SRV(t0, space = 1, numDescriptors = unbounded, flags = DESCRIPTORS_VOLATILE))," \
    "DescriptorTable(Sampler(s2, numDescriptors = 4))," \
    "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_LINEAR, addressU = TEXTURE_ADDRESS_CLAMP)," \
    "StaticSampler(s1, filter = FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, comparisonFunc = COMPARISON_GREATER)"
