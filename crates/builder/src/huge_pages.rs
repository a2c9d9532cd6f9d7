//! Room for the metadata of a large text, on huge pages.
//!
//! Unless it is asked, Linux supplies fresh memory a small page at a time. For the nodes of debug
//! info that takes a twelfth of the time of a score.

use crate::Builder;

/// A pool wastes part of its last huge page, which is too much for less text than this.
const LARGE_TEXT: usize = 16 << 20;

impl Builder<'_> {
    /// Gets ready to read about this many bytes of text.
    pub fn expect_text(&mut self, bytes: usize) {
        if bytes >= LARGE_TEXT {
            // With debug info, each pool takes about a seventh of the text. Spare room is not touched.
            let pool = &mut self.arena.metadata.open;
            reserve(&mut pool.nodes, bytes / 4);
            reserve(&mut pool.entries, bytes / 4);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn reserve<T>(_: &mut Vec<T>, _: usize) {}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn reserve<T>(pool: &mut Vec<T>, bytes: usize) {
    if pool.try_reserve(bytes / size_of::<T>()).is_err() {
        return;
    }
    let (start, len) = (pool.as_mut_ptr().cast::<libc::c_void>(), pool.capacity() * size_of::<T>());
    // SAFETY: `sysconf` has no conditions. This advice changes no byte and no permission, and the
    // call merely fails on a range that does not suit it.
    unsafe {
        let into_page = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(start.wrapping_byte_sub(into_page), into_page + len, libc::MADV_HUGEPAGE);
    }
}
