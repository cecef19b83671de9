//! `RDEF`: FXC's reflection of resources and constant buffers.

use dxlens_base::Span;
use dxlens_base::limits::MAX_NESTING;
use dxlens_reflect::{Binding, Buffer, BufferKind, Count, Interface, Member, Resource, Scalar, Type};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind, SamplerKind};

use crate::Damage;
use crate::record::Format::{Bytes, Flags, Hex, Named, Text};
use crate::record::{Field, Reader, Shape, Words, byte, half, word};

const HEADER: &[Field] = &[
    word(0, "BufferCount", "Number of buffers.").hidden(),
    word(4, "BuffersOffset", "Where the buffers start.").hidden(),
    word(8, "ResourceCount", "Number of bindings.").hidden(),
    word(12, "ResourcesOffset", "Where the bindings start.").hidden(),
    byte(17, "MajorVersion", "Major version of the shader model."),
    byte(16, "MinorVersion", "Minor version of the shader model."),
    half(18, "ProgramType", "The shader's stage.")
        .shown(Named(&Words("17235 Compute 17491 Domain 18259 Geometry 18515 Hull 65534 Vertex Pixel"))),
    word(20, "Flags", "The D3DCOMPILE flags.").shown(Hex),
    word(24, "Creator", "The compiler.").shown(Text),
];
/// From shader model 5 on, the header goes on with the sizes of the records.
const SIZES: &[Field] = &[
    word(0, "Magic", "Marks the longer header.").shown(Hex).hidden(),
    word(4, "HeaderSize", "Bytes in the header.").hidden(),
    word(8, "BufferSize", "Bytes in a buffer's record.").hidden(),
    word(12, "ResourceSize", "Bytes in a binding's record.").hidden(),
    word(16, "VariableSize", "Bytes in a variable's record.").hidden(),
    word(20, "TypeSize", "Bytes in a type's record.").hidden(),
    word(24, "MemberSize", "Bytes in a member's record.").hidden(),
    word(28, "InterfaceSlots", "Slots for interface pointers."),
];
const RESOURCE: &[Field] = &[
    word(0, "Name", "The resource's name.").shown(Text),
    word(4, "Type", "The kind of resource.").shown(Named(&Words(
        "CBuffer TBuffer Texture Sampler RWTyped Structured RWStructured ByteAddress RWByteAddress AppendStructured \
         ConsumeStructured RWStructuredWithCounter",
    ))),
    word(8, "ReturnType", "The type of a texel's components.")
        .shown(Named(&Words("None UNorm SNorm SInt UInt Float Mixed Double Continued"))),
    word(12, "Dimension", "The shape of the resource.").shown(Named(&Words(
        "Unknown Buffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D \
         TextureCube TextureCubeArray BufferEx",
    ))),
    word(16, "NumSamples", "Samples of a texel, or a structured buffer's stride."),
    word(20, "BindPoint", "The first register."),
    word(24, "BindCount", "Registers that it takes; 0 if unbounded."),
    word(28, "Flags", "More about the binding.")
        .shown(Flags(&Words("UserPacked ComparisonSampler TextureComponent0 TextureComponent1 Unused"))),
    word(32, "Space", "Register space."),
    word(36, "ID", "Its number within its class."),
];
const BUFFER: &[Field] = &[
    word(0, "Name", "The buffer's name.").shown(Text),
    word(4, "VariableCount", "Number of variables.").hidden(),
    word(8, "VariablesOffset", "Where the variables start.").hidden(),
    word(12, "Size", "Bytes in the buffer, or in one element."),
    word(16, "Flags", "More about the buffer.").shown(Flags(&Words("UserPacked"))),
    word(20, "Type", "The kind of buffer.").shown(Named(&Words("CBuffer TBuffer InterfacePointers ResourceBindInfo"))),
];
const VARIABLE: &[Field] = &[
    word(0, "Name", "The variable's name.").shown(Text),
    word(4, "Offset", "Bytes from the start of the buffer."),
    word(8, "Size", "Bytes in the variable."),
    word(12, "Flags", "More about the variable.")
        .shown(Flags(&Words("UserPacked Used InterfacePointer InterfaceParameter"))),
    word(16, "TypeOffset", "Where its type starts.").hidden(),
    word(20, "DefaultOffset", "Where its initial value starts, or 0.").hidden(),
    word(24, "StartTexture", "The first texture register in it."),
    word(28, "TextureSize", "Texture registers in it."),
    word(32, "StartSampler", "The first sampler register in it."),
    word(36, "SamplerSize", "Sampler registers in it."),
];
const TYPE: &[Field] = &[
    half(0, "Class", "The shape of the type.")
        .shown(Named(&Words("Scalar Vector MatrixRows MatrixColumns Object Struct InterfaceClass InterfacePointer"))),
    half(2, "BaseType", "The type of each scalar.").shown(Named(&Words(
        "Void Bool Int Float 19 UInt 39 Double 52 Min8Float Min10Float Min16Float Min12Int Min16Int Min16UInt",
    ))),
    half(4, "Rows", "Rows of a matrix."),
    half(6, "Columns", "Columns of a matrix or vector."),
    half(8, "Elements", "Elements of an array, or 0."),
    half(10, "MemberCount", "Number of members.").hidden(),
    word(12, "MembersOffset", "Where the members start.").hidden(),
    word(32, "Name", "The type's name.").shown(Text),
    word(16, "SubTypeOffset", "Where an interface pointer's type starts, or 0.").hidden(),
    word(20, "BaseClassOffset", "Where the base class starts, or 0.").hidden(),
    word(24, "InterfaceCount", "Interfaces that it implements.").hidden(),
    word(28, "InterfacesOffset", "Where their list starts.").hidden(),
];
const MEMBER: &[Field] = &[
    word(0, "Name", "The member's name.").shown(Text),
    word(4, "TypeOffset", "Where its type starts.").hidden(),
    word(8, "Offset", "Bytes from the start of the struct."),
];

/// Adds the resources and buffers to `interface`, as far as they can be read.
pub(crate) fn read_with(reader: &mut Reader, interface: &mut Interface) -> Result<(), Damage> {
    reader.pools.strings = Some(0..reader.data.len());
    let [buffers, _, resources, _, major, minor, ..] = reader.record(HEADER, 0, Shape::of(28))?;
    let is_long = major >= 5;
    if is_long {
        reader.record(SIZES, 28, Shape::of(32))?;
    }
    let shape = Shape::of(if (major, minor) >= (5, 1) { 40 } else { 32 });
    let list = (reader.follow("ResourcesOffset", 12, resources)?, resources, shape.size);
    reader.list(&word(0, "Resources", "The registers that the shader uses."), list, &mut |reader, at| {
        interface.resources.push(read_resource(reader, at, shape)?);
        Ok(())
    })?;
    let list = (reader.follow("BuffersOffset", 4, buffers)?, buffers, 24);
    reader.list(&word(0, "Buffers", "The layouts of constant and structured buffers."), list, &mut |reader, at| {
        interface.buffers.extend(read_buffer(reader, at, is_long)?);
        Ok(())
    })?;
    Ok(())
}

fn read_resource(reader: &mut Reader, at: usize, shape: Shape) -> Result<Resource, Damage> {
    use {ComponentType as T, ResourceClass as Class, ResourceKind as K};
    let [name, ty, texel, dimension, samples, register, count, flags, space, id, ..] =
        reader.record(RESOURCE, at, shape)?;
    let shapes = [K::Invalid, K::TypedBuffer, K::Texture1D, K::Texture1DArray, K::Texture2D, K::Texture2DArray];
    let more = [K::Texture2DMS, K::Texture2DMSArray, K::Texture3D, K::TextureCube, K::TextureCubeArray];
    let typed = shapes.iter().chain(&more).nth(dimension as usize).copied().unwrap_or_default();
    let (class, kind) = match ty {
        0 => (Class::CBuffer, K::CBuffer),
        1 => (Class::SRV, K::TBuffer),
        3 => (Class::Sampler, K::Sampler),
        4 => (Class::UAV, typed),
        5 => (Class::SRV, K::StructuredBuffer),
        7 => (Class::SRV, K::RawBuffer),
        8 => (Class::UAV, K::RawBuffer),
        6 | 9..=11 => (Class::UAV, K::StructuredBuffer),
        _ => (Class::SRV, typed),
    };
    let texels =
        [None, Some(T::UNormF32), Some(T::SNormF32), Some(T::I32), Some(T::U32), Some(T::F32), None, Some(T::F64)];
    Ok(Resource {
        name: reader.text("Name", at, name)?,
        id: (shape.size > 32).then_some(id),
        kind,
        binding: Binding::new(
            class,
            space,
            register,
            if count == 0 { Count::Unbounded } else { Count::from_range_size(count) },
        ),
        used: Some(flags & 0x10 == 0),
        element_type: texels.get(texel as usize).copied().flatten(),
        element_count: kind.is_typed().then_some((flags >> 2 & 3) + 1),
        size: (kind == K::StructuredBuffer).then_some(samples.into()),
        sample_count: kind.is_multisampled().then_some(samples),
        sampler_kind: (kind == K::Sampler).then_some(SamplerKind(flags >> 1 & 1)),
        has_counter: (9..=11).contains(&ty),
        ..Resource::default()
    })
}

/// Returns nothing for the table of interface pointers, which is no buffer.
fn read_buffer(reader: &mut Reader, at: usize, is_long: bool) -> Result<Option<Buffer>, Damage> {
    let [name, count, _, size, _, kind, ..] = reader.record(BUFFER, at, Shape::of(24))?;
    let (name, mut members) = (reader.text("Name", at, name)?, Vec::new());
    let shape = Shape::of(if is_long { 40 } else { 24 });
    let list = (reader.follow("VariablesOffset", at + 8, count)?, count, shape.size);
    reader.list(&word(0, "Variables", "The buffer's members."), list, &mut |reader, at| {
        let [name, offset, size, flags, _, default, ..] = reader.record(VARIABLE, at, shape)?;
        let member = Member::new(reader.text("Name", at, name)?, Span::NONE, read_type(reader, at + 16, is_long, 0)?);
        members.push(Member {
            offset: Some(offset.into()),
            size: Some(size.into()),
            used: Some(flags & 2 != 0),
            ..member
        });
        if default != 0 {
            reader.spend(size as usize, at)?;
            reader.bytes(&word(0, "Default", "The initial value.").shown(Bytes), default as usize, size as usize)?;
        }
        Ok(())
    })?;
    let kinds = [Some(BufferKind::Constant), Some(BufferKind::Texture), None, Some(BufferKind::Structured)];
    Ok(kinds.get(kind as usize).copied().flatten().map(|kind| {
        let is_structured = kind == BufferKind::Structured;
        // FXC gives the content of `ConstantBuffer<T> x[8]` as an array of one `T`.
        if let [only] = &mut members[..]
            && let Type::Array(array) = &only.ty
            && only.name == name
            && array.count == Some(1)
            && matches!(array.element, Type::Struct(_))
        {
            only.ty = array.element.clone();
        }
        let is_template = matches!(&members[..], [only] if is_structured || (only.name == name && matches!(only.ty, Type::Struct(_))));
        // A constant buffer's stated size is rounded up, and so is not where its last member ends.
        let size = if is_structured { Some(size.into()) } else { members.iter().filter_map(Member::end).max() };
        Buffer { name, kind, is_template, members, size, ..Buffer::default() }
    }))
}

/// Reads the type to which the field at `pointer` points.
fn read_type(reader: &mut Reader, pointer: usize, is_long: bool, depth: u32) -> Result<Type, Damage> {
    if depth > MAX_NESTING {
        return Err(reader.damage(
            "TypeOffset",
            pointer,
            4,
            format!("types are nested deeper than the limit of {MAX_NESTING}"),
        ));
    }
    let (at, shape) = (reader.follow("TypeOffset", pointer, 1)?, Shape::of(if is_long { 36 } else { 16 }));
    reader.open(&word(0, "Type", "The type."), at, shape.size);
    let [class, base, rows, columns, elements, count, _, name, ..] = reader.record(TYPE, at, shape)?;
    let name = if is_long && name != 0 { reader.text("Name", at + 32, name)? } else { String::new() };
    let mut members = Vec::new();
    if count > 0 {
        let list = (reader.follow("MembersOffset", at + 12, count)?, count, 12);
        reader.list(&word(0, "Members", "The struct's members."), list, &mut |reader, at| {
            let [name, _, offset, ..] = reader.record(MEMBER, at, Shape::of(12))?;
            let member =
                Member::new(reader.text("Name", at, name)?, Span::NONE, read_type(reader, at + 4, is_long, depth + 1)?);
            members.push(Member { offset: Some(offset.into()), ..member });
            Ok(())
        })?;
    }
    reader.close();
    let ty = match (class, scalar(base)) {
        (0, Some(scalar)) => Type::Scalar(scalar),
        (1, Some(scalar)) => Type::Vector(scalar, columns),
        (2 | 3, Some(scalar)) => Type::matrix(scalar, rows, columns, class == 2),
        (4 | 7, _) => Type::Object(name.into()),
        (5 | 6, _) => Type::structure(name, Span::NONE, members),
        _ => Type::Unknown(name.into()),
    };
    Ok(if elements > 0 { Type::array(ty, Some(elements.into())) } else { ty })
}

fn scalar(base: u32) -> Option<Scalar> {
    Some(match base {
        1 => Scalar::Bool,
        2 => Scalar::Int,
        3 => Scalar::Float,
        19 => Scalar::Uint,
        39 => Scalar::Double,
        52..=54 => Scalar::Min16Float,
        55 | 56 => Scalar::Min16Int,
        57 => Scalar::Min16Uint,
        _ => return None,
    })
}
