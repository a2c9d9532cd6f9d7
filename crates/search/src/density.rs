//! How thickly the needed items lie.
//!
//! The constants here were tuned on the reduction benchmark, for the fewest test runs.

/// A group with this many needed items on average passes about half of the time.
const NEEDS_IN_GROUP: f64 = 0.8;

/// How much of the evidence so far still counts after an item is found to be needed.
const FADING: f64 = 0.7;

/// How much the finds so far still count after a group has passed.
const BOLDENING: f64 = 0.8;

/// An estimate of the needed items in a unit of weight, in which the latest evidence counts most.
#[derive(Clone, Copy)]
pub(crate) struct Density {
    found: f64,
    weight: f64,
}

impl Density {
    /// As if one item had been found already, at the distance that `rate` leads one to expect.
    pub fn new(rate: f64) -> Self {
        Self { found: 1.0, weight: 1.0 / rate }
    }

    /// Takes in that items of this weight could go.
    pub fn pass_over(&mut self, weight: f64) {
        (self.found, self.weight) = (self.found * BOLDENING, self.weight + weight);
    }

    /// Takes in that an item of this weight is needed.
    pub fn find(&mut self, weight: f64) {
        (self.found, self.weight) = (self.found * FADING + 1.0, (self.weight + weight) * FADING);
    }

    /// The weight of a group that is as likely to pass as to fail.
    pub fn even_odds(self) -> f64 {
        NEEDS_IN_GROUP * self.weight / self.found
    }

    /// The chance that a group of this weight has no needed item.
    pub fn chance_to_pass(self, weight: f64) -> f64 {
        (-weight * self.found / self.weight).exp()
    }
}
