//! The dxlens playground and widgets.
