#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Padded<T, const PADDING: usize> {
    pub value: T,
    pub padding: [u8; PADDING],
}

/// An array of `HEAD + 1` in a cbuffer. The last element has no padding, since the next member may share its row.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PaddedArray<T, const HEAD: usize, const PADDING: usize> {
    pub head: [Padded<T, PADDING>; HEAD],
    pub last: T,
}

impl<T: Copy, const HEAD: usize, const PADDING: usize> PaddedArray<T, HEAD, PADDING> {
    pub const fn filled(value: T) -> Self {
        Self { head: [Padded { value, padding: [0; PADDING] }; HEAD], last: value }
    }
}

impl<T, const HEAD: usize, const PADDING: usize> core::ops::Index<usize> for PaddedArray<T, HEAD, PADDING> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        if index == HEAD { &self.last } else { &self.head[index].value }
    }
}

impl<T, const HEAD: usize, const PADDING: usize> core::ops::IndexMut<usize> for PaddedArray<T, HEAD, PADDING> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index == HEAD { &mut self.last } else { &mut self.head[index].value }
    }
}

#[repr(C, packed(4))]
#[derive(Clone, Copy, Debug)]
#[allow(non_camel_case_types, non_snake_case)]
pub struct Range {
    pub start: f64, // double
    pub length: f32, // float
}

#[allow(dead_code)]
impl Range {
    pub const ZERO: Self = Self {
        start: 0.0,
        length: 0.0,
    };
}

const _: () = {
    assert!(core::mem::offset_of!(Range, start) == 0);
    assert!(core::mem::offset_of!(Range, length) == 8);
    assert!(core::mem::size_of::<Range>() == 12);
};

#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(non_camel_case_types, non_snake_case)]
pub struct Flags {
    pub bits0: u32, // uint
}

#[allow(dead_code, non_snake_case, clippy::identity_op, clippy::unnecessary_cast)]
impl Flags {
    pub const ZERO: Self = Self {
        bits0: 0,
    };

    pub fn get_lit(&self) -> u32 {
        ((self.bits0 << 31) as u32) >> 31
    }

    pub fn set_lit(&mut self, value: u32) {
        self.bits0 = (self.bits0 & !0x1) | (((value as u32) << 0) & 0x1);
    }

    pub fn get_bias(&self) -> i32 {
        ((self.bits0 << 26) as i32) >> 27
    }

    pub fn set_bias(&mut self, value: i32) {
        self.bits0 = (self.bits0 & !0x3e) | (((value as u32) << 1) & 0x3e);
    }
}

const _: () = {
    assert!(core::mem::offset_of!(Flags, bits0) == 0);
    assert!(core::mem::size_of::<Flags>() == 4);
};

// nothing takes no room.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(non_camel_case_types, non_snake_case)]
pub struct Scene {
    pub weights: PaddedArray<f32, 2, 12>, // float[3]
    pub r#type: [f32; 2], // float2
    pub _pad44: [u8; 4],
    pub range: Range, // Range
    pub near: f32, // float
    pub warp: PaddedArray<[f32; 3], 1, 4>, // row_major float2x3
    pub _pad92: [u8; 4],
    pub flags: Flags, // Flags
    pub event: [i32; 2], // int2
    pub _pad108: [u8; 4],
}

#[allow(dead_code)]
impl Scene {
    pub const ZERO: Self = Self {
        weights: PaddedArray::filled(0.0),
        r#type: [0.0; 2],
        _pad44: [0; 4],
        range: Range::ZERO,
        near: 0.0,
        warp: PaddedArray::filled([0.0; 3]),
        _pad92: [0; 4],
        flags: Flags::ZERO,
        event: [0; 2],
        _pad108: [0; 4],
    };
}

const _: () = {
    assert!(core::mem::offset_of!(Scene, weights) == 0);
    assert!(core::mem::offset_of!(Scene, r#type) == 36);
    assert!(core::mem::offset_of!(Scene, range) == 48);
    assert!(core::mem::offset_of!(Scene, near) == 60);
    assert!(core::mem::offset_of!(Scene, warp) == 64);
    assert!(core::mem::offset_of!(Scene, flags) == 96);
    assert!(core::mem::offset_of!(Scene, event) == 100);
    assert!(core::mem::size_of::<Scene>() == 112);
};

#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(non_camel_case_types, non_snake_case)]
pub struct ranges {
    pub start: f64, // double
    pub length: f32, // float
    pub _pad12: [u8; 4],
}

#[allow(dead_code)]
impl ranges {
    pub const ZERO: Self = Self {
        start: 0.0,
        length: 0.0,
        _pad12: [0; 4],
    };
}

const _: () = {
    assert!(core::mem::offset_of!(ranges, start) == 0);
    assert!(core::mem::offset_of!(ranges, length) == 8);
    assert!(core::mem::size_of::<ranges>() == 16);
};
