//! The quoting of input in messages.

use std::fmt;

/// Displays input in quotes: short, on one line, and safe for a terminal.
pub struct Quoted<T>(pub T);

impl<T: AsRef<[u8]>> fmt::Display for Quoted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 60;
        let text = self.0.as_ref();
        f.write_str("'")?;
        for &byte in text.iter().take(LONGEST) {
            match byte {
                b' '..=b'~' => write!(f, "{}", char::from(byte))?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_str(if text.len() > LONGEST { "...'" } else { "'" })
    }
}
