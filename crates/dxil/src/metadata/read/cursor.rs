//! Reads operands by their meaning, which also words faults and answers the editor's hover.

use dxlens_base::Span;
use dxlens_ir::{FunctionId, Metadata, Module, NodeId, NodeKind, Value};
use dxlens_spec::Names;

use crate::metadata::{Blob, Fault, FaultKind};

/// The most operands read from one module, a string counting as one for each byte. Lists that are shared many times
/// over could otherwise multiply without bound.
const MAX_OPERANDS: usize = 1 << 25;
const MAX_FAULTS: usize = 100;

/// A node, or the stand-in for one that is missing. The stand-in has no operands and draws no more faults.
#[derive(Clone, Copy, Default)]
pub struct Tuple {
    pub node: Option<NodeId>,
    pub len: usize,
    pub span: Span,
}

/// One operand, and what it means.
#[derive(Clone, Copy)]
pub struct Operand {
    tuple: Tuple,
    index: usize,
    meaning: &'static str,
}

impl Tuple {
    pub fn at(self, index: usize, meaning: &'static str) -> Operand {
        Operand { tuple: self, index, meaning }
    }

    pub fn each(self, meaning: &'static str) -> impl Iterator<Item = Operand> {
        (0..self.len).map(move |index| self.at(index, meaning))
    }
}

pub struct Reader<'a> {
    pub module: &'a Module,
    pub faults: Vec<Fault>,
    /// What a fault of form counts as here.
    pub strictness: FaultKind,
    /// The source offset to explain, and the explanation once it is found.
    pub probe: Option<u32>,
    pub explanation: Option<(Span, String)>,
    fuel: usize,
}

impl<'a> Reader<'a> {
    pub fn new(module: &'a Module, probe: Option<u32>) -> Reader<'a> {
        let strictness = FaultKind::Malformed;
        Reader { module, faults: Vec::new(), strictness, probe, explanation: None, fuel: MAX_OPERANDS }
    }

    fn report(&mut self, kind: FaultKind, span: Span, message: String) {
        if self.faults.len() < MAX_FAULTS || self.faults.iter().all(|fault| fault.kind != kind) {
            self.faults.push(Fault { kind, span, message });
        }
    }

    pub fn fault(&mut self, span: Span, message: String) {
        self.report(self.strictness, span, message);
    }

    pub fn unrecognised(&mut self, span: Span, message: String) {
        self.report(FaultKind::Unrecognised, span, message);
    }

    /// Reports that an operand is not `wanted`, and gives a stand-in.
    pub fn expected<T: Default>(&mut self, operand: Operand, wanted: &str) -> T {
        self.must_be(operand, wanted);
        T::default()
    }

    pub fn must_be(&mut self, operand: Operand, wanted: &str) {
        if operand.tuple.node.is_some() {
            self.fault(self.span(operand), format!("{} must be {wanted}", operand.meaning));
        }
    }

    /// Whether `cost` more may be read.
    fn spend(&mut self, cost: usize) -> bool {
        if (1..=cost).contains(&self.fuel) {
            let message = format!("the metadata expands past the limit of {MAX_OPERANDS} operands");
            self.report(FaultKind::Malformed, Span::NONE, message);
        }
        self.fuel = self.fuel.saturating_sub(cost);
        self.fuel > 0
    }

    pub fn span(&self, operand: Operand) -> Span {
        operand.tuple.node.map_or(Span::NONE, |node| self.module.operand_span(node, operand.index))
    }

    #[inline]
    fn explain(&mut self, operand: Operand, text: &dyn Fn() -> String) {
        if let Some(offset) = self.probe {
            self.explain_if_at(offset, operand, text);
        }
    }

    #[cold]
    fn explain_if_at(&mut self, offset: u32, operand: Operand, text: &dyn Fn() -> String) {
        let span = self.span(operand);
        if operand.index < operand.tuple.len && span.touches(offset) && span != operand.tuple.span {
            self.explanation = Some((span, text()));
        }
    }

    pub fn get(&mut self, operand: Operand) -> Metadata {
        self.explain(operand, &|| operand.meaning.to_owned());
        operand.tuple.node.map_or(Metadata::Null, |node| self.module.operand(node, operand.index))
    }

    pub fn open(&mut self, node: NodeId) -> Tuple {
        let (len, span) = (self.module.operands(node).len(), self.module[node].span);
        // A record costs far more memory than its operands do.
        if self.spend(len + 16) { Tuple { node: Some(node), len, span } } else { Tuple::default() }
    }

    /// `tuple` if it has `len` operands; or else a fault and the stand-in.
    pub fn sized(&mut self, tuple: Tuple, len: usize, meaning: &str) -> Tuple {
        if tuple.node.is_none() || tuple.len == len {
            return tuple;
        }
        self.fault(tuple.span, format!("{meaning} must have {len} operands, not {}", tuple.len));
        Tuple::default()
    }

    pub fn list(&mut self, operand: Operand) -> Tuple {
        match self.get(operand) {
            Metadata::Node(node) if self.module[node].kind == NodeKind::Tuple => self.open(node),
            _ => self.expected(operand, "a tuple"),
        }
    }

    pub fn optional_list(&mut self, operand: Operand) -> Tuple {
        if self.get(operand).is_null() { Tuple::default() } else { self.list(operand) }
    }

    pub fn record(&mut self, operand: Operand, len: usize) -> Tuple {
        let tuple = self.list(operand);
        self.sized(tuple, len, operand.meaning)
    }

    pub fn optional_record(&mut self, operand: Operand, len: usize) -> Tuple {
        let tuple = self.optional_list(operand);
        self.sized(tuple, len, operand.meaning)
    }

    /// The one node of a named list, which must have `len` operands.
    pub fn named(&mut self, name: &str, len: usize, is_required: bool) -> Tuple {
        match self.module.named_metadata(name) {
            Some(named) if named.nodes.len() == 1 => {
                let tuple = self.open(named.nodes[0]);
                return if tuple.len == len { tuple } else { self.sized(tuple, len, &format!("the node of !{name}")) };
            }
            Some(named) => self.fault(named.span, format!("!{name} must list one node, not {}", named.nodes.len())),
            None if is_required => self.fault(Span::NONE, format!("the module has no !{name}")),
            None => {}
        }
        Tuple::default()
    }

    pub fn wide_int(&mut self, operand: Operand) -> u64 {
        let metadata = self.get(operand);
        self.module.md_int(metadata).unwrap_or_else(|| self.expected(operand, "an integer"))
    }

    pub fn int(&mut self, operand: Operand) -> u32 {
        self.wide_int(operand) as u32
    }

    pub fn flag(&mut self, operand: Operand) -> bool {
        self.wide_int(operand) != 0
    }

    /// An index, where a negative number stands for none.
    pub fn index(&mut self, operand: Operand) -> Option<u32> {
        u32::try_from(self.int(operand) as i32).ok()
    }

    /// An integer whose values have `names`.
    pub fn wide_choice(&mut self, operand: Operand, names: Names) -> u64 {
        let value = self.wide_int(operand);
        self.explain(operand, &|| format!("{}: {}", operand.meaning, names.describe(value)));
        value
    }

    pub fn choice(&mut self, operand: Operand, names: Names) -> u32 {
        self.wide_choice(operand, names) as u32
    }

    pub fn ints(&mut self, operand: Operand, meaning: &'static str) -> Vec<u32> {
        self.list(operand).each(meaning).map(|item| self.int(item)).collect()
    }

    /// The first three integers of a tuple.
    pub fn extent(&mut self, operand: Operand) -> [u32; 3] {
        let tuple = self.list(operand);
        [(0, "the size in x"), (1, "the size in y"), (2, "the size in z")]
            .map(|(at, axis)| self.int(tuple.at(at, axis)))
    }

    pub fn float(&mut self, operand: Operand) -> f32 {
        let metadata = self.get(operand);
        self.module.md_float(metadata).unwrap_or_else(|| self.expected(operand, "a float")) as f32
    }

    pub fn text(&mut self, operand: Operand) -> String {
        match self.module.md_str(self.get(operand)) {
            Some(text) if self.spend(text.len()) => text.to_owned(),
            Some(_) => String::new(),
            None => self.expected(operand, "a string"),
        }
    }

    pub fn value(&mut self, operand: Operand) -> Option<Value> {
        self.get(operand).as_value().or_else(|| self.expected(operand, "a constant"))
    }

    pub fn function(&mut self, operand: Operand) -> Option<FunctionId> {
        self.get(operand).as_value().and_then(Value::as_function).or_else(|| self.expected(operand, "a function"))
    }

    /// The bytes in a tuple of one array.
    pub fn blob(&mut self, tuple: Tuple) -> Option<Blob> {
        let operand = tuple.at(0, "the serialised root signature");
        let bytes = self.get(operand).as_value().and_then(|value| self.module.string_constant(value));
        let bytes = bytes.or_else(|| self.expected(operand, "an array of i8"))?;
        self.spend(bytes.len()).then(|| Blob { bytes, span: self.span(operand) })
    }

    /// The values in a list of tags and values. `meanings` has what each tag stands for; empty if it has no use here.
    pub fn tagged(&mut self, tuple: Tuple, meanings: &[&'static str]) -> Vec<(u32, Operand)> {
        if !tuple.len.is_multiple_of(2) {
            self.fault(tuple.span, "a list of tags and values must have an even number of operands".to_owned());
        }
        let mut values = Vec::with_capacity(tuple.len / 2);
        for index in (1..tuple.len).step_by(2) {
            let tag_operand = tuple.at(index - 1, "a tag");
            let tag = self.int(tag_operand);
            match meanings.get(tag as usize).filter(|meaning| !meaning.is_empty()) {
                Some(meaning) => {
                    self.explain(tag_operand, &|| format!("a tag: the next operand is {meaning}"));
                    values.push((tag, tuple.at(index, meaning)));
                }
                None => self.unrecognised(self.span(tag_operand), format!("the tag {tag} has no meaning in this list")),
            }
        }
        values
    }
}
