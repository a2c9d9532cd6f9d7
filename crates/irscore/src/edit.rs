//! Edits that keep a module valid and its score up to date.
//!
//! A trial is a checkpoint, an edit, a look at the score, and a commit or a rollback:
//!
//! ```
//! use irscore::edit::Editor;
//! use irscore::{Level, Options};
//!
//! let source = b"define i32 @f(i32 %x) { %y = mul i32 %x, 3  ret i32 %y }";
//! let options = Options::new().level(Level::Full);
//! let mut editor = Editor::new(irscore::parse(source, &options)?)?;
//! let mul = editor.id(editor.module().function(0).unwrap().instruction(0).unwrap());
//!
//! let checkpoint = editor.checkpoint();
//! editor.remove_instructions(&[mul])?;
//! assert_eq!(editor.report().score(), 4);
//! assert_eq!(*editor.report(), irscore::score(&editor.text()?, &options)?);
//! assert!(editor.get(mul).is_none());
//!
//! editor.roll_back(checkpoint)?;
//! assert_eq!(editor.report().score(), 23);
//! assert!(editor.get(mul).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use irscore_edit::*;
pub use irscore_score::RunningReport;
