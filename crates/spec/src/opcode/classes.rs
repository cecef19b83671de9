//! The classes of operations. The operations of one class share their declarations.
//!
//! A row holds the name after `dx.op.`, then the result and the parameters that follow the opcode.

classes! {
    TempRegLoad "tempRegLoad" "T, i32 index";
    TempRegStore "tempRegStore" "void, i32 index, T value";
    MinPrecXRegLoad "minPrecXRegLoad" "T, float* regIndex, i32 index, i8 component";
    MinPrecXRegStore "minPrecXRegStore" "void, float* regIndex, i32 index, i8 component, T value";
    LoadInput "loadInput" "T, i32 inputSigId, i32 rowIndex, i8 colIndex, i32 gsVertexAxis";
    StoreOutput "storeOutput" "void, i32 outputSigId, i32 rowIndex, i8 colIndex, T value";
    Unary "unary" "T, T value";
    IsSpecialFloat "isSpecialFloat" "i1xN, T value";
    UnaryBits "unaryBits" "i32xN, T value";
    Binary "binary" "T, T a, T b";
    BinaryWithTwoOuts "binaryWithTwoOuts" "twoi32, T a, T b";
    BinaryWithCarryOrBorrow "binaryWithCarryOrBorrow" "i32c, T a, T b";
    Tertiary "tertiary" "T, T a, T b, T c";
    Quaternary "quaternary" "T, T width, T offset, T value, T replacedValue";
    Dot2 "dot2" "T, T ax, T ay, T bx, T by";
    Dot3 "dot3" "T, T ax, T ay, T az, T bx, T by, T bz";
    Dot4 "dot4" "T, T ax, T ay, T az, T aw, T bx, T by, T bz, T bw";
    CreateHandle "createHandle"
        "Handle, const i8 resourceClass, const i32 rangeId, i32 index, const i1 nonUniformIndex";
    CBufferLoad "cbufferLoad" "T, Handle handle, i32 byteOffset, const i32 alignment";
    CBufferLoadLegacy "cbufferLoadLegacy" "CBufRet, Handle handle, i32 regIndex";
    Sample "sample"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 offset2, float clamp";
    SampleBias "sampleBias"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 offset2, float bias, float clamp";
    SampleLevel "sampleLevel"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 offset2, float LOD";
    SampleGrad "sampleGrad"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 offset2, float ddx0, float ddx1, float ddx2, float ddy0, float ddy1, float ddy2, \
         float clamp";
    SampleCmp "sampleCmp"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 offset2, float compareValue, float clamp";
    SampleCmpLevelZero "sampleCmpLevelZero"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 offset2, float compareValue";
    TextureLoad "textureLoad"
        "ResRet, Handle srv, i32 mipLevelOrSampleCount, i32 coord0, i32 coord1, i32 coord2, i32 offset0, \
         i32 offset1, i32 offset2";
    TextureStore "textureStore"
        "void, Handle srv, i32 coord0, i32 coord1, i32 coord2, T value0, T value1, T value2, T value3, i8 mask";
    BufferLoad "bufferLoad" "ResRet, Handle srv, i32 index, i32 wot";
    BufferStore "bufferStore"
        "void, Handle uav, i32 coord0, i32 coord1, T value0, T value1, T value2, T value3, i8 mask";
    BufferUpdateCounter "bufferUpdateCounter" "i32, Handle uav, i8 inc";
    CheckAccessFullyMapped "checkAccessFullyMapped" "i1, T status";
    GetDimensions "getDimensions" "Dimensions, Handle handle, i32 mipLevel";
    TextureGather "textureGather"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 channel";
    TextureGatherCmp "textureGatherCmp"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 channel, float compareValue";
    Texture2DMSGetSamplePosition "texture2DMSGetSamplePosition" "SamplePos, Handle srv, i32 index";
    RenderTargetGetSamplePosition "renderTargetGetSamplePosition" "SamplePos, i32 index";
    RenderTargetGetSampleCount "renderTargetGetSampleCount" "i32";
    AtomicBinOp "atomicBinOp" "T, Handle handle, i32 atomicOp, i32 offset0, i32 offset1, i32 offset2, T newValue";
    AtomicCompareExchange "atomicCompareExchange"
        "T, Handle handle, i32 offset0, i32 offset1, i32 offset2, T compareValue, T newValue";
    Barrier "barrier" "void, const i32 barrierMode";
    CalculateLOD "calculateLOD" "float, Handle handle, Handle sampler, T coord0, T coord1, T coord2, i1 clamped";
    Discard "discard" "void, i1 condition";
    EvalSnapped "evalSnapped" "T, i32 inputSigId, i32 inputRowIndex, i8 inputColIndex, i32 offsetX, i32 offsetY";
    EvalSampleIndex "evalSampleIndex" "T, i32 inputSigId, i32 inputRowIndex, i8 inputColIndex, i32 sampleIndex";
    EvalCentroid "evalCentroid" "T, i32 inputSigId, i32 inputRowIndex, i8 inputColIndex";
    SampleIndex "sampleIndex" "T";
    Coverage "coverage" "T";
    InnerCoverage "innerCoverage" "T";
    ThreadId "threadId" "T, i32 component";
    GroupId "groupId" "T, i32 component";
    ThreadIdInGroup "threadIdInGroup" "T, i32 component";
    FlattenedThreadIdInGroup "flattenedThreadIdInGroup" "T";
    EmitStream "emitStream" "void, i8 streamId";
    CutStream "cutStream" "void, i8 streamId";
    EmitThenCutStream "emitThenCutStream" "void, i8 streamId";
    GSInstanceID "gsInstanceID" "T";
    MakeDouble "makeDouble" "T, i32 lo, i32 hi";
    SplitDouble "splitDouble" "splitdouble, T value";
    LoadOutputControlPoint "loadOutputControlPoint" "T, i32 inputSigId, i32 row, i8 col, i32 index";
    LoadPatchConstant "loadPatchConstant" "T, i32 inputSigId, i32 row, i8 col";
    DomainLocation "domainLocation" "T, const i8 component";
    StorePatchConstant "storePatchConstant" "void, i32 outputSigID, i32 row, i8 col, T value";
    OutputControlPointID "outputControlPointID" "T";
    PrimitiveID "primitiveID" "T";
    CycleCounterLegacy "cycleCounterLegacy" "twoi32";
    WaveIsFirstLane "waveIsFirstLane" "i1";
    WaveGetLaneIndex "waveGetLaneIndex" "i32";
    WaveGetLaneCount "waveGetLaneCount" "i32";
    WaveAnyTrue "waveAnyTrue" "i1, i1 cond";
    WaveAllTrue "waveAllTrue" "i1, i1 cond";
    WaveActiveAllEqual "waveActiveAllEqual" "i1xN, T value";
    WaveActiveBallot "waveActiveBallot" "fouri32, i1 cond";
    WaveReadLaneAt "waveReadLaneAt" "T, T value, i32 lane";
    WaveReadLaneFirst "waveReadLaneFirst" "T, T value";
    WaveActiveOp "waveActiveOp" "T, T value, const i8 op, const i8 sop";
    WaveActiveBit "waveActiveBit" "T, T value, const i8 op";
    WavePrefixOp "wavePrefixOp" "T, T value, const i8 op, const i8 sop";
    QuadReadLaneAt "quadReadLaneAt" "T, T value, i32 quadLane";
    QuadOp "quadOp" "T, T value, const i8 op";
    BitcastI16toF16 "bitcastI16toF16" "half, i16 value";
    BitcastF16toI16 "bitcastF16toI16" "i16, half value";
    BitcastI32toF32 "bitcastI32toF32" "float, i32 value";
    BitcastF32toI32 "bitcastF32toI32" "i32, float value";
    BitcastI64toF64 "bitcastI64toF64" "double, i64 value";
    BitcastF64toI64 "bitcastF64toI64" "i64, double value";
    LegacyF32ToF16 "legacyF32ToF16" "i32, float value";
    LegacyF16ToF32 "legacyF16ToF32" "float, i32 value";
    LegacyDoubleToFloat "legacyDoubleToFloat" "float, double value";
    LegacyDoubleToSInt32 "legacyDoubleToSInt32" "i32, double value";
    LegacyDoubleToUInt32 "legacyDoubleToUInt32" "i32, double value";
    WaveAllOp "waveAllOp" "i32, i1 value";
    WavePrefixBitCount "wavePrefixOp" "i32, i1 value";
    AttributeAtVertex "attributeAtVertex" "T, i32 inputSigId, i32 inputRowIndex, i8 inputColIndex, i8 VertexID";
    ViewID "viewID" "T";
    RawBufferLoad "rawBufferLoad"
        "ResRet, Handle srv, i32 index, i32 elementOffset, const i8 mask, const i32 alignment";
    RawBufferStore "rawBufferStore"
        "void, Handle uav, i32 index, i32 elementOffset, T value0, T value1, T value2, T value3, const i8 mask, \
         const i32 alignment";
    InstanceID "instanceID" "T";
    InstanceIndex "instanceIndex" "T";
    HitKind "hitKind" "T";
    RayFlags "rayFlags" "T";
    DispatchRaysIndex "dispatchRaysIndex" "T, i8 col";
    DispatchRaysDimensions "dispatchRaysDimensions" "T, i8 col";
    WorldRayOrigin "worldRayOrigin" "T, i8 col";
    WorldRayDirection "worldRayDirection" "T, i8 col";
    ObjectRayOrigin "objectRayOrigin" "T, i8 col";
    ObjectRayDirection "objectRayDirection" "T, i8 col";
    ObjectToWorld "objectToWorld" "T, i32 row, i8 col";
    WorldToObject "worldToObject" "T, i32 row, i8 col";
    RayTMin "rayTMin" "T";
    RayTCurrent "rayTCurrent" "T";
    IgnoreHit "ignoreHit" "void";
    AcceptHitAndEndSearch "acceptHitAndEndSearch" "void";
    TraceRay "traceRay"
        "void, Handle AccelerationStructure, i32 RayFlags, i32 InstanceInclusionMask, \
         i32 RayContributionToHitGroupIndex, i32 MultiplierForGeometryContributionToShaderIndex, \
         i32 MissShaderIndex, float Origin_X, float Origin_Y, float Origin_Z, float TMin, float Direction_X, \
         float Direction_Y, float Direction_Z, float TMax, T payload";
    ReportHit "reportHit" "i1, float THit, i32 HitKind, T Attributes";
    CallShader "callShader" "void, i32 ShaderIndex, T Parameter";
    CreateHandleForLib "createHandleForLib" "Handle, T Resource";
    PrimitiveIndex "primitiveIndex" "T";
    Dot2AddHalf "dot2AddHalf" "T, T acc, half ax, half ay, half bx, half by";
    Dot4AddPacked "dot4AddPacked" "T, T acc, i32 a, i32 b";
    WaveMatch "waveMatch" "fouri32, T value";
    WaveMultiPrefixOp "waveMultiPrefixOp"
        "T, T value, i32 mask0, i32 mask1, i32 mask2, i32 mask3, const i8 op, const i8 sop";
    WaveMultiPrefixBitCount "waveMultiPrefixBitCount" "i32, i1 value, i32 mask0, i32 mask1, i32 mask2, i32 mask3";
    SetMeshOutputCounts "setMeshOutputCounts" "void, i32 numVertices, i32 numPrimitives";
    EmitIndices "emitIndices" "void, i32 PrimitiveIndex, i32 VertexIndex0, i32 VertexIndex1, i32 VertexIndex2";
    GetMeshPayload "getMeshPayload" "T";
    StoreVertexOutput "storeVertexOutput" "void, i32 outputSigId, i32 rowIndex, i8 colIndex, T value, i32 vertexIndex";
    StorePrimitiveOutput "storePrimitiveOutput"
        "void, i32 outputSigId, i32 rowIndex, i8 colIndex, T value, i32 primitiveIndex";
    DispatchMesh "dispatchMesh" "void, i32 threadGroupCountX, i32 threadGroupCountY, i32 threadGroupCountZ, T payload";
    WriteSamplerFeedback "writeSamplerFeedback"
        "void, Handle feedbackTex, Handle sampledTex, Handle sampler, float c0, float c1, float c2, float c3, \
         float clamp";
    WriteSamplerFeedbackBias "writeSamplerFeedbackBias"
        "void, Handle feedbackTex, Handle sampledTex, Handle sampler, float c0, float c1, float c2, float c3, \
         float bias, float clamp";
    WriteSamplerFeedbackLevel "writeSamplerFeedbackLevel"
        "void, Handle feedbackTex, Handle sampledTex, Handle sampler, float c0, float c1, float c2, float c3, \
         float lod";
    WriteSamplerFeedbackGrad "writeSamplerFeedbackGrad"
        "void, Handle feedbackTex, Handle sampledTex, Handle sampler, float c0, float c1, float c2, float c3, \
         float ddx0, float ddx1, float ddx2, float ddy0, float ddy1, float ddy2, float clamp";
    AllocateRayQuery "allocateRayQuery" "i32, const i32 constRayFlags";
    RayQueryTraceRayInline "rayQuery_TraceRayInline"
        "void, i32 rayQueryHandle, Handle accelerationStructure, i32 rayFlags, i32 instanceInclusionMask, \
         float origin_X, float origin_Y, float origin_Z, float tMin, float direction_X, float direction_Y, \
         float direction_Z, float tMax";
    RayQueryProceed "rayQuery_Proceed" "T, i32 rayQueryHandle";
    RayQueryAbort "rayQuery_Abort" "void, i32 rayQueryHandle";
    RayQueryCommitNonOpaqueTriangleHit "rayQuery_CommitNonOpaqueTriangleHit" "void, i32 rayQueryHandle";
    RayQueryCommitProceduralPrimitiveHit "rayQuery_CommitProceduralPrimitiveHit" "void, i32 rayQueryHandle, float t";
    RayQueryStateScalar "rayQuery_StateScalar" "T, i32 rayQueryHandle";
    RayQueryStateMatrix "rayQuery_StateMatrix" "T, i32 rayQueryHandle, i32 row, i8 col";
    RayQueryStateVector "rayQuery_StateVector" "T, i32 rayQueryHandle, const i8 component";
    GeometryIndex "geometryIndex" "T";
    AnnotateHandle "annotateHandle" "Handle, Handle res, const ResourceProperties props";
    CreateHandleFromBinding "createHandleFromBinding" "Handle, const ResBind bind, i32 index, const i1 nonUniformIndex";
    CreateHandleFromHeap "createHandleFromHeap" "Handle, i32 index, const i1 samplerHeap, const i1 nonUniformIndex";
    Unpack4x8 "unpack4x8" "four, i8 unpackMode, i32 pk";
    Pack4x8 "pack4x8" "i32, i8 packMode, T x, T y, T z, T w";
    IsHelperLane "isHelperLane" "T";
    QuadVote "quadVote" "i1xN, i1 cond, const i8 op";
    TextureGatherRaw "textureGatherRaw"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1";
    SampleCmpLevel "sampleCmpLevel"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 offset2, float compareValue, float lod";
    TextureStoreSample "textureStoreSample"
        "void, Handle srv, i32 coord0, i32 coord1, i32 coord2, T value0, T value1, T value2, T value3, \
         const i8 mask, i32 sampleIdx";
    Reserved "reserved" "void";
    AllocateNodeOutputRecords "allocateNodeOutputRecords"
        "NodeRecordHandle, NodeHandle output, i32 numRecords, const i1 perThread";
    GetNodeRecordPtr "getNodeRecordPtr" "T, NodeRecordHandle recordhandle, i32 arrayIndex";
    IncrementOutputCount "incrementOutputCount" "void, NodeHandle output, i32 count, const i1 perThread";
    OutputComplete "outputComplete" "void, NodeRecordHandle output";
    GetInputRecordCount "getInputRecordCount" "i32, NodeRecordHandle input";
    FinishedCrossGroupSharing "finishedCrossGroupSharing" "i1, NodeRecordHandle input";
    BarrierByMemoryType "barrierByMemoryType" "void, const i32 MemoryTypeFlags, const i32 SemanticFlags";
    BarrierByMemoryHandle "barrierByMemoryHandle" "void, Handle object, const i32 SemanticFlags";
    BarrierByNodeRecordHandle "barrierByNodeRecordHandle" "void, NodeRecordHandle object, const i32 SemanticFlags";
    CreateNodeOutputHandle "createNodeOutputHandle" "NodeHandle, const i32 MetadataIdx";
    IndexNodeHandle "indexNodeHandle" "NodeHandle, NodeHandle NodeOutputHandle, i32 ArrayIndex";
    AnnotateNodeHandle "annotateNodeHandle" "NodeHandle, NodeHandle node, const NodeInfo props";
    CreateNodeInputRecordHandle "createNodeInputRecordHandle" "NodeRecordHandle, const i32 MetadataIdx";
    AnnotateNodeRecordHandle "annotateNodeRecordHandle"
        "NodeRecordHandle, NodeRecordHandle noderecord, const NodeRecordInfo props";
    NodeOutputIsValid "nodeOutputIsValid" "i1, NodeHandle output";
    GetRemainingRecursionLevels "getRemainingRecursionLevels" "i32";
    SampleCmpGrad "sampleCmpGrad"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 offset2, float compareValue, float ddx0, float ddx1, float ddx2, float ddy0, float ddy1, \
         float ddy2, float clamp";
    SampleCmpBias "sampleCmpBias"
        "ResRet, Handle srv, Handle sampler, float coord0, float coord1, float coord2, float coord3, i32 offset0, \
         i32 offset1, i32 offset2, float compareValue, float bias, float clamp";
    StartVertexLocation "startVertexLocation" "T";
    StartInstanceLocation "startInstanceLocation" "T";
    AllocateRayQuery2 "allocateRayQuery2" "i32, const i32 constRayFlags, const i32 constRayQueryFlags";
    HitObjectTraceRay "hitObject_TraceRay"
        "HitObject, Handle accelerationStructure, i32 rayFlags, i32 instanceInclusionMask, \
         i32 rayContributionToHitGroupIndex, i32 multiplierForGeometryContributionToHitGroupIndex, \
         i32 missShaderIndex, float Origin_X, float Origin_Y, float Origin_Z, float TMin, float Direction_X, \
         float Direction_Y, float Direction_Z, float TMax, T payload";
    HitObjectFromRayQuery "hitObject_FromRayQuery" "HitObject, i32 rayQueryHandle";
    HitObjectFromRayQueryWithAttrs "hitObject_FromRayQueryWithAttrs"
        "HitObject, i32 rayQueryHandle, i32 HitKind, T CommittedAttribs";
    HitObjectMakeMiss "hitObject_MakeMiss"
        "HitObject, i32 RayFlags, i32 MissShaderIndex, float Origin_X, float Origin_Y, float Origin_Z, float TMin, \
         float Direction_X, float Direction_Y, float Direction_Z, float TMax";
    HitObjectMakeNop "hitObject_MakeNop" "HitObject";
    HitObjectInvoke "hitObject_Invoke" "void, HitObject hitObject, T payload";
    MaybeReorderThread "maybeReorderThread"
        "void, HitObject hitObject, i32 coherenceHint, i32 numCoherenceHintBitsFromLSB";
    HitObjectStateScalar "hitObject_StateScalar" "T, HitObject hitObject";
    HitObjectStateVector "hitObject_StateVector" "T, HitObject hitObject, const i32 component";
    HitObjectStateMatrix "hitObject_StateMatrix" "T, HitObject hitObject, const i32 row, const i32 col";
    HitObjectSetShaderTableIndex "hitObject_SetShaderTableIndex" "HitObject, HitObject hitObject, i32 shaderTableIndex";
    HitObjectLoadLocalRootTableConstant "hitObject_LoadLocalRootTableConstant" "i32, HitObject hitObject, i32 offset";
    HitObjectAttributes "hitObject_Attributes" "void, HitObject hitObject, T attributes";
    RawBufferVectorLoad "rawBufferVectorLoad" "ResRet, Handle buf, i32 index, i32 elementOffset, const i32 alignment";
    RawBufferVectorStore "rawBufferVectorStore"
        "void, Handle uav, i32 index, i32 elementOffset, T value0, const i32 alignment";
    VectorReduce "vectorReduce" "element, T a";
    Dot "dot" "element, T a, T b";
    Nop "nop" "void";
    GetGroupWaveIndex "getGroupWaveIndex" "i32";
    GetGroupWaveCount "getGroupWaveCount" "i32";
    ClusterID "clusterID" "i32";
    TriangleObjectPosition "triangleObjectPosition" "Tx9";
    RayQueryCandidateTriangleObjectPosition "rayQuery_CandidateTriangleObjectPosition" "Tx9, i32 rayQueryHandle";
    RayQueryCommittedTriangleObjectPosition "rayQuery_CommittedTriangleObjectPosition" "Tx9, i32 rayQueryHandle";
    HitObjectTriangleObjectPosition "hitObject_TriangleObjectPosition" "Tx9, HitObject hitObject";
    LinAlgMatrixMultiplyAccumulate "linAlgMatrixMultiplyAccumulate" "T, U matrixA, V matrixB, W matrixC";
    LinAlgFillMatrix "linAlgFillMatrix" "T, U value";
    LinAlgCopyConvertMatrix "linAlgCopyConvertMatrix" "T, U srcMatrix, i1 transpose";
    LinAlgMatrixLoadFromDescriptor "linAlgMatrixLoadFromDescriptor"
        "T, Handle handle, i32 offset, i32 stride, i32 layout, i32 align";
    LinAlgMatrixLoadFromMemory "linAlgMatrixLoadFromMemory" "T, U* memory, i32 offset, i32 stride, i32 layout";
    LinAlgMatrixLength "linAlgMatrixLength" "i32, T matrix";
    LinAlgMatrixGetCoordinate "linAlgMatrixGetCoordinate" "i32x2, T matrix, i32 threadLocalIndex";
    LinAlgMatrixGetElement "linAlgMatrixGetElement" "T, U matrix, i32 threadLocalIndex";
    LinAlgMatrixSetElement "linAlgMatrixSetElement" "T, U matrix, i32 threadLocalIndex, V value";
    LinAlgMatrixStoreToDescriptor "linAlgMatrixStoreToDescriptor"
        "void, T matrix, Handle handle, i32 offset, i32 stride, i32 layout, i32 align";
    LinAlgMatrixStoreToMemory "linAlgMatrixStoreToMemory"
        "void, T matrix, U* memory, i32 offset, i32 stride, i32 layout";
    LinAlgMatrixQueryAccumulatorLayout "linAlgMatrixQueryAccumulatorLayout" "i32";
    LinAlgMatrixMultiply "linAlgMatrixMultiply" "T, U matrixA, V matrixB";
    LinAlgMatrixAccumulate "linAlgMatrixAccumulate" "T, U matrixLHS, V matrixRHS";
    LinAlgMatVecMul "linAlgMatVecMul" "T, U matrix, i1 isOutputSigned, V inputVector, i32 interpretation";
    LinAlgMatVecMulAdd "linAlgMatVecMulAdd"
        "T, U matrix, i1 isOutputSigned, V inputVector, i32 inputInterpretation, W biasVector";
    LinAlgMatrixAccumulateToDescriptor "linAlgMatrixAccumulateToDescriptor"
        "void, T matrix, Handle handle, i32 offset, i32 stride, i32 layout, i32 align";
    LinAlgMatrixAccumulateToMemory "linAlgMatrixAccumulateToMemory"
        "void, T matrix, U* memory, i32 targetType, i32 offset, i32 stride, i32 layout";
    LinAlgMatrixOuterProduct "linAlgMatrixOuterProduct" "T, U vectorA, V vectorB";
    LinAlgConvert "linAlgConvert" "T, U inputVector, i32 inputInterpretation, i32 outputInterpretation";
    LinAlgVectorAccumulateToDescriptor "linAlgVectorAccumulateToDescriptor"
        "void, Handle handle, i32 offset, i32 align, T vector";
    DebugBreak "debugBreak" "void";
    IsDebuggingEnabled "isDebuggingEnabled" "i1";
}
