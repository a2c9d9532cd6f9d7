//! Commands of `opt`: its pipeline, and the runs in which it does work for us.

use crate::options::Flag;
use crate::{Command, Pipeline, Run};

/// The options of `opt` and `llc` that a module can say for itself.
const TARGET: [&str; 3] = ["mtriple", "mcpu", "mattr"];

fn is_pipeline(flag: &Flag) -> bool {
    regex!("^(passes|p|O[0-3sz])$").is_match(&flag.name)
}

impl Command {
    /// The pipeline of this `opt`, if the command names each of its passes.
    pub fn pipeline(&self) -> Option<Pipeline> {
        let text = self.value("passes").or_else(|| self.value("p"))?;
        Pipeline::parse(&text).filter(|it| !it.has_alias())
    }

    /// This `opt` with another pipeline.
    pub fn with_pipeline(&self, pipeline: &Pipeline) -> Self {
        self.without(is_pipeline).with(&[&format!("-passes={pipeline}")])
    }

    /// The command that prints the pipeline of this `opt`, for [`Pipeline::printed_by`].
    pub fn printing_pipeline(&self) -> Self {
        let quiet = ["-print-pipeline-passes", "-disable-output", "-disable-verify"];
        self.without(|it| it.is_about_output() || it.name == "disable-verify").with(&quiet)
    }

    /// The command that prints the module that this `opt` makes.
    pub fn printing_module(&self) -> Self {
        self.without(Flag::is_about_output).with(&["-S", "-o", "-"])
    }

    /// The ways to move the target from this `opt` or `llc` into the module, the boldest first.
    /// Each is a command that prints the new module, and the command to run on that.
    pub fn target_moves(&self) -> Vec<[Self; 2]> {
        let Some(opt) =
            self.own_tool().filter(|it| !it.is_clang()).and_then(|it| it.sibling("opt"))
        else {
            return Vec::new();
        };
        let spell = |name: &&str| Some(format!("-{name}={}", self.value(name)?));
        let mut moves = Vec::new();
        for names in [&TARGET[..], &TARGET[..1]] {
            let options: Vec<_> = names.iter().filter_map(spell).collect();
            if !options.is_empty() {
                let writer = Self::new(opt.word(), options).with(&["-passes=verify"]);
                moves.push([
                    writer.printing_module(),
                    self.without(|it| names.contains(&&*it.name)),
                ]);
            }
        }
        moves.dedup();
        moves
    }
}

impl Pipeline {
    /// The pipeline that a run with `-print-pipeline-passes` has printed.
    pub fn printed_by(run: &Run) -> Option<Self> {
        Self::parse(String::from_utf8_lossy(&run.stdout).lines().next()?)
    }
}
