//! The DXIL validation rules.
