//! Reducing with a test that is a closure.

use std::collections::HashSet;
use std::convert::Infallible;
use std::fs;

use irscore::ir::Module;
use irscore::reduce::{Outcome, Pass, ReduceError, Reducer, Test};
use irscore::{ErrorKind, Key, Level, Options};

use crate::fixtures;

fn read(source: &[u8]) -> Module<'_> {
    irscore::parse(source, &Options::new().level(Level::Full)).unwrap()
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(fixtures::folder().join(name)).unwrap()
}

fn has(text: &[u8], word: &str) -> bool {
    String::from_utf8_lossy(text).contains(word)
}

/// Looks for words, and panics at a candidate that is invalid, repeated or larger.
struct Strict<'w> {
    words: &'w [&'w str],
    seen: HashSet<Vec<u8>>,
    best: Option<(Key, Vec<u8>)>,
    pass: Option<Pass>,
}

impl<'w> Strict<'w> {
    fn new(words: &'w [&'w str]) -> Self {
        Self { words, seen: HashSet::new(), best: None, pass: None }
    }

    fn reduce(&mut self, mut reducer: Reducer<'_>) -> String {
        self.keep(reducer.best()).unwrap();
        assert_eq!(reducer.run(self), Ok(Outcome::Reduced));
        String::from_utf8(reducer.best().to_vec()).unwrap()
    }
}

impl Test for Strict<'_> {
    type Error = Infallible;

    fn run(&mut self, candidate: &[u8]) -> Result<bool, Infallible> {
        let (module, (key, best)) = (read(candidate), self.best.as_ref().unwrap());
        assert_eq!((irscore::verify(&module), module.broken_debug_info()), (Ok(()), None));
        // The result alone is tested twice.
        if candidate != best {
            let is_last = self.pass.is_some_and(|it| it.name() == "readable");
            assert!(is_last || irscore::Report::of(&module).key() <= *key);
            assert!(self.seen.insert(candidate.to_vec()));
        }
        Ok(self.words.iter().all(|word| has(candidate, word)))
    }

    fn begin(&mut self, pass: Pass) {
        self.pass = Some(pass);
    }

    fn keep(&mut self, best: &[u8]) -> Result<(), Infallible> {
        self.best = Some((irscore::score(best, &Options::new()).unwrap().key(), best.to_vec()));
        Ok(())
    }
}

#[test]
fn one_instruction_is_left_alone_in_its_function() {
    let source = fixture("demo/before.ll");
    let text = Strict::new(&["sdiv"]).reduce(Reducer::new(read(&source)).unwrap());
    assert!(
        text.ends_with("\ndefine void @f0() {\n  %a = sdiv i32 0, 0\n  ret void\n}\n"),
        "{text}"
    );
}

#[test]
fn every_candidate_is_valid_new_and_smaller() {
    let cases: [(_, &[_]); 4] = [
        ("compiled/funclets-O2.ll", &["catchpad", "cleanuppad"]),
        ("compiled/shapes-O0.ll", &["landingpad", "fmul"]),
        ("compiled/words-O2-g.ll", &["#dbg_value", "inlinedAt"]),
        ("compiled/machine-O2.ll", &[" asm ", "phi"]),
    ];
    for (name, words) in cases {
        let source = fixture(name);
        let before = irscore::score(&source, &Options::new()).unwrap().score();
        let mut test = Strict::new(words);
        let text = test.reduce(Reducer::new(read(&source)).unwrap());
        assert!(words.iter().all(|word| text.contains(word)), "{name}: {text}");
        assert!(test.best.unwrap().0.score() * 10 < before, "{name}: {text}");
    }
}

#[test]
fn every_pass_leaves_a_valid_module_whatever_the_test_needs() {
    let mut rng = fastrand::Rng::with_seed(1);
    for name in ["funclets-O2", "shapes-O0", "words-O2-g", "machine-O2"] {
        let source = fixture(&format!("compiled/{name}.ll"));
        let reducer = Reducer::new(read(&source)).unwrap();
        let text = String::from_utf8_lossy(reducer.best()).into_owned();
        let words: std::collections::BTreeSet<_> =
            text.split(|it: char| !it.is_alphabetic()).collect();
        let words = rng.choose_multiple(words, 5);
        let result = Strict::new(&words).reduce(reducer);
        assert!(words.iter().all(|word| result.contains(word)), "{name}: {words:?}");
    }
}

#[test]
fn many_workers_give_the_result_of_one() {
    let (source, words) = (fixture("compiled/words-O2.ll"), &["fdiv", "phi"]);
    let alone = Strict::new(words).reduce(Reducer::new(read(&source)).unwrap());
    let mut reducer = Reducer::new(read(&source)).unwrap();
    let worker = |text: &[u8], _: &_| Ok(words.iter().all(|word| has(text, word)));
    assert_eq!(reducer.run_with_workers(&mut Strict::new(words), 4, worker), Ok(Outcome::Reduced));
    assert_eq!(reducer.best(), alone.as_bytes());
}

#[test]
fn the_same_candidates_come_every_time() {
    let source = fixture("compiled/words-O2.ll");
    let [first, second] = [(); 2].map(|()| {
        let mut test = Strict::new(&["fdiv", "phi"]);
        test.reduce(Reducer::new(read(&source)).unwrap());
        test.seen
    });
    assert!(first == second);
}

#[test]
fn one_function_among_many_takes_few_runs_and_a_hint_fewer() {
    let function = |n| {
        format!(
            "define void @a{n}() {{ fence {}  ret void }}\n",
            if n == 77 { "seq_cst" } else { "acquire" }
        )
    };
    let source: String = (0..256).map(function).collect();
    let runs = |hint: &[u8]| {
        let (mut test, mut reducer) =
            (Strict::new(&["seq_cst"]), Reducer::new(read(source.as_bytes())).unwrap());
        reducer.hint(hint);
        reducer.retain_passes(|pass| pass.name() == "function");
        assert_eq!(
            test.reduce(reducer),
            "\ndefine void @a77() {\n  fence seq_cst\n  ret void\n}\n"
        );
        test.seen.len()
    };
    // Eight halvings, and perhaps one more run for a half that was taken on trust.
    assert!((8..=9).contains(&runs(b"")));
    assert_eq!(runs(b"crash in '@a77'"), 1);
}

#[test]
fn what_nothing_uses_can_be_what_the_test_needs() {
    let source = b"%kept = type { i7 }  declare void @f(i9)  @g = internal global i11 1
        define void @h() { call void @f(i9 1)  %p = load i11, ptr @g  ret void }";
    for (words, expected) in [
        (&["i7"], "\n%T0 = type { i7 }\n"),
        (&["void @f(i9"], "\ndeclare void @f(i9)\n"),
        (&["i11 1"], "\n@g = global i11 1\n"),
    ] {
        assert_eq!(Strict::new(words).reduce(Reducer::new(read(source)).unwrap()), expected);
    }
}

#[test]
fn an_error_of_the_test_comes_back_with_the_best_so_far() {
    let (source, mut last) = (fixture("compiled/words-O2.ll"), Vec::new());
    let mut taken = 0;
    let result = irscore::reduce(read(&source), |text| match has(text, "fdiv") {
        _ if taken == 3 => Err("stop"),
        true => Ok((taken += 1, last = text.to_vec(), true).2),
        false => Ok(false),
    });
    assert_eq!(result, Err(ReduceError::Test { error: "stop", best: last }));
}

#[test]
fn a_flaky_test_leaves_the_smallest_result_that_once_held() {
    /// Takes everything that it has not seen before.
    struct Forgetful(HashSet<Vec<u8>>);
    impl Test for Forgetful {
        type Error = Infallible;
        fn run(&mut self, text: &[u8]) -> Result<bool, Infallible> {
            Ok(has(text, "sdiv") || self.0.insert(text.to_vec()))
        }
    }
    let source = fixture("demo/before.ll");
    let mut reducer = Reducer::new(read(&source)).unwrap();
    assert_eq!(reducer.run(&mut Forgetful(HashSet::new())), Ok(Outcome::Flaky));
    assert!(!has(reducer.best(), "define"));
}

#[test]
fn what_cannot_be_reduced_is_refused() {
    let never = |_: &[u8]| Ok::<_, Infallible>(false);
    assert_eq!(irscore::reduce(read(b""), never), Err(ReduceError::NotInteresting));
    let invalid = irscore::reduce(read(b"define void @f() { %a = add i8 %a, 1  ret void }"), never);
    assert!(matches!(invalid, Err(ReduceError::Module(it)) if it.kind() == ErrorKind::Invalid));
}
