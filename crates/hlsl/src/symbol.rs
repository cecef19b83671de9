//! Interned spellings: names, numbers and strings.

use std::hash::Hasher;

use rustc_hash::FxHasher;

/// A spelling. Equal spellings have equal symbols.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

impl Symbol {
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether this is a keyword that can never name anything.
    pub const fn is_reserved(self) -> bool {
        self.0 >= word::BREAK.0 && self.0 <= word::WHILE.0
    }
}

macro_rules! words {
    ($($name:ident $text:literal)*) => {
        /// The spellings that the code refers to by name.
        pub mod word {
            use super::Symbol;

            #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "only numbers the constants")]
            enum Order { $($name),* }
            $(pub const $name: Symbol = Symbol(Order::$name as u32);)*
        }
        const WORDS: &str = concat!($($text, " "),*);
    };
}

words! {
    EMPTY ""
    // Reserved, from `break` to `while`.
    BREAK "break" CASE "case" CBUFFER "cbuffer" CLASS "class" COLUMN_MAJOR "column_major" CONST "const"
    CONTINUE "continue" DEFAULT "default" DISCARD "discard" DO "do" ELSE "else" ENUM "enum" EXPORT "export"
    EXTERN "extern" FALSE "false" FOR "for" GROUPSHARED "groupshared" IF "if" IN "in" INLINE "inline" INOUT "inout"
    INTERFACE "interface" NAMESPACE "namespace" NOINTERPOLATION "nointerpolation" OPERATOR "operator" OUT "out"
    RETURN "return" ROW_MAJOR "row_major" SIZEOF "sizeof" STATIC "static" STRUCT "struct" SWITCH "switch"
    TBUFFER "tbuffer" TEMPLATE "template" THIS "this" TRUE "true" TYPEDEF "typedef" TYPENAME "typename"
    UNIFORM "uniform" USING "using" VOLATILE "volatile" WHILE "while"
    // Keywords only where they modify a declaration.
    CENTER "center" CENTROID "centroid" CONSTEXPR "constexpr" GLOBALLYCOHERENT "globallycoherent" INDICES "indices"
    LINE "line" LINEADJ "lineadj" LINEAR "linear" NOPERSPECTIVE "noperspective" PAYLOAD "payload" POINT "point"
    PRECISE "precise" PRIMITIVES "primitives" REORDERCOHERENT "reordercoherent" SAMPLE "sample" SHARED "shared"
    SNORM "snorm" TRIANGLE "triangle" TRIANGLEADJ "triangleadj" UNORM "unorm" UNSIGNED "unsigned" VERTICES "vertices"
    // Other words of the grammar.
     DECLSPEC "__declspec" ATTRIBUTE "__attribute__" DECLTYPE "__decltype" PLAIN_DECLTYPE "decltype"
    PACKOFFSET "packoffset" REGISTER "register" SAMPLER_STATE "sampler_state" STATIC_ASSERT "_Static_assert"
    PLAIN_STATIC_ASSERT "static_assert" TECHNIQUE "technique" INT "int"
    RESOURCE_HEAP "ResourceDescriptorHeap" SAMPLER_HEAP "SamplerDescriptorHeap"
    // The preprocessor's.
    DEFINED "defined" VA_ARGS "__VA_ARGS__" FILE_MACRO "__FILE__" LINE_MACRO "__LINE__" COUNTER_MACRO "__COUNTER__"
    PRAGMA_OPERATOR "_Pragma" HAS_INCLUDE "__has_include"
}

/// The spellings of one translation unit, end to end in one string.
#[derive(Debug)]
pub struct Symbols {
    text: String,
    ends: Vec<u32>,
    /// Open addressing; a slot holds a symbol's number plus one.
    slots: Vec<u32>,
}

impl Default for Symbols {
    fn default() -> Symbols {
        let mut symbols = Symbols { text: String::new(), ends: Vec::new(), slots: vec![0; 2048] };
        for word in WORDS.split_terminator(' ') {
            symbols.intern(word);
        }
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> Symbol {
        let slot = self.slot(text);
        if let Some(number) = self.slots[slot].checked_sub(1) {
            return Symbol(number);
        }
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.slots[slot] = self.ends.len() as u32;
        if self.ends.len() * 2 > self.slots.len() {
            self.grow();
        }
        Symbol(self.ends.len() as u32 - 1)
    }

    /// The symbol of a spelling, if the source has it.
    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.slots[self.slot(text)].checked_sub(1).map(Symbol)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol.index())]
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn range(&self, index: usize) -> std::ops::Range<usize> {
        index.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)..self.ends[index] as usize
    }

    /// The slot that holds `text`, or the free one where it belongs.
    fn slot(&self, text: &str) -> usize {
        let mut hasher = FxHasher::default();
        hasher.write(text.as_bytes());
        let mask = self.slots.len() - 1;
        let mut slot = hasher.finish() as usize & mask;
        while let Some(number) = self.slots[slot].checked_sub(1) {
            if self.text.as_bytes()[self.range(number as usize)] == *text.as_bytes() {
                break;
            }
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn grow(&mut self) {
        self.slots = vec![0; self.slots.len() * 4];
        for number in 0..self.ends.len() as u32 {
            let slot = self.slot(self.text(Symbol(number)));
            self.slots[slot] = number + 1;
        }
    }
}
