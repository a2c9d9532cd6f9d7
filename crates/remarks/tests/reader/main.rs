//! The reader, through its public interface.

mod bitstream;
mod differential;
mod recorded;
mod sections;
mod streaming;
mod yaml;

use std::path::{Path, PathBuf};

use irscore_remarks::{Error, Reader, Remark};

fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/remarks").join(name)
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(fixture_path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn try_read(input: impl AsRef<[u8]>) -> Result<Vec<Remark>, Error> {
    Reader::new(input.as_ref()).collect()
}

#[track_caller]
fn read(input: impl AsRef<[u8]>) -> Vec<Remark> {
    try_read(input).unwrap()
}

/// The value of each remark's last argument.
fn last_values(remarks: &[Remark]) -> Vec<&[u8]> {
    remarks.iter().map(|remark| remark.arguments().last().unwrap().value().as_bytes()).collect()
}
