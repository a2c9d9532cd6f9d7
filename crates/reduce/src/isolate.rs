//! Looks for the one function that the test needs.

use crate::passes::{Item, Pass, Survey, weight_of};
use crate::references::{globals, is_declaration};
use crate::search::{Forecast, count_up_to};
use crate::step::Step;
use crate::trial::Base;
use crate::{Reducer, Test};

impl Reducer<'_> {
    /// Keeps half of the functions in question, and if that fails takes the other half on trust.
    ///
    /// So each candidate is half the size of the last, and most tests do need one function alone.
    pub(crate) fn isolate<T: Test>(
        &mut self,
        pass: Pass,
        base: &mut Base,
        test: &mut T,
    ) -> Result<(), T::Error> {
        let Self { editor, memory, suspects, .. } = self;
        let items = pass.list(&Survey { editor, references: &base.references, memory, suspects });
        let mut open = &items[..];
        while !open.is_empty() {
            let rest = count_up_to(open, weight_of(open) / 2.0).min(open.len() - 1);
            let (rest, kept) = open.split_at(rest);
            let steps = self.keeping(kept, pass, base);
            let holds = match self.forecast(pass, base, &steps) {
                Forecast::Pointless => true,
                Forecast::Doomed(_) => false,
                Forecast::Open(candidate) => match self.judge(pass, vec![candidate], test)?.pop() {
                    Some(Some(text)) => {
                        self.accept(pass, base, &steps, text, test).map(|()| true)?
                    }
                    _ => false,
                },
            };
            open = match kept {
                [only] if holds => {
                    self.suspects = only.steps.iter().filter_map(|it| it.global()).collect();
                    break;
                }
                _ if holds => kept,
                _ => rest,
            };
        }
        Ok(())
    }

    /// The steps that take every definition but those of `kept` and what they need.
    fn keeping(&self, kept: &[Item], pass: Pass, base: &Base) -> Vec<Step> {
        let (editor, references) = (&self.editor, &base.references);
        let is_data = |id| {
            editor.get(id).is_some_and(|it: irscore_ir::Global<'_>| it.as_function().is_none())
        };
        let roots = kept.iter().filter_map(|it| it.steps[0].global()).collect();
        let needed = references.reached_from(roots, |it| pass == Pass::CallTree || is_data(it));
        let others = globals(editor.module())
            .filter(|&it| !is_declaration(it) || references.users_of(editor.id(it)).is_empty());
        others
            .map(|it| editor.id(it))
            .filter(|it| !needed.contains(it))
            .map(Step::Declare)
            .collect()
    }
}
