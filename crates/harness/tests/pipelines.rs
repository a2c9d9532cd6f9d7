//! Pipelines, as each release of `opt` prints them.

use irscore_harness::Pipeline;

fn pipeline(text: &str) -> Pipeline {
    Pipeline::parse(text).unwrap_or_else(|| panic!("{text} does not parse"))
}

#[test]
fn each_real_pipeline_is_read_whole_and_can_be_split() {
    for release in 16..=23 {
        let path = format!("{}/fixtures/pipelines/O2-{release}.txt", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        let whole = pipeline(text.trim_end());
        assert_eq!(whole.to_string(), text.trim_end());
        // A comma stands between each two passes, however they nest.
        let count = text.matches(',').count() + 1;
        assert_eq!(whole.passes(), count);
        for at in (1..count).step_by(13) {
            let halves = [at..count, 0..at].map(|it| pipeline(&whole.without(it).to_string()));
            assert_eq!(halves.map(|it| it.passes()), [at, count - at]);
        }
    }
}

#[test]
fn a_pass_keeps_its_adaptors_and_an_empty_adaptor_goes() {
    let whole = pipeline("a,cgscc(devirt<4>(b,function<x>(c<y>,d))),function(),e");
    assert_eq!(whole.without(0..3).to_string(), "cgscc(devirt<4>(function<x>(d))),e");
    assert_eq!(whole.without(1..4).to_string(), "a,e");
}

#[test]
fn each_adaptor_and_each_parameter_can_go() {
    let simpler = pipeline("a,f<x>(b<y;z>,c)").simplifications();
    assert_eq!(
        simpler.iter().map(Pipeline::to_string).collect::<Vec<_>>(),
        ["a,b<y;z>,c", "a,f(b<y;z>,c)", "a,f<x>(b,c)", "a,f<x>(b<z>,c)", "a,f<x>(b<y>,c)"]
    );
}

#[test]
fn other_text_is_no_pipeline() {
    let deep = "f(".repeat(100_000);
    for text in ["", "a,", "a(b", "a)", "a<b", "a(b)c", "opt: unknown pass", &deep] {
        assert_eq!(Pipeline::parse(text), None);
    }
}
