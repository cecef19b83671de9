; Front-end metadata becomes !dx.resources and
; the listing's table of resource bindings.
target triple = "dxil-unknown-shadermodel6.0-compute"

%Buffer = type { ptr }
%Grid = type { float, <3 x float>, [2 x i32] }

@heights = global %Buffer zeroinitializer
@counts = global [4 x %Buffer] zeroinitializer
@grid = external constant %Grid

define void @main() #0 {
  ret void
}

attributes #0 = { "hlsl.numthreads"="8,8,1" "hlsl.shader"="compute" }

!hlsl.uavs = !{!0, !1}
!hlsl.cbufs = !{!2}

; global, kind, element type, ordered, register, space
!0 = !{ptr @heights, i32 10, i32 9, i1 false, i32 0, i32 0}
!1 = !{ptr @counts, i32 10, i32 5, i1 false, i32 2, i32 1}
; global, type, kind, ordered, register, space
!2 = !{ptr @grid, !"Grid", i32 13, i1 false, i32 0, i32 0}
