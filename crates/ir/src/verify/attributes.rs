//! Which attributes go together, and with which types.

use super::*;

/// At most one of each row can be on the same thing.
const EXCLUSIVE: [&[&str]; 8] = [
    &["byval", "inalloca", "nest", "sret"],
    &["byval", "inalloca", "nest", "inreg"],
    &["inalloca", "readonly"],
    &["sret", "returned"],
    &["zeroext", "signext"],
    &["readnone", "readonly"],
    &["noinline", "alwaysinline"],
    &["optnone", "optsize"],
];

fn has(set: &[Attribute], keyword: &str) -> bool {
    set.iter().any(|attribute| attribute.keyword() == Some(keyword))
}

impl Verifier<'_> {
    /// Checks the attributes of a function or call, once for each type that matters to them.
    pub(super) fn attributes(&mut self, id: AttributesId, function_type: TypeId, span: Span) {
        let (Some(ty), attributes) = (self.module[function_type].as_function(), &self.module[id]) else { return };
        let matters = !attributes.result.is_empty() || !attributes.parameters.is_empty();
        if !self
            .checked_attributes
            .insert((id.index() as u64) << 32 | if matters { function_type.index() as u64 } else { 0 })
        {
            return;
        }
        let fits = ty.variadic || attributes.parameters.len() <= ty.parameters.len();
        self.require(fits, span, "there are attributes for a parameter that does not exist");
        self.attribute_set(&attributes.function, AttributePlace::Function, function_type, span);
        self.attribute_set(&attributes.result, AttributePlace::Result, ty.result, span);
        let is_optimised = !attributes.has("noinline") || attributes.has("minsize");
        self.require(
            !attributes.has("optnone") || !is_optimised,
            span,
            "'optnone' needs 'noinline', and excludes 'minsize'",
        );
        for (index, (set, &parameter)) in attributes.parameters.iter().zip(&ty.parameters).enumerate() {
            self.attribute_set(set, AttributePlace::Parameter, parameter, span);
            let can_be_returned =
                parameter == ty.result || (self.module[parameter].is_pointer() && self.module[ty.result].is_pointer());
            self.require(
                !has(set, "returned") || can_be_returned,
                span,
                "a 'returned' parameter must have the result's type",
            );
            self.require(!has(set, "sret") || index < 2, span, "only the first or second parameter can be 'sret'");
            self.require(
                !has(set, "inalloca") || index + 1 == ty.parameters.len(),
                span,
                "only the last parameter can be 'inalloca'",
            );
        }
        for keyword in ["nest", "returned", "sret"] {
            if attributes.parameters.iter().filter(|set| has(set, keyword)).count() > 1 {
                self.report(span, format!("only one parameter can be '{keyword}'"));
            }
        }
    }

    fn attribute_set(&mut self, set: &[Attribute], place: AttributePlace, ty: TypeId, span: Span) {
        for keyword in set.iter().filter_map(|attribute| attribute.keyword()) {
            let suits_type = match keyword {
                _ if place == AttributePlace::Function => true,
                "zeroext" | "signext" => self.module[ty].is_int(),
                "byval" | "inalloca" => self.module[ty].pointee().is_some_and(|pointee| self.is_sized(pointee)),
                "align" | "inreg" | "returned" => true,
                _ => self.module[ty].is_pointer(),
            };
            if !place.takes(keyword) {
                self.report(span, format!("'{keyword}' is not for {}", place.name()));
            } else if !suits_type {
                self.report(span, format!("'{keyword}' is not for a value of type {}", type_name(self.module, ty)));
            }
        }
        // Most sets are `nounwind` and one more, and no row has that.
        let rivals = set.iter().filter(|attribute| attribute.keyword().is_some_and(|word| word != "nounwind")).count();
        for row in EXCLUSIVE.iter().take_while(|_| rivals > 1) {
            let mut present = row.iter().filter(|keyword| has(set, keyword));
            if let (Some(first), Some(second)) = (present.next(), present.next()) {
                self.report(span, format!("'{first}' and '{second}' exclude each other"));
            }
        }
    }
}
