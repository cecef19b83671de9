//! Attributes of functions, calls, results and parameters.

use std::cmp::Ordering;

use dxlens_base::hash_of;

use super::{Module, StrId, TypeId};

dxlens_base::define_id! {
    /// Interned [`Attributes`].
    pub struct AttributesId;
}

impl AttributesId {
    pub const NONE: AttributesId = AttributesId::from_index(0);
}

impl Default for AttributesId {
    fn default() -> AttributesId {
        AttributesId::NONE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// `nounwind`
    Keyword(&'static str),
    /// `align 4`, `dereferenceable(16)`
    Int(&'static str, u64),
    /// `sret(%struct.S)`
    Type(&'static str, TypeId),
    /// `memory(argmem: read)`, with the text between the brackets.
    Detail(&'static str, StrId),
    /// `"key"="value"`
    String(StrId, StrId),
}

impl Attribute {
    /// `None` for a string attribute.
    pub fn keyword(self) -> Option<&'static str> {
        match self {
            Attribute::Keyword(keyword) | Attribute::Int(keyword, _) => Some(keyword),
            Attribute::Type(keyword, _) | Attribute::Detail(keyword, _) => Some(keyword),
            Attribute::String(..) => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    pub function: Vec<Attribute>,
    pub result: Vec<Attribute>,
    /// May be shorter than the list of parameters.
    pub parameters: Vec<Vec<Attribute>>,
}

impl Attributes {
    /// The most attributes in all the lists of a module that is read. Lists name groups, and so can far outgrow the input.
    pub const MAX_TOTAL: usize = 1 << 20;

    pub fn parameter(&self, index: usize) -> &[Attribute] {
        self.parameters.get(index).map_or(&[], Vec::as_slice)
    }

    /// Whether the function as a whole has the attribute with this keyword.
    pub fn has(&self, keyword: &str) -> bool {
        self.function.iter().any(|attribute| attribute.keyword() == Some(keyword))
    }
}

/// LLVM 3.7's attributes, in the order in which it prints them, with their numbers in bitcode.
#[rustfmt::skip]
pub static DXC_ATTRIBUTES: [(&str, u8); 45] = [
    ("alwaysinline", 2), ("builtin", 35), ("byval", 3), ("inalloca", 38), ("cold", 36), ("convergent", 43),
    ("inlinehint", 4), ("inreg", 5), ("jumptable", 40), ("minsize", 6), ("naked", 7), ("nest", 8), ("noalias", 9),
    ("nobuiltin", 10), ("nocapture", 11), ("noduplicate", 12), ("noimplicitfloat", 13), ("noinline", 14),
    ("nonlazybind", 15), ("nonnull", 39), ("noredzone", 16), ("noreturn", 17), ("nounwind", 18), ("optsize", 19),
    ("optnone", 37), ("readnone", 20), ("readonly", 21), ("argmemonly", 45), ("returned", 22), ("returns_twice", 23),
    ("signext", 24), ("ssp", 26), ("sspreq", 27), ("sspstrong", 28), ("safestack", 44), ("sret", 29),
    ("sanitize_address", 30), ("sanitize_thread", 31), ("sanitize_memory", 32), ("uwtable", 33), ("zeroext", 34),
    ("align", 1), ("dereferenceable", 41), ("dereferenceable_or_null", 42), ("alignstack", 25),
];

impl Module {
    /// Sorts each set as LLVM does, drops repeats, and interns the result.
    pub fn intern_attributes(&mut self, mut attributes: Attributes) -> AttributesId {
        while attributes.parameters.last().is_some_and(Vec::is_empty) {
            attributes.parameters.pop();
        }
        for set in attributes.parameters.iter_mut().chain([&mut attributes.function, &mut attributes.result]) {
            set.sort_by(|left, right| self.compare_attributes(*left, *right));
            set.dedup_by(|left, right| self.compare_attributes(*left, *right).is_eq());
        }
        let hash = hash_of(&attributes);
        if let Some(index) = self.attribute_index.find(hash, |index| self.attributes.values()[index] == attributes) {
            return AttributesId::from_index(index);
        }
        self.attribute_index.insert(hash, self.attributes.len());
        self.attributes.push(attributes)
    }

    /// Keywords, then types, then numbers, then strings. LLVM 3.7 orders numbers by their value.
    fn compare_attributes(&self, left: Attribute, right: Attribute) -> Ordering {
        let is_dxc = self.dialect == super::Dialect::Dxc;
        let rank = |attribute: Attribute| match (attribute, attribute.keyword().unwrap_or_default()) {
            (Attribute::String(key, _), _) => (3, 0, self.bytes(key)),
            (Attribute::Int(_, number), keyword) if is_dxc => (2, number, keyword.as_bytes()),
            (Attribute::Keyword(_), keyword) if is_dxc => {
                (0, DXC_ATTRIBUTES.iter().take_while(|entry| entry.0 != keyword).count() as u64, keyword.as_bytes())
            }
            (Attribute::Keyword(_), keyword) => (0, 0, keyword.as_bytes()),
            (Attribute::Type(..), keyword) => (1, 0, keyword.as_bytes()),
            (_, keyword) => (2, 0, keyword.as_bytes()),
        };
        rank(left).cmp(&rank(right))
    }

    /// Plain keywords for a function as a whole, such as `["nounwind", "readnone"]`.
    pub fn function_attributes(&mut self, keywords: &[&'static str]) -> AttributesId {
        let function = keywords.iter().map(|keyword| Attribute::Keyword(keyword)).collect();
        self.intern_attributes(Attributes { function, ..Attributes::default() })
    }

    /// The value of a function's `"key"="value"`; empty if it has the key alone.
    pub fn string_attribute(&self, attributes: AttributesId, key: &str) -> Option<&str> {
        self[attributes].function.iter().find_map(|attribute| match *attribute {
            Attribute::String(name, value) if &self[name] == key => Some(&self[value]),
            _ => None,
        })
    }
}

/// What an attribute is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributePlace {
    Function,
    Result,
    Parameter,
}

impl AttributePlace {
    /// Whether LLVM 3.7 allows one of its attributes here.
    pub fn takes(self, keyword: &str) -> bool {
        match keyword {
            "readnone" | "readonly" => self != AttributePlace::Result,
            "align" => true,
            "byval" | "inalloca" | "nest" | "nocapture" | "returned" | "sret" => self == AttributePlace::Parameter,
            "dereferenceable" | "dereferenceable_or_null" | "inreg" | "noalias" | "nonnull" | "signext" | "zeroext" => {
                self != AttributePlace::Function
            }
            _ => self == AttributePlace::Function,
        }
    }

    pub fn name(self) -> &'static str {
        ["a function", "a result", "a parameter"][self as usize]
    }
}
