//! Follows replacements that are replaced in turn.

use std::hash::Hash;

use foldhash::HashMap;

/// For the first of each pair, what is left at the end of its chain. A circle ends where it began.
pub(crate) fn ends_of<T: Copy + Eq + Hash>(pairs: &[(T, T)]) -> HashMap<T, T> {
    let (mut nexts, mut ends) = (HashMap::from_iter(pairs.iter().copied()), HashMap::default());
    for &(mut end, _) in pairs {
        let mut chain = Vec::new();
        while let Some(next) = nexts.remove(&end) {
            chain.push(std::mem::replace(&mut end, next));
        }
        let end = ends.get(&end).copied().unwrap_or(end);
        ends.extend(chain.into_iter().map(|it| (it, end)));
    }
    ends
}
