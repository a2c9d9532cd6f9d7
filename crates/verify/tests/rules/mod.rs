//! Reads the files in this folder, for the tests and for `cargo xtask verdicts`.
//!
//! After a `# title` come the lines of a module with the blanks `$1`, `$2` and so on. Each line
//! `> VERDICTS  a | b` then fills them. It has a verdict for each release, oldest first: `+` for
//! valid, `-` if the parser refuses the module, and `x` if the verifier does or LLVM crashes.

/// A line that starts with `>`.
pub struct Row<'t> {
    /// Its position among the lines.
    pub line: usize,
    pub title: &'t str,
    pub verdicts: &'t str,
    pub fillings: &'t str,
    /// The module with its blanks filled.
    pub module: String,
}

/// The rows of one file.
pub fn rows(text: &str) -> Vec<Row<'_>> {
    let (mut rows, mut title, mut template) = (Vec::new(), "", String::new());
    for (line, content) in text.lines().enumerate() {
        if let Some(next) = content.strip_prefix("# ") {
            (title, template) = (next, String::new());
        } else if let Some(row) = content.strip_prefix("> ") {
            let (verdicts, fillings) = row.split_once("  ").unwrap_or((row, ""));
            let fill =
                |text: String, (it, n): (&str, u8)| text.replace(&format!("${n}"), it.trim());
            let module = fillings.split('|').zip(1..).fold(template.clone(), fill);
            rows.push(Row { line, title, verdicts, fillings, module });
        } else {
            template.extend([content, "\n"]);
        }
    }
    rows
}
