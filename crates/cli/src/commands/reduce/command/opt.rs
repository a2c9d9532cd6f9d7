//! From all of `opt -O2` to the passes that fail.

use irscore_harness::{Command, Pipeline};

use crate::commands::reduce::halt::Halt;
use crate::commands::reduce::session::Session;

impl Session<'_> {
    pub(super) fn reduce_pipeline(&mut self) -> Result<(), Halt> {
        if self.judge.command.pipeline().is_none() {
            let run = self.consult(&self.judge.command.printing_pipeline())?;
            let Some(pipeline) = Pipeline::printed_by(&run) else { return Ok(()) };
            if !self.adopt_pipeline(&pipeline)? {
                return Ok(());
            }
        }
        self.cut_off_the_end()?;
        self.run_the_start()?;
        self.drop_in_chunks(
            |command| pipeline_of(command).passes(),
            |command, range| {
                let rest = pipeline_of(command).without(range);
                (rest.passes() > 0).then(|| command.with_pipeline(&rest))
            },
        )?;
        self.run_the_start()?;
        let mut tried = 0;
        while let Some(simpler) = pipeline_of(&self.judge.command).simplifications().get(tried) {
            tried += usize::from(!self.adopt_pipeline(simpler)?);
        }
        Ok(())
    }

    fn adopt_pipeline(&mut self, pipeline: &Pipeline) -> Result<bool, Halt> {
        self.adopt(self.judge.command.with_pipeline(pipeline))
    }

    /// Finds by halving the pass that fails, and drops those after it.
    fn cut_off_the_end(&mut self) -> Result<(), Halt> {
        let whole = pipeline_of(&self.judge.command);
        let (mut too_few, mut enough) = (0, whole.passes());
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            let holds = self.adopt_pipeline(&whole.without(middle..whole.passes()))?;
            *(if holds { &mut enough } else { &mut too_few }) = middle;
        }
        Ok(())
    }

    /// Has `opt` run the first passes once and for all, and leaves it the last one, two, four...
    /// A failure may need what an earlier pass left in memory, such as a stale analysis.
    fn run_the_start(&mut self) -> Result<(), Halt> {
        let (command, whole) = (self.judge.command.clone(), pipeline_of(&self.judge.command));
        let count = whole.passes();
        for left in (0..).map(|it| 1 << it).take_while(|&it| it < count) {
            let [start, end] = [count - left..count, 0..count - left]
                .map(|it| command.with_pipeline(&whole.without(it)));
            if self.adopt_with_output(end, &start.printing_module())? {
                break;
            }
        }
        Ok(())
    }
}

fn pipeline_of(command: &Command) -> Pipeline {
    command.pipeline().unwrap_or_default()
}
