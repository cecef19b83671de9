//! Interned spellings: names, numbers and strings.

use dxlens_base::{HashIndex, hash_of};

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
    index: HashIndex,
}

impl Default for Symbols {
    fn default() -> Symbols {
        let mut symbols = Symbols { text: String::new(), ends: Vec::new(), index: HashIndex::with_room(700) };
        for word in WORDS.split_terminator(' ') {
            symbols.intern(word);
        }
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash_of(text.as_bytes());
        self.find_hashed(text, hash).unwrap_or_else(|| {
            self.index.insert(hash, self.ends.len());
            self.text.push_str(text);
            self.ends.push(self.text.len() as u32);
            Symbol(self.ends.len() as u32 - 1)
        })
    }

    /// The symbol of a spelling, if the source has it.
    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.find_hashed(text, hash_of(text.as_bytes()))
    }

    fn find_hashed(&self, text: &str, hash: u32) -> Option<Symbol> {
        let found = self.index.find(hash, |index| self.text.as_bytes()[self.range(index)] == *text.as_bytes());
        found.map(|index| Symbol(index as u32))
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
}
