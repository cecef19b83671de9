; Clang's IR becomes a signed container. Click an
; instruction to find its DXIL in the listing.
target triple = "dxil-unknown-shadermodel6.0-compute"

@name = private constant [7 x i8] c"values\00"

define void @main() #0 {
  %values = call target("dx.RawBuffer", <2 x float>, 1, 0)
      @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(
      target("dx.RawBuffer", <2 x float>, 1, 0) %values, i32 %id)
  %old = load <2 x float>, ptr %slot
  %root = call <2 x float> @llvm.sqrt.v2f32(<2 x float> %old)
  %new = fmul <2 x float> %root, <float 2.0, float 0.5>
  store <2 x float> %new, ptr %slot
  ret void
}

declare target("dx.RawBuffer", <2 x float>, 1, 0)
    @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <2 x float>, 1, 0), i32)
declare i32 @llvm.dx.thread.id(i32)
declare <2 x float> @llvm.sqrt.v2f32(<2 x float>)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
