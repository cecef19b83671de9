--- !dxcontainer
Header:
  Hash:            [ 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0,
                     0x0, 0x0, 0x0, 0x0, 0x0, 0x0 ]
  Version:
    Major:           1
    Minor:           0
  FileSize:        112
  PartCount:       1
  PartOffsets:     [ 36 ]
Parts:
  - Name:            RTS0
    Size:            68
    RootSignature:
      Version:         2
      NumRootParameters: 1
      RootParametersOffset: 24
      NumStaticSamplers: 0
      StaticSamplersOffset: 68
      Parameters:
        - ParameterType:   0
          ShaderVisibility: 0
          Table:
            NumRanges:       1
            RangesOffset:    44
            Ranges:
              - RangeType:       2
                NumDescriptors:  -1
                BaseShaderRegister: 1
                RegisterSpace:   0
                OffsetInDescriptorsFromTableStart: 4294967295
                DATA_STATIC:     true
...
