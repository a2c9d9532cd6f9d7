//! Any bytes give remarks or a located error, and the YAML fast path changes neither.
//!
//! Seed it with `fixtures/remarks`.

#![no_main]

use irscore_remarks::{Format, InstructionMix, Reader, Remark};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let items = read(input);
    // Anywhere but in YAML, such as in a section's strings and path, `...` is data.
    if Format::detect(input) == Some(Format::Yaml) && !input.starts_with(b"REMARKS\0") {
        assert_eq!(items, read(&off_the_fast_path(input)));
    }
});

/// Each remark, and the line and message of any error.
fn read(input: &[u8]) -> Vec<Result<Remark, (Option<u64>, String)>> {
    let check = |remark: &Remark| {
        InstructionMix::new().add_remark(remark);
        let names = [remark.pass(), remark.name(), remark.function()];
        let arguments = remark.arguments().flat_map(|argument| [argument.key(), argument.value()]);
        let places = remark.arguments().map(|argument| argument.location());
        let files = places.chain([remark.location()]).flatten().map(|place| place.file());
        // The C library slices its input by these ranges.
        for source in arguments.chain(names).chain(files).map(|text| text.source()) {
            assert!(source.start <= source.end && source.end <= input.len() as u64);
        }
    };
    (Reader::new(input))
        .map(|item| {
            item.inspect(check)
                .map_err(|error| (error.position().map(|at| at.line()), error.message().into()))
        })
        .collect()
}

/// The same YAML with a space after each `...`, which LLVM never writes.
fn off_the_fast_path(input: &[u8]) -> Vec<u8> {
    let lines = input.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| if line == b"...\n" { b"... \n" } else { line }).collect::<Vec<_>>().concat()
}
