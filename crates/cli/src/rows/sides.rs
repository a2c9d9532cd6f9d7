//! The two sides of a comparison, paired module by module.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;
use std::iter;
use std::path::{Path, PathBuf};

use super::{Scores, baseline};
use crate::diagnostic::{Failure, Kind};
use crate::input::{self, Globs, Input, members};
use crate::status::Stop;
use crate::work::{Loaded, Outcome, Reading};

/// What is compared, and how it is read.
pub struct Sides<'a, W> {
    pub reading: &'a Reading,
    pub globs: &'a Globs,
    /// Whether a pipe of no bytes is a failure, instead of an empty module.
    pub refuses_empty_pipe: bool,
    /// Scores a module.
    pub work: W,
}

/// One side: a module, an archive, a directory, or a baseline that was saved of any of them.
pub struct Side<'i> {
    input: &'i Input,
    content: Content,
    is_baseline: bool,
}

enum Content {
    Module(Box<Outcome<Scores>>),
    /// Its files are read as they are wanted.
    Directory(Vec<Input>),
    /// The rows of a baseline, or the modules of an archive.
    Several(Vec<Outcome<Scores>>),
}

/// Two namesakes, or a module that the other side lacks.
pub struct Pair {
    /// The path below the directories. Two lone modules have none.
    pub name: Option<PathBuf>,
    pub before: Option<Outcome<Scores>>,
    pub after: Option<Outcome<Scores>>,
}

type Modules<'a> = Box<dyn Iterator<Item = Outcome<Scores>> + 'a>;

impl<W: Fn(&Loaded<'_>) -> Scores + Sync> Sides<'_, W> {
    /// Lists a directory, or reads a file.
    pub fn open<'i>(&self, input: &'i Input) -> Side<'i> {
        if input.is_directory() {
            let files = self.globs.files_under(input.path(), input::MODULES);
            return Side { input, content: Content::Directory(files), is_baseline: false };
        }
        let mut is_baseline = false;
        let content = input.with_bytes(|source| {
            if self.refuses_empty_pipe {
                input.check_pipe(source)?;
            }
            if let Some(rows) = baseline::read(source, self.reading.llvm) {
                is_baseline = true;
                return rows.map(Content::Several);
            }
            let outcomes = self.reading.all(input.path(), source, |it| Ok((self.work)(&it)));
            Ok(<[_; 1]>::try_from(outcomes)
                .map_or_else(Content::Several, |[it]| Content::Module(it.into())))
        });
        let failed = |failure| Content::Module(Outcome::new(input.path(), Err(failure)).into());
        Side { input, content: content.unwrap_or_else(failed), is_baseline }
    }

    /// Every module of a side, in natural order.
    pub fn modules(&self, side: Side<'_>) -> Modules<'_> {
        let sorted = |mut modules: Vec<Outcome<Scores>>| {
            modules.sort_by(|a, b| input::natural_order(&a.path, &b.path));
            modules.into_iter()
        };
        match side.content {
            Content::Module(outcome) => Box::new(iter::once(*outcome)),
            Content::Directory(files) => {
                Box::new(self.reading.each_file(files, |it| Ok((self.work)(&it))).flat_map(sorted))
            }
            Content::Several(modules) => Box::new(sorted(modules)),
        }
    }

    /// Pairs the modules of two sides by their paths below the directories.
    pub fn pairs(
        &self,
        mut before: Side<'_>,
        mut after: Side<'_>,
    ) -> Result<Box<dyn Iterator<Item = Pair> + '_>, Stop> {
        before.narrow_to(&after)?;
        after.narrow_to(&before)?;
        let origins = [&before, &after].map(|it| (!it.is_baseline).then(|| it.input.clone()));
        let agreed = move |pair| self.as_one_release(pair, &origins);
        if before.is_lone() && after.is_lone() || before.has_failed() || after.has_failed() {
            // A side that could not be read is reported by itself, without the other's files.
            let [before, after] = [before, after].map(|it| it.is_lone().then_some(it));
            let [before, after] = [before, after].map(|side| self.modules(side?).next());
            return Ok(Box::new(iter::once(agreed(Pair { name: None, before, after }))));
        }
        let roots = [before.root(&after), after.root(&before)];
        Ok(Box::new(merge([self.modules(before), self.modules(after)], roots).map(agreed)))
    }

    /// Reads one side again if the two differ in release. A baseline, which has no input among
    /// `origins`, keeps its own; otherwise the later release wins.
    fn as_one_release(&self, mut pair: Pair, origins: &[Option<Input>; 2]) -> Pair {
        let release =
            |side: &Option<Outcome<Scores>>| side.as_ref()?.result.as_ref().ok()?.totals.release();
        let (Some(before), Some(after)) = (release(&pair.before), release(&pair.after)) else {
            return pair;
        };
        let (side, origin, release) = match origins {
            _ if before == after => return pair,
            [origin @ Some(_), other] if other.is_none() || before < after => {
                (&mut pair.before, origin, after)
            }
            [_, origin] => (&mut pair.after, origin, before),
        };
        if let Some(old) = side {
            let mixed = || {
                Err(Failure::new(Kind::Io, "the two baselines were scored with different releases"))
            };
            let new = origin.as_ref().map_or_else(mixed, |origin| {
                let input =
                    if origin.path() == old.path { origin.clone() } else { Input::new(&old.path) };
                let reading = self.reading.or_release(Some(release));
                input.with_bytes(|source| {
                    Ok(reading.one(&old.path, source, |it| Ok((self.work)(&it))))
                })
            });
            *old = new.unwrap_or_else(|failure| Outcome::new(&old.path, Err(failure)));
        }
        pair
    }
}

impl Side<'_> {
    pub fn is_directory(&self) -> bool {
        matches!(self.content, Content::Directory(_))
    }

    /// Whether it is a module's own file.
    pub fn is_module(&self) -> bool {
        matches!(self.content, Content::Module(_))
    }

    fn is_lone(&self) -> bool {
        self.is_module() || matches!(&self.content, Content::Several(rows) if rows.len() == 1)
    }

    fn has_failed(&self) -> bool {
        matches!(&self.content, Content::Module(outcome) if outcome.result.is_err())
    }

    /// Beside a module, a baseline stands for its row about that path, and a directory for nothing.
    fn narrow_to(&mut self, other: &Side<'_>) -> Result<(), Stop> {
        if self.is_lone() || !other.is_module() || other.has_failed() {
            return Ok(());
        }
        let (ours, theirs) = (self.input.label(), other.input.label());
        let fault = match &mut self.content {
            Content::Several(rows) => {
                match rows.iter().position(|it| it.path == other.input.path()) {
                    Some(index) => {
                        *rows = vec![rows.swap_remove(index)];
                        return Ok(());
                    }
                    None => {
                        format!("{ours} holds several modules, and {theirs} is not one of them")
                    }
                }
            }
            _ => format!("{ours} is a directory and {theirs} is not"),
        };
        Err(Stop::Usage(format!("cannot compare: {fault}")))
    }

    fn paths(&self) -> Vec<&Path> {
        match &self.content {
            Content::Module(outcome) => vec![&outcome.path],
            Content::Directory(files) => files.iter().map(Input::path).collect(),
            Content::Several(rows) => rows.iter().map(|row| &*row.path).collect(),
        }
    }

    /// The directory below which this side's paths are compared with the other's.
    fn root(&self, other: &Self) -> PathBuf {
        if self.is_directory() {
            return self.input.path().into();
        }
        let their_root = match other.is_directory() {
            true => other.input.path().into(),
            false => root_of(&other.paths(), |_| false),
        };
        let files = other.paths().into_iter();
        let known: HashSet<_> = files.map(|it| name(it, &their_root)).collect();
        root_of(&self.paths(), |path| {
            members::containers(path).chain([path]).any(|it| known.contains(it))
        })
    }
}

/// Merges two sides that are in natural order, with namesakes together.
fn merge(sides: [Modules<'_>; 2], roots: [PathBuf; 2]) -> impl Iterator<Item = Pair> {
    let [mut before, mut after] = sides.map(Iterator::peekable);
    iter::from_fn(move || {
        let earlier = before.peek().map(|it| name(&it.path, &roots[0]));
        let later = after.peek().map(|it| name(&it.path, &roots[1]));
        let order = match (earlier, later) {
            (Some(earlier), Some(later)) => input::natural_order(earlier, later),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let name = Some(if order.is_le() { earlier? } else { later? }.to_owned());
        let (before, after) = (before.next_if(|_| order.is_le()), after.next_if(|_| order.is_ge()));
        Some(Pair { name, before, after })
    })
}

/// The directory or archive that was scored, which its rows do not name. It is above all of `paths`.
/// Of such places it is the one below which most `is_known` to the other side, and then the deepest.
fn root_of(paths: &[&Path], is_known: impl Fn(&Path) -> bool) -> PathBuf {
    let above = |path| members::containers(path).chain(Path::ancestors(path).skip(1));
    let above_first = paths.first().copied().into_iter().flat_map(above);
    let above_all = above_first.filter(|root| paths.iter().all(|it| below(it, root).is_some()));
    let known = |root: &&Path| paths.iter().filter(|it| is_known(name(it, root))).count();
    above_all.min_by_key(|root| Reverse(known(root))).map(Path::to_owned).unwrap_or_default()
}

/// What a module is paired by.
fn name<'p>(path: &'p Path, root: &Path) -> &'p Path {
    below(path, root).unwrap_or(path)
}

fn below<'p>(path: &'p Path, root: &Path) -> Option<&'p Path> {
    path.strip_prefix(root).ok().or_else(|| members::suffix(path, root))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_where_the_other_side_agrees() {
        let paths = ["ci/out/lib.a(a.o)", "ci/out/lib.a(b.o)"].map(Path::new);
        assert_eq!(root_of(&paths, |path| path == "out/lib.a(b.o)"), Path::new("ci"));
        assert_eq!(root_of(&paths, |_| false), Path::new("ci/out/lib.a"));
    }
}
