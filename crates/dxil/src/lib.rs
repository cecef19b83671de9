//! DXIL metadata, shader flags, derived container parts and the listing.
