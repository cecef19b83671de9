//! The attributes that set up a stage.

use dxlens_reflect::Entry;
use dxlens_spec::{
    MeshOutputTopology, Names, ShaderKind, TessellatorDomain, TessellatorOutputPrimitive, TessellatorPartitioning,
};

use super::{ATTRIBUTE, NO_ENTRY};
use crate::declare::{FunctionId, Program};
use crate::syntax::ExprId;
use crate::token::Extent;

struct Reader<'a, 'p> {
    program: &'p mut Program<'a>,
    function: FunctionId,
    stage: ShaderKind,
}

/// Fills in `entry`, and returns a hull shader's patch constant function.
pub fn read(program: &mut Program<'_>, function: FunctionId, entry: &mut Entry) -> Option<FunctionId> {
    let mut reader = Reader { program, function, stage: entry.stage };
    reader.check_stage();
    if entry.stage.has_threads() {
        entry.threads = reader.threads();
        entry.wave_size = reader.wave_size();
    }
    if matches!(entry.stage, ShaderKind::Hull | ShaderKind::Domain) {
        entry.domain = reader.word("domain", TessellatorDomain::NAMES).map(TessellatorDomain);
    }
    match entry.stage {
        ShaderKind::Geometry => {
            entry.max_vertices = reader.count("maxvertexcount", true, 0..=1024);
            entry.instance_count = reader.count("instance", false, 1..=32).or(Some(1));
        }
        // DXC lets a mesh shader name the tessellator's topologies, and leaves its own undefined.
        ShaderKind::Mesh
            if reader
                .program
                .string_attribute(function, "outputtopology")
                .is_some_and(|name| name == "point" || name.starts_with("triangle_")) =>
        {
            entry.mesh_topology = Some(MeshOutputTopology::Undefined);
        }
        ShaderKind::Mesh => {
            entry.mesh_topology = reader.word("outputtopology", MeshOutputTopology::NAMES).map(MeshOutputTopology)
        }
        ShaderKind::Hull => {
            entry.partitioning =
                reader.word("partitioning", TessellatorPartitioning::NAMES).map(TessellatorPartitioning);
            entry.tessellator_output =
                reader.word("outputtopology", TessellatorOutputPrimitive::NAMES).map(TessellatorOutputPrimitive);
            entry.output_control_points = reader.count("outputcontrolpoints", true, 0..=32);
            entry.max_tess_factor = reader.max_tess_factor();
            return reader.patch_function();
        }
        _ => {}
    }
    None
}

impl<'a> Reader<'a, '_> {
    /// Reports attributes that belong to another stage, which usually means that the profile is wrong.
    fn check_stage(&mut self) {
        let declared = super::declared_stage(self.program, self.function);
        let stage = self.stage.label().unwrap_or_default();
        for (name, conflicts) in [("shader", declared != Some(self.stage)), ("numthreads", !self.stage.has_threads())] {
            if let Some((_, at)) = self.arguments(name, false).filter(|_| conflicts) {
                self.program.error(
                    &ATTRIBUTE,
                    at,
                    format!("this [{name}] does not go with a {stage} shader; check the profile"),
                );
            }
        }
    }

    /// An attribute's arguments, and its place.
    fn arguments(&mut self, name: &str, is_needed: bool) -> Option<(&'a [ExprId], Extent)> {
        let attribute = self.program.attribute(self.function, name);
        let at = self.program.functions[self.function].syntax.declarator.name.at();
        if attribute.is_none() && is_needed && !self.program.tokens.follows_gap(at.first) {
            self.program.error(
                &ATTRIBUTE,
                at,
                format!("a {} shader needs the attribute [{name}(...)]", self.stage.label().unwrap_or_default()),
            );
        }
        attribute.map(|attribute| (self.program.tree.list(attribute.arguments), attribute.name.at()))
    }

    fn integers(&mut self, arguments: &[ExprId]) -> Option<Vec<i128>> {
        let scope = self.program.functions[self.function].scope;
        arguments
            .iter()
            .map(|&argument| self.program.number(scope, argument).map(|number| number.real() as i128))
            .collect()
    }

    fn count(&mut self, name: &str, is_needed: bool, range: std::ops::RangeInclusive<i128>) -> Option<u32> {
        let (arguments, at) = self.arguments(name, is_needed)?;
        match self.integers(arguments)?[..] {
            [count] if range.contains(&count) => return Some(count as u32),
            _ => self.program.error(
                &ATTRIBUTE,
                at,
                format!("[{name}] takes one number from {} to {}", range.start(), range.end()),
            ),
        }
        None
    }

    fn word(&mut self, name: &str, names: Names) -> Option<u32> {
        let (arguments, at) = self.arguments(name, true)?;
        let text = arguments.first().and_then(|&argument| self.program.string(argument));
        let value = text.as_ref().and_then(|text| names.by_label(text)).filter(|&value| value != 0);
        if value.is_none() && (text.is_some() || !self.program.tokens.follows_gap(at.first)) {
            let labels: Vec<&str> = names.entries[1..].iter().map(|entry| entry.label).collect();
            self.program.error(&ATTRIBUTE, at, format!("[{name}] takes one of \"{}\"", labels.join("\", \"")));
        }
        value.map(|value| value as u32)
    }

    fn threads(&mut self) -> Option<[u32; 3]> {
        let (arguments, at) = self.arguments("numthreads", self.stage != ShaderKind::Node)?;
        let most = if matches!(self.stage, ShaderKind::Mesh | ShaderKind::Amplification) { 128 } else { 1024 };
        let deepest = if most == 128 { 128 } else { 64 };
        let counts = self.integers(arguments)?;
        match counts[..] {
            [x, y, z] if counts.iter().all(|count| (1..=most).contains(count)) && z <= deepest && x * y * z <= most => {
                Some([x, y, z].map(|count| count as u32))
            }
            _ => {
                let message = format!(
                    "[numthreads] takes three counts from 1 up, with z at most {deepest} and a product of at most {most}"
                );
                self.program.error(&ATTRIBUTE, at, message);
                None
            }
        }
    }

    fn wave_size(&mut self) -> Option<[u32; 3]> {
        let (arguments, at) = self.arguments("wavesize", false)?;
        let sizes = self.integers(arguments)?;
        if !(1..=3).contains(&sizes.len()) || sizes.iter().any(|size| !matches!(size, 4 | 8 | 16 | 32 | 64 | 128)) {
            self.program.error(&ATTRIBUTE, at, "[WaveSize] takes up to three powers of two from 4 to 128".to_owned());
            return None;
        }
        Some([0, 1, 2].map(|index| sizes.get(index).map_or(0, |&size| size as u32)))
    }

    fn max_tess_factor(&mut self) -> Option<f32> {
        let Some((arguments, _)) = self.arguments("maxtessfactor", false) else { return Some(64.0) };
        let scope = self.program.functions[self.function].scope;
        self.program.number(scope, *arguments.first()?).map(|factor| factor.real() as f32)
    }

    /// Of several overloads, DXC takes the last that gives tessellation factors.
    fn patch_function(&mut self) -> Option<FunctionId> {
        let (arguments, at) = self.arguments("patchconstantfunc", true)?;
        let name = arguments.first().and_then(|&argument| self.program.string(argument)).unwrap_or_default();
        let candidates = self.program.definitions_named(&name);
        let is_other_stage = |id: &&FunctionId| self.program.attribute(**id, "patchconstantfunc").is_some();
        let candidates: Vec<FunctionId> = candidates.iter().filter(|id| !is_other_stage(id)).copied().collect();
        let chosen = candidates
            .iter()
            .rev()
            .find(|&&id| super::flatten::gives_tess_factors(self.program, id))
            .or(candidates.last());
        if chosen.is_none() && !self.program.is_incomplete() {
            self.program.error(&NO_ENTRY, at, format!("the patch constant function `{name}` is not defined"));
        }
        chosen.copied()
    }
}
