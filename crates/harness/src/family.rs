//! A test's process and all that it starts, which end together.
//!
//! Most of them stay in the test's process group. Those that leave it, as `timeout` does, come to
//! this process on Linux once their parents are gone, and are known by a mark in their environment.

use std::io;
use std::path::Path;

use subprocess::{Exec, Job};

/// The variable that has the run's folder.
const MARK: &str = "IRSCORE_RUN";

/// Dropping it ends all of its processes.
pub struct Family {
    pub job: Job,
    #[cfg(unix)]
    mark: std::ffi::OsString,
}

#[cfg(not(unix))]
impl Family {
    pub fn start(exec: Exec, folder: &Path) -> io::Result<Self> {
        Ok(Self { job: exec.env(MARK, folder).start()? })
    }
}

#[cfg(not(unix))]
impl Drop for Family {
    fn drop(&mut self) {
        _ = self.job.kill();
    }
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsString;
    use std::fs;
    use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

    use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
    use subprocess::ExecExt;

    use super::{Exec, Family, MARK, Path, io};

    /// The tests that are running. Their statuses belong to the threads that started them.
    fn leaders() -> MutexGuard<'static, Vec<Pid>> {
        static LEADERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
        LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the system refuses one of these, tests still run.
    fn prepare() {
        let core = Rlimit { current: Some(0), ..process::getrlimit(Resource::Core) };
        _ = process::setrlimit(Resource::Core, core);
        // If our parent left this signal ignored, the system would throw every status away.
        _ = signal_hook::flag::register(signal_hook::consts::SIGCHLD, Arc::default());
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
    }

    /// The children of the main thread, to which Linux gives the orphans.
    fn children() -> Vec<Pid> {
        let list = fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id()));
        let list = list.unwrap_or_default();
        list.split_whitespace().filter_map(|it| Pid::from_raw(it.parse().ok()?)).collect()
    }

    impl Family {
        pub fn start(exec: Exec, folder: &Path) -> io::Result<Self> {
            static PREPARED: Once = Once::new();
            PREPARED.call_once(prepare);
            let mark = OsString::from_iter([MARK.as_ref(), "=".as_ref(), folder.as_os_str()]);
            let mut leaders = leaders();
            let family = Self { job: exec.env(MARK, folder).setpgid().start()?, mark };
            leaders.push(family.leader());
            Ok(family)
        }

        fn leader(&self) -> Pid {
            Pid::from_raw(self.job.pid() as i32).expect("a process has a positive id")
        }

        fn has_marked(&self, orphan: Pid) -> bool {
            let path = format!("/proc/{}/environ", orphan.as_raw_nonzero());
            let variables = fs::read(path).unwrap_or_default();
            variables.split(|&it| it == 0).any(|it| it == self.mark.as_encoded_bytes())
        }
    }

    impl Drop for Family {
        /// Any of the processes may have ended by itself meanwhile, so errors mean nothing.
        fn drop(&mut self) {
            let mut groups = vec![self.leader()];
            _ = process::kill_process_group(self.leader(), Signal::KILL);
            _ = self.job.kill();
            _ = self.job.wait();
            let mut leaders = leaders();
            leaders.retain(|&it| it != self.leader());
            // The end of one orphan makes orphans of its children.
            let mut has_ended_one = true;
            while std::mem::take(&mut has_ended_one) {
                for orphan in children().into_iter().filter(|it| !leaders.contains(it)) {
                    let group = process::getpgid(Some(orphan)).ok();
                    let is_ours =
                        group.is_some_and(|it| groups.contains(&it)) || self.has_marked(orphan);
                    if is_ours && process::kill_process(orphan, Signal::KILL).is_ok() {
                        _ = process::waitpid(Some(orphan), WaitOptions::empty());
                        groups.push(orphan);
                        has_ended_one = true;
                    } else if group != Some(process::getpgrp()) {
                        // It is another run's, or has lost its mark by ending.
                        _ = process::waitpid(Some(orphan), WaitOptions::NOHANG);
                    }
                }
            }
        }
    }
}
