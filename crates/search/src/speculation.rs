//! Keeps the workers busy with the candidates that the serial search is likeliest to want.
//!
//! The candidates form a tree, with a branch for each verdict. The one that follows a pass has the
//! edits of both, so winners that ran side by side are already merged when their verdicts come in.

use std::mem;
use std::ops::ControlFlow;

use foldhash::HashMap;

use crate::search::Trial;
use crate::{Problem, Search, Workers};

/// While one run is slow, the others get no further ahead than this many candidates a worker.
const CANDIDATES_A_WORKER: usize = 3;

/// The verdict on each candidate that has been started, once that is in.
type Verdicts = HashMap<u64, Option<bool>>;

enum Branch<P: Problem> {
    Unexplored,
    /// The search ends here, or will never come this way.
    End,
    Node(Box<Node<P>>),
}

struct Node<P: Problem> {
    /// The search as it waits for the verdict.
    search: Search<P::Part, P::Size>,
    trial: Trial<P>,
    /// What follows if the candidate fails, and if it passes.
    next: [Branch<P>; 2],
}

impl<Part: Copy, Size: Ord + Copy> Search<Part, Size> {
    /// Shrinks `problem` until nothing is left to try, or until it asks for a break.
    ///
    /// # Errors
    ///
    /// The first error of the problem or of a worker.
    pub fn run<P>(
        &mut self,
        problem: &mut P,
        workers: &mut impl Workers<Error = P::Error>,
    ) -> Result<ControlFlow<()>, P::Error>
    where
        P: Problem<Part = Part, Size = Size>,
    {
        self.restart_turn();
        let (mut root, mut verdicts) =
            (Branch::explore(self.clone(), problem)?, Verdicts::default());
        while let Branch::Node(mut node) = root {
            let Some(&Some(has_passed)) = verdicts.get(&node.trial.run.id) else {
                node.work(problem, workers, &mut verdicts)?;
                root = Branch::Node(node);
                continue;
            };
            let Node { mut search, mut trial, mut next } = *node;
            search.hear(&trial, has_passed);
            if has_passed {
                problem.redo(mem::take(&mut trial.patch));
                if problem.keep(trial.run.pass, &trial.run.text)?.is_break() {
                    *self = search;
                    workers.cancel(|_| true);
                    return Ok(ControlFlow::Break(()));
                }
            }
            drop(trial);
            root = match mem::replace(&mut next[usize::from(has_passed)], Branch::End) {
                Branch::Unexplored => Branch::explore(search, problem)?,
                explored => explored,
            };
        }
        workers.cancel(|_| true);
        Ok(ControlFlow::Continue(()))
    }
}

impl<P: Problem> Branch<P> {
    fn explore(mut search: Search<P::Part, P::Size>, problem: &mut P) -> Result<Self, P::Error> {
        let Some(trial) = search.next(problem)? else { return Ok(Self::End) };
        Ok(Self::Node(Box::new(Node { search, trial, next: [Self::Unexplored, Self::Unexplored] })))
    }
}

impl<P: Problem> Node<P> {
    /// Hears one verdict, or else does one thing towards a run. It waits if there is nothing to do.
    fn work(
        &mut self,
        problem: &mut P,
        workers: &mut impl Workers<Error = P::Error>,
        verdicts: &mut Verdicts,
    ) -> Result<(), P::Error> {
        let mut wanted = Vec::new();
        self.prune(verdicts, &mut wanted);
        workers.cancel(|id| !wanted.contains(&id) && verdicts.remove(&id).is_some());

        let may_explore = wanted.len() < CANDIDATES_A_WORKER * workers.jobs();
        let path = self.likeliest(verdicts, may_explore).filter(|_| workers.has_room());
        match (workers.hear(path.is_none())?, path) {
            (Some((id, has_passed)), _) => _ = verdicts.insert(id, Some(has_passed)),
            (None, Some((_, path))) => self.advance(&path, problem, workers, verdicts)?,
            (None, None) => {}
        }
        Ok(())
    }

    /// Cuts the branches that a verdict has ruled out, and lists the candidates that are left.
    fn prune(&mut self, verdicts: &Verdicts, wanted: &mut Vec<u64>) {
        wanted.push(self.trial.run.id);
        if let Some(&Some(has_passed)) = verdicts.get(&self.trial.run.id) {
            self.next[usize::from(!has_passed)] = Branch::End;
        }
        for branch in &mut self.next {
            if let Branch::Node(node) = branch {
                node.prune(verdicts, wanted);
            }
        }
    }

    /// The likeliest candidate that has not been started: its chance of being wanted, and the
    /// verdicts that lead to it, the first one last.
    fn likeliest(&self, verdicts: &Verdicts, may_explore: bool) -> Option<(f64, Vec<bool>)> {
        let Some(verdict) = verdicts.get(&self.trial.run.id) else {
            return Some((1.0, Vec::new()));
        };
        let to_pass = verdict.map_or(self.trial.chance_to_pass, f64::from);
        let of_branch = |(has_passed, chance): (bool, f64)| {
            let (further, mut path) = match &self.next[usize::from(has_passed)] {
                Branch::Unexplored if may_explore => (1.0, Vec::new()),
                Branch::Node(node) => node.likeliest(verdicts, may_explore)?,
                _ => return None,
            };
            path.push(has_passed);
            Some((chance * further, path))
        };
        let branches = [(false, 1.0 - to_pass), (true, to_pass)].into_iter();
        branches.filter_map(of_branch).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Makes the candidate at the end of `path`, or starts it if it is made.
    fn advance(
        &mut self,
        path: &[bool],
        problem: &mut P,
        workers: &mut impl Workers<Error = P::Error>,
        verdicts: &mut Verdicts,
    ) -> Result<(), P::Error> {
        let Some((&has_passed, rest)) = path.split_last() else {
            verdicts.insert(self.trial.run.id, None);
            problem.count_run(self.trial.run.pass);
            return workers.start(self.trial.run.clone());
        };
        if has_passed {
            problem.redo(mem::take(&mut self.trial.patch));
        }
        let outcome = match &mut self.next[usize::from(has_passed)] {
            Branch::Node(node) => node.advance(rest, problem, workers, verdicts),
            unexplored => {
                let mut search = self.search.clone();
                search.hear(&self.trial, has_passed);
                Branch::explore(search, problem).map(|branch| *unexplored = branch)
            }
        };
        if has_passed {
            self.trial.patch = problem.undo();
        }
        outcome
    }
}
