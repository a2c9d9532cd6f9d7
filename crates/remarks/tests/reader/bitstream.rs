//! Bitstream files that are damaged, or are not standalone.

use irscore_remarks::{Error, ErrorKind, Format, Reader};

use crate::{fixture, read, try_read};

/// Writes blocks of unabbreviated records, which LLVM reads although it does not write them.
fn file(blocks: &[(u64, &[&[u64]])]) -> Vec<u8> {
    fn fixed(bits: &mut Vec<bool>, value: u64, width: u32) {
        bits.extend((0..width).map(|bit| value >> bit & 1 == 1));
    }
    fn align(bits: &mut Vec<bool>) {
        bits.resize(bits.len().next_multiple_of(32), false);
    }
    let mut bits = Vec::new();
    for &(id, records) in blocks {
        let mut body = Vec::new();
        for record in records {
            fixed(&mut body, 3, 2);
            for &value in [record[0], record.len() as u64 - 1].iter().chain(&record[1..]) {
                assert!(value < 32, "one chunk is enough here");
                fixed(&mut body, value, 6);
            }
        }
        fixed(&mut body, 0, 2);
        align(&mut body);
        for (value, width) in [(1, 2), (id, 8), (2, 4)] {
            fixed(&mut bits, value, width);
        }
        align(&mut bits);
        fixed(&mut bits, body.len() as u64 / 32, 32);
        bits.extend(body);
    }
    let pack = |byte: &[bool]| byte.iter().rev().fold(0, |all, &bit| all << 1 | u8::from(bit));
    b"RMRK".iter().copied().chain(bits.chunks(8).map(pack)).collect()
}

#[track_caller]
fn assert_error(error: Error, kind: ErrorKind, expected: &str) {
    assert!(error.to_string().contains(expected), "{error}");
    assert_eq!(error.kind(), kind, "{error}");
}

#[test]
fn other_containers_are_explained() {
    for (records, expected) in [
        (&[&[1, 0, 0][..]][..], "only points to the remarks in"),
        (&[&[1, 1, 0]], "read that file instead"),
        (&[&[1, 2, 1]], "unknown container version 2"),
        (&[&[1, 1, 1], &[2, 7]], "unknown remark version 7"),
    ] {
        let error = try_read(file(&[(8, records)])).unwrap_err();
        assert_error(error, ErrorKind::Unsupported, expected);
    }
}

#[test]
fn bad_remark_records_are_errors() {
    // The file is standalone and has a few dozen strings, so more remarks can follow it.
    let with = |records| {
        let added = file(&[(9, records)]);
        try_read([&fixture("read/aarch64.21.bitstream"), &added[4..]].concat())
    };
    assert_eq!(with(&[&[5, 6, 0, 0, 0], &[7, 30]]).unwrap().pop().unwrap().hotness(), Some(30));
    for (records, expected) in [
        (&[&[7, 1][..]][..], "a remark has no header"),
        (&[&[5, 7, 0, 0, 0]], "unknown remark type"),
        (&[&[5, 1, 0, 0]], "unexpected record in a remark"),
    ] {
        assert_error(with(records).unwrap_err(), ErrorKind::Malformed, expected);
    }
}

#[test]
fn a_file_cut_short_lacks_its_table() {
    let whole = fixture("mix/x86_64.bitstream");
    for len in 4..whole.len() {
        assert_eq!(try_read(&whole[..len]).unwrap_err().kind(), ErrorKind::Malformed);
    }
    let error = try_read(&whole[..whole.len() - 1]).unwrap_err();
    assert_error(error, ErrorKind::Malformed, "the string table is missing: it is written last");
}

#[test]
fn a_flipped_bit_never_loses_a_remark_silently() {
    let whole = fixture("read/not-yaml.22.bitstream");
    let count = read(&whole).len();
    for bit in 32..whole.len() * 8 {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        if let Ok(remarks) = try_read(damaged) {
            assert_eq!(remarks.len(), count, "bit {bit}");
        }
    }
}

#[test]
fn a_forced_format_refuses_the_other() {
    let first = |name, format| Reader::with_format(&fixture(name)[..], format).next().unwrap();
    let error = first("mix/x86_64.yaml", Format::Bitstream).unwrap_err();
    assert_error(error, ErrorKind::Malformed, "expected the magic number 'RMRK', found '--- '");
    let error = first("mix/x86_64.bitstream", Format::Yaml).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
}
