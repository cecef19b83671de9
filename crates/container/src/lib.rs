//! Reads, writes and annotates DXContainers and their YAML.
