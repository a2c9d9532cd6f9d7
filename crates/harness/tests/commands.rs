//! The commands that may stand for a command. The tools are empty files, and are never run.

#![cfg(unix)]

use std::time::Duration;

use irscore_harness::{Backend, Command, Ending, Pipeline, Run, Tool};
use tempfile::TempDir;

struct Tools(TempDir);

impl Tools {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for name in ["clang-99", "opt-99", "llc-99", "other"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        Self(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        Command::new(self.0.path().join(words.next().unwrap()), words)
    }

    fn show(&self, command: &Command) -> String {
        let words: Vec<_> = command.words().map(|it| it.to_str().unwrap()).collect();
        words.join(" ").replace(&format!("{}/", self.0.path().display()), "")
    }
}

#[test]
fn a_tool_finds_the_others_of_its_release() {
    let tools = Tools::new();
    let clang = Tool::find(tools.0.path().join("clang-99")).unwrap();
    assert_eq!(clang.sibling("llc").unwrap().word(), tools.0.path().join("llc-99"));
    assert_eq!(Tool::find(tools.0.path().join("other")), None);
}

#[test]
fn every_option_can_go_with_its_value_unless_it_is_about_output() {
    let tools = Tools::new();
    for (line, left) in [
        ("llc-99 -O2 -mcpu v3 -o a.o -filetype=obj -g {}", "llc-99 -o a.o -filetype=obj {}"),
        ("llc-99 -filetype=obj -o /dev/null -opt-bisect-limit=3", "llc-99 -o /dev/null"),
        ("opt-99 -passes=a -disable-output", "opt-99 -disable-output"),
        ("clang-99 -c -mllvm -x -Xclang -o2 -oa.o -I inc", "clang-99 -c -oa.o"),
        ("clang-99 -cc1 -triple bpf -emit-obj", "clang-99 -cc1 -emit-obj"),
        ("other run -v --out-dir d --in={} -- -q", "other run --out-dir d --in={} -- -q"),
        ("other -u /bin/sh -v", "other -u /bin/sh"),
        ("other -e -c llc\t$0", "other -c llc\t$0"),
    ] {
        let command = tools.command(line);
        assert_eq!(tools.show(&command.without_options(0..command.spare_options())), left);
    }
}

#[test]
fn opt_takes_another_pipeline_and_gives_its_target_to_the_module() {
    let tools = Tools::new();
    for line in ["opt-99 -O2 -o a", "opt-99 -p default<O1> -o a", "opt-99 --passes=lto<O2>,b -o a"]
    {
        let command = tools.command(line);
        assert_eq!(command.pipeline(), None);
        let spelled = command.with_pipeline(&Pipeline::parse("gvn").unwrap());
        assert_eq!(tools.show(&spelled), "opt-99 -passes=gvn -o a");
        assert_eq!(tools.show(&spelled.printing_module()), "opt-99 -S -o - -passes=gvn");
    }
    let moves = tools.command("llc-99 -mcpu=v3 -O1 -mtriple bpf").target_moves();
    assert_eq!(
        moves.iter().flatten().map(|it| tools.show(it)).collect::<Vec<_>>(),
        [
            "opt-99 -S -o - -passes=verify -mtriple=bpf -mcpu=v3",
            "llc-99 -O1",
            "opt-99 -S -o - -passes=verify -mtriple=bpf",
            "llc-99 -mcpu=v3 -O1"
        ]
    );
}

#[test]
fn clang_gives_its_ir_and_its_options_for_llvm() {
    let tools = Tools::new();
    let clang = tools.command("clang-99 -Os -MD -MF a.d -x c -c -o a.o");
    assert_eq!(tools.show(&clang.emitting_ir(true)), "clang-99 -S -emit-llvm -o - -Os -x c");
    assert_eq!(tools.show(&clang.on_ir()), "clang-99 -Qunused-arguments -Os -c -o a.o");

    let stderr = br#" (in-process)
 "/bin/clang" "-cc1" "-Os" "-emit-obj" "-mrelocation-model" "pic" "-target-cpu" "v3" "-target-feature" "+a" "-target-feature" "-b" "-Rpass=\\w" "-mllvm" "-x=1" "-o" "a.o""#;
    let jobs = Run {
        ending: Ending::Code(0),
        stdout: vec![],
        stderr: stderr.into(),
        time: Duration::ZERO,
    };
    let backend = Backend::new(&clang, &jobs);
    let shared = r"-mcpu=v3 -pass-remarks=\w -x=1 -mattr=+a,-b";
    assert_eq!(
        tools.show(&backend.opt(None).unwrap()),
        format!("opt-99 -Os {shared} -disable-output")
    );
    assert_eq!(
        tools.show(&backend.llc().unwrap()),
        format!("llc-99 -O2 -filetype=obj -relocation-model=pic {shared} -o /dev/null")
    );
}

#[test]
fn a_run_line_names_the_tool_and_spares_a_percent_sign() {
    assert_eq!(Tools::new().command("opt-99 -x=5% {} -S").run_line(), "opt -x=5%% %s -S");
}
