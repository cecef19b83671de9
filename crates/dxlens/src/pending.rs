//! Stages whose crates are not joined yet.
pub mod dxlens_validate {
    use dxlens_base::Diagnostics;
    #[derive(Default, PartialEq)]
    pub enum Verdict {
        #[default]
        NotChecked,
        Invalid,
    }
    #[derive(Default)]
    pub struct Report {
        pub verdict: Verdict,
        pub diagnostics: Diagnostics,
    }
    impl Report {
        pub fn is_valid(&self) -> bool {
            false
        }
        pub fn dxv_text(&self) -> String {
            String::new()
        }
    }
    impl From<Diagnostics> for Report {
        fn from(diagnostics: Diagnostics) -> Report {
            Report { verdict: Verdict::Invalid, diagnostics }
        }
    }
    pub fn validate_container(_: &dxlens_container::Container) -> Report {
        Report::default()
    }
    pub fn validate_module(_: &dxlens_dxil::Shader) -> Report {
        Report::default()
    }
    pub fn rules() -> Vec<&'static dxlens_base::Rule> {
        Vec::new()
    }
}
