//! Keeps the best result so far in its file, and a record of how it was reached.

use std::path::Path;

use irscore::{Key, Options};
use irscore_harness::{Error, Runner};

use super::files::Files;
use super::halt::Halt;
use super::judge::Judge;
use super::signals::SAVING;
use super::tell;
use crate::escape;
use crate::log::Appender;
use crate::output::file;
use crate::rows::Totals;

pub struct Keeper {
    pub files: Files,
    /// How to read a result.
    options: Options,
    log: Option<Appender>,
    /// The text of the best so far.
    pub text: Vec<u8>,
    /// The same as bitcode, if that is what is written.
    bitcode: Option<Vec<u8>>,
    /// Each best result, after so many runs.
    pub history: Vec<(u64, Key)>,
}

impl Keeper {
    /// Keeps the judge's input as the first result, after saving what that would replace.
    pub fn new(files: Files, options: Options, judge: &Judge) -> Result<Self, Halt> {
        let open = |path| Appender::open(path).map_err(Error::about(path));
        let log = files.log.as_deref().map(open).transpose()?;
        let (text, bitcode, history) = Default::default();
        let mut keeper = Self { files, options, log, text, bitcode, history };
        let _saving = SAVING.lock();
        keeper.take(&judge.input)?;
        if let Some(path) = keeper.files.result.file() {
            let new = (!keeper.files.in_place).then(|| keeper.contents());
            if let Some(copy) = file::back_up(path, new).map_err(Error::about(path))? {
                judge.bar.suspend(|| announce(path, &copy, keeper.files.in_place));
            }
        }
        keeper.save(judge).map(|()| keeper)
    }

    /// What the result's file holds.
    pub fn contents(&self) -> &[u8] {
        self.bitcode.as_ref().unwrap_or(&self.text)
    }

    pub fn keep(&mut self, best: &[u8], judge: &Judge) -> Result<(), Halt> {
        let _saving = SAVING.lock();
        self.take(best)?;
        self.save(judge)
    }

    fn take(&mut self, best: &[u8]) -> Result<(), Halt> {
        // Neither a signal nor the deadline may cost a result that has been found.
        let assemble = |it: &super::Assembler| it.assemble(&Runner::default(), best);
        self.bitcode = self.files.assembler.as_ref().map(assemble).transpose()?;
        best.clone_into(&mut self.text);
        Ok(())
    }

    fn save(&mut self, judge: &Judge) -> Result<(), Halt> {
        let path = self.files.result.file();
        if let Some(path) = path {
            file::replace(path, self.contents()).map_err(Error::about(path))?;
        }
        let Ok(report) = irscore::score(&self.text, &self.options) else { return Ok(()) };
        judge.bar.set_prefix(format!("score {}", report.score()));
        self.history.push((judge.runs(), report.key()));
        let (Some(log), Some(name)) = (&mut self.log, &self.files.log) else { return Ok(()) };
        let totals = Totals::of_report(self.files.result.path(), &report, &self.text);
        Ok(log.append(&totals, path).map_err(Error::about(name))?)
    }
}

fn announce(path: &Path, copy: &Path, in_place: bool) {
    let [path, copy] = [path, copy].map(escape::path);
    if in_place {
        tell(format_args!("The original {path} is kept as {copy}."));
    } else {
        tell(format_args!(
            "The earlier {path} is kept as {copy}; reduce that file to go on from it."
        ));
    }
}
