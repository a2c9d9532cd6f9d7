//! No mistake and no failure costs the user a file.

use std::fs;

use crate::harness::{Run, Scratch};
use crate::modules::{ADD, RETURN};

fn read(scratch: &Scratch, name: &str) -> String {
    fs::read_to_string(scratch.path(name)).unwrap()
}

#[test]
fn a_pipe_of_no_bytes_has_failed() {
    let scratch = Scratch::with(&[("a.ll", ADD), ("best.ll", ADD)]);
    let mut lines = vec!["track - --log log --best best.ll", "test - -lt a.ll", "test a.ll -gt -"];
    lines.push("print - -o best.ll");
    lines.extend(cfg!(target_os = "linux").then_some("test /dev/stdin -le 9"));
    for arguments in lines {
        let run = scratch.irscore(arguments);
        assert!(run.code == 2 && run.stderr.contains("the pipe gave no bytes"), "{run}");
    }
    assert!(read(&scratch, "best.ll") == ADD && !scratch.path("log").exists());
    assert_eq!(scratch.irscore("score --total -").success(), "0\n");
}

#[test]
fn a_file_of_no_bytes_scores_0_but_is_never_the_best() {
    let scratch = Scratch::with(&[("a.ll", ADD), ("empty.ll", "")]);
    for name in ["empty.ll", "a.ll", "empty.ll"] {
        scratch.irscore(&format!("track {name} --log log --best best.ll")).success();
    }
    assert_eq!(read(&scratch, "best.ll"), ADD);
    assert_eq!(scratch.irscore("series --best --log log").success(), "a.ll\n");
    assert_eq!(scratch.irscore("series --best empty.ll a.ll").success(), "a.ll\n");
    scratch.irscore("test empty.ll -eq 0").success();
}

#[test]
fn a_plot_replaces_only_a_plot() {
    let files = [("a.ll", ADD), ("a.txt", ADD), ("run.jsonl", "{}\n"), ("logo.svg", "<svg></svg>")];
    let scratch = Scratch::with(&files);
    for (name, contents) in files {
        let run = scratch.irscore(&format!("series --plot {name} a.ll"));
        assert!(run.code == 2 && run.stdout.is_empty(), "{run}");
        assert_eq!(read(&scratch, name), contents);
    }
    assert_eq!(scratch.irscore("series --plot new.ll a.ll").code, 2);

    scratch.write("empty", "");
    assert_eq!(scratch.irscore("series --plot ./empty empty").code, 2);
    scratch.write("b.ll", RETURN);
    for (files, headline) in [("a.ll", "from 22 to 22"), ("a.ll b.ll", "from 22 to 4")] {
        scratch.irscore(&format!("series --plot empty {files}")).success();
        assert!(read(&scratch, "empty").contains(headline));
    }
}

#[test]
fn a_log_grows_only_if_it_is_one() {
    let scratch = Scratch::with(&[("a.ll", ADD)]);
    let baseline = scratch.irscore("score a.ll --format json").success();
    for text in ["{\n  \"name\": \"app\",\n  \"version\": \"1.0.0\"\n}\n", "{}", &baseline] {
        scratch.write("package.json", text);
        assert_eq!(scratch.irscore("track a.ll --log package.json").code, 2);
        assert_eq!(read(&scratch, "package.json"), text);
    }
}

#[cfg(unix)]
#[test]
fn every_output_follows_a_dangling_link() {
    let scratch = Scratch::with(&[("a.ll", ADD), ("kept/other", "")]);
    for (index, arguments) in
        ["track a.ll --log log --best", "series a.ll --plot", "mix a.ll -o"].iter().enumerate()
    {
        let (link, target) = (format!("link{index}"), format!("kept/{index}"));
        std::os::unix::fs::symlink(&target, scratch.path(&link)).unwrap();
        scratch.irscore(&format!("{arguments} {link}")).success();
        assert!(scratch.path(link).is_symlink() && !read(&scratch, &target).is_empty());
    }
    std::os::unix::fs::symlink("loop", scratch.path("loop")).unwrap();
    assert_eq!(scratch.irscore("series a.ll --plot loop").code, 2);
    assert!(scratch.path("loop").is_symlink());
}

/// A limit on the size of files stands for a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_fails_through_a_link_leaves_the_old_file() {
    let scratch = Scratch::with(&[("a.ll", ADD), ("b.ll", RETURN)]);
    scratch.irscore("series a.ll --plot real.svg").success();
    std::os::unix::fs::symlink("real.svg", scratch.path("link.svg")).unwrap();
    let old = read(&scratch, "real.svg");

    let mut shell = std::process::Command::new("sh");
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" series a.ll b.ll --plot link.svg";
    shell.args(["-c", script, env!("CARGO_BIN_EXE_irscore")]).current_dir(scratch.path("."));
    let run = Run::of(&mut shell, b"");
    assert!(run.code == 2 && run.stderr.starts_with("link.svg: "), "{run}");
    assert_eq!(read(&scratch, "real.svg"), old);
    assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 4);
}
