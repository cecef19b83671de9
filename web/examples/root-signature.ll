; Clang hands a root signature to LLVM as metadata.
; Point at an operand to see what it means.
target triple = "dxil-unknown-shadermodel6.0-compute"

define void @main() #0 {
  ret void
}

attributes #0 = { "hlsl.numthreads"="8,8,1" "hlsl.shader"="compute" }

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !1, i32 2}
!1 = !{!2, !3, !4}
!2 = !{!"RootConstants", i32 0, i32 0, i32 0, i32 4}
!3 = !{!"RootCBV", i32 0, i32 1, i32 0, i32 8}
!4 = !{!"DescriptorTable", i32 0, !5, !6}
!5 = !{!"SRV", i32 8, i32 0, i32 0, i32 -1, i32 4}
!6 = !{!"UAV", i32 2, i32 0, i32 1, i32 -1, i32 2}
