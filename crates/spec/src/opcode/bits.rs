//! The words that the table uses for stages and properties.

pub const PS: u16 = 1;
pub const VS: u16 = 1 << 1;
pub const GS: u16 = 1 << 2;
pub const HS: u16 = 1 << 3;
pub const DS: u16 = 1 << 4;
pub const CS: u16 = 1 << 5;
pub const LIB: u16 = 1 << 6;
pub const RAYGEN: u16 = 1 << 7;
pub const ISECT: u16 = 1 << 8;
pub const ANYHIT: u16 = 1 << 9;
pub const CLOSEST: u16 = 1 << 10;
pub const MISS: u16 = 1 << 11;
pub const CALLABLE: u16 = 1 << 12;
pub const MS: u16 = 1 << 13;
pub const AS: u16 = 1 << 14;
pub const NODE: u16 = 1 << 15;
pub const ALL: u16 = u16::MAX;
pub const GROUPS: u16 = CS | MS | AS | NODE;
pub const QUADS: u16 = GROUPS | PS | LIB;
pub const TRACERS: u16 = LIB | RAYGEN | CLOSEST | MISS;
pub const HITS: u16 = LIB | ISECT | ANYHIT | CLOSEST;

pub const DERIVATIVE: u32 = 1;
pub const GRADIENT: u32 = 1 << 1;
pub const FEEDBACK: u32 = 1 << 2;
pub const WAVE: u32 = 1 << 3;
pub const TRANSLATED: u32 = 1 << 4;

macro_rules! named_bits {
    ($list:ident: $($id:ident $bit:literal $name:literal),*) => {
        $(pub const $id: u32 = 1 << $bit;)*
        pub static $list: &[(u32, &str)] = &[$(($id, $name)),*];
    };
}

named_bits! {
    ATTRIBUTES: READ_NONE 5 "readnone", READ_ONLY 6 "readonly", NO_DUPLICATE 7 "noduplicate", NO_RETURN 8 "noreturn",
    ARG_MEM_ONLY 9 "argmemonly"
}

named_bits! {
    COUNTERS: ATOMIC 10 "atomic", BARRIER 11 "barrier", FLOATS 12 "floats", GS_CUT 13 "gs_cut", GS_EMIT 14 "gs_emit",
    INTS 15 "ints", SIG_LD 16 "sig_ld", SIG_ST 17 "sig_st", TEX_BIAS 18 "tex_bias", TEX_CMP 19 "tex_cmp",
    TEX_GRAD 20 "tex_grad", TEX_LOAD 21 "tex_load", TEX_NORM 22 "tex_norm", TEX_STORE 23 "tex_store", UINTS 24 "uints"
}
