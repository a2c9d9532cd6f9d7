//! The pipelines of `opt -passes`, and smaller ones.

use std::fmt;
use std::ops::Range;

/// Real pipelines nest five deep.
const MAX_DEPTH: usize = 64;

/// A list of passes, such as `globalopt,function(sroa<modify-cfg>,gvn)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pipeline(Vec<Pass>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Pass {
    name: String,
    /// What is between `<` and `>`, split at each `;`.
    parameters: Vec<String>,
    /// Set for an adaptor, which runs other passes.
    inner: Option<Pipeline>,
}

impl Pipeline {
    /// The pipeline that `text` spells, if it does.
    pub fn parse(mut text: &str) -> Option<Self> {
        Self::read(&mut text, 0).filter(|_| text.is_empty())
    }

    fn read(text: &mut &str, depth: usize) -> Option<Self> {
        if depth > MAX_DEPTH {
            return None;
        }
        let mut passes = Vec::new();
        loop {
            let found = regex!(r"^([^\s,()<>]+)(?:<([^,()]*)>)?").captures(text)?;
            let parameters = found.get(2).into_iter().flat_map(|it| it.as_str().split(';'));
            let parameters = parameters.map(String::from).collect();
            let mut pass = Pass { name: found[1].into(), parameters, inner: None };
            *text = &text[found[0].len()..];
            if take(text, '(') {
                let is_empty = text.starts_with(')');
                let inner = if is_empty { Self::default() } else { Self::read(text, depth + 1)? };
                pass.inner = Some(take(text, ')').then_some(inner)?);
            }
            passes.push(pass);
            if !take(text, ',') {
                return Some(Self(passes));
            }
        }
    }

    /// How many passes it has, without the adaptors.
    pub fn passes(&self) -> usize {
        self.0.iter().map(|pass| pass.inner.as_ref().map_or(1, Self::passes)).sum()
    }

    /// Whether a name in it stands for a whole pipeline, as `default<O2>` does.
    pub(crate) fn has_alias(&self) -> bool {
        let is_alias = |name| regex!("^(default|(thin|fat)?lto(-pre-link)?)$").is_match(name);
        self.0.iter().any(|pass| is_alias(&pass.name))
    }

    /// Without the passes whose positions are in `range`, and the adaptors that this leaves empty.
    pub fn without(&self, range: Range<usize>) -> Self {
        let mut positions = 0..;
        self.filter(&mut || positions.next().is_some_and(|it| !range.contains(&it)))
    }

    fn filter(&self, keeps_next: &mut impl FnMut() -> bool) -> Self {
        let kept = self.0.iter().filter_map(|pass| match &pass.inner {
            None => keeps_next().then(|| pass.clone()),
            Some(inner) => {
                let inner = Some(inner.filter(keeps_next)).filter(|it| !it.0.is_empty())?;
                Some(Pass { inner: Some(inner), ..pass.clone() })
            }
        });
        Self(kept.collect())
    }

    /// Each pipeline that lacks one adaptor, or one or all of the parameters of a pass.
    pub fn simplifications(&self) -> Vec<Self> {
        let each = self.0.iter().enumerate().flat_map(|(at, pass)| {
            let put =
                move |passes: Vec<Pass>| Self([&self.0[..at], &passes, &self.0[at + 1..]].concat());
            pass.simplifications().into_iter().map(put)
        });
        each.collect()
    }
}

impl Pass {
    /// The lists of passes that may stand in its place.
    fn simplifications(&self) -> Vec<Vec<Self>> {
        let with = |parameters| vec![Self { parameters, ..self.clone() }];
        let all = &self.parameters;
        let mut simpler = Vec::from_iter(self.inner.clone().map(|it| it.0));
        simpler.extend((!all.is_empty()).then(|| with(Vec::new())));
        if all.len() > 1 {
            simpler.extend((0..all.len()).map(|at| with([&all[..at], &all[at + 1..]].concat())));
        }
        let inside = self.inner.iter().flat_map(Pipeline::simplifications);
        simpler.extend(inside.map(|it| vec![Self { inner: Some(it), ..self.clone() }]));
        simpler
    }
}

fn take(text: &mut &str, mark: char) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, pass) in self.0.iter().enumerate() {
            write!(f, "{}{}", if position == 0 { "" } else { "," }, pass.name)?;
            if !pass.parameters.is_empty() {
                write!(f, "<{}>", pass.parameters.join(";"))?;
            }
            if let Some(inner) = &pass.inner {
                write!(f, "({inner})")?;
            }
        }
        Ok(())
    }
}
