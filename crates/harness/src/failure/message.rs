//! Takes out of a message what comes from the module, and what changes from run to run.

/// What is left of `message`. Only its equality with another's means anything.
pub fn gist(message: &str) -> String {
    let rules = [
        // Places in the module's source, which go with its debug info.
        (regex!(r"\S+:\d+:\d+:?| at line \d+"), ""),
        // Of an instruction or a constant that is shown whole, only the operation stays.
        (regex!(r"\b(?:t\d+|0x[0-9a-f]+): \S+ = ([\w:]+).*"), "$1"),
        (regex!(r"(instruction:|select:|mapping:) .*?\b(G_\w+).*"), "$1 $2"),
        (regex!(r"(translate instruction: \w+|static initializer: \w+).*"), "$1"),
        // A function's name, with or without its type.
        (regex!(r"in function [^:]*\): "), ""),
        (regex!(r#"(?i)(function|symbol|variable|global):? ['"`][^'"`]*['"`]"#), "$1"),
        (regex!(r"(in function:?) \S+"), "$1"),
        // The name of an intrinsic is LLVM's own.
        (regex!(r#"[%@](llvm\.[\w.]*)|[%@](?:"[^"]*"|[\w.$-]+)|\b_[ZR][\w.$]+"#), "$1"),
        // Addresses, numbers and the widths of types, but not the digits in a word such as X86.
        (regex!(r"\b0x[0-9a-fA-F]+|-?\b\d+\b|\b(?:(?:nx)?v\d+)?[ifp]\d+\b"), ""),
    ];
    let gist = rules.iter().fold(message.to_owned(), |text, (detail, kept)| {
        detail.replace_all(&text, *kept).into_owned()
    });
    gist.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::gist;

    #[test]
    fn a_message_stays_the_same_as_its_module_shrinks() {
        for (before, after) in [
            ("a.c:3:9: in function mean i32 (ptr, i32): no sdiv", "no sdiv"),
            ("Cannot select: t9: i8 = sdiv t2, Constant:i8<3>", "Cannot select: 0x5a: i1 = sdiv"),
            ("bad use of %x.addr in function 'main'", "bad use of %3 in function 'f0'"),
            ("too few registers at line 1656", "too few registers"),
            ("symbol 'table' is already defined", "symbol 'g0' is already defined"),
            ("cannot widen llvm.ctpop.v4i32 to i64", "cannot widen llvm.ctpop.i8 to i16"),
            (
                "unable to legalize instruction: %5:_(s128) = nsw G_MUL %1:_, %2:_ (in function: a)",
                "unable to legalize instruction: %0:_(s96) = G_MUL %1:_, %1:_ (in function: f0)",
            ),
        ] {
            assert_eq!(gist(before), gist(after));
        }
    }

    #[test]
    fn other_messages_differ() {
        for (one, other) in [
            ("Cannot select: t9: i8 = sdiv t2, t3", "Cannot select: t9: i8 = srem t2, t3"),
            (
                "Cannot select: intrinsic %llvm.x86.sse41.a",
                "Cannot select: intrinsic %llvm.x86.sse42.a",
            ),
            ("cannot select: G_STORE %1", "cannot select: %2:gpr(s8) = G_LOAD %1"),
            ("no register for constraint 'r'", "no register for constraint 'x'"),
        ] {
            assert_ne!(gist(one), gist(other));
        }
    }
}
