//! Which pane is where, and how large.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Container,
    Parts,
    RootSignature,
    Diff,
    Yaml,
    Listing,
    ClangIr,
    HostStructs,
    Layouts,
    Bindings,
    Signatures,
}

/// Each pane with its name in links, its title and its usual slot.
const PANES: [(Pane, &str, &str, usize); 11] = [
    (Pane::Container, "container", "Container", 0),
    (Pane::Parts, "parts", "Parts", 0),
    (Pane::RootSignature, "root-signature", "Root signature", 0),
    (Pane::Diff, "diff", "Diff", 0),
    (Pane::Yaml, "yaml", "YAML", 1),
    (Pane::Listing, "listing", "Listing", 1),
    (Pane::ClangIr, "clang-ir", "Clang IR", 1),
    (Pane::HostStructs, "host-structs", "Host structs", 1),
    (Pane::Layouts, "layouts", "Layouts", 2),
    (Pane::Bindings, "bindings", "Bindings", 2),
    (Pane::Signatures, "signatures", "Signatures", 2),
];

impl Pane {
    pub fn name(self) -> &'static str {
        PANES[self as usize].1
    }

    pub fn title(self) -> &'static str {
        PANES[self as usize].2
    }

    pub fn named(name: &str) -> Option<Pane> {
        PANES.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }
}

pub const SLOTS: usize = 3;
/// The editor's number where a slot's is expected.
pub const EDITOR: usize = SLOTS;
/// No region gets smaller than this many percent.
const LEAST_SIZE: u32 = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    /// The slot of each pane.
    homes: [usize; PANES.len()],
    /// The pane that shows in each slot.
    pub front: [Pane; SLOTS],
    /// In percent: the editor's right edge, the middle column's right edge, and the split within that column.
    pub edges: [u32; 3],
    pub maximised: Option<usize>,
}

impl Default for Arrangement {
    fn default() -> Arrangement {
        let front = [Pane::Container, Pane::Yaml, Pane::Layouts];
        Arrangement { homes: PANES.map(|entry| entry.3), front, edges: [34, 70, 52], maximised: None }
    }
}

impl Arrangement {
    pub fn panes(&self, slot: usize) -> impl Iterator<Item = Pane> {
        PANES.iter().map(|entry| entry.0).filter(move |&pane| self.homes[pane as usize] == slot)
    }

    pub fn is_visible(&self, slot: usize) -> bool {
        self.maximised.is_none_or(|maximised| maximised == slot)
    }

    pub fn show(&mut self, pane: Pane) {
        let slot = self.homes[pane as usize];
        self.front[slot] = pane;
        self.maximised = self.maximised.filter(|&maximised| maximised == slot);
    }

    /// Moves a pane to the front of a slot. The last pane of a slot changes places with the one in front there.
    pub fn move_to(&mut self, pane: Pane, slot: usize) {
        let home = std::mem::replace(&mut self.homes[pane as usize], slot);
        if home != slot && self.front[home] == pane {
            let successor = self.panes(home).next().unwrap_or(self.front[slot]);
            self.homes[successor as usize] = home;
            self.front[home] = successor;
        }
        self.front[slot] = pane;
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        for home in self.homes.iter_mut().filter(|home| [a, b].contains(home)) {
            *home = a + b - *home;
        }
        self.front.swap(a, b);
    }

    pub fn resize(&mut self, edge: usize, percent: u32) {
        let least = if edge == 1 { self.edges[0] } else { 0 };
        let most = if edge == 0 { self.edges[1] } else { 100 };
        self.edges[edge] = percent.clamp(least + LEAST_SIZE, most - LEAST_SIZE);
    }

    /// Words that [`Arrangement::apply`] turns the default into this arrangement with.
    pub fn words(&self) -> Vec<String> {
        let moved = PANES.iter().zip(self.homes).filter(|(entry, home)| entry.3 != *home);
        let mut words: Vec<String> = moved.map(|(entry, home)| format!("{}={home}", entry.1)).collect();
        words.extend(self.front.map(|pane| pane.name().to_owned()));
        words.push(format!("edges={},{},{}", self.edges[0], self.edges[1], self.edges[2]));
        words.extend(self.maximised.map(|slot| format!("maximised={slot}")));
        words
    }

    /// Follows the words of a view, and passes over those that it does not know.
    pub fn apply(&mut self, view: &str) {
        let mut homes = self.homes;
        for (name, value) in view.split(' ').filter_map(|word| word.split_once('=')) {
            let numbers: Vec<usize> = value.split(',').filter_map(|number| number.parse().ok()).collect();
            match (Pane::named(name), name, &numbers[..]) {
                (Some(pane), _, &[slot @ ..SLOTS]) => homes[pane as usize] = slot,
                (_, "maximised", &[slot @ ..=EDITOR]) => self.maximised = Some(slot),
                (_, "edges", &[first, second, split]) => {
                    self.edges = [0, 100, 0];
                    self.resize(0, first.min(100 - 2 * LEAST_SIZE as usize) as u32);
                    self.resize(1, second as u32);
                    self.resize(2, split as u32);
                }
                _ => {}
            }
        }
        if (0..SLOTS).all(|slot| homes.contains(&slot)) {
            self.homes = homes;
        }
        let wanted = view.split(' ').filter_map(Pane::named);
        let kept = self.front;
        for pane in PANES.iter().rev().map(|entry| entry.0).chain(kept).chain(wanted) {
            self.front[self.homes[pane as usize]] = pane;
        }
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn any_series_of_moves_leaves_each_slot_its_own_front_pane_and_can_be_restored() {
        let mut arrangement = Arrangement::default();
        for step in 0..200 {
            arrangement.move_to(PANES[step * 7 % PANES.len()].0, step / 23 % SLOTS);
            arrangement.swap(step % SLOTS, step / 5 % SLOTS);
            arrangement.resize(step % 3, step as u32 * 13 % 120);
            assert!((0..SLOTS).all(|slot| arrangement.panes(slot).any(|pane| pane == arrangement.front[slot])));
            let mut restored = Arrangement::default();
            restored.apply(&arrangement.words().join(" "));
            assert_eq!(restored, arrangement);
        }
    }

    #[wasm_bindgen_test]
    fn a_damaged_view_changes_nothing() {
        let mut arrangement = Arrangement::default();
        arrangement.apply("layouts=0 bindings=0 signatures=0 yaml=9 maximised=7 edges=1 nonsense");
        assert_eq!(arrangement, Arrangement::default());
    }
}
