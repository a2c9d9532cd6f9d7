//! Numbers by name, such as the parts of a score.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

/// Numbers by name, in an order of their own. It serializes as an object.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "BTreeMap<String, u64>")]
pub struct Counts(Vec<(Cow<'static, str>, u64)>);

impl Counts {
    pub const NONE: Self = Self(Vec::new());

    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(name, count)| (&**name, *count))
    }

    /// Each name of either side, with its number before and after: those of `after` in its order,
    /// and then the rest.
    pub fn beside<'c>(&'c self, after: &'c Self) -> Vec<(&'c str, u64, u64)> {
        let mut before: BTreeMap<_, _> = self.iter().collect();
        let pair = |(name, count)| (name, before.remove(name).unwrap_or(0), count);
        let mut rows: Vec<_> = after.iter().map(pair).collect();
        rows.extend(self.iter().filter(|it| before.contains_key(it.0)).map(|it| (it.0, it.1, 0)));
        rows
    }

    /// Whether the numbers are the same, in whatever order.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.0 == other.0 || self.beside(other).iter().all(|(_, ours, theirs)| ours == theirs)
    }
}

impl<N: Into<Cow<'static, str>>> FromIterator<(N, u64)> for Counts {
    fn from_iter<I: IntoIterator<Item = (N, u64)>>(counts: I) -> Self {
        Self(counts.into_iter().map(|(name, count)| (name.into(), count)).collect())
    }
}

impl From<BTreeMap<String, u64>> for Counts {
    fn from(counts: BTreeMap<String, u64>) -> Self {
        counts.into_iter().collect()
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
