//! A DXIL toolchain: inspect, assemble, validate and reflect Direct3D 12 shaders.
