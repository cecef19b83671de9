//! What operations do, in a few words each.

use super::Op;

impl Op {
    /// What the operation does; `None` where its name says as much.
    pub fn summary(self) -> Option<&'static str> {
        use Op::*;
        Some(match self {
            _ if self.is_reserved() => "not in use",
            TempRegLoad | TempRegStore | MinPrecXRegLoad | MinPrecXRegStore => {
                "uses a register of code converted from DXBC"
            }
            LoadInput => "reads one component of an element of the input signature",
            StoreOutput => "writes one component of an element of the output signature",
            FAbs => "the absolute value",
            Saturate => "clamps to the range from 0 to 1",
            Hcos => "the hyperbolic cosine",
            Hsin => "the hyperbolic sine",
            Htan => "the hyperbolic tangent",
            Exp => "2 to the power of the value",
            Log => "the logarithm to base 2",
            Frc => "the value less its floor",
            Rsqrt => "1 divided by the square root",
            RoundNe => "rounds to the nearest integer, and ties to even",
            RoundNi => "rounds down",
            RoundPi => "rounds up",
            RoundZ => "rounds towards zero",
            Bfrev => "reverses the order of the bits",
            Countbits => "counts the bits that are set",
            FirstbitLo => "the place of the lowest set bit, or -1",
            FirstbitHi => "the place of the highest set bit, counted from the top, or -1",
            FirstbitSHi => "the place of the highest bit that differs from the sign, counted from the top, or -1",
            IMul | UMul => "multiplies, and gives the high and the low word",
            UDiv => "gives the quotient and the remainder",
            UAddc => "adds, and gives the carry",
            USubb => "subtracts, and gives the borrow",
            FMad | IMad | UMad => "a * b + c",
            Fma => "a * b + c, rounded once",
            Msad => "adds up the absolute differences of bytes, passing over reference bytes that are zero",
            Ibfe => "extracts a field of bits, and extends its sign",
            Ubfe => "extracts a field of bits",
            Bfi => "inserts a field of bits",
            CreateHandle => "makes a handle from a resource's class, its ID and a register",
            CreateHandleFromBinding => "makes a handle from a range of registers and one register in it",
            CreateHandleFromHeap => "makes a handle from an index into a descriptor heap",
            CreateHandleForLib => "makes a handle from a library's resource variable",
            AnnotateHandle => "states the kind of resource that a handle stands for",
            CBufferLoad => "reads a scalar of a cbuffer at an offset in bytes",
            CBufferLoadLegacy => "reads a row of 16 bytes of a cbuffer",
            Sample => "samples a texture, with the mip level chosen from derivatives",
            SampleBias => "samples a texture, with a bias added to the mip level",
            SampleLevel => "samples a texture at a given mip level",
            SampleGrad => "samples a texture, with given derivatives",
            SampleCmp | SampleCmpLevelZero | SampleCmpLevel | SampleCmpGrad | SampleCmpBias => {
                "compares texels with a value, and filters the results"
            }
            TextureLoad => "reads a texel without filtering",
            TextureGather | TextureGatherCmp => {
                "takes one channel of the four texels that bilinear filtering would use"
            }
            TextureGatherRaw => "takes the bits of the four texels that bilinear filtering would use",
            BufferLoad | BufferStore => "reads or writes up to four components of a buffer's element",
            RawBufferLoad | RawBufferStore => {
                "reads or writes up to four scalars of a structured or byte-address buffer"
            }
            BufferUpdateCounter => "adds 1 or -1 to a UAV's counter",
            CheckAccessFullyMapped => "whether a read of a tiled resource touched only mapped tiles",
            AtomicBinOp | AtomicCompareExchange => "changes a UAV's element atomically, and gives the old value",
            Barrier => {
                "waits or fences: 1 syncs the group, 2 fences UAVs, 4 fences UAVs in the group, 8 fences groupshared"
            }
            CalculateLOD => "the mip level that sampling would use",
            Discard => "drops the pixel if the condition holds",
            DerivCoarseX | DerivCoarseY => "the rate of change on the screen, one value for the quad",
            DerivFineX | DerivFineY => "the rate of change on the screen, within this row or column of the quad",
            EvalSnapped => "interpolates an input at an offset in sixteenths of a pixel",
            EvalSampleIndex => "interpolates an input at a sample",
            EvalCentroid => "interpolates an input at the centroid",
            AttributeAtVertex => "reads an input as one vertex wrote it",
            ThreadId => "a component of SV_DispatchThreadID",
            GroupId => "a component of SV_GroupID",
            ThreadIdInGroup => "a component of SV_GroupThreadID",
            FlattenedThreadIdInGroup => "SV_GroupIndex",
            EmitStream => "appends the outputs to a stream as a vertex",
            CutStream => "ends the current strip",
            MakeDouble | SplitDouble => "converts between a double and its low and high word",
            LegacyF32ToF16 | LegacyF16ToF32 => "converts between a float and the bits of a half in an integer",
            WaveActiveBallot => "the mask of the active lanes in which the condition holds",
            WaveActiveOp | WaveActiveBit => "combines a value over the active lanes",
            WavePrefixOp => "combines a value over the active lanes below this one",
            WaveAllBitCount => "counts the active lanes in which the condition holds",
            WavePrefixBitCount => "counts the active lanes below this one in which the condition holds",
            WaveMatch => "the mask of the active lanes that have the same value",
            WaveMultiPrefixOp | WaveMultiPrefixBitCount => "combines a value over the lanes of a mask below this one",
            QuadOp => "reads a value from another lane of the quad",
            QuadVote => "whether the condition holds in any, or in all, lanes of the quad",
            Dot2AddHalf => "adds the dot product of two pairs of halves to a float",
            Dot4AddI8Packed | Dot4AddU8Packed => "adds the dot product of two words of four bytes to an integer",
            EmitIndices => "writes the vertex indices of a primitive",
            AllocateRayQuery | AllocateRayQuery2 => "makes a RayQuery object",
            _ => return None,
        })
    }
}
