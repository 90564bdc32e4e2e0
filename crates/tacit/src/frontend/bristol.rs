use tacit_circuit::boolean::bristol;

use crate::{Result, Statement};

impl Statement {
    /// "I know inputs that give these outputs", for the text of a circuit in Bristol Fashion or
    /// the old Bristol format. The inputs at `public_inputs`, counted from 0, are not secret.
    ///
    /// ```
    /// use tacit::{Options, Secret, Statement};
    ///
    /// let and = Statement::from_bristol(b"1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n", &[1])?;
    /// let (_, public) = tacit::prove(&and, &Secret::inputs([[1], [1]]), &Options::new())?;
    /// assert_eq!((public.input(0), public.input(1)), (None, Some(vec![1])));
    /// assert_eq!(public.output(0), Some(vec![1]));
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn from_bristol(text: &[u8], public_inputs: &[usize]) -> Result<Self> {
        Self::boolean(
            "Bristol circuit".to_owned(),
            bristol::read(text)?.with_public_inputs(public_inputs)?,
        )
    }
}
