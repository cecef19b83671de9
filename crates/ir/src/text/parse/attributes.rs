//! Attributes, calling conventions and alignments.

use super::*;
use crate::text::keywords::{CONVENTIONS, MODERN_ATTRIBUTES, TYPE_ATTRIBUTES};

const MAX_IN_SET: usize = 256;

impl Parser<'_> {
    /// `attributes #0 = { ... }`
    pub(super) fn attribute_group(&mut self) -> Parsed<()> {
        self.cursor.take_word();
        let start = self.cursor.position();
        let number = if self.cursor.peek() == b'#' { self.numbered(1)? } else { return self.expected("'#'") };
        let span = self.cursor.span_from(start);
        self.expect(b'=')?;
        self.expect(b'{')?;
        let mut function = Vec::new();
        let outcome = self.attributes(AttributePlace::Function, &mut function);
        if function.is_empty() && outcome.is_ok() && self.cursor.peek() == b'}' {
            return Err(self.complain(&SYNTAX, span, "has no attributes"));
        }
        // A number that is defined twice gets the attributes of both.
        function.extend(self.group(number).iter().flat_map(|&earlier| &self.module[earlier].function));
        let id = self.intern_attributes(Attributes { function, ..Attributes::default() })?;
        self.known.insert(Key::Group(number), id.index());
        outcome?;
        if self.cursor.eat(b'}') { Ok(()) } else { self.expected("an attribute or '}'") }
    }

    fn group(&self, number: u32) -> Option<AttributesId> {
        self.known.get(&Key::Group(number)).map(|&index| AttributesId::from_index(index))
    }

    /// Reads the attributes after a list of parameters or arguments, and interns them with the others.
    pub(super) fn finish_attributes(&mut self, attributes: &mut Attributes) -> Parsed<AttributesId> {
        let mut groups = smallvec::SmallVec::<AttributesId, 2>::new();
        loop {
            if self.cursor.peek() == b'#' && self.cursor.byte(1).is_ascii_digit() {
                // As in LLVM, a group that is never defined is empty.
                let number = self.numbered(1)?;
                groups.extend(self.group(number));
            } else if !self.cursor.at_word("align")
                && let Some(attribute) = self.attribute(AttributePlace::Function)?
            {
                attributes.function.push(attribute);
            } else {
                break;
            }
        }
        let Attributes { function, result, parameters } = attributes;
        if groups.len() < 2 && function.is_empty() && result.is_empty() && parameters.is_empty() {
            return Ok(groups.pop().unwrap_or_default());
        }
        function.extend(groups.iter().flat_map(|&group| &self.module[group].function).take(MAX_IN_SET + 1));
        self.intern_attributes(std::mem::take(attributes))
    }

    /// Groups are copied into the lists that name them, so a short text could ask for any amount of memory.
    fn intern_attributes(&mut self, attributes: Attributes) -> Parsed<AttributesId> {
        let Attributes { function, result, parameters } = &attributes;
        let size: usize = parameters.iter().chain([function, result]).map(|set| set.len().max(1)).sum();
        let (limit, what) = if function.len() > MAX_IN_SET {
            (MAX_IN_SET, "attributes of one function")
        } else if self.stored_attributes + size > Attributes::MAX_TOTAL {
            (Attributes::MAX_TOTAL, "attributes in the module's lists")
        } else {
            let known = self.module.attributes.len();
            let id = self.module.intern_attributes(attributes);
            self.stored_attributes += if id.index() == known { size } else { 0 };
            return Ok(id);
        };
        Err(self.refuse(limits::too_many(self.cursor.previous_token(), limit, what)))
    }

    #[inline]
    pub(super) fn attributes(&mut self, place: AttributePlace, set: &mut Vec<Attribute>) -> Parsed<()> {
        while let Some(attribute) = self.attribute(place)? {
            set.push(attribute);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn parameter_attributes(&mut self, index: usize, attributes: &mut Attributes) -> Parsed<()> {
        while let Some(attribute) = self.attribute(AttributePlace::Parameter)? {
            attributes.parameters.resize_with(index + 1, Vec::new);
            attributes.parameters[index].push(attribute);
        }
        Ok(())
    }

    #[inline]
    fn attribute(&mut self, place: AttributePlace) -> Parsed<Option<Attribute>> {
        match self.cursor.rest() {
            // The commonest words here, which need no search.
            [b'u', b'n', ..] | [b'f', b'a' | b'l', ..] | [b'i', b'0'..=b'9', ..] | [b'v', b'o', ..] => Ok(None),
            [b'c', b'a', b'l', ..] | [b'b', b'r', ..] | [b's', b't', b'o', ..] => Ok(None),
            [b'a'..=b'z', ..] => self.keyword_attribute(place),
            [b'"', ..] if self.cursor.after_token().peek() != b':' => self.string_attribute().map(Some),
            _ => Ok(None),
        }
    }

    fn string_attribute(&mut self) -> Parsed<Attribute> {
        let key = self.interned_string()?;
        Ok(Attribute::String(key, if self.cursor.eat(b'=') { self.interned_string()? } else { StrId::EMPTY }))
    }

    fn keyword_attribute(&mut self, place: AttributePlace) -> Parsed<Option<Attribute>> {
        let word = self.cursor.word();
        let old = DXC_ATTRIBUTES.iter().map(|entry| entry.0).find(|&keyword| keyword == word);
        let keyword = old.or_else(|| MODERN_ATTRIBUTES.iter().copied().find(|&keyword| keyword == word));
        let Some(keyword) = keyword.filter(|_| self.cursor.eat_word(word)) else { return Ok(None) };
        if old.is_none() {
            self.modern(word)?;
        } else if !self.is_modern() && !place.takes(keyword) {
            return Err(self.complain(&SYNTAX, self.cursor.previous_token(), &format!("is not for {}", place.name())));
        }
        if matches!(keyword, "align" | "alignstack" | "dereferenceable" | "dereferenceable_or_null") {
            return self.attribute_number(keyword).map(|number| Some(Attribute::Int(keyword, number)));
        }
        if !self.cursor.eat(b'(') {
            return Ok(Some(Attribute::Keyword(keyword)));
        }
        self.modern(word)?;
        let attribute = match TYPE_ATTRIBUTES.contains(&keyword) {
            true => Attribute::Type(keyword, self.ty()?),
            false => Attribute::Detail(keyword, self.raw_text(false)),
        };
        self.expect(b')')?;
        Ok(Some(attribute))
    }

    fn attribute_number(&mut self, keyword: &str) -> Parsed<u64> {
        let start = self.cursor.position();
        self.cursor.eat(b'=');
        let number = if self.cursor.peek() == b'(' { self.bracketed_number(u64::MAX)? } else { self.u64()? };
        if number == 0 || (keyword.starts_with("align") && !number.is_power_of_two()) {
            return Err(self.complain(&SYNTAX, self.cursor.span_from(start), &format!("is no size for '{keyword}'")));
        }
        Ok(number)
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Parsed<Align> {
        let bytes = self.number_up_to(0, if self.is_modern() { 1 << 32 } else { 1 << 29 })?;
        if !bytes.is_power_of_two() {
            return Err(self.complain(&SYNTAX, self.cursor.previous_token(), "is not a power of two"));
        }
        Ok(Align::new(bytes))
    }

    #[inline]
    pub(super) fn convention(&mut self) -> Parsed<u16> {
        if matches!(self.cursor.rest(), [b'%' | b'v', ..] | [b'f', b'l', ..] | [b'i', b'0'..=b'9', ..]) {
            return Ok(0);
        }
        if self.cursor.eat_word("cc") {
            return self.number_up_to(0, 1023).map(|number| number as u16);
        }
        if self.cursor.rest().starts_with(b"cc") && self.cursor.byte(2).is_ascii_digit() {
            return self.number_up_to(2, 1023).map(|number| number as u16);
        }
        Ok(self.keyword(|word| CONVENTIONS.iter().find(|entry| entry.0 == word).map(|entry| entry.1)).unwrap_or(0))
    }
}
