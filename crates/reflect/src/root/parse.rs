//! Reads HLSL's root signature string.

use super::{
    APPEND, DescriptorRange, MAX_ELEMENTS, Parameter, Payload, RootConstants, RootDescriptor, RootSignature, Spanned,
    StaticSampler, UNBOUNDED, lexer::Token,
};
use dxlens_base::{Diagnostic, Diagnostics, Span, limits};
use dxlens_spec::{
    AddressMode, BorderColor, ComparisonFunc, DescriptorRangeFlags, DescriptorRangeType, Filter, Names, ResourceClass,
    RootDescriptorFlags, RootFlags, RootParameterType, RootVersion, ShaderVisibility, StaticSamplerFlags,
};
use std::ops::Range;

dxlens_base::rules! {
    SYNTAX = "RootSignature.Syntax",
    "A root signature string does not follow the grammar.",
    "It is a list of RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable and StaticSampler, with commas between.",
    "Correct the marked word. Where strings are joined, check that each element but the last ends in a comma.";
}

/// What a root signature is declared as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// An entry point's attribute, or a macro.
    #[default]
    Any,
    /// A `GlobalRootSignature`, which may not have the local flag.
    Global,
    /// A `LocalRootSignature`, which gets the local flag.
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseOptions {
    pub version: RootVersion,
    pub scope: Scope,
}

impl Default for ParseOptions {
    fn default() -> ParseOptions {
        ParseOptions { version: RootVersion::V1_1, scope: Scope::Any }
    }
}

/// Reads `text`; `span_of` gives the source of a range of its bytes. An element with an error is left out.
///
/// This checks the grammar only: [`check`](super::check) checks the values.
pub fn parse(
    text: &str,
    options: ParseOptions,
    span_of: &dyn Fn(Range<usize>) -> Span,
    diagnostics: &mut Diagnostics,
) -> RootSignature {
    let mut parser =
        Parser { text, options, span_of, diagnostics, token: Token::at(text, 0), last_end: 0, depth: 0, elements: 0 };
    let mut signature = RootSignature { span: span_of(0..text.len()), ..RootSignature::default() };
    signature.version.value = options.version;
    if let Some((at, space)) = text.char_indices().find(|(_, c)| c.is_whitespace() && *c != ' ') {
        let message = "only spaces may separate the words of a root signature, not tabs or line breaks";
        parser.diagnostics.error(&SYNTAX, span_of(at..at + space.len_utf8()), message);
    }
    let mut has_flags = false;
    while !parser.token.text.is_empty() {
        let parsed = parser.element(&mut signature, &mut has_flags);
        if parsed.is_none() || (!parser.token.text.is_empty() && parser.expect(",").is_none()) {
            parser.skip_element();
        }
    }
    if options.scope == Scope::Local {
        signature.flags.value |= RootFlags::LocalRootSignature;
    }
    signature
}

/// The kind of value that a key takes.
#[derive(Clone, Copy)]
enum Value {
    Number,
    /// A number, or a word that stands for one.
    NumberOr(&'static str, u32),
    /// Held as its bits.
    Float,
    Named(Names),
    /// Flags, which the version given brought in.
    Flags(Names, RootVersion),
}

type Key = (&'static str, Value);

const SPACE: Key = ("space", Value::Number);
const VISIBILITY: Key = ("visibility", Value::Named(ShaderVisibility::NAMES));
const CONSTANT_KEYS: [Key; 3] = [("num32BitConstants", Value::Number), SPACE, VISIBILITY];
const DESCRIPTOR_KEYS: [Key; 3] =
    [SPACE, VISIBILITY, ("flags", Value::Flags(RootDescriptorFlags::NAMES, RootVersion::V1_1))];
const RANGE_KEYS: [Key; 4] = [
    ("numDescriptors", Value::NumberOr("unbounded", UNBOUNDED)),
    SPACE,
    ("offset", Value::NumberOr("DESCRIPTOR_RANGE_OFFSET_APPEND", APPEND)),
    ("flags", Value::Flags(DescriptorRangeFlags::NAMES, RootVersion::V1_1)),
];
const SAMPLER_KEYS: [Key; 13] = [
    ("filter", Value::Named(Filter::NAMES)),
    ("addressU", Value::Named(AddressMode::NAMES)),
    ("addressV", Value::Named(AddressMode::NAMES)),
    ("addressW", Value::Named(AddressMode::NAMES)),
    ("mipLODBias", Value::Float),
    ("maxAnisotropy", Value::Number),
    ("comparisonFunc", Value::Named(ComparisonFunc::NAMES)),
    ("borderColor", Value::Named(BorderColor::NAMES)),
    ("minLOD", Value::Float),
    ("maxLOD", Value::Float),
    SPACE,
    VISIBILITY,
    ("flags", Value::Flags(StaticSamplerFlags::NAMES, RootVersion::V1_2)),
];

type Argument = Option<Spanned<u32>>;

/// The argument as a `T`, or `default` if it was not given.
fn or<T>(argument: Argument, make: fn(u32) -> T, default: Spanned<T>) -> Spanned<T> {
    argument.map_or(default, |given| Spanned::new(make(given.value), given.span))
}

/// The argument as a `T`, which is 0 if it was not given.
fn or_zero<T>(argument: Argument, make: fn(u32) -> T) -> Spanned<T> {
    or(argument, make, make(0).into())
}

/// A method that gives `None` has reported why.
struct Parser<'a> {
    text: &'a str,
    options: ParseOptions,
    span_of: &'a dyn Fn(Range<usize>) -> Span,
    diagnostics: &'a mut Diagnostics,
    token: Token<'a>,
    last_end: usize,
    /// How many brackets are open.
    depth: usize,
    elements: usize,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Token<'a> {
        let token = self.token;
        self.depth = (self.depth + usize::from(token.is("("))).saturating_sub(token.is(")").into());
        self.last_end = token.end();
        self.token = Token::at(self.text, token.end());
        token
    }

    fn eat(&mut self, word: &str) -> bool {
        self.token.is(word) && !self.advance().text.is_empty()
    }

    /// From the start of `first` to the end of the last token read.
    fn span_from(&self, first: Token) -> Span {
        (self.span_of)(first.start..self.last_end.max(first.end()))
    }

    fn fail<T>(&mut self, at: Token, message: String) -> Option<T> {
        self.diagnostics.push(Diagnostic::error(&SYNTAX, (self.span_of)(at.start..at.end()), message));
        None
    }

    fn unexpected<T>(&mut self, wanted: &str) -> Option<T> {
        let message = match self.token.text {
            "" => format!("expected {wanted}, found the end of the root signature"),
            found => format!("expected {wanted}, found '{found}'"),
        };
        self.fail(self.token, message)
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        if self.eat(word) { Some(()) } else { self.unexpected(&format!("'{word}'")) }
    }

    /// After an argument: whether another follows.
    fn continues(&mut self) -> Option<bool> {
        if self.eat(",") {
            Some(true)
        } else {
            self.eat(")").then_some(false).or_else(|| self.unexpected("',' or ')'"))
        }
    }

    fn skip_element(&mut self) {
        while !self.token.text.is_empty() {
            if self.advance().is(",") && self.depth == 0 {
                break;
            }
        }
    }

    /// Past the limit, the rest of the text is passed over.
    fn count_element(&mut self) -> Option<()> {
        self.elements += 1;
        if self.elements <= MAX_ELEMENTS {
            return Some(());
        }
        let span = (self.span_of)(self.token.start..self.token.end());
        self.diagnostics.push(limits::too_many(span, MAX_ELEMENTS, "elements and ranges in the root signature"));
        self.token = Token::at(self.text, self.text.len());
        None
    }

    fn element(&mut self, signature: &mut RootSignature, has_flags: &mut bool) -> Option<()> {
        self.count_element()?;
        let first = self.token;
        if self.eat("RootFlags") {
            if std::mem::replace(has_flags, true) {
                return self.fail(first, "RootFlags is given twice; join the flags with '|'".into());
            }
            signature.flags = self.root_flags(first)?;
        } else if self.eat("StaticSampler") {
            signature.samplers.push(self.sampler(first)?);
        } else if let Some(kind) = RootParameterType::from_label(first.text) {
            self.advance();
            signature.parameters.push(self.parameter(first, kind)?);
        } else {
            return self.unexpected("RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler");
        }
        Some(())
    }

    fn root_flags(&mut self, first: Token) -> Option<Spanned<RootFlags>> {
        self.expect("(")?;
        // The last flag has no word in the grammar.
        let entries = &RootFlags::NAMES.entries[..RootFlags::NAMES.entries.len() - 1];
        let flags = RootFlags(self.flags(Names { entries, ..RootFlags::NAMES })?);
        self.expect(")")?;
        if self.options.scope == Scope::Global && flags.contains(RootFlags::LocalRootSignature) {
            return self.fail(first, "a global root signature may not have the flag LOCAL_ROOT_SIGNATURE".into());
        }
        Some(Spanned::new(flags, self.span_from(first)))
    }

    fn parameter(&mut self, first: Token, kind: RootParameterType) -> Option<Parameter> {
        let kind_span = self.span_from(first);
        let (payload, visibility) = match kind.class() {
            None => self.table()?,
            Some(class) if kind == RootParameterType::Constants32Bit => {
                let (register, [count, space, visibility]) = self.arguments(first, class, &CONSTANT_KEYS)?;
                let count = count.or_else(|| self.fail(first, "RootConstants needs num32BitConstants".into()))?;
                (Payload::Constants(RootConstants { register, space: space.unwrap_or_default(), count }), visibility)
            }
            Some(class) => {
                let (register, [space, visibility, flags]) = self.arguments(first, class, &DESCRIPTOR_KEYS)?;
                let (space, flags) = (space.unwrap_or_default(), or_zero(flags, RootDescriptorFlags));
                (Payload::Descriptor(RootDescriptor { register, space, flags }), visibility)
            }
        };
        let (kind, visibility) = (Spanned::new(kind, kind_span), or_zero(visibility, ShaderVisibility));
        Some(Parameter { span: self.span_from(first), kind, visibility, payload })
    }

    fn table(&mut self) -> Option<(Payload, Argument)> {
        let (mut ranges, mut visibility) = (Vec::new(), None);
        self.expect("(")?;
        loop {
            match DescriptorRangeType::from_label(self.token.text) {
                Some(kind) => ranges.push(self.range(kind)?),
                None if self.token.is(VISIBILITY.0) => self.keyed(VISIBILITY, &mut visibility)?,
                None => return self.unexpected("CBV, SRV, UAV, Sampler or visibility"),
            }
            if !self.continues()? {
                return Some((Payload::Table(ranges), visibility));
            }
        }
    }

    fn range(&mut self, kind: DescriptorRangeType) -> Option<DescriptorRange> {
        self.count_element()?;
        let first = self.advance();
        let kind = Spanned::new(kind, self.span_from(first));
        let (register, [count, space, offset, flags]) = self.arguments(first, kind.value.class(), &RANGE_KEYS)?;
        let default = DescriptorRange::default();
        Some(DescriptorRange {
            span: self.span_from(first),
            kind,
            count: count.unwrap_or(default.count),
            register,
            space: space.unwrap_or_default(),
            flags: or_zero(flags, DescriptorRangeFlags),
            offset: offset.unwrap_or(default.offset),
        })
    }

    fn sampler(&mut self, first: Token) -> Option<StaticSampler> {
        let (register, arguments) = self.arguments(first, ResourceClass::Sampler, &SAMPLER_KEYS)?;
        let [filter, u, v, w, bias, anisotropy, comparison, border, min, max, space, visibility, flags] = arguments;
        let default = StaticSampler::default();
        Some(StaticSampler {
            span: self.span_from(first),
            filter: or(filter, Filter, default.filter),
            address_u: or(u, AddressMode, default.address_u),
            address_v: or(v, AddressMode, default.address_v),
            address_w: or(w, AddressMode, default.address_w),
            mip_lod_bias: or_zero(bias, f32::from_bits),
            max_anisotropy: anisotropy.unwrap_or(default.max_anisotropy),
            comparison: or(comparison, ComparisonFunc, default.comparison),
            border_color: or(border, BorderColor, default.border_color),
            min_lod: or_zero(min, f32::from_bits),
            max_lod: or(max, f32::from_bits, default.max_lod),
            register,
            space: space.unwrap_or_default(),
            visibility: or_zero(visibility, ShaderVisibility),
            flags: or_zero(flags, StaticSamplerFlags),
        })
    }

    /// The brackets after `owner`: a register of `class` and any of `keys`, in any order.
    fn arguments<const N: usize>(
        &mut self,
        owner: Token,
        class: ResourceClass,
        keys: &[Key; N],
    ) -> Option<(Spanned<u32>, [Argument; N])> {
        let mut values = [None; N];
        Some((self.fill_arguments(owner, class, keys, &mut values)?, values))
    }

    fn fill_arguments(
        &mut self,
        owner: Token,
        class: ResourceClass,
        keys: &[Key],
        values: &mut [Argument],
    ) -> Option<Spanned<u32>> {
        let wanted = || format!("a register such as {}0", class.letter());
        let mut register = None;
        self.expect("(")?;
        loop {
            let token = self.token;
            match (keys.iter().position(|key| token.is(key.0)), token.register()) {
                (Some(index), _) => self.keyed(keys[index], &mut values[index])?,
                (_, Some(_)) if register.is_some() => return self.fail(token, "the register is given twice".into()),
                (_, Some((found, number))) if found == class => {
                    self.advance();
                    register = Some(Spanned::new(number, self.span_from(token)));
                }
                (_, Some(_)) => return self.unexpected(&format!("{} in {}", wanted(), owner.text)),
                _ => {
                    let keys: Vec<&str> = keys.iter().map(|key| key.0).collect();
                    return self.unexpected(&format!("{} or one of {}", wanted(), keys.join(", ")));
                }
            }
            if !self.continues()? {
                return register.or_else(|| self.fail(owner, format!("{} needs {}", owner.text, wanted())));
            }
        }
    }

    /// `key = value`.
    fn keyed(&mut self, (key, kind): Key, argument: &mut Argument) -> Option<()> {
        let first = self.advance();
        if argument.is_some() {
            return self.fail(first, format!("{key} is given twice"));
        }
        self.expect("=")?;
        let value = match kind {
            Value::Flags(_, since) if self.options.version < since => {
                let [since, version] = [since, self.options.version].map(|version| version.label().unwrap_or("?"));
                return self.fail(first, format!("these flags need root signature {since}; this one is {version}"));
            }
            Value::Flags(names, _) => self.flags(names),
            Value::Named(names) => self.named(names),
            Value::NumberOr(word, value) if self.eat(word) => Some(value),
            Value::NumberOr(word, _) => self.take(self.token.unsigned(), &|| format!("a decimal number or {word}")),
            Value::Number => self.take(self.token.unsigned(), &|| "a decimal number from 0 to 4294967295".into()),
            Value::Float => self.take(self.token.float().map(f32::to_bits), &|| "a number that a float holds".into()),
        }?;
        *argument = Some(Spanned::new(value, self.span_from(first)));
        Some(())
    }

    /// Moves past the present token, whose `value` it is.
    fn take(&mut self, value: Option<u32>, wanted: &dyn Fn() -> String) -> Option<u32> {
        value.inspect(|_| _ = self.advance()).or_else(|| self.unexpected(&wanted()))
    }

    fn named(&mut self, names: Names) -> Option<u32> {
        let found = self.token.text.to_ascii_uppercase();
        self.take(names.by_label(&found).map(|value| value as u32), &|| {
            // People paste D3D12's C names, or leave off the start of the word.
            let is_near = |label: &&str| found.len() > 2 && (found.ends_with(label) || label.ends_with(&found));
            let labels = || names.entries.iter().map(|entry| entry.label);
            let examples = || format!("a value such as {}", labels().take(3).collect::<Vec<_>>().join(", "));
            labels().find(is_near).map_or_else(examples, String::from)
        })
    }

    /// `0`, or words joined by `|`.
    fn flags(&mut self, names: Names) -> Option<u32> {
        if self.token.unsigned() == Some(0) {
            self.advance();
            return Some(0);
        }
        let mut flags = self.named(names)?;
        while self.eat("|") {
            flags |= self.named(names)?;
        }
        Some(flags)
    }
}
