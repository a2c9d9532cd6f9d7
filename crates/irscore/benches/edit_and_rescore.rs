//! Times a trial edit of one function beside scoring the whole module afresh.
//!
//! ```sh
//! cargo bench -p irscore --bench edit_and_rescore -- ABSOLUTE-PATH...
//! ```
//!
//! A trial removes an instruction, which verifies and rescores its function, and rolls that back.
//! There is one for each function that has an instruction to remove.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use irscore::edit::Editor;
use irscore::{Level, Options};

const ROUNDS_AFRESH: usize = 11;

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::new();
    // Cargo adds `--bench`.
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let source = std::fs::read(&path)?;
        let mut afresh = [(); ROUNDS_AFRESH].map(|()| {
            let start = Instant::now();
            drop(black_box(irscore::score(black_box(&source), &options)));
            start.elapsed()
        });
        let afresh = *afresh.select_nth_unstable(ROUNDS_AFRESH / 2).1;

        let mut editor =
            Editor::new(irscore::parse(&source, &options.clone().level(Level::Full))?)?;
        let targets = editor.module().functions().filter_map(|function| {
            function.instructions().map(|it| editor.id(it)).rfind(|&it| editor.is_removable(it))
        });
        let targets: Vec<_> = targets.collect();
        let (checkpoint, mut trials) = (editor.checkpoint(), Vec::new());
        for target in targets {
            let start = Instant::now();
            editor.remove_instructions(&[target])?;
            black_box(editor.report().score());
            editor.roll_back(checkpoint)?;
            trials.push(start.elapsed());
        }
        trials.sort_unstable();

        println!("{path}: scored afresh in {afresh:.1?}; {} trials", trials.len());
        let Some(&slowest) = trials.last() else { continue };
        let mean = trials.iter().sum::<Duration>().div_f64(trials.len() as f64);
        for (name, time) in
            [("median", trials[trials.len() / 2]), ("mean", mean), ("slowest", slowest)]
        {
            println!("  {name} {time:.1?}, {:.0} times faster", afresh.div_duration_f64(time));
        }
    }
    Ok(())
}
