//! The macros and headers that come with the compiler, and those of the command line.

use dxlens_base::Span;
use dxlens_spec::{ShaderKind, ShaderModel, Version};

use super::Preprocessor;
use crate::symbol::word;
use crate::token::{Kind, Token};

/// The same in every translation unit, as `NAME VALUE`.
const FIXED: &str = "__hlsl_dx_compiler 1;__DXC_VERSION_MAJOR 1;__DXC_VERSION_MINOR 9;__DXC_VERSION_RELEASE 2607;\
    __DXC_VERSION_COMMITS 0;__llvm__ 1;__clang__ 1;__clang_major__ 3;__clang_minor__ 7;__clang_patchlevel__ 0;\
    __DATE__ \"Jan  1 1970\";__TIME__ \"00:00:00\";__SHADER_STAGE_PIXEL 0;__SHADER_STAGE_VERTEX 1;\
    __SHADER_STAGE_GEOMETRY 2;__SHADER_STAGE_HULL 3;__SHADER_STAGE_DOMAIN 4;__SHADER_STAGE_COMPUTE 5;\
    __SHADER_STAGE_LIBRARY 6;__SHADER_STAGE_MESH 13;__SHADER_STAGE_AMPLIFICATION 14;__has_feature(x) 0;\
    __has_extension(x) 0;__has_builtin(x) 0;__has_attribute(x) 0";

/// The declarations of a header that DXC carries within it.
pub fn header(name: &str) -> Option<&'static str> {
    match name.trim_end_matches(".h") {
        "dx/linalg" => Some(include_str!("headers/linalg.hlsl")),
        "enable_if" => Some(include_str!("headers/enable_if.hlsl")),
        "type_traits" => Some(include_str!("headers/type_traits.hlsl")),
        "vector_utils" => Some(include_str!("headers/vector_utils.hlsl")),
        _ => None,
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn predefine(&mut self) {
        for name in [word::FILE_MACRO, word::LINE_MACRO, word::COUNTER_MACRO, word::PRAGMA_OPERATOR, word::HAS_INCLUDE]
        {
            self.define_dynamic(name);
        }
        let options = self.options;
        let library = ShaderModel { kind: ShaderKind::Library, version: Version::LATEST_MODEL };
        let ShaderModel { kind, version: Version { major, minor } } = options.model().unwrap_or(library);
        let target = format!(
            "__HLSL_VERSION {};__SHADER_TARGET_STAGE {};__SHADER_TARGET_MAJOR {major};__SHADER_TARGET_MINOR {minor}",
            options.language_version(),
            kind.0
        );
        let native_16bit = options.native_16bit.then_some("__HLSL_ENABLE_16_BIT 1");
        for definition in FIXED.split(';').chain(target.split(';')).chain(native_16bit) {
            self.define_from_text(definition);
        }
        for definition in &options.defines {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            self.define_from_text(&format!("{name} {value}"));
        }
    }

    fn define_from_text(&mut self, definition: &str) {
        let line = self.tokens_of(definition);
        self.define(Token::new(Kind::Hash, Span::NONE), &line);
    }
}
