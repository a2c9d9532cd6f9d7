//! Convergence control: where tokens are made, and the regions from each to its uses.

use foldhash::HashMap;
use irscore_analysis::Loops;
use irscore_ir::Opcode;
use irscore_ir::Version::*;
use irscore_ir::raw::TypeId;
use irscore_ir::tables::attribute::AttributeKind::Convergent;

use super::{Call, Code};
use crate::checker::follow;
use crate::fault::{Check, Fault};

const BUNDLE: &str = "convergencectrl";

/// The tokens whose regions are open, as stacks that share their lower parts.
#[derive(Default)]
struct Regions {
    /// By the position of a token, the one below it and the height of its stack.
    below: HashMap<usize, (Option<usize>, u32)>,
}

impl Regions {
    fn height(&self, top: Option<usize>) -> u32 {
        top.map_or(0, |it| self.below[&it].1)
    }

    fn pop(&self, top: Option<usize>) -> Option<usize> {
        self.below[&top?].0
    }

    /// The highest token that both stacks have.
    fn meet(&self, a: Option<usize>, b: Option<usize>) -> Check<Option<usize>> {
        let end = follow((a, b), |(a, b)| {
            let lower =
                if self.height(a) > self.height(b) { (self.pop(a), b) } else { (a, self.pop(b)) };
            Ok((a != b).then_some(lower))
        })?;
        Ok(end.and_then(|it| it.0))
    }
}

impl<'m> Code<'_, 'm> {
    pub fn note_convergence_control(&self) {
        self.has_convergence_control.set(true);
    }

    pub(super) fn check_convergence(&self) {
        if self.version < V17 {
            return;
        }
        for block in 0..self.body.blocks.len() {
            let mut is_first = true;
            for call in self.body.instruction_range(block).filter_map(|it| self.call_at(it)) {
                self.report_at(call.at.index, self.check_controlled_call(&call, block, is_first));
                is_first &= !self.call_has(&call, Convergent);
            }
        }
        if let Err((index, fault)) = self.check_regions() {
            self.report_at(index, Err(fault));
        }
    }

    /// Which token a call makes: `entry`, `anchor` or `loop`.
    fn made_token(&self, call: &Call<'m>) -> Option<&'static str> {
        self.intrinsic_of(call).strip_prefix("experimental.convergence.")
    }

    /// The position of the call that makes the token that `call` uses.
    fn used_token(&self, call: &Call<'m>) -> Check<Option<usize>> {
        let mut bundles = self.bundles(call).filter(|it| it.0 == BUNDLE.as_bytes());
        let Some((_, inputs)) = bundles.next() else { return Ok(None) };
        require!(
            self.version < V18 || bundles.next().is_none(),
            "a call can have only one '{BUNDLE}' bundle"
        );
        let maker = match *inputs {
            [token] if self.type_of(token) == TypeId::TOKEN => self.definition(token),
            _ => None,
        };
        let maker =
            maker.and_then(|it| self.call_at(it.index)).filter(|it| self.made_token(it).is_some());
        require!(
            maker.is_some(),
            "a '{BUNDLE}' bundle must hold one token from a convergence intrinsic"
        );
        Ok(maker.map(|it| it.at.index))
    }

    fn check_controlled_call(&self, call: &Call<'m>, block: usize, is_first: bool) -> Check {
        let (has_token, is_convergent) =
            (self.used_token(call)?.is_some(), self.call_has(call, Convergent));
        let Some(kind) = self.made_token(call) else {
            require!(
                has_token || !is_convergent,
                "in a function with convergence tokens, each convergent call needs one"
            );
            require!(
                !has_token || is_convergent || self.version >= V21,
                "only a convergent call can use a convergence token"
            );
            return Ok(());
        };
        let start = self.body.instruction_range(block).start;
        let is_first = match self.version {
            V17 => {
                call.at.index == start
                    || self.body.instructions[call.at.index - 1].opcode == Opcode::Phi
            }
            _ => is_first,
        };
        require!(
            has_token == (kind == "loop"),
            "of the convergence intrinsics, just 'loop' takes a token"
        );
        require!(
            is_first || kind == "anchor",
            "a convergence '{kind}' must come first in its block"
        );
        require!(
            kind != "entry"
                || block == 0 && self.has_attribute(self.function.global.attributes, Convergent),
            "a convergence 'entry' must be in the entry block of a convergent function"
        );
        Ok(())
    }

    /// Regions must nest, as brackets do. Gives the first call at which they do not.
    fn check_regions(&self) -> Result<(), (usize, Fault)> {
        let (loops, mut regions) = (Loops::new(self.cfg()), Regions::default());
        let (mut entering, mut hearts) = (HashMap::default(), HashMap::default());
        for block in self.cfg().reverse_postorder().map(|it| it.index()) {
            let mut top = entering.get(&block).copied().flatten();
            for call in self.body.instruction_range(block).filter_map(|it| self.call_at(it)) {
                let index = call.at.index;
                if let Ok(Some(token)) = self.used_token(&call) {
                    let mut check = || {
                        let is_open = regions.below.contains_key(&token)
                            && regions.meet(top, Some(token))? == Some(token);
                        require!(
                            is_open,
                            "the regions of two convergence tokens overlap without nesting"
                        );
                        self.check_heart(&call, token, &loops, &mut hearts)
                    };
                    check().map_err(|it| (index, it))?;
                    top = Some(token);
                }
                if self.made_token(&call).is_some() {
                    regions.below.insert(index, (top, regions.height(top) + 1));
                    top = Some(index);
                }
            }
            let terminator = self.terminator(block);
            for next in self.successors(terminator) {
                let other = entering.get(&next).copied().unwrap_or(top);
                entering
                    .insert(next, regions.meet(top, other).map_err(|it| (terminator.index, it))?);
            }
        }
        Ok(())
    }

    /// A token from outside a loop enters it once, through a `loop` intrinsic in its header.
    fn check_heart(
        &self,
        call: &Call<'m>,
        token: usize,
        loops: &Loops<'m>,
        hearts: &mut HashMap<usize, usize>,
    ) -> Check {
        let (block, home) =
            (self.block(self.block_of(call.at.index)), self.block(self.block_of(token)));
        let Some(inner) = loops.innermost(block).filter(|it| !it.contains(home)) else {
            return Ok(());
        };
        require!(
            self.made_token(call) == Some("loop")
                && inner.header() == block
                && inner.parent().is_none_or(|it| it.contains(home)),
            "a convergence token can enter a loop only by a 'loop' intrinsic in its header"
        );
        require!(
            hearts.insert(block.index(), token).is_none(),
            "two convergence tokens enter one loop"
        );
        Ok(())
    }
}
