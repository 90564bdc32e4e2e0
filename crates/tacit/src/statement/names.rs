/// What a circuit calls its values, where it names them.
#[derive(Clone, Default)]
pub struct Names {
    /// Each run of inputs, in order, with its length. A run with no name has an empty one.
    pub inputs: Vec<(String, usize)>,
    /// One for each public value, or none at all.
    pub publics: Vec<String>,
}

impl Names {
    /// What an error calls a public value.
    pub fn public(&self, index: usize) -> String {
        match self.publics.get(index).filter(|name| !name.is_empty()) {
            Some(name) => format!("public value {index} ({name})"),
            None => format!("public value {index}"),
        }
    }
}
