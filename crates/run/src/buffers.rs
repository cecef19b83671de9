//! A job's buffer as a shader's resource sees it.

use crate::instructions::cast;
use crate::job::{Buffer, Format};
use crate::number::{self, Kind};

use crate::thread::Scalars;
use dxlens_dxil::metadata::Resource;
use dxlens_ir::CastOp;
use dxlens_spec::ResourceKind;

pub struct View<'a> {
    pub resource: &'a Resource,
    pub buffer: &'a mut Buffer,
}

impl View<'_> {
    /// The type and number of the components of a typed element.
    fn format(&self) -> Option<(Kind, u64)> {
        let channels = u64::from(self.buffer.channels.max(1));
        self.resource.kind.is_typed().then_some(match self.buffer.format {
            Format::UInt8 => (Kind::int(8), channels),
            Format::Int16 | Format::UInt16 => (Kind::int(16), channels),
            Format::Float16 => (Kind::HALF, channels),
            Format::Int32 | Format::UInt32 => (Kind::int(32), channels),
            Format::Float32 => (Kind::FLOAT, channels),
            Format::UInt64 => (Kind::int(32), 2 * channels),
        })
    }

    fn stride(&self) -> u64 {
        match self.format() {
            Some((kind, count)) => kind.bytes() * count,
            None if self.resource.kind == ResourceKind::StructuredBuffer => self.resource.stride.max(1).into(),
            None => 1,
        }
    }

    fn start(&self, index: u64, offset: u64) -> u64 {
        let within = if self.resource.kind == ResourceKind::StructuredBuffer { offset as u32 } else { 0 };
        u64::from(index as u32).saturating_mul(self.stride()).saturating_add(within.into())
    }

    fn convert(&self, from: Kind, to: Kind, value: u64) -> u64 {
        match self.buffer.format {
            _ if from.bits == to.bits => value,
            _ if from.is_float && to.is_float => cast(CastOp::FpExt, from, to, value),
            Format::Int16 | Format::Int32 => cast(CastOp::SExt, from, to, value),
            _ => to.cut(value),
        }
    }

    pub fn length(&self) -> u64 {
        self.buffer.bytes.len() as u64 / self.stride()
    }

    /// A row of a constant buffer. Minimum-precision values take a word each.
    pub fn row(&self, index: u64, kind: Kind, count: u64) -> Scalars {
        let stored = Kind { bits: 128 / count.clamp(2, 8) as u32, ..kind };
        let read =
            |column| number::read(&self.buffer.bytes, 16 * u64::from(index as u32) + column * stored.bytes(), stored);
        (0..count).map(|column| self.convert(stored, kind, read(column))).collect()
    }

    pub fn load(&self, index: u64, offset: u64, kind: Kind) -> Scalars {
        let ((stored, count), start) = (self.format().unwrap_or((kind, 4)), self.start(index, offset));
        let component = |position: u64| match position {
            _ if position < count => {
                let at = start.saturating_add(position * stored.bytes());
                self.convert(stored, kind, number::read(&self.buffer.bytes, at, stored))
            }
            3 if kind.is_float => kind.round(1.0),
            _ => (position == 3).into(),
        };
        (0..4).map(component).chain([1]).collect()
    }

    pub fn store(&mut self, index: u64, offset: u64, kind: Kind, values: &[u64], mask: u64) {
        let ((stored, count), start) = (self.format().unwrap_or((kind, 4)), self.start(index, offset));
        for (position, &value) in (0..count).zip(values).filter(|(position, _)| mask >> position & 1 != 0) {
            let value = self.convert(kind, stored, value);
            number::write(&mut self.buffer.bytes, start.saturating_add(position * stored.bytes()), stored, value);
        }
    }

    /// Gives the old value.
    pub fn update(&mut self, index: u64, offset: u64, kind: Kind, change: &dyn Fn(u64) -> u64) -> u64 {
        let start = self.start(index, offset);
        let old = number::read(&self.buffer.bytes, start, kind);
        number::write(&mut self.buffer.bytes, start, kind, change(old));
        old
    }

    /// Gives the counter before an increment, and after a decrement.
    pub fn count(&mut self, up: bool) -> u32 {
        let before = self.buffer.counter;
        self.buffer.counter = before.wrapping_add_signed(if up { 1 } else { -1 });
        if up { before } else { self.buffer.counter }
    }
}
