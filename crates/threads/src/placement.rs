//! Moves a new thread off the core of the thread that started it.
//!
//! In a virtual machine Linux often queues a new thread behind its parent, and takes some 10 ms to
//! notice the idle core beside them. That is half the time that reading 10 MB takes.

/// A core that a thread was running on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Core(usize);

#[cfg(target_os = "linux")]
impl Core {
    pub(crate) fn current() -> Self {
        Self(rustix::thread::sched_getcpu())
    }

    /// Moves the calling thread if it is on this core and may use another. It stays unpinned.
    pub(crate) fn leave(self) {
        use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
        if self != Self::current() || self.0 >= CpuSet::MAX_CPU {
            return;
        }
        let Ok(allowed) = sched_getaffinity(None) else { return };
        let mut others = allowed;
        others.unset(self.0);
        if sched_setaffinity(None, &others).is_ok() {
            _ = sched_setaffinity(None, &allowed);
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Core {
    pub(crate) fn current() -> Self {
        Self(0)
    }

    pub(crate) fn leave(self) {}
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::thread::sched_getaffinity;

    use super::*;

    #[test]
    fn a_thread_that_has_moved_may_still_use_every_core() {
        let allowed = sched_getaffinity(None).unwrap();
        Core::current().leave();
        assert_eq!(sched_getaffinity(None).unwrap(), allowed);
    }
}
