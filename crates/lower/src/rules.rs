//! The rules of lowering. Most are checked in several passes, so they stand together.

dxlens_base::rules! {
    TARGET = "Lower.Target",
    "The target triple names no DirectX shader model and stage.",
    "The shader model decides which DXIL operations may be used, and the stage what the container holds.",
    "Write a line such as `target triple = \"dxil-pc-shadermodel6.6-compute\"`.";

    ENTRY = "Lower.Entry",
    "The entry points do not fit the target.",
    "A shader is one function of the target's stage, with no parameters or result. Only a library may have several.",
    "Give the function the attribute `\"hlsl.shader\"` with its stage, or use the `library` stage in the triple.";

    UNSUPPORTED = "Lower.Unsupported",
    "An instruction or type has no counterpart in DXIL.",
    "DXIL is a subset of LLVM 3.7, with no exceptions, indirect calls, wide integers or arithmetic on addresses.",
    "Compile the shader from HLSL for a DirectX target, which gives none of these.";

    INTRINSIC = "Lower.Intrinsic",
    "An intrinsic is unknown, or is called with types that it does not take.",
    "Each intrinsic must become DXIL operations, and each of those exists for only a few types and shader models.",
    "Check the name and the types. Most math exists for half and float, but not for double.";

    CALL = "Lower.Call",
    "A call cannot be inlined.",
    "A shader has no call stack, so every function must be defined and none may reach itself.",
    "Define the function, or turn the recursion into a loop.";

    BINDING = "Lower.Binding",
    "A resource cannot be given its registers.",
    "The container lists each resource with a constant space, first register and count.",
    "Use constant bindings, and give each unbounded array a space of its own.";

    REFERENCE = "Lower.Reference",
    "A pointer or handle cannot be traced to a variable or resource.",
    "DXIL cannot keep pointers or handles in memory, or compute with them.",
    "Initialise the resource before it is used.";

    ACCESS = "Lower.Access",
    "A load, store or atomic operation does not fit the memory that it accesses.",
    "Each kind of memory has its own operations, for certain sizes and alignments.",
    "Access whole elements or components, and write only to writable resources.";

    PADDING = "Lower.Padding",
    "The code addresses the padding of a constant buffer.",
    "Clang 22 numbers the members of a struct in a cbuffer without counting its padding, and so reads the wrong bytes.",
    "Use a later Clang, or fill the struct's gaps with members of your own.";

    LAYOUT = "Lower.Layout",
    "A structured buffer's element is laid out otherwise than DXC would lay it out.",
    "The container follows the IR, so an application that fills the buffer for DXC's layout is misread. Clang 22 pads after 3-vectors, and does not align wider members.",
    "Use a later Clang, or order and pad the members so that the two layouts agree.";

    OUT_OF_BOUNDS = "Lower.OutOfBounds",
    "A constant index lies outside its variable.",
    "The result is undefined, and the validator refuses such an index. A load gives zero and a store is dropped.",
    "Correct the index or the size of the array.";

    COUNTER = "Lower.Counter",
    "A buffer's counter is both incremented and decremented.",
    "Direct3D allows one direction for each counter in a shader.",
    "Use a second buffer for the other direction.";

    SIGNATURE = "Lower.Signature",
    "The module does not say what the shader's inputs and outputs are.",
    "Clang 22 and 23 write the same placeholder for every input and output, so the IR no longer tells them apart.",
    "Use IR with `!dx.semantic.signatures`, or compile this stage with DXC.";
}
