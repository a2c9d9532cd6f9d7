//! Drops the `uselistorder` of a constant or a global that has gained or lost a use.

use crate::Editor;
use crate::error::Result;
use crate::journal::Risk;

impl Editor<'_> {
    pub(crate) fn drop_stale_use_orders(&mut self) -> Result {
        let mut fits = irscore_builder::use_orders_that_fit(self.arena()).into_iter();
        let mut unfit = Vec::new();
        for (position, function) in self.arena().functions.iter().enumerate() {
            let own: Vec<_> = fits.by_ref().take(function.body.use_orders().len()).collect();
            unfit.extend(own.contains(&false).then_some((position, own)));
        }
        if fits.as_slice().contains(&false) {
            let retain = |orders: &mut Vec<_>| orders.retain(|_| fits.next() == Some(true));
            self.update(Risk::Nothing, |arena| &mut arena.use_orders, retain);
        }
        self.edit_functions(unfit, |draft, _, fits| {
            let mut fits = fits.into_iter().flatten();
            draft.use_orders.retain(|_| fits.next() == Some(true));
            Ok(())
        })
    }
}
