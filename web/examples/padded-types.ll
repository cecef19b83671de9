; Clang spells out a cbuffer's gaps as dx.Padding.
target triple = "dxil-unknown-shadermodel6.0-compute"

%__cblayout_Fog = type <{
  float,
  <2 x float>,
  target("dx.Padding", 4),
  <3 x float>,
  target("dx.Padding", 4),
  <{ [2 x <{ float, target("dx.Padding", 12) }>], float }>
}>

@Fog.cb = global target("dx.CBuffer", %__cblayout_Fog) poison
@density = external addrspace(2) global float, align 4
@range = external addrspace(2) global <2 x float>, align 4
@color = external addrspace(2) global <3 x float>, align 4
@bands = external addrspace(2) global <{ [2 x <{ float, target("dx.Padding", 12) }>], float }>, align 4

define void @main() #0 {
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}
!0 = !{ptr @Fog.cb, ptr addrspace(2) @density, ptr addrspace(2) @range, ptr addrspace(2) @color, ptr addrspace(2) @bands}
