//! Help, and mistakes on the command line.

use crate::harness::{Scratch, irscore};

/// The commands that `--help` lists, under whatever heading.
fn commands() -> Vec<String> {
    let help = irscore("--help").success();
    let groups = help.split("\n\n").skip(2).take_while(|group| !group.starts_with("Options:"));
    let lines = groups.flat_map(|group| group.lines().skip(1));
    let names: Vec<_> = lines.map(|it| it.split_whitespace().next().unwrap().to_owned()).collect();
    assert!(names[0] == "score" && names[names.len() - 1] == "man", "{help}");
    names
}

#[test]
fn every_command_has_help_with_examples() {
    for name in commands() {
        let help = irscore(&format!("{name} --help")).success();
        assert!(help.contains("\nExamples:\n"), "{help}");
    }
}

#[test]
fn mistakes_exit_with_2_and_say_what_is_wrong() {
    let scratch = Scratch::with(&[("a.ll", ""), ("dir/notes.txt", "")]);
    for (arguments, complaint) in [
        ("", "Usage:"),
        ("scoer a.ll", "'score'"),
        ("--llvm 15 a.ll", "original, 16, 17"),
        ("a.ll --function (", "invalid value '('"),
        ("- -", "read only once"),
        ("a.ll dir", "dir is a directory and a.ll is not"),
        ("dir", "dir: the directory holds no .ll, .bc or .mir file"),
        ("missing", "missing: No such file or directory\n"),
    ] {
        let run = scratch.irscore(arguments);
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains(complaint), "{run}");
    }
}

#[test]
fn completions_and_the_man_page_know_every_commands_options() {
    let scripts = ["bash", "zsh", "fish"].map(|it| irscore(&format!("completions {it}")).success());
    let page = irscore("man").success().replace(r"\-", "-");
    assert!(page.contains(".TH irscore 1"));
    for name in commands() {
        let section = page
            .split("\n.SH ")
            .find(|it| it.contains(&format!("IRSCORE {}", name.to_uppercase())));
        let help = irscore(&format!("{name} -h")).success();
        let lines = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
        for option in lines.filter_map(|line| line.split(' ').find_map(|it| it.strip_prefix("--")))
        {
            assert!(section.unwrap().contains(option), "{name} --{option}");
            assert!(scripts.iter().all(|script| script.contains(option)), "{name} --{option}");
        }
    }
}
