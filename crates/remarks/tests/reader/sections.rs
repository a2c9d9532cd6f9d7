//! The `__remarks` sections of Mach-O objects, which name the file that has the remarks.

use std::path::Path;

use irscore_remarks::{Error, ErrorKind, Reader, Remark};

use crate::{fixture, fixture_path, try_read};

fn follow(section: &[u8]) -> Result<Vec<Remark>, Error> {
    Reader::new(section).follow_sections().collect()
}

fn yaml_section(table: &[u8], path: &Path) -> Vec<u8> {
    let (len, path) = ((table.len() as u64).to_le_bytes(), path.as_os_str().as_encoded_bytes());
    [b"REMARKS\0", &[0; 8][..], &len, table, path, b"\0"].concat()
}

/// No other test of this program depends on the working directory.
#[test]
fn each_form_of_section_leads_to_the_remarks() {
    std::env::set_current_dir(fixture_path("sections")).unwrap();
    for name in ["indices.16.yaml", "plain.21.bitstream", "plain.22.bitstream", "plain.22.yaml"] {
        let section = fixture(&format!("sections/{name}.section"));
        let remarks = follow(&section).unwrap();
        let functions: Vec<_> = remarks.iter().map(Remark::function).collect();
        assert_eq!(functions, ["sum_squares", "sum_calls", "halve"], "{name}");
        assert!(remarks[1].message().starts_with(b"32 stack bytes in function"), "{name}");

        let refusal = try_read(&section).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Unsupported);
        assert!(refusal.message().contains(name), "{refusal}");
    }
}

#[test]
fn only_a_file_of_remarks_is_followed() {
    for (name, kind, cause) in [
        ("missing", ErrorKind::Io, "os error 2"),
        ("sections", ErrorKind::Io, "not a regular file"),
        ("sources/sum.c", ErrorKind::Malformed, "holds something else"),
    ] {
        let error = follow(&yaml_section(b"", &fixture_path(name))).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(follow(b"REMARKS\0\0").unwrap_err().message(), "the remarks section is cut short");
}

#[test]
fn indices_are_checked_and_cannot_stand_for_endless_text() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("indices.yaml");
    std::fs::write(&path, "--- !Missed\nPass: 0\nName: 0\nFunction: 0\n".repeat(400)).unwrap();
    let last = |table: &[u8]| {
        let section = yaml_section(table, &path);
        Reader::new(&section[..]).follow_sections().find_map(Result::err).unwrap().to_string()
    };
    assert_eq!(last(b"no end"), "2:7: a string is not in the table");
    assert!(last(&[&[b'a'; 1 << 20][..], b"\0"].concat()).contains("repeat long strings"));
}
