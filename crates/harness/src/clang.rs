//! Commands of clang: the IR that it makes, and the `opt` and `llc` that do the rest of its work.

use std::path::Path;

use crate::options::Flag;
use crate::{Command, Pipeline, Run};

/// Whether `path` has the name of a file that clang's front end reads.
pub fn is_source(path: &Path) -> bool {
    let ending = path.extension().and_then(|it| it.to_str());
    ending.is_some_and(|it| regex!(r"^(c|C|cc|cpp|cxx|c\+\+|ii?|mm?|cl|cu|hip)$").is_match(it))
}

/// Whether an option asks for a list of the source's headers.
fn is_about_headers(flag: &Flag) -> bool {
    regex!("^(M|MM?D?|M[FGJPQT].*|dependency-file|sys-header-deps)$").is_match(&flag.name)
}

impl Command {
    /// Whether it goes round clang's driver, as the script of a crash report does.
    pub(crate) fn is_cc1(&self) -> bool {
        self.arguments.first().is_some_and(|it| it == "-cc1")
    }

    /// The command in which this clang prints IR, with or without running its passes first.
    pub fn emitting_ir(&self, is_optimized: bool) -> Self {
        let (emit, raw): (&[_], &[_]) = if self.is_cc1() {
            (&["-emit-llvm", "-o", "-"], &["-disable-llvm-passes"])
        } else {
            (&["-S", "-emit-llvm", "-o", "-"], &["-Xclang", "-disable-llvm-passes"])
        };
        let command = self.without(|it| it.is_about_output() || is_about_headers(it));
        command.with(emit).with(if is_optimized { &[] } else { raw })
    }

    /// This clang, for IR in place of a source.
    pub fn on_ir(&self) -> Self {
        let is_language = |flag: &Flag| regex!(r"^x(c|c\+\+)?$").is_match(&flag.name);
        let command = self.without(|it| is_language(it) || is_about_headers(it));
        // With `-Werror`, the options of the front end would now be errors.
        command.with(if self.is_cc1() { &[] } else { &["-Qunused-arguments"] })
    }

    /// The command in which this clang prints its pipeline, for [`Pipeline::printed_by`].
    pub fn printing_clangs_pipeline(&self) -> Self {
        self.emitting_ir(true).with(&["-mllvm", "-print-pipeline-passes"])
    }

    /// The command in which this clang's driver prints its jobs, for [`Backend::new`].
    pub fn printing_jobs(&self) -> Self {
        self.clone().with(&["-###"])
    }
}

/// What a command of clang asks of LLVM.
#[derive(Debug)]
pub struct Backend {
    /// The job that clang's driver made of it.
    job: Command,
}

impl Backend {
    /// From `clang`, and the run of its [`Command::printing_jobs`].
    pub fn new(clang: &Command, jobs: &Run) -> Self {
        let output = jobs.output();
        let job = output.lines().find(|it| it.contains(r#""-cc1""#)).map(|line| {
            let words = regex!(r#""((?:[^"\\]|\\.)*)""#).captures_iter(line).skip(1);
            Command::new(
                &clang.program,
                words.map(|it| regex!(r"\\(.)").replace_all(&it[1], "$1").into_owned()),
            )
        });
        Self { job: job.unwrap_or_else(|| clang.clone()) }
    }

    /// The `opt` that runs its passes, which are `pipeline` if clang has told them.
    pub fn opt(&self, pipeline: Option<&Pipeline>) -> Option<Command> {
        let level = format!("-{}", self.level());
        let passes = pipeline.map_or(level, |it| format!("-passes={it}"));
        let output = if self.prints() { "-S" } else { "-disable-output" };
        self.command("opt", vec![passes], &[output])
    }

    /// The `llc` that makes its code from what those passes leave.
    pub fn llc(&self) -> Option<Command> {
        let level = self.level().replace(['s', 'z'], "2");
        let mut options = vec![format!("-{level}")];
        options.extend(self.job.flags().iter().filter_map(|flag| {
            let name = match &*flag.name {
                "mrelocation-model" => "relocation-model",
                "mcmodel" => "code-model",
                "mfloat-abi" => "float-abi",
                "target-abi" | "exception-model" => &flag.name,
                "ffunction-sections" | "fdata-sections" => {
                    return Some(flag.name.replacen('f', "-", 1));
                }
                "emit-obj" if !self.prints() => return Some("-filetype=obj".into()),
                _ => return None,
            };
            Some(format!("-{name}={}", flag.value.as_ref()?))
        }));
        self.command("llc", options, &["-o", if self.prints() { "-" } else { "/dev/null" }])
    }

    /// The tool `name` with `options`, those that both tools take, and `output`.
    fn command(&self, name: &str, mut options: Vec<String>, output: &[&str]) -> Option<Command> {
        let mut features = Vec::new();
        for Flag { name, value, .. } in self.job.flags() {
            match (&*name, value) {
                ("mllvm", Some(option)) => options.push(option),
                ("target-cpu", Some(cpu)) => options.push(format!("-mcpu={cpu}")),
                ("target-feature", Some(feature)) => features.push(feature),
                ("Rpass" | "Rpass-missed" | "Rpass-analysis", Some(passes)) => {
                    options.push(format!("{}={passes}", name.replace("Rpass", "-pass-remarks")));
                }
                _ => {}
            }
        }
        options.extend((!features.is_empty()).then(|| format!("-mattr={}", features.join(","))));
        options.extend(output.iter().map(|it| it.to_string()));
        Some(Command::new(self.job.own_tool()?.sibling(name)?.word(), options))
    }

    fn level(&self) -> String {
        let level =
            self.job.flags().into_iter().rfind(|it| regex!("^O([0-3sz]|fast)$").is_match(&it.name));
        level.map_or("O0".into(), |it| it.name.replace("fast", "3"))
    }

    fn prints(&self) -> bool {
        self.job.value("o").is_some_and(|it| it == "-")
    }
}
